//! A randomised stress test, which calls any native with any arguments, also from callbacks. A byte
//! string makes all its choices, so the seeded test and the fuzzer share this code.
//!
//! The mock server checks every call that it gets from the plugin, and that the plugin has not
//! panicked.

use crate::mock::{
    Cell, EntityId, INCLUDE, MockScript, MockServer, ServerState, TICK, plugin_natives, with_state,
};
use std::{cell::RefCell, collections::HashSet, rc::Rc, sync::LazyLock};

/// How the include marks each kind of handle: by a Pawn tag, or by the parameter's name.
const TAGS: [&str; 8] =
    ["Animator:", "Animation:", "World:", "Body:", "Link:", "easing", "Joint:", "MapObject:"];
const FLOATS: [f32; 16] = [
    0.0,
    0.0,
    1.0,
    1.0,
    0.3,
    2.0,
    -3.5,
    90.0,
    180.0,
    2500.0,
    1e-9,
    1e-40,
    1e6,
    -1e30,
    1e30,
    f32::NAN,
];
const INTEGERS: [Cell; 16] =
    [0, 0, 1, 1, 1, 2, 2, 3, 7, 33, 100, 300, 1000, -1, Cell::MAX, Cell::MIN];
/// The parameters for which 0, or a number up to 1, is what makes a call succeed.
const UNIT_OR_ZERO: [&str; 2] = ["bounce", "mass"];
const NAMES: [&str; 4] = ["a", "b", "%s%n", ""];
/// Calls that depend on each other, and that would seldom be chosen in this order by chance.
const CALL_SEQUENCES: [&str; 10] = [
    "WorldCreate WorldAddPlane WorldAddBall WorldAddBox Create TieToBody WorldStart WorldBlast BodyPushAt",
    "WorldCreate WorldAddBox WorldAddBall WorldAddHinge WorldStart JointSetMotor WorldAddSlider JointStopMotor",
    "WorldCreate WorldAddBall WorldAddPlayer WorldAddVehicle WorldAddBox Create BodyFollow MoveBy Play WorldStart",
    "WorldCreate WorldAddBody WorldAddBody WorldAddSpring Create TieToLink WorldStart",
    "WorldCreate WorldAddPlane WorldAddBody WorldAddBody WorldAddRope Create TieToBody WorldStart",
    "CreateGroup Create Attach Hinge SetLoop Play",
    "CreateGroup MoveBy SetLoop Play Create Attach MoveBy Play",
    "Create MovePath Together RotateBy SetCarryOn SetLoop Play",
    "Create MovePath SetLoop Create Trail Play Create Trail MoveBy",
    "Create MoveBy Event Hinge SetEaseBack SetPingPong PlayForward PlayBackward",
];
/// Without this limit, the fuzzer would spend its time on loops with a million callbacks.
const MAX_CALLBACKS: usize = 2000;

pub struct NativeSignature {
    pub name: &'static str,
    pub parameters: Vec<&'static str>,
    /// The kind of handle that it returns, as an index into `TAGS`.
    result_tag: Option<usize>,
}

pub static NATIVES: LazyLock<Vec<NativeSignature>> = LazyLock::new(|| {
    let lines = INCLUDE.lines();
    let declarations = lines.filter_map(|line| line.strip_prefix("native "));
    let natives = declarations.zip(plugin_natives()).map(|(line, name)| {
        let list = line.split(['(', ')']).nth(1).unwrap();
        // A list of tags in braces also contains commas, which do not separate parameters.
        let is_parameter =
            |part: &&str| !part.is_empty() && (part.contains(':') || !list.contains('{'));
        let parameters = list.split(", ").filter(is_parameter).collect();
        let result_tag = TAGS.iter().position(|tag| line.starts_with(tag));
        NativeSignature {
            name,
            parameters,
            result_tag: if name.starts_with("OA_Ease") { Some(5) } else { result_tag },
        }
    });
    natives.collect()
});

