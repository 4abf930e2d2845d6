//! The natives that tune replication, and the two private ones with which the include filters
//! arrivals.

use super::call::{NativeCall, NativeResult, TRUE};
use crate::animators::MotionChange;
use crate::host::Entity;
use crate::pawn::Cell;
use crate::replication::MIN_MESSAGE_BUDGET;
use motile_timeline::Tolerance;

pub fn set_tolerance(call: &mut NativeCall) -> NativeResult {
    let entry = call.plugin.animators.get(call.args.cell())?;
    let (handle, tolerance) = (entry.handle, Tolerance::new(call.args.float(), call.args.float())?);
    let had_own = std::mem::replace(&mut entry.has_own_tolerance, true);
    let is_same = std::mem::replace(&mut entry.tolerance, tolerance) == tolerance;
    if is_same && (had_own || call.plugin.motion.worlds.tied_motion(handle).is_none()) {
        return TRUE;
    }
    call.report_change(handle, MotionChange::Redirect)
}

pub fn set_message_budget(call: &mut NativeCall) -> NativeResult {
    let limit = call.args.at_least(MIN_MESSAGE_BUDGET as Cell, "a message budget")?;
    call.plugin.replicator.set_message_budget(limit);
    TRUE
}

/// Reads the object of an arrival callback, which the include passes as a kind, a player and an id.
fn arrived_object(call: &mut NativeCall) -> Entity {
    match (call.args.cell(), call.args.cell(), call.args.cell()) {
        (0, _, id) => Entity::GlobalObject(id),
        (1, player, id) => Entity::PlayerObject { player, id },
        (_, _, id) => Entity::DynamicObject(id),
    }
}

pub fn is_own_move(call: &mut NativeCall) -> NativeResult {
    let object = arrived_object(call);
    Ok(call.plugin.is_leg_arrival(object, call.host).into())
}

pub fn arrival_action(call: &mut NativeCall) -> NativeResult {
    let object = arrived_object(call);
    Ok(call.plugin.arrival_action(object, call.host) as Cell)
}
