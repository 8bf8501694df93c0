//! Keeps copies of rows out of a database file's unused space.
//!
//! With `secure_delete`, SQLite zeroes a deleted row. But when it moves rows between pages, it leaves copies in the gap
//! in the middle of a page, and only `VACUUM` removes those. This layer over its file system zeroes the gap whenever a
//! page is written to the main file.

#![expect(unsafe_code, reason = "SQLite's file system is a table of C functions")]

use std::{
    ffi::{CStr, c_int, c_void},
    ptr, slice,
    sync::LazyLock,
};

use rusqlite::{
    Connection,
    ffi::{self, sqlite3_file, sqlite3_io_methods, sqlite3_vfs},
};

use crate::pages::{self, HEADER_BYTES, Header};

const NAME: &CStr = c"blanking";

/// Lies behind the real file's own structure.
#[repr(C)]
struct Methods {
    own: sqlite3_io_methods,
    real: *const sqlite3_io_methods,
}

#[repr(C)]
struct FileSystem {
    own: sqlite3_vfs,
    real: *mut sqlite3_vfs,
}

/// Registers the layer on its first use.
pub(crate) fn file_system() -> &'static CStr {
    static REGISTERED: LazyLock<&CStr> = LazyLock::new(|| {
        // SAFETY: SQLite always has a default file system, and both live as long as the process.
        unsafe {
            let real = ffi::sqlite3_vfs_find(ptr::null());
            let size = (methods_offset(real) + size_of::<Methods>()) as c_int;
            let own = sqlite3_vfs { szOsFile: size, zName: NAME.as_ptr(), xOpen: Some(open), ..*real };
            ffi::sqlite3_vfs_register(Box::into_raw(Box::new(FileSystem { own, real })).cast(), 0);
        }
        NAME
    });
    *REGISTERED
}

/// Reads the whole main file, which must not change meanwhile. It does not while this connection is in a read that began
/// with an empty write-ahead log.
pub fn is_unused_space_blank(connection: &Connection) -> rusqlite::Result<bool> {
    let mut file = ptr::null_mut::<sqlite3_file>();
    // Opening the file again would not do, since closing that would end this process's locks.
    // SAFETY: the connection keeps its main file open, and no other thread uses it.
    unsafe {
        let (database, wanted) = (connection.handle(), ffi::SQLITE_FCNTL_FILE_POINTER);
        check(ffi::sqlite3_file_control(database, c"main".as_ptr(), wanted, (&raw mut file).cast()))?;
        pages::is_blank(|buffer, offset| check(read(file, buffer, offset as i64)))
    }
}

fn check(code: c_int) -> rusqlite::Result<()> {
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None)) }
}

unsafe fn methods_offset(real: *const sqlite3_vfs) -> usize {
    // SAFETY: the caller has it from SQLite.
    (unsafe { (*real).szOsFile } as usize).next_multiple_of(align_of::<Methods>())
}

/// What lies past the file's end reads as zeros.
unsafe fn read(file: *mut sqlite3_file, buffer: &mut [u8], offset: i64) -> c_int {
    // SAFETY: the caller's file is open.
    let code = unsafe {
        (*(*file).pMethods).xRead.expect("every file has it")(
            file,
            buffer.as_mut_ptr().cast(),
            buffer.len() as c_int,
            offset,
        )
    };
    if code == ffi::SQLITE_IOERR_SHORT_READ { ffi::SQLITE_OK } else { code }
}

unsafe extern "C" fn open(
    file_system: *mut sqlite3_vfs,
    name: ffi::sqlite3_filename,
    file: *mut sqlite3_file,
    flags: c_int,
    granted: *mut c_int,
) -> c_int {
    // SAFETY: SQLite passes what was registered, and gives the file the size that was asked for there.
    unsafe {
        let real = (*file_system.cast::<FileSystem>()).real;
        let code = (*real).xOpen.expect("every file system has it")(real, name, file, flags, granted);
        if code == ffi::SQLITE_OK && flags & ffi::SQLITE_OPEN_MAIN_DB != 0 {
            let (methods, real) = (file.byte_add(methods_offset(real)).cast::<Methods>(), (*file).pMethods);
            methods.write(Methods { own: sqlite3_io_methods { xWrite: Some(write), ..*real }, real });
            (*file).pMethods = methods.cast();
        }
        code
    }
}

unsafe extern "C" fn write(file: *mut sqlite3_file, bytes: *const c_void, length: c_int, offset: i64) -> c_int {
    // SAFETY: only `open` puts this function in a file's methods, and SQLite passes `length` bytes.
    unsafe {
        let write = (*(*(*file).pMethods.cast::<Methods>()).real).xWrite.expect("every file has it");
        let (page, mut header) = (slice::from_raw_parts(bytes.cast::<u8>(), length as usize), [0; HEADER_BYTES]);
        match page.first_chunk().filter(|_| offset == 0) {
            Some(own) => header = *own,
            None => match read(file, &mut header, 0) {
                ffi::SQLITE_OK => {}
                code => return code,
            },
        }
        if Header::read(&header).is_none_or(|it| it.page_bytes != page.len()) || offset % i64::from(length) != 0 {
            return write(file, bytes, length, offset);
        }
        let mut blanked = page.to_vec();
        pages::unused(page, offset == 0).for_each(|range| blanked[range].fill(0));
        write(file, blanked.as_ptr().cast(), length, offset)
    }
}
