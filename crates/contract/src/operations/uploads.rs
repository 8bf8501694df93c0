use bytes::Bytes;
use playhead_model::{Invalid, ProjectId, Recording, Tags, ThreadId, json::Reader, limits::RecordingLimits};
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use super::{check_idempotency_key, check_no_query, check_subject, recordings::Summary, threads::Thread};
use crate::{Input, Spec, field_names};

const FIELDS: [&str; 6] = ["threadId", "revision", "idempotencyKey", "subjectId", "tags", "recording"];

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", transform = with_tags)]
pub struct Upload {
    pub thread_id: ThreadId,
    pub revision: Option<u32>,
    pub idempotency_key: String,
    pub subject_id: Option<String>,
    /// Holds the upload's tags.
    pub recording: Recording,
}

/// The body is the file, and the rest is the query: `projectId` or `threadId`, `subjectId`, `fileName`, `again`, and
/// `tag=name=value`.
pub struct Import {
    pub target: Target,
    pub subject_id: Option<String>,
    pub tags: Tags,
    /// It becomes the tag `file`, unless the recording has one.
    pub file_name: Option<String>,
    /// A file whose import was deleted becomes a new recording.
    pub again: bool,
    pub file: Bytes,
}

playhead_model::inline_schema!(Import, {"type": "string", "contentMediaType": "application/octet-stream"});

#[derive(Clone, Copy)]
pub enum Target {
    Thread(ThreadId),
    /// A thread is made in it.
    Project(ProjectId),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Uploaded {
    pub recording: Summary,
    pub thread: Thread,
    /// Whether the upload or its thread names a subject. If not, no erasure of a person finds it.
    pub has_subject: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    pub recording: Summary,
    /// How many events the file had. The server may derive more from them.
    pub events_read: u32,
    /// The file had been imported before, and nothing was added.
    pub is_already_here: bool,
    pub thread: Thread,
    /// Whether the import or its thread names a subject. If not, no erasure of a person finds it.
    pub has_subject: bool,
}

impl Input for Upload {
    fn parse(_: &Spec, body: &Bytes, query: &str) -> Result<Self, Invalid> {
        check_no_query(query)?;
        let (mut thread_id, mut revision, mut key, mut subject_id) = (None, None, None, None);
        let (mut recording, mut tags) = (None, None::<Tags>);
        let mut reader = Reader::new(body)?;
        let mut names = Ok(());
        reader.object(|reader, name| {
            match name {
                "threadId" => thread_id = reader.parse()?,
                "revision" => revision = reader.parse()?,
                "idempotencyKey" => key = reader.parse()?,
                "subjectId" => subject_id = reader.parse()?,
                "tags" => tags = reader.parse()?,
                "recording" => recording = Some(Recording::read(reader, RecordingLimits::UPLOAD)?),
                _ => {
                    // The reader would put the name into an error, and no error quotes the input.
                    names = names.clone().and(field_names::check_unknown(name, FIELDS));
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        reader.finish().and(names)?;
        let mut recording = recording.ok_or_else(|| Invalid::missing("recording"))?;
        recording.outline.tags.0.extend(tags.unwrap_or_default().0);
        Ok(Self {
            thread_id: thread_id.ok_or_else(|| Invalid::missing("threadId"))?,
            revision,
            idempotency_key: key.ok_or_else(|| Invalid::missing("idempotencyKey"))?,
            subject_id,
            recording,
        })
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_idempotency_key(&self.idempotency_key)?;
        check_subject(self.subject_id.as_deref())?;
        self.recording.outline.check_video().map_err(|invalid| invalid.within("recording"))?;
        self.recording.outline.tags.validate()
    }
}

impl Input for Import {
    fn parse(_: &Spec, body: &Bytes, query: &str) -> Result<Self, Invalid> {
        let mut thread = None;
        let mut project = None;
        let mut subject_id = None;
        let mut tags = Tags::default();
        let mut file_name = None;
        let mut again = false;
        for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
            let within = |invalid: Invalid| invalid.within(&name);
            match &*name {
                "threadId" => thread = Some(Target::Thread(value.parse().map_err(within)?)),
                "projectId" => project = Some(Target::Project(value.parse().map_err(within)?)),
                "subjectId" => subject_id = Some(value.into_owned()),
                "fileName" => file_name = Some(value.into_owned()),
                "again" => again = value.parse().map_err(|_| within(Invalid::value("must be true or false")))?,
                "tag" => {
                    let (tag, text) =
                        value.split_once('=').ok_or_else(|| within(Invalid::value("must be name=value")))?;
                    tags.0.insert(tag.into(), text.into());
                }
                _ => {
                    return Err(Invalid::value(
                        "the query takes projectId, threadId, subjectId, tag, fileName and again",
                    ));
                }
            }
        }
        let target = thread.or(project).ok_or_else(|| Invalid::value("the query needs projectId or threadId"))?;
        Ok(Self { target, subject_id, tags, file_name, again, file: body.clone() })
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_subject(self.subject_id.as_deref())?;
        self.file_name.iter().try_for_each(|name| Invalid::check_length("fileName", name, 1..=255))?;
        self.tags.validate()
    }
}

fn with_tags(schema: &mut Schema) {
    schema.ensure_object()["properties"]["tags"] = Tags::json_schema(&mut Default::default()).into();
}
