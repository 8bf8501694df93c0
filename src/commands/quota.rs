use std::str::FromStr;

use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{QuotasGet, QuotasSet, projects, quotas};

use crate::{client::ClientOptions, output};

const UNITS: [(&str, u64); 8] = [
    ("tib", 1 << 40),
    ("gib", 1 << 30),
    ("mib", 1 << 20),
    ("kib", 1 << 10),
    ("tb", 1_000_000_000_000),
    ("gb", 1_000_000_000),
    ("mb", 1_000_000),
    ("kb", 1000),
];

#[derive(Args)]
pub(crate) struct Quota {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Print the project's quotas, and how much it stores
    Show,
    /// Change quotas; each is a number, a size like 500MB or 2GiB, or none
    #[command(arg_required_else_help = true)]
    Set {
        /// Recordings, images, videos and chunks of archives
        #[arg(long, value_name = "N")]
        uploads_per_minute: Option<Bound>,
        /// Their content, before compression
        #[arg(long, value_name = "SIZE")]
        bytes_per_minute: Option<Bound>,
        /// All that is stored; past it, uploads are refused
        #[arg(long, value_name = "SIZE")]
        storage: Option<Bound>,
    },
}

#[derive(Clone)]
struct Bound(Option<u64>);

impl FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        if text == "none" {
            return Ok(Self(None));
        }
        let (digits, unit) =
            UNITS.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, *unit))).unwrap_or((&text, 1));
        let amount = digits.trim().parse::<u64>().ok().and_then(|number| number.checked_mul(unit));
        Ok(Self(Some(amount.ok_or("must be a whole number, a size like 500MB or 2GiB, or none")?)))
    }
}

impl Quota {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let project_id = client.project().await?.id;
        let standing = match self.action {
            Action::Show => client.call::<QuotasGet>(&projects::Get { project_id }).await?,
            Action::Set { uploads_per_minute, bytes_per_minute, storage } => {
                let [uploads_per_minute, bytes_per_minute, storage_bytes] =
                    [uploads_per_minute, bytes_per_minute, storage].map(|given| given.map(|bound| bound.0));
                let input = quotas::Set { project_id, uploads_per_minute, bytes_per_minute, storage_bytes };
                client.call::<QuotasSet>(&input).await?
            }
        };
        let row = |quotas::QuotaUsage { quotas: it, stored_bytes, .. }| {
            let numbers = [it.uploads_per_minute, it.bytes_per_minute, it.storage_bytes, Some(stored_bytes)];
            numbers.map(|number| number.map_or_else(|| "none".into(), |number| number.to_string())).into()
        };
        let header = ["uploads a minute", "bytes a minute", "storage", "stored"];
        Ok(output::rows(self.options.json, &header, vec![standing], row)?)
    }
}
