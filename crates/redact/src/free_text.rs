//! The parts of an outline and of a thread that a client writes freely. Each is a document of its own, so that no
//! policy mistakes one of Playhead's field names for a key of the page's.

use playhead_model::{Invalid, Json, Outline, Text, ThreadContent, json};

use crate::provisional;

pub(crate) trait FreeText {
    fn parts(&self) -> Vec<Json>;

    /// Takes the parts in the same order.
    fn put_back(&mut self, parts: &[Json]) -> Result<(), Invalid>;
}

impl FreeText for Outline {
    fn parts(&self) -> Vec<Json> {
        let texts =
            self.coverage.iter().flat_map(|entry| [&entry.channel, &entry.status].into_iter().chain(&entry.detail));
        [Json::of(&self.url), Json::of(&self.tags)].into_iter().chain(texts.map(Json::of)).collect()
    }

    fn put_back(&mut self, parts: &[Json]) -> Result<(), Invalid> {
        let url: String = json::parse(parts[0].as_bytes())?;
        // The origin ties the recording to its thread, and must stay a valid one.
        let origin = &self.url[..provisional::path_start(&self.url)];
        self.url = if url.starts_with(origin) { url } else { format!("{origin}/") };
        self.tags = parts[1].clone().try_into()?;
        let texts = self
            .coverage
            .iter_mut()
            .flat_map(|entry| [&mut entry.channel, &mut entry.status].into_iter().chain(&mut entry.detail));
        texts.zip(&parts[2..]).try_for_each(|(text, part)| Text::try_from(part.clone()).map(|new| *text = new))
    }
}

impl FreeText for ThreadContent {
    fn parts(&self) -> Vec<Json> {
        vec![Json::of(&self.body), self.context.clone()]
    }

    fn put_back(&mut self, parts: &[Json]) -> Result<(), Invalid> {
        (self.body, self.context) = (parts[0].clone().try_into()?, parts[1].clone());
        Ok(())
    }
}
