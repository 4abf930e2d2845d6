//! A scene in motion.

use crate::scene::{Looping, Playback};
use crate::{Object, Scene};
use glam::{DVec3, Vec3};
use motile_timeline::{self as timeline, Handle, Pool, Pose};
use std::{collections::HashMap, sync::Arc, time::Duration};

/// How long a scene lasts when nothing in it says.
const OPEN_ENDED: Duration = Duration::from_secs(10);

/// Runs a [`Scene`]. The [crate's documentation](crate) has an example.
///
/// What it tells about an instant does not depend on the steps by which it got there.
#[derive(Debug)]
pub struct Stage {
    scene: Scene,
    duration: Duration,
    pool: Pool,
    /// One for each object.
    animators: Vec<Option<Handle>>,
    /// The index of the object that each animator moves.
    owners: HashMap<Handle, usize>,
}

/// Where an object is and how fast it goes.
///
/// Timelines work in `f32`. Each of their numbers is given as the `f64` with the same shortest
/// decimal form, so that 0.1 in a file stays 0.1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectState {
    /// Metres.
    pub position: DVec3,
    /// Degrees about X, Y and Z, not wrapped.
    pub orientation: DVec3,
    /// Metres a second. Between two nodes of a timeline it is that of the one ahead.
    pub velocity: DVec3,
}

/// Something that happened on a [`Stage`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// When it happened, however long the step was.
    pub time: Duration,
    /// The id of what it happened to.
    pub id: &'a str,
    /// What happened.
    pub kind: EventKind,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An object's timeline crossed an `event` node of this name.
    Named(Arc<str>),
    /// An object's timeline is between two passes, and has completed this many.
    Loop(u64),
    /// An object's timeline completed its last pass.
    Finish,
}

impl Stage {
    /// Sets a scene up at time 0, with every timeline playing.
    pub fn new(scene: Scene) -> Self {
        let mut pool = Pool::new();
        let start = |object: &Object| {
            let origin = Pose::new(object.position.as_vec3(), object.orientation.as_vec3());
            let started = play(&mut pool, origin, object.playback.as_ref()?);
            Some(started.expect("the reader refuses all that the pool would"))
        };
        let animators: Vec<_> = scene.objects.iter().map(start).collect();
        let owners = animators.iter().zip(0..).filter_map(|(&it, index)| Some((it?, index)));
        let end = |animator: &Option<Handle>| pool.get((*animator)?).ok()?.finish_time();
        let ends = animators.iter().map(|animator| end(animator).unwrap_or(OPEN_ENDED));
        let duration = scene.duration.or_else(|| ends.max()).unwrap_or_default();
        Self { owners: owners.collect(), scene, duration, pool, animators }
    }

    /// The scene's `duration`, or else the time when its last timeline ends. An object whose
    /// timeline never ends, or that has none, counts as ending at 10 s.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The time now.
    pub fn time(&self) -> Duration {
        self.pool.clock()
    }

    /// Goes forward to `time`, which may lie beyond the duration. An earlier time counts as now.
    ///
    /// Returns all that happened on the way, in order of time and then of the file. Events are
    /// worked out as they are read: they take no memory, and no time if they are ignored.
    pub fn advance_to(&mut self, time: Duration) -> impl Iterator<Item = Event<'_>> {
        let step = time.saturating_sub(self.time());
        let (objects, owners) = (&self.scene.objects, &self.owners);
        self.pool.tick(step).every_pass().filter_map(|event| {
            let kind = match event.kind {
                timeline::EventKind::Named(name) => EventKind::Named(name),
                timeline::EventKind::Loop(passes) => EventKind::Loop(passes),
                timeline::EventKind::Finish => EventKind::Finish,
                _ => return None,
            };
            Some(Event { time: event.time, id: objects[owners[&event.handle]].id(), kind })
        })
    }

    /// Every object and its state now, in the order of the file.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (&Object, ObjectState)> {
        let pairs = self.scene.objects.iter().zip(&self.animators);
        pairs.map(|(object, &animator)| (object, self.state(object, animator)))
    }

    fn state(&self, object: &Object, animator: Option<Handle>) -> ObjectState {
        let Some(animator) = animator.and_then(|handle| self.pool.get(handle).ok()) else {
            let Object { position, orientation, .. } = *object;
            return ObjectState { position, orientation, velocity: DVec3::ZERO };
        };
        let pose = animator.pose();
        ObjectState {
            position: widen(pose.position),
            orientation: widen(pose.rotation),
            velocity: widen(animator.velocity_at(self.time())),
        }
    }
}

fn play(pool: &mut Pool, origin: Pose, playback: &Playback) -> Result<Handle, timeline::Error> {
    let handle = pool.insert(origin, playback.timeline.clone())?;
    if let Looping::Passes(count) = playback.looping {
        pool.set_loop_count(handle, count)?;
    }
    pool.set_ping_pong(handle, playback.ping_pong)?;
    pool.set_speed(handle, playback.speed)?;
    pool.play(handle)?;
    Ok(handle)
}

/// By way of the shortest decimal, where a cast would turn −1630.8 into −1630.800048828125.
fn widen(vector: Vec3) -> DVec3 {
    DVec3::from_array(vector.to_array().map(|part| {
        if f32::from(part as i16) == part {
            return part.into();
        }
        zmij::Buffer::new().format(part).parse().unwrap_or(part.into())
    }))
}
