//! Tests of the draw lists that scenes produce. They need no graphics driver.

mod mechanisms;
mod soft_bodies;

use super::*;
use crate::draw_list::ShapeInstance;
use crate::fixtures::{first_frame, frame_at, stage, style};
use crate::view::View;

/// Converts a point from render space to world space.
fn to_world(frame: &RenderFrame, [x, y, z]: [f32; 3]) -> DVec3 {
    let space = frame.draw_list.space;
    space.origin + glam::vec3(x, y, z).as_dvec3() * space.unit
}

/// The start of the first piece of tube, and the end of each.
fn tube_points(frame: &RenderFrame) -> Vec<DVec3> {
    let tubes = &frame.draw_list.tubes;
    let ends = [tubes[0].cone.ends[0]].into_iter().chain(tubes.iter().map(|it| it.cone.ends[1]));
    ends.map(|[x, y, z, _]| to_world(frame, [x, y, z])).collect()
}

#[test]
fn without_shapes_everything_is_drawn_and_points_become_markers() {
    let frame = first_frame(
        "object { id { a } radius { 1 } color { 1 0 0.2 } } object { id { b } position { 3 0 0 } }
         connection { connect { a b } k { 1e6 } }",
    );
    let DrawList { spheres, cubes, cones, .. } = &*frame.draw_list;
    assert_eq!([spheres.len(), cubes.len(), cones.len()], [1, 1, 1]);
    assert_eq!(spheres[0].color, [255, 0, 51]);
    assert!(
        cubes[0].radius > 0.0 && to_world(&frame, cubes[0].center).distance(DVec3::X * 3.0) < 1e-5
    );
}

#[test]
fn shapes_replace_the_objects_and_apply_their_scale() {
    let frame = first_frame(
        "object { id { a } radius { 1 } velocity { 0 0 4 } force { 0 6 0 } }
         object { id { b } position { 6 0 0 } } object { id { c } position { 0 6 0 } }
         graphics { sphere { mount { a } scale { 2 } wireframe { true } }
                    triangle { mount { a b c } scale { 0.5 } }
                    vector { mount { a } scale { 0.5 } } vector { mount { a } force { true } } }",
    );
    let DrawList { spheres, cubes, cones, triangles, space, .. } = &*frame.draw_list;
    assert_eq!([spheres.len(), cubes.len(), triangles.len()], [1, 0, 1]);
    assert!((f64::from(spheres[0].radius) * space.unit - 2.0).abs() < 1e-5);
    assert_eq!(spheres[0].is_wireframe, 255);
    let near = |point, expected: [f64; 3]| to_world(&frame, point).distance(expected.into()) < 1e-5;
    assert!(near(triangles[0].vertices[1], [4.0, 1.0, 0.0]));
    let tips: Vec<_> = cones.iter().map(|cone| cone.ends[1]).filter(|end| end[3] == 0.0).collect();
    assert!(matches!(tips[..], [[a, b, c, _], [d, e, f, _]]
        if near([a, b, c], [0.0, 0.0, 2.0]) && near([d, e, f], [0.0, 6.0, 0.0])));
}

#[test]
fn tension_is_red_compression_is_blue_and_a_slack_rope_is_grey() {
    let frame = first_frame(
        "object { id { a } fixed { true } } object { id { b } fixed { true } position { 1 0 0 } }
         connection { connect { a b } length { 0.5 } } connection { connect { a b } length { 2 } }
         connection { connect { a b } length { 2 } rope { true } k { 100 } }",
    );
    assert_eq!(frame.strains, [Some(1.0), Some(-0.5), Some(0.0)]);
    let coils = frame.draw_list.tubes.iter().map(|tube| &tube.cone);
    let mut colors: Vec<_> = coils.chain(&frame.draw_list.cones).map(|cone| cone.color).collect();
    colors.dedup();
    assert_eq!([colors[0], colors[2]], [palette::TENSION, palette::UNSTRAINED]);
    assert!(colors[1][2] > 200 && colors[1][0] < 100);
}

#[test]
fn a_break_removes_the_line_and_the_triangle_along_it() {
    let text = "object { id { a } fixed { true } } object { id { c } position { 0 1 0 } }
        object { id { b } position { 1 0 0 } velocity { 5 0 0 } }
        connection { connect { a b } tolerance { 10 } }
        graphics { line { mount { b a } } line { mount { a c } } triangle { mount { a b c } } }";
    let counts =
        |frame: RenderFrame| [frame.draw_list.cones.len(), frame.draw_list.triangles.len()];
    assert_eq!([counts(frame_at(text, 0.0)), counts(frame_at(text, 1.0))], [[2, 1], [1, 0]]);
}

#[test]
fn walls_are_clipped_by_the_floor_and_by_each_other() {
    let style = style(&stage(
        "object { position { 0.3 0.3 1 } radius { 0.3 } } object { position { 3 3 1 } radius { 0.3 } }
         plane { position { 0 0 0.5 } } plane { up { 1 0 0 } } plane { up { 0 1 0 } }",
    ));
    assert_eq!((style.extent.ground_z, style.walls.len()), (0.5, 2));
    for wall in &style.walls {
        let min = wall.iter().copied().reduce(DVec3::min).unwrap();
        assert!(min.distance(DVec3::Z * 0.5) < 1e-6, "{min}");
    }
}

#[test]
fn an_outlier_does_not_enlarge_the_extent() {
    let style = style(&stage(
        "rope { id { r } to { 10 0 0 } count { 100 } } object { velocity { 0 0 1000 } }",
    ));
    assert!((10.0..12.0).contains(&style.extent.size()), "{}", style.extent.size());
}

