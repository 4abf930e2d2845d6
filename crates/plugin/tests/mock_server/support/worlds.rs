//! Builds live worlds for tests, with the include's default arguments.

use super::animators::create_object;
use super::poses::get_vec3;
use super::scriptfiles::use_scriptfiles;
use crate::mock::{Cell, EntityId, MockScript, with_state};
use glam::Vec3;
use motile_map::generate::MapFile;
use motile_timeline::Pose;

/// The height of the ground, in [`floor_world`] as on `generate::yard`.
pub const GROUND: f32 = 10.0;
pub const BALL_RADIUS: f32 = 0.11;
pub const BALL_MASS: f32 = 0.45;
pub const MAP_FILE: &str = "colandreas/ColAndreas.cadb";

/// A running world with a level plane.
pub fn floor_world(script: &MockScript) -> Cell {
    let world = ok!(script, OA_WorldCreate(9.81, 0.0));
    ok!(script, OA_WorldAddPlane(world, 0.0, 0.0, GROUND, 0.0, 0.0, 1.0, 0.0, -1.0, -1.0));
    ok!(script, OA_WorldStart(world));
    world
}

/// Changes to a new working folder, which has this map under its usual name.
pub fn use_map_file(map: &MapFile) -> tempfile::TempDir {
    let folder = use_scriptfiles(&[]);
    std::fs::create_dir("scriptfiles/colandreas").unwrap();
    std::fs::write(format!("scriptfiles/{MAP_FILE}"), map.to_bytes()).unwrap();
    folder
}

/// Loads the map, and returns a running world that uses it.
pub fn map_world(script: &MockScript) -> Cell {
    ok!(script, OA_MapLoad(MAP_FILE));
    let world = ok!(script, OA_WorldCreate(9.81, 0.0));
    ok!(script, OA_WorldUseMap(world, 1));
    ok!(script, OA_WorldStart(world));
    world
}

/// A football.
pub fn add_ball(script: &MockScript, world: Cell, Vec3 { x, y, z }: Vec3) -> Cell {
    ok!(script, OA_WorldAddBall(world, x, y, z, BALL_RADIUS, BALL_MASS, 0.5, 0.5, 0.1))
}

pub fn add_box(
    script: &MockScript,
    world: Cell,
    Vec3 { x, y, z }: Vec3,
    size: Vec3,
    mass: f32,
) -> Cell {
    ok!(
        script,
        OA_WorldAddBox(world, x, y, z, size.x, size.y, size.z, mass, 0.2, 0.5, 0.0, 0.0, 0.0)
    )
}

/// A cube of 1 m and 1 kg.
pub fn add_crate(script: &MockScript, world: Cell, position: Vec3) -> Cell {
    add_box(script, world, position, Vec3::ONE, 1.0)
}

/// The point at this height above the ground.
pub fn above(x: f32, y: f32, height: f32) -> Vec3 {
    Vec3::new(x, y, GROUND + height)
}

pub fn position(script: &MockScript, body: Cell) -> Vec3 {
    get_vec3(script, "OA_BodyGetPosition", body)
}

pub fn velocity(script: &MockScript, body: Cell) -> Vec3 {
    get_vec3(script, "OA_BodyGetVelocity", body)
}

pub fn set_velocity(script: &MockScript, body: Cell, [x, y, z]: [f32; 3]) {
    ok!(script, OA_BodySetVelocity(body, x, y, z));
}

pub fn get_pace(script: &MockScript, world: Cell) -> f32 {
    f32::from_bits(call!(script, OA_WorldGetPace(world)) as u32)
}

/// Creates an object where a body is, and ties it to that. Returns the object and its animator.
pub fn show(script: &MockScript, body: Cell, is_streamed: bool) -> (EntityId, Cell) {
    let pose = Pose::new(position(script, body), get_vec3(script, "OA_BodyGetRotation", body));
    let (id, animator) = if is_streamed {
        let number = create_object(script, "CreateDynamicObject", &[], pose);
        with_state(|state| state.stream_in(0, EntityId::Dynamic(number)));
        (EntityId::Dynamic(number), ok!(script, OA_CreateDynamicObject(number)))
    } else {
        let number = create_object(script, "CreateObject", &[], pose);
        (EntityId::Global(number), ok!(script, OA_Create(number)))
    };
    ok!(script, OA_TieToBody(animator, body));
    (id, animator)
}

/// How many messages player 0 has received since the last call.
pub fn take_message_count() -> usize {
    with_state(|state| std::mem::take(&mut state.players.get_mut(&0).unwrap().received).len())
}

/// The first two arguments of each call of one callback since the last look, and its third as a float.
pub fn take_calls(script: &MockScript, name: &str) -> Vec<(Cell, Cell, f32)> {
    let calls = script.callbacks.take().into_iter().filter(|call| call.name == name);
    calls.map(|it| (it.handle, it.second.unwrap_or(0), f32::from_bits(it.third as u32))).collect()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, allowed: f32) {
    assert!(actual.distance(expected) <= allowed, "{actual}, not {expected}");
}
