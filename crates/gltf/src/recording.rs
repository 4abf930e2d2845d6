//! The motion of a finished run, as keyframes with Y up.

use crate::keyframes::KeyframeCurve;
use glam::{DQuat, DVec3};
use std::{collections::HashMap, time::Duration};

pub struct RecordedMotion {
    /// The length of the run.
    pub duration: Duration,
    /// One track for each object, in the scene's order.
    pub tracks: Vec<ObjectTrack>,
    /// The position of each arrow's tip, in the order of the scene's `vector` shapes.
    pub arrow_tips: Vec<KeyframeCurve<DVec3>>,
    /// The time at which each broken connection broke, by the connection's index.
    pub break_times: HashMap<usize, Duration>,
    /// The same for joints.
    pub joint_break_times: HashMap<usize, Duration>,
    /// The rest length of each string that may sag, by the connection's index.
    pub string_lengths: HashMap<usize, f64>,
}

pub struct ObjectTrack {
    pub translation: KeyframeCurve<DVec3>,
    pub rotation: KeyframeCurve<DQuat>,
}
