//! For each feature of the language, `SceneBuilder` makes the same scene as the text.

use crate::support::{ms, parse};
use motile_scene::{
    AnimationDesc, AnimationHandle, BuildError, CameraDesc, Collider, ConnectionDesc, Easing,
    GeneratorDesc, JointDesc, JointKind, Node, ObjectDesc, Pick, Piece, PlaneDesc, PlaybackDesc,
    Scene, SceneBuilder, ShapeDesc, Stage,
};
use std::{fmt::Debug, time::Duration};

type TestResult = Result<(), BuildError>;

/// The animation that [`add_slide`] adds.
const SLIDE: &str = "animation { id { slide }
    move { by { 1 0 0 } time { 200ms } } label { half } event { halfway } move { by { 0 1 0 } time { 200ms } } }";

fn add_slide(builder: &mut SceneBuilder) -> Result<AnimationHandle, BuildError> {
    builder.add_animation(AnimationDesc::new("slide").nodes([
        Node::move_by([1.0, 0.0, 0.0], ms(200), Easing::Linear),
        Node::label("half"),
        Node::event("halfway"),
        Node::move_by([0.0, 1.0, 0.0], ms(200), Easing::Linear),
    ]))
}

/// The duration, and the events and states after half a second.
fn run(scene: Scene) -> impl PartialEq + Debug {
    let mut stage = Stage::new(scene).unwrap();
    let events = stage.advance_to(ms(500)).unwrap().map(|it| (it.time, it.id.to_owned(), it.kind));
    let events = Vec::from_iter(events);
    let objects = Vec::from_iter(stage.objects().map(|(_, state)| state));
    let connections = Vec::from_iter(stage.connections().map(|(_, state)| state));
    let joints = Vec::from_iter(stage.joints().map(|(_, state)| state));
    (stage.duration(), events, objects, connections, joints)
}

#[track_caller]
fn assert_same(builder: SceneBuilder, text: &str) -> TestResult {
    let (built, parsed) = (builder.build()?, parse(text));
    assert_eq!(built, parsed);
    assert_eq!(run(built), run(parsed));
    Ok(())
}

