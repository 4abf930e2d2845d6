//! Standing between scripts and the natives with which they change objects and cameras, or ask about them.
//!
//! An id is used again at once, so only seeing the calls tells one object from the next.

use super::amx::{Amx, MOST_ARGUMENTS, NativeFn, RawAmx, arguments};
use super::names::{INVALID_ID, Kind, STREAMER_TYPE_OBJECT};
use super::{State, with_state};
use crate::cell::{Cell, float_cell, float_of};
use crate::host::{Object, Sighting};
use crate::natives::Memory;
use motile_timeline::Vec3;
use std::ffi::CStr;

/// What a native does.
#[derive(Clone, Copy)]
enum Effect {
    Create,
    Destroy,
    Turn,
    Move,
    /// Sends the object to players anew.
    Recreate,
    Attach,
    TakeCamera,
    GetPos,
    GetRot,
    IsMoving,
    /// Reads any kind of Streamer item, whose type and id stand at this argument.
    ReadItem(usize),
    SetItemData,
    DestroyAll,
    /// Takes a player's objects away, to be streamed in again.
    StreamOutAll,
    /// Streams objects in and out for a player.
    Update,
    ToggleIdleUpdate,
}

pub struct Hook {
    pub name: &'static CStr,
    pub function: NativeFn,
    kind: Kind,
    effect: Effect,
}

const TABLE: &[(&CStr, Kind, Effect)] = {
    use {Effect::*, Kind::*};
    &[
        (c"CreateObject", Global, Create),
        (c"DestroyObject", Global, Destroy),
        (c"SetObjectRot", Global, Turn),
        (c"MoveObject", Global, Move),
        (c"GetObjectRot", Global, GetRot),
        (c"SetObjectMaterial", Global, Recreate),
        (c"SetObjectMaterialText", Global, Recreate),
        (c"SetObjectNoCameraCol", Global, Recreate),
        (c"AttachObjectToObject", Global, Attach),
        (c"AttachObjectToPlayer", Global, Attach),
        (c"AttachObjectToVehicle", Global, Attach),
        (c"CreatePlayerObject", Player, Create),
        (c"DestroyPlayerObject", Player, Destroy),
        (c"SetPlayerObjectRot", Player, Turn),
        (c"MovePlayerObject", Player, Move),
        (c"GetPlayerObjectRot", Player, GetRot),
        (c"SetPlayerObjectNoCameraCol", Player, Recreate),
        (c"AttachPlayerObjectToObject", Player, Attach),
        (c"AttachPlayerObjectToPlayer", Player, Attach),
        (c"AttachPlayerObjectToVehicle", Player, Attach),
        (c"CreateDynamicObject", Dynamic, Create),
        (c"CreateDynamicObjectEx", Dynamic, Create),
        (c"DestroyDynamicObject", Dynamic, Destroy),
        (c"MoveDynamicObject", Dynamic, Move),
        (c"GetDynamicObjectPos", Dynamic, GetPos),
        (c"GetDynamicObjectRot", Dynamic, GetRot),
        (c"IsDynamicObjectMoving", Dynamic, IsMoving),
        (c"SetDynamicObjectNoCameraCol", Dynamic, Recreate),
        (c"AttachDynamicObjectToObject", Dynamic, Attach),
        (c"AttachDynamicObjectToPlayer", Dynamic, Attach),
        (c"AttachDynamicObjectToVehicle", Dynamic, Attach),
        (c"Streamer_GetFloatData", Dynamic, ReadItem(0)),
        (c"Streamer_GetItemPos", Dynamic, ReadItem(0)),
        (c"Streamer_GetDistanceToItem", Dynamic, ReadItem(3)),
        (c"Streamer_SetIntData", Dynamic, SetItemData),
        (c"Streamer_SetFloatData", Dynamic, SetItemData),
        (c"Streamer_DestroyAllItems", Dynamic, DestroyAll),
        (c"Streamer_DestroyAllVisibleItems", Camera, StreamOutAll),
        (c"DestroyAllDynamicObjects", Dynamic, DestroyAll),
        (c"Streamer_Update", Camera, Update),
        (c"Streamer_UpdateEx", Camera, Update),
        (c"Streamer_ToggleIdleUpdate", Camera, ToggleIdleUpdate),
        (c"CreateVehicle", Vehicle, Create),
        (c"AddStaticVehicle", Vehicle, Create),
        (c"AddStaticVehicleEx", Vehicle, Create),
        (c"DestroyVehicle", Vehicle, Destroy),
        (c"CreateActor", Actor, Create),
        (c"DestroyActor", Actor, Destroy),
        (c"SetCameraBehindPlayer", Camera, TakeCamera),
        (c"SetPlayerCameraPos", Camera, TakeCamera),
        (c"SetPlayerCameraLookAt", Camera, TakeCamera),
        (c"InterpolateCameraPos", Camera, TakeCamera),
        (c"InterpolateCameraLookAt", Camera, TakeCamera),
        (c"AttachCameraToObject", Camera, TakeCamera),
        (c"AttachCameraToPlayerObject", Camera, TakeCamera),
        (c"AttachCameraToDynamicObject", Camera, TakeCamera),
        (c"PlayerSpectatePlayer", Camera, TakeCamera),
        (c"PlayerSpectateVehicle", Camera, TakeCamera),
    ]
};