#[derive(Default)]
struct CallGenerator {
    choices: std::vec::IntoIter<u8>,
    /// The handles that natives have returned, for each of the `TAGS`.
    handles: [Vec<Cell>; TAGS.len()],
    /// How often each native has succeeded.
    successes: Vec<u32>,
    callback_count: usize,
    /// Within one of the `CALL_SEQUENCES`, most floats are positive, so that more calls succeed.
    is_in_sequence: bool,
}

impl CallGenerator {
    fn byte(&mut self) -> usize {
        self.choices.next().unwrap_or(0).into()
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.byte() % from.len()]
    }

    fn any_cell(&mut self) -> Cell {
        Cell::from_le_bytes([(); 4].map(|()| self.byte() as u8))
    }

    fn float(&mut self) -> Cell {
        match self.byte() {
            0..40 => self.pick(&FLOATS),
            40..100 => self.pick(&FLOATS[..6]),
            byte if self.is_in_sequence => byte as f32 / 64.0,
            byte => (byte as f32 - 140.0) / 16.0,
        }
        .to_bits() as Cell
    }

    /// Usually picks one of the three newest handles, so that calls act on the same things.
    fn handle(&mut self, tag: usize) -> Cell {
        let (byte, handles) = (self.byte(), &self.handles[tag]);
        let age = byte % if byte < 200 { 3 } else { 40 };
        handles.iter().rev().cycle().nth(age).copied().unwrap_or(1)
    }

    /// Generates an argument for a parameter. An array is stored at `address`, which no other
    /// parameter uses.
    fn argument(&mut self, script: &MockScript, parameter: &str, address: Cell) -> Cell {
        let name = parameter.split(" = ").next().unwrap();
        if self.byte() == 255 {
            self.any_cell()
        } else if name.ends_with("[][3]") {
            // A two-dimensional array starts with a table, in which each entry holds the offset
            // from itself to its row.
            let table = (0..4).map(|row| 16 + 8 * row);
            script.store_at(address, &Vec::from_iter(table.chain((0..12).map(|_| self.float()))))
        } else if name.ends_with("animators[]") {
            script.store_at(address, &[(); 4].map(|()| self.handle(0)))
        } else if name.ends_with("[]") {
            let text = self.pick(&NAMES).bytes().map(Cell::from);
            script.store_at(address, &Vec::from_iter(text.chain([0])))
        } else if name.starts_with('&') {
            address
        } else if UNIT_OR_ZERO.iter().any(|it| name.ends_with(it)) && self.byte() < 200 {
            self.pick(&FLOATS[..5]).to_bits() as Cell
        } else if name.contains(":min") && self.byte() < 200 {
            self.float() | Cell::MIN
        } else if name.starts_with("Float:") {
            self.float()
        } else if name == "easing" && self.byte() < 200 {
            self.byte() as Cell % 35
        } else if name == "ms" && self.byte() < 30 {
            // This is what the include's `OA_SPEED` does.
            self.float() | Cell::MIN
        } else if let Some(tag) = TAGS.iter().position(|tag| name.starts_with(tag)) {
            self.handle(tag)
        } else if name.ends_with("id") {
            self.byte() as Cell % 3
        } else {
            self.pick(&INTEGERS)
        }
    }

    fn call_random_native(&mut self, script: &MockScript) {
        let index = self.byte() % NATIVES.len();
        self.call_native(script, index);
    }

    fn run_call_sequence(&mut self, script: &MockScript) {
        self.is_in_sequence = true;
        for name in self.pick(&CALL_SEQUENCES).split(' ') {
            self.call_native(
                script,
                NATIVES.iter().position(|native| &native.name[3..] == name).unwrap(),
            );
        }
        self.is_in_sequence = false;
    }

    fn call_native(&mut self, script: &MockScript, index: usize) {
        let NativeSignature { name, parameters, result_tag } = &NATIVES[index];
        let addressed = parameters.iter().zip((0..).step_by(128));
        let arguments = Vec::from_iter(
            addressed.map(|(parameter, address)| self.argument(script, parameter, address)),
        );
        let result = script.call(name, &arguments);
        if script.call("OA_GetLastError", &[]) == 0 {
            self.successes[index] += 1;
            if let Some(tag) = *result_tag {
                self.handles[tag].push(result);
            }
        }
    }

    /// A world in slow motion uses its whole budget in every tick, which would take most of the time.
    fn pause_slow_worlds(&self, script: &MockScript) {
        for &world in &self.handles[2] {
            let pace = f32::from_bits(script.call("OA_WorldGetPace", &[world]) as u32);
            if pace > 0.0 && pace < 1.0 {
                script.call("OA_WorldPause", &[world]);
            }
        }
    }

    fn create_or_destroy_entity(&mut self, script: &MockScript) {
        let kinds = [("Object", 6), ("DynamicObject", 6), ("Vehicle", 4), ("Actor", 4)];
        let (kind, count) = self.pick(&kinds);
        if self.byte() < 180 {
            let pose = (0..count).map(|_| self.pick(&FLOATS[..10]).to_bits() as Cell);
            script.call(&format!("Create{kind}"), &Vec::from_iter([980].into_iter().chain(pose)));
        } else {
            script.call(&format!("Destroy{kind}"), &[self.byte() as Cell % 3]);
        }
    }
}

