//! Makes a physical world of a scene.

use super::timelines::{self, Script};
use crate::scene::{Settings, Spring};
use crate::{Connection, Object, Plane, Scene};
use motile_physics::{self as physics, ConnectionId, Error, ObjectId, World};
use motile_timeline::{Pool, Pose};
use std::{sync::Arc, time::Duration};

/// A world whose parts have the same indices as the scene's.
#[derive(Clone, Debug)]
pub struct Physics {
    pub world: World,
    pub objects: Arc<[ObjectId]>,
    pub connections: Arc<[ConnectionId]>,
    /// How long the scene must last for each muscle.
    pub muscle_ends: Vec<Duration>,
}

/// If not, nothing but timelines moves, and every force and total is 0.
pub fn is_needed(scene: &Scene) -> bool {
    scene.settings.gravity.is_some()
        || !scene.connections.is_empty()
        || !scene.planes.is_empty()
        || scene.objects.iter().any(Object::is_physical)
}

impl Physics {
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let mut pool = Pool::new();
        let drives = timelines::play_objects(&mut pool, scene);
        let flex = |it: &Connection| {
            let playback = it.spring.playback()?;
            let position = |end: usize| {
                drives[end]
                    .map_or(scene.objects[end].position, |it| timelines::first_position(&pool, it))
            };
            let origin = Pose::at([it.muscle_origin(position) as f32, 0.0, 0.0]);
            Some(timelines::play(&mut pool, origin, playback))
        };
        // Only the muscles' own, in order: the world is at its largest while this is held.
        let mut muscles = scene.connections.iter().filter_map(flex).collect::<Vec<_>>().into_iter();
        let pool = Arc::new(pool);
        let script = |handle| Script::new(&pool, handle);

        let mut builder = settings(&scene.settings);
        let objects = (scene.objects.iter().zip(drives))
            .map(|(it, drive)| builder.add(object(it, drive.map(script))))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut connections, mut muscle_ends) = (Vec::new(), Vec::new());
        for it in &scene.connections {
            let muscle = it.spring.playback().and_then(|_| muscles.next());
            let ends = it.ends().map(|end| objects[end]);
            connections.push(builder.connect(connection(ends, &it.spring, muscle.map(script)))?);
            muscle_ends
                .extend(muscle.map(|handle| timelines::end_time(&pool, handle, it.spring.phase())));
        }
        for it in &scene.planes {
            builder.add_plane(plane(it))?;
        }
        let (objects, connections) = (objects.into(), connections.into());
        Ok(Self { world: builder.build()?, objects, connections, muscle_ends })
    }
}

fn settings(settings: &Settings) -> physics::Builder {
    let mut builder = World::builder()
        .gravity(settings.gravity.unwrap_or_default())
        .air(settings.air.unwrap_or(0.0));
    if let Some(constant) = settings.gravitational_constant {
        builder = builder.gravitational_constant(constant);
    }
    if let Some(accuracy) = settings.gravity_accuracy {
        builder = builder.gravity_accuracy(accuracy);
    }
    match settings.longest_step {
        Some(step) => builder.max_step(step),
        None => builder,
    }
}

fn object(object: &Object, script: Option<Script>) -> physics::Object {
    let body = object.traits.body;
    let is_sphere = object.radius > 0.0;
    let moving = match script {
        Some(script) => {
            let same = script.clone();
            physics::Object::driven(move |time| script.state(time, is_sphere))
                .corners(move |time| same.corner_after(time))
        }
        None => physics::Object::at(object.position)
            .orientation(object.traits.orientation)
            .velocity(object.velocity)
            .spin(body.spin)
            .fixed(object.traits.is_fixed),
    };
    moving
        .force(body.force)
        .mass(object.mass)
        .radius(object.radius)
        .given(body.is_source, physics::Object::gravity_source)
        .given(body.is_recipient, physics::Object::gravity_recipient)
        .given(body.surface.stiffness, physics::Object::stiffness)
        .given(body.surface.damping, physics::Object::damping)
        .given(body.surface.friction, physics::Object::friction)
        .given(body.tolerance, physics::Object::tolerance)
}

fn connection(
    [a, b]: [ObjectId; 2],
    spring: &Spring,
    script: Option<Script>,
) -> physics::Connection {
    let connection = physics::Connection::between(a, b)
        .given(spring.stiffness, physics::Connection::stiffness)
        .given(spring.damping, physics::Connection::damping)
        .given(spring.tolerance, physics::Connection::tolerance)
        .rope(spring.is_rope);
    let connection = match &spring.change {
        Some(change) => connection
            .given(change.yield_force, physics::Connection::yield_force)
            .given(change.hardening, physics::Connection::hardening),
        None => connection,
    };
    let phase = spring.phase();
    match (script, spring.length) {
        (Some(script), _) => {
            let same = script.clone();
            connection
                .muscle(move |time| script.rest_length(time.saturating_add(phase)))
                .corners(move |time| Some(same.corner_after(time.saturating_add(phase))? - phase))
        }
        (None, Some(length)) => connection.length(length.into()),
        (None, None) => connection,
    }
}

fn plane(plane: &Plane) -> physics::Plane {
    physics::Plane::at(plane.position)
        .up(plane.up)
        .given(plane.surface.stiffness, physics::Plane::stiffness)
        .given(plane.surface.damping, physics::Plane::damping)
        .given(plane.surface.friction, physics::Plane::friction)
}

/// Leaves what the file does not give to the physics' default.
trait Given: Sized {
    fn given<T>(self, value: Option<impl Into<T>>, set: fn(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.into()),
            None => self,
        }
    }
}

impl<Part> Given for Part {}
