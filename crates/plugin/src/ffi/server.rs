//! The [`Host`], made of the natives that the include has every script name.

use super::amx::{Amx, ENTRY_BYTES, Header, NativeFn, RawAmx};
use crate::host::{Cell, Host, Object};
use motile_timeline::{Pose, Vec3};
use std::ffi::{CStr, CString, c_char, c_void};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Kind {
    Global,
    Player,
    Dynamic,
}

const INVALID_OBJECT_ID: Cell = 0xFFFF;
const MOST_PLAYERS: Cell = 1000;

impl Kind {
    /// `None` for an id that no such object can have.
    pub fn object(self, player: Cell, id: Cell) -> Option<Object> {
        let is_plain = (0..INVALID_OBJECT_ID).contains(&id);
        match self {
            Self::Global => is_plain.then_some(Object::Global(id)),
            Self::Player => (is_plain && (0..MOST_PLAYERS).contains(&player))
                .then_some(Object::Player { player, id }),
            Self::Dynamic => (id > 0).then_some(Object::Dynamic(id)),
        }
    }
}

/// The rows of `NAMES`.
#[derive(Clone, Copy)]
enum Verb {
    IsValid,
    GetPos,
    GetRot,
    IsMoving,
    Move,
    Stop,
    SetPos,
    SetRot,
}

/// Each verb for a global, a player and a Streamer object, and then the rest.
#[rustfmt::skip]
const NAMES: [&CStr; 28] = [
    c"IsValidObject", c"IsValidPlayerObject", c"IsValidDynamicObject",
    c"GetObjectPos", c"GetPlayerObjectPos", c"GetDynamicObjectPos",
    c"GetObjectRot", c"GetPlayerObjectRot", c"GetDynamicObjectRot",
    c"IsObjectMoving", c"IsPlayerObjectMoving", c"IsDynamicObjectMoving",
    c"MoveObject", c"MovePlayerObject", c"MoveDynamicObject",
    c"StopObject", c"StopPlayerObject", c"StopDynamicObject",
    c"SetObjectPos", c"SetPlayerObjectPos", c"SetDynamicObjectPos",
    c"SetObjectRot", c"SetPlayerObjectRot", c"SetDynamicObjectRot",
    c"GetMaxPlayers", c"IsPlayerConnected", c"IsPlayerNPC", c"Streamer_IsItemVisible",
];
const KINDS: usize = 3;
const GET_MAX_PLAYERS: usize = 24;
const IS_PLAYER_CONNECTED: usize = 25;
const IS_PLAYER_NPC: usize = 26;
const IS_ITEM_VISIBLE: usize = 27;
const STREAMER_TYPE_OBJECT: Cell = 0;

const AMX_MAGIC: u16 = 0xF1E0;
/// The addresses of the three cells that a native fills in.
const RESULT_ADDRESSES: [Cell; 3] = [0, 4, 8];

type LogFn = unsafe extern "C" fn(*const c_char, ...);

pub struct Server {
    natives: [Option<NativeFn>; NAMES.len()],
    logprintf: Option<LogFn>,
    started: Instant,
    has_logged_panic: bool,
}

impl Server {
    /// # Safety
    /// `logprintf` is null or the server's function of that name.
    pub unsafe fn new(logprintf: *const c_void) -> Self {
        // SAFETY: null becomes None.
        let logprintf = unsafe { std::mem::transmute::<*const c_void, Option<LogFn>>(logprintf) };
        Self {
            natives: [None; NAMES.len()],
            logprintf,
            started: Instant::now(),
            has_logged_panic: false,
        }
    }

    /// Natives belong to the server and its plugins, so their addresses outlive the script.
    pub fn learn(&mut self, amx: Amx, is_genuine: impl Fn(NativeFn) -> bool) {
        for (native, name) in self.natives.iter_mut().zip(NAMES).filter(|(it, _)| it.is_none()) {
            *native = amx.native(name).flatten().filter(|&it| is_genuine(it));
        }
    }

    pub fn log_panic(&mut self) {
        if !std::mem::replace(&mut self.has_logged_panic, true) {
            self.log("An internal error was contained; its details are on the console. Please report it.");
        }
    }

