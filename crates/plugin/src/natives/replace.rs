//! The natives that replace an animator's nodes.

use super::args::Pace;
use super::{Call, Outcome, TRUE};
use crate::callbacks::Dropped;
use crate::failure::Failure;
use crate::quota::Share;
use crate::sender::Change;
use motile_timeline::{Easing, Handle, Node, Pose, State, Timeline, Vec3};
use std::time::Duration;

pub fn apply_template(call: &mut Call) -> Outcome {
    let handle = call.untied_animator()?;
    let template = call.plugin.animators.template(call.args.cell())?;
    let (timeline, mut share) = (template.timeline.clone(), template.share.clone());
    if !timeline.is_shared() || call.entry(handle)?.has_led {
        share = call.plugin.animators.quota.share_of(share.nodes())?;
    }
    let before = call.view(handle)?;
    let goes_back = before.state() != State::Idle || before.own_pose() != before.origin();
    replace_nodes(call, handle, timeline, share)?;
    if goes_back { call.report(handle, Change::Jump) } else { TRUE }
}

pub fn clear(call: &mut Call) -> Outcome {
    let handle = call.untied_animator()?;
    start_afresh(call, handle, Timeline::new(), call.plugin.animators.quota.empty_share())?;
    call.report(handle, Change::Course)
}

pub fn smooth_move(call: &mut Call) -> Outcome {
    let handle = call.untied_animator()?;
    let pose = call.args.pose();
    let glide = call.args.pace()?.node(|time| Node::transform_to(pose, time, Easing::InOutSine));
    let (timeline, share) =
        (Timeline::from_nodes([glide])?, call.plugin.animators.quota.share_of(1)?);
    call.require_target(handle)?;

    start_afresh(call, handle, timeline, share)?;
    call.pool().set_looping(handle, false)?;
    call.pool().set_ping_pong(handle, false)?;
    call.pool().play(handle)?;
    call.take_over(handle)
}

pub fn retarget(call: &mut Call, takes_angles: bool) -> Outcome {
    let handle = call.untied_animator()?;
    let (position, rotation) = (call.args.vector(), takes_angles.then(|| call.args.vector()));
    // Whatever can fail does so here, before anything is changed.
    let (pace, present) = (call.args.pace()?, call.present_pose(handle)?);
    Pose::new(position, rotation.unwrap_or_default()).checked()?;
    let duration = match pace {
        Pace::Time(time) => time,
        Pace::Speed(speed) => {
            Duration::try_from_secs_f32(extent(present, position, rotation) / speed)
                .map_err(|_| Failure::BadTime)?
        }
    };
    let share = call.plugin.animators.quota.share_of(2)?;
    call.require_target(handle)?;

    let is_playing = call.view(handle)?.state() == State::Playing;
    if !is_playing && present != call.view(handle)?.own_pose() {
        start_afresh(call, handle, Timeline::new(), share.clone())?;
    }
    call.pool().retarget(handle, position, rotation, duration)?;
    // One that plays on starts no new run, so a queued resumption still holds.
    call.drop_callbacks(handle, if is_playing { Dropped::OfNodes } else { Dropped::AllButStart });
    let entry = call.entry(handle)?;
    (entry.share, entry.lag) = (share, None);
    if is_playing { call.report(handle, Change::Course) } else { call.take_over(handle) }
}

/// Metres or, for a turn on the spot, the most degrees that an angle has to go the short way.
fn extent(from: Pose, position: Vec3, rotation: Option<Vec3>) -> f32 {
    match rotation.filter(|_| position == from.position) {
        Some(to) => {
            let turn = (to - from.rotation).map(|angle| angle.rem_euclid(360.0));
            turn.min(360.0 - turn).max_element()
        }
        None => from.position.distance(position),
    }
}

/// Gives an animator new nodes, which count from its target's present pose.
fn start_afresh(
    call: &mut Call,
    handle: Handle,
    timeline: Timeline,
    share: Share,
) -> Result<(), Failure> {
    let origin = call.present_pose(handle)?;
    call.pool().set_origin(handle, origin)?;
    replace_nodes(call, handle, timeline, share)
}

fn replace_nodes(
    call: &mut Call,
    handle: Handle,
    timeline: Timeline,
    share: Share,
) -> Result<(), Failure> {
    let entry = call.entry(handle)?;
    (entry.share, entry.lag) = (share, None);
    call.drop_callbacks(handle, Dropped::AllButStart);
    Ok(call.pool().set_timeline(handle, timeline)?)
}
