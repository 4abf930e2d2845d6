//! Picking: finds the object, connection or joint under the pointer, on the CPU. Spheres, points,
//! lines and joints are projected onto the screen, and other shapes are hit with a ray.

use crate::playback::Selection;
use eframe::egui::{Pos2, Rect, vec2};
use glam::{DVec2, DVec3};
use motile_render::{PerspectiveCamera, RenderFrame};

/// How far the pointer may be from a shape and still pick it, in egui's points.
const PICK_TOLERANCE: f32 = 6.0;

/// The mapping between world space and a viewport's rectangle on the screen.
pub struct ScreenProjection {
    pub camera: PerspectiveCamera,
    pub rect: Rect,
}

/// The projection of a sphere, approximated by a circle.
pub struct ScreenCircle {
    pub center: Pos2,
    pub radius: f32,
    /// The depth of the sphere's centre, in metres.
    pub depth: f64,
}

/// Where the pointer's ray meets a shape.
#[derive(Clone, Copy)]
pub struct RayHit {
    pub object: usize,
    /// The point in the object's coordinates.
    pub local_point: DVec3,
    pub depth: f64,
}

impl ScreenProjection {
    /// Returns `None` unless the whole sphere is in front of the camera.
    pub fn project_sphere(&self, center: DVec3, radius: f64) -> Option<ScreenCircle> {
        let (ndc, depth) = self.camera.project(center).filter(|&(_, depth)| depth > radius)?;
        let half_size = self.rect.size() / 2.0;
        Some(ScreenCircle {
            center: self.rect.center() + vec2(ndc.x as f32, -ndc.y as f32) * half_size,
            radius: (radius / (depth * self.camera.tan_half_fov.y)) as f32 * half_size.y,
            depth,
        })
    }

    /// The two ends of a line, if both are in front of the camera.
    pub fn project_line(&self, ends: [DVec3; 2], radius: f64) -> Option<[ScreenCircle; 2]> {
        let [a, b] = ends.map(|end| self.project_sphere(end, radius));
        Some([a?, b?])
    }

    /// The part of a segment that is in front of the camera, if any.
    pub fn project_segment(&self, [a, b]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let depth = |point: DVec3| (point - self.camera.eye).dot(self.camera.axes()[1]);
        let (near, far) = if depth(a) < depth(b) { (a, b) } else { (b, a) };
        let t = (1e-3 * depth(far) - depth(near)) / (depth(far) - depth(near));
        let near = if t > 0.0 { near.lerp(far, t) } else { near };
        let [a, b] = [near, far].map(|end| self.project_sphere(end, 0.0));
        Some([a?.center, b?.center])
    }

