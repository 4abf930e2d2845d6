//! Newton's gravity, summed over all pairs with a source.
//!
//! The force is G·M·m·d/R³, where d is the offset and R = max(|d|, r₁ + r₂). Between overlapping
//! spheres it falls evenly to zero, as it does inside a uniform ball, so it never jumps.

use glam::DVec3;

use crate::step::Limit;
use crate::store::Bodies;
use crate::{Cause, Part};

/// The angle of a circular orbit that one step may take, in radians.
const ANGLE_PER_STEP: f64 = 0.01;
/// The part of their distance that two objects may close in a step, however weak their pull.
const APPROACH_PER_STEP: f64 = 0.15;

#[derive(Clone, Debug)]
pub(crate) struct Gravity {
    constant: f64,
    sources: Vec<usize>,
    /// The recipients that are not sources.
    followers: Vec<usize>,
}

impl Gravity {
    pub fn new(constant: f64, bodies: &Bodies) -> Self {
        let all = 0..if constant > 0.0 { bodies.len() } else { 0 };
        let (sources, followers) = all
            .filter(|&index| bodies.source[index] || bodies.recipient[index])
            .partition(|&index| bodies.source[index]);
        Self { constant, sources, followers }
    }

    pub fn moves_anything(&self, bodies: &Bodies) -> bool {
        let others = |index: usize| self.sources.len() - usize::from(bodies.source[index]);
        self.constant > 0.0
            && bodies.free().any(|index| bodies.recipient[index] && others(index) > 0)
    }

    /// Visits each pair once. The first of a pair is a source.
    fn each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        for (rank, &source) in self.sources.iter().enumerate() {
            let others = self.sources[rank + 1..].iter().chain(&self.followers);
            others.for_each(|&other| visit(source, other));
        }
    }

    pub fn add_forces(&self, bodies: &mut Bodies) {
        self.each_pair(|a, b| {
            let offset = bodies.position[a] - bodies.position[b];
            let reach = offset.length().max(bodies.radius[a] + bodies.radius[b]);
            if reach == 0.0 {
                return;
            }
            let pull = offset * (self.constant * bodies.mass[a] * bodies.mass[b] / reach.powi(3));
            if bodies.recipient[b] {
                bodies.force[b] += pull;
            }
            if bodies.recipient[a] && bodies.source[b] {
                bodies.force[a] -= pull;
            }
        });
    }

    /// The energy of the pairs in which a free object feels a pull.
    pub fn energy(&self, bodies: &Bodies, position: &[DVec3]) -> f64 {
        let mut energy = 0.0;
        self.each_pair(|a, b| {
            let distance = position[a].distance(position[b]);
            let reach = distance.max(bodies.radius[a] + bodies.radius[b]);
            if reach > 0.0 && self.strength(bodies, a, b) > 0.0 {
                let inside = 1.5 - 0.5 * (distance / reach).powi(2);
                energy -= self.constant * bodies.mass[a] * bodies.mass[b] / reach * inside;
            }
        });
        energy
    }

    /// The step that the most hurried pair needs.
    ///
    /// A step chosen from its start alone is too long on the way in and too short on the way out,
    /// and the energy drifts. Chosen from its middle, it is the same forward and backward in time,
    /// and the errors of the two halves of an orbit cancel.
    pub fn limit(&self, bodies: &Bodies) -> Limit {
        let (mut hurry, mut pair) = (0.0, None);
        self.each_pair(|a, b| {
            let candidate = self.hurry(bodies, a, b, 0.0);
            if candidate > hurry {
                (hurry, pair) = (candidate, Some((a, b)));
            }
        });
        let Some((a, b)) = pair else { return Limit::NONE };
        let step_for = |hurry: f64| ANGLE_PER_STEP / hurry.sqrt().sqrt();
        let first = step_for(hurry);
        // Each round gains a factor of about `ANGLE_PER_STEP`.
        let step = (0..3).fold(first, |step, _| {
            step_for(self.hurry(bodies, a, b, step)).max(0.5 * first).min(1.5 * first)
        });
        Limit { step, cause: Cause::Gravity, part: Part::pair(a, b) }
    }

    /// The fourth power of the rate at which a pair's pull changes, at the middle of `step`.
    ///
    /// It is ω²·(ω² + v²/R²)/2 with ω² = G·M/R³: ω⁴ on a circle, and more in a fast fly-by.
    fn hurry(&self, bodies: &Bodies, a: usize, b: usize, step: f64) -> f64 {
        let acceleration = bodies.acceleration(a) - bodies.acceleration(b);
        let velocity = bodies.velocity[a] - bodies.velocity[b] + acceleration * (0.5 * step);
        let offset = bodies.position[a] - bodies.position[b] + velocity * (0.5 * step);
        let reach = offset.length().max(bodies.radius[a] + bodies.radius[b]);
        let strength = self.strength(bodies, a, b);
        if reach == 0.0 || strength == 0.0 {
            return 0.0;
        }
        let fall = strength / reach.powi(3);
        let pass = velocity.length_squared() / reach.powi(2);
        let approach = pass * (ANGLE_PER_STEP / APPROACH_PER_STEP).powi(2);
        (0.5 * fall * (fall + pass)).max(approach.powi(2))
    }

    /// G times the mass that changes the pair's relative motion.
    fn strength(&self, bodies: &Bodies, a: usize, b: usize) -> f64 {
        let pulling = |from: usize, on: usize| {
            let acts = bodies.source[from] && bodies.recipient[on] && bodies.is_free(on);
            if acts { bodies.mass[from] } else { 0.0 }
        };
        self.constant * (pulling(a, b) + pulling(b, a))
    }
}
