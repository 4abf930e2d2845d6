//! Keyframes for what is not an object, such as an anchor or the direction of a cloth's normal.
//!
//! They are computed from the objects' finished keyframes, so they cost nothing during the run.
//! The functions here take and return values with Z up, except for the curves.

use crate::keyframes::{KeyframeCurve, KeyframeReducer, KeyframeValue};
use crate::recording::{ObjectTrack, RecordedMotion};
use glam::{DQuat, DVec3};
use motile_math::y_up;
use std::time::Duration;

/// The tolerance in radians for the rotation of a joint that only turns normals and cross-sections.
const SHADING_TOLERANCE: f64 = 0.06;
/// Such rotations are sampled at least this often a second and in the run, while anything moves.
const SHADING_SAMPLES: [f64; 2] = [60.0, 300.0];

/// A point that is fixed in an object, or in the world if it has no track.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub track: Option<&'a ObjectTrack>,
    pub point: DVec3,
}

impl Anchor<'_> {
    pub fn at(&self, time: Duration) -> DVec3 {
        let Some(track) = self.track else { return self.point };
        let offset = match self.point {
            DVec3::ZERO => DVec3::ZERO,
            point => track.rotation.value_at(time.as_secs_f64()) * y_up::vector(point),
        };
        y_up::vector_to_z_up(track.translation.value_at(time.as_secs_f64()) + offset)
    }

    fn key_times(&self) -> impl Iterator<Item = f32> {
        let rotation =
            self.track.filter(|_| self.point != DVec3::ZERO).map(|it| &it.rotation.times);
        self.track.map(|it| &it.translation.times).into_iter().chain(rotation).flatten().copied()
    }
}

/// The times of the anchors' keyframes, with eight samples for each interval between them. A
/// rotation's keyframes are at most 19° apart, so a chord misses an arc by under 0.03% of its radius.
pub fn sample_times(anchors: &[Anchor<'_>]) -> Vec<Duration> {
    const PIECES: u32 = 8;
    let mut keys: Vec<_> =
        anchors.iter().flat_map(Anchor::key_times).map(Duration::from_secs_f32).collect();
    keys.push(Duration::ZERO);
    keys.sort_unstable();
    keys.dedup();
    let pieces = keys
        .windows(2)
        .flat_map(|pair| (1..=PIECES).map(|piece| pair[0] + (pair[1] - pair[0]) * piece / PIECES));
    let mut times: Vec<_> = [Duration::ZERO].into_iter().chain(pieces).collect();
    times.dedup();
    times
}

/// The frames of a regular grid that lie next to a keyframe of any of `tracks`, or next to one of
/// `events`. A body with thousands of objects has far too many keyframes to sample at each.
pub fn frame_times(
    recording: &RecordedMotion,
    tracks: &[ObjectTrack],
    events: impl Iterator<Item = Duration>,
) -> Vec<Duration> {
    let duration = recording.duration.as_secs_f64();
    let interval = (1.0 / SHADING_SAMPLES[0]).min(duration / SHADING_SAMPLES[1]);
    let keys = tracks.iter().flat_map(|track| &track.translation.times).map(|&it| f64::from(it));
    let keys = keys.chain(events.map(|time| time.as_secs_f64()));
    let mut frames: Vec<_> = keys.map(|seconds| (seconds / interval) as u64).collect();
    frames.sort_unstable();
    frames.dedup();
    let time = |frame: u64| Duration::from_secs_f64((frame as f64 * interval).min(duration));
    let mut times: Vec<_> =
        frames.into_iter().flat_map(|frame| [time(frame), time(frame + 1)]).collect();
    times.dedup();
    times
}

/// `times` start at 0 and increase.
pub fn translation_curve(
    times: &[Duration],
    tolerance: f64,
    position_at: impl Fn(usize) -> DVec3,
) -> KeyframeCurve<DVec3> {
    let mut curves = reduce(times, tolerance, |index| vec![y_up::vector(position_at(index))]);
    curves.swap_remove(0)
}

/// One curve for each of the rotations that `rotations_at` gives. It is called with each index of
/// `times` in turn.
pub fn rotation_curves(
    times: &[Duration],
    mut rotations_at: impl FnMut(usize) -> Vec<DQuat>,
) -> Vec<KeyframeCurve<DQuat>> {
    let in_y_up = |index| rotations_at(index).into_iter().map(y_up::quaternion).collect();
    reduce(times, SHADING_TOLERANCE, in_y_up)
}

fn reduce<V: KeyframeValue>(
    times: &[Duration],
    tolerance: f64,
    mut values_at: impl FnMut(usize) -> Vec<V>,
) -> Vec<KeyframeCurve<V>> {
    debug_assert_eq!(times.first(), Some(&Duration::ZERO), "the first sample is the bind pose");
    let mut reducers: Vec<_> =
        values_at(0).into_iter().map(|start| KeyframeReducer::new(start, tolerance)).collect();
    for (index, &time) in times.iter().enumerate().skip(1) {
        for (reducer, value) in reducers.iter_mut().zip(values_at(index)) {
            reducer.add_sample(time, value);
        }
    }
    reducers.into_iter().map(KeyframeReducer::finish).collect()
}
