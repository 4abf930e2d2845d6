//! The natives that have a group, a leader or a world carry an animator.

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
    let base = call.view(group)?.rest_pose();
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

pub fn trail(call: &mut Call) -> Outcome {
    let (follower, leader, metres) =
        (call.untied_animator()?, call.untied_animator()?, call.args.float());
    call.require_target(follower)?;
    // A leader measures its own way, so its nodes no longer count as shared.
    let entry = call.entry(leader)?;
    let (nodes, has_led) = (entry.share.nodes(), entry.has_led);
    let share = (!has_led).then(|| call.plugin.animators.quota.share_of(nodes)).transpose()?;
    call.pool().trail(follower, leader, metres)?;

    if let Some(share) = share {
        let entry = call.entry(leader)?;
        (entry.share, entry.has_led) = (share, true);
    }
    call.plugin.sender.end_beat(leader);
    call.take_over(follower)?;
    call.report(follower, Change::Jump)
}

/// Runs a native that changes the way of the animator that is its first argument. That leaves the
/// animator where it is, but may put those that trail it elsewhere.
pub fn reshaping(call: &mut Call, native: impl FnOnce(&mut Call) -> Outcome) -> Outcome {
    let leader = call.plugin.animators.get(call.args.peek(0)).ok().filter(|it| it.has_led);
    let mut waiting = Vec::from_iter(leader.map(|it| it.handle));
    let mut before = Vec::new();
    while let Some(handle) = waiting.pop() {
        for &part in call.view(handle)?.parts() {
            before.push((part, call.view(part)?.pose()));
            waiting.push(part);
        }
    }
    let result = native(call)?;
    for (part, pose) in before {
        if call.view(part)?.pose() != pose {
            let change = call.change_since(part, pose)?;
            call.report(part, change)?;
        }
    }
    Ok(result)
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
