//! Animators that are tied to a body or a link by `OA_TieToBody` or `OA_TieToLink`, and their
//! motion.

use super::carrier::{BodyTransform, Carrier, CarrierBinding};
use super::registry::{Tie, WorldRegistry};
use super::shape::origin_state;
use super::track::Track;
use super::world::ScriptWorld;
use crate::error::NativeError;
use crate::pawn::Cell;
use motile_timeline::{Handle, Motion, Pose, Vec3};
use std::time::Duration;

/// A body's spin is measured over this time.
const SPIN_INTERVAL: Duration = Duration::from_millis(5);

impl WorldRegistry {
    /// Ties an animator, which keeps the offset that `pose` has from the body or the link now.
    pub fn tie(
        &mut self,
        handle: Handle,
        (world_id, member): (Cell, Cell),
        mut pose: Pose,
        now: Duration,
    ) -> Result<(), NativeError> {
        self.untie(handle);
        let world = self.get(world_id)?;
        let (carrier, bodies) = match world.links.get(&member) {
            Some(link) => (Carrier::Link([0, 1]), link.bodies),
            None => (Carrier::Body(0), [member; 2]),
        };
        let objects = [world.engaged_object(bodies[0])?, world.engaged_object(bodies[1])?];
        let (time, mut ends) = (world.present.clock.time_at(now), [BodyTransform::default(); 2]);
        for index in 0..2 {
            let Some(body) = world.bodies.get_mut(&bodies[index]) else { continue };
            if body.animators.is_empty() {
                let center = body.shape.center();
                world.prediction.show(bodies[index], objects[index], center, &world.present);
            }
            if body.animators.last() != Some(&handle) {
                body.animators.push(handle);
            }
            ends[index] =
                world.prediction.track(bodies[index]).map_or(ends[index], |it| it.at(time));
        }
        // A script puts the object where it asked for the body, and does not know that was crowded.
        if let Some([wanted, given]) = world.bodies.get(&member).and_then(|body| body.displacement)
            && ends[0].position == given
            && pose.position.distance(wanted) < pose.position.distance(given)
        {
            pose.position += given - wanted;
        }
        let binding = CarrierBinding::new(carrier, pose, |index| ends[index]);
        self.ties.insert(handle, Tie { world: world_id, member, bodies, binding, change: None });
        Ok(())
    }

    pub fn untie(&mut self, handle: Handle) {
        let Some(tie) = self.ties.remove(&handle) else { return };
        let Ok(world) = self.get(tie.world) else { return };
        for id in tie.bodies {
            if let Some(body) = world.bodies.get_mut(&id) {
                body.animators.retain(|&other| other != handle);
                if body.animators.is_empty() {
                    world.prediction.hide(id);
                }
            }
        }
    }

    pub fn has_ties(&self) -> bool {
        !self.ties.is_empty()
    }

    /// `None` if the animator is not tied.
    pub fn tied_motion(&self, handle: Handle) -> Option<TiedMotion<'_>> {
        let tie = self.ties.get(&handle)?;
        let world = self.world(tie.world)?;
        let [first, last] = tie.bodies.map(|body| world.prediction.track(body));
        Some(TiedMotion { world, tie, tracks: [first?, last?] })
    }
}

/// How a body that an animator is tied to turns.
#[derive(Clone, Copy)]
pub struct Spin {
    /// About the world's axes, in degrees for each second on the clock.
    pub velocity: Vec3,
    pub diameter: f32,
    /// It is a sphere, so its orientation does not change its outline.
    pub is_round: bool,
}

/// A tied animator's pose as a function of the animation clock.
#[derive(Clone, Copy)]
pub struct TiedMotion<'a> {
    world: &'a ScriptWorld,
    tie: &'a Tie,
    tracks: [&'a Track; 2],
}

impl TiedMotion<'_> {
    pub fn is_running(&self) -> bool {
        self.world.is_running()
    }

    /// Whether it is tied to a body that has no link or joint.
    pub fn is_loose(&self) -> bool {
        self.world.bodies.get(&self.tie.member).is_some_and(|body| body.attachments.is_empty())
    }

    /// The velocity that players see. It is lower in a slow world, and zero in a paused one.
    pub fn velocity(&self, now: Duration) -> Vec3 {
        let ends = self.tie.bodies.map(|handle| {
            let center = self.world.body(handle).map(|body| body.shape.center());
            origin_state(self.world.state(handle).unwrap_or_default(), center.unwrap_or_default())
        });
        let velocity = self.tie.binding.velocity(ends, self.transforms_at(now));
        (velocity * self.world.pace()).as_vec3()
    }

    /// `None` if it is tied to a link.
    pub fn spin_at(&self, clock: Duration) -> Option<Spin> {
        let shape = &self.world.bodies.get(&self.tie.member)?.shape;
        let [from, to] =
            [clock, clock + SPIN_INTERVAL].map(|it| self.transforms_at(it)(0).orientation);
        let turn = to * from.inverse();
        let radians = (turn * turn.w.signum()).normalize().to_scaled_axis();
        Some(Spin {
            velocity: radians.map(f32::to_degrees) / SPIN_INTERVAL.as_secs_f32(),
            diameter: 2.0 * shape.radius() as f32,
            is_round: shape.is_sphere(),
        })
    }

    /// When the motion ends, or stops being known. `None` at rest, and in a paused world.
    pub fn moves_until(&self, now: Duration) -> Option<Duration> {
        let clock = self.world.present.clock;
        let [first, last] = self.tracks.map(|track| track.moves_until(clock.time_at(now)));
        let end = first.max(last).filter(|_| self.is_running())?;
        Some(clock.clock_at(end)).filter(|&end| end > now)
    }

    /// When a script last changed the motion.
    pub fn changed_at(&self) -> Duration {
        self.world.present.clock.clock_at(self.tracks[0].start.max(self.tracks[1].start))
    }

    fn transforms_at(&self, clock: Duration) -> impl Fn(usize) -> BodyTransform {
        let time = self.world.present.clock.time_at(clock);
        move |index| self.tracks[index].at(time)
    }
}

impl Motion for TiedMotion<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.tie.binding.pose(self.transforms_at(time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        let clock = self.world.present.clock;
        let corners =
            self.tracks.iter().filter_map(|track| track.corner_after(clock.time_at(time)));
        corners.map(|corner| clock.clock_at(corner)).filter(|&corner| corner > time).min()
    }

    fn wraps_angles(&self) -> bool {
        true
    }
}
