//! The memory allocator.

use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const COLLECT_INTERVAL: Duration = Duration::from_millis(20);
/// mimalloc returns memory only while it is being called, so an idle process would keep all that it has freed.
const TIDY_INTERVAL: Duration = Duration::from_secs(30);
const GROWTH_PART: usize = 8;

#[expect(unsafe_code, reason = "each takes a plain value, and may be called on any thread")]
unsafe extern "C" {
    safe fn mi_collect(force: bool);
    #[cfg(target_env = "gnu")]
    safe fn malloc_trim(kept_bytes: usize) -> std::ffi::c_int;
}

/// mimalloc keeps freed memory for a second, which spares uploads and queries many page faults. Under large uploads
/// that is hundreds of MiB that no budget counts, so past `resident_bytes` it is returned sooner.
///
/// Memory that is in use, as by many connections, may pass that size for hours. Collecting all the while would make
/// every buffer fault again, so it waits until the process has grown by some since the last collection, or is
/// far larger still.
pub(crate) fn return_freed_memory_above(resident_bytes: usize) -> std::io::Result<()> {
    let watch = move || {
        let (mut least, mut tidied_at) = (0, Instant::now());
        loop {
            let now = own_resident_bytes();
            least = least.min(now.unwrap_or_default());
            let allowed = (least + resident_bytes / GROWTH_PART).clamp(resident_bytes, resident_bytes * 14 / 5);
            if now.is_none_or(|now| now > allowed) {
                collect();
                least = own_resident_bytes().unwrap_or_default();
            }
            if tidied_at.elapsed() > TIDY_INTERVAL {
                mi_collect(false);
                tidied_at = Instant::now();
            }
            std::thread::sleep(if now > Some(resident_bytes) { COLLECT_INTERVAL } else { LOOK_INTERVAL });
        }
    };
    std::thread::Builder::new().name("allocator".into()).spawn(watch).map(drop)
}

fn collect() {
    mi_collect(true);
    // zstd and SQLite use the C library's allocator, which keeps what they free for as long as it likes.
    #[cfg(target_env = "gnu")]
    malloc_trim(0);
}

fn own_resident_bytes() -> Option<usize> {
    playhead_runtime::resident_bytes(std::process::id())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn collecting_returns_freed_memory_to_the_system() {
        const BLOCK: usize = 8 << 20;
        let blocks = std::hint::black_box(vec![vec![1_u8; BLOCK]; 16]);
        let held = own_resident_bytes().unwrap();
        assert!(held >= 16 * BLOCK, "{held}");
        drop(blocks);
        collect();
        assert!(own_resident_bytes().unwrap() < held - 8 * BLOCK);
    }
}
