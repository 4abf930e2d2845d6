//! Animators that are carried by others.

use super::{Animator, Handle, Pool};
use crate::error::DEEPEST;
use crate::space::{Exact, Rigid, check_range};
use crate::{Error, State};
use glam::{DQuat, DVec3, Vec3};

/// How a part hangs on its group.
#[derive(Clone, Debug)]
pub struct Link {
    pub group: Handle,
    /// The group's pose when the part was attached.
    rest: Exact,
    upright: Option<Upright>,
}

#[derive(Clone, Debug)]
struct Upright {
    /// Where it hung when it was attached.
    pivot: DVec3,
    /// How far the group had been turned by its own group then.
    rest_turn: DQuat,
}

impl Link {
    /// Takes a part's own pose to the world. `outer_turn` is how far the group has been turned by
    /// its own group, and the same is returned for the part.
    pub fn carry(&self, own: &Exact, group: &Exact, outer_turn: DQuat) -> (Exact, DQuat) {
        let mut movement = Rigid::between(&self.rest, group);
        let mut hint = group.angles - self.rest.angles;
        if let Some(Upright { pivot, rest_turn }) = self.upright {
            let turn = outer_turn * rest_turn.inverse();
            (movement, hint) = (Rigid::taking(pivot, movement.point(pivot), turn), DVec3::ZERO);
        }
        (movement.apply(own, hint), movement.turn)
    }
}

impl Pool {
    /// Makes an animator a part of another, its *group*, with which it then moves as one rigid
    /// body. Any animator can be a group, also one that is a part itself.
    ///
    /// Nothing jumps. The part's own nodes go on as though the group had stayed where it is now,
    /// and the group's movement from here is added to them. A part of another group is first
    /// [detached](Self::detach).
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline, Vec3};
    /// # use std::time::Duration;
    /// let second = Duration::from_secs(1);
    /// let turn = Timeline::from_nodes([Node::rotate_by([0.0, 0.0, 90.0], second, Easing::Linear)])?;
    /// let mut pool = Pool::new();
    /// let carousel = pool.insert(Pose::default(), turn)?;
    /// let horse = pool.insert(Pose::at([3.0, 0.0, 0.0]), Timeline::new())?;
    /// pool.attach(horse, carousel)?;
    /// pool.play(carousel)?;
    /// pool.tick(second);
    /// assert!(pool.get(horse)?.pose().position.abs_diff_eq(Vec3::new(0.0, 3.0, 0.0), 1e-6));
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cycle`] and [`Error::TooDeep`].
    pub fn attach(&mut self, part: Handle, group: Handle) -> Result<(), Error> {
        self.link(part, group, None)
    }

    /// As [`attach`](Self::attach), for a part that hangs from a pivot, given in its own
    /// coordinates, as the cabin of a Ferris wheel does. The group carries the pivot, but its
    /// turning does not turn the part. That of the groups further out does.
    ///
    /// # Errors
    /// As `attach`, and [`Error::InvalidValue`].
    pub fn attach_upright(
        &mut self,
        part: Handle,
        group: Handle,
        pivot: impl Into<Vec3>,
    ) -> Result<(), Error> {
        let pivot = pivot.into().as_dvec3();
        check_range(pivot)?;
        self.link(part, group, Some(pivot))
    }

    /// Takes a part out of its group, if it has one. It stops where it is, and that pose becomes
    /// its origin. Removing a group does this to its parts.
    pub fn detach(&mut self, part: Handle) -> Result<(), Error> {
        let animator = self.get(part)?;
        let Some(group) = animator.group() else { return Ok(()) };
        let (pose, turn) = animator.carried(self.clock);
        if animator.state() != State::Idle {
            self.stop(part)?;
        }
        self.extra_mut(part)?.link = None;
        let parts = &mut self.extra_mut(group)?.parts;
        parts.iter().rposition(|&it| it == part).map(|index| parts.swap_remove(index));
        // Its own upright parts keep the turn that they had from further out.
        for inner in self.get(part)?.parts().to_vec() {
            if let Some(upright) =
                self.extra_mut(inner)?.link.as_mut().and_then(|it| it.upright.as_mut())
            {
                upright.rest_turn *= turn.inverse();
            }
        }
        self.set(part, |it| {
            it.playhead.reset();
            it.set_origin(pose.narrow());
        })
    }

    fn link(&mut self, part: Handle, group: Handle, pivot: Option<DVec3>) -> Result<(), Error> {
        let (animator, carrier) = (self.get(part)?, self.get(group)?);
        if carrier.and_groups().any(|it| it.handle() == part) {
            return Err(Error::Cycle);
        }
        if carrier.and_groups().count() + height(animator) > DEEPEST {
            return Err(Error::TooDeep);
        }
        let (own, (rest, rest_turn)) = (animator.exact(self.clock), carrier.carried(self.clock));
        let upright = pivot
            .map(|pivot| Upright { pivot: own.position + own.quaternion() * pivot, rest_turn });
        self.detach(part)?;
        self.extra_mut(part)?.link = Some(Link { group, rest, upright }.into());
        self.extra_mut(group)?.parts.push(part);
        self.wake_with_parts(part)
    }

    pub(super) fn wake_with_parts(&mut self, handle: Handle) -> Result<(), Error> {
        self.wake(self.index(handle)?);
        for index in 0..self.get(handle)?.parts().len() {
            self.wake_with_parts(self.get(handle)?.parts()[index])?;
        }
        Ok(())
    }
}

/// The levels of parts that hang on an animator.
fn height(animator: Animator) -> usize {
    animator.parts().iter().map(|&part| 1 + height(animator.other(part))).max().unwrap_or(0)
}
