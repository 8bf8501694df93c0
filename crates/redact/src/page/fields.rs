//! Which form fields are sensitive. A field that ever was stays so: a password is shown by changing its type.

use std::borrow::Cow;

use super::{Attributes, IdSpace, Link, NodeId, Page};
use crate::{names, policy::Ruleset, prose, rule::Rule};

const LONGEST_LABEL: usize = 100;
pub(super) const LONGEST_BOX: usize = 6;

/// What speaks for a rule. The later one outweighs the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Just "name", which may be that of a product.
    BareName,
    Type,
    Label,
    Name,
    Autocomplete,
    PasswordType,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Control {
    #[default]
    Typed,
    Hidden,
    Choice,
    Button,
}

#[derive(Default)]
pub(crate) struct FieldTraits {
    best: Option<(Evidence, Rule)>,
    /// What another recording of the session has shown it to be.
    recalled: Option<Rule>,
    is_allowed: bool,
    names_a_thing: bool,
    /// Its name ends in a word such as "id" or "version".
    names_an_id: bool,
    /// By a selector of the policy.
    pub(super) is_hidden: bool,
    pub(super) control: Control,
}

#[derive(Default)]
pub(super) struct Field {
    pub(super) traits: FieldTraits,
    /// Its `id`, `name` and test id, by which activity events refer to it.
    pub(super) names: Vec<(&'static str, String)>,
    /// The `id`s of the elements that label it, each with its scope.
    pub(super) labelled_by: Vec<(IdSpace, String)>,
    /// The labels around it or just before it.
    pub(super) labels: Vec<usize>,
    /// The text node before it, and whether no other field lies between.
    pub(super) caption: Option<(NodeId, bool)>,
    pub(super) legend: Option<NodeId>,
    pub(super) is_labelled: bool,
    /// It takes a few characters, as one of the boxes of a code or a card does.
    pub(super) is_box: bool,
}

pub(super) struct Label {
    pub(super) text: String,
    pub(super) target: Option<(IdSpace, String)>,
    parent: Link,
    has_field: bool,
}

impl FieldTraits {
    pub(crate) fn note(&mut self, attribute: &str, value: &str, rules: &Ruleset) {
        match attribute {
            "type" => self.note_type(&value.to_ascii_lowercase(), rules),
            "data-rr-is-password" => self.weigh(Evidence::PasswordType, Some(Rule::Password), rules),
            "autocomplete" => {
                let rule = value.to_ascii_lowercase().split_ascii_whitespace().find_map(rule_of_autocomplete);
                self.weigh(Evidence::Autocomplete, rule, rules);
            }
            "name" | "id" | "data-testid" | "formcontrolname" | "ng-model" => {
                self.is_allowed |= rules.listed_name(value) == Some(None);
                self.names_an_id |= attribute == "name" && names::is_identifier(value);
                self.weigh(Evidence::Name, rules.classify_field_name(value), rules);
                self.weigh(Evidence::BareName, names::is_bare_name(value).then_some(Rule::Name), rules);
            }
            "maxlength" if value == "1" => self.weigh(Evidence::Type, Some(Rule::OneTimeCode), rules),
            "aria-label" | "placeholder" | "title" | "label" => self.note_label(value, rules),
            "style" if value.contains("text-security") => self.weigh(Evidence::Label, Some(Rule::Password), rules),
            _ => {}
        }
    }

    pub(crate) fn rule(&self, rules: &Ruleset) -> Option<Rule> {
        let shown = self.rule_by_evidence(rules);
        let password = self.recalled.filter(|rule| *rule == Rule::Password);
        password.or(shown).or(self.recalled).or(self.is_hidden.then_some(Rule::Selector))
    }

    pub(super) fn is_entered(&self) -> bool {
        matches!(self.control, Control::Typed | Control::Hidden)
    }

    pub(super) fn is_bare_name(&self) -> bool {
        matches!(self.best, Some((Evidence::BareName, _)))
    }

