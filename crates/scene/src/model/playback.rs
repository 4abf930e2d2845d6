//! How an object, a muscle or a servo plays a timeline, and the calls that set an animator up for that.

use motile_timeline::{Error, Handle, Pool, Pose, Timeline};
use serde::{Deserialize, Serialize};
use std::{ops::Range, time::Duration};

/// The `expect` message for a pool call whose arguments come from a scene.
pub const VALIDATED: &str = "the scene builder refuses everything that the pool would refuse";

/// A timeline and the options with which it is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    /// Never empty in a finished scene.
    pub timeline: Timeline,
    pub options: PlaybackOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlaybackOptions {
    pub looping: Looping,
    pub ping_pong: bool,
    pub speed: f64,
    pub carries_on: bool,
    pub eases_back: bool,
    /// Whether it plays toward time 0, from `start` or else from the end.
    pub is_backward: bool,
    pub delay: Duration,
    pub start: Option<StartPoint>,
}

impl Default for PlaybackOptions {
    fn default() -> Self {
        Self {
            looping: Looping::Off,
            ping_pong: false,
            speed: 1.0,
            carries_on: false,
            eases_back: false,
            is_backward: false,
            delay: Duration::ZERO,
            start: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Looping {
    Off,
    /// The total number of passes. 0 loops forever.
    Passes(u32),
}

/// Where in the timeline the first pass begins.
#[derive(Clone, Debug, PartialEq)]
pub enum StartPoint {
    Time(Duration),
    Label(Box<str>),
}

impl StartPoint {
    /// `timeline` must be the animator's own, because times can depend on its origin.
    fn time(&self, timeline: &Timeline) -> Duration {
        match self {
            Self::Time(time) => timeline.duration().min(*time),
            Self::Label(name) => timeline.label(name).unwrap_or_default(),
        }
    }
}

/// A range of objects, each of which starts playing `interval` later than the previous one.
#[derive(Clone, Debug, PartialEq)]
pub struct Stagger {
    pub objects: Range<usize>,
    pub interval: Duration,
}

impl Playback {
    /// Adds an idle animator with these options. Its pose is the one in which parts attach to it.
    pub fn insert(&self, pool: &mut Pool, origin: Pose) -> Result<Handle, Error> {
        let options = &self.options;
        let handle = pool.insert(origin, self.timeline.clone())?;
        if let Looping::Passes(count) = options.looping {
            pool.set_loop_count(handle, count)?;
        }
        if options.carries_on {
            pool.set_carry_on(handle, true)?;
        }
        pool.set_ping_pong(handle, options.ping_pong)?;
        pool.set_speed(handle, options.speed)?;
        pool.set_ease_back(handle, options.eases_back)?;
        let timeline = pool.get(handle)?.timeline();
        let start = options.start.as_ref().map(|start| start.time(timeline));
        if let Some(time) = start.filter(|time| !time.is_zero() && !options.is_backward) {
            pool.seek(handle, time)?;
        }
        Ok(handle)
    }

    /// Starts an animator from [`insert`](Self::insert), after its own delay plus `extra_delay`.
    pub fn start(
        &self,
        pool: &mut Pool,
        handle: Handle,
        extra_delay: Duration,
    ) -> Result<(), Error> {
        let options = &self.options;
        if options.is_backward {
            let timeline = pool.get(handle)?.timeline();
            let time = options.start.as_ref().map_or(timeline.duration(), |it| it.time(timeline));
            // Reverse before seeking, because reversing inside a node may move the playhead.
            // Playing from the paused state keeps the direction.
            pool.reverse(handle)?;
            pool.pause(handle)?;
            pool.seek(handle, time)?;
        }
        pool.play_after(handle, options.delay.saturating_add(extra_delay))
    }

    /// Adds an animator and starts it.
    pub fn play(&self, pool: &mut Pool, origin: Pose) -> Handle {
        let handle = self.insert(pool, origin).expect(VALIDATED);
        self.start(pool, handle, Duration::ZERO).expect(VALIDATED);
        handle
    }

    /// The pose at time 0, after any jump that happens at that instant.
    pub fn initial_pose(&self, origin: Pose) -> Pose {
        // The language also asks while it checks a file with errors, where a timeline may be empty.
        if self.timeline.is_empty() {
            return origin;
        }
        if self.options.start.is_none() && !self.options.is_backward {
            let is_delayed = !self.options.delay.is_zero();
            return if is_delayed { origin } else { self.timeline.sample(origin, Duration::ZERO) };
        }
        let mut pool = Pool::new();
        let handle = self.play(&mut pool, origin);
        pool.get(handle).expect("the animator was just added").pose()
    }
}
