//! Seals a file in parts, so that any range of it opens by itself.
//!
//! A key seals one file only, so a part's index is a safe nonce. The associated data names the file and says whether
//! the part is its last: a file that is swapped, reordered or cut off does not open.

use std::ops::Range;

use bytes::Bytes;
use playhead_model::{BlobId, DataKey};
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, MAX_TAG_LEN, NONCE_LEN, Nonce, UnboundKey};

pub const PART_BYTES: usize = 64 * 1024;
const SEALED_PART_BYTES: usize = PART_BYTES + MAX_TAG_LEN;

pub struct Sealer {
    cipher: LessSafeKey,
    file: BlobId,
    index: usize,
    waiting: Vec<u8>,
}

impl Sealer {
    pub fn new(key: &DataKey, file: BlobId) -> Self {
        Self { cipher: cipher(key), file, index: 0, waiting: Vec::with_capacity(PART_BYTES) }
    }

    /// Gives the parts that `content` completes. A full part waits until it is known not to be the last.
    pub fn push(&mut self, mut content: &[u8]) -> Vec<u8> {
        let mut sealed = Vec::new();
        while self.waiting.len() + content.len() > PART_BYTES {
            let (head, rest) = content.split_at(PART_BYTES - self.waiting.len());
            self.waiting.extend_from_slice(head);
            self.seal(false, &mut sealed);
            content = rest;
        }
        self.waiting.extend_from_slice(content);
        sealed
    }

    pub fn finish(&mut self) -> Vec<u8> {
        let mut sealed = Vec::new();
        self.seal(true, &mut sealed);
        sealed
    }

    fn seal(&mut self, is_last: bool, sealed: &mut Vec<u8>) {
        let tag = self.cipher.seal_in_place_separate_tag(
            nonce(self.index),
            associated_data(self.file, is_last),
            &mut self.waiting,
        );
        sealed.append(&mut self.waiting);
        sealed.extend_from_slice(tag.expect("a part is far below the cipher's limit").as_ref());
        self.index += 1;
    }
}

pub fn sealed_length(length: usize) -> usize {
    length + part_count(length) * MAX_TAG_LEN
}

/// Where the parts lie that hold `range` of a file of this length.
pub fn sealed_range(range: Range<usize>, length: usize) -> Range<usize> {
    range.start / PART_BYTES * SEALED_PART_BYTES
        ..(range.end.div_ceil(PART_BYTES) * SEALED_PART_BYTES).min(sealed_length(length))
}

/// Takes the bytes at [`sealed_range`]. `None` if they are not what was sealed.
pub fn open(key: &DataKey, file: BlobId, sealed: &[u8], range: Range<usize>, length: usize) -> Option<Bytes> {
    let (cipher, first, mut plain) = (cipher(key), range.start / PART_BYTES, Vec::with_capacity(sealed.len()));
    for (part, index) in sealed.chunks(SEALED_PART_BYTES).zip(first..) {
        let start = plain.len();
        plain.extend_from_slice(part);
        let associated = associated_data(file, index + 1 == part_count(length));
        let opened = cipher.open_in_place(nonce(index), associated, &mut plain[start..]).ok()?.len();
        plain.truncate(start + opened);
    }
    let within = range.start - first * PART_BYTES..range.end - first * PART_BYTES;
    (within.end <= plain.len()).then(|| Bytes::from(plain).slice(within))
}

fn part_count(length: usize) -> usize {
    length.div_ceil(PART_BYTES).max(1)
}

fn cipher(key: &DataKey) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &key.0).expect("a data key has 32 bytes"))
}

fn nonce(index: usize) -> Nonce {
    let mut nonce = [0; NONCE_LEN];
    nonce[NONCE_LEN - 8..].copy_from_slice(&(index as u64).to_be_bytes());
    Nonce::assume_unique_for_key(nonce)
}

fn associated_data(file: BlobId, is_last: bool) -> Aad<String> {
    Aad::from(format!("playhead.file.v1 {file} {}", if is_last { "last" } else { "more" }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: DataKey = DataKey([7; 32]);

    fn sealed(file: BlobId, content: &[u8]) -> Vec<u8> {
        let mut sealer = Sealer::new(&KEY, file);
        let parts: Vec<_> = content.chunks(50_000).flat_map(|piece| sealer.push(piece)).collect();
        [parts, sealer.finish()].concat()
    }

    #[test]
    fn any_range_opens_by_itself() {
        for length in [1, PART_BYTES - 1, PART_BYTES, PART_BYTES + 1, 3 * PART_BYTES] {
            let (file, content) = (BlobId::generate(), (0..length).map(|at| (at % 251) as u8).collect::<Vec<_>>());
            let sealed = sealed(file, &content);
            assert_eq!(sealed.len(), sealed_length(length));
            for range in [0..length, 0..1, length - 1..length, length / 3..length / 3 * 2 + 1] {
                let opened = open(&KEY, file, &sealed[sealed_range(range.clone(), length)], range.clone(), length);
                assert_eq!(opened.unwrap(), content[range]);
            }
        }
    }

    #[test]
    fn a_file_that_is_swapped_reordered_or_cut_off_does_not_open() {
        let (file, length) = (BlobId::generate(), 3 * PART_BYTES);
        let sealed = sealed(file, &vec![1; length]);
        assert!(open(&KEY, BlobId::generate(), &sealed, 0..length, length).is_none());
        assert!(open(&KEY, file, &sealed[SEALED_PART_BYTES..][..SEALED_PART_BYTES], 0..1, length).is_none());
        assert!(open(&KEY, file, &sealed[..SEALED_PART_BYTES], 0..1, PART_BYTES).is_none());
    }
}
