//! Cuts what is large into messages that any client takes.

use bytes::Bytes;
use playhead_model::{Event, Json, limits::MIB};

use super::v1;

/// A message is closed once it passes this, so none reaches twice as much.
pub(super) const MESSAGE_BYTES: usize = MIB;
const BYTES_AROUND_AN_EVENT: usize = 40;

pub(super) fn of_json(json: Json) -> impl ExactSizeIterator<Item = Bytes> + Send + use<> {
    let bytes = json.into_bytes();
    (0..bytes.len()).step_by(MESSAGE_BYTES).map(move |start| bytes.slice(start..bytes.len().min(start + MESSAGE_BYTES)))
}

pub(super) fn of_events(events: Vec<Event>) -> Vec<Vec<v1::Event>> {
    let mut messages = Vec::new();
    let mut message = Vec::new();
    let mut bytes = 0;
    for Event { seq, at_ms, kind, data } in events {
        let mut parts = of_json(data);
        while let Some(data_json) = parts.next() {
            bytes += data_json.len() + BYTES_AROUND_AN_EVENT;
            message.push(v1::Event { seq, at_ms, r#type: kind.as_str().into(), data_json, continues: parts.len() > 0 });
            if bytes > MESSAGE_BYTES {
                messages.push(std::mem::take(&mut message));
                bytes = 0;
            }
        }
    }
    messages.extend((!message.is_empty()).then_some(message));
    messages
}
