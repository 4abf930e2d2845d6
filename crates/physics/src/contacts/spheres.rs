//! Contacts between spheres.

use glam::DVec3;

use super::neighbours::Neighbours;
use super::outlook::time_to_touch;
use super::{Outlook, apply, surface_velocities};
use crate::event::Queue;
use crate::laws::{Meeting, Phase, Touch};
use crate::step::{Limit, Span, time_to_cover};
use crate::store::{Bodies, Links};
use crate::{Cause, EventKind, ObjectId, Part};

/// The part of their summed radii that two spheres in contact may move past each other in a step.
const TRAVEL_PER_STEP: f64 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Spheres {
    neighbours: Neighbours,
    warned: bool,
}

impl Spheres {
    pub fn new(bodies: &Bodies, links: &Links) -> Self {
        let mut neighbours = Neighbours::new(bodies, links);
        neighbours.refresh(bodies, links, 0.0);
        Self { neighbours, warned: false }
    }

    pub fn can_touch(&self) -> bool {
        self.neighbours.can_touch()
    }

    /// A step short enough to look ahead by when nothing is known yet of the neighbours.
    pub fn first_step(&self, bodies: &Bodies) -> f64 {
        self.neighbours.thin_step(bodies).step
    }

    /// Makes the next look at the neighbours search again.
    pub fn forget(&mut self) {
        self.neighbours.forget();
    }

    /// Makes the neighbours right for objects that were moved from outside.
    pub fn catch_up(&mut self, bodies: &Bodies, links: &Links) {
        self.neighbours.refresh(bodies, links, 0.0);
    }

    /// Spheres that a connection has let go of may touch from now on.
    pub fn release(&mut self, bodies: &Bodies, links: &Links) {
        let round = |end: usize| bodies.radius[end] > 0.0;
        if links.fresh_breaks.iter().any(|fresh| links.ends(fresh.link).into_iter().all(round)) {
            self.neighbours.forget();
        }
    }

    pub fn survey(&mut self, bodies: &Bodies, links: &Links, outlook: &mut Outlook) {
        outlook.limit.tighten(self.neighbours.refresh(bodies, links, outlook.horizon));
        for pair in self.neighbours.pairs.iter().filter(|pair| pair.touch.phase != Phase::Passing) {
            let [a, b] = pair.ends.map(|end| end as usize);
            let (normal, distance) = bodies.separation(a, b);
            let reach = bodies.radius[a] + bodies.radius[b];
            let velocity = bodies.velocity[a] - bodies.velocity[b];
            let acceleration = bodies.acceleration(a) - bodies.acceleration(b);
            let wait = time_to_touch(distance - reach, normal, velocity, acceleration);
            if wait > outlook.horizon {
                continue;
            }
            let (surface, part) = (bodies.surface[a].mean(&bodies.surface[b]), Part::pair(a, b));
            let mobility = bodies.inverse_mass[a] + bodies.inverse_mass[b];
            let mut limit = Limit::of_contact(&surface, mobility, part);
            let travel = TRAVEL_PER_STEP * reach;
            let crossing = time_to_cover(travel, velocity.length(), acceleration.length());
            limit.tighten(Limit::stepped(crossing, Cause::Speed, part));
            outlook.expect(wait, limit, &surface, &[a, b]);
        }
    }

    pub fn add_forces(&mut self, bodies: &mut Bodies, span: Span, events: &mut Queue) {
        for pair in &mut self.neighbours.pairs {
            let [a, b] = pair.ends.map(|end| end as usize);
            let (normal, distance) = bodies.separation(a, b);
            let reach = bodies.radius[a] + bodies.radius[b];
            if distance >= reach {
                pair.touch = Touch::default();
                continue;
            }
            match pair.touch.phase {
                Phase::Passing => continue,
                Phase::Apart => {
                    let velocity = bodies.end_velocity[a] - bodies.end_velocity[b];
                    pair.approach = if velocity.dot(normal) < 0.0 { velocity } else { -normal };
                }
                Phase::Stuck | Phase::Sliding => {}
            }

            // Both levers end at one point, so friction conserves angular momentum.
            let lever_a = normal * (-distance * bodies.radius[a] / reach);
            let lever_b = normal * (distance * bodies.radius[b] / reach);
            let (end_a, mid_a) = surface_velocities(bodies, a, lever_a);
            let (end_b, mid_b) = surface_velocities(bodies, b, lever_b);
            let (velocity, mid_velocity) = (end_a - end_b, mid_a - mid_b);
            let meeting = Meeting { normal, depth: reach - distance, velocity, mid_velocity };
            let surface = bodies.surface[a].mean(&bodies.surface[b]);
            let response = pair.touch.respond(&surface, &meeting, span.seconds);
            apply(bodies, a, lever_a, &response, 1.0);
            apply(bodies, b, lever_b, &response, -1.0);

            // One centre is inside the other sphere, and has got past its middle.
            let through = distance < bodies.radius[a].max(bodies.radius[b])
                && normal.dot(pair.approach) > 0.0;
            let (a, b) = (ObjectId::at(a), ObjectId::at(b));
            if let Some(onset) = response.onset {
                events.hit(span.before_end(onset.early), a, Part::Object(b), onset.speed);
            }
            if let Some(early) = response.broke {
                events.push(span.before_end(early), EventKind::ContactBreak(a, b));
            } else if through && !self.warned {
                self.warned = true;
                events.push(span.end, EventKind::TooSoft(a, b));
            }
        }
    }

    pub fn energy(&self, bodies: &Bodies, position: &[DVec3]) -> f64 {
        self.neighbours.pairs.iter().fold(0.0, |energy, pair| {
            let [a, b] = pair.ends.map(|end| end as usize);
            let depth = bodies.radius[a] + bodies.radius[b] - position[a].distance(position[b]);
            energy + pair.touch.energy(&bodies.surface[a].mean(&bodies.surface[b]), depth)
        })
    }
}
