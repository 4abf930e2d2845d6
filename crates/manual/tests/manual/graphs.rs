//! Draws the easings for the manual, from the engine's own curves.

use crate::assert_is_current;
use motile_timeline::Easing;

const COLUMNS: usize = 6;
/// In pixels: the side of the unit square, and of the cell that leaves room for its name and for
/// overshoot.
const SQUARE: [f64; 2] = [110.0, 70.0];
const CELL: [usize; 2] = [140, 146];
const MARGIN: [f64; 2] = [15.0, 46.0];
const SAMPLES: u32 = 160;

fn graph(place: usize, easing: Easing) -> String {
    let ([width, height], [left, top]) = (SQUARE, MARGIN);
    let (x, y) = (place % COLUMNS * CELL[0], place / COLUMNS * CELL[1]);
    let points = Vec::from_iter((0..=SAMPLES).map(|sample| {
        let time = f64::from(sample) / f64::from(SAMPLES);
        // The nudge keeps round values off the ties, which a last bit could tip either way.
        let down = (1.0 - easing.apply(time)) * height + 1e-6;
        format!("{:.1},{:.1}", left + time * width, top + down)
    }));
    format!(
        r##"<g transform="translate({x},{y})">
<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="#f1f3f5"/>
<text x="{left}" y="16" font-family="sans-serif" font-size="11" fill="#212529">{easing}</text>
<polyline fill="none" stroke="#0b7285" stroke-width="1.6" points="{}"/>
</g>
"##,
        points.join(" ")
    )
}

fn sheet(easings: &[Easing]) -> String {
    let (width, height) = (COLUMNS * CELL[0], easings.len().div_ceil(COLUMNS) * CELL[1]);
    let graphs = String::from_iter(easings.iter().enumerate().map(|(at, &it)| graph(at, it)));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<rect width="{width}" height="{height}" fill="white"/>
{graphs}</svg>
"#
    )
}

#[test]
fn those_of_the_named_easings_are_current() {
    // With `linear` after the families, each row has two whole ones.
    let mut easings = Easing::ALL.to_vec();
    easings[..=30].rotate_left(1);
    assert_is_current("docs/pictures/easings.svg", &sheet(&easings));
}

#[test]
fn those_of_own_easings_are_current() {
    let easings = [
        Easing::cubic_bezier(0.4, 0.0, 0.2, 1.0),
        Easing::cubic_bezier(0.7, -0.6, 0.3, 1.6),
        Easing::steps(4),
        Easing::spring(1.0),
        Easing::spring(0.5),
        Easing::spring(0.3),
    ];
    assert_is_current("docs/pictures/own_easings.svg", &sheet(&easings.map(Result::unwrap)));
}
