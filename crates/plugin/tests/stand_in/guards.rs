//! No script can crash the server.

use crate::host::{Cell, Script, Server, TICK, World, world};
use crate::natives::{INVALID_HANDLE, INVALID_PARAMETER, MAX_CAPACITY, blank, refused, riser};
use crate::rig::create;
use motile_timeline::Pose;
use std::cell::RefCell;

const DATA_END: Cell = 8192;

fn arity(name: &str) -> usize {
    let include = include_str!("../../../../pawn/object_animator.inc");
    let is_its_line =
        |line: &&str| line.contains(&format!("{name}(")) || line.ends_with(&format!("= {name};"));
    let line =
        include.lines().filter(|line| line.starts_with("native ")).find(is_its_line).unwrap();
    if line.contains("()") { 0 } else { 1 + line.matches(',').count() }
}

#[test]
fn a_wrong_argument_count_is_refused_by_every_native() {
    let (_server, script) = Server::start();
    let animator = riser(&script);
    for name in Script::plugin_natives() {
        let is_quiet = name.contains("_Is") || name == "OA_GetLastError";
        let bytes = 4 * arity(name) as Cell;
        for claimed in [bytes - 4, bytes + 4, bytes + 1, Cell::MAX, Cell::MIN] {
            ok!(script, OA_SetDebug(0));
            assert_eq!(
                script.call_raw(name, &[&[claimed][..], &[animator; 12]].concat()),
                if name.starts_with("OA_Ease") { -1 } else { 0 },
                "{name}"
            );
            assert_eq!(
                call!(script, OA_GetLastError()),
                if is_quiet { 0 } else { INVALID_PARAMETER },
                "{name}"
            );
        }
    }
}

#[test]
fn bad_addresses_are_refused_and_nothing_is_written() {
    let (_server, script) = Server::start();
    let animator = blank(&script);
    let unterminated = script.store_at(DATA_END - 8, &[65, 65]);
    for address in [-4, Cell::MIN, Cell::MAX, 2, DATA_END, 1 << 20, unterminated] {
        refused!(script, OA_Event(animator, address), INVALID_PARAMETER);
    }
    refused!(script, OA_Event(animator, "x".repeat(1024).as_str()), INVALID_PARAMETER);
    script.store(&[7]);
    refused!(script, OA_GetPose(animator, 0, 0, 0, 0, 0, DATA_END), INVALID_PARAMETER);
    assert_eq!(script.load(0), 7);
}

#[test]
fn a_name_that_does_not_fit_the_scripts_heap_is_logged_once() {
    let (server, script) = Server::start();
    let animator = blank(&script);
    ok!(script, OA_Event(animator, "x".repeat(1023).as_str()));
    ok!(script, OA_Wait(animator, 10));
    ok!(script, OA_SetLoop(animator, 1));
    ok!(script, OA_Play(animator));
    server.run(100);
    assert_eq!(
        script.take_heard().matches("Event(").count(),
        11,
        "the heap is released after each"
    );
    script.set_free_bytes(1000);
    server.run(100);
    assert_eq!(script.take_heard().matches("Event(").count(), 0);
    assert_eq!(
        world(|world| world.log.iter().filter(|line| line.contains("#pragma dynamic")).count()),
        1
    );
}

#[test]
fn a_stale_handle_stays_invalid_over_a_million_cycles() {
    let (_server, script) = Server::start();
    let stale = blank(&script);
    ok!(script, OA_Destroy(stale));
    for _ in 0..1_000_000 {
        let animator = ok!(script, OA_Create(1));
        assert_ne!(animator, stale);
        ok!(script, OA_Destroy(animator));
    }
    refused!(script, OA_Destroy(stale), INVALID_HANDLE);
}

