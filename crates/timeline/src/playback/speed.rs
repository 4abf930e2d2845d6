//! Clock time to timeline time, in integers, so that no error builds up.

use crate::Error;

/// A factor from 0 up, as mantissa / 2^shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f64);

impl Speed {
    pub const NORMAL: Self = Self(1.0);

    pub fn new(factor: f64) -> Result<Self, Error> {
        if factor.is_finite() && factor >= 0.0 {
            Ok(Self(factor.abs())) // −0 is 0
        } else {
            Err(Error::InvalidSpeed(factor))
        }
    }

    #[inline]
    pub fn factor(self) -> f64 {
        self.0
    }

    /// `None` for a factor too small to cover a nanosecond in the clock's whole range.
    fn ratio(self) -> Option<(u128, i32)> {
        let bits = self.0.to_bits();
        let mantissa = (bits & ((1 << 52) - 1)) | 1 << 52;
        // A decimal such as 0.3 may be stored just below its value, and 10 s would then cover 1 ns
        // less than 3 s. Half a unit in the last place lifts it above.
        let is_rounded = f64::from(self.0 as f32) != self.0;
        let shift = 1076 - (bits >> 52) as i32;
        (shift < 118).then_some((u128::from(mantissa << 1 | u64::from(is_rounded)), shift))
    }

    /// ⌊elapsed × factor⌋, saturating.
    #[inline]
    pub fn travel(self, elapsed: u64) -> u64 {
        if self == Self::NORMAL {
            return elapsed;
        }
        match self.ratio() {
            Some((mantissa, shift @ 0..)) => saturate((u128::from(elapsed) * mantissa) >> shift),
            Some(_) => elapsed.saturating_mul(self.0 as u64),
            None => 0,
        }
    }

    /// The least elapsed time that covers `travel`, if the clock can count that far.
    pub fn time_to_cover(self, travel: u64) -> Option<u64> {
        if self == Self::NORMAL || travel == 0 {
            return Some(travel);
        }
        match self.ratio()? {
            (mantissa, shift @ 0..) => {
                u128::from(travel).checked_mul(1 << shift)?.div_ceil(mantissa).try_into().ok()
            }
            _ => Some(travel.div_ceil(self.0 as u64)),
        }
    }
}

fn saturate(value: u128) -> u64 {
    value.try_into().unwrap_or(u64::MAX)
}
