//! The reader of policies and their selectors. A policy that it takes can be run.
#![no_main]

use std::sync::LazyLock;

use playhead_model::Recording;
use playhead_redact::Engine;

static SAMPLE: LazyLock<Recording> = LazyLock::new(|| {
    playhead_formats::import::read(include_bytes!("../seeds/rrweb.json")[..].into()).unwrap().recording
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for source in [text.to_owned(), format!("[selectors]\nmask = ['''{text}''']")] {
        match Engine::compile(&source, 1) {
            Ok(engine) => playhead_fuzz::sanitize_with(&engine, &SAMPLE),
            Err(error) => assert!(error.line <= source.split('\n').count()),
        }
    }
});
