//! Reads an uploaded file within the memory that its request holds.

use bytes::Bytes;
use playhead_formats::import::{self, Imported};
use playhead_gateway::{Caller, Result};
use playhead_model::Fault;
use playhead_runtime::compute;

use crate::upload::COPIES;

/// Only reading tells how large a file is inside. One that outgrows its room is read again in a larger one.
pub(crate) async fn read(caller: &Caller, file: Bytes) -> Result<Imported> {
    let mut room = import::room_for(&file);
    loop {
        caller.reserve(room.memory_bytes()).await?;
        // The work runs to its end even if the request does not, so it holds the memory itself.
        let (file, holder) = (file.clone(), caller.clone());
        let (outcome, _) = compute(move || (import::read_within(file, room), holder)).await?;
        match (outcome, room.larger()) {
            (Err(invalid), Some(larger)) if invalid.fault == Fault::Size => room = larger,
            (outcome, _) => return Ok(outcome.inspect(|imported| keep_only(imported, caller))?),
        }
    }
}

fn keep_only(imported: &Imported, caller: &Caller) {
    let images: usize = imported.screenshots.iter().map(Bytes::len).sum();
    caller.shrink_to(imported.text_bytes + COPIES * imported.recording.payload_bytes() + images);
    caller.release_file();
}
