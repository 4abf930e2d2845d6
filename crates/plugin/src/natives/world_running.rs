//! The natives that run a world, read and move its bodies and joints, and tie animators to it.

use super::call::{NativeCall, NativeResult, TRUE};
use crate::error::NativeError;
use crate::pawn::float_to_cell;
use crate::worlds::{MemberKind, Surface, non_negative, validate_vector};
use motile_physics::{self as physics, DVec3, Error, ObjectId, World};
use motile_timeline::State;

pub fn start(call: &mut NativeCall) -> NativeResult {
    let id = call.args.cell();
    let (world, surroundings) = call.synced_world(id)?;
    world.start(surroundings.now()).and(TRUE)
}

pub fn pause(call: &mut NativeCall) -> NativeResult {
    let id = call.args.cell();
    let (world, surroundings) = call.synced_world(id)?;
    if !world.is_running() {
        return Err(NativeError::WorldIsNotRunning);
    }
    world.pause(surroundings.now());
    TRUE
}

pub fn reset(call: &mut NativeCall) -> NativeResult {
    let id = call.args.cell();
    let (world, surroundings) = call.synced_world(id)?;
    world.reset(surroundings).and(TRUE)
}

pub fn get_pace(call: &mut NativeCall) -> NativeResult {
    Ok(float_to_cell(call.plugin.motion.worlds.get(call.args.cell())?.pace() as f32))
}

/// Reads the `N` vectors that follow a native's first argument.
fn vectors<const N: usize>(call: &NativeCall) -> Result<[DVec3; N], NativeError> {
    let mut vectors = [DVec3::ZERO; N];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = validate_vector(call.args.peek_vector(1 + 3 * index))?.into();
    }
    Ok(vectors)
}

pub fn blast(call: &mut NativeCall) -> NativeResult {
    let (id, center) = (call.args.cell(), validate_vector(call.args.vector())?.into());
    let radius = non_negative("a radius", call.args.float())?;
    let impulse = validate_vector([call.args.float(); 3].into())?.x.into();
    let (world, surroundings) = call.synced_world(id)?;
    world.blast(center, [radius, impulse], surroundings).and(TRUE)
}

/// Calls one of the engine's methods that take a body and a vector.
pub fn change_motion(
    call: &mut NativeCall,
    change: fn(&mut World, ObjectId, DVec3) -> Result<(), Error>,
) -> NativeResult {
    let (vectors, (body, world, _)) = (vectors(call), call.member_arg(MemberKind::Body)?);
    let [vector] = vectors?;
    world.change_motion(body, |engine, object| change(engine, object, vector)).and(TRUE)
}

pub fn push_at(call: &mut NativeCall) -> NativeResult {
    let (vectors, (body, world, _)) = (vectors(call), call.member_arg(MemberKind::Body)?);
    let [impulse, point] = vectors?;
    world.push_at(body, impulse, point).and(TRUE)
}

pub fn place(call: &mut NativeCall) -> NativeResult {
    let (vectors, (body, world, surroundings)) =
        (vectors(call), call.member_arg(MemberKind::Body)?);
    let ([position, velocity], rotation) = (vectors?, world.state(body)?.quaternion());
    let state = physics::State::at(position).with_quaternion(rotation).with_velocity(velocity);
    world.teleport(body, state, surroundings).and(TRUE)
}

pub fn set_rotation(call: &mut NativeCall) -> NativeResult {
    let (vectors, (body, world, surroundings)) =
        (vectors(call), call.member_arg(MemberKind::Body)?);
    let [angles] = vectors?;
    world.teleport(body, world.state(body)?.with_orientation(angles), surroundings).and(TRUE)
}

/// Writes one vector of a body's state to the script.
pub fn get_vector(call: &mut NativeCall, read: fn(&physics::State) -> DVec3) -> NativeResult {
    let (body, world, _) = call.member_arg(MemberKind::Body)?;
    let vector = read(&world.state(body)?);
    call.args.write_floats(&vector.as_vec3().to_array()).and(TRUE)
}

pub fn is_resting(call: &mut NativeCall) -> NativeResult {
    let (body, world, _) = call.member_arg(MemberKind::Body)?;
    Ok(world.is_resting(body)?.into())
}

pub fn set_surface(call: &mut NativeCall) -> NativeResult {
    let [bounce, friction, rolling] = call.args.peek_vector(1).to_array();
    let (body, world, _) = call.member_arg(MemberKind::Body)?;
    world.set_surface(body, Surface::new(bounce, friction, Some(rolling))?).and(TRUE)
}

pub fn follow(call: &mut NativeCall) -> NativeResult {
    let (body, ..) = call.member_arg(MemberKind::Body)?;
    let animator = (call.args.peek(0) != 0).then(|| call.untied_animator_arg()).transpose()?;
    let leader = animator.and_then(|it| Some((it, call.plugin.motion.pose(it)?)));
    let worlds = &mut call.plugin.motion.worlds;
    let id = worlds.member(MemberKind::Body, body)?.world;
    worlds.get(id)?.follow(body, leader).and(TRUE)
}

pub fn set_motor(call: &mut NativeCall) -> NativeResult {
    let [speed, strength] = [1, 2].map(|index| call.args.peek_float(index));
    let (joint, world, _) = call.member_arg(MemberKind::Joint)?;
    let strength = Some(non_negative("a strength", strength)?).filter(|&it| it != 0.0);
    world.set_motor(joint, Some([speed.into(), strength.unwrap_or(f64::INFINITY)])).and(TRUE)
}

pub fn stop_motor(call: &mut NativeCall) -> NativeResult {
    let (joint, world, _) = call.member_arg(MemberKind::Joint)?;
    world.set_motor(joint, None).and(TRUE)
}

pub fn get_joint_position(call: &mut NativeCall) -> NativeResult {
    let (joint, world, _) = call.member_arg(MemberKind::Joint)?;
    Ok(float_to_cell(world.joint_position(joint)? as f32))
}

pub fn tie(call: &mut NativeCall, kind: MemberKind) -> NativeResult {
    let (handle, member) = (call.animator_arg()?, call.member_arg(kind)?.0);
    let world = call.plugin.motion.worlds.member(kind, member)?.world;
    call.require_target(handle)?;
    if !call.animator(handle)?.parts().is_empty() {
        return Err(NativeError::InvalidArgument(
            "a world cannot carry a group; tie each of its parts",
        ));
    }
    call.plugin.stop_all_motion(handle);
    if call.animator(handle)?.state() == State::Paused {
        call.pool().stop(handle)?;
    }
    let pose = call.current_pose(handle)?;
    call.plugin.tie(handle, (world, member), pose)?;
    call.take_control(handle)
}

pub fn untie(call: &mut NativeCall) -> NativeResult {
    let handle = call.animator_arg()?;
    call.plugin.untie(handle);
    TRUE
}
