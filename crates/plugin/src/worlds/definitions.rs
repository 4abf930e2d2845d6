//! Validates the natives' arguments, and turns them into the engine's definitions. A world keeps
//! these, so that `OA_WorldReset` can make everything again.

use super::limits::{validate_non_negative, validate_vector};
use super::shape::Shape;
use crate::error::NativeError;
use motile_physics::{
    Collider, Connection, DVec3, Joint, JointKind, Object, ObjectId, Plane, State,
};
use motile_timeline::Vec3;

/// The include's `OA_DEFAULT`: the script gives no value for this contact property.
const NOT_GIVEN: f32 = -1.0;
/// What a body or a plane with a stiffness has by default.
const SPRING_DAMPING: f64 = 10.0;
const SPRING_FRICTION: f64 = 0.5;

/// Converts to the `f64` that has the same shortest decimal form: `0.1_f32` gives 0.1, and not
/// 0.10000000149. That is the number that a scene file would hold, so a world that a script builds
/// moves like the same world loaded from a file.
fn widen(value: f32) -> f64 {
    format!("{value:e}").parse().unwrap_or(value.into())
}

pub fn non_negative(what: &'static str, value: f32) -> Result<f64, NativeError> {
    validate_non_negative(what, value).map(widen)
}

/// `None` for 0, with which a script gives no value.
fn unless_zero(what: &'static str, value: f32) -> Result<Option<f64>, NativeError> {
    non_negative(what, value).map(|value| (value != 0.0).then_some(value))
}

pub fn widen_vector(vector: Vec3) -> Result<DVec3, NativeError> {
    Ok(validate_vector(vector)?.to_array().map(widen).into())
}

/// Calls a setter if there is a value.
fn set_given<D>(definition: D, value: Option<f64>, set: fn(D, f64) -> D) -> D {
    value.into_iter().fold(definition, set)
}

/// The contact properties of `OA_WorldAddBody` and `OA_WorldAddPlane`, as a script gives them.
#[derive(Clone, Copy)]
pub struct ContactArgs {
    pub stiffness: f32,
    pub damping: f32,
    pub friction: f32,
}

impl ContactArgs {
    /// `setters` are those of the stiffness, the damping and the friction.
    fn apply<D>(&self, definition: D, setters: [fn(D, f64) -> D; 3]) -> Result<D, NativeError> {
        let given =
            |what, value| (value != NOT_GIVEN).then(|| non_negative(what, value)).transpose();
        let stiffness = given("a stiffness", self.stiffness)?.filter(|&it| it != 0.0);
        let damping = given("a damping", self.damping)?.or(stiffness.and(Some(SPRING_DAMPING)));
        let friction = given("a friction", self.friction)?.or(stiffness.and(Some(SPRING_FRICTION)));
        let values = [stiffness, damping, friction].into_iter().zip(setters);
        Ok(values.fold(definition, |definition, (value, set)| set_given(definition, value, set)))
    }
}

pub fn plane(position: Vec3, up: Vec3, contact: &ContactArgs) -> Result<Plane, NativeError> {
    if up == Vec3::ZERO {
        return Err(NativeError::InvalidArgument("a plane's up needs a direction"));
    }
    let plane = Plane::at(widen_vector(position)?).up(widen_vector(up)?);
    contact.apply(plane, [Plane::stiffness, Plane::damping, Plane::friction])
}

/// The properties of a hard contact.
#[derive(Clone, Copy)]
pub struct Surface {
    pub bounce: f64,
    pub friction: f64,
    /// `None` leaves it to the other side of a contact.
    pub rolling: Option<f64>,
}

impl Surface {
    pub fn new(bounce: f32, friction: f32, rolling: Option<f32>) -> Result<Self, NativeError> {
        if !(0.0..=1.0).contains(&bounce) {
            let (what, rule) = ("a bounce", "from 0 to 1");
            return Err(NativeError::BadNumber { what, rule, given: bounce });
        }
        let rolling = rolling.map(|it| non_negative("a rolling resistance", it)).transpose()?;
        Ok(Self { bounce: widen(bounce), friction: non_negative("a friction", friction)?, rolling })
    }
}

#[derive(Clone)]
pub struct BodyDefinition {
    /// In the game's coordinates.
    pub position: DVec3,
    pub angles: DVec3,
    pub shape: Shape,
    /// `None` for a fixed body.
    pub mass: Option<f64>,
    contact: Contact,
}

#[derive(Clone)]
enum Contact {
    /// It takes the properties of the other side.
    Neutral,
    Hard(Surface),
    Sphere(ContactArgs),
}

impl BodyDefinition {
    /// A body of `OA_WorldAddBody`.
    pub fn sphere(
        position: Vec3,
        mass: f32,
        radius: f32,
        contact: ContactArgs,
    ) -> Result<Self, NativeError> {
        let radius = unless_zero("a radius", radius)?;
        Ok(Self {
            position: widen_vector(position)?,
            angles: DVec3::ZERO,
            shape: Shape(radius.map(Collider::sphere).transpose()?),
            mass: unless_zero("a mass", mass)?,
            contact: Contact::Sphere(contact),
        })
    }

