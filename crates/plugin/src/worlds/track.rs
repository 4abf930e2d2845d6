//! The recent past and the expected future of one body, in the world's time.
//!
//! A track is a list of samples, and a *tail* that extrapolates from the last one. The samples come
//! from a simulation that runs ahead. If there is no time for that, the tail stands in for them, and
//! is corrected whenever the body leaves it. That is plain dead reckoning.

use super::carrier::BodyTransform;
use super::shape::origin_state;
use super::simulation::FRAME_INTERVAL;
use motile_physics::{DVec3, State};
use motile_timeline::{Quat, Vec3};
use std::collections::VecDeque;
use std::time::Duration;

/// Legs may be fitted this far ahead, even where there is only the tail.
pub const MIN_LOOKAHEAD: Duration = Duration::from_millis(250);
/// A tail is renewed after this long, and stops extrapolating after twice as long.
const MAX_TAIL_AGE: Duration = Duration::from_millis(500);
/// A body within this distance and angle of its track confirms it. The angle grows with the spin.
const MATCH_METRES: f32 = 0.002;
const MATCH_DEGREES: f32 = 0.2;
const MATCH_SPIN_SECONDS: f32 = 0.001;
/// A track at rest stays so until the body is this far from it.
const REST_METRES: f32 = 0.001;
const REST_DEGREES: f32 = 0.1;
/// Below this speed in m/s, and this spin in rad/s, a body stands still.
const STILL_SPEED: f32 = 1e-4;
const STILL_SPIN: f32 = 1e-3;
/// A larger acceleration, in m/s², is an impact, and does not last.
const MAX_LASTING_ACCELERATION: f32 = 30.0;
/// The smallest change of velocity between two frames that makes a corner, in m/s.
const MIN_IMPACT: f32 = 0.5;
/// This keeps an extrapolated position finite.
const MAX_RATE: f64 = 1e9;

#[derive(Clone, Copy)]
struct Sample {
    time: Duration,
    transform: BodyTransform,
    /// The velocity changes abruptly here.
    is_corner: bool,
}

#[derive(Clone, Copy, Default)]
struct Rates {
    velocity: Vec3,
    acceleration: Vec3,
    /// In radians a second.
    spin: Vec3,
}

/// Where a state comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Present,
    /// Legs may have been fitted up to `exposed_until`.
    Future {
        exposed_until: Duration,
    },
}

pub struct Track {
    /// When the body was tied, or a script last moved it.
    pub start: Duration,
    /// It is sorted, and never empty.
    samples: VecDeque<Sample>,
    /// `None` if the body rests after the last sample.
    tail: Option<Rates>,
    /// The latest state that was recorded, whether or not that changed the track.
    observed: (Duration, Rates),
    /// The body's centre of mass, and the engine's origin in the game.
    center: DVec3,
    offset: DVec3,
}

impl Track {
    pub fn new(time: Duration, state: &State, center: DVec3, offset: DVec3) -> Self {
        let observed = (time, Rates::default());
        let mut track =
            Self { start: time, samples: VecDeque::new(), tail: None, observed, center, offset };
        let rates = track.observe(time, state);
        track.push(time, BodyTransform::new(state, offset), rates);
        track
    }

    /// Adds a state, and returns whether that has changed any motion that legs may be fitted to.
    pub fn record(&mut self, time: Duration, state: &State, source: Source) -> bool {
        let before = self.observed;
        let (transform, rates) =
            (BodyTransform::new(state, self.offset), self.observe(time, state));
        let last = self.last();
        let was_resting = self.rests_at(time);
        if was_resting && transform.is_near(last.transform, REST_METRES, REST_DEGREES) {
            return false;
        }
        let degrees =
            MATCH_DEGREES + self.observed.1.spin.length().to_degrees() * MATCH_SPIN_SECONDS;
        let matches = !was_resting && transform.is_near(self.at(time), MATCH_METRES, degrees);
        let tail_holds =
            source == Source::Present && rates.is_some() && time < last.time + MAX_TAIL_AGE;
        if matches && (time <= last.time || tail_holds) {
            return false;
        }

        let previous = time.saturating_sub(FRAME_INTERVAL);
        let at_previous = self.at(previous);
        self.samples.truncate(self.samples.partition_point(|it| it.time < time));
        if self.samples.back().is_none_or(|it| it.time < previous) && previous < time {
            let sample = Sample { time: previous, transform: at_previous, is_corner: was_resting };
            self.samples.push_back(sample);
        }
        if before.0 == previous && !was_resting {
            self.insert_impact(time, transform, [before.1.velocity, self.observed.1.velocity]);
        }
        self.push(time, transform, rates);
        match source {
            Source::Present => true,
            Source::Future { exposed_until } => was_resting || time <= last.time.max(exposed_until),
        }
    }

