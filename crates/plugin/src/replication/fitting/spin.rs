//! Legs for a body of a live world that spins.
//!
//! A leg turns by less than 180°, and keeps within the tolerance only where the Euler angles change
//! evenly. A football rolls at 3,000° a second, and would need 60 legs a second. So the legs of a
//! spinning body are fitted to its path, and to the shortest arc that the game draws. A spin that is
//! too fast for that is shown about the right axis, but slower.

use crate::motion::{Projection, Trajectory};
use crate::worlds::Spin;
use motile_timeline::{Leg, Motion, Pose, Quat, Tolerance, Vec3};
use std::{ops::Range, time::Duration};

/// A leg turns by at most this many degrees, and lasts at least this long if its path allows.
const MAX_TURN: f32 = 120.0;
const MIN_LEG: Duration = Duration::from_millis(200);
/// In degrees a second: the fastest spin that is shown as it is, and the slowest that needs these
/// legs.
const MAX_SHOWN_RATE: f32 = MAX_TURN / MIN_LEG.as_secs_f32();
const MIN_RATE: f32 = 60.0;
/// A ball that has fallen behind in its rotation makes up this many degrees in each leg.
const MAX_CATCH_UP: f32 = 40.0;
/// A leg that strays from the true rotation is shortened by this factor, up to so many times.
const SHORTENING: f32 = 0.8;
const MAX_SHORTENINGS: usize = 16;

/// The spin of a trajectory at `time`, if it needs these legs.
pub fn spin_at(trajectory: &Trajectory, time: Duration) -> Option<Spin> {
    trajectory.spin_at(time).filter(|spin| spin.is_round || spin.velocity.length() > MIN_RATE)
}

/// Whether the leg of a body with this spin may leave the true rotation.
pub fn is_rotation_loose(spin: Spin) -> bool {
    spin.is_round || spin.velocity.length() > MAX_SHOWN_RATE
}

/// A small body may be turned by as much as moves one side against the other by the tolerance.
pub fn allowed_degrees(spin: Spin, tolerance: Tolerance) -> f32 {
    tolerance.degrees().max((tolerance.metres() / spin.diameter).to_degrees())
}

/// The longest leg that starts with `during`. Its ends have the true poses.
pub fn fit_spinning(
    trajectory: &Trajectory,
    during: Range<Duration>,
    spin: Spin,
    tolerance: Tolerance,
) -> Leg {
    let (start, path) = (during.start, trajectory.projected(Projection::Position));
    let latest = Leg::fit(&path, during, tolerance).end;
    // A ball that slides is spinning up.
    let rate_at = |time| trajectory.spin_at(time).map_or(0.0, |spin| spin.velocity.length());
    let rate = spin.velocity.length().max(rate_at(start + (latest - start) / 2));
    let longest = Duration::try_from_secs_f32(MAX_TURN / rate).unwrap_or(Duration::MAX);
    let mut length = (latest - start).min(longest.max(MIN_LEG));
    let chord = |length| Leg::chord(trajectory, start..start + length, tolerance);
    if is_rotation_loose(spin) {
        return chord(length);
    }

    let allowed = allowed_degrees(spin, tolerance);
    for _ in 0..MAX_SHORTENINGS {
        if slerp_error(trajectory, &chord(length)) <= allowed {
            break;
        }
        length = length.mul_f32(SHORTENING);
    }
    chord(length)
}

/// The most that the shortest arc strays from the true rotation at seven points, in degrees.
fn slerp_error(trajectory: &Trajectory, leg: &Leg) -> f32 {
    let (from, to) = (leg.from.quaternion(), leg.to.quaternion());
    let error = |eighth: u8| {
        let fraction = f32::from(eighth) / 8.0;
        let actual = trajectory.pose_at(leg.start + (leg.end - leg.start).mul_f32(fraction));
        actual.angle_to(&Pose::from_quaternion(Vec3::ZERO, from.slerp(to, fraction).normalize()))
    };
    (1..8).map(error).fold(0.0, f32::max)
}

/// The angles to send for a leg whose [rotation is loose](is_rotation_loose), if players now see the
/// object turned by `shown`.
pub fn shown_target(trajectory: &Trajectory, leg: &Leg, shown: Quat) -> Vec3 {
    let length = leg.end - leg.start;
    let Some(spin) = trajectory.spin_at(leg.start + length / 2) else { return leg.to.rotation };
    let (turn, actual) = (spin.velocity * length.as_secs_f32(), leg.to.quaternion());
    let carried =
        Quat::from_scaled_axis(turn.clamp_length_max(MAX_TURN).map(f32::to_radians)) * shown;
    let target = match spin.velocity.length() > MAX_SHOWN_RATE && turn.length() > MAX_TURN {
        true => carried,
        false if spin.is_round && carried.angle_between(actual) > MAX_CATCH_UP.to_radians() => {
            carried.rotate_towards(actual, MAX_CATCH_UP.to_radians())
        }
        false => return leg.to.rotation,
    };
    Pose::from_quaternion(Vec3::ZERO, target.normalize()).rotation
}
