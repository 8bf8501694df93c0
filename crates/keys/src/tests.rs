use playhead_model::{DataKey, ProjectId};

use crate::*;

fn master_keys() -> MasterKeys {
    MasterKeys::parse(&MasterKeys::generate_file()).unwrap()
}

#[test]
fn a_wrapped_key_opens_only_for_its_owner_and_its_purpose() {
    let keys = master_keys();
    let key = DataKey(random_bytes());
    let wrapped = keys.wrap(Purpose::Raw, b"one", &key).unwrap();
    assert_eq!(keys.unwrap(Purpose::Raw, b"one", &wrapped).unwrap(), key);
    assert!(matches!(keys.unwrap(Purpose::Raw, b"other", &wrapped), Err(Error::Damaged)));
    assert!(matches!(keys.unwrap(Purpose::Clean, b"one", &wrapped), Err(Error::Missing("clean"))));
    assert!(matches!(keys.without_raw().unwrap(Purpose::Raw, b"one", &wrapped), Err(Error::Missing("raw"))));
}

#[test]
fn a_key_that_is_wrapped_anew_no_longer_needs_the_old_master_key() {
    let old = master_keys();
    let key = DataKey(random_bytes());
    let wrapped = old.wrap(Purpose::Media, b"file", &key).unwrap();
    let both = MasterKeys::parse(&old.with_new_keys().to_file()).unwrap();
    let rewrapped = both.rewrap(Purpose::Media, b"file", &wrapped).unwrap();
    let new = both.without_old_keys();
    assert_eq!(new.unwrap(Purpose::Media, b"file", &rewrapped).unwrap(), key);
    assert!(new.unwrap(Purpose::Media, b"file", &wrapped).is_err());
}

#[test]
fn hashes_tell_parts_purposes_and_projects_apart() {
    let hashes = Hashes::new(&DataKey([7; 32]));
    let of = |purpose, parts: [&str; 2]| hashes.hasher(purpose).add(parts[0]).add(parts[1]).digest();
    assert_eq!(of("a", ["b", "cd"]), of("a", ["b", "cd"]));
    assert_ne!(of("a", ["b", "cd"]), of("a", ["bc", "d"]));
    assert_ne!(of("a", ["b", "cd"]), of("other", ["b", "cd"]));
    assert_ne!(hashes.subject(ProjectId::generate(), "user-1"), hashes.subject(ProjectId::generate(), "user-1"));
}

#[test]
fn a_signature_holds_for_its_message_under_the_published_key() {
    let key = SigningKey::from_seed(&DataKey(random_bytes()));
    let published = public_key::from_pem(&public_key::to_pem(&key.public_key())).unwrap();
    assert!(is_signed_by(&published, b"erased", &key.sign(b"erased")));
    assert!(!is_signed_by(&published, b"kept", &key.sign(b"erased")));
}
