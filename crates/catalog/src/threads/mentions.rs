//! Goes through what was written on threads, for a caller who looks for a text in any case.

use playhead_model::{Text, ThreadContent, ThreadId};

use super::NEWEST_FIRST;
use crate::{
    Result, ThreadCatalog, ThreadFilter,
    db::{Row, sql},
};

/// Any part of the text must be there too, and SQLite refuses long patterns.
const LONGEST_PATTERN: usize = 64;

impl ThreadCatalog {
    /// Shows `visit` the contents that may have the text, newest first, and holds few at a time.
    pub async fn each_content(
        &self,
        filter: &ThreadFilter,
        text: &str,
        mut visit: impl FnMut(ThreadId, ThreadContent) + Send,
    ) -> Result<()> {
        let (rows, may_match) = (filter.rows(), may_match("content"));
        let draft = filter.draft.map(u32::from);
        let query = sql!("SELECT id, content FROM {rows} AND {may_match} {NEWEST_FIRST}", draft, pattern(text));
        let take = |row: &Row| {
            visit(row.get("id")?, row.json("content")?);
            Ok(true)
        };
        query.uncached().each(self.catalog.db.reader(), take).await
    }

    /// The same for the replies, oldest first.
    pub async fn each_reply(
        &self,
        filter: &ThreadFilter,
        text: &str,
        mut visit: impl FnMut(ThreadId, Text) + Send,
    ) -> Result<()> {
        let (rows, may_match) = (filter.rows(), may_match("body"));
        let query = sql!(
            "SELECT thread_id, body FROM remarks WHERE kind = 'reply' AND {may_match}
             AND thread_id IN (SELECT id FROM {rows} AND text_version > 0) ORDER BY place",
            filter.draft.map(u32::from),
            pattern(text)
        );
        let take = |row: &Row| {
            visit(row.get("thread_id")?, row.json("body")?);
            Ok(true)
        };
        query.uncached().each(self.catalog.db.reader(), take).await
    }
}

/// `$2` is the pattern. JSON with escapes or beyond ASCII always passes, since it may spell a letter in another way.
fn may_match(json: &str) -> String {
    format!(r"(lower({json}) LIKE $2 OR length(replace({json}, '\u', '')) <> octet_length({json}))")
}

/// Of the text's longest word. In a Turkish database, the lower case of `I` is not `i`.
fn pattern(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    let word = words.max_by_key(|word| word.len()).unwrap_or_default();
    format!("%{}%", word[..word.len().min(LONGEST_PATTERN)].to_ascii_lowercase().replace('i', "_"))
}