    pub fn solid(
        [position, angles]: [Vec3; 2],
        collider: Collider,
        mass: f32,
        surface: Surface,
    ) -> Result<Self, NativeError> {
        Ok(Self {
            position: widen_vector(position)?,
            angles: widen_vector(angles)?,
            shape: Shape(Some(collider)),
            mass: unless_zero("a mass", mass)?,
            contact: Contact::Hard(surface),
        })
    }

    /// A body that pushes others, and is not pushed.
    pub fn kinematic(pose: State, shape: Shape) -> Self {
        let (position, angles) = (pose.position(), pose.orientation());
        Self { position, angles, shape, mass: None, contact: Contact::Neutral }
    }

    /// Whether its contacts are springs.
    pub fn is_soft(&self) -> bool {
        matches!(self.contact, Contact::Sphere(contact) if contact.stiffness > 0.0)
    }

    /// `offset` is where the engine's origin is in the game.
    pub fn pose(&self, offset: DVec3) -> State {
        State::at(self.position - offset).with_orientation(self.angles)
    }

    pub fn object(&self, offset: DVec3) -> Result<Object, NativeError> {
        let object = Object::at(self.position - offset).orientation(self.angles);
        let object = set_given(object.fixed(self.mass.is_none()), self.mass, Object::mass);
        // The engine's fastest code is for spheres that are given by their radius.
        let object = match &self.shape.0 {
            Some(collider) if !self.shape.is_sphere() => object.shape(collider.clone()),
            _ => object.radius(self.shape.radius()),
        };
        match &self.contact {
            Contact::Neutral => Ok(object),
            &Contact::Hard(Surface { bounce, friction, rolling }) => {
                Ok(set_given(object.bounce(bounce).friction(friction), rolling, Object::rolling))
            }
            Contact::Sphere(contact) => {
                contact.apply(object, [Object::stiffness, Object::damping, Object::friction])
            }
        }
    }
}

/// A spring or a rope.
#[derive(Clone, Copy)]
pub struct LinkDefinition {
    /// `None` for a rope that does not stretch.
    stiffness: Option<f64>,
    damping: f64,
    /// The force that breaks it.
    strength: Option<f64>,
    /// The rest length. `None` stands for the distance between the bodies.
    pub length: Option<f64>,
    is_rope: bool,
}

impl LinkDefinition {
    pub fn new(
        [stiffness, damping, strength, length]: [f32; 4],
        is_rope: bool,
    ) -> Result<Self, NativeError> {
        let stiffness = non_negative("a stiffness", stiffness)?;
        Ok(Self {
            stiffness: (stiffness != 0.0 || !is_rope).then_some(stiffness),
            damping: non_negative("a damping", damping)?,
            strength: unless_zero("a strength", strength)?,
            length: unless_zero("a length", length)?,
            is_rope,
        })
    }

    pub fn connection(&self, [a, b]: [ObjectId; 2]) -> Connection {
        let link = Connection::between(a, b).damping(self.damping).rope(self.is_rope);
        let link = set_given(link, self.stiffness, Connection::stiffness);
        let link = set_given(link, self.strength, Connection::tolerance);
        set_given(link, self.length, Connection::length)
    }
}

#[derive(Clone, Copy)]
pub struct JointDefinition {
    kind: JointKind,
    /// Its point and its axis. They are in the game's coordinates until [`Self::relative_to`] puts
    /// them in the body's own. Without a point, it is at the body's origin.
    point: Option<DVec3>,
    axis: DVec3,
    /// For a ball joint, the second is the half angle of its cone.
    limits: Option<[f64; 2]>,
    /// The force that breaks it.
    strength: Option<f64>,
}

impl JointDefinition {
    /// With both `limits` at 0 it has none.
    pub fn new(
        kind: JointKind,
        (point, axis): (Option<Vec3>, Vec3),
        limits: [f32; 2],
        strength: f32,
    ) -> Result<Self, NativeError> {
        if axis == Vec3::ZERO {
            return Err(NativeError::InvalidArgument("a joint's axis needs a direction"));
        }
        Ok(Self {
            kind,
            point: point.map(widen_vector).transpose()?,
            axis: widen_vector(axis)?,
            limits: (limits != [0.0; 2]).then(|| limits.map(widen)),
            strength: unless_zero("a strength", strength)?,
        })
    }

    /// Fixes the joint in a body, so that it can be made again wherever that is.
    pub fn relative_to(self, body: State) -> Self {
        let to_local = body.quaternion().inverse();
        let point = self.point.map(|point| to_local * (point - body.position()));
        Self { point, axis: to_local * self.axis, ..self }
    }

    /// Joins `body`, which is now in `pose`, to `base` or else to the world.
    pub fn joint(&self, body: ObjectId, pose: State, base: Option<ObjectId>) -> Joint {
        let joint = match base {
            Some(base) => Joint::between(self.kind, base, body),
            None => Joint::to_world(self.kind, body),
        };
        let joint = joint.at(pose.position() + pose.quaternion() * self.point.unwrap_or_default());
        let joint = match self.kind {
            JointKind::Weld => joint,
            _ => joint.axis(pose.quaternion() * self.axis),
        };
        let joint = match (self.kind, self.limits) {
            (_, None) => joint,
            (JointKind::Ball, Some([_, cone])) => joint.cone(cone),
            (_, Some([least, most])) => joint.limit(least, most),
        };
        set_given(joint, self.strength, Joint::tolerance)
    }
}
