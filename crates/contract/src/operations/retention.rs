use playhead_model::{ErasureId, Invalid, Period, ProjectId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

/// A period that is left out stays as it is.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Set {
    pub project_id: ProjectId,
    pub raw: Option<Period>,
    pub events: Option<Period>,
    pub media: Option<Period>,
    pub threads: Option<Period>,
    /// Only count what would be past these periods.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Periods {
    pub project_id: ProjectId,
    #[serde(flatten)]
    pub retention: Retention,
    pub due: Due,
    /// Nothing is swept until `retention.confirm`, since a restore may have lost holds.
    pub awaits_confirmation: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Swept {
    pub dry_run: bool,
    /// Before the sweep.
    pub due: Due,
    pub erasure_ids: Vec<ErasureId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Retention {
    /// Unsanitized content, which exists only sealed.
    pub raw: Period,
    /// Recordings, diagnostic archives and packets.
    pub events: Period,
    pub media: Period,
    /// Threads that hold no evidence. It counts from a thread's last change.
    pub threads: Period,
}

/// How many things are past their period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Due {
    /// Recordings, archives and screenshots whose unsanitized copy goes.
    pub raw: usize,
    pub recordings: usize,
    pub assets: usize,
    pub archives: usize,
    pub packets: usize,
    pub threads: usize,
    /// These stay, under a legal hold, and are in none of the other counts.
    pub held: usize,
}

impl Fields for Set {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.raw != Some(Period::FOREVER), "raw", || "must end, since it is not sanitized".into())?;
        // Elsewhere 0 often means no limit. Here it would erase everything.
        [("events", self.events), ("media", self.media), ("threads", self.threads)].into_iter().try_for_each(
            |(field, period)| {
                Invalid::unless(period != Some(Period::ZERO), field, || "must be more than 0, or forever".into())
            },
        )
    }
}
