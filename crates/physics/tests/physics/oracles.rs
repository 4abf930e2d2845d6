//! Against REBOUND and LAMMPS. `../oracles/make_figures.py` makes the figures, with these settings.

use std::f64::consts::PI;

use motile_physics::{Connection, DVec3, Object, State, World};

use crate::support::*;

struct Row {
    mass: f64,
    start: DVec3,
    velocity: DVec3,
    end: DVec3,
    end_velocity: DVec3,
}

fn rows(figures: &str) -> Vec<Row> {
    let row = |line: &str| {
        let numbers: Vec<f64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let [start, velocity, end, end_velocity] =
            [1, 4, 7, 10].map(|at| DVec3::from_slice(&numbers[at..]));
        Row { mass: numbers[0], start, velocity, end, end_velocity }
    };
    figures.lines().skip(1).map(row).collect()
}

fn assert_agrees(what: &str, world: &World, rows: &[Row], tolerance: f64) {
    assert_eq!(world.states().len(), rows.len());
    let misses =
        world.states().zip(rows).map(|((_, state), row)| state.position().distance(row.end));
    let misses = misses.inspect(|miss| assert!(miss.is_finite()));
    compare(&format!("{what}, worst position"), 0.0, misses.fold(0.0, f64::max), tolerance);
    let kinetic: f64 = rows.iter().map(|row| row.mass * row.end_velocity.length_squared()).sum();
    let ours = world
        .states()
        .zip(rows)
        .map(|((_, state), row)| row.mass * state.velocity().length_squared());
    compare(
        &format!("{what}, ratio of kinetic energies"),
        1.0,
        ours.sum::<f64>() / kinetic,
        10.0 * tolerance,
    );
}

#[test]
fn planets_agree_with_rebound() -> Outcome {
    let rows = rows(include_str!("../oracles/planets.txt"));
    let mut builder = World::builder().gravitational_constant(4.0 * PI * PI);
    for row in &rows {
        builder.add(
            Object::at(row.start).velocity(row.velocity).mass(row.mass).gravity_source(true),
        )?;
    }
    // The inner planet lags by (ωh)²/3 of its 628 radians: 0.02 at the engine's step, 8e-5 at this.
    assert_agrees("REBOUND, own step", &run(builder.clone(), 100.0)?, &rows, 3e-2);
    assert_agrees(
        "REBOUND, step of 1e-4",
        &run(builder.max_step(seconds(1e-4)), 100.0)?,
        &rows,
        1e-4,
    );
    Ok(())
}

#[test]
fn lattice_agrees_with_lammps() -> Outcome {
    let rows = rows(include_str!("../oracles/lattice.txt"));
    let mut builder = World::builder().max_step(seconds(1e-3));
    let mut placed = Vec::new();
    for row in &rows {
        let id = builder.add(Object::at(row.start).velocity(row.velocity))?;
        for &(other, _) in placed.iter().filter(|(_, place)| row.start.distance(*place) < 1.5) {
            builder.connect(Connection::between(other, id))?;
        }
        placed.push((id, row.start));
    }
    assert_agrees("LAMMPS lattice", &run(builder, 2.0)?, &rows, 1e-11);
    Ok(())
}

fn pile(rows: &[Row], stiffness: f64, friction: f64, step: f64, time: f64) -> Outcome<World> {
    let mut builder = on_earth().max_step(seconds(step));
    builder.add_plane(floor().stiffness(stiffness).damping(0.0).friction(friction))?;
    for row in rows {
        builder.add(
            ball(row.start)
                .velocity(row.velocity)
                .stiffness(stiffness)
                .damping(0.0)
                .friction(friction),
        )?;
    }
    run(builder, time)
}

#[test]
fn smooth_pile_agrees_with_lammps() -> Outcome {
    let rows = rows(include_str!("../oracles/smooth_pile.txt"));
    assert_agrees("LAMMPS smooth pile", &pile(&rows, 1e5, 0.0, 1e-4, 0.25)?, &rows, 1e-10);
    Ok(())
}

#[test]
fn rough_pile_agrees_with_lammps() -> Outcome {
    // The laws are the same only for stiff, undamped spheres. LAMMPS puts friction a whole radius
    // from each centre, not at one point of the overlap, and mixes damping into a slipping spring.
    // The run is short, since each collision multiplies what difference remains.
    let rows = rows(include_str!("../oracles/rough_pile.txt"));
    assert_agrees("LAMMPS rough pile", &pile(&rows, 1e8, 0.5, 1e-6, 0.125)?, &rows, 1e-3);
    let smooth = pile(&rows, 1e8, 0.0, 1e-6, 0.125)?;
    let miss = |((_, state), row): ((_, State), &Row)| state.position().distance(row.end);
    let without_friction = smooth.states().zip(&rows).map(miss).fold(0.0, f64::max);
    assert!(without_friction > 1e-2, "friction must matter here: {without_friction}");
    Ok(())
}
