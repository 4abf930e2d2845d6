//! `SceneBuilder` refuses invalid input with a typed error, and a refused call changes nothing.

use crate::support::ms;
use motile_scene::{
    AnimationDesc, AnimationHandle, BuildError, CameraDesc, Collider, ConnectionDesc, Easing,
    GeneratorDesc, JointDesc, JointKind, Node, ObjectDesc, ObjectHandle, Path, Pick, PlaneDesc,
    PlaybackDesc, Scene, SceneBuilder, ShapeDesc, Timeline,
};
use std::time::Duration;

/// A builder with two objects 1 m apart, `a` and `b`, and an animation that reduces x by 2.
#[derive(Clone)]
struct Fixture {
    builder: SceneBuilder,
    a: ObjectHandle,
    b: ObjectHandle,
    shrink: AnimationHandle,
}

fn move_x(x: f32) -> Node {
    Node::move_by([x, 0.0, 0.0], ms(1000), Easing::Linear)
}

fn object() -> ObjectDesc {
    ObjectDesc::default()
}

fn rope() -> GeneratorDesc {
    GeneratorDesc::rope([0.0; 3], [2.0, 0.0, 0.0], 3)
}

impl Fixture {
    fn new() -> Self {
        let mut builder = Scene::builder();
        let shrink =
            builder.add_animation(AnimationDesc::new("shrink").node(move_x(-2.0))).unwrap();
        let a = builder.add(object().id("a")).unwrap();
        let b = builder.add(ObjectDesc::at([1.0, 0.0, 0.0]).id("b")).unwrap();
        Self { builder, a, b, shrink }
    }

    /// Adds one of everything, so that any state left over from a refused call shows in the scene.
    fn finish(mut self) -> Scene {
        self.builder.add_animation(AnimationDesc::new("new").node(move_x(1.0))).unwrap();
        self.builder.add(object().id("new")).unwrap();
        self.builder.add(object()).unwrap();
        self.builder.generate(rope()).unwrap();
        self.builder.connect(self.a, self.b, ConnectionDesc::new().id("new")).unwrap();
        self.builder.join(self.a, self.b, JointDesc::new(JointKind::Ball).id("new")).unwrap();
        self.builder.build().unwrap()
    }

    #[track_caller]
    fn assert_refused<T>(
        &self,
        message: &str,
        call: impl FnOnce(&mut SceneBuilder) -> Result<T, BuildError>,
    ) {
        let mut changed = self.clone();
        let error = call(&mut changed.builder).err().expect(message);
        assert!(error.to_string().contains(message), "no {message:?} in {error}");
        assert_eq!(changed.finish(), self.clone().finish(), "after {error}");
    }
}

#[test]
fn invalid_objects() {
    let fixture = Fixture::new();
    let play = PlaybackDesc::new(fixture.shrink);
    for (desc, message) in [
        (object().mass(-1.0), "`mass` must be a number above 0, from 1e-60 to 1e60, not -1.0"),
        (ObjectDesc::at([0.0, f64::NAN, 0.0]), "`position`"),
        (object().stiffness(f64::from_bits(u64::MAX)), "`stiffness`"),
        (object().color([2.0, 0.0, 0.0]), "`color`"),
        (object().id(""), "1 to 1000 bytes"),
        (object().id("a\x1b"), "`a\\u{1b}` must have"),
        (object().id("é".repeat(501)), "1 to 1000 bytes"),
        (object().id("a"), "the object id `a` is used twice"),
        (object().id("new").play(play.clone().seek_label("top")), "no label `top`"),
        (object().play(play.clone().seek(ms(1001))), "lasts only 1s"),
        (object().play(play.clone().delay(Duration::MAX)), "`delay`"),
        (object().play(play).trail(fixture.a, None), "cannot `play`"),
    ] {
        fixture.assert_refused(message, |builder| builder.add(desc));
    }
}

