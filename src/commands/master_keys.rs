use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use playhead_model::Topic;

use crate::{
    output,
    server::{Options, Settings, existing_catalog, read_master_keys},
    staged::Staged,
};

#[derive(Args)]
pub(crate) struct MasterKeys {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write the key file for a new deployment
    Generate {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Copy a key file without its raw keys, for the indexer, exporter and review roles
    WithoutRaw {
        file: PathBuf,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Add new keys to the key file and the catalog; then start every server again with that file
    Rotate(Options),
    /// Wrap everything with the newest keys, and take the others out of use and out of the file
    Retire(Options),
}

impl MasterKeys {
    pub(crate) async fn run(self) -> Result<()> {
        match self.action {
            Action::Generate { out } => write_new(&out, &playhead_keys::MasterKeys::generate_file()),
            Action::WithoutRaw { file, out } => {
                let keys = read_master_keys(&file)?.without_raw().to_file();
                // After a rotation it replaces the copy before it, but never a file that may be the only whole one.
                let is_earlier_copy = read_master_keys(&out).is_ok_and(|keys| !keys.opens(Topic::Raw));
                if is_earlier_copy { Staged::write_durably(&out, keys.as_bytes()) } else { write_new(&out, &keys) }
            }
            Action::Rotate(options) => rotate(&options.resolve()?).await,
            Action::Retire(options) => retire(&options.resolve()?).await,
        }
    }
}

fn write_new(file: &Path, text: &str) -> Result<()> {
    ensure!(!file.exists(), "{} exists; keys that are overwritten cannot be made again", file.display());
    Staged::write_durably(file, text.as_bytes())
}

fn whole_key_file(settings: &Settings) -> Result<(PathBuf, playhead_keys::MasterKeys)> {
    let file = settings.key_file();
    let keys = read_master_keys(&file)?;
    ensure!(keys.opens(Topic::Raw), "{} has no raw key; this needs the whole key file", file.display());
    Ok((file.canonicalize()?, keys))
}

async fn rotate(settings: &Settings) -> Result<()> {
    let ((file, keys), catalog) = (whole_key_file(settings)?, existing_catalog(settings).await?);
    catalog.deployment().check_wrapping_keys().await?;
    // The catalog comes first: it refuses a file with keys that it does not know.
    let keys = keys.with_new_keys();
    drop(Staged::begin(&file)?);
    catalog.deployment().admit_master_keys(&keys).await?;
    Staged::write_durably(&file, keys.to_file().as_bytes())?;
    Ok(output::line(&format!(
        "{} has new keys. Start every server again with it, then run `playhead master-keys retire`.",
        file.display()
    ))?)
}

async fn retire(settings: &Settings) -> Result<()> {
    let ((file, keys), catalog) = (whole_key_file(settings)?, existing_catalog(settings).await?);
    let count = catalog
        .deployment()
        .retire_other_master_keys()
        .await
        .context("not all keys are wrapped anew; run this again")?;
    output::line(&format!("Wrapped {} anew.", output::counted(count as u64, "data key")))?;
    let all = keys.to_file();
    let newest = keys.without_old_keys().to_file();
    if all != newest {
        let earlier = file.with_added_extension(format!("retired-{}", catalog.clock().now().0));
        write_new(&earlier, &all)?;
        Staged::write_durably(&file, newest.as_bytes())?;
        output::line(&format!("Earlier backups need the old keys in {}. Delete it with them.", earlier.display()))?;
    }
    Ok(())
}
