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

/// What the kernel cannot do: the exact pose, held for so many nanoseconds.
#[derive(Clone, Copy)]
pub struct Hold(i32);

impl Hold {
    /// Until the next tick, if anything is moving.
    #[cold]
    fn for_a_tick(animator: Animator) -> Self {
        let is_moving = animator.and_groups().any(|it| it.state() == State::Playing);
        Self(if is_moving { 0 } else { FINAL })
    }
}

impl Segment {
    #[cold]
    pub fn still(animator: Animator, Hold(lasts): Hold) -> Self {
        Self { centre: animator.pose(), lasts, ..Self::default() }
    }

    #[inline]
    pub fn is_last(&self) -> bool {
        self.lasts == FINAL
    }

    /// No branch here depends on which node comes next, which a processor could not predict.
    #[inline(always)]
    pub fn current(animator: Animator) -> Result<Self, Hold> {
        let (record, clock) = (animator.record, animator.clock());
        if !animator.is_plain() || record.playhead.delay_left(clock) > 0 {
            return Err(Hold::for_a_tick(animator));
        }
        let place = record.place(clock);
        let (index, entry) = record.node_ahead(&place).ok_or(Hold(FINAL))?;

        let speed = animator.speed();
        let (entrance, exit) =
            if place.backward { (entry.end, entry.start) } else { (entry.start, entry.end) };
        if place.time == entrance || speed == 0.0 || entry.end - entry.start < SHORTEST_NODE {
            // Exact, which the kernel is not.
            return Err(Hold(if speed == 0.0 { LONGEST } else { 0 }));
        }
        let room = place.time.abs_diff(exit) - 1;
        let lasts = if speed == 1.0 {
            room.min(LONGEST as u64) as i32
        } else {
            // Rounded down: a lane that runs out early is merely set again.
            (room as f64 * (1.0 - 4.0 * f64::EPSILON) / speed) as i32
        };

        let shape = Shape::of(entry.curve.ok_or_else(|| Hold::for_a_tick(animator))?);
        let z_per_nano = (shape.z_end - shape.z_start) * entry.per_nano;
        let z_now = shape.z_start + (place.time - entry.start) as f64 * z_per_nano;
        let pace = if lasts == 0 { 0.0 } else { speed };
        let rate = z_per_nano * if place.backward { -pace } else { pace };

        let [from, to] = record.timeline.keys_around(&record.origin, index);
        let (travel, turn) = (to.position - from.position, to.rotation - from.rotation);
        Ok(Self {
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
        })
    }
}
