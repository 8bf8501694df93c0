//! The one JSON grammar in Playhead: a loop with a fixed stack, which reports tokens to a sink.

use wide::u8x16;

use super::{strings, tape::Kind};
use crate::{Invalid, limits};

pub(super) trait Sink {
    /// A key or a scalar. A string's range includes its quotes.
    fn token(&mut self, kind: Kind, is_key: bool, start: usize, end: usize);
    fn open(&mut self, kind: Kind, start: usize);
    fn close(&mut self, end: usize);
}

impl Sink for () {
    fn token(&mut self, _: Kind, _: bool, _: usize, _: usize) {}
    fn open(&mut self, _: Kind, _: usize) {}
    fn close(&mut self, _: usize) {}
}

/// What a scan learned about one value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measure {
    pub(super) nodes: usize,
    pub(super) has_long_key: bool,
    pub(super) has_whitespace: bool,
}

pub(super) struct Scanner<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    measure: Measure,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, measure: Measure::default() }
    }

    /// Moves past one value.
    pub(super) fn value(&mut self, sink: &mut impl Sink) -> Result<Measure, Invalid> {
        self.peek();
        // A copy whose address is never taken stays in registers.
        let mut copy = Self { measure: Measure::default(), ..*self };
        let measure = copy.run_through_value(sink)?;
        self.at = copy.at;
        Ok(measure)
    }

    #[inline(always)]
    fn run_through_value(&mut self, sink: &mut impl Sink) -> Result<Measure, Invalid> {
        let mut closers = [0u8; limits::JSON_DEPTH];
        let mut depth = 0;
        loop {
            self.measure.nodes += 1;
            match self.peek() {
                opener @ (b'{' | b'[') => {
                    let (kind, closer) = if opener == b'{' { (Kind::Object, b'}') } else { (Kind::Array, b']') };
                    *closers.get_mut(depth).ok_or_else(too_deep)? = closer;
                    depth += 1;
                    sink.open(kind, self.at);
                    self.at += 1;
                    if self.peek() != closer {
                        if kind == Kind::Object {
                            self.key(sink)?;
                        }
                        continue;
                    }
                }
                first => {
                    let start = self.at;
                    let kind = self.scalar(first)?;
                    sink.token(kind, false, start, self.at);
                }
            }
            // Close each container that ends here, and stop before the next value.
            loop {
                if depth == 0 {
                    return Ok(self.measure);
                }
                let closer = closers[depth - 1];
                if self.another_follows(closer)? {
                    if closer == b'}' {
                        self.key(sink)?;
                    }
                    break;
                }
                sink.close(self.at);
                depth -= 1;
            }
        }
    }

    /// Moves past the comma or the closer that must follow a member.
    #[inline(always)]
    pub(super) fn another_follows(&mut self, closer: u8) -> Result<bool, Invalid> {
        let next = self.peek();
        if next != b',' && next != closer {
            return Err(self.unexpected("expected a comma or a closing bracket"));
        }
        self.at += 1;
        Ok(next == b',')
    }

    /// Moves past a key and its colon, and gives the key with its quotes.
    #[inline(always)]
    pub(super) fn key(&mut self, sink: &mut impl Sink) -> Result<&'a [u8], Invalid> {
        if self.peek() != b'"' {
            return Err(self.unexpected("expected a key in double quotes"));
        }
        let start = self.at;
        let kind = self.string()?;
        sink.token(kind, true, start, self.at);
        let key = &self.text[start..self.at];
        if key.len() > limits::JSON_KEY_LENGTH {
            self.measure.has_long_key |= is_long_key(key);
        }
        if self.peek() != b':' {
            return Err(self.unexpected("expected a colon"));
        }
        self.at += 1;
        Ok(key)
    }

    /// Skips whitespace and shows the next byte, or 0 at the end.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> u8 {
        loop {
            let byte = self.byte();
            if byte > b' ' || !is_whitespace(byte) {
                return byte;
            }
            self.measure.has_whitespace = true;
            self.at += 1;
        }
    }

    pub(super) fn expect_end(&mut self) -> Result<(), Invalid> {
        self.peek();
        if self.at == self.text.len() { Ok(()) } else { Err(self.unexpected("more text follows the value")) }
    }

    #[inline(always)]
    pub(super) fn unexpected(&self, problem: &str) -> Invalid {
        syntax_error(problem, self.at, self.text.len())
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn scalar(&mut self, first: u8) -> Result<Kind, Invalid> {
        match first {
            b'"' => self.string(),
            b'-' | b'0'..=b'9' => self.number(),
            b't' => self.word(b"true", Kind::Boolean),
            b'f' => self.word(b"false", Kind::Boolean),
            b'n' => self.word(b"null", Kind::Null),
            _ => Err(self.unexpected("expected a value")),
        }
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8], kind: Kind) -> Result<Kind, Invalid> {
        for letter in word {
            if self.byte() != *letter {
                return Err(self.unexpected("expected a value"));
            }
            self.at += 1;
        }
        Ok(kind)
    }

    #[inline(always)]
    fn number(&mut self) -> Result<Kind, Invalid> {
        self.at += usize::from(self.byte() == b'-');
        if self.byte() == b'0' {
            self.at += 1;
        } else {
            self.digits()?;
        }
        if self.byte() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if self.byte() | 0x20 == b'e' {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(Kind::Number)
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<(), Invalid> {
        let start = self.at;
        while self.byte().is_ascii_digit() {
            self.at += 1;
        }
        if self.at > start { Ok(()) } else { Err(self.unexpected("expected a digit")) }
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Kind, Invalid> {
        let mut kind = Kind::String;
        self.at += 1;
        loop {
            self.at = next_special_byte(self.text, self.at);
            match self.byte() {
                b'"' => {
                    self.at += 1;
                    return Ok(kind);
                }
                b'\\' => {
                    kind = Kind::EscapedString;
                    self.escape()?;
                }
                _ => return Err(self.unexpected("a control character in a string must be escaped")),
            }
        }
    }

    #[inline(always)]
    fn escape(&mut self) -> Result<(), Invalid> {
        self.at += 1;
        match self.byte() {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => {}
            b'u' => {
                for _ in 0..4 {
                    self.at += 1;
                    if !self.byte().is_ascii_hexdigit() {
                        return Err(self.unexpected("expected a hexadecimal digit"));
                    }
                }
            }
            _ => return Err(self.unexpected("unknown escape")),
        }
        self.at += 1;
        Ok(())
    }
}

pub(super) fn is_whitespace(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub(super) fn check_utf8(bytes: &[u8]) -> Result<&str, Invalid> {
    if bytes.len() > u32::MAX as usize {
        return Err(Invalid::too_large("the text", 4096 * limits::MIB));
    }
    simdutf8::compat::from_utf8(bytes).map_err(|error| match error.error_len() {
        Some(_) => Invalid::syntax("the text is not UTF-8", error.valid_up_to()),
        None => Invalid::syntax("unexpected end of the text, which may be cut off", bytes.len()),
    })
}

/// The position of the next quote, backslash or control character, or the end. Tests sixteen bytes at a time.
#[inline(always)]
fn next_special_byte(text: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = text.get(at..).and_then(<[u8]>::first_chunk) {
        let bytes = u8x16::from_array(*chunk);
        let equal = |byte: u8| bytes.simd_eq(u8x16::splat(byte));
        let flags = (equal(b'"') | equal(b'\\') | bytes.min(u8x16::splat(0x1f)).simd_eq(bytes)).to_bitmask();
        if flags != 0 {
            return at + flags.trailing_zeros() as usize;
        }
        at += 16;
    }
    while text.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at
}

#[cold]
fn is_long_key(quoted: &[u8]) -> bool {
    let literal = String::from_utf8_lossy(&quoted[1..quoted.len() - 1]);
    strings::decode(&literal).encode_utf16().count() > limits::JSON_KEY_LENGTH
}

#[cold]
fn syntax_error(problem: &str, at: usize, length: usize) -> Invalid {
    match at < length {
        true => Invalid::syntax(problem, at),
        false => Invalid::syntax("unexpected end of the text, which may be cut off", length),
    }
}

#[cold]
fn too_deep() -> Invalid {
    Invalid::value(format!("is nested past the depth limit of {}", limits::JSON_DEPTH))
}
