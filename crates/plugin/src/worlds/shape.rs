//! What the plugin needs to know of a body's shape.

use motile_physics::{Collider, DVec3, Geometry, State};

/// A point has no collider.
#[derive(Clone, Default)]
pub struct Shape(pub Option<Collider>);

impl Shape {
    /// A point, if the radius is not one that a sphere can have.
    pub fn sphere(radius: f64) -> Self {
        Self(Collider::sphere(radius).ok())
    }

    pub fn of(object: &motile_scene::Object) -> Self {
        object.collider().map_or_else(|| Self::sphere(object.radius()), |it| Self(Some(it.clone())))
    }

    pub fn is_sphere(&self) -> bool {
        self.0.as_ref().is_some_and(|it| matches!(it.geometry(), Geometry::Sphere { .. }))
    }

    /// No part of it is further than this from its origin.
    pub fn radius(&self) -> f64 {
        let [low, high] = self.0.as_ref().map_or([DVec3::ZERO; 2], Collider::bounds);
        if self.is_sphere() { high.x } else { low.abs().max(high.abs()).length() }
    }

    /// The centre of mass, in the shape's own coordinates.
    pub fn center(&self) -> DVec3 {
        self.0.as_ref().map_or(DVec3::ZERO, Collider::center_of_mass)
    }
}

/// A state with the velocity of the body's origin, in place of that of its centre of mass.
pub fn origin_state(state: State, center: DVec3) -> State {
    let swing = state.spin().map(f64::to_radians).cross(state.quaternion() * center);
    state.with_velocity(state.velocity() - swing)
}
