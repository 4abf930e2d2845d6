//! The true motion of an animator, whether that comes from its timeline, its groups or a physics
//! world.

use crate::worlds::{Spin, TiedMotion, WorldRegistry};
use motile_timeline::{Animator, Handle, Motion, Pool, Pose, State, Vec3};
use std::time::Duration;

/// A camera with no look-at node looks at a point this far ahead. It is far enough that the
/// camera's own travel hardly changes the direction.
const DEFAULT_LOOK_AT_DISTANCE: f32 = 1000.0;

/// A timeline that takes more seconds than this does not count as a loop.
const MAX_LOOP_PERIOD: f64 = 1e6;

/// All that can move an animator.
#[derive(Default)]
pub struct MotionSources {
    pub pool: Pool,
    pub worlds: WorldRegistry,
}

impl MotionSources {
    /// The animation clock. It starts at the first tick, and advances only at the start of a tick
    /// and at the first native between two ticks.
    pub fn clock(&self) -> Duration {
        self.pool.clock()
    }

    /// The animator's exact pose now.
    pub fn pose(&self, handle: Handle) -> Option<Pose> {
        Some(self.trajectory(handle)?.pose_at(self.clock()))
    }

    pub fn trajectory(&self, handle: Handle) -> Option<Trajectory<'_>> {
        let animator = self.pool.get(handle).ok()?;
        let source = (self.worlds.tied_motion(handle))
            .map_or(MotionSource::Timeline(animator), MotionSource::World);
        Some(Trajectory { pool: &self.pool, source, projection: Projection::Identity })
    }

    pub fn is_moving(&self, handle: Handle) -> bool {
        self.trajectory(handle).is_some_and(|it| it.moves_until(self.clock()).is_some())
    }
}

/// An animator's pose as a function of the animation clock, as far ahead as that is known.
#[derive(Clone, Copy)]
pub struct Trajectory<'a> {
    pool: &'a Pool,
    source: MotionSource<'a>,
    projection: Projection,
}

#[derive(Clone, Copy)]
enum MotionSource<'a> {
    Timeline(Animator<'a>),
    World(TiedMotion<'a>),
}

/// What a [`Trajectory`] returns for each pose.
#[derive(Clone, Copy)]
pub enum Projection {
    Identity,
    /// If the motion's angles wrap around, the equivalent Euler angles that are nearest to these.
    AnglesNear(Vec3),
    /// The position, with no rotation.
    Position,
    /// A camera's position, with no rotation.
    CameraEye,
    /// The point that a camera looks at, as a position with no rotation.
    CameraLookAt,
}

impl Trajectory<'_> {
    pub fn projected(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// When the motion ends, or stops being known. `None` if the animator is not moving.
    pub fn moves_until(&self, now: Duration) -> Option<Duration> {
        match self.source {
            MotionSource::Timeline(animator) => animator.moves_until(),
            MotionSource::World(tied) => tied.moves_until(now),
        }
    }

    /// Whether it comes from a live world, which may revise it at any time.
    pub fn is_live(&self) -> bool {
        matches!(self.source, MotionSource::World(_))
    }

    /// The spin of the body that it follows. `None` if there is none, or it has no rotation.
    pub fn spin_at(&self, time: Duration) -> Option<Spin> {
        match (self.source, self.projection) {
            (MotionSource::World(tied), Projection::Identity | Projection::AnglesNear(_)) => {
                tied.spin_at(time)
            }
            _ => None,
        }
    }

    /// The longest loop period among the animator and its groups. `None` unless all of those that
    /// are playing have started, and loop for ever.
    pub fn loop_period(&self) -> Option<Duration> {
        let MotionSource::Timeline(animator) = self.source else { return None };
        let ancestors =
            std::iter::successors(Some(animator), |part| self.pool.get(part.group()?).ok());
        let mut playing = ancestors.filter(|it| it.state() == State::Playing);
        playing.try_fold(Duration::ZERO, |longest, animator| {
            let seconds = animator.timeline().duration().as_secs_f64() / animator.speed();
            let is_looping = animator.finish_time().is_none() && !animator.time().is_zero();
            (is_looping && seconds < MAX_LOOP_PERIOD)
                .then(|| longest.max(Duration::from_secs_f64(seconds)))
        })
    }

    /// A start delay also holds back the nodes at time 0. Meanwhile a camera is shown in the pose
    /// that those nodes will give it. `None` outside such a delay.
    fn pose_during_delay(&self, time: Duration) -> Option<Pose> {
        let MotionSource::Timeline(animator) = self.source else { return None };
        let delay = animator.delay_left();
        let is_delayed = !delay.is_zero() && time < self.pool.clock() + delay;
        (is_delayed && animator.group().is_none())
            .then(|| animator.timeline().sample(animator.origin(), animator.time()))
    }

    fn motion(&self) -> &dyn Motion {
        match &self.source {
            MotionSource::Timeline(animator) => animator,
            MotionSource::World(tied) => tied,
        }
    }
}

impl Motion for Trajectory<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        let pose = self.motion().pose_at(time);
        match self.projection {
            Projection::AnglesNear(angles) if self.wraps_angles() => pose.spelled_near(angles),
            Projection::Identity | Projection::AnglesNear(_) => pose,
            Projection::Position => Pose::at(pose.position),
            Projection::CameraEye => {
                Pose::at(self.pose_during_delay(time).unwrap_or(pose).position)
            }
            Projection::CameraLookAt => {
                let look_target = match self.source {
                    MotionSource::Timeline(animator) => animator.look_target_at(time),
                    MotionSource::World(_) => None,
                };
                let ahead = |pose: Pose| {
                    pose.position + pose.quaternion() * Vec3::Y * DEFAULT_LOOK_AT_DISTANCE
                };
                let point = self.pose_during_delay(time).map(ahead).or(look_target);
                Pose::at(point.unwrap_or_else(|| ahead(pose)))
            }
        }
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        self.motion().corner_after(time)
    }

    fn wraps_angles(&self) -> bool {
        self.motion().wraps_angles()
    }
}
