//! Invalid values and impossible worlds give typed errors.

use std::time::Duration;

use motile_physics::{
    Connection, DVec3, Error, Joint, JointKind, Object, Part, Plane, RestLength, SoftBody, State,
    World,
};
use proptest::prelude::*;

use crate::support::*;

#[track_caller]
fn property<T: std::fmt::Debug>(result: TestResult<T>) -> &'static str {
    match result {
        Err(Error::InvalidValue { property, .. }) => property,
        other => panic!("expected an invalid value, got {other:?}"),
    }
}

#[test]
fn each_invalid_value_is_named_and_changes_nothing() -> TestResult {
    let (mut builder, nan) = (World::builder(), [0.0, f64::NAN, 0.0]);
    let object = || Object::at(ORIGIN);
    for (name, invalid) in [
        ("position", Object::at(nan)),
        ("velocity", object().velocity([f64::INFINITY; 3])),
        ("orientation", object().orientation(nan)),
        ("spin", object().spin(nan)),
        ("force", object().force(nan)),
        ("mass", object().mass(0.0)),
        ("radius", object().radius(-1.0)),
        ("stiffness", object().stiffness(-1.0)),
        ("damping", object().damping(f64::NAN)),
        ("tolerance", object().tolerance(-1.0)),
        ("friction", object().friction(-1.0)),
    ] {
        assert_eq!(property(builder.add(invalid)), name);
    }
    let (a, b) = (builder.add(object())?, builder.add(object())?);
    assert_eq!(a.index(), 0);
    let connection = || Connection::between(a, b);
    for (name, invalid) in [
        ("length", connection().length(-1.0)),
        ("length", connection().muscle(|_| RestLength::new(-1.0, 0.0))),
        ("stiffness", connection().stiffness(f64::INFINITY)),
        ("yield_force", connection().yield_force(f64::NAN)),
        ("hardening", connection().hardening(1.0)),
    ] {
        assert_eq!(property(builder.connect(invalid)), name);
    }
    assert_eq!(builder.connect(Connection::between(a, a)), Err(Error::SelfConnection(a)));
    let both = connection().yield_force(1.0).muscle(|_| RestLength::new(1.0, 0.0));
    assert!(matches!(builder.connect(both), Err(Error::Conflict { .. })));
    assert_eq!(property(builder.add_plane(Plane::at(ORIGIN).up(ORIGIN))), "up");
    assert_eq!(property(builder.clone().air(-1.0).build()), "air");
    assert_eq!(property(builder.clone().max_step(Duration::ZERO).build()), "max_step");
    assert_eq!(builder.build()?.connections().len(), 0);

    let unknown = Error::Unknown(Part::Object(a));
    assert_eq!(World::builder().connect(connection()), Err(unknown.clone()));
    assert_eq!(World::builder().build()?.state(a), Err(unknown));
    Ok(())
}

#[test]
fn advancing_to_the_past_is_rejected() -> TestResult {
    let mut world = run(on_earth(), 2.0)?;
    assert!(matches!(world.advance_to(seconds(1.0)), Err(Error::Backward { .. })));
    world.advance_to(seconds(3.0))
}

#[test]
fn invalid_path_stops_the_world_at_its_last_valid_state() -> TestResult {
    let mut builder = on_earth();
    let path = |time| State::at([0.0, 0.0, if time < seconds(1.0) { 1.0 } else { f64::NAN }]);
    let hook = builder.add(Object::driven(path))?;
    let load = builder.add(Object::at(ORIGIN))?;
    builder.connect(Connection::between(hook, load))?;
    let mut world = builder.build()?;
    let error = world.advance_to(seconds(2.0)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the position of object 0 must be a number within ±1e60, not NaN"
    );
    assert!((0.99..1.0).contains(&world.time().as_secs_f64()) && energy(&world).is_finite());
    assert_eq!(world.advance_to(seconds(3.0)).unwrap_err().to_string(), error.to_string());
    Ok(())
}

fn extreme() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![0.0, -0.0, 1e-60, 1e-9, 0.3, 1.0, 1.0, 50.0, 1e9, 1e60])
}

fn positive_extreme() -> impl Strategy<Value = f64> {
    extreme().prop_map(|value| value.max(1e-30))
}

