//! Mass properties, validation, and which pairs collide.

use std::f64::consts::PI;

use motile_physics::{Collider, Connection, DVec3, Error, Object, Piece, ShapeError, World};

use crate::support::*;

fn moments(collider: &Collider) -> DVec3 {
    let inertia = collider.inertia(1.0);
    DVec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z)
}

fn corners(half: DVec3) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |bits| {
        half * DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
    })
}

#[test]
fn inertia_matches_the_tables_at_any_scale() {
    for scale in [1.0, 1e-9, 1e9] {
        let cylinder = Collider::cylinder(2.0 * scale, 3.0 * scale).unwrap();
        let as_hull =
            Collider::hull(corners(DVec3::new(0.5, 1.0, 1.5) * scale).map(|it| it + scale))
                .unwrap();
        for (collider, expected) in [
            (Collider::sphere(scale).unwrap(), [0.4; 3]),
            (Collider::sphere(scale).unwrap().hollow(true), [2.0 / 3.0; 3]),
            (
                Collider::cuboid(DVec3::new(1.0, 2.0, 3.0) * scale).unwrap(),
                [13.0 / 12.0, 10.0 / 12.0, 5.0 / 12.0],
            ),
            (as_hull, [13.0 / 12.0, 10.0 / 12.0, 5.0 / 12.0]),
            (Collider::cuboid([scale; 3]).unwrap().hollow(true), [5.0 / 18.0; 3]),
            (cylinder.clone(), [1.75, 1.75, 2.0]),
            (cylinder.hollow(true), [2.75, 2.75, 4.0]),
            // Half of the area is the tube, and half is the two hemispheres.
            (Collider::capsule(scale, 2.0 * scale).unwrap().hollow(true), [1.75, 1.75, 5.0 / 6.0]),
        ] {
            let found = moments(&collider) / (scale * scale);
            assert!(found.abs_diff_eq(expected.into(), 1e-9), "{:?}: {found}", collider.geometry());
        }
    }
}

#[test]
fn a_compound_follows_the_parallel_axis_theorem() {
    let ball = |radius, x| Piece::new(Collider::sphere(radius).unwrap()).position([x, 0.0, 0.0]);
    let dumbbell = Collider::compound([ball(2.0, 0.0), ball(1.0, 9.0)]).unwrap();
    assert!(dumbbell.center_of_mass().abs_diff_eq(DVec3::X, 1e-12));
    assert_close("Volume", dumbbell.volume(), 12.0 * PI, 1e-12);
    let own = 0.4 * (8.0 * 4.0 + 1.0) / 9.0;
    assert!(moments(&dumbbell).abs_diff_eq(DVec3::new(own, own + 8.0, own + 8.0), 1e-9));

    // It turns about its centre of mass, and its position stays that of its origin.
    let mut builder = World::builder();
    let id = builder
        .add(Object::at(DVec3::ZERO).shape(dumbbell).density(2.0).spin([0.0, 0.0, 90.0]))
        .unwrap();
    let mut world = builder.build().unwrap();
    assert_close(
        "Energy",
        world.kinetic_energy(),
        12.0 * PI * (own + 8.0) * (PI / 2.0).powi(2),
        1e-12,
    );
    assert!(state_at(&mut world, id, 2.0).position().abs_diff_eq(DVec3::X * 2.0, 1e-4));
}

#[test]
fn bad_shapes_and_properties_are_refused() {
    let square = [[0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0], [1.0, 1.0, 1.0]];
    for points in [&square[..], &square[..3], &[], &[[1.0; 3]; 5]] {
        assert_eq!(Collider::hull(points.iter().copied()), Err(ShapeError::FlatHull));
    }
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let shapes = [
            Collider::sphere(bad),
            Collider::cuboid([1.0, bad, 1.0]),
            Collider::cylinder(1.0, bad),
            Collider::capsule(bad, 1.0),
        ];
        assert!(shapes.iter().all(|it| matches!(it, Err(ShapeError::InvalidLength { .. }))));
    }
    assert_eq!(Collider::compound([]), Err(ShapeError::Empty));
    assert_eq!(
        Collider::compound([Piece::new(flat_mesh(1.0, 1))]),
        Err(ShapeError::MeshInCompound)
    );
    assert!(matches!(
        Collider::mesh(square, [[0, 1, 4]]),
        Err(ShapeError::UnknownVertex { index: 4, .. })
    ));
    assert_eq!(Collider::mesh(square, [[0, 1, 1]]), Err(ShapeError::Empty));

    let (mut builder, cube) = (World::builder(), cuboid(DVec3::ZERO, [1.0; 3]));
    let point = Object::at(DVec3::ZERO);
    for object in [
        cube.clone().mass(1.0).density(1.0),
        cube.clone().radius(1.0),
        point.clone().density(1.0),
        point.shape(flat_mesh(1.0, 1)),
    ] {
        assert!(matches!(builder.add(object), Err(Error::Conflict { .. })));
    }
    for object in [cube.clone().bounce(1.01), cube.clone().rolling(-1.0), cube.density(0.0)] {
        assert!(matches!(builder.add(object), Err(Error::InvalidValue { .. })));
    }
}

