//! The server's own folder. One server holds it at a time, and only its owner can read it.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail};

pub(crate) const ADMIN_KEY: &str = "admin.key";
pub(crate) const CATALOG: &str = "catalog.sqlite";
pub(crate) const LAKE: &str = "lake";
pub(crate) const LOG: &str = "log.sqlite";
pub(crate) const MASTER_KEYS: &str = "master-keys.json";
pub(crate) const NODE_ID: &str = "node.id";
/// An empty folder that is there while a backup is being moved into place.
pub(crate) const RESTORING: &str = "restoring";
/// An empty file that a restore leaves for the next start, if it could not know the later holds and revocations.
pub(crate) const UNCONFIRMED: &str = "unconfirmed";
/// Starts the name of a folder with what a restore has replaced.
pub(crate) const REPLACED: &str = "replaced-";
/// Locked while a server runs, and holds its address.
const LOCK: &str = "server.lock";
/// A command that looks for the server holds the lock for a moment.
const LOCK_TRIES: u32 = 20;
/// With less, ordinary uploads begin to fail.
const LEAST_FREE_BYTES: u64 = 2 << 20;

pub(crate) struct DataFolder {
    root: PathBuf,
    lock: File,
}

impl DataFolder {
    pub(crate) async fn hold(root: &Path) -> Result<Self> {
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(root)?;
            // One that was there before may be open to all. A mounted volume may not be ours to change.
            let _ = fs::set_permissions(root, fs::Permissions::from_mode(0o700));
            File::open(root.join(".."))?.sync_all()?;
            owner_only().truncate(false).open(root.join(LOCK))
        };
        let lock = open()
            .with_context(|| format!("cannot use the data folder {}; choose another with --data", root.display()))?;
        for _ in 0..LOCK_TRIES {
            match lock.try_lock() {
                Ok(()) => return Ok(lock.set_len(0).map(|()| Self { root: root.into(), lock })?),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(25)).await,
                Err(TryLockError::Error(error)) => bail!("cannot lock the data folder {}: {error}", root.display()),
            }
        }
        let address = running_server(root).map(|url| format!(" at {url}")).unwrap_or_default();
        bail!(
            "another server{address} holds the data folder {}; stop it, or choose another folder with --data",
            root.display()
        )
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Lets the commands find this server.
    pub(super) fn announce(&self, url: &str) -> io::Result<()> {
        (&self.lock).write_all(format!("{url}\n").as_bytes())
    }

    /// The file's text, which is made and synced first if there is none.
    pub(super) fn read_or_make(&self, name: &str, make: impl FnOnce() -> String) -> Result<String> {
        let path = self.path(name);
        let staged = self.path(&format!("{name}.new"));
        let read = || {
            if !path.try_exists()? {
                let mut file = owner_only().truncate(true).open(&staged)?;
                file.write_all(make().as_bytes())?;
                file.sync_all()?;
                fs::rename(&staged, &path)?;
                File::open(&self.root)?.sync_all()?;
            }
            fs::read_to_string(&path)
        };
        Ok(read().with_context(|| path.display().to_string())?.trim().into())
    }
}

/// Says what keeps the folder from taking more data, if anything.
pub(crate) fn fault_of(root: &Path) -> Option<&'static str> {
    const FULL: &str = "the data folder's disk is full";
    if rustix::fs::statvfs(root).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
    {
        return Some(FULL);
    }
    // Also a quota, or a file system that has turned read-only.
    match tempfile::tempfile_in(root).and_then(|mut probe| probe.write_all(b"probe")).err()?.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Some(FULL),
        _ => Some("the data folder cannot be written"),
    }
}

/// The address of the server that holds the folder.
pub(crate) fn running_server(root: &Path) -> Option<String> {
    let lock = File::open(root.join(LOCK)).ok()?;
    let is_held = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
    is_held.then(|| io::read_to_string(lock).ok()?.strip_suffix('\n').map(String::from)).flatten()
}

/// The folders with what restores have replaced.
pub(crate) fn set_aside(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(REPLACED))
        .map(|entry| entry.path())
        .collect()
}

pub(crate) fn stored_admin_key(root: &Path) -> Option<String> {
    fs::read_to_string(root.join(ADMIN_KEY)).ok().map(|key| key.trim().into())
}

fn owner_only() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true).create(true).mode(0o600);
    options
}
