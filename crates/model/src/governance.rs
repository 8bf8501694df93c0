//! The words of the audit trail, of holds and of erasures.

use crate::named_enum;

named_enum! {
    pub enum Action {
        Read = "read",
        Exported = "exported",
        Approved = "approved",
        Rejected = "rejected",
        Held = "held",
        Released = "released",
        Erased = "erased",
        Expired = "expired",
        /// A hold stopped an erasure.
        Blocked = "blocked",
        Configured = "configured",
        /// A point was removed from a thread.
        Edited = "edited",
        /// A share link was made.
        Shared = "shared",
        Unshared = "unshared",
        /// A policy was run over what is stored.
        Applied = "applied",
        /// A key was made.
        Granted = "granted",
        Revoked = "revoked",
        /// A restored catalog was said to have all its holds.
        Confirmed = "confirmed",
    }
}

named_enum! {
    pub enum Audited {
        Project = "project",
        Thread = "thread",
        Recording = "recording",
        Asset = "asset",
        Archive = "archive",
        Subject = "subject",
        Policy = "policy",
        Key = "key",
        Webhook = "webhook",
    }
}

named_enum! {
    /// How much a hold or an erasure is about.
    pub enum Extent {
        Project = "project",
        Thread = "thread",
        Recording = "recording",
        Subject = "subject",
        /// Of the erasure of an image in all its versions, or of a video.
        Asset = "asset",
        /// Of an erasure that the sweeper began.
        Expiry = "expiry",
    }
}

impl Extent {
    pub fn audited(self) -> Audited {
        match self {
            Self::Project | Self::Expiry => Audited::Project,
            Self::Thread => Audited::Thread,
            Self::Recording => Audited::Recording,
            Self::Subject => Audited::Subject,
            Self::Asset => Audited::Asset,
        }
    }
}
