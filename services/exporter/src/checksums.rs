//! The SHA-256 index, in the format of `sha256sum`.

use std::{collections::BTreeMap, io};

use ring::digest::{Context, SHA256};

pub(crate) const FILE: &str = "checksums.sha256";
pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const SIGNATURE: &str = "manifest.sig";

/// Passes bytes on, and keeps their sum and count.
pub(crate) struct Summing<W> {
    inner: W,
    context: Context,
    bytes: u64,
}

impl<W> Summing<W> {
    pub(crate) fn new(inner: W) -> Self {
        Self { inner, context: Context::new(&SHA256), bytes: 0 }
    }

    pub(crate) fn finish(self) -> (String, u64) {
        (hex::encode(self.context.finish()), self.bytes)
    }
}

impl<W: io::Write> io::Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.context.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub(crate) fn line(path: &str, sha256: &str) -> String {
    format!("{sha256}  {path}\n")
}

/// Gives the sums by path, and the numbers of the lines that are no checksum or repeat a path.
pub(crate) fn parse(text: &str) -> (BTreeMap<String, String>, Vec<usize>) {
    let mut sums = BTreeMap::new();
    let mut bad_lines = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let entry = line.split_at_checked(64).filter(|(sum, _)| sum.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let entry =
            entry.and_then(|(sum, rest)| Some((rest.strip_prefix("  ").or_else(|| rest.strip_prefix(" *"))?, sum)));
        if entry.is_none_or(|(path, sum)| sums.insert(path.to_owned(), sum.to_ascii_lowercase()).is_some()) {
            bad_lines.push(number);
        }
    }
    (sums, bad_lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_is_read_as_sha256sum_writes_it() {
        let sum = "ab".repeat(32);
        let (sums, bad_lines) = parse(&format!("{}\n{} *b c.png\r\n", line("a.json", &sum), sum.to_uppercase()));
        assert_eq!(sums, BTreeMap::from([("a.json".into(), sum.clone()), ("b c.png".into(), sum)]));
        assert!(bad_lines.is_empty());
    }

    #[test]
    fn a_line_that_is_no_checksum_or_repeats_a_path_is_named() {
        let good = line("a.json", &"0".repeat(64));
        assert_eq!(parse(&format!("{good}words\n{good}{}", line("b", &"é".repeat(32)))).1, [2, 3, 4]);
    }
}
