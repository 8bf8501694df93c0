//! Checks the structure of a WebM file as it streams by.
//!
//! The EBML libraries allocate whatever size an element declares. This keeps a few bytes, and skips the rest.

use playhead_model::limits::VIDEO_BYTES;

use crate::fault::{Fault, check_pixels};

const HEADER: u32 = 0x1a45_dfa3;
const DOC_TYPE: u32 = 0x4282;
const SEGMENT: u32 = 0x1853_8067;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK: u32 = 0xae;
const VIDEO: u32 = 0xe0;
const WIDTH: u32 = 0xb0;
const HEIGHT: u32 = 0xba;
const CLUSTER: u32 = 0x1f43_b675;
const BLOCK_GROUP: u32 = 0xa0;
const BLOCKS: [u32; 2] = [0xa3, 0xa1];
const ATTACHMENTS: u32 = 0x1941_a469;
const INFO: u32 = 0x1549_a966;
/// A track's sound, a title, a track's name, tags and chapters.
const SAYS_MORE: [u32; 5] = [0xe1, 0x7ba9, 0x536e, 0x1254_c367, 0x1043_a770];
const VOID: u32 = 0xec;
/// Only the ids of a segment's own children are this long.
const LEAST_FOUR_BYTE_ID: u32 = 0x1000_0000;
const LONGEST_VALUE: u64 = 16;

const NOT_WEBM: Fault = Fault::Invalid("it is not a WebM file");
const DAMAGED: Fault = Fault::Invalid("its WebM structure is damaged");

#[derive(Default)]
pub struct Check {
    position: u64,
    /// The elements that the position is inside, and their ends. A live recorder leaves some ends open.
    open: Vec<(u32, Option<u64>)>,
    /// Of a head that is not whole yet, or of a value that is wanted.
    gathered: Vec<u8>,
    /// The element whose content comes next, and where that ends.
    leaf: Option<(u32, u64)>,
    is_webm: bool,
    has_segment: bool,
    has_frames: bool,
    tracks: usize,
    says_more: bool,
    size: (u64, u64),
}

impl Check {
    pub fn push(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        if self.position as usize + bytes.len() > VIDEO_BYTES {
            return Err(Fault::TooManyBytes(VIDEO_BYTES));
        }
        while !bytes.is_empty() {
            let wanted = self.leaf.map_or(1, |(_, end)| end - self.position);
            let (taken, rest) = bytes.split_at(wanted.min(bytes.len() as u64) as usize);
            (bytes, self.position) = (rest, self.position + taken.len() as u64);
            if self.leaf.is_none_or(|(id, _)| matches!(id, DOC_TYPE | WIDTH | HEIGHT)) {
                self.gathered.extend_from_slice(taken);
            }
            if self.leaf.is_none() {
                self.read_head().map_err(|fault| if self.is_webm { fault } else { NOT_WEBM })?;
            }
            if let Some((id, _)) = self.leaf.take_if(|(_, end)| *end == self.position) {
                self.read_value(id)?;
            }
        }
        Ok(())
    }

    /// Whether it has had no sound and no text so far, which a page's replay could not speak for.
    pub fn is_only_pixels(&self) -> bool {
        !self.says_more && self.tracks == 1
    }

    /// Gives the width and the height.
    pub fn finish(self) -> Result<(u32, u32), Fault> {
        let is_cut = self.open.iter().any(|(_, end)| end.is_some_and(|end| end > self.position));
        // Each time slice of Chromium's recorder ends within the head of the next block.
        let is_live = self.open.iter().any(|(_, end)| end.is_none());
        match self.size {
            _ if !self.is_webm => Err(NOT_WEBM),
            _ if is_cut || self.leaf.is_some() || !self.gathered.is_empty() && !is_live => {
                Err(Fault::Invalid("it is cut off"))
            }
            (0, _) | (_, 0) => Err(Fault::Invalid("it has no video track")),
            _ if !self.has_frames => Err(Fault::Invalid("it has no frames")),
            (width, height) => Ok((width as u32, height as u32)),
        }
    }

    fn read_head(&mut self) -> Result<(), Fault> {
        let Some((id, size)) = head(&self.gathered)? else { return Ok(()) };
        let start = self.position - self.gathered.len() as u64;
        self.gathered.clear();
        let has_ended = |(open, end): &mut (u32, Option<u64>)| {
            end.map_or(*open == CLUSTER && id >= LEAST_FOUR_BYTE_ID, |end| end == start)
        };
        while self.open.pop_if(has_ended).is_some() {}
        let (parent, end) = (self.open.last().map(|(id, _)| *id), size.map(|size| self.position + size));
        if self.open.iter().filter_map(|(_, end)| *end).any(|outer| end.unwrap_or(self.position) > outer) {
            return Err(DAMAGED);
        }
        self.says_more |= SAYS_MORE.contains(&id);
        self.tracks += usize::from(id == TRACK);
        match (parent, id, end) {
            (None, HEADER, Some(_)) if start == 0 => self.open.push((id, end)),
            (None, SEGMENT, _) if self.is_webm && !self.has_segment => {
                self.has_segment = true;
                self.open.push((id, end));
            }
            (Some(SEGMENT), CLUSTER, _)
            | (Some(SEGMENT), TRACKS | INFO, Some(_))
            | (Some(TRACKS), TRACK, Some(_))
            | (Some(TRACK), VIDEO, Some(_))
            | (Some(CLUSTER), BLOCK_GROUP, Some(_)) => self.open.push((id, end)),
            (_, ATTACHMENTS, _) => return Err(Fault::Invalid("it has attachments, which WebM does not allow")),
            (Some(HEADER), DOC_TYPE, Some(end)) | (Some(VIDEO), WIDTH | HEIGHT, Some(end))
                if end - self.position <= LONGEST_VALUE =>
            {
                self.leaf = Some((id, end))
            }
            (Some(_), _, Some(end)) | (None, VOID, Some(end)) if start > 0 => {
                self.has_frames |= BLOCKS.contains(&id) && matches!(parent, Some(CLUSTER | BLOCK_GROUP));
                self.leaf = Some((VOID, end));
            }
            _ => return Err(DAMAGED),
        }
        Ok(())
    }