    /// Notes the body's rates, and returns them unless it stands still.
    fn observe(&mut self, time: Duration, state: &State) -> Option<Rates> {
        let narrow = |vector: DVec3| vector.clamp_length_max(MAX_RATE).as_vec3();
        let velocity = narrow(origin_state(*state, self.center).velocity());
        let spin = narrow(state.spin().map(f64::to_radians));
        let (then, before) = self.observed;
        let elapsed = time.saturating_sub(then);
        let measured = (velocity - before.velocity) / elapsed.as_secs_f32();
        let lasts = elapsed < 3 * FRAME_INTERVAL && measured.length() <= MAX_LASTING_ACCELERATION;
        let acceleration = if lasts { measured } else { before.acceleration };
        self.observed = (time, Rates { velocity, acceleration, spin });
        (velocity.length() > STILL_SPEED || spin.length() > STILL_SPIN).then_some(self.observed.1)
    }

    /// A chord between two frames would cut the corner of a bounce. This adds a sample where the
    /// lines before and after it come closest: the s that solves u·s + v·(h − s) = Δx best.
    fn insert_impact(&mut self, time: Duration, next: BodyTransform, [u, v]: [Vec3; 2]) {
        let Some(&last) = self.samples.back().filter(|_| u.distance(v) > MIN_IMPACT) else {
            return;
        };
        let (interval, travel) = (time - last.time, next.position - last.transform.position);
        let h = interval.as_secs_f32();
        let fraction = ((travel - v * h).dot(u - v) / u.distance_squared(v) / h).clamp(0.01, 0.99);
        if fraction.is_finite() {
            let mut transform = last.transform.lerp(next, fraction);
            transform.position = last.transform.position + u * (h * fraction);
            let time = last.time + interval.mul_f32(fraction);
            self.samples.push_back(Sample { time, transform, is_corner: true });
        }
    }

    fn push(&mut self, time: Duration, transform: BodyTransform, tail: Option<Rates>) {
        self.samples.push_back(Sample { time, transform, is_corner: tail.is_none() });
        self.tail = tail;
    }

    /// Drops the samples that are needed only before `time`.
    pub fn forget_before(&mut self, time: Duration) {
        while self.samples.get(1).is_some_and(|second| second.time <= time) {
            self.samples.pop_front();
        }
    }

    /// Whether the body stands still from this time on.
    pub fn rests_at(&self, time: Duration) -> bool {
        self.tail.is_none() && time >= self.last().time
    }

    /// When the motion ends, or stops being known. `None` if the body is at rest at `time`.
    pub fn moves_until(&self, time: Duration) -> Option<Duration> {
        let end = self.last().time;
        match self.tail {
            Some(_) => Some(end.max(time + MIN_LOOKAHEAD)),
            None => (end > time).then_some(end),
        }
    }

    pub fn at(&self, time: Duration) -> BodyTransform {
        let index = self.samples.partition_point(|it| it.time <= time).saturating_sub(1);
        let Sample { time: start, transform, .. } = self.samples[index];
        let elapsed = time.saturating_sub(start);
        match (self.samples.get(index + 1), self.tail) {
            _ if elapsed.is_zero() => transform,
            (Some(next), _) => {
                transform.lerp(next.transform, elapsed.div_duration_f32(next.time - start))
            }
            (None, Some(Rates { velocity, acceleration, spin })) => {
                let t = elapsed.min(2 * MAX_TAIL_AGE).as_secs_f32();
                BodyTransform {
                    position: transform.position + (velocity + acceleration * (0.5 * t)) * t,
                    orientation: Quat::from_scaled_axis(spin * t) * transform.orientation,
                }
            }
            (None, None) => transform,
        }
    }

    pub fn corner_after(&self, time: Duration) -> Option<Duration> {
        let mut later = self.samples.range(self.samples.partition_point(|it| it.time <= time)..);
        later.find(|it| it.is_corner).map(|it| it.time)
    }

    fn last(&self) -> Sample {
        self.samples[self.samples.len() - 1]
    }
}