#[test]
fn invalid_shapes_and_contacts() {
    let fixture = Fixture::new();
    let cube = |edge| object().shape(Collider::cuboid([edge; 3]).unwrap());
    let mesh = Collider::mesh([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]]).unwrap();
    for (desc, message) in [
        (object().bounce(1.5), "`bounce` must be a number from 0 to 1"),
        (object().rolling(-1.0), "`rolling`"),
        (object().density(1.0), "`density` needs a shape"),
        (object().hollow(true), "`hollow` needs a shape"),
        (cube(1.0).density(0.0), "`density`"),
        (cube(1e30).density(1.0), "gives a mass of 1.0e90 kg"),
        (cube(1.0).piece_colors([None]), "one entry for each piece"),
        (object().shape(mesh.clone()), "must be fixed"),
        (object().shape(mesh).fixed(true).density(1.0), "has a volume"),
    ] {
        fixture.assert_refused(message, |builder| builder.add(desc));
    }
    fixture
        .assert_refused("`bounce`", |builder| builder.add_plane(PlaneDesc::default().bounce(2.0)));
    assert!(Scene::builder().bounce(2.0).build().unwrap_err().to_string().contains("`bounce`"));
}

#[test]
fn an_id_cannot_be_the_automatic_id_of_another_object() {
    let mut builder = Scene::builder();
    builder.add(object()).unwrap();
    assert!(matches!(
        builder.add(object().id("#1")),
        Err(BuildError::ReservedId { number: 1, .. })
    ));
    builder.add(object().id("#3")).unwrap();
    assert!(matches!(builder.add(object()), Err(BuildError::ReservedId { number: 3, .. })));
    builder.add(object().id("#2")).unwrap();
    builder.add(object().id("#01")).unwrap();
}

#[test]
fn invalid_connections() {
    let fixture = Fixture::new();
    let (a, b, new) = (fixture.a, fixture.b, ConnectionDesc::new);
    fixture.assert_refused("to itself", |builder| builder.connect(a, a, new()));
    for (desc, message) in [
        (new().length(-1.0), "`length`"),
        (new().hardening(1.0), "`hardening`"),
        (new().phase(Duration::MAX), "`phase`"),
        (new().length(3.0).muscle(fixture.shrink).yield_force(1.0), "cannot yield"),
        (new().id("new").muscle(fixture.shrink), "below 0"),
        (new().muscle(PlaybackDesc::new(fixture.shrink).delay(ms(1))), "not apply to a muscle"),
        (new().rigid(true).stiffness(1.0), "`rigid` and `stiffness`"),
        (new().rigid(true).rope(true), "`rigid` and `rope`"),
        (new().rigid(true).yield_force(1.0), "`rigid` and `yield_force`"),
        (new().over([0.0; 3]), "only a rope"),
        ((0..33).fold(new().rope(true), |it, _| it.over([0.0; 3])), "at most 32"),
        (new().second_anchor([f64::NAN; 3]), "`second_anchor`"),
    ] {
        fixture.assert_refused(message, |builder| builder.connect(a, b, desc));
    }
}

