//! What must hold for any mechanism or soft body, however it is made or handled.

use std::time::Duration;

use motile_physics::JointKind::{Ball, Hinge, Slider, Weld};
use motile_physics::{
    Builder, Collider, Connection, DVec3, EventKind, Joint, Object, Part, SoftBody, State, World,
};

use crate::support::*;
use crate::surfaces::*;

/// Up to eight shapes and points over a floor, with random links that often form loops.
fn random_mechanism(seed: u64) -> Builder {
    let (mut random, mut builder) = (random_numbers(seed), on_a_floor());
    let mut objects = vec![builder.add(Object::at([0.0, 0.0, 3.0]).fixed(true)).unwrap()];
    for _ in 0..2 + seed % 7 {
        let mut vector = || DVec3::new(random(), random(), random());
        let (object, size) = (Object::at(vector() + DVec3::Z * 2.0), vector().abs() * 0.2 + 0.03);
        let object = object.orientation(vector() * 180.0).velocity(vector() * 2.0);
        let object = match (random() * 2.0) as i32 {
            -1 => object,
            0 => object.shape(Collider::cuboid(size).unwrap()),
            _ => object.radius(size.x),
        };
        objects.push(builder.add(object.mass(10_f64.powf(1.5 * random()))).unwrap());
    }
    for index in 1..objects.len() + seed as usize % 3 {
        let last = index.min(objects.len() - 1);
        let (first, last) = (objects[(random().abs() * last as f64) as usize], objects[last]);
        let [point, axis] = [(); 2].map(|()| DVec3::new(random(), random(), random()));
        let joint = |kind| Joint::between(kind, first, last).at(point + DVec3::Z * 2.0).axis(axis);
        match (random().abs() * 9.0) as u32 {
            0 => _ = builder.connect(Connection::between(first, last).rigid(true)).unwrap(),
            1 => {
                _ = builder
                    .connect(Connection::between(first, last).rope(true).second_anchor(axis * 0.1))
                    .unwrap()
            }
            2 => _ = builder.join(joint(Hinge)).unwrap(),
            3 => _ = builder.join(joint(Hinge).limit(-20.0, 70.0).damping(0.1)).unwrap(),
            4 => _ = builder.join(joint(Slider).limit(-0.5, 0.2)).unwrap(),
            5 => _ = builder.join(joint(Ball)).unwrap(),
            6 => _ = builder.join(joint(Ball).cone(40.0).tolerance(500.0)).unwrap(),
            7 => _ = builder.join(joint(Hinge).stiffness(20.0).motor(0.0).strength(1.0)).unwrap(),
            _ => _ = builder.join(joint(Weld)).unwrap(),
        }
    }
    builder
}

#[test]
fn random_mechanisms_gain_no_energy_and_stay_together() {
    let mut faults = Vec::new();
    for seed in 0..std::env::var("MECHANISMS").map_or(60, |count| count.parse().unwrap()) {
        let mut world = random_mechanism(seed).build().unwrap();
        let (start, mut gain, mut opening) = (energy(&world), 0.0_f64, 0.0_f64);
        for frame in 1..=40 {
            let time = Duration::from_millis(50 * frame);
            if world.advance_toward(time, 20_000) != Ok(time) {
                faults.push(format!("seed {seed} stalls at {:?}", world.time()));
                break;
            }
            gain = gain.max(energy(&world) / start - 1.0);
            for state in
                world.joints().map(|it| world.joint_state(it.0).unwrap()).filter(|it| !it.is_broken)
            {
                opening =
                    opening.max((state.anchors[1] - state.anchors[0]).cross(state.axis).length());
            }
        }
        faults.extend(
            (gain > 0.02 || opening > 0.01)
                .then(|| format!("seed {seed} gains {gain:.3}, opens {opening:.3}")),
        );
    }
    assert_eq!(faults, [""; 0]);
}

