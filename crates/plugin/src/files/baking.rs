//! Makes timelines from a scene file, for `OA_LoadAnimation`.
//!
//! An animation is taken as it is written. The motion of an object or a connection is *baked*: the
//! scene is simulated once into frames, and those are reduced to keyframes.

use super::named_files::Dependencies;
use super::scene_file::{SceneFile, SceneSizeLimit};
use crate::error::NativeError;
use crate::host::{Host, TICK};
use crate::pawn::text::{ScriptName, with_script_names};
use crate::worlds::{BodyTransform, Carrier, CarrierBinding, MAX_PLANES, Progress, StepBudget};
use motile_map::Map;
use motile_scene::{RunError, Scene, Stage};
use motile_timeline::{Leg, Motion, Node, Pose, Recording, Timeline, Tolerance};
use std::{collections::HashMap, sync::Arc, time::Duration};

const SIZE_LIMIT: SceneSizeLimit = SceneSizeLimit {
    objects: 1000,
    pieces: 1000,
    connections: 10_000,
    joints: 10_000,
    planes: MAX_PLANES,
    overlaps: 16_384,
};
const FRAME_INTERVAL: Duration = TICK;
/// Fitting takes at least 15 samples between two corners, so with this many it sees every frame.
const FRAMES_PER_CORNER: u32 = 16;
/// Each takes 32 bytes. This many hold 10 s of the largest scene.
const MAX_TRANSFORMS: usize = 2_001_000;
/// The server is blocked while a scene is simulated.
const MAX_BAKE_TIME: Duration = Duration::from_secs(2);
/// Bounds the keyframe reduction of one object.
const MAX_SCENE_DURATION: Duration = Duration::from_secs(600);
/// A simulation may have failed only because the machine was busy, so it is tried again after this
/// long.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// A file and the results that were computed from it, each when it was first needed.
pub struct BakedFile {
    pub file: SceneFile,
    pub dependencies: Dependencies,
    scene: Option<Arc<Scene>>,
    frames: Option<Result<BakedFrames, FailedBake>>,
    timelines: HashMap<String, Timeline>,
    timeline_bytes: usize,
}

struct FailedBake {
    reason: String,
    /// On the host's clock.
    time: Duration,
}

struct BakedFrames {
    /// A row of `body_count` for each frame. The last frame is at `duration`.
    transforms: Vec<BodyTransform>,
    body_count: usize,
    duration: Duration,
}

impl BakedFile {
    pub fn new(file: SceneFile) -> Self {
        Self {
            file,
            dependencies: Dependencies::default(),
            scene: None,
            frames: None,
            timelines: HashMap::new(),
            timeline_bytes: 0,
        }
    }

    /// The animation with this id, or else the motion of the object or the connection.
    pub fn timeline(
        &mut self,
        id: &ScriptName,
        map: Option<&Map>,
        host: &dyn Host,
    ) -> Result<Timeline, NativeError> {
        if let Some(timeline) = self.timelines.get(&id.text) {
            return Ok(timeline.clone());
        }
        let timeline = self.compute_timeline(id, map, host)?;
        self.timeline_bytes += timeline.memory_usage() + id.text.len();
        self.timelines.insert(id.text.clone(), timeline.clone());
        Ok(timeline)
    }

    fn compute_timeline(
        &mut self,
        id: &ScriptName,
        map: Option<&Map>,
        host: &dyn Host,
    ) -> Result<Timeline, NativeError> {
        let scene = match &self.scene {
            Some(scene) => scene,
            None => {
                let (scene, dependencies) = self.file.parse(&SIZE_LIMIT, map)?;
                self.dependencies = dependencies;
                self.scene.insert(scene.into())
            }
        };
        if let Some(timeline) = id.find_in(scene, |id| scene.animation(id)) {
            return Ok(with_script_names(timeline, scene));
        }
        let unknown = || {
            let id = &id.text;
            self.file.error(format!("no animation, object or connection has the id {id:.100?}"))
        };
        let carrier = id.find_in(scene, |id| Carrier::find(scene, id)).ok_or_else(unknown)?;
        self.frames.take_if(|frames| {
            frames.as_ref().is_err_and(|failed| host.now() > failed.time + RETRY_AFTER)
        });
        let frames = self.frames.get_or_insert_with(|| {
            BakedFrames::simulate(scene, host)
                .map_err(|reason| FailedBake { reason, time: host.now() })
        });
        let frames = frames.as_ref().map_err(|failed| self.file.error(&failed.reason))?;
        Ok(Timeline::from_nodes([Node::replay(frames.reduce_to_keyframes(carrier)?)])?)
    }