    /// Calls a native with a small machine of our own, as any script's may be unloaded. Gives the
    /// result, and the cells at [`RESULT_ADDRESSES`].
    fn call(
        &self,
        native: usize,
        arguments: impl IntoIterator<Item = Cell>,
    ) -> Option<(Cell, [Cell; 3])> {
        let function = self.natives[native]?;
        let mut params = [0; 12];
        for (index, argument) in arguments.into_iter().enumerate() {
            (params[0], params[index + 1]) = (4 * (index as Cell + 1), argument);
        }
        let mut header = Header::default();
        (header.magic, header.defsize) = (AMX_MAGIC, ENTRY_BYTES as i16);
        let mut memory = [0; 4];
        // SAFETY: all zeroes is a valid RawAmx. Its header and memory outlive the call, the
        // arguments are those that the native is documented to take, and its addresses lie in the heap.
        let result = unsafe {
            let mut amx: RawAmx = std::mem::zeroed();
            (amx.base, amx.data) = ((&raw mut header).cast(), memory.as_mut_ptr().cast());
            (amx.hlw, amx.hea, amx.stk, amx.stp) = (0, 12, 16, 16);
            function(&mut amx, params.as_ptr())
        };
        Some((result, [memory[0], memory[1], memory[2]]))
    }

    fn is_true(&self, native: usize, arguments: impl IntoIterator<Item = Cell>) -> bool {
        self.call(native, arguments).is_some_and(|(result, _)| result != 0)
    }

    fn call_for(
        &self,
        verb: Verb,
        object: Object,
        rest: impl IntoIterator<Item = Cell>,
    ) -> (Cell, [Cell; 3]) {
        let (kind, player, id) = parts(object);
        let arguments = player.into_iter().chain([id]).chain(rest);
        self.call(verb as usize * KINDS + kind as usize, arguments).unwrap_or_default()
    }

    fn read(&self, verb: Verb, object: Object) -> Vec3 {
        self.call_for(verb, object, RESULT_ADDRESSES)
            .1
            .map(|cell| f32::from_bits(cell as u32))
            .into()
    }
}

fn parts(object: Object) -> (Kind, Option<Cell>, Cell) {
    match object {
        Object::Global(id) => (Kind::Global, None, id),
        Object::Player { player, id } => (Kind::Player, Some(player), id),
        Object::Dynamic(id) => (Kind::Dynamic, None, id),
    }
}

fn cells(vector: Vec3) -> [Cell; 3] {
    vector.to_array().map(|value| value.to_bits() as Cell)
}

impl Host for Server {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn log(&mut self, line: &str) {
        if let (Some(logprintf), Ok(line)) = (self.logprintf, CString::new(line)) {
            // SAFETY: the format takes one terminated string. The line is never the format.
            unsafe { logprintf(c"[ObjectAnimator] %s".as_ptr(), line.as_ptr()) };
        }
    }

    fn missing_native(&mut self, object: Object) -> Option<&'static str> {
        let verbs = (parts(object).0 as usize..GET_MAX_PLAYERS).step_by(KINDS);
        let mut needed = verbs.chain(object.is_dynamic().then_some(IS_ITEM_VISIBLE));
        NAMES[needed.find(|&native| self.natives[native].is_none())?].to_str().ok()
    }

    fn exists(&mut self, object: Object) -> bool {
        // SA-MP cuts some ids to 16 bits, so a wild one could pass for a real one.
        let (kind, player, id) = parts(object);
        kind.object(player.unwrap_or(0), id).is_some()
            && self.call_for(Verb::IsValid, object, []).0 != 0
    }

    fn position(&mut self, object: Object) -> Vec3 {
        self.read(Verb::GetPos, object)
    }

    fn rotation(&mut self, object: Object) -> Vec3 {
        self.read(Verb::GetRot, object)
    }

    fn is_moving(&mut self, object: Object) -> bool {
        self.call_for(Verb::IsMoving, object, []).0 != 0
    }

    fn start_move(&mut self, object: Object, target: Pose, speed: f32) {
        let speed = [speed.to_bits() as Cell];
        self.call_for(
            Verb::Move,
            object,
            cells(target.position).into_iter().chain(speed).chain(cells(target.rotation)),
        );
    }

    fn stop(&mut self, object: Object) {
        self.call_for(Verb::Stop, object, []);
    }

    fn set_position(&mut self, object: Object, position: Vec3) {
        self.call_for(Verb::SetPos, object, cells(position));
    }

    fn set_rotation(&mut self, object: Object, rotation: Vec3) {
        self.call_for(Verb::SetRot, object, cells(rotation));
    }

    fn player_slots(&mut self) -> usize {
        self.call(GET_MAX_PLAYERS, []).map_or(MOST_PLAYERS, |(slots, _)| slots.max(0)) as usize
    }

    fn is_connected(&mut self, player: usize) -> bool {
        self.is_true(IS_PLAYER_CONNECTED, [player as Cell])
    }

    fn is_npc(&mut self, player: usize) -> bool {
        self.is_true(IS_PLAYER_NPC, [player as Cell])
    }

    fn has_streamed_in(&mut self, player: usize, dynamic_object: Cell) -> bool {
        self.is_true(IS_ITEM_VISIBLE, [player as Cell, STREAMER_TYPE_OBJECT, dynamic_object])
    }
}
