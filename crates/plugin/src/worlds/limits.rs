//! The limits on worlds, and on the numbers that scripts put into them.

use crate::error::NativeError;
use motile_timeline::Vec3;

pub const MAX_WORLDS: usize = 64;
/// A physics step cannot be interrupted, so these bound the longest one.
pub const MAX_BODIES: usize = 4096;
pub const MAX_LINKS: usize = 4096;
pub const MAX_JOINTS: usize = 1024;
pub const MAX_PLANES: usize = 64;
/// A body takes up to about 10 KB, and a 32-bit server has little memory.
pub const MAX_BODIES_IN_ALL: usize = 32_768;

const MAX_MAGNITUDE: f32 = 1e30;

pub fn require_room(count: usize, max: usize, what: &'static str) -> Result<(), NativeError> {
    if count < max { Ok(()) } else { Err(NativeError::LimitReached { what, max }) }
}

pub fn validate_non_negative(what: &'static str, value: f32) -> Result<f32, NativeError> {
    match value {
        0.0..=MAX_MAGNITUDE => Ok(value),
        _ => Err(NativeError::BadNumber { what, rule: "from 0 to 1e30", given: value }),
    }
}

pub fn validate_vector(vector: Vec3) -> Result<Vec3, NativeError> {
    let is_out_of_range = |coordinate: &f32| !(-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(coordinate);
    match vector.to_array().into_iter().find(is_out_of_range) {
        Some(given) => {
            Err(NativeError::BadNumber { what: "a coordinate", rule: "within ±1e30", given })
        }
        None => Ok(vector),
    }
}
