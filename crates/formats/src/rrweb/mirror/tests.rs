use playhead_model::json::Tape;
use serde_json::{Value, json};

use super::{MOST_BYTES, Mirror, NODE_BYTES, Tabs};

const MOST_NODES: i64 = (MOST_BYTES / NODE_BYTES) as i64;

fn apply(tabs: &mut Tabs, tab: i64, kind: u8, data: Value) -> &Mirror {
    let event = json!({"windowId": tab, "type": kind, "data": data}).to_string();
    tabs.apply(Tape::default().read(&event).unwrap())
}

fn snapshot(tabs: &mut Tabs, tab: i64, nodes: i64) -> &Mirror {
    let children: Vec<_> = (2..=nodes).map(|id| json!({"id": id})).collect();
    apply(tabs, tab, 2, json!({"node": {"id": 1, "childNodes": children}}))
}

#[test]
fn a_page_that_keeps_replacing_its_nodes_stays_whole_and_small() {
    let mut tabs = Tabs::default();
    snapshot(&mut tabs, 1, 3);
    for id in 4..3 * MOST_NODES {
        let node = json!({"id": id, "tagName": "b", "attributes": {"title": "row"}});
        let change = json!({"source": 0, "removes": [{"id": id - 1}], "adds": [{"parentId": 2, "node": node}]});
        let page = apply(&mut tabs, 1, 3, change);
        assert_eq!(page.children(1).chain(page.children(2)).collect::<Vec<_>>(), [2, id]);
        assert_eq!(page.node(id).unwrap().attributes.get("title"), Some("row"));
        assert!(page.nodes.len() < MOST_NODES as usize / 4);
    }
}

#[test]
fn a_page_past_the_limit_is_forgotten_until_its_next_snapshot() {
    let mut tabs = Tabs::default();
    assert!(!snapshot(&mut tabs, 1, MOST_NODES).is_forgotten);
    for id in [-1, -2] {
        let page = apply(&mut tabs, 1, 3, json!({"source": 0, "adds": [{"parentId": 1, "node": {"id": id}}]}));
        assert!(page.is_forgotten && page.nodes.is_empty());
    }
    assert!(snapshot(&mut tabs, 1, MOST_NODES + 1).is_forgotten);
    assert_eq!(snapshot(&mut tabs, 1, 3).children(1).count(), 2);
}

#[test]
fn of_many_tabs_those_that_were_left_first_are_forgotten() {
    let mut tabs = Tabs::default();
    for tab in 0..10 {
        snapshot(&mut tabs, tab, MOST_NODES / 5);
    }
    assert_eq!([8, 9, 0].map(|tab| apply(&mut tabs, tab, 3, json!({})).is_forgotten), [false, false, true]);
}
