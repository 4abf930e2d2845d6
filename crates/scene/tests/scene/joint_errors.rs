//! The located errors of joints, rods, pulleys and generators' masses.

use crate::support::{assert_errors, parse};

const PRELUDE: &str = "object { id { a } } object { id { b } position { 1 0 0 } }
    animation { id { slide } move { by { 1 0 0 } time { 1 } } }
    animation { id { turn } rotate { by { 0 0 90 } time { 1 } } }\n";

#[track_caller]
fn assert_error(marked: &str, message: &str) {
    assert_errors(&format!("{PRELUDE}{marked}"), &[message]);
}

#[test]
fn a_joint_names_one_or_two_objects_and_a_type() {
    for (text, message) in [
        ("joint { type { ball } connect { a ^a } }", "cannot be joined to itself"),
        ("joint { type { ball } connect { a ^c } }", "no object has the id `c`"),
        ("joint { type { ball } connect { ^world a } }", "name only that object"),
        ("joint { type { ball } connect { a b ^a } }", "takes 1 or 2 values, not 3"),
        ("joint { type { ball } ^connect { } }", "takes 1 or 2 values, not 0"),
        ("^joint { type { ball } }", "needs `connect`"),
        ("^joint { connect { a } }", "needs `type`"),
        ("joint { connect { a } type { ^hnige } }", "did you mean `hinge`?"),
        ("joint { connect { a } type { ^Prismatic } motor { } }", "did you mean `slider`?"),
        ("joint { template { ^t } }", "no joint template has the id `t`"),
        ("^hinge { connect { a b } }", "`type` of joint"),
    ] {
        assert_error(text, message);
    }
    parse(
        "object { id { world } } object { id { a } } joint { type { BALL } connect { world a } }",
    );
}

#[test]
fn a_joint_takes_only_what_suits_its_type() {
    for (kind, properties, message) in [
        ("hinge", "^axis { 0 0 0 }", "needs a direction"),
        ("hinge", "^limit { 90 -30 }", "the least comes first"),
        ("hinge", "^limit { 10 90 }", "leaves out the start"),
        ("slider", "^limit { -2 -1 }", "leaves out the start"),
        ("hinge", "^limit { 90 }", "takes 2 values, not 1"),
        ("hinge", "limit { 0 ^nan }", "needs a number"),
        ("slider", "limit { -0,5 ^1 }", "takes 1 or 2 values"),
        ("ball", "^limit { -30 30 }", "takes 1 value, not 2"),
        ("ball", "^limit { 0 }", "above 0, up to 180"),
        ("ball", "^limit { 181 }", "above 0, up to 180"),
        ("ball", "^motor { speed { 1 } }", "`motor` does not apply to a ball joint"),
        ("ball", "^play { slide }", "`play` does not apply to a ball joint"),
        ("weld", "^motor { speed { 1 } }", "`motor` does not apply to a weld"),
        ("weld", "^limit { 0 1 }", "a weld cannot move"),
        ("weld", "^k { 1 }", "`k` does not apply to a weld"),
        ("weld", "^damp { 1 }", "`damp` does not apply to a weld"),
        ("hinge", "^motor { strength { 5 } }", "`motor` needs `speed`"),
        ("hinge", "motor { speed { ^fast } }", "needs a number"),
        ("hinge", "motor { speed { 1 } strength { ^-1 } }", "from 0 up"),
        ("hinge", "motor { speed { 1 } ^torque { 1 } }", "it is called `strength`"),
        ("hinge", "motor { speed { 1 } } ^play { slide }", "only a `strength`"),
        ("hinge", "^speed { 360 }", "motor { speed { 360 } }"),
        ("hinge", "^phase { 1 }", "needs a `play`"),
        ("hinge", "play { ^turn }", "move { by { 90 0 0 } }"),
        ("hinge", "play { ^other }", "no animation has the id"),
        ("hinge", "^position { 0 0 0 }", "it is called `at`"),
    ] {
        assert_error(
            &format!("joint {{ connect {{ a b }} type {{ {kind} }} {properties} }}"),
            message,
        );
    }
}

