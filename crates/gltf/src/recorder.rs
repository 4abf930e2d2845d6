//! Advances a stage and records its motion as keyframes.
//!
//! Objects that physics moves are sampled as the stage runs. Objects that timelines move are
//! fitted at the end, because their pose is known at any time.

use crate::document;
use crate::error::ExportError;
use crate::exported::{ExportedGlb, PrecisionLoss};
use crate::extent::reach;
use crate::keyframes::{KeyframeCurve, KeyframeReducer, fit_rotation, fit_translation};
use crate::options::ExportOptions;
use crate::recording::{ObjectTrack, RecordedMotion};
use crate::sampling::{TrackSampler, rotation_of, rotation_tolerance, translation_of};
use glam::DVec3;
use motile_math::y_up;
use motile_scene::{
    ConnectionLaw, Event, EventKind, Object, RunError, Scene, SoftBody, Stage, appearance,
};
use std::{collections::HashMap, time::Duration};

/// In metres.
const DEFAULT_TOLERANCE: f64 = 1e-3;
/// The default tolerance is at most this fraction of the scene's width at time 0.
const DEFAULT_RELATIVE_TOLERANCE: f64 = 1e-3;
/// The frames a second at which [`Recorder::advance_to`] samples arrows.
const ARROW_FRAME_RATE: u128 = 60;
/// How far the recorder looks into a new step.
const PROBE_DURATION: Duration = Duration::from_micros(1);
/// A stage's clock stops here, after 584 years.
const MAX_STAGE_TIME: Duration = Duration::from_nanos(u64::MAX);

/// An export in progress, for a caller that runs its own loop.
///
/// Give every call the same stage, and advance that stage only through the recorder, which must
/// see each physics step and each event. Memory grows with the keyframes that are kept, and not
/// with the number of steps.
///
/// ```
/// use motile_gltf::{ExportOptions, Recorder};
/// use motile_scene::{Scene, Stage};
/// use std::time::Duration;
///
/// let mut stage = Stage::new(Scene::parse("object { velocity { 1 0 0 } }")?)?;
/// let mut recorder = Recorder::new(&stage, &ExportOptions::new())?;
/// for second in 1..=5 {
///     recorder.advance_to(&mut stage, Duration::from_secs(second))?;
///     println!("{}% done", 20 * second);
/// }
/// let mut file = Vec::new();
/// recorder.finish(&stage)?.write_to(&mut file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Recorder {
    name: String,
    /// In metres.
    translation_tolerance: f64,
    /// One entry for each object. It is `None` unless physics moves the object.
    objects: Vec<Option<TrackSampler>>,
    arrow_tips: Vec<KeyframeReducer<DVec3>>,
    break_times: HashMap<usize, Duration>,
    joint_break_times: HashMap<usize, Duration>,
    last_sample_time: Duration,
    /// The latest time for the next sample. It comes sooner if a physics step ends first.
    sample_deadline: Duration,
    step_position: StepPosition,
}

/// Where the stage is within its latest physics step.
///
/// A hard contact changes a velocity at the end of a step, and the next step may be long and have
/// quite different forces. So the recorder stops at the end of each step, and then looks just
/// inside the next one to plan its samples.
#[derive(Clone, Copy, Debug, PartialEq)]
enum StepPosition {
    /// Nothing can collide, so the forces are continuous and the ends of steps do not matter.
    Ignored,
    Inside,
    AtEnd,
}

impl Recorder {
    /// Starts to record a stage.
    ///
    /// # Errors
    /// If the tolerance is invalid, or the stage is past time 0.
    pub fn new(stage: &Stage, options: &ExportOptions) -> Result<Self, ExportError> {
        let translation_tolerance = match options.tolerance {
            Some(metres) if ExportOptions::TOLERANCE_RANGE.contains(&metres) => metres,
            Some(_) => return Err(ExportError::InvalidTolerance),
            None => default_tolerance(stage),
        };
        if stage.time() > Duration::ZERO {
            return Err(ExportError::StageAlreadyStarted);
        }
        let objects = stage.objects().map(|(object, state)| {
            object.is_free().then(|| TrackSampler::new(object, &state, translation_tolerance))
        });
        let tips = arrow_tips(stage).map(|tip| KeyframeReducer::new(tip, translation_tolerance));
        let mut recorder = Self {
            name: options.name.clone(),
            translation_tolerance,
            objects: objects.collect(),
            arrow_tips: tips.collect(),
            break_times: HashMap::new(),
            joint_break_times: HashMap::new(),
            last_sample_time: Duration::ZERO,
            sample_deadline: Duration::ZERO,
            step_position: if can_collide(stage.scene()) {
                StepPosition::Inside
            } else {
                StepPosition::Ignored
            },
        };
        recorder.visit_objects(stage, false);
        Ok(recorder)
    }

