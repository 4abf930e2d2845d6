//! Translates a scene into a world of `motile-physics`.

use super::animators;
use super::kinematic::{self, KinematicDriver};
use crate::model::{Connection, Joint, Object, Plane, Route, Scene, Settings, SpringProperties};
use glam::DVec3;
use motile_physics::{self as physics, ConnectionId, Error, JointId, ObjectId, World};
use motile_timeline::{Pool, Pose};
use std::{sync::Arc, time::Duration};

/// A world whose objects, connections, joints and planes have the same indices as the scene's.
#[derive(Clone, Debug)]
pub struct SceneWorld {
    pub world: World,
    pub objects: Arc<[ObjectId]>,
    pub connections: Arc<[ConnectionId]>,
    pub joints: Arc<[JointId]>,
    /// The [end time](animators::end_time) of each muscle's and each servo's timeline.
    pub end_times: Vec<Duration>,
}

/// Whether the scene needs a world. If not, only timelines move, and every force and total is 0.
pub fn needs_physics(scene: &Scene) -> bool {
    scene.settings.gravity.is_some()
        || !scene.connections.is_empty()
        || !scene.joints.is_empty()
        || !scene.planes.is_empty()
        || scene.objects.iter().any(Object::needs_physics)
        || (scene.objects.iter().any(Object::is_free)
            && scene.objects.iter().any(|object| object.collider().is_some()))
}

impl SceneWorld {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        // The world has animators of its own, which are never ticked.
        let mut pool = Pool::new();
        let object_animators = animators::play_objects(&mut pool, scene);
        let play_muscle = |connection: &Connection| {
            let playback = connection.spring.playback()?;
            let route = Route::or_direct(&connection.spring.route);
            let points = [0, 1].map(|side| {
                let (end, anchor) = (connection.ends()[side], route.anchors[side]);
                match object_animators[end] {
                    Some(it) => kinematic::initial_point(&scene.objects[end], anchor, &pool, it),
                    None => scene.objects[end].initial_point(anchor),
                }
            });
            let length = route.muscle_origin(connection.spring.length, points);
            Some(playback.play(&mut pool, Pose::at([length as f32, 0.0, 0.0])))
        };
        // This has no entries for other connections, because memory use peaks while it is alive.
        let muscle_animators: Vec<_> = scene.connections.iter().filter_map(play_muscle).collect();
        let mut muscle_animators = muscle_animators.into_iter();
        let play_servo = |it: &Joint| Some(it.servo.as_ref()?.play(&mut pool, Pose::default()));
        let servo_animators: Vec<_> = scene.joints.iter().map(play_servo).collect();
        let pool = Arc::new(pool);
        let driver = |handle| KinematicDriver::new(&pool, handle);

        let mut builder = world_builder(&scene.settings);
        let objects = (scene.objects.iter().zip(object_animators))
            .map(|(object, animator)| builder.add(physics_object(object, animator.map(driver))))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut connections, mut end_times) = (Vec::new(), Vec::new());
        for connection in &scene.connections {
            let spring = &*connection.spring;
            let muscle = spring.playback().and_then(|_| muscle_animators.next());
            let ends = connection.ends().map(|end| objects[end]);
            connections.push(builder.connect(physics_connection(
                ends,
                spring,
                muscle.map(driver),
            ))?);
            end_times.extend(muscle.map(|it| animators::end_time(&pool, it, spring.phase())));
        }
        let mut joints = Vec::new();
        for (joint, servo) in scene.joints.iter().zip(servo_animators) {
            joints.push(builder.join(physics_joint(joint, &objects, servo.map(driver)))?);
            end_times
                .extend(servo.map(|it| animators::end_time(&pool, it, joint.properties.phase)));
        }
        for body in &scene.soft_bodies {
            let (nodes, links) = (&objects[body.objects()], &connections[body.connections()]);
            let parts = physics::SoftBody::from_parts(body.counts(), nodes.into(), links.into());
            builder.add_soft_body(
                parts.set_if_some(body.given_thickness, physics::SoftBody::thickness),
            )?;
        }
        for plane in &scene.planes {
            builder.add_plane(physics_plane(plane))?;
        }
        super::map::add_buildings(&mut builder, scene)?;
        debug_assert!(
            objects.iter().enumerate().all(|(index, id)| id.index() == index),
            "the world numbers objects as the scene does"
        );
        let (objects, connections, joints) = (objects.into(), connections.into(), joints.into());
        Ok(Self { world: builder.build()?, objects, connections, joints, end_times })
    }
}

/// Passes contact properties to a `physics::$type`. The three types have the same setters.
macro_rules! with_contact {
    ($type:ident, $target:expr, $contact:expr) => {
        $target
            .set_if_some($contact.stiffness, physics::$type::stiffness)
            .set_if_some($contact.damping, physics::$type::damping)
            .set_if_some($contact.friction, physics::$type::friction)
            .set_if_some($contact.bounce, physics::$type::bounce)
            .set_if_some($contact.rolling, physics::$type::rolling)
    };
}

