//! A connected player: the messages that arrive, and the motion that they describe.
//!
//! A player has an *ideal* client, with no frames and no rounding. It moves an object from its
//! current position at constant speed, and rotates it along the shortest arc. A player can also
//! have several [`GameClient`]s, which render frames as the real game does.

use super::game_client::GameClient;
use super::message::{EntityId, Message};
use glam::{Quat, Vec3};
use motile_timeline::Pose;
use std::{collections::BTreeMap, time::Duration};

#[derive(Clone, Copy)]
struct IdealObject {
    position: Vec3,
    orientation: Quat,
    /// The start time, target and speed of the current move.
    motion: Option<(Duration, Pose, f32)>,
}

impl IdealObject {
    fn pose_at(&self, now: Duration) -> (Vec3, Quat) {
        let Some((start, target, speed)) = self.motion else {
            return (self.position, self.orientation);
        };
        let distance = self.position.as_dvec3().distance(target.position.as_dvec3());
        if distance == 0.0 {
            // The game rotates an object only while it moves.
            return (self.position, self.orientation);
        }
        let fraction = ((now - start).as_secs_f64() * f64::from(speed) / distance).min(1.0);
        let orientation =
            self.orientation.as_dquat().slerp(target.quaternion().as_dquat(), fraction);
        (
            Pose::at(self.position).lerp(&target, fraction).position,
            orientation.normalize().as_quat(),
        )
    }
}

/// What one game client rendered of the recorded object and of the camera.
#[derive(Clone, Copy, Debug)]
pub struct RenderedFrame {
    /// The client's frames per second.
    pub rate: u32,
    pub time: Duration,
    pub pose: Option<(Vec3, Quat)>,
    /// The camera's position and its look-at point.
    pub camera: Option<[Vec3; 2]>,
}

#[derive(Default)]
pub struct Player {
    objects: BTreeMap<EntityId, IdealObject>,
    /// The messages that the plugin or a script caused. This leaves out what the server itself
    /// sends to a new player.
    pub received: Vec<(Duration, EntityId, Message)>,
    pub is_npc: bool,
    pub is_spectating: bool,
    pub clients: Vec<GameClient>,
    pub frames: Vec<RenderedFrame>,
}

impl Player {
    pub fn has(&self, id: EntityId) -> bool {
        self.objects.contains_key(&id)
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.objects.keys().copied()
    }

    pub fn ideal_pose(&self, id: EntityId, now: Duration) -> (Vec3, Quat) {
        self.objects[&id].pose_at(now)
    }

    pub fn render_until(&mut self, until: Duration, recorded: EntityId) {
        for client in &mut self.clients {
            while client.render_frame(until) {
                let (pose, camera) = (client.pose(recorded), client.camera());
                self.frames.push(RenderedFrame {
                    rate: client.frame_rate,
                    time: client.now,
                    pose,
                    camera,
                });
            }
        }
    }

    pub fn apply(&mut self, now: Duration, id: EntityId, message: Message) {
        self.clients.iter_mut().for_each(|client| client.enqueue(now, id, message));
        if let Message::Create(pose) = message {
            self.objects.insert(
                id,
                IdealObject {
                    position: pose.position,
                    orientation: pose.quaternion(),
                    motion: None,
                },
            );
        }
        let Some(object) = self.objects.get_mut(&id) else { return };
        (object.position, object.orientation) = object.pose_at(now);
        let unfinished = object.motion.filter(|(_, target, _)| target.position != object.position);
        object.motion = unfinished.map(|(_, target, speed)| (now, target, speed));
        match message {
            Message::Create(_) | Message::Stop => object.motion = None,
            Message::Move { target, speed } => {
                // A new move first puts a moving object at its old target.
                if let Some((_, old, _)) = object.motion.replace((now, target, speed)) {
                    (object.position, object.orientation) = (old.position, old.quaternion());
                }
            }
            Message::SetPos(position) => object.position = position,
            Message::SetRot(angles) => {
                object.orientation = Pose::new(Vec3::ZERO, angles).quaternion()
            }
            Message::Destroy => drop(self.objects.remove(&id)),
            _ => {}
        }
    }

    /// Returns the highest number of messages in any one second that starts in this range.
    pub fn peak_message_rate(&self, from: Duration, until: Duration) -> usize {
        let count_from = |(index, &(start, ..)): (usize, &(Duration, EntityId, Message))| {
            let count = self.received[index..]
                .partition_point(|(time, ..)| *time <= start + Duration::from_secs(1));
            (from..until).contains(&start).then_some(count)
        };
        self.received.iter().enumerate().filter_map(count_from).max().unwrap_or(0)
    }
}
