//! The memory allocator.

use std::ffi::{c_int, c_long};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay`, which the bindings leave out.
const PURGE_DELAY: c_int = 15;

#[expect(unsafe_code, reason = "they take plain numbers, and mimalloc checks the option's range")]
unsafe extern "C" {
    safe fn mi_option_set_default(option: c_int, value: c_long);
    #[cfg(test)]
    safe fn mi_option_get(option: c_int) -> c_long;
}

/// mimalloc keeps freed memory for a second, which under large uploads is hundreds of MiB that no budget counts.
/// Much less than a tenth of that has uploads spend their time on page faults.
/// Call it before there are threads. `MIMALLOC_PURGE_DELAY` still wins.
pub(crate) fn return_freed_memory_soon() {
    mi_option_set_default(PURGE_DELAY, 100);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_option_is_the_one_that_mimalloc_sets_to_a_second() {
        assert_eq!(mi_option_get(PURGE_DELAY), 1000);
        return_freed_memory_soon();
        assert_eq!(mi_option_get(PURGE_DELAY), 100);
    }
}
