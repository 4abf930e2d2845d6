//! The real window, with real clicks and keys, judged by its pixels.

mod desktop;

use super::image::{GREEN, Hue, Image, MAGENTA, Patch};
use crate::Folder;
use assert_cmd::assert::OutputAssertExt;
use desktop::Desktop;
use predicates::str::contains;
use std::fs;

/// A magenta ball, with a green one to its right on a spring.
const PAIR: &str = "global { duration { 2s } air { 50 } }
    object { id { a } position { -1 0 0 } radius { 0.4 } color { 1 0 1 } }
    object { id { b } position { 1 0 0 } radius { 0.4 } color { 0 1 0 } }
    connection { connect { a b } damp { 20 } }
    graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

const HIGHLIGHT: Hue = |pixel| pixel == [255, 190, 0];
const ERROR_TEXT: Hue = |[r, g, b]| r > 170 && g < 90 && g.abs_diff(b) < 5;
const DIMMED: Hue = |[r, g, b]| r < 150 && r.abs_diff(g) < 9 && r.abs_diff(b) < 15;

/// With the panel of values put away, so that the picture's middle is the screen's.
fn open_pair() -> (Desktop, [Patch; 2]) {
    let mut desktop = Desktop::new(Folder::new().with("a.scene", PAIR));
    desktop.open("view a.scene", "a - Motile");
    desktop.sees(MAGENTA, |_| true);
    desktop.input("key p");
    let green = desktop.sees(GREEN, |it| it.center[0] > 90.0);
    let magenta = desktop.sees(MAGENTA, |it| (it.center[0] + green.center[0]).abs() < 2.0);
    (desktop, [magenta, green])
}

#[test]
#[ignore = "needs a graphics driver, Xvfb and xdotool"]
fn the_mouse_selects_pulls_and_zooms_and_a_key_restarts() {
    let (desktop, [magenta, green]) = open_pair();
    desktop.point_at(magenta.center);
    desktop.input("click 1");
    desktop.sees(HIGHLIGHT, |it| (it.center[0] - magenta.center[0]).abs() < 3.0);

    desktop.input("mousedown 2 mousemove_relative -- -200 0");
    desktop.sees(MAGENTA, |it| (it.center[0] - (magenta.center[0] - 200.0)).abs() < 3.0);
    desktop.sees(GREEN, |it| (it.center[0] - (green.center[0] - 200.0)).abs() < 3.0);
    desktop.input("mouseup 2 key r");
    desktop.sees(GREEN, |it| *it == green);

    desktop.input("click --repeat 3 4");
    desktop.sees(GREEN, |it| it.area > 1.5 * green.area);
}

#[test]
#[ignore = "needs a graphics driver, Xvfb and xdotool"]
fn the_camera_orbits_and_rolls_and_an_export_sees_what_it_sees() {
    let (desktop, [magenta, green]) = open_pair();
    // The scene turns with the pointer, which brings the left ball nearer.
    desktop.point_at([0.0, 200.0]);
    desktop.input("mousedown 1 mousemove_relative 100 0 mouseup 1");
    desktop.sees(MAGENTA, |it| it.area > 1.08 * magenta.area);
    desktop.input("key f");
    desktop.sees(GREEN, |it| *it == green);

    desktop.input("keydown x");
    desktop.sees(GREEN, |it| it.center[1] < green.center[1] - 20.0);
    desktop.input("keyup x key e");
    desktop.sees(DIMMED, |it| it.area > 400_000.0);
    desktop.input("type b.png");
    desktop.input("key Return");
    let file = desktop.folder.path("b.png");
    desktop.until(|| file.exists().then_some(()));
    let slope = |image: &Image| {
        let [a, b] = [image.find(MAGENTA)?.center, image.find(GREEN)?.center];
        Some((b[1] - a[1]).atan2(b[0] - a[0]))
    };
    let exported = slope(&Image::read_png(&file)).unwrap();
    assert!(exported.abs() > 0.1);
    desktop.until(|| slope(&desktop.screen()).filter(|shown| (shown - exported).abs() < 0.02));
}

#[test]
#[ignore = "needs a graphics driver, Xvfb and xdotool"]
fn a_saved_mistake_shows_over_the_old_scene_and_a_mended_file_plays() {
    let (desktop, [magenta, _]) = open_pair();
    fs::write(desktop.folder.path("a.scene"), "object { positon { 1 2 3 } }").unwrap();
    desktop.sees(ERROR_TEXT, |it| it.area > 100.0);
    desktop.sees(MAGENTA, |it| *it == magenta);
    fs::write(desktop.folder.path("a.scene"), PAIR.replace("0.4", "0.8")).unwrap();
    desktop.sees(MAGENTA, |it| (it.size[1] - 2.0 * magenta.size[1]).abs() < 4.0);
    assert!(desktop.screen().find(ERROR_TEXT).is_none());
}

#[test]
#[ignore = "needs a graphics driver, Xvfb and xdotool"]
fn a_click_in_the_gallery_opens_an_example_and_a_key_goes_back() {
    let mut desktop = Desktop::new(Folder::new());
    desktop.open("view", "Motile");
    // The demo's picture may be out of sight, but the first card's is coloured once it is drawn.
    desktop.sees(|[r, _, b]| r.abs_diff(b) > 100, |it| it.area > 100.0);
    desktop.input("mousemove 150 120 click 1");
    desktop.window_called(".+ - Motile");
    desktop.input("key g");
    desktop.window_called("Motile");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_a_display_but_no_driver_it_says_what_to_install() {
    let desktop = Desktop::new(Folder::new());
    let mut command = desktop.command("view gate.scene");
    command.env_remove("VK_DRIVER_FILES").env("VK_ICD_FILENAMES", desktop.folder.path("none.json"));
    command.assert().code(1).stderr(contains("apt install mesa-vulkan-drivers"));
}
