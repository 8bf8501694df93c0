//! The words around a search's match.

use playhead_formats::rrweb::words::plain;

/// Characters on each side.
const CONTEXT: usize = 60;

/// One line around the first place where `text` has `wanted`, in upper or lower case. `None` if it has not.
pub fn snippet(text: &str, wanted: &str) -> Option<String> {
    let (text, wanted) = (plain(text), plain(wanted).to_lowercase());
    let lower = text.to_lowercase();
    let found = lower.find(&wanted)?;
    // A letter's other case may have another length, so characters are counted through both.
    let characters_before = |end: usize| {
        let ends = text.chars().scan(0, |bytes, it| {
            *bytes += it.to_lowercase().map(char::len_utf8).sum::<usize>();
            Some(*bytes)
        });
        ends.take_while(|bytes| *bytes <= end).count()
    };
    let (start, end) =
        (characters_before(found).saturating_sub(CONTEXT), characters_before(found + wanted.len()) + CONTEXT);
    let shown: String = text.chars().take(end).skip(start).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    Some(format!("{}{shown}{}", dots(start > 0), dots(text.chars().nth(end).is_some())))
}

#[cfg(test)]
#[test]
fn a_snippet_is_one_line_around_the_match() {
    assert_eq!(snippet("Your card\n was DECLINED", "declined").unwrap(), "Your card was DECLINED");
    let long = format!("{}Straße{}", "İ".repeat(100), "x".repeat(100));
    assert_eq!(snippet(&long, "straße").unwrap(), format!("…{}Straße{}…", "İ".repeat(60), "x".repeat(60)));
    assert_eq!(snippet("accepted", "declined"), None);
}
