//! National identity numbers that have letters in them, or groups of their own. Each has a check digit.

use std::ops::Range;

use super::checksums;

/// `start` is where a word with a digit in it starts.
pub(super) fn with_letters(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    let length = bytes[start..].iter().take(18).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let word = &bytes[start..start + length];
    let is_identity = match length {
        16 => is_italian(word),
        9 => is_spanish(word),
        10 => is_german_health(word),
        12 => is_german_pension(word),
        15 => is_french(word),
        _ => false,
    };
    let is_in_id = bytes[..start].ends_with(b"-") || bytes[start + length..].starts_with(b"-");
    if is_identity {
        return (!is_in_id).then_some(start..start + length);
    }
    let spelled: &[&[u8]] = match length {
        1 => &[b"A-9999999-A", b"A 9999999 A", b"9 99 99 9A 999 999 99", b"9.999.999-A"],
        2 => &[b"99.999.999-A", b"99.999.999 A", b"99 999999 A 999"],
        6 => &[b"999999-999?", b"999999A999?"],
        8 => &[b"99999999-A", b"A9999999-A", b"99999999 A"],
        11 => &[b"999999A999?"],
        _ => &[],
    };
    spelled.iter().filter(|layout| fits(&bytes[start..], layout)).find_map(|layout| {
        let text = &bytes[start..start + layout.len()];
        let compact: Vec<_> = text.iter().copied().filter(u8::is_ascii_alphanumeric).collect();
        let is_identity =
            is_spanish(&compact) || is_french(&compact) || is_german_pension(&compact) || is_finnish(text);
        is_identity.then_some(start..start + layout.len())
    })
}

/// By the lengths of its groups of digits and the separators between them.
pub(super) fn in_groups(digits: &[u8], lengths: &[u8], separators: &[u8]) -> bool {
    let as_text = || digits.iter().map(|digit| digit + b'0').collect::<Vec<_>>();
    let is_spaced = separators.iter().all(|separator| *separator == b' ');
    match (lengths, separators) {
        // The United States, Canada and Brazil.
        ([3, 2, 4], b"--" | b"  ") => !matches!(digits, [0, 0, 0, ..] | [_, _, _, 0, 0, ..] | [.., 0, 0, 0, 0]),
        ([3, 3, 3], b"--") => checksums::passes_luhn(digits) && !matches!(digits[0], 0 | 8),
        ([3, 3, 3, 2], b"..-") => checksums::is_cpf(digits),
        // France.
        ([1, 2, 2, 2, 3, 3, 2] | [13, 2], _) => is_spaced && is_french(&as_text()),
        // Germany's tax id.
        ([2, 3, 3, 3], b"   ") | ([11], _) => is_german_tax(digits),
        // Belgium, for births before and after 2000.
        ([2, 2, 2, 3, 2], b"..-.") => {
            [0, 2_000_000_000].iter().any(|it| 97 - (it + number(&digits[..9])) % 97 == number(&digits[9..]))
        }
        // Switzerland.
        ([3, 4, 4, 2], b"...") => digits.starts_with(&[7, 5, 6]) && weighted(digits, &[1, 3]).is_multiple_of(10),
        // Sweden.
        ([6, 4] | [8, 4], b"-") => {
            let own = &digits[digits.len() - 10..];
            is_day(&own[4..6], &own[2..4])
                && checksums::passes_luhn(own)
                && (digits.len() == 10 || number(&digits[..4]) < 2020)
        }
        // Spain's social security number.
        ([2, 8, 2], b"//" | b"  " | b"--") => number(&digits[..10]) % 97 == number(&digits[10..]),
        // The Netherlands.
        ([4, 2, 3], b"..") => (weighted(&digits[..8], &[9, 8, 7, 6, 5, 4, 3, 2]) % 11) == u64::from(digits[8]),
        _ => false,
    }
}

/// In a layout, `9` is a digit, `A` a capital and `?` either.
fn fits(text: &[u8], layout: &[u8]) -> bool {
    let agrees = |(byte, kind): (&u8, &u8)| match kind {
        b'9' => byte.is_ascii_digit(),
        b'A' => byte.is_ascii_uppercase(),
        b'?' => byte.is_ascii_digit() || byte.is_ascii_uppercase(),
        _ => byte == kind,
    };
    text.len() >= layout.len()
        && text.iter().zip(layout).all(agrees)
        && !text.get(layout.len()).is_some_and(u8::is_ascii_alphanumeric)
}

