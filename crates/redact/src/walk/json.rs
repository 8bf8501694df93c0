//! JSON of any shape: what each value is named, by its key, its neighbours or its parents.

use playhead_model::json::{Kind, Value};

use crate::{
    names::{self, Class, Place, When},
    policy::Ruleset,
    rule::Rule,
    shapes,
    slot::Treatment,
};

/// Fields whose few possible words the readers of an event rely on.
const FIXED_WORDS: &[&str] = &["phase", "level", "source", "method", "entryType", "resourceType"];
const OMITTED: Treatment = Treatment::Replace { rule: Rule::NetworkBodies, json: "\"[omitted]\"" };

pub(crate) fn visit<'v>(root: Value<'v>, rules: &Ruleset, add: &mut impl FnMut(Value<'v>, Treatment)) {
    JsonWalk { rules, omits_bodies: false, add }.value(root, Context::default());
}

pub(super) struct JsonWalk<'a, Add> {
    pub(super) rules: &'a Ruleset,
    pub(super) omits_bodies: bool,
    pub(super) add: Add,
}

#[derive(Clone, Copy, Default)]
struct Context {
    class: Option<Class>,
    /// What the object's own key makes of its `name`.
    person: Option<When>,
    holds_messages: bool,
    is_in_array: bool,
}

