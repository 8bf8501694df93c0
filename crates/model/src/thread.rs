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

/// What can be read of an entry of `context.annotations`, which a client may have written in any shape.
pub struct PlacedPoint {
    pub id: Option<RemarkId>,
    pub body: String,
    pub asset_id: Option<AssetId>,
    pub frame: Option<RecordingFrame>,
}

impl PlacedPoint {
    fn of(entry: Value<'_>) -> Self {
        Self {
            id: entry.get_str("id").and_then(|id| id.parse().ok()),
            body: entry.get_str("body").unwrap_or_default().into(),
            asset_id: entry.get_str("assetId").and_then(|id| id.parse().ok()),
            frame: entry.get("recordingFrame").and_then(|frame| json::parse(frame.source().as_bytes()).ok()),
        }
    }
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

    pub fn points(&self) -> Vec<PlacedPoint> {
        let mut tape = Tape::default();
        annotations_in(self.context.read(&mut tape)).into_iter().flat_map(Value::items).map(PlacedPoint::of).collect()
    }

    /// Leaves the rest as it was spelled. A point's number is drawn into its image, so each keeps the one that it had:
    /// its `number`, or else one more than the point before it.
    pub fn remove_points(&mut self, is_unwanted: impl Fn(&PlacedPoint) -> bool) {
        let (mut tape, text) = (Tape::default(), self.context.as_str());
        let Some(list) = annotations_in(self.context.read(&mut tape)).filter(|it| it.kind() == Kind::Array) else {
            return;
        };
        let (mut kept, mut number, mut follows_gap) = (Vec::new(), 0_i64, false);
        for entry in list.items() {
            number = entry.get_i64("number").unwrap_or(number.saturating_add(1));
            let is_removed = is_unwanted(&PlacedPoint::of(entry));
            match entry.source() {
                _ if is_removed => {}
                source if follows_gap && entry.entries().next().is_some() && entry.get("number").is_none() => {
                    kept.push(format!(r#"{{"number":{number},{}"#, &source[1..]));
                }
                source => kept.push(source.into()),
            }
            follows_gap = is_removed;
        }
        let (before, after) = (&text[..list.range().start], &text[list.range().end..]);
        self.context = Json::from_stored(format!("{before}[{}]{after}", kept.join(",")).into());
    }

    /// Adds to `context.annotations`, and leaves the rest as it was spelled.
    fn annotate(&mut self, id: RemarkId, annotation: &Json) -> Result<(), Invalid> {
        let (mut tape, text) = (Tape::default(), self.context.as_str());
        let listed = annotations_in(self.context.read(&mut tape));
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

fn annotations_in(context: Value<'_>) -> Option<Value<'_>> {
    context.entries().filter(|(key, _)| key.is_text("annotations")).last().map(|(_, list)| list)
}
