//! How the time and memory of a whole `motile run` grow with the scene, reading and writing included.

use crate::build_folder;
use anyhow::{Result, ensure};
use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};
use std::{fs::File, path::Path};
use wait4::Wait4;
use xshell::{Shell, cmd};

/// The objects along each axis: 10,000, 100,000 and 1,000,000 in all.
const SIZES: [Size; 3] = [[25, 20, 20], [50, 50, 40], [100, 100, 100]];
/// The least time of this many runs counts. More would make the largest scenes take too long.
const RUNS: [usize; 3] = [9, 5, 2];
/// Three frames, and 20 steps unless a scene says otherwise.
const ARGS: [&str; 6] = ["--time", "20ms", "--fps", "100", "--threads", "1"];
const FALLING: &str = "global { dt { 1ms } gravity { 0 0 -9.81 } }";
const SWING: &str = "animation { id { swing }
    transform { by { 1 2 3 10 20 30 } time { 1s } ease { out_cubic } } }";

type Size = [usize; 3];
type WriteScene = fn(&mut dyn Write, Size) -> io::Result<()>;

const SCENES: &[(&str, WriteScene)] = &[
    ("Springs, written", |out, size| springs(out, size, false)),
    ("Springs, written, no two alike", |out, size| springs(out, size, true)),
    ("Springs, a `cloth`", cloth),
    ("Pile of spheres, written", pile),
    ("Spheres, a `cloud`", |out, size| {
        cloud(out, size, FALLING, "speed { 1 } objects { radius { 0.33 } k { 1000 } damp { 1 } }")
    }),
    ("Far gravity, a `cloud`", |out, size| {
        // At rest, or the closest pair would set the step, and so each size take a different number.
        cloud(out, size, "global { dt { 20ms } }", "objects { gsource { true } }")
    }),
    ("Timelines, written", timelines),
    ("Timelines, a `cloud`", |out, size| cloud(out, size, SWING, "objects { play { swing } }")),
];

pub fn measure(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo build --release --locked -p motile --no-default-features").run()?;
    let motile = build_folder(shell).join("release/motile");
    let folder = shell.create_temp_dir()?;
    let path = folder.path().join("large.scene");

    println!("| Scene | 10,000 | 100,000 | 1,000,000 | Time grows | Memory grows |");
    println!("|---|---|---|---|---|---|");
    for (name, write) in SCENES {
        let mut costs = Vec::new();
        for (size, runs) in SIZES.into_iter().zip(RUNS) {
            let mut file = BufWriter::new(File::create(&path)?);
            write(&mut file, size)?;
            file.flush()?;
            let runs = (0..runs).map(|_| run(&motile, &path)).collect::<Result<Vec<_>>>()?;
            costs.extend(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)));
        }
        let cell = |it: &Cost| format!("{:.3} s, {:.0} MB", it.seconds, it.megabytes);
        let growth = |of: fn(&Cost) -> f64| {
            let factors = costs.windows(2).map(|it| format!("{:.1}", of(&it[1]) / of(&it[0])));
            Vec::from_iter(factors).join(", ")
        };
        let cells = Vec::from_iter(costs.iter().map(cell)).join(" | ");
        let (time, memory) = (growth(|it| it.seconds), growth(|it| it.megabytes));
        println!("| {name} | {cells} | {time} | {memory} |");
    }
    Ok(())
}

/// Processor time, the system's included, and peak resident memory.
struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn run(motile: &Path, scene: &Path) -> Result<Cost> {
    let mut command = Command::new(motile);
    command.arg("run").arg(scene).args(ARGS).stdout(File::create(scene.with_extension("csv"))?);
    let used = command.stdin(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "motile run failed: {}", used.status);
    let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
}

fn count(size: Size) -> usize {
    size.iter().product()
}

/// A grid of 1 m.
fn position(index: usize, [across, along, _]: Size) -> String {
    let [x, y, z] = [index % across, index / across % along, index / across / along];
    format!("position {{ {x} {y} {z}.5 }}")
}

/// From 0 to 1, with no two the same.
fn scatter(index: usize) -> f64 {
    (index as f64 * 0.618_033_988_749_895).fract()
}

/// Three connections for each object: to its neighbours, and round the edges.
fn springs(out: &mut dyn Write, size: Size, is_varied: bool) -> io::Result<()> {
    writeln!(out, "{FALLING}")?;
    for index in 0..count(size) {
        let mass = 1.0 + if is_varied { scatter(index) } else { 0.0 };
        let (position, speed) = (position(index, size), scatter(index));
        let motion = format!("{position} velocity {{ {speed:.4} 0 0 }}");
        writeln!(out, "object {{ id {{ p{index} }} {motion} mass {{ {mass:.7} }} }}")?;
    }
    for number in 0..3 * count(size) {
        let a = number / 3;
        let b = (a + [1, size[0], size[0] * size[1]][number % 3]) % count(size);
        let own = if is_varied {
            format!("id {{ c{number} }} k {{ {:.5} }}", 500.0 + 100.0 * scatter(number))
        } else {
            "k { 500 }".into()
        };
        writeln!(out, "connection {{ connect {{ p{a} p{b} }} {own} damp {{ 1 }} }}")?;
    }
    Ok(())
}

/// Four connections for each object.
fn cloth(out: &mut dyn Write, size: Size) -> io::Result<()> {
    let (across, along) = (10 * size[0], count(size) / (10 * size[0]));
    writeln!(
        out,
        "{FALLING} cloth {{ size {{ {across} {along} }} count {{ {across} {along} }}
            connections {{ k {{ 500 }} damp {{ 1 }} }} pin {{ 1 all }} }}"
    )
}

/// Each sphere presses on its six neighbours.
fn pile(out: &mut dyn Write, size: Size) -> io::Result<()> {
    writeln!(out, "{FALLING} plane {{ k {{ 1000 }} damp {{ 1 }} }}")?;
    writeln!(
        out,
        "template object {{ id {{ ball }} radius {{ 0.501 }} k {{ 1000 }} damp {{ 1 }} }}"
    )?;
    (0..count(size)).try_for_each(|index| {
        let (position, speed) = (position(index, size), 0.01 * scatter(index));
        writeln!(out, "object {{ template {{ ball }} {position} velocity {{ {speed:.6} 0 0 }} }}")
    })
}

/// One object in each cubic metre.
fn cloud(out: &mut dyn Write, size: Size, setting: &str, rest: &str) -> io::Result<()> {
    let (count, radius) = (count(size), (count(size) as f64 * 0.75 / std::f64::consts::PI).cbrt());
    writeln!(out, "{setting} cloud {{ count {{ {count} }} radius {{ {radius} }} {rest} }}")
}

fn timelines(out: &mut dyn Write, size: Size) -> io::Result<()> {
    writeln!(out, "{SWING}")?;
    (0..count(size)).try_for_each(|index| {
        let (position, speed) = (position(index, size), 1.0 + scatter(index));
        writeln!(out, "object {{ {position} play {{ swing }} speed {{ {speed:.7} }} }}")
    })
}
