use std::time::Duration;

use motile_physics::{Builder, Collider, DVec3, EventKind, Object, SoftBody, SoftBodyId, World};

use crate::support::*;
use crate::surfaces::*;

fn level(width: f64, height: f64, count: usize) -> SoftBody {
    SoftBody::cloth(
        [-0.5 * width, -0.5 * width, height],
        [DVec3::X * width, DVec3::Y * width],
        [count; 2],
    )
}

fn pinned_all_round(cloth: SoftBody, count: usize) -> SoftBody {
    let edges = (0..count)
        .flat_map(|along| [[along, 0], [along, count - 1], [0, along], [count - 1, along]]);
    edges.fold(cloth, |cloth, [x, y]| cloth.pin([x, y, 0]))
}

/// Points all over a cloth's triangles.
fn surface_points(world: &World, cloth: SoftBodyId) -> Vec<DVec3> {
    let nodes = positions(world, cloth);
    let shares =
        (0..=4).flat_map(|u| (0..=4 - u).map(move |v| (f64::from(u) / 4.0, f64::from(v) / 4.0)));
    let on_triangle = |[a, b, c]: [usize; 3]| {
        let [a, b, c] = [nodes[a], nodes[b], nodes[c]];
        shares.clone().map(move |(u, v)| a + (b - a) * u + (c - a) * v)
    };
    triangles(nodes.len().isqrt()).into_iter().flat_map(on_triangle).collect()
}

/// Runs a world, in which no cloth may stretch by 3%, or pass through itself or another. All must come
/// to rest within `seconds`.
fn run(
    builder: Builder,
    cloths: &[SoftBodyId],
    seconds: f64,
    mut check: impl FnMut(&World),
) -> World {
    let (mut world, mut worst, mut most_crossings) = (builder.build().unwrap(), 0.0_f64, 0);
    let mut steps = 0;
    sample(&mut world, seconds, 0.05, |world| {
        if std::mem::replace(&mut steps, world.steps()) == world.steps() && top_speed(world) == 0.0
        {
            return;
        }
        worst = worst.max(stretch(world));
        most_crossings = most_crossings.max(crossings(world, cloths));
        check(world);
    });
    println!(
        "cloth: stretch {worst:.4}, {most_crossings} crossings, speed {:.4}, {} steps",
        top_speed(&world),
        world.steps()
    );
    assert!(worst < 0.03 && most_crossings == 0 && top_speed(&world) < 0.01);
    world
}

#[test]
fn cloth_drapes_over_a_ball() {
    let mut builder = on_a_floor();
    builder.add(Object::at(DVec3::Z).radius(0.4).fixed(true)).unwrap();
    let cloth = builder.add_soft_body(level(1.4, 1.6, 15)).unwrap();
    let world = run(builder, &[cloth], 10.0, |world| {
        assert!(surface_points(world, cloth).iter().all(|it| it.distance(DVec3::Z) > 0.4))
    });
    let nodes = positions(&world, cloth);
    assert!((1.4..1.42).contains(&nodes[112].z) && nodes[0].z < 0.8, "{} {}", nodes[112], nodes[0]);
}

#[test]
fn cloth_drapes_over_the_edges_and_corners_of_a_table() {
    let mut builder = on_a_floor();
    builder.add(cuboid([0.02, 0.0, 0.75], [1.0, 0.7, 0.04]).fixed(true)).unwrap();
    let cloth = builder.add_soft_body(level(1.5, 1.2, 15)).unwrap();
    let is_outside = |point: &DVec3| {
        ((*point - DVec3::new(0.02, 0.0, 0.75)).abs() - DVec3::new(0.5, 0.35, 0.02)).max_element()
            > 0.0
    };
    let world = run(builder, &[cloth], 10.0, |world| {
        assert!(surface_points(world, cloth).iter().all(is_outside), "{:?}", world.time())
    });
    let nodes = positions(&world, cloth);
    assert!(
        (0.77..0.79).contains(&nodes[112].z) && nodes[7 * 15].z < 0.45,
        "{} {}",
        nodes[112],
        nodes[7 * 15]
    );
}

#[test]
fn pinned_cloth_catches_balls_of_any_size() {
    for (radius, mass) in [(0.3, 1.0), (0.02, 0.03), (0.02, 1.0), (0.2, 20.0)] {
        let mut builder = with_gravity();
        let cloth = builder.add_soft_body(pinned_all_round(level(2.0, 0.0, 11), 11)).unwrap();
        let ball = builder.add(Object::at([0.13, 0.06, 1.0]).radius(radius).mass(mass)).unwrap();
        println!("ball of {radius} m and {mass} kg");
        run(builder, &[cloth], 10.0, |world| {
            assert!(world.state(ball).unwrap().position().z > -0.3)
        });
    }
}

