//! Cuts a payload into frames under an attempt's key, and opens them again.
//!
//! A key seals one attempt only, so a frame's index is a safe nonce. The associated data binds the frame's whole
//! header and its topic: a frame that is moved, dropped, reordered or replayed elsewhere does not open.

use playhead_model::{Attempt, DataKey, Recording, Report, Topic};
use playhead_redact::Sanitized;
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::{Frame, MAX_FRAME_BYTES, Payload};

/// Leaves room for the Avro header, the ids and the tag.
const CONTENT_PER_FRAME: usize = MAX_FRAME_BYTES - 256;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("{0}")]
    Damaged(&'static str),
    /// A process of that version can read it, so it must be neither skipped nor rejected.
    #[error("a newer version of Playhead wrote it")]
    Newer,
}

/// All the frames of one attempt.
#[derive(Clone, Debug)]
pub struct Sealed {
    pub attempt: Attempt,
    pub frames: Vec<Frame>,
}

impl Payload {
    /// Takes the key by value, because sealing twice with it would repeat its nonces.
    pub fn seal(&self, attempt: Attempt, key: DataKey) -> Sealed {
        assert_eq!(self.is_clean, attempt.topic == Topic::Clean, "a payload goes to its own topic");
        let cipher = cipher(&key);
        let parts = self.compressed.chunks(CONTENT_PER_FRAME);
        let count = parts.len() as u32;
        let frames = parts.zip(0..).map(|(part, index)| {
            let frame = Frame { attempt, index, count, plain_bytes: self.plain_bytes, sealed: Default::default() };
            let mut sealed = Vec::with_capacity(part.len() + AES_256_GCM.tag_len());
            sealed.extend_from_slice(part);
            let sealing = cipher.seal_in_place_append_tag(nonce(index), associated_data(&frame), &mut sealed);
            sealing.expect("a frame is far below the cipher's limit");
            Frame { sealed: sealed.into(), ..frame }
        });
        Sealed { attempt, frames: frames.collect() }
    }
}

impl Sealed {
    pub fn open_raw(&self, key: &DataKey) -> Result<Recording, Unreadable> {
        Ok(self.open(Topic::Raw, key)?.0)
    }

    #[expect(clippy::disallowed_methods, reason = "only `Payload::clean` can have sealed these frames")]
    pub fn open_clean(&self, key: &DataKey) -> Result<Sanitized, Unreadable> {
        let (recording, report) = self.open(Topic::Clean, key)?;
        Ok(Sanitized::from_clean_frames(recording, report.ok_or(Unreadable::Damaged("a clean payload has no report"))?))
    }

    /// The same content, to be sealed as another attempt.
    pub fn payload(&self, key: &DataKey) -> Result<Payload, Unreadable> {
        self.unseal(self.attempt.topic, key)
    }

    fn open(&self, topic: Topic, key: &DataKey) -> Result<(Recording, Option<Report>), Unreadable> {
        self.unseal(topic, key)?.decode(self.attempt.recording)
    }

    fn unseal(&self, topic: Topic, key: &DataKey) -> Result<Payload, Unreadable> {
        let cipher = cipher(key);
        let first = self.frames.first().ok_or(Unreadable::Damaged("there are no frames"))?;
        let mut compressed = Vec::with_capacity(self.frames.iter().map(|frame| frame.sealed.len()).sum());
        for (frame, index) in self.frames.iter().zip(0..) {
            // What the frame should be is authenticated, whatever its own header claims.
            let attempt = Attempt { topic, ..self.attempt };
            let expected = Frame { attempt, index, count: self.frames.len() as u32, ..first.clone() };
            let start = compressed.len();
            compressed.extend_from_slice(&frame.sealed);
            let opened = cipher.open_in_place(nonce(index), associated_data(&expected), &mut compressed[start..]);
            let length = opened.map_err(|_| Unreadable::Damaged("a frame fails its authentication"))?.len();
            compressed.truncate(start + length);
        }
        Ok(Payload { compressed, plain_bytes: first.plain_bytes, is_clean: topic == Topic::Clean })
    }
}

pub(crate) fn cipher(key: &DataKey) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &key.0).expect("a data key has 32 bytes"))
}

fn nonce(index: u32) -> Nonce {
    let mut nonce = [0; NONCE_LEN];
    nonce[NONCE_LEN - 4..].copy_from_slice(&index.to_be_bytes());
    Nonce::assume_unique_for_key(nonce)
}

fn associated_data(frame: &Frame) -> Aad<String> {
    let Frame { attempt: Attempt { id, topic, project, recording }, index, count, plain_bytes, .. } = frame;
    Aad::from(format!("playhead.v1 {topic} {project} {recording} {id} {index} {count} {plain_bytes}"))
}
