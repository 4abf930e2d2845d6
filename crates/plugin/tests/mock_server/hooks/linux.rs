//! Hooks for Linux, by symbol interposition: the dynamic linker binds the plugin to these functions
//! of the test executable, and not to the C library's.

use super::thread_state::{CLOCK, record_allocation};
use libc::{c_int, c_void, clockid_t, size_t};
use libloading::Library;
use std::{cell::Cell, path::Path, time::Duration};

pub struct HookedLibrary {
    pub library: Library,
}

pub fn load(path: &Path) -> HookedLibrary {
    HookedLibrary { library: unsafe { Library::new(path) }.unwrap() }
}

thread_local! {
    /// The processor time at which [`with_processor_clock`] began.
    static PROCESSOR_START: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Runs `work` while the fake clock advances with this thread's processor time, and returns that
/// time. The caller must then advance the clock by at least as much.
pub fn with_processor_clock(work: impl FnOnce()) -> Duration {
    let start = read_real_clock(libc::CLOCK_THREAD_CPUTIME_ID);
    PROCESSOR_START.set(Some(start));
    work();
    PROCESSOR_START.set(None);
    read_real_clock(libc::CLOCK_THREAD_CPUTIME_ID) - start
}

fn read_real_clock(clock: clockid_t) -> Duration {
    let mut time: libc::timespec = unsafe { std::mem::zeroed() };
    unsafe { libc::syscall(libc::SYS_clock_gettime, clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Returns the fake time for the monotonic clock, and the real time for any other.
fn read_clock(clock: clockid_t) -> Duration {
    let Some(fake) = CLOCK.get().filter(|_| clock == libc::CLOCK_MONOTONIC) else {
        return read_real_clock(clock);
    };
    let spent = |start| read_real_clock(libc::CLOCK_THREAD_CPUTIME_ID) - start;
    fake + PROCESSOR_START.get().map(spent).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn clock_gettime(clock: clockid_t, time: &mut libc::timespec) -> c_int {
    let now = read_clock(clock);
    (time.tv_sec, time.tv_nsec) = (now.as_secs() as _, now.subsec_nanos() as _);
    0
}

#[cfg(target_pointer_width = "32")]
#[unsafe(no_mangle)]
unsafe extern "C" fn __clock_gettime64(clock: clockid_t, time: *mut [i64; 2]) -> c_int {
    let now = read_clock(clock);
    unsafe { time.write_unaligned([now.as_secs() as i64, now.subsec_nanos().into()]) };
    0
}

unsafe extern "C" {
    fn __libc_malloc(size: size_t) -> *mut c_void;
    fn __libc_calloc(count: size_t, size: size_t) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: size_t) -> *mut c_void;
    fn __libc_memalign(alignment: size_t, size: size_t) -> *mut c_void;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: size_t) -> *mut c_void {
    record_allocation(unsafe { __libc_malloc(size) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: size_t, size: size_t) -> *mut c_void {
    record_allocation(unsafe { __libc_calloc(count, size) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: size_t) -> *mut c_void {
    record_allocation(unsafe { __libc_realloc(block, size) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(
    block: &mut *mut c_void,
    alignment: size_t,
    size: size_t,
) -> c_int {
    *block = record_allocation(unsafe { __libc_memalign(alignment, size) });
    if block.is_null() { libc::ENOMEM } else { 0 }
}