#[test]
fn invalid_joints() {
    let mut fixture = Fixture::new();
    let turn = AnimationDesc::new("turn").node(Node::rotate_by([90.0; 3], ms(1), Easing::Linear));
    let turn = fixture.builder.add_animation(turn).unwrap();
    let (a, b, new) = (fixture.a, fixture.b, JointDesc::new);
    let hinge = || new(JointKind::Hinge).id("new");
    fixture.assert_refused("to itself", |builder| builder.join(a, a, hinge()));
    let foreign = Fixture::new().a;
    fixture.assert_refused("a handle", |builder| builder.join_to_world(foreign, hinge()));
    for (desc, message) in [
        (hinge().axis([0.0; 3]), "needs a direction"),
        (hinge().at([f64::NAN; 3]), "`at`"),
        (hinge().limit(1.0, -1.0), "above the most"),
        (hinge().limit(1.0, 2.0), "leaves out the start"),
        (hinge().limit(f64::NAN, 2.0), "`limit`"),
        (hinge().cone(10.0), "`cone` does not apply to a hinge"),
        (hinge().strength(1.0), "needs a motor or a servo"),
        (hinge().motor(1.0).servo(fixture.shrink), "`motor` and `servo`"),
        (hinge().servo(turn), "only rotates"),
        (hinge().servo(PlaybackDesc::new(fixture.shrink).delay(ms(1))), "not apply to a servo"),
        (new(JointKind::Ball).cone(200.0), "up to 180"),
        (new(JointKind::Ball).limit(0.0, 1.0), "does not apply to a ball joint"),
        (new(JointKind::Weld).motor(1.0), "does not apply to a weld"),
        (new(JointKind::Weld).stiffness(1.0), "does not apply to a weld"),
    ] {
        fixture.assert_refused(message, |builder| builder.join(a, b, desc));
    }
}

#[test]
fn invalid_masses_and_routes_of_generators() {
    let fixture = Fixture::new();
    for (desc, message) in [
        (rope().mass(1.0).objects(object().mass(1.0)), "the total `mass` is given"),
        (rope().mass(1e-60), "for each object"),
        (rope().thickness(-1.0), "`thickness`"),
        (GeneratorDesc::cloud(1.0, 2).thickness(1.0), "does not apply to a cloud"),
        (rope().connections(ConnectionDesc::new().over([0.0; 3])), "`over` does not apply"),
    ] {
        fixture.assert_refused(message, |builder| builder.generate(desc));
    }
}

#[test]
fn a_muscle_is_checked_from_its_own_length_until_a_node_is_absolute() {
    let (to, zero) = ([3.0, 0.0, 0.0], Duration::ZERO);
    for (first, is_valid) in [
        (Node::move_to(to, zero, Easing::Linear), true),
        (Node::follow(Path::to([to]), zero, Easing::Linear).at_speed(1.0), true),
        (Node::retarget(to, None, ms(10)), true),
        (Node::move_by([1.5, 0.0, 0.0], zero, Easing::Linear), true),
        (Node::move_to([1.5, 0.0, 0.0], zero, Easing::Linear), false),
        (Node::follow(Path::to([to]).closed(), zero, Easing::Linear), false),
    ] {
        let Fixture { mut builder, a, b, shrink } = Fixture::new();
        let animation = AnimationDesc::new("both").node(first.clone()).append(shrink);
        let muscle = ConnectionDesc::new().muscle(builder.add_animation(animation).unwrap());
        assert_eq!(builder.connect(a, b, muscle).is_ok(), is_valid, "{first:?}");
    }
}

#[test]
fn invalid_animations() {
    let fixture = Fixture::new();
    let new = || AnimationDesc::new("new");
    let nested_event = Timeline::from_nodes([move_x(1.0), Node::event("")]).unwrap();
    for (desc, message) in [
        (new(), "no nodes"),
        (AnimationDesc::new("shrink").node(move_x(1.0)), "used twice"),
        (new().node(move_x(f32::NAN)), "cannot take this node"),
        (new().node(move_x(1e30)).node(move_x(1e30)), "cannot take this node"),
        (new().node(Node::wait(Duration::MAX)), "584 years"),
        (new().node(Node::event("a\nb")), "control character"),
        (new().node(Node::nest(nested_event)), "1 to 1000 bytes"),
    ] {
        fixture.assert_refused(message, |builder| builder.add_animation(desc));
    }
}

