//! Contacts between free objects and planes. Planes are few, so each object is tried with each.

use glam::DVec3;

use super::outlook::time_to_touch;
use super::{Outlook, apply, surface_velocities};
use crate::event::Queue;
use crate::laws::{Meeting, Touch};
use crate::step::{Limit, Span};
use crate::store::Bodies;
use crate::{EventKind, ObjectId, Part, Plane, PlaneId};

/// A contact, under the indices of its plane and its object.
type Entry = ((usize, usize), Touch);

#[derive(Clone, Debug)]
pub(crate) struct Planes {
    planes: Vec<Plane>,
    /// The contacts of the latest step and of the one before, in order.
    touching: Vec<Entry>,
    previous: Vec<Entry>,
    warned: bool,
}

impl Planes {
    pub fn new(planes: Vec<Plane>) -> Self {
        Self { planes, touching: Vec::new(), previous: Vec::new(), warned: false }
    }

    pub fn can_touch(&self, bodies: &Bodies) -> bool {
        !self.planes.is_empty() && bodies.free().next().is_some()
    }

    /// `centre`, moved out of the planes that a sphere there would overlap. In a sharp corner one
    /// plane pushes it into the next, so that takes some rounds.
    pub fn outside(&self, centre: DVec3, radius: f64) -> DVec3 {
        const ROUNDS: usize = 32;
        (0..ROUNDS).flat_map(|_| &self.planes).fold(centre, |centre, plane| {
            centre + plane.up * (radius - plane.height_of(centre)).max(0.0)
        })
    }

    /// A plane is solid behind, so nothing can tunnel through it and speed sets no limit.
    pub fn survey(&self, bodies: &Bodies, outlook: &mut Outlook) {
        for (rank, plane) in self.planes.iter().enumerate() {
            for index in bodies.free() {
                let gap = plane.height_of(bodies.position[index]) - bodies.radius[index];
                let (velocity, acceleration) = (bodies.velocity[index], bodies.acceleration(index));
                let wait = time_to_touch(gap, plane.up, velocity, acceleration);
                if wait <= outlook.horizon {
                    let surface = plane.surface.mean(&bodies.surface[index]);
                    let part = Part::OnPlane(ObjectId::at(index), PlaneId::at(rank));
                    let limit = Limit::of_contact(&surface, bodies.inverse_mass[index], part);
                    outlook.expect(wait, limit, &surface, &[index]);
                }
            }
        }
    }

    pub fn add_forces(&mut self, bodies: &mut Bodies, span: Span, events: &mut Queue) {
        std::mem::swap(&mut self.touching, &mut self.previous);
        self.touching.clear();
        let mut previous = self.previous.iter().peekable();
        for (rank, plane) in self.planes.iter().enumerate() {
            for index in 0..bodies.len() {
                let depth = bodies.radius[index] - plane.height_of(bodies.position[index]);
                if depth <= 0.0 || !bodies.is_free(index) {
                    continue;
                }
                let key = (rank, index);
                while previous.next_if(|entry| entry.0 < key).is_some() {}
                let known = previous.next_if(|entry| entry.0 == key);
                let mut touch = known.map(|entry| entry.1).unwrap_or_default();

                let lever = plane.up * -bodies.radius[index];
                let (velocity, mid_velocity) = surface_velocities(bodies, index, lever);
                let meeting = Meeting { normal: plane.up, depth, velocity, mid_velocity };
                let surface = plane.surface.mean(&bodies.surface[index]);
                let response = touch.respond(&surface, &meeting, span.seconds);
                apply(bodies, index, lever, &response, 1.0);
                if let Some(onset) = response.onset {
                    let (object, plane) = (ObjectId::at(index), Part::Plane(PlaneId::at(rank)));
                    events.hit(span.before_end(onset.early), object, plane, onset.speed);
                }
                self.touching.push((key, touch));

                let radius = bodies.radius[index];
                let sinks = radius > 0.0 && depth > 2.0 * radius && velocity.dot(plane.up) < 0.0;
                if sinks && !std::mem::replace(&mut self.warned, true) {
                    events.push(span.end, EventKind::Sunk(ObjectId::at(index), PlaneId::at(rank)));
                }
            }
        }
    }

    pub fn energy(&self, bodies: &Bodies, position: &[DVec3]) -> f64 {
        let mut energy = 0.0;
        for (rank, plane) in self.planes.iter().enumerate() {
            for index in bodies.free() {
                let depth = bodies.radius[index] - plane.height_of(position[index]);
                if depth > 0.0 {
                    let known = self.touching.binary_search_by_key(&(rank, index), |entry| entry.0);
                    let touch = known.map(|found| self.touching[found].1).unwrap_or_default();
                    energy += touch.energy(&plane.surface.mean(&bodies.surface[index]), depth);
                }
            }
        }
        energy
    }
}
