//! A map of about the size that we estimate for the game's.

use super::file::{MapFile, ModelData};
use motile_math::rotation::sin_cos;
use oorandom::Rand32;

const WIDTH: f32 = 6000.0;
const TILES_ACROSS: u16 = 40;
/// The number of models of each kind: ground, props, and three sizes of building.
const MODELS_PER_KIND: u16 = TILES_ACROSS * TILES_ACROSS;
const FIRST_ID: u16 = 1000;
/// For each size of building: its faces, its sides, and its largest radius.
const BUILDINGS: [(usize, u16, f32); 3] = [(24, 5, 2.0), (64, 6, 7.0), (159, 8, 18.0)];
const PLACEMENTS: usize = 45_000;
/// Two thirds of all that stands on the ground is in a square of 1.5 km about one of these.
const CITIES: [[f32; 2]; 3] = [[1800.0, -1500.0], [-2000.0, 500.0], [1900.0, 1700.0]];

/// 8,000 models with 600,000 faces, and 45,000 placements on 6 km of rolling ground, whose height is
/// from 10 to 50 m. It is the same for every call. The model ids run from 1000 to 8999.
pub fn full_size() -> MapFile {
    let mut generator = Rand32::new(1);
    let mut random = move |low: f32, high: f32| low + (high - low) * generator.rand_float();
    let mut file = MapFile::default();
    let next_model = |file: &MapFile| ModelData::new(FIRST_ID + file.models.len() as u16);

    let tile = WIDTH / f32::from(TILES_ACROSS);
    for index in 0..MODELS_PER_KIND {
        let cell = [index % TILES_ACROSS, index / TILES_ACROSS];
        let [x, y] = cell.map(|it| (f32::from(it) + 0.5) * tile - WIDTH / 2.0);
        let ground = next_model(&file).grid(tile, 8, |dx, dy| ground_height(x + dx, y + dy));
        file = file.place(ground.id, [x, y, 0.0], [0.0; 3]).model(ground);
    }
    for index in 0..MODELS_PER_KIND {
        let half = [random(0.1, 1.5), random(0.1, 1.5), random(0.5, 3.0)];
        let prop = next_model(&file).cuboid([0.0, 0.0, half[2]], half);
        let top = [random(-0.5, 0.5), 0.0, 2.0 * half[2]];
        file.models.push(match index % 2 {
            0 => prop.sphere(top, random(0.3, 2.0)),
            _ => prop.cuboid(top, [random(0.2, 2.0), 0.2, 0.2]),
        });
    }
    for (faces, sides, largest) in BUILDINGS {
        for index in 0..MODELS_PER_KIND {
            let (radius, height) = (largest * random(0.4, 1.0), largest * random(0.8, 2.5));
            let floors = (faces - usize::from(sides)).div_ceil(2 * usize::from(sides));
            let ring = |floor| {
                let z = height - (height + 2.0) * floor as f32 / floors as f32;
                [radius * random(0.85, 1.0), z]
            };
            let rings = Vec::from_iter((0..=floors).map(ring));
            let mut building = next_model(&file).tower(sides, 1.1 * height, &rings);
            building.faces.truncate(faces);
            if index % 4 == 0 {
                building = building.cuboid([radius, 0.0, 0.0], [1.0, 1.5, 0.75]);
            }
            file.models.push(building);
        }
    }

    for index in file.placements.len()..PLACEMENTS {
        let ([x, y], reach) = match index % 9 {
            city @ 0..6 => (CITIES[city / 2], 750.0),
            _ => ([0.0; 2], WIDTH / 2.0 - 50.0),
        };
        let (x, y) = (x + random(-reach, reach), y + random(-reach, reach));
        // Small things are the most common.
        let kinds = 4.0 * random(0.0, 1.0).powi(2);
        let model = FIRST_ID + MODELS_PER_KIND + (kinds * f32::from(MODELS_PER_KIND)) as u16;
        let tilt = if index % 10 == 0 { 20.0 } else { 0.0 };
        let angles = [random(-tilt, tilt), random(-tilt, tilt), random(0.0, 360.0)];
        file = file.place(model, [x, y, ground_height(x, y)], angles);
    }
    file
}

fn ground_height(x: f32, y: f32) -> f32 {
    let wave = |position: f32, length: f64| sin_cos(360.0 * f64::from(position) / length).0 as f32;
    30.0 + 16.0 * wave(x, 2300.0) * wave(y, 1700.0) + 4.0 * wave(x + 0.5 * y, 610.0)
}
