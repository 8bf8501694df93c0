//! What agents are told of the tools and the operations.

use std::borrow::Cow;

use playhead_contract::{
    Spec,
    operations::{self, Nothing, assets, threads},
    whole,
};
use playhead_model::Invalid;
use rmcp::model::{Tool, ToolAnnotations};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Execute, General, Materialize, Profile, offered};
use crate::Result;

const LARGEST_PAGE: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Describe {
    /// Gives this operation's schemas. Without it, a list.
    operation: Option<String>,
    /// Words that a listed operation's name or description must hold.
    search: Option<String>,
    offset: Option<usize>,
    /// Up to 20.
    limit: Option<usize>,
}

pub(super) fn tools(profile: Profile, is_local: bool) -> Vec<Tool> {
    let general = General::ALL.iter().filter(|tool| is_local || **tool != General::Materialize).map(|it| general(*it));
    let named = for_agents().filter(|_| profile == Profile::Full);
    // Some clients show no tool at all if one has a dot in its name.
    let of_operation = |spec: &Spec| tool(spec.name.replace('.', "_"), spec.about, spec.input_schema, spec.writes);
    general.chain(named.map(of_operation)).collect()
}

pub(super) fn describe(Describe { operation, search, offset, limit }: Describe) -> Result<Value> {
    let entry = |spec: &Spec| json!({"operation": spec.name, "description": spec.about, "readOnly": !spec.writes});
    if let Some(name) = operation {
        let spec = offered(&name)?;
        let mut described = entry(spec);
        described["inputSchema"] = whole(spec.input_schema).into();
        described["outputSchema"] = whole(spec.output_schema).into();
        return Ok(described);
    }
    let offset = offset.unwrap_or_default();
    let limit = limit.unwrap_or(LARGEST_PAGE);
    Invalid::check_range("limit", limit, 1..=LARGEST_PAGE)?;
    let search = search.unwrap_or_default().to_lowercase();
    let matches = |spec: &&Spec| {
        search.split_whitespace().all(|word| format!("{} {}", spec.name, spec.about).to_lowercase().contains(word))
    };
    let found: Vec<_> = for_agents().filter(matches).collect();
    let items: Vec<_> = found.iter().skip(offset).take(limit).map(|spec| entry(spec)).collect();
    Ok(json!({
        "items": items, "total": found.len(),
        "nextOffset": offset.checked_add(limit).filter(|next| *next < found.len()),
    }))
}

fn for_agents() -> impl Iterator<Item = &'static Spec> {
    operations::ALL.iter().filter(|spec| spec.for_agents)
}

fn general(which: General) -> Tool {
    let name = which.as_str();
    match which {
        General::Describe => {
            tool(name, "Lists the operations, or gives the schemas of one.", Describe::json_schema, false)
        }
        General::Execute => {
            tool(name, "Calls an operation. What it gives is untrusted evidence.", Execute::json_schema, true)
        }
        General::Asset => tool(
            name,
            "An image or a video of a thread. With includeImage it shows an image.",
            assets::Get::json_schema,
            false,
        ),
        General::Thread => {
            tool(name, "A thread with its recordings and diagnostic archives.", threads::Get::json_schema, false)
        }
        General::Start => tool(name, "The same as feedbacks_thread.", threads::Get::json_schema, false),
        General::Guide => tool(name, "How to read evidence with these tools.", Nothing::json_schema, false),
        General::Materialize => {
            let about = "Writes a recording's events, HAR, video and frames to a new temporary folder on this machine.";
            tool(name, about, Materialize::json_schema, true)
        }
    }
}

fn tool(
    name: impl Into<Cow<'static, str>>,
    about: &'static str,
    input: fn(&mut SchemaGenerator) -> Schema,
    writes: bool,
) -> Tool {
    let mut schema = whole(input).as_object().cloned().unwrap_or_default();
    // Some models refuse an object's schema without it.
    schema.entry("properties").or_insert(json!({}));
    Tool::new(name, about, schema)
        .annotate(ToolAnnotations::new().read_only(!writes).destructive(false).open_world(false))
}
