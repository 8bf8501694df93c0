//! Splits a name into lower-case words, whichever convention it follows.

const MOST_LETTERS: usize = 120;

/// `X-CSRF-Token`, `csrfToken` and `user[csrf_token]` all end in the same two words. Digits only separate.
pub(super) struct Words {
    letters: [u8; MOST_LETTERS],
    /// Where each word starts, and where the last one ends.
    bounds: [u8; MOST_LETTERS + 1],
    count: usize,
}

impl Words {
    /// Of a long name the end is kept, since that says what the value is.
    pub(super) fn of(name: &str) -> Self {
        let bytes = &name.as_bytes()[name.len().saturating_sub(MOST_LETTERS)..];
        let mut words = Self { letters: [0; MOST_LETTERS], bounds: [0; MOST_LETTERS + 1], count: 0 };
        let (mut length, mut previous) = (0, b' ');
        for (index, &byte) in bytes.iter().enumerate() {
            if is_letter(byte) {
                let ends_acronym = || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
                let is_hump = byte.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || ends_acronym());
                words.count += usize::from(!is_letter(previous) || is_hump);
                words.letters[length] = byte.to_ascii_lowercase();
                length += 1;
                words.bounds[words.count] = length as u8;
            }
            previous = byte;
        }
        words
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Words `first..end`, with nothing between them.
    pub(super) fn joined(&self, first: usize, end: usize) -> &[u8] {
        &self.letters[usize::from(self.bounds[first])..usize::from(self.bounds[end])]
    }

    pub(super) fn word(&self, index: usize) -> &[u8] {
        self.joined(index, index + 1)
    }

    pub(super) fn whole(&self) -> &[u8] {
        self.joined(0, self.count)
    }

    pub(super) fn last(&self) -> &[u8] {
        self.joined(self.count.saturating_sub(1), self.count)
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}
