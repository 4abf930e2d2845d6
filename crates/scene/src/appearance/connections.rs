//! Decides whether a connection is drawn as a bar, a coil or a string, and where it runs.

use super::curves::sag_offset;
use crate::model::{Connection, ConnectionLaw, Object, Scene};
use glam::{DQuat, DVec3};
use motile_math::euler;
use std::f64::consts::TAU;

/// The radius of a string, as a fraction of that of a bar.
pub const STRING_SCALE: f64 = 0.4;
/// A coil or a sagging string takes many segments. A scene with more single connections than this
/// has only straight ones.
const MAX_CURVED_CONNECTIONS: usize = 1000;
/// A spring is a coil if it is likely to stretch by this fraction of its length.
const MIN_VISIBLE_STRAIN: f64 = 0.02;
/// In m/s². A spring is judged under at least this, because the mouse may pull it in any scene.
const STANDARD_GRAVITY: f64 = 9.81;
/// The fraction of a coil's length, at each end, that is straight wire.
const COIL_LEAD: f64 = 0.1;
const POINTS_PER_TURN: u32 = 16;

/// How a connection is drawn, if it is more than a bar between the positions of its objects.
#[derive(Clone, Debug)]
pub struct Route {
    pub connection: usize,
    pub objects: [usize; 2],
    /// Where it is tied, in each object's own coordinates.
    pub anchors: [DVec3; 2],
    /// The points that it runs over, in the world.
    pub pulleys: Vec<DVec3>,
    pub look: RouteLook,
    /// Whether it is neither a muscle nor able to yield.
    pub has_constant_length: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteLook {
    Bar,
    Coil(Coil),
    /// `down` is the unit vector along which it sags, if it does.
    String {
        down: Option<DVec3>,
    },
}

/// A helix with a straight lead at each end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coil {
    pub radius: f64,
    turns: u32,
    /// It turns Z to the spring's direction at the start.
    initial_frame: DQuat,
}

/// The routes, in the order of their connections. A generator's connections have none.
pub fn routes(scene: &Scene) -> Vec<Route> {
    let generated = scene.soft_bodies().iter().map(|body| body.connections().start);
    let singles = &scene.connections()[..generated.min().unwrap_or(scene.connections().len())];
    let is_curved = singles.len() <= MAX_CURVED_CONNECTIONS;
    let gravity = scene.settings.gravity.unwrap_or_default();
    let route = |(index, connection): (usize, &Connection)| {
        let objects = connection.ends().map(|end| &scene.objects()[end]);
        let anchors = [0, 1].map(|end| connection.anchors()[end].unwrap_or(center(objects[end])));
        let look = if connection.is_rope() {
            RouteLook::String { down: gravity.try_normalize().filter(|_| is_curved) }
        } else {
            let coil = Coil::new(connection, objects, anchors, gravity.length());
            coil.filter(|_| is_curved).map_or(RouteLook::Bar, RouteLook::Coil)
        };
        let pulleys = connection.pulleys().to_vec();
        let has_constant_length = connection.spring.rest_length_change.is_none();
        Route {
            connection: index,
            objects: connection.ends(),
            anchors,
            pulleys,
            look,
            has_constant_length,
        }
    };
    let is_plain = |route: &Route| {
        matches!(route.look, RouteLook::Bar | RouteLook::String { down: None })
            && route.anchors == [DVec3::ZERO; 2]
            && route.pulleys.is_empty()
    };
    singles.iter().enumerate().map(route).filter(|route| !is_plain(route)).collect()
}

/// The centre of mass, in the object's own coordinates.
pub(super) fn center(object: &Object) -> DVec3 {
    object.collider().map_or(DVec3::ZERO, |collider| collider.center_of_mass())
}

/// Where the scene puts a point that is given in an object's own coordinates.
pub(super) fn initial_position(object: &Object, point: DVec3) -> DVec3 {
    object.position + euler::to_quaternion(object.properties.orientation) * point
}