    fn read_value(&mut self, id: u32) -> Result<(), Fault> {
        let value = std::mem::take(&mut self.gathered);
        match id {
            DOC_TYPE if value.starts_with(b"matroska") => {
                return Err(Fault::Invalid("it is Matroska, and not a WebM file; record with vp8, vp9 or av1"));
            }
            DOC_TYPE => self.is_webm = value.split(|byte| *byte == 0).next() == Some(b"webm"),
            WIDTH => self.size.0 = self.size.0.max(number(&value)),
            HEIGHT => self.size.1 = self.size.1.max(number(&value)),
            _ => {}
        }
        check_pixels(self.size.0, self.size.1)
    }
}

/// Whether a file that starts so is meant as a video.
pub fn may_start(bytes: &[u8]) -> bool {
    bytes.starts_with(&HEADER.to_be_bytes())
}

/// An element's id and size, once all their bytes are there. The first bits of each say how long it is.
fn head(bytes: &[u8]) -> Result<Option<(u32, Option<u64>)>, Fault> {
    let length =
        |first: u8, most: usize| Some(first.leading_zeros() as usize + 1).filter(|it| *it <= most).ok_or(DAMAGED);
    let Some((id, size @ [first, ..])) = bytes.split_at_checked(length(bytes[0], 4)?) else { return Ok(None) };
    if size.len() < length(*first, 8)? {
        return Ok(None);
    }
    let unknown = (1 << (7 * size.len())) - 1;
    Ok(Some((number(id) as u32, Some(number(size) & unknown).filter(|size| *size != unknown))))
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, byte| number.saturating_mul(256).saturating_add(u64::from(*byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open_ended(id: u32, content: &[u8]) -> Vec<u8> {
        [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &[0xff], content].concat()
    }

    fn element(id: u32, content: &[u8]) -> Vec<u8> {
        [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &(0x4000 | content.len() as u16).to_be_bytes(), content]
            .concat()
    }

    fn file(wrap: fn(u32, &[u8]) -> Vec<u8>, doc_type: &[u8], width: u16, last: &[u8]) -> Vec<u8> {
        let video = [element(WIDTH, &width.to_be_bytes()), element(HEIGHT, &[200])].concat();
        let tracks = element(TRACKS, &element(TRACK, &element(VIDEO, &video)));
        let cluster = wrap(CLUSTER, &element(BLOCKS[0], &[0x81; 40]));
        [
            element(HEADER, &element(DOC_TYPE, doc_type)),
            wrap(SEGMENT, &[&tracks[..], &cluster, &cluster, last].concat()),
        ]
        .concat()
    }

    fn check(bytes: &[u8], step: usize) -> Result<(u32, u32), Fault> {
        let mut check = Check::default();
        bytes.chunks(step).try_for_each(|piece| check.push(piece))?;
        check.finish()
    }

    #[test]
    fn a_finished_file_and_a_live_one_pass_however_they_are_cut_up() {
        for (wrap, step) in [element, open_ended].into_iter().flat_map(|wrap| [1, 7, 1000].map(|step| (wrap, step))) {
            assert_eq!(check(&file(wrap, b"webm", 320, &[]), step), Ok((320, 200)));
        }
    }

    #[test]
    fn only_a_live_file_may_end_within_a_head() {
        assert_eq!(check(&file(open_ended, b"webm", 320, &[0xa3]), 9), Ok((320, 200)));
        assert!(check(&file(element, b"webm", 320, &[0xa3]), 9).is_err());
    }

    #[test]
    fn no_beginning_of_a_finished_file_passes() {
        let whole = file(element, b"webm", 320, &[]);
        assert!((0..whole.len()).all(|length| check(&whole[..length], 5).is_err()));
    }

    #[test]
    fn what_is_not_a_plain_video_is_refused() {
        let refusal = |bytes: &[u8]| check(bytes, 3).unwrap_err().to_string();
        assert!(refusal(b"<html><script>alert(1)</script>").contains("not a WebM"));
        assert!(refusal(&file(element, b"matroska", 320, &[])).contains("not a WebM"));
        assert!(refusal(&file(element, b"webm", 0, &[])).contains("no video track"));
        assert!(refusal(&file(element, b"webm", 12_001, &[])).contains("12001 by"));
        assert!(refusal(&file(open_ended, b"webm", 320, &element(ATTACHMENTS, b"secret"))).contains("attachments"));
        assert!(
            refusal(&[&file(element, b"webm", 320, &[])[..], b"PK\x03\x04 a zip file, hidden behind"].concat())
                .contains("damaged")
        );
    }
}
