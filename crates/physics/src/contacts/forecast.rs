//! Bounds on what contacts can demand in the next few dozen steps.
//!
//! Looking ahead for each contact costs more than its force does. But a demand matters only if it
//! is below the pace that is already held, and in a pile hardly any is. So the worst that the
//! contacts within reach could ask is found now and then, and most steps look at none.

use super::planes::Planes;
use super::spheres::{self, Spheres};
use crate::Part;
use crate::describe::Surface;
use crate::step::{Extent, Limit, Loads};
use crate::store::Bodies;

/// The worst of a group of contacts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospect {
    /// The greatest stiffness and damping for the mass that they move.
    stiffness: f64,
    damping: f64,
    /// The least sum of two radii.
    reach: f64,
}

impl Default for Prospect {
    fn default() -> Self {
        Self { stiffness: 0.0, damping: 0.0, reach: f64::INFINITY }
    }
}

impl Prospect {
    /// `mobility` is the sum of the inverse masses. A plane's `reach` is infinite.
    pub fn include(&mut self, surface: &Surface, mobility: f64, reach: f64) {
        self.stiffness = self.stiffness.max(surface.stiffness * mobility);
        self.damping = self.damping.max(surface.damping * mobility);
        self.reach = self.reach.min(reach);
    }

    /// None of them demands a shorter step.
    pub fn least_step(&self, extent: &Extent) -> f64 {
        let Self { stiffness, damping, reach } = *self;
        let worst = Surface { stiffness, damping, ..Surface::DEFAULT };
        let mut limit = Limit::of_contact(&worst, 1.0, Part::World);
        if reach.is_finite() {
            let (speed, acceleration) = extent.greatest_differences();
            limit.tighten(spheres::speed_limit(reach, speed, acceleration, Part::World));
        }
        limit.step
    }
}

/// Each patch of spheres keeps its own prospect, so that one light grain costs only its patch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub planes: Prospect,
    /// Steps this long are stable even if all the contacts within reach are in force at once.
    pub stable_step: f64,
}

impl Forecast {
    /// For as long as no object goes further than `slack`. `loads` are those of the connections.
    pub fn new(
        spheres: &mut Spheres,
        planes: &Planes,
        bodies: &Bodies,
        slack: f64,
        loads: &mut Loads,
    ) -> Self {
        for (tile, patch) in spheres.neighbours.patches.all_mut() {
            patch.prospect = Prospect::default();
            for [a, b] in (0..patch.len()).map(|seat| tile.ends(seat)) {
                let reach = bodies.radius[a] + bodies.radius[b];
                let distance_squared = bodies.position[a].distance_squared(bodies.position[b]);
                if distance_squared <= (reach + 2.0 * slack).powi(2) {
                    let surface = bodies.surface[a].mean(&bodies.surface[b]);
                    let mobility = bodies.inverse_mass[a] + bodies.inverse_mass[b];
                    patch.prospect.include(&surface, mobility, reach);
                    loads.add(a, surface.stiffness, surface.damping);
                    loads.add(b, surface.stiffness, surface.damping);
                }
            }
        }
        let mut prospect = Prospect::default();
        for (object, surface) in planes.near(bodies) {
            prospect.include(&surface, bodies.inverse_mass[object], f64::INFINITY);
            loads.add(object, surface.stiffness, surface.damping);
        }
        Self { planes: prospect, stable_step: loads.stable_step(bodies) }
    }
}
