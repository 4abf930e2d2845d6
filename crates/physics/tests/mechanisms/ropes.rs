use motile_physics::JointKind::Ball;
use motile_physics::{
    Builder, Collider, Connection, DVec3, Joint, Object, ObjectId, SoftBody, SoftBodyId, World,
};

use crate::support::*;
use crate::surfaces::*;

/// A rope of 10 g nodes through `points`. `configure` may change each node.
fn rope_through(
    builder: &mut Builder,
    points: &[DVec3],
    configure: impl Fn(usize, Object) -> Object,
) -> SoftBodyId {
    let node =
        |(index, &point)| builder.add(configure(index, Object::at(point).mass(0.01))).unwrap();
    let nodes: Vec<ObjectId> = points.iter().enumerate().map(node).collect();
    let links = nodes
        .windows(2)
        .map(|pair| builder.connect(Connection::between(pair[0], pair[1]).rope(true)).unwrap())
        .collect();
    builder.add_soft_body(SoftBody::from_parts([points.len(), 1, 1], nodes, links)).unwrap()
}

fn length(world: &World, rope: SoftBodyId) -> f64 {
    positions(world, rope).windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[test]
fn rope_hangs_and_swings_without_stretching() {
    for end in [[0.0, 0.0, -2.0], [2.0, 0.0, 0.0]] {
        let mut builder = with_gravity();
        builder.add_soft_body(SoftBody::rope(DVec3::ZERO, end, 21).pin([0, 0, 0])).unwrap();
        let mut world = builder.build().unwrap();
        let start = energy(&world);
        sample(&mut world, 10.0, 0.02, |world| {
            assert!(stretch(world) < 0.01 && energy(world) < start + 0.01, "{}", stretch(world))
        });
        println!("rope to {end:?}: {} steps", world.steps());
    }
}

#[test]
fn light_rope_holds_100_kg_that_hangs_swings_or_falls() {
    let line = |end: DVec3| Vec::from_iter((0..21).map(|index| end * (f64::from(index) / 20.0)));
    let zigzag = Vec::from_iter(
        (0..21).map(|index| DVec3::new(0.08 * f64::from(index % 2), 0.0, -0.06 * f64::from(index))),
    );
    for points in [line(DVec3::Z * -2.0), line(DVec3::X * 2.0), zigzag] {
        let mut builder = with_gravity();
        let rope = rope_through(&mut builder, &points, |index, node| {
            node.fixed(index == 0).mass(if index == 20 { 100.0 } else { 0.01 })
        });
        let mut world = builder.build().unwrap();
        let (start, mut worst) = (energy(&world), 0.0_f64);
        sample(&mut world, 3.0, 0.01, |world| {
            worst = worst.max(stretch(world));
            assert!(energy(world) < start + 2.0);
        });
        println!("100 kg: stretch {worst:.1e}, {} steps", world.steps());
        assert!(worst < 0.02 && length(&world, rope) > 1.9, "{worst}");
    }
}

#[test]
fn slack_rope_settles_into_a_catenary() {
    // Two straight halves, 2.5 m in all, between pins 2 m apart.
    let point =
        |index: i32| DVec3::new(f64::from(index) / 10.0, 0.0, 0.075 * f64::from(index.abs() - 10));
    let mut builder = with_gravity();
    let rope = rope_through(&mut builder, &Vec::from_iter((-10..=10).map(point)), |index, node| {
        node.fixed(index % 20 == 0)
    });
    let mut world = builder.build().unwrap();
    sample(&mut world, 20.0, 20.0, |_| {});
    // a·sinh(1/a) = 1.25 has this root.
    let a = 0.845_505_f64;
    assert_close(
        "A catenary's sag",
        -positions(&world, rope)[10].z,
        a * ((1.0 / a).cosh() - 1.0),
        0.01,
    );
}

#[test]
fn rope_between_two_pins_holds_a_box_across_it() {
    let mut builder = with_gravity();
    for y in [-0.2, 0.2] {
        builder
            .add_soft_body(
                SoftBody::rope([-1.0, y, 0.0], [1.0, y, 0.0], 6).pin([0, 0, 0]).pin([5, 0, 0]),
            )
            .unwrap();
    }
    // It is narrower than a link, and lands between two nodes.
    let plank = builder.add(cuboid([0.0, 0.0, 0.3], [0.2, 1.0, 0.05]).mass(5.0)).unwrap();
    let mut world = builder.build().unwrap();
    sample(&mut world, 4.0, 0.02, |world| {
        assert!(
            world.state(plank).unwrap().position().z > -0.1
                && stretch(world) < 0.01
                && world.events().is_empty()
        )
    });
    assert!(top_speed(&world) < 0.05, "{}", top_speed(&world));
}

/// A rope over a level cylinder of radius 0.2, with a weight at each end. Returns how far the first
/// has dropped after 2 s.
fn over_a_cylinder(weights: [f64; 2], friction: f64) -> f64 {
    let mut builder = with_gravity().friction(friction);
    builder
        .add(
            Object::at(DVec3::ZERO)
                .shape(Collider::cylinder(0.2, 1.0).unwrap())
                .orientation([90.0, 0.0, 0.0])
                .fixed(true),
        )
        .unwrap();
    let point = |index: i32| {
        let angle = f64::from(index.clamp(-4, 4)) * std::f64::consts::FRAC_PI_8;
        DVec3::new(
            0.21 * angle.sin(),
            0.0,
            0.21 * angle.cos() - 0.082 * f64::from((index.abs() - 4).max(0)),
        )
    };
    let points = Vec::from_iter((-24..=24).map(point));
    let rope = rope_through(&mut builder, &points, |index, node| {
        if index % 48 == 0 { node.mass(weights[index / 48]) } else { node }
    });
    let mut world = builder.build().unwrap();
    sample(&mut world, 1.0, 0.02, |world| {
        assert!(stretch(world) < 0.01, "{}", stretch(world));
        let points = positions(world, rope);
        assert!(
            points.windows(2).all(|pair| ((pair[0] + pair[1]) / 2.0).length() > 0.2),
            "{:?}",
            world.time()
        );
    });
    println!("over a cylinder: {} steps", world.steps());
    points[0].z - positions(&world, rope)[0].z
}

#[test]
fn rope_over_a_cylinder_stays_on_with_equal_weights() {
    for weight in [0.01, 1.0, 20.0] {
        assert!(over_a_cylinder([weight; 2], 0.5).abs() < 0.01);
    }
}

#[test]
fn rope_over_a_cylinder_obeys_the_capstan_equation() {
    // It holds up to a ratio of exp(μ·π), which is 2.57. The rope adds 0.2 kg on each side.
    assert!(over_a_cylinder([4.2, 1.8], 0.3).abs() < 0.01);
    let (heavy, light) = (7.0, 2.0 * (0.3 * std::f64::consts::PI).exp());
    let expected = 0.5 * G * (heavy - light) / (heavy + light);
    assert_close(
        "A rope that slips on a cylinder",
        over_a_cylinder([6.8, 1.8], 0.3),
        expected,
        0.2,
    );
}

#[test]
fn rope_dropped_across_another_stays_on_it() {
    let mut builder = with_gravity();
    builder
        .add_soft_body(
            SoftBody::rope([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 10).pin([0, 0, 0]).pin([9, 0, 0]),
        )
        .unwrap();
    let upper =
        builder.add_soft_body(SoftBody::rope([0.0, -1.0, 0.5], [0.0, 1.0, 0.5], 20)).unwrap();
    let mut world = builder.build().unwrap();
    sample(&mut world, 5.0, 0.1, |world| {
        assert!(positions(world, upper).iter().any(|point| point.z > -0.15), "{:?}", world.time())
    });
}

#[test]
fn upright_rope_falls_into_a_low_heap() {
    let mut builder = on_a_floor();
    let rope = builder.add_soft_body(SoftBody::rope([0.0, 0.0, 0.2], [0.0, 0.0, 2.2], 41)).unwrap();
    let mut world = builder.build().unwrap();
    sample(&mut world, 5.0, 0.05, |world| assert!(stretch(world) < 0.01));
    let points = positions(&world, rope);
    println!("heap: {} steps, length {}", world.steps(), length(&world, rope));
    assert!(points.iter().all(|point| (0.0..0.15).contains(&point.z)), "{points:?}");
    assert!(length(&world, rope) > 1.5 && top_speed(&world) < 0.01, "{}", top_speed(&world));
}

#[test]
fn light_rope_with_a_load_does_not_cut_into_a_smooth_cylinder() {
    for (mass, load) in [(0.05, 2.0), (0.05, 20.0), (0.5, 2.0)] {
        let mut builder = with_gravity().friction(0.0);
        let axis = DVec3::new(1.2, 0.0, -0.11);
        let cylinder = Object::at(axis).shape(Collider::cylinder(0.1, 1.0).unwrap());
        builder.add(cylinder.orientation([90.0, 0.0, 0.0]).fixed(true)).unwrap();
        let rope = SoftBody::rope(DVec3::ZERO, [2.5, 0.0, 0.0], 26).mass(mass).thickness(0.02);
        let rope = builder.add_soft_body(rope.pin([0, 0, 0])).unwrap();
        let weight = builder.add(Object::at([2.5, 0.0, 0.0]).radius(0.03).mass(load)).unwrap();
        builder.join(Joint::between(Ball, weight, builder.nodes(rope).unwrap()[25])).unwrap();
        let mut world = builder.build().unwrap();
        let mut nearest = f64::INFINITY;
        sample(&mut world, 2.0, 0.01, |world| {
            positions(world, rope).iter().for_each(|it| nearest = nearest.min(it.distance(axis)));
        });
        println!("{load} kg on {mass} kg: {nearest:.4} m from the axis, {} steps", world.steps());
        assert!(nearest > 0.1, "{nearest}");
    }
}

#[test]
fn seat_on_two_ropes_hangs_still_from_the_start() {
    let mut builder = with_gravity();
    let seat = builder.add(cuboid(DVec3::ZERO, [0.2, 0.5, 0.04]).mass(20.0)).unwrap();
    let joints = [-0.25, 0.25].map(|y| {
        let rope = SoftBody::rope([0.0, y, 2.0], [0.0, y, 0.0], 5).mass(0.3).pin([0, 0, 0]);
        let rope = builder.add_soft_body(rope).unwrap();
        builder.join(Joint::between(Ball, seat, builder.nodes(rope).unwrap()[4])).unwrap()
    });
    let mut world = builder.build().unwrap();
    sample(&mut world, 1.0, 0.01, |world| {
        let forces = joints.map(|joint| world.joint_state(joint).unwrap().force.length());
        assert!(forces.iter().all(|force| (force - 10.0 * G).abs() < 0.1), "{forces:?}");
    });
}
