//! The `.cadb` reader.

use crate::support::{EVERYWHERE, read, seeded};
use motile_map::generate::{self, MapFile, ModelData};
use motile_map::{DVec3, MAX_MAP_BYTES, Map, MapError};
use proptest::prelude::*;

#[test]
fn a_file_written_out_from_the_layout_is_read() {
    let floats = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
    let bytes = [
        &b"cadf\x02\0\x01\0\x01\0\0\0"[..],
        b"\xd4\x03\x01\0\x01\0\x01\0",
        &floats(&[10.0, 0.0, 0.0, 2.0]),
        &floats(&[20.0, 0.0, 0.0, 1.0, 2.0, 3.0]),
        &floats(&[30.0, 0.0, 4.0, 33.0, 0.0, 4.0, 30.0, 3.0, 4.0]),
        b"\xd4\x03",
        // A quarter turn about z, not normalised, which takes x to y.
        &floats(&[100.0, 200.0, 50.0, 0.0, 0.0, 3.0, 3.0]),
    ];
    let map = Map::read(&bytes.concat()).unwrap();
    assert_eq!(map.summary().to_string(), "models: 1, faces: 1, placements: 1");
    assert_eq!(map.model(980).unwrap().part_count(), 3);
    for (x, y, z) in [(100.0, 210.0, 52.0), (101.9, 220.9, 53.0), (99.0, 231.0, 54.0)] {
        assert!((map.ground_z(x, y, 99.0).unwrap() - z).abs() < 1e-9);
    }
    assert_eq!(map.ground_z(100.0, 221.1, 99.0), None);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let bytes = generate::yard().to_bytes();
    for length in 0..bytes.len() {
        let error = Map::read(&bytes[..length]).unwrap_err();
        let MapError::CutShort { size, needed } = error else { panic!("{length}: {error}") };
        assert!(size == length && length < needed && needed <= bytes.len());
    }
}

#[test]
fn other_files_are_refused_with_the_cause_and_without_allocating() {
    let too_large = vec![0; MAX_MAP_BYTES + 1];
    let cut_short = MapError::CutShort { size: 12, needed: 12 + 38 * 65_535 };
    for (bytes, expected) in [
        (&b"COL3 a model"[..], MapError::Foreign),
        (b"#", MapError::Foreign),
        (b"cadf\x01\0\0\0\0\0\0\0", MapError::Version(1)),
        (b"cadf\x02\0\0\0\0\0\x01\0", MapError::TooManyPlacements(65_536)),
        (b"cadf\x02\0\xff\xff\xff\xff\0\0", cut_short),
        (&too_large, MapError::TooLarge),
    ] {
        let used =
            allocation_counter::measure(|| assert_eq!(Map::read(bytes).err(), Some(expected)));
        assert_eq!(used.bytes_total, 0);
    }
}

#[test]
fn a_small_file_that_places_too_much_is_refused() {
    let file = MapFile::default().model(ModelData::new(1).grid(100.0, 100, |_, _| 0.0));
    let file = (0..5001).fold(file, |file, _| file.place(1, [0.0; 3], [0.0; 3]));
    assert_eq!(Map::read(&file.to_bytes()).err(), Some(MapError::TooManyParts(100_020_000)));
}

#[test]
fn of_two_models_with_one_id_the_last_counts() {
    let cube = |half| ModelData::new(7).cuboid([0.0; 3], [half; 3]);
    let file = MapFile::default().model(cube(2.0)).model(cube(1.0)).place(7, [0.0; 3], [0.0; 3]);
    assert_eq!(read(&file).ground_z(0.0, 0.0, 9.0), Some(1.0));
}

