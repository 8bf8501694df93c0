//! What the person did. What they typed stays in the payload.

use playhead_model::json::Value;

use super::{Address, LONGEST_TEXT, number, start_of, text};

pub struct Action {
    pub action: Option<String>,
    /// Such as `button[testId=pay] 'Pay'`.
    pub target: Option<String>,
    /// In lower case.
    pub tag: Option<String>,
    pub label: Option<String>,
    pub address: Option<Address>,
    /// An annotation's words.
    pub message: Option<String>,
    /// These three are for clicks, and unknown where the recording lacks what they are told from.
    pub rage_click: Option<bool>,
    pub dead_click: Option<bool>,
    pub error_click: Option<bool>,
    pub(super) role: Option<String>,
    pub(super) point: Option<(f64, f64)>,
    /// With the main button, and without a key that would open a link elsewhere.
    pub(super) is_plain: bool,
}

impl Action {
    pub(super) fn of(data: Value<'_>) -> Self {
        let keys = data.get("modifiers").into_iter().flat_map(Value::entries);
        let has_modifier = keys.into_iter().any(|(_, is_down)| is_down.as_bool() == Some(true));
        Self {
            action: text(data, "action"),
            target: Some(start_of(&target(data), LONGEST_TEXT).to_owned()).filter(|target| !target.is_empty()),
            tag: text(data, "tag").map(|tag| tag.to_lowercase()),
            label: text(data, "label"),
            address: text(data, "url").map(|url| Address::of(&url)),
            message: text(data, "body"),
            rage_click: None,
            dead_click: None,
            error_click: None,
            role: text(data, "role"),
            point: number(data, "x").zip(number(data, "y")),
            is_plain: number(data, "button").unwrap_or_default() == 0.0 && !has_modifier,
        }
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.action.as_deref() == Some(name)
    }

    pub(super) fn new_page(&self) -> Option<&str> {
        self.address.as_ref().filter(|_| self.is("document-start") || self.is("navigation")).map(|it| &*it.url)
    }
}

pub(crate) fn target(data: Value<'_>) -> String {
    let field = |name| data.get_str(name).filter(|text| !text.is_empty());
    let mut target = field("tag").unwrap_or_default().to_lowercase();
    target.extend(["testId", "id", "name"].into_iter().find_map(|name| Some(format!("[{name}={}]", field(name)?))));
    target.extend(field("label").map(|label| format!(" '{label}'")));
    target
}
