//! The description of an object.

use super::{PlaybackDesc, contact_setters, validate_contact};
use crate::model::builder::{Animation, BuildError, ObjectHandle, ranges, rules};
use crate::model::{
    AttachmentKind, ObjectAttachment, ObjectProperties, ObjectShape, PackedF64, PhysicalProperties,
};
use glam::DVec3;

/// Describes an object for [`SceneBuilder::add`](crate::SceneBuilder::add). The default is a free
/// point of 1 kg, at rest at the origin.
///
/// Clone a description to use it as a template:
///
/// ```
/// use motile_scene::{ObjectDesc, Scene};
///
/// let marble = ObjectDesc::default().mass(0.02).radius(0.01).friction(0.3);
/// let mut builder = Scene::builder();
/// for x in 0..10 {
///     builder.add(marble.clone().position([f64::from(x), 0.0, 1.0]))?;
/// }
/// assert_eq!(builder.build()?.objects()[9].id(), "#10");
/// # Ok::<(), motile_scene::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ObjectDesc {
    pub(in crate::model::builder) id: Option<String>,
    pub(in crate::model::builder) position: DVec3,
    pub(in crate::model::builder) velocity: DVec3,
    /// `None` leaves it to the default, or to a generator's total.
    pub(super) mass: Option<MassDesc>,
    /// It is 0 unless the shape is a sphere.
    pub(in crate::model::builder) radius: f64,
    /// Whether any later shape is to be made hollow.
    pub(super) is_hollow: bool,
    /// Whether `piece_colors` was called when there was no collider. `validate` reports that.
    pub(super) has_stray_piece_colors: bool,
    pub(in crate::model::builder) properties: ObjectPropertiesDesc,
}

/// Describes an object's [`ObjectProperties`]. Objects with equal descriptions share one copy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectPropertiesDesc {
    orientation: Option<DVec3>,
    color: Option<[f32; 3]>,
    pub(super) shape: Option<ObjectShape>,
    /// It replaces `shape` if the object is not free.
    pub(super) shape_unless_free: Option<ObjectShape>,
    pub playback: Option<PlaybackDesc>,
    pub parent: Option<ObjectHandle>,
    /// How it follows `parent`.
    link: ParentLink,
    is_fixed: bool,
    physical: PhysicalProperties,
}

/// An [`AttachmentKind`] before its numbers are validated and rounded to `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum ParentLink {
    #[default]
    Rigid,
    Upright(DVec3),
    Trail(Option<f64>),
}

