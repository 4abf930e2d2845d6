//! Animators that ride on a world's bodies and links.

use super::forecast::FRAME;
use super::frame::{Part, Rider};
use super::{World, Worlds};
use crate::cell::Cell;
use crate::failure::Failure;
use motile_timeline::{Handle, Motion, Pose, Vec3};
use std::time::Duration;

pub struct Tie {
    world: Cell,
    rider: Rider,
}

/// A tied animator's motion.
#[derive(Clone, Copy)]
pub struct Tied<'a> {
    world: &'a World,
    rider: &'a Rider,
}

impl Worlds {
    /// The animator keeps the place beside the part that it has now.
    pub fn tie(
        &mut self,
        handle: Handle,
        id: Cell,
        part: Part,
        pose: Pose,
        now: Duration,
    ) -> Result<(), Failure> {
        self.untie(handle);
        let world = self.get(id)?;
        let rider = Rider::new(part, pose, |index| world.spot(index, now));
        world.riders.push(handle);
        self.ties.insert(handle, Tie { world: id, rider });
        Ok(())
    }

    pub fn untie(&mut self, handle: Handle) {
        if let Some(world) = self.ties.remove(&handle).and_then(|tie| self.get(tie.world).ok()) {
            world.riders.retain(|&it| it != handle);
        }
    }

    pub fn tied(&self, handle: Handle) -> Option<Tied<'_>> {
        let Tie { world, rider } = self.ties.get(&handle)?;
        Some(Tied { world: &self.worlds.iter().find(|it| it.0 == *world)?.1, rider })
    }
}

impl Tied<'_> {
    /// By the clock, so it is less in a world that runs slow, and 0 in one that stands still.
    pub fn velocity(&self, now: Duration) -> Vec3 {
        let velocity = self.world.live().filter(|live| live.is_running).and_then(|live| {
            let velocity = self.rider.velocity(&live.present, live.forecast.at(now))?;
            Some(velocity.as_vec3() * live.forecast.pace(now))
        });
        velocity.unwrap_or_default()
    }

    /// `None` while the world is paused. One that is late stands still for a frame at a time.
    pub fn known_until(&self, now: Duration) -> Option<Duration> {
        let forecast = &self.world.live().filter(|live| live.is_running)?.forecast;
        Some(if forecast.known_until() > now + FRAME / 2 {
            forecast.known_until()
        } else {
            now + FRAME
        })
    }
}

impl Motion for Tied<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.rider.pose(|index| self.world.spot(index, time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        Some(self.world.live()?.forecast.corner_after(time))
    }

    fn wraps_angles(&self) -> bool {
        true
    }
}
