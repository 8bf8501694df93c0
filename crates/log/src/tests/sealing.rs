use playhead_model::{AttemptId, DataKey, ProjectId, RecordingId, Topic};

use super::{KEY, attempt, recording, seal};
use crate::{Frame, MAX_FRAME_BYTES, Payload, Sealed};

#[test]
fn a_large_recording_passes_in_bounded_frames_that_show_nothing() {
    let recording = recording(6 << 20);
    let sealed = seal(&recording);
    let messages: Vec<_> = sealed.frames.iter().map(Frame::encode).collect();
    assert!(messages.len() > 8 && messages.iter().all(|message| message.len() <= MAX_FRAME_BYTES));
    assert!(!messages.iter().any(|message| String::from_utf8_lossy(message).contains("shop.test")));
    let frames = messages.iter().map(|message| Frame::decode(Topic::Raw, message).unwrap()).collect();
    assert_eq!(Sealed { frames, ..sealed }.open_raw(&KEY).unwrap(), recording);
}

#[test]
fn a_payload_of_any_size_states_it_for_other_readers() {
    for bytes in [10, 17 << 20] {
        let Payload { compressed, plain_bytes, .. } = Payload::raw(&recording(bytes));
        assert_eq!(zstd::zstd_safe::get_frame_content_size(&compressed).ok(), Some(Some(plain_bytes as u64)));
    }
}

#[test]
fn frames_that_were_changed_or_moved_do_not_open() {
    let sealed = seal(&recording(2 << 20));
    let changes: [fn(&mut Sealed); 8] = [
        |sealed| sealed.frames.swap(0, 1),
        |sealed| drop(sealed.frames.pop()),
        |sealed| sealed.frames.clear(),
        |sealed| sealed.frames[1].sealed.truncate(100),
        |sealed| sealed.frames[0].plain_bytes += 1,
        |sealed| sealed.attempt.project = ProjectId::generate(),
        |sealed| sealed.attempt.recording = RecordingId::generate(),
        |sealed| sealed.attempt.id = AttemptId::generate(),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut changed = sealed.clone();
        change(&mut changed);
        assert!(changed.open_raw(&KEY).is_err(), "change {index}");
    }
    assert!(sealed.open_raw(&DataKey([8; 32])).is_err());
}

#[test]
fn only_a_sanitized_recording_opens_as_clean() {
    let recording = recording(10);
    let mut disguised = seal(&recording);
    disguised.attempt.topic = Topic::Clean;
    assert!(disguised.open_clean(&KEY).is_err());

    let sanitized = playhead_redact::Engine::default().sanitize(recording).unwrap();
    let sealed = Payload::clean(&sanitized).seal(attempt(Topic::Clean, sanitized.recording()), KEY);
    assert_eq!(sealed.open_clean(&KEY).unwrap(), sanitized);
}

#[test]
fn other_messages_are_not_frames() {
    let frame = seal(&recording(10)).frames.remove(0);
    let message = frame.encode();
    for length in 0..message.len() {
        assert!(Frame::decode(Topic::Raw, &message[..length]).is_err(), "cut at {length}");
    }
    assert!(Frame::decode(Topic::Raw, &Frame { index: 1, ..frame }.encode()).is_err());
}