/// Builds a world from these values, unless the builder rejects them.
fn world_of(settings: [f64; 6], objects: &[[f64; 8]]) -> Result<World, Error> {
    let [gravity, constant, air, length, stiffness, damping] = settings;
    let mut builder =
        World::builder().gravity([0.0, 0.0, -gravity]).gravitational_constant(constant).air(air);
    builder.add_plane(floor())?;
    let mut ids = Vec::new();
    for &[x, speed, mass, radius, stiffness, damping, friction, tolerance] in objects {
        let object = Object::at([x, 0.0, radius]).velocity([-speed, 0.0, 0.0]).spin([speed; 3]);
        let object = object.mass(mass.max(1e-60)).radius(radius).gravity_source(true);
        ids.push(builder.add(
            object.stiffness(stiffness).damping(damping).friction(friction).tolerance(tolerance),
        )?);
    }
    builder.connect(
        Connection::between(ids[0], ids[1]).length(length).stiffness(stiffness).damping(damping),
    )?;
    builder.build()
}

/// A cloth, a rope and a lattice on a floor, and a ball with a joint and a rod.
fn linked_world_of(
    [gravity, size, mass, thickness, speed, radius, load, strength]: [f64; 8],
    kind: usize,
) -> Result<World, Error> {
    let mut builder = World::builder().gravity([0.0, 0.0, -gravity]);
    builder.add_plane(floor())?;
    let counts = [[4, 1, 1], [3, 3, 1], [2, 2, 2]][kind % 3];
    let soft =
        SoftBody::lattice(DVec3::ZERO, DVec3::AXES.map(|axis| axis * size), counts).mass(mass);
    let soft =
        builder.add_soft_body(if thickness == 1.0 { soft } else { soft.thickness(thickness) })?;
    let node = builder.nodes(soft)?[1];
    let ball =
        Object::at([size, 0.0, radius]).radius(radius).mass(load).velocity([-speed, 0.0, -speed]);
    let ball = builder.add(ball)?;
    builder.connect(Connection::between(node, ball).rope(true).tolerance(strength))?;
    let joint =
        Joint::to_world([JointKind::Hinge, JointKind::Slider][kind / 3], ball).at([0.0, size, 0.0]);
    builder.join(
        joint.axis([1.0; 3]).motor(speed).strength(strength).limit(-size, size).damping(thickness),
    )?;
    builder.build()
}

#[test]
fn world_with_ordinary_values_runs() -> TestResult {
    assert!(linked_world_of([1.0; 8], 1)?.advance_toward(Duration::MAX, 30)? > Duration::ZERO);
    let mut world = world_of([1.0; 6], &[[0.3; 8], [50.0; 8]])?;
    _ = world.advance_toward(Duration::MAX, 300)?;
    assert!(world.time() > Duration::ZERO);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default()
    })]

    #[test]
    fn extreme_links_stop_with_an_error_or_stay_finite(values in prop::array::uniform8(positive_extreme()), kind in 0..6_usize) {
        if let Ok(mut world) = linked_world_of(values, kind) {
            let _stopped = world.advance_toward(Duration::MAX, 30);
            for (_, state) in world.states() {
                prop_assert!(state.position().is_finite() && state.quaternion().is_finite());
            }
        }
    }

    #[test]
    fn extreme_worlds_stop_with_an_error_or_stay_finite(
        settings in prop::array::uniform6(extreme()),
        objects in prop::collection::vec(prop::array::uniform8(extreme()), 2..5),
    ) {
        if let Ok(mut world) = world_of(settings, &objects) {
            let _stopped = world.advance_toward(Duration::MAX, 300);
            for (_, state) in world.states() {
                prop_assert!(state.position().is_finite() && state.quaternion().is_finite());
            }
        }
    }
}

#[test]
fn too_many_overlapping_pairs_are_rejected() {
    let heap = |count| {
        let mut builder = with_spring_contacts();
        (0..count).for_each(|_| _ = builder.add(Object::at([0.0; 3]).radius(1.0)).unwrap());
        builder.build().map(drop)
    };
    // n·(n − 1)/2 is 1,151,403 for 1,518, and 1,152,921 for 1,519.
    assert_eq!(heap(1518), Ok(()));
    assert!(matches!(heap(1519), Err(Error::Crowded { most: 1_151_900, .. })));
}
