//! The natives that create, load and destroy worlds, and add, find and destroy their members.

use super::args::NativeArgs;
use super::call::{NativeCall, NativeResult, TRUE};
use crate::error::NativeError;
use crate::files::{SceneFile, SceneSizeLimit};
use crate::pawn::Cell;
use crate::worlds::{
    self, BodyDefinition, ContactArgs, JointDefinition, LinkDefinition, MAX_BODIES, MAX_JOINTS,
    MAX_LINKS, MAX_PLANES, MemberKind, PusherSource, ScriptWorld, Surface, Surroundings,
    non_negative, widen_vector,
};
use motile_physics::{Collider, JointKind};
use motile_scene::{Scene, Stage};
use motile_timeline::Vec3;
use std::sync::Arc;

const SIZE_LIMIT: SceneSizeLimit = SceneSizeLimit {
    objects: MAX_BODIES,
    pieces: 256,
    connections: MAX_LINKS,
    joints: MAX_JOINTS,
    planes: MAX_PLANES,
    overlaps: 1024,
};
/// A smaller shape needs very short steps, and a larger one meets much of the map.
const SIZE_RANGE: std::ops::RangeInclusive<f32> = 0.001..=100.0;
/// A round model would roll for ever without some rolling resistance. This is a ball's default.
const MODEL_ROLLING: f32 = 0.2;

pub fn create(NativeCall { plugin, script, args, .. }: &mut NativeCall) -> NativeResult {
    let (gravity, air) =
        (widen_vector(Vec3::NEG_Z * args.float())?, non_negative("air", args.float())?);
    plugin.motion.worlds.add(ScriptWorld::empty(*script, gravity, air)?)
}

pub fn load(NativeCall { plugin, script, args, .. }: &mut NativeCall) -> NativeResult {
    let (name, offset) = (args.name()?, widen_vector(args.vector())?);
    let file = SceneFile::read(&name.text)?;
    let scene = Arc::new(file.parse(&SIZE_LIMIT, plugin.map.loaded())?.0);
    let stage = Stage::new(scene.clone()).map_err(|error| file.error(error))?;
    plugin.motion.worlds.load(*script, (scene, stage), offset)
}

pub fn destroy(call: &mut NativeCall) -> NativeResult {
    let id = call.args.cell();
    call.plugin.motion.worlds.get(id)?;
    call.plugin.destroy_world_or_member(id);
    TRUE
}

pub fn destroy_member(call: &mut NativeCall, kind: MemberKind) -> NativeResult {
    let (handle, ..) = call.member_arg(kind)?;
    call.plugin.destroy_world_or_member(handle);
    TRUE
}

pub fn use_map(call: &mut NativeCall) -> NativeResult {
    let (id, is_on) = (call.args.cell(), call.args.cell() != 0);
    call.synced_world(id)?.0.use_map(is_on);
    TRUE
}

fn read_contact(args: &mut NativeArgs) -> ContactArgs {
    ContactArgs { stiffness: args.float(), damping: args.float(), friction: args.float() }
}

pub fn add_plane(call: &mut NativeCall) -> NativeResult {
    let (id, position, up) = (world_arg(call)?, call.args.vector(), call.args.vector());
    let plane = worlds::plane(position, up, &read_contact(&mut call.args))?;
    let (world, surroundings) = call.synced_world(id)?;
    world.add_plane(plane, surroundings).and(TRUE)
}

/// Reads the next argument as a world, and brings that up to date.
fn world_arg(call: &mut NativeCall) -> NativeResult {
    let id = call.args.cell();
    call.synced_world(id).and(Ok(id))
}

/// Adds a body, whose arguments after the world are read by `parse`.
pub fn add_body(
    call: &mut NativeCall,
    parse: fn(&mut NativeCall) -> Result<BodyDefinition, NativeError>,
) -> NativeResult {
    let (id, definition) = (world_arg(call)?, parse(call)?);
    let surroundings = Surroundings { map: &call.plugin.map, pool: &call.plugin.motion.pool };
    call.plugin.motion.worlds.add_member(MemberKind::Body, id, |world, handle| {
        world.add_body(handle, definition, surroundings)
    })
}

pub fn sphere(NativeCall { args, .. }: &mut NativeCall) -> Result<BodyDefinition, NativeError> {
    BodyDefinition::sphere(args.vector(), args.float(), args.float(), read_contact(args))
}

fn size(what: &'static str, given: f32) -> Result<f64, NativeError> {
    match SIZE_RANGE.contains(&given) {
        true => non_negative(what, given),
        false => Err(NativeError::BadNumber { what, rule: "from 0.001 to 100", given }),
    }
}

