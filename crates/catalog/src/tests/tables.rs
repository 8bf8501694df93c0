//! No table escapes an erasure because somebody forgot it.

use std::collections::BTreeSet;

use playhead_model::{Json, RecordingId, Topic, session::Cause, webhook::WebhookEvent};

use super::{
    fixture::Fixture,
    full_project::{DAY, clean_text},
    tour::sweep,
};
use crate::{
    Exported, Placing, Refusals, Target,
    db::sql,
    erasure::{
        Kind,
        other_tables::{Fate, OTHER_TABLES},
    },
};

fn tables_of_kinds() -> impl Iterator<Item = &'static str> {
    Kind::ALL.iter().flat_map(|kind| kind.rows()).map(|rows| rows.table)
}

async fn with_rows(fixture: &Fixture, tables: &BTreeSet<&'static str>) -> BTreeSet<&'static str> {
    let mut found = BTreeSet::new();
    for table in tables {
        if sql!("SELECT count(*) AS n FROM {table}").count(fixture.catalog.db.reader()).await.unwrap() > 0 {
            found.insert(*table);
        }
    }
    found
}

pub(super) async fn every_table_is_classified_for_erasure(fixture: Fixture) {
    let db = &fixture.catalog.db;
    let query = match db.is_sqlite() {
        true => sql!("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"),
        false => sql!("SELECT CAST(tablename AS TEXT) AS name FROM pg_tables WHERE schemaname = current_schema()"),
    };
    let stored: BTreeSet<String> = query.all(db.reader(), |row| row.get("name")).await.unwrap().into_iter().collect();
    let classified = tables_of_kinds().chain(OTHER_TABLES.iter().map(|(table, _)| *table)).map(String::from).collect();
    assert_eq!(stored, classified, "say in `erasure/kinds.rs` or `erasure/other_tables.rs` what erasure does with it");
}

pub(super) async fn an_erased_project_leaves_rows_only_in_the_tables_that_are_kept(fixture: Fixture) {
    let (catalog, project, act) = (&fixture.catalog, fixture.project.id, fixture.act());
    fixture.configure().await.unwrap();
    fixture.webhook(Some(project), WebhookEvent::ALL).await;
    let full = fixture.full_thread("somebody").await.unwrap();
    fixture.cut(fixture.arrive("a", None).await.unwrap().0).await.unwrap();
    fixture.add_map("1", "a map").await;
    catalog.projects().resolve_error(project, "a group", true, &act).await.unwrap();
    let refusals = Refusals { cause: Cause::Rate, count: 1, last_at: catalog.clock().now() };
    catalog.projects().count_refusals(project, &[refusals]).await.unwrap();
    fixture.begin(Topic::Raw, RecordingId::generate()).await;
    let export = catalog.erasures().begin_export(&Exported::Thread(full.thread.id)).await.unwrap();
    let governance = catalog.governance();
    let (hold, _) = governance
        .place_hold((project, &Target::Project), &clean_text("A case"), Placing::UnlessEmpty, &act)
        .await
        .unwrap();

    let others = OTHER_TABLES.iter().filter(|(_, fate)| *fate != Fate::Kept).map(|(table, _)| *table);
    let erasable = tables_of_kinds().chain(others).collect();
    assert_eq!(with_rows(&fixture, &erasable).await, erasable, "the fixture must fill each of them");

    governance.release_hold(hold.id, &playhead_model::Projects::All, &act).await.unwrap();
    let erasure = catalog.erasures().erase(project, &Target::Project, &act).await.unwrap();
    catalog.erasures().end_export(export).await.unwrap();
    catalog.clock().advance(DAY);
    sweep(&fixture).await.unwrap();
    catalog.erasures().close_erasure(erasure, &Json::parse("{}").unwrap()).await.unwrap();
    assert_eq!(with_rows(&fixture, &erasable).await, BTreeSet::new());
}
