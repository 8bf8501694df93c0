use std::ops::RangeInclusive;

use playhead_model::{Invalid, ProjectId, RecordingId, State, Tags, Timestamp, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Fields, check_subject,
    recordings::{DEFAULT_PAGE, LARGEST_LIST_PAGE, Summary},
};

named_enum! {
    pub enum Signal {
        RageClick = "rage_click",
        DeadClick = "dead_click",
        ErrorClick = "error_click",
        Error = "error",
        FailedRequest = "failed_request",
        RequestError = "request_error",
        PoorVital = "poor_vital",
    }
}

/// A recording must meet all that is given. An unknown field is refused, since ignoring it would widen the search.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Search {
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    /// It started at this time or later.
    pub from: Option<Timestamp>,
    /// It started before this time.
    pub to: Option<Timestamp>,
    /// A part of a page's or a request's URL, or a whole template such as `/orders/{id}`.
    pub url: Option<String>,
    /// In a console message, a target, a response's body, a comment, a reply or the page's text, in upper or lower case.
    pub text: Option<String>,
    pub subject_id: Option<String>,
    pub tags: Option<Tags>,
    /// As in the console table.
    pub error_group: Option<String>,
    /// Of any request.
    pub status: Option<Status>,
    pub signals: Option<Vec<Signal>>,
    pub state: Option<State>,
    /// The `nextAfter` of the page before.
    pub after: Option<RecordingId>,
    pub limit: Option<usize>,
}

/// An HTTP status such as 404, or a class such as `5xx`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a status such as 404, or a class such as 5xx")]
pub enum Status {
    Number(i64),
    Text(String),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    pub items: Vec<Summary>,
    /// Null once all were looked at. A page that took long may be short or empty, and still have one.
    pub next_after: Option<RecordingId>,
}

named_enum! {
    pub enum HitPlace {
        Console = "console",
        Action = "action",
        Request = "request",
        ResponseBody = "response_body",
        Vital = "vital",
        Page = "page",
        Comment = "comment",
        Reply = "reply",
    }
}

/// The first match of the search's text, or else of its last other condition.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub place: HitPlace,
    /// One line of recorded or written text.
    pub snippet: String,
    /// Null where it has no moment, as a reply has none.
    pub at_ms: Option<f64>,
    /// Null where it is no event.
    pub seq: Option<u32>,
}

impl Status {
    pub fn range(&self) -> Result<RangeInclusive<i64>, Invalid> {
        let ends = match self {
            Self::Number(status) => Some((*status, *status)),
            Self::Text(text) => text.replace("xx", "00").parse().ok().zip(text.replace("xx", "99").parse().ok()),
        };
        let ends = ends.filter(|(first, last)| *first >= 100 && *last <= 999);
        let wrong = || Invalid::value("must be a status such as 404, or a class such as 5xx").within("status");
        ends.map(|(first, last)| first..=last).ok_or_else(wrong)
    }
}

impl Fields for Search {
    fn check(&self) -> Result<(), Invalid> {
        for (field, text) in [("url", &self.url), ("text", &self.text), ("errorGroup", &self.error_group)] {
            text.iter().try_for_each(|text| Invalid::check_length(field, text.trim(), 1..=2000))?;
        }
        check_subject(self.subject_id.as_deref())?;
        self.tags.iter().try_for_each(Tags::validate)?;
        self.status.as_ref().map(Status::range).transpose()?;
        let is_ordered = self.from.zip(self.to).is_none_or(|(from, to)| from <= to);
        Invalid::unless(is_ordered, "to", || "must not be before from".into())?;
        Invalid::check_range("limit", self.limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_LIST_PAGE)
    }
}
