//! Draws a tube along a polyline.

use crate::draw_list::{Color, DrawList};
use glam::{DQuat, DVec3};
use motile_scene::appearance::{TubeRing, curve_frames, end_cap};

/// The smallest radius in pixels of a coil or a string, which is the same as a cone's.
pub const WIRE_PIXELS: f32 = 0.6;
/// The same for a rope. It covers a whole pixel, so that it keeps its colour from afar.
pub const ROPE_PIXELS: f32 = 1.0;

/// Adds a tube with a dome at each end. `color` is given the index of a segment.
pub fn draw(
    list: &mut DrawList,
    points: &[DVec3],
    (radius, min_pixels): (f64, f32),
    color: impl Fn(usize) -> Color,
) {
    let frames = curve_frames(points, DQuat::IDENTITY);
    let mut rings =
        points.iter().zip(frames).map(|(&center, frame)| TubeRing { center, frame, radius });
    let Some(mut previous) = rings.next() else { return };
    let [shoulder, tip] = end_cap(previous, -1.0);
    list.tube_piece([tip, shoulder], color(0), min_pixels);
    list.tube_piece([shoulder, previous], color(0), min_pixels);
    for (segment, ring) in rings.enumerate() {
        list.tube_piece([previous, ring], color(segment), min_pixels);
        previous = ring;
    }
    let ([shoulder, tip], last) = (end_cap(previous, 1.0), points.len().saturating_sub(2));
    list.tube_piece([previous, shoulder], color(last), min_pixels);
    list.tube_piece([shoulder, tip], color(last), min_pixels);
}