#[test]
fn invalid_generators() {
    let mut fixture = Fixture::new();
    fixture.builder.add(object().id("r.3")).unwrap();
    let playing = object().play(fixture.shrink);
    for (desc, message) in [
        (GeneratorDesc::rope([0.0; 3], [1.0; 3], 1), "2 objects or more"),
        (GeneratorDesc::cloth([1.0, 1.0], [0, 2]).pin([Pick::Last; 2]), "`count`"),
        (GeneratorDesc::cloth([-1.0, 1.0], [2, 2]), "`size`"),
        (GeneratorDesc::cloud(1.0, 99).objects(object().radius(0.5)), "too crowded"),
        (GeneratorDesc::lattice([1e30; 3], [2; 3]).position([1e30; 3]), "beyond ±1e30"),
        (rope().id("x".repeat(101)), "1 to 100 bytes"),
        (rope().id("r"), "`r.3` is used twice"),
        (rope().seed(1), "`seed` does not apply"),
        (rope().orientation([1.0; 3]), "`orientation` does not apply"),
        (GeneratorDesc::cloud(1.0, 1).connections(ConnectionDesc::new()), "not apply to a cloud"),
        (rope().objects(object().id("x")), "`id` does not apply"),
        (rope().part([0], ObjectDesc::at([1.0; 3])), "`position` does not apply"),
        (rope().part([0], object().mass(0.0)), "`mass`"),
        (rope().pin([3]), "no index 3"),
        (rope().pin([0, 0, 0, 0]), "one pick for each axis"),
        ((0..100).fold(rope(), |rope, _| rope.pin([Pick::All])), "over 32 times"),
        (rope().stagger(ms(1)), "objects that play"),
        (
            rope()
                .objects(playing)
                .stagger(ms(1))
                .connections(ConnectionDesc::new().muscle(fixture.shrink)),
            "below 0",
        ),
    ] {
        fixture.assert_refused(message, |builder| builder.generate(desc));
    }
}

#[test]
fn invalid_planes_shapes_and_cameras() {
    let fixture = Fixture::new();
    let (a, b) = (fixture.a, fixture.b);
    fixture.assert_refused("a direction", |it| it.add_plane(PlaneDesc::default().up([0.0; 3])));
    fixture.assert_refused("mounted twice", |it| it.add_shape(ShapeDesc::triangle(a, b, a)));
    fixture.assert_refused("`scale`", |it| it.add_shape(ShapeDesc::sphere(a).scale(0.0)));
    let camera = CameraDesc::new().position([0.0, 0.0, 1.0]);
    fixture.assert_refused("its own position", |it| {
        it.set_camera(camera.clone().look_at([0.0, 0.0, 1.0]))
    });
    fixture.assert_refused("line of sight", |it| {
        it.set_camera(camera.look_at([0.0; 3]).up([0.0, 0.0, 2.0]))
    });
}

#[test]
fn handles_from_another_builder_or_to_missing_objects() {
    let (fixture, other) = (Fixture::new(), Fixture::new());
    let message = "a handle refers to nothing";
    for bad in
        [other.b, fixture.builder.object_handle(2), fixture.builder.object_handle(usize::MAX)]
    {
        fixture.assert_refused(message, |it| it.connect(fixture.a, bad, ConnectionDesc::new()));
        fixture.assert_refused(message, |it| it.add_shape(ShapeDesc::sphere(bad)));
        fixture.assert_refused(message, |it| it.set_camera(CameraDesc::new().mount(bad)));
    }
    for desc in [object().attach(other.a), object().play(other.shrink)] {
        fixture.assert_refused(message, |it| it.add(desc.clone()));
        fixture.assert_refused(message, |it| it.generate(rope().part([0], desc)));
    }
    let muscle = ConnectionDesc::new().muscle(other.shrink);
    fixture.assert_refused(message, |it| it.connect(fixture.a, fixture.b, muscle.clone()));
    fixture.assert_refused(message, |it| it.generate(rope().connections(muscle)));
    fixture.assert_refused(message, |it| {
        it.add_animation(AnimationDesc::new("new").append(other.shrink))
    });
}

