//! Joints, rods and strings on a stage: their states, events, warnings and durations.

use crate::support::{assert_near, assert_vector_near, ms, parse, stage, stage_at, state_of};
use motile_scene::{DVec3, EventKind, NoticeKind};

const DOOR: &str = "global { gravity { 0 0 -10 } }
    object { id { door } box { 1 0.05 2 } position { 0.5 0 1 } mass { 20 } }";

#[test]
fn anchors_and_axes_are_in_each_objects_coordinates() {
    let text = "animation { id { jump } move { by { 0 0 5 } } }
        object { id { a } position { 1 0 0 } orientation { 0 0 90 } play { jump } }
        object { id { b } position { 3 0 5 } orientation { 90 0 0 } }
        joint { connect { a b } type { slider } axis { 0 2 0 } limit { -1 2 } }";
    let joint = parse(text).joints()[0].clone();
    assert_eq!((joint.objects(), joint.limit()), ((Some(0), 1), Some([-1.0, 2.0])));
    assert_vector_near(joint.anchors()[0], [0.0, -2.0, 0.0], 1e-9);
    assert_vector_near(joint.anchors()[1], [0.0; 3], 1e-9);
    assert_vector_near(joint.axes()[0], DVec3::X, 1e-9);
    assert_vector_near(joint.axes()[1], -DVec3::Z, 1e-9);

    let (_, state) = stage(text).joint(0).map(|(it, state)| (it.kind(), state)).unwrap();
    state.anchors.into_iter().for_each(|it| assert_vector_near(it, [3.0, 0.0, 5.0], 1e-6));
    assert_vector_near(state.axis, DVec3::Y, 1e-6);
}

#[test]
fn a_hinge_carries_the_weight_and_the_moment_of_a_door() {
    let text = format!("{DOOR} joint {{ connect {{ door }} type {{ hinge }} at {{ 0 0 1 }} }}");
    let stage = stage_at(&text, ms(500));
    let (_, state) = stage.joint(0).unwrap();
    assert_vector_near(state.force, [0.0, 0.0, 200.0], 0.01);
    assert_vector_near(state.torque, [0.0, -100.0, 0.0], 0.01);
}

#[test]
fn a_door_on_two_hinges_opens_with_no_warning() {
    let mut stage = stage(&format!(
        "{DOOR} template joint {{ id {{ t }} connect {{ door }} type {{ hinge }} }}
         joint {{ template {{ t }} at {{ 0 0 0.2 }} motor {{ speed {{ 45 }} }} }}
         joint {{ template {{ t }} at {{ 0 0 1.8 }} }}"
    ));
    assert_vector_near(state_of(&mut stage, "door", 2.0).position, [0.0, 0.5, 1.0], 0.005);
    assert_eq!(stage.notices(), []);
}

#[test]
fn a_held_door_follows_the_mouse_only_as_far_as_its_hinge_lets_it() {
    let mut stage = stage(&format!(
        "{DOOR} joint {{ connect {{ door }} type {{ hinge }} at {{ 0 0 1 }} limit {{ 0 60 }} }}"
    ));
    stage.hold_at(0, [0.5, 0.0, 0.0], [0.0, 2.0, 1.5]).unwrap();
    _ = stage.advance_to(ms(3000)).unwrap();
    let (_, state) = stage.joint(0).unwrap();
    assert_near(state.position, 60.0, 2.0);
    assert_vector_near(state.anchors[1], state.anchors[0], 0.01);
    assert_eq!(stage.notices(), []);
}

/// The load is 10 N/s, so it passes the tolerance at 1.5 s.
#[test]
fn a_joint_breaks_once_with_an_event() {
    let mut stage = stage(
        "animation { id { pull } move { by { 3 0 0 } time { 3s } } }
         object { id { hand } position { 1 0 0 } play { pull } } object { id { cork } radius { 0.1 } }
         connection { connect { hand cork } k { 10 } }
         joint { id { glue } connect { cork } type { weld } tolerance { 15 } }",
    );
    let events = stage.advance_to(ms(2000)).unwrap();
    let events = Vec::from_iter(events.map(|it| (it.time, it.id.to_owned(), it.kind)));
    let [(time, id, kind @ EventKind::JointBreak(0))] = &events[..] else { panic!("{events:?}") };
    assert_near(time.as_secs_f64(), 1.5, 0.02);
    assert_eq!((&id[..], kind.name()), ("glue", "break"));
    let (_, state) = stage.joint(0).unwrap();
    assert_eq!((state.is_broken, state.force), (true, DVec3::ZERO));
    assert!(stage.object(1).unwrap().1.position.x > 1.0);
}

