use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use playhead_formats::{
    import::{Format, Opened},
    rrweb,
};
use playhead_model::{Recording, RecordingId};
use playhead_redact::Engine;
use playhead_runtime::compute;
use ring::digest::{SHA256, digest};

use crate::{client::ClientOptions, input, output};

#[derive(Args)]
pub(crate) struct Redact {
    /// Recording v1, rrweb, HAR or Playwright trace files, gzipped or not; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print a HAR as a HAR and rrweb as rrweb, in place of a Recording v1
    #[arg(long)]
    keep_format: bool,
    /// A policy in TOML [default: the built-in policy]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    _options: ClientOptions,
}

impl Redact {
    pub(crate) async fn run(self) -> Result<bool> {
        let engine = self.policy.as_deref().map(engine_of_file).transpose()?.unwrap_or_default();
        let mut succeeded = true;
        for path in self.files {
            let engine = engine.clone();
            let file = path.clone();
            match compute(move || redact(&engine, &file, self.keep_format)).await.unwrap_or_else(|it| Err(it.into())) {
                Ok(text) => output::line(&text)?,
                Err(error) => {
                    output::complain(&format!("{}: {error:#}", path.display()));
                    succeeded = false;
                }
            }
        }
        Ok(succeeded)
    }
}

pub(super) fn engine_of_file(path: &Path) -> Result<Engine> {
    Engine::compile(&input::text(path)?, 0).with_context(|| path.display().to_string())
}

fn redact(engine: &Engine, path: &Path, keeps_format: bool) -> Result<String> {
    let file = Opened::new(input::bytes(path)?)?;
    if keeps_format && file.format == Format::Har {
        let (har, emptied) = engine.sanitize_har(&file.to_json()?)?;
        if emptied > 0 {
            output::note(&format!("{}: bodies emptied, as binary or by the policy: {emptied}", path.display()));
        }
        return Ok(har.as_str().into());
    }
    ensure!(
        !keeps_format || file.format != Format::Trace,
        "a trace is no text; import it, and save it with `playhead trace`"
    );
    let sanitized = engine.sanitize(file.to_recording()?)?;
    Ok(match file.format {
        Format::Rrweb(layout) if keeps_format => rrweb::write(sanitized.recording(), layout),
        Format::Recording => sanitized.recording().to_json().as_str().into(),
        _ => with_own_id(sanitized.recording().clone()).to_json().as_str().into(),
    })
}

/// From what is left, since a hash of the original would let a guess at a secret be tested.
fn with_own_id(recording: Recording) -> Recording {
    let hash = digest(&SHA256, recording.to_json().as_bytes());
    let id = RecordingId::derived_from(*hash.as_ref().first_chunk().expect("SHA-256 gives 32 bytes"));
    Recording { id, ..recording }
}
