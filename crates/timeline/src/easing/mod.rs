//! Easings: the named ones, and those of the user's own.

pub(crate) mod curve;
mod own;

pub use own::OwnEasing;

use crate::Error;
use curve::{Curve, Form};
use std::{fmt, str::FromStr};

macro_rules! easings {
    ($($variant:ident $name:literal => $form:ident $curve:expr,)*) => {
        /// How a node's progress follows its time.
        ///
        /// Penner's families with his constants, then three more. Each gives exactly 0 at 0 and 1
        /// at 1. Expo and elastic are scaled to get there without a jump, which moves them by less
        /// than 0.001.
        ///
        /// ```
        /// use motile_timeline::Easing;
        ///
        /// let easing: Easing = "out_cubic".parse()?;
        /// assert_eq!(easing.apply(0.5), 0.875);
        /// # Ok::<(), motile_timeline::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Easing {
            /// `linear`
            #[default]
            Linear,
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// A cubic Bézier curve, steps or a spring.
            Own(OwnEasing),
        }

        /// Each named easing's place in [`Easing::ALL`].
        enum Number {
            Linear,
            $($variant,)*
        }

        impl Easing {
            /// Every named easing. The index is its number in Pawn.
            pub const ALL: &[Self] = &[Self::Linear, $(Self::$variant,)*];

            /// The name in scene files, such as `in_out_sine`.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Linear => "linear",
                    $(Self::$variant => $name,)*
                    Self::Own(own) => own.name(),
                }
            }

            #[inline]
            pub(crate) fn number(&self) -> Option<usize> {
                match self {
                    Self::Linear => Some(Number::Linear as usize),
                    $(Self::$variant => Some(Number::$variant as usize),)*
                    Self::Own(_) => None,
                }
            }

            /// Only for a named easing.
            pub(crate) fn definition(self) -> (Form, Curve) {
                match self {
                    Self::Linear | Self::Own(_) => (Form::In, Curve::Power(1)),
                    $(Self::$variant => (Form::$form, $curve),)*
                }
            }
        }
    };
}

const OVERSHOOT: f64 = 1.70158;

easings! {
    InQuad "in_quad" => In Curve::Power(2),
    OutQuad "out_quad" => Out Curve::Power(2),
    InOutQuad "in_out_quad" => InOut Curve::Power(2),
    InCubic "in_cubic" => In Curve::Power(3),
    OutCubic "out_cubic" => Out Curve::Power(3),
    InOutCubic "in_out_cubic" => InOut Curve::Power(3),
    InQuart "in_quart" => In Curve::Power(4),
    OutQuart "out_quart" => Out Curve::Power(4),
    InOutQuart "in_out_quart" => InOut Curve::Power(4),
    InQuint "in_quint" => In Curve::Power(5),
    OutQuint "out_quint" => Out Curve::Power(5),
    InOutQuint "in_out_quint" => InOut Curve::Power(5),
    InSine "in_sine" => In Curve::Sine,
    OutSine "out_sine" => Out Curve::Sine,
    InOutSine "in_out_sine" => InOut Curve::Sine,
    InExpo "in_expo" => In Curve::Expo { cycles: 0.0 },
    OutExpo "out_expo" => Out Curve::Expo { cycles: 0.0 },
    InOutExpo "in_out_expo" => InOut Curve::Expo { cycles: 0.0 },
    InCirc "in_circ" => In Curve::Circ,
    OutCirc "out_circ" => Out Curve::Circ,
    InOutCirc "in_out_circ" => InOut Curve::Circ,
    InBack "in_back" => In Curve::Back { overshoot: OVERSHOOT },
    OutBack "out_back" => Out Curve::Back { overshoot: OVERSHOOT },
    InOutBack "in_out_back" => InOut Curve::Back { overshoot: OVERSHOOT * 1.525 },
    InElastic "in_elastic" => In Curve::Expo { cycles: 1.0 / 0.3 },
    OutElastic "out_elastic" => Out Curve::Expo { cycles: 1.0 / 0.3 },
    InOutElastic "in_out_elastic" => InOut Curve::Expo { cycles: 1.0 / 0.45 },
    InBounce "in_bounce" => In Curve::Bounce,
    OutBounce "out_bounce" => Out Curve::Bounce,
    InOutBounce "in_out_bounce" => InOut Curve::Bounce,
    Smoothstep "smoothstep" => In Curve::Smoothstep,
    Smootherstep "smootherstep" => In Curve::Smootherstep,
    Step "step" => In Curve::Step,
}

impl Easing {
    /// The share of the way covered after a share of the time, which is clamped to 0..=1.
    pub fn apply(self, progress: f64) -> f64 {
        if progress >= 1.0 {
            return 1.0;
        }
        if progress <= 0.0 || progress.is_nan() {
            return 0.0;
        }
        if let Self::Own(own) = self {
            return own.value(progress);
        }
        let (form, curve) = self.definition();
        match form {
            Form::In => curve.value(progress),
            Form::Out => 1.0 - curve.value(1.0 - progress),
            Form::InOut if progress < 0.5 => curve.value(2.0 * progress) / 2.0,
            Form::InOut => 1.0 - curve.value(2.0 - 2.0 * progress) / 2.0,
        }
    }

    /// The derivative of [`apply`](Self::apply), for a progress in 0..=1.
    pub(crate) fn slope(self, progress: f64) -> f64 {
        if let Self::Own(own) = self {
            return own.slope(progress);
        }
        let (form, curve) = self.definition();
        curve.slope(match form {
            Form::In => progress,
            Form::Out => 1.0 - progress,
            Form::InOut => 2.0 * progress.min(1.0 - progress),
        })
    }

    /// The progress of kinks and swings, in no order, with those on either side of `progress` among
    /// them. Between two, the curve bends at most twice.
    pub(crate) fn corners_near(self, progress: f64) -> impl Iterator<Item = f64> {
        let (form, curve) = self.definition();
        let named = curve.corners().flat_map(move |x| match form {
            Form::In => [x, x],
            Form::Out => [1.0 - x, 1.0 - x],
            Form::InOut => [x / 2.0, 1.0 - x / 2.0],
        });
        let own = if let Self::Own(own) = self { Some(own.corners_near(progress)) } else { None };
        named.chain(own.into_iter().flatten())
    }

    /// The number of jumps, if it is made of them. They are timed in whole nanoseconds.
    pub(crate) fn step_count(self) -> Option<u32> {
        if let Self::Own(OwnEasing(own::Kind::Steps(count))) = self { Some(count) } else { None }
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(own) => own.fmt(formatter),
            named => formatter.pad(named.name()),
        }
    }
}

/// Reads a [`name`](Easing::name), in any letter case.
impl FromStr for Easing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|easing| easing.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Error::UnknownEasing(name.to_owned()))
    }
}
