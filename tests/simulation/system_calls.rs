//! Replaces the C library's clock, randomness, waiting and disk writes for the threads of a simulation.
//!
//! The server's code, SQLite and Tokio all run as they are. Any other thread gets the real calls.

#![expect(unsafe_code, reason = "each function has the C library's signature, and passes its caller's pointers on")]

use std::{
    cell::Cell,
    ffi::{CStr, OsStr},
    os::unix::ffi::OsStrExt,
    path::PathBuf,
    time::Duration,
};

use libc::{AT_FDCWD, c_char, c_int, c_long, c_uint, c_void, epoll_event, off64_t, size_t, ssize_t, syscall, timespec};

use crate::{disk::Call, machine};

thread_local! {
    static IS_SIMULATED: Cell<bool> = const { Cell::new(false) };
}

/// Call it before the thread makes a hash map, since the first one draws the keys for all.
pub(crate) fn simulate_this_thread() {
    IS_SIMULATED.set(true);
    let _ = std::hash::RandomState::new();
}

/// For the simulation's own work.
pub(crate) fn for_real<T>(work: impl FnOnce() -> T) -> T {
    let was_simulated = IS_SIMULATED.replace(false);
    let outcome = work();
    IS_SIMULATED.set(was_simulated);
    outcome
}

fn on_disk(call: Call, path: impl FnOnce() -> PathBuf, real: impl FnOnce() -> c_long) -> c_long {
    match IS_SIMULATED.get().then(|| for_real(|| machine::disk_call(call, &path()))) {
        Some(Err(code)) => {
            unsafe { *libc::__errno_location() = code };
            -1
        }
        _ => real(),
    }
}

fn path_of(descriptor: c_int) -> PathBuf {
    std::fs::read_link(format!("/proc/self/fd/{descriptor}")).unwrap_or_default()
}

unsafe fn named(path: *const c_char) -> PathBuf {
    OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()).into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn write(file: c_int, bytes: *const c_void, count: size_t) -> ssize_t {
    on_disk(Call::Write(count), || path_of(file), || unsafe { syscall(libc::SYS_write, file, bytes, count) }) as ssize_t
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwrite64(file: c_int, bytes: *const c_void, count: size_t, at: off64_t) -> ssize_t {
    let real = || unsafe { syscall(libc::SYS_pwrite64, file, bytes, count, at) };
    on_disk(Call::Write(count), || path_of(file), real) as ssize_t
}

#[unsafe(no_mangle)]
extern "C" fn ftruncate64(file: c_int, length: off64_t) -> c_int {
    on_disk(Call::Truncate, || path_of(file), || unsafe { syscall(libc::SYS_ftruncate, file, length) }) as c_int
}

#[unsafe(no_mangle)]
extern "C" fn fsync(file: c_int) -> c_int {
    on_disk(Call::Sync, || path_of(file), || unsafe { syscall(libc::SYS_fsync, file) }) as c_int
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(file: c_int) -> c_int {
    fsync(file)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    unsafe { on_disk(Call::Unlink, || named(path), || syscall(libc::SYS_unlinkat, AT_FDCWD, path, 0)) as c_int }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    let real = || unsafe { syscall(libc::SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0) };
    on_disk(Call::Rename, || unsafe { named(to) }, real) as c_int
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: libc::clockid_t, time: *mut timespec) -> c_int {
    if !IS_SIMULATED.get() {
        return unsafe { syscall(libc::SYS_clock_gettime, clock, time) } as c_int;
    }
    let now = machine::now();
    unsafe { *time = timespec { tv_sec: now.as_secs() as i64, tv_nsec: now.subsec_nanos().into() } };
    0
}

/// SQLite sleeps while it waits for a lock.
#[unsafe(no_mangle)]
unsafe extern "C" fn nanosleep(time: *const timespec, left: *mut timespec) -> c_int {
    if !IS_SIMULATED.get() {
        return unsafe { syscall(libc::SYS_nanosleep, time, left) } as c_int;
    }
    let time = unsafe { *time };
    machine::advance(Duration::new(time.tv_sec as u64, time.tv_nsec as u32));
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(bytes: *mut u8, count: size_t, flags: c_uint) -> ssize_t {
    if !IS_SIMULATED.get() || count == 0 {
        return unsafe { syscall(libc::SYS_getrandom, bytes, count, flags) } as ssize_t;
    }
    (0..count).for_each(|place| unsafe { bytes.add(place).write(machine::random_byte()) });
    count as ssize_t
}

/// Tokio comes here when no task can run, with the time until its next timer.
#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_wait(queue: c_int, events: *mut epoll_event, room: c_int, wait_ms: c_int) -> c_int {
    let real =
        |wait_ms: c_int| unsafe { syscall(libc::SYS_epoll_pwait, queue, events, room, wait_ms, 0_usize, 0_usize) };
    if !IS_SIMULATED.get() {
        return real(wait_ms) as c_int;
    }
    let until_timer = u64::try_from(wait_ms).ok().map(Duration::from_millis);
    let stall = machine::run_blocking_work();
    let woken = real(0) as c_int;
    if woken == 0 {
        machine::advance(stall.into_iter().chain(until_timer).min().expect("every task waits for good"));
    }
    woken
}
