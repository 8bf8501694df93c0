//! The features of the spelling model: a word's runs of two to five letters. The build script reads this file too.

pub(crate) const BUCKETS: usize = 1 << 18;
/// A weight of 1, as it is stored.
pub(crate) const UNIT: i32 = 64;
const LONGEST: usize = 5;

/// A word's start and end count as letters.
pub(crate) fn each(word: &[u8], mut report: impl FnMut(usize)) {
    let mut recent = u64::from(b'^');
    for (index, letter) in word.iter().chain(b"$").enumerate() {
        recent = recent << 8 | u64::from(*letter);
        for length in 2..=LONGEST.min(index + 2) {
            let gram = recent & ((1 << (8 * length)) - 1);
            report((gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKETS.ilog2())) as usize);
        }
    }
}
