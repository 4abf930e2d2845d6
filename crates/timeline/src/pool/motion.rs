//! An animator's pose and velocity at any time, from the plain definition.

use super::Animator;
use super::groups::{Joint, Link};
use crate::playback::{Place, nanos};
use crate::space::{Exact, rates, rates_on_arrival};
use crate::timeline::{Crossed, Offset};
use crate::{Motion, Pose};
use glam::{DQuat, DVec3, Vec3};
use std::time::Duration;

/// With less time than this before a corner, a velocity is taken from the time just past.
const LEAST_ROOM: u64 = 100_000;

impl Animator<'_> {
    /// The position at a time on the pool's clock, not rounded to `f32`. Far from the origin that
    /// moves in steps, which would jerk whatever is tied to it.
    pub fn position_at(&self, clock: Duration) -> DVec3 {
        self.exact(nanos(clock)).position
    }

    /// Metres a second at a time on the pool's clock. Between two nodes it is that of the one ahead.
    pub fn velocity_at(&self, clock: Duration) -> Vec3 {
        let clock = nanos(clock);
        let velocity = if self.is_plain() {
            self.plain_velocity(clock)
        } else {
            self.differentiate(clock, Self::exact, Self::corner).position
        };
        let largest = f64::from(f32::MAX);
        velocity.map(|part| part.clamp(-largest, largest) + 0.0).as_vec3() // + 0 turns −0 into 0
    }

    /// Whether its pose is that of a plain timeline, and nothing more.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.timeline().is_plain() && self.is_only_its_timeline()
    }

    #[inline]
    fn is_only_its_timeline(&self) -> bool {
        self.extra()
            .is_none_or(|it| it.laps.is_none() && it.link.is_none() && it.ease_back.is_none())
    }

    pub(super) fn pose_at_nanos(&self, clock: u64) -> Pose {
        if self.is_only_its_timeline() && self.crossed(clock).is_none() {
            self.record.pose(clock)
        } else {
            self.exact(clock).narrow()
        }
    }

    pub(super) fn exact(&self, clock: u64) -> Exact {
        self.carried(clock).0
    }

    /// The pose, and how far its group has turned it.
    pub(super) fn carried(&self, clock: u64) -> (Exact, DQuat) {
        self.carried_from(clock, |it| it.own(clock))
    }

    /// As [`carried`](Self::carried) now, before the nodes at time 0 of those that have just started.
    pub(super) fn at_rest(&self) -> (Exact, DQuat) {
        self.carried_from(self.clock(), |it| match it.record.playhead.has_just_started() {
            true => it.origin().into(),
            false => it.own(it.clock()),
        })
    }

    fn carried_from(&self, clock: u64, own_pose: impl Fn(&Self) -> Exact) -> (Exact, DQuat) {
        let (carrier, own) = match self.head() {
            Some((head, metres)) => (head, head.behind(metres, clock)),
            None => (*self, own_pose(self)),
        };
        let link = carrier.extra().and_then(|extra| extra.link.as_deref());
        let Some(Link { group, joint: Joint::Mount(mount) }) = link else {
            return (own, DQuat::IDENTITY);
        };
        let (group, outer_turn) = self.other(*group).carried_from(clock, own_pose);
        mount.carry(&own, &group, outer_turn)
    }

    /// The pose that its nodes and laps give.
    pub(super) fn own(&self, clock: u64) -> Exact {
        let place = self.record.place(clock);
        let pose = self.within_pass(clock, &place);
        let offset = self.laps(&place).and_then(|count| self.offset(count));
        offset.map_or(pose, |offset| offset.apply(&pose))
    }

    fn within_pass(&self, clock: u64, place: &Place) -> Exact {
        let origin = &self.record.origin;
        if self.record.playhead.is_rewound() {
            return (*origin).into();
        }
        let (timeline, course) = (self.timeline(), self.course(place));
        let share = |node, _: &_| timeline.share(&course, node, place.time);
        timeline.blend(origin, place.time, self.crossed(clock), share)
    }

    /// How far it has got among the nodes that start at its time, if not past them all.
    #[inline]
    fn crossed(&self, clock: u64) -> Option<Crossed> {
        let pending = self.record.playhead.pending(self.timeline(), clock)?;
        let first_added = self.extra().filter(|_| pending.added).map(|it| it.first_added);
        Some(Crossed {
            marks: pending.mark.unwrap_or(u32::MAX),
            nodes: first_added.unwrap_or(u32::MAX),
        })
    }

    /// What so many laps add to a pose.
    pub(super) fn offset(&self, count: i64) -> Option<Offset> {
        self.timeline().offset(&self.record.origin, self.extra()?.laps.as_ref()?, count)
    }

    /// What its laps add now, and the pose that they add it to.
    pub(super) fn built_up(&self) -> Option<(Offset, Exact)> {
        let place = self.record.place(self.clock());
        Some((self.offset(self.laps(&place)?)?, self.within_pass(self.clock(), &place)))
    }

    /// How many passes have built up by this place, if its loop carries on.
    pub(super) fn laps(&self, place: &Place) -> Option<i64> {
        let passes = if self.record.playhead.is_ping_pong() { 0 } else { place.pass };
        let laps = self.extra()?.laps.as_ref()?.count;
        Some(if place.backward {
            laps.saturating_sub_unsigned(passes)
        } else {
            laps.saturating_add_unsigned(passes)
        })
    }

    /// The rates of its own pose, for each second of the pool's clock.
    pub(super) fn own_rates(&self) -> Exact {
        self.differentiate(self.clock(), Self::own, Self::own_corner)
    }

    fn differentiate(
        &self,
        clock: u64,
        pose: fn(&Self, u64) -> Exact,
        corner: fn(&Self, u64) -> Option<u64>,
    ) -> Exact {
        let Some(end) = corner(self, clock) else { return Exact::default() };
        let room = end - clock - 1;
        let is_smooth_since = |start| corner(self, start) == Some(end);
        if room < LEAST_ROOM && clock.checked_sub(LEAST_ROOM).is_some_and(is_smooth_since) {
            return rates_on_arrival(|back| pose(self, clock - back), LEAST_ROOM);
        }
        // Going back from a node's end, the first nanosecond is a piece of its own.
        let (start, end) =
            if room == 0 { (end, corner(self, end).unwrap_or(end)) } else { (clock, end) };
        rates(|on| pose(self, start + on), (end - start).saturating_sub(1))
    }

    fn plain_velocity(&self, clock: u64) -> DVec3 {
        let (record, place) = (self.record, self.record.place(clock));
        let runs = !record.playhead.is_exhausted(clock) && record.playhead.delay_left(clock) == 0;
        let Some((index, entry)) = record.node_ahead(&place).filter(|_| runs) else {
            return DVec3::ZERO;
        };
        let position = |index| self.timeline().exact_key(&record.origin, index).position;
        let seconds = (entry.end - entry.start) as f64 / 1e9;
        let rate = entry.easing.slope(entry.progress(place.time)) * self.speed() / seconds;
        let largest = f64::from(f32::MAX);
        let rate = (if place.backward { -rate } else { rate }).clamp(-largest, largest);
        (position(index + 1) - position(index)) * rate
    }

    fn corner(&self, clock: u64) -> Option<u64> {
        let corner = |it: Self| match it.head() {
            Some((head, metres)) => head.corner_behind(metres, clock),
            None => it.own_corner(clock),
        };
        // A leader's corners matter only as they show in its follower.
        let mut is_leader = false;
        let movers =
            self.and_groups().filter(|it| !std::mem::replace(&mut is_leader, it.gap().is_some()));
        movers.filter_map(corner).min()
    }

    pub(super) fn own_corner(&self, clock: u64) -> Option<u64> {
        let (playhead, place) = (&self.record.playhead, self.record.place(clock));
        if place.finished || !playhead.is_running() {
            return None;
        }
        if let delay @ 1.. = playhead.delay_left(clock) {
            return Some(clock + delay);
        }
        let corner = self.timeline().corner(&self.course(&place), place.time);
        Some(playhead.clock_at(self.timeline(), place.pass, corner)?.max(clock.checked_add(1)?))
    }
}

impl Motion for Animator<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.pose_at_nanos(nanos(time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        self.corner(nanos(time)).map(Duration::from_nanos)
    }

    fn wraps_angles(&self) -> bool {
        !self.timeline().is_plain()
            || self.extra().is_some_and(|it| it.laps.is_some() || it.link.is_some())
    }
}
