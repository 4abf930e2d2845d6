//! The natives that steer playback.

use super::{Call, Outcome, TRUE};
use crate::sender::Change;
use motile_timeline::{Error, Handle, Pool, State, Tolerance};

pub fn play(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.require_target(id)?;
    call.plugin.pool.play(handle)?;
    call.take_over(id)
}

pub fn resume(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    if call.state(handle)? == State::Paused {
        call.require_target(id)?;
    }
    call.plugin.pool.resume(handle)?;
    call.take_over(id)
}

pub fn reverse(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.require_target(id)?;
    let was_idle = call.state(handle)? == State::Idle;
    call.plugin.pool.reverse(handle)?;
    if was_idle { call.take_over(id) } else { call.report(id, Change::Course) }
}

pub fn halt(call: &mut Call, how: fn(&mut Pool, Handle) -> Result<(), Error>) -> Outcome {
    let (id, handle) = call.animator()?;
    how(&mut call.plugin.pool, handle)?;
    call.report(id, Change::Course)
}

pub fn reset(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.plugin.pool.reset(handle)?;
    call.report(id, Change::Jump)
}

pub fn seek(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.plugin.pool.seek(handle, call.args.millis()?)?;
    call.report(id, Change::Jump)
}

pub fn set_origin(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.plugin.pool.set_origin(handle, call.args.pose())?;
    call.report(id, Change::Jump)
}

pub fn set_speed(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    let speed = f64::from(call.args.float());
    if speed == call.plugin.pool.get(handle)?.speed() {
        return TRUE;
    }
    call.plugin.pool.set_speed(handle, speed)?;
    call.report(id, Change::Course)
}

pub fn switch(call: &mut Call, set: fn(&mut Pool, Handle, bool) -> Result<(), Error>) -> Outcome {
    let (id, handle) = call.animator()?;
    set(&mut call.plugin.pool, handle, call.args.cell() != 0)?;
    call.report(id, Change::Future)
}

pub fn set_loop_count(call: &mut Call) -> Outcome {
    let (id, handle) = call.animator()?;
    call.plugin.pool.set_loop_count(handle, call.args.at_least(0, "a loop count")?)?;
    call.report(id, Change::Future)
}

pub fn set_tolerance(call: &mut Call) -> Outcome {
    let id = call.args.cell();
    let animator = call.plugin.animators.get(id)?;
    let tolerance = Tolerance::new(call.args.float(), call.args.float())?;
    if std::mem::replace(&mut animator.tolerance, tolerance) == tolerance {
        return TRUE;
    }
    call.report(id, Change::Course)
}
