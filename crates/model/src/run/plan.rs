//! What is fixed before a run begins.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Invalid, Json, Origin, Text, limits, named_enum};

const NAME_LENGTH: usize = 200;
const GOAL_LENGTH: usize = 10_000;
const ASSERTION_BYTES: usize = 16 * limits::KIB;
const LIST_ENTRIES: usize = 100;

named_enum! {
    pub enum Criticality {
        Standard = "standard",
        Critical = "critical",
    }
}

named_enum! {
    pub enum Executor {
        Flow = "flow",
        Command = "command",
        Trace = "trace",
        Other = "other",
    }
}

named_enum! {
    /// Runs are compared only if they agree in each of these.
    pub enum ComparisonKey {
        Scenario = "scenario",
        Fixture = "fixture",
        Release = "release",
        Locale = "locale",
        Viewport = "viewport",
        Network = "network",
        Capture = "capture",
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Plan {
    pub scenario: Scenario,
    pub agent: Agent,
    /// The names of the recorders that are on. Each slows the page, so they are a comparison key.
    pub capture: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    pub goal: Text,
    /// The page at which the agent gets the goal.
    pub url: String,
    pub fixture: String,
    pub release: String,
    pub locale: String,
    pub viewport: Viewport,
    /// The name of the network profile.
    pub network: String,
    pub criticality: Criticality,
    /// The CSS selectors of the masked regions.
    #[serde(default)]
    pub masks: Vec<String>,
    /// Objects, in the harness's own terms. A report shows each one's `title`.
    pub assertions: Vec<Json>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    /// A comparison has a row for each.
    pub id: String,
    pub executor: Executor,
}

impl std::fmt::Display for Viewport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl Criticality {
    /// How many runs tell a defect from a chance.
    pub fn repeats(self) -> usize {
        match self {
            Self::Standard => 3,
            Self::Critical => 5,
        }
    }
}

impl ComparisonKey {
    pub fn description(self) -> &'static str {
        match self {
            Self::Network => "network profile",
            Self::Capture => "capture overhead",
            other => other.as_str(),
        }
    }
}

impl Plan {
    pub fn validate(&self) -> Result<Origin, Invalid> {
        Invalid::check_length("agent.id", &self.agent.id, 1..=NAME_LENGTH)?;
        check_list("capture", &self.capture)?;
        self.scenario.validate().map_err(|invalid| invalid.within("scenario"))
    }

    /// The same for two plans that agree in the key, however each was spelled. The site's origin is no part of a
    /// scenario, since a sandbox has another port each time.
    pub fn value_of(&self, key: ComparisonKey) -> String {
        let it = &self.scenario;
        let mut value = match key {
            ComparisonKey::Scenario => {
                let page = url::Url::parse(&it.url).map(|url| url[url::Position::BeforePath..].to_owned());
                let assertions: Vec<_> = it.assertions.iter().map(as_value).collect();
                json!([it.name, it.goal.to_str(), page.unwrap_or_default(), it.criticality, it.masks, assertions])
            }
            ComparisonKey::Fixture => json!(it.fixture),
            ComparisonKey::Release => json!(it.release),
            ComparisonKey::Locale => json!(it.locale.to_lowercase()),
            ComparisonKey::Viewport => json!(it.viewport),
            ComparisonKey::Network => json!(it.network),
            ComparisonKey::Capture => json!(self.capture.iter().collect::<std::collections::BTreeSet<_>>()),
        };
        value.sort_all_objects();
        value.to_string()
    }
}

impl Scenario {
    fn validate(&self) -> Result<Origin, Invalid> {
        let names = [
            ("name", &self.name),
            ("fixture", &self.fixture),
            ("release", &self.release),
            ("locale", &self.locale),
            ("network", &self.network),
        ];
        names.into_iter().try_for_each(|(field, name)| Invalid::check_length(field, name, 1..=NAME_LENGTH))?;
        Invalid::check_length("goal", &self.goal.to_str(), 1..=GOAL_LENGTH)?;
        Invalid::check_range("viewport.width", self.viewport.width, 100..=20_000)?;
        Invalid::check_range("viewport.height", self.viewport.height, 100..=20_000)?;
        check_list("masks", &self.masks)?;
        Invalid::check_count("assertions", self.assertions.len(), limits::ASSERTIONS_PER_RUN)?;
        for (index, assertion) in self.assertions.iter().enumerate() {
            let text = assertion.as_bytes();
            Invalid::unless(
                text.starts_with(b"{") && text.len() <= ASSERTION_BYTES,
                &format!("assertions[{index}]"),
                || format!("must be an object of up to {ASSERTION_BYTES} bytes"),
            )?;
        }
        Origin::of(&self.url).map_err(|invalid| invalid.within("url"))
    }
}

/// What a value tree cannot hold is compared as it was spelled.
fn as_value(json: &Json) -> Value {
    serde_json::from_slice(json.as_bytes()).unwrap_or_else(|_| json.as_str().into())
}

fn check_list(field: &str, list: &[String]) -> Result<(), Invalid> {
    Invalid::check_count(field, list.len(), LIST_ENTRIES)?;
    list.iter().try_for_each(|entry| Invalid::check_length(field, entry, 1..=1000))
}
