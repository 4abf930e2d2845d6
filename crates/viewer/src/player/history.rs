//! A stage that can go back in time, in bounded memory.
//!
//! It keeps copies of the stage at some earlier times, and a list of what the mouse did. Going back
//! is running on from a copy, which gives the very same motion again.

use glam::DVec3;
use motile_scene::{RunError, Stage};
use std::{rc::Rc, time::Duration};

/// What the copies may take between them, unless one alone takes more.
const MEMORY: usize = 256 << 20;
const MOST_COPIES: usize = 64;
/// Half an hour of dragging, at 60 moves a second. After that the past is forgotten.
const MOST_GRIPS: usize = 100_000;

/// An object and the point that it is drawn to, or `None` for letting go.
pub type Grip = Option<(usize, DVec3)>;

pub struct History {
    now: State,
    start: Rc<State>,
    /// In order of time, and never empty.
    copies: Vec<Rc<State>>,
    most_copies: usize,
    /// The least time between copies. It doubles whenever there are too many.
    spacing: Duration,
    grips: Vec<(Duration, Grip)>,
}

#[derive(Clone)]
struct State {
    stage: Stage,
    grips_done: usize,
}

impl History {
    pub fn new(stage: Stage) -> Self {
        // Rounded up from the memory that large scenes are seen to take.
        let bytes = 1000 * stage.objects().len() + 200 * stage.connections().len();
        let most_copies = (MEMORY / bytes.max(1)).clamp(1, MOST_COPIES);
        let spacing = (stage.duration() / most_copies as u32).max(Duration::from_millis(1));
        let now = State { stage, grips_done: 0 };
        let start = Rc::new(now.clone());
        Self {
            now,
            copies: vec![Rc::clone(&start)],
            start,
            most_copies,
            spacing,
            grips: Vec::new(),
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.now.stage
    }

    /// At time 0, untouched.
    pub fn first_stage(&self) -> &Stage {
        &self.start.stage
    }

    pub fn has_grips(&self) -> bool {
        !self.grips.is_empty()
    }

    /// Goes to the latest known time up to `goal`. If there is none, it goes to the earliest.
    pub fn jump_toward(&mut self, goal: Duration) {
        let count = self.copies.partition_point(|copy| copy.stage.time() <= goal);
        let copy = &self.copies[count.saturating_sub(1)];
        if goal < self.stage().time() || copy.stage.time() > self.stage().time() {
            self.now = State::clone(copy);
        }
    }

    /// Runs toward `goal`, but stops after `max_steps`, and where the mouse did something.
    pub fn advance_toward(&mut self, goal: Duration, max_steps: u64) -> Result<(), RunError> {
        let State { stage, grips_done } = &mut self.now;
        while let Some(&(_, grip)) = self.grips.get(*grips_done).filter(|it| it.0 <= stage.time()) {
            apply(stage, grip)?;
            *grips_done += 1;
        }
        let stop = self.grips.get(*grips_done).map_or(goal, |&(time, _)| time.min(goal));
        _ = stage.advance_toward(stop, max_steps)?;
        self.keep_copy();
        Ok(())
    }

    /// Changes the course of things from now on, so what was known of the future is dropped.
    pub fn grip(&mut self, grip: Grip) -> Result<(), RunError> {
        apply(&mut self.now.stage, grip)?;
        let (time, done) = (self.stage().time(), self.now.grips_done);
        self.copies.retain(|copy| copy.stage.time() <= time && copy.grips_done <= done);
        self.grips.truncate(done);
        self.grips.push((time, grip));
        self.now.grips_done += 1;
        if self.grips.len() > MOST_GRIPS {
            self.grips = vec![(time, grip)];
            self.now.grips_done = 1;
            self.copies = vec![Rc::new(self.now.clone())];
        }
        Ok(())
    }

    fn keep_copy(&mut self) {
        let latest = self.copies.last().map_or(Duration::ZERO, |copy| copy.stage.time());
        if self.stage().time() < latest.saturating_add(self.spacing) {
            return;
        }
        self.copies.push(Rc::new(self.now.clone()));
        if self.copies.len() > self.most_copies + 1 {
            self.copies = self.copies.drain(..).step_by(2).collect();
            self.spacing = self.spacing.saturating_mul(2);
        }
    }
}

fn apply(stage: &mut Stage, grip: Grip) -> Result<(), RunError> {
    match grip {
        Some((object, point)) => stage.hold(object, point)?,
        None => stage.release(),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::look::tests::stage;

    #[test]
    fn neither_a_long_run_nor_endless_dragging_fills_the_memory() {
        let mut history = History::new(stage("object { velocity { 1 0 0 } }"));
        for second in 1..=20_000 {
            history.advance_toward(Duration::from_secs(second), u64::MAX).unwrap();
            assert!(history.copies.len() <= MOST_COPIES + 1);
        }
        // They are spread over the whole run, so no way back is long.
        let times: Vec<_> = history.copies.iter().map(|copy| copy.stage.time().as_secs()).collect();
        assert!(times[0] == 0 && times.windows(2).all(|pair| pair[1] - pair[0] <= 20_000 / 16));

        for _ in 0..MOST_GRIPS + 10 {
            history.grip(Some((0, DVec3::ZERO))).unwrap();
        }
        assert_eq!((history.grips.len(), history.copies.len()), (10, 1));
        history.jump_toward(Duration::ZERO);
        assert_eq!(history.stage().time().as_secs(), 20_000);
    }
}
