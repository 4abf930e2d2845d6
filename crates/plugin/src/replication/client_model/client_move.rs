//! Predicts what a client draws from the last move or camera glide that it was sent.

use crate::host::{CameraPoint, Entity};
use crate::replication::fitting::CameraGlide;
use motile_timeline::{Pose, Quat};
use std::time::Duration;

/// A `MoveObject` as clients play it, with its Euler angles exactly as they were sent.
#[derive(Clone, Copy, Debug)]
pub struct ClientMove {
    pub start: Duration,
    /// Zero if the entity was stopped or set in place.
    pub end: Duration,
    pub from: Pose,
    pub to: Pose,
}

impl ClientMove {
    pub fn stationary(pose: Pose) -> Self {
        Self { start: Duration::ZERO, end: Duration::ZERO, from: pose, to: pose }
    }

    fn fraction_at(&self, time: Duration) -> f64 {
        if time >= self.end {
            return 1.0;
        }
        time.saturating_sub(self.start).div_duration_f64(self.end - self.start)
    }

    /// Interpolates each Euler angle linearly, as the server does.
    pub fn pose_at(&self, time: Duration) -> Pose {
        self.from.lerp(&self.to, self.fraction_at(time))
    }

    /// The orientation along the shortest arc, as the game draws it.
    pub fn slerp_at(&self, time: Duration) -> Quat {
        self.from
            .quaternion()
            .slerp(self.to.quaternion(), self.fraction_at(time) as f32)
            .normalize()
    }

    /// The game slerps, unlike the server. This is the angle between their orientations, in
    /// degrees.
    pub fn slerp_deviation(&self, time: Duration) -> f32 {
        if time >= self.end || !self.rotates() {
            return 0.0;
        }
        self.slerp_at(time).angle_between(self.pose_at(time).quaternion()).to_degrees()
    }

    /// In metres a second. It is measured between the `f32` endpoints, as the game measures it.
    pub fn speed(&self) -> f32 {
        self.per_second(self.from.position.as_dvec3().distance(self.to.position.as_dvec3()))
    }

    /// In degrees a second, estimated from the difference of the Euler angles.
    pub fn angular_speed(&self) -> f32 {
        self.per_second(self.from.rotation.distance(self.to.rotation).into())
    }

    fn per_second(&self, change: f64) -> f32 {
        if self.end > self.start {
            (change / (self.end - self.start).as_secs_f64()) as f32
        } else {
            0.0
        }
    }

    pub fn rotates(&self) -> bool {
        self.from.rotation != self.to.rotation
    }
}

/// What a player has been sent about the camera.
pub struct CameraState {
    /// The invisible player object that the camera is attached to.
    pub mount: Option<Entity>,
    /// It is used only while there is no mount.
    pub eye: CameraPointState,
    pub look_at: CameraPointState,
}

impl Default for CameraState {
    fn default() -> Self {
        Self {
            mount: None,
            eye: CameraPointState::new(CameraPoint::Eye),
            look_at: CameraPointState::new(CameraPoint::LookAt),
        }
    }
}

/// What a player has been sent about one of the camera's two points.
pub struct CameraPointState {
    pub point: CameraPoint,
    pub last_glide: Option<CameraGlide>,
    pub next_update: Duration,
}

impl CameraPointState {
    pub fn new(point: CameraPoint) -> Self {
        Self { point, last_glide: None, next_update: Duration::ZERO }
    }
}
