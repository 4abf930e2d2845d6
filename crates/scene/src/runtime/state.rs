//! The state of a stage's objects, connections and joints at its current time.

use super::Stage;
use super::animators::{animator, to_decimal_f64};
use super::world::SceneWorld;
use crate::model::{Connection, Joint, Object, Route, ShapeKind};
use glam::{DQuat, DVec3};
use motile_math::{euler, y_up};
use motile_physics::JointState;
use motile_timeline::Motion;

const VALID_ID: &str = "the id came from this world";

/// An object's pose, velocity and force at one instant.
///
/// Timelines work in `f32`. Each of their numbers is converted to the `f64` with the same shortest
/// decimal form, so that 0.1 in a file stays 0.1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectState {
    /// The position in metres. It is the origin of the object's shape.
    pub position: DVec3,
    /// Euler angles in degrees about X, Y and Z. A timeline's are not wrapped. Once the physics has
    /// rotated an object, they are within ±90 about X, and ±180 about Y and Z.
    pub orientation: DVec3,
    /// The velocity in m/s: of the centre of mass, or of the position if the object is scripted. At
    /// the boundary between two nodes of a timeline, it is that of the node that plays next.
    pub velocity: DVec3,
    /// The angular velocity in degrees a second about the world's axes. It is 0 for a scripted
    /// object.
    pub spin: DVec3,
    /// The net force in newtons. On an object that is not free, it is the load on its support.
    pub force: DVec3,
}

impl ObjectState {
    /// The orientation as a unit quaternion.
    pub fn quaternion(&self) -> DQuat {
        // Whole turns are removed first, which is exact in degrees.
        euler::to_quaternion(self.orientation % 360.0)
    }

    /// The position and the quaternion in a right-handed world with Y up, such as glTF's. The
    /// point (x, y, z) becomes (x, z, −y).
    pub fn to_y_up(&self) -> (DVec3, DQuat) {
        (y_up::vector(self.position), y_up::quaternion(self.quaternion()))
    }
}

/// A connection's force and length at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConnectionState {
    /// The tension in newtons: positive when it pulls, negative when it pushes, and 0 once broken.
    pub force: f64,
    /// The distance between its ends in metres, by way of any pulleys.
    pub length: f64,
    /// The length at which it exerts no force. It changes if the connection yields or is a muscle.
    pub rest_length: f64,
    /// Whether it has broken.
    pub is_broken: bool,
}

/// The total energy and momentum of the objects that are [free](Object::is_free).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The kinetic energy of translation and rotation, in joules.
    pub kinetic_energy: f64,
    /// The potential energy of connections, contacts, gravity and constant forces, in joules. That
    /// of uniform gravity and constant forces is 0 at the origin.
    pub potential_energy: f64,
    /// The linear momentum in kg·m/s.
    pub momentum: DVec3,
    /// The angular momentum about the origin in kg·m²/s, including spin.
    pub angular_momentum: DVec3,
}

impl Stage {
    /// Every object and its current state, in the order of
    /// [`Scene::objects`](crate::Scene::objects).
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (&Object, ObjectState)> {
        let objects = self.scene.objects.iter().enumerate();
        objects.map(|(index, object)| (object, self.object_state(index, object)))
    }

    /// Every connection and its current state, broken or not, in the order of
    /// [`Scene::connections`](crate::Scene::connections).
    pub fn connections(&self) -> impl ExactSizeIterator<Item = (&Connection, ConnectionState)> {
        let connections = self.scene.connections.iter().enumerate();
        connections.map(|(index, it)| (it, self.connection_state(index, it)))
    }

    /// Every joint and its current state, broken or not, in the order of
    /// [`Scene::joints`](crate::Scene::joints).
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (&Joint, JointState)> {
        self.scene.joints.iter().enumerate().map(|(index, it)| (it, self.joint_state(index)))
    }

    /// One of [`objects`](Self::objects), without computing the others.
    pub fn object(&self, index: usize) -> Option<(&Object, ObjectState)> {
        self.scene.objects.get(index).map(|it| (it, self.object_state(index, it)))
    }

    /// One of [`connections`](Self::connections), without computing the others.
    pub fn connection(&self, index: usize) -> Option<(&Connection, ConnectionState)> {
        self.scene.connections.get(index).map(|it| (it, self.connection_state(index, it)))
    }

    /// One of [`joints`](Self::joints), without computing the others.
    pub fn joint(&self, index: usize) -> Option<(&Joint, JointState)> {
        self.scene.joints.get(index).map(|it| (it, self.joint_state(index)))
    }

