//! Timelines as the stage and the physics see them.

use crate::scene::{Joint, Looping, Playback};
use crate::{Object, Scene};
use glam::{DVec3, Vec3};
use motile_physics::{RestLength, State};
use motile_timeline::{Animator, Error, Handle, Motion, Pool, Pose, Timeline};
use std::{sync::Arc, time::Duration};

/// Spin is the turn over this long. Rounding in `f32` angles then errs by some 0.03° a second.
const SPIN_WINDOW: Duration = Duration::from_millis(1);
const TICK: Duration = Duration::from_nanos(1);

const REFUSED: &str = "the reader refuses all that the pool would";

/// How long a scene lasts when nothing in it says.
pub const OPEN_ENDED: Duration = Duration::from_secs(10);

/// An idle animator with its settings, in the pose in which its parts join it.
fn insert(pool: &mut Pool, origin: Pose, playback: &Playback) -> Result<Handle, Error> {
    let handle = pool.insert(origin, playback.timeline.clone())?;
    if let Looping::Passes(count) = playback.looping {
        pool.set_loop_count(handle, count)?;
    }
    if playback.carries_on {
        pool.set_carry_on(handle, true)?;
    }
    pool.set_ping_pong(handle, playback.ping_pong)?;
    pool.set_speed(handle, playback.speed)?;
    pool.set_ease_back(handle, playback.eases_back)?;
    let start = playback.start.as_ref().map(|it| it.time(animator(pool, handle).timeline()));
    if let Some(time) = start.filter(|time| !time.is_zero() && !playback.is_backward) {
        pool.seek(handle, time)?;
    }
    Ok(handle)
}

fn start(
    pool: &mut Pool,
    handle: Handle,
    playback: &Playback,
    stagger: Duration,
) -> Result<(), Error> {
    if playback.is_backward {
        let timeline = pool.get(handle)?.timeline();
        let time = playback.start.as_ref().map_or(timeline.duration(), |it| it.time(timeline));
        // It turns before it seeks, since a turn in mid-node may move the playhead. A play from
        // paused keeps the direction.
        pool.reverse(handle)?;
        pool.pause(handle)?;
        pool.seek(handle, time)?;
    }
    pool.play_after(handle, playback.delay.saturating_add(stagger))
}

pub fn play(pool: &mut Pool, origin: Pose, playback: &Playback) -> Handle {
    let handle = insert(pool, origin, playback).expect(REFUSED);
    start(pool, handle, playback, Duration::ZERO).expect(REFUSED);
    handle
}

/// An animator for each scripted object, playing and attached.
pub fn play_objects(pool: &mut Pool, scene: &Scene) -> Vec<Option<Handle>> {
    let add = |object: &Object| match &object.traits.playback {
        Some(playback) => Some(insert(pool, object.origin(), playback)),
        None => object.is_scripted().then(|| pool.insert(object.origin(), Timeline::new())),
    };
    let animators: Vec<_> =
        scene.objects.iter().map(add).map(|it| it.transpose().expect(REFUSED)).collect();
    link(pool, scene, &animators).expect(REFUSED);

    let mut staggers = scene.staggers.iter().peekable();
    for (index, (object, &handle)) in scene.objects.iter().zip(&animators).enumerate() {
        let Some((playback, handle)) = object.traits.playback.as_ref().zip(handle) else {
            continue;
        };
        while staggers.next_if(|it| it.objects.end <= index).is_some() {}
        let place =
            staggers.peek().and_then(|it| Some((it.gap, index.checked_sub(it.objects.start)?)));
        let stagger = place.map_or(Duration::ZERO, |(gap, place)| gap.saturating_mul(place as u32));
        start(pool, handle, playback, stagger).expect(REFUSED);
    }
    animators
}

/// Parts join their groups as the file places them: before anything plays, or goes behind a leader.
fn link(pool: &mut Pool, scene: &Scene, animators: &[Option<Handle>]) -> Result<(), Error> {
    // A fixed group has no animator, and nothing to pass on.
    let links = scene.objects.iter().zip(animators).filter_map(|(object, &part)| {
        let link = object.traits.attachment?;
        Some((object, part?, animators[link.group as usize]?, link))
    });
    let trails = links.clone().filter(|it| it.3.is_trail());
    for (object, part, group, link) in links.filter(|it| !it.3.is_trail()).chain(trails) {
        match link.joint {
            Joint::Rigid => pool.attach(part, group)?,
            Joint::Upright(pivot) => pool.attach_upright(part, group, pivot)?,
            Joint::Trail(gap) => {
                let apart = object.position.distance(scene.objects[link.group as usize].position);
                pool.trail(part, group, gap.unwrap_or(apart.min(1e30) as f32))?;
            }
        }
    }
    Ok(())
}

