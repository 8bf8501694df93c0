//! Recognising a retry. Rows hold ids and keyed hashes, never input or a reply.

use playhead_keys::Idempotency;
use playhead_model::Timestamp;

use crate::{
    Refusal, Result,
    db::{Column, Connection, Parameter, sql},
};

/// What an earlier, identical request made.
pub(crate) async fn earlier<Id: Column>(request: &Idempotency, connection: &mut Connection) -> Result<Option<Id>> {
    let row = sql!("SELECT input_hash, entity_id FROM idempotency WHERE key_hash = $1", request.key)
        .optional(connection, |row| Ok((row.get::<String>("input_hash")?, row.get("entity_id")?)))
        .await?;
    match row {
        Some((input, _)) if input != request.input.as_str() => Err(Refusal::IdempotencyConflict.into()),
        row => Ok(row.map(|(_, entity)| entity)),
    }
}

/// Takes the key for `entity`, or gives what an identical request made. A concurrent one is waited for.
pub(crate) async fn claim<Id: Column + Parameter>(
    request: &Idempotency,
    connection: &mut Connection,
    entity: Id,
    now: Timestamp,
) -> Result<Option<Id>> {
    let insert = sql!(
        "INSERT INTO idempotency (key_hash, input_hash, entity_id, created_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
        request.key,
        request.input,
        entity,
        now
    );
    if insert.execute(&mut *connection).await? == 1 { Ok(None) } else { earlier(request, connection).await }
}
