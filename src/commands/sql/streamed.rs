//! Writes an answer as it arrives.

use std::{
    io::{self, IsTerminal, Write},
    pin::pin,
};

use anyhow::{Result, ensure};
use arrow::{
    array::RecordBatch,
    json::{WriterBuilder, writer::LineDelimited},
};
use futures::TryStreamExt;
use parquet::{arrow::ArrowWriter, basic::Compression, file::properties::WriterProperties};
use playhead_model::limits::MIB;

use super::{Format, Runner, csv};
use crate::{output, staged::Staged};

const ROW_GROUP_BYTES: usize = 64 * MIB;

pub(super) async fn write(runner: &Runner, query: &str) -> Result<()> {
    let mut staged = runner.out.as_deref().map(Staged::begin).transpose()?;
    let is_shown = staged.is_none() && io::stdout().is_terminal();
    ensure!(!is_shown || runner.format != Format::Parquet, "Parquet is not for a terminal; give --out FILE");
    let mut send = |bytes: Vec<u8>| match &mut staged {
        Some(staged) => staged.file.write_all(&bytes).map_err(output::Error),
        None if is_shown => {
            String::from_utf8_lossy(&bytes).lines().try_for_each(|it| output::line(&output::printable(it)))
        }
        None => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()).map_err(output::Error),
    };
    let (schema, batches) = runner.client.stream_sql(query, runner.project_id).await?;
    let mut batches = pin!(batches);
    let mut rows = 0;
    let mut parquet = None;
    match runner.format {
        Format::Csv => send(csv::header(&schema).into())?,
        Format::Parquet => parquet = Some(ArrowWriter::try_new(Vec::new(), schema, Some(parquet_properties()))?),
        Format::Jsonl | Format::Table => {}
    }
    while let Some(batch) = batches.try_next().await? {
        rows += batch.num_rows() as u64;
        send(match &mut parquet {
            Some(writer) => writer.write(&batch).map(|()| std::mem::take(writer.inner_mut()))?,
            None if runner.format == Format::Csv => csv::rows(&batch)?.into(),
            None => json_lines(&batch)?,
        })?;
    }
    if let Some(writer) = parquet {
        send(writer.into_inner()?)?;
    }
    if let Some((staged, path)) = staged.zip(runner.out.as_ref()) {
        staged.finish()?;
        output::note(&format!("Wrote {} to {}.", output::counted(rows, "row"), path.display()));
    }
    Ok(())
}

fn json_lines(batch: &RecordBatch) -> Result<Vec<u8>> {
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, LineDelimited>(Vec::new());
    writer.write(batch)?;
    Ok(writer.into_inner())
}

fn parquet_properties() -> WriterProperties {
    let builder = WriterProperties::builder().set_compression(Compression::ZSTD(Default::default()));
    builder.set_max_row_group_bytes(Some(ROW_GROUP_BYTES)).build()
}
