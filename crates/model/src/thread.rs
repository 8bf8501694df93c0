//! What a person writes when they open a thread.

use serde::{Deserialize, Serialize};

use crate::{
    AssetId, Invalid, Json, Origin, RemarkId, Text,
    json::{self, Kind, Tape, Value},
    limits,
    media::{Place, Point, RecordingFrame},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThreadContent {
    pub body: Text,
    /// Holds `url` and `viewport`. Clients add anchors and more, which are kept.
    pub context: Json,
}

/// All the text of a thread.
#[derive(Clone, Debug, PartialEq)]
pub struct Discussion {
    pub content: ThreadContent,
    /// Its replies, notes, packet and file names, oldest first.
    pub remarks: Vec<Json>,
}

/// A point as it stands in a thread's `context.annotations`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotation<'a> {
    id: RemarkId,
    body: &'a Text,
    anchor: Anchor,
    asset_id: AssetId,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording_frame: Option<&'a RecordingFrame>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Anchor {
    screenshot_point: Place,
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

    /// Notes a point that was placed on an image.
    pub fn add_point(&mut self, point: &Point, image: AssetId, frame: Option<&RecordingFrame>) -> Result<(), Invalid> {
        let anchor = Anchor { screenshot_point: Place { x: point.x, y: point.y } };
        let annotation =
            Annotation { id: point.id, body: &point.body, anchor, asset_id: image, recording_frame: frame };
        self.annotate(point.id, &Json::of(&annotation))
    }

    /// Adds to `context.annotations`, and leaves the rest as it was spelled.
    fn annotate(&mut self, id: RemarkId, annotation: &Json) -> Result<(), Invalid> {
        let (mut tape, text) = (Tape::default(), self.context.as_str());
        let context = self.context.read(&mut tape);
        let listed = context.entries().filter(|(key, _)| key.is_text("annotations")).last().map(|(_, list)| list);
        let earlier: Vec<_> = listed.into_iter().flat_map(Value::items).collect();
        Invalid::check_count("context.annotations", earlier.len() + 1, limits::ANNOTATIONS_PER_THREAD)?;
        let is_new = !earlier.iter().any(|it| it.get_str("id").is_some_and(|it| it.parse() == Ok(id)));
        Invalid::unless(is_new, "point.id", || "is that of another point on the thread".into())?;
        let items: Vec<_> = earlier.into_iter().map(Value::source).chain([annotation.as_str()]).collect();
        let (place, name) = match listed {
            Some(list) if matches!(list.kind(), Kind::Array | Kind::Null) => (list.range(), ""),
            Some(_) => return Err(Invalid::value("is no array, so it takes no point").within("context.annotations")),
            None => (text.len() - 1..text.len() - 1, r#","annotations":"#),
        };
        self.context =
            Json::parse(format!("{}{name}[{}]{}", &text[..place.start], items.join(","), &text[place.end..]))?;
        Ok(())
    }

    fn validate_context(&self) -> Result<Origin, Invalid> {
        if self.context.as_bytes().len() > limits::THREAD_CONTEXT_BYTES {
            return Err(Invalid::too_large("the context", limits::THREAD_CONTEXT_BYTES));
        }
        self.context.check_bounds(limits::JSON_NODES)?;
        Invalid::unless(self.context.as_bytes().starts_with(b"{"), "", || "must be an object".into())?;
        let Context { url, viewport } = json::parse(self.context.as_bytes())?;
        Invalid::check_range("viewport.width", viewport.width, 100.0..=20_000.0)?;
        Invalid::check_range("viewport.height", viewport.height, 100.0..=20_000.0)?;
        Ok(url)
    }
}
