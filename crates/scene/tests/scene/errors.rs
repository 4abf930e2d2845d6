//! The errors that an invalid file gets: their positions, messages and order.

use crate::support::assert_errors;
use motile_scene::Scene;

#[test]
fn an_invalid_value_is_reported_at_its_position() {
    for (text, message) in [
        ("object { position { 0 ^x 0 } }", "needs a number within ±1e30, not `x`"),
        ("object { position { 0 0 ^1e31 } }", "within"),
        ("object { position { 0 0 ^nan } }", "number"),
        ("object { position { 0 0 ^\"1\" } }", "number"),
        ("object { position { 0 0 ^−1 } }", "plain `-`"),
        ("object { position { 0 0 ^1; } }", "semicolons"),
        ("object { ^position { 0 0 } }", "takes 3 values, not 2"),
        ("object { color { ^255 0 0 } }", "from 0 to 1"),
        ("object { id { ^1.5 } }", "double quotes"),
        ("object { id { ^\"\" } }", "empty"),
        ("object { id { ^\"a\x1b\" } }", "control"),
        ("object { id { ^“a” } }", "straight"),
        ("object { id { front ^door } }", "double quotes"),
        ("template object { speed { ^-1 } }", "from 0 up"),
        ("template object { speed { ^1e999 } }", "from 0 up"),
        ("template object { loop { ^2.5 } }", "whole number"),
        ("template object { loop { ^4294967296 } }", "whole number"),
        ("template object { pingpong { ^ture } }", "did you mean `true`?"),
        ("global { gaccuracy { ^2 } }", "from 0 to 0.01"),
        ("global { duration { ^-1 } }", "negative"),
        ("global { duration { 2 ^s } }", "no space"),
        ("animation { move { by { 0 0 1 } ease { ^easeOutCubic } } }", "`out_cubic`?"),
        ("animation { transform { ^by { 0 0 1 } } }", "takes 6 values"),
        ("animation { ^rotate { time { 1 } } }", "needs `to` or `by`"),
        ("animation { move { by { 0 0 1 } ^to { 0 0 1 } } }", "not both"),
        ("animation { move { by { 0 0 1e30 } } ^move { by { 0 0 1e30 } } }", "too far"),
        ("animation { wait { 1e10 } ^wait { 1e10 } wait { 1 } }", "584 years"),
        ("^animation { id { a } }", "no nodes"),
        ("animation { wait { 1 } ^loop { true } }", "beside the object's `play`"),
        ("rope { to { 1 0 0 } count { 3 } pin { 1 ^last } }", "it needs a whole number"),
        ("rope { to { 1 0 0 } count { 3 } ^stagger { 1s } }", "objects that play"),
        ("rope { id { r } to { 1 0 0 } count { 3 } } object { attach { ^r.1 } }", "`object` block"),
        ("object { ^Speed { 2 } }", "`Speed` needs a `play`"),
        ("template object { id { t } } object { template { t } ^loop { 2 } }", "needs a `play`"),
    ] {
        assert_errors(text, &[message]);
    }
}

#[test]
fn impossible_physics_and_graphics_are_refused() {
    for (text, message) in [
        ("global { dt { ^0 } }", "a nanosecond or more"),
        ("global { air { ^-1 } }", "from 0"),
        ("object { mass { ^0 } }", "above 0"),
        ("object { radius { ^-1 } }", "`radius` needs 0, or"),
        ("template object { friction { ^-0.1 } }", "from 0"),
        ("template connection { tolerance { ^-1 } }", "or `none`"),
        ("template connection { yield { 1 } hardening { ^1 } }", "below 1"),
        ("plane { ^up { 0 0 0 } }", "a direction"),
        ("^connection { k { 1 } }", "needs `connect`"),
        ("connection { ^connect { a } }", "takes 2 values"),
        ("connection { connect { a ^a } }", "to itself"),
        ("connection { template { ^t } }", "no connection template"),
        ("template connection { id { t } connect { a ^c } } connection { template { t } }", "`c`"),
        ("connection { connect { a b } ^hardening { 0.5 } }", "needs a `yield`"),
        ("connection { connect { a b } ^phase { 1 } }", "needs a `play`"),
        ("template connection { play { m } ^yield { 1 } }", "cannot yield"),
        ("connection { connect { a b } length { 0.5 } ^play { m } }", "below 0"),
        ("graphics { window { 640 ^0 } }", "from 1 to"),
        ("graphics { ^sphere { } }", "needs `mount`"),
        ("graphics { sphere { mount { a } ^force { true } } }", "unknown keyword"),
        ("graphics { line { mount { a ^c } } }", "no object"),
        ("graphics { line { mount { a ^a } } }", "twice"),
        ("graphics { triangle { ^mount { a b } } }", "takes 3 values"),
        ("graphics { vector { mount { a } scale { ^0 } } }", "above 0"),
        ("graphics { camera { mount { ^c } } }", "no object"),
        ("graphics { camera { position { 1 1 1 } ^lookat { 1 1 1 } } }", "its own position"),
        ("graphics { camera { position { 0 0 1 } lookat { 0 0 0 } ^up { 0 0 1 } } }", "of sight"),
    ] {
        let rest = "object { id { a } } object { id { b } }
            animation { id { m } move { by { -1 0 0 } } move { by { 1 0 0 } } }";
        assert_errors(&format!("{text} {rest}"), &[message]);
    }
}

