//! One suite, which the folder and the bucket both pass.

use bytes::Bytes;

use crate::{BucketSettings, PART_BYTES, Place, Store};

fn bucket() -> BucketSettings {
    let setting = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is needed: run the tests with ./test"));
    BucketSettings {
        name: setting("PLAYHEAD_STORE_URL").trim_start_matches("s3://").into(),
        prefix: format!("suite/{}", uuid::Uuid::new_v4()),
        endpoint: Some(setting("PLAYHEAD_S3_ENDPOINT")),
        region: None,
        credentials: Some((setting("PLAYHEAD_S3_ACCESS_KEY_ID"), setting("PLAYHEAD_S3_SECRET_ACCESS_KEY"))),
    }
}

macro_rules! on_both_back_ends {
    ($($name:ident),+) => {$(
        mod $name {
            use super::*;

            #[tokio::test]
            async fn in_a_folder() {
                let folder = tempfile::tempdir().unwrap();
                super::$name(Store::open(&Place::Folder(folder.path().join("lake"))).unwrap()).await;
            }

            #[tokio::test]
            async fn in_a_bucket() {
                super::$name(Store::open(&Place::Bucket(bucket())).unwrap()).await;
            }
        }
    )+};
}

on_both_back_ends!(
    an_object_is_read_whole_or_in_part,
    a_missing_object_is_told_from_an_outage,
    a_listing_has_one_folder,
    a_deletion_leaves_no_trace_and_can_be_repeated,
    an_upload_appears_only_once_it_is_finished
);

async fn an_object_is_read_whole_or_in_part(store: Store) {
    for (path, content) in [("a/b/full", "0123456789"), ("empty", "")] {
        store.put(path, "earlier".into()).await.unwrap();
        store.put(path, content.into()).await.unwrap();
        assert_eq!(store.get(path).await.unwrap(), content);
        assert_eq!(store.size(path).await.unwrap(), Some(content.len() as u64));
    }
    assert_eq!(store.get_range("a/b/full", 2..5).await.unwrap(), "234");
    assert_eq!(store.get_ranges("a/b/full", &[7..10, 0..1]).await.unwrap(), ["789", "0"]);
    store.get_ranges("a/b/full", &[0..1, 20_000_000..20_000_001]).await.unwrap_err();
}

async fn a_missing_object_is_told_from_an_outage(store: Store) {
    assert_eq!(store.size("a/none").await.unwrap(), None);
    assert!(store.get("a/none").await.unwrap_err().is_not_found());
    assert!(store.get_range("a/none", 0..1).await.unwrap_err().is_not_found());
    assert!(store.get_ranges("a/none", &[0..1, 2..3]).await.unwrap_err().is_not_found());
}

async fn a_listing_has_one_folder(store: Store) {
    for path in ["a/1", "a/deep/2", "ab/3"] {
        store.put(path, path.into()).await.unwrap();
    }
    let mut listed = store.list("a").await.unwrap();
    listed.sort();
    assert_eq!(listed, [("a/1".into(), 3), ("a/deep/2".into(), 8)]);
    assert_eq!((store.list("").await.unwrap().len(), store.list("none").await.unwrap().len()), (3, 0));
}

async fn a_deletion_leaves_no_trace_and_can_be_repeated(store: Store) {
    store.put("a/1", "content".into()).await.unwrap();
    assert!(store.has_trace_of("a/1").await.unwrap());
    for path in ["a/1", "a/1", "never/there"] {
        store.delete(path).await.unwrap();
        assert!(!store.has_trace_of(path).await.unwrap());
    }
    assert!(!store.keeps_versions().await.unwrap());
}

async fn an_upload_appears_only_once_it_is_finished(store: Store) {
    let content: Bytes = (0..2 * PART_BYTES + 7).map(|place| (place % 251) as u8).collect();
    let (mut finished, mut dropped) = (store.upload("a/finished"), store.upload("a/dropped"));
    for piece in content.chunks(1 << 20) {
        finished.write(content.slice_ref(piece)).await.unwrap();
        dropped.write(content.slice_ref(piece)).await.unwrap();
    }
    assert_eq!(store.list("a").await.unwrap(), []);
    drop(dropped);
    finished.finish().await.unwrap();
    assert_eq!(store.list("a").await.unwrap(), [("a/finished".into(), content.len() as u64)]);
    assert!(store.get("a/finished").await.unwrap() == content);
}

#[tokio::test]
async fn a_wrong_secret_for_a_bucket_is_an_outage_and_not_a_missing_object() {
    let settings = BucketSettings { credentials: Some(("playhead".into(), "not the secret".into())), ..bucket() };
    let store = Store::open(&Place::Bucket(settings)).unwrap();
    assert!(!store.get("a").await.unwrap_err().is_not_found());
    assert!(store.size("a").await.is_err() && store.delete("a").await.is_err());
    assert!(store.keeps_versions().await.is_err());
}
