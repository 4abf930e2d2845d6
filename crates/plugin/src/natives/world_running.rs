//! The natives that run a world, and reach into it.

use super::{Call, Outcome, TRUE};
use crate::cell::{Cell, float_cell};
use crate::failure::Failure;
use crate::sender::Change;
use crate::worlds::{Live, World, checked};
use motile_timeline::Vec3;

/// A world, brought up to now.
fn world<'a>(Call { plugin, host, .. }: &'a mut Call, id: Cell) -> Result<&'a mut World, Failure> {
    let now = plugin.movers.clock();
    let world = plugin.movers.worlds.get(id)?;
    world.bring_to(now, &mut plugin.callbacks, *host);
    Ok(world)
}

pub fn start(call: &mut Call) -> Outcome {
    let (id, now) = (call.args.cell(), call.plugin.movers.clock());
    let world = world(call, id)?;
    let live = world.build(now)?;
    if std::mem::replace(&mut live.is_running, true) {
        return Err(Failure::WorldIsRunning);
    }
    live.foresee_afresh(now);
    world.note(Change::Start);
    TRUE
}

pub fn pause(call: &mut Call) -> Outcome {
    let (id, now) = (call.args.cell(), call.plugin.movers.clock());
    let world = world(call, id)?;
    world.live().filter(|live| live.is_running).ok_or(Failure::WorldIsNotRunning)?;
    world.pause(now);
    TRUE
}

pub fn reset(call: &mut Call) -> Outcome {
    let (id, now) = (call.args.cell(), call.plugin.movers.clock());
    let world = world(call, id)?;
    world.live_mut().into_iter().for_each(|live| live.reset(now));
    world.note(Change::Jump);
    TRUE
}

pub fn pace(call: &mut Call) -> Outcome {
    let now = call.plugin.movers.clock();
    let world = call.plugin.movers.worlds.get(call.args.cell())?;
    Ok(float_cell(world.live().filter(|it| it.is_running).map_or(0.0, |it| it.forecast.pace(now))))
}

pub fn push(call: &mut Call) -> Outcome {
    let (body, impulse) = (call.args.cell(), call.args.vector());
    alter(call, body, Change::Course, |live, index| {
        if !live.present.scene().objects()[index].is_free() {
            return Err(Failure::Refused(
                "a body that is fixed or plays an animation cannot be pushed",
            ));
        }
        Ok(live.present.push(index, impulse.as_dvec3())?)
    })
}

pub fn place(call: &mut Call) -> Outcome {
    let (body, position, velocity) =
        (call.args.cell(), checked(call.args.vector())?, call.args.vector());
    alter(call, body, Change::Jump, |live, index| {
        if live.present.scene().objects()[index].is_scripted() {
            return Err(Failure::Refused("a body that plays an animation cannot be placed"));
        }

        Ok(live.present.place(index, position.as_dvec3() - live.offset, velocity.as_dvec3())?)
    })
}

fn alter(
    call: &mut Call,
    body: Cell,
    change: Change,
    act: impl FnOnce(&mut Live, usize) -> Result<(), Failure>,
) -> Outcome {
    let ((id, index), now) = (call.plugin.movers.worlds.body(body)?, call.plugin.movers.clock());
    let world = world(call, id)?;
    let live = world.live_mut().ok_or(Failure::WorldIsNotRunning)?;
    act(live, index)?;
    live.foresee_afresh(now);
    world.note(change);
    TRUE
}

pub fn position(call: &mut Call) -> Outcome {
    let (id, index) = call.plugin.movers.worlds.body(call.args.cell())?;
    let now = call.plugin.movers.clock();
    let spot = call.plugin.movers.worlds.get(id)?.spot(index, now);
    call.args.store(&spot.position.to_array()).and(TRUE)
}

pub fn velocity(call: &mut Call) -> Outcome {
    let (id, index) = call.plugin.movers.worlds.body(call.args.cell())?;
    let state = world(call, id)?.live().and_then(|live| Some(live.present.object(index)?.1));
    call.args.store(&state.map_or(Vec3::ZERO, |it| it.velocity.as_vec3()).to_array()).and(TRUE)
}
