//! Holds offsets for what a newer version has written, so that a process of that version gets it.
//!
//! Such a frame does not even say whose it is. But its attempt began before it was read. So once every attempt of that
//! time is settled, it was nobody's, or another process has done its work.

use playhead_model::AttemptId;

use crate::{
    Consumer,
    health::{Stall, Trouble},
    offsets::{Offsets, Position},
};

#[derive(Default)]
pub(crate) struct AwaitingNewer(Option<Wait>);

struct Wait {
    /// The first in each partition.
    held: Vec<Position>,
    /// No later attempt can own one of the frames.
    last_owner: Option<AttemptId>,
    _trouble: Trouble,
}

impl AwaitingNewer {
    pub(crate) fn hold(&mut self, position: Position, offsets: &mut Offsets, consumer: &Consumer) {
        let wait = self.0.get_or_insert_with(|| {
            let Position { partition, offset } = position;
            tracing::warn!(topic = %consumer.topic, partition, offset, "leaving a record for a newer version of Playhead");
            Wait { held: Vec::new(), last_owner: None, _trouble: consumer.health.begin(Stall::NewerVersion) }
        });
        wait.last_owner = None;
        offsets.hold(position);
        match wait.held.iter_mut().find(|held| held.partition == position.partition) {
            Some(held) if held.offset < position.offset => offsets.release(position),
            Some(held) if held.offset > position.offset => offsets.release(std::mem::replace(held, position)),
            Some(_) => {}
            None => wait.held.push(position),
        }
    }

    pub(crate) async fn release_if_settled(&mut self, offsets: &mut Offsets, consumer: &Consumer) {
        let Some(wait) = &mut self.0 else { return };
        let Ok(unsettled) = consumer.pipeline.unsettled_attempts(consumer.topic).await else { return };
        if unsettled.is_none_or(|ids| *ids.start() > *wait.last_owner.get_or_insert(*ids.end())) {
            wait.held.iter().for_each(|position| offsets.release(*position));
            self.0 = None;
        }
    }
}
