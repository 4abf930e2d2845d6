//! Keys for a motion that is known at every time, as a timeline's is.

use super::{Keys, Value};
use crate::gltf::axes;
use glam::{DQuat, DVec3, Vec3};
use motile_timeline::{Leg, Motion, Pose, Tolerance};
use std::time::Duration;

const INSTANT: Duration = Duration::from_nanos(1);

pub fn fit_places(motion: &impl Motion, end: Duration, metres: f64) -> Keys<DVec3> {
    let place = |pose: Pose| axes::point(pose.position.as_dvec3());
    fit(motion, end, metres, place, |start, allowance| {
        // In allowances from the leg's start, so that no scale is too large or small for `f32`.
        move |pose| Pose::at(((place(pose) - place(start)) / allowance).as_vec3())
    })
}

pub fn fit_turns(motion: &impl Motion, end: Duration, radians: f64) -> Keys<DQuat> {
    let turn = |pose: Pose| axes::turn(pose.rotation.as_dvec3());
    fit(motion, end, radians, turn, |_, _| |pose: Pose| Pose::new(Vec3::ZERO, pose.rotation))
}

/// `view` is given a leg's first pose and allowance, and says what the fitting is to see of a pose.
fn fit<V: Value, View: Fn(Pose) -> Pose>(
    motion: &impl Motion,
    end: Duration,
    tolerance: f64,
    value: impl Fn(Pose) -> V,
    view: impl Fn(Pose, f64) -> View,
) -> Keys<V> {
    let value_at = |time| value(motion.pose_at(time));
    let mut keys = Keys::new(value_at(Duration::ZERO), tolerance);
    let mut start = Duration::ZERO;
    while start < end {
        let (pose, allowance) = (motion.pose_at(start), keys.allowance());
        let seen = Seen { motion, view: view(pose, allowance) };
        // A timeline's angles are not wrapped, so they grow coarse after thousands of turns.
        let grain = 2.0 * f32::EPSILON * seen.pose_at(start).rotation.abs().element_sum();
        let degrees = (allowance.to_degrees() as f32).clamp(f32::MIN_POSITIVE, 90.0).max(grain);
        let leg = Leg::fit(&seen, start..end, Tolerance::new(1.0, degrees).unwrap_or_default());
        if f64::from(grain).to_radians() > allowance {
            keys.error = keys.error.max(f64::from(grain).to_radians() + tolerance);
        }

        let from = keys.last();
        let to = value_at(if leg.ends_in_jump { leg.end - INSTANT } else { leg.end });
        let parts = (to.distance_from(from) / V::reach(tolerance)).ceil();
        for share in (1..parts as u32).map(|part| f64::from(part) / parts) {
            keys.glide(start + (leg.end - start).mul_f64(share), from.toward(to, share));
        }
        keys.jump(leg.end, to, value_at(leg.end));
        start = leg.end;
    }
    keys
}

/// One channel of a motion, so that a turn costs no keys of place, nor a move any of turn.
struct Seen<'a, M, View> {
    motion: &'a M,
    view: View,
}

impl<M: Motion, View: Fn(Pose) -> Pose> Motion for Seen<'_, M, View> {
    fn pose_at(&self, time: Duration) -> Pose {
        (self.view)(self.motion.pose_at(time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        self.motion.corner_after(time)
    }
}
