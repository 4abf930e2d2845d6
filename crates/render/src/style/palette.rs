//! The default colours, and the diverging colour map for strain.

use crate::draw_list::Color;
use crate::metrics::solid_shape;
use motile_scene::Object;

/// A connection at full-scale tension.
pub const TENSION: Color = [235, 50, 35];
/// A connection at full-scale compression.
pub const COMPRESSION: Color = [25, 95, 240];
pub(crate) const UNSTRAINED: Color = [150, 153, 160];
pub(crate) const VELOCITY: Color = [20, 160, 80];
pub(crate) const FORCE: Color = [200, 45, 160];
pub(crate) const WALL: Color = [125, 150, 185];
pub(crate) const WALL_EDGE: Color = [105, 120, 145];
pub(crate) const MAP: Color = [204, 201, 192];
/// The same colour as `GROUND` in `ground.wgsl`. Trails fade to it.
pub(crate) const GROUND: Color = [221, 223, 226];

pub(super) const FREE_OBJECT: Color = [60, 160, 175];
const FIXED_OBJECT: Color = [105, 110, 122];
/// Floors and ramps are large, and a paler colour keeps them behind what moves on them.
const FIXED_SHAPE: Color = [186, 190, 198];
const SCRIPTED_OBJECT: Color = [245, 160, 45];

/// Converts channels that run from 0 to 1.
pub(crate) fn from_normalized(color: [f32; 3]) -> Color {
    color.map(|channel| (channel * 255.0).round() as u8)
}

pub(crate) fn object_color(object: &Object) -> Color {
    match object.color() {
        Some(color) => from_normalized(color),
        None if object.is_free() => FREE_OBJECT,
        None if object.is_scripted() => SCRIPTED_OBJECT,
        None if solid_shape(object).is_some() => FIXED_SHAPE,
        None => FIXED_OBJECT,
    }
}

/// Darkens a colour by up to 9%, so that neighbours differ even where their edges are too small to
/// see. `seed` is hashed, because a regular sequence would make stripes across a wall.
pub(crate) fn varied(color: Color, seed: usize) -> Color {
    let product = (seed as u32).wrapping_mul(0x9e37_79b9);
    let hash = (product ^ (product >> 15)).wrapping_mul(0x9e37_79b9);
    lerp(color, [0; 3], 0.09 * f64::from(hash) / f64::from(u32::MAX))
}

/// `fraction` is the strain divided by the full-scale strain. The square root keeps light loads
/// visible beside heavy ones.
pub(crate) fn strain_color(fraction: f64) -> Color {
    let saturated = if fraction > 0.0 { TENSION } else { COMPRESSION };
    lerp(UNSTRAINED, saturated, fraction.abs().min(1.0).sqrt())
}

/// Interpolates the sRGB values, without converting them to linear light.
pub(crate) fn lerp(from: Color, to: Color, t: f64) -> Color {
    debug_assert!((0.0..=1.0).contains(&t), "a colour is not extrapolated");
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - t) + f64::from(to[i]) * t).round() as u8)
}
