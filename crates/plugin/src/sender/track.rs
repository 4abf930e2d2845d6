//! One object's state: what it should do, and what players have been told.

use super::budget::Audience;
use super::demand::Wish;
use crate::host::{Object, Shot};
use crate::movers::{Course, Movers, View};
use motile_timeline::{Handle, Leg, Motion, Pose, Tolerance};
use std::time::Duration;

/// After a tick this late, the object catches up at once and not over the next leg.
const LONGEST_LAG: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Animator(Handle),
    /// Where a destroyed animator left it.
    Rest(Pose),
}

/// The motion that players draw, in the angles that were sent.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub start: Duration,
    pub end: Duration,
    pub from: Pose,
    pub to: Pose,
}

impl Flight {
    pub fn still(pose: Pose) -> Self {
        Self { start: Duration::ZERO, end: Duration::ZERO, from: pose, to: pose }
    }

    pub fn share_at(&self, time: Duration) -> f64 {
        if time >= self.end {
            return 1.0;
        }
        time.saturating_sub(self.start).div_duration_f64(self.end - self.start)
    }

    pub fn pose_at(&self, time: Duration) -> Pose {
        self.from.lerp(&self.to, self.share_at(time))
    }

    /// How far the game's orientation, on the shortest arc, is from the server's at this time.
    pub fn degrees_of_doubt(&self, time: Duration) -> f32 {
        if time >= self.end || !self.turns() {
            return 0.0;
        }
        let share = self.share_at(time) as f32;
        let on_arc = self.from.quaternion().slerp(self.to.quaternion(), share).normalize();
        on_arc.angle_between(self.pose_at(time).quaternion()).to_degrees()
    }

    pub fn turns(&self) -> bool {
        self.from.rotation != self.to.rotation
    }
}

/// A player got the object in mid-move, and so has it behind.
#[derive(Clone, Copy, Debug)]
pub struct Straggler {
    pub since: Duration,
    /// Whether the object has turned since.
    pub has_turned: bool,
}

pub struct Track {
    pub source: Source,
    pub tolerance: Tolerance,
    pub flight: Flight,
    /// For a camera: the ends of the flight, once one has been sent.
    pub shots: Option<[Shot; 2]>,
    /// Whether the server holds the flight's angles, and not some other spelling of them.
    pub server_has_angles: bool,
    /// A turn may have been cut short. Later legs make up the rest, but only by landing.
    pub may_owe_turn: bool,
    /// The part of the timeline that the flight stands for.
    pub leg: Option<Leg>,
    /// Where on the pool's clock the next leg takes up the timeline.
    pub resume_at: Duration,
    /// The timeline has jumped, so a gap is closed at once and not by a glide.
    pub has_jumped: bool,
    /// The animation is over, and only a last correction may be owed.
    pub is_settling: bool,
    pub straggler: Option<Straggler>,
    pub audience: Audience,
    pub wish: Wish,
    /// When it is to be looked at again, unless it is in line.
    pub alarm: Option<Duration>,
    /// Its number in the line, if it is there.
    pub ticket: Option<u64>,
    pub has_chore: bool,
    /// The budget has kept it waiting since it was last served.
    pub was_held: bool,
    /// Its last turn only prepared a leg, so it goes to the front of the line.
    pub is_owed_a_turn: bool,
}

impl Track {
    pub fn new(object: Object, source: Source, pose: Pose, server_has_angles: bool) -> Self {
        let audience = match object {
            Object::Global(_) => Audience::Everyone,
            // Who has a streamed one is asked before each send.
            _ => Audience::Only(object.owner().into_iter().collect()),
        };
        Self {
            source,
            tolerance: Tolerance::default(),
            flight: Flight::still(pose),
            shots: None,
            server_has_angles,
            may_owe_turn: false,
            leg: None,
            resume_at: Duration::ZERO,
            has_jumped: false,
            is_settling: false,
            straggler: None,
            audience,
            wish: Wish::NOTHING,
            alarm: None,
            ticket: None,
            has_chore: false,
            was_held: false,
            is_owed_a_turn: false,
        }
    }

    /// Its animator's course, moving or not, in angles near those that players have.
    pub fn last_course<'a>(&self, movers: &'a Movers) -> Option<Course<'a>> {
        let Source::Animator(handle) = self.source else { return None };
        Some(
            movers
                .course(handle)?
                .seen_as(View::Near(self.flight.pose_at(movers.clock()).rotation)),
        )
    }

    /// The same, while it is moving.
    pub fn course<'a>(&self, movers: &'a Movers) -> Option<Course<'a>> {
        self.last_course(movers).filter(|course| course.moves_until(movers.clock()).is_some())
    }

    /// The true pose now.
    pub fn goal(&self, movers: &Movers) -> Pose {
        match self.source {
            Source::Animator(handle) => movers.pose(handle).unwrap_or(self.flight.to),
            Source::Rest(pose) => pose,
        }
    }

    /// Where the next leg takes up the timeline.
    pub fn next_start(&self, now: Duration) -> Duration {
        if now.abs_diff(self.resume_at) > LONGEST_LAG { now } else { self.resume_at }
    }

    pub fn interrupt(&mut self, now: Duration, may_have_jumped: bool) {
        (self.leg, self.resume_at, self.is_settling) = (None, now, false);
        self.has_jumped |= may_have_jumped;
    }

    /// Whether a change to later nodes or passes leaves the present leg as it is.
    pub fn leg_still_holds(&self, movers: &Movers) -> bool {
        let (Some(leg), Some(course)) = (self.leg, self.course(movers)) else { return true };
        let course = course.seen_as(View::Near(leg.from.rotation));
        let stays_in_node = course.corner_after(movers.clock()).is_none_or(|it| it >= leg.end);
        let fresh = Leg::across(&course, leg.start..leg.end, self.tolerance);
        leg.end <= movers.clock()
            || (stays_in_node && (fresh.to, fresh.ends_in_jump) == (leg.to, leg.ends_in_jump))
    }

    /// Records a player who got the object at `since`, and says whether it was moving.
    pub fn miss(&mut self, since: Duration) -> bool {
        let was_moving = self.flight.end > since;
        if was_moving {
            self.straggler.get_or_insert(Straggler { since, has_turned: false }).has_turned |=
                self.flight.turns();
        }
        was_moving
    }
}
