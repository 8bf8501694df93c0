//! How a command finds its server and its key.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::Client;
use crate::server::{DEFAULT_DATA, DEFAULT_LISTEN, data_folder};

#[derive(Args)]
#[command(next_help_heading = "Server and output")]
pub(crate) struct ClientOptions {
    /// The server's address [default: the local server of --data]
    #[arg(long, env = "PLAYHEAD_URL", global = true)]
    url: Option<String>,
    /// The key; prefer the variable, which other users cannot list [default: the local server's administrator key]
    #[arg(long, env = "PLAYHEAD_KEY", hide_env_values = true, global = true)]
    key: Option<String>,
    /// The local server's data folder [default: ./playhead-data]
    #[arg(long, env = "PLAYHEAD_DATA", value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// The project's name or id [default: default, or the key's only project]
    #[arg(long, env = "PLAYHEAD_PROJECT", value_name = "NAME", global = true)]
    project: Option<String>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl ClientOptions {
    /// Both or neither, so that a key goes only to the address that it was set with.
    pub(crate) fn fall_back_on(&mut self, url: Option<String>, key: Option<String>) {
        if url.is_some()
            && self.url.as_deref().is_none_or(str::is_empty)
            && self.key.as_deref().is_none_or(str::is_empty)
        {
            (self.url, self.key) = (url, key);
        }
    }

    pub(crate) fn connect(&self) -> Result<Client> {
        let given = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
        let url = given(&self.url);
        let key = given(&self.key);
        let data = self.data.clone().unwrap_or_else(|| DEFAULT_DATA.into());
        let local_url = data_folder::running_server(&data);
        // The administrator's key goes to the folder's own server, and to no other address.
        let is_local = local_url.is_some()
            && url.as_ref().is_none_or(|url| Some(url.trim_end_matches('/')) == local_url.as_deref());
        let local_key =
            || given(&std::env::var("PLAYHEAD_ADMIN_KEY").ok()).or_else(|| data_folder::stored_admin_key(&data));
        let key =
            key.or_else(|| is_local.then(local_key).flatten()).with_context(|| match url.is_some() || is_local {
                true => "a key is needed: set PLAYHEAD_KEY".into(),
                false => format!(
                    "no server runs on {}; start one with `playhead serve`, or set PLAYHEAD_URL and PLAYHEAD_KEY",
                    data.display()
                ),
            })?;
        let url = url.or(local_url).unwrap_or_else(|| format!("http://{DEFAULT_LISTEN}"));
        Client::new(&url, &key, given(&self.project))
    }
}