#[test]
fn a_conflict_with_a_template_is_reported_once() {
    let motor = "template joint { id { t } connect { a } motor { speed { 1 } }";
    assert_error(&format!("{motor} }} joint {{ template {{ t }} ^type {{ weld }} }}"), "a weld");
    assert_error(
        "template joint { id { t } connect { a } type { weld } ^k { 1 } }
         joint { template { t } } joint { template { t } }",
        "a weld",
    );
    assert_error(
        "template connection { id { t } k { 5 } } connection { connect { a b } template { t } ^rigid { true } }",
        "`rigid` and `k`",
    );
    assert_error("template connection { rigid { true } ^rope { true } }", "`rigid` and `rope`");
}

#[test]
fn joints_have_ids_of_their_own() {
    let joint = |id: &str| format!("joint {{ {id} connect {{ a }} type {{ ball }} }}");
    assert_error(&(joint("id { j }") + &joint("id { ^j }")), "the joint id `j` is used twice");
    assert_error(&(joint("") + &joint("id { ^\"joint#1\" }")), "`joint#1` is the name of joint 1");
    let scene = parse([PRELUDE, &joint("id { \"#2\" }"), &joint(""), &joint("id { a }")].concat());
    assert_eq!(Vec::from_iter(scene.joints().iter().map(|it| it.id())), ["#2", "joint#2", "a"]);
}

#[test]
fn a_rod_is_no_spring_and_only_a_rope_takes_pulleys() {
    let too_many = format!(
        "rope {{ true }} {} ^{}",
        "over { 0 0 1 } ".repeat(32),
        "over { 0 0 1 } ".repeat(3)
    );
    for (properties, message) in [
        ("rigid { true } ^k { 5 }", "a rod does not stretch"),
        ("rope { true } ^rigid { true }", "a rod also pushes"),
        ("rigid { true } ^yield { 5 }", "it can break at a `tolerance`"),
        ("^over { 0 0 1 }", "add `rope { true }`"),
        ("rigid { true } ^over { 0 0 1 }", "only a rope"),
        ("rope { ^yes } over { 0 0 1 }", "`true` or `false`"),
        ("^from { 0 0 }", "takes 3 values"),
        ("^limit { 0 1 }", "it goes in a `joint`"),
        (&too_many, "at most 32 points"),
    ] {
        assert_error(&format!("connection {{ connect {{ a b }} {properties} }}"), message);
    }
    parse(format!(
        "{PRELUDE}template connection {{ id {{ t }} rope {{ true }} yield {{ 5 }} }}
         connection {{ connect {{ a b }} template {{ t }} rigid {{ true }} rope {{ false }} yield {{ none }} }}"
    ));
}

#[test]
fn a_generator_has_one_kind_of_mass_and_no_routes() {
    for (properties, message) in [
        ("^mass { 1 } objects { mass { 1 } }", "keep one"),
        ("^mass { 1 } objects { radius { 0.1 } density { 1 } }", "keep one"),
        ("^mass { 1 } objects { template { heavy } }", "keep one"),
        ("mass { ^0 }", "above 0"),
        ("^mass { 1e-60 }", "under 1e-60 kg for each"),
        ("thickness { ^-1 }", "from 0"),
        ("connections { ^over { 0 0 1 } }", "unknown keyword `over`"),
        ("^connections { template { tied } }", "cannot take a template with `from`"),
        ("connections { rigid { true } ^k { 1 } }", "`rigid` and `k`"),
    ] {
        let text = format!(
            "template object {{ id {{ heavy }} mass {{ 5 }} }} template connection {{ id {{ tied }} to {{ 0 0 1 }} }}
             rope {{ to {{ 1 0 0 }} count {{ 3 }} {properties} }}"
        );
        assert_error(&text, message);
    }
    assert_error("cloud { radius { 1 } count { 2 } ^thickness { 1 } }", "unknown keyword");
}
