//! The pages of a replay's tabs. Each tab numbers its nodes by itself.

use std::collections::HashMap;

use playhead_model::json::Value;

use super::{MOST_BYTES, Mirror};

#[derive(Default)]
pub struct Tabs {
    /// That of the latest event.
    pub current: Mirror,
    name: String,
    /// Each with the number of the switch at which it was left.
    others: HashMap<String, (usize, Mirror)>,
    other_bytes: usize,
    switches: usize,
}

impl Tabs {
    /// Gives the page of the event's tab, as it is afterwards.
    pub fn apply(&mut self, event: Value<'_>) -> &Mirror {
        let name = event.get("windowId").map_or("", Value::source);
        if name != self.name {
            self.switch_to(name);
        }
        self.current.apply(event);
        &self.current
    }

    fn switch_to(&mut self, name: &str) {
        let entered = self.others.remove(name).map(|(_, mirror)| mirror).inspect(|it| self.other_bytes -= it.bytes);
        let left = std::mem::replace(&mut self.current, entered.unwrap_or_default());
        self.other_bytes += left.bytes;
        self.switches += 1;
        self.others.insert(std::mem::replace(&mut self.name, name.into()), (self.switches, left));
        if self.other_bytes > MOST_BYTES {
            self.forget_the_oldest();
        }
    }

    /// A replay does not say when a tab is closed.
    fn forget_the_oldest(&mut self) {
        let mut newest_first: Vec<_> = self.others.values_mut().filter(|(_, it)| it.bytes > 0).collect();
        newest_first.sort_unstable_by_key(|(left_at, _)| std::cmp::Reverse(*left_at));
        self.other_bytes = 0;
        for (_, mirror) in newest_first {
            if self.other_bytes + mirror.bytes > MOST_BYTES / 2 {
                mirror.forget();
            }
            self.other_bytes += mirror.bytes;
        }
    }
}
