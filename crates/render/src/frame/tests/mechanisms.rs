//! Tests of coils, strings, pulleys and joints.

use super::*;

const HANGING: &str = "global { duration { 1s } gravity { 0 0 -10 } }
    object { id { a } position { 0 0 5 } fixed { true } } object { id { b } position { 0 0 4 } }";

/// The two ends of the shape's axis, if it is a cylinder.
fn axis_ends(frame: &RenderFrame, shape: &ShapeInstance) -> [DVec3; 2] {
    let half = glam::Quat::from_array(shape.rotation) * glam::Vec3::Z * shape.scale[2];
    [-half, half].map(|half| to_world(frame, (glam::Vec3::from(shape.origin) + half).into()))
}

#[test]
fn only_a_spring_that_visibly_stretches_is_a_coil() {
    for (properties, is_coil) in
        [("", true), ("k { 1e5 }", false), ("rigid { true }", false), ("rope { true }", false)]
    {
        let frame =
            first_frame(&format!("{HANGING} connection {{ connect {{ a b }} {properties} }}"));
        let DrawList { tubes, cones, .. } = &*frame.draw_list;
        assert_eq!(
            (!tubes.is_empty(), cones.len()),
            (is_coil, usize::from(!is_coil)),
            "{properties}"
        );
    }
}

#[test]
fn a_coil_stretches_between_its_ends_and_keeps_its_radius_and_its_turns() {
    let text = format!("{HANGING} connection {{ connect {{ a b }} k {{ 10 }} }}");
    let [start, later] = [0.0, 0.9].map(|seconds| {
        let frame = frame_at(&text, seconds);
        let wire = tube_points(&frame);
        // The domes at the ends are two pieces long.
        let wire = &wire[2..wire.len() - 2];
        // z = 4 − (mg/k)·(1 − cos ωt).
        let bottom = 3.0 + (10_f64.sqrt() * seconds).cos();
        assert!(wire[0].distance(DVec3::Z * 5.0) < 1e-4);
        assert!(wire[wire.len() - 1].distance(DVec3::Z * bottom) < 0.01);
        let radius = wire.iter().map(|point| point.truncate().length()).fold(0.0, f64::max);
        let around: Vec<_> =
            wire.iter().map(|it| it.truncate()).filter(|it| it.length() > 1e-3).collect();
        let angle: f64 = around.windows(2).map(|pair| pair[0].angle_to(pair[1])).sum();
        [radius, angle.abs().to_degrees() / 360.0]
    });
    assert!((start[0] - later[0]).abs() < 1e-4 && (start[1] - later[1]).abs() < 0.01);
    assert!(start[0] > 0.02 && start[1] > 6.0, "{start:?}");
}

#[test]
fn a_string_runs_from_its_anchors_over_its_pulleys_and_is_thinner_than_a_rod() {
    let boxes = "object { id { a } box { 1 1 1 } orientation { 0 0 90 } } object { id { b } box { 1 1 1 } position { 4 0 0 } }";
    let frame = first_frame(&format!(
        "{boxes} connection {{ connect {{ a b }} rope {{ true }} from {{ 0.5 0 0.5 }} to {{ 0 0 0.5 }}
                             over {{ 0 0 9 }} over {{ 4 0 9 }} }}
         connection {{ connect {{ a b }} rigid {{ true }} }}"
    ));
    let DrawList { cones, shapes, .. } = &*frame.draw_list;
    let path =
        [[0.0, 0.5, 0.5], [0.0, 0.0, 9.0], [4.0, 0.0, 9.0], [4.0, 0.0, 0.5]].map(DVec3::from);
    assert_eq!([cones.len(), shapes.len()], [4, 4]);
    for (cone, leg) in cones.iter().zip(path.windows(2)) {
        for ([x, y, z, radius], expected) in cone.ends.into_iter().zip(leg) {
            assert!(to_world(&frame, [x, y, z]).distance(*expected) < 1e-4);
            assert!(radius < cones[3].ends[0][3] / 2.0);
        }
    }
    assert!(to_world(&frame, shapes[3].origin).distance(path[2]) < 1e-4);
    assert_eq!(frame.style.extent.max.z, 9.0);
}

