//! Mocks of the natives of the server and of Streamer.

use super::amx::{Cell, NativeFn, RawAmx, cell_ptr};
use super::message::{EntityId, Message};
use super::object::canonical_angles;
use super::player::Player;
use super::state::{ServerState, with_state};
use glam::Vec3;
use motile_timeline::Pose;
use std::{sync::LazyLock, time::Duration};

// The kinds of object.
const GLOBAL: u8 = 0;
const PLAYER: u8 = 1;
const DYNAMIC: u8 = 2;

/// Reads a native's arguments in order.
struct ParamReader {
    amx: *mut RawAmx,
    next: *const Cell,
    end: *const Cell,
}

impl ParamReader {
    unsafe fn new(amx: *mut RawAmx, params: *const Cell) -> Self {
        unsafe { Self { amx, next: params.add(1), end: params.add(1 + *params as usize / 4) } }
    }

    fn cell(&mut self) -> Cell {
        assert!(self.next < self.end, "too few arguments");
        let value = unsafe { *self.next };
        self.next = self.next.wrapping_add(1);
        value
    }

    fn float(&mut self) -> f32 {
        f32::from_bits(self.cell() as u32)
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    /// Reads the player's id if this kind of object has one. Returns a function that makes the full
    /// id from an object's number.
    fn id_constructor(&mut self, kind: u8) -> impl Fn(Cell) -> EntityId + use<> {
        let player = if kind == PLAYER { self.cell() as usize } else { 0 };
        move |number| {
            [EntityId::Global(number), EntityId::Player(player, number), EntityId::Dynamic(number)]
                [kind as usize]
        }
    }

    fn id(&mut self, kind: u8) -> EntityId {
        self.id_constructor(kind)(self.cell())
    }

    /// Skips optional arguments that do not matter to the mock.
    fn skip_rest(&mut self) {
        self.next = self.end;
    }

    /// Writes to the next argument, which is a reference. Returns 1, a native's result for success.
    fn write_float(&mut self, value: f32) -> Cell {
        unsafe { cell_ptr(self.amx, self.cell()).write(value.to_bits() as Cell) };
        1
    }

    fn write_vector(&mut self, vector: Vec3) -> Cell {
        vector.to_array().map(|value| self.write_float(value))[0]
    }
}

/// Defines three variants of a native, in which the constant `KIND` is 0, 1 and 2. Like the real
/// natives, they require the exact number of arguments.
macro_rules! native {
    (|$params:ident, $state:ident| $body:expr) => {{
        unsafe extern "C" fn run<const KIND: u8>(amx: *mut RawAmx, params: *const Cell) -> Cell {
            #[allow(unused_mut)]
            let mut $params = unsafe { ParamReader::new(amx, params) };
            let result = with_state(|$state| $body);
            assert!($params.next == $params.end, "too many arguments");
            result
        }
        [run::<GLOBAL>, run::<PLAYER>, run::<DYNAMIC>] as [NativeFn; 3]
    }};
}

/// Returns the natives for one kind of object. In a name, `{}` becomes nothing, `Player` or
/// `Dynamic`.
fn object_natives(kind: u8) -> impl Iterator<Item = (&'static str, NativeFn)> {
    let natives = [
        (
            "Create{}Object",
            native!(|params, state| {
                let (kind, _model) = (params.id_constructor(KIND), params.cell());
                let pose = Pose::new(params.vector(), params.vector());
                params.skip_rest();
                if KIND == PLAYER && state.player_objects_are_full {
                    0xFFFF
                } else {
                    state.create(kind, pose)
                }
            }),
        ),
        (
            "Set{}ObjectNoCameraCol",
            native!(|params, state| {
                state.recreate(params.id(KIND));
                1
            }),
        ),
        (
            "Attach{}ObjectToVehicle",
            native!(|params, state| {
                let id = params.id(KIND);
                state.object(id).is_attached = params.cell() != 0xFFFF;
                params.skip_rest();
                state.recreate(id);
                1
            }),
        ),
        (
            "Destroy{}Object",
            native!(|params, state| {
                state.destroy(params.id(KIND));
                1
            }),
        ),
        (
            "IsValid{}Object",
            native!(|params, state| state.objects.contains_key(&params.id(KIND)).into()),
        ),
        ("Is{}ObjectMoving", native!(|params, state| state.is_moving(params.id(KIND)).into())),
        (
            "Get{}ObjectPos",
            native!(|params, state| {
                let id = params.id(KIND);
                state.before_pose_read(id);
                params.write_vector(state.object(id).pose.position)
            }),
        ),
        (
            "Get{}ObjectRot",
            native!(|params, state| {
                let id = params.id(KIND);
                state.before_pose_read(id);
                let angles = state.object(id).pose.rotation;
                params.write_vector(if KIND == DYNAMIC { angles } else { canonical_angles(angles) })
            }),
        ),
        (
            "Set{}ObjectPos",
            native!(|params, state| {
                state.set_position(params.id(KIND), params.vector());
                1
            }),
        ),
        (
            "Set{}ObjectRot",
            native!(|params, state| {
                state.set_rotation(params.id(KIND), params.vector());
                1
            }),
        ),
        (
            "Stop{}Object",
            native!(|params, state| {
                state.stop(params.id(KIND));
                1
            }),
        ),
        (
            "Move{}Object",
            native!(|params, state| {
                let (id, position, speed) = (params.id(KIND), params.vector(), params.float());
                state.start_move(id, Pose::new(position, params.vector()), speed);
                1
            }),
        ),
    ];
    let infix = ["", "Player", "Dynamic"][kind as usize];
    natives
        .into_iter()
        .map(move |(name, variants)| (&*name.replace("{}", infix).leak(), variants[kind as usize]))
}

/// Returns the natives for vehicles if `kind` is 0, and for actors if it is 1. In a name, `{}`
/// becomes `Vehicle` or `Actor`.
fn vehicle_and_actor_natives(kind: u8) -> impl Iterator<Item = (&'static str, NativeFn)> {
    fn id(kind: u8, number: Cell) -> EntityId {
        if kind == 0 { EntityId::Vehicle(number) } else { EntityId::Actor(number) }
    }
    let natives = [
        (
            ["Create{}"; 2],
            native!(|params, state| {
                let (_model, position, heading) = (params.cell(), params.vector(), params.float());
                state.create(|number| id(KIND, number), Pose::new(position, Vec3::Z * heading))
            }),
        ),
        (
            ["Destroy{}"; 2],
            native!(|params, state| {
                state.destroy(id(KIND, params.cell()));
                1
            }),
        ),
        (
            ["Get{}Model", "IsValid{}"],
            native!(|params, state| state.objects.contains_key(&id(KIND, params.cell())).into()),
        ),
        (
            ["Is{}StreamedIn"; 2],
            native!(|params, state| {
                let (id, player) = (id(KIND, params.cell()), params.cell() as usize);
                state.players.get(&player).is_some_and(|viewer| viewer.has(id)).into()
            }),
        ),
        (
            ["Get{}Pos"; 2],
            native!(|params, state| {
                let position = state.object(id(KIND, params.cell())).pose.position;
                params.write_vector(position)
            }),
        ),
        (
            ["Get{}ZAngle", "Get{}FacingAngle"],
            native!(|params, state| {
                let heading = state.object(id(KIND, params.cell())).pose.rotation.z;
                params.write_float(heading)
            }),
        ),
        (
            ["Set{}Pos"; 2],
            native!(|params, state| {
                state.set_position(id(KIND, params.cell()), params.vector());
                1
            }),
        ),
        (
            ["Set{}ZAngle", "Set{}FacingAngle"],
            native!(|params, state| {
                state.set_rotation(id(KIND, params.cell()), Vec3::Z * params.float());
                1
            }),
        ),
    ];
    let (kind, infix) = (kind as usize, ["Vehicle", "Actor"][kind as usize]);
    natives
        .into_iter()
        .map(move |(names, variants)| (&*names[kind].replace("{}", infix).leak(), variants[kind]))
}

fn camera_natives() -> [(&'static str, NativeFn); 6] {
    let interpolate = native!(|params, state| {
        let (player, from, to) = (params.cell(), params.vector(), params.vector());
        let (millis, cut) = (params.cell(), params.cell());
        assert!(millis > 0 && cut == 1 && from.is_finite() && to.is_finite());
        let time = Duration::from_millis(millis as u64);
        state.send_to(
            player,
            EntityId::Camera,
            Message::InterpolateCamera { is_position: KIND == 0, from, to, time },
        )
    });
    let look_at = native!(|params, state| {
        let (player, point, cut) = (params.cell(), params.vector(), params.cell());
        assert!(cut == 2 && point.is_finite());
        state.send_to(player, EntityId::Camera, Message::CameraLookAt(point))
    });
    let attach = native!(|params, state| {
        let player = params.cell();
        state.send_to(
            player,
            EntityId::Player(player as usize, params.cell()),
            Message::AttachCamera,
        )
    });
    let set_position = native!(|params, state| state.send_to(
        params.cell(),
        EntityId::Camera,
        Message::CameraPos(params.vector())
    ));
    let set_behind = native!(|params, state| state.send_to(
        params.cell(),
        EntityId::Camera,
        Message::CameraBehind
    ));
    [
        ("InterpolateCameraPos", interpolate[0]),
        ("InterpolateCameraLookAt", interpolate[1]),
        ("SetPlayerCameraPos", set_position[0]),
        ("SetPlayerCameraLookAt", look_at[0]),
        ("AttachCameraToPlayerObject", attach[0]),
        ("SetCameraBehindPlayer", set_behind[0]),
    ]
}

// These lists are built only once, because building them leaks their names.
pub static SERVER_NATIVES: LazyLock<Vec<(&str, NativeFn)>> = LazyLock::new(server_natives);
pub static STREAMER_NATIVES: LazyLock<Vec<(&str, NativeFn)>> = LazyLock::new(streamer_natives);

fn server_natives() -> Vec<(&'static str, NativeFn)> {
    let set_material = native!(|params, state| {
        state.recreate(params.id(GLOBAL));
        params.skip_rest();
        1
    });
    let player_position = native!(|params, state| {
        let position = state.streamer.positions.get(&(params.cell() as usize)).copied();
        params.write_vector(position.unwrap_or_default())
    });
    let player_state = native!(|params, state| {
        if state.players[&(params.cell() as usize)].is_spectating { 9 } else { 1 }
    });
    let vehicle_size = native!(|params, _state| {
        assert_eq!((params.cell(), params.cell()), (1, 1), "the mock's model, and its size");
        params.write_vector(Vec3::new(2.0, 4.0, 1.6))
    });
    let others = [
        ("SetObjectMaterial", set_material[0]),
        ("SetObjectMaterialText", set_material[1]),
        ("GetPlayerPos", player_position[0]),
        ("GetPlayerState", player_state[0]),
        ("GetVehicleModelInfo", vehicle_size[0]),
        ("GetMaxPlayers", native!(|params, _state| 50)[0]),
        (
            "IsPlayerConnected",
            native!(|params, state| state.players.contains_key(&(params.cell() as usize)).into())
                [0],
        ),
        (
            "IsPlayerNPC",
            native!(|params, state| state.players[&(params.cell() as usize)].is_npc.into())[0],
        ),
    ];
    object_natives(GLOBAL)
        .chain(object_natives(PLAYER))
        .chain([0, 1].into_iter().flat_map(vehicle_and_actor_natives))
        .chain(camera_natives())
        .chain(others)
        .collect()
}

fn streamer_natives() -> Vec<(&'static str, NativeFn)> {
    fn visible(state: &ServerState, params: &mut ParamReader) -> Vec<Cell> {
        let (player, kind) = (params.cell() as usize, params.cell());
        let ids =
            state.players.get(&player).filter(|_| kind == 0).into_iter().flat_map(Player::ids);
        ids.filter_map(|id| if let EntityId::Dynamic(number) = id { Some(number) } else { None })
            .collect()
    }
    let is_visible = native!(|params, state| {
        let (player, kind, id) = (params.cell() as usize, params.cell(), params.id(DYNAMIC));
        (kind == 0 && state.players.get(&player).is_some_and(|viewer| viewer.has(id))).into()
    });
    let count = native!(|params, state| {
        let (count, is_server_wide) = (visible(state, &mut params).len(), params.cell());
        assert_eq!(is_server_wide, 1);
        count as Cell
    });
    let list = native!(|params, state| {
        let (ids, address, capacity) = (visible(state, &mut params), params.cell(), params.cell());
        for (index, &id) in (0..capacity).zip(&ids) {
            unsafe { cell_ptr(params.amx, address + 4 * index).write(id) };
        }
        ids.len() as Cell
    });
    let get_float = native!(|params, state| {
        let (kind, id) = (params.cell(), params.id(DYNAMIC));
        // Type 0 is an object. The data are the stream distance, and then X, Y and Z.
        let value = match (kind, params.cell()) {
            (0, 43) => state.streamer.stream_distance(id),
            (0, data @ 49..=51) => state.object(id).pose.position[data as usize - 49],
            other => panic!("no such data: {other:?}"),
        };
        params.write_float(value)
    });
    let set_int = native!(|params, state| {
        let (kind, id, data, _value) =
            (params.cell(), params.id(DYNAMIC), params.cell(), params.cell());
        // These are `STREAMER_TYPE_OBJECT` and `E_STREAMER_MODEL_ID`.
        if (kind, data) == (0, 25) {
            state.stream_in_again(id);
        }
        1
    });
    let destroy_all = native!(|params, state| {
        params.skip_rest();
        let ids = state.objects.keys().copied().filter(|id| matches!(id, EntityId::Dynamic(_)));
        Vec::from_iter(ids).into_iter().for_each(|id| state.destroy(id));
        1
    });
    let stream_out = native!(|params, state| {
        let player = params.cell() as usize;
        params.skip_rest();
        state.update_streaming(player, Vec3::INFINITY);
        1
    });
    let toggle = native!(|params, state| {
        let (player, idle) = (params.cell() as usize, &mut state.streamer.idle_update_players);
        if params.cell() != 0 {
            idle.insert(player)
        } else {
            idle.remove(&player)
        };
        1
    });
    let is_on = native!(|params, state| state
        .streamer
        .idle_update_players
        .contains(&(params.cell() as usize))
        .into());
    let others = [
        ("Streamer_IsItemVisible", is_visible[0]),
        ("Streamer_CountVisibleItems", count[0]),
        ("Streamer_GetAllVisibleItems", list[0]),
        ("Streamer_GetFloatData", get_float[0]),
        ("Streamer_SetIntData", set_int[0]),
        ("Streamer_DestroyAllItems", destroy_all[0]),
        ("Streamer_DestroyAllVisibleItems", stream_out[0]),
        ("DestroyAllDynamicObjects", destroy_all[1]),
        ("Streamer_ToggleIdleUpdate", toggle[0]),
        ("Streamer_IsToggleIdleUpdate", is_on[0]),
    ];
    object_natives(DYNAMIC).chain(others).collect()
}
