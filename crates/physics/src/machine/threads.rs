//! Runs jobs on rayon's threads, or on this one where that is quicker.
//!
//! Results are the same to the last bit for any number of threads if callers keep two rules: how
//! work is cut into jobs depends on the scene alone, and each job writes only to what it was
//! handed. A sum over jobs gives each a slot, and adds the slots up in order afterwards.

/// Does `work` for each of `jobs`, in any order. Jobs are typically zipped `chunks_mut`.
///
/// `nanos` is roughly what they all take on one thread. Brief work never touches rayon, so a small
/// scene starts no thread and allocates nothing.
pub(crate) fn for_each<Job: Send>(
    nanos: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) {
    for_each_with(nanos, jobs, || (), |(), job| work(job));
}

/// The same, with scratch space that a thread keeps from job to job. No result may depend on what
/// an earlier job left there.
pub(crate) fn for_each_with<Job: Send, Scratch>(
    #[cfg_attr(not(feature = "parallel"), expect(unused_variables))] nanos: usize,
    jobs: impl Iterator<Item = Job> + Send,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Job) + Sync,
) {
    #[cfg(feature = "parallel")]
    if let threads @ 2.. = shared::threads_for(nanos) {
        return shared::run(threads, jobs, scratch, work);
    }
    let mut scratch = scratch();
    jobs.for_each(|job| work(&mut scratch, job));
}

#[cfg(feature = "parallel")]
mod shared {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::{Mutex, PoisonError};
    use std::time::{Duration, Instant};

    /// Waking a thread and waiting for it takes some tens of microseconds.
    const LEAST_NANOS_EACH: usize = 50_000;
    const LONGEST_SPIN: Duration = Duration::from_micros(200);

    pub fn threads_for(nanos: usize) -> usize {
        match nanos / LEAST_NANOS_EACH {
            0 | 1 => 1,
            useful => useful.min(rayon::current_num_threads()),
        }
    }

    /// The caller is one of the threads, so work starts while the others wake.
    ///
    /// Each thread begins with its own stretch of the jobs, and only then helps with the others
    /// from their far ends. So pass after pass over the same data finds it in the same core's cache.
    pub fn run<Job: Send, Scratch>(
        threads: usize,
        jobs: impl Iterator<Item = Job>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Job) + Sync,
    ) {
        let mut jobs = Vec::from_iter(jobs.map(Some));
        let length = jobs.len().div_ceil(threads).max(1);
        let stretches =
            Vec::from_iter(jobs.chunks_mut(length).map(|it| Stretch(it.iter_mut().into())));
        let drain = |home: usize| {
            let mut scratch = scratch();
            for (turn, stretch) in
                stretches.iter().cycle().skip(home).take(stretches.len()).enumerate()
            {
                while let Some(job) = stretch.take(turn == 0) {
                    work(&mut scratch, job);
                }
            }
        };
        let helping = AtomicUsize::new(threads - 1);
        rayon::in_place_scope(|scope| {
            for _ in 1..threads {
                scope.spawn(|_| {
                    drain(1 + rayon::current_thread_index().unwrap_or(0) % (threads - 1));
                    helping.fetch_sub(1, Relaxed);
                });
            }
            drain(0);
            // The scope would put this thread to sleep, and waking takes longer than a last job.
            let start = Instant::now();
            while helping.load(Relaxed) > 0 && start.elapsed() < LONGEST_SPIN {
                std::hint::spin_loop();
            }
        });
    }

    /// Each has a cache line to itself.
    #[repr(align(128))]
    struct Stretch<'a, Job>(Mutex<std::slice::IterMut<'a, Option<Job>>>);

    impl<Job> Stretch<'_, Job> {
        fn take(&self, is_own: bool) -> Option<Job> {
            let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if is_own { jobs.next() } else { jobs.next_back() }?.take()
        }
    }
}

/// Runs `test` in a pool of `count` threads. The SIMD level under test does not follow it there.
#[cfg(test)]
pub(crate) fn with_threads<T: Send>(count: usize, test: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(test)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    const LONG: usize = usize::MAX;

    #[test]
    fn every_job_is_done_once() {
        for count in [1, 2, 5] {
            let mut visits = vec![0; 1000];
            let visit = |chunk: &mut [u32]| chunk.iter_mut().for_each(|visits| *visits += 1);
            with_threads(count, || for_each(LONG, visits.chunks_mut(7), visit));
            assert_eq!(visits, [1; 1000]);
        }
    }

    #[test]
    fn brief_work_stays_on_this_thread_and_allocates_nothing() {
        let caller = thread::current().id();
        let counted = allocation_counter::measure(|| {
            for_each(1000, 0..1000, |_| assert_eq!(thread::current().id(), caller));
        });
        assert_eq!(counted.count_total, 0);
    }

    #[test]
    #[cfg(feature = "parallel")]
    fn long_work_is_shared() {
        let threads = std::sync::Mutex::new(0);
        let enlist = || *threads.lock().unwrap() += 1;
        with_threads(3, || for_each_with(LONG, 0..10, enlist, |(), _| ()));
        assert_eq!(threads.into_inner().unwrap(), 3);
    }
}
