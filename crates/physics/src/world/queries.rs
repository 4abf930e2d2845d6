//! Spatial queries at the world's current time: rays, overlaps and contacts.

use glam::DVec3;
use parry3d_f64::bounding_volume::BoundingVolume;
use parry3d_f64::query::Ray;

use super::World;
use super::query_tree::bounds;
use crate::collider::{ShapeRef, to_parry};
use crate::definition::{Surface, Validator};
use crate::rigid::{Partner, Side, proximity};
use crate::{Collider, Error, ObjectId, Part, PlaneId, State};

/// Where a ray first meets something. See [`World::cast_ray`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// A [`Part::Object`] or a [`Part::Plane`].
    pub part: Part,
    /// The point on its surface.
    pub point: DVec3,
    /// The unit normal there, on the side that the ray came from.
    pub normal: DVec3,
    /// From the ray's origin, in metres.
    pub distance: f64,
}

/// Something that touches an object. See [`World::contacts`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A [`Part::Object`] or a [`Part::Plane`].
    pub partner: Part,
    /// The middle of the area that touches. Of several such areas, this is the deepest.
    pub point: DVec3,
    /// The unit normal there, from the partner toward the object.
    pub normal: DVec3,
    /// How far they overlap, in metres. It is about 0 for a hard contact.
    pub depth: f64,
}

