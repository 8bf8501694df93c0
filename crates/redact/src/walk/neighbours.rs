//! What the other members of an object or an array say about a value.

use playhead_model::json::{Kind, Value};

use crate::{
    names::{self, Class, Place, When},
    policy::Ruleset,
    rule::Rule,
    shapes,
};

/// Which of the members that depend on their neighbours an object has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Member {
    Name,
    Value,
    Code,
    KeyType,
    Columns,
}

impl Member {
    #[inline]
    pub(super) fn of(key: Value<'_>) -> Option<Self> {
        Some(match &*key.as_str()? {
            "name" | "Name" | "nom" | "nome" | "nombre" | "naam" => Self::Name,
            "value" | "Value" => Self::Value,
            "code" => Self::Code,
            "kty" => Self::KeyType,
            "columns" | "headers" | "fields" => Self::Columns,
            _ => return None,
        })
    }
}

impl Ruleset {
    /// For `{"name": "password", "value": "..."}`.
    pub(super) fn class_of_pair(&self, object: Value<'_>, parent: Option<Class>) -> Option<Class> {
        let is_cookie = parent.is_some_and(|class| class.rule == Rule::Cookie) || object.get("httpOnly").is_some();
        let mut names =
            ["name", "key", "field", "label", "Name", "Key"].into_iter().filter_map(|key| object.get_str(key));
        let class = match object.get_str("type").as_deref() {
            _ if is_cookie => Class::always(Rule::Cookie),
            Some("password") => Class::always(Rule::Password),
            Some("hidden") => Class::always(Rule::HiddenField),
            _ => names.find_map(|name| {
                self.classify(&name, Place::Parameter)
                    .or_else(|| self.classify_by_shape(&name, object.get("value")?.literal()?))
            })?,
        };
        self.is_on(class.rule).then_some(class)
    }

    /// A `name` is a person's by the object's key, by its other fields, or by the type that it states.
    pub(super) fn class_of_name(&self, object: Value<'_>, by_key: Option<When>) -> Option<Class> {
        let by_field = |(key, value): (Value<'_>, Value<'_>)| match (key.literal()?, value.literal()?) {
            ("__typename" | "@type" | "resourceType" | "object", stated) => person_by(stated),
            (key, _) => self.classify(key, Place::Key)?.rule.is_of_a_person().then_some(When::Always),
        };
        let when =
            by_key.filter(|it| *it == When::Always).or_else(|| object.entries().find_map(by_field)).or(by_key)?;
        let when = if when == When::Always { When::NotThing } else { when };
        self.is_on(Rule::Name).then_some(Class { rule: Rule::Name, when })
    }

    /// Six digits with little beside them are sent to be verified. The code of an error or a product has its words.
    pub(super) fn class_of_code(&self, object: Value<'_>) -> Option<Class> {
        let is_code = object.get("code")?.literal().is_some_and(shapes::is_one_time_code);
        let is_described =
            || ["message", "msg", "label", "title", "description", "price"].iter().any(|key| object.get(key).is_some());
        (is_code && !is_described() && object.entries().count() <= 4).then_some(Class::always(Rule::OneTimeCode))
    }

    /// For the rows of a table whose names stand once. Empty if no column is sensitive.
    pub(super) fn classes_of_columns(&self, names: Value<'_>) -> Vec<Option<Class>> {
        let class = |column: Value<'_>| self.classify(&column.as_str().or_else(|| column.get_str("name"))?, Place::Key);
        if names.items().any(|column| class(column).is_some()) {
            names.items().map(class).collect()
        } else {
            Vec::new()
        }
    }

    /// For the arguments after a console's `"token=%s user=%d"`.
    pub(super) fn classes_of_arguments(&self, format: &str) -> Vec<Option<Class>> {
        let mut pieces = format.split('%');
        let mut before = pieces.next().unwrap_or_default();
        let classes = pieces.filter(|piece| piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c'])).map(|piece| {
            let class = self.classify(before, Place::Prose).filter(|_| !piece.starts_with('c'));
            before = if piece[1..].trim().is_empty() && piece.starts_with('c') { before } else { &piece[1..] };
            class.map(Class::doubted)
        });
        classes.collect()
    }
}

pub(super) fn person_by(key: &str) -> Option<When> {
    if names::is_person(key) { Some(When::Always) } else { names::is_role(key).then_some(When::PersonName) }
}

/// Of a JSON Web Key.
pub(super) fn class_of_key_part(key: Value<'_>) -> Option<Class> {
    matches!(key.literal()?, "d" | "p" | "q" | "dp" | "dq" | "qi" | "k").then_some(Class::always(Rule::PrivateKey))
}

pub(super) fn is_list_of_rows(value: Value<'_>) -> bool {
    value.items().next().is_some_and(|row| row.kind() == Kind::Array)
}
