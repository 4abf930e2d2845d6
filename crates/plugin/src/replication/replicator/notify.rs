//! How the rest of the plugin tells replication that an animator has changed, or that a script has
//! called the server or Streamer.

use super::state::{ReplicationEvent, Replicator};
use crate::animators::MotionChange;
use crate::host::{Entity, Host, ScriptAction, TICK};
use crate::motion::MotionSources;
use crate::replication::client_model::{Driver, LateViewer, Replica, ReplicaPhase};
use crate::replication::interest::dormancy;
use crate::replication::output::dismount_camera;
use motile_timeline::{Handle, Pose, Tolerance};
use std::time::Duration;

/// A revision does not cut a leg shorter than this. A crate that a car shoves is revised in every
/// tick.
const MIN_REVISED_LEG: Duration = Duration::from_millis(80);

/// Changes to animators.
impl Replicator {
    /// Makes an animator that has just changed the entity's driver, and queues an update.
    pub fn set_driver(
        &mut self,
        entity: Entity,
        handle: Handle,
        tolerance: Tolerance,
        change: MotionChange,
        motion: &MotionSources,
        host: &mut dyn Host,
    ) {
        let (driver, now) = (Driver::Animator(handle), motion.clock());
        if change == MotionChange::Revised && self.revise(entity, driver, motion) {
            return;
        }
        if let Some(player) = entity.owner() {
            self.poll_player(player, now, host);
        }
        if !self.is_replicating(entity) {
            if !host.exists(entity) {
                return self.events.push(ReplicationEvent::EntityGone(entity));
            }
            self.create_replica(entity, driver, host);
        }
        self.last_driven.insert(handle, entity);
        if entity.is_dynamic() {
            dormancy::request_range_check(entity, now, &mut self.scheduler);
        }
        let Some(replica) = self.scheduler.replicas.get_mut(&entity) else { return };
        if change == MotionChange::FutureOnly && replica.is_leg_still_valid(motion) {
            return;
        }
        (replica.driver, replica.tolerance) = (driver, tolerance);
        // A world reports a push in the next tick. Its first leg starts from where the push was made.
        let changed_at = motion.worlds.tied_motion(handle).map(|tied| tied.changed_at());
        let start = changed_at.filter(|&time| time <= now && now <= time + 2 * TICK).unwrap_or(now);
        replica.invalidate_plan(start, matches!(change, MotionChange::Start | MotionChange::Jump));
        self.scheduler.enqueue_changed(entity);
    }

    /// Lets an object keep its leg for as long as that follows its revised motion. Returns false if
    /// it needs an update now.
    fn revise(&mut self, entity: Entity, driver: Driver, motion: &MotionSources) -> bool {
        let scheduler = &mut self.scheduler;
        let Some(replica) = scheduler.replicas.get_mut(&entity).filter(|it| it.driver == driver)
        else {
            return false;
        };
        // Either will be planned anew before anybody sees the difference.
        if replica.is_queued() || replica.is_dormant() {
            return true;
        }
        let (ReplicaPhase::Sleeping { until }, Some(leg)) = (replica.phase, replica.leg) else {
            return false;
        };
        let now = motion.clock();
        let Some(trajectory) = replica.trajectory(motion).filter(|_| entity.is_object()) else {
            return false;
        };
        let min_leg = scheduler.budget.congestion(replica.audience()).min_leg.max(MIN_REVISED_LEG);
        let earliest = if leg.from == leg.to { now } else { now.max(leg.start + min_leg) };
        if let Some(end) = replica.divergence(trajectory, earliest..until) {
            (replica.phase, replica.next_leg_start) = (ReplicaPhase::Sleeping { until: end }, end);
            scheduler.update_timers.insert(entity, replica);
            scheduler.compact();
        }
        true
    }

    fn create_replica(&mut self, entity: Entity, driver: Driver, host: &mut dyn Host) {
        let angles = self.cache.angles(entity, host);
        let pose = Pose::new(host.position(entity), angles.on_server.unwrap_or(angles.given));
        // This also creates the cache entry, so that a tick need not allocate it.
        self.cache.set_angles(entity, angles);
        let mut replica = Replica::new(entity, driver, pose, angles.on_server.is_some());
        if entity.is_object() {
            replica.client_move.end = self.cache.last_move_end(entity);
        }
        self.scheduler.replicas.insert(entity, replica.into());
        if entity.is_dynamic() {
            self.relevancy.query_audience(entity, &mut self.scheduler, host);
        }
    }

    /// Makes the parts of a group agree on new legs, after a change to the group.
    pub fn invalidate_group_sync(&mut self, group: Handle) {
        self.group_syncs.invalidate(group);
    }

