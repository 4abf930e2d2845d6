//! Root finding: where a function reaches a value, or changes it.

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

/// The first time on the way from `from` to `to`, which may be earlier, at which `key` is not what
/// it is at `from`: by bisection, in the first of so many equal parts that ends with another key.
pub fn first_change<K: PartialEq>(
    from: u64,
    to: u64,
    parts: u32,
    key: impl Fn(u64) -> K,
) -> Option<u64> {
    let (first, way) = (key(from), i128::from(to) - i128::from(from));
    let end_of = |part: u32| (i128::from(from) + way * i128::from(part) / i128::from(parts)) as u64;
    let part = (1..=parts).find(|&part| key(end_of(part)) != first)?;
    let (mut same, mut other) = (end_of(part - 1), end_of(part));
    while same.abs_diff(other) > 1 {
        let middle = same.midpoint(other);
        *(if key(middle) == first { &mut same } else { &mut other }) = middle;
    }
    Some(other)
}