fn mixed_scene(scale: f64) -> World {
    let mut builder = on_a_floor();
    let plank = builder
        .add(cuboid(DVec3::new(0.3, 0.0, 0.5) * scale, DVec3::new(0.6, 0.3, 0.05) * scale))
        .unwrap();
    builder
        .join(
            Joint::to_world(Hinge, plank)
                .at(DVec3::Z * 0.5 * scale)
                .axis(DVec3::Y)
                .limit(-10.0, 10.0),
        )
        .unwrap();
    builder
        .add_soft_body(SoftBody::cloth(
            DVec3::new(0.0, -0.3, 0.7) * scale,
            [DVec3::X * 0.6 * scale, DVec3::Y * 0.6 * scale],
            [7, 7],
        ))
        .unwrap();
    builder
        .add_soft_body(SoftBody::rope(
            DVec3::new(0.3, -0.5, 0.9) * scale,
            DVec3::new(0.3, 0.5, 0.9) * scale,
            12,
        ))
        .unwrap();
    builder.build().unwrap()
}

#[test]
fn results_depend_on_neither_the_frame_rate_nor_cloning() {
    let (mut once, mut often) = (mixed_scene(1.0), mixed_scene(1.0));
    once.advance_to(Duration::from_secs(1)).unwrap();
    sample(&mut often, 0.5, 0.001, |_| {});
    let mut copy = often.clone();
    sample(&mut copy, 1.0, 0.01, |_| {});
    assert!(once.states().eq(copy.states()));
}

#[test]
fn scene_behaves_alike_at_any_scale() {
    for scale in [1e-3, 1.0, 1e3_f64] {
        let mut world = mixed_scene(scale);
        let start = energy(&world);
        sample(&mut world, 2.0 * scale.sqrt(), 0.1 * scale.sqrt(), |world| {
            assert!(stretch(world) < 0.03)
        });
        let on_top =
            world.states().skip(1).filter(|(_, state)| state.position().z > 0.4 * scale).count();
        assert!(on_top > 20 && energy(&world) < 0.8 * start, "{on_top} nodes at {scale}");
    }
}

#[test]
fn pendulum_keeps_its_energy_while_the_world_is_edited_in_every_frame() {
    let mut world = with_gravity().build().unwrap();
    let plank = world.add(cuboid([0.5, 0.0, 0.0], [1.0, 0.1, 0.02])).unwrap();
    world.join(Joint::to_world(Hinge, plank).at(DVec3::ZERO).axis(DVec3::Y)).unwrap();
    for frame in 1..=600 {
        let spark = world.add(Object::at([5.0, 0.0, 0.0])).unwrap();
        world.advance_to(Duration::from_secs(frame) / 60).unwrap();
        world.remove(spark).unwrap();
    }
    assert!(energy(&world).abs() < 0.005 * G, "{}", energy(&world));
}

#[test]
fn mouse_pulls_a_bob_along_its_circle() {
    let mut world = with_gravity().build().unwrap();
    let [pivot, bob] = [Object::at(DVec3::ZERO).fixed(true), Object::at(-DVec3::Z)]
        .map(|it| world.add(it).unwrap());
    world.connect(Connection::between(pivot, bob).rigid(true)).unwrap();
    world.hold_at(bob, DVec3::ZERO, [3.0, 0.0, 0.0]).unwrap();
    let position = state_at(&mut world, bob, 3.0).position();
    assert!((position.length() - 1.0).abs() < 1e-4 && position.x > 0.99, "{position}");
}

#[test]
fn ropes_and_cloth_that_are_pulled_too_far_give_a_warning_and_recover() {
    let cloth = SoftBody::cloth(DVec3::ZERO, [DVec3::X, DVec3::Y], [8, 8]);
    for soft in [SoftBody::rope(DVec3::ZERO, DVec3::X, 8), cloth] {
        let mut world = with_gravity().build().unwrap();
        let soft = world.add_soft_body(soft.pin([0, 0, 0])).unwrap();
        let end = *world.nodes(soft).unwrap().last().unwrap();
        world.hold(end, [3.0, 3.0, 0.0]).unwrap();
        let mut has_warned = false;
        sample(&mut world, 2.0, 0.05, |world| {
            has_warned |= world
                .events()
                .iter()
                .any(|it| matches!(it.kind, EventKind::CannotHold(Part::Connection(_))));
            assert!(world.states().all(|(_, state)| state.position().length() < 5.0));
        });
        world.release();
        sample(&mut world, 4.0, 0.05, |world| {
            assert!(top_speed(world) < 30.0, "{}", top_speed(world))
        });
        assert!(
            has_warned && stretch(&world) < 0.03 && world.steps() < 20_000,
            "{} in {} steps",
            stretch(&world),
            world.steps()
        );
    }
}

