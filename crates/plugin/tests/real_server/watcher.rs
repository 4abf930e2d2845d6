//! Joins a server as a player, and keeps what arrives.

use crate::client::{Id, Message};
use crate::harness::{in_repository, variable};
use glam::Vec3;
use motile_timeline::Pose;
use serde_json::Value;
use std::{process::Command, time::Duration};

pub struct Visit {
    pub messages: Vec<(Duration, Id, Message)>,
    pub camera: Vec<Glide>,
    pub stayed_connected: bool,
}

pub struct Glide {
    pub is_position: bool,
    pub from: Vec3,
    pub to: Vec3,
}

/// `None` if the server never let the player in.
pub fn visit(port: u16, seconds: u32) -> Option<Visit> {
    let output = Command::new(variable("WATCH_PYTHON"))
        .arg(in_repository("tools/watch_client.py"))
        .args([&seconds.to_string(), "--port", &port.to_string()])
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    if complaint.contains("SAMPConnectionTimeout") || complaint.contains("SAMPHandshakeTimeout") {
        return None;
    }
    assert!(output.status.success(), "{complaint}");
    // Python writes a NaN that JSON does not have.
    let text = String::from_utf8(output.stdout).unwrap().replace("NaN", "null");
    let records: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (end, records) = records.split_last().unwrap();
    let (camera, objects): (Vec<_>, Vec<_>) = records.iter().partition(|it| it["kind"] == "camera");
    let glide =
        |it: &Value| Glide { is_position: it["id"] == 1, from: vector(it, 0), to: vector(it, 3) };
    Some(Visit {
        messages: objects.into_iter().map(decode).collect(),
        camera: camera.into_iter().map(glide).collect(),
        stayed_connected: end["connected"] == true,
    })
}

fn vector(record: &Value, first: usize) -> Vec3 {
    // The server may have spoilt the angles that it gives a newcomer, before the plugin can know.
    let spoilt = (record["kind"] == "create" && first == 3).then_some(f64::NAN);
    let number = |index: usize| record["values"][first + index].as_f64().or(spoilt);
    [0, 1, 2].map(|index| number(index).unwrap_or_else(|| panic!("{record}")) as f32).into()
}

fn decode(record: &Value) -> (Duration, Id, Message) {
    let number = |index: usize| record["values"][index].as_f64().unwrap() as f32;
    let vector = |first: usize| vector(record, first);
    let message = match record["kind"].as_str().unwrap() {
        "create" => Message::Create(Pose::new(vector(0), vector(3))),
        "move" => Message::Move { target: Pose::new(vector(3), vector(7)), speed: number(6) },
        "set_pos" => Message::SetPos(vector(0)),
        "set_rot" => Message::SetRot(vector(0)),
        _ => Message::Stop,
    };
    let time = Duration::from_secs_f64(record["t"].as_f64().unwrap().max(0.0));
    (time, Id::Global(record["id"].as_i64().unwrap() as i32), message)
}
