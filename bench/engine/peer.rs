//! The engine beside `posthog-replay-anonymizer`, on the replay events of a folder's recordings.

use std::{error::Error, path::Path, time::Duration};

use bytes::Bytes;
use playhead_model::{EventType, Recording, limits::RecordingLimits};
use playhead_redact::Engine;
use posthog_replay_anonymizer::{AllowLists, Ctx, anonymize_kafka_payload, anonymize_line_with_ctx};

use crate::{redact, timed};

const ROUNDS: usize = 7;
/// Further files are left out.
const MOST_BYTES: usize = 50_000_000;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Contender = fn(&Sample, &AllowLists) -> Outcome<Duration>;

/// Line by line, the peer takes and gives each event's JSON, as the engine does in the sanitizer.
const CONTENDERS: [(&str, Contender); 5] = [
    ("Playhead", |sample, _| sanitize(sample.as_recorded.clone())),
    ("Playhead, masking all text", |sample, _| sanitize(sample.with_masks.clone())),
    ("Playhead, from one document to another", |sample, _| timed(|| redact(&sample.document))),
    ("the anonymizer, on a Kafka message", |sample, allowed| {
        let mut message = sample.message.clone();
        timed(|| anonymize_message(allowed, &mut message))
    }),
    ("the anonymizer, line by line", |sample, allowed| {
        let (context, mut lines) = (Ctx::new(allowed), sample.lines.clone());
        timed(|| lines.iter_mut().map(|line| Ok(anonymize_line_with_ctx(&context, line)?)).collect::<Outcome<Vec<_>>>())
    }),
];
const FIRST_PEER: usize = 3;

/// The same events, in the form that each contender takes.
struct Sample {
    as_recorded: Recording,
    with_masks: Recording,
    document: Bytes,
    message: Vec<u8>,
    lines: Vec<Vec<u8>>,
}

pub(crate) fn compare(folder: &str) -> Outcome<()> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    paths.sort();
    let (allowed, mut samples, mut bytes) = (AllowLists::default(), Vec::new(), 0);
    for path in paths {
        if bytes < MOST_BYTES
            && let Some(sample) = Sample::of(&path)?
        {
            sample
                .check_that_both_keep_every_event(&allowed)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            bytes += sample.lines.iter().map(Vec::len).sum::<usize>();
            samples.push(sample);
        }
    }
    if samples.is_empty() {
        return Err(format!("{folder} has no recording with replay events").into());
    }

    let (megabytes, mut rates) = (bytes as f64 / 1e6, CONTENDERS.map(|_| Vec::new()));
    // Turn about, so that a slow spell of the machine meets all.
    for _ in 0..ROUNDS {
        for ((_, run), rates) in CONTENDERS.iter().zip(&mut rates) {
            let time = samples.iter().map(|sample| run(sample, &allowed)).sum::<Outcome<Duration>>()?;
            rates.push(megabytes / time.as_secs_f64());
        }
    }
    rates.iter_mut().for_each(|rates| rates.sort_by(f64::total_cmp));
    let best_peer = rates[FIRST_PEER..].iter().map(|rates| rates[ROUNDS / 2]).fold(0.0, f64::max);
    println!("| {megabytes:.1} MB of replay events, in {} recordings | MB/s | to the faster peer |", samples.len());
    println!("|---|--:|--:|");
    for ((name, _), rates) in CONTENDERS.iter().zip(rates) {
        let (lowest, median, highest) = (rates[0], rates[ROUNDS / 2], rates[ROUNDS - 1]);
        println!("| {name} | {median:.0} ({lowest:.0} to {highest:.0}) | {:.2} |", median / best_peer);
    }
    Ok(())
}

impl Sample {
    fn of(path: &Path) -> Outcome<Option<Self>> {
        let mut recording = playhead_formats::import::read(std::fs::read(path)?.into())?.recording;
        recording.events.retain(|event| event.kind == EventType::Replay);
        recording.events.iter_mut().zip(0..).for_each(|(event, seq)| event.seq = seq);
        let events: Vec<_> = recording.events.iter().map(|event| event.data.as_str()).collect();
        let properties = format!(r#"{{"$session_id":"s","$window_id":"w","$snapshot_items":[{}]}}"#, events.join(","));
        let data = format!(r#"{{"event":"$snapshot_items","properties":{properties}}}"#);
        let message = serde_json::to_vec(&serde_json::json!({"distinct_id": "d", "data": data}))?;
        let lines: Vec<Vec<u8>> = events.into_iter().map(Vec::from).collect();
        let (as_recorded, document) = (recording.clone(), recording.to_json().into_bytes());
        (recording.outline.privacy.mask_text, recording.outline.privacy.mask_inputs) = (true, true);
        Ok((!lines.is_empty()).then_some(Self { as_recorded, with_masks: recording, document, message, lines }))
    }

    /// They remove different things by design, so their texts cannot be compared.
    fn check_that_both_keep_every_event(&self, allowed: &AllowLists) -> Outcome<()> {
        let ours = Recording::parse(&redact(&self.document)?.into_bytes(), RecordingLimits::IMPORT)?.events.len();
        let theirs = memchr::memchr_iter(b'\n', &anonymize_message(allowed, &mut self.message.clone())?).count();
        match [ours, theirs] == [self.lines.len(); 2] {
            true => Ok(()),
            false => Err(format!("of {} events, Playhead kept {ours} and its peer {theirs}", self.lines.len()).into()),
        }
    }
}

fn sanitize(recording: Recording) -> Outcome<Duration> {
    timed(|| Ok(Engine::default().sanitize(recording)?))
}

fn anonymize_message(allowed: &AllowLists, message: &mut [u8]) -> Outcome<Vec<u8>> {
    Ok(anonymize_kafka_payload(allowed, message).map_err(|failure| format!("{failure:?}"))?.lines)
}
