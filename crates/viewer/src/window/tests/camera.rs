//! Each control moves the camera the way that the help says.

use super::*;
use PointerButton::{Middle, Primary, Secondary};
use eframe::egui::{MouseWheelSource, MouseWheelUnit, TouchPhase};

/// The signs of the changes in the eye's x, y and z, and in the x of the picture's up.
fn change(user: &mut User, act: impl FnOnce(&mut User)) -> [i32; 4] {
    let (before, home) = (user.lens(), DVec3::Y * -10.0);
    act(user);
    let after = user.lens();
    let moved = (after.eye - before.eye).extend(after.axes()[2].x);
    user.press(Key::F);
    user.until(|user| user.lens().eye.distance(home) < 1e-9 && user.lens().axes()[2].z == 1.0);
    // Going round also brings the eye a little forward, which is of the second order.
    moved.to_array().map(|it| if it.abs() > 0.3 * moved.length() { it.signum() as i32 } else { 0 })
}

#[test]
fn the_keys_orbit_roll_and_move() {
    let mut user = User::watching(Window::new(), PAIR);
    for (keys, expected) in [
        ([Key::W, Key::Q], [1, 0, 0, 0]),
        ([Key::A, Key::S], [0, 0, 1, 0]),
        ([Key::Z, Key::X], [0, 0, 0, 1]),
        ([Key::Num6, Key::Num4], [1, 0, 0, 0]),
        ([Key::Num1, Key::Num3], [0, 1, 0, 0]),
        ([Key::Num8, Key::Num2], [0, 0, 1, 0]),
    ] {
        let changes = keys.map(|key| change(&mut user, |user| user.press(key)));
        assert_eq!(changes, [expected, expected.map(|sign| -sign)], "{keys:?}");
    }
}

#[test]
fn the_buttons_orbit_roll_and_pan() {
    let mut user = User::watching(Window::new(), PAIR);
    let from = user.on_screen([0.0, 0.0, 2.0]);
    for (buttons, modifiers, by, expected, keeps_distance) in [
        (&[Primary][..], Modifiers::NONE, [40.0, 0.0], [-1, 0, 0, 0], true),
        (&[Primary], Modifiers::NONE, [0.0, 40.0], [0, 0, 1, 0], true),
        (&[Secondary], Modifiers::NONE, [40.0, 0.0], [0, 0, 0, -1], true),
        (&[Primary, Middle], Modifiers::NONE, [40.0, 0.0], [0, 0, 0, -1], true),
        (&[Primary], Modifiers::SHIFT, [40.0, 0.0], [-1, 0, 0, 0], false),
        (&[Middle], Modifiers::NONE, [0.0, 40.0], [0, 0, 1, 0], false),
    ] {
        let to = from + by.into();
        let drag = |user: &mut User| {
            user.drag(buttons, [from, to], modifiers);
            user.buttons(buttons, to, false, modifiers);
            assert_eq!((user.lens().eye.length() - 10.0).abs() < 1e-9, keeps_distance);
            // A pan keeps what was caught under the pointer.
            assert!(keeps_distance || user.on_screen([0.0, 0.0, 2.0]).distance(to) < 0.01);
        };
        assert_eq!(change(&mut user, drag), expected, "{buttons:?} {by:?}");
    }
}

#[test]
fn the_wheel_and_a_pinch_zoom() {
    let mut user = User::watching(Window::new(), PAIR);
    user.ui.hover_at(user.on_screen([0.0; 3]));
    user.ui.event(Event::Zoom(2.0));
    user.ui.step();
    assert!(user.lens().eye.distance(DVec3::Y * -5.0) < 1e-9);
    let (unit, phase) = (MouseWheelUnit::Line, TouchPhase::Move);
    user.ui.event(Event::MouseWheel {
        unit,
        source: MouseWheelSource::Wheel,
        delta: vec2(0.0, -3.0),
        phase,
        modifiers: Modifiers::NONE,
    });
    user.until(|user| user.lens().eye.y < -6.0);
}

#[test]
fn what_is_under_the_pointer_stays_there_in_a_zoom() {
    let mut user = User::watching(Window::new(), PAIR);
    let at = user.on_screen([2.0, 0.0, 1.0]);
    user.ui.hover_at(at);
    user.ui.event(Event::Zoom(4.0));
    user.ui.step();
    assert!((user.lens().eye.y + 2.5).abs() < 1e-6);
    assert!(user.on_screen([2.0, 0.0, 1.0]).distance(at) < 0.01);
}

#[test]
fn a_moved_camera_finds_action_that_an_edit_has_taken_elsewhere() {
    let ball = |x| {
        format!(
            "global {{ duration {{ {x} }} }} object {{ position {{ {x} 0 0 }} radius {{ 1 }} }}"
        )
    };
    let mut user = User::watching(Window::new(), &ball(500));
    user.press(Key::W);
    let rotation = user.lens().rotation;
    fs::write(user.path("a.scene"), ball(600)).unwrap();
    user.sees("/ 600.000 s");
    assert_eq!(user.lens().rotation, rotation);
    assert!(user.lens().project(DVec3::X * 600.0).unwrap().0.length() < 0.5);
}
