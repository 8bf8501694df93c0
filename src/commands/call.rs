use anyhow::Result;
use clap::Args;

use crate::{client::ClientOptions, input, output};

#[derive(Args)]
pub(crate) struct Call {
    /// Such as `recordings.list`
    operation: String,
    /// Its input, or `-` for standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    input: String,
    #[command(flatten)]
    options: ClientOptions,
}

impl Call {
    pub(crate) async fn run(self) -> Result<()> {
        let body = input::argument(self.input)?.into();
        // A reply can be nested deeper than one event may be, so it is passed on unread.
        let result: Box<serde_json::value::RawValue> = self.options.connect()?.post(&self.operation, &[], body).await?;
        Ok(output::line(result.get())?)
    }
}
