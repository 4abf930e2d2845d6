//! Ropes, yielding connections and muscles.

use motile_physics::{
    Builder, Connection, ConnectionId, EventKind, Object, ObjectId, RestLength, World,
};

use crate::support::*;

/// A bob of 1 kg that leaves x = 1 at `speed`, tied to the origin at 10,000 N/m.
fn tethered(
    speed: f64,
    shape: impl Fn(Connection) -> Connection,
) -> Outcome<(Builder, ObjectId, ConnectionId)> {
    let mut builder = World::builder();
    let wall = builder.add(Object::at(ORIGIN).fixed(true))?;
    let bob = builder.add(Object::at([1.0, 0.0, 0.0]).velocity([speed, 0.0, 0.0]))?;
    let link = builder.connect(shape(Connection::between(wall, bob).stiffness(1e4)))?;
    Ok((builder, bob, link))
}

#[test]
fn rope_only_pulls() -> Outcome {
    let (builder, bob, rope) = tethered(1.0, |link| link.length(1.0137).rope(true).damping(60.0))?;
    let mut world = builder.build()?;
    assert_eq!(world.potential_energy(), 0.0);
    assert_eq!(worst(&mut world, 0.5, 1000, |world| -world.tension(rope).unwrap())?, 0.0);
    let rebound = -crate::collisions::restitution(0.3);
    compare("rope, rebound", rebound, velocity(&world, bob).x, 2e-3);
    Ok(())
}

#[test]
fn spring_breaks_when_pushed_too() -> Outcome {
    let (builder, bob, link) = tethered(-1.0, |link| link.tolerance(60.0))?;
    let world = run(builder, 0.1)?;
    assert_eq!(kinds(&world), [EventKind::Break(link)]);
    compare("crushed spring, speed left", -0.8, velocity(&world, bob).x, 2e-3);
    Ok(())
}

#[test]
fn overloaded_spring_breaks_at_time_zero() -> Outcome {
    let (builder, bob, link) = tethered(0.0, |link| link.length(0.5).tolerance(60.0))?;
    let mut world = run(builder, 0.0)?;
    assert_eq!(kinds(&world), [EventKind::Break(link)]);
    world.advance_to(seconds(1.0))?;
    assert_eq!((position(&world, bob).x, world.potential_energy()), (1.0, 0.0));
    Ok(())
}

#[test]
fn yielding_connection_stays_bent() -> Outcome {
    for sign in [1.0, -1.0] {
        // Of 8 J, the spring holds 100²/2k = 0.5 J. The rest is spent at 100 N.
        let (builder, _, link) = tethered(4.0 * sign, |link| link.yield_force(100.0))?;
        let mut world = builder.build()?;
        let peak = worst(&mut world, 1.0, 1000, |world| world.tension(link).unwrap().abs())?;
        compare("yielding, peak force", 100.0, peak, 1e-9);
        compare("yielding, rest length", 1.0 + 0.075 * sign, world.rest_length(link)?, 1e-4);
        compare("yielding, energy left", 0.5, energy(&world), 2e-3);
    }
    Ok(())
}

#[test]
fn hardening_connection_bends_and_then_breaks() -> Outcome {
    let shape = |link: Connection| link.yield_force(100.0).hardening(0.1).tolerance(130.0);
    let (builder, bob, link) = tethered(4.0, shape)?;
    let world = run(builder, 1.0)?;
    assert_eq!(kinds(&world), [EventKind::Break(link)]);
    // From 100 to 130 N takes 0.03 m at a tenth of the stiffness.
    let speed = (2.0f64 * (8.0 - 0.5 - 115.0 * 0.03)).sqrt();
    compare("hardening, speed left", speed, velocity(&world, bob).x, 3e-3);
    Ok(())
}

#[test]
fn muscle_drives_a_forced_oscillation() -> Outcome {
    let (builder, bob, _) = tethered(0.0, |link| {
        link.stiffness(100.0).damping(8.0).muscle(|time| {
            let (sin, cos) = (6.0 * time.as_secs_f64()).sin_cos();
            RestLength::new(1.0 + 0.1 * sin, 0.6 * cos)
        })
    })?;
    // The response is (k + icω)/(k − mω² + icω) = (100 + 48i)/(64 + 48i) = 1.36 − 0.27i.
    let expected = 1.0 + 0.1 * (1.36 * 30f64.sin() - 0.27 * 30f64.cos());
    compare("muscle, position", expected, position(&run(builder, 5.0)?, bob).x, 1e-4);
    Ok(())
}

#[test]
fn double_pendulum_keeps_its_energy() -> Outcome {
    let mut builder = on_earth();
    let mut last = builder.add(Object::at([0.0, 0.0, 3.0]).fixed(true))?;
    for x in [1.0, 2.0] {
        let bob = builder.add(Object::at([x, 0.0, 3.0]))?;
        builder.connect(Connection::between(last, bob).stiffness(1e5))?;
        last = bob;
    }
    let error = energy_error(&mut builder.build()?, 60.0, 600)?;
    compare("double pendulum for a minute, worst energy", 0.0, error, 1e-4);
    Ok(())
}
