//! The pairs of spheres that are near enough to touch soon.
//!
//! Each sphere is searched for with a skin around it. The list holds until one of them could leave
//! its skin, which is checked before each step, so a step never misses a contact.

use std::ops::ControlFlow;

use glam::DVec3;

use super::tree::{Ball, Tree};
use crate::laws::Touch;
use crate::step::{Limit, time_to_cover};
use crate::store::{Bodies, Kind, Links};
use crate::{Cause, Part};

/// A skin is this part of the radius, or the travel of `SKIN_STEPS` steps if that is more.
const SKIN_RATIO: f64 = 0.2;
const SKIN_STEPS: f64 = 4.0;
/// With more pairs than this for each sphere, shorter steps cost less than thicker skins.
const CROWDED: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    /// The lower index is first.
    pub ends: [u32; 2],
    pub touch: Touch,
    /// The direction in which the first sphere came at the second.
    pub approach: DVec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    /// In order of their ends, so that sums do not depend on the search.
    pub pairs: Vec<Pair>,
    /// The objects with a radius. Empty if no two can touch.
    spheres: Vec<usize>,
    /// For each sphere, its place at the last search and how far it may stray. Empty if stale.
    skins: Vec<(DVec3, f64)>,
    /// The ends and the index of each connection between spheres, in order.
    joined: Vec<([u32; 2], u32)>,
    tree: Tree,
    found: Vec<[u32; 2]>,
    spare: Vec<Pair>,
}

impl Neighbours {
    pub fn new(bodies: &Bodies, links: &Links) -> Self {
        let round = |index: usize| bodies.radius[index] > 0.0;
        let spheres: Vec<_> = (0..bodies.len()).filter(|&index| round(index)).collect();
        if spheres.len() < 2 || !bodies.free().any(round) {
            return Self::default();
        }
        let mut joined: Vec<_> = (links.ends.iter().zip(0..))
            .filter(|(ends, _)| ends.iter().all(|&end| round(end as usize)))
            .map(|(&[a, b], link)| ([a.min(b), a.max(b)], link))
            .collect();
        joined.sort_unstable();
        Self { spheres, joined, ..Self::default() }
    }

    pub fn can_touch(&self) -> bool {
        !self.spheres.is_empty()
    }

    /// Makes the next refresh search again.
    pub fn forget(&mut self) {
        self.skins.clear();
    }

    /// The longest step that leaves every skin at its thinnest.
    pub fn thin_step(&self, bodies: &Bodies) -> Limit {
        let mut limit = Limit::NONE;
        for &index in &self.spheres {
            let (speed, acceleration) = motion(bodies, index);
            let step = time_to_cover(SKIN_RATIO * bodies.radius[index], speed, acceleration);
            limit.tighten(Limit { step, cause: Cause::Speed, part: Part::object(index) });
        }
        limit
    }

    /// Makes the list hold through a step of `horizon` seconds or, if that would make it crowded,
    /// through the shorter step that it gives.
    pub fn refresh(&mut self, bodies: &Bodies, links: &Links, mut horizon: f64) -> Limit {
        let within = |(&index, &(anchor, skin)): (&usize, &(DVec3, f64))| {
            bodies.position[index].distance(anchor) + travel(bodies, index, horizon) <= skin
        };
        if self.skins.len() == self.spheres.len()
            && self.spheres.iter().zip(&self.skins).all(within)
        {
            return Limit::NONE;
        }

        let thin = self.thin_step(bodies).at_least_sane();
        let mut limit = Limit::NONE;
        // Spheres that crowd even with thin skins are really that close, and all pairs are kept.
        let room = |horizon| if horizon > thin.step { CROWDED } else { usize::MAX };
        while self.search(bodies, horizon, room(horizon)).is_break() {
            limit = Limit::stepped(0.5 * horizon, thin.cause, thin.part).at_least_sane();
            horizon = limit.step;
        }
        self.merge(bodies, links);
        limit
    }

    /// Gives up on finding more than `room` pairs for each sphere.
    fn search(&mut self, bodies: &Bodies, horizon: f64, room: usize) -> ControlFlow<()> {
        self.skins.clear();
        self.skins.extend(self.spheres.iter().map(|&index| {
            let skin = (SKIN_RATIO * bodies.radius[index])
                .max(SKIN_STEPS * travel(bodies, index, horizon));
            (bodies.position[index], skin)
        }));
        self.tree.rebuild(self.spheres.iter().zip(&self.skins).map(|(&index, &(centre, skin))| {
            Ball { centre, radius: bodies.radius[index] + skin, object: index as u32 }
        }));
        self.found.clear();
        let most = room.saturating_mul(self.spheres.len());
        self.tree.each_overlap(&mut |a, b| {
            if bodies.is_free(a as usize) || bodies.is_free(b as usize) {
                self.found.push([a, b]);
            }
            if self.found.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.found.sort_unstable();
        ControlFlow::Continue(())
    }

    /// Turns the pairs found into the list: drops the connected, and keeps the others' history.
    fn merge(&mut self, bodies: &Bodies, links: &Links) {
        std::mem::swap(&mut self.pairs, &mut self.spare);
        self.pairs.clear();
        let mut old = self.spare.iter().peekable();
        let mut joined = self.joined.iter().peekable();
        for &ends in &self.found {
            while joined.next_if(|entry| entry.0 < ends).is_some() {}
            let (mut held, mut torn) = (false, false);
            while let Some(&(_, link)) = joined.next_if(|entry| entry.0 == ends) {
                held |= links.kind[link as usize] != Kind::Broken;
                torn = true;
            }
            if held {
                continue;
            }
            while old.next_if(|pair| pair.ends < ends).is_some() {}
            self.pairs.push(old.next_if(|pair| pair.ends == ends).copied().unwrap_or_else(|| {
                let [a, b] = ends.map(|end| end as usize);
                let overlap = bodies.separation(a, b).1 < bodies.radius[a] + bodies.radius[b];
                let touch = if torn && overlap { Touch::passing() } else { Touch::default() };
                Pair { ends, touch, approach: DVec3::ZERO }
            }));
        }
    }
}

fn motion(bodies: &Bodies, index: usize) -> (f64, f64) {
    (bodies.velocity[index].length(), bodies.acceleration(index).length())
}

/// The furthest that an object goes in a step of `seconds`.
fn travel(bodies: &Bodies, index: usize, seconds: f64) -> f64 {
    let (speed, acceleration) = motion(bodies, index);
    (speed + 0.5 * acceleration * seconds) * seconds
}
