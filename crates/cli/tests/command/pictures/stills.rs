//! `.png`, held to the geometry of perspective.

use super::image::{GREEN, Image, MAGENTA, assert_pixels};
use super::{CAMERA, CROSSING, scale};
use crate::{EXAMPLES, Folder};
use std::{f64::consts::PI, fs};

const HEIGHT: usize = 300;

fn picture(text: &str, options: &str) -> Image {
    let folder = Folder::new().with("a.scene", text);
    folder.motile(&format!("run a.scene -o a.png {options}")).success().stdout("").stderr("");
    Image::read_png(&folder.path("a.png"))
}

fn from_the_front(text: &str) -> Image {
    picture(&format!("{CAMERA} {text}"), "--size 400x300 --time 0")
}

#[test]
#[ignore = "needs a graphics driver"]
fn it_is_the_last_frame_at_the_size_asked_for() {
    let text = format!("{CAMERA} {CROSSING} graphics {{ window {{ 333 201 }} }}");
    for (options, size, x) in
        [("", [333, 201], 2.0), ("--size 500x300 --time 0.25", [500, 300], -1.0)]
    {
        let image = picture(&text, options);
        assert_eq!(image.size(), size);
        assert_pixels(image.find(MAGENTA).unwrap().center, [x * scale(size[1]), 0.0]);
    }
    assert_eq!(picture(CROSSING, "").size(), [1280, 720]);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_sphere_is_round_smooth_and_hides_what_is_behind_it() {
    let image = from_the_front(
        "object { radius { 2 } color { 1 0 1 } }
         object { position { 0 3 0 } radius { 0.9 } color { 0 1 0 } }",
    );
    let radius = 10.0 * 0.2_f64.asin().tan() * scale(HEIGHT);
    let patch = image.find(MAGENTA).unwrap();
    assert_pixels(patch.size, [2.0 * radius; 2]);
    assert!(
        (patch.area / (PI * radius * radius) - 1.0).abs() < 0.03 && image.find(GREEN).is_none()
    );
    // Against the sky, whose green is above 220, pixels on the rim are of both colours.
    let rim = (30..150).map(|angle| f64::from(angle).to_radians().sin_cos());
    let greens = rim.map(|(sin, cos)| image.at([radius * cos, radius * sin])[1]);
    assert!(greens.filter(|green| (40..200).contains(green)).count() > 40);
}

#[test]
#[ignore = "needs a graphics driver"]
fn shapes_have_their_places_and_sizes() {
    let corners = "object { id { a } velocity { 0 0 -4 } } object { id { b } position { 3 0 0 } }
        object { id { c } position { 0 0 2 } }";
    let shape = |shape: &str| {
        let image =
            from_the_front(&format!("{corners} graphics {{ {shape} color {{ 1 0 1 }} }} }}"));
        image.find(MAGENTA).unwrap()
    };
    let metre = scale(HEIGHT);
    let face = shape("triangle { mount { a b c }");
    assert_pixels(face.center, [1.5 * metre, metre]);
    assert!((face.area / (3.0 * metre * metre) - 1.0).abs() < 0.04);
    let edges = shape("triangle { mount { a b c } wireframe { true }");
    assert_pixels(edges.center, face.center);
    assert!(edges.area < face.area / 8.0);
    assert_pixels(shape("line { mount { a b } scale { 3 }").center, [1.5 * metre, 0.0]);
    // With no other shape every object would be drawn, and one would hide the arrow's foot.
    let arrow = shape("sphere { mount { c } } vector { mount { a } scale { 0.5 }");
    assert_pixels(arrow.center, [0.0, -metre]);
    let [ball, cage] = ["false", "true"].map(|wireframe| {
        let text = format!("object {{ radius {{ 2 }} color {{ 1 0 1 }} }} graphics {{ wireframe {{ {wireframe} }} }}");
        from_the_front(&text).find(MAGENTA).unwrap()
    });
    assert_pixels(cage.size, ball.size);
    assert!(cage.area < ball.area / 4.0);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_shadow_lies_straight_below_and_pales_with_height() {
    let image = from_the_front(
        "plane { position { 0 0 -3 } }
         object { position { -2 0 -1.9 } radius { 0.8 } } object { position { 2 0 2 } radius { 0.8 } }",
    );
    let ground = |x: f64| image.at([x * scale(HEIGHT), -3.0 * scale(HEIGHT)])[1];
    let [low, high, none] = [-2.0, 2.0, 0.3].map(ground);
    assert!(low + 10 < high && high + 10 < none, "{low} {high} {none}");
}

#[test]
#[ignore = "needs a graphics driver"]
fn spin_shows() {
    let text = format!("{CAMERA} object {{ radius {{ 2 }} spin {{ 0 0 90 }} color {{ 1 0 1 }} }}");
    let [start, quarter, whole] = [0, 1, 4]
        .map(|time| picture(&text, &format!("--size 400x300 --time {time}")).at([30.0, 30.0]));
    assert!(start[0].abs_diff(quarter[0]) > 15 && start == whole);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_scene_looks_the_same_at_any_scale_and_place() {
    let [usual, others @ ..] = [(1.0, 0.0), (1e-9, 0.0), (1e25, 0.0), (1.0, 1e9)].map(|(size, x)| {
        let text = format!(
            "object {{ position {{ {x:e} 0 0 }} radius {{ {size:e} }} fixed {{ true }} color {{ 1 0 1 }} }}
             object {{ position {{ {:e} 0 0 }} fixed {{ true }} color {{ 0 1 0 }} }}",
            x + 4.0 * size
        );
        let image = picture(&text, "--size 400x300");
        [MAGENTA, GREEN].map(|hue| image.find(hue).unwrap())
    });
    for (patch, usual) in others.iter().flat_map(|other| other.iter().zip(usual)) {
        assert_pixels(patch.center, usual.center);
        assert_pixels(patch.size, usual.size);
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_hundred_thousand_objects_are_all_drawn() {
    let image = from_the_front(
        "rope { id { a } from { -4 0 0 } to { 4 0 0 } count { 100000 } objects { color { 1 0 1 } } }",
    );
    let line = image.find(MAGENTA).unwrap();
    assert_pixels(line.size, [8.0 * scale(HEIGHT) + 2.0, 2.0]);
    assert!(line.area > 0.98 * line.size[0] * line.size[1], "it has gaps: {line:?}");
}

#[test]
#[ignore = "needs a graphics driver"]
fn every_example_has_something_to_see() {
    for entry in fs::read_dir(EXAMPLES).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "scene") {
            let image = picture(&fs::read_to_string(&path).unwrap(), "--size 640x360");
            // The backdrop, its grid and the shadows are all paler than this.
            let things = image.find(|pixel| pixel.iter().any(|&part| part < 110));
            assert!(things.is_some_and(|it| it.area > 100.0), "{}: {things:?}", path.display());
        }
    }
}