#[test]
fn the_defaults_are_those_of_the_language() -> TestResult {
    assert_same(Scene::builder(), "")?;
    let mut builder = Scene::builder();
    let a = builder.add(ObjectDesc::default().id("a"))?;
    let rope = builder.generate(GeneratorDesc::rope([0.0; 3], [1.0, 0.0, 0.0], 2))?;
    builder.generate(GeneratorDesc::cloth([1.0, 1.0], [2, 2]))?;
    builder.generate(GeneratorDesc::lattice([1.0; 3], [2; 3]))?;
    builder.generate(GeneratorDesc::cloud(1.0, 3))?;
    builder.connect(a, rope.last(), ConnectionDesc::new())?;
    builder.add_plane(PlaneDesc::default())?;
    builder.set_camera(CameraDesc::new())?;
    builder.add_shape(ShapeDesc::sphere(a))?;
    assert_same(
        builder,
        "object { id { a } } rope { to { 1 0 0 } count { 2 } } cloth { size { 1 1 } count { 2 2 } }
         lattice { size { 1 1 1 } count { 2 2 2 } } cloud { radius { 1 } count { 3 } }
         connection { connect { a \"rope#1.2\" } } plane { } graphics { sphere { mount { a } } }",
    )
}

#[test]
fn settings_objects_and_planes() -> TestResult {
    let mut builder = Scene::builder()
        .duration(ms(4000))
        .max_step(ms(2))
        .gravity([0.0, 0.0, -2.0])
        .air(0.5)
        .gravitational_constant(3.0)
        .gravity_accuracy(0.001);
    builder.add(
        ObjectDesc::at([1.0, 2.0, 3.0])
            .id("front door")
            .orientation([4.0, 5.0, 6.0])
            .velocity([7.0, 8.0, -9.0])
            .spin([10.0, 11.0, 12.0])
            .force([13.0, 14.0, 15.0])
            .color([1.0, 0.5, 0.0])
            .mass(2.0)
            .radius(0.5)
            .gravity_recipient(false)
            .stiffness(3000.0)
            .damping(4.0)
            .friction(0.2)
            .tolerance(50.0),
    )?;
    builder.add(ObjectDesc::default().fixed(true).gravity_source(true).tolerance(f64::INFINITY))?;
    let plane = PlaneDesc::at([0.0, 0.0, -1.0]).up([0.0, -0.1, 7.0]);
    assert_eq!(builder.add_plane(plane.stiffness(900.0).damping(8.0).friction(0.7))?, 0);
    assert_same(
        builder,
        "global { duration { 4s } dt { 2ms } gravity { 0 0 -2 } air { 0.5 } gconstant { 3 } gaccuracy { 0.001 } }
         object { id { \"front door\" } position { 1 2 3 } orientation { 4 5 6 } velocity { 7 8 -9 }
             spin { 10 11 12 } force { 13 14 15 } color { 1 0.5 0 } mass { 2 } radius { 0.5 }
             grecipient { false } k { 3000 } damp { 4 } friction { 0.2 } tolerance { 50 } }
         object { fixed { true } gsource { true } tolerance { none } }
         plane { position { 0 0 -1 } up { 0 -0.1 7 } k { 900 } damp { 8 } friction { 0.7 } }",
    )
}

#[test]
fn shapes_and_contacts() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Scene::builder().gravity([0.0, 0.0, -10.0]);
    builder = builder.bounce(0.3).friction(0.4).rolling(0.01).damping(5.0);
    let slide = add_slide(&mut builder)?;
    let at = |x: f64| ObjectDesc::at([x, 0.0, 1.0]).orientation([10.0, 20.0, 0.0]);
    let brick = Collider::cuboid([0.4, 0.2, 0.1])?;
    let corner = Collider::hull([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
    let hammer = Collider::compound([
        Piece::new(Collider::sphere(0.1)?),
        Piece::new(brick.clone()).position([0.0, 0.0, 0.15]).orientation([0.0, 0.0, 30.0]),
    ])?;
    for object in [
        at(0.0).shape(brick.clone()).density(1900.0).bounce(0.9).rolling(0.2),
        at(2.0).shape(Collider::cylinder(0.2, 0.1)?).hollow(true).stiffness(5e4),
        at(4.0).shape(Collider::capsule(0.1, 0.5)?).solid(false),
        at(6.0).shape(corner).play(slide),
        at(9.0).hollow(true).shape(hammer).piece_colors([None, Some([1.0, 0.0, 0.0])]),
        at(11.0).radius(0.2).hollow(true).density(80.0),
    ] {
        builder.add(object)?;
    }
    let rope = GeneratorDesc::rope([0.0, 5.0, 1.0], [2.0, 5.0, 1.0], 3);
    builder.generate(rope.objects(ObjectDesc::default().shape(brick).density(500.0)))?;
    builder.add_plane(PlaneDesc::default().bounce(0.7).rolling(0.03))?;
    let text = "global { gravity { 0 0 -10 } bounce { 0.3 } friction { 0.4 } rolling { 0.01 } damp { 5 } }
        template object { id { t } orientation { 10 20 0 } }
        object { template { t } position { 0 0 1 } box { 0.4 0.2 0.1 } density { 1900 } bounce { 0.9 } rolling { 0.2 } }
        object { template { t } position { 2 0 1 } cylinder { 0.2 0.1 } hollow { true } k { 5e4 } }
        object { template { t } position { 4 0 1 } capsule { 0.1 0.5 } solid { false } }
        object { template { t } position { 6 0 1 } hull { 0 0 0, 1 0 0, 0 1 0, 0 0 1 } play { slide } }
        object { template { t } position { 9 0 1 } hollow { true } piece { radius { 0.1 } }
            piece { box { 0.4 0.2 0.1 } position { 0 0 0.15 } orientation { 0 0 30 } color { 1 0 0 } } }
        object { template { t } position { 11 0 1 } radius { 0.2 } hollow { true } density { 80 } }
        rope { from { 0 5 1 } to { 2 5 1 } count { 3 } objects { box { 0.4 0.2 0.1 } density { 500 } } }
        plane { bounce { 0.7 } rolling { 0.03 } }";
    assert_same(builder, &(SLIDE.to_owned() + text))?;
    Ok(assert_same(Scene::builder().stiffness(7.0), "global { k { 7 } }")?)
}

#[test]
fn connections_and_muscles() -> TestResult {
    let mut builder = Scene::builder();
    let slide = add_slide(&mut builder)?;
    let a = builder.add(ObjectDesc::default().id("a"))?;
    let b = builder.add(ObjectDesc::at([2.0, 0.0, 0.0]).id("b"))?;
    let wire = ConnectionDesc::new().id("wire").length(1.0).stiffness(20.0).damping(3.0);
    builder.connect(a, b, wire.tolerance(90.0).rope(true).yield_force(5.0).hardening(0.25))?;
    let playback =
        PlaybackDesc::new(slide).loop_count(3).ping_pong(true).speed(2.0).ease_back(true);
    let muscle = builder.connect(b, a, ConnectionDesc::new().muscle(playback).phase(ms(50)))?;
    assert_eq!(muscle.index(), 1);
    assert_same(
        builder,
        &format!(
            "{SLIDE} object {{ id {{ a }} }} object {{ id {{ b }} position {{ 2 0 0 }} }}
             connection {{ id {{ wire }} connect {{ a b }} length {{ 1 }} k {{ 20 }} damp {{ 3 }}
                 tolerance {{ 90 }} rope {{ true }} yield {{ 5 }} hardening {{ 0.25 }} }}
             connection {{ connect {{ b a }} play {{ slide }} loop {{ 3 }} pingpong {{ true }}
                 speed {{ 2 }} easeback {{ true }} phase {{ 50ms }} }}"
        ),
    )
}

#[test]
fn animations_and_playback() -> TestResult {
    let mut builder = Scene::builder();
    let slide = add_slide(&mut builder)?;
    let swing = Node::hinge([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], 90.0, ms(300), Easing::OutQuad);
    let both = AnimationDesc::new("both").append(slide).node(swing);
    let both = builder.add_animation(both.append_with_previous(slide, ms(100)))?;
    let slide = PlaybackDesc::new(slide);
    for playback in [
        both.into(),
        slide.clone().looping(true).carry_on(true).seek(ms(100)),
        slide.clone().backward(true).delay(ms(400)).seek_label("half"),
        slide.loop_count(2).looping(false),
    ] {
        builder.add(ObjectDesc::default().play(playback))?;
    }
    assert_same(
        builder,
        &(SLIDE.to_owned()
            + "animation { id { both } append { slide }
                   hinge { pivot { 1 0 0 } by { 90 } time { 300ms } ease { out_quad } }
                   together { 100ms } append { slide } }
               object { play { both } }
               object { play { slide } loop { true } carryon { true } seek { 100ms } }
               object { play { slide } backward { true } delay { 400ms } seek { half } }
               object { play { slide } }"),
    )
}

#[test]
fn groups_and_leaders_that_are_added_earlier_or_later() -> TestResult {
    let mut builder = Scene::builder();
    let slide = add_slide(&mut builder)?;
    let cart = builder.object_handle(1);
    builder.add(ObjectDesc::at([0.0, 0.0, 1.0]).attach(cart))?;
    assert_eq!(builder.add(ObjectDesc::default().id("cart").play(slide))?, cart);
    builder.add(ObjectDesc::default().attach_upright(cart, [0.0, 0.0, 2.0]))?;
    builder.add(ObjectDesc::default().trail(cart, 0.5))?;
    builder.add(ObjectDesc::at([-1.0, 0.0, 0.0]).trail(cart, None))?;
    assert_same(
        builder,
        &(SLIDE.to_owned()
            + "object { position { 0 0 1 } attach { cart } } object { id { cart } play { slide } }
               object { attach { cart } upright { 0 0 2 } } object { trail { cart } gap { 0.5 } }
               object { position { -1 0 0 } trail { cart } }"),
    )
}

#[test]
fn generators_with_pins_parts_and_staggers() -> TestResult {
    let mut builder = Scene::builder().gravity([0.0, 0.0, -10.0]);
    let slide = add_slide(&mut builder)?;
    let rope = GeneratorDesc::rope([1.0, 0.0, 0.0], [4.0, 0.0, 0.0], 4).id("r");
    let rope = builder.generate(rope.objects(ObjectDesc::default().play(slide)).stagger(ms(50)))?;
    let light = ObjectDesc::default().mass(0.5).radius(0.01);
    let flag = builder.generate(
        GeneratorDesc::cloth([2.0, 1.0], [3, 2])
            .id("flag")
            .position([0.0, 5.0, 0.0])
            .orientation([90.0, 0.0, 0.0])
            .objects(light.clone())
            .connections(ConnectionDesc::new().stiffness(500.0))
            .pin([Pick::Index(0), Pick::All])
            .part([Pick::Last, 1.into()], light.mass(5.0)),
    )?;
    let muscles = ConnectionDesc::new().muscle(slide);
    builder
        .generate(GeneratorDesc::lattice([1.0; 3], [2; 3]).connections(muscles).pin([0, 1, 0]))?;
    builder.generate(GeneratorDesc::cloud(3.0, 20).position([9.0, 0.0, 0.0]).seed(7).speed(2.0))?;
    builder.connect(rope.first(), flag.object([2, 1]).unwrap(), ConnectionDesc::new())?;
    assert_same(
        builder,
        &(SLIDE.to_owned()
            + "global { gravity { 0 0 -10 } } template object { id { heavy } mass { 5 } }
               rope { id { r } from { 1 0 0 } to { 4 0 0 } count { 4 } objects { play { slide } } stagger { 50ms } }
               cloth { id { flag } size { 2 1 } count { 3 2 } position { 0 5 0 } orientation { 90 0 0 }
                   objects { mass { 0.5 } radius { 0.01 } } connections { k { 500 } }
                   pin { 1 all } part { at { last 2 } template { heavy } } }
               lattice { size { 1 1 1 } count { 2 2 2 } connections { play { slide } } pin { 1 2 1 } }
               cloud { radius { 3 } count { 20 } position { 9 0 0 } seed { 7 } speed { 2 } }
               connection { connect { r.1 flag.3.2 } }"),
    )
}

#[test]
fn graphics_and_the_camera() -> TestResult {
    let mut builder = Scene::builder().window([800, 600]).trails(true);
    let [a, b, c] = ["a", "b", "c"].map(|id| builder.add(ObjectDesc::default().id(id)).unwrap());
    let camera = CameraDesc::new().position([1.0, 2.0, 3.0]).look_at([4.0, 5.0, 6.0]);
    builder.set_camera(camera.up([0.0, 3.0, 1.0]).orientation([7.0, 8.0, 9.0]).mount(b))?;
    for shape in [
        ShapeDesc::sphere(a).scale(2.0).color([1.0, 0.0, 0.5]).wireframe(false),
        ShapeDesc::line(b, a),
        ShapeDesc::triangle(a, c, b),
        ShapeDesc::velocity_arrow(a),
        ShapeDesc::force_arrow(c),
    ] {
        builder.add_shape(shape)?;
    }
    assert_same(
        builder.wireframe(true),
        "object { id { a } } object { id { b } } object { id { c } }
         graphics { window { 800 600 } trails { true } wireframe { true }
             camera { position { 1 2 3 } lookat { 4 5 6 } up { 0 3 1 } orientation { 7 8 9 } mount { b } }
             sphere { mount { a } scale { 2 } color { 1 0 0.5 } wireframe { false } }
             line { mount { b a } } triangle { mount { a c b } }
             vector { mount { a } } vector { mount { c } force { true } } }",
    )
}

#[test]
fn handles_give_the_indices_in_the_scene_across_batches_and_generators() -> TestResult {
    let (mut builder, mut expected) = (Scene::builder(), Vec::new());
    for n in 0..1500 {
        let desc = ObjectDesc::default().friction(f64::from(n % 20));
        if n % 700 == 0 {
            let rope =
                builder.generate(GeneratorDesc::rope([0.0; 3], [1.0; 3], 3).id(format!("r{n}")))?;
            expected.extend(rope.objects().zip(1..).map(|(it, k)| (it, format!("r{n}.{k}"))));
            assert_eq!((rope.object([3]), rope.object([0, 0])), (None, None));
        } else if n % 3 == 0 {
            expected.push((builder.add(desc.id(format!("o{n}")))?, format!("o{n}")));
        } else {
            expected.push((builder.add(desc)?, format!("#{}", expected.len() + 1)));
        }
    }
    let scene = builder.build()?;
    assert_eq!(scene.objects().len(), expected.len());
    for (handle, id) in expected {
        assert_eq!(scene.objects()[handle.index()].id(), id);
    }
    Ok(())
}

#[test]
fn a_clone_accepts_earlier_handles_and_grows_independently() -> TestResult {
    let mut base = Scene::builder().duration(Duration::ZERO);
    let a = base.add(ObjectDesc::default().id("a"))?;
    let mut clone = base.clone();
    let b = clone.add(ObjectDesc::default().id("b"))?;
    clone.connect(a, b, ConnectionDesc::new())?;
    let common = "global { duration { 0 } } object { id { a } }";
    assert_same(base, common)?;
    assert_same(
        clone,
        &format!("{common} object {{ id {{ b }} }} connection {{ connect {{ a b }} }}"),
    )
}

#[test]
fn joints() -> TestResult {
    let mut builder = Scene::builder().gravity([0.0, 0.0, -2.0]);
    let slide = add_slide(&mut builder)?;
    let mut add = |id, x| builder.add(ObjectDesc::at([x, 0.0, 0.0]).id(id).radius(0.2));
    let [a, b, c, d] = [add("a", 1.0)?, add("b", 2.0)?, add("c", 3.0)?, add("d", 4.0)?];
    let hinge = JointDesc::new(JointKind::Hinge).id("h").at([0.0; 3]).axis([0.0, 2.0, 0.0]);
    builder.join_to_world(a, hinge.limit(-10.0, 20.0).motor(-30.0).strength(50.0))?;
    builder.join(a, b, JointDesc::new(JointKind::Ball).cone(45.0).stiffness(3.0).damping(0.5))?;
    let playback =
        PlaybackDesc::new(slide).loop_count(3).ping_pong(true).speed(0.5).ease_back(true);
    let slider = JointDesc::new(JointKind::Slider).servo(playback).phase(ms(10)).strength(9.0);
    builder.join(b, c, slider)?;
    let weld = builder.join(c, d, JointDesc::new(JointKind::Weld).tolerance(1.0))?;
    assert_eq!(weld.index(), 3);
    let text = "global { gravity { 0 0 -2 } } template object { id { t } radius { 0.2 } }
        object { id { a } template { t } position { 1 0 0 } } object { id { b } template { t } position { 2 0 0 } }
        object { id { c } template { t } position { 3 0 0 } } object { id { d } template { t } position { 4 0 0 } }
        joint { id { h } connect { a } type { hinge } at { 0 0 0 } axis { 0 2 0 } limit { -10 20 }
            motor { speed { -30 } strength { 50 } } }
        joint { connect { a b } type { ball } limit { 45 } k { 3 } damp { 0.5 } }
        template joint { id { servo } type { slider } play { slide } motor { strength { 9 } } }
        joint { connect { b c } template { servo } loop { 3 } pingpong { true } speed { 0.5 } easeback { true }
            phase { 10ms } }
        joint { connect { c d } type { weld } tolerance { 1 } }";
    assert_same(builder, &format!("{SLIDE} {text}"))
}

#[test]
fn rods_pulleys_and_soft_bodies() -> TestResult {
    let mut builder = Scene::builder().gravity([0.0, 0.0, -2.0]);
    let a = builder.add(ObjectDesc::default().id("a").radius(0.2))?;
    let b = builder.add(ObjectDesc::at([1.0, 0.0, 0.0]).id("b").radius(0.2))?;
    builder.connect(a, b, ConnectionDesc::new().rigid(true).first_anchor([0.2, 0.0, 0.0]))?;
    let string = ConnectionDesc::new().rope(true).second_anchor([0.0, 0.0, 0.2]);
    builder.connect(a, b, string.over([0.0, 0.0, 2.0]).over([1.0, 0.0, 2.0]))?;
    let cloth = GeneratorDesc::cloth([1.0, 1.0], [3, 3]).position([5.0, 0.0, 0.0]);
    builder.generate(cloth.mass(0.3).thickness(0.02).pin([0, 0]))?;
    assert_same(
        builder,
        "global { gravity { 0 0 -2 } }
         object { id { a } radius { 0.2 } } object { id { b } radius { 0.2 } position { 1 0 0 } }
         connection { connect { a b } rigid { true } from { 0.2 0 0 } }
         connection { connect { a b } rope { true } to { 0 0 0.2 } over { 0 0 2 } over { 1 0 2 } }
         cloth { position { 5 0 0 } size { 1 1 } count { 3 3 } mass { 0.3 } thickness { 0.02 } pin { 1 1 } }",
    )
}
