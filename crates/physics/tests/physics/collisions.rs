//! Bounces, and the ways in which a contact can fail.

use motile_physics::{Connection, DVec3, EventKind, Object, Plane, World};

use crate::support::*;

/// For a contact that only pushes: it ends when the force is zero, at ωt = 2·acos ζ / √(1 − ζ²).
pub fn restitution(ratio: f64) -> f64 {
    (-2.0 * ratio * ratio.acos() / (1.0 - ratio * ratio).sqrt()).exp()
}

#[test]
fn restitution_follows_the_closed_form_with_mean_parameters() -> Outcome {
    for ratio in [0.05, 0.2, 0.5, 0.9] {
        // The reduced mass is 0.75 and the mean stiffness 30,000.
        let damping = 2.0 * ratio * (0.75f64 * 30_000.0).sqrt();
        let mut builder = World::builder();
        let light = ball([-0.3, 0.0, 0.0]).velocity([2.0, 0.0, 0.0]);
        let a = builder.add(light.stiffness(10_000.0).damping(2.0 * damping))?;
        let b = builder.add(ball(ORIGIN).mass(3.0).stiffness(50_000.0).damping(0.0))?;
        let world = run(builder, 1.0)?;
        let result = (velocity(&world, b).x - velocity(&world, a).x) / 2.0;
        compare(&format!("restitution at ζ = {ratio}"), restitution(ratio), result, 2e-3);
    }
    Ok(())
}

#[test]
fn undamped_ball_keeps_its_height_for_a_minute() -> Outcome {
    let mut error = 0.0f64;
    for stiffness in [1e4, 1e5, 1e6] {
        for height in [0.02, 0.05, 0.11, 0.3, 0.5, 1.0, 1.7, 5.0] {
            let mut builder = on_earth();
            builder.add_plane(Plane::at([0.0, 0.0, -0.1]).stiffness(stiffness).damping(0.0))?;
            builder.add(ball([0.0, 0.0, height]).stiffness(stiffness).damping(0.0))?;
            error = error.max(energy_error(&mut builder.build()?, 60.0, 600)?);
        }
    }
    compare("undamped ball for a minute, worst energy of 24 drops", 0.0, error, 0.05);
    Ok(())
}

#[test]
fn gas_in_a_box_keeps_its_energy() -> Outcome {
    let mut builder = World::builder();
    for up in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        builder.add_plane(Plane::at(up * -0.6).up(up).stiffness(1e5).damping(0.0))?;
    }
    for n in 0..27 {
        let cell = DVec3::new(f64::from(n % 3), f64::from(n / 3 % 3), f64::from(n / 9));
        let velocity = (DVec3::new(1.0, 2.0, 3.0) * f64::from(n)).map(f64::sin) * 2.0;
        builder.add(ball((cell - 1.0) * 0.35).velocity(velocity).damping(0.0))?;
    }
    compare(
        "gas in a box, worst energy",
        0.0,
        energy_error(&mut builder.build()?, 20.0, 200)?,
        0.01,
    );
    Ok(())
}

#[test]
fn bullet_does_not_tunnel() -> Outcome {
    let mut builder = World::builder().max_step(seconds(0.01));
    let steel = |x| Object::at([x, 0.0, 0.0]).radius(0.005).mass(0.01).stiffness(1e10).damping(0.0);
    let bullet = builder.add(steel(-123.0).velocity([900.0, 0.0, 0.0]).stiffness(1e9))?;
    builder.add(steel(0.0).fixed(true))?;
    let world = run(builder, 1.0)?;
    compare("bullet, velocity after", -900.0, velocity(&world, bullet).x, 2.0);
    assert!(world.steps() < 5000, "{}", world.steps());
    Ok(())
}

#[test]
fn soft_spheres_pass_through_with_one_warning() -> Outcome {
    for (speed, passes) in [(10.0, false), (30.0, true), (3000.0, true)] {
        // The contact can absorb k·0.2²/2, which is the energy of 20 m/s.
        let soft = |x| Object::at([x, 0.0, 0.0]).radius(0.1).damping(0.0);
        let mut builder = World::builder();
        let mover = builder.add(soft(-1.0).velocity([speed, 0.0, 0.0]))?;
        let first = builder.add(soft(0.0).fixed(true))?;
        builder.add(soft(1.0).fixed(true))?;
        let world = run(builder, 1.0)?;
        assert_eq!(position(&world, mover).x > 1.0, passes);
        assert_eq!(kinds(&world), [EventKind::TooSoft(mover, first)][..usize::from(passes)]);
    }
    Ok(())
}

