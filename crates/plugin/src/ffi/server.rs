//! The [`Host`], made of the natives that the include has every script name.

use super::amx::{Amx, ENTRY_BYTES, Header, NativeFn, RawAmx};
use super::names::{Kind, MOST_PLAYERS, NAMES, Other, STREAMER_TYPE_OBJECT, Verb};
use crate::cell::{CELL_BYTES, Cell, float_cell, float_of, millis_cell};
use crate::host::{CameraPoint, Host, Object, Shot};
use motile_timeline::{Pose, Vec3};
use std::ffi::{CString, c_char, c_void};
use std::time::{Duration, Instant};

const E_STREAMER_STREAM_DISTANCE: Cell = 43;
const CAMERA_MOVE: Cell = 1;
const CAMERA_CUT: Cell = 2;
/// SA-MP's `blankmodel`, which is not drawn and has no collision.
const INVISIBLE_MODEL: Cell = 19300;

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
        let unknown = self.natives.iter_mut().zip(NAMES).filter(|(it, _)| it.is_none());
        for (native, name) in unknown.filter(|(_, name)| !name.is_empty()) {
            *native = amx.native(name).flatten().filter(|&it| is_genuine(it));
        }
    }

    pub fn log_panic(&mut self) {
        if !std::mem::replace(&mut self.has_logged_panic, true) {
            self.log("An internal error was contained; its details are on the console. Please report it.");
        }
    }

    /// Calls a native with a small machine of our own, as any script's may be unloaded. Addresses
    /// among the arguments count from the start of `memory`.
    fn call_with(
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
        let mut header = Header::default();
        (header.magic, header.defsize) = (AMX_MAGIC, ENTRY_BYTES as i16);
        let heap = (memory.len() * CELL_BYTES) as Cell;
        // SAFETY: all zeroes is a valid RawAmx. Its header and memory outlive the call, the
        // arguments are those that the native is documented to take, and its addresses lie in the heap.
        Some(unsafe {
            let mut amx: RawAmx = std::mem::zeroed();
            (amx.base, amx.data) = ((&raw mut header).cast(), memory.as_mut_ptr().cast());
            (amx.hlw, amx.hea, amx.stk, amx.stp) = (0, heap, heap + 4, heap + 4);
            function(&mut amx, params.as_ptr())
        })
    }

    /// Gives the result, and the cells at [`RESULT_ADDRESSES`].
    fn call(
        &self,
        native: usize,
        arguments: impl IntoIterator<Item = Cell>,
    ) -> Option<(Cell, [Cell; 3])> {
        let mut memory = [0; 3];
        Some((self.call_with(native, arguments, &mut memory)?, memory))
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
        let (kind, player, id) = Kind::of(object);
        let arguments = player.into_iter().chain([id]).chain(rest);
        self.call(verb.native(kind), arguments).unwrap_or_default()
    }

    fn read(&self, verb: Verb, object: Object) -> Vec3 {
        self.call_for(verb, object, RESULT_ADDRESSES).1.map(float_of).into()
    }
}

fn has_only_a_heading(object: Object) -> bool {
    matches!(object, Object::Vehicle(_) | Object::Actor(_))
}

