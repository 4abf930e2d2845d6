//! The replication state of one entity: what it should do, and what players have been sent.

use super::client_move::{CameraState, ClientMove};
use crate::host::Entity;
use crate::motion::{MotionSources, Projection, Trajectory};
use crate::replication::bandwidth::{MessageBudget, MessageDemand};
use crate::replication::fitting::{
    LegFitter, allowed_degrees, is_rotation_loose, prefer_smooth_camera_legs, spin_at,
};
use crate::replication::players::Audience;
use motile_timeline::{Handle, Leg, Motion, Pose, Tolerance, Vec3};
use rustc_hash::FxHashMap;
use std::{ops::Range, time::Duration};

/// If an update is later than this, the entity catches up at once and not over its next leg.
const MAX_UPDATE_DELAY: Duration = Duration::from_millis(50);

/// A revised motion is compared with the current leg at this many points, and then bisected.
const DIVERGENCE_SAMPLES: u32 = 5;
const DIVERGENCE_BISECTIONS: u32 = 4;

/// Replicas are boxed so that a look-up touches little memory.
pub type Replicas = FxHashMap<Entity, Box<Replica>>;

/// Where an entity's true pose comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Animator(Handle),
    /// The pose in which a destroyed animator left it.
    Fixed(Pose),
}

/// Records that some player received the entity in the middle of a move, and so shows it behind.
#[derive(Clone, Copy, Debug)]
pub struct LateViewer {
    pub since: Duration,
    /// Whether the entity has rotated since then.
    pub has_rotated: bool,
}

/// A replica's scheduling state.
///
/// ```text
///  a change ──→ Queued ──→ Updating ──→ Sleeping ──→ (its timer) Queued
///                             ├──→ Dormant ──→ (a viewer, or its timer) Queued
///                             └──→ the entity is at rest, and the replica is removed
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplicaPhase {
    /// It is waiting for the budget. Entries of the send queue with another ticket are stale.
    Queued { ticket: u64 },
    /// It is new, or its update is being planned right now.
    Updating,
    /// Players need no more messages until this time.
    Sleeping { until: Duration },
    /// It is a Streamer object that nobody sees, so it is sent no legs. Its motion ends at `until`.
    Dormant { until: Duration },
}

/// The part of a replica that only Streamer objects use.
#[derive(Clone, Copy, Debug)]
pub struct StreamerState {
    /// The object's position when its stream range was last compared with the players' positions.
    pub checked_position: Vec3,
    /// Since this time the object has been looping without going far from `checked_position`.
    pub looping_since: Option<Duration>,
    pub next_range_check: Option<Duration>,
    /// The number of the last relevancy scan that found the object streamed in.
    pub last_scan: u64,
    /// A bound on how many metres Streamer's own position lags, because moves were started from a
    /// stale one. This affects only the players who stream the object in now.
    pub position_lag: f32,
    /// Whether the object is known not to be attached to anything.
    pub is_known_movable: bool,
}

/// It exists from an entity's first change until every player has the entity at rest.
pub struct Replica {
    // The true motion.
    pub driver: Driver,
    pub tolerance: Tolerance,

    // What clients and the server have.
    pub client_move: ClientMove,
    /// The offset that was added to the move's target, so that the game would rotate the object.
    pub nudge: Vec3,
    /// The highest speed since clients last had the object exactly where `client_move` has it.
    pub peak_speed: f32,
    /// Whether the server holds the very angles of `client_move`, and not just equivalent ones.
    pub server_has_angles: bool,
    /// A rotation may have been cut short. A later leg makes that up, but only if it runs to its
    /// end.
    pub may_lag_in_rotation: bool,
    pub late_viewer: Option<LateViewer>,

    // The plan.
    /// The part of the trajectory that `client_move` stands for.
    pub leg: Option<Leg>,
    pub next_leg_start: Duration,
    /// The entity stands still after `client_move`.
    pub ends_at_rest: bool,
    /// The motion has jumped, so an error is removed by setting the pose and not by a move.
    pub has_jumped: bool,
    /// The animation is over, and at most a final correction remains to be sent.
    pub is_settling: bool,

