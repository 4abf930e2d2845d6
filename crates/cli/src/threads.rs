//! `--threads`. The physics and the CSV writer share rayon's global pool.

use anyhow::Context;
use std::{num::NonZeroUsize, thread};

/// Without a limit the pool starts when it is first needed, which in a small scene is never.
pub fn limit(most: Option<NonZeroUsize>) -> anyhow::Result<()> {
    let Some(most) = most else { return Ok(()) };
    let count = thread::available_parallelism().map_or(most, |cores| cores.min(most));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.get());
    pool.build_global().with_context(|| format!("cannot start {count} threads"))
}
