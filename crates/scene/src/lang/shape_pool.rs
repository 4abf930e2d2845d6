//! The distinct shapes of a file. Objects that are written with the same shape share one collider.

use super::lexer::Span;
use crate::model::{GameModel, ObjectShape};
use glam::DVec3;
use hashbrown::HashMap;
use motile_physics::{Collider, Piece, ShapeError};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// An index into a [`ShapePool`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ShapeIndex(u32);

#[derive(Clone, Copy)]
pub enum Primitive {
    Sphere,
    Box,
    Cylinder,
    Capsule,
    Hull,
}

/// The first word of a compound's key. That of a primitive is its discriminant.
const COMPOUND_TAG: u64 = u64::MAX;

/// A `piece` block.
pub struct PieceEntry {
    pub shape: ShapeIndex,
    pub position: DVec3,
    pub orientation: DVec3,
    pub color: Option<[f32; 3]>,
}

#[derive(Default)]
pub struct ShapePool {
    /// Each shape, and its hollow form once an object has asked for that.
    shapes: Vec<(ObjectShape, OnceCell<ObjectShape>)>,
    /// A key is a tag for the kind of shape, and then the bits of its numbers.
    indices: HashMap<Box<[u64]>, ShapeIndex>,
    /// The key being looked up. It is kept, so that a repeated shape allocates nothing.
    key: Vec<u64>,
    /// The id and the place of each `gamemodel`. The map that has them may come later in the file.
    pub game_model_uses: Vec<(i32, Span)>,
    pub game_models: HashMap<i32, GameModel>,
}

impl ShapePool {
    /// `numbers` are those of the shape's block, and there must be the right number of them.
    pub fn primitive(
        &mut self,
        kind: Primitive,
        numbers: &[f64],
    ) -> Result<ShapeIndex, ShapeError> {
        self.key.clear();
        self.key.push(kind as u64);
        self.key.extend(numbers.iter().map(|number| number.to_bits()));
        self.find_or_insert(|_| {
            let collider = match kind {
                Primitive::Sphere => Collider::sphere(numbers[0]),
                Primitive::Box => Collider::cuboid(DVec3::from_slice(numbers)),
                Primitive::Cylinder => Collider::cylinder(numbers[0], numbers[1]),
                Primitive::Capsule => Collider::capsule(numbers[0], numbers[1]),
                Primitive::Hull => Collider::hull(numbers.chunks_exact(3).map(DVec3::from_slice)),
            };
            collider.map(ObjectShape::new)
        })
    }

    pub fn compound(&mut self, pieces: &[PieceEntry]) -> Result<ShapeIndex, ShapeError> {
        self.key.clear();
        self.key.push(COMPOUND_TAG);
        for piece in pieces {
            // No channel of a colour is negative, so −1 stands for none.
            let color = piece.color.map_or(DVec3::NEG_ONE, |rgb| rgb.map(f64::from).into());
            let numbers = [piece.position, piece.orientation, color].map(|it| it.to_array());
            self.key.push(piece.shape.0.into());
            self.key.extend(numbers.as_flattened().iter().map(|number| number.to_bits()));
        }
        self.find_or_insert(|pool| {
            let collider = Collider::compound(pieces.iter().map(|piece| {
                let collider = pool.get(piece.shape, false).collider.clone();
                Piece::new(collider).position(piece.position).orientation(piece.orientation)
            }))?;
            let colors = pieces.iter().map(|piece| piece.color);
            let has_colors = colors.clone().any(|color| color.is_some());
            Ok(ObjectShape { collider, colors: has_colors.then(|| colors.collect()) })
        })
    }

    pub fn get(&self, index: ShapeIndex, is_hollow: bool) -> &ObjectShape {
        let (solid, hollow) = &self.shapes[index.0 as usize];
        if !is_hollow {
            return solid;
        }
        hollow.get_or_init(|| ObjectShape {
            collider: solid.collider.clone().hollow(true),
            colors: solid.colors.clone(),
        })
    }

    fn find_or_insert(
        &mut self,
        make: impl FnOnce(&Self) -> Result<ObjectShape, ShapeError>,
    ) -> Result<ShapeIndex, ShapeError> {
        if let Some(&index) = self.indices.get(&self.key[..]) {
            return Ok(index);
        }
        let index = ShapeIndex(self.shapes.len() as u32);
        self.shapes.push((make(self)?, OnceCell::new()));
        self.indices.insert(self.key[..].into(), index);
        Ok(index)
    }
}
