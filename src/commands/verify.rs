use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use playhead_exporter::{Signature, Verdict, verify};
use playhead_keys::public_key;
use serde_json::json;

use crate::{client::ClientOptions, input, output};

#[derive(Args)]
pub(crate) struct Verify {
    /// An evidence folder, a bundle, packed or not, or an erasure's receipt
    path: PathBuf,
    /// The server's key, as `playhead public-key` prints it
    #[arg(long, value_name = "FILE")]
    public_key: Option<PathBuf>,
    #[command(flatten)]
    options: ClientOptions,
}

impl Verify {
    pub(crate) fn run(self) -> Result<bool> {
        let places =
            self.public_key.as_ref().and_then(|key| key.canonicalize().ok().zip(self.path.canonicalize().ok()));
        ensure!(
            places.is_none_or(|(key, checked)| !key.starts_with(checked)),
            "a key from inside what is checked shows nothing; get the server's with `playhead public-key`, and keep it elsewhere"
        );
        let key = self.public_key.as_deref().map(read_key).transpose()?;
        let Verdict { problems, signature } =
            verify(&self.path, key.as_ref()).with_context(|| format!("cannot check {}", self.path.display()))?;
        if self.options.json {
            output::json_lines([json!({"ok": problems.is_empty(), "problems": problems, "signature": signature})])?;
        } else if !problems.is_empty() {
            problems.iter().try_for_each(|problem| output::line(&problem.to_string()))?;
        } else if signature == Signature::Valid {
            output::line("It is whole, and was signed by the holder of this key.")?;
        } else {
            output::line(
                "Every file matches its checksum. The signature is unchecked, so this does not show who wrote them.",
            )?;
        }
        if self.path.is_dir() && problems.iter().any(|it| it.path == "manifest.sig") {
            output::note("Only a bundle is signed. Check an evidence folder without --public-key.");
        }
        if !problems.is_empty() {
            output::complain(&format!(
                "{} has {}",
                self.path.display(),
                output::counted(problems.len() as u64, "problem")
            ));
        }
        Ok(problems.is_empty())
    }
}

fn read_key(path: &Path) -> Result<[u8; 32]> {
    public_key::from_pem(&input::text(path)?).with_context(|| {
        format!("{} is no Ed25519 public key in PEM; `playhead public-key` prints one", path.display())
    })
}