    /// Call this before an animator is removed. If it drives an entity, that stops in its present
    /// pose.
    pub fn remove_animator(&mut self, handle: Handle, motion: &MotionSources) {
        self.group_syncs.remove(handle);
        let Some(entity) = self.last_driven.remove(&handle) else { return };
        if let Some(replica) = self.scheduler.replicas.get_mut(&entity)
            && replica.driver == Driver::Animator(handle)
        {
            replica.driver = Driver::Fixed(replica.true_pose(motion));
            self.scheduler.enqueue_changed(entity);
        }
    }
}

/// Calls that scripts make to the server or to Streamer.
impl Replicator {
    /// Drops all that is known about an entity which no longer exists.
    pub fn remove_entity(&mut self, entity: Entity) {
        self.remove_replica(entity);
        self.cache.remove(entity);
    }

    /// Leaves a camera at rest where it is, for a script that is about to set it.
    pub fn release_camera(&mut self, camera: Entity, motion: &MotionSources, host: &mut dyn Host) {
        if let Some(replica) = self.scheduler.replicas.get_mut(&camera) {
            if let Some(mount) = replica.moved_object(camera) {
                self.cache.remove(mount);
            }
            let messages = dismount_camera(replica, motion, host).unwrap_or(0);
            self.scheduler.budget.charge(replica.audience(), messages);
        }
        self.remove_entity(camera);
    }

    pub fn on_script_action(
        &mut self,
        entity: Entity,
        action: ScriptAction,
        motion: &MotionSources,
        host: &mut dyn Host,
    ) {
        self.cache.record_action(entity, action);
        let is_settling = || self.scheduler.replicas.get(&entity).is_some_and(|it| it.is_settling);
        match action {
            // A final correction must not undo the move of a script that has taken the object over.
            ScriptAction::Moved { .. } if is_settling() => self.remove_replica(entity),
            ScriptAction::Recreated | ScriptAction::Attached { .. } => {
                self.resend(entity, motion, host)
            }
            ScriptAction::Created { .. } | ScriptAction::Destroyed => {
                self.replace_lost_mount(entity, motion.clock())
            }
            _ => {}
        }
    }

    /// Sends the leg again, for an object that has been recreated for players, standing still.
    fn resend(&mut self, object: Entity, motion: &MotionSources, host: &mut dyn Host) {
        let now = motion.clock();
        let Some(replica) = self.scheduler.replicas.get_mut(&object) else { return };
        replica.invalidate_plan(now, false);
        if !object.is_dynamic() {
            // This waits for the next tick, because a script often sets several materials in a row.
            replica.add_late_viewer(now);
            return self.scheduler.enqueue_changed(object);
        }
        // Streamer may have recreated the object in a stale pose, so this cannot wait.
        replica.late_viewer = Some(LateViewer { since: Duration::ZERO, has_rotated: true });
        replica.streamer.is_known_movable = false;
        dormancy::request_range_check(object, now, &mut self.scheduler);
        self.scheduler.enqueue_changed(object);
        self.send_now(object, motion, host);
    }

    /// If the destroyed entity was a camera's mount, this queues the camera to get a new one.
    fn replace_lost_mount(&mut self, destroyed: Entity, now: Duration) {
        let Entity::PlayerObject { player, .. } = destroyed else { return };
        let entity = Entity::Camera(player);
        if let Some(replica) = self.scheduler.replicas.get_mut(&entity)
            && let Some(camera) = &mut replica.camera
            && camera.mount.take_if(|mount| *mount == destroyed).is_some()
        {
            replica.invalidate_plan(now, false);
            self.scheduler.enqueue_changed(entity);
        }
    }

    /// Gives Streamer the true pose of a dormant object, for a script that is about to read
    /// Streamer's data.
    pub fn refresh_dormant_pose(
        &mut self,
        object: Entity,
        motion: &MotionSources,
        host: &mut dyn Host,
    ) {
        if let Some(replica) = self.scheduler.replicas.get_mut(&object).filter(|it| it.is_dormant())
        {
            dormancy::set_dormant_pose(object, replica, replica.true_pose(motion), host);
        }
    }

    /// Updates Streamer's own position, for a script that is about to make it recreate the object.
    pub fn refresh_streamer(&mut self, object: Entity, now: Duration, host: &mut dyn Host) {
        if let Some(replica) = self.scheduler.replicas.get_mut(&object) {
            self.streamer_refresh.before_move(object, replica, now, host);
        }
    }

    /// A script has called `Streamer_Update` for this player.
    pub fn on_streamer_update(&mut self, player: usize) {
        self.relevancy.request_scan(player);
    }

    /// A script has called `Streamer_DestroyAllVisibleItems` for this player's objects.
    pub fn on_stream_out_all(&mut self, player: usize) {
        self.relevancy.stream_out_all(player, &mut self.scheduler);
    }

    /// A script has called `Streamer_ToggleIdleUpdate` for this player.
    pub fn on_idle_update_toggled(&mut self, player: usize) {
        self.relevancy.release_idle_update(player);
    }
}
