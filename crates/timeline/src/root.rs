//! Inverting a function that rises.

use std::ops::Range;

/// Enough halvings to exhaust an `f64`.
const MOST_ROUNDS: usize = 64;

/// Where `excess` is within `slack` of 0: Newton's method from `guess`, kept inside a bracket that
/// shrinks.
#[inline]
pub fn find(
    excess: impl Fn(f64) -> f64,
    slope: impl Fn(f64) -> f64,
    Range { start: mut low, end: mut high }: Range<f64>,
    mut guess: f64,
    slack: f64,
) -> f64 {
    for _ in 0..MOST_ROUNDS {
        let excess = excess(guess);
        if excess.abs() <= slack {
            break;
        }
        *(if excess < 0.0 { &mut low } else { &mut high }) = guess;
        let next = guess - excess / slope(guess);
        guess = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    guess
}
