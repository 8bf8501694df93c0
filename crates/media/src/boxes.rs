//! A screenshot's boxes, which follow the image in its sealed file. Readers get only the image.

use playhead_model::{Json, json, media::NodeBox};
use serde::{Deserialize, Serialize};

use crate::Fault;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    schema_version: u32,
    boxes: Vec<NodeBox>,
}

pub fn after(image: &[u8], boxes: Vec<NodeBox>) -> Vec<u8> {
    [image, Json::of(&Stored { schema_version: FORMAT_VERSION, boxes }).as_bytes()].concat()
}

/// Takes what follows the image.
pub fn read(rest: &[u8]) -> Result<Vec<NodeBox>, Fault> {
    let stored = json::parse::<Stored>(rest).ok().filter(|it| it.schema_version <= FORMAT_VERSION);
    stored.map(|it| it.boxes).ok_or(Fault::Invalid("its boxes are damaged, or from a newer version of Playhead"))
}
