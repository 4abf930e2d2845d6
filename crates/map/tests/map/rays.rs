//! Ray casts, against geometry and against parry.

use crate::support::{EVERYWHERE, object, read, seeded, yard};
use motile_map::generate::{self, CRATE, GROUND, MapFile, ModelData, STAIRS, TREE, WALL};
use motile_map::{DVec3, Map};
use motile_physics::{Collider, Geometry, Piece};
use proptest::prelude::*;

#[test]
fn each_kind_of_part_gives_its_point_normal_and_model() {
    let map = yard();
    let on_sphere = DVec3::new(0.6, 0.0, 0.8);
    for (from, to, point, normal, model) in [
        ([0.0, 0.0, 12.0], [40.0, 0.0, 12.0], [20.0, 0.0, 12.0], -DVec3::X, WALL),
        ([40.0, 0.0, 12.0], [0.0, 0.0, 12.0], [20.0, 0.0, 12.0], DVec3::X, WALL),
        ([3.0, 4.0, 0.0], [3.0, 4.0, 20.0], [3.0, 4.0, 10.0], -DVec3::Z, GROUND),
        ([0.0, 0.0, 10.5], [-20.0, 0.0, 10.5], [-10.8, 0.0, 10.5], DVec3::X, STAIRS),
        ([11.2, -20.0, 50.0], [11.2, -20.0, 0.0], [11.2, -20.0, 16.6], on_sphere, TREE),
    ] {
        let (from, to) = (DVec3::from(from), DVec3::from(to));
        let hit = map.cast_ray(from, to).unwrap();
        assert!(hit.point.abs_diff_eq(point.into(), 1e-6), "{hit:?}");
        assert!(hit.normal.abs_diff_eq(normal, 1e-6) && hit.model == model.into(), "{hit:?}");
        assert!(from.lerp(to, hit.fraction).abs_diff_eq(hit.point, 1e-9));
        assert_eq!(map.placement(hit.placement).unwrap().model.id(), hit.model);
        assert_eq!(map.cast_ray(from, from.lerp(hit.point, 0.9999)), None);
    }
}

#[test]
fn the_ground_is_the_highest_surface_at_or_below_the_point() {
    let map = yard();
    let under_the_roof =
        [f64::INFINITY, 16.0, 10.0, 9.9, f64::NAN].map(|z| map.ground_z(0.0, 30.0, z));
    let rounded = under_the_roof.map(|z| z.map(|z| (z * 1e6).round() / 1e6));
    assert_eq!(rounded, [Some(17.0), Some(10.0), Some(10.0), None, None]);
    assert_eq!(map.ground_z(100.1, 0.0, 50.0), None);
    assert_eq!(Map::default().ground_z(0.0, 0.0, 50.0), None);
}

#[test]
fn a_ray_leaves_a_solid_that_it_starts_in() {
    let mut map = yard();
    map.add_object(&object(CRATE, [0.0, 0.0, 20.0], [0.0; 3])).unwrap();
    for from in [DVec3::new(0.0, 0.0, 20.0), DVec3::new(11.0, -20.0, 15.0)] {
        assert_eq!(map.cast_ray(from, from.with_z(0.0)).unwrap().model, GROUND.into());
    }
}

#[test]
fn a_ray_with_no_direction_hits_nothing() {
    let (map, from) = (yard(), DVec3::new(1.0, 2.0, 10.0));
    for to in [from, DVec3::NAN, DVec3::NEG_INFINITY] {
        assert_eq!((map.cast_ray(from, to), map.cast_ray(to, from)), (None, None));
    }
}

#[test]
fn no_ray_slips_between_the_faces_of_a_closed_shape() {
    let tower = ModelData::new(1).tower(16, 9.0, &[[4.0, 6.0], [5.0, 0.0], [0.0, -9.0]]);
    let file =
        MapFile::default().model(tower).place(1, [2900.0, -2800.0, 1000.0], [10.0, 20.0, 30.0]);
    let map = read(&file);
    let placement = map.placements_in(EVERYWHERE)[0];
    for &[a, b, _] in &file.models[0].faces {
        let [a, b] = [a, b].map(|corner| DVec3::from(corner.map(f64::from)));
        for on_edge in [0.0, 0.3, 0.5].map(|share| placement.rotation * a.lerp(b, share)) {
            let hit = map.cast_ray(placement.position, placement.position + 2.0 * on_edge);
            assert!((hit.unwrap().fraction - 0.5).abs() < 1e-9);
        }
    }
}

