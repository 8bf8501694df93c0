//! A session that is cut at random places gives what the engine gives on the whole. A failure names its seed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use playhead_model::{Json, Recording, Report, rrweb::is_carried};
use playhead_redact::{Engine, Imprint, Knowledge, News, Sanitized, Stage, Surroundings};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::SliceRandom};
use regex::Regex;

use super::{
    visits::{POLICY, Visit},
    *,
};

const SEEDS: u64 = 150;

fn pieces(visit: &Visit, random: &mut StdRng) -> Vec<Recording> {
    let chance = random.random_range(0.02..0.6);
    let mut recordings = Vec::new();
    for number in 0..2 {
        let events: Vec<_> = visit.events.iter().filter(|(tab, _)| *tab == number).map(|(_, it)| it.clone()).collect();
        let mut tab = Tab::default();
        // A recorder sends a page's address with its snapshot.
        let runs = events.chunk_by(|before, _| before.2["type"] == 4 || !random.random_bool(chance));
        recordings.extend(runs.zip(0..).map(|(run, index)| tab.cut_one(index, run).recording));
    }
    recordings
}

struct Done {
    sanitized: Sanitized,
    stage: Stage,
    imprint: Imprint,
}

fn pass(engine: &Engine, recording: Recording, earlier: Option<&Report>, stored: &mut Json) -> (Done, News) {
    let mut knowledge = Knowledge::parse(stored.as_bytes()).unwrap();
    let surroundings = Surroundings { earlier, session: Some(&mut knowledge), people: None };
    let sanitized = engine.sanitize_within(recording, surroundings, |_| {}).unwrap();
    if knowledge.news() >= if earlier.is_some() { News::ForAll } else { News::ForLater } {
        *stored = knowledge.to_json().unwrap();
    }
    (Done { sanitized, stage: knowledge.stage(), imprint: knowledge.take_imprint().unwrap() }, knowledge.news())
}

/// As the sanitizer does it, with the knowledge stored between the steps.
fn sanitize_in_turn(engine: &Engine, recordings: Vec<Recording>) -> Vec<Sanitized> {
    let (mut stored, mut done) = (Knowledge::default().to_json().unwrap(), Vec::<Done>::new());
    for mut recording in recordings {
        // The tab's name is only there for the whole, which mixes the tabs.
        for event in &mut recording.events {
            let text = event.data.as_str().replace(r#","windowId":"0""#, "").replace(r#","windowId":"1""#, "");
            event.data = Json::parse(text).unwrap();
        }
        let (sanitized, news) = pass(engine, recording, None, &mut stored);
        let mut withheld: BTreeSet<_> = (0..done.len()).filter(|_| news == News::ForAll).collect();
        done.push(sanitized);
        for round in 0.. {
            let Some(place) = withheld.pop_first() else { break };
            assert!(round < 10 * done.len(), "it does not come to rest");
            let (Done { sanitized, stage, imprint }, known) =
                (&mut done[place], Knowledge::parse(stored.as_bytes()).unwrap());
            if engine.secrets_since(*stage, &known).is_some_and(|secrets| !imprint.may_show(&secrets)) {
                *stage = known.stage();
                continue;
            }
            let (again, news) = pass(engine, sanitized.recording().clone(), Some(sanitized.report()), &mut stored);
            withheld.extend((0..done.len()).filter(|other| news == News::ForAll && *other != place));
            done[place] = again;
        }
    }
    done.into_iter().map(|it| it.sanitized).collect()
}

/// By time. What was removed reads the same, whether a marker or a mask stands for it.
fn readable<'a>(recordings: impl Iterator<Item = &'a Recording>, of_carried: bool) -> BTreeMap<i64, String> {
    static REMOVED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\[[a-z-]+(#|%23)\d+\]|\*)((\[[a-z-]+(#|%23)\d+\]|\*| )*(\[[a-z-]+(#|%23)\d+\]|\*))? ?").unwrap()
    });
    let mut texts = BTreeMap::<i64, String>::new();
    for recording in recordings {
        for event in recording.events.iter().filter(|event| is_carried(&event.data) == of_carried) {
            let text = event.data.as_str().replace(r#","windowId":"0""#, "").replace(r#","windowId":"1""#, "");
            let at = recording.outline.start().unwrap().0 + event.at_ms as i64;
            *texts.entry(at).or_default() += &REMOVED.replace_all(&text, "…");
        }
    }
    texts
}

#[test]
fn a_session_cut_anywhere_and_sanitized_in_any_order_gives_what_the_whole_gives() {
    let engine = Engine::compile(POLICY, 1).unwrap();
    for seed in 0..SEEDS {
        let (visit, mut random) = (Visit::new(seed), StdRng::seed_from_u64(!seed));
        let all: Vec<_> = visit.events.iter().map(|(_, event)| event.clone()).collect();
        let whole = engine.sanitize(Tab::default().cut_one(0, &all).recording).unwrap();
        let mut recordings = pieces(&visit, &mut random);
        match random.random() {
            true => recordings.shuffle(&mut random),
            false => recordings.sort_by_key(|recording| recording.outline.started_at.clone()),
        }
        let done = sanitize_in_turn(&engine, recordings);

        let wanted = readable([whole.recording()].into_iter(), false);
        let got = readable(done.iter().map(Sanitized::recording), false);
        assert!(wanted.keys().eq(got.keys()), "seed {seed}");
        let wrong: Vec<_> = wanted.values().zip(got.values()).filter(|(wanted, got)| wanted != got).collect();
        assert!(wrong.is_empty(), "seed {seed}: {wrong:#?}");
        let carried: String = readable(done.iter().map(Sanitized::recording), true).into_values().collect();
        for secret in ["Zq", "by 4", "balance", "Okafor", "Kowalczyk", "Ramaswamy"] {
            assert!(!carried.contains(secret), "seed {seed}: {secret} is in a carried page: {carried}");
        }
    }
}

#[test]
fn a_secret_has_one_marker_throughout_its_session() {
    let mut tab = Tab::default();
    let logged = [
        json!("saw plumtree-lantern-sofa"),
        json!({"password": "kettle-orbit-7"}),
        json!({"password": "plumtree-lantern-sofa"}),
    ];
    let recordings =
        logged.into_iter().zip(0..).map(|(it, index)| tab.cut_one(index, &[log(0, it)]).recording).collect();
    let done = sanitize_in_turn(&Engine::default(), recordings);
    let markers = done
        .iter()
        .map(|it| it.recording().events[0].data.as_str().split_once("[password#").unwrap().1[..1].to_owned());
    assert_eq!(markers.collect::<Vec<_>>(), ["2", "1", "2"]);
}
