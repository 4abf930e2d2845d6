//! Implements [`Host`] by calling the server's and Streamer's natives, as a script would.
//!
//! Their addresses come from the native tables of scripts that were compiled with the include.

use super::amx::{Amx, AmxHeader, ENTRY_BYTES, NativeFn, RawAmx};
use super::server_natives::{
    EntityKind, EntityNative, MAX_PLAYERS, MiscNative, NATIVE_NAMES, STREAMER_TYPE_OBJECT,
};
use crate::host::{CameraPoint, CameraView, Clock, Entity, Host};
use crate::pawn::{CELL_BYTES, Cell, cell_to_float, float_to_cell, millis_to_cell};
use motile_timeline::{Pose, Vec3};
use std::ffi::{CString, c_char, c_void};
use std::time::{Duration, Instant};

const E_STREAMER_STREAM_DISTANCE: Cell = 43;
const PLAYER_STATE_SPECTATING: Cell = 9;
const VEHICLE_MODEL_INFO_SIZE: Cell = 1;
const CAMERA_MOVE: Cell = 1;
const CAMERA_CUT: Cell = 2;
/// SA-MP's `blankmodel`, which is not drawn and has no collision.
const INVISIBLE_MODEL: Cell = 19300;

const AMX_MAGIC: u16 = 0xF1E0;
/// The addresses of three cells for a native's output arguments.
const RESULT_ADDRESSES: [Cell; 3] = [0, 4, 8];

type LogFn = unsafe extern "C" fn(*const c_char, ...);

pub struct ServerHost {
    natives: [Option<NativeFn>; NATIVE_NAMES.len()],
    logprintf: Option<LogFn>,
    started: Instant,
    has_logged_panic: bool,
}

impl ServerHost {
    /// # Safety
    /// `logprintf` is null or the server's function of that name.
    pub unsafe fn new(logprintf: *const c_void) -> Self {
        // SAFETY: the pointer has this type, and a null one becomes `None`.
        let logprintf = unsafe { std::mem::transmute::<*const c_void, Option<LogFn>>(logprintf) };
        Self {
            natives: [None; NATIVE_NAMES.len()],
            logprintf,
            started: Instant::now(),
            has_logged_panic: false,
        }
    }

    /// Takes the addresses that are still unknown from a script's native table. They belong to the
    /// server and its plugins, so they outlive the script. `is_original` rejects the plugin's own
    /// hooks.
    pub fn resolve_natives(&mut self, amx: Amx, is_original: impl Fn(NativeFn) -> bool) {
        let unknown =
            self.natives.iter_mut().zip(NATIVE_NAMES).filter(|(native, _)| native.is_none());
        for (native, name) in unknown.filter(|(_, name)| !name.is_empty()) {
            *native = amx.native(name).flatten().filter(|&function| is_original(function));
        }
    }

    pub fn log_panic(&mut self) {
        if !std::mem::replace(&mut self.has_logged_panic, true) {
            self.log("An internal error was contained; its details are on the console. Please report it.");
        }
    }

    /// Calls a native with a minimal machine of the plugin's own, since any script may be unloaded.
    /// Addresses among the arguments count from the start of `memory`.
    fn call_with_memory(
        &self,
        native: usize,
        arguments: impl IntoIterator<Item = Cell>,
        memory: &mut [Cell],
    ) -> Option<Cell> {
        let function = self.natives[native]?;
        let mut params = [0; 12];
        for (index, argument) in arguments.into_iter().enumerate() {
            (params[0], params[index + 1]) = (4 * (index as Cell + 1), argument);
        }
        let mut header = AmxHeader::default();
        (header.magic, header.defsize) = (AMX_MAGIC, ENTRY_BYTES as i16);
        let heap = (memory.len() * CELL_BYTES) as Cell;
        // SAFETY: all zeroes is a valid RawAmx. Its header and memory outlive the call, the
        // arguments are those that the native is documented to take, and its addresses lie in the
        // heap.
        Some(unsafe {
            let mut amx: RawAmx = std::mem::zeroed();
            (amx.base, amx.data) = ((&raw mut header).cast(), memory.as_mut_ptr().cast());
            (amx.hlw, amx.hea, amx.stk, amx.stp) = (0, heap, heap + 4, heap + 4);
            function(&mut amx, params.as_ptr())
        })
    }

