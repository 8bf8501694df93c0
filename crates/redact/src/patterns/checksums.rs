//! The check digits that tell a real number from one of the same shape. Digits are given as values, 0 to 9.

/// Each country's IBAN has one length.
const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 \
    DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 \
    JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 \
    PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 \
    XK20 YE30";

/// An issuer's prefix with one of its lengths, and the Luhn sum.
pub(super) fn is_card(digits: &[u8]) -> bool {
    let prefix = digits.iter().take(4).fold(0, |number, digit| number * 10 + u32::from(*digit));
    let has_issuer = matches!(
        (prefix, digits.len()),
        // Visa
        (4000..=4999, 13 | 16 | 18 | 19)
            // Mastercard and Mir
            | (2221..=2720 | 5100..=5599, 16)
            | (2200..=2204, 16..=19)
            // American Express and Diners Club
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3095 | 3600..=3699 | 3800..=3999, 14..=19)
            // JCB, with its old ranges
            | (3500..=3599, 16..=19)
            | (1800 | 2131, 15)
            // Maestro, whose range holds Discover's, UnionPay's and others
            | (604 | 5000..=5099 | 5600..=5899 | 6000..=6799, 12..=19)
            | (8100..=8299, 16)
    );
    has_issuer && passes_luhn(digits)
}

pub(crate) fn passes_luhn(digits: &[u8]) -> bool {
    let weighted =
        |(place, digit): (usize, &u8)| u32::from(if place % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { *digit });
    digits.iter().rev().enumerate().map(weighted).sum::<u32>() % 10 == 0
}

pub(super) fn iban_length(country: &[u8]) -> Option<usize> {
    let entry = IBAN_LENGTHS.as_bytes().chunks(5).find(|entry| entry[..2].eq_ignore_ascii_case(country))?;
    Some(usize::from((entry[2] - b'0') * 10 + entry[3] - b'0'))
}

/// `characters` are ASCII letters and digits.
pub(super) fn passes_mod_97(characters: &[u8]) -> bool {
    let values = characters[4..].iter().chain(&characters[..4]).filter_map(|byte| char::from(*byte).to_digit(36));
    values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}

/// Brazil's taxpayer number, of 11 digits.
pub(super) fn is_cpf(digits: &[u8]) -> bool {
    let checks = |place: usize| {
        let sum: usize =
            digits[..place].iter().zip((2..=place + 1).rev()).map(|(digit, weight)| usize::from(*digit) * weight).sum();
        sum * 10 % 11 % 10 == usize::from(digits[place])
    };
    checks(9) && checks(10) && digits.iter().any(|digit| *digit != digits[0])
}
