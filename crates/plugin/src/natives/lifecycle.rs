//! The natives that make an animator, end it, or replace its nodes.

use super::{Call, Outcome, TRUE};
use crate::failure::Failure;
use crate::host::{Cell, Object};
use crate::quota::Share;
use crate::sender::Change;
use motile_timeline::{Easing, Node, State, Timeline};

pub fn create(call: &mut Call) -> Outcome {
    let object = Object::Global(call.args.cell());
    create_for(call, object)
}

pub fn create_for_player_object(call: &mut Call) -> Outcome {
    let object = Object::Player { player: call.args.cell(), id: call.args.cell() };
    create_for(call, object)
}

pub fn create_for_dynamic_object(call: &mut Call) -> Outcome {
    let object = Object::Dynamic(call.args.cell());
    create_for(call, object)
}

fn create_for(Call { plugin, host, script, .. }: &mut Call, object: Object) -> Outcome {
    if let Some(name) = host.missing_native(object) {
        return Err(Failure::MissingNative(name));
    }
    if !host.exists(object) {
        return Err(Failure::NoSuchObject(object));
    }
    let origin = plugin.sender.present_pose(object, &plugin.pool, *host);
    plugin.animators.add(*script, object, || Ok(plugin.pool.insert(origin, Timeline::new())?))
}

pub fn destroy(Call { plugin, host, args, .. }: &mut Call) -> Outcome {
    let animator = plugin.animators.remove(args.cell())?;
    let was_driving = plugin.sender.driver(animator.target) == Some(animator.handle);
    plugin.dispose(&animator);
    if was_driving {
        plugin.sender.hurry(animator.target, &plugin.pool, *host);
    }
    TRUE
}

pub fn apply_template(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    let template = call.plugin.animators.template(call.args.cell())?;
    let (timeline, share) = (template.timeline.clone(), template.share.clone());
    let before = call.plugin.pool.get(handle)?;
    let goes_back = before.state() != State::Idle || before.pose() != before.origin();
    replace_nodes(call, id, timeline, share)?;
    if goes_back { call.report(id, Change::Jump) } else { TRUE }
}

pub fn clear(call: &mut Call) -> Outcome {
    let id = call.args.cell();
    start_afresh(call, id, Timeline::new(), call.plugin.animators.quota.empty_share())?;
    call.report(id, Change::Course)
}

pub fn smooth_move(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    let glide = Node::transform_to(call.args.pose(), call.args.millis()?, Easing::InOutSine);
    let (mut timeline, mut share) = (Timeline::new(), call.plugin.animators.quota.empty_share());
    share.grow(1, || Ok(timeline.push(glide)?))?;
    call.require_target(id)?;

    start_afresh(call, id, timeline, share)?;
    let pool = &mut call.plugin.pool;
    pool.set_looping(handle, false)?;
    pool.set_ping_pong(handle, false)?;
    pool.play(handle)?;
    call.take_over(id)
}

/// Gives an animator new nodes, which count from its target's present pose.
fn start_afresh(
    call: &mut Call,
    id: Cell,
    timeline: Timeline,
    share: Share,
) -> Result<(), Failure> {
    let handle = call.plugin.animators.get(id)?.handle;
    let origin = match call.require_target(id) {
        Ok(target) => call.plugin.sender.present_pose(target, &call.plugin.pool, call.host),
        Err(_) => call.plugin.pool.get(handle)?.pose(),
    };
    call.plugin.pool.set_origin(handle, origin)?;
    replace_nodes(call, id, timeline, share)
}

fn replace_nodes(
    call: &mut Call,
    id: Cell,
    timeline: Timeline,
    share: Share,
) -> Result<(), Failure> {
    let animator = call.plugin.animators.get(id)?;
    animator.share = share;
    Ok(call.plugin.pool.set_timeline(animator.handle, timeline)?)
}
