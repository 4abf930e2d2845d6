//! The colours of what a scene leaves uncoloured.

use crate::drawing::Color;
use motile_scene::Object;

pub const SLACK: Color = [150, 153, 160];
pub const STRETCHED: Color = [235, 50, 35];
pub const SQUEEZED: Color = [25, 95, 240];
pub const VELOCITY: Color = [20, 160, 80];
pub const FORCE: Color = [200, 45, 160];
pub const WALL: Color = [125, 150, 185];
pub const WALL_EDGE: Color = [105, 120, 145];
pub const GROUND: Color = [221, 223, 226];

const FREE: Color = [60, 160, 175];
const HELD: Color = [105, 110, 122];
const SCRIPTED: Color = [245, 160, 45];

pub fn from_unit(color: [f32; 3]) -> Color {
    color.map(|part| (part * 255.0).round() as u8)
}

pub fn of_object(object: &Object) -> Color {
    match object.color() {
        Some(color) => from_unit(color),
        None if object.is_free() => FREE,
        None if object.is_scripted() => SCRIPTED,
        None => HELD,
    }
}

/// `share` is the strain over the full strain. The root lets light loads show beside heavy ones.
pub fn of_strain(share: f64) -> Color {
    mix(SLACK, if share > 0.0 { STRETCHED } else { SQUEEZED }, share.abs().min(1.0).sqrt())
}

pub fn mix(from: Color, to: Color, share: f64) -> Color {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}
