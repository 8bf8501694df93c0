//! What a person writes when they open a thread.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Json, Origin, Text, json, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThreadContent {
    pub body: Text,
    /// Holds `url` and `viewport`. Clients add anchors and more, which are kept.
    pub context: Json,
}

#[derive(Deserialize)]
struct Context {
    url: Origin,
    viewport: Viewport,
}

#[derive(Deserialize)]
struct Viewport {
    width: f64,
    height: f64,
}

impl ThreadContent {
    /// Checks the contract's rules, and gives the origin of the page.
    pub fn validate(&self) -> Result<Origin, Invalid> {
        Invalid::check_length("body", &self.body.to_str(), 1..=limits::THREAD_BODY_LENGTH)?;
        self.validate_context().map_err(|invalid| invalid.within("context"))
    }

    fn validate_context(&self) -> Result<Origin, Invalid> {
        if self.context.as_bytes().len() > limits::THREAD_CONTEXT_BYTES {
            return Err(Invalid::too_large("the context", limits::THREAD_CONTEXT_BYTES));
        }
        self.context.check_bounds(limits::JSON_NODES)?;
        let Context { url, viewport } = json::parse(self.context.as_bytes())?;
        Invalid::check_range("viewport.width", viewport.width, 100.0..=20_000.0)?;
        Invalid::check_range("viewport.height", viewport.height, 100.0..=20_000.0)?;
        Ok(url)
    }
}
