//! The valid values of each kind of property. The builder and the language both check against
//! these.

use super::BuildError;
use glam::DVec3;
use std::time::Duration;

/// The longest id, event name or label, in bytes of UTF-8. An id is repeated in each row of a CSV.
pub const MAX_ID_BYTES: usize = 1000;
/// The longest id of a generator. It is shorter, because each generated id repeats it.
pub const MAX_GENERATOR_ID_BYTES: usize = 100;

/// A set of valid numbers. No range contains NaN.
pub struct ValueRange {
    /// Completes "`mass` must be ..." and "`mass` needs ...".
    pub expected: &'static str,
    pub contains: fn(f64) -> bool,
}

/// A position, an angle or a rate of either, in the range that a timeline accepts.
pub const COORDINATE: ValueRange =
    ValueRange { expected: "a number within ±1e30", contains: |x| x.abs() <= 1e30 };

/// A distance, in the range that a timeline accepts.
pub const LENGTH: ValueRange =
    ValueRange { expected: "a number from 0 to 1e30", contains: |x| (0.0..=1e30).contains(&x) };

/// A factor on the speed of playback.
pub const PLAYBACK_SPEED: ValueRange =
    ValueRange { expected: "a number from 0 up", contains: |x| (0.0..=f64::MAX).contains(&x) };

/// A component of a force or an acceleration, in the range that the physics accepts.
pub const FORCE_COMPONENT: ValueRange =
    ValueRange { expected: "a number within ±1e60", contains: |x| x.abs() <= 1e60 };

/// A stiffness, a damping or the like, in the range that the physics accepts.
pub const COEFFICIENT: ValueRange =
    ValueRange { expected: "a number from 0 to 1e60", contains: |x| (0.0..=1e60).contains(&x) };

/// A mass or a scale.
pub const POSITIVE: ValueRange = ValueRange {
    expected: "a number above 0, from 1e-60 to 1e60",
    contains: |x| (1e-60..=1e60).contains(&x),
};

pub const RADIUS: ValueRange = ValueRange {
    expected: "0, or a number from 1e-60 to 1e60",
    contains: |x| x == 0.0 || (POSITIVE.contains)(x),
};

/// A size of a shape, in the range that a collider accepts.
pub const SIZE: ValueRange = ValueRange {
    expected: "a size above 0, from 1e-30 to 1e30",
    contains: |x| (1e-30..=1e30).contains(&x),
};

/// A coefficient of restitution.
pub const BOUNCE: ValueRange =
    ValueRange { expected: "a number from 0 to 1", contains: |x| (0.0..=1.0).contains(&x) };

/// The force at which something breaks or yields. Infinity means never.
pub const THRESHOLD: ValueRange =
    ValueRange { expected: "a force from 0 up, or infinity", contains: |x| x >= 0.0 };

/// The half angle of the cone that limits a ball joint, in degrees.
pub const CONE: ValueRange =
    ValueRange { expected: "an angle above 0, up to 180", contains: |x| x > 0.0 && x <= 180.0 };

pub const HARDENING: ValueRange =
    ValueRange { expected: "a number from 0 to below 1", contains: |x| (0.0..1.0).contains(&x) };

pub const GRAVITY_ACCURACY: ValueRange = ValueRange {
    expected: "a relative error from 0 to 0.01",
    contains: |x| (0.0..=0.01).contains(&x),
};

pub const COLOR_CHANNEL: ValueRange =
    ValueRange { expected: "a number from 0 to 1", contains: |x| (0.0..=1.0).contains(&x) };

/// A side of the window. The maximum is the largest texture that graphics cards commonly support.
pub const PIXELS: ValueRange = ValueRange {
    expected: "a whole number from 1 to 16384",
    contains: |x| (1.0..=16_384.0).contains(&x),
};

/// The number of objects along one axis of a generator.
pub const COUNT: ValueRange = ValueRange {
    expected: "a whole number from 1 to 5000000",
    contains: |x| (1.0..=5e6).contains(&x),
};

/// The longest step of the physics, in seconds.
pub const MAX_STEP: ValueRange =
    ValueRange { expected: "a time of a nanosecond or more", contains: |x| x > 0.0 };

impl ValueRange {
    /// Checks each of `values`, which may be an array or an `Option`.
    pub fn check(
        &self,
        property: &'static str,
        values: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<(), BuildError> {
        match values.into_iter().map(Into::into).find(|&value| !(self.contains)(value)) {
            Some(value) => {
                Err(BuildError::InvalidValue { property, expected: self.expected, value })
            }
            None => Ok(()),
        }
    }

    /// Checks each component of a vector, if there is one.
    pub fn check_vector(
        &self,
        property: &'static str,
        vector: impl Into<Option<DVec3>>,
    ) -> Result<(), BuildError> {
        vector.into().map_or(Ok(()), |vector| self.check(property, vector.to_array()))
    }
}

/// Checks that a time fits the timelines' clock, which counts nanoseconds in a `u64`.
pub fn check_time(
    property: &'static str,
    time: impl Into<Option<Duration>>,
) -> Result<(), BuildError> {
    match time.into().filter(|time| time.as_nanos() > u64::MAX.into()) {
        Some(time) => {
            let expected = "a time of at most 584 years";
            Err(BuildError::InvalidValue { property, expected, value: time.as_secs_f64() })
        }
        None => Ok(()),
    }
}

/// The unit vector along `vector`.
pub fn unit_direction(property: &'static str, vector: DVec3) -> Result<DVec3, BuildError> {
    COORDINATE.check_vector(property, vector)?;
    // Scaling first keeps the squares of very small components from underflowing.
    let direction = (vector / vector.abs().max_element()).try_normalize();
    direction.ok_or(BuildError::ZeroDirection { property })
}

/// Control characters are invalid because ids and event names reach the terminal in the CSV.
pub fn is_valid_id(id: &str, max_bytes: usize) -> bool {
    (1..=max_bytes).contains(&id.len())
        && !id.contains(|character: char| character.is_control() && character != '\t')
}

pub fn check_id(id: Option<&str>, max_bytes: usize) -> Result<(), BuildError> {
    match id.filter(|id| !is_valid_id(id, max_bytes)) {
        Some(id) => Err(BuildError::InvalidId { id: id.into(), max_bytes }),
        None => Ok(()),
    }
}
