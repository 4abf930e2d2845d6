//! A player or a vehicle as a kinematic body.
//!
//! The server learns their positions in steps, about 30 times a second and unevenly. A body that
//! jumped to each would hit with any speed, or with none. So the body runs a little behind, and is
//! always on its way to the latest position. At a steady speed it then has the true velocity, and it
//! never goes where the player has not been.

use super::shape::Shape;
use crate::error::NativeError;
use crate::host::{Entity, Host};
use crate::pawn::Cell;
use motile_physics::{Collider, DVec3, State};
use motile_timeline::{Pose, Vec3};
use std::time::Duration;

/// The bodies of a world get their new targets together, at this interval. Each change to a world
/// costs a pass over it, and a new prediction.
pub const RETARGET_INTERVAL: Duration = Duration::from_millis(25);

/// A player's position is 1 m above the feet. The straight part of the capsule starts at the feet,
/// because a round end would press a ball into the ground.
const PLAYER_RADIUS: f64 = 0.35;
const PLAYER_STRAIGHT_LENGTH: f64 = 1.45;
const PLAYER_CENTER_HEIGHT: f32 = -0.275;
/// The size of a vehicle whose model the server does not know.
const CAR_SIZE: Vec3 = Vec3::new(2.2, 5.0, 1.5);

const USUAL_INTERVAL: Duration = Duration::from_millis(33);
/// After a longer pause, it starts from rest.
const MAX_INTERVAL: Duration = Duration::from_millis(250);
/// A step may be this many metres longer than twice the last. A longer one is a teleport.
const PLAYER_SLACK: f32 = 0.5;
const VEHICLE_SLACK: f32 = 1.0;
/// A body moves at most this many times faster than its pusher has lately.
const MAX_CATCH_UP: f32 = 1.15;
/// In a slow world it must be faster still, or it would fall ever further behind.
const MAX_LAG: Duration = Duration::from_secs(1);
/// Nothing in the game is faster, in metres and in degrees a second.
const MAX_SPEED: f32 = 150.0;
const MAX_TURN_RATE: f32 = 900.0;
/// The game's map is 6 km wide. A position beyond this comes from a cheat or a fault.
const MAX_COORDINATE: f32 = 1e6;

#[derive(Clone, Copy, PartialEq)]
pub enum PusherSource {
    Player(Cell),
    Vehicle(Cell),
}

impl PusherSource {
    pub fn exists(self, host: &mut dyn Host) -> bool {
        // A camera exists for as long as its player is connected.
        host.exists(match self {
            Self::Player(id) => Entity::Camera(id),
            Self::Vehicle(id) => Entity::Vehicle(id),
        })
    }

    /// The pose of the body's centre. `None` while it is not in the game's world.
    fn pose(self, host: &mut dyn Host) -> Option<Pose> {
        let pose = match self {
            Self::Player(id) if host.is_spectating(id as usize) => return None,
            Self::Player(id) => {
                Pose::at(host.player_position(id as usize)? + Vec3::Z * PLAYER_CENTER_HEIGHT)
            }
            Self::Vehicle(id) => {
                Pose::new(host.position(Entity::Vehicle(id)), host.rotation(Entity::Vehicle(id)))
            }
        };
        let is_sane = |vector: Vec3| vector.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        (is_sane(pose.position) && is_sane(pose.rotation)).then_some(pose)
    }

    pub fn shape(self, host: &mut dyn Host) -> Result<Shape, NativeError> {
        let collider = match self {
            Self::Player(id) if !self.exists(host) => return Err(NativeError::NoSuchPlayer(id)),
            Self::Player(id) => {
                host.player_position(id as usize)
                    .ok_or(NativeError::MissingNative("GetPlayerPos"))?;
                Collider::capsule(PLAYER_RADIUS, PLAYER_STRAIGHT_LENGTH)
            }
            Self::Vehicle(id) if !self.exists(host) => {
                return Err(NativeError::NoSuchEntity(Entity::Vehicle(id)));
            }
            Self::Vehicle(id) => {
                let is_sane =
                    |size: &Vec3| size.to_array().iter().all(|it| (0.1..100.0).contains(it));
                Collider::cuboid(
                    host.vehicle_size(id).filter(is_sane).unwrap_or(CAR_SIZE).as_dvec3(),
                )
            }
        };
        Ok(Shape(Some(collider?)))
    }
}

/// How a body must get to its pusher's latest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Movement {
    /// At a steady speed, by this time on the animation clock.
    ArriveAt(Duration),
    Teleport,
}

pub struct Pusher {
    pub body: Cell,
    pub source: PusherSource,
    /// The latest pose from the server, and when that came.
    pose: Pose,
    since: Duration,
    /// Whether the server gave a pose when it was last asked.
    pub is_present: bool,
    /// Whether any free body was near it, when that was last checked.
    pub is_near: bool,
    /// That of the latest step, even if that was taken for a teleport.
    velocity: Vec3,
    was_teleport: bool,
    /// Moving averages of the time between steps, and of their length.
    interval: Duration,
    step_length: f32,
    /// What the body has yet to be told.
    pub movement: Option<Movement>,
}

