//! Compares with MuJoCo, at the engine's own step. `../oracles/make_figures.py` generates the
//! reference data, with the same settings as here.

use motile_physics::{Collider, Connection, DQuat, DVec3, Joint, JointKind, Object};

use crate::support::*;

#[test]
fn a_double_pendulum_agrees_with_mujoco() {
    let from_down = |degrees: f64| DQuat::from_rotation_y(-degrees.to_radians()) * DVec3::NEG_Z;
    let elbow = from_down(120.0);
    let mut builder = with_gravity();
    let pivot = builder.add(Object::at(DVec3::ZERO).fixed(true)).unwrap();
    let upper = builder.add(Object::at(elbow).mass(1.0)).unwrap();
    let lower = builder.add(Object::at(elbow + 0.8 * from_down(150.0)).mass(0.5)).unwrap();
    builder.connect(Connection::between(pivot, upper).rigid(true)).unwrap();
    builder.connect(Connection::between(upper, lower).rigid(true)).unwrap();

    let (mut world, mut worst) = (builder.build().unwrap(), 0.0_f64);
    for [time, positions @ ..] in rows::<7>(include_str!("../oracles/double_pendulum.txt")) {
        for (id, expected) in [upper, lower].into_iter().zip(positions.chunks(3)) {
            let position = state_at(&mut world, id, time).position();
            let error = position.distance(DVec3::from_slice(expected));
            // This is 1% of the upper rod.
            assert!(error < 0.01, "off by {error} m at {time} s");
            worst = worst.max(error);
        }
    }
    println!("| Double pendulum for 2 s, m | MuJoCo | | {worst:.0e} |");
}

/// The loop is closed, so three of its constraints are redundant. The rod lies beside the crank,
/// which loads them. The crank passes both dead centres.
#[test]
fn a_slider_crank_agrees_with_mujoco() {
    let crank_pin = DQuat::from_rotation_y(-60.0_f64.to_radians()) * DVec3::X * 0.3;
    let dip = (crank_pin.z / 0.9).asin();
    let wrist_pin = DVec3::X * (crank_pin.x + 0.9 * dip.cos());
    let mut builder = with_gravity();
    let mut link = |centre: DVec3, size: [f64; 3], pitch: f64, mass: f64| {
        builder.add(cuboid(centre, size).orientation([0.0, pitch, 0.0]).mass(mass)).unwrap()
    };
    let crank = link(crank_pin / 2.0, [0.3, 0.04, 0.06], -60.0, 2.0);
    let rod_centre = crank_pin.midpoint(wrist_pin) + 0.04 * DVec3::Y;
    let rod = link(rod_centre, [0.9, 0.04, 0.04], dip.to_degrees(), 1.0);
    let piston = link(wrist_pin, [0.2, 0.04, 0.1], 0.0, 1.5);
    let [bearing, _, _, bore] = [
        Joint::to_world(JointKind::Hinge, crank).at(DVec3::ZERO).axis(DVec3::Y),
        Joint::between(JointKind::Hinge, crank, rod).at(crank_pin).axis(DVec3::Y),
        Joint::between(JointKind::Hinge, rod, piston).at(wrist_pin).axis(DVec3::Y),
        Joint::to_world(JointKind::Slider, piston).axis(DVec3::X),
    ]
    .map(|joint| builder.join(joint).unwrap());

    let (mut world, mut worst) = (builder.build().unwrap(), [0.0_f64; 2]);
    for [time, angle, distance] in rows(include_str!("../oracles/slider_crank.txt")) {
        let travel = state_at(&mut world, piston, time).position() - wrist_pin;
        let [turned, slid] = [bearing, bore].map(|id| world.joint_state(id).unwrap().position);
        let (degrees, metres) = ((turned - angle.to_degrees()).abs(), (slid - distance).abs());
        // The crank swings through 300°, and the piston's stroke is 0.6 m.
        assert!(degrees < 0.5 && metres < 0.003, "off by {degrees}° and {metres} m at {time} s");
        assert!(travel.distance(DVec3::X * distance) < 0.003, "it went {travel} by {time} s");
        worst = [worst[0].max(degrees), worst[1].max(metres)];
    }
    let [degrees, metres] = worst;
    println!(
        "| Slider-crank for 3 s: crank, °; piston, m | MuJoCo | | {degrees:.0e}, {metres:.0e} |"
    );
}

#[test]
fn a_nutating_gyroscope_agrees_with_mujoco() {
    let axis = DQuat::from_rotation_y(60.0_f64.to_radians()) * DVec3::Z;
    let disc = Object::at(0.15 * axis).shape(Collider::cylinder(0.1, 0.02).unwrap()).mass(1.0);
    let disc = disc.orientation([0.0, 60.0, 0.0]).spin(100.0_f64.to_degrees() * axis);
    let mut builder = with_gravity();
    let disc = builder.add(disc).unwrap();
    builder.join(Joint::to_world(JointKind::Ball, disc).at(DVec3::ZERO)).unwrap();

    let (mut world, mut worst) = (builder.build().unwrap(), 0.0_f64);
    for [time, x, y, z] in rows(include_str!("../oracles/gyroscope.txt")) {
        let state = state_at(&mut world, disc, time);
        for direction in [state.quaternion() * DVec3::Z, state.position()] {
            let degrees = direction.angle_between(DVec3::new(x, y, z)).to_degrees();
            // The axis precesses by 500°, and nods by 17° nine times.
            assert!(degrees < 2.0, "off by {degrees}° at {time} s");
            worst = worst.max(degrees);
        }
    }
    println!("| Gyroscope's axis for 3 s, ° | MuJoCo | | {worst:.0e} |");
}
