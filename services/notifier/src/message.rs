//! The body of a message, in each format.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use playhead_catalog::Delivery;
use playhead_model::{
    NoticeId, ProjectId, Timestamp,
    webhook::{Notice, WebhookFormat},
};
use serde_json::{Value, json};
use url::Url;

const FORMAT_VERSION: u32 = 1;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub(crate) struct Message {
    pub(crate) id: NoticeId,
    at: Timestamp,
    project: Option<ProjectId>,
    /// Its `type` and its `data`.
    fields: Value,
    /// For people.
    sentence: String,
    /// In the viewer.
    path: String,
}

impl Message {
    pub(crate) fn of(Delivery { id, project_id, project_name, notice, created_at, .. }: &Delivery) -> Self {
        let (what, path) = match notice {
            Notice::SessionEnded { session_id, thread_id } => {
                let path = match session_id.as_str() {
                    // A browser takes these for steps in the path, however they are encoded.
                    "." | ".." => format!("threads/{thread_id}"),
                    session => format!("sessions/{project_id}/{}", utf8_percent_encode(session, RESERVED)),
                };
                ("A session ended".into(), path)
            }
            Notice::NewErrorGroup { error_group, recording_id, at_ms } => {
                (format!("New error group {error_group}"), format!("recordings/{recording_id}?t={at_ms}"))
            }
            Notice::ErasureFinished { erasure_id, scope } => (
                format!("The erasure of a {scope} finished"),
                format!("settings/erasures?project={project_id}&erasure={erasure_id}"),
            ),
        };
        let sentence = format!("{what} in {project_name}.");
        Self { id: *id, at: *created_at, project: Some(*project_id), fields: json!(notice), sentence, path }
    }

    pub(crate) fn test(project: Option<ProjectId>, at: Timestamp) -> Self {
        let (fields, sentence) = (json!({"type": "webhook.test", "data": {}}), "This webhook works.".into());
        let path = project.map_or("settings/webhooks".into(), |id| format!("settings/webhooks?project={id}"));
        Self { id: NoticeId::generate(), at, project, fields, sentence, path }
    }

    pub(crate) fn body(&self, format: WebhookFormat, public_url: &Url) -> String {
        let link = format!("{public_url}{}", self.path);
        let body = match format {
            WebhookFormat::Slack => json!({
                "text": format!("{} <{}|Open in Playhead>", for_slack(&self.sentence), for_slack(&link)),
                "unfurl_links": false,
            }),
            WebhookFormat::Json => {
                let mut data = self.fields["data"].clone();
                (data["projectId"], data["url"]) = (json!(self.project), json!(link));
                let kind = &self.fields["type"];
                json!({"schemaVersion": FORMAT_VERSION, "id": self.id, "type": kind, "timestamp": self.at, "data": data})
            }
        };
        body.to_string()
    }
}

/// Else a project's name could call a whole channel, or make a link.
fn for_slack(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
#[test]
fn a_name_and_a_visitor_s_id_stay_text_in_slack() {
    let project_id = ProjectId::generate();
    let delivery = Delivery {
        id: NoticeId::generate(),
        project_id,
        project_name: "R&D <!channel>".into(),
        notice: Notice::SessionEnded {
            session_id: "a|b> <!here>/..?#".into(),
            thread_id: playhead_model::ThreadId::generate(),
        },
        created_at: Timestamp(0),
        tries: 0,
    };
    let body = Message::of(&delivery).body(WebhookFormat::Slack, &"https://replay.test".parse().unwrap());
    let link = format!("https://replay.test/sessions/{project_id}/a%7Cb%3E%20%3C%21here%3E%2F%2E%2E%3F%23");
    assert_eq!(
        serde_json::from_str::<Value>(&body).unwrap()["text"],
        format!("A session ended in R&amp;D &lt;!channel&gt;. <{link}|Open in Playhead>")
    );
}