fn world_builder(settings: &Settings) -> physics::Builder {
    with_contact!(Builder, World::builder(), settings.contact)
        .gravity(settings.gravity.unwrap_or_default())
        .air(settings.air.unwrap_or(0.0))
        .set_if_some(settings.gravitational_constant, physics::Builder::gravitational_constant)
        .set_if_some(settings.gravity_accuracy, physics::Builder::gravity_accuracy)
        .set_if_some(settings.max_step, physics::Builder::max_step)
}

fn physics_object(object: &Object, driver: Option<KinematicDriver>) -> physics::Object {
    let physical = object.properties.physical;
    let has_surface = !object.is_point();
    let with_motion = match driver {
        Some(driver) => {
            let corners = driver.corners(Duration::ZERO);
            physics::Object::driven(move |time| driver.state(time, has_surface)).corners(corners)
        }
        None => physics::Object::at(object.position)
            .orientation(object.properties.orientation)
            .velocity(object.velocity)
            .spin(physical.spin)
            .fixed(object.properties.is_fixed),
    };
    let with_shape = match object.collider() {
        Some(collider) => with_motion.shape(collider.clone()),
        None => with_motion.radius(object.radius),
    };
    with_contact!(Object, with_shape, physical.contact)
        .force(physical.force)
        .mass(object.mass)
        .solid(object.is_solid())
        .set_if_some(physical.is_gravity_source, physics::Object::gravity_source)
        .set_if_some(physical.is_gravity_recipient, physics::Object::gravity_recipient)
        .set_if_some(physical.tolerance, physics::Object::tolerance)
}

fn physics_connection(
    [a, b]: [ObjectId; 2],
    spring: &SpringProperties,
    muscle: Option<KinematicDriver>,
) -> physics::Connection {
    let Route { anchors, pulleys } = Route::or_direct(&spring.route);
    let connection = (pulleys.iter())
        .fold(physics::Connection::between(a, b), |connection, &point| connection.over(point))
        .set_if_some::<DVec3>(anchors[0], physics::Connection::first_anchor)
        .set_if_some::<DVec3>(anchors[1], physics::Connection::second_anchor)
        .rigid(spring.is_rigid)
        .set_if_some(spring.stiffness, physics::Connection::stiffness)
        .set_if_some(spring.damping, physics::Connection::damping)
        .set_if_some(spring.tolerance, physics::Connection::tolerance)
        .rope(spring.is_rope);
    let connection = match &spring.rest_length_change {
        Some(change) => connection
            .set_if_some(change.yield_force, physics::Connection::yield_force)
            .set_if_some(change.hardening, physics::Connection::hardening),
        None => connection,
    };
    let Some(driver) = muscle else {
        return connection.set_if_some(spring.length, physics::Connection::length);
    };
    let (phase, corners) = (spring.phase(), driver.corners(spring.phase()));
    connection.muscle(move |time| driver.rest_length(time.saturating_add(phase))).corners(corners)
}

fn physics_joint(
    joint: &Joint,
    objects: &[ObjectId],
    servo: Option<KinematicDriver>,
) -> physics::Joint {
    let properties = joint.properties;
    let plain = match joint.objects() {
        (Some(first), last) => physics::Joint::between(joint.kind(), objects[first], objects[last]),
        (None, last) => physics::Joint::to_world(joint.kind(), objects[last]),
    };
    let passive = plain
        .axis(properties.axis)
        .set_if_some::<DVec3>(properties.at, physics::Joint::at)
        .set_if_some::<[f64; 2]>(joint.limit(), |it, [least, most]| it.limit(least, most))
        .set_if_some(properties.cone, physics::Joint::cone)
        .set_if_some(properties.stiffness, physics::Joint::stiffness)
        .set_if_some(properties.damping, physics::Joint::damping)
        .set_if_some(properties.tolerance, physics::Joint::tolerance);
    let driven = match servo {
        Some(driver) => {
            let (phase, corners) = (properties.phase, driver.corners(properties.phase));
            passive
                .servo(move |time| driver.servo_target(time.saturating_add(phase)))
                .corners(corners)
        }
        None => passive.set_if_some(properties.motor_speed, physics::Joint::motor),
    };
    driven.set_if_some(properties.strength, physics::Joint::strength)
}

fn physics_plane(plane: &Plane) -> physics::Plane {
    with_contact!(Plane, physics::Plane::at(plane.position).up(plane.up), plane.contact)
}

/// Calls a chainable setter only if there is a value, so that the physics supplies the defaults.
trait SetIfSome: Sized {
    fn set_if_some<T>(self, value: Option<impl Into<T>>, set: fn(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.into()),
            None => self,
        }
    }
}

impl<T> SetIfSome for T {}