#[test]
fn capacity_runs_out_before_memory_does() {
    let (_server, script) = Server::start();
    let (animator, template) = (blank(&script), ok!(script, OA_AnimationCreate()));
    assert_eq!((1..).find(|_| call!(script, OA_Create(1)) == 0), Some(250_000));
    assert_eq!(call!(script, OA_GetLastError()), MAX_CAPACITY);

    let name = script.store(&[&[65; 999][..], &[0]].concat()); // as large as five nodes
    assert_eq!(
        (0..).find(|_| call!(script, OA_AnimationEvent(template, name)) == 0),
        Some(200_000)
    );
    ok!(script, OA_ApplyAnimation(animator, template));
    ok!(script, OA_AnimationDestroy(template));
    refused!(script, OA_Wait(animator, 1), MAX_CAPACITY);
    ok!(script, OA_Clear(animator));
    ok!(script, OA_Wait(animator, 1));
}

fn call_at_random(
    script: &Script,
    random: &mut fastrand::Rng,
    natives: &[(&str, usize)],
    handles: &mut Vec<Cell>,
) -> bool {
    let floats = [0.0, 1.0, -3.5, 90.0, 1e-9, 1e-40, 2500.0, -1e30, 1e30, f32::MAX, f32::NAN];
    let integers = [0, 1, 1, 2, 3, 8, 33, 100, 1000, -1, Cell::MAX, Cell::MIN];
    let (name, count) = *random.choice(natives).unwrap();
    let mut arguments =
        Vec::from_iter((0..count).map(|index| match random.bool() && index + 2 < count.max(5) {
            true => random.choice(floats).unwrap().to_bits() as Cell,
            false => random.choice(integers).unwrap(),
        }));
    if name.contains("Tie") {
        arguments[1] = random.i32(1..12);
    }
    if name.contains("World") && !name.contains("Create") || name.contains("OA_Body") {
        arguments
            .iter_mut()
            .take(if name.contains("Spring") { 3 } else { 1 })
            .for_each(|it| *it = random.i32(1..12));
    } else if count > 0 && !name.contains("Create") {
        arguments[0] = *random.choice(&handles[handles.len().saturating_sub(6)..]).unwrap();
    }
    if count > 1 && ["Attach", "Append", "Apply"].iter().any(|it| name.contains(it)) {
        arguments[1] = *random.choice(&*handles).unwrap();
    }
    let result = script.call(name, &arguments);
    if name.contains("Create") && !name.contains("World") && result != 0 && random.u8(..) < 40 {
        handles.push(result);
    }
    name == "OA_Play" && result != 0
}

/// The stand-in checks every call that it gets, and that the plugin has not panicked.
#[test]
fn random_calls_from_anywhere_do_no_harm() {
    let natives =
        Vec::from_iter(Script::plugin_natives().into_iter().map(|name| (name, arity(name))));
    let mut plays = 0;
    for seed in 0..60 {
        let (server, script) = Server::start();
        let (mut random, mut handles) = (fastrand::Rng::with_seed(seed), vec![riser(&script)]);
        let inner = RefCell::new((random.fork(), handles.clone(), natives.clone()));
        script.on_callback(move |script, heard| {
            let (random, handles, natives) = &mut *inner.borrow_mut();
            handles.push(heard.animator);
            call_at_random(script, random, natives, handles);
        });
        for _ in 0..20_000 {
            match random.u32(0..200) {
                0 => {
                    _ = create(
                        &script,
                        random.choice(["CreateObject", "CreateDynamicObject"]).unwrap(),
                        &[],
                        Pose::default(),
                    )
                }
                1 => _ = call!(script, DestroyObject(random.i32(1..4))),
                2 => world(|world| world.disconnect(0)),
                3 => _ = world(World::connect),
                4..30 => server.tick(TICK * random.u32(0..40)),
                _ => {
                    plays += u32::from(call_at_random(&script, &mut random, &natives, &mut handles))
                }
            }
            script.heard.take();
        }
    }
    assert!(plays > 100, "only {plays} animators got to play");
}