#[test]
fn what_cannot_be_used_is_left_out_and_counted() {
    let model = ModelData::new(1)
        .cuboid([0.0; 3], [1.0, -1.0, 1.0])
        .face([[0.0; 3], [1.0; 3], [2.0; 3]])
        .face([[0.0; 3], [1.0; 3], [f32::NAN; 3]])
        .cuboid([f32::INFINITY; 3], [1.0; 3])
        .cuboid([0.0; 3], [0.0, 0.0, 5.0])
        .sphere([0.0; 3], f32::NAN)
        .sphere([0.0; 3], -3.0)
        .sphere([0.0; 3], 1e30);
    let mut file = MapFile::default().model(model).model(ModelData::new(2));
    for (model, x) in [(1, 9.0), (1, 0.0), (1, f32::NAN), (2, 0.0), (3, 0.0)] {
        file = file.place(model, [x, 0.0, 0.0], [0.0; 3]);
    }
    file.placements[0].rotation = [0.0; 4];
    let map = read(&file);
    assert_eq!(
        map.summary().to_string(),
        "models: 1, faces: 0, placements: 1; left out, placements of unknown models: 2, \
         faces with no area: 1, parts with invalid numbers: 8"
    );
    assert_eq!(map.placements_in(EVERYWHERE)[0].bounds, [DVec3::NEG_ONE, DVec3::ONE]);
}

#[test]
fn a_box_with_no_thickness_is_a_sheet() {
    let sheet = ModelData::new(1).cuboid([0.0, 0.0, 2.0], [1.0, 3.0, 0.0]);
    let map = read(&MapFile::default().model(sheet).place(1, [0.0; 3], [0.0; 3]));
    assert_eq!(map.model(1).unwrap().bounds(), [[-1.0, -3.0, 2.0].into(), [1.0, 3.0, 2.0].into()]);
    assert_eq!([-0.9, 0.9].map(|x| map.ground_z(x, 0.0, 9.0)), [Some(2.0); 2]);
}

#[test]
fn the_full_size_map_has_the_stated_counts_and_ground_everywhere() {
    let (bytes, mut map) = (generate::full_size().to_bytes(), Map::default());
    let used = allocation_counter::measure(|| map = Map::read(&bytes).unwrap());
    assert_eq!(map.summary().to_string(), "models: 8000, faces: 600000, placements: 45000");
    assert!(used.bytes_max < 2 * bytes.len() as u64, "{used:?}");
    assert_eq!(allocation_counter::measure(|| drop(map.clone())).bytes_total, 0);

    // Many of these points lie exactly on an edge or a corner, of a face or of a tile.
    let steps = (-40..=40).map(|step| 75.0 * f64::from(step));
    for (x, y) in steps.clone().flat_map(|x| steps.clone().map(move |y| (x, y))) {
        assert!(map.ground_z(x, y, f64::INFINITY).is_some_and(|z| z >= 10.0), "{x} {y}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_file_is_refused_or_usable(damage in prop::collection::vec(any::<(usize, u8)>(), 1..20)) {
        let mut file = generate::yard();
        file.models[0].faces.truncate(8);
        let mut bytes = file.to_bytes();
        for (offset, byte) in damage {
            let offset = offset % bytes.len();
            bytes[offset] = byte;
        }
        let Ok(map) = Map::read(&bytes) else { return Ok(()) };
        for placement in map.placements_in(EVERYWHERE) {
            prop_assert!(!placement.model.colliders().is_empty());
            let hull = placement.model.hull();
            prop_assert!(hull.as_ref().map_or(true, |hull| hull.volume() > 0.0), "{hull:?}");
            let [low, high] = placement.bounds;
            let hit = map.cast_ray(high + 1.0, low - 1.0);
            prop_assert!(hit.is_none_or(|hit| hit.point.is_finite() && hit.normal.is_normalized()));
        }
    }
}

#[test]
fn a_file_whose_counts_were_never_written_is_refused() {
    let mut bytes = generate::yard().to_bytes();
    bytes[6..12].fill(0);
    assert_eq!(Map::read(&bytes).err(), Some(MapError::Empty));
}