impl Route {
    /// The straight legs from one end, over the pulleys, to the other, each with the offset of its
    /// middle. The legs share the slack, and none hangs through a floor at `floor_z`.
    pub fn legs(
        &self,
        [from, to]: [DVec3; 2],
        rest_length: f64,
        floor_z: f64,
    ) -> Vec<([DVec3; 2], DVec3)> {
        let points = [&[from], &self.pulleys[..], &[to]].concat();
        let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let with_sag = |[a, b]: [DVec3; 2]| {
            let RouteLook::String { down: Some(down) } = self.look else {
                return ([a, b], DVec3::ZERO);
            };
            let offset = sag_offset([a, b], rest_length / length, down);
            // A parabola between heights p and q touches 0 when it sags by (√p + √q)²/4.
            let max_depth = match [a.z - floor_z, b.z - floor_z] {
                [p, q] if p.max(q) < 0.0 => f64::INFINITY,
                [p, q] => (p.max(0.0).sqrt() + q.max(0.0).sqrt()).powi(2) / 4.0,
            };
            ([a, b], if -offset.z > max_depth { offset * max_depth / -offset.z } else { offset })
        };
        points.windows(2).map(|leg| with_sag([leg[0], leg[1]])).collect()
    }
}

impl Coil {
    /// It is `None` unless the connection is a spring that will visibly stretch. That is estimated
    /// from the scene and not measured, so a spring looks the same however long the run is.
    fn new(
        connection: &Connection,
        objects: [&Object; 2],
        anchors: [DVec3; 2],
        gravity: f64,
    ) -> Option<Self> {
        let ConnectionLaw::Spring { stiffness } = connection.law() else { return None };
        // A muscle is a piston, and what yields is a beam.
        if connection.spring.rest_length_change.is_some() {
            return None;
        }
        let [from, to] = [0, 1].map(|end| initial_position(objects[end], anchors[end]));
        let distance = from.distance(to);
        let rest_length = connection.spring.length.map_or(distance, |length| length.get());
        let speed = objects[0].velocity.distance(objects[1].velocity);
        let stretch_by = |object: &&Object| {
            let weight = object.mass * gravity.max(STANDARD_GRAVITY);
            let load = weight + object.properties.physical.force.length();
            (load / stiffness).max(speed * (object.mass / stiffness).sqrt())
        };
        let stretches = objects.iter().filter(|object| object.is_free()).map(stretch_by);
        let stretch = stretches.fold((distance - rest_length).abs(), f64::max);
        let length = rest_length.max(distance / 2.0);
        let is_driven = objects.iter().any(|object| object.is_scripted())
            && objects.iter().all(|object| !object.is_free());
        if length == 0.0 || (stretch < MIN_VISIBLE_STRAIN * length && !is_driven) {
            return None;
        }
        let sizes = objects.map(Object::bounding_radius).into_iter().filter(|&size| size > 0.0);
        let radius =
            (0.5 * sizes.fold(f64::INFINITY, f64::min)).clamp(0.03 * length, 0.08 * length);
        let direction = (to - from).normalize_or(DVec3::NEG_Z);
        Some(Self {
            radius,
            turns: (0.8 * length / radius).min(18.0).round() as u32,
            initial_frame: DQuat::from_rotation_arc(DVec3::Z, direction),
        })
    }

    pub fn wire_radius(&self) -> f64 {
        0.14 * self.radius
    }

    /// The rotation that turns Z to the coil's axis.
    pub fn frame(&self, [from, to]: [DVec3; 2]) -> DQuat {
        let initial = self.initial_frame * DVec3::Z;
        DQuat::from_rotation_arc(initial, (to - from).normalize_or(initial)) * self.initial_frame
    }

    /// The points of the wire, each with the fraction of the way between the ends at which it is.
    pub fn points(&self, ends: [DVec3; 2]) -> impl Iterator<Item = (f64, DVec3)> {
        let (frame, count, radius) = (self.frame(ends), self.turns * POINTS_PER_TURN, self.radius);
        let helix = (0..=count).map(move |index| {
            let in_turns = |index: u32| f64::from(index) / f64::from(POINTS_PER_TURN);
            // The wire spirals out from the axis in its first half turn, and back in its last.
            let width = (2.0 * in_turns(index.min(count - index))).min(1.0).sqrt();
            let radial = DQuat::from_rotation_z(TAU * in_turns(index)) * DVec3::X;
            let t = COIL_LEAD + (1.0 - 2.0 * COIL_LEAD) * f64::from(index) / f64::from(count);
            (t, frame * radial * radius * width)
        });
        // A second point on each lead keeps it round up to the bend.
        let [first, last] = [[0.0, 0.9 * COIL_LEAD], [1.0 - 0.9 * COIL_LEAD, 1.0]]
            .map(|lead| lead.map(|t| (t, DVec3::ZERO)));
        let offsets = first.into_iter().chain(helix).chain(last);
        offsets.map(move |(t, offset)| (t, ends[0].lerp(ends[1], t) + offset))
    }
}
