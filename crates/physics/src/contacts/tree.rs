//! The broad phase: a tree of boxes, split at the median.
//!
//! Unlike a grid it has no cell size and no extent, so neither mixed radii nor a far-off object
//! slow it. Building takes n·log n, and it allocates only to grow.

use std::ops::ControlFlow::{self, Continue};

use glam::DVec3;

pub(super) trait Visitor: FnMut(u32, u32) -> ControlFlow<()> {}
impl<F: FnMut(u32, u32) -> ControlFlow<()>> Visitor for F {}

const LEAF_SIZE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    pub centre: DVec3,
    pub radius: f64,
    pub object: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    min: DVec3,
    max: DVec3,
    /// Its range of balls.
    start: usize,
    end: usize,
    /// The second child, or 0 for a leaf. The first child is the next node.
    second: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    balls: Vec<Ball>,
    nodes: Vec<Node>,
}

impl Tree {
    pub fn rebuild(&mut self, balls: impl Iterator<Item = Ball>) {
        self.balls.clear();
        self.balls.extend(balls);
        self.nodes.clear();
        self.split(0, self.balls.len());
    }

    /// Visits each overlapping pair of balls once, until the visitor breaks. Gives the number of
    /// pairs that were tested.
    pub fn each_overlap(&self, visit: &mut impl Visitor) -> ControlFlow<(), usize> {
        self.cross(0, 0, visit)
    }

    fn split(&mut self, start: usize, end: usize) -> usize {
        let balls = &mut self.balls[start..end];
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let (mut low, mut high) = (min, max);
        for ball in &*balls {
            (min, max) = (min.min(ball.centre - ball.radius), max.max(ball.centre + ball.radius));
            (low, high) = (low.min(ball.centre), high.max(ball.centre));
        }
        let index = self.nodes.len();
        self.nodes.push(Node { min, max, start, end, second: 0 });
        if balls.len() > LEAF_SIZE {
            let (axis, half) = ((high - low).max_position(), balls.len() / 2);
            balls.select_nth_unstable_by(half, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
            self.split(start, start + half);
            self.nodes[index].second = self.split(start + half, end);
        }
        index
    }

    fn cross(&self, a: usize, b: usize, visit: &mut impl Visitor) -> ControlFlow<(), usize> {
        let (first, second) = (&self.nodes[a], &self.nodes[b]);
        if first.min.cmpgt(second.max).any() || second.min.cmpgt(first.max).any() {
            return Continue(0);
        }
        if first.second == 0 && second.second == 0 {
            return self.cross_leaves(first, second, visit);
        }
        if a == b {
            let (left, right) = (a + 1, first.second);
            return Continue(
                self.cross(left, left, visit)?
                    + self.cross(left, right, visit)?
                    + self.cross(right, right, visit)?,
            );
        }
        // Opening the wider box first isolates a boulder before it is compared with all the sand.
        let width = |node: &Node| (node.max - node.min).max_element();
        let open_first = second.second == 0 || (first.second != 0 && width(first) >= width(second));
        let (open, other) = if open_first { (a, b) } else { (b, a) };
        Continue(
            self.cross(open + 1, other, visit)?
                + self.cross(self.nodes[open].second, other, visit)?,
        )
    }

    fn cross_leaves(&self, a: &Node, b: &Node, visit: &mut impl Visitor) -> ControlFlow<(), usize> {
        let mut tests = 0;
        for index in a.start..a.end {
            let ball = &self.balls[index];
            let others = &self.balls[if a.start == b.start { index + 1 } else { b.start }..b.end];
            tests += others.len();
            for other in others {
                let reach = ball.radius + other.radius;
                if ball.centre.distance_squared(other.centre) <= reach * reach {
                    visit(ball.object.min(other.object), ball.object.max(other.object))?;
                }
            }
        }
        Continue(tests)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tree_of(balls: &[(DVec3, f64)]) -> Tree {
        let mut tree = Tree::default();
        let ball = |(&(centre, radius), object)| Ball { centre, radius, object };
        tree.rebuild(balls.iter().zip(0..).map(ball));
        tree
    }

    proptest! {
        #[test]
        fn finds_what_trying_all_pairs_finds(
            balls in prop::collection::vec(([-9.0..9.0, -9.0..9.0, -1.0..1.0], -3.0..2.0f64), 0..150)
        ) {
            let balls: Vec<_> = balls.iter().map(|&(at, size)| (DVec3::from(at), size.exp())).collect();
            let mut found = Vec::new();
            let search = tree_of(&balls).each_overlap(&mut |a, b| {
                found.push((a as usize, b as usize));
                Continue(())
            });
            prop_assert!(search.is_continue());
            found.sort_unstable();
            let all = (0..balls.len()).flat_map(|a| (a + 1..balls.len()).map(move |b| (a, b)));
            let expected: Vec<_> = all
                .filter(|&(a, b)| balls[a].0.distance(balls[b].0) <= balls[a].1 + balls[b].1)
                .collect();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn a_boulder_and_a_far_off_ball_leave_the_work_in_proportion() {
        let tests_per_ball = |side: u32| {
            let grain = |n| glam::UVec3::new(n % side, n / side % side, n / side / side).as_dvec3();
            let mut balls: Vec<_> = (0..side.pow(3)).map(|n| (grain(n), 0.55)).collect();
            balls.extend([(DVec3::new(0.0, 0.0, -1000.0), 1000.0), (DVec3::splat(1e15), 0.5)]);
            tree_of(&balls).each_overlap(&mut |_, _| Continue(())).continue_value().unwrap() as f64
                / balls.len() as f64
        };
        let (small, large) = (tests_per_ball(20), tests_per_ball(40));
        assert!(large < 200.0 && large < 1.3 * small, "{small} then {large}");
    }
}
