//! Presents an animator to the physics as a function of time, to drive a kinematic body, a
//! muscle or a servo.

use super::animators::{animator, to_decimal_f64};
use crate::model::Object;
use glam::DVec3;
use motile_math::euler;
use motile_physics::{RestLength, ServoTarget, State};
use motile_timeline::{Animator, Handle, Motion, Pool};
use std::{sync::Arc, time::Duration};

/// The interval of the finite difference that gives the angular velocity. The rounding of `f32`
/// angles then causes an error of about 0.03° a second.
const SPIN_INTERVAL: Duration = Duration::from_millis(1);
const NANOSECOND: Duration = Duration::from_nanos(1);

/// An animator in a pool that is never ticked, so that its pose depends on nothing but the time.
#[derive(Clone)]
pub struct KinematicDriver {
    pool: Arc<Pool>,
    handle: Handle,
    origin_correction: DVec3,
}

impl KinematicDriver {
    pub fn new(pool: &Arc<Pool>, handle: Handle) -> Self {
        Self { pool: Arc::clone(pool), handle, origin_correction: origin_correction(pool, handle) }
    }

    /// A function that gives the next time at which the motion is not smooth, if the animator has
    /// already played for `phase` at time 0.
    pub fn corners(&self, phase: Duration) -> impl Fn(Duration) -> Option<Duration> + use<> {
        let (pool, handle) = (Arc::clone(&self.pool), self.handle);
        move |time| Some(animator(&pool, handle).corner_after(time.saturating_add(phase))? - phase)
    }

    /// The spin of a point has no effect, so it is computed only if `has_surface`.
    pub fn state(&self, time: Duration, has_surface: bool) -> State {
        let animator = animator(&self.pool, self.handle);
        let pose = animator.pose_at(time);
        State::at(animator.position_at(time) + self.origin_correction)
            .with_velocity(animator.velocity_at(time).as_dvec3())
            .with_orientation(pose.rotation.as_dvec3())
            .with_spin(if has_surface { spin(&animator, time) } else { DVec3::ZERO })
    }

    /// The timeline's x.
    pub fn servo_target(&self, time: Duration) -> ServoTarget {
        let animator = animator(&self.pool, self.handle);
        ServoTarget::new(animator.position_at(time).x, animator.velocity_at(time).x.into())
    }

    /// The timeline's x, clamped to 0 where an easing overshoots.
    pub fn rest_length(&self, time: Duration) -> RestLength {
        let animator = animator(&self.pool, self.handle);
        match animator.position_at(time).x + self.origin_correction.x {
            ..0.0 => RestLength::new(0.0, 0.0),
            length => RestLength::new(length, animator.velocity_at(time).x.into()),
        }
    }
}

/// Where a [`KinematicDriver`] of this animator puts `anchor` at time 0. The default is the object's
/// centre of mass.
pub fn initial_point(object: &Object, anchor: Option<DVec3>, pool: &Pool, handle: Handle) -> DVec3 {
    let animator = animator(pool, handle);
    let position = animator.position_at(Duration::ZERO) + origin_correction(pool, handle);
    let rotation = || euler::to_quaternion(animator.pose_at(Duration::ZERO).rotation.as_dvec3());
    object.world_point(anchor, position, rotation)
}

/// The offset from an animator's `f32` origin to the decimal position that the scene gave.
fn origin_correction(pool: &Pool, handle: Handle) -> DVec3 {
    let origin = animator(pool, handle).origin().position;
    to_decimal_f64(origin) - origin.as_dvec3()
}

/// The angular velocity in degrees a second about the world's axes, by a finite difference. The
/// interval ends before the next corner, so that a jump in the angles there does not count as spin.
fn spin(animator: &Animator, time: Duration) -> DVec3 {
    let Some(corner) = animator.corner_after(time) else { return DVec3::ZERO };
    let end = time.saturating_add(SPIN_INTERVAL).min(corner - NANOSECOND);
    let start = end.saturating_sub(SPIN_INTERVAL);
    let [from, to] = [start, end].map(|time| animator.pose_at(time).rotation.as_dvec3());
    if from == to {
        return DVec3::ZERO;
    }
    let rotation = euler::to_quaternion(to) * euler::to_quaternion(from).inverse();
    let shortest = if rotation.w < 0.0 { -rotation } else { rotation };
    shortest.to_scaled_axis().map(f64::to_degrees) / (end - start).as_secs_f64()
}