#[test]
fn any_spread_of_placements_makes_a_shallow_tree() {
    // Each is a little further out than the last, or all are in one place.
    for factor in [1.003_f32, 1.0] {
        let mut file = generate::yard();
        for index in 0..20_000 {
            file = file.place(CRATE, [1e6 / factor.powi(index), 0.0, 50.0], [0.0; 3]);
        }
        let map = read(&file);
        assert_eq!(map.ground_z(1e6, 0.0, 99.0), Some(50.5));
        assert_eq!(map.placements_in(EVERYWHERE).len(), 20_008);
    }
}

/// Asks the engine's colliders about every part of every placement.
fn cast_by_parry(map: &Map, from: DVec3, to: DVec3) -> Option<(f64, DVec3)> {
    let pieces = |collider: &Collider| match collider.geometry() {
        Geometry::Compound(pieces) => pieces.clone(),
        _ => vec![Piece::new(collider.clone())],
    };
    let mut hits = Vec::new();
    for it in map.placements_in(EVERYWHERE) {
        let back = it.rotation.inverse();
        for piece in it.model.colliders().iter().flat_map(pieces) {
            let origin = back * (from - it.position) - piece.position;
            let hit = piece.collider.cast_ray(origin, back * (to - from));
            hits.extend(hit.map(|(fraction, normal)| (fraction, it.rotation * normal)));
        }
    }
    hits.into_iter().filter(|hit| 0.0 < hit.0 && hit.0 <= 1.0).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn vector(reach: f32) -> impl Strategy<Value = [f32; 3]> {
    prop::array::uniform3(-reach..reach)
}

fn any_model() -> impl Strategy<Value = ModelData> {
    use prop::collection::vec;
    let spheres = vec((vector(5.0), 0.1..2.0_f32).prop_map(|([x, y, z], r)| [x, y, z, r]), 0..4);
    let boxes = vec([vector(5.0), vector(2.0)], 0..4);
    let faces = vec(prop::array::uniform3(vector(6.0)), 1..40);
    (spheres, boxes, faces).prop_map(|(spheres, boxes, faces)| ModelData {
        id: 0,
        spheres,
        boxes,
        faces,
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn hits_agree_with_parry(
        models in prop::array::uniform3(any_model()),
        places in prop::collection::vec((0..3_u16, vector(20.0), vector(180.0), any::<bool>()), 1..40),
        center in vector(3000.0),
        rays in prop::collection::vec([vector(30.0), vector(30.0)], 40),
    ) {
        let widen = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
        let at = |offset| widen(center) + widen(offset);
        let models = (0..).zip(models).map(|(id, model)| ModelData { id, ..model }).collect();
        let mut file = MapFile { models, placements: Vec::new() };
        for &(model, offset, angles, _) in places.iter().filter(|place| place.3) {
            file = file.place(model, at(offset).as_vec3().into(), angles);
        }
        let mut map = read(&file);
        for &(model, offset, angles, _) in places.iter().filter(|place| !place.3) {
            map.add_object(&object(model, at(offset).into(), widen(angles).into())).unwrap();
        }
        for [from, to] in rays.into_iter().map(|ray| ray.map(at)) {
            let (hit, expected) = (map.cast_ray(from, to), cast_by_parry(&map, from, to));
            prop_assert_eq!(hit.is_some(), expected.is_some());
            if let Some((hit, (fraction, normal))) = hit.zip(expected) {
                prop_assert!((hit.fraction - fraction).abs() < 1e-9);
                prop_assert!(hit.normal.abs_diff_eq(normal, 1e-6), "{hit:?}, {normal}");
            }
        }
    }
}
