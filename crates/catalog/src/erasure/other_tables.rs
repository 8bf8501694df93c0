//! What an erasure does with the rows that belong to no [`Kind`](super::Kind), by table.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// Its rows are deleted with their project, by `project_id`.
    WithProject,
    /// Its rows stand for files or bundles. The erasure marks them, a sweep ends them, and the receipt waits for that.
    Swept,
    /// It holds ids, counts, keyed hashes and who acted, and nothing that was recorded or written.
    Kept,
}

pub(crate) const OTHER_TABLES: &[(&str, Fate)] = &[
    // Also those of uploads that were never committed, and so have no recording.
    ("attempts", Fate::WithProject),
    ("policies", Fate::WithProject),
    ("applied_policies", Fate::WithProject),
    ("retention", Fate::WithProject),
    ("holds", Fate::WithProject),
    ("quotas", Fate::WithProject),
    ("recorders", Fate::WithProject),
    ("refusals", Fate::WithProject),
    ("webhooks", Fate::WithProject),
    ("error_groups", Fate::WithProject),
    ("resolved_errors", Fate::WithProject),
    ("releases", Fate::WithProject),
    ("release_files", Fate::WithProject),
    // Each also goes with the last recording that uses it.
    ("shared_files", Fate::WithProject),
    ("shared_file_uses", Fate::WithProject),
    ("decisions", Fate::WithProject),
    ("files", Fate::Swept),
    ("file_rows", Fate::Swept),
    ("blobs", Fate::Swept),
    ("exports", Fate::Swept),
    // An erased project's row loses its name and its origins.
    ("projects", Fate::Kept),
    ("erasures", Fate::Kept),
    ("tombstones", Fate::Kept),
    ("erased_objects", Fate::Kept),
    ("journal", Fate::Kept),
    ("audit", Fate::Kept),
    ("idempotency", Fate::Kept),
    ("access_keys", Fate::Kept),
    ("sessions", Fate::Kept),
    ("provider_sign_ins", Fate::Kept),
    ("master_keys", Fate::Kept),
    ("settings", Fate::Kept),
    ("relay", Fate::Kept),
    ("leases", Fate::Kept),
    ("log_marks", Fate::Kept),
    ("_sqlx_migrations", Fate::Kept),
];

pub(super) fn tables_of_a_project() -> impl Iterator<Item = &'static str> {
    OTHER_TABLES.iter().filter(|(_, fate)| *fate == Fate::WithProject).map(|(table, _)| *table)
}
