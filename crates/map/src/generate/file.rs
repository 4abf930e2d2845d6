//! The records of a map file, and how they are written.

use crate::cadb::{MAGIC, VERSION};
use glam::Vec3;
use motile_math::{euler, rotation::sin_cos};

/// The records of a map file. Nothing is checked, so a test can write a faulty one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapFile {
    /// The models.
    pub models: Vec<ModelData>,
    /// The buildings.
    pub placements: Vec<PlacementData>,
}

/// One model of a [`MapFile`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelData {
    /// The game's model id.
    pub id: u16,
    /// The centre and the radius of each.
    pub spheres: Vec<[f32; 4]>,
    /// The centre and the half extents of each.
    pub boxes: Vec<[[f32; 3]; 2]>,
    /// The corners of each.
    pub faces: Vec<[[f32; 3]; 3]>,
}

/// One building of a [`MapFile`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacementData {
    /// The game's model id.
    pub model: u16,
    /// Where the model's origin is.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl MapFile {
    /// Adds a model.
    #[must_use]
    pub fn model(mut self, model: ModelData) -> Self {
        self.models.push(model);
        self
    }

    /// Adds a building, turned by degrees that compose as Rz·Rx·Ry.
    #[must_use]
    pub fn place(mut self, model: u16, position: [f32; 3], angles: [f32; 3]) -> Self {
        let rotation = euler::to_quaternion(Vec3::from(angles).as_dvec3()).as_quat().to_array();
        self.placements.push(PlacementData { model, position, rotation });
        self
    }

    /// The file's bytes.
    ///
    /// # Panics
    /// If there are more than 65,535 models, or parts of one kind in a model.
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = |length| u16::try_from(length).expect("a count fits 16 bits").to_le_bytes();
        let mut bytes = Vec::from(MAGIC);
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(count(self.models.len()));
        bytes.extend((self.placements.len() as u32).to_le_bytes());
        for ModelData { id, spheres, boxes, faces } in &self.models {
            bytes.extend(id.to_le_bytes());
            bytes.extend([spheres.len(), boxes.len(), faces.len()].map(count).as_flattened());
            let points = boxes.as_flattened().iter().chain(faces.as_flattened());
            for number in spheres.as_flattened().iter().chain(points.flatten()) {
                bytes.extend(number.to_le_bytes());
            }
        }
        for PlacementData { model, position, rotation } in &self.placements {
            bytes.extend(model.to_le_bytes());
            bytes.extend(position.iter().chain(rotation).flat_map(|number| number.to_le_bytes()));
        }
        bytes
    }
}

impl ModelData {
    /// A model with no parts.
    pub fn new(id: u16) -> Self {
        Self { id, ..Self::default() }
    }

    /// Adds a sphere.
    #[must_use]
    pub fn sphere(mut self, [x, y, z]: [f32; 3], radius: f32) -> Self {
        self.spheres.push([x, y, z, radius]);
        self
    }

    /// Adds a box.
    #[must_use]
    pub fn cuboid(mut self, center: [f32; 3], half: [f32; 3]) -> Self {
        self.boxes.push([center, half]);
        self
    }

    /// Adds a face. Its corners are rounded to multiples of 1/128 m, as the game's are.
    #[must_use]
    pub fn face(mut self, corners: [[f32; 3]; 3]) -> Self {
        self.faces.push(corners.map(|corner| corner.map(|it| (it * 128.0).round() / 128.0)));
        self
    }

    /// Adds two faces, between four corners that go round.
    #[must_use]
    pub fn quad(self, [a, b, c, d]: [[f32; 3]; 4]) -> Self {
        self.face([a, b, c]).face([a, c, d])
    }

    /// Adds a square of ground about the origin, with `cells` quads along each edge. `height` gets
    /// x and y.
    #[must_use]
    pub fn grid(self, size: f32, cells: u16, height: impl Fn(f32, f32) -> f32) -> Self {
        let point = |indices: [u16; 2]| {
            let [x, y] = indices.map(|index| size * (f32::from(index) / f32::from(cells) - 0.5));
            [x, y, height(x, y)]
        };
        (0..cells).flat_map(|i| (0..cells).map(move |j| (i, j))).fold(self, |model, (i, j)| {
            model.quad([[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]].map(point))
        })
    }

    /// Adds a tower about the z axis, from the top down: a roof that meets at `peak`, and walls
    /// between `rings`, which are pairs of a radius and a height.
    #[must_use]
    pub fn tower(mut self, sides: u16, peak: f32, rings: &[[f32; 2]]) -> Self {
        let point = |side: u16, [radius, z]: [f32; 2]| {
            let (sin, cos) = sin_cos(360.0 * (f64::from(side % sides) + 0.5) / f64::from(sides));
            [radius * cos as f32, radius * sin as f32, z]
        };
        for side in 0..sides {
            self = self.face([[0.0, 0.0, peak], point(side, rings[0]), point(side + 1, rings[0])]);
        }
        for (pair, side) in rings.windows(2).flat_map(|it| (0..sides).map(move |side| (it, side))) {
            let corners = [(side, 0), (side, 1), (side + 1, 1), (side + 1, 0)];
            self = self.quad(corners.map(|(side, ring)| point(side, pair[ring])));
        }
        self
    }
}