    /// `values` are in the order of time.
    pub(super) fn note_values(&mut self, values: &[Cow<'_, str>]) {
        let is_finished = |index: &usize| {
            let is_in = |other: usize| {
                values.get(other).is_some_and(|it| it.len() > values[*index].len() && it.starts_with(&*values[*index]))
            };
            let is_repeated = values.get(index + 1) == Some(&values[*index]);
            !values[*index].is_empty() && !is_repeated && !is_in(index + 1) && !is_in(index.wrapping_sub(1))
        };
        let mut finished = (0..values.len()).filter(is_finished).peekable();
        self.names_a_thing |=
            finished.peek().is_some() && finished.all(|index| prose::is_name_of_thing(&values[index]));
    }

    /// A hidden field goes whatever it holds, but an id or a hash in it does not echo.
    pub(super) fn holds_id(&self) -> bool {
        self.names_an_id && matches!(self.best, Some((_, Rule::HiddenField)))
    }

    fn rule_by_evidence(&self, rules: &Ruleset) -> Option<Rule> {
        let (evidence, rule) = self.best?;
        let applies = match self.control {
            _ if evidence == Evidence::PasswordType => true,
            _ if evidence == Evidence::BareName && self.names_a_thing => false,
            // "Show password" and "E-mail me offers" are ticked, not typed.
            Control::Choice => matches!(rule, Rule::Medical | Rule::Financial | Rule::Custom(_)),
            Control::Button => false,
            Control::Typed | Control::Hidden => !self.is_allowed,
        };
        (applies && rules.is_on(rule)).then_some(rule)
    }

    pub(super) fn note_label(&mut self, label: &str, rules: &Ruleset) {
        let shows_an_address =
            !label.contains(' ') && label.split_once('@').is_some_and(|(_, host)| host.contains('.'));
        self.weigh(Evidence::Type, shows_an_address.then_some(Rule::Email), rules);
        self.names_a_thing |= names::names_a_thing(label);
        match names::is_bare_name(label) && rules.listed_name(label).is_none() {
            true => self.weigh(Evidence::BareName, Some(Rule::Name), rules),
            false => self.weigh(Evidence::Label, rules.classify_label(label), rules),
        }
    }

    fn note_type(&mut self, name: &str, rules: &Ruleset) {
        match name {
            "password" => self.weigh(Evidence::PasswordType, Some(Rule::Password), rules),
            "email" => self.weigh(Evidence::Type, Some(Rule::Email), rules),
            "tel" => self.weigh(Evidence::Type, Some(Rule::Phone), rules),
            "hidden" => {
                self.control = Control::Hidden;
                self.weigh(Evidence::Type, Some(Rule::HiddenField), rules);
            }
            "checkbox" | "radio" => self.control = Control::Choice,
            "submit" | "button" | "reset" | "image" => self.control = Control::Button,
            _ => {}
        }
    }

    fn weigh(&mut self, evidence: Evidence, rule: Option<Rule>, rules: &Ruleset) {
        if let Some(rule) = rule.filter(|rule| rules.is_on(*rule) && self.best.is_none_or(|(best, _)| evidence > best))
        {
            self.best = Some((evidence, rule));
        }
    }
}

fn rule_of_autocomplete(token: &str) -> Option<Rule> {
    Some(match token {
        "current-password" | "new-password" => Rule::Password,
        "one-time-code" => Rule::OneTimeCode,
        "cc-number" => Rule::Card,
        "cc-csc" | "cc-exp" | "cc-exp-month" | "cc-exp-year" => Rule::CardDetail,
        "email" => Rule::Email,
        "street-address" | "postal-code" => Rule::Address,
        _ if token == "name" || token.ends_with("-name") && token != "country-name" => Rule::Name,
        _ if token.starts_with("address-") => Rule::Address,
        _ if token.starts_with("tel") => Rule::Phone,
        _ if token.starts_with("bday") => Rule::BirthDate,
        _ => return None,
    })
}

impl Field {
    pub(super) fn note(&mut self, attribute: &str, value: &str, scope: IdSpace, rules: &Ruleset) {
        self.traits.note(attribute, value, rules);
        // The text before a search box is a heading or a menu.
        self.is_labelled |= matches!(attribute, "id" | "name") && (value.contains("search") || value == "q");
        match attribute {
            "id" => self.names.push(("id", value.into())),
            "name" => self.names.push(("name", value.into())),
            "data-testid" => self.names.push(("testId", value.into())),
            "aria-label" => {
                self.is_labelled = true;
                self.names.push(("label", value.into()));
            }
            "type" => self.is_labelled |= value == "search",
            "maxlength" => self.is_box = value.parse().is_ok_and(|length: usize| length <= LONGEST_BOX),
            "aria-labelledby" => self.labelled_by.extend(value.split_ascii_whitespace().map(|id| (scope, id.into()))),
            _ => {}
        }
    }
}

impl Label {
    pub(super) fn is_tied(&self) -> bool {
        self.has_field || self.target.is_some()
    }

