//! Fuzzes the reader of `.cadb` files, and uses each map that it accepts.

#![no_main]

use libfuzzer_sys::fuzz_target;
use motile_map::{DVec3, Map, MapObject, Removal};

/// This keeps a run to a few milliseconds.
const MAX_PLACEMENTS: usize = 4;

fuzz_target!(|bytes: &[u8]| {
    // Few random files have a valid header, so each is also tried behind one that is.
    let [models, placements, body @ ..] = bytes else { return };
    let headed = [b"cadf\x02\0", &[models % 4, 0, placements % 8, 0, 0, 0][..], body].concat();
    [bytes, &headed].into_iter().flat_map(Map::read).for_each(use_map);
});

fn use_map(mut map: Map) {
    let before = map.clone();
    let placements = before.placements_in([DVec3::NEG_INFINITY, DVec3::INFINITY]);
    assert_eq!(placements.len(), map.summary().placements);
    for placement in placements.iter().take(MAX_PLACEMENTS) {
        let (model, position, [low, high]) =
            (placement.model, placement.position, placement.bounds);
        assert!(low.cmple(high).all() && placement.rotation.is_normalized());
        assert!(!model.colliders().is_empty() && model.merged_collider().is_ok());
        assert!(model.surface().triangles.len() <= model.triangle_count());
        if let Ok(hull) = model.hull() {
            assert!(hull.volume() > 0.0 && hull.center_of_mass().is_finite());
        }

        let id = map.add_object(&MapObject { model: model.id(), position, angles: low }).unwrap();
        if let Some(hit) = map.cast_ray(high + 1.0, low - 1.0) {
            assert!((0.0..=1.0).contains(&hit.fraction) && hit.normal.is_normalized());
        }
        let removal = Removal { model: None, center: position, radius: 1.0 };
        let count = map.remove_buildings(&removal);
        assert!(count > 0 && map.restore_buildings(&removal) == count && map.remove_object(id));
    }
}
