//! Asks for memory ahead of a large scene, since an allocation that fails ends the process.

use std::hint::black_box;

/// Less than this is not worth a call to the system.
const TRIFLE: usize = 16 << 20;

/// What to say if the system would refuse `bytes` more. The block is never touched, so the question
/// takes no time.
pub fn shortage(bytes: usize) -> Option<String> {
    // An allocation that is not used may be optimised away.
    let is_granted = bytes < TRIFLE || black_box(&mut Vec::<u8>::new()).try_reserve(bytes).is_ok();
    (!is_granted).then(|| format!("about {} MB of memory, more than is left", bytes / 1_000_000))
}
