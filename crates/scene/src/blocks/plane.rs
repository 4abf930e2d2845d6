//! The `plane` block.

use crate::scene::{Plane, Surface};
use crate::syntax::values::{AMOUNT, COORDINATE};
use crate::syntax::{Parser, Property, Table};
use glam::DVec3;

static PLANE: Table<Plane> = Table::<Plane>::new(&[
    Property::once("position", |parser, it| set(&mut it.position, parser.vector(&COORDINATE))),
    Property::once("up", |parser, it| set(&mut it.up, parser.direction())),
    Property::once("k", |parser, it| set(&mut it.surface.stiffness, parser.value(&AMOUNT))),
    Property::once("damp", |parser, it| set(&mut it.surface.damping, parser.value(&AMOUNT))),
    Property::once("friction", |parser, it| set(&mut it.surface.friction, parser.value(&AMOUNT))),
]);

pub fn read(parser: &mut Parser) -> Plane {
    let mut plane = Plane { position: DVec3::ZERO, up: DVec3::Z, surface: Surface::DEFAULT };
    parser.blocks(&PLANE, &mut plane);
    plane
}

fn set<T: Copy>(field: &mut T, value: Option<T>) {
    *field = value.unwrap_or(*field);
}