#[test]
fn bullet_and_point_do_not_pass_through_a_cloth() {
    for bullet in [Object::at([0.43, 0.52, 5.0]).radius(0.005), Object::at([0.43, 0.52, 5.0])] {
        let mut builder = World::builder();
        let corners = [[0, 0, 0], [0, 7, 0], [7, 0, 0], [7, 7, 0]];
        builder
            .add_soft_body(
                corners.into_iter().fold(
                    SoftBody::cloth(DVec3::ZERO, [DVec3::X, DVec3::Y], [8, 8]),
                    SoftBody::pin,
                ),
            )
            .unwrap();
        let bullet = builder.add(bullet.mass(0.01).velocity([0.0, 0.0, -300.0])).unwrap();
        assert!(state_at(&mut builder.build().unwrap(), bullet, 0.1).position().z > -0.3);
    }
}

#[test]
fn cloth_rests_on_a_mesh_a_hull_and_a_compound_and_rides_a_lift() {
    let corners = (0..8).map(|it| {
        DVec3::from_array([1, 2, 4].map(|bit| f64::from(it & bit != 0) - 0.5))
            * DVec3::new(2.0, 2.0, 0.02)
    });
    let pieces = [-0.5, 0.5].map(|x| {
        motile_physics::Piece::new(Collider::cuboid([1.0, 2.0, 0.02]).unwrap())
            .position([x, 0.0, 0.0])
    });
    for shape in
        [flat_mesh(2.0, 5), Collider::hull(corners).unwrap(), Collider::compound(pieces).unwrap()]
    {
        let mut world = with_gravity().build().unwrap();
        let lift = world.add(Object::at(DVec3::ZERO).shape(shape).fixed(true)).unwrap();
        let cloth = world
            .add_soft_body(SoftBody::cloth([-0.5, -0.5, 1.0], [DVec3::X, DVec3::Y], [6, 6]))
            .unwrap();
        world.advance_to(Duration::from_secs(3)).unwrap();
        world.move_to(lift, State::at([0.3, 0.0, 1.0]), Duration::from_secs(2)).unwrap();
        world.advance_to(Duration::from_secs(6)).unwrap();
        let points = positions(&world, cloth);
        assert!(
            points.iter().all(|point| (1.0..1.03).contains(&point.z))
                && (points[0].x + 0.2).abs() < 0.02,
            "{}",
            points[0]
        );
    }
}

#[test]
fn cloth_with_a_stiffness_keeps_its_springs_and_has_a_surface() {
    let mut builder = with_gravity();
    let corners = [[0, 0, 0], [0, 5, 0], [5, 0, 0], [5, 5, 0]];
    let cloth =
        SoftBody::cloth(DVec3::ZERO, [DVec3::X, DVec3::Y], [6, 6]).stiffness(100.0).damping(0.5);
    builder.add_soft_body(corners.into_iter().fold(cloth, SoftBody::pin)).unwrap();
    let ball = builder.add(Object::at([0.47, 0.52, 0.3]).radius(0.02)).unwrap();
    let mut world = builder.build().unwrap();
    assert!(state_at(&mut world, ball, 3.0).position().z > -0.6 && stretch(&world) > 0.1);
}

#[test]
fn large_truss_of_rods_stands() {
    let mut builder = on_a_floor();
    let cell =
        |index: usize| DVec3::new((index / 25) as f64, (index / 5 % 5) as f64, (index % 5) as f64);
    let nodes = Vec::from_iter(
        (0..125).map(|index| builder.add(Object::at(cell(index) * 0.2 + DVec3::Z * 0.1)).unwrap()),
    );
    for (a, b) in (0..125)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .filter(|&(a, b)| cell(a).distance(cell(b)) < 1.5)
    {
        builder.connect(Connection::between(nodes[a], nodes[b]).rigid(true)).unwrap();
    }
    let mut world = builder.build().unwrap();
    sample(&mut world, 0.4, 0.02, |world| {
        assert!(stretch(world) < 0.01 && world.events().is_empty())
    });
    assert!(world.state(nodes[124]).unwrap().position().z > 0.79);
}

