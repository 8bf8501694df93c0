//! A recording's files in a bundle. Its events are read a page at a time, and once more for each file.

use playhead_api::Result;
use playhead_catalog::RecordingRow;
use playhead_model::{Event, EventType, Recording, Window, limits::MIB};

use super::{
    Bundler,
    tarball::{Content, Tarball},
};

/// `recording.json`, the timeline, and the channels together each hold every event.
pub(super) const COPIES: usize = 3;
const PAGE_BYTES: usize = 2 * MIB;
const MOST_IN_A_PAGE: usize = 10_000;

impl Bundler {
    /// Gives the path of its `recording.json`.
    pub(super) async fn pack_recording(&self, out: &mut Tarball, row: &RecordingRow) -> Result<String> {
        let mut sizes = [0; EventType::ALL.len()];
        self.each_page(row, None, |events| {
            events.iter().for_each(|event| sizes[event.kind as usize] += lines(std::slice::from_ref(event)).len());
            Ok(())
        })
        .await?;

        let environment = self.catalog.details(row.id).await?.environment;
        let empty = Recording { id: row.id, outline: row.outline.clone(), environment, events: Vec::new() }.to_json();
        let (head, tail) = empty.as_bytes().split_at(empty.as_bytes().len() - "]}".len());
        let (path, all) = (format!("recordings/{}/recording.json", row.id), sizes.iter().sum::<usize>());
        // A comma stands for each line break but the last.
        out.begin(&path, head.len() + all.saturating_sub(1) + tail.len(), Content::Text)?;
        out.write(head)?;
        self.each_page(row, None, |events| out.write(&items(events))).await?;
        out.write(tail)?;
        out.end()?;

        let channels = EventType::ALL.iter().map(|kind| (kind.as_str(), Some(*kind), sizes[*kind as usize]));
        for (name, kind, size) in [("timeline", None, all)].into_iter().chain(channels).collect::<Vec<_>>() {
            out.begin(&format!("recordings/{}/{name}.jsonl", row.id), size, Content::Text)?;
            self.each_page(row, kind, |events| out.write(&lines(events))).await?;
            out.end()?;
        }
        Ok(path)
    }

    /// A page has as many events as would fill it at their mean size, or at that of the page before if that is more.
    async fn each_page(
        &self,
        row: &RecordingRow,
        kind: Option<EventType>,
        mut take: impl FnMut(&[Event]) -> Result<()> + Send,
    ) -> Result<()> {
        let mean = row.payload_bytes / (row.event_count as usize).max(1) + 1;
        let (mut offset, mut size) = (0, mean);
        loop {
            let places = offset..offset + (PAGE_BYTES / size).clamp(1, MOST_IN_A_PAGE);
            let page = self.lake.events(row, Window { kind, ..Window::default() }, places.clone()).await?;
            take(&page.events)?;
            if places.end >= page.total {
                return Ok(());
            }
            let bytes: usize = page.events.iter().map(|event| event.data.as_bytes().len()).sum();
            (offset, size) = (places.end, mean.max(bytes / places.len()));
        }
    }
}

fn lines(events: &[Event]) -> Vec<u8> {
    let mut text = Vec::new();
    for event in events {
        event.write(&mut text);
        text.push(b'\n');
    }
    text
}

fn items(events: &[Event]) -> Vec<u8> {
    let mut text = Vec::new();
    for event in events {
        text.extend((event.seq > 0).then_some(b','));
        event.write(&mut text);
    }
    text
}
