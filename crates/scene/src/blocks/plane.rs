//! The `plane` block.

use crate::scene::{Amount, Plane, Surface};
use crate::syntax::values::{AMOUNT, COORDINATE};
use crate::syntax::{Parser, Property, Table};
use glam::DVec3;

static PLANE: Table<Plane> = Table::<Plane>::new(&[
    Property::once("position", |parser, it| set(&mut it.position, parser.vector(&COORDINATE))),
    Property::once("up", |parser, it| set(&mut it.up, parser.direction())),
    Property::once("k", |parser, it| it.surface.stiffness = amount(parser)),
    Property::once("damp", |parser, it| it.surface.damping = amount(parser)),
    Property::once("friction", |parser, it| it.surface.friction = amount(parser)),
]);

pub fn read(parser: &mut Parser) -> Plane {
    let mut plane = Plane { position: DVec3::ZERO, up: DVec3::Z, surface: Surface::default() };
    parser.blocks(&PLANE, &mut plane);
    plane
}

fn amount(parser: &mut Parser) -> Option<Amount> {
    Amount::of(parser.value(&AMOUNT))
}

fn set<T: Copy>(field: &mut T, value: Option<T>) {
    *field = value.unwrap_or(*field);
}