#[test]
fn nodes_and_connections_can_be_removed_from_a_soft_body() {
    let mut world = on_a_floor().build().unwrap();
    let rope = world
        .add_soft_body(SoftBody::rope([0.0, 0.0, 3.0], [0.0, 0.0, 1.0], 11).pin([0, 0, 0]))
        .unwrap();
    let cloth = world
        .add_soft_body(
            SoftBody::cloth([1.0, 0.0, 3.0], [DVec3::X, -DVec3::Z], [4, 4]).pin([0, 0, 0]),
        )
        .unwrap();
    let (nodes, patch) =
        (world.nodes(rope).unwrap().to_vec(), world.nodes(cloth).unwrap().to_vec());
    world.advance_to(Duration::from_secs(1)).unwrap();
    world.cut(world.soft_connections(rope).unwrap()[7]).unwrap();
    world.remove(nodes[3]).unwrap();
    world.remove(patch[0]).unwrap();
    // These take the slots of the removed nodes.
    let balls = [5.0, 6.0].map(|x| world.add(Object::at([x, 0.0, 1.0]).radius(0.1)).unwrap());
    world.advance_to(Duration::from_secs(5)).unwrap();
    let height = |object| world.state(object).unwrap().position().z;
    assert!(
        height(nodes[2]) > 2.59
            && height(nodes[4]) < 0.2
            && height(nodes[10]) < 0.2
            && patch[1..].iter().all(|&it| height(it) < 0.5)
    );
    assert!(balls.iter().all(|&ball| (height(ball) - 0.1).abs() < 1e-3));
}

#[test]
fn invalid_soft_bodies_are_refused_and_add_nothing() {
    let mut world = World::builder().build().unwrap();
    let [a, b] = [0.0, 1.0].map(|x| world.add(Object::at([x, 0.0, 0.0])).unwrap());
    let rope = || SoftBody::rope(DVec3::ZERO, DVec3::X, 5);
    for (invalid, message) in [
        (SoftBody::rope(DVec3::ZERO, DVec3::X, 0), "the count of soft body 0"),
        (SoftBody::cloth(DVec3::ZERO, [DVec3::X, DVec3::Y], [usize::MAX, 2]), "the count of"),
        (SoftBody::rope(DVec3::X, DVec3::X, 5), "the size of"),
        (rope().pin([5, 0, 0]), "the pin of"),
        (rope().mass(0.0), "the mass of"),
        (rope().thickness(-1.0), "the thickness of"),
        (SoftBody::from_parts([3, 1, 1], vec![a, b], vec![]), "the nodes of"),
        (SoftBody::from_parts([2, 1, 1], vec![a, a], vec![]), "both a node and another node"),
        (SoftBody::from_parts([2, 1, 1], vec![a, b], vec![]).mass(1.0), "made from parts"),
    ] {
        let error = world.add_soft_body(invalid).unwrap_err().to_string();
        assert!(error.contains(message) && world.states().len() == 2, "{error}");
    }
}

#[test]
fn motion_that_underflows_is_rest() {
    use motile_physics::JointKind::{Ball, Hinge, Slider, Weld};
    for tiny in [1e-80, 1e-155, 1e-160, 1e-170, 1e-310].map(DVec3::splat) {
        let mut builder = on_a_floor().sleeping(false);
        let mut add = |x: f64, z: f64| {
            builder.add(cuboid([x, 0.0, z], [0.2, 0.3, 0.4]).velocity(tiny).spin(tiny)).unwrap()
        };
        let [_, _, held @ ..] = [
            add(0.0, 0.2),
            add(1.0, 2.0),
            add(2.0, 1.0),
            add(3.0, 1.0),
            add(4.0, 1.0),
            add(5.0, 1.0),
        ];
        for (kind, body) in [Ball, Hinge, Slider, Weld].into_iter().zip(held) {
            builder.join(Joint::to_world(kind, body)).unwrap();
        }
        let mut world = builder.build().unwrap();
        assert!(
            state_at(&mut world, held[1], 2.0).position().distance(DVec3::new(3.0, 0.0, 1.0))
                < 1e-9
        );
    }
}
