//! The readers of Recording, rrweb, HAR and trace files, and all that is done with what they read.
#![no_main]

use playhead_formats::{
    har::to_har,
    import::{Format, Opened},
    rrweb,
};
use playhead_model::{Json, Recording, limits::RecordingLimits};
use playhead_redact::Engine;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = Opened::new(bytes.to_vec().into()) else { return };
    let Ok(recording) = file.to_recording() else { return };
    assert_eq!(Recording::parse(&Json::of(&recording).into_bytes(), RecordingLimits::IMPORT).unwrap(), recording);
    playhead_fuzz::sanitize(&recording);
    to_har(&recording).unwrap();
    match file.format {
        Format::Recording | Format::Trace => {}
        Format::Rrweb(layout) => assert!(!rrweb::write(&recording, layout).is_empty()),
        Format::Har => {
            if let Ok(har) = file.to_json() {
                Json::parse(Engine::default().sanitize_har(&har).unwrap().0.into_bytes()).unwrap();
            }
        }
    }
});
