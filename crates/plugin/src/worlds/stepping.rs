//! Giving the worlds their share of the server's time.

use super::{Allowance, State, World, Worlds};
use crate::callbacks::Queue;
use crate::host::Host;
use crate::sender::Change;
use motile_scene::{Event, EventKind, Partner, RunError};
use motile_timeline::Handle;
use std::time::Duration;

/// Of each 5 ms tick, for all worlds together.
const TICK_SHARE: Duration = Duration::from_millis(1);
/// For a native that needs one world brought up to now.
const CALL_SHARE: Duration = Duration::from_micros(250);

impl Worlds {
    pub fn step(&mut self, now: Duration, callbacks: &mut Queue, host: &mut dyn Host) {
        let is_running = |world: &World| world.live().is_some_and(|live| live.is_running);
        let count = self.worlds.iter().filter(|it| is_running(&it.1)).count() as u32;
        if count == 0 {
            return;
        }
        let deadline = host.now() + TICK_SHARE;
        // Whoever a long step has crowded out comes first in turn.
        self.worlds.rotate_left(1);
        for (id, world) in self.worlds.iter_mut().filter(|it| is_running(&it.1)) {
            if host.now() >= deadline {
                break;
            }
            let mut allowance = Allowance::new(host, TICK_SHARE / count);
            let result = world.catch_up(now, &mut allowance, callbacks).and_then(|()| {
                world.live_mut().map_or(Ok(()), |live| live.foresee(now, &mut allowance))
            });
            if let Err(error) = result {
                host.log(&format!(
                    "World {id} has stopped: {error}. OA_WorldReset starts it over."
                ));
                world.pause(now);
            }
        }
    }

    /// Hands over the riders of each world that has changed.
    pub fn take_changes(&mut self, mut tell: impl FnMut(Handle, Change)) {
        for (_, world) in &mut self.worlds {
            if let Some(change) = world.change.take() {
                world.riders.iter().for_each(|&rider| tell(rider, change));
            }
        }
    }
}

impl World {
    /// A failure is left for the tick, which meets it again.
    pub fn bring_to(&mut self, now: Duration, callbacks: &mut Queue, host: &dyn Host) {
        let _ = self.catch_up(now, &mut Allowance::new(host, CALL_SHARE), callbacks);
    }

    pub fn pause(&mut self, now: Duration) {
        if let Some(live) = self.live_mut() {
            live.is_running = false;
            live.foresee_afresh(now);
        }
        self.note(Change::Course);
    }

    fn catch_up(
        &mut self,
        now: Duration,
        allowance: &mut Allowance,
        callbacks: &mut Queue,
    ) -> Result<(), RunError> {
        let Self { state: State::Live(live), bodies, links, .. } = self else { return Ok(()) };
        live.catch_up(now, allowance, &mut |event: Event| match event.kind {
            EventKind::Break(link) => callbacks.push_break(links[link]),
            EventKind::Hit { object, partner, speed, .. } => {
                let other = if let Partner::Object(other) = partner { bodies[other] } else { 0 };
                callbacks.push_hit(bodies[object], other, speed as f32);
            }
            _ => {}
        })
    }
}
