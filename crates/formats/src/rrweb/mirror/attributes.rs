//! An element's attributes, in the order of their names. A map would take ten times the memory for the usual few.

/// So that a change costs little in any element.
const MOST: usize = 256;

#[derive(Default)]
pub struct Attributes(Vec<(Box<str>, String)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(&self.0[self.place_of(name).ok()?].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, text)| (&**name, &**text))
    }

    /// Adds an empty one if there is none, and there is room.
    pub(super) fn text_of(&mut self, name: &str) -> Option<&mut String> {
        let found = self.place_of(name);
        if let Err(place) = found {
            if self.0.len() == MOST {
                return None;
            }
            self.0.reserve_exact(1);
            self.0.insert(place, (name.into(), String::new()));
        }
        Some(&mut self.0[found.unwrap_or_else(|place| place)].1)
    }

    pub(super) fn remove(&mut self, name: &str) {
        if let Ok(place) = self.place_of(name) {
            self.0.remove(place);
        }
    }

    fn place_of(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(it, _)| (**it).cmp(name))
    }
}