#[test]
fn trails_follow_the_path_between_two_frames() {
    let mut stage = stage(
        "global { duration { 3s } gravity { 0 0 -2 } } object { velocity { 1 0 0 } }
         graphics { trails { true } }",
    );
    let mut view = View::new(&stage, stage.duration());
    _ = stage.advance_to(stage.duration()).unwrap();
    let frame = view.frame(&stage);
    let points = frame.draw_list.cones.iter().map(|cone| cone.ends[1]);
    let points: Vec<_> = points.map(|[x, y, z, _]| to_world(&frame, [x, y, z])).collect();
    // z = −t², with x = t, over the last third of the run.
    assert!(points.iter().all(|point| (point.z + point.x * point.x).abs() < 1e-4));
    assert!(points.len() > 100 && (points[points.len() - 1].x - 2.0).abs() < 0.02);
}

#[test]
fn arrows_alone_hide_no_objects_and_a_line_at_the_camera_is_a_hairline() {
    let frame = first_frame(
        "object { id { a } radius { 1 } velocity { 0 0 1 } } object { id { b } position { 3 0 0 } }
         connection { connect { a b } } graphics { vector { mount { a } } camera { mount { b } } }",
    );
    let SceneStyle { objects, lines, arrows, .. } = &*frame.style;
    assert_eq!([objects.len(), lines.len(), arrows.len()], [2, 1, 1]);
    assert_eq!(lines[0].radius, 0.0);
}

#[test]
fn each_piece_of_a_compound_has_its_pose_size_and_colour() {
    let frame = first_frame(
        "object { position { 10 0 0 } orientation { 0 0 90 } fixed { true } color { 0 0 1 }
             piece { box { 2 4 6 } position { 3 0 0 } color { 1 0 0 } }
             piece { capsule { 0.5 3 } orientation { 90 0 0 } }
             piece { radius { 0.25 } position { 0 1 0 } color { 0 1 0 } } }",
    );
    let DrawList { shapes, spheres, cubes, space, .. } = &*frame.draw_list;
    let ([cuboid, capsule], [ball], []) = (&shapes[..], &spheres[..], &cubes[..]) else {
        panic!("{:?}", frame.draw_list)
    };
    assert_eq!([cuboid.color, ball.color, capsule.color], [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
    let capsule_axis = glam::Quat::from_array(capsule.rotation) * glam::Vec3::Z;
    // The unit capsule ends at z = 2.
    let capsule_end = capsule_axis * (2.0 * capsule.scale[2] + capsule.stretch);
    for (found, expected) in [
        (to_world(&frame, cuboid.origin), [10.0, 3.0, 0.0]),
        (glam::Vec3::from(cuboid.scale).as_dvec3() * space.unit, [1.0, 2.0, 3.0]),
        (to_world(&frame, ball.center), [9.0, 0.0, 0.0]),
        (capsule_end.as_dvec3() * space.unit, [2.0, 0.0, 0.0]),
    ] {
        assert!(found.distance(expected.into()) < 1e-5, "{found} is not {expected:?}");
    }
}

#[test]
fn a_box_is_drawn_beside_the_listed_shapes_and_as_twelve_edges_in_a_wireframe() {
    let objects = "object { id { a } box { 2 4 6 } } object { id { b } position { 9 0 0 } }";
    let listed = first_frame(&format!("{objects} graphics {{ line {{ mount {{ a b }} }} }}"));
    let DrawList { shapes, cones, cubes, .. } = &*listed.draw_list;
    assert_eq!([shapes.len(), cones.len(), cubes.len()], [1, 1, 0]);

    let frame = first_frame(&format!("{objects} graphics {{ wireframe {{ true }} }}"));
    assert_eq!([frame.draw_list.shapes.len(), frame.draw_list.cones.len()], [0, 12]);
    for [x, y, z, _] in frame.draw_list.cones.iter().flat_map(|cone| cone.ends) {
        assert!(to_world(&frame, [x, y, z]).abs().distance(DVec3::new(1.0, 2.0, 3.0)) < 1e-5);
    }
}

#[test]
fn a_ramp_is_framed_whole_but_a_huge_floor_is_not_and_the_grid_lies_under_it() {
    let style = style(&stage(
        "global { duration { 1s } }
         object { box { 1000 1000 2 } position { 0 0 -1 } fixed { true } }
         object { box { 6 1 1 } position { 2 2 0.5 } fixed { true } }
         object { box { 1 1 1 } position { 0 0 1 } velocity { 3 0 0 } }",
    ));
    let extent = &style.extent;
    assert!(extent.min.distance(DVec3::new(-1.0, -0.5, 0.0)) < 1e-9, "{}", extent.min);
    assert!(extent.max.distance(DVec3::new(5.0, 2.5, 1.5)) < 1e-9, "{}", extent.max);
    assert!(extent.ground_z <= -2.0);
    let backdrops: Vec<_> = style.solids.iter().map(|solid| solid.is_backdrop).collect();
    assert_eq!(backdrops, [true, false, false]);
}

#[test]
fn the_prepass_charges_for_the_rigid_bodies_that_move() {
    let work = |velocity: u32| {
        let brick = |x| {
            format!(
                "object {{ box {{ 1 1 1 }} position {{ {x}0 0 0 }} velocity {{ 0 {velocity} 0 }} }}"
            )
        };
        crate::metrics::work_of_step(&stage(&(1..=1000).map(brick).collect::<String>()))
    };
    assert_eq!([work(0), work(1)], [1000, 51_000]);
}
