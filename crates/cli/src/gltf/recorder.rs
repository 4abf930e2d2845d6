//! Follows a stage as it runs, and keeps the keys of all that moves.

use super::axes;
use super::keys::{Keys, Thinner, UNSEEN, Value, fit_places, fit_turns};
use glam::{DQuat, DVec3};
use motile_scene::{Event, EventKind, ObjectState, Stage};
use std::{collections::HashMap, time::Duration};

const DEFAULT_METRES: f64 = 1e-3;
/// The default tolerance is no more than this share of the scene's size at the start.
const DEFAULT_SHARE: f64 = 1e-3;

/// What a run leaves, with Y up.
pub struct Recording {
    pub metres: f64,
    pub radians: f64,
    /// One for each object.
    pub tracks: Vec<Track>,
    /// The place of the tip of each `vector`, in the order of the shapes.
    pub tips: Vec<Keys<DVec3>>,
    /// When each broken connection broke, by its index.
    pub breaks: HashMap<usize, Duration>,
}

pub struct Track {
    pub places: Keys<DVec3>,
    pub turns: Keys<DQuat>,
}

pub struct Recorder {
    metres: f64,
    radians: f64,
    /// `None` for an object that is not free, and so needs no samples.
    objects: Vec<Option<(Thinner<DVec3>, Thinner<DQuat>)>>,
    tips: Vec<Thinner<DVec3>>,
    breaks: HashMap<usize, Duration>,
    /// When the next sample is due, if no step of the physics ends before.
    due: Duration,
    sampled: Duration,
}

impl Recorder {
    /// For a stage at time 0.
    pub fn new(stage: &Stage, metres: Option<f64>) -> Self {
        let metres = metres.unwrap_or_else(|| default_tolerance(stage));
        // The turn that moves a point 1 m from the centre by the tolerance.
        let radians = metres.clamp(1e-5, 1_f64.to_radians());

        let thinners = |state: ObjectState| {
            let (place, turn) = (axes::point(state.position), axes::turn(state.orientation));
            (Thinner::new(place, metres), Thinner::new(turn, radians))
        };

        let mut recorder = Self {
            metres,
            radians,
            objects: stage
                .objects()
                .map(|(it, state)| it.is_free().then(|| thinners(state)))
                .collect(),
            tips: tips(stage).map(|tip| Thinner::new(tip, metres)).collect(),

            breaks: HashMap::new(),
            due: Duration::ZERO,
            sampled: Duration::ZERO,
        };
        recorder.read_objects(stage);
        recorder
    }

    /// A timeline's velocity is known only by samples, so arrows need frames.
    pub fn wants_frames(&self) -> bool {
        !self.tips.is_empty()
    }

    /// Cuts an advance to `time` in `max_steps` steps short at the next sample. A blow lasts only a
    /// few steps, so every step is sampled.
    pub fn limit(&self, time: Duration, max_steps: u64) -> (Duration, u64) {
        let has_samples = self.wants_frames() || self.objects.iter().any(Option::is_some);
        (time.min(self.due), if has_samples { 1 } else { max_steps })
    }

    pub fn note(&mut self, event: &Event) {
        if let EventKind::Break(index) = event.kind {
            self.breaks.insert(index, event.time);
        }
    }

    /// To be called after every advance.
    pub fn sample(&mut self, stage: &Stage) {
        if stage.time() > self.sampled {
            self.sampled = stage.time();
            self.read_objects(stage);
            for (thinner, tip) in self.tips.iter_mut().zip(tips(stage)) {
                thinner.add(self.sampled, tip);
            }
        }
    }

    fn read_objects(&mut self, stage: &Stage) {
        // The greatest acceleration, in attainable tolerances, and the greatest spin.
        let (mut bend, mut spin) = (0_f64, 0_f64);

        for ((object, state), thinners) in stage.objects().zip(&mut self.objects) {
            let Some((places, turns)) = thinners else { continue };
            if self.sampled > Duration::ZERO {
                places.add(self.sampled, axes::point(state.position));
                turns.add(self.sampled, axes::turn(state.orientation));
            }
            let tolerance = state.position.attainable(self.metres);
            bend = bend.max(state.force.length() / (object.mass() * tolerance));
            spin = spin.max(state.spin.length().to_radians());
        }
        // A chord of T seconds strays by a·T²/8. Keys lie on samples, so these come twice as often
        // as the bound needs. No turn between two may be out of reach.
        let seconds = (1.9 * UNSEEN / bend).sqrt().min(0.95 * DQuat::reach(self.radians) / spin);
        // Keys any closer than this would be at one time in 32 bits.
        let grain = self.sampled.mul_f64(f32::EPSILON.into()) + Duration::from_nanos(1);
        let wait = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(grain);
        self.due = self.sampled.saturating_add(wait);
    }

    /// Ends the recording at the stage's time.
    pub fn finish(self, stage: &Stage) -> Recording {
        let Self { metres, radians, breaks, .. } = self;
        let objects = stage.objects().zip(self.objects).enumerate();
        let tracks = objects.map(|(index, ((_, state), thinners))| {
            let (places, turns) = match (stage.motion(index), thinners) {
                (Some(motion), _) => (
                    fit_places(&motion, stage.time(), metres),
                    fit_turns(&motion, stage.time(), radians),
                ),
                (None, Some((places, turns))) => (places.finish(), turns.finish()),
                (None, None) => (
                    Keys::new(axes::point(state.position), metres),
                    Keys::new(axes::turn(state.orientation), radians),
                ),
            };
            Track { places, turns }
        });
        let tips = self.tips.into_iter().map(Thinner::finish).collect();
        Recording { metres, radians, tracks: tracks.collect(), tips, breaks }
    }
}

fn default_tolerance(stage: &Stage) -> f64 {
    let (mut least, mut most) = (DVec3::MAX, DVec3::MIN);
    for (object, state) in stage.objects() {
        least = least.min(state.position - object.radius());
        most = most.max(state.position + object.radius());
    }
    match (most - least).max_element() * DEFAULT_SHARE {
        share if share > 0.0 => share.min(DEFAULT_METRES),
        _ => DEFAULT_METRES,
    }
}

fn tips(stage: &Stage) -> impl Iterator<Item = DVec3> {
    stage.arrows().map(|(foot, vector)| axes::point(foot + vector))
}