impl World {
    /// The nearest solid object or plane that a ray meets within `max_distance`, which may be
    /// infinite. `direction` may have any length except 0.
    ///
    /// A ray that starts inside a shape or behind a plane hits it at a distance of 0, with a normal
    /// that points back along the ray. A ray never hits a point.
    ///
    /// ```
    /// use motile_physics::{Object, Part, World};
    ///
    /// let mut world = World::builder().build()?;
    /// let can = world.add(Object::at([10.0, 0.0, 0.0]).radius(0.5))?;
    ///
    /// let hit = world.cast_ray([0.0; 3], [1.0, 0.0, 0.0], 100.0)?.unwrap();
    /// assert_eq!((hit.part, hit.distance), (Part::Object(can), 9.5));
    /// world.push_at(can, -2.0 * hit.normal, hit.point)?;
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<DVec3>,
        max_distance: f64,
    ) -> Result<Option<RayHit>, Error> {
        self.cast_ray_filtered(origin, direction, max_distance, |_| true)
    }

    /// Like [`cast_ray`](Self::cast_ray), but the ray passes through every part for which `can_hit`
    /// returns `false`, such as the object that it starts in.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn cast_ray_filtered(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<DVec3>,
        max_distance: f64,
        can_hit: impl Fn(Part) -> bool,
    ) -> Result<Option<RayHit>, Error> {
        let (origin, direction, validator) =
            (origin.into(), direction.into(), Validator(Part::World));
        validator.vector("origin", origin)?;
        validator.vector("direction", direction)?;
        let length = direction.length();
        validator.require(length > 1e-60, "direction", "longer than 0", length)?;
        validator.threshold("max_distance", max_distance)?;
        let direction = direction / length;

        let cast = |partner| {
            let part = Some(self.part_of(partner)).filter(|&part| can_hit(part))?;
            let Side { shape, position, rotation } = self.side_of(partner);
            let to_local = rotation.inverse();
            let (distance, normal) =
                shape.cast_ray(to_local * (origin - position), to_local * direction)?;
            let normal = if distance > 0.0 { rotation * normal } else { -direction };
            let hit = RayHit { part, point: origin + direction * distance, normal, distance };
            (distance <= max_distance).then_some(hit)
        };
        let ray = Ray::new(to_parry(origin), to_parry(direction));
        let on_bodies = self.query_trees().filter_map(|tree| {
            let (body, _) =
                tree.cast_ray(&ray, max_distance.next_up().min(f64::MAX), |body, _| {
                    let is_solid = self.solver.bodies.is_solid[body as usize];
                    is_solid.then(|| cast(Partner::Body(body)))?.map(|hit| hit.distance)
                })?;
            cast(Partner::Body(body))
        });
        let hits = on_bodies.chain(self.plane_partners().filter_map(cast));
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }

    /// The solid objects and the planes that `shape` would overlap at `pose`. The objects come
    /// first, in order of index. A mesh is only a surface, so a shape wholly inside one does not
    /// overlap it.
    ///
    /// ```
    /// use motile_physics::{Collider, Object, Part, State, World};
    ///
    /// let mut world = World::builder().build()?;
    /// let near = world.add(Object::at([2.0, 0.0, 0.0]).radius(0.5))?;
    /// world.add(Object::at([9.0, 0.0, 0.0]).radius(0.5))?;
    ///
    /// let blast = Collider::sphere(3.0)?;
    /// assert_eq!(world.overlaps(&blast, State::at([0.0; 3]))?, [Part::Object(near)]);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn overlaps(&self, shape: &Collider, pose: State) -> Result<Vec<Part>, Error> {
        Validator(Part::World).state(&pose)?;
        let State { position, rotation, .. } = pose.of_point(shape.center_of_mass());
        let side = Side { shape: ShapeRef::from(shape), position, rotation };
        let near = self.partners_near(side, 0.0);
        let overlapping = near.filter(|&other| proximity::intersect(side, self.side_of(other)));
        Ok(overlapping.map(|other| self.part_of(other)).collect())
    }

    /// What touches an object now, in a hard or a spring contact, whether awake or asleep. The
    /// objects come first, in order of index.
    ///
    /// Two solid things touch if they overlap or, in a hard contact, are within 0.2% of the thinner
    /// one's size. Connected objects do not touch, nor do two things of which neither is free.
    ///
    /// ```
    /// use motile_physics::{Object, Plane, World};
    ///
    /// let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
    /// builder.add_plane(Plane::at([0.0; 3]))?;
    /// let player = builder.add(Object::at([0.0, 0.0, 0.5]).radius(0.5))?;
    /// let world = builder.build()?;
    ///
    /// let can_jump = world.contacts(player)?.iter().any(|contact| contact.normal.z > 0.7);
    /// assert!(can_jump);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the object is unknown or removed.
    pub fn contacts(&self, object: ObjectId) -> Result<Vec<Contact>, Error> {
        let (bodies, body) = (&self.solver.bodies, self.solver.bodies.index(object)?);
        let side = self.current_side(body);
        let own_gap = proximity::touching_gap(side.shape);
        let contact = |partner| {
            let other = self.side_of(partner);
            let is_spring = bodies.surface[body].is_spring_with(self.surface_of(partner));
            let max_gap = own_gap.min(proximity::touching_gap(other.shape));
            let touch = proximity::touch(side, other, if is_spring { 0.0 } else { max_gap })?;
            let (partner, depth) = (self.part_of(partner), (-touch.gap).max(0.0));
            Some(Contact { partner, point: touch.point, normal: touch.normal, depth })
        };
        let near = self.partners_near(side, own_gap);
        Ok(near.filter(|&partner| self.can_collide(body, partner)).filter_map(contact).collect())
    }

    fn can_collide(&self, body: usize, partner: Partner) -> bool {
        let bodies = &self.solver.bodies;
        let Some(other) = partner.body() else {
            return bodies.is_solid[body] && bodies.is_free(body);
        };
        let is_point = |body| bodies.shape(body).is_point();
        let can_hit = |body, target| bodies.is_free(body) && !is_point(target);
        let mut between = self.solver.links.connections.of_body(body, other as u32..=other as u32);
        body != other
            && bodies.is_solid[body]
            && (can_hit(body, other) || can_hit(other, body))
            && self
                .solver
                .links
                .joints
                .between(body, other)
                .all(|joint| self.is_joint_broken_now(joint))
            && between.all(|connection| self.is_broken_now(connection))
    }

    /// The planes, and the solid bodies that may be within `margin`. A fixed or driven point is only
    /// an anchor, so it is left out.
    fn partners_near(&self, side: Side, margin: f64) -> impl Iterator<Item = Partner> + '_ {
        let bodies = &self.solver.bodies;
        let near = self.bodies_near(bounds(side).loosened(margin)).into_iter();
        let near = near.filter(|&body| bodies.is_free(body) || !bodies.shape(body).is_point());
        near.map(|body| Partner::Body(body as u32)).chain(self.plane_partners())
    }

    fn plane_partners(&self) -> impl Iterator<Item = Partner> + use<> {
        (0..self.solver.planes.len() as u32).map(Partner::Plane)
    }

    fn side_of(&self, partner: Partner) -> Side<'_> {
        match partner.body() {
            Some(body) => self.current_side(body),
            None => Side::of(partner, &self.solver.bodies, &self.solver.planes),
        }
    }

    fn surface_of(&self, partner: Partner) -> &Surface {
        match partner {
            Partner::Body(body) => &self.solver.bodies.surface[body as usize],
            Partner::Plane(plane) => &self.solver.planes[plane as usize].surface,
        }
    }

    fn part_of(&self, partner: Partner) -> Part {
        match partner {
            Partner::Body(body) => Part::Object(self.solver.bodies.id(body as usize)),
            Partner::Plane(plane) => Part::Plane(PlaneId::from_index(plane as usize)),
        }
    }
}
