//! What a search asks of a recording's rows, as SQL.

use std::{collections::BTreeSet, sync::LazyLock};

use playhead_contract::operations::search::{Hit, HitPlace, Search, Signal};
use playhead_gateway::{Caller, Result};
use playhead_insights::facts::{LONGEST_UNCUT_TEXT, snippet};
use playhead_model::RecordingId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Hits;
use crate::operations::{QueryService, problems::IS_FAILED};

/// Characters of a row's text on each side of the wanted words. A snippet has fewer.
const MARGIN: usize = 200;

static IN_CUT_MESSAGE: LazyLock<String> =
    LazyLock::new(|| format!("octet_length(message) > {LONGEST_UNCUT_TEXT} AND contains(lower(data), lower($1))"));

/// Some rows of a table, and the words that stand for one of them.
#[derive(Clone, Copy)]
struct Rows {
    table: &'static str,
    condition: &'static str,
    /// `None` for the table of recordings, whose rows have no moment.
    shown: Option<(HitPlace, &'static str)>,
}

/// A recording passes if it has any of the rows.
pub(super) struct Test {
    rows: Vec<Rows>,
    parameters: Vec<Value>,
    /// A snippet lies around these words, which are then `$1`.
    wanted: Option<String>,
}

#[derive(Deserialize)]
struct First {
    recording_id: RecordingId,
    seq: Option<u32>,
    at_ms: Option<f64>,
    words: Option<String>,
}

fn console(condition: &'static str) -> Rows {
    Rows { table: "console", condition, shown: Some((HitPlace::Console, "message")) }
}

fn actions(condition: &'static str) -> Rows {
    Rows {
        table: "activity",
        condition,
        shown: Some((HitPlace::Action, "concat_ws(' ', action, target, message, url)")),
    }
}

fn requests(condition: &'static str) -> Rows {
    Rows { table: "network", condition, shown: Some((HitPlace::Request, "concat_ws(' ', method, status, error, url)")) }
}

/// The cheapest first.
pub(super) fn tests(search: &Search) -> Result<Vec<Test>> {
    let test = |rows: &[Rows], parameters| Test { rows: rows.into(), parameters, wanted: None };
    let signals: BTreeSet<_> = search.signals.iter().flatten().collect();
    let mut tests: Vec<_> = signals.into_iter().map(|signal| test(&[by_signal(*signal)], Vec::new())).collect();
    if let Some(group) = &search.error_group {
        tests.push(test(&[console("error_group = $1")], vec![json!(group)]));
    }
    if let Some(status) = search.status.as_ref().map(|status| status.range()).transpose()? {
        tests.push(test(&[requests("status BETWEEN $1 AND $2")], vec![json!(status.start()), json!(status.end())]));
    }
    if let Some(url) = &search.url {
        const HAS_URL: &str = "contains(url, $1) OR url_template = $1";
        let start = Rows { table: "recordings", condition: "contains(url, $1) OR url_template(url) = $1", shown: None };
        tests.push(test(&[start, actions(HAS_URL), requests(HAS_URL)], vec![json!(url)]));
    }
    Ok(tests)
}

/// For a text outside the page. A file's list of words must have all that this looks at.
pub(super) fn by_text(text: &str) -> Test {
    let rows = vec![
        console("contains(lower(message), lower($1))"),
        actions("contains(lower(target), lower($1)) OR contains(lower(message), lower($1))"),
        Rows { shown: Some((HitPlace::Console, "data")), ..console(&IN_CUT_MESSAGE) },
        Rows {
            table: "events",
            condition: "type = 'network' AND contains(lower(json_get_str(data, 'responseBody')), lower($1))
                AND json_get_str(data, 'responseBody') <> '[omitted]'",
            shown: Some((HitPlace::ResponseBody, "json_get_str(data, 'responseBody')")),
        },
    ];
    Test { rows, parameters: vec![json!(text)], wanted: Some(text.into()) }
}

fn by_signal(signal: Signal) -> Rows {
    match signal {
        Signal::RageClick => actions("rage_click"),
        Signal::DeadClick => actions("dead_click"),
        Signal::ErrorClick => actions("error_click"),
        Signal::Error => console("error_group IS NOT NULL"),
        Signal::FailedRequest => requests("failed"),
        Signal::RequestError => requests(IS_FAILED),
        Signal::PoorVital => Rows {
            table: "vitals",
            condition: "rating = 'poor'",
            shown: Some((HitPlace::Vital, "concat_ws(' ', name, round(value, 2))")),
        },
    }
}

impl QueryService {
    pub(super) async fn matching(
        &self,
        caller: &Caller,
        mut untold: BTreeSet<RecordingId>,
        test: &Test,
    ) -> Result<Hits> {
        let mut hits = Hits::new();
        for rows in &test.rows {
            let query = rows.first_of_each(test.wanted.is_some());
            for First { recording_id, seq, at_ms, words } in
                self.ask_about(caller, untold.clone(), query, &test.parameters).await?
            {
                let words = words.unwrap_or_default();
                let around = test.wanted.as_ref().and_then(|wanted| snippet(&words, wanted));
                let snippet = around.or_else(|| snippet(&words, "")).unwrap_or_default();
                untold.remove(&recording_id);
                hits.insert(recording_id, rows.shown.map(|(place, _)| Hit { place, snippet, at_ms, seq }));
            }
        }
        Ok(hits)
    }
}

impl Rows {
    fn first_of_each(&self, is_around_text: bool) -> String {
        let Self { table, condition, shown } = self;
        let Some((_, words)) = shown else { return format!("SELECT recording_id FROM {table} WHERE {condition}") };
        let words = match is_around_text {
            true => format!(
                "substr({words}, greatest(strpos(lower({words}), lower($1)) - {MARGIN}, 1), length($1) + 2 * {MARGIN})"
            ),
            false => format!("substr({words}, 1, {MARGIN})"),
        };
        format!(
            "SELECT recording_id, min(seq) AS seq, min(at_ms) AS at_ms, first_value({words} ORDER BY seq) AS words
             FROM {table} WHERE {condition} GROUP BY recording_id"
        )
    }
}