    pub(super) fn read(&mut self, text: &str) {
        if self.text.len() < LONGEST_LABEL && !text.trim().is_empty() {
            let text = text.trim();
            self.text.push_str(&text[..text.floor_char_boundary(LONGEST_LABEL)]);
            self.text.push(' ');
        }
    }
}

impl Page {
    pub(crate) fn recall_fields(&mut self, rule_of: impl Fn(&str) -> Option<Rule>) {
        for ((id, names), field) in &self.fields_by_identity {
            let recalled = &mut self.fields[*field].traits.recalled;
            *recalled = rule_of(&format!("{id} {names}")).or(*recalled);
        }
    }

    /// Each by its identity. A plain field counts only if it had a value.
    pub(crate) fn fields_with_values(&self, rules: &Ruleset) -> impl Iterator<Item = (String, Option<Rule>)> {
        let mut has_value = vec![false; self.fields.len()];
        let in_textareas = self.texts.iter().filter_map(|(_, node)| self.nodes[*node].parent.get());
        for node in self.values.iter().map(|(_, node)| *node).chain(in_textareas) {
            self.nodes[self.declared(node)].field.get().into_iter().for_each(|field| has_value[field] = true);
        }
        self.fields_by_identity.iter().filter_map(move |((id, names), field)| {
            let traits = &self.fields[*field].traits;
            let rule = traits.rule_by_evidence(rules).or(traits.recalled);
            (rule.is_some() || has_value[*field]).then(|| (format!("{id} {names}"), rule))
        })
    }

    pub(super) fn begin_label(&mut self, node: NodeId, target: Option<&str>) {
        let target = target.map(|id| (self.scope(node), id.to_owned()));
        self.nodes[node].label = Link::to(Some(self.labels.len()));
        self.labels.push(Label { text: String::new(), target, parent: self.nodes[node].parent, has_field: false });
    }

    pub(super) fn begin_field<'a>(&mut self, node: NodeId, rrweb_id: Option<i64>, attributes: impl Attributes<'a>) {
        let (name, html_id) = (attributes.text("name"), attributes.text("id"));
        let names = match (&name, &html_id) {
            (None, None) => self.tab.url.clone(),
            _ => format!("{} {}", name.unwrap_or_default(), html_id.unwrap_or_default()),
        };
        let identity = (rrweb_id.unwrap_or(-1), names);
        if self.nodes[node].field.get().is_none() {
            // A design system's field is one with the input in its shadow root.
            let of_host = self.nodes[node].scope.get().and_then(|host| self.nodes[host].field.get());
            self.nodes[node].field = Link::to(of_host.or_else(|| self.fields_by_identity.get(&identity).copied()));
        }
        let field = self.field_of(node);
        self.fields_by_identity.insert(identity, field);
        if attributes.text("type").is_none_or(|kind| kind != "hidden") {
            self.fields[field].caption = self.fields[field].caption.or(self.take_caption(node));
            self.fields[field].legend = self.legend_of(node);
        }
        if let Some(label) = self.nodes[node].label.get().or_else(|| self.loose_label_before(node)) {
            self.labels[label].has_field = true;
            self.fields[field].labels.push(label);
        }
    }

    pub(super) fn field_of(&mut self, node: NodeId) -> usize {
        self.nodes[node].field.get().unwrap_or_else(|| {
            self.nodes[node].field = Link::to(Some(self.fields.len()));
            self.fields.push(Field::default());
            self.fields.len() - 1
        })
    }

    /// Many forms put a label beside a field without tying the two.
    fn loose_label_before(&self, field: NodeId) -> Option<usize> {
        let label = self.labels.last().filter(|label| !label.is_tied())?;
        self.ancestors(field)
            .take(3)
            .any(|ancestor| Some(ancestor) == label.parent.get())
            .then(|| self.labels.len() - 1)
    }
}
