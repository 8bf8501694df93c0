//! A tool's result: JSON as text, which is exact, and the same as `structuredContent`.

use playhead_contract::{Code, UNTRUSTED, operations::assets::Asset};
use playhead_model::{
    Json,
    json::{self, Kind, Tape},
    limits::MIB,
};
use playhead_runtime::compute;
use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde_json::{Value, json};

use super::LARGEST_RESULT;
use crate::{ApiError, Result};

/// Clients' parsers stop at 128 levels or so, and a recorded page can have 256.
const DEEPEST: usize = 100;

/// `output` is an object with at least one field.
pub(super) async fn evidence(output: Json) -> Result<CallToolResult> {
    if output.as_bytes().len() > LARGEST_RESULT {
        let advice = "use recordings.digest, recordings.events with a type and a window, or a materialized folder";
        return Err(ApiError::new(
            Code::LimitReached,
            format!("the result is over {} MiB; {advice}", LARGEST_RESULT / MIB),
        ));
    }
    let marked = move || {
        let text = Json::from_stored(format!(r#"{{"trust":"{UNTRUSTED}",{}"#, &output.as_str()[1..]).into());
        let mut result = CallToolResult::success(vec![ContentBlock::text(text.as_str())]);
        result.structured_content = Some(tree(text.read(&mut Tape::default()), 0));
        result
    };
    Ok(compute(marked).await?)
}

/// The preview goes as an image of its own. An agent with a reviewer's key is no reviewer.
pub(super) async fn asset(output: &Json) -> Result<CallToolResult> {
    let mut asset: Asset = json::parse(output.as_bytes()).map_err(ApiError::internal)?;
    if asset.image.is_some() && !asset.redaction.is_cleared() {
        return Err(ApiError::withheld(asset.redaction));
    }
    let image = asset.image.take();
    let mut result = evidence(Json::of(&asset)).await?;
    result.content.extend(image.map(|image| ContentBlock::image(image.data, image.mime_type.as_str())));
    Ok(result)
}

pub(super) fn failure(error: ApiError) -> CallToolResult {
    let error = json!({"error": error});
    CallToolResult::error(vec![ContentBlock::text(error.to_string())])
        .with_meta(error.as_object().cloned().map(MetaObject))
}

/// What a tree cannot hold goes as its JSON text, and half a surrogate pair as U+FFFD.
fn tree(value: json::Value<'_>, depth: usize) -> Value {
    match value.kind() {
        Kind::Object | Kind::Array if depth == DEEPEST => value.source().into(),
        Kind::Object => {
            value.entries().map(|(key, it)| (key.as_str().unwrap_or_default(), tree(it, depth + 1))).collect()
        }
        Kind::Array => value.items().map(|item| tree(item, depth + 1)).collect(),
        Kind::String | Kind::EscapedString => value.as_str().unwrap_or_default().into(),
        _ => value.source().parse().unwrap_or_else(|_| value.source().into()),
    }
}