#[test]
fn limits_are_checked_before_memory_is_allocated() {
    let mut fixture = Fixture::new();
    let hinge = Node::hinge([0.0; 3], [0.0, 0.0, 1.0], 1.0, ms(1), Easing::Linear);
    let hinges =
        fixture.builder.add_animation(AnimationDesc::new("hinges").nodes(vec![hinge; 100]));
    let hinges = hinges.unwrap();
    for (desc, message) in [
        (GeneratorDesc::cloud(1.0, 4_999_999), "at most 5000000 objects"),
        (GeneratorDesc::lattice([1.0; 3], [5_000_000; 3]), "at most 5000000 objects"),
        (GeneratorDesc::lattice([1.0; 3], [132; 3]), "at most 20000000 connections"),
        (GeneratorDesc::cloud(1.0, 4_000_000).objects(object().play(hinges)), "2048 MiB"),
    ] {
        fixture.assert_refused(message, |builder| builder.generate(desc.clone()));
        assert!(fixture.builder.generate(desc).is_err());
    }
    // The refused calls have used none of the copy budget.
    fixture.builder.add(object().play(hinges)).unwrap();

    (0..10_000).for_each(|_| _ = fixture.builder.add_plane(PlaneDesc::default()).unwrap());
    fixture.assert_refused("at most 10000 planes", |it| it.add_plane(PlaneDesc::default()));
}

#[test]
fn build_checks_the_settings() {
    let new = Scene::builder;
    for (builder, expected) in [
        (new().gravity([f64::NAN; 3]), "gravity"),
        (new().air(-1.0), "air"),
        (new().max_step(Duration::ZERO), "max_step"),
        (new().duration(Duration::MAX), "duration"),
        (new().gravitational_constant(f64::INFINITY), "gravitational_constant"),
        (new().gravity_accuracy(0.02), "gravity_accuracy"),
        (new().window([640, 0]), "window"),
    ] {
        let error = builder.build().unwrap_err();
        assert!(matches!(error, BuildError::InvalidValue { property, .. } if property == expected));
    }
}

#[test]
fn build_checks_groups_and_leaders() {
    // Object `n` is attached to object `parents[n]`. One more object comes last, and is fixed.
    let build = |parents: &[usize]| {
        let mut builder = Scene::builder();
        for &parent in parents {
            builder.add(object().attach(builder.object_handle(parent)))?;
        }
        builder.add(object().fixed(true))?;
        builder.build().map(drop)
    };
    assert_eq!(build(&[0]), Err(BuildError::GroupCycle("#1".into())));
    assert_eq!(build(&[1, 2, 0]), Err(BuildError::GroupCycle("#2".into())));
    assert_eq!(build(&[1, 3]), Err(BuildError::InvalidHandle));
    assert_eq!(build(&Vec::from_iter(1..=16)), Ok(()));
    assert_eq!(build(&Vec::from_iter(1..=17)), Err(BuildError::GroupsTooDeep));
    assert_eq!(build(&Vec::from_iter((1..40).chain([0]))), Err(BuildError::GroupsTooDeep));

    let fixture = Fixture::new();
    for (desc, expected) in [
        (object().attach(fixture.a), BuildError::GroupIsFree("a".into())),
        (object().trail(fixture.a, 1.0), BuildError::LeaderHasNoPath("a".into())),
    ] {
        let mut builder = fixture.builder.clone();
        builder.add(desc).unwrap();
        assert_eq!(builder.build(), Err(expected));
    }
}

#[test]
fn build_checks_connection_ids_against_generated_ones() {
    let Fixture { mut builder, a, b, .. } = Fixture::new();
    builder.generate(rope().id("r")).unwrap();
    builder.connect(a, b, ConnectionDesc::new().id("r:1-3")).unwrap();
    assert!(builder.clone().build().is_ok());
    builder.connect(a, b, ConnectionDesc::new().id("r:2-3")).unwrap();
    assert!(matches!(builder.build(), Err(BuildError::DuplicateId { existing: 1, .. })));
}
