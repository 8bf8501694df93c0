use playhead_catalog::{Covered, Hold, Selection, Tombstone};
use playhead_contract::operations::{
    erasures::{self, Erasure, Stage},
    holds::Placed,
};

use super::{Present, as_it_is};

as_it_is!(audit::AuditEntry { id, at, project_id, action, operation, actor_id, actor_name, target_kind, target_id });
as_it_is!(erasures::Erased { recordings, threads, cleared_threads, assets, archives, packets });
as_it_is!(holds::Covered { threads, recordings, assets, archives });
as_it_is!(holds::Hold { id, project_id, scope, target, reason, author, created_at });
as_it_is!(quotas::Quotas { uploads_per_minute, bytes_per_minute, storage_bytes });
as_it_is!(retention::Due { raw, recordings, assets, archives, packets, threads, held });
as_it_is!(retention::Retention { raw, events, media, threads });

impl Present for (Hold, Covered) {
    type Wire = Placed;

    fn present(self) -> Placed {
        Placed { hold: self.0.present(), covers: self.1.present() }
    }
}

impl Present for Tombstone {
    type Wire = erasures::Tombstone;

    fn present(self) -> Self::Wire {
        let Self { id, project_id, scope, target, requested_by, requested_at, erased } = self;
        Self::Wire { id, project_id, scope, target, requested_by, requested_at, erased: erased.present() }
    }
}

impl Present for Selection {
    type Wire = Erasure;

    fn present(self) -> Erasure {
        let holds = self.holds.present();
        Erasure { tombstone: self.tombstone.present(), state: Stage::Planned, holds, waiting_for: None, receipt: None }
    }
}

impl Present for playhead_catalog::Erasure {
    type Wire = Erasure;

    fn present(self) -> Erasure {
        let Self { tombstone, waiting_for, receipt } = self;
        let state = if receipt.is_some() { Stage::Erased } else { Stage::Erasing };
        Erasure { tombstone: tombstone.present(), state, holds: Vec::new(), waiting_for, receipt }
    }
}