#[test]
fn broken_contact_lets_spheres_through_until_they_are_clear() -> Outcome {
    let mut builder = on_earth();
    let brittle = |z, tolerance| ball([0.0, 0.0, z]).damping(0.0).tolerance(tolerance);
    let faller = builder.add(brittle(2.0, 100.0))?;
    let shelf = builder.add(brittle(1.0, 1500.0).fixed(true))?;
    builder.add(brittle(0.65, f64::INFINITY).fixed(true))?;
    let mut world = builder.build()?;
    let start = energy(&world);
    world.advance_to(seconds(0.46))?;
    assert_eq!(kinds(&world), [EventKind::ContactBreak(faller, shelf)]);
    compare("broken contact, energy lost", 800.0 * 800.0 / 2e5, start - energy(&world), 0.02);

    // The lower sphere has no tolerance, so it sends the ball back up into the shelf.
    let lowest = -worst(&mut world, 1.0, 500, |world| -position(world, faller).z)?;
    assert!((0.83..0.85).contains(&lowest), "{lowest}");
    assert!(position(&world, faller).z > 1.2, "it never got clear, so it passes again");
    // Each break costs 3.2 J. It lands at 3.05 m/s, for a peak of v·√(km) = 964 N against the
    // shelf's 800, and from then on at 1.7 m/s, for 540 N.
    world.advance_to(seconds(4.0))?;
    assert_eq!(kinds(&world), [EventKind::ContactBreak(faller, shelf)]);
    assert!(position(&world, faller).z > 1.19);
    Ok(())
}

#[test]
fn connected_spheres_and_points_do_not_collide() -> Outcome {
    let mut builder = World::builder();
    let (a, b) = (builder.add(ball(ORIGIN))?, builder.add(ball([0.1, 0.0, 0.0]))?);
    builder.connect(Connection::between(b, a))?;
    let point = builder.add(Object::at([-1.0, 0.0, 0.0]).velocity([2.0, 0.0, 0.0]))?;
    let world = run(builder, 1.0)?;
    assert_eq!(position(&world, a), ORIGIN);
    assert_eq!(velocity(&world, point).x, 2.0);
    Ok(())
}

#[test]
fn spheres_torn_apart_while_overlapping_collide_only_once_clear() -> Outcome {
    let mut builder = World::builder();
    let anchor = builder.add(ball(ORIGIN).fixed(true))?;
    let thrown = ball([0.05, 0.0, 0.0]).velocity([2.0, 0.0, 0.0]).force([-4.0, 0.0, 0.0]);
    let thrown = builder.add(thrown)?;
    builder.connect(Connection::between(anchor, thrown).tolerance(0.01))?;
    let mut world = run(builder, 0.25)?;
    compare("torn while overlapping, speed", 1.0, velocity(&world, thrown).x, 1e-4);
    world.advance_to(seconds(10.0))?;
    compare("torn while overlapping, rest", 0.2 - 4e-5, position(&world, thrown).x, 1e-6);
    Ok(())
}

#[test]
fn objects_at_one_point_part_along_z() -> Outcome {
    for radius in [0.0, 0.1] {
        let mut builder = World::builder().gravitational_constant(1e-9);
        let twin = Object::at(ORIGIN).radius(radius).gravity_source(radius > 0.0);
        let (a, b) = (builder.add(twin.clone())?, builder.add(twin)?);
        if radius == 0.0 {
            builder.connect(Connection::between(a, b).length(1.0))?;
        }
        let world = run(builder, 0.1)?;
        assert!(position(&world, b).z > 0.1);
        assert_eq!(position(&world, a), DVec3::NEG_Z * position(&world, b).z);
        assert_eq!(world.events(), []);
    }
    Ok(())
}

#[test]
fn plane_is_solid_behind_even_for_a_point() -> Outcome {
    let mut builder = on_earth();
    builder.add_plane(floor().up([0.0, 0.0, 7.0]))?;
    let point = builder.add(Object::at([0.0, 0.0, -0.01]).stiffness(3e5).damping(900.0))?;
    compare("point on a plane", -G / 2e5, position(&run(builder, 5.0)?, point).z, 1e-12);
    Ok(())
}
