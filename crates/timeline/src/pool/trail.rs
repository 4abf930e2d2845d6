//! Animators that keep a distance behind another, along its way.

use super::groups::{Joint, Link};
use super::{Animator, Handle, Pool, Record};
use crate::space::Exact;
use crate::timeline::Way;
use crate::{Error, root};
use glam::DVec3;

const MAX_METRES: f32 = 1e30;
/// Between two corners of its leader, a follower is taken not to cross a corner of the way and come
/// back within one of so many parts.
const SEARCH_PARTS: u32 = 8;

impl Pool {
    /// Has `follower` keep `metres` behind `leader`, measured along the way that the leader's nodes
    /// trace, in the pose that the leader has there. It goes to that place at once.
    ///
    /// Behind is toward the timeline's start, whichever way the leader plays. Before that start, a
    /// closed way wraps round, one that [carries on](Self::set_carry_on) repeats, and any other goes
    /// straight on. A leader that never moves has its followers along its −Y.
    ///
    /// The follower becomes one of the leader's [parts](Animator::parts), until it is
    /// [detached](Self::detach). Its own nodes do not move it. It may lead others in turn, which
    /// then keep the sum of the distances behind the first leader.
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let track = Timeline::from_nodes([
    ///     Node::move_by([10.0, 0.0, 0.0], s(1), Easing::InQuad),
    ///     Node::move_by([0.0, 2.0, 0.0], s(1), Easing::OutQuad),
    /// ])?;
    /// let mut pool = Pool::new();
    /// let engine = pool.insert(Pose::default(), track)?;
    /// let carriage = pool.insert(Pose::default(), Timeline::new())?;
    /// pool.trail(carriage, engine, 5.0)?;
    /// pool.play(engine)?;
    /// pool.tick(s(2));
    /// assert_eq!(pool.get(carriage)?.pose(), Pose::at([7.0, 0.0, 0.0]));
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cycle`], [`Error::TooDeep`], and [`Error::OutOfRange`] unless `metres` is from 0 to
    /// 10³⁰.
    pub fn trail(&mut self, follower: Handle, leader: Handle, metres: f32) -> Result<(), Error> {
        self.check_link(follower, leader)?;
        let rule = "the distance behind a leader must be from 0 to 1e30 metres";
        let metres = Error::check(metres, 0.0..=MAX_METRES, rule)?;
        // Taken out, or it would go with the last follower when only the distance changes.
        let way = self.extra_mut(leader)?.way.take();
        self.unlink(follower)?;
        let record = self.get(leader)?.record;
        let way = way.unwrap_or_else(|| Way::new(&record.timeline, &record.origin).into());
        self.extra_mut(leader)?.way = Some(way);
        self.join(follower, Link { group: leader, joint: Joint::Trail(metres.into()) })
    }

    /// A [`change`](Self::change) to the origin, or to the nodes from `first` on, which a leader's
    /// way has to follow.
    pub(super) fn reshape(
        &mut self,
        handle: Handle,
        first: usize,
        edit: impl FnOnce(&mut Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // Taken out, so that nothing reads it while it is out of date.
        let key = self.get(handle)?.record.extra_key();
        let way = key.and_then(|key| self.extras[key].way.take());
        let outcome = self.change(handle, |record| edit(record).map(|()| None));
        if let Some(mut way) = way {
            let record = self.get(handle)?.record;
            way.measure(&record.timeline, &record.origin, first);
            self.extra_mut(handle)?.way = Some(way);
        }
        outcome
    }
}

impl<'a> Animator<'a> {
    /// How far it keeps behind its group, if it is a follower.
    pub(super) fn gap(&self) -> Option<f64> {
        match self.extra()?.link.as_ref()?.joint {
            Joint::Trail(metres) => Some(metres),
            Joint::Mount(_) => None,
        }
    }

    /// For a follower: the first of its leaders that follows nobody, and how far it is behind that.
    pub(super) fn head(&self) -> Option<(Self, f64)> {
        let mut metres = self.gap()?;
        for leader in self.and_groups().skip(1) {
            match leader.gap() {
                Some(gap) => metres += gap,
                None => return Some((leader, metres)),
            }
        }
        None
    }

    /// The own pose of a follower that is so far behind it.
    pub(super) fn behind(&self, metres: f64, clock: u64) -> Exact {
        let Some((way, laps, distance)) = self.place_behind(metres, clock) else {
            let own = self.own(clock);
            return Exact { position: own.position - own.quaternion() * DVec3::Y * metres, ..own };
        };
        let pose = way.pose(self.timeline(), &self.record.origin, distance);
        laps.and_then(|count| self.offset(count)).map_or(pose, |offset| offset.apply(&pose))
    }

    /// The next corner of a follower that is so far behind it: one of its own, or one of the way.
    pub(super) fn corner_behind(&self, metres: f64, clock: u64) -> Option<u64> {
        let own = self.own_corner(clock)?;
        let piece =
            |clock| self.place_behind(metres, clock).map(|(way, laps, at)| (laps, way.piece(at)));
        Some(root::first_change(clock, own - 1, SEARCH_PARTS, piece).unwrap_or(own))
    }

    /// Its way, and a follower's laps and distance on that. `None` if there is no way to go by.
    fn place_behind(&self, metres: f64, clock: u64) -> Option<(&'a Way, Option<i64>, f64)> {
        let way = self.extra()?.way.as_deref().filter(|way| way.length > 0.0 && metres > 0.0)?;
        let place = self.record.place(clock);
        let distance = way.distance(self.timeline(), &self.course(&place), place.time) - metres;
        let laps = self.laps(&place);
        if laps.is_none() && !way.is_closed() {
            return Some((way, None, distance));
        }
        let laps = laps.map(|laps| laps.saturating_add(distance.div_euclid(way.length) as i64));
        Some((way, laps, distance.rem_euclid(way.length)))
    }
}
