//! Shared files, and the releases and recordings that use them.

use playhead_keys::KeyedHash;
use playhead_model::{BlobId, RecordingId};

use super::{
    fixture::{Fixture, written},
    full_project::DAY,
    tour::sweep,
};
use crate::*;

impl Fixture {
    /// Each recording of the fixture calls for this script's map.
    pub(super) fn script_lookup(&self) -> KeyedHash {
        self.catalog.releases().lookup(self.project.id, Lookup::DebugId("a-1"))
    }

    pub(super) async fn add_map(&self, release: &str, content: &str) -> KeyedHash {
        let releases = self.catalog.releases();
        let upload = releases.begin_upload(self.project.id, release).await.unwrap();
        let (hash, _) = self.share(upload.user(), content).await;
        let file = ReleaseFile { kind: ReleaseFileKind::SourceMap, hash: hash.clone(), sources_hash: None };
        releases.commit_upload(upload, &[self.script_lookup()], &file).await.unwrap();
        hash
    }

    async fn share(&self, user: User, content: &str) -> (KeyedHash, BlobId) {
        let shared = self.catalog.shared();
        let hash = shared.hash(self.project.id, content.as_bytes());
        if let Some(stored) = shared.claim(&[(user, vec![hash.clone()])]).await.unwrap().unwrap().get(&hash) {
            return (hash, *stored);
        }
        let blob = shared.begin_blob(user, 1).await.unwrap().unwrap();
        assert!(shared.commit(user, &hash, &blob, None).await.unwrap());
        (hash, blob.id)
    }

    async fn has_shared(&self, hash: &KeyedHash) -> bool {
        self.catalog.shared().blob_of(hash).await.unwrap().is_some()
    }

    async fn to_map(&self) -> Vec<RecordingId> {
        self.catalog.releases().recordings_to_map(10).await.unwrap().iter().map(|row| row.id).collect()
    }
}

pub(super) async fn a_shared_file_goes_with_its_last_use_and_the_erasure_waits_for_it(fixture: Fixture) {
    let (shared, erasures) = (fixture.catalog.shared(), fixture.catalog.erasures());
    let first = fixture.sanitize(&fixture.pending().await).await.attempt;
    let second = fixture.sanitize(&fixture.pending().await).await.attempt;
    let (hash, blob) = fixture.share(User::Recording(first), "a{}").await;
    assert_eq!(fixture.share(User::Recording(second), "a{}").await.1, blob);
    let rival = shared.begin_blob(User::Recording(second), 1).await.unwrap().unwrap();
    assert!(!shared.commit(User::Recording(second), &hash, &rival, None).await.unwrap());
    fixture.catalog.media().abandon_blob(rival.id).await.unwrap();

    let erase = async |id| erasures.erase(fixture.project.id, &Target::Recording(id), &fixture.act()).await.unwrap();
    erase(first.recording).await;
    assert!(fixture.has_shared(&hash).await && fixture.catalog.media().blob(blob).await.is_ok());
    assert!(shared.claim(&[(User::Recording(first), vec![hash.clone()])]).await.unwrap().is_none());
    assert!(shared.begin_blob(User::Recording(first), 1).await.unwrap().is_none());

    let last = erase(second.recording).await;
    assert!(!fixture.has_shared(&hash).await && fixture.catalog.media().blob(blob).await.is_err());
    assert!(erasures.leftovers(last).await.unwrap().blobs > 0);
    fixture.catalog.clock().advance(DAY);
    sweep(&fixture).await.unwrap();
    assert_eq!(erasures.leftovers(last).await.unwrap().blobs, 0);
}

pub(super) async fn a_release_gives_its_own_file_first_and_takes_only_its_own_along(fixture: Fixture) {
    let (releases, project, lookup) = (fixture.catalog.releases(), fixture.project.id, fixture.script_lookup());
    let found = async |release| {
        releases.find(project, crate::Among::All { preferred: release }, [lookup.clone()]).await.unwrap()[&lookup]
            .hash
            .clone()
    };
    let replaced = fixture.add_map("1", "replaced").await;
    let (old, new) = (fixture.add_map("1", "old").await, fixture.add_map("2", "new").await);
    assert!(!fixture.has_shared(&replaced).await);
    assert_eq!(
        [found(Some("1")).await, found(Some("3")).await, found(None).await],
        [&old, &new, &new].map(Clone::clone)
    );

    fixture.add_map("3", "old").await;
    for name in ["1", "2"] {
        releases.delete(project, name, &fixture.act()).await.unwrap();
    }
    assert_eq!([fixture.has_shared(&old).await, fixture.has_shared(&new).await], [true, false]);
    let listed = releases.list(project, 0, 10).await.unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(|it| (&*it.name, it.source_maps, it.assets))), [("3", 1, 0)]);
    assert!(releases.delete(project, "1", &fixture.act()).await.is_err());
}

pub(super) async fn a_recording_is_mapped_again_until_it_has_the_latest_map(fixture: Fixture) {
    let (releases, files) = (fixture.catalog.releases(), fixture.catalog.files());
    let mut recording = fixture.full_thread("somebody").await.unwrap().recording;
    let id = recording.attempt.recording;
    assert_eq!(fixture.to_map().await, []);
    for content in ["a map", "a better map"] {
        let hash = fixture.add_map("1", content).await;
        fixture.catalog.clock().advance(DAY);
        releases.settle_maps().await.unwrap();
        assert_eq!(fixture.to_map().await, [id]);
        recording.wanted_maps = [(fixture.script_lookup(), Some(hash))].into();
        let file = written(fixture.begin_file(&[&recording]).await);
        assert!(files.commit_rebuilt(&[file], &[&recording], RebuiltFrom::Lake).await.unwrap());
        assert_eq!(fixture.to_map().await, []);
        releases.settle_maps().await.unwrap();
    }
    fixture.add_map("1", "a third map").await;
    assert!(fixture.catalog.pipeline().has_mapped_stacks(id).await.unwrap());
    releases.give_up_mapping(id).await.unwrap();
    assert!(!fixture.catalog.pipeline().has_mapped_stacks(id).await.unwrap());
    assert_eq!(fixture.to_map().await, []);
}
