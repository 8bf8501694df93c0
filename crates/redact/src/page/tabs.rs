//! The document that a tab shows. Each tab numbers its nodes by itself, and starts again with each document.

use super::{Page, node_ids::NodeIds};

#[derive(Default)]
pub(super) struct Tab {
    name: String,
    pub(super) current: NodeIds,
    pub(super) earlier: NodeIds,
    has_snapshot: bool,
    /// No document of another tab has this number.
    pub(super) document: u32,
    pub(super) url: String,
}

impl Page {
    /// The events that follow are those of the tab with this `windowId`.
    pub(crate) fn enter_tab(&mut self, name: &str) {
        if self.tab.name != name {
            self.documents += 1;
            let new = || Tab { name: name.into(), document: self.documents, ..Tab::default() };
            let next = self.other_tabs.remove(name).unwrap_or_else(new);
            let left = std::mem::replace(&mut self.tab, next);
            self.other_tabs.insert(left.name.clone(), left);
        }
    }

    pub(crate) fn leave_document(&mut self, next_url: Option<&str>) {
        if std::mem::take(&mut self.tab.has_snapshot) {
            self.tab.earlier = std::mem::take(&mut self.tab.current);
            self.documents += 1;
            self.tab.document = self.documents;
        }
        if let Some(url) = next_url {
            self.tab.url = url[..url.floor_char_boundary(256)].to_owned();
        }
    }

    pub(crate) fn begin_snapshot(&mut self) {
        self.leave_document(None);
        self.tab.has_snapshot = true;
    }
}
