use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct PublicKey {
    #[command(flatten)]
    options: ClientOptions,
}

impl PublicKey {
    pub(crate) async fn run(self) -> Result<()> {
        let pem = self.options.connect()?.public_key().await?;
        Ok(if self.options.json {
            output::json_lines([json!({"publicKey": pem})])
        } else {
            output::line(pem.trim_end())
        }?)
    }
}
