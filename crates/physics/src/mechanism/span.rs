//! Finds out whether links are stretched in a straight line between two supports.

use std::collections::VecDeque;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::link::LinkId;
use crate::storage::{Bodies, Links};

/// A path counts as straight up to this many times the distance between its ends.
const STRAIGHT: f64 = 1.05;

/// Searches outward from all supports at once, through the bodies' centres, and examines the paths
/// where two searches meet. Links that have no support count as straight, because they may be strung
/// across a frame.
pub(super) fn has_straight_span(ids: &[LinkId], links: &Links, bodies: &Bodies) -> bool {
    let mut neighbours = FxHashMap::<usize, Vec<usize>>::default();
    // For each body, where its path starts, and how long it is.
    let (mut paths, mut queue) = (FxHashMap::<usize, (DVec3, f64)>::default(), VecDeque::new());
    for ends in ids.iter().map(|id| id.bodies(links)) {
        if let [Some(a), Some(b)] = ends {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        let is_support = |&body: &usize| ends.contains(&None) || !bodies.is_free(body);
        for body in ends.into_iter().flatten().filter(is_support) {
            if paths.insert(body, (bodies.position[body], 0.0)).is_none() {
                queue.push_back(body);
            }
        }
    }
    while let Some(body) = queue.pop_front() {
        let (start, length) = paths[&body];
        for &next in neighbours.get(&body).into_iter().flatten() {
            let length = length + bodies.position[body].distance(bodies.position[next]);
            match paths.get(&next) {
                Some(&(end, rest)) if length + rest < STRAIGHT * start.distance(end) => {
                    return true;
                }
                Some(_) => {}
                None => {
                    paths.insert(next, (start, length));
                    queue.push_back(next);
                }
            }
        }
    }
    paths.is_empty()
}