    /// The memory that it uses, without the parsed scene.
    pub fn bytes(&self) -> usize {
        let frames = self.frames.iter().flatten().map(|frames| size_of_val(&*frames.transforms));
        self.file.bytes.len() + frames.sum::<usize>() + self.timeline_bytes
    }

    pub fn evict_scene(&mut self) {
        self.scene = None;
    }

    /// A failure is kept, so that the simulation is not tried again too soon.
    pub fn evict_frames(&mut self) {
        self.frames.take_if(|frames| frames.is_ok());
    }

    pub fn evict_timelines(&mut self) {
        (self.timelines, self.timeline_bytes) = (HashMap::new(), 0);
    }
}

impl BakedFrames {
    fn simulate(scene: &Arc<Scene>, host: &dyn Host) -> Result<Self, String> {
        let mut budget = StepBudget::new(host, MAX_BAKE_TIME);
        let mut stage = Stage::new(scene.clone()).map_err(|error| error.to_string())?;
        let (body_count, duration) = (scene.objects().len(), stage.duration());
        let max_duration =
            MAX_SCENE_DURATION.min(FRAME_INTERVAL * (MAX_TRANSFORMS / body_count - 1) as u32);
        if duration > max_duration {
            return Err(format!(
                "it lasts {duration:?}, and for that many objects ({body_count}) there is room for {max_duration:?}"
            ));
        }
        let last_frame = duration.as_nanos().div_ceil(FRAME_INTERVAL.as_nanos()) as u32;
        let mut transforms = Vec::with_capacity((last_frame as usize + 1) * body_count);
        for frame in 0..=last_frame {
            let time = duration.min(FRAME_INTERVAL * frame);
            let has_arrived = budget.advance(body_count + scene.connections().len(), |steps| {
                _ = stage.advance_toward(time, steps)?;
                Ok::<_, RunError>(Progress { steps, has_arrived: stage.time() >= time })
            });
            if !has_arrived.map_err(|error| error.to_string())? {
                let reached = stage.time();
                return Err(format!(
                    "it is too heavy to simulate here: {reached:.2?} of {duration:?} took the {MAX_BAKE_TIME:?} that a file may take. \
                     Shorten its `duration`, or use fewer objects or softer connections"
                ));
            }
            transforms.extend(BodyTransform::capture_all(&stage));
        }
        Ok(Self { transforms, body_count, duration })
    }

    fn sample(&self, body: usize, time: Duration) -> BodyTransform {
        let frame = frame_at(time.min(self.duration));
        let (start, end) =
            (FRAME_INTERVAL * frame, self.duration.min(FRAME_INTERVAL * (frame + 1)));
        let transform = |frame: u32| self.transforms[frame as usize * self.body_count + body];
        if end <= start {
            return transform(frame);
        }
        let t = (time.min(end) - start).div_duration_f32(end - start);
        transform(frame).lerp(transform(frame + 1), t)
    }

    /// Fits keyframes to the carrier's motion, within a tenth of the default tolerance.
    fn reduce_to_keyframes(&self, carrier: Carrier) -> Result<Recording, NativeError> {
        let first_frame = |body: usize| self.transforms[body];
        let [a, b] = carrier.ends(first_frame);
        let start = Pose::at(a.position.midpoint(b.position));
        let binding = CarrierBinding::new(carrier, start, first_frame);
        let motion = BakedMotion { frames: self, binding };
        let tolerance = Tolerance::new(0.002, 0.1)?;
        let next_key = |&(time, _): &(Duration, Pose)| {
            // Each key reaches at least the next frame, which bounds their number for any motion.
            let fitted = Leg::fit(&motion, time..self.duration, tolerance).end;
            let end = fitted.max(FRAME_INTERVAL * (frame_at(time) + 1)).min(self.duration);
            (end > time).then(|| (end, motion.pose_at(end)))
        };
        Ok(Recording::new(std::iter::successors(Some((Duration::ZERO, start)), next_key))?)
    }
}

/// The index of the frame at or before a time.
fn frame_at(time: Duration) -> u32 {
    (time.as_nanos() / FRAME_INTERVAL.as_nanos()) as u32
}

struct BakedMotion<'a> {
    frames: &'a BakedFrames,
    binding: CarrierBinding,
}

impl Motion for BakedMotion<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.binding.pose(|body| self.frames.sample(body, time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        let period = FRAME_INTERVAL * FRAMES_PER_CORNER;
        Some(period * (time.as_nanos() / period.as_nanos()) as u32 + period)
    }

    fn wraps_angles(&self) -> bool {
        true
    }
}
