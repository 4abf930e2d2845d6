//! The natives that ask about animators, and keep a script's own number for one.

use super::{Call, Outcome, TRUE};
use crate::cell::Cell;
use crate::failure::Failure;
use crate::host::Object;
use motile_timeline::{Animator, State};

const INVALID_PLAYER_ID: Cell = 0xFFFF;

pub fn ask(call: &mut Call, question: fn(Animator) -> Cell) -> Outcome {
    let handle = call.animator()?;
    Ok(question(call.view(handle)?))
}

pub fn get_pose(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    let pose = call.plugin.movers.pose(handle).unwrap_or_default();
    call.args.store([pose.position.to_array(), pose.rotation.to_array()].as_flattened())?;
    TRUE
}

pub fn get_velocity(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    let (worlds, now) = (&call.plugin.movers.worlds, call.plugin.movers.clock());
    let velocity = match worlds.tied(handle) {
        Some(tied) => tied.velocity(now),
        None => call.view(handle)?.velocity_at(now),
    };
    call.args.store(&velocity.to_array()).and(TRUE)
}

pub fn set_data(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    call.plugin.movers.pool.set_data(handle, call.args.cell() as u64)?;
    TRUE
}

/// An animator's target, in Pawn's terms.
pub struct Target {
    /// An `OA_TARGET_` constant.
    pub kind: Cell,
    pub id: Cell,
    pub player: Cell,
}

pub fn target(call: &mut Call) -> Result<Target, Failure> {
    let target = call.plugin.animators.get(call.args.cell())?.target;
    let (kind, id) = match target {
        None => (0, 0),
        Some(Object::Global(id)) => (1, id),
        Some(Object::Player { id, .. }) => (2, id),
        Some(Object::Dynamic(id)) => (3, id),
        Some(Object::Vehicle(id)) => (4, id),
        Some(Object::Actor(id)) => (5, id),
        Some(Object::Camera(player)) => (6, player),
    };
    let player = target.and_then(Object::owner).map_or(INVALID_PLAYER_ID, |it| it as Cell);
    Ok(Target { kind, id, player })
}

pub fn playing_count(Call { plugin, .. }: &mut Call) -> Outcome {
    let animators =
        plugin.animators.handles().filter_map(|handle| plugin.movers.pool.get(handle).ok());
    Ok(animators.filter(|animator| animator.state() == State::Playing).count() as Cell)
}

/// The object that `OnObjectMoved` or one of its twins is about, as the include passes it.
fn arrived(call: &mut Call) -> Object {
    match (call.args.cell(), call.args.cell(), call.args.cell()) {
        (0, _, id) => Object::Global(id),
        (1, player, id) => Object::Player { player, id },
        (_, _, id) => Object::Dynamic(id),
    }
}

pub fn is_own_move(call: &mut Call) -> Outcome {
    let object = arrived(call);
    Ok(call.plugin.is_own_move(object, call.host).into())
}

pub fn judge_arrival(call: &mut Call) -> Outcome {
    let object = arrived(call);
    Ok(call.plugin.judge_arrival(object, call.host) as Cell)
}
