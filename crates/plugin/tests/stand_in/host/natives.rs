//! The natives of the server and of Streamer.

use super::Cell;
use super::amx::{Amx, NativeFn, cell};
use super::client::{Glide, Id};
use super::world::{respelled, world};
use glam::Vec3;
use motile_timeline::Pose;
use std::sync::LazyLock;

const GLOBAL: u8 = 0;
const PLAYER: u8 = 1;
const DYNAMIC: u8 = 2;

struct Params {
    amx: *mut Amx,
    next: *const Cell,
    end: *const Cell,
}

impl Params {
    unsafe fn new(amx: *mut Amx, params: *const Cell) -> Self {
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

    fn kind(&mut self, kind: u8) -> impl Fn(Cell) -> Id + use<> {
        let player = if kind == PLAYER { self.cell() as usize } else { 0 };
        move |number| {
            [Id::Global(number), Id::Player(player, number), Id::Dynamic(number)][kind as usize]
        }
    }

    fn id(&mut self, kind: u8) -> Id {
        self.kind(kind)(self.cell())
    }

    fn give(&mut self, vector: Vec3) -> Cell {
        for value in vector.to_array() {
            unsafe { cell(self.amx, self.cell()).write(value.to_bits() as Cell) };
        }
        1
    }
}

/// A native that, like the real ones, insists on its exact number of arguments.
macro_rules! native {
    (|$params:ident, $world:ident| $body:expr) => {{
        unsafe extern "C" fn run<const KIND: u8>(amx: *mut Amx, params: *const Cell) -> Cell {
            #[allow(unused_mut)]
            let mut $params = unsafe { Params::new(amx, params) };
            let result = world(|$world| $body);
            assert!($params.next == $params.end, "too many arguments");
            result
        }
        [run::<GLOBAL>, run::<PLAYER>, run::<DYNAMIC>] as [NativeFn; 3]
    }};
}

/// `{}` is nothing, `Player` or `Dynamic`.
fn for_objects(kind: u8) -> impl Iterator<Item = (&'static str, NativeFn)> {
    let natives = [
        (
            "Create{}Object",
            native!(|p, w| {
                let (kind, _model) = (p.kind(KIND), p.cell());
                w.create(kind, Pose::new(p.vector(), p.vector()))
            }),
        ),
        (
            "Destroy{}Object",
            native!(|p, w| {
                w.destroy(p.id(KIND));
                1
            }),
        ),
        ("IsValid{}Object", native!(|p, w| w.objects.contains_key(&p.id(KIND)).into())),
        ("Is{}ObjectMoving", native!(|p, w| w.object(p.id(KIND)).is_moving().into())),
        (
            "Get{}ObjectPos",
            native!(|p, w| {
                let id = p.id(KIND);
                if KIND == DYNAMIC && w.object(id).is_moving() {
                    w.refresh_streamer();
                }
                p.give(w.object(id).pose.position)
            }),
        ),
        (
            "Get{}ObjectRot",
            native!(|p, w| {
                let angles = w.object(p.id(KIND)).pose.rotation;
                p.give(if KIND == DYNAMIC { angles } else { respelled(angles) })
            }),
        ),
        (
            "Set{}ObjectPos",
            native!(|p, w| {
                w.set_position(p.id(KIND), p.vector());
                1
            }),
        ),
        (
            "Set{}ObjectRot",
            native!(|p, w| {
                w.set_rotation(p.id(KIND), p.vector());
                1
            }),
        ),
        (
            "Stop{}Object",
            native!(|p, w| {
                w.stop(p.id(KIND));
                1
            }),
        ),
        (
            "Move{}Object",
            native!(|p, w| {
                let (id, position, speed) = (p.id(KIND), p.vector(), p.float());
                w.start_move(id, Pose::new(position, p.vector()), speed);
                1
            }),
        ),
    ];
    let word = ["", "Player", "Dynamic"][kind as usize];
    natives
        .into_iter()
        .map(move |(name, all)| (&*name.replace("{}", word).leak(), all[kind as usize]))
}

/// `{}` is `Vehicle` or `Actor`, which take the places of the first two kinds.
fn for_teleported(kind: u8) -> impl Iterator<Item = (&'static str, NativeFn)> {
    fn id(kind: u8, number: Cell) -> Id {
        if kind == 0 { Id::Vehicle(number) } else { Id::Actor(number) }
    }
    let natives = [
        (
            ["Create{}"; 2],
            native!(|p, w| {
                let (_model, position, heading) = (p.cell(), p.vector(), p.float());
                w.create(|number| id(KIND, number), Pose::new(position, Vec3::Z * heading))
            }),
        ),
        (
            ["Destroy{}"; 2],
            native!(|p, w| {
                w.destroy(id(KIND, p.cell()));
                1
            }),
        ),
        (
            ["Get{}Model", "IsValid{}"],
            native!(|p, w| w.objects.contains_key(&id(KIND, p.cell())).into()),
        ),
        (
            ["Is{}StreamedIn"; 2],
            native!(|p, w| {
                let (id, player) = (id(KIND, p.cell()), p.cell() as usize);
                w.players.get(&player).is_some_and(|client| client.has(id)).into()
            }),
        ),
        (
            ["Get{}Pos"; 2],
            native!(|p, w| {
                let position = w.object(id(KIND, p.cell())).pose.position;
                p.give(position)
            }),
        ),
        (
            ["Get{}ZAngle", "Get{}FacingAngle"],
            native!(|p, w| {
                let heading = w.object(id(KIND, p.cell())).pose.rotation.z;
                unsafe { cell(p.amx, p.cell()).write(heading.to_bits() as Cell) };
                1
            }),
        ),
        (
            ["Set{}Pos"; 2],
            native!(|p, w| {
                w.set_position(id(KIND, p.cell()), p.vector());
                1
            }),
        ),
        (
            ["Set{}ZAngle", "Set{}FacingAngle"],
            native!(|p, w| {
                w.set_rotation(id(KIND, p.cell()), Vec3::Z * p.float());
                1
            }),
        ),
    ];
    let (kind, word) = (kind as usize, ["Vehicle", "Actor"][kind as usize]);
    natives
        .into_iter()
        .map(move |(names, all)| (&*names[kind].replace("{}", word).leak(), all[kind]))
}

fn for_cameras() -> [(&'static str, NativeFn); 3] {
    let glide = native!(|p, w| {
        let (client, from, to) =
            (w.players.get_mut(&(p.cell() as usize)).unwrap(), p.vector(), p.vector());
        let (millis, cut) = (p.cell(), p.cell());
        assert!(millis > 0 && cut == 1 && from.is_finite() && to.is_finite());
        client.camera[KIND as usize] =
            Some(Glide { from, to, start: w.now, time: super::ms(millis as u64) });
        client.camera_messages += 1;
        1
    });
    let give_back = native!(|p, w| {
        w.players.get_mut(&(p.cell() as usize)).unwrap().camera = [None; 2];
        1
    });
    [
        ("InterpolateCameraPos", glide[0]),
        ("InterpolateCameraLookAt", glide[1]),
        ("SetCameraBehindPlayer", give_back[0]),
    ]
}

/// Made once, since their names are leaked.
pub static SERVER: LazyLock<Vec<(&str, NativeFn)>> = LazyLock::new(server);
pub static STREAMER: LazyLock<Vec<(&str, NativeFn)>> = LazyLock::new(streamer);

fn server() -> Vec<(&'static str, NativeFn)> {
    let others = [
        ("GetMaxPlayers", native!(|p, _w| 50)[0]),
        (
            "IsPlayerConnected",
            native!(|p, w| w.players.contains_key(&(p.cell() as usize)).into())[0],
        ),
        ("IsPlayerNPC", native!(|p, w| w.players[&(p.cell() as usize)].is_npc.into())[0]),
    ];
    for_objects(GLOBAL)
        .chain(for_objects(PLAYER))
        .chain([0, 1].into_iter().flat_map(for_teleported))
        .chain(for_cameras())
        .chain(others)
        .collect()
}

fn streamer() -> Vec<(&'static str, NativeFn)> {
    let is_visible = native!(|p, w| {
        let (player, kind, id) = (p.cell() as usize, p.cell(), p.id(DYNAMIC));
        (kind == 0 && w.players.get(&player).is_some_and(|client| client.has(id))).into()
    });
    for_objects(DYNAMIC).chain([("Streamer_IsItemVisible", is_visible[0])]).collect()
}
