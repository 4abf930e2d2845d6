//! What the plugin needs of a server. Nothing here is special to open.mp.

use crate::cell::Cell;
use motile_timeline::{Pose, Vec3};
use std::{fmt, time::Duration};

/// Names a loaded script. Unlike its address, it is never used again.
pub type ScriptId = u64;

/// Something that can be animated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    Global(Cell),
    Player {
        player: Cell,
        id: Cell,
    },
    /// One of the Streamer plugin's.
    Dynamic(Cell),
    Vehicle(Cell),
    Actor(Cell),
    /// That of this player.
    Camera(Cell),
}

/// Where a camera is, and the point that it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub eye: Vec3,
    pub aim: Vec3,
}

/// One of the two points of a [`Shot`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraPoint {
    Eye,
    Aim,
}

impl Object {
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Dynamic(_))
    }

    /// Whether it is an object in the game's own sense, which `MoveObject` glides.
    pub fn is_moved_by_legs(self) -> bool {
        matches!(self, Self::Global(_) | Self::Player { .. } | Self::Dynamic(_))
    }

    /// Whether the game cannot glide it, so that it has no legs.
    pub fn is_teleported(self) -> bool {
        matches!(self, Self::Vehicle(_) | Self::Actor(_))
    }

    /// The one player who has it.
    pub fn owner(self) -> Option<usize> {
        match self {
            Self::Player { player, .. } | Self::Camera(player) => Some(player as usize),
            _ => None,
        }
    }

    pub fn belongs_to(self, player: usize) -> bool {
        self.owner() == Some(player)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global(id) => write!(formatter, "object {id}"),
            Self::Player { player, id } => write!(formatter, "object {id} of player {player}"),
            Self::Dynamic(id) => write!(formatter, "Streamer object {id}"),
            Self::Vehicle(id) => write!(formatter, "vehicle {id}"),
            Self::Actor(id) => write!(formatter, "actor {id}"),
            Self::Camera(player) => write!(formatter, "the camera of player {player}"),
        }
    }
}

/// In a move, an angle of this or less leaves its axis as it is.
pub const KEEP_ANGLE: f32 = -1000.0;

pub trait Host {
    /// A clock that never goes back.
    fn now(&self) -> Duration;
    fn log(&mut self, line: &str);

    /// A native that objects of this kind need, and that no script has brought along.
    fn missing_native(&mut self, object: Object) -> Option<&'static str>;
    fn exists(&mut self, object: Object) -> bool;
    /// On a moving Streamer object, this and `rotation` first update every object that Streamer moves.
    fn position(&mut self, object: Object) -> Vec3;
    /// The angles may be another spelling of those that were set.
    fn rotation(&mut self, object: Object) -> Vec3;
    fn is_moving(&mut self, object: Object) -> bool;

    fn start_move(&mut self, object: Object, target: Pose, speed: f32);
    fn stop(&mut self, object: Object);
    fn set_position(&mut self, object: Object, position: Vec3);
    fn set_rotation(&mut self, object: Object, rotation: Vec3);

    /// The game eases this by a sine.
    fn glide_camera(&mut self, player: Cell, point: CameraPoint, ends: [Vec3; 2], time: Duration);
    /// Makes an invisible player object, and attaches the camera to it. `None` if that cannot be done.
    fn mount_camera(&mut self, player: Cell, position: Vec3) -> Option<Object>;
    /// Leaves the camera standing at `shot`, and destroys its mount.
    fn dismount_camera(&mut self, mount: Object, shot: Shot);

    fn player_slots(&mut self) -> usize;
    fn is_connected(&mut self, player: usize) -> bool;
    fn is_npc(&mut self, player: usize) -> bool;
    fn has_streamed_in(&mut self, player: usize, object: Object) -> bool;

    // The rest give `None` or false if no script names the native.

    fn player_position(&mut self, player: usize) -> Option<Vec3>;
    /// How many Streamer objects a player has.
    fn count_visible(&mut self, player: usize) -> Option<usize>;
    /// Fills `ids`, which has that length, with those objects.
    fn list_visible(&mut self, player: usize, ids: &mut [Cell]) -> bool;
    fn stream_distance(&mut self, id: Cell) -> Option<f32>;
    /// Whether Streamer looks for objects near a player who stands still.
    fn has_idle_update(&mut self, player: usize) -> Option<bool>;
    fn set_idle_update(&mut self, player: usize, is_on: bool);
}

/// What a script did to an object behind the plugin's back.
#[derive(Clone, Copy, Debug)]
pub enum Sighting {
    Created {
        angles: Vec3,
    },
    Destroyed,
    Turned {
        angles: Vec3,
    },
    Moved {
        angles: Vec3,
    },
    /// Players were sent it anew, as for a new material, and have lost its move.
    Recreated,
    /// The same, with a new parent or with none.
    Attached {
        has_parent: bool,
    },
    /// A camera is about to be taken back.
    Released,
}
