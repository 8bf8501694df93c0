//! Makes the lake's rows again from the clean topic, a few seconds' work at a time.
//!
//! The cursor holds all the progress, so any process can take the next call, and a rebuild that is given up leaves
//! nothing behind. Only the attempt that counts is read, so nothing erased or redacted again comes back.

use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use futures::TryStreamExt;
use playhead_catalog::{FileCatalog, ProjectCatalog, RebuiltFrom, Refusal};
use playhead_contract::{
    Code,
    operations::{
        IndexRebuild,
        index::{LARGEST_STEP, NotInLog, Rebuild, Rebuilt},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Registry, Result};
use playhead_lake::Lake;
use playhead_log::{Frame, Log, Offset, Partition, Sealed};
use playhead_model::{Clock, DataKey, Invalid, Json, Projects, RecordingId, Timestamp, Topic, limits::MIB};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

const TIME_PER_CALL: Duration = Duration::from_secs(5);
/// Of the frames of attempts that are not yet whole.
const WAITING_BYTES: usize = 32 * MIB;

pub struct Reindexer {
    pub projects: ProjectCatalog,
    pub files: FileCatalog,
    pub clock: Clock,
    pub log: Arc<dyn Log>,
    pub lake: Lake,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    since: Timestamp,
    unread: VecDeque<(Partition, Range<Offset>)>,
    /// The last recording that was reported, once all is read.
    reported: Option<RecordingId>,
}

struct Step<'a> {
    of: &'a Reindexer,
    caller: &'a Caller,
    projects: Projects,
    since: Timestamp,
    deadline: Instant,
    limit: usize,
}

impl Reindexer {
    pub fn register(self, registry: &mut Registry) {
        registry.add::<IndexRebuild>(&Arc::new(self));
    }

    async fn begin(&self) -> Result<Progress> {
        let since = self.clock.now();
        let partitions = self.log.progress(Topic::Clean).await.map_err(log_outage)?;
        Ok(Progress {
            since,
            unread: partitions.iter().map(|(it, has)| (*it, has.start..has.end)).collect(),
            reported: None,
        })
    }
}

#[async_trait]
impl Handler<IndexRebuild> for Reindexer {
    async fn handle(&self, caller: &Caller, input: Rebuild) -> Result<Rebuilt> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let mut progress = match input.cursor {
            Some(cursor) => Progress::read(&cursor)?,
            None => self.begin().await?,
        };
        let deadline = Instant::now() + TIME_PER_CALL;
        let limit = input.limit.unwrap_or(LARGEST_STEP);
        let step = Step { of: self, caller, projects, since: progress.since, deadline, limit };
        let mut rebuilt = 0;
        while let Some((partition, offsets)) = progress.unread.pop_front() {
            let (count, rest) = step.replay(partition, offsets, limit - rebuilt).await?;
            rebuilt += count;
            if let Some(rest) = rest {
                progress.unread.push_front((partition, rest));
                return Ok(Rebuilt { rebuilt, not_in_log: Vec::new(), cursor: Some(progress.write()) });
            }
        }
        let not_in_log = step.report(&mut progress.reported).await?;
        Ok(Rebuilt { rebuilt, not_in_log, cursor: progress.reported.map(|_| progress.write()) })
    }
}

impl Step<'_> {
    /// Once its time, memory or room is used, it finishes the attempts that it has begun. It gives the offsets from the
    /// first that it has not.
    async fn replay(
        &self,
        partition: Partition,
        offsets: Range<Offset>,
        mut room: usize,
    ) -> Result<(usize, Option<Range<Offset>>)> {
        let mut records = self.of.log.replay(Topic::Clean, partition, offsets.clone());
        let mut rebuild = self.of.lake.rebuild(RebuiltFrom::Log);
        let mut begun = HashMap::new();
        let (mut rest, mut waiting_bytes, mut has_advanced) = (None, 0, false);
        while (rest.is_none() || !begun.is_empty())
            && let Some((offset, bytes)) = records.try_next().await.map_err(log_outage)?
        {
            let is_used_up = has_advanced && (Instant::now() >= self.deadline || waiting_bytes > WAITING_BYTES);
            if rest.is_none() && (is_used_up || room == 0) {
                rest = Some(offset..offsets.end);
            }
            has_advanced = true;
            let Ok(frame) = Frame::decode(Topic::Clean, &bytes) else { continue };
            let Frame { attempt, index, count, .. } = frame;
            if index == 0
                && rest.is_none()
                && self.projects.contains(attempt.project)
                && !begun.contains_key(&attempt.id)
            {
                let key = self.of.files.key_to_rebuild(&attempt, self.since).await?;
                room -= usize::from(key.is_some());
                begun.extend(key.map(|key| (attempt.id, (key, Vec::new()))));
            }
            let Some((_, frames)) = begun.get_mut(&attempt.id).filter(|(_, it)| it.len() == index as usize) else {
                continue;
            };
            waiting_bytes += frame.sealed.len();
            frames.push(frame);
            if frames.len() >= count as usize
                && let Some((key, frames)) = begun.remove(&attempt.id)
            {
                waiting_bytes -= frames.iter().map(|frame| frame.sealed.len()).sum::<usize>();
                self.add(&mut rebuild, Sealed { attempt, frames }, key).await?;
            }
        }
        Ok((rebuild.finish().await?, rest))
    }

    /// Frames that do not open count as gone from the log.
    async fn add(&self, rebuild: &mut playhead_lake::Rebuild, sealed: Sealed, key: DataKey) -> Result<()> {
        self.caller.reserve(rebuild.memory_with(sealed.frames[0].plain_bytes)).await?;
        match self.of.lake.prepare(sealed.attempt, move || sealed.open_clean(&key)).await {
            Ok(Err(_)) | Err(playhead_lake::Error::Unfit) => Ok(()),
            Ok(Ok(prepared)) => Ok(rebuild.add(prepared).await?),
            Err(error) => Err(error.into()),
        }
    }

    /// Clears `after` at the end.
    async fn report(&self, after: &mut Option<RecordingId>) -> Result<Vec<NotInLog>> {
        let rows = self.of.files.not_rebuilt(&self.projects, self.since, *after, self.limit).await?;
        let mut named = Vec::new();
        for row in &rows {
            self.caller.reserve(2 * row.payload_bytes).await?;
            match self.of.lake.holds(row).await {
                Err(playhead_lake::Error::Catalog(playhead_catalog::Error::Refused(Refusal::NotFound(_)))) => {}
                in_lake => named.push(NotInLog { recording_id: row.id, in_lake: in_lake? }),
            }
            *after = Some(row.id);
            if Instant::now() >= self.deadline {
                return Ok(named);
            }
        }
        after.take_if(|_| rows.len() < self.limit);
        Ok(named)
    }
}

impl Progress {
    fn read(cursor: &str) -> Result<Self, Invalid> {
        let progress = BASE64_URL_SAFE_NO_PAD.decode(cursor).ok().and_then(|json| serde_json::from_slice(&json).ok());
        progress.ok_or_else(|| Invalid::value("is not one that index.rebuild gave").within("cursor"))
    }

    fn write(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(Json::of(self).as_bytes())
    }
}

fn log_outage(error: playhead_log::Error) -> ApiError {
    ApiError::outage(Code::Unavailable, "the log", error)
}
