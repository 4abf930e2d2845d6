//! Numbers that a file may leave out. Their defaults are the physics' own.

use std::{fmt, num::NonZeroU64};

/// An `f64` that leaves room for `None`, so that an `Option` of it takes 8 bytes and not 16.
///
/// It holds the number's bits inverted. Those are 0 only for one NaN, and no file gives a NaN.
#[derive(Clone, Copy, PartialEq)]
pub struct Amount(NonZeroU64);

impl Amount {
    pub fn of(number: Option<f64>) -> Option<Self> {
        NonZeroU64::new(!number?.to_bits()).map(Self)
    }
}

impl From<Amount> for f64 {
    fn from(amount: Amount) -> Self {
        Self::from_bits(!amount.0.get())
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(formatter)
    }
}
