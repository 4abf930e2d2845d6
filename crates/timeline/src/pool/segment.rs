//! What a lane caches: the stretch of one node that lies ahead of an animator.

use super::Animator;
use super::shape::{Family, Shape};
use crate::{Pose, State};

/// Lanes count nanoseconds in 32 bits, so a longer node is cached in stretches of 2.1 s.
pub const LONGEST: i32 = i32::MAX;

/// The kernel's time runs smoothly. In a shorter node, the plain one's whole nanoseconds would show.
const SHORTEST_NODE: u64 = 1 << 24;

/// The `lasts` of a pose that is final. Such a lane has run out as soon as it is set.
const FINAL: i32 = -1;

/// pose = centre + reach · copysign(h(|z|), z), with z = z_last − rate · (nanoseconds left).
#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    /// Nanoseconds from now to the last instant at which it holds.
    pub lasts: i32,
    pub z_last: f32,
    pub rate: f32,
    pub family: Family,
    pub a: f32,
    pub b: f32,
    pub centre: Pose,
    pub reach: Pose,
}

impl Segment {
    fn still(centre: Pose, lasts: i32) -> Self {
        Self { centre, lasts, ..Self::default() }
    }

    #[inline]
    pub fn is_last(&self) -> bool {
        self.lasts == FINAL
    }

    /// For what the kernel cannot do: the pose is worked out afresh on each tick.
    #[cold]
    fn scalar(animator: Animator) -> Self {
        let is_moving = animator.and_groups().any(|it| it.state() == State::Playing);
        Self::still(animator.pose(), if is_moving { 0 } else { FINAL })
    }

    #[inline]
    pub fn current(animator: Animator) -> Self {
        let (record, clock) = (animator.record, animator.clock());
        if !animator.is_plain() || record.playhead.delay_left(clock) > 0 {
            return Self::scalar(animator);
        }
        let place = record.place(clock);
        let Some((index, entry)) = record.node_ahead(&place) else {
            return Self::still(animator.pose(), FINAL);
        };

        let speed = animator.speed();
        let (entrance, exit) =
            if place.backward { (entry.end, entry.start) } else { (entry.start, entry.end) };
        if place.time == entrance || speed == 0.0 || entry.end - entry.start < SHORTEST_NODE {
            // Exact, which the kernel is not.
            return Self::still(animator.pose(), if speed == 0.0 { LONGEST } else { 0 });
        }
        // Rounded down: a lane that runs out early is merely set again.
        let room = (place.time.abs_diff(exit) - 1) as f64 * (1.0 - 4.0 * f64::EPSILON);
        let lasts = if speed == 1.0 { room } else { room / speed } as i32;

        let from = record.timeline.key(&record.origin, index);
        if entry.is_still {
            return Self::still(from, lasts);
        }

        let Some(shape) = Shape::of(&entry.easing) else { return Self::scalar(animator) };
        let z_per_nano = (shape.z_end - shape.z_start) / (entry.end - entry.start) as f64;
        let z_now = shape.z_start + (place.time - entry.start) as f64 * z_per_nano;
        let pace = if lasts == 0 { 0.0 } else { speed };
        let rate = z_per_nano * if place.backward { -pace } else { pace };

        let to = record.timeline.key(&record.origin, index + 1);
        let (travel, turn) = (to.position - from.position, to.rotation - from.rotation);
        Self {
            lasts,
            z_last: (z_now + rate * f64::from(lasts)) as f32,
            rate: rate as f32,
            family: shape.family,
            a: shape.a,
            b: shape.b,
            centre: Pose::new(
                from.position + travel * shape.base,
                from.rotation + turn * shape.base,
            ),
            reach: Pose::new(travel * shape.gain, turn * shape.gain),
        }
    }
}