pub const COUNT: usize = TABLE.len();

/// A native is not told which it is, so each needs a function of its own.
pub static HOOKS: [Hook; COUNT] = seq_macro::seq!(INDEX in 0..58 {
    [#(Hook {
        name: TABLE[INDEX].0,
        function: hook::<INDEX>,
        kind: TABLE[INDEX].1,
        effect: TABLE[INDEX].2,
    },)*]
});

/// The `E_STREAMER_` data whose change makes Streamer create an object anew: its parents, draw
/// distance, model, angles and position. Its stream distance is here too, which parking goes by.
const RECREATING_DATA: [Cell; 12] = [1, 2, 3, 14, 25, 39, 40, 41, 49, 50, 51, 43];

unsafe extern "C" fn hook<const INDEX: usize>(raw: *mut RawAmx, params: *const Cell) -> Cell {
    // SAFETY: as for this function, which a machine calls in a native's place.
    unsafe { intercept(INDEX, raw, params) }
}

/// # Safety
/// `raw` and `params` are those of a call of the native that this hook stands in for.
unsafe fn intercept(index: usize, raw: *mut RawAmx, params: *const Cell) -> Cell {
    let Some(original) = super::scripts::original(index, raw) else { return 0 };
    let (hook, mut buffer) = (&HOOKS[index], [0; MOST_ARGUMENTS]);
    // SAFETY: the machine passes a native its arguments in this form.
    let cells = unsafe { arguments(params, &mut buffer) };
    let answer = with_state(|state| {
        // SAFETY: the caller's machine outlives its call.
        let memory = unsafe { Amx::new(raw, state.exports) }?;
        hook.before(cells, memory, state)
    });
    answer.flatten().unwrap_or_else(|| {
        // SAFETY: the script meant this very call for `original`.
        let result = unsafe { original(raw, params) };
        with_state(|state| hook.after(cells, result, state));
        result
    })
}

/// Stores all three, or nothing.
fn store(vector: Vec3, addresses: &[Cell], mut memory: Amx) -> Option<Cell> {
    let addresses: &[Cell; 3] = addresses.first_chunk()?;
    addresses.iter().try_for_each(|&address| memory.read(address).map(drop))?;
    for (&address, value) in addresses.iter().zip(vector.to_array()) {
        memory.write(address, float_cell(value));
    }
    Some(true.into())
}