/// At time 0, after any jump that it makes then.
pub fn first_pose(origin: Pose, playback: &Playback) -> Pose {
    if playback.start.is_none() && !playback.is_backward {
        let waits = !playback.delay.is_zero();
        return if waits { origin } else { playback.timeline.sample(origin, Duration::ZERO) };
    }
    let mut pool = Pool::new();
    let handle = play(&mut pool, origin, playback);
    animator(&pool, handle).pose()
}

pub fn animator(pool: &Pool, handle: Handle) -> Animator<'_> {
    pool.get(handle).expect("no animator is ever removed")
}

/// How long a scene must last for an animator that has just been played, and has `phase` behind it
/// at time 0: until it finishes. If it never does, that is long enough for one whole pass.
pub fn end_time(pool: &Pool, handle: Handle, phase: Duration) -> Duration {
    let animator = animator(pool, handle);
    if animator.timeline().is_empty() {
        return Duration::ZERO;
    }
    let pass = Duration::try_from_secs_f64(
        animator.timeline().duration().as_secs_f64() / animator.speed(),
    );
    let first_pass = pass
        .ok()
        .and_then(|pass| pass.checked_add(animator.delay_left()))
        .filter(|it| it.as_nanos() <= u64::MAX.into());
    let finish = animator.finish_time().map(|it| it.saturating_sub(phase));
    finish.unwrap_or(first_pass.unwrap_or_default().max(OPEN_ENDED))
}

/// A timeline in a pool that is never ticked, which makes it a function of time alone.
#[derive(Clone)]
pub struct Script {
    pool: Arc<Pool>,
    handle: Handle,
    /// Moves the origin from its `f32` value to the decimal that the file gave.
    shift: DVec3,
}

impl Script {
    pub fn new(pool: &Arc<Pool>, handle: Handle) -> Self {
        Self { pool: Arc::clone(pool), handle, shift: shift(pool, handle) }
    }

    pub fn corner_after(&self, time: Duration) -> Option<Duration> {
        animator(&self.pool, self.handle).corner_after(time)
    }

    /// Only friction sees the spin, so a point needs none.
    pub fn state(&self, time: Duration, is_sphere: bool) -> State {
        let animator = animator(&self.pool, self.handle);
        let pose = animator.pose_at(time);
        State::at(animator.position_at(time) + self.shift)
            .with_velocity(animator.velocity_at(time).as_dvec3())
            .with_orientation(pose.rotation.as_dvec3())
            .with_spin(if is_sphere { spin(&animator, time) } else { DVec3::ZERO })
    }

    /// The timeline's x. An easing that overshoots is held at 0.
    pub fn rest_length(&self, time: Duration) -> RestLength {
        let animator = animator(&self.pool, self.handle);
        match animator.position_at(time).x + self.shift.x {
            ..0.0 => RestLength::new(0.0, 0.0),
            length => RestLength::new(length, animator.velocity_at(time).x.into()),
        }
    }
}

/// Where the physics has an animator at time 0.
pub fn first_position(pool: &Pool, handle: Handle) -> DVec3 {
    animator(pool, handle).position_at(Duration::ZERO) + shift(pool, handle)
}

fn shift(pool: &Pool, handle: Handle) -> DVec3 {
    let origin = animator(pool, handle).origin().position;
    widen(origin) - origin.as_dvec3()
}

/// Degrees a second about the world's axes. The window ends before the next corner, so that a jump
/// in the angles there is no spin.
fn spin(animator: &Animator, time: Duration) -> DVec3 {
    let Some(corner) = animator.corner_after(time) else { return DVec3::ZERO };
    let end = time.saturating_add(SPIN_WINDOW).min(corner - TICK);
    let start = end.saturating_sub(SPIN_WINDOW);
    let [from, to] = [start, end].map(|time| animator.pose_at(time).rotation.as_dvec3());
    if from == to {
        return DVec3::ZERO;
    }
    let [from, to] = [from, to].map(|it| State::default().with_orientation(it).quaternion());
    let turn = to * from.inverse();
    let turn = if turn.w < 0.0 { -turn } else { turn };
    turn.to_scaled_axis().map(f64::to_degrees) / (end - start).as_secs_f64()
}

/// By way of the shortest decimal, where a cast would turn −1630.8 into −1630.800048828125.
pub fn widen(vector: Vec3) -> DVec3 {
    DVec3::from_array(vector.to_array().map(|part| {
        if f32::from(part as i16) == part {
            return part.into();
        }
        zmij::Buffer::new().format(part).parse().unwrap_or(part.into())
    }))
}
