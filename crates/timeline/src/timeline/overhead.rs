//! Where an object passes over or under the point that it looks at.

use super::compound::Compound;
use super::{Entry, effect::Effect};
use crate::space::{Exact, Frames, Sweep};
use glam::DVec3;
use std::ops::Range;

/// The direction of a look is first sampled in so many equal parts.
const PARTS: u32 = 32;

/// The frames of some overlapping nodes, during which a look passes the vertical.
#[derive(Clone, Debug, PartialEq)]
pub struct Overhead {
    pub times: Range<u64>,
    /// The node by whose share the frames go, if it acts alone. Otherwise they go by time.
    pub driver: Option<usize>,
    pub frames: Frames,
}

impl Overhead {
    /// Each node that overlaps others has them all sampled again, so more than these stay level.
    pub const MAX_NODES: usize = 16;

    /// For the nodes from `first_node` on, which overlap, in a timeline that has none for them.
    pub fn find(compound: &Compound, entries: &[Entry], first_node: usize) -> Option<Self> {
        let (nodes, before) = (first_node..entries.len(), compound.after(first_node));
        let effect = |node: usize| &compound.layers[node].effect;
        let looks = |node| matches!(effect(node), Effect::Look { .. });
        if before.focus.is_none() && !nodes.clone().any(looks) {
            return None;
        }
        let times = compound.layers[first_node].first_start..compound.layers.last()?.all_ended;
        let acting = nodes.filter(|&node| !effect(node).is_still());
        let last = acting.clone().max_by_key(|&node| entries[node].end)?;
        let is_alone =
            acting.clone().all(|it| it == last || entries[it].end <= entries[last].start);
        let is_whole =
            entries[last].start == times.start && !matches!(effect(last), Effect::Replay(_));
        let driver = (is_alone && is_whole).then_some(last);
        if entries[last].end == times.start {
            return None;
        }

        let pose = |at: f64| {
            let span = if driver.is_some() { 0 } else { times.end - times.start };
            let time = times.start.saturating_add((at * span as f64) as u64);
            let share =
                |node, entry: &Entry| if driver == Some(node) { at } else { entry.eased(time) };
            compound.blend(entries, time, None, share)
        };
        let direction = |at| Some(pose(at)).and_then(|it| Some(it.focus? - it.position));
        let start = if before.focus.is_some() { before } else { pose(0.0) };
        let grid = (0..=PARTS).map(|part| f64::from(part) / f64::from(PARTS));
        // While it looks at nothing, any level direction will do.
        let frames =
            Frames::new(|at| direction(at).unwrap_or(DVec3::Y), grid, Sweep::Look(start.angles));
        (!frames.is_empty()).then_some(Self { times, driver, frames })
    }

    /// The angles at one of its times, for a pose that looks at a point.
    pub fn angles(&self, time: u64, share: impl Fn(usize) -> f64, mut pose: Exact) -> DVec3 {
        pose.face_focus();
        self.frames.angles(self.parameter(time, share), pose.angles)
    }

    /// Which smooth piece one of its times is in.
    pub fn piece(&self, time: u64, share: impl Fn(usize) -> f64) -> usize {
        let at = self.parameter(time, share);
        self.frames.kinks().take_while(|&kink| kink <= at).count()
    }

    fn parameter(&self, time: u64, share: impl Fn(usize) -> f64) -> f64 {
        let Range { start, end } = self.times;
        self.driver.map_or((time - start) as f64 / (end - start) as f64, share)
    }
}
