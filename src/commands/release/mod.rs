mod build;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use build::{BuildFile, Content};
use clap::{Args, Subcommand};
use futures::{StreamExt, stream};
use playhead_contract::operations::{
    Base64, LARGEST_PAGE, ReleasesDelete, ReleasesList, ReleasesUploadAsset, ReleasesUploadMap,
    releases::{self, UploadAsset, UploadMap},
};
use playhead_model::{
    Invalid, Origin, ProjectId,
    limits::{PAGE_ASSET_BYTES, SOURCE_MAP_BYTES},
};
use serde_json::json;
use url::Url;

use crate::{
    client::{Client, ClientOptions},
    output,
};

const SENT_AT_ONCE: usize = 4;

#[derive(Args)]
pub(crate) struct Release {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Send a build's source maps, stylesheets, fonts and images
    Upload {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// As in the recordings' tag `release`
        #[arg(long)]
        name: String,
        /// The address at which the site serves the folder, such as https://shop.example/assets
        #[arg(long, value_name = "URL", value_parser = url_prefix)]
        url_prefix: Url,
    },
    /// List the releases, newest first
    List,
    /// Delete a release's files
    Delete { name: String },
}

struct Upload<'a> {
    client: &'a Client,
    project_id: ProjectId,
    release: &'a str,
    is_json: bool,
}

impl Release {
    pub(crate) async fn run(self) -> Result<bool> {
        let (client, is_json) = (self.options.connect()?, self.options.json);
        let project_id = client.project().await?.id;
        match self.action {
            Action::Upload { folder, name, url_prefix } => {
                let files = build::files_in(&folder, &url_prefix)?;
                ensure!(!files.is_empty(), "{} has no source map, stylesheet, font or image", folder.display());
                return Upload { client: &client, project_id, release: &name, is_json }.send_all(&files).await;
            }
            Action::List => {
                let (mut all, mut offset) = (Vec::new(), Some(0));
                while offset.is_some() {
                    let input = releases::List { project_id, offset, limit: Some(LARGEST_PAGE) };
                    let page = client.call::<ReleasesList>(&input).await?;
                    all.extend(page.items);
                    offset = page.next_offset;
                }
                output::rows(is_json, &["name", "source maps", "assets", "made"], all, row)?;
            }
            Action::Delete { name } => {
                client.call::<ReleasesDelete>(&releases::Named { project_id, release: name.clone() }).await?;
                output::note(&format!("Deleted {name}"));
            }
        }
        Ok(true)
    }
}

impl Upload<'_> {
    /// A file that fails holds up no other.
    async fn send_all(&self, files: &[BuildFile]) -> Result<bool> {
        let sends: Vec<_> = files.iter().map(|file| async move { (file, self.send(file).await) }).collect();
        let mut outcomes = stream::iter(sends).buffered(SENT_AT_ONCE);
        let (mut maps, mut assets, mut succeeded) = (0, 0, true);
        while let Some((file, outcome)) = outcomes.next().await {
            let mut line = json!({"file": file.path.to_string_lossy(), "url": file.url.as_str()});
            match outcome {
                Ok(()) if matches!(file.content, Content::Asset) => assets += 1,
                Ok(()) => maps += 1,
                Err(error) => {
                    output::complain(&format!("{}: {error:#}", file.path.display()));
                    (line["error"], succeeded) = (format!("{error:#}").into(), false);
                }
            }
            output::json_lines(self.is_json.then_some(line))?;
        }
        let (maps, assets) = (output::counted(maps, "source map"), output::counted(assets, "asset"));
        output::note(&format!("Stored {maps} and {assets} in the release {}.", self.release));
        Ok(succeeded)
    }

    async fn send(&self, file: &BuildFile) -> Result<()> {
        let (project_id, release, url) = (self.project_id, self.release.to_owned(), file.url.to_string());
        let debug_id = match &file.content {
            Content::Asset => {
                let file_base64 = Base64::of(&file.read(PAGE_ASSET_BYTES)?);
                return self
                    .client
                    .call::<ReleasesUploadAsset>(&UploadAsset { project_id, release, url, file_base64 })
                    .await
                    .map(drop);
            }
            Content::Map { debug_id } | Content::InlineMap { debug_id } => debug_id.clone(),
        };
        let input =
            UploadMap { project_id, release, url, debug_id, map_base64: Base64::of(&file.read(SOURCE_MAP_BYTES)?) };
        let stored = self.client.call::<ReleasesUploadMap>(&input).await?;
        if stored.sources > 0 && stored.sources_without_text == stored.sources {
            output::note(&format!(
                "{} has no sourcesContent, so its stacks get no source and no functions.",
                file.path.display()
            ));
        }
        Ok(())
    }
}

fn row(it: releases::Release) -> Vec<String> {
    vec![it.name, it.source_maps.to_string(), it.assets.to_string(), it.created_at.to_string()]
}

fn url_prefix(text: &str) -> Result<Url, Invalid> {
    Origin::of(text)?;
    let url = Url::parse(text).ok().filter(|url| url.query().is_none() && url.fragment().is_none());
    url.ok_or_else(|| Invalid::value("must have no query and no fragment"))
}
