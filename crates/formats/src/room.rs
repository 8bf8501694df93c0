//! How much memory reading a file may take. A small file can unpack to a large one, so its size does not tell.

use playhead_model::{
    Invalid,
    limits::{KIB, MIB, RecordingLimits},
};

const USUAL_RATIO: usize = 16;
/// A mere guess must not keep other requests waiting.
const LARGEST_GUESS: usize = 12 * MIB;

/// How large the recording may be. Its file may unpack to twice as much, and reading may keep half as much again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room(usize);

impl Room {
    pub const LARGEST: Self = Self(RecordingLimits::IMPORT.bytes);

    /// Enough for most files of this size.
    pub(crate) fn likely(file_bytes: usize, is_packed: bool) -> Self {
        let unpacked = if is_packed { file_bytes.saturating_mul(USUAL_RATIO).min(LARGEST_GUESS) } else { 0 };
        Self((file_bytes.max(unpacked) + 256 * KIB).min(Self::LARGEST.0))
    }

    /// For a file that was too large for this one.
    pub fn larger(self) -> Option<Self> {
        (self != Self::LARGEST).then(|| Self((2 * self.0).min(Self::LARGEST.0)))
    }

    /// The most that reading within it holds at once, beside the file.
    pub fn memory_bytes(self) -> usize {
        self.file_bytes() + self.kept_bytes()
    }

    pub(crate) fn limits(self) -> RecordingLimits {
        RecordingLimits { bytes: self.0, ..RecordingLimits::IMPORT }
    }

    pub(crate) fn file_bytes(self) -> usize {
        2 * self.0
    }

    fn kept_bytes(self) -> usize {
        self.0 + self.0 / 2
    }
}

/// Counts what a reader keeps until the file's end.
pub(crate) struct Kept {
    pub(crate) room: Room,
    bytes: usize,
}

impl Kept {
    pub(crate) fn within(room: Room) -> Self {
        Self { room, bytes: 0 }
    }

    pub(crate) fn add(&mut self, bytes: usize) -> Result<(), Invalid> {
        self.bytes += bytes;
        let most = self.room.kept_bytes();
        if self.bytes <= most { Ok(()) } else { Err(Invalid::too_large("what reading the file keeps in memory", most)) }
    }
}
