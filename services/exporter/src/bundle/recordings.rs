//! A recording's files in a bundle. Its events are read a page at a time, and once more for each file.

use playhead_catalog::RecordingRow;
use playhead_gateway::Result;
use playhead_model::{Event, EventType, Recording, Window, limits::MIB};

use super::{
    Bundler,
    tarball::{Content, Tarball},
};

/// `recording.json`, the timeline, and the channels together each hold every event.
pub(super) const COPIES: usize = 3;
const PAGE_BYTES: usize = MIB;
const MOST_IN_A_PAGE: usize = 10_000;

impl Bundler {
    /// Gives the path of its `recording.json`.
    pub(super) async fn pack_recording(&self, out: &mut Tarball, row: &RecordingRow) -> Result<String> {
        let (mut sizes, mut text) = ([0; EventType::ALL.len()], Vec::new());
        let count = |event: &Event| {
            sizes[event.kind as usize] += line(&mut text, event).len();
            Ok(())
        };
        self.each_event(row, None, count).await?;

        let environment = self.recordings.details(row.id).await?.environment;
        let empty = Recording { id: row.id, outline: row.outline.clone(), environment, events: Vec::new() }.to_json();
        let (head, tail) = empty.as_bytes().split_at(empty.as_bytes().len() - "]}".len());
        let (path, all) = (format!("recordings/{}/recording.json", row.id), sizes.iter().sum::<usize>());
        // A comma stands for each line break but the last.
        out.begin(&path, head.len() + all.saturating_sub(1) + tail.len(), Content::Text)?;
        out.write(head)?;
        self.each_event(row, None, |event| out.write(item(&mut text, event))).await?;
        out.write(tail)?;
        out.end()?;

        let channels = EventType::ALL.iter().map(|kind| (kind.as_str(), Some(*kind), sizes[*kind as usize]));
        let channels = channels.filter(|(_, kind, size)| *size > 0 || *kind != Some(EventType::Run));
        for (name, kind, size) in [("timeline", None, all)].into_iter().chain(channels).collect::<Vec<_>>() {
            out.begin(&format!("recordings/{}/{name}.jsonl", row.id), size, Content::Text)?;
            self.each_event(row, kind, |event| out.write(line(&mut text, event))).await?;
            out.end()?;
        }
        Ok(path)
    }

    /// A page has as many events as would fill it at their mean size, or at that of the page before if that is more.
    async fn each_event(
        &self,
        row: &RecordingRow,
        kind: Option<EventType>,
        mut take: impl FnMut(&Event) -> Result<()> + Send,
    ) -> Result<()> {
        let mean = row.payload_bytes / (row.event_count as usize).max(1) + 1;
        let (mut offset, mut size) = (0, mean);
        loop {
            let places = offset..offset + (PAGE_BYTES / size).clamp(1, MOST_IN_A_PAGE);
            let page = self.lake.events(row, Window { kind, ..Window::default() }, places.clone()).await?;
            page.events.iter().try_for_each(&mut take)?;
            if places.end >= page.total {
                return Ok(());
            }
            let bytes: usize = page.events.iter().map(|event| event.data.as_bytes().len()).sum();
            (offset, size) = (places.end, mean.max(bytes / places.len()));
        }
    }
}

fn line<'a>(text: &'a mut Vec<u8>, event: &Event) -> &'a [u8] {
    text.clear();
    event.write(text);
    text.push(b'\n');
    text
}

/// With the comma that comes before it in an array.
fn item<'a>(text: &'a mut Vec<u8>, event: &Event) -> &'a [u8] {
    text.clear();
    text.extend((event.seq > 0).then_some(b','));
    event.write(text);
    text
}
