//! Moving the camera with the mouse, the trackpad and the keys.

use crate::camera::Orbit;
use eframe::egui::{self, InputState, Key, PointerButton, Rect, Response, Vec2};
use glam::DVec3;

const RADIANS_PER_POINT: f64 = 0.007;
const ZOOM_PER_POINT: f64 = 0.004;
/// For a held key: radians a second, and distances to the pivot a second.
const TURN_RATE: f64 = 1.5;
const MOVE_RATE: f64 = 0.8;
/// A key that is only tapped counts as held for this many seconds.
const TAP: f64 = 0.04;

pub fn aspect(rect: Rect) -> f64 {
    f64::from(rect.width().max(1.0) / rect.height().max(1.0))
}

/// Applies this frame's input to the camera of a picture.
pub fn steer(orbit: &mut Orbit, picture: &Response, has_keys: bool, scene_size: f64) {
    let (is_dragged, is_hovered) = (picture.dragged(), picture.hovered());
    picture.ctx.input(|input| {
        if is_dragged {
            by_drag(orbit, picture.rect, input);
        }
        if is_hovered {
            by_wheel(orbit, picture.rect, input, scene_size);
        }
    });
    if has_keys && picture.ctx.input(|input| by_keys(orbit, input)) {
        picture.ctx.request_repaint();
    }
}

fn by_drag(orbit: &mut Orbit, rect: Rect, input: &InputState) {
    let [left, middle, right] =
        [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary]
            .map(|button| input.pointer.button_down(button));
    let moved = input.pointer.delta();
    let [x, y] = [moved.x, moved.y].map(f64::from);
    if right || left && middle {
        orbit.roll(x * RADIANS_PER_POINT);
    } else if middle || left && input.modifiers.shift {
        pan(orbit, rect, moved);
    } else if left {
        orbit.swing(-x * RADIANS_PER_POINT, y * RADIANS_PER_POINT);
    }
}

fn by_wheel(orbit: &mut Orbit, rect: Rect, input: &InputState, scene_size: f64) {
    let scroll = input.smooth_scroll_delta();
    let factor = f64::from(input.zoom_delta()) * (f64::from(scroll.y) * ZOOM_PER_POINT).exp();
    let before = orbit.distance;
    orbit.zoom(factor, scene_size);
    // The picture grows about the pointer.
    let aside = input.pointer.hover_pos().map_or(Vec2::ZERO, |at| at - rect.center());
    let slide = aside * (1.0 - before / orbit.distance) as f32;
    pan(orbit, rect, slide + egui::vec2(scroll.x, 0.0));
}

/// What lies at the pivot's depth stays under the pointer.
fn pan(orbit: &mut Orbit, rect: Rect, by: Vec2) {
    let per_point = 2.0 * orbit.lens(aspect(rect)).spread.y / f64::from(rect.height().max(1.0));
    orbit.shift(DVec3::new(-f64::from(by.x), 0.0, f64::from(by.y)) * per_point);
}

/// Says whether a key is moving the camera.
fn by_keys(orbit: &mut Orbit, input: &InputState) -> bool {
    if input.modifiers.command || input.modifiers.alt {
        return false;
    }
    let held = |key| match (input.key_down(key), input.key_pressed(key)) {
        (true, _) => f64::from(input.stable_dt.min(0.1)),
        (false, true) => TAP,
        (false, false) => 0.0,
    };
    let pairs = [
        (Key::Q, Key::W),
        (Key::S, Key::A),
        (Key::Z, Key::X),
        (Key::Num4, Key::Num6),
        (Key::Num3, Key::Num1),
        (Key::Num2, Key::Num8),
    ];
    let seconds @ [round, over, roll, right, forward, up] =
        pairs.map(|(less, more)| held(more) - held(less));
    let is_moving = seconds != [0.0; 6];
    if is_moving {
        orbit.swing(round * TURN_RATE, over * TURN_RATE);
        orbit.roll(roll * TURN_RATE);
        orbit.shift(DVec3::new(right, forward, up) * MOVE_RATE);
    }
    is_moving
}