impl<'v, Add: FnMut(Value<'v>, Treatment)> JsonWalk<'_, Add> {
    pub(super) fn root(&mut self, root: Value<'v>) {
        if root.kind() != Kind::Object {
            return self.value(root, Context::default());
        }
        let is_fixed = |key: Value<'_>, value: Value<'_>| {
            value.literal().is_some() && FIXED_WORDS.iter().any(|it| key.is_text(it))
        };
        self.object(root, Context::default(), is_fixed);
    }

    pub(super) fn member(&mut self, key: Value<'v>, value: Value<'v>) {
        self.named(key, value, None, Context::default());
    }

    /// The depth of this recursion is that of the JSON, which the tokenizer bounds.
    fn value(&mut self, value: Value<'v>, context: Context) {
        let treatment = context.class.map_or(Treatment::ANY, Treatment::Named);
        match value.kind() {
            Kind::Object => self.object(value, context, |_, _| false),
            Kind::Array => self.array(value, context),
            Kind::String | Kind::EscapedString => (self.add)(value, treatment),
            Kind::Number if context.class.is_some() || may_be_a_code(value) => (self.add)(value, treatment),
            Kind::Number | Kind::Boolean | Kind::Null => {}
        }
    }

    fn object(&mut self, object: Value<'v>, context: Context, is_fixed: impl Fn(Value<'_>, Value<'_>) -> bool) {
        let (mut has_name, mut has_value, mut has_code) = (false, false, false);
        for (key, _) in object.entries() {
            has_name |= is_name_key(key);
            has_value |= key.is_text("value");
            has_code |= key.is_text("code");
        }
        let of_value = has_value.then(|| self.class_of_pair(object, context)).flatten();
        let of_name = (has_name && !has_value).then(|| self.class_of_name(object, context)).flatten();
        let of_code = (has_code && !has_name).then(|| self.class_of_code(object)).flatten();
        for (key, value) in object.entries() {
            let by_neighbours = match () {
                () if has_value && key.is_text("value") => of_value,
                () if has_name && is_name_key(key) => of_name,
                () if has_code && key.is_text("code") => of_code,
                () => None,
            };
            match is_fixed(key, value) {
                true => (self.add)(value, Treatment::NAME),
                false => self.named(key, value, by_neighbours, context),
            }
        }
    }

    fn named(&mut self, key: Value<'v>, value: Value<'v>, by_neighbours: Option<Class>, parent: Context) {
        let name = key.as_str().unwrap_or_default();
        // Maps are keyed by addresses and tokens too.
        if name.len() >= 6 && !name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_' || byte == b'-')
            || name.len() >= 24
        {
            (self.add)(key, Treatment::NAME);
        }
        let is_container = matches!(value.kind(), Kind::Object | Kind::Array);
        if matches!(value.kind(), Kind::Boolean | Kind::Null) {
            return;
        }
        if self.omits_bodies && value.kind() != Kind::Number && is_body(&name) {
            return (self.add)(value, OMITTED);
        }
        let own = by_neighbours.or_else(|| self.rules.classify(&name, Place::Key));
        let inherited = || parent.class?.of_member(&name).filter(|_| self.rules.listed_name(&name).is_none());
        let class = if own.is_some_and(Class::is_guess) { inherited().or(own) } else { own.or_else(inherited) };
        let class = if parent.holds_messages { class.map(Class::among_messages) } else { class };
        let person = is_container.then(|| person_by(&name)).flatten();
        let holds_messages = is_container && (parent.holds_messages || names::holds_messages(&name));
        self.value(value, Context { class, person, holds_messages, is_in_array: false });
    }

    /// In `["Authorization", "..."]` and in a console's `"password:", "..."`, an item names the next.
    fn array(&mut self, array: Value<'v>, context: Context) {
        let is_pair = array.items().take(3).count() == 2;
        let mut announced = None;
        for item in array.items() {
            let text =
                item.literal().filter(|text| text.len() <= 60 && !text.contains('?') && !text.ends_with(['.', '!']));
            let is_label = |text: &&str| is_pair || text.trim_end().ends_with([':', '=']) || !text.contains(' ');
            let place = if is_pair && context.is_in_array { Place::Parameter } else { Place::Prose };
            let names_next = text.filter(is_label).and_then(|text| self.rules.classify(text, place));
            // A list of field names is no pair.
            let is_name_too = names_next.is_some()
                && text.is_some_and(|text| !shapes::looks_secret(text) && !text.contains(['=', ' ']));
            let class = context.class.or(announced.filter(|_| !is_name_too));
            self.value(item, Context { class, is_in_array: true, ..context });
            announced = names_next.and_then(|class| match place {
                Place::Parameter => Some(class),
                _ => (!matches!(class.rule, Rule::Name | Rule::Medical | Rule::Address)).then(|| class.doubted()),
            });
        }
    }

    /// For `{"name": "password", "value": "..."}`.
    fn class_of_pair(&self, object: Value<'v>, context: Context) -> Option<Class> {
        let is_cookie =
            context.class.is_some_and(|class| class.rule == Rule::Cookie) || object.get("httpOnly").is_some();
        let names = ["name", "key", "field", "label"].into_iter().filter_map(|key| object.get_str(key));
        let class = match object.get_str("type").as_deref() {
            _ if is_cookie => Class::always(Rule::Cookie),
            Some("password") => Class::always(Rule::Password),
            Some("hidden") => Class::always(Rule::HiddenField),
            _ => names.into_iter().find_map(|name| self.rules.classify(&name, Place::Parameter))?,
        };
        self.rules.is_on(class.rule).then_some(class)
    }

    /// A `name` is a person's by the object's key, by its other fields, or by the type that it states.
    fn class_of_name(&self, object: Value<'v>, context: Context) -> Option<Class> {
        let by_field = |(key, value): (Value<'_>, Value<'_>)| match (key.literal()?, value.literal()?) {
            ("__typename" | "@type" | "resourceType" | "object", stated) => person_by(stated),
            (key, _) => self.rules.classify(key, Place::Key)?.rule.is_of_a_person().then_some(When::Always),
        };
        let when = context
            .person
            .filter(|it| *it == When::Always)
            .or_else(|| object.entries().find_map(by_field))
            .or(context.person)?;
        self.rules.is_on(Rule::Name).then_some(Class { rule: Rule::Name, when })
    }

    /// Six digits with little beside them are sent to be verified. The code of an error or a product has its words.
    fn class_of_code(&self, object: Value<'v>) -> Option<Class> {
        let is_described =
            ["message", "msg", "label", "title", "description", "price"].iter().any(|key| object.get(key).is_some());
        let is_code = object.get("code")?.literal().is_some_and(shapes::is_one_time_code);
        (is_code && !is_described && object.entries().count() <= 4 && self.rules.is_on(Rule::OneTimeCode))
            .then_some(Class::always(Rule::OneTimeCode))
    }
}

fn is_name_key(key: Value<'_>) -> bool {
    key.is_text("name") || matches!(key.literal(), Some("Name" | "nom" | "nome" | "nombre" | "naam"))
}

fn person_by(key: &str) -> Option<When> {
    if names::is_person(key) { Some(When::Always) } else { names::is_role(key).then_some(When::PersonName) }
}

/// A whole number long enough to be a card or the echo of a one-time code.
fn may_be_a_code(number: Value<'_>) -> bool {
    let digits = number.source();
    digits.len() >= 6 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_body(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    ["body", "postdata", "payload"].iter().any(|word| lower.contains(word))
        && (lower.ends_with("body") || !names::is_descriptor(name))
}
