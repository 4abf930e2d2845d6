//! Playing, selecting, pulling and editing a scene.

use super::*;
use PointerButton::{Middle, Primary};

const DRIFT: &str = "global { duration { 60s } } object { radius { 1 } velocity { 2 0 0 } }";

#[test]
fn the_transport_steps_scrubs_and_restarts() {
    let mut user = User::watching(Window::new(), DRIFT);
    user.click("Step forward");
    user.sees(" 0.017 / 60.000 s");
    user.click("Speed");
    user.click("10×");
    user.press(Key::ArrowRight);
    user.sees(" 0.183 / ");
    user.press(Key::ArrowDown);
    user.click("Step back");
    user.sees(" 0.117 / ");

    let bar = user.ui.get_by_label("Time").rect();
    user.click_at(bar.right_center() - vec2(1.0, 0.0));
    user.sees("60.000 / ");
    user.click_at(bar.center());
    user.until(|user| !user.shows("60.000 / "));
    let clock = user.texts().into_iter().find(|text| text.ends_with(" / 60.000 s")).unwrap();
    let seconds: f64 = clock[..6].parse().unwrap();
    assert!((seconds - 30.0).abs() < 1.0 && (user.sphere(0).x - 2.0 * seconds).abs() < 1e-3);
    assert_eq!(user.value("Kinetic, J"), "2.0000");

    user.press(Key::Space);
    user.until(|user| user.sphere(0).x > 63.0);
    user.press(Key::R);
    user.until(|user| user.sphere(0).x < 60.0 && user.shows("Pause"));

    // Paused, it cannot have come round to the start by itself.
    user.until(|user| user.sphere(0).x > 1.0);
    user.press(Key::Space);
    user.press(Key::R);
    user.sees(" 0.000 / ");
}

#[test]
fn a_click_selects_an_object_a_connection_or_nothing() {
    let mut user = User::watching(Window::new(), PAIR);
    user.click_at(user.on_screen([-1.7, 0.0, 0.0]));
    user.sees("Object left");
    assert_eq!([user.value("Position, m"), user.value("Mass, kg")], ["-2.0000 0 0", "7.0000"]);
    user.click_at(user.on_screen([0.0; 3]));
    user.sees("Joins left and right");
    assert_eq!(user.value("Length, m"), "4.0000");
    user.click_at(user.on_screen([0.0, 0.0, 2.0]));
    user.sees("Click an object");
}

#[test]
fn each_way_of_pulling_moves_the_object_and_what_hangs_on_it() {
    for (button, modifiers, uses_switch) in [
        (Middle, Modifiers::NONE, false),
        (Primary, Modifiers::COMMAND, false),
        (Primary, Modifiers::NONE, true),
    ] {
        let mut user = User::watching(Window::new(), PAIR);
        if uses_switch {
            user.click("Pull");
        }
        let (lens, goal) = (user.lens(), DVec3::new(-4.0, 0.0, 0.0));
        user.drag(&[button], [user.on_screen([-2.0, 0.0, 0.0]), user.on_screen(goal)], modifiers);
        // The spring's length is 4.
        user.until(|user| user.sphere(0).distance(goal) < 0.01 && user.sphere(1).length() < 0.01);
        assert_eq!(user.lens(), lens);
    }
}

#[test]
fn a_warning_of_the_physics_shows_until_it_is_dismissed() {
    let text = "global { dt { 1s } } object { id { a } } object { id { b } position { 2 0 0 } }
        connection { id { stiff } connect { a b } length { 1 } k { 1000 } }";
    let mut user = User::new(Window::new(), Some(text));
    user.sees("`stiff`");
    user.click("Dismiss");
    assert!(!user.shows("`stiff`"));
}

#[test]
fn the_switch_turns_trails_on_and_off() {
    let mut user = User::new(Window::new(), Some(DRIFT));
    user.click("Trails");
    user.until(|user| !user.drawing().rods.is_empty());
    user.press(Key::T);
    user.until(|user| user.drawing().rods.is_empty());
}

#[test]
fn saving_reloads_and_a_mistake_leaves_the_last_good_scene() {
    let mut user = User::watching(Window::new(), PAIR);
    user.click_at(user.on_screen([2.0, 0.0, 0.0]));
    user.sees("Object right");
    user.press(Key::W);
    let lens = user.lens();

    fs::write(user.path("a.scene"), "object { positon { 1 2 3 } }").unwrap();
    user.sees("a.scene:1:10: error: unknown keyword `positon`");
    assert_eq!(user.drawing().spheres.len(), 2);

    // As an editor does that writes a new file and renames it.
    fs::write(
        user.path("new"),
        format!("object {{ position {{ 0 0 2 }} radius {{ 0.1 }} }} {PAIR}"),
    )
    .unwrap();
    fs::rename(user.path("new"), user.path("a.scene")).unwrap();
    user.until(|user| user.drawing().spheres.len() == 3 && !user.shows("positon"));
    assert!(user.shows("Object right") && user.shows("Play") && user.lens() == lens);
}

#[test]
fn the_window_answers_while_the_simulation_is_far_behind() {
    // A million steps a second, for a year.
    let text =
        "global { duration { 31536000s } dt { 1e-6 } gravity { 0 0 -1 } } object { radius { 1 } }";
    let mut user = User::watching(Window::new(), text);
    user.click_at(user.ui.get_by_label("Time").rect().center());
    user.until(|user| !user.shows(" 0.000 / "));
    let lens = user.lens();
    user.press(Key::W);
    assert_ne!(user.lens(), lens);
    user.click("Restart");
    user.sees(" 0.000 / ");
}
