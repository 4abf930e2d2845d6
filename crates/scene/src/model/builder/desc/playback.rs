//! The description of how an object, a muscle or a servo plays an animation.

use crate::model::builder::{Animation, AnimationHandle, BuildError, ranges};
use crate::model::{Looping, Playback, PlaybackOptions, StartPoint};
use std::time::Duration;

/// Describes how an [object](crate::ObjectDesc::play) or a [muscle](crate::ConnectionDesc::muscle)
/// plays an animation. An [`AnimationHandle`] converts into one that plays once, from time 0.
///
/// A muscle or a [servo](crate::JointDesc::servo) takes only `looping`, `loop_count`, `ping_pong`,
/// `speed` and `ease_back`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PlaybackDesc {
    pub(in crate::model::builder) animation: AnimationHandle,
    options: PlaybackOptions,
}

impl From<AnimationHandle> for PlaybackDesc {
    fn from(animation: AnimationHandle) -> Self {
        Self::new(animation)
    }
}

impl PlaybackDesc {
    /// Plays `animation` once, forward, from time 0 and at normal speed.
    pub fn new(animation: AnimationHandle) -> Self {
        Self { animation, options: PlaybackOptions::default() }
    }

    /// Sets whether it loops forever. This replaces any [`loop_count`](Self::loop_count).
    pub fn looping(mut self, is_looping: bool) -> Self {
        self.options.looping = if is_looping { Looping::Passes(0) } else { Looping::Off };
        self
    }

    /// Sets the total number of passes. 0 loops forever.
    pub fn loop_count(mut self, passes: u32) -> Self {
        self.options.looping = Looping::Passes(passes);
        self
    }

    /// Sets whether every second pass runs backward. It then loops forever, unless it has a
    /// [`loop_count`](Self::loop_count).
    pub fn ping_pong(mut self, is_ping_pong: bool) -> Self {
        self.options.ping_pong = is_ping_pong;
        self
    }

    /// Sets the speed, as a finite factor from 0 up. The default is 1.
    pub fn speed(mut self, factor: f64) -> Self {
        self.options.speed = factor;
        self
    }

    /// Sets whether each pass of a loop starts where the previous one ended, instead of at the
    /// object's own pose.
    pub fn carry_on(mut self, carries_on: bool) -> Self {
        self.options.carries_on = carries_on;
        self
    }

    /// Sets whether backward passes are eased like forward ones, instead of being their mirror
    /// image in time.
    pub fn ease_back(mut self, eases_back: bool) -> Self {
        self.options.eases_back = eases_back;
        self
    }

    /// Sets whether it plays toward time 0, from the end or from where it [seeks](Self::seek).
    pub fn backward(mut self, is_backward: bool) -> Self {
        self.options.is_backward = is_backward;
        self
    }

    /// Sets how long it waits before it plays.
    pub fn delay(mut self, delay: Duration) -> Self {
        self.options.delay = delay;
        self
    }

    /// Starts the first pass at this time in the animation.
    pub fn seek(mut self, time: Duration) -> Self {
        self.options.start = Some(StartPoint::Time(time));
        self
    }

    /// Starts the first pass at the animation's [label](crate::Node::label) of this name.
    pub fn seek_label(mut self, label: impl Into<String>) -> Self {
        self.options.start = Some(StartPoint::Label(label.into().into()));
        self
    }

    pub(super) fn validate(&self) -> Result<(), BuildError> {
        ranges::PLAYBACK_SPEED.check("speed", [self.options.speed])?;
        ranges::check_time("delay", self.options.delay)?;
        match &self.options.start {
            Some(StartPoint::Time(time)) => ranges::check_time("seek", *time),
            Some(StartPoint::Label(name)) => ranges::check_id(Some(name), ranges::MAX_ID_BYTES),
            None => Ok(()),
        }
    }

    /// `target` is a muscle or a servo, in words.
    pub(super) fn validate_for(&self, target: &'static str) -> Result<(), BuildError> {
        let options = &self.options;
        let object_only = [
            ("carry_on", options.carries_on),
            ("backward", options.is_backward),
            ("delay", !options.delay.is_zero()),
            ("seek", options.start.is_some()),
        ];
        match object_only.into_iter().find(|&(_, is_set)| is_set) {
            Some((property, _)) => Err(BuildError::NotApplicable { property, target }),
            None => self.validate(),
        }
    }

    /// The animation that it plays. The handle must have been checked.
    pub(in crate::model::builder) fn animation<'a>(&self, all: &'a [Animation]) -> &'a Animation {
        &all[self.animation.0.get()]
    }

    /// Checks that the animation has the label or the time at which the first pass starts.
    pub(in crate::model::builder) fn check_seek(
        &self,
        all: &[Animation],
    ) -> Result<(), BuildError> {
        let timeline = self.animation(all).timeline();
        match &self.options.start {
            Some(StartPoint::Label(name)) if timeline.label(name).is_none() => {
                Err(BuildError::UnknownLabel(name.to_string()))
            }
            // The duration of a timeline that is not shared may depend on the object's pose. For
            // such a timeline, a time past the end means the end.
            Some(StartPoint::Time(time)) if *time > timeline.duration() && timeline.is_shared() => {
                Err(BuildError::SeekPastEnd { duration: timeline.duration() })
            }
            _ => Ok(()),
        }
    }

    pub(in crate::model::builder) fn resolve(&self, all: &[Animation]) -> Playback {
        Playback { timeline: self.animation(all).timeline().clone(), options: self.options.clone() }
    }
}