impl Hook {
    /// The object that a call names, and the arguments that follow it.
    fn subject<'a>(&self, cells: &'a [Cell]) -> Option<(Object, &'a [Cell])> {
        let type_at = match self.effect {
            Effect::ReadItem(index) => Some(index),
            Effect::SetItemData => Some(0),
            _ => None,
        };
        let (player, cells) = match (type_at, self.kind) {
            (Some(index), _) => (0, cells.get(index..)?.strip_prefix(&[STREAMER_TYPE_OBJECT])?),
            (None, Kind::Player) => cells.split_first().map(|(&player, rest)| (player, rest))?,
            (None, _) => (0, cells),
        };
        let (&id, rest) = cells.split_first()?;
        Some((self.kind.object(player, id)?, rest))
    }

    /// Gives the result, if the plugin answers in the native's place.
    fn before(&self, cells: &[Cell], memory: Amx, state: &mut State) -> Option<Cell> {
        let (State { plugin, server, .. }, (object, rest)) = (state, self.subject(cells)?);
        match self.effect {
            Effect::TakeCamera => plugin.note(object, Sighting::Released, server),
            Effect::GetPos | Effect::GetRot | Effect::IsMoving | Effect::ReadItem(_) => {
                plugin.catch_up_if_driven(object, server);
            }
            Effect::SetItemData if RECREATING_DATA.contains(rest.first()?) => {
                plugin.catch_up_if_driven(object, server);
                plugin.sender.refresh_streamer(object, plugin.movers.clock(), server);
            }
            _ => {}
        }
        let (sender, movers) = (&mut plugin.sender, &plugin.movers);
        match self.effect {
            Effect::GetPos => {
                store(sender.read_pose(object, movers, server)?.position, rest, memory)
            }
            Effect::GetRot => {
                store(sender.read_pose(object, movers, server)?.rotation, rest, memory)
            }
            Effect::IsMoving => sender.is_parked_in_motion(object, movers).then_some(true.into()),
            Effect::ReadItem(_) => {
                sender.update_parked(object, movers, server);
                None
            }
            _ => None,
        }
    }

    fn after(&self, cells: &[Cell], result: Cell, state: &mut State) -> Option<()> {
        let State { plugin, server, .. } = state;
        let angles_at = |cells: &[Cell], first: usize| {
            let cells: [Cell; 3] = *cells.get(first..)?.first_chunk()?;
            Some(Vec3::from(cells.map(float_of)))
        };
        let (object, sighting) = match (self.effect, self.subject(cells)) {
            (Effect::DestroyAll, _) => {
                plugin.check_streamer_targets(server);
                return None;
            }
            (Effect::Create, _) => {
                let angles = match self.kind {
                    Kind::Vehicle | Kind::Actor => Vec3::ZERO,
                    Kind::Player => angles_at(cells, 5)?,
                    _ => angles_at(cells, 4)?,
                };
                (self.kind.object(*cells.first()?, result)?, Sighting::Created { angles })
            }
            (Effect::Destroy, Some((object, _))) => (object, Sighting::Destroyed),
            (Effect::Turn, Some((object, rest))) => {
                (object, Sighting::Turned { angles: angles_at(rest, 0)? })
            }
            // Old scripts pass no angles.
            (Effect::Move, Some((object, rest))) => {
                (object, Sighting::Moved { angles: angles_at(rest, 4).unwrap_or(Vec3::MIN) })
            }
            (Effect::Recreate, Some((object, _))) => (object, Sighting::Recreated),
            (Effect::SetItemData, Some((object, [data, ..]))) if RECREATING_DATA.contains(data) => {
                (object, Sighting::Recreated)
            }
            (Effect::Attach, Some((object, [parent, ..]))) if result != 0 => {
                // Only a player can have the id 0.
                let least = Cell::from(!self.name.to_bytes().ends_with(b"ToPlayer"));
                (object, Sighting::Attached { has_parent: (least..INVALID_ID).contains(parent) })
            }
            (Effect::StreamOutAll, Some((object, [STREAMER_TYPE_OBJECT, ..]))) => {
                plugin.sender.stream_out_all(object.owner()?);
                return None;
            }
            (Effect::Update, Some((object, _))) => {
                plugin.sender.expect_new_objects(object.owner()?);
                return None;
            }
            (Effect::ToggleIdleUpdate, Some((object, _))) => {
                plugin.sender.leave_idle_update(object.owner()?);
                return None;
            }
            _ => return None,
        };
        plugin.note(object, sighting, server);
        Some(())
    }
}
