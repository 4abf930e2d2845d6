//! Timelines as the stage and the physics see them.

use crate::scene::{Looping, Playback};
use crate::{Object, Scene};
use glam::{DVec3, Vec3};
use motile_physics::{RestLength, State};
use motile_timeline::{Animator, Error, Handle, Motion, Pool, Pose, Timeline};
use std::{sync::Arc, time::Duration};

/// Spin is the turn over this long. Rounding in `f32` angles then errs by some 0.03° a second.
const SPIN_WINDOW: Duration = Duration::from_millis(1);
const TICK: Duration = Duration::from_nanos(1);

const REFUSED: &str = "the reader refuses all that the pool would";

pub fn play(pool: &mut Pool, origin: Pose, playback: &Playback, stagger: Duration) -> Handle {
    let mut start = || -> Result<Handle, Error> {
        let handle = pool.insert(origin, playback.timeline.clone())?;
        if let Looping::Passes(count) = playback.looping {
            pool.set_loop_count(handle, count)?;
        }
        if playback.carries_on {
            pool.set_carry_on(handle, true)?;
        }
        if let Some(start) = &playback.start {
            pool.seek(handle, start.time(pool.get(handle)?.timeline()))?;
        }
        pool.set_ping_pong(handle, playback.ping_pong)?;
        pool.set_speed(handle, playback.speed)?;
        pool.play_after(handle, playback.delay.saturating_add(stagger))?;
        Ok(handle)
    };
    start().expect(REFUSED)
}

/// An animator for each scripted object, playing and attached.
pub fn play_objects(pool: &mut Pool, scene: &Scene) -> Vec<Option<Handle>> {
    let mut staggers = scene.staggers.iter().peekable();
    let start = |(index, object): (usize, &Object)| {
        while staggers.next_if(|it| it.objects.end <= index).is_some() {}
        let place =
            staggers.peek().and_then(|it| Some((it.gap, index.checked_sub(it.objects.start)?)));
        let stagger = place.map_or(Duration::ZERO, |(gap, place)| gap.saturating_mul(place as u32));
        match &object.traits.playback {
            Some(playback) => Some(play(pool, object.origin(), playback, stagger)),
            None => object
                .is_scripted()
                .then(|| pool.insert(object.origin(), Timeline::new()).expect(REFUSED)),
        }
    };
    let animators: Vec<_> = scene.objects.iter().enumerate().map(start).collect();
    for (object, &part) in scene.objects.iter().zip(&animators) {
        // A fixed group has no animator, and nothing to pass on.
        let link = object
            .traits
            .attachment
            .and_then(|it| Some((part?, animators[it.group as usize]?, it.pivot)));
        match link {
            Some((part, group, Some(pivot))) => {
                pool.attach_upright(part, group, pivot).expect(REFUSED)
            }
            Some((part, group, None)) => pool.attach(part, group).expect(REFUSED),
            None => {}
        }
    }
    animators
}

/// At time 0, after any jump with which the timeline opens.
pub fn first_pose(origin: Pose, playback: &Playback) -> Pose {
    if playback.start.is_none() {
        return playback.timeline.sample(origin, Duration::ZERO);
    }
    let mut pool = Pool::new();
    let handle = play(&mut pool, origin, playback, Duration::ZERO);
    animator(&pool, handle).pose()
}

pub fn animator(pool: &Pool, handle: Handle) -> Animator<'_> {
    pool.get(handle).expect("no animator is ever removed")
}

/// `None` if it never finishes.
pub fn finish_time(pool: &Pool, handle: Handle) -> Option<Duration> {
    let animator = animator(pool, handle);
    if animator.timeline().is_empty() { Some(Duration::ZERO) } else { animator.finish_time() }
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
        let origin = animator(pool, handle).origin().position;
        Self { pool: Arc::clone(pool), handle, shift: widen(origin) - origin.as_dvec3() }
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