impl Default for ObjectDesc {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

impl ObjectDesc {
    /// The default object, at this position.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self {
            id: None,
            position: position.into(),
            velocity: DVec3::ZERO,
            mass: None,
            radius: 0.0,
            is_hollow: false,
            has_stray_piece_colors: false,
            properties: ObjectPropertiesDesc::default(),
        }
    }

    /// Sets the id: 1 to 1,000 bytes, unique among the objects, with no control character but tab.
    /// The nth object without an id is called `#n`.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Sets the initial position, in metres.
    pub fn position(mut self, position: impl Into<DVec3>) -> Self {
        self.position = position.into();
        self
    }

    /// Sets the initial Euler angles, in degrees about X, Y and Z.
    pub fn orientation(mut self, degrees: impl Into<DVec3>) -> Self {
        self.properties.orientation = Some(degrees.into());
        self
    }

    /// Sets the initial velocity of its centre of mass, in m/s.
    pub fn velocity(mut self, velocity: impl Into<DVec3>) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// Sets the initial angular velocity, in degrees a second about the world's axes.
    pub fn spin(mut self, degrees_per_second: impl Into<DVec3>) -> Self {
        self.properties.physical.spin = degrees_per_second.into();
        self
    }

    /// Sets a constant force on it, in newtons.
    pub fn force(mut self, force: impl Into<DVec3>) -> Self {
        self.properties.physical.force = force.into();
        self
    }

    /// Sets the colour, as red, green and blue from 0 to 1.
    pub fn color(mut self, rgb: [f32; 3]) -> Self {
        self.properties.color = Some(rgb);
        self
    }

    /// Sets whether it collides with anything. The default is `true`.
    pub fn solid(mut self, is_solid: bool) -> Self {
        self.properties.physical.is_solid = Some(is_solid);
        self
    }

    /// Sets whether its mass attracts other objects. The default is `false`.
    pub fn gravity_source(mut self, is_source: bool) -> Self {
        self.properties.physical.is_gravity_source = Some(is_source);
        self
    }

    /// Sets whether uniform gravity and gravity sources act on it. The default is `true`.
    pub fn gravity_recipient(mut self, is_recipient: bool) -> Self {
        self.properties.physical.is_gravity_recipient = Some(is_recipient);
        self
    }

    /// Sets whether it stays in place (a static body), whatever its velocity and the forces.
    pub fn fixed(mut self, is_fixed: bool) -> Self {
        self.properties.is_fixed = is_fixed;
        self
    }

    contact_setters!(properties.physical.contact);

    /// Sets the force in newtons that breaks a contact with another object, after which the two
    /// pass through each other. Both need a finite tolerance, and their contact is then a spring.
    /// The default is infinite.
    pub fn tolerance(mut self, force: f64) -> Self {
        self.properties.physical.tolerance = Some(PackedF64::new(force));
        self
    }

    /// Has it play an animation, relative to its initial pose. Forces then no longer move it (a
    /// kinematic body).
    pub fn play(mut self, playback: impl Into<PlaybackDesc>) -> Self {
        self.properties.playback = Some(playback.into());
        self
    }

    /// Makes it a part of `group`, which carries it rigidly. Its position and orientation are still
    /// given in world coordinates. The group must be fixed, play an animation, or be attached or
    /// trail itself.
    ///
    /// An object has one parent, so this replaces any earlier `attach`, `attach_upright` or
    /// `trail`.
    pub fn attach(self, group: ObjectHandle) -> Self {
        self.parent(group, ParentLink::Rigid)
    }

    /// Like [`attach`](Self::attach), but it hangs from `pivot`, a point in its own coordinates,
    /// and does not rotate with the group.
    pub fn attach_upright(self, group: ObjectHandle, pivot: impl Into<DVec3>) -> Self {
        self.parent(group, ParentLink::Upright(pivot.into()))
    }

    /// Has it follow the path of `leader`, `gap` metres behind. With `None`, the gap is the
    /// distance between their initial positions.
    ///
    /// The leader must play an animation or trail another object. The follower cannot play one.
    pub fn trail(self, leader: ObjectHandle, gap: impl Into<Option<f64>>) -> Self {
        self.parent(leader, ParentLink::Trail(gap.into()))
    }

    fn parent(mut self, parent: ObjectHandle, link: ParentLink) -> Self {
        (self.properties.parent, self.properties.link) = (Some(parent), link);
        self
    }

    pub(in crate::model::builder) fn validate(&self) -> Result<(), BuildError> {
        let ObjectPropertiesDesc { orientation, color, playback, link, physical, .. } =
            &self.properties;
        ranges::check_id(self.id.as_deref(), ranges::MAX_ID_BYTES)?;
        ranges::COORDINATE.check_vector("position", self.position)?;
        ranges::COORDINATE.check_vector("orientation", *orientation)?;
        ranges::COORDINATE.check_vector("velocity", self.velocity)?;
        ranges::COORDINATE.check_vector("spin", physical.spin)?;
        ranges::FORCE_COMPONENT.check_vector("force", physical.force)?;
        ranges::COLOR_CHANNEL.check("color", color.iter().flatten().copied())?;
        let is_scripted = playback.is_some() || self.properties.parent.is_some();
        self.validate_body(!self.properties.is_fixed && !is_scripted)?;
        ranges::THRESHOLD.check("tolerance", physical.tolerance)?;
        validate_contact(&physical.contact)?;
        playback.iter().try_for_each(PlaybackDesc::validate)?;
        match *link {
            ParentLink::Rigid => {}
            ParentLink::Upright(pivot) => ranges::COORDINATE.check_vector("pivot", pivot)?,
            ParentLink::Trail(gap) => ranges::LENGTH.check("gap", gap)?,
        }
        rules::check_follower(matches!(link, ParentLink::Trail(_)), playback.is_some())
    }
}

impl ObjectPropertiesDesc {
    /// Like `==`, but in constant time. Large shapes match only if they are clones of one another.
    pub fn is_same(&self, other: &Self) -> bool {
        let shapes = self.shape.as_ref().zip(other.shape.as_ref());
        let others = self.shape_unless_free.as_ref().zip(other.shape_unless_free.as_ref());
        shapes.into_iter().chain(others).all(|(a, b)| a.is_cheap_to_compare(b)) && self == other
    }

    pub fn resolve(&self, animations: &[Animation]) -> ObjectProperties {
        let kind = match self.link {
            ParentLink::Rigid => AttachmentKind::Rigid,
            ParentLink::Upright(pivot) => AttachmentKind::Upright(pivot.as_vec3()),
            ParentLink::Trail(gap) => AttachmentKind::Trail(gap.map(|gap| gap as f32)),
        };
        let is_free = !self.is_fixed && self.playback.is_none() && self.parent.is_none();
        let exact = self.shape_unless_free.as_ref().filter(|_| !is_free);
        ObjectProperties {
            orientation: self.orientation.unwrap_or_default(),
            color: self.color,
            shape: exact.or(self.shape.as_ref()).cloned(),
            playback: self.playback.as_ref().map(|playback| playback.resolve(animations)),
            attachment: self.parent.map(|it| ObjectAttachment { parent: it.index() as u32, kind }),
            is_fixed: self.is_fixed,
            physical: self.physical,
        }
    }
}

/// The two ways to give a mass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MassDesc {
    Mass(f64),
    Density(f64),
}
