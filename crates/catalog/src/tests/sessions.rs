//! A session's cuts, its knowledge and its end.

use playhead_keys::Purpose;
use playhead_model::{
    Attempt, Json, Privacy, RecordingId, Report, State, ThreadId, Timestamp, Topic, json,
    session::{Attributes, Cause},
};
use playhead_redact::Engine;

use super::{
    fixture::{Fixture, origin, outline, written},
    full_project::{ALL, DAY},
};
use crate::*;

impl Fixture {
    pub(super) async fn arrive(&self, session_id: &str, subject: Option<&str>) -> Result<(ThreadId, Welcome)> {
        let (engine, hashes, project) = (Engine::default(), self.catalog.hashes(), self.project.id);
        let arrival = Arrival {
            project,
            thread: hashes.session(project, session_id),
            session_id: engine.sanitize_id(session_id, ""),
            origin: origin(),
            content: engine.sanitize_thread(&json::parse(br#"{"body":"A","context":{}}"#).unwrap()).unwrap(),
            author: self.actor.clone(),
            subject: subject
                .map(|subject| crate::Named { hash: hashes.subject(project, subject), is_anonymous: false }),
        };
        Ok((arrival.thread, self.catalog.sessions().welcome(&[arrival]).await?.remove(0)))
    }

    async fn open_tab(&self, session: ThreadId) -> OpenTab {
        self.catalog.sessions().open_tab(session, self.catalog.hashes().tab(session, "a")).await.unwrap().unwrap()
    }

    /// Takes the tab's next segment, with a new page and a new environment.
    async fn cut_from(&self, tab: &OpenTab, privacy: Privacy) -> Result<Option<Attempt>> {
        self.cut_with(tab, privacy, None).await
    }

    /// With a lesson, the recording is sanitized as it is cut.
    async fn cut_with(&self, tab: &OpenTab, privacy: Privacy, lesson: Option<&Lesson>) -> Result<Option<Attempt>> {
        let (mut progress, index) = (tab.progress.clone(), tab.progress.taken.next());
        progress.taken.insert(index);
        let cut = Cut {
            tab_id: Engine::default().sanitize_id("a", ""),
            progress,
            attributes: Attributes { environment: Some(Json::of(&index)), ..Attributes::default() },
            privacy,
            page: NewPage::Written(self.blob(tab.thread, format!("{PAGE_OF}a"), Purpose::Raw).await?),
        };
        let outline = Engine::default().sanitize_outline(&outline()).unwrap();
        let recording =
            CutRecording { outline, event_count: 3, payload_bytes: 30, indexes: [index; 2], has_page: true };
        let attempt = self.begin(lesson.map_or(Topic::Raw, |_| Topic::Clean), RecordingId::generate()).await;
        let people = &People::default();
        let held_by = lesson.map_or(CutAttempt::Raw(&attempt), |_| CutAttempt::Clean {
            attempt: &attempt,
            people,
            lesson,
            policy_version: 0,
        });
        Ok(self.catalog.sessions().commit_cut(tab, &cut, Some((&recording, held_by))).await?.then_some(attempt))
    }

    pub(super) async fn cut(&self, session: ThreadId) -> Result<Attempt> {
        Ok(self.cut_from(&self.open_tab(session).await, Privacy::default()).await?.unwrap())
    }

    pub(super) async fn index(&self, recording: &IndexedRecording) {
        let file = self.begin_file(&[recording]).await;
        assert!(self.catalog.files().commit_indexed(&[written(file)], &[recording]).await.unwrap());
    }

    async fn teach(&self, raw: &Attempt, memory: &SessionMemory) -> Option<IndexedRecording> {
        let (clean, lesson) =
            (self.begin(Topic::Clean, raw.recording).await, memory.lesson(Some(&Json::of(&"a secret")), true));
        let counts = self.catalog.pipeline().commit_sanitized(raw, &clean, &People::default(), Some(&lesson)).await;
        counts.unwrap().then(|| self.indexed_as(clean))
    }

    async fn memory(&self, session: ThreadId) -> SessionMemory {
        self.catalog.sessions().memory(session).await.unwrap().unwrap()
    }

    async fn state_of(&self, attempt: &Attempt) -> State {
        self.catalog.recordings().get(attempt.recording, ALL).await.unwrap().state
    }
}

pub(super) async fn of_two_cuts_of_one_session_the_first_counts(fixture: Fixture) {
    let (session, _) = fixture.arrive("cuts", Some("somebody")).await.unwrap();
    let tab = fixture.open_tab(session).await;
    let first = fixture.cut_from(&tab, Privacy::default()).await.unwrap();
    assert!(first.is_some() && fixture.cut_from(&tab, Privacy::default()).await.unwrap().is_none());
    fixture.cut(session).await.unwrap();

    let sessions = fixture.catalog.sessions();
    assert_eq!(sessions.find(fixture.project.id, "cuts").await.unwrap(), session);
    sessions.check(session, ALL).await.unwrap();
    let view = sessions.view(session, ALL).await.unwrap();
    assert_eq!((view.parts.len(), view.tabs[0].1.next(), view.row.event_count, view.row.url.clone()), (2, 2, 6, None));
    let subject = Some(vec![fixture.catalog.hashes().subject(fixture.project.id, "somebody")]);
    assert!(
        sessions.list(&SessionFilter { projects: ALL.clone(), subject, after: None, limit: 9 }).await.unwrap()
            == [view.row]
    );
    assert_eq!(fixture.open_tab(session).await.attributes.environment, Some(Json::of(&1)));

    assert_eq!(sessions.ask_flush(session).await.unwrap(), Some(1));
    for number in [1, 7] {
        sessions.note_flushed(session, number).await.unwrap();
    }
    let flushed = sessions.flushed(session, Timestamp(i64::MAX)).await.unwrap();
    assert_eq!((flushed.number, flushed.on_their_way, flushed.failed), (1, 2, 0));
}

pub(super) async fn a_cut_that_is_sanitized_at_once_withholds_only_the_earlier_recordings(fixture: Fixture) {
    let (session, _) = fixture.arrive("at once", None).await.unwrap();
    let lesson = async || fixture.memory(session).await.lesson(Some(&Json::of(&"a secret")), true);
    let cut = async |lesson: &Lesson| {
        fixture.cut_with(&fixture.open_tab(session).await, Privacy::default(), Some(lesson)).await.unwrap()
    };
    let outdated = lesson().await;
    let first = cut(&outdated).await.unwrap();
    let history = fixture.catalog.recordings().history(first.recording).await.unwrap();
    assert!(history.iter().map(|entry| entry.state).eq([State::Pending, State::Sanitized]));
    fixture.index(&fixture.indexed_as(first)).await;
    assert_eq!(fixture.state_of(&first).await, State::Indexed);

    assert!(cut(&outdated).await.is_none());
    assert_eq!(fixture.open_tab(session).await.progress.taken.next(), 1);
    let second = cut(&lesson().await).await.unwrap();
    fixture.index(&fixture.indexed_as(second)).await;
    assert_eq!(fixture.state_of(&second).await, State::Indexed);
    assert_ne!(fixture.state_of(&first).await, State::Indexed);

    let (projects, project) = (fixture.catalog.projects(), second.project);
    projects.set_policy(project, "# later", None, &fixture.act()).await.unwrap();
    projects.apply_policy(project, None, &fixture.act()).await.unwrap();
    assert!(cut(&lesson().await).await.is_none(), "it passed an older policy than the applied one");
}

pub(super) async fn a_recording_is_withheld_until_it_has_passed_the_latest_knowledge(fixture: Fixture) {
    let (pipeline, (session, _)) = (fixture.catalog.pipeline(), fixture.arrive("secrets", None).await.unwrap());
    let mut raw = Vec::new();
    for _ in 0..3 {
        raw.push(fixture.cut(session).await.unwrap());
    }
    let before = fixture.memory(session).await;
    fixture.index(&fixture.teach(&raw[0], &before).await.unwrap()).await;
    assert!(fixture.teach(&raw[1], &before).await.is_none(), "it has not met what the first taught");
    fixture.teach(&raw[1], &fixture.memory(session).await).await.unwrap();
    assert_eq!(fixture.state_of(&raw[0]).await, State::Sanitized);

    let sessions = fixture.catalog.sessions();
    assert!(sessions.is_unawaited(raw[1].recording).await.unwrap());
    assert!(!sessions.is_unawaited(raw[0].recording).await.unwrap(), "its rows would replace withheld ones");
    sessions.ask_flush(session).await.unwrap();
    assert!(!sessions.is_unawaited(raw[1].recording).await.unwrap());

    // The third teaches more while the first is being replaced.
    let row = pipeline.backlog(9).await.unwrap().withheld.remove(0);
    let next = fixture.begin(Topic::Clean, row.id).await;
    assert!(pipeline.commit_replacement(&row, &next, &People::default(), false, 2).await.unwrap());
    fixture.teach(&raw[2], &fixture.memory(session).await).await.unwrap();
    fixture.index(&fixture.indexed_as(next)).await;
    let (row, report) =
        (pipeline.backlog(9).await.unwrap().withheld.remove(0), Report { detector_version: 2, ..Report::default() });
    pipeline.release(&mut [(row.clone(), 2)]).await.unwrap();
    for (passed, state) in [(2, State::Sanitized), (3, State::Indexed)] {
        pipeline.commit_unchanged(&row, &report, passed).await.unwrap();
        assert_eq!(fixture.state_of(&raw[0]).await, state);
    }

    let stricter = Privacy { mask_text: true, ..Privacy::default() };
    fixture.cut_from(&fixture.open_tab(session).await, stricter).await.unwrap();
    assert_eq!(
        (fixture.state_of(&raw[0]).await, fixture.memory(session).await.privacy),
        (State::Sanitized, Some(stricter))
    );
    pipeline.release(&mut [(row, 4)]).await.unwrap();
    assert_eq!(fixture.state_of(&raw[0]).await, State::Indexed);
}

pub(super) async fn a_session_keeps_its_key_while_it_runs_or_a_recording_needs_it(fixture: Fixture) {
    let (sessions, clock) = (fixture.catalog.sessions(), fixture.catalog.clock());
    let (session, _) = fixture.arrive("ending", None).await.unwrap();
    let has_key_at = async |time| {
        sessions.end_those_idle_at(time).await.unwrap();
        sessions.ask_flush(session).await.unwrap().is_some()
    };
    let raw = fixture.cut(session).await.unwrap();
    assert!(has_key_at(clock.now().after(DAY)).await);
    fixture.index(&fixture.teach(&raw, &fixture.memory(session).await).await.unwrap()).await;
    assert!(has_key_at(clock.now()).await && fixture.memory(session).await.knowledge.is_some());
    assert!(!has_key_at(clock.now().after(DAY)).await && fixture.memory(session).await.knowledge.is_none());

    fixture.catalog.erasures().erase(fixture.project.id, &Target::Thread(session), &fixture.act()).await.unwrap();
    assert!(matches!(fixture.arrive("ending", None).await.unwrap().1, Welcome::Erased));
}

pub(super) async fn refusals_add_up_by_cause(fixture: Fixture) {
    let (projects, project) = (fixture.catalog.projects(), fixture.project.id);
    let refusals = |count, at| [Refusals { cause: Cause::Rate, count, last_at: Timestamp(at) }];
    for (count, at) in [(2, 10), (3, 20)] {
        projects.count_refusals(project, &refusals(count, at)).await.unwrap();
    }
    assert_eq!(projects.recorded(project).await.unwrap().refusals, refusals(5, 20));
}
