//! The calls that change what an animator plays.

use super::{Handle, Pool};
use crate::node::Action;
use crate::space::Exact;
use crate::{Easing, Error, Node, Pose, State, Timeline};
use glam::Vec3;
use std::time::Duration;

impl Pool {
    /// Replaces the nodes and [resets](Self::reset). The loop and speed settings stay.
    pub fn set_timeline(&mut self, handle: Handle, timeline: Timeline) -> Result<(), Error> {
        self.reshape(handle, 0, |it| {
            it.timeline = timeline.resolved_for(it.origin);
            it.playhead.reset();
            Ok(())
        })
    }

    /// Sets the pose that relative nodes count from. Playback goes on.
    ///
    /// # Errors
    /// [`Error::InvalidValue`].
    pub fn set_origin(&mut self, handle: Handle, origin: Pose) -> Result<(), Error> {
        self.index(handle)?;
        let origin = origin.checked()?;
        self.reshape(handle, 0, |it| {
            it.set_origin(origin);
            Ok(())
        })
    }

    /// Adds a node for this animator alone. During playback it lengthens the pass in progress.
    ///
    /// A node that starts where the playhead stands is not in the pose until it is played, and the
    /// passes that a loop has [carried on](Self::set_carry_on) keep the gain that they had.
    ///
    /// # Errors
    /// As [`Timeline::push`].
    pub fn push(&mut self, handle: Handle, node: Node) -> Result<(), Error> {
        let (clock, before) = (self.clock, self.get(handle)?);
        let (first, built_up) = (before.timeline().len(), before.built_up());
        let mut holds = false;
        self.reshape(handle, first, |it| {
            it.timeline.push_from(it.origin, node)?;
            it.playhead.refit(&it.timeline);
            holds =
                !it.playhead.is_rewound() && it.playhead.hold_before(&it.timeline, first, clock);
            Ok(())
        })?;
        if holds {
            self.extra_mut(handle)?.first_added = first as u32;
        }
        if let Some((offset, pose)) = built_up {
            let offset = self.get(handle)?.timeline().suited(offset, &pose);
            self.edit_laps(self.index(handle)?, |laps| laps.freeze(offset));
        }
        Ok(())
    }

    /// Sends an animator somewhere new, with no jump in its pose or velocity, to come to rest there.
    ///
    /// Its pose now becomes its origin, and one [retargeting node](Node::retarget) its timeline,
    /// after a [`look_at`](Node::look_at) if it is looking at a point. That plays once, from now.
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline, Vec3};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let rise = Timeline::from_nodes([Node::move_by([0.0, 0.0, 8.0], s(4), Easing::Linear)])?;
    /// let mut pool = Pool::new();
    /// let lift = pool.insert(Pose::default(), rise)?;
    /// pool.play(lift)?;
    /// pool.tick(s(1));
    /// pool.retarget(lift, [0.0, 0.0, 0.0], None, s(3))?;
    /// assert!((pool.get(lift)?.velocity_at(s(1)).z - 2.0).abs() < 1e-4);
    /// pool.tick(s(3));
    /// assert_eq!(pool.get(lift)?.pose().position, Vec3::ZERO);
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidValue`].
    pub fn retarget(
        &mut self,
        handle: Handle,
        position: impl Into<Vec3>,
        rotation: Option<Vec3>,
        duration: Duration,
    ) -> Result<(), Error> {
        let animator = self.get(handle)?;
        let (own, rates) = (animator.own(self.clock), animator.own_rates());
        // A node's rates are in the timeline's own time.
        let speed = if animator.state() == State::Playing { animator.speed() } else { 0.0 };
        let launch = (speed > 0.0).then(|| Exact {
            position: rates.position / speed,
            angles: rates.angles / speed,
            focus: None,
        });
        let launch = Some(launch.unwrap_or_default().into());
        let action = Action::Retarget { position: position.into(), rotation, launch };
        let look = own.focus.map(|it| Node::look_at(it.as_vec3(), Duration::ZERO, Easing::Linear));
        let nodes = look.into_iter().chain([Node::of(action, duration, Easing::Linear)]);
        let (timeline, origin) = (Timeline::from_nodes(nodes)?, own.narrow().checked()?);

        self.set_timeline(handle, timeline)?;
        self.set_origin(handle, origin)?;
        self.set_looping(handle, false)?;
        self.set_ping_pong(handle, false)?;
        self.play(handle)
    }

    /// Keeps a number of yours with the animator, such as the id of its entity.
    pub fn set_data(&mut self, handle: Handle, data: u64) -> Result<(), Error> {
        self.extra_mut(handle).map(|extra| extra.data = data)
    }
}
