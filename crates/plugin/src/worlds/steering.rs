//! Makes a fixed body follow an animator, for `OA_BodyFollow`. The engine is given the animator's
//! motion as short legs, so the body has a velocity, and pushes and carries.

use super::pace::WorldClock;
use motile_physics::{DQuat, DVec3, Error, ObjectId, State, World};
use motile_timeline::{Handle, Leg, Motion, Pool, Pose, Tolerance};
use std::ops::Range;
use std::time::Duration;

/// The velocity changes at the end of each leg. With this tolerance, in metres and degrees, the
/// change is too small to make a load hop.
const TOLERANCE: (f32, f32) = (0.001, 0.1);
const MIN_LEG: Duration = Duration::from_millis(10);
const MAX_LEG: Duration = Duration::from_millis(500);
/// If the animator is further from the body than this, it has jumped, and the body teleports.
const MAX_CATCH_UP_METRES: f64 = 0.25;
const MAX_CATCH_UP_RADIANS: f64 = 0.25;
/// In a slow world a body falls behind its animator, or it would hit too hard. It plays the motion
/// at most this many times as fast as the animator does.
const MAX_CATCH_UP_RATE: f64 = 1.15;
/// The time in which a body reaches an animator that stands still.
const FINAL_LEG: Duration = Duration::from_millis(100);

/// An animator, and where a body is in its coordinates.
#[derive(Clone, Copy)]
pub struct Leader {
    pub animator: Handle,
    position: DVec3,
    rotation: DQuat,
}

impl Leader {
    /// The animator is at `pose`. `offset` is the engine's origin in the game.
    pub fn new(animator: Handle, pose: Pose, body: State, offset: DVec3) -> Self {
        let to_local = pose.quaternion().as_dquat().normalize().inverse();
        let position = to_local * (body.position() + offset - pose.position.as_dvec3());
        Self { animator, position, rotation: to_local * body.quaternion() }
    }

    fn body_pose(&self, pose: Pose, offset: DVec3) -> State {
        let rotation = pose.quaternion().as_dquat().normalize();
        State::at(pose.position.as_dvec3() + rotation * self.position - offset)
            .with_quaternion(rotation * self.rotation)
    }
}

#[derive(Clone)]
pub struct Steering {
    pub body: ObjectId,
    pub leader: Leader,
    /// When the body needs its next leg, in the world's time.
    pub leg_end: Duration,
    /// The latest leg, in the world's time and on the animation clock.
    leg: Option<[Range<Duration>; 2]>,
}

impl Steering {
    pub fn new(body: ObjectId, leader: Leader) -> Self {
        Self { body, leader, leg_end: Duration::ZERO, leg: None }
    }

    /// Makes the body take up the animator's present motion. Call this when that has changed.
    pub fn restart(&mut self) {
        *self = Self::new(self.body, self.leader);
    }

    /// Starts the next leg, if that is due.
    pub fn update(
        &mut self,
        engine: &mut World,
        pool: &Pool,
        (clock, offset): (WorldClock, DVec3),
    ) -> Result<(), Error> {
        let time = engine.time();
        if time < self.leg_end {
            return Ok(());
        }
        let (body, now) = (engine.state(self.body)?, clock.clock_at(time));
        let start = self.leg.take().map_or(now, |[times, played]| {
            let progress = (time - times.start).div_duration_f64(times.end - times.start).min(1.0);
            now.min(played.start + (played.end - played.start).mul_f64(progress))
        });
        self.leg_end = Duration::MAX;
        let Ok(animator) = pool.get(self.leader.animator) else {
            return engine.move_to(self.body, body, FINAL_LEG);
        };

        if animator.moves_until().is_none() && now - start > FINAL_LEG {
            let end = self.leader.body_pose(animator.pose_at(now), offset);
            return engine.move_to(self.body, end, now - start);
        }
        let from = self.leader.body_pose(animator.pose_at(start), offset);
        if from.position().distance(body.position()) > MAX_CATCH_UP_METRES
            || from.quaternion().angle_between(body.quaternion()) > MAX_CATCH_UP_RADIANS
        {
            engine.move_to(self.body, from, Duration::ZERO)?;
        }
        let Some(until) = animator.moves_until().filter(|&until| until > start) else {
            return engine.move_to(self.body, from, FINAL_LEG);
        };
        let tolerance = Tolerance::new(TOLERANCE.0, TOLERANCE.1).unwrap_or_default();
        let mut leg = Leg::fit(&animator, start..until.min(start + MAX_LEG), tolerance);
        if leg.end < start + MIN_LEG && !leg.ends_in_jump {
            leg = Leg::chord(&animator, start..start + MIN_LEG, tolerance);
        }
        // A very fast loop must not make the world take ever shorter steps.
        let shortest = leg.end.saturating_sub(start).div_f64(MAX_CATCH_UP_RATE).max(MIN_LEG / 10);
        self.leg_end = clock.time_at(leg.end).max(time + shortest);
        self.leg = Some([time..self.leg_end, start..leg.end.max(start)]);
        engine.move_to(self.body, self.leader.body_pose(leg.to, offset), self.leg_end - time)
    }
}
