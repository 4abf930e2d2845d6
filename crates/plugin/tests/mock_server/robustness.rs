//! Tests that invalid calls and exhausted limits give errors, and cannot crash the server.

use crate::mock::{Cell, DATA_BYTES, MockServer, with_state};
use crate::stress::{self, NATIVES, NativeSignature};
use crate::support::*;

#[test]
fn every_native_rejects_a_wrong_argument_count() {
    let (_server, script) = MockServer::start();
    let animator = rising_animator(&script);
    for NativeSignature { name, parameters, .. } in NATIVES.iter() {
        let keeps_last_error =
            name.contains("_Is") || name.starts_with("OA__") || *name == "OA_GetLastError";
        let bytes = 4 * parameters.len() as Cell;
        for claimed in [bytes - 4, bytes + 4, bytes + 1, Cell::MAX, Cell::MIN] {
            ok!(script, OA_SetDebug(0));
            assert_eq!(
                script.call_raw(name, &[&[claimed][..], &[animator; 14]].concat()),
                if name.starts_with("OA_Ease") { -1 } else { 0 },
                "{name}"
            );
            assert_eq!(
                call!(script, OA_GetLastError()),
                if keeps_last_error { 0 } else { INVALID_PARAMETER },
                "{name}"
            );
        }
    }
}

#[test]
fn invalid_addresses_are_rejected_and_nothing_is_written() {
    let (_server, script) = MockServer::start();
    let animator = empty_animator(&script);
    let unterminated = script.store_at(DATA_BYTES - 8, &[65, 65]);
    for address in [-4, Cell::MIN, Cell::MAX, 2, DATA_BYTES, 1 << 20, unterminated] {
        assert_fails!(script, OA_Event(animator, address), INVALID_PARAMETER);
    }
    assert_fails!(script, OA_Event(animator, "x".repeat(1024).as_str()), INVALID_PARAMETER);
    script.store(&[7]);
    assert_fails!(script, OA_GetPose(animator, 0, 0, 0, 0, 0, DATA_BYTES), INVALID_PARAMETER);
    assert_eq!(script.load(0), 7);
}

#[test]
fn a_name_that_does_not_fit_the_scripts_heap_is_logged_once() {
    let (server, script) = MockServer::start();
    let animator = empty_animator(&script);
    ok!(script, OA_Event(animator, "x".repeat(1023).as_str()));
    ok!(script, OA_Wait(animator, 10));
    ok!(script, OA_SetLoop(animator, 1));
    ok!(script, OA_Play(animator));
    server.run_ms(100);
    assert_eq!(
        script.take_callback_log().matches("Event(").count(),
        11,
        "the heap is released after each"
    );
    script.set_free_bytes(1000);
    server.run_ms(100);
    assert_eq!(script.take_callback_log().matches("Event(").count(), 0);
    assert_eq!(
        with_state(|state| state
            .log
            .iter()
            .filter(|line| line.contains("#pragma dynamic"))
            .count()),
        1
    );
}

#[test]
fn a_stale_handle_stays_invalid_over_a_million_cycles() {
    let (_server, script) = MockServer::start();
    let stale = empty_animator(&script);
    ok!(script, OA_Destroy(stale));
    for _ in 0..1_000_000 {
        let animator = ok!(script, OA_Create(1));
        assert_ne!(animator, stale);
        ok!(script, OA_Destroy(animator));
    }
    assert_fails!(script, OA_Destroy(stale), INVALID_HANDLE);
}

#[test]
fn the_numbers_of_animators_and_nodes_are_limited() {
    let (_server, script) = MockServer::start();
    let (animator, template) = (empty_animator(&script), ok!(script, OA_AnimationCreate()));
    assert_eq!((1..).find(|_| call!(script, OA_Create(1)) == 0), Some(250_000));
    assert_eq!(call!(script, OA_GetLastError()), MAX_CAPACITY);

    // An event with this name counts as five nodes.
    let name = script.store(&[&[65; 999][..], &[0]].concat());
    assert_eq!(
        (0..).find(|_| call!(script, OA_AnimationEvent(template, name)) == 0),
        Some(200_000)
    );
    ok!(script, OA_ApplyAnimation(animator, template));
    ok!(script, OA_AnimationDestroy(template));
    assert_fails!(script, OA_Wait(animator, 1), MAX_CAPACITY);
    ok!(script, OA_Clear(animator));
    ok!(script, OA_Wait(animator, 1));
}

#[test]
fn each_level_of_nesting_costs_one_copy() {
    let (_server, script) = MockServer::start();
    let mut inner = ok!(script, OA_AnimationCreate());
    (0..10_000).for_each(|_| _ = ok!(script, OA_AnimationWait(inner, 1)));
    for _ in 0..16 {
        let outer = ok!(script, OA_AnimationCreate());
        ok!(script, OA_AnimationAppend(outer, inner));
        ok!(script, OA_AnimationDestroy(inner));
        inner = outer;
    }
    let other = ok!(script, OA_AnimationCreate());
    let remaining = (0..).find(|_| call!(script, OA_AnimationWait(other, 1)) == 0);
    assert_eq!(remaining, Some(1_000_000 - 17 * 10_000));
}

#[test]
fn random_calls_from_scripts_and_callbacks_break_nothing() {
    let mut successes = vec![0; NATIVES.len()];
    for seed in 0..40 {
        let mut choices = vec![0; 50_000];
        fastrand::Rng::with_seed(seed).fill(&mut choices);
        successes.iter_mut().zip(stress::run(&choices)).for_each(|(sum, count)| *sum += count);
    }
    let never_succeeded = NATIVES
        .iter()
        .zip(successes)
        .filter(|&(_, count)| count == 0)
        .map(|(native, _)| native.name);
    let need_files = [
        "OA_LoadAnimation",
        "OA_MapLoad",
        "OA_MapAddObject",
        "OA_MapRemoveObject",
        "OA_MapLoadObjects",
        "OA_WorldLoad",
        "OA_WorldAddModel",
        "OA_WorldFindBody",
        "OA_WorldFindLink",
        "OA_WorldFindJoint",
    ];
    assert_eq!(Vec::from_iter(never_succeeded), need_files);
}
