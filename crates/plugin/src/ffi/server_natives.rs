//! The names of the server's and Streamer's natives that the plugin calls.
//!
//! The plugin can call a native only if some script declares and uses it. So each name here must
//! also appear in `pawn/object_animator.inc`, in code that never runs.
//!
//! To call another native:
//!
//! 1. Add its name to the end of `NATIVE_NAMES`, increase that array's length, and add a variant to
//!    the end of `MiscNative`. Do not add a column for it: the natives in an entity's row are
//!    required, so scripts that were compiled with an older include could create no such animator.
//! 2. Add a method to the `Host` trait in `host.rs`, and implement it in `server.rs`. Return an
//!    `Option`, because those older scripts do not name the native.
//! 3. In the include, call it under `if (OA__never)`. Do that in `OA__NameNatives` if every server
//!    has the native, or else in a stock that only the scripts which need it call. A native of
//!    Streamer goes in both branches of `OA_CreateDynamicObject`, and in the declarations above it.
//! 4. Add it to the mock server, in `tests/mock_server/mock/natives.rs`.

use crate::host::Entity;
use crate::pawn::Cell;
use std::ffi::CStr;

/// A row of [`NATIVE_NAMES`].
#[derive(Clone, Copy, PartialEq)]
pub enum EntityKind {
    Global,
    Player,
    Dynamic,
    Vehicle,
    Actor,
    Camera,
}

pub const INVALID_ID: Cell = 0xFFFF;
pub const STREAMER_TYPE_OBJECT: Cell = 0;
pub const MAX_PLAYERS: Cell = 1000;

impl EntityKind {
    /// `None` for an id that no entity of this kind can have. Only a player object uses `player`.
    pub fn entity(self, player: Cell, id: Cell) -> Option<Entity> {
        let (is_valid_id, is_player) =
            ((0..INVALID_ID).contains(&id), |id| (0..MAX_PLAYERS).contains(&id));
        match self {
            Self::Global => is_valid_id.then_some(Entity::GlobalObject(id)),
            Self::Player => {
                (is_valid_id && is_player(player)).then_some(Entity::PlayerObject { player, id })
            }
            Self::Dynamic => (id > 0).then_some(Entity::DynamicObject(id)),
            Self::Vehicle => is_valid_id.then_some(Entity::Vehicle(id)),
            Self::Actor => is_valid_id.then_some(Entity::Actor(id)),
            Self::Camera => is_player(id).then_some(Entity::Camera(id)),
        }
    }

    /// An entity's kind, its player if it is a player object, and its id.
    pub fn of(entity: Entity) -> (Self, Option<Cell>, Cell) {
        match entity {
            Entity::GlobalObject(id) => (Self::Global, None, id),
            Entity::PlayerObject { player, id } => (Self::Player, Some(player), id),
            Entity::DynamicObject(id) => (Self::Dynamic, None, id),
            Entity::Vehicle(id) => (Self::Vehicle, None, id),
            Entity::Actor(id) => (Self::Actor, None, id),
            Entity::Camera(player) => (Self::Camera, None, player),
        }
    }

    /// The indices in [`NATIVE_NAMES`] of the natives that this kind needs.
    pub fn required_natives(self) -> impl Iterator<Item = usize> {
        (self as usize * NATIVES_PER_KIND..)
            .take(NATIVES_PER_KIND)
            .filter(|&index| !NATIVE_NAMES[index].is_empty())
    }
}

/// A column of [`NATIVE_NAMES`].
#[derive(Clone, Copy)]
pub enum EntityNative {
    IsValid,
    GetPos,
    GetRot,
    SetPos,
    SetRot,
    IsMoving,
    Move,
    Stop,
    IsStreamedIn,
}

const NATIVES_PER_KIND: usize = 9;

impl EntityNative {
    pub fn index(self, kind: EntityKind) -> usize {
        kind as usize * NATIVES_PER_KIND + self as usize
    }
}

/// A row for each [`EntityKind`], followed by each [`MiscNative`]. A name is empty where a kind has
/// no such native. `GetVehicleModel` stands in for `IsValidVehicle`, which SA-MP's includes lack.
/// For a camera, `SetPos` moves the eye and `SetRot` moves the look-at point.
#[rustfmt::skip]
pub const NATIVE_NAMES: [&CStr; 6 * NATIVES_PER_KIND + 15] = [
    c"IsValidObject", c"GetObjectPos", c"GetObjectRot", c"SetObjectPos", c"SetObjectRot",
    c"IsObjectMoving", c"MoveObject", c"StopObject", c"",

    c"IsValidPlayerObject", c"GetPlayerObjectPos", c"GetPlayerObjectRot", c"SetPlayerObjectPos", c"SetPlayerObjectRot",
    c"IsPlayerObjectMoving", c"MovePlayerObject", c"StopPlayerObject", c"",

    c"IsValidDynamicObject", c"GetDynamicObjectPos", c"GetDynamicObjectRot", c"SetDynamicObjectPos", c"SetDynamicObjectRot",
    c"IsDynamicObjectMoving", c"MoveDynamicObject", c"StopDynamicObject", c"Streamer_IsItemVisible",

    c"GetVehicleModel", c"GetVehiclePos", c"GetVehicleZAngle", c"SetVehiclePos", c"SetVehicleZAngle",
    c"", c"", c"", c"IsVehicleStreamedIn",

    c"IsValidActor", c"GetActorPos", c"GetActorFacingAngle", c"SetActorPos", c"SetActorFacingAngle",
    c"", c"", c"", c"IsActorStreamedIn",

    c"IsPlayerConnected", c"", c"", c"InterpolateCameraPos", c"InterpolateCameraLookAt",
    c"", c"", c"", c"",

    c"GetMaxPlayers", c"IsPlayerNPC", c"GetPlayerPos",
    c"CreatePlayerObject", c"DestroyPlayerObject", c"AttachCameraToPlayerObject", c"SetPlayerCameraPos", c"SetPlayerCameraLookAt",
    c"Streamer_CountVisibleItems", c"Streamer_GetAllVisibleItems", c"Streamer_GetFloatData",
    c"Streamer_IsToggleIdleUpdate", c"Streamer_ToggleIdleUpdate",
    c"GetPlayerState", c"GetVehicleModelInfo",
];

/// The natives at the end of [`NATIVE_NAMES`], in that order.
#[derive(Clone, Copy)]
pub enum MiscNative {
    GetMaxPlayers,
    IsPlayerNpc,
    GetPlayerPos,
    CreatePlayerObject,
    DestroyPlayerObject,
    AttachCamera,
    SetCameraPos,
    SetCameraLookAt,
    CountVisibleItems,
    GetAllVisibleItems,
    GetFloatData,
    IsToggleIdleUpdate,
    ToggleIdleUpdate,
    GetPlayerState,
    GetVehicleModelInfo,
}

impl MiscNative {
    pub fn index(self) -> usize {
        6 * NATIVES_PER_KIND + self as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mock server cannot show this, because a mock script names every native of the mock.
    #[test]
    fn the_include_calls_every_native() {
        let include = include_str!("../../../../pawn/object_animator.inc");
        let statements = Vec::from_iter(include.lines().map(str::trim_start).filter(|line| {
            !["//", "#", "native ", "forward "].iter().any(|start| line.starts_with(start))
        }));
        for name in NATIVE_NAMES.map(|name| name.to_str().unwrap()) {
            let call = format!("{name}(");
            let is_called = statements.iter().any(|line| line.starts_with(&call));
            assert!(name.is_empty() || is_called, "the include never calls {name}");
        }
    }
}
