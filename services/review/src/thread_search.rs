//! Finds threads by their text. Stored text keeps its JSON spelling, so SQL can only narrow them down.

use std::{collections::HashSet, ops::Range};

use playhead_catalog::ThreadFilter;
use playhead_gateway::Result;
use playhead_model::{Text, ThreadContent, ThreadId, json::Tape};

use crate::Review;

impl Review {
    /// The ids at these places, newest first, and how many there are in all.
    pub(crate) async fn threads_that_mention(
        &self,
        filter: &ThreadFilter,
        text: &str,
        places: Range<usize>,
    ) -> Result<(Vec<ThreadId>, usize)> {
        let wanted = text.trim().to_lowercase();
        let mut by_reply = HashSet::new();
        let visit_reply =
            |id, reply: Text| by_reply.extend(reply.to_str().to_lowercase().contains(&wanted).then_some(id));
        self.threads.each_reply(filter, text, visit_reply).await?;
        let mut page = Vec::new();
        let mut total = 0;
        let visit = |id, content| {
            if by_reply.contains(&id) || mentions(&content, &wanted) {
                page.extend(places.contains(&total).then_some(id));
                total += 1;
            }
        };
        // A thread that has it in a reply must be shown whatever its content.
        self.threads.each_content(filter, if by_reply.is_empty() { text } else { "" }, visit).await?;
        Ok((page, total))
    }
}

/// In its text, its points' comments or its page's URL.
fn mentions(content: &ThreadContent, lower_case: &str) -> bool {
    let has_it = |text: &str| text.to_lowercase().contains(lower_case);
    has_it(&content.body.to_str())
        || content.points().iter().any(|point| has_it(&point.body))
        || content.context.read(&mut Tape::default()).get_str("url").is_some_and(|url| has_it(&url))
}

#[cfg(test)]
#[test]
fn a_thread_is_found_by_its_words_and_its_url_however_they_are_spelled() {
    let stored = br#"{"body":"CAF\u00c9 is closed","context":{"url":"https:\/\/shop.test\/Cart","title":"hidden"}}"#;
    let content = playhead_model::json::parse(stored).unwrap();
    let found = ["café", "shop.test/cart", "hidden", "u00c9"].map(|text| mentions(&content, text));
    assert_eq!(found, [true, true, false, false]);
}
