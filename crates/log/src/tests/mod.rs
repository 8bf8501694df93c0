mod conformance;
mod sealing;

use playhead_model::{
    Attempt, AttemptId, DataKey, Json, ProjectId, Recording, RecordingId, Topic, limits::RecordingLimits,
};
use rand::{Rng, SeedableRng, distr::Alphanumeric, rngs::StdRng};

use crate::{Payload, Sealed};

const KEY: DataKey = DataKey([7; 32]);

/// Its one large event does not compress, so it needs a frame for each 700,000 characters or so.
fn recording(characters: usize) -> Recording {
    let text = r#"{"schemaVersion":1,"id":"0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11","startedAt":"2026-12-01T10:00:00Z",
        "durationMs":30,"mode":"session","url":"https://shop.test/","environment":{"big":1e400},"coverage":[],
        "privacy":{"maskText":false,"maskInputs":false,"networkBodies":true},
        "events":[{"seq":0,"atMs":0.5,"type":"console","data":"half \ud83d"},{"seq":1,"atMs":2,"type":"replay","data":0}]}"#;
    let mut recording = Recording::parse(&text.into(), RecordingLimits::UPLOAD).unwrap();
    let noise: String = StdRng::seed_from_u64(1).sample_iter(Alphanumeric).take(characters).map(char::from).collect();
    recording.events[1].data = Json::of(&noise);
    Recording { id: RecordingId::generate(), ..recording }
}

fn attempt(topic: Topic, recording: &Recording) -> Attempt {
    Attempt { id: AttemptId::generate(), topic, project: ProjectId::generate(), recording: recording.id }
}

fn seal(recording: &Recording) -> Sealed {
    Payload::raw(recording).seal(attempt(Topic::Raw, recording), KEY)
}
