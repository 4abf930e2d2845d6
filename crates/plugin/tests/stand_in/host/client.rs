//! A model of the game client: it moves an object from wherever it has it, at constant speed, and
//! turns it by the shortest arc, by the share of the distance covered.

use glam::{Quat, Vec3};
use motile_timeline::Pose;
use std::{collections::BTreeMap, time::Duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    Global(i32),
    Player(usize, i32),
    Dynamic(i32),
    Vehicle(i32),
    Actor(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message {
    Create(Pose),
    Move { target: Pose, speed: f32 },
    Stop,
    SetPos(Vec3),
    SetRot(Vec3),
}

#[derive(Clone, Copy)]
struct Drawn {
    position: Vec3,
    orientation: Quat,
    flight: Option<(Duration, Pose, f32)>,
}

impl Drawn {
    fn at(&self, now: Duration) -> (Vec3, Quat) {
        let Some((start, target, speed)) = self.flight else {
            return (self.position, self.orientation);
        };
        let distance = self.position.as_dvec3().distance(target.position.as_dvec3());
        if distance == 0.0 {
            return (self.position, self.orientation); // with nowhere to go, it does not turn
        }
        let share = ((now - start).as_secs_f64() * f64::from(speed) / distance).min(1.0);
        let orientation = self.orientation.as_dquat().slerp(target.quaternion().as_dquat(), share);
        (Pose::at(self.position).lerp(&target, share).position, orientation.normalize().as_quat())
    }
}

#[derive(Clone, Copy)]
pub struct Glide {
    pub from: Vec3,
    pub to: Vec3,
    pub start: Duration,
    pub time: Duration,
}

#[derive(Default)]
pub struct Client {
    objects: BTreeMap<Id, Drawn>,
    /// What the plugin or a script caused, without what the server sends a newcomer by itself.
    pub received: Vec<(Duration, Id, Message)>,
    pub is_npc: bool,
    /// The glides of the camera's position and look-at point, while a script has it.
    pub camera: [Option<Glide>; 2],
    pub camera_messages: usize,
}

impl Client {
    pub fn has(&self, id: Id) -> bool {
        self.objects.contains_key(&id)
    }

    pub fn drop_object(&mut self, id: Id) {
        self.objects.remove(&id);
    }

    pub fn sees(&self, id: Id, now: Duration) -> (Vec3, Quat) {
        self.objects[&id].at(now)
    }

    pub fn camera_at(&self, now: Duration) -> Option<[Vec3; 2]> {
        let at =
            |it: Glide| it.from.lerp(it.to, (now - it.start).div_duration_f32(it.time).min(1.0));
        Some([at(self.camera[0]?), at(self.camera[1]?)])
    }

    pub fn apply(&mut self, now: Duration, id: Id, message: Message) {
        if let Message::Create(pose) = message {
            self.objects.insert(
                id,
                Drawn { position: pose.position, orientation: pose.quaternion(), flight: None },
            );
        }
        let Some(drawn) = self.objects.get_mut(&id) else { return };
        (drawn.position, drawn.orientation) = drawn.at(now);
        let unfinished = drawn.flight.filter(|(_, target, _)| target.position != drawn.position);
        drawn.flight = unfinished.map(|(_, target, speed)| (now, target, speed));
        match message {
            Message::Create(_) | Message::Stop => drawn.flight = None,
            Message::Move { target, speed } => drawn.flight = Some((now, target, speed)),
            Message::SetPos(position) => drawn.position = position,
            Message::SetRot(angles) => {
                drawn.orientation = Pose::new(Vec3::ZERO, angles).quaternion()
            }
        }
    }

    /// The most messages in any second that begins in the range.
    pub fn busiest_second(&self, from: Duration, until: Duration) -> usize {
        let within = |(index, &(start, ..)): (usize, &(Duration, Id, Message))| {
            let count =
                self.received[index..].partition_point(|it| it.0 <= start + Duration::from_secs(1));
            (from..until).contains(&start).then_some(count)
        };
        self.received.iter().enumerate().filter_map(within).max().unwrap_or(0)
    }
}
