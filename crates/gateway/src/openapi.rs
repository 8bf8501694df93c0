//! The OpenAPI 3.1 document, made from the operations' declarations.

use playhead_contract::{
    ErrorBody, Operation, Scopes, Spec,
    operations::{self, AssetsUploadVideo, RecordingsImport, RunsUpload, SubjectsGet},
    whole,
};
use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use crate::PUBLIC_KEY_PATH;

pub(crate) fn document() -> Value {
    let settings =
        SchemaSettings::draft2020_12().for_serialize().with(|it| it.definitions_path = "/components/schemas".into());
    let mut outputs = settings.into_generator();
    let mut paths: Map<_, _> = operations::ALL
        .iter()
        .map(|spec| (format!("/api/{}", spec.name), json!({"post": operation(spec, &mut outputs)})))
        .collect();
    paths.extend(files(&mut outputs));
    let failure = envelope(false, "error", outputs.subschema_for::<ErrorBody>());
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Playhead", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"key": []}],
        "paths": paths,
        "components": {
            "schemas": outputs.take_definitions(true),
            "responses": {"Failure": {"description": "The code says what went wrong.", "content": failure}},
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    })
}

fn operation(spec: &Spec, outputs: &mut SchemaGenerator) -> Value {
    let scopes = match spec.scopes {
        Scopes::None => "Any key may call it.".into(),
        Scopes::Own => format!("It needs the scope {}.", spec.name),
        Scopes::OwnAnd(other) => format!("It needs the scopes {} and {other}.", spec.name),
        Scopes::OwnOr(others) => format!("It needs one of the scopes {}, {}.", spec.name, others.join(", ")),
    };
    let mut operation = json!({
        "operationId": spec.name,
        "tags": [spec.name.split('.').next()],
        "summary": spec.about,
        "description": scopes,
        "requestBody": {"required": true, "content": {"application/json": {"schema": whole(spec.input_schema)}}},
        "responses": responses(envelope(true, "data", (spec.output_schema)(outputs))),
    });
    if spec.name == RecordingsImport::SPEC.name {
        let tags = json!({"name": "tag", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}});
        operation["parameters"] = ["projectId", "threadId", "subjectId"]
            .map(|name| in_query(name, "string", false))
            .into_iter()
            .chain([tags, in_query("again", "boolean", false)])
            .collect();
    } else if spec.name == RunsUpload::SPEC.name {
        operation["parameters"] = json!([in_query("subjectId", "string", false)]);
    }
    if operation.get("parameters").is_some() {
        operation["requestBody"]["content"] = json!({"application/octet-stream": {}});
    }
    operation
}

/// The paths that are no operation.
fn files(outputs: &mut SchemaGenerator) -> Map<String, Value> {
    let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "string", "format": "uuid"}});
    let mut media = responses(json!({"image/*": {}, "video/webm": {}}));
    media["206"] = media["200"].clone();
    let paths = json!({
        "/api/assets/{id}": {"get": {
            "operationId": "assets.download",
            "summary": "An asset's file. It needs the scope assets.get.",
            "parameters": [id, {"name": "Range", "in": "header", "schema": {"type": "string"}}],
            "responses": media,
        }},
        "/api/recordings/{id}/trace": {"get": {
            "operationId": "recordings.trace",
            "summary": "A recording as a Playwright trace. It needs the scopes of recordings.export, and assets.get.",
            "parameters": [id],
            "responses": responses(json!({"application/zip": {}})),
        }},
        "/api/runs/{id}/artifacts/{artifact}": {"get": {
            "operationId": "runs.artifact",
            "summary": "A file of a run's manifest, checked against its hash. It needs runs.get and recordings.get.",
            "parameters": [
                id, {"name": "artifact", "in": "path", "required": true, "schema": {"type": "string"}},
                in_query("sha256", "string", false),
            ],
            "responses": responses(json!({"*/*": {}})),
        }},
        "/api/subjects/archive": {"post": {
            "operationId": "subjects.bundle",
            "summary": "All that subjects.get lists, as a signed bundle. It also needs the scopes that read what is in it.",
            "requestBody": {
                "required": true, "content": {"application/json": {"schema": whole(SubjectsGet::SPEC.input_schema)}},
            },
            "responses": responses(json!({"application/gzip": {}})),
        }},
        "/api/threads/{id}/archive": {"get": {
            "operationId": "threads.bundle",
            "summary": "A thread's signed bundle. It needs the scopes that read what the thread holds.",
            "parameters": [id],
            "responses": responses(json!({"application/gzip": {}})),
        }},
        "/api/threads/{id}/video": {"put": {
            "operationId": "assets.streamVideo",
            "summary": "assets.uploadVideo, with the file as the body.",
            "parameters": [
                id, in_query("durationMs", "integer", true), in_query("idempotencyKey", "string", true),
                in_query("revision", "integer", false), in_query("subjectId", "string", false),
                in_query("redaction", "string", false),
            ],
            "requestBody": {"required": true, "content": {"video/webm": {}}},
            "responses": responses(envelope(true, "data", (AssetsUploadVideo::SPEC.output_schema)(outputs))),
        }},
        PUBLIC_KEY_PATH: {"get": {
            "operationId": "signingKey",
            "summary": "The Ed25519 key that checks bundles and receipts.",
            "security": [],
            "responses": responses(json!({"application/x-pem-file": {}})),
        }},
    });
    paths.as_object().cloned().unwrap_or_default()
}

fn in_query(name: &str, kind: &str, required: bool) -> Value {
    json!({"name": name, "in": "query", "required": required, "schema": {"type": kind}})
}

fn envelope(ok: bool, field: &str, schema: Schema) -> Value {
    let schema =
        json!({"type": "object", "required": ["ok", field], "properties": {"ok": {"const": ok}, field: schema}});
    json!({"application/json": {"schema": schema}})
}

fn responses(content: Value) -> Value {
    json!({
        "200": {"description": "Success.", "content": content}, "default": {"$ref": "#/components/responses/Failure"},
    })
}