    // Scheduling.
    pub phase: ReplicaPhase,
    /// The budget counts `demand` against `audience`, so only the setters may change these two.
    audience: Audience,
    demand: MessageDemand,
    pub is_in_correction_queue: bool,
    /// The budget has delayed it since its last update.
    pub was_delayed: bool,
    /// Its last update only prepared for a leg, so it goes to the front of the send queue.
    pub has_priority: bool,

    pub streamer: StreamerState,
    pub camera: Option<Box<CameraState>>,
}

impl Replica {
    pub fn new(entity: Entity, driver: Driver, pose: Pose, server_has_angles: bool) -> Self {
        let audience = match entity {
            Entity::GlobalObject(_) => Audience::Everyone,
            // Relevancy fills in the audience of a streamed entity later.
            _ => Audience::Only(entity.owner().into_iter().collect()),
        };
        Self {
            driver,
            tolerance: Tolerance::default(),
            client_move: ClientMove::stationary(pose),
            nudge: Vec3::ZERO,
            peak_speed: 0.0,
            server_has_angles,
            may_lag_in_rotation: false,
            late_viewer: None,
            leg: None,
            next_leg_start: Duration::ZERO,
            ends_at_rest: false,
            has_jumped: false,
            is_settling: false,
            phase: ReplicaPhase::Updating,
            audience,
            demand: MessageDemand::NONE,
            is_in_correction_queue: false,
            was_delayed: false,
            has_priority: false,
            streamer: StreamerState {
                checked_position: pose.position,
                looping_since: None,
                next_range_check: None,
                last_scan: 0,
                position_lag: 0.0,
                is_known_movable: false,
            },
            camera: matches!(entity, Entity::Camera(_)).then(Box::default),
        }
    }

    pub fn audience(&self) -> &Audience {
        &self.audience
    }

    pub fn set_audience(&mut self, audience: Audience, budget: &mut MessageBudget) {
        budget.remove_demand(&self.audience, self.demand);
        self.audience = audience;
        budget.add_demand(&self.audience, self.demand);
    }

    pub fn demand(&self) -> MessageDemand {
        self.demand
    }

    pub fn set_demand(&mut self, demand: MessageDemand, budget: &mut MessageBudget) {
        budget.remove_demand(&self.audience, self.demand);
        self.demand = demand;
        budget.add_demand(&self.audience, self.demand);
    }

    pub fn is_queued(&self) -> bool {
        matches!(self.phase, ReplicaPhase::Queued { .. })
    }

    pub fn is_dormant(&self) -> bool {
        matches!(self.phase, ReplicaPhase::Dormant { .. })
    }

    /// Whether any player sees it. A global object always counts as relevant.
    pub fn is_relevant(&self) -> bool {
        !matches!(self.audience, Audience::Only(players) if players.is_empty())
    }

    /// The object that its legs move: the entity itself, or a camera's mount.
    pub fn moved_object(&self, entity: Entity) -> Option<Entity> {
        match &self.camera {
            Some(camera) => camera.mount,
            None => entity.is_object().then_some(entity),
        }
    }

