//! The small solids that stand for joints and pulleys.

use super::connections::{Route, center, initial_position};
use crate::model::{Joint, JointKind, Object, Scene};
use glam::{DQuat, DVec3};
use motile_math::mesh::box_corners;
use motile_physics::Geometry;

/// The colour of arms, axes and rails, in sRGB.
pub const ARM_COLOR: [f32; 3] = [0.33, 0.35, 0.4];
const PASSIVE_COLOR: [f32; 3] = [0.88, 0.7, 0.25];
const DRIVEN_COLOR: [f32; 3] = [0.85, 0.25, 0.5];

/// A sphere, a box or a cylinder that is only drawn.
#[derive(Clone, Debug)]
pub struct Fitting {
    /// The object that carries it, or `None` for the world.
    pub object: Option<usize>,
    /// The pose in the carrier's coordinates.
    pub position: DVec3,
    pub rotation: DQuat,
    pub geometry: Geometry,
    pub color: [f32; 3],
}

/// What is drawn for one joint.
#[derive(Clone, Debug)]
pub struct JointGlyph {
    /// The radius of the body of the glyph, which is at the last object's anchor.
    pub radius: f64,
    pub fittings: Vec<Fitting>,
    /// The radius of a bar between the two anchors. A slider has one, as it may outrun its rail.
    pub link_radius: Option<f64>,
}

/// A hinge is a barrel on a pin, a slider a block on a rail, a ball joint a ball, and a weld a cube.
/// `scene_size` is the diagonal of the whole motion.
pub fn joint_glyph(scene: &Scene, joint: &Joint, scene_size: f64) -> JointGlyph {
    let (first, last) = joint.objects();
    let sides = [0, 1].map(|side| JointSide {
        index: [first, Some(last)][side],
        object: [first, Some(last)][side].map(|index| &scene.objects()[index]),
        anchor: joint.anchors()[side],
        axis: joint.axes()[side],
    });
    let reaches = sides.iter().map(JointSide::reach).filter(|&reach| reach > 0.0);
    let radius = (0.15 * reaches.fold(f64::INFINITY, f64::min)).min(0.008 * scene_size);
    let color = if joint.is_driven() { DRIVEN_COLOR } else { PASSIVE_COLOR };
    let [base, moving] = &sides;
    let body = |geometry| Fitting {
        object: moving.index,
        position: moving.anchor,
        rotation: DQuat::from_rotation_arc(DVec3::Z, moving.axis),
        geometry,
        color,
    };
    let block = |length: f64| Geometry::Cuboid { size: DVec3::new(1.8, 1.8, length) * radius };
    let (mut fittings, mut link_radius) = (Vec::new(), None);
    match joint.kind() {
        JointKind::Hinge => {
            fittings.push(body(Geometry::Cylinder { radius, length: 3.0 * radius }));
            // The pin goes right through the smaller object, so that it shows on a wheel.
            let is_base_smaller = base.object.is_some() && base.reach() < moving.reach();
            let side = if is_base_smaller { base } else { moving };
            let span = if side.arm(radius).is_some() { [0.0; 2] } else { side.span() };
            let ends = [span[0].min(-1.5 * radius) - radius, span[1].max(1.5 * radius) + radius];
            fittings.push(Fitting { color, ..side.along_axis(ends, 0.45 * radius) });
        }
        JointKind::Slider => {
            fittings.push(body(block(3.0)));
            let ([low, high], [least, most]) = (moving.span(), joint.limit().unwrap_or_default());
            let margin = if joint.limit().is_some() { 1.5 * radius } else { 6.0 * radius };
            let ends = [least + low - margin, most + high + margin];
            fittings.push(base.along_axis(ends, 0.35 * radius));
            link_radius = Some(0.3 * radius);
        }
        JointKind::Ball => {
            fittings.push(body(Geometry::Sphere { radius: 1.2 * radius }));
            if joint.cone().is_some() {
                let axis = base.along_axis([0.0, 3.5 * radius], 0.25 * radius);
                fittings.push(Fitting { color, ..axis });
            }
        }
        JointKind::Weld => fittings.push(body(block(1.8))),
    }
    fittings.extend(sides.iter().filter_map(|side| side.arm(radius)));
    JointGlyph { radius, fittings, link_radius }
}

