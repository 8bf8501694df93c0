//! Writes a JSON object whose values keep the spelling that they had in their source.

use playhead_model::{Json, json::Value};
use serde::Serialize;

#[derive(Default)]
pub(crate) struct Object(String);

impl Object {
    /// `key` and `value` are JSON.
    pub(crate) fn push(&mut self, key: &str, value: &str) {
        self.0.push(if self.0.is_empty() { '{' } else { ',' });
        self.0.extend([key, ":", value]);
    }

    pub(crate) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.push(Json::of(&name).as_str(), Json::of(&value).as_str());
        self
    }

    /// Writes null where there is no value.
    pub(crate) fn copy(mut self, name: &str, value: Option<Value<'_>>) -> Self {
        self.push(Json::of(&name).as_str(), value.map_or("null", Value::source));
        self
    }

    pub(crate) fn copy_if_present(self, name: &str, value: Option<Value<'_>>) -> Self {
        if value.is_some() { self.copy(name, value) } else { self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn finish(self) -> Json {
        Json::from_stored(
            if self.0.is_empty() { "{}".into() } else { self.0 + "}" }.into_bytes().into_boxed_slice().into(),
        )
    }
}
