//! Compares the map with the real ColAndreas, each on a server of its own, on the full-size
//! generated file.

use crate::harness::{RealServer, ServerSetup, script_path};
use glam::{DVec3, Vec3};
use motile_map::{Map, MapObject, generate};
use std::time::Duration;

/// As in the script.
const RAYS: usize = 10_000;
const PASSES: usize = 20;
/// ColAndreas adds the game's water to every map, as this model.
const WATER: i32 = 20_000;

const MILLIMETRE: f64 = 1e-3;
/// Bullet finds a hit on a box or a sphere by iteration, and stops a centimetre or two early. The
/// tests of `motile-map` hold ours to parry's and to geometry.
const BULLET_CONVEX_ERROR: f64 = 0.03;

type Ray = [Vec3; 2];

/// The files that both servers get.
struct Workload {
    files: Vec<(&'static str, Vec<u8>)>,
    rays: [(&'static str, Vec<Ray>); 4],
    objects: Vec<MapObject>,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    model: i32,
    point: DVec3,
    normal: DVec3,
}

impl Workload {
    fn new() -> Self {
        let file = generate::full_size();
        let (bytes, mut random) = (file.to_bytes(), fastrand::Rng::with_seed(1));
        let map = Map::read(&bytes).unwrap();
        let mut offsets = fastrand::Rng::with_seed(2);
        let mut offset = |reach: f32| (Vec3::ZERO.map(|_| offsets.f32()) * 2.0 - 1.0) * reach;
        // Players are where the buildings are.
        let mut places =
            std::iter::repeat_with(|| random.choice(&file.placements[1600..]).unwrap());

        let objects = Vec::from_iter(places.by_ref().take(500).map(|it| MapObject {
            model: it.model.into(),
            position: (Vec3::from(it.position) + 500.0 * Vec3::Z).into(),
            angles: offset(180.0).into(),
        }));
        let mut rays = |make: &dyn Fn(usize, Vec3, Vec3) -> Ray| {
            let eyes = places.by_ref().take(RAYS).enumerate().map(|(index, place)| {
                let Vec3 { x, y, .. } = Vec3::from(place.position) + offset(20.0);
                let ground = map.ground_z(x.into(), y.into(), f64::from(place.position[2]) + 4.0);
                let eye = Vec3::new(x, y, ground.unwrap() as f32 + 1.7);
                make(index, eye, offset(1.0).normalize())
            });
            eyes.collect()
        };
        let level = |direction: Vec3| direction.with_z(0.1 * direction.z).normalize();
        let rays: [(_, Vec<_>); 4] = [
            ("down", rays(&|_, eye, _| [eye.with_z(400.0), eye.with_z(5.0)])),
            ("short", rays(&|_, eye, direction| [eye, eye + 5.0 * direction])),
            ("long", rays(&|_, eye, direction| [eye, eye + 300.0 * level(direction)])),
            (
                "added",
                rays(&|index, _, direction| {
                    let target = objects[index % objects.len()].position.as_vec3() + 0.3;
                    [target + 60.0 * direction, target - 5.0 * direction]
                }),
            ),
        ];

        let cells = |numbers: Vec<f32>| numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        let numbers = |it: &MapObject| {
            let pose = [it.position, it.angles].map(|vector| vector.as_vec3().to_array());
            [it.model as f32].into_iter().chain(pose.into_iter().flatten())
        };
        let mut files = vec![
            ("colandreas/ColAndreas.cadb", bytes),
            ("objects", cells(objects.iter().flat_map(numbers).collect())),
        ];
        for (name, rays) in &rays {
            files.push((name, cells(rays.iter().flatten().flat_map(Vec3::to_array).collect())));
        }
        Self { files, rays, objects }
    }

    fn start(&self, is_peer: bool) -> RealServer {
        let setup = ServerSetup {
            constants: Vec::from_iter(is_peer.then(|| "PEER=1".into())),
            plugins: if is_peer { &["ColAndreas"] } else { &[] },
            scene_files: &self.files,
            ..ServerSetup::default()
        };
        let mut server = RealServer::start(&script_path("colandreas"), setup);
        server.wait_for("started");
        server
    }
}

/// Returns the processor time that the command took.
fn run(server: &mut RealServer, command: &str) -> Duration {
    let before = server.processor_time();
    server.command(command);
    server.wait_for(&format!("finished {command}"));
    server.processor_time() - before
}

fn hits(server: &mut RealServer, rays: &str) -> Vec<Option<Hit>> {
    run(server, rays);
    let start = server.log.len();
    run(server, "hits");
    let lines = server.log.split_off(start);
    let hits = lines.iter().filter_map(|line| line.split_once("hit ")).map(|(_, cells)| {
        let cells = Vec::from_iter(cells.split(' ').map(|cell| cell.parse::<i32>().unwrap()));
        let vector = |at: usize| {
            DVec3::from([0, 1, 2].map(|it| f32::from_bits(cells[at + it] as u32).into()))
        };
        (cells[0] != 0).then(|| Hit { model: cells[0], point: vector(1), normal: vector(4) })
    });
    let hits = Vec::from_iter(hits);
    assert_eq!(hits.len(), RAYS);
    hits
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER and COLANDREAS"]
fn with_colandreas_rays_hit_the_same_points() {
    let workload = Workload::new();
    let mut servers = [false, true].map(|is_peer| workload.start(is_peer));
    for server in &mut servers {
        run(server, "load");
        run(server, "add");
    }
    let mut faces = generate::full_size();
    faces.models.iter_mut().for_each(|model| (model.boxes, model.spheres) = (vec![], vec![]));
    let mut faces = Map::read(&faces.to_bytes()).unwrap();
    workload.objects.iter().for_each(|object| _ = faces.add_object(object));

    println!(
        "\n| Rays | On faces | Within 1 mm | On boxes and spheres | Within 1 mm | Other model |"
    );
    println!("|---|---|---|---|---|---|");
    for (name, rays) in &workload.rays {
        let [ours, theirs] = servers.each_mut().map(|server| hits(server, name));
        let (mut on_faces, mut on_solids, mut disputed) = (Vec::new(), Vec::new(), 0);
        for ((&[from, to], ours), theirs) in rays.iter().zip(ours).zip(theirs) {
            match (ours, theirs) {
                (None, None) | (_, Some(Hit { model: WATER, .. })) => {}
                (Some(ours), Some(theirs)) if ours.model == theirs.model => {
                    let face = faces.cast_ray(from.into(), to.into());
                    let is_face = face.is_some_and(|it| it.point.distance(ours.point) < 5e-4);
                    let off_surface = (theirs.point - ours.point).dot(ours.normal).abs();
                    let allowed = if is_face { MILLIMETRE } else { BULLET_CONVEX_ERROR };
                    assert!(off_surface <= allowed, "{from} to {to}: {ours:?}, {theirs:?}");
                    if is_face { &mut on_faces } else { &mut on_solids }.push([ours, theirs]);
                }
                _ => disputed += 1,
            }
        }
        let is_near = |[a, b]: &&[Hit; 2]| a.point.distance(b.point) <= MILLIMETRE;
        let [near, near_solids] =
            [&on_faces, &on_solids].map(|it| it.iter().filter(is_near).count());
        let (count, solids) = (on_faces.len(), on_solids.len());
        println!("| {name} | {count} | {near} | {solids} | {near_solids} | {disputed} |");

        // Bullet works in `f32`. A ray that grazes a face magnifies that rounding, and one that
        // grazes an edge may take the next face or pass the model.
        let same_normals = on_faces.iter().filter(|[a, b]| a.normal.distance(b.normal) < 0.01);
        assert!(count > RAYS / 4 && solids > 0 && disputed <= RAYS / 2000, "{name}");
        assert!(near.min(same_normals.count()) >= count - count / 500, "{name}");
    }
    servers.into_iter().for_each(|server| _ = server.finish());
}

#[test]
#[ignore = "a measurement: cargo xtask bench colandreas"]
fn print_table() {
    let workload = Workload::new();
    let bare = workload.start(false);
    let (bare_time, bare_kilobytes) = (bare.processor_time(), bare.resident_kilobytes());
    bare.finish();

    let [ours, theirs] = [false, true].map(|is_peer| {
        let mut server = workload.start(is_peer);
        let megabytes = |server: &RealServer| {
            (server.resident_kilobytes() as f64 - bare_kilobytes as f64) * 1.024e-3
        };
        // ColAndreas reads the file when the server starts, and places the buildings in `CA_Init`.
        let call = run(&mut server, "load");
        let whole = if is_peer { server.processor_time() - bare_time } else { call };
        let mut rows = vec![
            ("Load, ms".to_owned(), 1e3 * whole.as_secs_f64()),
            ("`OA_MapLoad` or `CA_Init` alone, ms".into(), 1e3 * call.as_secs_f64()),
            ("Memory after the load, MB".into(), megabytes(&server)),
        ];
        for (name, _) in &workload.rays[..3] {
            run(&mut server, name);
            let mut least = |command| (0..3).map(|_| run(&mut server, command)).min().unwrap();
            let seconds = least("cast").as_secs_f64() - least("loop").as_secs_f64();
            rows.push((format!("A ray, {name}, µs"), 1e6 * seconds / (RAYS * PASSES) as f64));
        }
        rows.push(("Memory after the rays, MB".into(), megabytes(&server)));
        server.finish();
        rows
    });
    println!("\n| | Motile | ColAndreas | Ratio |\n|---|---|---|---|");
    for ((name, ours), (_, theirs)) in ours.into_iter().zip(theirs) {
        println!("| {name} | {ours:.2} | {theirs:.2} | {:.1} |", theirs / ours);
    }
}