    /// Its animator's trajectory, whether or not that is moving, in angles near those that clients
    /// have.
    pub fn trajectory<'a>(&self, motion: &'a MotionSources) -> Option<Trajectory<'a>> {
        let Driver::Animator(handle) = self.driver else { return None };
        let projection = match self.camera {
            Some(_) => Projection::CameraEye,
            None => Projection::AnglesNear(self.client_move.pose_at(motion.clock()).rotation),
        };
        Some(motion.trajectory(handle)?.projected(projection))
    }

    /// Its animator's trajectory, if that is moving.
    pub fn moving_trajectory<'a>(&self, motion: &'a MotionSources) -> Option<Trajectory<'a>> {
        self.trajectory(motion).filter(|it| it.moves_until(motion.clock()).is_some())
    }

    pub fn true_pose(&self, motion: &MotionSources) -> Pose {
        match self.driver {
            Driver::Animator(handle) => motion.pose(handle).unwrap_or(self.client_move.to),
            Driver::Fixed(pose) => pose,
        }
    }

    pub fn fitter<'a>(&self, trajectory: Trajectory<'a>, now: Duration) -> LegFitter<'a> {
        let fitter = LegFitter::new(trajectory, now, self.tolerance).with_start_nudge(self.nudge);
        match self.camera {
            Some(_) => prefer_smooth_camera_legs(fitter, self.tolerance),
            None => fitter,
        }
    }

    /// How far clients are from `pose` at a time, as a multiple of the tolerance. The nudge is
    /// intended, so it does not count.
    pub fn client_error(&self, pose: &Pose, time: Duration) -> f32 {
        let shown = self.client_move.pose_at(time);
        let without_nudge = Pose::new(shown.position - self.nudge, shown.rotation);
        let is_nudged =
            without_nudge.position.distance(pose.position) < shown.position.distance(pose.position);
        self.tolerance.error_ratio(if is_nudged { &without_nudge } else { &shown }, pose)
    }

    /// The time from which to fit the next leg.
    pub fn fit_start(&self, now: Duration) -> Duration {
        if now.abs_diff(self.next_leg_start) > MAX_UPDATE_DELAY { now } else { self.next_leg_start }
    }

    /// Discards the plan, so that the next update starts again from `now`.
    pub fn invalidate_plan(&mut self, now: Duration, may_have_jumped: bool) {
        (self.leg, self.next_leg_start, self.is_settling) = (None, now, false);
        self.has_jumped |= may_have_jumped;
        if let Some(camera) = &mut self.camera {
            camera.eye.next_update = Duration::ZERO;
            camera.look_at.next_update = Duration::ZERO;
        }
    }

    /// Whether the current leg is still right after a change to later nodes or loops.
    pub fn is_leg_still_valid(&self, motion: &MotionSources) -> bool {
        // A camera's look-at point has its own plan, and a dormant object's timer is at the
        // motion's end.
        if self.camera.is_some() || self.is_dormant() {
            return false;
        }
        let (Some(leg), Some(trajectory)) = (self.leg, self.moving_trajectory(motion)) else {
            return true;
        };
        let trajectory = trajectory.projected(Projection::AnglesNear(leg.from.rotation));
        let stays_in_node =
            trajectory.corner_after(motion.clock()).is_none_or(|corner| corner >= leg.end);
        let refitted = Leg::chord(&trajectory, leg.start..leg.end, self.tolerance);
        leg.end <= motion.clock()
            || (stays_in_node && (refitted.to, refitted.ends_in_jump) == (leg.to, leg.ends_in_jump))
    }

    /// About the last time in `during` at which the current leg is still within the tolerance of
    /// `trajectory`. `None` if it stays so.
    pub fn divergence(&self, trajectory: Trajectory, during: Range<Duration>) -> Option<Duration> {
        let length = during.end.checked_sub(during.start)?;
        // The move that was sent starts up to a tick later, and no new leg would do better.
        let planned =
            self.leg.map(|Leg { start, end, from, to, .. }| ClientMove { start, end, from, to })?;
        let (spin, tolerance) = (spin_at(&trajectory, during.start), self.tolerance);
        let degrees = spin.map_or(tolerance.degrees(), |spin| allowed_degrees(spin, tolerance));
        let is_off = |time: Duration| {
            let actual = trajectory.pose_at(time);
            let turned =
                || Pose::from_quaternion(Vec3::ZERO, planned.slerp_at(time)).angle_to(&actual);
            actual.position.distance(planned.pose_at(time).position) > tolerance.metres()
                || (!spin.is_some_and(is_rotation_loose) && turned() > degrees)
        };
        let at = |sample: u32| during.start + length * sample / DIVERGENCE_SAMPLES;
        let first = (0..=DIVERGENCE_SAMPLES).find(|&sample| is_off(at(sample)))?;
        let (mut within, mut off) = (at(first.saturating_sub(1)), at(first));
        for _ in 0..DIVERGENCE_BISECTIONS {
            let middle = within + (off - within) / 2;
            *(if is_off(middle) { &mut off } else { &mut within }) = middle;
        }
        // An impact is the usual cause, and a leg that ends there does not overshoot.
        let recently = during.start.max(within.saturating_sub(MAX_UPDATE_DELAY));
        Some(trajectory.corner_after(recently).map_or(within, |corner| corner.min(within)))
    }

    /// Records a player who received the entity at `since`. Returns whether it was moving then; if
    /// not, there is nothing to record.
    pub fn add_late_viewer(&mut self, since: Duration) -> bool {
        let was_moving = self.client_move.end > since;
        if was_moving {
            let viewer = self.late_viewer.get_or_insert(LateViewer { since, has_rotated: false });
            viewer.has_rotated |= self.client_move.rotates();
        }
        was_moving
    }
}
