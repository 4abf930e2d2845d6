//! The part of an object's description that gives its shape and its mass.

use super::object::{MassDesc, ObjectDesc};
use crate::model::builder::{BuildError, ranges};
use crate::model::{GameModel, ObjectShape};
use motile_physics::{Collider, Geometry};
use std::f64::consts::PI;

impl ObjectDesc {
    /// Sets the mass in kilograms, which must be above 0. The default is 1. It replaces an earlier
    /// [`density`](Self::density).
    pub fn mass(mut self, mass: f64) -> Self {
        self.mass = Some(MassDesc::Mass(mass));
        self
    }

    /// Sets the mass from the volume that the shape encloses, in kg/m³. It replaces an earlier
    /// [`mass`](Self::mass).
    pub fn density(mut self, density: f64) -> Self {
        self.mass = Some(MassDesc::Density(density));
        self
    }

    /// Makes it a sphere of this radius in metres, in place of any earlier shape.
    ///
    /// The default of 0 makes it a point, which does not spin. A free point collides with shapes
    /// and planes, but not with other points. Any other point is only an anchor.
    pub fn radius(mut self, radius: f64) -> Self {
        // `validate_body` reports a radius that a collider refuses.
        let shell = self.is_hollow.then(|| Collider::sphere(radius).ok()).flatten();
        self.properties.shape = shell.map(|sphere| ObjectShape::new(sphere.hollow(true)));
        (self.radius, self.properties.shape_unless_free) = (radius, None);
        self
    }

    /// Gives it a shape, in place of any earlier shape or radius. Its position is the origin of the
    /// shape, even if the centre of mass is elsewhere. An object with a mesh must not be free.
    ///
    /// ```
    /// use motile_scene::{Collider, ObjectDesc, Scene};
    ///
    /// let brick = ObjectDesc::default().shape(Collider::cuboid([0.25, 0.125, 0.0625])?);
    /// let mut builder = Scene::builder();
    /// builder.add(brick.density(2048.0))?;
    /// assert_eq!(builder.build()?.objects()[0].mass(), 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shape(mut self, collider: Collider) -> Self {
        let collider = if self.is_hollow { collider.hollow(true) } else { collider };
        let radius = match *collider.geometry() {
            Geometry::Sphere { radius } => Some(radius),
            _ => None,
        };
        let is_plain_sphere = radius.is_some() && !collider.is_hollow();
        self.properties.shape = (!is_plain_sphere).then(|| ObjectShape::new(collider));
        (self.radius, self.properties.shape_unless_free) = (radius.unwrap_or(0.0), None);
        self
    }

    /// Gives it the collision of one of the game's models, in place of any earlier shape or radius.
    /// If the object is free, its shape is the model's convex hull. Its position is the model's
    /// origin, as in the game.
    pub fn game_model(self, model: &GameModel) -> Self {
        let mut desc = self.shape(model.hull.clone());
        let exact = (model.exact != model.hull).then(|| ObjectShape::new(model.exact.clone()));
        desc.properties.shape_unless_free = exact;
        desc
    }

    /// Sets whether its shape has the inertia of a thin shell, as a football has. A hollow cylinder
    /// is an open tube. It applies to an earlier or a later shape. See [`Collider::hollow`].
    pub fn hollow(mut self, is_hollow: bool) -> Self {
        self.is_hollow = is_hollow;
        match &mut self.properties.shape {
            Some(shape) if self.radius == 0.0 => {
                shape.collider = shape.collider.clone().hollow(is_hollow);
                self
            }
            _ => {
                let radius = self.radius;
                self.radius(radius)
            }
        }
    }

    /// Sets the colour of each piece of a [compound](Collider::compound), in order. A piece with
    /// `None` has the object's colour. Call it after [`shape`](Self::shape), which clears them.
    pub fn piece_colors(mut self, colors: impl IntoIterator<Item = Option<[f32; 3]>>) -> Self {
        match &mut self.properties.shape {
            Some(shape) => {
                shape.colors = Some(colors.into_iter().take(Collider::MAX_PIECES + 1).collect());
            }
            None => self.has_stray_piece_colors = true,
        }
        self
    }

    /// Sets a shape and its colours without copying either. It must not be a sphere.
    pub(crate) fn shared_shape(mut self, shape: &ObjectShape) -> Self {
        debug_assert!(!matches!(shape.collider.geometry(), Geometry::Sphere { .. }));
        (self.radius, self.is_hollow) = (0.0, shape.collider.is_hollow());
        (self.properties.shape, self.properties.shape_unless_free) = (Some(shape.clone()), None);
        self
    }

    /// The mass in kilograms, if it has been given a mass or a density.
    pub(in crate::model::builder) fn own_mass(&self) -> Option<f64> {
        self.mass.map(|mass| match mass {
            MassDesc::Mass(mass) => mass,
            MassDesc::Density(density) => density * self.volume(),
        })
    }

    fn volume(&self) -> f64 {
        match &self.properties.shape {
            Some(shape) if self.radius == 0.0 => shape.collider.volume(),
            _ => 4.0 / 3.0 * PI * (self.radius * self.radius * self.radius),
        }
    }

    /// Checks that the shape can be hollow, if it is.
    pub(crate) fn check_hollow(&self) -> Result<(), BuildError> {
        match self.properties.shape {
            None if self.is_hollow && self.radius == 0.0 => {
                Err(BuildError::NeedsVolume { property: "hollow" })
            }
            None if self.is_hollow => ranges::SIZE.check("radius", [self.radius]),
            _ => Ok(()),
        }
    }

    /// Checks that the density gives a valid mass, if there is one.
    pub(crate) fn check_density(&self) -> Result<(), BuildError> {
        let Some(MassDesc::Density(density)) = self.mass else { return Ok(()) };
        ranges::POSITIVE.check("density", [density])?;
        if self.volume() == 0.0 {
            return Err(BuildError::NeedsVolume { property: "density" });
        }
        let mass = density * self.volume();
        ranges::POSITIVE.check("mass", [mass]).or(Err(BuildError::MassOutOfRange { mass }))
    }

    pub(super) fn validate_body(&self, is_free: bool) -> Result<(), BuildError> {
        if let Some(MassDesc::Mass(mass)) = self.mass {
            ranges::POSITIVE.check("mass", [mass])?;
        }
        ranges::RADIUS.check("radius", [self.radius])?;
        self.check_hollow()?;
        self.check_density()?;
        if self.has_stray_piece_colors {
            return Err(BuildError::WrongPieceColorCount { pieces: 0 });
        }
        let Some(shape) = &self.properties.shape else { return Ok(()) };
        if is_free && matches!(shape.collider.geometry(), Geometry::Mesh { .. }) {
            return Err(BuildError::MeshIsFree);
        }
        let Some(colors) = &shape.colors else { return Ok(()) };
        if colors.len() != shape.piece_count() {
            return Err(BuildError::WrongPieceColorCount { pieces: shape.piece_count() });
        }
        ranges::COLOR_CHANNEL.check("piece_colors", colors.iter().flatten().flatten().copied())
    }
}
