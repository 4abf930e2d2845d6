//! What the natives share: finding an animator, and who drives its target.

use super::{Args, Outcome, TRUE};
use crate::failure::Failure;
use crate::host::{Cell, Host, Object, ScriptId};
use crate::plugin::Plugin;
use crate::sender::Change;
use motile_timeline::{Handle, State};

/// One call of a native.
pub struct Call<'a> {
    pub plugin: &'a mut Plugin,
    pub host: &'a mut dyn Host,
    pub script: ScriptId,
    pub args: Args<'a>,
}

impl Call<'_> {
    /// The first argument, as an animator's Pawn handle and the engine's.
    pub fn animator(&mut self) -> Result<(Cell, Handle), Failure> {
        let id = self.args.cell();
        Ok((id, self.plugin.animators.get(id)?.handle))
    }

    pub fn state(&self, handle: Handle) -> Result<State, Failure> {
        Ok(self.plugin.pool.get(handle)?.state())
    }

    pub fn require_target(&mut self, id: Cell) -> Result<Object, Failure> {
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
    pub fn take_over(&mut self, id: Cell) -> Outcome {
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
    pub fn report(&mut self, id: Cell, change: Change) -> Outcome {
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
