//! Measures the quality of a simulation from its poses alone, in the same way for every library.

use super::scene::{Goal, Ground, Pose, Scene, Shape};
use crate::workloads::judged::FRAME_RATE;
use parry3d_f64::math::Vector;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::{self, Ray};
use parry3d_f64::shape::SharedShape;

/// A pile is checked in every sixth frame, because a check takes longer than a step.
const PILE_CHECK_INTERVAL: usize = 6;

/// Overlaps and drift are fractions of the smallest width of the smaller body.
pub struct Quality {
    /// The deepest overlap in the frames that the scene's goal counts.
    pub overlap: f64,
    /// The deepest overlap in any checked frame, which for a pile includes the pour.
    pub worst_overlap: f64,
    /// The furthest that a body which should stand gets from its start. It is 0 for a pile.
    pub drift: f64,
    /// The number of bodies that do not end above the ground.
    pub lost: usize,
    /// The root mean square of the speeds in the last frame, in m/s.
    pub final_speed: f64,
}

impl Quality {
    /// `frames` has the pose of every body after each frame of the scene.
    pub fn of(scene: &Scene, frames: &[Vec<Pose>]) -> Self {
        let [.., previous, last] = frames else { panic!("a scene has at least two frames") };

        let geometry = Geometry::new(scene);
        let must_stand = scene.goal == Goal::Stand;
        let checked = frames.iter().rev().step_by(if must_stand { 1 } else { PILE_CHECK_INTERVAL });
        let overlaps = Vec::from_iter(checked.map(|poses| geometry.deepest_overlap(poses)));
        let worst_overlap = overlaps.iter().copied().fold(0.0, f64::max);
        let drifts =
            frames.iter().flat_map(|poses| poses.iter().zip(&scene.bodies)).map(|(pose, body)| {
                pose.translation.distance(body.pose().translation) / body.shape.thickness()
            });
        let squared_moves =
            last.iter().zip(previous).map(|(a, b)| a.translation.distance_squared(b.translation));
        let last_second = overlaps.iter().take(FRAME_RATE as usize / PILE_CHECK_INTERVAL).copied();
        Self {
            overlap: if must_stand { worst_overlap } else { last_second.fold(0.0, f64::max) },
            worst_overlap,
            drift: if must_stand { drifts.fold(0.0, f64::max) } else { 0.0 },
            lost: last.iter().filter(|pose| !geometry.is_above_ground(pose.translation)).count(),
            final_speed: (squared_moves.sum::<f64>() / last.len() as f64).sqrt()
                * f64::from(FRAME_RATE),
        }
    }

    /// The values in the order that `cargo xtask bench` reads them.
    pub fn to_answer(&self) -> Vec<f64> {
        vec![self.overlap, self.worst_overlap, self.drift, self.lost as f64, self.final_speed]
    }
}

struct Geometry {
    /// The shape and the thickness of each body.
    bodies: Vec<(SharedShape, f64)>,
    ground: SharedShape,
    ground_pose: Pose,
}

impl Geometry {
    fn new(scene: &Scene) -> Self {
        let (ground, depth) = match &scene.ground {
            &Ground::Slab(size) => (to_parry(Shape::Cuboid { size }), size[2] / 2.0),
            Ground::Mesh { vertices, triangles } => {
                let vertices = vertices.iter().copied().map(Vector::from_array).collect();
                (SharedShape::trimesh(vertices, triangles.clone()).expect("it has triangles"), 0.0)
            }
        };
        let bodies = scene.bodies.iter().map(|body| (to_parry(body.shape), body.shape.thickness()));
        Self { bodies: bodies.collect(), ground, ground_pose: Pose::translation(0.0, 0.0, -depth) }
    }

    fn deepest_overlap(&self, poses: &[Pose]) -> f64 {
        let placed = || self.bodies.iter().zip(poses);
        let bounds = Vec::from_iter(placed().map(|((shape, _), pose)| shape.compute_aabb(pose)));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let mut deepest = 0.0_f64;
        for (index, ((shape, thickness), pose)) in placed().enumerate() {
            deepest = deepest.max(depth(&self.ground_pose, &self.ground, pose, shape) / thickness);
            let others = tree.intersect_aabb(&bounds[index]).map(|other| other as usize);
            for other in others.filter(|&other| other > index) {
                let (other_shape, other_thickness) = &self.bodies[other];
                let depth = depth(pose, shape, &poses[other], other_shape);
                deepest = deepest.max(depth / thickness.min(*other_thickness));
            }
        }
        deepest
    }

    fn is_above_ground(&self, point: Vector) -> bool {
        self.ground.intersects_ray(&self.ground_pose, &Ray::new(point, Vector::NEG_Z), f64::MAX)
    }
}

/// The length of the shortest move that parts two shapes. For a mesh, it is the longest such move
/// for any one triangle.
fn depth(pose_a: &Pose, a: &SharedShape, pose_b: &Pose, b: &SharedShape) -> f64 {
    let contact = query::contact(pose_a, &**a, pose_b, &**b, 0.0);
    contact.expect("parry has every pair of these shapes").map_or(0.0, |contact| -contact.dist)
}

fn to_parry(shape: Shape) -> SharedShape {
    match shape {
        Shape::Cuboid { size: [x, y, z] } => SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0),
        Shape::Ball { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, length } => SharedShape::capsule_z(length / 2.0, radius),
    }
}