fn cells(vector: Vec3) -> [Cell; 3] {
    vector.to_array().map(float_cell)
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
        let mut needed = Kind::of(object).0.natives();
        NAMES[needed.find(|&native| self.natives[native].is_none())?].to_str().ok()
    }

    fn exists(&mut self, object: Object) -> bool {
        // SA-MP cuts some ids to 16 bits, so a wild one could pass for a real one.
        let (kind, player, id) = Kind::of(object);
        kind.object(player.unwrap_or(0), id).is_some()
            && self.call_for(Verb::IsValid, object, []).0 != 0
    }

    fn position(&mut self, object: Object) -> Vec3 {
        self.read(Verb::GetPos, object)
    }

    fn rotation(&mut self, object: Object) -> Vec3 {
        if has_only_a_heading(object) {
            let [heading, ..] = self.call_for(Verb::GetRot, object, [RESULT_ADDRESSES[0]]).1;
            return Vec3::Z * float_of(heading);
        }
        self.read(Verb::GetRot, object)
    }

    fn is_moving(&mut self, object: Object) -> bool {
        self.call_for(Verb::IsMoving, object, []).0 != 0
    }

    fn start_move(&mut self, object: Object, target: Pose, speed: f32) {
        let speed = [float_cell(speed)];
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
        let unused = if has_only_a_heading(object) { 2 } else { 0 };
        self.call_for(Verb::SetRot, object, cells(rotation).into_iter().skip(unused));
    }

    fn glide_camera(&mut self, player: Cell, point: CameraPoint, ends: [Vec3; 2], time: Duration) {
        let verb = if point == CameraPoint::Eye { Verb::SetPos } else { Verb::SetRot };
        let rest = ends.into_iter().flat_map(cells).chain([millis_cell(time), CAMERA_MOVE]);
        self.call_for(verb, Object::Camera(player), rest);
    }

    fn mount_camera(&mut self, player: Cell, position: Vec3) -> Option<Object> {
        use Other::{AttachCamera, DestroyPlayerObject, SetCameraLookAt, SetCameraPos};
        for needed in [AttachCamera, DestroyPlayerObject, SetCameraPos, SetCameraLookAt] {
            self.natives[needed.native()]?;
        }
        // With no rotation, and the default draw distance.
        let arguments = [player, INVISIBLE_MODEL].into_iter().chain(cells(position)).chain([0; 4]);
        let (id, _) = self.call(Other::CreatePlayerObject.native(), arguments)?;
        let mount = Kind::Player.object(player, id).filter(|_| id != 0)?;
        self.call(AttachCamera.native(), [player, id]);
        Some(mount)
    }

    fn dismount_camera(&mut self, mount: Object, shot: Shot) {
        let Object::Player { player, id } = mount else { return };
        let at = |point| [player].into_iter().chain(cells(point));
        self.call(Other::SetCameraPos.native(), at(shot.eye));
        self.call(Other::SetCameraLookAt.native(), at(shot.aim).chain([CAMERA_CUT]));
        self.call(Other::DestroyPlayerObject.native(), [player, id]);
    }

    fn player_slots(&mut self) -> usize {
        let slots = self.call(Other::GetMaxPlayers.native(), []);
        slots.map_or(MOST_PLAYERS, |(slots, _)| slots.max(0)) as usize
    }

    fn is_connected(&mut self, player: usize) -> bool {
        self.is_true(Verb::IsValid.native(Kind::Camera), [player as Cell])
    }

    fn is_npc(&mut self, player: usize) -> bool {
        self.is_true(Other::IsPlayerNpc.native(), [player as Cell])
    }

    fn has_streamed_in(&mut self, player: usize, object: Object) -> bool {
        let ((kind, _, id), player) = (Kind::of(object), player as Cell);
        let native = Verb::IsStreamedIn.native(kind);
        match kind {
            Kind::Dynamic => self.is_true(native, [player, STREAMER_TYPE_OBJECT, id]),
            _ => self.is_true(native, [id, player]),
        }
    }

    fn player_position(&mut self, player: usize) -> Option<Vec3> {
        let arguments = [player as Cell].into_iter().chain(RESULT_ADDRESSES);
        Some(self.call(Other::GetPlayerPos.native(), arguments)?.1.map(float_of).into())
    }

    fn count_visible(&mut self, player: usize) -> Option<usize> {
        let arguments = [player as Cell, STREAMER_TYPE_OBJECT, true.into()];
        self.call(Other::CountVisibleItems.native(), arguments)?.0.try_into().ok()
    }

    fn list_visible(&mut self, player: usize, ids: &mut [Cell]) -> bool {
        let arguments = [player as Cell, STREAMER_TYPE_OBJECT, 0, ids.len() as Cell];
        ids.is_empty()
            || self.call_with(Other::GetAllVisibleItems.native(), arguments, ids).is_some()
    }

    fn stream_distance(&mut self, id: Cell) -> Option<f32> {
        let arguments = [STREAMER_TYPE_OBJECT, id, E_STREAMER_STREAM_DISTANCE, RESULT_ADDRESSES[0]];
        let (is_found, [distance, ..]) = self.call(Other::GetFloatData.native(), arguments)?;
        (is_found != 0).then(|| float_of(distance))
    }

    fn has_idle_update(&mut self, player: usize) -> Option<bool> {
        Some(self.call(Other::IsToggleIdleUpdate.native(), [player as Cell])?.0 != 0)
    }

    fn set_idle_update(&mut self, player: usize, is_on: bool) {
        self.call(Other::ToggleIdleUpdate.native(), [player as Cell, is_on.into()]);
    }
}