/// The codice fiscale.
fn is_italian(word: &[u8]) -> bool {
    const ODD_PLACES: [u8; 26] =
        [1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23];
    let value = |(place, byte): (usize, &u8)| {
        let rank = if byte.is_ascii_digit() { byte - b'0' } else { byte - b'A' };
        u32::from(if place % 2 == 0 { ODD_PLACES[usize::from(rank)] } else { rank })
    };
    fits(word, b"AAAAAA??A??A???A")
        && word[..15].iter().enumerate().map(value).sum::<u32>() % 26 == u32::from(word[15] - b'A')
}

/// The DNI, and the NIE of foreigners.
fn is_spanish(word: &[u8]) -> bool {
    let digit = |byte: &u8| if byte.is_ascii_digit() { byte - b'0' } else { byte - b'X' };
    (fits(word, b"99999999A") || fits(word, b"A9999999A") && word[0] >= b'X')
        && b"TRWAGMYFPDXBNJZSQVHLCKE"[(number(&word[..8].iter().map(digit).collect::<Vec<_>>()) % 23) as usize]
            == word[8]
}

/// The NIR. Corsica's departments are 2A and 2B.
fn is_french(word: &[u8]) -> bool {
    if !fits(word, b"999999?99999999") || !matches!(word[0], b'1' | b'2') {
        return false;
    }
    let mut digits: Vec<_> = word.iter().map(|byte| byte - b'0').collect();
    match &word[5..7] {
        b"2A" => digits[5..7].copy_from_slice(&[1, 9]),
        b"2B" => digits[5..7].copy_from_slice(&[1, 8]),
        _ if word[6].is_ascii_digit() => {}
        _ => return false,
    }
    (1..=12).contains(&number(&digits[3..5])) && 97 - number(&digits[..13]) % 97 == number(&digits[13..])
}

/// One digit of the first ten stands twice or three times, and ISO 7064 gives the last.
fn is_german_tax(digits: &[u8]) -> bool {
    let repeated = (0..10).filter(|value| digits[..10].iter().filter(|digit| *digit == value).count() > 1).count();
    let product = digits[..10].iter().fold(10, |product, digit| 2 * ((product + digit + 9) % 10 + 1) % 11);
    digits[0] != 0 && repeated == 1 && (11 - product) % 10 == digits[10]
}

fn is_german_health(word: &[u8]) -> bool {
    fits(word, b"A999999999") && cross_sum(&word[..9], &[1, 2]) == word[9] - b'0'
}

fn is_german_pension(word: &[u8]) -> bool {
    fits(word, b"99999999A999") && cross_sum(&word[..11], &[2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1]) == word[11] - b'0'
}

fn is_finnish(text: &[u8]) -> bool {
    if text.len() != 11 || !fits(&text[..6], b"999999") || !fits(&text[7..], b"999?") {
        return false;
    }
    let digits: Vec<_> = text[..6].iter().chain(&text[7..10]).map(|byte| byte - b'0').collect();
    is_day(&digits[..2], &digits[2..4])
        && b"0123456789ABCDEFHJKLMNPRSTUVWXY"[(number(&digits) % 31) as usize] == text[10]
}

/// The last digit of the sum of the digits of each product. A letter counts as its two-digit place in the alphabet.
fn cross_sum(word: &[u8], weights: &[u8]) -> u8 {
    let digits = word.iter().flat_map(|byte| match byte {
        b'0'..=b'9' => vec![byte - b'0'],
        letter => vec![(letter - b'@') / 10, (letter - b'@') % 10],
    });
    digits
        .zip(weights.iter().cycle())
        .map(|(digit, weight)| digit * weight)
        .fold(0, |sum, it| (sum + it / 10 + it % 10) % 10)
}

fn is_day(day: &[u8], month: &[u8]) -> bool {
    (1..=31).contains(&number(day)) && (1..=12).contains(&number(month))
}

fn number(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |number, digit| number * 10 + u64::from(*digit))
}

fn weighted(digits: &[u8], weights: &[u8]) -> u64 {
    digits.iter().zip(weights.iter().cycle()).map(|(digit, weight)| u64::from(digit * weight)).sum()
}
