//! Durable writes and deletions on the object store.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bytes::Bytes;
use object_store::{ObjectStore, ObjectStoreExt, local::LocalFileSystem};

use crate::Result;

#[derive(Clone)]
pub(crate) struct Store {
    pub(crate) objects: Arc<dyn ObjectStore>,
    root: Arc<PathBuf>,
}

impl Store {
    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let root = folder.canonicalize()?;
        root.parent().into_iter().try_for_each(sync)?;
        Ok(Self { objects: Arc::new(LocalFileSystem::new_with_prefix(&root)?), root: Arc::new(root) })
    }

    /// object_store does not sync a local file. So this does, and each folder on the way to it, any of
    /// which may be new.
    pub(crate) async fn put(&self, path: &str, bytes: Bytes) -> Result<()> {
        self.objects.put(&path.into(), bytes.into()).await?;
        let (root, file) = (self.root.clone(), self.root.join(path));
        blocking(move || file.ancestors().take_while(|path| path.starts_with(&*root)).try_for_each(sync)).await
    }

    /// Also removes what a write that was cut short left behind, which object_store names `path#1` and never lists.
    pub(crate) async fn delete(&self, path: &str) -> Result<()> {
        let (file, staged) = (self.root.join(path), self.root.join(format!("{path}#1")));
        blocking(move || {
            unless_missing(fs::remove_file(&staged))?;
            unless_missing(fs::remove_file(&file))?;
            unless_missing(file.parent().into_iter().try_for_each(sync))
        })
        .await
    }
}

fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

fn unless_missing(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

async fn blocking(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> Result<()> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(io::Error::other)??)
}
