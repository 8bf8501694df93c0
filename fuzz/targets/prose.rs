//! The detectors that read words, on their own cues in any order.
#![no_main]

use serde_json::json;

const WORDS: &str = "Anna|Zwicknagl|MOKOENA|Dr|J|O|van|de|la|Hi|San|12|4a|10965|NW1|6XE|1984|3|March|Street|Drive|rue|via|C|Lindenweg|\
                     Hauptstr|Am|Apt|nº|PO|Box|at|lives|born|asthma|type|mg|20mg|diagnosed|with|broke|hip|password|is|code|key|token|\
                     your|enter|482913|Tulip-88!|KRUG|4ZTJ|call|card|passport|9fK2mQx7Lp4ZtR8vWb3N|é|ß|[name#1]|";
const GAPS: &[&str] = &[" ", " ", " ", ", ", ". ", ".", "-", "'", "’", "\n", ": ", "/", "\"", "“", "\u{a0}", ""];

libfuzzer_sys::fuzz_target!(|picks: Vec<(u8, u8)>| {
    let words: Vec<_> = WORDS.split('|').collect();
    let piece =
        |(word, gap): &(u8, u8)| [words[usize::from(*word) % words.len()], GAPS[usize::from(*gap) % GAPS.len()]];
    let text: String = picks.iter().flat_map(piece).collect();
    let texts: Vec<_> = text.lines().map(|line| json!({"type": 3, "textContent": line})).collect();
    let events = vec![
        ("console", json!({"args": [text], "surname": text})),
        ("replay", json!({"type": 2, "data": {"node": {"type": 0, "childNodes": texts}}})),
    ];
    playhead_fuzz::sanitize(&playhead_fuzz::recording(events, false));
    playhead_redact::mentions_in(&text);
});
