//! Newton's gravity and its flags.

use std::f64::consts::TAU;

use motile_physics::{DVec3, Object, World};

use crate::support::*;

#[test]
fn eccentric_orbit_keeps_its_energy_for_a_thousand_turns() -> Outcome {
    // With a = 1 and G·M = 1 a turn takes 2π. The eccentricity is 0.9.
    let mut builder = World::builder().gravitational_constant(1.0);
    builder.add(Object::at(ORIGIN).gravity_source(true).fixed(true))?;
    builder.add(Object::at([1.9, 0.0, 0.0]).velocity([0.0, (0.1f64 / 1.9).sqrt(), 0.0]))?;
    let mut world = builder.build()?;
    compare("orbit, energy at the start", -0.5, energy(&world), 1e-15);
    let error = |world: &World| (energy(world) / -0.5 - 1.0).abs();
    let early = worst(&mut world, 10.0 * TAU, 20_011, error)?;
    world.advance_to(seconds(990.0 * TAU))?;
    let late = worst(&mut world, 1000.0 * TAU, 20_011, error)?;
    compare("orbit of e = 0.9, worst energy in turns 1 to 10", 0.0, early, 1e-3);
    compare("orbit of e = 0.9, worst energy in turns 991 to 1,000", 0.0, late, 1e-3);
    compare("orbit of e = 0.9, energy after 1,000 turns", -0.5, energy(&world), 1e-5);
    Ok(())
}

#[test]
fn earth_goes_round_in_a_year_of_few_steps() -> Outcome {
    let (sun, distance) = (1.989e30, 1.496e11f64);
    let speed = (6.6743e-11 * sun / distance).sqrt();
    let mut builder = World::builder();
    builder.add(Object::at(ORIGIN).mass(sun).radius(7e8).gravity_source(true))?;
    // Its contact with anything would need steps of a millisecond, but there is none.
    let probe =
        builder.add(Object::at([distance, 0.0, 0.0]).velocity([0.0, speed, 0.0]).radius(1.0))?;
    let world = run(builder, TAU * distance / speed)?;
    compare(
        "a year's orbit, miss",
        0.0,
        (position(&world, probe) / distance).distance(DVec3::X),
        1e-3,
    );
    assert!(world.steps() < 1000, "{}", world.steps());
    Ok(())
}

#[test]
fn flags_say_who_pulls_and_who_is_pulled() -> Outcome {
    for flags in 0..16 {
        let [source_a, recipient_a, source_b, recipient_b] =
            [1, 2, 4, 8].map(|bit| flags & bit != 0);
        let mut builder = on_earth().gravitational_constant(2.0);
        let a =
            Object::at(ORIGIN).mass(3.0).gravity_source(source_a).gravity_recipient(recipient_a);
        let b = Object::at([2.0, 0.0, 0.0]).mass(4.0).gravity_source(source_b);
        let (a, b) = (builder.add(a)?, builder.add(b.gravity_recipient(recipient_b))?);
        let world = builder.build()?;
        let force = |pull: f64, mass: f64, pulled: bool, recipient: bool| {
            DVec3::new(pull * f64::from(pulled), 0.0, -G * mass) * f64::from(recipient)
        };
        assert_eq!(world.net_force(a)?, force(6.0, 3.0, source_b, recipient_a));
        assert_eq!(world.net_force(b)?, force(-6.0, 4.0, source_a, recipient_b));
    }
    Ok(())
}

#[test]
fn points_in_one_place_do_not_attract() -> Outcome {
    let mut builder = World::builder().gravitational_constant(1.0);
    let id = builder.add(Object::at(ORIGIN).gravity_source(true))?;
    builder.add(Object::at(ORIGIN).gravity_source(true))?;
    let world = run(builder, 10.0)?;
    assert_eq!((position(&world, id), energy(&world)), (ORIGIN, 0.0));
    Ok(())
}

#[test]
fn point_falls_through_a_sphere_and_keeps_its_energy() -> Outcome {
    let mut builder = World::builder().gravitational_constant(1.0);
    builder.add(Object::at(ORIGIN).radius(1.0).gravity_source(true).fixed(true))?;
    let point = builder.add(Object::at([2.0, 0.0, 0.0]))?;
    let mut world = builder.build()?;
    let far_side = worst(&mut world, 10.0, 1000, |world| -position(world, point).x)?;
    compare("fall through a sphere, far side", 2.0, far_side, 1e-3);
    compare("fall through a sphere, energy", 0.0, energy_error(&mut world, 200.0, 1000)?, 1e-3);
    Ok(())
}
