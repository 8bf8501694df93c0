mod cuts;
mod gathering;
mod open;
mod visits;

use playhead_catalog::TabProgress;
use playhead_model::{
    Privacy, RecordingId, Timestamp,
    session::{Attributes, Segment},
};
use serde_json::{Value, json};

use crate::{
    gather::{Gathered, Gathering},
    page::Page,
};

/// The start of 2027.
const START: i64 = 1_798_761_600_000;
const AS_RECORDED: Privacy = Privacy { mask_text: false, mask_inputs: false, network_bodies: true };

/// Its time since [`START`], its type and its data.
type Event = (i64, &'static str, Value);

/// What the assembler keeps of a tab between its cuts.
#[derive(Default)]
struct Tab {
    progress: TabProgress,
    attributes: Attributes,
    page: Option<Vec<u8>>,
    has_selectors: bool,
    is_unnumbered: bool,
}

impl Tab {
    /// Each segment comes with its lag.
    fn cut(&mut self, segments: Vec<(Segment, i64)>) -> Gathered {
        let lags = segments.iter().map(|(_, lag)| *lag);
        let mut gathering = Gathering::new(self.progress.clone(), self.attributes.clone(), lags);
        segments.into_iter().for_each(|(segment, lag)| {
            assert!({
                let order = segment.span().filter(|_| self.is_unnumbered).map(|(_, last)| Timestamp(last as i64));
                gathering.add(segment, order, lag)
            })
        });
        let page = self.page.as_deref().map_or_else(Page::default, |stored| Page::decode(stored).unwrap());
        let gathered = gathering.finish(RecordingId::generate(), &page, AS_RECORDED, self.has_selectors).unwrap();
        gathered.next_page.iter().for_each(|page| self.page = page.encode());
        (self.progress, self.attributes) = (gathering.progress, gathering.attributes);
        gathered
    }

    fn cut_one(&mut self, index: u32, events: &[Event]) -> Gathered {
        self.cut(vec![(segment(index, events), 0)])
    }
}

fn segment(index: u32, events: &[Event]) -> Segment {
    let events: Vec<_> =
        events.iter().map(|(at, kind, data)| json!({"timestamp": START + at, "type": kind, "data": data})).collect();
    let segment = json!({"sessionId": "s", "tabId": "a", "index": index, "url": "https://shop.test/", "sentAt": START, "events": events});
    Segment::parse(&segment.to_string().into(), None).unwrap()
}

fn replay(at: i64, kind: u8, data: Value) -> Event {
    (at, "replay", json!({"type": kind, "data": data, "timestamp": START + at}))
}

fn element(id: u32, tag: &str, attributes: Value, children: &[Value]) -> Value {
    json!({"type": 2, "id": id, "tagName": tag, "attributes": attributes, "childNodes": children})
}

fn text(id: u32, content: &str) -> Value {
    json!({"type": 3, "id": id, "textContent": content})
}

/// The body has id 2.
fn page_load(at: i64, children: &[Value]) -> [Event; 2] {
    let root = json!({"type": 0, "id": 1, "childNodes": [element(2, "body", json!({}), children)]});
    [
        replay(at, 4, json!({"href": "https://shop.test/cart", "width": 800, "height": 600})),
        replay(at, 2, json!({"node": root})),
    ]
}

fn typed(at: i64, id: u32, text: &str) -> Event {
    replay(at, 3, json!({"source": 5, "id": id, "text": text, "isChecked": false}))
}

fn mutation(at: i64, member: &str, change: Value) -> Event {
    replay(at, 3, json!({"source": 0, member: [change]}))
}

fn log(at: i64, argument: impl Into<Value>) -> Event {
    (at, "console", json!({"level": "log", "source": "page", "args": [argument.into()]}))
}
