//! Lets DataFusion's scans read through the lake, so that a file's footer is read and kept once.

use std::{fmt, ops::Range, sync::Arc};

use bytes::Bytes;
use datafusion::{
    common::internal_datafusion_err,
    datasource::{
        listing::PartitionedFile,
        physical_plan::{ParquetFileMetrics, ParquetFileReaderFactory},
    },
    error::Result,
    parquet::{
        arrow::{arrow_reader::ArrowReaderOptions, async_reader::AsyncFileReader},
        errors::ParquetError,
        file::metadata::ParquetMetaData,
    },
    physical_plan::metrics::ExecutionPlanMetricsSet,
};
use futures::{FutureExt, future::BoxFuture};
use playhead_catalog::StoredFile;
use playhead_lake::Lake;

/// Each file of a scan carries its [`StoredFile`] as an extension.
pub(super) struct LakeFiles(pub(super) Lake);

struct Reader {
    lake: Lake,
    file: StoredFile,
    metrics: ParquetFileMetrics,
}

impl fmt::Debug for LakeFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LakeFiles")
    }
}

impl ParquetFileReaderFactory for LakeFiles {
    fn create_reader(
        &self,
        partition: usize,
        listed: PartitionedFile,
        _: Option<usize>,
        metrics: &ExecutionPlanMetricsSet,
    ) -> Result<Box<dyn AsyncFileReader + Send>> {
        let file =
            listed.extension::<StoredFile>().ok_or_else(|| internal_datafusion_err!("a file is not the lake's"))?;
        let metrics = ParquetFileMetrics::new(partition, &file.path, metrics);
        Ok(Box::new(Reader { lake: self.0.clone(), file: file.clone(), metrics }))
    }
}

impl AsyncFileReader for Reader {
    fn get_bytes(&mut self, range: Range<u64>) -> BoxFuture<'_, Result<Bytes, ParquetError>> {
        self.get_byte_ranges(vec![range]).map(|parts| Ok(parts?.pop().unwrap_or_default())).boxed()
    }

    fn get_byte_ranges(&mut self, ranges: Vec<Range<u64>>) -> BoxFuture<'_, Result<Vec<Bytes>, ParquetError>> {
        self.metrics.bytes_scanned.add(ranges.iter().map(|range| (range.end - range.start) as usize).sum());
        let fetch = async move { self.lake.fetch(&self.file, &ranges).await };
        fetch.map(|parts| parts.map_err(of_lake)).boxed()
    }

    fn get_metadata<'a>(
        &'a mut self,
        _: Option<&'a ArrowReaderOptions>,
    ) -> BoxFuture<'a, Result<Arc<ParquetMetaData>, ParquetError>> {
        async { Ok(self.lake.open_file(&self.file).await.map_err(of_lake)?.metadata().clone()) }.boxed()
    }
}

fn of_lake(error: playhead_lake::Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}
