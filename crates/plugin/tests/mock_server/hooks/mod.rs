//! Hooks on the system calls of the loaded plugin. They give it a fake clock, so that every run is
//! the same, and they count its allocations.

mod thread_state;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

#[cfg(target_os = "linux")]
#[allow(unused_imports, reason = "the fuzzer shares this module")]
pub use platform::with_processor_clock;
pub use platform::{HookedLibrary, load};
pub use thread_state::{count_allocations, run_as_mock, run_as_plugin, set_clock};