    /// Where the two ends of the connection at `index` are tied now, in the world.
    pub fn connection_ends(&self, index: usize) -> Option<[DVec3; 2]> {
        self.scene.connections.get(index).map(|it| self.ends_of(it))
    }

    /// The start point and the vector of each [arrow](crate::Shape::is_arrow) among the scene's
    /// shapes, in the order of [`Graphics::shapes`](crate::Graphics::shapes).
    ///
    /// The start point is the object's current position. The vector is its velocity or its net
    /// force, multiplied by the shape's [`scale`](crate::Shape::scale).
    ///
    /// ```
    /// use motile_scene::{DVec3, Scene, Stage};
    ///
    /// let stage = Stage::new(Scene::parse(
    ///     "object { id { a } velocity { 4 0 0 } }
    ///      graphics { vector { mount { a } scale { 0.5 } } }",
    /// )?)?;
    /// assert_eq!(stage.arrows().next(), Some((DVec3::ZERO, DVec3::new(2.0, 0.0, 0.0))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn arrows(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.scene.graphics.shapes.iter().filter_map(|shape| {
            let (ShapeKind::Velocity(index) | ShapeKind::Force(index)) = shape.kind else {
                return None;
            };
            let (_, state) = self.object(index)?;
            let is_force = shape.kind == ShapeKind::Force(index);
            Some((
                state.position,
                if is_force { state.force } else { state.velocity } * shape.scale,
            ))
        })
    }

    /// The motion of the object at `index`, which gives its pose at any past or future time. It is
    /// `None` unless the object is [scripted](Object::is_scripted).
    pub fn motion(&self, index: usize) -> Option<impl Motion> {
        Some(animator(&self.pool, (*self.animators.get(index)?)?))
    }

    /// The current energy and momentum.
    pub fn totals(&self) -> Totals {
        self.physics.as_ref().map_or_else(Totals::default, |physics| Totals {
            kinetic_energy: physics.world.kinetic_energy(),
            potential_energy: physics.world.potential_energy(),
            momentum: physics.world.momentum(),
            angular_momentum: physics.world.angular_momentum(),
        })
    }

    fn scene_world(&self) -> &SceneWorld {
        self.physics.as_ref().expect("a scene with connections or joints has physics")
    }

    fn joint_state(&self, index: usize) -> JointState {
        let physics = self.scene_world();
        physics.world.joint_state(physics.joints[index]).expect(VALID_ID)
    }

    fn ends_of(&self, connection: &Connection) -> [DVec3; 2] {
        let (physics, ends, anchors) =
            (self.scene_world(), connection.ends(), connection.anchors());
        [0, 1].map(|side| {
            let state = physics.world.state(physics.objects[ends[side]]).expect(VALID_ID);
            let object = &self.scene.objects[ends[side]];
            object.world_point(anchors[side], state.position(), || state.quaternion())
        })
    }

    fn connection_state(&self, index: usize, connection: &Connection) -> ConnectionState {
        let physics = self.scene_world();
        let (world, id) = (&physics.world, physics.connections[index]);
        ConnectionState {
            force: world.tension(id).expect(VALID_ID),
            length: Route::or_direct(&connection.spring.route).length(self.ends_of(connection)),
            rest_length: world.rest_length(id).expect(VALID_ID),
            is_broken: world.is_broken(id).expect(VALID_ID),
        }
    }

    fn object_state(&self, index: usize, object: &Object) -> ObjectState {
        let (position, orientation) = (object.position, object.properties.orientation);
        let [velocity, spin, force] = [DVec3::ZERO; 3];
        let mut state = ObjectState { position, orientation, velocity, spin, force };
        if let Some(physics) = &self.physics {
            let id = physics.objects[index];
            state.force = physics.world.net_force(id).expect(VALID_ID);
            if !object.is_scripted() {
                let simulated = physics.world.state(id).expect(VALID_ID);
                (state.position, state.velocity) = (simulated.position(), simulated.velocity());
                state.spin = simulated.spin();
                // Keep the scene's angles until the object rotates, because converting them back
                // from a quaternion would wrap and round them.
                let initial = match orientation {
                    DVec3::ZERO => DQuat::IDENTITY,
                    angles => euler::to_quaternion(angles),
                };
                if simulated.quaternion() != initial {
                    state.orientation = simulated.orientation();
                }
            }
        }
        if let Some(handle) = self.animators[index] {
            let animator = animator(&self.pool, handle);
            let pose = animator.pose();
            (state.position, state.orientation) =
                (to_decimal_f64(pose.position), to_decimal_f64(pose.rotation));
            state.velocity = to_decimal_f64(animator.velocity_at(self.time()));
        }
        state
    }
}