#[test]
fn impossible_shapes_and_contacts_are_refused_with_a_hint() {
    for (properties, message) in [
        ("^hull { 0 0 0  1 0 0  0 1 0  1 1 0 }", "is flat: it needs at least four points"),
        ("^hull { 0 0 0  1 0 0  0 1 0 }", "use a thin `box`"),
        ("^hull { 1 1 1  1 1 1  1 1 1  1 1 1 }", "is flat"),
        ("^hull { }", "as in `hull { 0 0 0"),
        ("^hull { 0 0 0  1 0 0  0 1 0  0 0 }", "3 values for each point, not 11"),
        ("hull { 0 0 0  1 0 0  0 1 0  0 0 ^x }", "needs a number"),
        ("hull { 0 0 0  1^,5 0  0 1 0  0 0 1 }", "decimal comma"),
        ("box { 1 ^0 1 }", "a size above 0, from 1e-30 to 1e30, not `0`: give the lengths"),
        ("box { 1 1 ^-2 }", "a size above 0"),
        ("^box { 1 }", "takes 3 values, not 1: give the lengths of its edges"),
        ("box { size ^{ 1 1 1 } }", "as in `box { 2 1 0.5 }`"),
        ("cylinder { ^0 1 }", "give the radius and then the length"),
        ("^cylinder { 1 }", "as in `cylinder { 0.1 2 }`"),
        ("capsule { 1 ^-1 }", "without the caps"),
        ("radius { ^-1 }", "or 0 for a point"),
        ("box { 1 1 1 } mass { 1 } ^density { 1 }", "`mass` or `density`, not both: keep one"),
        ("box { 1 1 1 } density { 1 } ^mass { 1 }", "not both"),
        ("box { 1 1 1 } density { ^0 }", "water has 1000"),
        ("box { 1e30 1e30 1e30 } ^density { 1 }", "sizes are in metres"),
        ("^density { 1000 }", "this object is a point"),
        ("^hollow { true }", "this object is a point"),
        ("radius { 1 } ^box { 1 1 1 }", "two shapes: `radius` and `box`: keep one"),
        ("box { 1 1 1 } ^box { 2 2 2 }", "a `piece` of its own"),
        ("box { 1 1 1 } ^piece { radius { 1 } }", "two shapes"),
        ("piece { radius { 1 } ^box { 1 1 1 } }", "two shapes"),
        ("^piece { position { 1 0 0 } }", "has no shape: give it a `radius`"),
        ("piece { radius { ^0 } }", "cannot be a point"),
        ("piece { radius { 1 } ^mass { 1 } }", "applies to all its pieces"),
        ("piece { radius { 1 } ^piece { } }", "do not nest"),
        ("bounce { ^1.01 }", "from 0 to 1, not `1.01`: 0 does not bounce"),
        ("bounce { ^-0.1 }", "from 0 to 1"),
        ("rolling { ^-1 }", "from 0"),
        ("solid { ^no }", "`true` or `false`"),
        ("^cube { 1 }", "a box is written as `box {"),
        ("^size { 1 1 1 }", "a box is written as `box {"),
        ("^sphere { 1 }", "a sphere is written as `radius {"),
        ("^cone { 1 2 }", "`hull`"),
        ("^hoop { 1 }", "`hollow { true }`"),
        ("^shape { box }", "the shape by itself"),
        ("^height { 2 }", "sizes go in the shape"),
        ("^static { true }", "it is called `fixed`"),
        ("^rotation { 0 30 0 }", "it is called `orientation`"),
        ("^restitution { 0.9 }", "it is called `bounce`"),
        ("^cilinder { 1 2 }", "did you mean `cylinder`?"),
    ] {
        for block in [
            "object { @ }",
            "template object { id { t } } object { template { t } @ }",
            "rope { to { 9 0 0 } count { 3 } objects { @ } }",
        ] {
            assert_errors(&block.replace('@', properties), &[message]);
        }
    }
    for (text, message) in [
        ("plane { bounce { ^2 } }", "from 0 to 1"),
        ("global { bounce { ^2 } }", "from 0 to 1"),
        ("global { ^restitution { 1 } }", "`bounce`"),
        ("plane { ^size { 2 2 } }", "a plane is infinite"),
        ("^box { 1 1 1 }", "it goes in an `object`"),
        ("^ball { }", "`object { radius { 0.5 } }`"),
        ("template object { ^hull { 0 0 0 } }", "is flat"),
        ("template object { id { t } density { 1 } } object { template { ^t } }", "is a point"),
        (
            "template object { id { t } radius { 0 } } rope { to { 9 0 0 } count { 3 }
                 objects { radius { 1 } density { 1 } } part { at { 1 } template { ^t } } }",
            "is a point",
        ),
    ] {
        assert_errors(text, &[message]);
    }
}

