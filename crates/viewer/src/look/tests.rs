//! What is drawn of a scene, without drawing it.

use super::*;
use crate::drawing::Drawing;
use motile_scene::Stage;
use std::{sync::Arc, time::Duration};

pub fn stage(text: &str) -> Stage {
    Stage::new(Scene::parse(text).unwrap()).unwrap()
}

pub fn look(stage: &Stage) -> Arc<Look> {
    let (extent, _) = Survey::new(stage.clone(), stage.duration(), FULL_BUDGET).finish();
    Arc::new(Look::new(stage.scene(), extent))
}

/// Without a rehearsal.
pub fn first_frame(text: &str) -> Frame {
    let stage = stage(text);
    let (extent, stage) = Survey::new(stage, Default::default(), 0).finish();
    Frame::new(&Arc::new(Look::new(stage.scene(), extent)), &stage, |_| ())
}

/// With the scene framed for its whole duration.
pub fn frame_at(text: &str, seconds: f64) -> Frame {
    let mut stage = stage(text);
    let look = look(&stage);
    _ = stage.advance_to(Duration::from_secs_f64(seconds)).unwrap();
    Frame::new(&look, &stage, |_| ())
}

/// Undoes the drawing's setting.
fn metres(frame: &Frame, [x, y, z]: [f32; 3]) -> DVec3 {
    let setting = frame.drawing.setting;
    setting.origin + glam::vec3(x, y, z).as_dvec3() * setting.unit
}

#[test]
fn with_no_shapes_all_is_drawn_and_points_are_markers() {
    let frame = first_frame(
        "object { id { a } radius { 1 } color { 1 0 0.2 } } object { id { b } position { 3 0 0 } }
         connection { connect { a b } }",
    );
    let Drawing { spheres, cubes, rods, .. } = &*frame.drawing;
    assert_eq!([spheres.len(), cubes.len(), rods.len()], [1, 1, 1]);
    assert_eq!(spheres[0].color, [255, 0, 51]);
    assert!(
        cubes[0].radius > 0.0 && metres(&frame, cubes[0].center).distance(DVec3::X * 3.0) < 1e-5
    );
}

#[test]
fn shapes_take_the_place_of_the_objects_and_keep_their_scale() {
    let frame = first_frame(
        "object { id { a } radius { 1 } velocity { 0 0 4 } force { 0 6 0 } }
         object { id { b } position { 6 0 0 } } object { id { c } position { 0 6 0 } }
         graphics { sphere { mount { a } scale { 2 } wireframe { true } }
                    triangle { mount { a b c } scale { 0.5 } }
                    vector { mount { a } scale { 0.5 } } vector { mount { a } force { true } } }",
    );
    let Drawing { spheres, cubes, rods, faces, setting, .. } = &*frame.drawing;
    assert_eq!([spheres.len(), cubes.len(), faces.len()], [1, 0, 1]);
    assert!((f64::from(spheres[0].radius) * setting.unit - 2.0).abs() < 1e-5);
    assert_eq!(spheres[0].is_wireframe, 255);
    let near = |point, expected: [f64; 3]| metres(&frame, point).distance(expected.into()) < 1e-5;
    assert!(near(faces[0].corners[1], [4.0, 1.0, 0.0]));
    let tips: Vec<_> = rods.iter().map(|rod| rod.ends[1]).filter(|end| end[3] == 0.0).collect();
    assert!(matches!(tips[..], [[a, b, c, _], [d, e, f, _]]
        if near([a, b, c], [0.0, 0.0, 2.0]) && near([d, e, f], [0.0, 6.0, 0.0])));
}

#[test]
fn stretch_is_red_squeeze_is_blue_and_a_slack_rope_is_neither() {
    let frame = first_frame(
        "object { id { a } fixed { true } } object { id { b } fixed { true } position { 1 0 0 } }
         connection { connect { a b } length { 0.5 } } connection { connect { a b } length { 2 } }
         connection { connect { a b } length { 2 } rope { true } }",
    );
    assert_eq!(frame.strains, [Some(1.0), Some(-0.5), Some(0.0)]);
    let colors: Vec<_> = frame.drawing.rods.iter().map(|rod| rod.color).collect();
    assert_eq!([colors[0], colors[2]], [palette::STRETCHED, palette::SLACK]);
    assert!(colors[1][2] > 200 && colors[1][0] < 100);
}

#[test]
fn a_break_takes_away_the_line_and_the_triangle_along_it() {
    let text = "object { id { a } fixed { true } } object { id { c } position { 0 1 0 } }
        object { id { b } position { 1 0 0 } velocity { 5 0 0 } }
        connection { connect { a b } tolerance { 10 } }
        graphics { line { mount { b a } } line { mount { a c } } triangle { mount { a b c } } }";
    let counts = |frame: Frame| [frame.drawing.rods.len(), frame.drawing.faces.len()];
    assert_eq!([counts(frame_at(text, 0.0)), counts(frame_at(text, 1.0))], [[2, 1], [1, 0]]);
}

#[test]
fn walls_end_at_the_floor_and_at_each_other() {
    let look = look(&stage(
        "object { position { 0.3 0.3 1 } radius { 0.3 } } object { position { 3 3 1 } radius { 0.3 } }
         plane { position { 0 0 0.5 } } plane { up { 1 0 0 } } plane { up { 0 1 0 } }",
    ));
    assert_eq!((look.extent.ground, look.walls.len()), (0.5, 2));
    for wall in &look.walls {
        let least = wall.iter().copied().reduce(DVec3::min).unwrap();
        assert!(least.distance(DVec3::Z * 0.5) < 1e-6, "{least}");
    }
}

#[test]
fn one_stray_does_not_make_a_speck_of_the_rest() {
    let look = look(&stage(
        "rope { id { r } to { 10 0 0 } count { 100 } } object { velocity { 0 0 1000 } }",
    ));
    assert!((10.0..12.0).contains(&look.extent.size()), "{}", look.extent.size());
}

#[test]
fn trails_follow_the_path_between_two_pictures() {
    let mut stage = stage(
        "global { duration { 3s } gravity { 0 0 -2 } } object { velocity { 1 0 0 } }
         graphics { trails { true } }",
    );
    let mut view = crate::View::new(&stage, stage.duration());
    _ = stage.advance_to(stage.duration()).unwrap();
    let frame = view.frame(&stage);
    let points = frame.drawing.rods.iter().map(|rod| rod.ends[1]);
    let points: Vec<_> = points.map(|[x, y, z, _]| metres(&frame, [x, y, z])).collect();
    // z = −t², with x = t, over the last third of the run.
    assert!(points.iter().all(|point| (point.z + point.x * point.x).abs() < 1e-4));
    assert!(points.len() > 100 && (points[points.len() - 1].x - 2.0).abs() < 0.02);
}

#[test]
fn arrows_alone_hide_nothing_and_a_rod_at_the_eye_is_a_hair() {
    let frame = first_frame(
        "object { id { a } radius { 1 } velocity { 0 0 1 } } object { id { b } position { 3 0 0 } }
         connection { connect { a b } } graphics { vector { mount { a } } camera { mount { b } } }",
    );
    let Look { balls, lines, arrows, .. } = &*frame.look;
    assert_eq!([balls.len(), lines.len(), arrows.len()], [2, 1, 1]);
    assert_eq!(lines[0].radius, 0.0);
}
