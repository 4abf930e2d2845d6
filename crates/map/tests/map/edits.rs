//! Objects that are added and removed, and buildings that are removed.

use crate::support::{EVERYWHERE, object, seeded, yard};
use motile_map::generate::{CRATE, GATE, WALL};
use motile_map::{DVec3, EditError, Removal};
use proptest::prelude::*;

#[test]
fn an_object_turns_as_rz_rx_ry() {
    // Ry takes the gate's length from x to z, Rx takes it on to y, and Rz back to x.
    for (angles, half) in [
        ([0.0, 90.0, 0.0], [2.75, 0.1, 5.75]),
        ([90.0, 90.0, 0.0], [2.75, 5.75, 0.1]),
        ([90.0, 90.0, 90.0], [5.75, 2.75, 0.1]),
    ] {
        let mut map = yard();
        let id = map.add_object(&object(GATE, [0.0; 3], angles)).unwrap();
        assert!(map.placement(id).unwrap().bounds[1].abs_diff_eq(half.into(), 1e-6), "{angles:?}");
    }
}

#[test]
fn an_edit_changes_no_clone_and_a_refused_one_changes_nothing() {
    let (before, wall) = (yard(), DVec3::new(20.0, 0.0, 10.0));
    let mut map = before.clone();
    assert_eq!(map.add_object(&object(5, [0.0; 3], [0.0; 3])), Err(EditError::UnknownModel(5)));
    for (position, angle) in [(f64::NAN, 0.0), (2e6, 0.0), (0.0, f64::INFINITY)] {
        let refused = map.add_object(&object(CRATE, [position; 3], [angle; 3]));
        assert_eq!(refused, Err(EditError::OutOfRange));
    }
    assert!(!map.remove_object(before.placements_in(EVERYWHERE)[0].id));
    assert_eq!(map.remove_buildings(&Removal { model: None, center: wall, radius: f64::NAN }), 0);
    assert_eq!(map.revision(), before.revision());

    map.add_object(&object(CRATE, [0.0, 0.0, 20.0], [0.0; 3])).unwrap();
    assert_ne!(map.revision(), before.revision());
    assert_eq!([&before, &map].map(|map| map.ground_z(0.0, 0.0, 99.0)), [Some(10.0), Some(20.5)]);
}

#[test]
fn a_building_is_away_while_any_removal_picks_it() {
    let mut map = yard();
    let center = DVec3::new(20.0, 0.0, 11.0);
    let has_wall =
        |map: &motile_map::Map| map.cast_ray(center - DVec3::X, center + DVec3::X).is_some();
    let removal =
        |model: Option<u16>, radius| Removal { model: model.map(i32::from), center, radius };
    map.add_object(&object(CRATE, [20.0, 2.0, 11.0], [0.0; 3])).unwrap();

    assert_eq!(map.remove_buildings(&removal(Some(WALL), 0.9)), 0);
    assert_eq!(map.remove_buildings(&removal(Some(CRATE), 5.0)), 0);
    assert_eq!(map.remove_buildings(&removal(Some(WALL), 1.0)), 1);
    // The tree is 22 m away, and the stairs just over 30.
    assert_eq!(map.remove_buildings(&removal(None, 30.0)), 1);
    assert_eq!(map.placements_in(EVERYWHERE).len(), 7);
    assert_eq!((map.restore_buildings(&removal(Some(WALL), 1.0)), has_wall(&map)), (0, false));
    assert_eq!((map.restore_buildings(&removal(None, 30.0)), has_wall(&map)), (2, true));
}

#[test]
fn objects_that_come_and_go_leave_no_memory_behind() {
    let mut map = yard();
    let used = allocation_counter::measure(|| {
        for _ in 0..10 {
            let add =
                |x| map.add_object(&object(CRATE, [f64::from(x), 0.0, 0.0], [0.0; 3])).unwrap();
            let ids = Vec::from_iter((0..500).map(add));
            assert!(ids.into_iter().all(|id| map.remove_object(id)));
        }
    });
    assert!(used.bytes_current < 1000, "{used:?}");
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_box_finds_the_objects_that_a_plain_list_would(
        steps in prop::collection::vec((prop::array::uniform3(200.0..220.0), any::<usize>()), 1..200),
    ) {
        let (mut map, mut issued) = (yard(), Vec::new());
        for (position, choice) in steps {
            if choice % 2 == 0 || issued.is_empty() {
                let id = map.add_object(&object(CRATE, position, [0.0; 3])).unwrap();
                issued.push((id, DVec3::from(position), true));
            } else {
                let index = choice / 2 % issued.len();
                let (id, _, is_there) = &mut issued[index];
                prop_assert_eq!(map.remove_object(*id), std::mem::take(is_there));
            }
            let center = DVec3::from(position);
            let near = issued.iter().filter(|it| it.2 && (it.1 - center).abs().max_element() <= 6.5);
            let found = map.placements_in([center - 6.0, center + 6.0]);
            prop_assert!(found.iter().map(|it| it.id).eq(near.map(|it| it.0)));
        }
    }
}
