//! A session's data key, and the columns that are sealed under it.

use playhead_keys::{Cipher, Purpose};
use playhead_model::{DataKey, Json, SessionKeyId};

use crate::{Catalog, Error, Result, db::Row, deployment::rotation::wrapped_key};

/// Starts each sealed column.
const FORMAT: &str = "1:";

#[derive(Clone, Debug)]
pub(super) struct SessionKey {
    pub(super) id: SessionKeyId,
    pub(super) key: DataKey,
}

impl SessionKey {
    /// Of a row with `key_id`, `master_key_id` and `wrapped_key`.
    pub(super) fn read(row: &Row, catalog: &Catalog) -> Result<Option<Self>> {
        let Some(id) = row.optional::<SessionKeyId>("key_id")? else { return Ok(None) };
        Ok(Some(Self { id, key: catalog.master_keys.unwrap(Purpose::Raw, id.as_bytes(), &wrapped_key(row)?)? }))
    }

    pub(super) fn seal(&self, column: &str, content: &Json) -> String {
        FORMAT.to_owned() + &Cipher::new(&self.key.0).seal(column.as_bytes(), content.as_bytes().into())
    }

    pub(super) fn open(&self, row: &Row, column: &'static str) -> Result<Option<Vec<u8>>> {
        let Some(sealed) = row.optional::<String>(column)? else { return Ok(None) };
        let sealed = sealed.strip_prefix(FORMAT).ok_or(Error::Unreadable(column))?;
        Ok(Some(Cipher::new(&self.key.0).open(column.as_bytes(), sealed).ok_or(playhead_keys::Error::Damaged)?))
    }
}
