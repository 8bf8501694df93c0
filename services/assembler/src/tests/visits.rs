//! Made-up visits, in which a secret often shows before or long after the event that gives it away.

use rand::{Rng, SeedableRng, distr::Alphanumeric, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::*;

pub(super) const POLICY: &str = "[selectors]\nmask = [\".private\"]";
const NAMES: [&str; 3] = ["Margaret Okafor", "Dmitri Kowalczyk", "Priya Ramaswamy"];
const HARMLESS: [&str; 4] = ["Your cart", "Order 1042 is on its way", "Free shipping", "Show more"];

pub(super) struct Visit {
    random: StdRng,
    /// Each with its tab.
    pub(super) events: Vec<(usize, Event)>,
    last_id: u32,
}

impl Visit {
    pub(super) fn new(seed: u64) -> Self {
        let mut visit = Self { random: StdRng::seed_from_u64(seed), events: Vec::new(), last_id: 10 };
        for tab in 0..2 {
            page_load(0, &[]).into_iter().for_each(|event| visit.push(tab, event));
        }
        for _ in 0..6 {
            let tab = visit.random.random_range(0..2);
            match visit.random.random_range(0..8) {
                0 => visit.secret_in_the_console(tab),
                1 => visit.password_that_is_shown(tab),
                2 => visit.field_that_becomes_a_password(tab),
                3 => visit.card_in_free_text(tab),
                4 => visit.person_across_tabs(tab),
                5 => visit.element_hidden_for_a_time(tab),
                6 => visit.field_sent_under_its_name(tab),
                _ => visit.plain_field(tab),
            }
        }
        visit
    }

    fn push(&mut self, tab: usize, (_, kind, mut data): Event) {
        let at = 10 * self.events.len() as i64;
        if kind == "replay" {
            (data["timestamp"], data["windowId"]) = (json!(START + at), json!(tab.to_string()));
        }
        self.events.push((tab, (at, kind, data)));
    }

    fn code(&mut self) -> String {
        format!("Zq7{}", (&mut self.random).sample_iter(Alphanumeric).take(11).map(char::from).collect::<String>())
    }

    /// Gives the element's id. Its text has the next.
    fn add(&mut self, tab: usize, tag: &str, attributes: Value, content: Option<&str>) -> u32 {
        self.last_id += 2;
        let id = self.last_id;
        let mut adds = vec![json!({"parentId": 2, "nextId": null, "node": element(id, tag, attributes, &[])})];
        adds.extend(content.map(|content| json!({"parentId": id, "nextId": null, "node": text(id + 1, content)})));
        self.push(tab, replay(0, 3, json!({"source": 0, "adds": adds})));
        id
    }

    fn set(&mut self, tab: usize, id: u32, attributes: Value) {
        self.push(tab, mutation(0, "attributes", json!({"id": id, "attributes": attributes})));
    }

    fn type_in(&mut self, tab: usize, id: u32, whole: &str) {
        (1..=whole.len()).for_each(|length| self.push(tab, typed(0, id, &whole[..length])));
    }

    fn secret_in_the_console(&mut self, tab: usize) {
        let secret = self.code();
        self.push(1 - tab, log(0, format!("saw {secret}")));
        self.add(tab, "p", json!({}), Some(&format!("Use {secret} here")));
        self.push(tab, log(0, json!({"password": secret})));
        self.push(1 - tab, log(0, format!("again {secret}")));
    }

    fn password_that_is_shown(&mut self, tab: usize) {
        let (id, secret) = (self.add(tab, "input", json!({"type": "password"}), None), self.code());
        self.push(tab, typed(0, id, &secret[..3]));
        self.set(tab, id, json!({"type": "text"}));
        self.type_in(tab, id, &secret);
        self.push(1 - tab, log(0, format!("sent {secret}")));
    }

    fn field_that_becomes_a_password(&mut self, tab: usize) {
        let (id, secret) = (self.add(tab, "input", json!({"type": "text", "name": "entry"}), None), self.code());
        self.type_in(tab, id, &secret);
        self.set(tab, id, json!({"type": "password"}));
    }

    fn card_in_free_text(&mut self, tab: usize) {
        const NOTE: &str = "pay by 4111 1111 1111 1111";
        let id = self.add(tab, "input", json!({"type": "text", "name": "remark"}), None);
        self.type_in(tab, id, NOTE);
        if self.random.random() {
            (4..NOTE.len()).rev().for_each(|length| self.push(tab, typed(0, id, &NOTE[..length])));
        }
    }

    fn person_across_tabs(&mut self, tab: usize) {
        let name = *NAMES.choose(&mut self.random).unwrap();
        self.push(tab, log(0, format!("key {}", name.to_lowercase().replace(' ', "_"))));
        self.push(1 - tab, log(0, json!({"customer": {"fullName": name, "email": "someone@shop.test"}})));
        self.add(tab, "h1", json!({}), Some(name.split_once(' ').unwrap().1));
    }

    fn element_hidden_for_a_time(&mut self, tab: usize) {
        let id = self.add(tab, "div", json!({"class": "row"}), Some("The balance is low"));
        self.set(tab, id, json!({"class": "row private"}));
        self.set(tab, id, json!({"class": "row"}));
        self.push(tab, mutation(0, "texts", json!({"id": id + 1, "value": "The balance is high"})));
    }

    fn field_sent_under_its_name(&mut self, tab: usize) {
        let id = self.add(tab, "input", json!({"type": "password", "name": "zz"}), None);
        self.push(tab, mutation(0, "removes", json!({"parentId": 2, "id": id})));
        let url = format!("https://shop.test/in?zz={}", self.code());
        self.push(tab, (0, "network", json!({"phase": "request", "requestId": "1", "url": url})));
    }

    fn plain_field(&mut self, tab: usize) {
        let words = *HARMLESS.choose(&mut self.random).unwrap();
        self.add(tab, "p", json!({}), Some(words));
        let id = self.add(tab, "input", json!({"type": "search", "name": "q"}), None);
        self.type_in(tab, id, "red shoes");
    }
}
