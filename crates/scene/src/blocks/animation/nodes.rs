//! The nodes that move or turn an object.

use super::Content;
use super::timing::{Timed, at_most_one, timed_table};
use crate::mistakes::Note;
use crate::syntax::values::{BOOLEAN, COORDINATE};
use crate::syntax::{Given, Parser, Property, Table};
use glam::Vec3;
use motile_timeline::{Easing, Node, Path, Pose};
use std::time::Duration;

fn numbers<const N: usize>(parser: &mut Parser) -> Option<[f32; N]> {
    parser.list(&COORDINATE).map(|numbers| numbers.map(|it| it as f32))
}

fn vector(parser: &mut Parser) -> Option<Vec3> {
    numbers(parser).map(Vec3::from)
}

/// Which of `to`, `by` and `local` the block gave. It must give one.
fn way<T>(parser: &mut Parser, table: &Table<T>, given: &Given) -> Option<&'static str> {
    let way = at_most_one(parser, table, given, &["to", "by", "local"]);
    if way.is_none() {
        let keyword = parser.block.keyword;
        parser.log.add(parser.block.span, || Note::new(format!("`{keyword}` needs `to` or `by`")));
    }
    way
}

const fn target<const N: usize>(keyword: &'static str) -> Property<Timed<Option<[f32; N]>>> {
    Property::once(keyword, |parser, it| it.own = numbers(parser))
}

pub fn read_move(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<Option<[f32; 3]>>> =
        timed_table!(Option<[f32; 3]>; target("to"), target("by"), target("local"));
    let (timed, given) = Timed::read(parser, &TABLE);
    let (way, vector) = (way(parser, &TABLE, &given)?, timed.own?);
    let make = match way {
        "to" => Node::move_to,
        "by" => Node::move_by,
        _ => Node::move_local,
    };
    Some(Content::Node(timed.node(|time, easing| make(vector, time, easing)), way == "to"))
}

pub fn read_rotate(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<Option<[f32; 3]>>> =
        timed_table!(Option<[f32; 3]>; target("to"), target("by"));
    let (timed, given) = Timed::read(parser, &TABLE);
    let (way, angles) = (way(parser, &TABLE, &given)?, timed.own?);
    let make = if way == "to" { Node::rotate_to } else { Node::rotate_by };
    Some(Content::Node(timed.node(|time, easing| make(angles, time, easing)), false))
}

pub fn read_transform(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<Option<[f32; 6]>>> =
        timed_table!(Option<[f32; 6]>; target("to"), target("by"));
    let (timed, given) = Timed::read(parser, &TABLE);
    let (way, [x, y, z, rx, ry, rz]) = (way(parser, &TABLE, &given)?, timed.own?);
    let make = if way == "to" { Node::transform_to } else { Node::transform_by };
    let pose = Pose::new([x, y, z], [rx, ry, rz]);
    Some(Content::Node(timed.node(|time, easing| make(pose, time, easing)), way == "to"))
}

#[derive(Default)]
struct Turn {
    pivot: Option<Vec3>,
    axis: Option<Vec3>,
    degrees: Option<[f32; 1]>,
}

pub fn read_turn(
    parser: &mut Parser,
    make: fn(Vec3, Vec3, f32, Duration, Easing) -> Node,
) -> Option<Content> {
    static TABLE: Table<Timed<Turn>> = timed_table!(Turn;
        Property::once("pivot", |parser, it| it.own.pivot = vector(parser)),
        Property::once("axis", |parser, it| it.own.axis = parser.direction().map(|it| it.as_vec3())),
        Property::once("by", |parser, it| it.own.degrees = numbers(parser)),
    );
    let (timed, given) = Timed::read(parser, &TABLE);
    parser.require(&TABLE, &given, &["by"]);
    let Turn { pivot, axis, degrees } = timed.own;
    let (pivot, axis, [degrees]) = (pivot.unwrap_or_default(), axis.unwrap_or(Vec3::Z), degrees?);
    Some(Content::Node(timed.node(|time, easing| make(pivot, axis, degrees, time, easing)), false))
}

#[derive(Default)]
struct Route {
    points: Vec<Vec3>,
    is_closed: Option<bool>,
    faces: Option<bool>,
    front: Option<[f32; 1]>,
}

pub fn read_path(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<Route>> = timed_table!(Route;
        Property::many("to", |parser, it| parser.keep(&mut it.own.points, vector)),
        Property::many("by", |parser, it| parser.keep(&mut it.own.points, vector)),
        Property::once("closed", |parser, it| it.own.is_closed = parser.value(&BOOLEAN)),
        Property::once("face", |parser, it| it.own.faces = parser.value(&BOOLEAN)),
        Property::once("front", |parser, it| it.own.front = numbers(parser)),
    );
    let (timed, given) = Timed::read(parser, &TABLE);
    let Route { ref points, is_closed, faces, front } = timed.own;
    if let Some(span) = given.span(&TABLE, "front").filter(|_| given.span(&TABLE, "face").is_none())
    {
        parser.log.add(span, || Note::new("`front` needs `face { true }` beside it"));
    }
    let is_absolute = way(parser, &TABLE, &given).filter(|_| !points.is_empty())? == "to";
    let mut path = if is_absolute { Path::to(points.clone()) } else { Path::by(points.clone()) };
    if is_closed == Some(true) {
        path = path.closed();
    }
    if faces == Some(true) {
        path = path.facing_with(front.unwrap_or_default()[0]);
    }
    let node = timed.node(|time, easing| Node::follow(path, time, easing));
    Some(Content::Node(node, is_absolute && is_closed != Some(true)))
}

pub fn read_look(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<Option<[f32; 3]>>> = timed_table!(Option<[f32; 3]>; target("at"));
    let (timed, given) = Timed::read(parser, &TABLE);
    parser.require(&TABLE, &given, &["at"]);
    let point = timed.own?;
    Some(Content::Node(timed.node(|time, easing| Node::look_at(point, time, easing)), false))
}

pub fn read_retarget(parser: &mut Parser) -> Option<Content> {
    static TABLE: Table<Timed<[Option<Vec3>; 2]>> = Table::<Timed<[Option<Vec3>; 2]>>::new(&[
        Property::once("to", |parser, it| it.own[0] = vector(parser)),
        Property::once("orientation", |parser, it| it.own[1] = vector(parser)),
        Timed::TIME,
    ]);
    let (timed, given) = Timed::read(parser, &TABLE);
    parser.require(&TABLE, &given, &["to", "time"]);
    let (position, rotation) = (timed.own[0]?, timed.own[1]);
    Some(Content::Node(timed.node(|time, _| Node::retarget(position, rotation, time)), true))
}