impl Pusher {
    pub fn new(body: Cell, source: PusherSource, now: Duration, host: &mut dyn Host) -> Self {
        let pose = source.pose(host);
        Self { is_present: pose.is_some(), ..Self::at(body, source, pose.unwrap_or_default(), now) }
    }

    fn at(body: Cell, source: PusherSource, pose: Pose, since: Duration) -> Self {
        Self {
            body,
            source,
            pose,
            since,
            is_present: true,
            is_near: false,
            velocity: Vec3::ZERO,
            was_teleport: false,
            interval: USUAL_INTERVAL,
            step_length: 0.0,
            movement: None,
        }
    }

    pub fn position(&self) -> Vec3 {
        self.pose.position
    }

    pub fn speed(&self, now: Duration) -> f32 {
        let is_moving = now < self.since + MAX_INTERVAL;
        if is_moving { self.velocity.length().min(MAX_SPEED) } else { 0.0 }
    }

    /// The shortest time in which its body may travel this far. After a delay in the network the body
    /// has ground to make up, and it must not hit harder for that.
    pub fn min_travel_time(&self, metres: f32) -> Duration {
        let steps = metres / (MAX_CATCH_UP * self.step_length);
        let time = Duration::try_from_secs_f32(steps * self.interval.as_secs_f32());
        time.unwrap_or_default().min(MAX_LAG)
    }

    /// The latest pose, in an engine whose origin is at `offset`.
    pub fn target(&self, offset: DVec3) -> State {
        State::at(self.pose.position.as_dvec3() - offset)
            .with_orientation(self.pose.rotation.as_dvec3())
    }

    pub fn poll(&mut self, now: Duration, host: &mut dyn Host) {
        let pose = self.source.pose(host);
        self.is_present = pose.is_some();
        if let Some(pose) = pose.filter(|&pose| pose != self.pose) {
            self.step_to(pose, now);
        }
    }

    fn step_to(&mut self, pose: Pose, now: Duration) {
        let mut elapsed = now - self.since;
        if elapsed > MAX_INTERVAL {
            (self.velocity, elapsed) = (Vec3::ZERO, self.interval);
        }
        self.interval = (3 * self.interval + elapsed) / 4;
        // Two packets that arrive together were not sent together.
        let seconds = elapsed.max(USUAL_INTERVAL).as_secs_f32();
        let velocity = (pose.position - self.pose.position) / seconds;
        let slack = match self.source {
            PusherSource::Player(_) => PLAYER_SLACK,
            PusherSource::Vehicle(_) => VEHICLE_SLACK,
        };
        let continues = match self.was_teleport {
            // Two like steps in a row show that it is simply fast.
            true => velocity.distance(self.velocity) < 0.5 * self.velocity.length(),
            false => velocity.length() < 2.0 * self.velocity.length() + slack / seconds,
        };
        self.was_teleport = !(continues || velocity.length() * seconds < slack)
            || velocity.length() > MAX_SPEED
            || pose.angle_to(&self.pose) > MAX_TURN_RATE * seconds;
        let length = pose.position.distance(self.pose.position);
        let is_first = self.velocity == Vec3::ZERO || self.was_teleport;
        self.step_length = if is_first { length } else { (3.0 * self.step_length + length) / 4.0 };
        (self.pose, self.since, self.velocity) = (pose, now, velocity);

        // The next target must come before this one is reached, or the body would stop in between.
        let arrival = now + self.interval * 3 / 2 + RETARGET_INTERVAL;
        let teleports = self.was_teleport || self.movement == Some(Movement::Teleport);
        self.movement =
            Some(if teleports { Movement::Teleport } else { Movement::ArriveAt(arrival) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each step of a player along X, in metres, whether it is taken for a teleport.
    fn teleports<const N: usize>(steps: [f32; N]) -> [bool; N] {
        let mut pusher = Pusher::at(1, PusherSource::Player(0), Pose::default(), Duration::ZERO);
        let mut now = Duration::from_secs(1);
        steps.map(|step| {
            now += USUAL_INTERVAL;
            pusher.step_to(Pose::at(pusher.position() + Vec3::X * step), now);
            pusher.movement.take() == Some(Movement::Teleport)
        })
    }

    #[test]
    fn a_step_is_a_teleport_unless_the_motion_before_it_explains_it() {
        assert_eq!(teleports([0.2, 0.2, 0.45, 0.05, -0.2]), [false; 5]);
        assert_eq!(teleports([0.2, 2.0, 0.2, 100.0, 3.0]), [false, true, false, true, true]);
        assert_eq!(teleports([1.5, 1.5, 2.0]), [true, false, false]);
        assert_eq!(teleports([50.0, 50.0]), [true, true]);
    }
}