pub fn ball(NativeCall { args, .. }: &mut NativeCall) -> Result<BodyDefinition, NativeError> {
    let (position, radius, mass) = (args.vector(), size("a radius", args.float())?, args.float());
    let surface = Surface::new(args.float(), args.float(), Some(args.float()))?;
    BodyDefinition::solid([position, Vec3::ZERO], Collider::sphere(radius)?, mass, surface)
}

pub fn cuboid(NativeCall { args, .. }: &mut NativeCall) -> Result<BodyDefinition, NativeError> {
    let (position, [x, y, z]) =
        (args.vector(), args.vector().to_array().map(|it| size("a size", it)));
    let (mass, surface) = (args.float(), Surface::new(args.float(), args.float(), None)?);
    BodyDefinition::solid([position, args.vector()], Collider::cuboid([x?, y?, z?])?, mass, surface)
}

pub fn model(
    NativeCall { plugin, args, .. }: &mut NativeCall,
) -> Result<BodyDefinition, NativeError> {
    let id = args.cell();
    let hull = plugin.map.get().model(id).ok_or_else(|| plugin.map.unknown_model(id))?.hull()?;
    let (pose, mass) = ([args.vector(), args.vector()], args.float());
    let surface = Surface::new(args.float(), args.float(), Some(MODEL_ROLLING))?;
    BodyDefinition::solid(pose, hull, mass, surface)
}

/// A player or a vehicle that already has a body in the world keeps it.
pub fn add_pusher(call: &mut NativeCall, source: fn(Cell) -> PusherSource) -> NativeResult {
    let (id, source) = (world_arg(call)?, source(call.args.cell()));
    let (now, worlds) = (call.plugin.motion.clock(), &mut call.plugin.motion.worlds);
    match worlds.get(id)?.pusher_body(source).filter(|_| source.exists(call.host)) {
        Some(body) => Ok(body),
        None => worlds.add_member(MemberKind::Body, id, |world, handle| {
            world.add_pusher(handle, source, now, call.host)
        }),
    }
}

pub fn add_link(call: &mut NativeCall, is_rope: bool) -> NativeResult {
    let id = world_arg(call)?;
    let bodies = [call.member_arg(MemberKind::Body)?.0, call.member_arg(MemberKind::Body)?.0];
    let definition = LinkDefinition::new([(); 4].map(|()| call.args.float()), is_rope)?;
    call.plugin.motion.worlds.add_member(MemberKind::Link, id, |world, handle| {
        world.add_link(handle, definition, bodies)
    })
}

pub fn add_joint(call: &mut NativeCall, kind: JointKind) -> NativeResult {
    let (id, body) = (world_arg(call)?, call.member_arg(MemberKind::Body)?.0);
    let base = Some(call.args.cell()).filter(|&base| base != 0);
    let (worlds, args) = (&mut call.plugin.motion.worlds, &mut call.args);
    base.map(|base| worlds.member(MemberKind::Body, base)).transpose()?;
    let (frame, limits) = match kind {
        JointKind::Hinge => ((Some(args.vector()), args.vector()), [args.float(), args.float()]),
        JointKind::Slider => ((None, args.vector()), [args.float(), args.float()]),
        JointKind::Ball => ((Some(args.vector()), args.vector()), [0.0, args.float()]),
        _ => ((None, Vec3::Z), [0.0; 2]),
    };
    let definition = JointDefinition::new(kind, frame, limits, args.float())?;
    worlds.add_member(MemberKind::Joint, id, |world, handle| {
        world.add_joint(handle, definition, (body, base))
    })
}

pub fn find(NativeCall { plugin, args, .. }: &mut NativeCall, kind: MemberKind) -> NativeResult {
    let (world, id) = (args.cell(), args.name());
    let (world, id) = (plugin.motion.worlds.get(world)?, id?);
    let index_of = |scene: &Scene, id: &str| match kind {
        MemberKind::Body => scene.objects().iter().position(|it| it.id() == id),
        MemberKind::Link => scene.connections().iter().position(|it| it.id() == id),
        MemberKind::Joint => scene.joints().iter().position(|it| it.id() == id),
    };
    let found = world
        .scene(kind)
        .and_then(|(scene, handles)| Some(handles[id.find_in(scene, |id| index_of(scene, id))?]));
    let what = ["object", "connection", "joint"][kind as usize];
    (found.filter(|&handle| plugin.motion.worlds.has_member(handle)))
        .ok_or(NativeError::UnknownMember { what, id: id.text })
}

pub fn set_data(
    NativeCall { plugin, args, .. }: &mut NativeCall,
    kind: MemberKind,
) -> NativeResult {
    let member = plugin.motion.worlds.member(kind, args.cell())?;
    member.user_data = args.cell();
    TRUE
}

pub fn get_data(
    NativeCall { plugin, args, .. }: &mut NativeCall,
    kind: MemberKind,
) -> NativeResult {
    Ok(plugin.motion.worlds.member(kind, args.cell())?.user_data)
}
