//! Timelines from a scene file: its animations as written, and its objects' motion as simulated.

use super::{SceneFile, Size};
use crate::failure::Failure;
use crate::host::Host;
use crate::worlds::{Allowance, FRAMES_A_CORNER, MOST_PLANES, Part, Rider, Spot};
use motile_scene::{DVec3, Scene, Stage};
use motile_timeline::{Leg, Motion, Node, Pose, Recording, Timeline, Tolerance};
use std::{sync::Arc, time::Duration};

const LARGEST: Size = Size { objects: 1000, connections: 10_000, planes: MOST_PLANES };
/// A server's tick.
const FRAME: Duration = Duration::from_millis(5);
/// Of 32 bytes each: 10 s of the largest scene.
const MOST_SPOTS: usize = 2_001_000;
/// The server does nothing else meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// Bounds the thinning of one object.
const LONGEST_SCENE: Duration = Duration::from_secs(600);

/// A file, and its simulation once that has been needed. It is kept until the next tick, so that
/// loading each plank of a bridge simulates the bridge once.
pub struct Simulated {
    pub file: SceneFile,
    scene: Arc<Scene>,
    frames: Option<Result<Frames, String>>,
}

struct Frames {
    /// A row of `width` for each frame. The last is at or past `duration`.
    spots: Vec<Spot>,
    width: usize,
    duration: Duration,
}

impl Simulated {
    pub fn new(file: SceneFile) -> Result<Self, Failure> {
        Ok(Self { scene: file.parse(&LARGEST)?.into(), file, frames: None })
    }

    /// The animation of this id, or else the motion of the object or the connection.
    pub fn timeline(&mut self, id: &str, host: &dyn Host) -> Result<Timeline, Failure> {
        if let Some(timeline) = self.scene.animation(id) {
            return Ok(timeline.clone());
        }
        let unknown = || {
            self.file.failure(format!("no animation, object or connection has the id {id:.100?}"))
        };
        let part = Part::named(&self.scene, id).ok_or_else(unknown)?;
        let frames = self.frames.get_or_insert_with(|| Frames::simulate(&self.scene, host));
        let frames = frames.as_ref().map_err(|problem| self.file.failure(problem))?;
        Ok(Timeline::from_nodes([Node::replay(frames.record(part)?)])?)
    }
}

impl Frames {
    fn simulate(scene: &Arc<Scene>, host: &dyn Host) -> Result<Self, String> {
        let mut allowance = Allowance::new(host, LONGEST_WAIT);
        let mut stage = Stage::new(scene.clone()).map_err(|error| error.to_string())?;
        let (width, duration) = (scene.objects().len(), stage.duration());
        let longest = LONGEST_SCENE.min(FRAME * (MOST_SPOTS / width - 1) as u32);
        if duration > longest {
            return Err(format!(
                "it lasts {duration:?}, and for that many objects ({width}) there is room for {longest:?}"
            ));
        }
        let last = duration.as_nanos().div_ceil(FRAME.as_nanos()) as u32;
        let mut spots = Vec::with_capacity((last as usize + 1) * width);
        for frame in 0..=last {
            let time = duration.min(FRAME * frame);
            if !allowance.advance(&mut stage, time, None).map_err(|error| error.to_string())? {
                let reached = stage.time();
                return Err(format!(
                    "it is too heavy to simulate here: {reached:.2?} of {duration:?} took the {LONGEST_WAIT:?} that a file may take. \
                     Shorten its `duration`, or use fewer or softer parts"
                ));
            }
            spots.extend(Spot::all_of(&stage, DVec3::ZERO));
        }
        Ok(Self { spots, width, duration })
    }

    fn spot(&self, index: usize, time: Duration) -> Spot {
        let row = (time.min(self.duration).as_nanos() / FRAME.as_nanos()) as u32;
        let (start, end) = (FRAME * row, self.duration.min(FRAME * (row + 1)));
        let spot = |row: u32| self.spots[row as usize * self.width + index];
        if end <= start {
            return spot(row);
        }
        spot(row).toward(spot(row + 1), (time.min(end) - start).div_duration_f32(end - start))
    }

    /// Thinned to a tenth of the default tolerance.
    fn record(&self, part: Part) -> Result<Recording, Failure> {
        let [a, b] = part.spots(|index| self.spots[index]);
        let start = Pose::at(a.position.midpoint(b.position));
        let ride = Ride { frames: self, rider: Rider::new(part, start, |index| self.spots[index]) };
        let tolerance = Tolerance::new(0.002, 0.1)?;
        let key = |&(time, _): &(Duration, Pose)| {
            // No shorter than a frame, which bounds the count however wild the motion is.
            let fitted = Leg::fit(&ride, time..self.duration, tolerance).end;
            let end = fitted
                .max(FRAME * ((time.as_nanos() / FRAME.as_nanos()) as u32 + 1))
                .min(self.duration);
            (end > time).then(|| (end, ride.pose_at(end)))
        };
        Ok(Recording::new(std::iter::successors(Some((Duration::ZERO, start)), key))?)
    }
}

struct Ride<'a> {
    frames: &'a Frames,
    rider: Rider,
}

impl Motion for Ride<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.rider.pose(|index| self.frames.spot(index, time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        let period = FRAME * FRAMES_A_CORNER;
        Some(period * (time.as_nanos() / period.as_nanos()) as u32 + period)
    }

    fn wraps_angles(&self) -> bool {
        true
    }
}
