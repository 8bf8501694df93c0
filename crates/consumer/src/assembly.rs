//! Collects one attempt's frames, in memory while the budget lasts and then on disk.
//!
//! Frames of concurrent uploads interleave, so the reader cannot wait for memory: the frame that would free some
//! may be further on. Spilling lets it always read on.

use std::{
    io::{self, SeekFrom},
    time::Instant,
};

use playhead_log::{Frame, Sealed};
use playhead_model::Attempt;
use playhead_runtime::Reservation;
use tokio::{
    fs::File,
    io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt},
};

use crate::{Consumer, offsets::Position};

pub(crate) struct Assembly {
    pub(crate) attempt: Attempt,
    /// Of its first frame.
    pub(crate) start: Position,
    pub(crate) last_frame_at: Instant,
    count: u32,
    pub(crate) plain_bytes: usize,
    parts: Vec<(Frame, Place)>,
    /// Has no name, so a crash leaves nothing behind.
    spill: Option<File>,
}

enum Place {
    Memory { _reservation: Reservation },
    Spilled { length: usize },
}

impl Assembly {
    pub(crate) fn new(first: &Frame, start: Position) -> Self {
        let Frame { attempt, count, plain_bytes, .. } = *first;
        Self { attempt, start, last_frame_at: Instant::now(), count, plain_bytes, parts: Vec::new(), spill: None }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.parts.len() == self.count as usize
    }

    /// Ignores any frame but the next one.
    pub(crate) async fn add(&mut self, mut frame: Frame, consumer: &Consumer) -> io::Result<()> {
        if frame.index as usize != self.parts.len() {
            return Ok(());
        }
        let length = frame.sealed.len();
        let place = match consumer.waiting_memory.try_reserve(length) {
            Some(reservation) => Place::Memory { _reservation: reservation },
            None => {
                let spill = match &mut self.spill {
                    Some(spill) => spill,
                    none => none.insert(tempfile::tempfile_in(&consumer.spill_folder)?.into()),
                };
                spill.write_all(&std::mem::take(&mut frame.sealed)).await?;
                spill.flush().await?;
                Place::Spilled { length }
            }
        };
        self.parts.push((frame, place));
        self.last_frame_at = Instant::now();
        Ok(())
    }

    pub(crate) async fn load(&mut self) -> io::Result<Sealed> {
        if let Some(spill) = &mut self.spill {
            spill.seek(SeekFrom::Start(0)).await?;
        }
        let mut frames = Vec::with_capacity(self.parts.len());
        for (frame, place) in &self.parts {
            let mut frame = frame.clone();
            if let (Place::Spilled { length }, Some(spill)) = (place, &mut self.spill) {
                let mut sealed = vec![0; *length];
                spill.read_exact(&mut sealed).await?;
                frame.sealed = sealed.into();
            }
            frames.push(frame);
        }
        Ok(Sealed { attempt: self.attempt, frames })
    }
}
