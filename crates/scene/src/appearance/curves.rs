//! The curves of tubes and of slack strings.

use glam::{DQuat, DVec3};

/// A string that is slack by less than this fraction of its length is straight. The sag grows with
/// the square root of the slack, so a tiny error in a position would make a taut string flutter.
const MIN_SLACK: f64 = 2e-3;
/// The length of a sagging string is measured along this many chords.
const SAG_CHORDS: u32 = 16;

/// A circular cross-section of a tube.
#[derive(Clone, Copy, Debug)]
pub struct TubeRing {
    pub center: DVec3,
    /// It turns Z to the tube's direction.
    pub frame: DQuat,
    pub radius: f64,
}

/// A rotation for each point of a polyline, which turns Z to the tangent there.
///
/// Each is the smallest turn from the one before, starting at `frame`, so a tube does not twist
/// (parallel transport: Bishop 1975, "There is more than one way to frame a curve").
pub fn curve_frames(points: &[DVec3], mut frame: DQuat) -> impl Iterator<Item = DQuat> {
    (0..points.len()).map(move |index| {
        if let Some(tangent) = tangent(points, index) {
            frame = (DQuat::from_rotation_arc(frame * DVec3::Z, tangent) * frame).normalize();
        }
        frame
    })
}

/// The unit vector halfway between the directions of the segments at a point.
fn tangent(points: &[DVec3], index: usize) -> Option<DVec3> {
    let [before, after] = [index.saturating_sub(1), (index + 1).min(points.len() - 1)];
    let segments = [points[index] - points[before], points[after] - points[index]];
    segments.map(DVec3::normalize_or_zero).into_iter().sum::<DVec3>().try_normalize()
}

/// A cubic Hermite spline through `points`, with each segment cut into `pieces`.
pub fn smooth_curve(points: &[DVec3], pieces: usize) -> Vec<DVec3> {
    let mut curve = Vec::with_capacity(points.len() * pieces);
    for (index, pair) in points.windows(2).enumerate() {
        let chord = pair[1] - pair[0];
        let [start, end] = [index, index + 1]
            .map(|at| tangent(points, at).map_or(DVec3::ZERO, |it| it * chord.length() - chord));
        curve.extend((0..pieces).map(|piece| {
            let t = piece as f64 / pieces as f64;
            pair[0] + chord * t + (start * (1.0 - t) - end * t) * t * (1.0 - t)
        }));
    }
    curve.extend(points.last());
    curve
}

/// The rings that close a tube with a dome, from `end` outward. `side` is −1 at the tube's start
/// and 1 at its end.
pub fn end_cap(end: TubeRing, side: f64) -> [TubeRing; 2] {
    let outward = end.frame * DVec3::Z * side * end.radius;
    [(0.7, 0.7), (1.0, 0.0)].map(|(height, width)| TubeRing {
        center: end.center + outward * height,
        radius: end.radius * width,
        ..end
    })
}

/// How far the middle of a string hangs from the middle of its chord, if the string is `ratio`
/// times as long as the chord. It hangs as a parabola, which is close to the true catenary.
pub fn sag_offset([a, b]: [DVec3; 2], ratio: f64, down: DVec3) -> DVec3 {
    let length = a.distance(b) * ratio * (1.0 - MIN_SLACK);
    if length <= a.distance(b) || !length.is_finite() {
        return DVec3::ZERO;
    }
    let length_with = |depth: f64| {
        let point =
            |index| sag_point([a, b], down * depth, f64::from(index) / f64::from(SAG_CHORDS));
        (0..SAG_CHORDS).map(|index| point(index).distance(point(index + 1))).sum::<f64>()
    };
    // The length grows with the depth, so bisection finds it.
    let (mut shallow, mut deep) = (0.0, length);
    for _ in 0..14 {
        let depth = f64::midpoint(shallow, deep);
        (shallow, deep) =
            if length_with(depth) > length { (shallow, depth) } else { (depth, deep) };
    }
    down * shallow
}

/// The point at the fraction `t` along a string that sags by `offset`.
pub fn sag_point([a, b]: [DVec3; 2], offset: DVec3, t: f64) -> DVec3 {
    a.lerp(b, t) + offset * 4.0 * t * (1.0 - t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spline_through_points_of_a_circle_stays_on_it_and_its_frames_do_not_twist() {
        let on_circle = |index: u32| DQuat::from_rotation_y(f64::from(index) * 0.5) * DVec3::X;
        let curve = smooth_curve(&(0..10).map(on_circle).collect::<Vec<_>>(), 4);
        assert_eq!(curve.len(), 37);
        // The chords miss the circle by 3%. The end segments have no neighbour to bend toward.
        assert!(curve[4..33].iter().all(|point| (point.length() - 1.0).abs() < 1e-3));
        let frames: Vec<_> = curve_frames(&curve, DQuat::from_rotation_y(3.0)).collect();
        for (point, frame) in curve.iter().zip(frames).take(32).skip(5) {
            assert!((frame * DVec3::Y).distance(DVec3::Y) < 1e-9);
            assert!((frame * DVec3::Z).dot(*point).abs() < 0.01);
        }
    }

    #[test]
    fn a_slack_string_hangs_nearly_as_deep_as_a_catenary() {
        // Between x = ±1, z = 2·cosh(x/2) is 4·sinh(1/2) long.
        let (ends, length) = ([DVec3::NEG_X, DVec3::X], 4.0 * 0.5_f64.sinh());
        let depth = -sag_offset(ends, length / 2.0, DVec3::NEG_Z).z;
        assert!((depth / (2.0 * 0.5_f64.cosh() - 2.0) - 1.0).abs() < 0.03, "{depth}");
        assert_eq!(sag_offset(ends, 1.001, DVec3::NEG_Z), DVec3::ZERO);
    }
}