#[test]
fn joints_that_cannot_all_hold_are_named_in_one_warning() {
    let mut stage = stage(
        "object { id { wheel } radius { 1 } } object { id { other } position { 5 0 0 } }
         joint { id { axle } connect { wheel } type { hinge } motor { speed { 90 } } }
         joint { id { innocent } connect { other } type { ball } }
         joint { id { bolt } connect { wheel } type { weld } }",
    );
    assert!(state_of(&mut stage, "wheel", 2.0).position.length() < 0.1);
    let [notice] = stage.notices() else { panic!("{:?}", stage.notices()) };
    assert_eq!(notice.kind(), NoticeKind::CannotHold);
    assert!(notice.to_string().contains("joint `axle` and joint `bolt` cannot"), "{notice}");
}

#[test]
fn a_servo_sets_the_duration_as_a_muscle_does() {
    let text = "animation { id { lift } move { by { 1 0 0 } time { 6s } } } object { id { a } }
        joint { connect { a } type { slider } play { lift } loop { 3 } pingpong { true } phase { 2s } }";
    assert_eq!(stage(text).duration(), ms(16_000));
}

#[test]
fn a_servo_drives_below_zero_and_past_a_whole_turn() {
    let stage = stage_at(
        "animation { id { wind } move { by { -720 0 0 } time { 2s } ease { in_out_sine } } }
         object { id { key } box { 1 0.1 0.1 } } joint { connect { key } type { hinge } play { wind } }",
        ms(2500),
    );
    assert_near(stage.joint(0).unwrap().1.position, -720.0, 0.01);
}

#[test]
fn a_winch_starts_from_the_length_of_its_whole_route() {
    let mut stage = stage(
        "global { gravity { 0 0 -10 } }
         animation { id { haul } move { by { -1 0 0 } time { 2s } ease { in_out_sine } } }
         object { id { drum } position { -4 0 0 } fixed { true } } object { id { load } box { 1 1 1 } }
         connection { connect { drum load } rope { true } over { 0 0 3 } to { 0 0 0.5 } play { haul } }",
    );
    assert_eq!(stage.connection(0).unwrap().1.rest_length, 7.5);
    assert_vector_near(state_of(&mut stage, "load", 3.0).position, DVec3::Z, 1e-3);
    let (_, state) = stage.connection(0).unwrap();
    assert_near(state.length, 6.5, 1e-3);
    assert_near(state.force, 10.0, 1e-3);
    assert_vector_near(stage.connection_ends(0).unwrap()[1], [0.0, 0.0, 1.5], 1e-3);
}

/// These were all valid when every connection was a spring.
#[test]
fn strings_and_generators_of_odd_sizes_still_run() {
    let pair = "object { id { a } fixed { true } } object { id { b } position { 1 0 0 }";
    for text in [
        "rope { to { 0 0 0 } count { 3 } pin { 1 } }",
        "rope { to { 1 0 0 } count { 3 } pin { all } connections { length { 0.1 } } }",
        "rope { to { 1 0 0 } count { 5 } pin { 1 } pin { last } }",
        "rope { to { 1 0 0 } count { 5 } pin { 1 } connections { length { 0 } } }",
        "cloth { size { 0 0 } count { 3 3 } }",
        "cloth { size { 1 0 } count { 3 3 } pin { 1 1 } }",
        "cloth { size { 1 1 } count { 3 3 } objects { radius { 0.4 } } connections { yield { 1 } } }",
        "lattice { size { 1 1 0 } count { 2 2 2 } pin { 1 1 1 } }",
        &format!("{pair} }} connection {{ connect {{ a b }} rope {{ true }} length {{ 0 }} }}"),
        &format!(
            "{pair} fixed {{ true }} }} connection {{ connect {{ a b }} rope {{ true }} length {{ 0.5 }} }}"
        ),
    ] {
        let stage = stage_at(&format!("global {{ gravity {{ 0 0 -10 }} }} {text}"), ms(1000));
        for (object, state) in stage.objects() {
            assert!(
                state.position.length() < 7.0,
                "{text}: {} is at {}",
                object.id(),
                state.position
            );
        }
    }
}
