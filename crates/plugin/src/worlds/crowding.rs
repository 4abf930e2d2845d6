//! Keeps bodies from being put deep inside many others.
//!
//! The engine moves overlapping bodies apart in one go, and that cannot be interrupted. With n
//! bodies in one place there are n²/2 pairs, which would hold up the server for seconds.

use super::shape::Shape;
use crate::error::NativeError;
use motile_physics::{Collider, DVec3, Geometry, Object, ObjectId, Part, State, World};
use motile_scene::Scene;
use rustc_hash::FxHashSet;

/// A body may overlap this many others, as the torso of a rag doll does.
const MAX_OVERLAPS: usize = 7;
/// This many pairs of free bodies may be made to overlap between two steps. Each takes the engine
/// up to 50 µs.
const MAX_NEW_OVERLAPS: usize = 512;
/// Two spheres are separated about this many times faster than two boxes.
const SPHERES_PER_OVERLAP: usize = 8;
/// The search for room tries this many places, each further away than the last by this factor.
const TRIALS: u32 = 96;
const GROWTH: f64 = 1.05;

/// A shape that lies inside a body, so that neighbours which only touch the body do not meet it.
struct Core {
    collider: Collider,
    center: DVec3,
}

impl Core {
    /// `None` for a point.
    fn of(shape: &Shape) -> Option<Self> {
        let outer = shape.0.as_ref()?;
        let [low, high] = outer.bounds();
        let collider = match outer.geometry() {
            Geometry::Sphere { .. } => Collider::sphere(0.9 * high.x),
            Geometry::Cuboid { .. } => Collider::cuboid(0.9 * (high - low)),
            _ => Collider::cuboid(0.6 * (high - low)),
        };
        Some(Self { collider: collider.ok()?, center: low.midpoint(high) })
    }

    fn pose(&self, body: State) -> State {
        let rotation = body.quaternion();
        State::at(body.position() + rotation * self.center).with_quaternion(rotation)
    }

    fn overlaps(&self, engine: &World, body: State) -> Vec<Part> {
        engine.overlaps(&self.collider, self.pose(body)).unwrap_or_default()
    }
}

/// What an object of the engine is to the body that needs room.
#[derive(PartialEq)]
pub enum Neighbour {
    Free,
    Fixed,
    /// The body itself, or a part of the map.
    Ignored,
}

#[derive(Default)]
pub struct Crowding {
    /// The overlaps that were let through since the latest step.
    pub new_overlaps: usize,
    /// How many places have ever been tried.
    trials: u32,
}

impl Crowding {
    /// The position of `wanted` or, if that is crowded, an empty place beside or above it to which
    /// the way `is_open`.
    pub fn find_room(
        &mut self,
        engine: &World,
        (shape, wanted): (&Shape, State),
        neighbour: impl Fn(ObjectId) -> Neighbour,
        is_open: impl Fn(DVec3) -> bool,
    ) -> Result<DVec3, NativeError> {
        let Some(core) = Core::of(shape) else { return Ok(wanted.position()) };
        let parts = core.overlaps(engine, wanted);
        let others = || parts.iter().filter_map(|part| part.as_object()).map(&neighbour);
        let total = self.new_overlaps + others().filter(|it| *it == Neighbour::Free).count();
        if others().filter(|it| *it != Neighbour::Ignored).count() <= MAX_OVERLAPS
            && total <= MAX_NEW_OVERLAPS
        {
            self.new_overlaps = total;
            return Ok(wanted.position());
        }

        let outer =
            Core { collider: shape.0.clone().unwrap_or(core.collider), center: DVec3::ZERO };
        let is_ignored = |part: &Part| part.as_object().map(&neighbour) == Some(Neighbour::Ignored);
        let mut distance = 2.0 * shape.radius();
        for _ in 0..TRIALS {
            self.trials = self.trials.wrapping_add(1);
            let position = wanted.position() + upward_direction(self.trials) * distance;
            let pose = State::at(position).with_quaternion(wanted.quaternion());
            if outer.overlaps(engine, pose).iter().all(is_ignored) && is_open(position) {
                return Ok(position);
            }
            distance *= GROWTH;
        }
        Err(NativeError::InvalidArgument("there are so many bodies there that no more will fit"))
    }
}

/// Directions that cover the upper hemisphere evenly. The two factors are the reciprocals of the
/// plastic number and of its square, which give a low-discrepancy sequence in the unit square.
fn upward_direction(index: u32) -> DVec3 {
    let [z, turn] = [0.754_877_666, 0.569_840_291].map(|it: f64| (it * f64::from(index)).fract());
    let (radius, (sin, cos)) = ((1.0 - z * z).sqrt(), (turn * std::f64::consts::TAU).sin_cos());
    DVec3::new(radius * cos, radius * sin, z)
}

/// Whether more than `max_pairs` of a scene's free objects start deep inside each other. Connected
/// objects do not collide, and so do not count.
pub fn is_crowded(scene: &Scene, max_pairs: usize) -> bool {
    let connected = scene.connections().iter().map(|it| it.ends());
    let connected = FxHashSet::from_iter(connected.flat_map(|[a, b]| [[a, b], [b, a]]));
    let Ok(mut engine) = World::builder().build() else { return false };
    let (mut added, mut weight) = (Vec::<(usize, bool)>::new(), 0);
    for (index, object) in scene.objects().iter().enumerate() {
        let shape = Shape::of(object);
        let Some(core) = Core::of(&shape).filter(|_| object.is_free() && object.is_solid()) else {
            continue;
        };
        let pose = State::at(object.position()).with_orientation(object.orientation());
        for other in core.overlaps(&engine, pose).into_iter().filter_map(Part::as_object) {
            let (other, is_sphere) = added[other.index()];
            if !connected.contains(&[index, other]) {
                weight += if is_sphere && shape.is_sphere() { 1 } else { SPHERES_PER_OVERLAP };
            }
        }
        if weight > max_pairs * SPHERES_PER_OVERLAP {
            return true;
        }
        let pose = core.pose(pose);
        let fixed = Object::at(pose.position()).orientation(pose.orientation()).fixed(true);
        if engine.add(fixed.shape(core.collider)).is_ok() {
            added.push((index, shape.is_sphere()));
        }
    }
    false
}
