//! The signed statement that an erasure is done.
//!
//! The signature is over the other fields as compact JSON with sorted keys, so a receipt may be reformatted.

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_catalog::Tombstone;
use playhead_keys::SigningKey;
use playhead_model::{
    Json, Timestamp,
    json::{self, Tape},
};
use serde_json::{Value, json};

use super::{Eraser, inspection::StoreReport};

const KIND: &str = "erasure_receipt";
const FORMAT_VERSION: u32 = 1;
const NOT_REACHED: [&str; 4] = [
    "copies that were downloaded",
    "backups of the catalog and of the object store",
    "a store's own soft-deleted objects, replicas and snapshots, and free blocks of disks",
    "sealed frames in the log, which a backup of the catalog opens together with the master keys",
];
const NOT_REACHED_ON_POSTGRES: &str = "PostgreSQL's dead rows, write-ahead log and replicas";
const NOT_REACHED_AFTER_RESTORE: &str = "the earlier catalog and lake that a restore has set aside in the data folder";
const NOT_REACHED_ON_BALLISTA: &str = "shuffle files of queries on Ballista: a running executor deletes them within \
    6 minutes of the query's end, and a stopped one when it starts";

impl Eraser {
    pub(super) async fn not_reached(&self) -> playhead_catalog::Result<Vec<&'static str>> {
        let mut places = NOT_REACHED.to_vec();
        places.extend((!self.governance.is_embedded()).then_some(NOT_REACHED_ON_POSTGRES));
        places.extend(self.erasures.had_distributed_sql().await?.then_some(NOT_REACHED_ON_BALLISTA));
        places.extend(self.set_aside.iter().any(|it| it.exists()).then_some(NOT_REACHED_AFTER_RESTORE));
        Ok(places)
    }
}

pub(super) fn signed(
    erasure: &Tombstone,
    stores: &[StoreReport],
    not_reached: &[&str],
    now: Timestamp,
    key: &SigningKey,
) -> Json {
    let mut receipt = json!({"schemaVersion": FORMAT_VERSION, "kind": KIND, "state": "erased"});
    let ending = json!({"issuedAt": now, "stores": stores, "notReached": not_reached});
    for (name, value) in [json!(erasure), ending].iter().filter_map(Value::as_object).flatten() {
        receipt[name] = value.clone();
    }
    receipt["signature"] = BASE64_STANDARD.encode(key.sign(&canonical(receipt.clone()))).into();
    Json::of(&receipt)
}

/// What was signed, and the signature. `None` if this is no receipt.
pub(crate) fn split(text: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut receipt: Value = serde_json::from_slice(text).ok()?;
    // Of a repeated key, only the last would be checked, and a person would read the first.
    if repeats_a_key(Json::parse(text.to_vec()).ok()?.read(&mut Tape::default())) {
        return None;
    }
    let signature = receipt.as_object_mut()?.remove("signature")?;
    let signature = BASE64_STANDARD.decode(signature.as_str()?).ok()?;
    (receipt["kind"] == KIND).then(|| (canonical(receipt), signature))
}

fn repeats_a_key(value: json::Value<'_>) -> bool {
    let mut keys = std::collections::HashSet::new();
    value.entries().any(|(key, inner)| !keys.insert(key.as_str()) || repeats_a_key(inner))
        || value.items().any(repeats_a_key)
}

fn canonical(mut receipt: Value) -> Vec<u8> {
    receipt.sort_all_objects();
    receipt.to_string().into()
}

#[cfg(test)]
mod tests {
    use playhead_keys::is_signed_by;
    use playhead_model::{DataKey, ErasureId, Extent, ProjectId};

    use super::*;

    fn key() -> SigningKey {
        SigningKey::from_seed(&DataKey([7; 32]))
    }

    fn receipt() -> String {
        let erasure = Tombstone {
            id: ErasureId::generate(),
            project_id: ProjectId::generate(),
            scope: Extent::Thread,
            target: "a thread".into(),
            requested_by: None,
            requested_at: Timestamp(0),
            erased: Default::default(),
        };
        signed(&erasure, &[], &NOT_REACHED, Timestamp(1), &key()).as_str().into()
    }

    fn is_genuine(receipt: &str) -> bool {
        split(receipt.as_bytes())
            .is_some_and(|(signed, signature)| is_signed_by(&key().public_key(), &signed, &signature))
    }

    #[test]
    fn a_receipt_stays_genuine_when_it_is_reformatted() {
        assert!(is_genuine(&format!("{:#}", serde_json::from_str::<Value>(&receipt()).unwrap())));
    }

    #[test]
    fn a_changed_or_repeated_field_is_noticed() {
        assert!(!is_genuine(&receipt().replace("a thread", "another thread")));
        assert!(!is_genuine(&receipt().replacen('{', r#"{"target":"another thread","#, 1)));
    }
}