#[test]
fn a_hull_or_a_compound_past_its_limit_is_refused_at_the_first_extra_item() {
    let points = "0 0 0 ".repeat(10_000);
    assert_errors(&format!("object {{ hull {{ {points} ^1 1 1 }} }}"), &["at most 10000 points"]);
    let piece = "piece { radius { 1 } } ";
    let text = format!("object {{ {} ^{piece} {piece} }}", piece.repeat(10_000));
    assert_errors(&text, &["at most 10000 pieces"]);
}

#[test]
fn an_error_in_a_generator_is_reported_once() {
    let rope = "rope { id { r } to { 1 0 0 } count { 3 }";
    for (text, message) in [
        (format!("{rope} pin {{ ^4 }} }}"), "the `count` here is 3"),
        (format!("{rope} pin {{ ^0 }} }}"), "from 1 up"),
        (format!("{rope} ^part {{ at {{ 1 }} }} }}"), "needs `template`"),
        (format!("{rope} part {{ at {{ all }} template {{ ^t }} }} }}"), "no object template"),
        (format!("{rope} objects {{ ^position {{ 0 0 0 }} }} }}"), "unknown keyword"),
        (format!("{rope} connections {{ ^loop {{ 2 }} }} }}"), "needs a `play`"),
        (format!("{rope} }} object {{ id {{ ^r.2 }} }}"), "used twice"),
        (format!("{rope} }} ^{rope} }}"), "used twice"),
        (format!("{rope} }} connection {{ id {{ ^\"r:1-2\" }} connect {{ r.1 r.3 }} }}"), "twice"),
        (format!("{rope} }} connection {{ connect {{ r.1 ^r.4 }} }}"), "no object"),
        (format!("^{rope} {} }}", "pin { all } ".repeat(100)), "over 32 times"),
    ] {
        assert_errors(&text, &[message]);
    }
    for (text, message) in [
        ("^rope { id { r } count { 2 } }", "needs `to`"),
        ("rope { id { r } to { 1 0 0 } count { ^2.5 } }", "whole number"),
        (
            "rope { to { 1 0 0 } ^count { 1 } } cloud { id { r } radius { 1 } count { 2 } }",
            "2 objects",
        ),
        ("^cloud { id { r } radius { 1 } count { 99 } objects { radius { 0.5 } } }", "crowded"),
        (
            "^lattice { id { r } size { 1 1 1 } count { 1000000 1000000 1000000 } }",
            "5000000 in all",
        ),
        (
            "cloud { radius { 1 } count { 5000000 } } ^cloud { id { r } radius { 1 } count { 2 } }",
            "5000002",
        ),
    ] {
        assert_errors(&format!("{text} connection {{ connect {{ r.1 r.2 }} }}"), &[message]);
    }
}

#[test]
fn an_empty_animation_at_the_end_of_a_muscle_is_reported() {
    for option in ["backward { true }", "seek { 0 }"] {
        let text = format!(
            "^animation {{ id {{ empty }} }} animation {{ id {{ m }} wait {{ 1 }} }}
             object {{ id {{ a }} play {{ empty }} {option} }} object {{ id {{ b }} }}
             connection {{ connect {{ a b }} play {{ m }} }}"
        );
        assert_errors(&text, &["no nodes"]);
    }
}

#[test]
fn a_decimal_comma_is_never_read_as_two_numbers() {
    for text in [
        "object { position { 1^,5 2 } }",
        "object { position { 1^,5 2,5 3 } }",
        "object { position { 1,5, 2, ^3 } }",
        "object { position { 1 2 3 ^4 } }",
        "global { duration { 1,^5s } }",
    ] {
        assert_errors(text, &["decimal comma"]);
    }
    for list in ["^,1,2,3", "1,^,2,3", "1,2,3^,"] {
        assert_errors(&format!("object {{ position {{ {list} }} }}"), &["comma"]);
    }
}

