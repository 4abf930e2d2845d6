//! The natives that ask, and those that set something for the whole server.

use super::{Call, Outcome, TRUE};
use crate::host::{Cell, Object};
use crate::sender::LEAST_BUDGET;
use motile_timeline::{Animator, State};

pub fn ask(call: &mut Call, question: fn(Animator) -> Cell) -> Outcome {
    let (_, handle) = call.animator()?;
    Ok(question(call.plugin.pool.get(handle)?))
}

pub fn get_pose(call: &mut Call) -> Outcome {
    let (_, handle) = call.animator()?;
    let pose = call.plugin.pool.get(handle)?.pose();
    call.args.store([pose.position.to_array(), pose.rotation.to_array()].as_flattened())?;
    TRUE
}

pub fn playing_count(Call { plugin, .. }: &mut Call) -> Outcome {
    let animators = plugin.animators.handles().filter_map(|handle| plugin.pool.get(handle).ok());
    Ok(animators.filter(|animator| animator.state() == State::Playing).count() as Cell)
}

pub fn set_message_budget(call: &mut Call) -> Outcome {
    call.plugin.sender.set_budget(call.args.at_least(LEAST_BUDGET as Cell, "a message budget")?);
    TRUE
}

pub fn set_debug(call: &mut Call) -> Outcome {
    call.plugin.debug = call.args.cell() != 0;
    TRUE
}

/// For the include, which keeps `OnObjectMoved` and its twins from scripts when a leg arrives.
pub fn is_own_move(call: &mut Call) -> Outcome {
    let object = match (call.args.cell(), call.args.cell(), call.args.cell()) {
        (0, _, id) => Object::Global(id),
        (1, player, id) => Object::Player { player, id },
        (_, _, id) => Object::Dynamic(id),
    };
    Ok(call.plugin.sender.is_own_move(object, call.host).into())
}
