//! Where any amount of travel leads, in closed form.

/// Uninterrupted play from an anchor. Pass 0 is the one that the anchor is in.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub length: u64,
    pub start_time: u64,
    pub starts_backward: bool,
    pub ping_pong: bool,
    /// `None` if it never ends.
    pub last_pass: Option<u64>,
}

/// A point on a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub pass: u64,
    pub time: u64,
    pub backward: bool,
    pub finished: bool,
}

impl Run {
    #[inline]
    pub fn is_backward(&self, pass: u64) -> bool {
        self.starts_backward ^ (self.ping_pong && pass % 2 == 1)
    }

    /// Time to distance from a pass's start, and the reverse.
    #[inline]
    fn mirror(&self, time: u64, pass: u64) -> u64 {
        if self.is_backward(pass) { self.length - time } else { time }
    }

    /// The instant at which one pass ends belongs to the next.
    #[inline(always)]
    pub fn place(&self, travel: u64) -> Place {
        let done = self.mirror(self.start_time, 0);
        let (pass, distance) = match travel.checked_sub(self.length - done) {
            None => (0, done + travel),
            Some(_) if self.length == 0 => (1, 0),
            Some(rest) => ((rest / self.length).saturating_add(1), rest % self.length),
        };
        let (pass, distance, finished) = match self.last_pass {
            Some(last) if pass > last => (last, self.length, true),
            _ => (pass, distance, false),
        };
        Place {
            pass,
            time: self.mirror(distance, pass),
            backward: self.is_backward(pass),
            finished,
        }
    }

    /// The travel that reaches `time` in `pass`, if it can be counted.
    pub fn travel_to(&self, pass: u64, time: u64) -> Option<u64> {
        let distance =
            u128::from(pass) * u128::from(self.length) + u128::from(self.mirror(time, pass));
        distance.saturating_sub(self.mirror(self.start_time, 0).into()).try_into().ok()
    }

    /// The time at which `pass` ends.
    pub fn end_of(&self, pass: u64) -> u64 {
        self.mirror(self.length, pass)
    }
}
