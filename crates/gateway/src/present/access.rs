use playhead_catalog::AccessKey;
use playhead_contract::operations::keys::{Key, scopes_of};
use playhead_model::{Grant, Projects};

use super::{Present, as_it_is};

as_it_is!(shares::Share { id, project_id, thread_id, author, created_at, expires_at });

impl Present for AccessKey {
    type Wire = Key;

    fn present(self) -> Key {
        let AccessKey { id, name, grant, projects, created_at, expires_at, revoked_at } = self;
        let role = if let Grant::Role(role) = grant { Some(role) } else { None };
        let project_ids = if let Projects::Only(ids) = projects { Some(ids) } else { None };
        Key { id, name, role, scopes: scopes_of(&grant), project_ids, created_at, expires_at, revoked_at }
    }
}
