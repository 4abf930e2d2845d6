//! The order of the method, law by law.

use motile_physics::{Builder, Connection, Object, Plane, World};

use crate::support::*;

/// Measures how the error in the last object's state falls as the step is cut to an eighth.
///
/// The error of a bounce or a break depends on where in a step it falls, so each figure is the
/// mean over several nearby steps.
fn assert_second_order(what: &str, scene: &Builder, step: f64, time: f64) -> Outcome {
    let end = |step: f64| -> Outcome<_> {
        let world = run(scene.clone().max_step(seconds(step)), time)?;
        assert!(
            world.steps() as f64 <= 1.01 * time / step + 10.0,
            "the step must be the one given"
        );
        Ok(world.states().last().unwrap().1)
    };
    let exact = end(step / 128.0)?;
    let error = |step: f64| -> Outcome<f64> {
        (0..16).try_fold(0.0, |sum, n| {
            let state = end(step * (1.0 - 0.0137 * f64::from(n)))?;
            let miss = state.position().distance(exact.position());
            Ok(sum + miss + state.velocity().distance(exact.velocity()))
        })
    };
    let order = (error(step)? / error(step / 8.0)?).log2() / 3.0;
    compare(&format!("order, {what}"), 2.0, order, 0.2);
    Ok(())
}

fn swinging(shape: impl Fn(Connection) -> Connection) -> Outcome<Builder> {
    let mut builder = on_earth();
    let hook = builder.add(Object::at(ORIGIN).fixed(true))?;
    let bob = builder.add(Object::at([0.8, 0.0, -0.6]).velocity([0.0, 1.0, 0.0]))?;
    builder.connect(shape(Connection::between(hook, bob).damping(3.0)))?;
    Ok(builder)
}

#[test]
fn connections() -> Outcome {
    assert_second_order("damped spring", &swinging(|link| link)?, 4e-3, 1.0)?;
    assert_second_order("break", &swinging(|link| link.tolerance(9.0))?, 4e-3, 1.0)?;
    assert_second_order("rope", &swinging(|link| link.rope(true).length(1.3))?, 4e-3, 1.0)?;
    assert_second_order("yielding", &swinging(|link| link.yield_force(9.0))?, 4e-3, 1.0)
}

#[test]
fn orbit() -> Outcome {
    let mut builder = World::builder().gravitational_constant(1.0);
    builder.add(Object::at(ORIGIN).gravity_source(true).fixed(true))?;
    builder.add(Object::at([1.0, 0.0, 0.0]).velocity([0.0, 1.2, 0.0]))?;
    assert_second_order("orbit", &builder, 4e-3, 3.0)
}

#[test]
fn air() -> Outcome {
    let mut builder = on_earth().air(10.0);
    builder.add(ball(ORIGIN).velocity([10.0, 0.0, 10.0]))?;
    assert_second_order("air", &builder, 4e-3, 1.0)
}

#[test]
fn damped_bounce_with_friction() -> Outcome {
    for (what, friction) in
        [("damped bounce", 0.0), ("skidding bounce", 0.1), ("gripping bounce", 2.0)]
    {
        let mut builder = on_earth();
        builder.add_plane(Plane::at(ORIGIN).damping(40.0).friction(friction))?;
        let ball = Object::at([0.0, 0.0, 0.15]).radius(0.1).damping(40.0).friction(friction);
        builder.add(ball.velocity([2.0, 0.0, -2.0]))?;
        assert_second_order(what, &builder, 5e-4, 0.1)?;
    }
    Ok(())
}

#[test]
fn glancing_blow() -> Outcome {
    let mut builder = World::builder();
    let ball = |x, y| Object::at([x, y, 0.0]).radius(0.1).damping(20.0).friction(0.1);
    builder.add(ball(-0.25, 0.1).velocity([2.0, 0.0, 0.0]).spin([0.0, 900.0, 900.0]))?;
    builder.add(ball(0.0, 0.0))?;
    assert_second_order("glancing blow", &builder, 4e-4, 0.1)
}

#[test]
fn sliding_on_a_curve() -> Outcome {
    let mut builder = World::builder().gravity([3.0, 0.0, -G]);
    builder.add_plane(Plane::at(ORIGIN).friction(0.3))?;
    builder.add(Object::at([0.0, 0.0, -G / 1e4]).velocity([0.0, 3.0, 0.0]).friction(0.3))?;
    assert_second_order("sliding on a curve", &builder, 5e-4, 0.3)
}