    /// The nearest shape or surface under the pointer, other than a sphere. A shape that contains
    /// the camera is not drawn, and is not hit.
    pub fn cast_ray(&self, frame: &RenderFrame, pointer: Pos2) -> Option<RayHit> {
        // With this length, the ray's parameter is the depth.
        let direction = self.camera.rotation * self.camera_ray(pointer);
        let solids = frame.style.solids.iter().zip(&frame.solid_rotations);
        let hits = solids.filter_map(|(solid, rotation)| {
            let eye = rotation.inverse() * (self.camera.eye - frame.positions[solid.object]);
            let direction = rotation.inverse() * direction;
            let (depth, _) = solid.collider.cast_ray(eye, direction).filter(|hit| hit.0 > 0.0)?;
            Some(RayHit { object: solid.object, local_point: eye + direction * depth, depth })
        });
        let hits = hits.chain(surface_hits(frame, self.camera.eye, direction));
        hits.min_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// The point at a depth of 1 under the pointer, in camera space.
    fn camera_ray(&self, position: Pos2) -> DVec3 {
        let slope = self.to_ndc(position) * self.camera.tan_half_fov;
        DVec3::new(slope.x, 1.0, slope.y)
    }

    fn to_ndc(&self, position: Pos2) -> DVec2 {
        let offset = (position - self.rect.center()) / (self.rect.size() / 2.0);
        DVec2::new(offset.x.into(), (-offset.y).into())
    }

    pub fn unproject(&self, position: Pos2, depth: f64) -> DVec3 {
        self.camera.unproject(self.to_ndc(position), depth)
    }

    /// What is nearest to the pointer. If it is over an object and a connection, the object wins.
    /// A shape under the pointer hides what is behind it, and yields to whatever is in front.
    pub fn pick(&self, frame: &RenderFrame, pointer: Pos2) -> Option<Selection> {
        let hit = self.cast_ray(frame, pointer);
        let object = self.best_object(frame, pointer, hit);
        let connection = self.best_connection(frame, pointer, hit);
        let hits = (object.map(|(score, index)| (score, Selection::Object(index))).into_iter())
            .chain(connection.map(|(score, index)| (score, Selection::Connection(index))));
        let nearest = hits.min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance));
        (self.best_joint(frame, pointer, hit, nearest).map(Selection::Joint))
            .or(nearest.map(|(_, selection)| selection))
            .or(hit.map(|hit| Selection::Object(hit.object)))
    }

    pub fn pick_object(&self, frame: &RenderFrame, pointer: Pos2) -> Option<usize> {
        let hit = self.cast_ray(frame, pointer);
        self.best_object(frame, pointer, hit)
            .map(|(_, object)| object)
            .or(hit.map(|hit| hit.object))
    }

    /// An object without a sphere is picked as a point, if any other shape is mounted on it. A
    /// shape that is too small to hit is picked as its bounding sphere.
    fn best_object(
        &self,
        frame: &RenderFrame,
        pointer: Pos2,
        hit: Option<RayHit>,
    ) -> Option<(PickScore, usize)> {
        let style = &frame.style;
        let spheres = style.objects.iter().map(|sphere| (sphere.object, sphere.radius));
        let points = (style.lines.iter().flat_map(|line| line.ends))
            .chain(style.triangles.iter().flat_map(|triangle| triangle.corners))
            .chain(style.arrows.iter().map(|arrow| arrow.object));
        let points = points.filter(|&object| frame.solid(object).is_none());
        let tiny_solids = style.solids.iter().filter_map(|solid| {
            let [min, max] = solid.collider.bounds();
            let radius = min.abs().max(max.abs()).length();
            let circle = self.project_sphere(frame.positions[solid.object], radius)?;
            (circle.radius < PICK_TOLERANCE).then_some((solid.object, radius))
        });
        let candidates = spheres.chain(points.map(|object| (object, 0.0))).chain(tiny_solids);
        let scores = candidates.filter_map(|(object, radius)| {
            Some((self.score_sphere(frame.positions[object], radius, pointer)?, object))
        });
        best_within_tolerance(hit, scores.chain(self.rope_candidates(frame, pointer)))
    }

    fn best_connection(
        &self,
        frame: &RenderFrame,
        pointer: Pos2,
        hit: Option<RayHit>,
    ) -> Option<(PickScore, usize)> {
        best_within_tolerance(
            hit,
            frame.style.lines.iter().filter_map(|line| {
                let connection = line.connection.filter(|&index| frame.strains[index].is_some())?;
                let (path, radius) = frame.line_path(line);
                let segments = path.windows(2).filter_map(|pair| {
                    Some((self.score_segment([pair[0], pair[1]], radius, pointer)?.0, connection))
                });
                best_within_tolerance(hit, segments)
            }),
        )
    }

    /// The joint under the pointer, unless `rival` is nearer to it. A joint is often inside its own
    /// objects, so they hide only the margin around its glyph.
    fn best_joint(
        &self,
        frame: &RenderFrame,
        pointer: Pos2,
        hit: Option<RayHit>,
        rival: Option<(PickScore, Selection)>,
    ) -> Option<usize> {
        let joints = frame.style.joints.iter().zip(&frame.joints).enumerate();
        let candidates = joints.filter_map(|(index, (style, pose))| {
            let score = self.score_sphere((*pose)?.position, 1.5 * style.radius, pointer)?;
            let shows_through =
                |object| score.distance == 0.0 && style.objects.contains(&Some(object));
            let is_hidden =
                hit.is_some_and(|hit| hit.depth < score.depth && !shows_through(hit.object));
            let is_beaten = rival.is_some_and(|(rival_score, rival)| {
                rival_score < score && !matches!(rival, Selection::Object(it) if shows_through(it))
            });
            (!is_hidden && !is_beaten).then_some((score, index))
        });
        best_within_tolerance(None, candidates).map(|(_, index)| index)
    }

    /// Each intact segment of each rope, with its object that is nearer to the pointer.
    fn rope_candidates(
        &self,
        frame: &RenderFrame,
        pointer: Pos2,
    ) -> impl Iterator<Item = (PickScore, usize)> {
        let ropes = frame.style.soft_bodies.iter().filter(|body| body.is_rope);
        ropes.flat_map(move |rope| {
            let segments = rope.objects.clone().zip(rope.connections.clone());
            segments.filter_map(move |(first, connection)| {
                frame.strains[connection]?;
                let ends = [first, first + 1].map(|object| frame.positions[object]);
                let (score, t) = self.score_segment(ends, rope.radius, pointer)?;
                Some((score, first + usize::from(t > 0.5)))
            })
        })
    }

    fn score_sphere(&self, center: DVec3, radius: f64, pointer: Pos2) -> Option<PickScore> {
        let circle = self.project_sphere(center, radius)?;
        let distance = circle.center.distance(pointer) - circle.radius.max(PICK_TOLERANCE / 2.0);
        Some(PickScore { distance: distance.max(0.0), depth: circle.depth - radius })
    }

    /// It also returns the fraction of the way along the segment that is closest to the pointer.
    fn score_segment(
        &self,
        ends: [DVec3; 2],
        radius: f64,
        pointer: Pos2,
    ) -> Option<(PickScore, f32)> {
        let [a, b] = self.project_line(ends, radius)?;
        let segment = b.center - a.center;
        let t = ((pointer - a.center).dot(segment) / segment.length_sq().max(1e-6)).clamp(0.0, 1.0);
        let distance = (a.center + segment * t).distance(pointer) - a.radius.max(b.radius);
        // The reciprocal of the depth is linear on the screen.
        let depth = ((1.0 - f64::from(t)) / a.depth + f64::from(t) / b.depth).recip();
        Some((PickScore { distance: distance.max(0.0), depth }, t))
    }
}