#[test]
fn a_ray_meets_each_shape_at_its_surface() {
    let raised = Piece::new(Collider::cuboid([1.0; 3]).unwrap()).position([0.0, 0.0, 2.0]);
    let compound = Collider::compound([raised, Piece::new(Collider::sphere(1.0).unwrap())]);
    for (collider, top) in [
        (Collider::cylinder(1.0, 3.0), 1.5),
        (Collider::capsule(1.0, 3.0), 2.5),
        (compound, 2.5),
        (Ok(flat_mesh(4.0, 3)), 0.0),
    ] {
        let collider = collider.unwrap();
        let (distance, normal) = collider.cast_ray([0.0, 0.0, 10.0], DVec3::NEG_Z).unwrap();
        assert!((10.0 - distance - top).abs() < 1e-6 && normal.z > 0.999);
        assert_eq!(collider.cast_ray([5.0, 0.0, 10.0], DVec3::NEG_Z), None);
    }
}

#[test]
fn what_collides_with_a_table() {
    let height_after = |object: Object, table: Object, is_connected: bool| {
        let mut builder = with_gravity();
        let [object, table] = [object, table.fixed(true)].map(|it| builder.add(it).unwrap());
        if is_connected {
            builder
                .connect(Connection::between(object, table).stiffness(0.0).damping(0.0))
                .unwrap();
        }
        state_at(&mut builder.build().unwrap(), object, 3.0).position().z
    };
    let (table, point) = (cuboid([0.0, 0.0, -0.5], [1.0; 3]), Object::at([0.0, 0.0, 1.0]));
    assert!(height_after(point.clone(), table.clone(), false).abs() < 1e-3);
    assert!(height_after(Object::at([0.2, 0.1, 0.0]), table.clone(), false).abs() < 1e-3);
    for (object, table, is_connected) in [
        (point.clone().radius(0.1).solid(false), table.clone(), false),
        (point.clone().radius(0.1), table.clone().solid(false), false),
        (point.clone().radius(0.1), table.clone(), true),
        // A fixed point is only an anchor, and a point that starts inside passes through.
        (point.radius(0.1), Object::at(DVec3::ZERO), false),
        (Object::at([0.0, 0.0, -0.1]), table, false),
    ] {
        assert!(height_after(object, table, is_connected) < -40.0);
    }
}

#[test]
fn thin_slab_has_its_volume_as_a_hull() {
    for height in [0.02, 1e-3] {
        let corner = |index: u32| {
            DVec3::new(10.0, 40.0, height)
                * DVec3::from_array([1, 2, 4].map(|bit| f64::from(index & bit != 0)))
        };
        let slab = Collider::hull((0..8).map(corner)).unwrap();
        assert_close("A thin hull's volume", slab.volume(), 400.0 * height, 1e-9);
    }
}

#[test]
fn points_within_the_faces_of_a_hull_change_nothing() {
    for (height, angle) in [(0.1414214, 0.0), (0.1414214, 0.7), (30.0, 0.7), (100.0, 2.1)] {
        let turn = motile_physics::DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), angle);
        let point = |index: u32| {
            let [x, y, z] = [index % 11, index / 11 % 11, index / 121].map(f64::from);
            turn * DVec3::new(10.0 * x - 50.0, 10.0 * y - 50.0, height * (z - 0.5))
        };
        let slab = Collider::hull((0..242).map(point)).unwrap();
        assert_close("A gridded hull's volume", slab.volume(), 1e4 * height, 1e-9);
    }
}

#[test]
fn shape_that_appears_on_a_body_does_not_press_it_through_the_ground() {
    let corners = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]];
    for (is_mesh, is_ball) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut world = if is_mesh { with_gravity() } else { on_a_floor() }.build().unwrap();
        if is_mesh {
            let ground = Collider::mesh(corners, [[0, 1, 2]]).unwrap();
            world.add(Object::at(DVec3::ZERO).shape(ground).fixed(true)).unwrap();
        }
        let (position, size) = ([0.1, 0.0, 0.2], [0.4; 3]);
        let body = if is_ball { Object::at(position).radius(0.2) } else { cuboid(position, size) };
        let body = world.add(body).unwrap();
        state_at(&mut world, body, 2.0);
        world.add(cuboid([0.0, 0.0, 0.75], [2.2, 5.0, 1.5]).fixed(true)).unwrap();
        let end = state_at(&mut world, body, 4.0).position();
        assert!((end.z - 0.2).abs() < 1e-3, "{end}");
    }
}
