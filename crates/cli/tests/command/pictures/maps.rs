//! Tests of pictures of the game's map.

use super::image::{MAGENTA, PixelRegion, RgbImage, assert_near_pixels};
use super::{FRONT_CAMERA, pixels_per_metre};
use crate::maps::town;
use motile_map::generate::{self, MapFile, WALL};

fn find_magenta(scene: &str, map: &MapFile) -> Option<PixelRegion> {
    let folder = town(scene, map);
    folder.motile("run town/a.scene -o a.png --size 400x300 --time 0").success();
    RgbImage::read_png(&folder.path("a.png")).find(MAGENTA)
}

#[test]
#[ignore = "needs a graphics driver"]
fn either_side_of_a_wall_hides_what_is_behind_it() {
    // The wall is in the plane y = −1, and ends straight ahead. The box's front is at y = 0.
    let scene =
        "map { } object { box { 4 2 2 } position { 0 1 0 } fixed { true } color { 1 0 1 } }";
    for turn in [90.0, -90.0] {
        let map = MapFile { placements: Vec::new(), ..generate::yard() };
        let map = map.place(WALL, [10.0, -1.0, -3.0], [0.0, 0.0, turn]);
        let region = find_magenta(&format!("{scene} {FRONT_CAMERA}"), &map).unwrap();
        assert_near_pixels(region.size, [2.0 * pixels_per_metre(300); 2]);
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn the_default_camera_looks_past_the_map() {
    for x in [19.4, 20.6] {
        let ball =
            format!("object {{ radius {{ 0.5 }} position {{ {x} 5 10.5 }} color {{ 1 0 1 }} }}");
        let region =
            find_magenta(&format!("map {{ }} {ball}"), &generate::yard()).expect("it is hidden");
        let disc = std::f64::consts::FRAC_PI_4 * region.size[1].powi(2);
        assert!(region.area > 0.9 * disc, "{region:?}");
    }
}