    /// Returns the native's result, and the cells at [`RESULT_ADDRESSES`].
    fn call(
        &self,
        native: usize,
        arguments: impl IntoIterator<Item = Cell>,
    ) -> Option<(Cell, [Cell; 3])> {
        let mut memory = [0; 3];
        Some((self.call_with_memory(native, arguments, &mut memory)?, memory))
    }

    fn call_bool(&self, native: usize, arguments: impl IntoIterator<Item = Cell>) -> bool {
        self.call(native, arguments).is_some_and(|(result, _)| result != 0)
    }

    fn call_on_entity(
        &self,
        native: EntityNative,
        entity: Entity,
        rest: impl IntoIterator<Item = Cell>,
    ) -> (Cell, [Cell; 3]) {
        let (kind, player, id) = EntityKind::of(entity);
        let arguments = player.into_iter().chain([id]).chain(rest);
        self.call(native.index(kind), arguments).unwrap_or_default()
    }

    fn read_vector(&self, native: EntityNative, entity: Entity) -> Vec3 {
        self.call_on_entity(native, entity, RESULT_ADDRESSES).1.map(cell_to_float).into()
    }
}

fn has_only_heading(entity: Entity) -> bool {
    matches!(entity, Entity::Vehicle(_) | Entity::Actor(_))
}

fn cells(vector: Vec3) -> [Cell; 3] {
    vector.to_array().map(float_to_cell)
}

impl Clock for ServerHost {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Host for ServerHost {
    fn log(&mut self, line: &str) {
        if let (Some(logprintf), Ok(line)) = (self.logprintf, CString::new(line)) {
            // SAFETY: the format takes one terminated string. The line is never the format.
            unsafe { logprintf(c"[ObjectAnimator] %s".as_ptr(), line.as_ptr()) };
        }
    }

    fn missing_native(&mut self, entity: Entity) -> Option<&'static str> {
        let mut needed = EntityKind::of(entity).0.required_natives();
        NATIVE_NAMES[needed.find(|&native| self.natives[native].is_none())?].to_str().ok()
    }

    fn exists(&mut self, entity: Entity) -> bool {
        // SA-MP truncates some ids to 16 bits, so an id that is out of range could pass for a real
        // one.
        let (kind, player, id) = EntityKind::of(entity);
        kind.entity(player.unwrap_or(0), id).is_some()
            && self.call_on_entity(EntityNative::IsValid, entity, []).0 != 0
    }

    fn position(&mut self, entity: Entity) -> Vec3 {
        self.read_vector(EntityNative::GetPos, entity)
    }

    fn rotation(&mut self, entity: Entity) -> Vec3 {
        if has_only_heading(entity) {
            let [heading, ..] =
                self.call_on_entity(EntityNative::GetRot, entity, [RESULT_ADDRESSES[0]]).1;
            return Vec3::Z * cell_to_float(heading);
        }
        self.read_vector(EntityNative::GetRot, entity)
    }

    fn is_moving(&mut self, entity: Entity) -> bool {
        self.call_on_entity(EntityNative::IsMoving, entity, []).0 != 0
    }

    fn start_move(&mut self, entity: Entity, target: Pose, speed: f32) {
        let speed = [float_to_cell(speed)];
        self.call_on_entity(
            EntityNative::Move,
            entity,
            cells(target.position).into_iter().chain(speed).chain(cells(target.rotation)),
        );
    }

    fn stop(&mut self, entity: Entity) {
        self.call_on_entity(EntityNative::Stop, entity, []);
    }

    fn set_position(&mut self, entity: Entity, position: Vec3) {
        self.call_on_entity(EntityNative::SetPos, entity, cells(position));
    }

    fn set_rotation(&mut self, entity: Entity, rotation: Vec3) {
        let unused = if has_only_heading(entity) { 2 } else { 0 };
        self.call_on_entity(EntityNative::SetRot, entity, cells(rotation).into_iter().skip(unused));
    }

    fn glide_camera(&mut self, player: Cell, point: CameraPoint, ends: [Vec3; 2], time: Duration) {
        let native =
            if point == CameraPoint::Eye { EntityNative::SetPos } else { EntityNative::SetRot };
        let rest = ends.into_iter().flat_map(cells).chain([millis_to_cell(time), CAMERA_MOVE]);
        self.call_on_entity(native, Entity::Camera(player), rest);
    }

