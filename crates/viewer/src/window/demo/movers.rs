//! The two spheres of the SmoothMove demo, and the rules by which they move.

use motile_timeline::{Pose, SmoothMove};

/// The second sphere always takes this many, to show two rates side by side.
const USUAL_FRAMES: u32 = 120;

pub struct Mover {
    pub pose: Pose,
    pub ends: [Pose; 2],
}

pub struct Movers {
    pub both: [Mover; 2],
    /// What the first sphere takes.
    pub frames: u32,
    pub is_together: bool,
    /// Which of their ends they are at, or are bound for.
    pub end: usize,
    /// The glides under way, each with the index of its sphere.
    glides: Vec<(usize, SmoothMove)>,
}

impl Default for Movers {
    /// One slides and makes a quarter turn, and the other crosses its path and tumbles.
    fn default() -> Self {
        let both = [
            [Pose::at([-15.0, 0.0, 0.0]), Pose::new([15.0, 0.0, 0.0], [0.0, 0.0, 90.0])],
            [
                Pose::new([0.0, -15.0, 0.0], [-90.0, 180.0, 180.0]),
                Pose::new([0.0, 15.0, 0.0], [90.0, -90.0, -180.0]),
            ],
        ];
        let both = both.map(|ends| Mover { pose: ends[0], ends });
        Self { both, frames: USUAL_FRAMES, is_together: true, end: 0, glides: Vec::new() }
    }
}

impl Movers {
    pub fn is_moving(&self) -> bool {
        !self.glides.is_empty()
    }

    /// Sends both to their other ends, unless they are on their way.
    pub fn set_off(&mut self) {
        if self.is_moving() {
            return;
        }
        let (from, to) = (self.end, 1 - self.end);
        let glides = self.both.iter().zip([self.frames, USUAL_FRAMES]).map(|(mover, frames)| {
            let glide = SmoothMove::new(mover.ends[from], mover.ends[to]);
            glide.expect("the ends are finite").frames(frames)
        });
        (self.glides, self.end) = (glides.enumerate().collect(), to);
    }

    pub fn step(&mut self) {
        let mut is_first = true;
        self.glides.retain_mut(|(index, glide)| {
            let has_turn = std::mem::take(&mut is_first) || self.is_together;
            !(has_turn && glide.step(&mut self.both[*index].pose))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first sphere's x and the second's y after each frame.
    fn paths(movers: &mut Movers) -> Vec<[f32; 2]> {
        movers.set_off();
        let frames = std::iter::from_fn(|| {
            movers.is_moving().then(|| {
                movers.step();
                [movers.both[0].pose.position.x, movers.both[1].pose.position.y]
            })
        });
        frames.collect()
    }

    #[test]
    fn together_each_follows_a_cosine_at_its_own_rate() {
        let path = paths(&mut Movers { frames: 40, ..Movers::default() });
        assert_eq!(path.len(), 120);
        for (done, place) in (1..).zip(path) {
            for (frames, place) in [40, 120].into_iter().zip(place) {
                let angle = std::f32::consts::PI * done.min(frames) as f32 / frames as f32;
                assert!((place + 15.0 * angle.cos()).abs() < 1e-4, "{done} of {frames}: {place}");
            }
        }
    }

    #[test]
    fn in_turn_the_second_waits_and_the_next_move_goes_back() {
        let mut movers = Movers { frames: 40, is_together: false, ..Movers::default() };
        let path = paths(&mut movers);
        assert_eq!((path.len(), path[39], path[159]), (160, [15.0, -15.0], [15.0, 15.0]));
        assert_eq!(paths(&mut movers).last(), Some(&[-15.0, -15.0]));
    }
}
