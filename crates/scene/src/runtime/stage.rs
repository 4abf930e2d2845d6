//! Setting a stage up, and advancing it through time.

use super::animators::{self, DEFAULT_DURATION};
use super::events::{self, Event};
use super::messages::{Notice, RunError};
use super::world::{self, SceneWorld};
use crate::model::{Object, Scene};
use hashbrown::{HashMap, HashSet};
use motile_timeline::{Handle, Pool};
use std::{sync::Arc, time::Duration};

/// Runs a [`Scene`]. The [crate's documentation](crate) has an example.
///
/// The state at a given time does not depend on the calls by which the stage got there. A clone
/// shares the scene and continues exactly as the original would, so it can serve as a checkpoint.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) scene: Arc<Scene>,
    duration: Duration,
    /// The objects' animators, ticked to the current time.
    pub(super) pool: Pool,
    /// The animator of each object, if it is scripted.
    pub(super) animators: Arc<[Option<Handle>]>,
    /// The index of the object that each animator moves.
    objects_by_animator: Arc<HashMap<Handle, usize>>,
    /// The indices of the objects that are groups or leaders.
    pub(super) parents: Arc<HashSet<usize>>,
    /// `None` for a scene of only timelines, until the caller pushes, places or holds an object.
    pub(super) physics: Option<SceneWorld>,
    notices: Vec<Notice>,
}

impl Stage {
    /// Sets a scene up at time 0, with every timeline playing.
    ///
    /// # Errors
    /// If the forces need steps that are too short to simulate, or too many shapes overlap.
    pub fn new(scene: impl Into<Arc<Scene>>) -> Result<Self, RunError> {
        let scene: Arc<Scene> = scene.into();
        let physics = world::needs_physics(&scene).then(|| SceneWorld::new(&scene)).transpose();
        let physics =
            physics.map_err(|error| RunError::from_physics(&error, Duration::ZERO, &scene))?;

        let mut pool = Pool::new();
        let animators: Arc<[_]> = animators::play_objects(&mut pool, &scene).into();
        let objects_by_animator =
            animators.iter().zip(0..).filter_map(|(&handle, index)| Some((handle?, index)));

        let object_ends =
            animators.iter().flatten().map(|&it| animators::end_time(&pool, it, Duration::ZERO));
        let drive_ends = physics.iter().flat_map(|it| it.end_times.iter().copied());
        let free_end = scene.objects.iter().any(Object::is_free).then_some(DEFAULT_DURATION);
        let end_times = object_ends.chain(drive_ends).chain(free_end);
        let duration = scene.settings.duration.or_else(|| end_times.max()).unwrap_or_default();

        let attachments = scene.objects.iter().filter_map(|it| it.properties.attachment);
        let parents = Arc::new(attachments.map(|it| it.parent as usize).collect());
        let notices = [
            Notice::guessed_encoding(&scene),
            Notice::starts_in_plane(&scene),
            Notice::left_out_of_map(&scene),
        ];
        Ok(Self {
            objects_by_animator: Arc::new(objects_by_animator.collect()),
            notices: notices.into_iter().flatten().collect(),
            scene,
            duration,
            pool,
            animators,
            parents,
            physics,
        })
    }

    /// The scene that it runs.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene's `duration`, or else the time when its last timeline ends. A free object counts
    /// as ending at 10 s. So does an endless timeline, unless its delay and one pass take longer.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The current time.
    pub fn time(&self) -> Duration {
        self.pool.clock()
    }

    /// Advances to `time`, which may be later than the duration. An earlier time than the current
    /// one does nothing.
    ///
    /// Returns the events on the way, in order of time. At the same instant, timeline events come
    /// first, in the order of the objects. They are computed lazily, so they take no memory, and no
    /// time if the iterator is dropped.
    ///
    /// # Errors
    /// If the forces need steps that are too short to simulate. The stage then stays at the last
    /// time that it reached, and returns the same error from then on.
    pub fn advance_to(
        &mut self,
        time: Duration,
    ) -> Result<impl Iterator<Item = Event<'_>>, RunError> {
        self.advance_toward(time, u64::MAX)
    }

    /// Like [`advance_to`](Self::advance_to), but stops before `time` after `max_steps` steps of
    /// the physics. This limits the work of one call, and does not change the results.
    pub fn advance_toward(
        &mut self,
        time: Duration,
        max_steps: u64,
    ) -> Result<impl Iterator<Item = Event<'_>>, RunError> {
        let now = self.time();
        // The timelines' clock ends at `u64::MAX` nanoseconds, and the physics must not pass it.
        let mut reached = time.clamp(now, Duration::from_nanos(u64::MAX));
        let (mut physics_events, mut result) = (&[][..], Ok(reached));
        if let Some(SceneWorld { world, .. }) = &mut self.physics {
            result = world.advance_toward(reached, max_steps);
            (reached, physics_events) = (world.time(), world.events());
        }
        let (scene, objects) = (&*self.scene, &*self.objects_by_animator);
        for notice in Notice::from_physics(physics_events, scene) {
            if self.notices.iter().all(|earlier| earlier.kind() != notice.kind()) {
                self.notices.push(notice);
            }
        }
        let timeline_events = self.pool.tick(reached.saturating_sub(now)).every_pass();
        result.map_err(|error| RunError::from_physics(&error, reached, scene))?;

        Ok(events::merge(
            timeline_events.filter_map(|event| {
                Event::from_timeline(&scene.objects[objects[&event.handle]], event)
            }),
            physics_events.iter().filter_map(|event| Event::from_physics(event, scene)),
        ))
    }

    /// The warnings so far, in order of time. Each kind occurs at most once.
    ///
    /// Some of those for time 0 appear only with the first advance, which may be to time 0.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }
}
