//! Tests of pictures of ropes and cloth.

use super::image::{GREEN, MAGENTA, assert_near_pixels};
use super::pixels_per_metre;
use super::stills::{HEIGHT, render_from_front, render_png};

#[test]
#[ignore = "needs a graphics driver"]
fn a_rope_is_as_thick_as_the_scene_says() {
    let image = render_from_front(
        "rope { from { -2 0 0 } to { 2 0 0 } count { 5 } thickness { 0.5 } objects { color { 1 0 1 } } }",
    );
    let size = [4.5, 0.5].map(|metres| metres * pixels_per_metre(HEIGHT));
    assert_near_pixels(image.find(MAGENTA).unwrap().size, size);
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_cloth_is_lit_alike_from_both_sides_and_has_a_sharp_stripe() {
    let [front, back] = ["-2 0 -1 } orientation { 90 0 0", "-2 0 1 } orientation { -90 0 0"].map(|pose| {
        render_from_front(&format!(
            "cloth {{ position {{ {pose} }} size {{ 4 2 }} count {{ 5 3 }} objects {{ color {{ 1 0 1 }} }}
                     part {{ at {{ 3 all }} template {{ stripe }} }} }}
             template object {{ id {{ stripe }} color {{ 0 1 0 }} }}"
        ))
    });
    let metre = pixels_per_metre(HEIGHT);
    assert_near_pixels(front.find(MAGENTA).unwrap().size, [4.0 * metre, 2.0 * metre]);
    assert_near_pixels(front.find(GREEN).unwrap().size, [metre, 2.0 * metre]);
    assert_eq!(front.pixel_at([metre, 0.0]), back.pixel_at([metre, 0.0]));
}

#[test]
#[ignore = "needs a graphics driver"]
fn a_cloth_casts_a_shadow_and_receives_one() {
    let red_at_centre = |things: &str| {
        let camera = "graphics { camera { position { 0 -9 3 } lookat { 0 0 0 } } }";
        let text = format!("{camera} plane {{ position {{ 0 0 -0.01 }} }} {things}");
        f64::from(render_png(&text, "--size 400x300 --time 0").pixel_at([3.0, 3.0])[0])
    };
    let cloth = |z| {
        format!(
            "cloth {{ position {{ -1 -1 {z} }} size {{ 2 2 }} count {{ 3 3 }} objects {{ color {{ 1 1 1 }} }} }}"
        )
    };
    let ball = "object { position { 0 0 1.5 } radius { 0.5 } }";
    assert!(red_at_centre(&cloth(1.5)) < 0.9 * red_at_centre("object { position { 3 0 1 } }"));
    assert!(red_at_centre(&format!("{} {ball}", cloth(0.0))) < 0.9 * red_at_centre(&cloth(0.0)));
}