#[test]
fn a_slack_string_hangs_at_its_full_length_but_not_through_the_floor() {
    let hanging = |floor: f64| {
        tube_points(&first_frame(&format!(
            "global {{ gravity {{ 0 0 -10 }} }} plane {{ position {{ 0 0 {floor} }} }}
             object {{ id {{ a }} fixed {{ true }} }} object {{ id {{ b }} position {{ 2 0 0.5 }} }}
             connection {{ connect {{ a b }} rope {{ true }} length {{ 3 }} }}"
        )))
    };
    let lowest = |points: &[DVec3]| points.iter().map(|it| it.z).fold(0.0, f64::min);
    let free = hanging(-9.0);
    let length: f64 = free.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    assert!((length - 3.0).abs() < 0.02 && lowest(&free) < -0.5, "{length}");
    assert!((-0.2..-0.18).contains(&lowest(&hanging(-0.2))));
}

#[test]
fn rods_are_coloured_by_their_force() {
    let frame = frame_at(
        &format!(
            "{HANGING} connection {{ connect {{ a b }} rigid {{ true }} }}
             object {{ id {{ c }} position {{ 0 0 6 }} }} connection {{ connect {{ a c }} rigid {{ true }} }}"
        ),
        0.5,
    );
    let colors: Vec<_> = frame.draw_list.cones.iter().map(|cone| cone.color).collect();
    assert_eq!(colors, [palette::TENSION, palette::COMPRESSION]);
    assert!((frame.style.extent.full_scale_force - 10.0).abs() < 0.01);
}

#[test]
fn a_hinge_has_a_pin_along_its_axis_and_an_arm_only_to_a_distant_shape() {
    let hinged_at = |x: f64| {
        first_frame(&format!(
            "object {{ id {{ door }} box {{ 1 0.1 2 }} position {{ 0.5 0 1 }} }}
             joint {{ connect {{ door }} type {{ hinge }} at {{ {x} 0 1 }} }}"
        ))
    };
    let near = hinged_at(0.0);
    let [_door, _barrel, pin] = near.draw_list.shapes[..] else { panic!("{:?}", near.draw_list) };
    let [bottom, top] = axis_ends(&near, &pin);
    assert!(bottom.truncate().length() < 1e-5 && top.truncate().length() < 1e-5);
    assert!(bottom.z < 0.0 && top.z > 2.0, "the pin is hidden in the door");

    let far = hinged_at(-3.0);
    let [_door, _barrel, _pin, arm] = far.draw_list.shapes[..] else {
        panic!("{:?}", far.draw_list)
    };
    let [from, to] = axis_ends(&far, &arm);
    assert!(from.distance(DVec3::new(-3.0, 0.0, 1.0)) < 1e-5 && (0.0..0.2).contains(&to.x));
}

#[test]
fn a_sliders_rail_covers_its_limits_and_its_block_follows_the_object() {
    let frame = frame_at(
        "global { duration { 1s } } object { id { a } radius { 0.1 } velocity { 2 0 0 } }
         joint { connect { a } type { slider } axis { 1 0 0 } limit { -1 3 } }",
        1.0,
    );
    let [block, rail] = frame.draw_list.shapes[..] else { panic!("{:?}", frame.draw_list) };
    assert!(to_world(&frame, block.origin).distance(DVec3::X * 2.0) < 1e-4);
    let [from, to] = axis_ends(&frame, &rail);
    assert!((-1.2..-1.1).contains(&from.x) && (3.1..3.2).contains(&to.x), "{from} {to}");
}

#[test]
fn a_broken_joint_is_not_drawn() {
    let text =
        format!("{HANGING} joint {{ connect {{ a b }} type {{ weld }} tolerance {{ 15 }} }}");
    let [held, broken] = [text.clone(), text.replace("15", "5")].map(|it| frame_at(&it, 0.5));
    assert!(held.joints[0].is_some() && !held.draw_list.shapes.is_empty());
    assert!(broken.joints[0].is_none() && broken.draw_list.shapes.is_empty());
}