/// A wheel at each of a string's pulleys, in the plane of its two legs at the start.
pub fn pulley_wheels(scene: &Scene, route: &Route, scene_size: f64) -> Vec<Fitting> {
    let [from, to] = [0, 1]
        .map(|end| initial_position(&scene.objects()[route.objects[end]], route.anchors[end]));
    let points = [&[from], &route.pulleys[..], &[to]].concat();
    let wheel = |corner: &[DVec3]| {
        let [before, after] = [corner[0] - corner[1], corner[2] - corner[1]];
        let across = || before.normalize_or(DVec3::Z).any_orthonormal_vector();
        let axis = before.cross(after).try_normalize().unwrap_or_else(across);
        let shorter_leg = before.length().min(after.length());
        let radius = (0.2 * shorter_leg).clamp(0.005 * scene_size, 0.014 * scene_size);
        Fitting {
            object: None,
            position: corner[1],
            rotation: DQuat::from_rotation_arc(DVec3::Z, axis),
            geometry: Geometry::Cylinder { radius, length: 0.6 * radius },
            color: PASSIVE_COLOR,
        }
    };
    points.windows(3).map(wheel).collect()
}

/// One side of a joint. The vectors are in its object's coordinates, or else the world's.
struct JointSide<'a> {
    index: Option<usize>,
    object: Option<&'a Object>,
    anchor: DVec3,
    axis: DVec3,
}

impl JointSide<'_> {
    /// The size of the object, or its distance from the anchor if that is more.
    fn reach(&self) -> f64 {
        self.object.map_or(0.0, |it| it.bounding_radius().max(center(it).distance(self.anchor)))
    }

    /// The corners of the object's bounding box.
    fn bounds(&self) -> [DVec3; 2] {
        let radius = DVec3::splat(self.object.map_or(0.0, Object::radius));
        self.object.and_then(Object::collider).map_or([-radius, radius], |shape| shape.bounds())
    }

    /// How far the object extends along the axis, from the anchor. It includes 0.
    fn span(&self) -> [f64; 2] {
        let heights =
            box_corners(self.bounds()).map(|corner| (corner - self.anchor).dot(self.axis));
        [f64::min, f64::max].map(|extreme| heights.into_iter().fold(0.0, extreme))
    }

    fn along_axis(&self, ends: [f64; 2], radius: f64) -> Fitting {
        self.bar(ends.map(|end| self.anchor + self.axis * end), radius)
    }

    /// A bar from the anchor to the object, unless the glyph already reaches the object.
    fn arm(&self, glyph_radius: f64) -> Option<Fitting> {
        let object = self.object?;
        let target = match object.collider().filter(|_| object.radius() == 0.0) {
            // On a long beam, the nearest part is a better place for the arm than the centre.
            Some(shape) => {
                let [min, max] = shape.bounds();
                let inset = (max - min).min_element() / 2.0;
                let nearest = self.anchor.max(min + inset).min(max - inset);
                let gap_toward = |target: DVec3| {
                    let direction = (target - self.anchor).normalize_or(DVec3::Z);
                    Some((shape.cast_ray(self.anchor, direction)?.0, direction))
                };
                let (gap, direction) = gap_toward(nearest).or(gap_toward(center(object)))?;
                (gap > glyph_radius).then(|| self.anchor + direction * (gap + glyph_radius))?
            }
            None => {
                (self.anchor.length() - object.radius() > glyph_radius).then_some(DVec3::ZERO)?
            }
        };
        Some(self.bar([self.anchor, target], 0.4 * glyph_radius))
    }

    fn bar(&self, [from, to]: [DVec3; 2], radius: f64) -> Fitting {
        Fitting {
            object: self.index,
            position: from.midpoint(to),
            rotation: DQuat::from_rotation_arc(DVec3::Z, (to - from).normalize_or(DVec3::Z)),
            geometry: Geometry::Cylinder { radius, length: from.distance(to) },
            color: ARM_COLOR,
        }
    }
}
