//! The reader of an evidence folder's SHA-256 index. It is taken by path, which spares building its whole package.
#![no_main]

#[allow(dead_code)]
#[path = "../../services/exporter/src/checksums.rs"]
mod checksums;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (sums, _) = checksums::parse(text);
    let written: String = sums.iter().map(|(path, sum)| checksums::line(path, sum)).collect();
    if !text.contains('\r') {
        assert_eq!(checksums::parse(&written), (sums, Vec::new()));
    }
});
