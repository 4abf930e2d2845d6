//! The natives that steer playback, and who then drives the target.

use super::{Call, Outcome, TRUE};
use crate::failure::Failure;
use crate::host::{Cell, Object};
use crate::sender::Change;
use motile_timeline::{Error, Handle, Pool, State, Tolerance};

impl Call<'_> {
    /// The first argument, as an animator's Pawn handle and the engine's.
    fn animator(&mut self) -> Result<(Cell, Handle), Failure> {
        let id = self.args.cell();
        Ok((id, self.plugin.animators.get(id)?.handle))
    }

    fn state(&self, handle: Handle) -> Result<State, Failure> {
        Ok(self.plugin.pool.get(handle)?.state())
    }

    pub(super) fn require_target(&mut self, id: Cell) -> Result<Object, Failure> {
        let animator = self.plugin.animators.get(id)?;
        let target = animator.target;
        if animator.is_lost {
            return Err(Failure::TargetLost(target));
        }
        if !self.host.exists(target) {
            self.plugin.lose(target);
            return Err(Failure::TargetLost(target));
        }
        Ok(target)
    }

    /// Gives the target to an animator that has begun to play, and stops any other.
    pub(super) fn take_over(&mut self, id: Cell) -> Outcome {
        let animator = self.plugin.animators.get(id)?;
        let rival = self.plugin.sender.driver(animator.target).filter(|&it| it != animator.handle);
        if let Some(rival) = rival
            && self.state(rival)? == State::Playing
        {
            self.plugin.pool.stop(rival)?;
        }
        self.report(id, Change::Start)
    }

    /// Passes a change on to the players, unless another animator is playing on the target.
    pub(super) fn report(&mut self, id: Cell, change: Change) -> Outcome {
        let plugin = &mut *self.plugin;
        let animator = plugin.animators.get(id)?;
        let driver = plugin.sender.driver(animator.target);
        let is_playing =
            |handle| plugin.pool.get(handle).is_ok_and(|it| it.state() == State::Playing);
        let has_a_say = driver == Some(animator.handle)
            || (matches!(change, Change::Start | Change::Jump) && !driver.is_some_and(is_playing));
        if has_a_say && !animator.is_lost {
            plugin.sender.follow(
                animator.target,
                animator.handle,
                animator.tolerance,
                change,
                &plugin.pool,
                self.host,
            );
        }
        TRUE
    }
}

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