    /// Advances the stage to `time`, and records the motion. Arrows are sampled at every physics
    /// step, and at least 60 times a second.
    ///
    /// # Errors
    /// As for [`Stage::advance_to`]. The motion up to the error can still be exported.
    pub fn advance_to(&mut self, stage: &mut Stage, time: Duration) -> Result<(), RunError> {
        let time = time.min(MAX_STAGE_TIME);
        loop {
            let target =
                if self.needs_frames() { time.min(next_arrow_frame(stage.time())) } else { time };
            self.advance_toward(stage, target, u64::MAX, |_| Ok::<_, RunError>(()))?;
            if stage.time() >= time {
                return Ok(());
            }
        }
    }

    /// Does a bounded part of an advance to `time`, and passes its events to `on_event`.
    ///
    /// The stage stops at the recorder's next sample, and takes at most `max_steps` physics steps.
    /// So call this again until [`Stage::time`] reaches `time`. See also
    /// [`needs_frames`](Self::needs_frames).
    ///
    /// # Errors
    /// As for [`Stage::advance_toward`], or the first error of `on_event`. In the second case the
    /// call's remaining events are lost, so the recorder may miss a break and should be dropped.
    pub fn advance_toward<E: From<RunError>>(
        &mut self,
        stage: &mut Stage,
        time: Duration,
        max_steps: u64,
        mut on_event: impl FnMut(Event<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        // An impact lasts only a few steps, so every step is sampled.
        let needs_samples = self.needs_frames() || self.objects.iter().any(Option::is_some);
        let max_steps = if needs_samples { max_steps.min(1) } else { max_steps };
        let (start, limit) = (stage.time(), time.min(self.sample_deadline));
        let (target, max_steps) = match self.step_position {
            StepPosition::Ignored => (limit, max_steps),
            StepPosition::Inside => (limit, 0),
            StepPosition::AtEnd => (limit.min(start + PROBE_DURATION), max_steps),
        };
        let result = match stage.advance_toward(target, max_steps) {
            Ok(mut events) => events.try_for_each(|event| {
                match event.kind {
                    EventKind::Break(index) => _ = self.break_times.insert(index, event.time),
                    EventKind::JointBreak(index) => {
                        _ = self.joint_break_times.insert(index, event.time)
                    }
                    _ => {}
                }
                on_event(event)
            }),
            Err(error) => Err(error.into()),
        };
        let has_reached_target = stage.time() >= target;
        if has_reached_target && target < limit {
            self.visit_objects(stage, false);
        } else {
            self.sample(stage);
        }
        // If `time` is not ahead, the call has shown nothing about the step.
        if self.step_position != StepPosition::Ignored && target > start {
            self.step_position =
                if has_reached_target { StepPosition::Inside } else { StepPosition::AtEnd };
        }
        result
    }

    /// Whether a caller of [`advance_toward`](Self::advance_toward) should stop at every frame, at
    /// a frame rate of its choice.
    ///
    /// This is true if the scene has arrows. An arrow is known only where it is sampled, and one
    /// on a timeline's object changes even when no physics step ends.
    pub fn needs_frames(&self) -> bool {
        !self.arrow_tips.is_empty()
    }

    /// Ends the recording at the stage's time, and builds the file.
    ///
    /// # Errors
    /// If a number is too large for glTF, or the file would exceed 4 GiB.
    ///
    /// # Panics
    /// It may panic if `stage` is not the one that was recorded.
    pub fn finish(mut self, stage: &Stage) -> Result<ExportedGlb, ExportError> {
        let name = std::mem::take(&mut self.name);
        let recording = self.into_recording(stage);
        let chunks = document::build(stage.scene(), &recording, &name).into_glb()?;
        let precision_losses = PrecisionLoss::find_worst(stage.scene(), &recording);
        Ok(ExportedGlb { chunks, precision_losses })
    }

    fn sample(&mut self, stage: &Stage) {
        if stage.time() > self.last_sample_time {
            self.last_sample_time = stage.time();
            self.visit_objects(stage, true);
            for (reducer, tip) in self.arrow_tips.iter_mut().zip(arrow_tips(stage)) {
                reducer.add_sample(self.last_sample_time, tip);
            }
        }
    }

    /// Sets the deadline for the next sample from the state of the objects that physics moves,
    /// and samples them if asked to.
    fn visit_objects(&mut self, stage: &Stage, takes_sample: bool) {
        debug_assert_eq!(stage.objects().len(), self.objects.len(), "a different stage");
        let (now, mut seconds) = (stage.time(), f64::INFINITY);
        for ((object, state), sampler) in stage.objects().zip(&mut self.objects) {
            let Some(sampler) = sampler else { continue };
            if takes_sample {
                sampler.add_sample(now, &state);
            }
            seconds =
                seconds.min(sampler.max_interval(object, &state, now - self.last_sample_time));
        }
        // Samples closer than this would have the same time as an `f32`.
        let time_resolution = now.mul_f64(f32::EPSILON.into()) + Duration::from_nanos(1);
        let interval = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        self.sample_deadline = now.saturating_add(interval.max(time_resolution));
    }

    fn into_recording(mut self, stage: &Stage) -> RecordedMotion {
        self.sample(stage);
        let (duration, metres) = (stage.time(), self.translation_tolerance);
        let objects = stage.objects().zip(self.objects).enumerate();
        let tracks = objects.map(|(index, ((object, state), sampler))| {
            let radians = rotation_tolerance(object, metres);
            match (stage.motion(index), sampler) {
                (Some(motion), _) => ObjectTrack {
                    translation: fit_translation(&motion, duration, metres),
                    rotation: fit_rotation(&motion, duration, radians),
                },
                (None, Some(sampler)) => sampler.finish(),
                (None, None) => ObjectTrack {
                    translation: KeyframeCurve::new(translation_of(&state), metres),
                    rotation: KeyframeCurve::new(rotation_of(&state), radians),
                },
            }
        });
        RecordedMotion {
            duration,
            tracks: tracks.collect(),
            arrow_tips: self.arrow_tips.into_iter().map(KeyframeReducer::finish).collect(),
            break_times: self.break_times,
            joint_break_times: self.joint_break_times,
            string_lengths: string_lengths(stage),
        }
    }
}

/// A string whose length changes is left out, because only its last length is known here.
fn string_lengths(stage: &Stage) -> HashMap<usize, f64> {
    let routes = appearance::routes(stage.scene()).into_iter().filter(|it| it.has_constant_length);
    routes
        .filter_map(|it| Some((it.connection, stage.connection(it.connection)?.1.rest_length)))
        .collect()
}

/// Whether a velocity can jump: at a contact, at a joint's limit, or when a string comes taut.
fn can_collide(scene: &Scene) -> bool {
    let has_surface = |object: &Object| object.is_solid() && reach(object) > 0.0;
    scene.objects().iter().any(Object::is_free)
        && (!scene.planes().is_empty()
            || scene.map().is_some()
            || scene.objects().iter().any(has_surface)
            || !scene.joints().is_empty()
            || scene
                .connections()
                .iter()
                .any(|it| !matches!(it.law(), ConnectionLaw::Spring { .. }))
            || scene.soft_bodies().iter().any(SoftBody::has_surface))
}

fn default_tolerance(stage: &Stage) -> f64 {
    let (mut min, mut max) = (DVec3::MAX, DVec3::MIN);
    for (object, state) in stage.objects() {
        min = min.min(state.position - reach(object));
        max = max.max(state.position + reach(object));
    }
    match (max - min).max_element() * DEFAULT_RELATIVE_TOLERANCE {
        metres if metres > 0.0 => metres.min(DEFAULT_TOLERANCE),
        _ => DEFAULT_TOLERANCE,
    }
}

fn arrow_tips(stage: &Stage) -> impl Iterator<Item = DVec3> {
    stage.arrows().map(|(base, vector)| y_up::vector(base + vector))
}

/// The time of the first frame after `now`. Frame times are rounded to the nearest nanosecond.
fn next_arrow_frame(now: Duration) -> Duration {
    const NANOS_PER_SECOND: u128 = 1_000_000_000;
    const HALF: u128 = ARROW_FRAME_RATE / 2;
    let frame = (now.as_nanos() * ARROW_FRAME_RATE + HALF) / NANOS_PER_SECOND + 1;
    let nanos = (frame * NANOS_PER_SECOND + HALF) / ARROW_FRAME_RATE;
    nanos.try_into().map_or(MAX_STAGE_TIME, Duration::from_nanos)
}
