//! What a server and its worker say to each other, over the worker's standard input and output.
//!
//! Both are the same build, so none of it has a version.

use std::{io, path::PathBuf};

use arrow::{
    array::RecordBatch,
    error::ArrowError,
    ipc::{reader::StreamReader, writer::StreamWriter},
};
use bytes::Bytes;
use futures::{SinkExt, TryStreamExt};
use playhead_model::{Projects, limits::MIB};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::{FramedRead, FramedWrite, LengthDelimitedCodec};

use crate::sql::{Result, answer::LARGEST_ANSWER, cluster::Cluster, engine::Memory, tally::Counts};

/// The first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    /// Only the binary knows how to open them.
    pub(super) back_ends: serde_json::Value,
    pub(super) memory: Memory,
    pub(super) spill_folder: PathBuf,
    pub(super) cluster: Option<Cluster>,
}

/// Its attachment has a batch for each parameter.
#[derive(Serialize, Deserialize)]
pub(in crate::sql) struct Job {
    pub(in crate::sql) wanted: Wanted,
    pub(in crate::sql) projects: Projects,
    pub(in crate::sql) query: String,
    /// Whether to spill without trying in memory first.
    pub(in crate::sql) is_large: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sql) enum Wanted {
    /// Two empty batches: of the rows, and of the parameters.
    Description,
    /// The columns, and then the rows, as JSON.
    Answer,
    /// At least one batch, from which the columns are known.
    Batches,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// Its attachment is the next part of what the job wants.
    Part,
    /// It may come at any time.
    Counts(Counts),
    End(Result<()>),
}

/// Each message is a frame of JSON, and then a frame with its attachment.
pub(super) struct Sender<W>(FramedWrite<W, LengthDelimitedCodec>);
pub(super) struct Receiver<R>(FramedRead<R, LengthDelimitedCodec>);

fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(LARGEST_ANSWER + MIB).new_codec()
}

impl<W: AsyncWrite + Unpin> Sender<W> {
    pub(super) fn new(pipe: W) -> Self {
        Self(FramedWrite::new(pipe, codec()))
    }

    pub(super) async fn send(&mut self, message: &impl Serialize, attachment: Bytes) -> io::Result<()> {
        let is_large = attachment.len() > MIB;
        self.0.feed(Bytes::from(serde_json::to_vec(message)?)).await?;
        self.0.send(attachment).await?;
        if is_large {
            *self.0.write_buffer_mut() = Default::default();
        }
        Ok(())
    }
}

impl<R: AsyncRead + Unpin> Receiver<R> {
    pub(super) fn new(pipe: R) -> Self {
        Self(FramedRead::new(pipe, codec()))
    }

    /// `None` once the other side has gone.
    pub(super) async fn receive<T: DeserializeOwned>(&mut self) -> Option<(T, Bytes)> {
        let message = serde_json::from_slice(&self.0.try_next().await.ok()??).ok()?;
        let attachment = self.0.try_next().await.ok()??.freeze();
        if attachment.len() > MIB {
            // The buffer would keep its largest size for good.
            *self.0.read_buffer_mut() = self.0.read_buffer()[..].into();
        }
        Some((message, attachment))
    }
}

/// Each batch is an Arrow stream of its own.
pub(in crate::sql) fn pack<'a>(batches: impl IntoIterator<Item = &'a RecordBatch>) -> Result<Bytes, ArrowError> {
    let mut bytes = Vec::new();
    for batch in batches {
        let mut writer = StreamWriter::try_new(&mut bytes, batch.schema_ref())?;
        writer.write(batch)?;
        writer.finish()?;
    }
    Ok(bytes.into())
}

pub(in crate::sql) fn unpack(mut bytes: &[u8]) -> Result<Vec<RecordBatch>, ArrowError> {
    let mut batches = Vec::new();
    while !bytes.is_empty() {
        batches.extend(StreamReader::try_new(&mut bytes, None)?.collect::<Result<Vec<_>, _>>()?);
    }
    Ok(batches)
}
