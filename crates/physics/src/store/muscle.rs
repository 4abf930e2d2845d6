//! A rest length that follows a script.

use std::time::Duration;

use crate::describe::{Check, Corners, Script};
use crate::{Error, Part, RestLength};

/// What a muscle has beyond a spring.
#[derive(Clone, Debug)]
pub(crate) struct Muscle {
    pub link: usize,
    pub corners: Option<Corners>,
    /// At the start and at the end of the latest step.
    pub before: RestLength,
    pub now: RestLength,
    script: Script<RestLength>,
    /// The script's last answer. Planning a step and taking it ask about the same time.
    answer: (Duration, RestLength),
}

impl Muscle {
    pub fn new(link: usize, script: Script<RestLength>, corners: Option<Corners>) -> Self {
        let now = script.at(Duration::ZERO);
        Self { link, corners, before: now, now, script, answer: (Duration::ZERO, now) }
    }

    pub fn at(&mut self, time: Duration) -> Result<RestLength, Error> {
        if self.answer.0 != time {
            let rest = self.script.at(time);
            rest.check(Check(Part::connection(self.link)))?;
            self.answer = (time, rest);
        }
        Ok(self.answer.1)
    }
}