#[test]
fn ids_and_properties_are_checked_whether_used_or_not() {
    for (text, message) in [
        ("object { id { 1 } }\nobject { id { ^\"1\" } }", "used twice: the first is at 1:15"),
        ("object { id { a } ^ID { b } }", "given twice: the first is at 1:10"),
        ("global { duration { 1 } } global { ^duration { 1 } }", "given twice"),
        ("object { id { ^\"#2\" } } object { }", "object 2"),
        ("animation { id { Up } wait { 1 } } object { play { ^up } }", "did you mean `Up`?"),
        ("object { template { ^t } loop { 2 } }", "no object template has the id `t`"),
        ("template object { id { t } play { ^a } } object { template { t } }", "no animation"),
        ("template object { id { t } template { ^t } }", "cycle"),
        (
            "template object { id { a } template { b } } template object { id { b } template { c } }
             template object { id { c } template { ^b } } object { template { a } }",
            "`b` leads back",
        ),
    ] {
        assert_errors(text, &[message]);
    }
}

#[test]
fn one_typo_gives_one_error_and_parsing_continues() {
    for (text, message) in [
        ("^objct { id { a } }", "did you mean `object`?"),
        ("^tempalte object { }", "`template object`?"),
        ("^template { id { a } }", "`template object`?"),
        ("^thing { id { a } }", "a scene takes `global`"),
        ("object { ^animation { wait { 1 } } }", "unknown keyword `animation` in `object`"),
        ("^object { id { a }", "`object` has no closing `}`"),
        ("^object { id { a } template object { }", "`object` has no closing `}`"),
        ("object { ^position { 1 2 3 color { 1 0 0 } }", "`position` has no closing `}`"),
        ("animation { ^move { by { 0 0 1 } wait { 1 } }", "`move` has no closing `}`"),
        ("object { } ^}", "closes no block"),
        ("object { ^position 1 2 3 } color { 1 0 0 } }", "expected `{`"),
        ("object { ^position 1 2 3 color { 1 0 0 } }", "expected `{`"),
        ("object { ^id a position { 1 2 3 } }", "expected `{`"),
        ("object { position ^= { 1 2 3 } }", "expected `{`"),
        ("object ^gate { position { 1 2 3 } }", "`object { id { ... } ... }`"),
        ("object { position { x ^{ 1 } y { 2 } } }", "not a block"),
        ("object { ^1 2 3 }", "expected a keyword"),
        ("object { id { a }^; }", "semicolons"),
        ("^{ id { a } }", "expected a keyword"),
        ("^note", "unknown keyword `note`"),
        ("^# a note", "starts with `//`"),
        ("animation { event { ^\"open } }", "no closing `\"`"),
    ] {
        assert_errors(&format!("{text}\n object {{ play {{ ^x }} }}"), &[message, "no animation"]);
    }
    assert_errors("object { ^/* id { a } }", &["no closing `*/`"]);
    assert_errors("^object {\nobject { } ^}", &["no closing", "closes no block"]);
    assert_errors("^animaton { id { a } wait { 1 } } object { play { a } }", &["`animation`?"]);
    assert_errors("object { }^\0\0\0", &["not a text file"]);
}

#[test]
fn the_first_twenty_errors_are_shown_whichever_check_finds_them() {
    let text = "object { play { gone } }\nobject { speeed { 1 } play { gone } }\n".repeat(50_000);
    let error = Scene::parse(text).unwrap_err();
    assert_eq!(error.count(), 150_000);
    let lines: Vec<_> = error.mistakes().iter().map(|it| it.line()).collect();
    assert_eq!(lines, [1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 11, 12, 12, 13, 14]);
    assert!(error.report("a.scene").ends_with("a.scene: 150000 errors; the first 20 are shown"));
}

#[test]
fn a_report_shows_the_position_and_the_source_line() {
    let error = Scene::parse("// A lift.\nobject { positon { 0 0 1 } }\n").unwrap_err();
    let expected = "\
lift.scene:2:10: error: unknown keyword `positon` in `object`
  |
2 | object { positon { 0 0 1 } }
  |          ^^^^^^^
  |
  = help: did you mean `position`?

lift.scene: 1 error";
    assert_eq!(error.report("lift.scene"), expected);
}

#[test]
fn long_lines_and_words_are_truncated() {
    let (side, word) = ("object { } ".repeat(10_000), "é".repeat(1_000_000));
    let report = Scene::parse(format!("{side}{word} {{ }} {side}")).unwrap_err().report("a");
    assert!(report.starts_with("a:1:110001: error"), "{report}");
    assert!(report.lines().all(|line| line.chars().count() < 150), "{report}");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opening in ["{", "a {", "object {", "animation { move { to {", "\nobject { template {"] {
        let deep = opening.repeat(200_000);
        assert!(Scene::parse(&deep).is_err());
        assert!(Scene::parse(deep + &"}".repeat(200_000)).is_err());
    }
}
