//! The data of `run` events. Each kind has fixed fields, and none is for reasoning or for what was typed, so that an
//! executor cannot store either by mistake. An event with a `durationMs` stands at its start.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::Plan;
use crate::{Invalid, Json, Text, json, named_enum};

named_enum! {
    pub enum Status {
        Passed = "passed",
        Failed = "failed",
        /// The executor cannot check it.
        Unsupported = "unsupported",
    }
}

named_enum! {
    /// What the agent said of its own work. It decides nothing.
    pub enum Claim {
        Success = "success",
        Failure = "failure",
    }
}

named_enum! {
    pub enum Ending {
        Finished = "finished",
        Crashed = "crashed",
        TimedOut = "timedOut",
        Interrupted = "interrupted",
    }
}

named_enum! {
    /// Where two overlap, the time counts for the later one in this list.
    pub enum TimeUse {
        ToolWait = "toolWait",
        Settling = "settling",
        Network = "network",
        Navigation = "navigation",
        Retry = "retry",
        Approval = "approval",
        Intervention = "intervention",
        Startup = "startup",
    }
}

named_enum! {
    pub enum Observable {
        LayoutShifts = "layoutShifts",
        /// Where each target was when the agent saw it, and when it acted.
        Targets = "targets",
    }
}

/// Declares each kind with its fields, and reads them so that an error names the field.
macro_rules! run_events {
    ($($(#[$doc:meta])* $variant:ident = $name:literal { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })+) => {
        named_enum! {
            enum Kind { $($variant = $name,)+ }
        }

        #[derive(Clone, Serialize)]
        #[serde(tag = "kind", rename_all_fields = "camelCase")]
        pub enum RunEvent {
            $($(#[$doc])* #[serde(rename = $name)] $variant { $($(#[$meta])* $field: $type),* },)+
        }

        impl RunEvent {
            pub fn parse(data: &Json) -> Result<Self, Invalid> {
                #[derive(Deserialize)]
                struct Tagged {
                    kind: Kind,
                }
                Invalid::unless(data.as_bytes().starts_with(b"{"), "", || "must be an object".into())?;
                match json::parse::<Tagged>(data.as_bytes())?.kind {
                    $(Kind::$variant => {
                        #[derive(Deserialize)]
                        #[serde(rename_all = "camelCase", deny_unknown_fields)]
                        struct Fields {
                            #[serde(rename = "kind")]
                            _kind: IgnoredAny,
                            $($(#[$meta])* $field: $type),*
                        }
                        let Fields { _kind, $($field),* } = json::parse(data.as_bytes())?;
                        Ok(Self::$variant { $($field),* })
                    })+
                }
            }
        }
    };
}

run_events! {
    Start = "start" { plan: Box<Plan> }
    /// What the executor can measure. All else is unsupported.
    Observing = "observing" { time: Vec<TimeUse>, #[serde(default)] page: Vec<Observable> }
    /// The agent has been given the goal.
    Goal = "goal" {}
    Step = "step" { step: Box<Step> }
    Tool = "tool" { tool: Text, duration_ms: f64, status: Status, error: Option<Text> }
    Wait = "wait" { cause: TimeUse, duration_ms: f64, text: Option<Text> }
    Policy = "policy" { allowed: bool, text: Text }
    /// Only what the agent showed to its user.
    Message = "message" { text: Text }
    Claim = "claim" { claim: Claim, text: Option<Text> }
    AgentEnd = "agentEnd" { ending: Ending, text: Option<Text> }
    /// `index` is that of an assertion of the scenario.
    Assertion = "assertion" { index: usize, status: Status, observed: Option<Text> }
    /// The last assertion has run.
    Verified = "verified" {}
    /// The thread has a frame of this moment.
    Screenshot = "screenshot" {}
    Accessibility = "accessibility" { nodes: Vec<Node> }
    Profile = "profile" { trace_events: Vec<Profile> }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Step {
    pub action: Text,
    pub duration_ms: f64,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<Text>,
    /// A key with a name, such as Enter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Text>,
    /// When the agent last saw the target, and where it was then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub perceived_at_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub perceived: Option<Rect>,
    /// Where it was at the action. Absent if it had gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acted: Option<Rect>,
    /// Where a click landed, if the agent chose the place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
}

/// One line of an accessibility tree.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub depth: u32,
    pub role: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Text>,
}

/// An event of Chrome's trace format, without its arguments.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    name: Text,
    cat: Text,
    ph: Text,
    /// These four may be markers, where their digits echo a secret.
    ts: Json,
    dur: Json,
    pid: Json,
    tid: Json,
}

/// In CSS pixels of the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Rect {
    pub fn contains(self, Point { x, y }: Point) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }

    /// Between the centres.
    pub fn distance_to(self, other: Self) -> f64 {
        let along = |start: f64, length: f64| start + length / 2.0;
        (along(self.x, self.width) - along(other.x, other.width))
            .hypot(along(self.y, self.height) - along(other.y, other.height))
    }
}

/// Whether it is one of the words that the verdict is read from. Redaction leaves those, even if a password is the same.
pub fn is_fixed_word(word: &str) -> bool {
    fn is<T: std::str::FromStr>(word: &str) -> bool {
        word.parse::<T>().is_ok()
    }
    let checks = [
        is::<Kind>,
        is::<Status>,
        is::<Claim>,
        is::<Ending>,
        is::<TimeUse>,
        is::<Observable>,
        is::<super::Executor>,
        is::<super::Criticality>,
    ];
    checks.iter().any(|check| check(word))
}