    fn mount_camera(&mut self, player: Cell, position: Vec3) -> Option<Entity> {
        use MiscNative::{AttachCamera, DestroyPlayerObject, SetCameraLookAt, SetCameraPos};
        for needed in [AttachCamera, DestroyPlayerObject, SetCameraPos, SetCameraLookAt] {
            self.natives[needed.index()]?;
        }
        // The four zeroes give no rotation and the default draw distance.
        let arguments = [player, INVISIBLE_MODEL].into_iter().chain(cells(position)).chain([0; 4]);
        let (id, _) = self.call(MiscNative::CreatePlayerObject.index(), arguments)?;
        let mount = EntityKind::Player.entity(player, id).filter(|_| id != 0)?;
        self.call(AttachCamera.index(), [player, id]);
        Some(mount)
    }

    fn dismount_camera(&mut self, mount: Entity, view: CameraView) {
        let Entity::PlayerObject { player, id } = mount else { return };
        let at = |point| [player].into_iter().chain(cells(point));
        self.call(MiscNative::SetCameraPos.index(), at(view.eye));
        self.call(MiscNative::SetCameraLookAt.index(), at(view.look_at).chain([CAMERA_CUT]));
        self.call(MiscNative::DestroyPlayerObject.index(), [player, id]);
    }

    fn player_slots(&mut self) -> usize {
        let slots = self.call(MiscNative::GetMaxPlayers.index(), []);
        slots.map_or(MAX_PLAYERS, |(slots, _)| slots.max(0)) as usize
    }

    fn is_connected(&mut self, player: usize) -> bool {
        self.call_bool(EntityNative::IsValid.index(EntityKind::Camera), [player as Cell])
    }

    fn is_npc(&mut self, player: usize) -> bool {
        self.call_bool(MiscNative::IsPlayerNpc.index(), [player as Cell])
    }

    fn has_streamed_in(&mut self, player: usize, entity: Entity) -> bool {
        let ((kind, _, id), player) = (EntityKind::of(entity), player as Cell);
        let native = EntityNative::IsStreamedIn.index(kind);
        match kind {
            EntityKind::Dynamic => self.call_bool(native, [player, STREAMER_TYPE_OBJECT, id]),
            _ => self.call_bool(native, [id, player]),
        }
    }

    fn player_position(&mut self, player: usize) -> Option<Vec3> {
        let arguments = [player as Cell].into_iter().chain(RESULT_ADDRESSES);
        Some(self.call(MiscNative::GetPlayerPos.index(), arguments)?.1.map(cell_to_float).into())
    }

    fn is_spectating(&mut self, player: usize) -> bool {
        let state = self.call(MiscNative::GetPlayerState.index(), [player as Cell]);
        state.is_some_and(|(state, _)| state == PLAYER_STATE_SPECTATING)
    }

    fn vehicle_size(&mut self, id: Cell) -> Option<Vec3> {
        let (model, _) = self.call_on_entity(EntityNative::IsValid, Entity::Vehicle(id), []);
        let arguments = [model, VEHICLE_MODEL_INFO_SIZE].into_iter().chain(RESULT_ADDRESSES);
        let (_, size) = self.call(MiscNative::GetVehicleModelInfo.index(), arguments)?;
        Some(size.map(cell_to_float).into())
    }

    fn count_visible(&mut self, player: usize) -> Option<usize> {
        let arguments = [player as Cell, STREAMER_TYPE_OBJECT, true.into()];
        self.call(MiscNative::CountVisibleItems.index(), arguments)?.0.try_into().ok()
    }

    fn list_visible(&mut self, player: usize, ids: &mut [Cell]) -> bool {
        let arguments = [player as Cell, STREAMER_TYPE_OBJECT, 0, ids.len() as Cell];
        ids.is_empty()
            || self
                .call_with_memory(MiscNative::GetAllVisibleItems.index(), arguments, ids)
                .is_some()
    }

    fn stream_distance(&mut self, id: Cell) -> Option<f32> {
        let arguments = [STREAMER_TYPE_OBJECT, id, E_STREAMER_STREAM_DISTANCE, RESULT_ADDRESSES[0]];
        let (is_found, [distance, ..]) = self.call(MiscNative::GetFloatData.index(), arguments)?;
        (is_found != 0).then(|| cell_to_float(distance))
    }

    fn has_idle_update(&mut self, player: usize) -> Option<bool> {
        Some(self.call(MiscNative::IsToggleIdleUpdate.index(), [player as Cell])?.0 != 0)
    }

    fn set_idle_update(&mut self, player: usize, is_on: bool) {
        self.call(MiscNative::ToggleIdleUpdate.index(), [player as Cell, is_on.into()]);
    }
}