#[test]
fn pinned_cloth_catches_another() {
    let mut builder = with_gravity();
    let lower = builder.add_soft_body(pinned_all_round(level(2.0, 0.0, 11), 11)).unwrap();
    let tilted = SoftBody::cloth(
        [-0.5, -0.45, 0.5],
        [DVec3::new(0.8, 0.1, 0.5), DVec3::new(-0.1, 0.8, 0.0)],
        [12, 12],
    );
    let upper = builder.add_soft_body(tilted).unwrap();
    run(builder, &[lower, upper], 5.0, |world| {
        assert!(positions(world, upper).iter().all(|point| point.z > -0.25))
    });
}

#[test]
fn cloth_falls_in_a_heap() {
    for down in [DVec3::Z, DVec3::new(0.1, 0.2, 1.0).normalize()] {
        let mut builder = on_a_floor();
        let cloth = builder
            .add_soft_body(SoftBody::cloth(
                [0.0, 0.0, 0.3],
                [DVec3::X.reject_from(down).normalize(), down],
                [16, 16],
            ))
            .unwrap();
        let world = run(builder, &[cloth], 10.0, |world| {
            assert!(positions(world, cloth).iter().all(|point| point.z > 0.0))
        });
        assert!(positions(&world, cloth).iter().all(|point| point.z < 0.3));
    }
}

#[test]
fn flag_hangs_from_two_corners_that_bear_its_weight() {
    let mut builder = with_gravity();
    let flag = builder.add_soft_body(level(1.0, 0.0, 16).pin([0, 0, 0]).pin([15, 0, 0])).unwrap();
    let (mut world, mut load, mut count) = (builder.build().unwrap(), DVec3::ZERO, 0.0);
    let pins = [0, 240].map(|node| world.nodes(flag).unwrap()[node]);
    sample(&mut world, 10.0, 0.01, |world| {
        assert!(stretch(world) < 0.03);
        (load, count) = (
            load + pins.map(|pin| world.net_force(pin).unwrap()).iter().sum::<DVec3>(),
            count + 1.0,
        );
    });
    assert_close("A flag's weight", -load.z / count, G, 0.05);
}

#[test]
fn cloth_covers_a_loose_light_box_without_pressing_it_through_the_floor() {
    let mut builder = on_a_floor();
    let small = builder.add(cuboid([0.0, 0.0, 0.2], [0.4; 3])).unwrap();
    let cloth = builder.add_soft_body(level(1.4, 0.6, 15).mass(225.0)).unwrap();
    let world = run(builder, &[cloth], 10.0, |world| {
        assert!((world.state(small).unwrap().position().z - 0.2).abs() < 0.004)
    });
    assert!(positions(&world, cloth)[112].z > 0.4);
}

#[test]
fn torn_cloth_has_a_real_hole() {
    let mut builder = with_gravity();
    let cloth =
        builder.add_soft_body(pinned_all_round(level(2.0, 0.0, 17).tolerance(150.0), 17)).unwrap();
    let ball = builder.add(Object::at([0.03, 0.02, 2.0]).radius(0.2).mass(30.0)).unwrap();
    let mut world = builder.build().unwrap();
    world.advance_to(Duration::from_millis(550)).unwrap();
    assert_eq!(world.events(), []);
    assert!(state_at(&mut world, ball, 2.0).position().z < -3.0);
    let breaks =
        world.events().iter().filter(|event| matches!(event.kind, EventKind::Break(_))).count();
    let hanging = positions(&world, cloth).iter().filter(|point| point.z > -1.0).count();
    println!("torn: {breaks} breaks, {hanging} nodes hang");
    assert!(breaks > 5 && hanging > 17 * 17 * 3 / 4);
    // Two breaks cut any piece out of a thread, and there are 2·17 + 2·31 threads.
    assert!(breaks < 2 * 96, "{breaks}");
}

#[test]
fn sleeping_cloth_wakes_when_its_support_goes_or_something_lands() {
    let mut world = on_a_floor().build().unwrap();
    let stool = world
        .add(Object::at([0.0, 0.0, 0.5]).shape(Collider::cylinder(0.4, 0.1).unwrap()).fixed(true))
        .unwrap();
    let cloth = world.add_soft_body(level(0.5, 0.6, 8)).unwrap();
    let middle = world.nodes(cloth).unwrap()[27];
    assert!(state_at(&mut world, middle, 3.0).position().z > 0.55);
    assert_eq!(world.is_asleep(middle), Ok(true));
    world.remove(stool).unwrap();
    assert!(state_at(&mut world, middle, 6.0).position().z < 0.01);
    let block = world.add(cuboid([0.0, 0.0, 0.3], [0.2; 3])).unwrap();
    assert!(state_at(&mut world, block, 8.0).position().z > 0.105);
    world.remove_soft_body(cloth).unwrap();
    assert!(state_at(&mut world, block, 9.0).position().z < 0.101 && world.states().len() == 1);
}