fn change_players(choice: usize) {
    with_state(|state| match (choice % 4, state.players.contains_key(&0)) {
        (0, _) => state.disconnect(0),
        (1, true) => _ = state.create(|number| EntityId::Player(0, number), Default::default()),
        (2, true) if state.objects.contains_key(&EntityId::Dynamic(1)) => {
            state.stream_in(0, EntityId::Dynamic(1))
        }
        _ if state.players.len() < 3 => _ = ServerState::connect(state),
        _ => {}
    });
}

/// Asserts that an animator has no callback between its finish or stop and its next start.
fn assert_no_callback_while_idle(idle: &mut HashSet<Cell>, callback: &str, animator: Cell) {
    match callback {
        "OnOAHit" | "OnOARest" | "OnOABreak" | "OnOAJointBreak" => {}
        "OnOAStart" => _ = idle.remove(&animator),
        _ => assert!(!idle.contains(&animator), "{callback} for an idle animator"),
    }
    if matches!(callback, "OnOAFinish" | "OnOAStop") {
        idle.insert(animator);
    }
}

/// Runs the test on a new server. Returns how often each of the [`NATIVES`] succeeded.
pub fn run(choices: &[u8]) -> Vec<u32> {
    let (choices, successes) = (Vec::from(choices).into_iter(), vec![0; NATIVES.len()]);
    let generator =
        Rc::new(RefCell::new(CallGenerator { choices, successes, ..CallGenerator::default() }));
    let server = MockServer::empty();
    let load = || {
        let (script, generator) = (server.load_script(), generator.clone());
        let idle = RefCell::default();
        script.on_callback(move |script, callback| {
            assert_no_callback_while_idle(&mut idle.borrow_mut(), callback.name, callback.handle);
            let generator = &mut *generator.borrow_mut();
            generator.callback_count += 1;
            if generator.callback_count < MAX_CALLBACKS && generator.byte() > 128 {
                generator.call_random_native(script);
            }
        });
        script
    };
    let mut scripts = [load(), load()];
    while generator.borrow().choices.len() > 0 && generator.borrow().callback_count < MAX_CALLBACKS
    {
        let [action, detail] = [(); 2].map(|()| generator.borrow_mut().byte());
        let script = &mut scripts[usize::from(detail >= 224)];
        match action {
            0..8 => generator.borrow_mut().create_or_destroy_entity(script),
            8..12 => change_players(detail),
            12 if detail >= 216 => {
                server.unload(script);
                *script = load();
            }
            12..36 => (0..=detail % 4).for_each(|_| server.tick(TICK)),
            36..40 => {
                server.tick(TICK * detail as u32);
                generator.borrow().pause_slow_worlds(script);
            }
            40..44 => generator.borrow_mut().run_call_sequence(script),
            _ => generator.borrow_mut().call_random_native(script),
        }
        scripts.iter().for_each(|script| _ = script.callbacks.take());
    }
    generator.take().successes
}
