//! The check of a video, which must not depend on how the file is cut up. It is taken by path, as the index's reader
//! is.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/media/src/fault.rs"]
mod fault;
#[allow(dead_code)]
#[path = "../../crates/media/src/webm.rs"]
mod webm;

/// Up to the track's first child. The fuzzer would take long to find it.
const START: &[u8] = b"\x1a\x45\xdf\xa3\x87\x42\x82\x84webm\x18\x53\x80\x67\xff\x16\x54\xae\x6b\x8a\xae\x88\xe0\x86";

fn check(file: &[u8], step: usize) -> Result<(u32, u32), fault::Fault> {
    let mut check = webm::Check::default();
    file.chunks(step).try_for_each(|piece| check.push(piece))?;
    check.finish()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in [bytes, &[START, bytes].concat()] {
        assert_eq!(check(file, 1), check(file, usize::MAX));
    }
});
