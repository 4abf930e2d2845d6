//! A benchmark of live worlds on a generated map of full size. It prints tables, and asserts no time
//! limit.
//!
//! While the plugin runs, its clock counts this thread's processor time. So worlds get the budget
//! that they would have on an idle machine, however busy this one is.

#![cfg(target_os = "linux")]

use crate::hooks::with_processor_clock;
use crate::mock::{Cell, MockScript, MockServer, ServerState, TICK, with_state};
use crate::support::*;
use glam::Vec3;
use motile_map::generate::full_size;
use std::{rc::Rc, time::Duration};

const RAYS: usize = 100_000;
/// These are 20 s.
const TICKS: usize = 4000;
/// Each moving body is kicked again after this many ticks.
const TICKS_PER_KICK: usize = 600;

struct Bench {
    server: MockServer,
    script: Rc<MockScript>,
    random: fastrand::Rng,
}

impl Bench {
    /// Runs `natives` and then a tick, and returns the time that both took.
    fn tick(&mut self, natives: impl FnOnce(&mut Self)) -> Duration {
        with_state(ServerState::tick);
        let spent = with_processor_clock(|| {
            natives(self);
            self.server.tick_plugin();
        });
        self.server.advance_clock(spent.max(TICK));
        self.script.callbacks.take();
        spent
    }

    fn new_world(&self) -> Cell {
        let world = ok!(self.script, OA_WorldCreate(9.81, 0.0));
        ok!(self.script, OA_WorldUseMap(world, 1));
        ok!(self.script, OA_WorldStart(world));
        world
    }

    /// A random point on the highest surface of a square in the middle of the map.
    fn ground(&mut self, width: f32) -> Vec3 {
        let [x, y] = [(); 2].map(|()| (self.random.f32() - 0.5) * width);
        ok!(self.script, OA_GroundZ(x, y, 500.0, 0));
        Vec3::new(x, y, f32::from_bits(self.script.load(0) as u32))
    }

    fn kick(&mut self, body: Cell) {
        let (sin, cos) = (self.random.f32() * std::f32::consts::TAU).sin_cos();
        set_velocity(&self.script, body, [8.0 * cos, 8.0 * sin, 5.0]);
    }

    /// Keeps `moving` bodies on the go among `resting` crates, and prints a row.
    fn run_world(
        &mut self,
        name: &str,
        [moving, resting]: [usize; 2],
        is_round: bool,
        is_shown: bool,
    ) {
        let (world, script) = (self.new_world(), self.script.clone());
        let crates = Vec::from_iter(
            (0..resting).map(|_| add_crate(&script, world, self.ground(1000.0) + Vec3::Z)),
        );
        let bodies = Vec::from_iter((0..moving).map(|_| match is_round {
            true => add_ball(&script, world, self.ground(1000.0) + Vec3::Z),
            false => add_crate(&script, world, self.ground(1000.0) + Vec3::Z),
        }));
        if is_shown {
            crates.iter().chain(&bodies).for_each(|&body| _ = show(&script, body, true));
        }
        (0..6000).for_each(|_| _ = self.tick(|_| ()));
        let at_rest = crates.iter().filter(|&&body| call!(script, OA_BodyIsResting(body)) == 1);
        assert!(at_rest.count() * 100 >= resting * 95);

        let (mut times, mut paces) = (Vec::new(), Vec::new());
        take_message_count();
        for tick in 0..TICKS {
            let due =
                bodies.iter().skip(tick % TICKS_PER_KICK / 6).take(usize::from(tick % 6 == 0));
            times.push(self.tick(|bench| due.for_each(|&body| bench.kick(body))));
            paces.push(get_pace(&script, world));
        }
        let pace = paces.iter().sum::<f32>() / TICKS as f32;
        let mean = times.iter().sum::<Duration>() / TICKS as u32;
        let (longest, messages) = (times.into_iter().max().unwrap(), take_message_count() / 20);
        println!(
            "| {name} | {pace:.2} | {} | {} | {messages} |",
            mean.as_micros(),
            longest.as_micros()
        );
        ok!(script, OA_WorldDestroy(world));
    }

    /// Adds crates at one point, and prints a row for the 10 s that follow.
    fn run_heap(&mut self, count: usize) {
        let (world, spot) = (self.new_world(), self.ground(100.0) + Vec3::Z);
        let adding = with_processor_clock(|| {
            (0..count).for_each(|_| _ = add_crate(&self.script, world, spot))
        });
        self.server.advance_clock(adding);
        let times = Vec::from_iter((0..2000).map(|_| self.tick(|_| ())));
        let (mean, longest) = (times.iter().sum::<Duration>() / 2000, times.iter().max().unwrap());
        let pace = get_pace(&self.script, world);
        println!(
            "| {count} crates added at one point, in {adding:.1?} | {pace:.2} | {} | {} | |",
            mean.as_micros(),
            longest.as_micros()
        );
        ok!(self.script, OA_WorldDestroy(world));
    }
}

fn resident_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1000.0
}

#[test]
#[ignore = "a measurement: cargo xtask bench worlds"]
fn print_tables() {
    let map = full_size();
    let _folder = use_map_file(&map);
    let (server, script) = MockServer::start();
    server.add_established_player();
    let mut bench = Bench { server, script, random: fastrand::Rng::with_seed(1) };

    let before = resident_megabytes();
    let loading = bench.tick(|bench| _ = ok!(bench.script, OA_MapLoad(MAP_FILE)));
    println!("OA_MapLoad: {loading:.1?}, {:.0} MB", resident_megabytes() - before);
    let rays = Vec::from_iter((0..RAYS).map(|_| {
        let from = bench.ground(5000.0) + Vec3::Z * 1.5;
        let to =
            from + Vec3::new(bench.random.f32() - 0.5, bench.random.f32() - 0.5, -0.02) * 200.0;
        [float_cells(&from.to_array()), float_cells(&to.to_array()), vec![0; 7]].concat()
    }));
    let casting =
        bench.tick(|bench| rays.iter().for_each(|ray| _ = bench.script.call("OA_RayCast", ray)));
    println!("OA_RayCast, with the mock's own call: {:.1?}\n", casting / RAYS as u32);

    println!("| World | Pace | Mean, µs a tick | Longest tick, µs | Messages a second |");
    println!("|---|---|---|---|---|");
    bench.run_world("2,000 resting crates, shown", [0, 2000], false, true);
    bench.run_world("The same and 100 moving balls, none shown", [100, 2000], true, false);
    bench.run_world("The same, all shown", [100, 2000], true, true);
    bench.run_world("2,000 resting and 100 moving crates, none shown", [100, 2000], false, false);
    bench.run_world("The same, all shown", [100, 2000], false, true);
    bench.run_heap(256);
    bench.run_heap(4096);
}