/// Where a ray meets a smooth surface. The hit's object is the nearest corner of the triangle.
///
/// Möller and Trumbore 1997, "Fast, minimum storage ray-triangle intersection".
fn surface_hits(frame: &RenderFrame, eye: DVec3, direction: DVec3) -> impl Iterator<Item = RayHit> {
    let meshes = frame.style.soft_bodies.iter().map(|body| &body.mesh);
    let faces = meshes.flat_map(|mesh| mesh.faces.iter().map(move |face| (mesh, face)));
    faces.filter_map(move |(mesh, face)| {
        face.connections.iter().try_for_each(|&it| frame.strains[it].map(drop))?;
        let objects = face.vertices.map(|vertex| mesh.objects[vertex]);
        let [a, b, c] = objects.map(|object| frame.positions[object]);
        let (p, q) = (direction.cross(c - a), (eye - a).cross(b - a));
        let [u, v, depth] =
            [p.dot(eye - a), q.dot(direction), q.dot(c - a)].map(|it| it / p.dot(b - a));
        let weights = DVec3::new(1.0 - u - v, u, v);
        // The margin keeps a ray along a shared edge from missing both triangles.
        (weights.cmpge(DVec3::splat(-1e-9)).all() && depth > 0.0).then(|| RayHit {
            object: objects[weights.max_position()],
            local_point: DVec3::ZERO,
            depth,
        })
    })
}

/// Scores compare by distance and then by depth. The lower score wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct PickScore {
    /// From the pointer to the shape's outline on the screen, or 0 inside it.
    distance: f32,
    depth: f64,
}

fn best_within_tolerance(
    occluder: Option<RayHit>,
    candidates: impl Iterator<Item = (PickScore, usize)>,
) -> Option<(PickScore, usize)> {
    let max_depth = occluder.map_or(f64::INFINITY, |hit| hit.depth);
    let near =
        candidates.filter(|(score, _)| score.distance <= PICK_TOLERANCE && score.depth < max_depth);
    near.reduce(|best, other| if other.0 < best.0 { other } else { best })
}
