//! Joins a server with `tools/watch_client.py`, a client without graphics, and records the messages
//! that arrive.

use crate::game_client::GameClient;
use crate::harness::{env_path, repository_path};
use crate::message::{EntityId, Message};
use glam::Vec3;
use motile_timeline::Pose;
use serde_json::Value;
use std::{process::Command, time::Duration};

/// What a player received between joining and leaving.
pub struct Session {
    pub messages: Vec<(Duration, EntityId, Message)>,
    pub stayed_connected: bool,
}

/// A script that shares its clock creates this object first, and keeps setting its X to the time in
/// seconds.
pub const CLOCK_OBJECT: EntityId = EntityId::Global(1);

impl Session {
    /// Returns what to add to a message's time to get the script's time. It uses the clock message
    /// with the lowest latency.
    pub fn clock_offset(&self) -> f32 {
        let offsets = self.messages.iter().filter_map(|&(time, id, message)| match message {
            Message::SetPos(position) if id == CLOCK_OBJECT => {
                Some(position.x - time.as_secs_f32())
            }
            _ => None,
        });
        offsets.reduce(f32::max).expect("the script shows its clock")
    }

    /// Replays the messages through the model of the game, and calls `on_frame` after each frame.
    pub fn replay(&self, frame_rate: u32, until: Duration, mut on_frame: impl FnMut(&GameClient)) {
        let mut client = GameClient::new(frame_rate, Duration::ZERO);
        self.messages.iter().for_each(|&(time, id, message)| client.enqueue(time, id, message));
        while client.render_frame(until) {
            on_frame(&client);
        }
    }
}

/// Joins the server for this long. Returns `None` if the connection times out.
pub fn record_session(port: u16, seconds: u32) -> Option<Session> {
    run_client(port, seconds, &[])
}

/// The player stands at the first point for a second, and then walks to the second at `speed`.
pub fn record_walk(port: u16, seconds: u32, route: [Vec3; 2], speed: f32) -> Option<Session> {
    let numbers = route.iter().flat_map(Vec3::to_array).chain([speed]).map(|it| it.to_string());
    run_client(port, seconds, &Vec::from_iter(["--walk".into()].into_iter().chain(numbers)))
}

fn run_client(port: u16, seconds: u32, arguments: &[String]) -> Option<Session> {
    let output = Command::new(env_path("WATCH_PYTHON"))
        .arg(repository_path("tools/watch_client.py"))
        .args([&seconds.to_string(), "--port", &port.to_string()])
        .args(arguments)
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    if stderr.contains("SAMPConnectionTimeout") || stderr.contains("SAMPHandshakeTimeout") {
        return None;
    }
    assert!(output.status.success(), "{stderr}");
    // Python writes `NaN`, which is not valid JSON.
    let text = String::from_utf8(output.stdout).unwrap().replace("NaN", "null");
    let records: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (end, records) = records.split_last().unwrap();
    Some(Session {
        messages: records.iter().map(decode).collect(),
        stayed_connected: end["connected"] == true,
    })
}

fn vector(record: &Value, first: usize) -> Vec3 {
    // The server can send NaN angles to a new player before the plugin knows of that player.
    let nan = (record["kind"] == "create" && first == 3).then_some(f64::NAN);
    let number = |index: usize| record["values"][first + index].as_f64().or(nan);
    [0, 1, 2].map(|index| number(index).unwrap_or_else(|| panic!("{record}")) as f32).into()
}

fn decode(record: &Value) -> (Duration, EntityId, Message) {
    let number = |index: usize| record["values"][index].as_f64().unwrap() as f32;
    let vector = |first: usize| vector(record, first);
    let message = match record["kind"].as_str().unwrap() {
        "create" => Message::Create(Pose::new(vector(0), vector(3))),
        "move" => Message::Move { target: Pose::new(vector(3), vector(7)), speed: number(6) },
        "set_pos" => Message::SetPos(vector(0)),
        "set_rot" => Message::SetRot(vector(0)),
        "stop" => Message::Stop,
        "destroy" => Message::Destroy,
        "camera_attach" => Message::AttachCamera,
        "camera_pos" => Message::CameraPos(vector(0)),
        "camera_look" => Message::CameraLookAt(vector(0)),
        "camera_behind" => Message::CameraBehind,
        kind => {
            let time = Duration::from_millis(number(6) as u64);
            Message::InterpolateCamera {
                is_position: kind == "glide_pos",
                from: vector(0),
                to: vector(3),
                time,
            }
        }
    };
    let time = Duration::from_secs_f64(record["t"].as_f64().unwrap().max(0.0));
    (
        time,
        record["id"].as_i64().map_or(EntityId::Camera, |id| EntityId::Global(id as i32)),
        message,
    )
}
