//! Remembers what the vocabulary made of the names that a thread met last. A page uses a few, thousands of times.

use std::{cell::RefCell, hash::BuildHasher};

use foldhash::fast::FixedState;

use super::{Class, Place};

const ENTRIES: usize = 1024;
const LONGEST_NAME: usize = 32;

#[derive(Clone, Copy)]
struct Entry {
    name: [u8; LONGEST_NAME],
    length: usize,
    place: Place,
    class: Option<Class>,
}

thread_local! {
    /// A name has one place here, and takes it from whichever was there.
    static RECENT: RefCell<Vec<Option<Entry>>> = RefCell::new(vec![None; ENTRIES]);
}

/// `classify` must depend on the name and the place alone.
pub(super) fn or_else(name: &str, place: Place, classify: fn(&str, Place) -> Option<Class>) -> Option<Class> {
    if name.len() > LONGEST_NAME {
        return classify(name, place);
    }
    let index = (FixedState::default().hash_one(name.as_bytes()) as usize).wrapping_add(place as usize) % ENTRIES;
    RECENT.with_borrow_mut(|recent| match &recent[index] {
        Some(known) if known.place == place && &known.name[..known.length] == name.as_bytes() => known.class,
        _ => {
            let mut entry = Entry { name: [0; LONGEST_NAME], length: name.len(), place, class: classify(name, place) };
            entry.name[..name.len()].copy_from_slice(name.as_bytes());
            recent[index].insert(entry).class
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{super::by_vocabulary, *};

    #[test]
    fn names_that_share_an_entry_keep_their_own_classes() {
        let names = (0..4 * ENTRIES).map(|number| format!("{number}_{}", ["password", "width", "code"][number % 3]));
        for name in names.clone().chain(names) {
            for place in [Place::Key, Place::Parameter, Place::Prose] {
                assert_eq!(or_else(&name, place, by_vocabulary), by_vocabulary(&name, place), "{name}");
            }
        }
    }
}
