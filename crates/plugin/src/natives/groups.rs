//! The natives that have a group or a world carry an animator.

use super::{Call, Outcome, TRUE};
use crate::cell::Cell;
use crate::failure::Failure;
use crate::sender::Change;
use crate::worlds::{Member, MemberKind, Part};
use motile_timeline::{Handle, Pose, State};

pub fn attach(call: &mut Call, is_upright: bool) -> Outcome {
    let (part, group) = (call.untied_animator()?, call.untied_animator()?);
    call.require_target(part)?;
    if is_upright {
        call.plugin.movers.pool.attach_upright(part, group, call.args.vector())?;
    } else {
        call.pool().attach(part, group)?;
    }
    call.plugin.sender.end_beat(group);
    call.take_over(part)
}

pub fn attach_at(call: &mut Call) -> Outcome {
    let (part, group, offset) =
        (call.untied_animator()?, call.untied_animator()?, call.args.pose());
    call.require_target(part)?;
    let base = call.view(group)?.pose();
    let turn = base.quaternion();
    let origin =
        Pose::from_quaternion(base.position + turn * offset.position, turn * offset.quaternion());
    // Whatever can fail does so before anything is changed.
    offset.checked().and(origin.checked())?;
    call.pool().attach(part, group)?;

    call.pool().reset(part)?;
    call.pool().set_origin(part, origin)?;
    call.plugin.sender.end_beat(group);
    call.take_over(part)?;
    call.report(part, Change::Jump)
}

pub fn detach(call: &mut Call) -> Outcome {
    let part = call.animator()?;
    call.pool().detach(part)?;
    call.report(part, Change::Course)
}

pub fn tie_to_body(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    let (world, index) = call.plugin.movers.worlds.body(call.args.cell())?;
    tie(call, handle, world, Part::Body(index))
}

pub fn tie_to_link(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    let &mut Member { world, index, .. } =
        call.plugin.movers.worlds.member(MemberKind::Link, call.args.cell())?;
    let part = call.plugin.movers.worlds.get(world)?.link(index);
    tie(call, handle, world, part)
}

fn tie(call: &mut Call, handle: Handle, world: Cell, part: Part) -> Outcome {
    call.require_target(handle)?;
    if !call.view(handle)?.parts().is_empty() {
        return Err(Failure::Refused("a world cannot carry a group; tie each of its parts"));
    }
    call.plugin.set_free(handle);
    if call.view(handle)?.state() == State::Paused {
        call.pool().stop(handle)?;
    }
    let (pose, now) = (call.present_pose(handle)?, call.plugin.movers.clock());
    call.plugin.movers.worlds.tie(handle, world, part, pose, now)?;
    call.take_over(handle)
}

pub fn untie(call: &mut Call) -> Outcome {
    let handle = call.animator()?;
    call.plugin.untie(handle);
    TRUE
}
