//! Watching the natives with which scripts create, destroy, turn and move objects.
//!
//! An id is used again at once, so only seeing the calls tells one object from the next.

use super::amx::{MOST_ARGUMENTS, NativeFn, RawAmx, arguments};
use super::names::Kind;
use super::with_state;
use crate::cell::{Cell, float_of};
use crate::host::Sighting;
use motile_timeline::Vec3;
use std::ffi::CStr;

#[derive(Clone, Copy)]
enum Deed {
    Create,
    Destroy,
    Turn,
    Move,
    Release,
}

pub struct Hook {
    pub name: &'static CStr,
    pub function: NativeFn,
    kind: Kind,
    deed: Deed,
}

macro_rules! hooks {
    ($($index:literal $name:literal $kind:ident $deed:ident,)*) => {
        [$(Hook { name: $name, function: hook::<$index>, kind: Kind::$kind, deed: Deed::$deed }),*]
    };
}

pub const COUNT: usize = 19;

pub static HOOKS: [Hook; COUNT] = hooks![
    0 c"CreateObject" Global Create,
    1 c"DestroyObject" Global Destroy,
    2 c"SetObjectRot" Global Turn,
    3 c"MoveObject" Global Move,
    4 c"CreatePlayerObject" Player Create,
    5 c"DestroyPlayerObject" Player Destroy,
    6 c"SetPlayerObjectRot" Player Turn,
    7 c"MovePlayerObject" Player Move,
    8 c"CreateDynamicObject" Dynamic Create,
    9 c"CreateDynamicObjectEx" Dynamic Create,
    10 c"DestroyDynamicObject" Dynamic Destroy,
    11 c"MoveDynamicObject" Dynamic Move,
    12 c"CreateVehicle" Vehicle Create,
    13 c"AddStaticVehicle" Vehicle Create,
    14 c"AddStaticVehicleEx" Vehicle Create,
    15 c"DestroyVehicle" Vehicle Destroy,
    16 c"CreateActor" Actor Create,
    17 c"DestroyActor" Actor Destroy,
    18 c"SetCameraBehindPlayer" Camera Release,
];

unsafe extern "C" fn hook<const INDEX: usize>(raw: *mut RawAmx, params: *const Cell) -> Cell {
    let Some(original) = super::scripts::original(INDEX, raw) else { return 0 };
    let mut buffer = [0; MOST_ARGUMENTS];
    // SAFETY: the script meant this very call for `original`.
    let (cells, result) = unsafe { (arguments(params, &mut buffer), original(raw, params)) };
    if cells.len() < MOST_ARGUMENTS {
        with_state(|state| HOOKS[INDEX].report(cells, result, &mut state.plugin));
    }
    result
}

impl Hook {
    fn report(
        &self,
        cells: &[Cell],
        result: Cell,
        plugin: &mut crate::plugin::Plugin,
    ) -> Option<()> {
        let (player, cells) = match self.kind {
            Kind::Player => cells.split_first().map(|(&player, rest)| (player, rest))?,
            _ => (0, cells),
        };
        let angles_at = |first: usize| {
            let cells: [Cell; 3] = *cells.get(first..)?.first_chunk()?;
            Some(Vec3::from(cells.map(float_of)))
        };
        let id = *cells.first()?;
        let (id, sighting) = match self.deed {
            Deed::Create if matches!(self.kind, Kind::Vehicle | Kind::Actor) => {
                (result, Sighting::Created { angles: Vec3::ZERO })
            }
            Deed::Release => (id, Sighting::Released),
            Deed::Create => (result, Sighting::Created { angles: angles_at(4)? }),
            Deed::Destroy => (id, Sighting::Destroyed),
            Deed::Turn => (id, Sighting::Turned { angles: angles_at(1)? }),
            // Old scripts pass no angles.
            Deed::Move => (id, Sighting::Moved { angles: angles_at(5).unwrap_or(Vec3::MIN) }),
        };
        plugin.note(self.kind.object(player, id)?, sighting);
        Some(())
    }
}
