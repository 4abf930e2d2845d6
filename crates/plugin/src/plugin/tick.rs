//! One server tick: [`Plugin::begin_tick`], then the scripts' callbacks, then [`Plugin::end_tick`].
//!
//! `ffi` runs the callbacks between the two, because the plugin must not be borrowed while Pawn
//! code runs.

use super::state::Plugin;
use crate::host::Host;
use crate::pawn::Callback;
use crate::worlds::Surroundings;

impl Plugin {
    /// Advances all motion and replicates it, so that callbacks find every entity in place.
    pub fn begin_tick(&mut self, host: &mut dyn Host) {
        let start = host.now();
        self.epoch.get_or_insert(start);
        if std::mem::take(&mut self.must_validate_targets) {
            self.lose_targets_if(|target| !host.exists(target));
        }
        self.script_arrivals.clear();

        self.advance_timelines(host);
        self.advance_worlds(host);
        self.replicator.update_interest(&self.motion, host);
        self.replicate(host);

        if self.callbacks.has_overflowed && !std::mem::replace(&mut self.has_logged_overflow, true)
        {
            host.log("Over a million callbacks were due in one tick, and some node, loop and event ones were dropped. Lower the speeds, or lengthen the timelines.");
        }
        self.begin_tick_time = host.now() - start;
    }

    /// The next callback whose animator, body, link or joint still exists.
    pub fn next_callback(&mut self) -> Option<Callback> {
        std::iter::from_fn(|| self.callbacks.pop()).find(|callback| {
            match callback.is_from_world() {
                true => self.motion.worlds.has_member(callback.subject),
                false => self.animators.get(callback.subject).is_ok(),
            }
        })
    }

    /// Replicates what the callbacks have started, so that a chain of animations has no gap.
    pub fn end_tick(&mut self, host: &mut dyn Host) {
        let start = host.now();
        self.replicate(host);
        self.replicator.record_tick_time(self.begin_tick_time + (host.now() - start), host);
        self.is_clock_current = false;
    }

    /// Advances the animation clock for the first native that is called between two ticks.
    pub fn sync_clock(&mut self, host: &mut dyn Host) {
        if !self.is_clock_current {
            self.advance_timelines(host);
        }
    }

    /// Advances the animation clock to the host's time, and queues the callbacks of the timelines'
    /// events.
    fn advance_timelines(&mut self, host: &mut dyn Host) {
        let Some(epoch) = self.epoch else { return };
        self.is_clock_current = true;
        let elapsed = host.now().saturating_sub(epoch + self.motion.clock());
        let events = self.motion.pool.advance(elapsed);
        if self.callbacks.defined.contains(&true) {
            for event in events {
                self.callbacks.push(event, |handle| self.animators.id_of(handle));
            }
        }
    }

    fn advance_worlds(&mut self, host: &mut dyn Host) {
        for body in self.motion.worlds.poll_pushers(self.motion.clock(), host) {
            self.destroy_world_or_member(body);
        }
        let surroundings = Surroundings { map: &self.map, pool: &self.motion.pool };
        self.motion.worlds.step(surroundings, &mut self.callbacks, host);
        self.motion.worlds.drain_changes(&mut self.pending_changes);
    }

    fn replicate(&mut self, host: &mut dyn Host) {
        while let Some((handle, change)) = self.pending_changes.pop() {
            self.report_change(handle, change, host);
        }
        self.replicator.send_due(&self.motion, host);
        self.handle_replication_events();
    }
}
