//! JSON of any shape: what each value is named, by its key, its neighbours or its parents.

use playhead_model::{
    json::{Kind, Value},
    run,
};

use super::neighbours::{Member, class_of_key_part, is_list_of_rows, person_by};
use crate::{
    names::{self, Class, FieldNames, Place, When},
    page::is_readable_attribute,
    policy::Ruleset,
    rule::Rule,
    scan, shapes,
    slot::{Filler, Syntax, Treatment},
};

/// Fields whose few possible words the readers of an event rely on.
const FIXED_WORDS: &[&str] = &["phase", "level", "source", "method", "entryType", "resourceType", "direction"];
const RUN_WORDS: &[&str] = &["kind", "status", "claim", "ending", "cause", "executor", "criticality"];
const PAGE_TEXT_IN_RUNS: &[&str] = &["label", "selector", "observed", "error"];
const MEMBERS_OF_A_TABLE: usize = 16;
const OMITTED: Treatment = Treatment::Replace { rule: Rule::NetworkBodies, with: Filler::Omitted };
pub(super) const UNREADABLE: Treatment = Treatment::Replace { rule: Rule::Unreadable, with: Filler::Omitted };
/// That of a binary WebSocket message.
const BINARY_OPCODE: i64 = 2;

pub(crate) fn visit<'v>(
    root: Value<'v>,
    rules: &Ruleset,
    fields: &FieldNames,
    add: &mut impl FnMut(Value<'v>, Treatment),
) {
    JsonWalk { rules, fields: Some(fields), omits_bodies: false, masks_text: false, of_run: false, add }
        .value(root, Context::default());
}

pub(super) struct JsonWalk<'a, Add> {
    pub(super) rules: &'a Ruleset,
    /// Known only once the pages have been read, and so only for JSON within a text.
    pub(super) fields: Option<&'a FieldNames>,
    pub(super) omits_bodies: bool,
    /// For events that describe the page's elements in shapes of their own.
    pub(super) masks_text: bool,
    /// A run's event has page text under other keys, and words that its verdict is read from.
    pub(super) of_run: bool,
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
        let (mut present, mut columns) = (0, Vec::new());
        for (member, value) in object.entries().filter_map(|(key, value)| Some((Member::of(key)?, value))) {
            present |= 1 << member as u8;
            if member == Member::Columns
                && object.entries().take(MEMBERS_OF_A_TABLE).any(|(_, it)| is_list_of_rows(it))
                && !is_list_of_rows(value)
            {
                columns = self.rules.classes_of_columns(value);
            }
        }
        let has = |member: Member| present & 1 << member as u8 != 0;
        let of_value = has(Member::Value).then(|| self.rules.class_of_pair(object, context.class)).flatten();
        let of_name = (has(Member::Name) && !has(Member::Value))
            .then(|| self.rules.class_of_name(object, context.person))
            .flatten();
        let of_code = (has(Member::Code) && !has(Member::Name)).then(|| self.rules.class_of_code(object)).flatten();
        for (key, value) in object.entries() {
            let by_neighbours = match (present != 0).then(|| Member::of(key)).flatten() {
                Some(Member::Value) => of_value,
                Some(Member::Name) => of_name,
                Some(Member::Code) => of_code,
                _ => has(Member::KeyType).then(|| class_of_key_part(key)).flatten(),
            };
            let is_row = |row: Value<'_>| row.kind() == Kind::Array;
            if !columns.is_empty()
                && matches!(key.literal(), Some("rows" | "data" | "values"))
                && is_list_of_rows(value)
                && value.items().all(is_row)
            {
                value.items().for_each(|row| self.by_place(row.items(), &columns, context));
                continue;
            }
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
        if matches!(&*name, "webSocketPayloads" | "_webSocketMessages") && value.kind() == Kind::Array {
            return value.items().for_each(|message| self.socket_message(message));
        }
        if value.literal().is_some_and(|text| text.contains('@') && !text.contains(' ')) && names::is_message_id(&name)
        {
            return (self.add)(value, Treatment::CSS);
        }
        if self.of_run && RUN_WORDS.contains(&&*name) && value.literal().is_some_and(run::is_fixed_word) {
            return;
        }
        let is_page_text = || match self.of_run {
            true => PAGE_TEXT_IN_RUNS.contains(&&*name),
            false => matches!(&*name, "textContent" | "innerText") || is_readable_attribute(&name),
        };
        if self.masks_text && value.literal().is_some() && is_page_text() {
            return (self.add)(value, Treatment::mask_words(Rule::MaskText));
        }
        // The name of a pair's value stands beside it.
        let is_pair_value = || Member::of(key) == Some(Member::Value);
        let own = by_neighbours.or_else(|| self.rules.classify(&name, Place::Key));
        let inherited = || parent.class?.of_member(&name).filter(|_| self.rules.listed_name(&name).is_none());
        let class = if own.is_some_and(Class::is_guess) { inherited().or(own) } else { own.or_else(inherited) };
        let class = class.or_else(|| self.fields?.classify(&name).filter(|_| !is_container));
        let class = class.or_else(|| {
            self.rules.classify_by_shape(&name, value.literal().filter(|text| text.len() >= 32 && !is_pair_value())?)
        });
        let class = if parent.holds_messages { class.map(Class::among_messages) } else { class };
        let person = is_container.then(|| person_by(&name)).flatten();
        let holds_messages = is_container && (parent.holds_messages || names::holds_messages(&name));
        self.value(value, Context { class, person, holds_messages, is_in_array: false });
    }

    /// A binary message is in base64. It is read if it is text, and left out otherwise.
    fn socket_message(&mut self, message: Value<'v>) {
        if message.kind() != Kind::Object {
            return self.value(message, Context::default());
        }
        let is_binary = message.get("opcode").and_then(Value::as_i64) == Some(BINARY_OPCODE);
        for (key, value) in message.entries() {
            match value.as_str().filter(|_| key.is_text("data")) {
                Some(data) if is_binary && !scan::is_text_in_base64(&data) => (self.add)(value, UNREADABLE),
                Some(_) => (self.add)(value, Treatment::Scan(if is_binary { Syntax::Any } else { Syntax::Frame })),
                None => self.member(key, value),
            }
        }
    }

    /// In `["Authorization", "..."]` and in a console's `"password:", "..."`, an item names the next.
    fn array(&mut self, array: Value<'v>, context: Context) {
        let format =
            array.items().next().and_then(Value::literal).filter(|first| first.len() <= 200 && first.contains('%'));
        let arguments = format.map(|format| self.rules.classes_of_arguments(format)).unwrap_or_default();
        if arguments.iter().any(Option::is_some) {
            return self.by_place(array.items(), &[&[None], &arguments[..]].concat(), context);
        }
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

    /// Each item has the class at its own place, if there is one.
    fn by_place(&mut self, items: impl Iterator<Item = Value<'v>>, classes: &[Option<Class>], context: Context) {
        for (place, item) in items.enumerate() {
            self.value(item, Context { class: classes.get(place).copied().flatten().or(context.class), ..context });
        }
    }
}

/// A whole number long enough to be a card or the echo of a one-time code.
fn may_be_a_code(number: Value<'_>) -> bool {
    let digits = number.source();
    digits.len() >= 6 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_body(name: &str) -> bool {
    let is_in = |text: &[u8], word: &str| text.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    let ending = &name.as_bytes()[name.len().saturating_sub("body".len())..];
    ["body", "postdata", "payload"].iter().any(|word| is_in(name.as_bytes(), word))
        && (is_in(ending, "body") || !names::is_descriptor(name))
}
