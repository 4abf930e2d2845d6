//! The [`Host`] trait, which is all that the safe code knows of the server and of Streamer.
//!
//! Streamer is the plugin that most servers use to have more objects than the game allows. It
//! creates each of its *dynamic* objects only for the players who are near it.
//!
//! `ffi/server.rs` has the only implementation. To call another of the server's natives, follow the
//! steps in `ffi/server_natives.rs`.

use crate::pawn::Cell;
use motile_timeline::{Pose, Vec3};
use std::{fmt, time::Duration};

/// The usual interval between server ticks.
pub const TICK: Duration = Duration::from_millis(5);

/// In a move, a target angle of this value or less leaves that axis as it is.
pub const KEEP_ANGLE: f32 = -1000.0;

/// Something in the game that an animator can move, with the server's id for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entity {
    /// An object that is sent to every player.
    GlobalObject(Cell),
    PlayerObject {
        player: Cell,
        id: Cell,
    },
    /// One of Streamer's objects.
    DynamicObject(Cell),
    Vehicle(Cell),
    Actor(Cell),
    /// The camera of the player with this id.
    Camera(Cell),
}

impl Entity {
    /// Whether it is one of Streamer's objects.
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::DynamicObject(_))
    }

    /// Whether it is an object of any of the three kinds, which the game moves smoothly by itself.
    pub fn is_object(self) -> bool {
        matches!(self, Self::GlobalObject(_) | Self::PlayerObject { .. } | Self::DynamicObject(_))
    }

    /// Whether it can only be moved by setting its pose again and again.
    pub fn is_teleported(self) -> bool {
        matches!(self, Self::Vehicle(_) | Self::Actor(_))
    }

    /// The player, for an entity that exists for only one.
    pub fn owner(self) -> Option<usize> {
        match self {
            Self::PlayerObject { player, .. } | Self::Camera(player) => Some(player as usize),
            _ => None,
        }
    }

    pub fn is_owned_by(self, player: usize) -> bool {
        self.owner() == Some(player)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GlobalObject(id) => write!(formatter, "object {id}"),
            Self::PlayerObject { player, id } => {
                write!(formatter, "object {id} of player {player}")
            }
            Self::DynamicObject(id) => write!(formatter, "Streamer object {id}"),
            Self::Vehicle(id) => write!(formatter, "vehicle {id}"),
            Self::Actor(id) => write!(formatter, "actor {id}"),
            Self::Camera(player) => write!(formatter, "the camera of player {player}"),
        }
    }
}

/// A camera's position, and the point that it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    pub eye: Vec3,
    pub look_at: Vec3,
}

/// One of the two points of a [`CameraView`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraPoint {
    Eye,
    LookAt,
}

/// The host's clock, which is monotonic real time.
pub trait Clock {
    fn now(&self) -> Duration;
}

/// What the plugin needs from a server. It works the same on SA-MP and on open.mp.
pub trait Host: Clock {
    fn log(&mut self, line: &str);

    /// The name of a native that this kind of entity needs, if no script has declared it.
    fn missing_native(&mut self, entity: Entity) -> Option<&'static str>;
    fn exists(&mut self, entity: Entity) -> bool;
    /// For a moving Streamer object, this and `rotation` first update every object that Streamer is
    /// moving.
    fn position(&mut self, entity: Entity) -> Vec3;
    /// The Euler angles may differ from those that were set, and still give the same orientation.
    fn rotation(&mut self, entity: Entity) -> Vec3;
    fn is_moving(&mut self, object: Entity) -> bool;

    fn start_move(&mut self, object: Entity, target: Pose, speed: f32);
    fn stop(&mut self, object: Entity);
    fn set_position(&mut self, entity: Entity, position: Vec3);
    fn set_rotation(&mut self, entity: Entity, rotation: Vec3);

    /// Interpolates one of a camera's points between two positions. The game eases this by a sine.
    fn glide_camera(&mut self, player: Cell, point: CameraPoint, ends: [Vec3; 2], time: Duration);
    /// Creates an invisible player object, attaches the camera to it, and returns it if that
    /// worked.
    fn mount_camera(&mut self, player: Cell, position: Vec3) -> Option<Entity>;
    /// Leaves the camera standing in `view`, and destroys its mount.
    fn dismount_camera(&mut self, mount: Entity, view: CameraView);

    fn player_slots(&mut self) -> usize;
    fn is_connected(&mut self, player: usize) -> bool;
    fn is_npc(&mut self, player: usize) -> bool;
    fn has_streamed_in(&mut self, player: usize, entity: Entity) -> bool;

    // The rest are optional. They return `None` or false if no script has declared the native.

    fn player_position(&mut self, player: usize) -> Option<Vec3>;
    fn is_spectating(&mut self, player: usize) -> bool;
    /// The width, the length and the height of a vehicle's model.
    fn vehicle_size(&mut self, id: Cell) -> Option<Vec3>;
    /// How many Streamer objects a player has streamed in.
    fn count_visible(&mut self, player: usize) -> Option<usize>;
    /// Writes the ids of those objects. The length of `ids` must be their count.
    fn list_visible(&mut self, player: usize, ids: &mut [Cell]) -> bool;
    fn stream_distance(&mut self, id: Cell) -> Option<f32>;
    /// Whether Streamer updates this player's objects even while the player stands still.
    fn has_idle_update(&mut self, player: usize) -> Option<bool>;
    fn set_idle_update(&mut self, player: usize, is_on: bool);
}

/// Something that a script did to an entity through the server's or Streamer's own natives.
#[derive(Clone, Copy, Debug)]
pub enum ScriptAction {
    Created {
        angles: Vec3,
    },
    Destroyed,
    Rotated {
        angles: Vec3,
    },
    /// The script started a move, with these target angles.
    Moved {
        angles: Vec3,
    },
    /// The object was recreated for players, as a new material causes. That ends its move for them.
    Recreated,
    /// The object was attached or detached, which also recreates it.
    Attached {
        has_parent: bool,
    },
    /// The script is about to set the camera itself.
    TakingCamera,
}
