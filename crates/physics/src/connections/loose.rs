//! Puts the connections that fit no band into tiles.

use super::law;
use crate::pairs::{Ball, Entry, MOST_PAIRS, Tiles, Tree, deal};
use crate::store::{Bodies, Links};

/// What goes with a tile of connections.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// By seat.
    pub links: Vec<u32>,
    /// No connection's ends were nearer than this at the latest sum of forces.
    pub nearest: f64,
}

pub(super) fn tiles(mut loose: Vec<u32>, links: &Links, bodies: &Bodies) -> Tiles<Roster> {
    if loose.len() > MOST_PAIRS {
        let ranks = ranks_in_space(bodies);
        loose.sort_by_cached_key(|&link| {
            let [a, b] = links.ends(link as usize);
            ranks[a].min(ranks[b])
        });
    }
    deal(&mut loose);
    let mut tiles = Tiles::<Roster>::default();
    tiles.refill(bodies.len(), loose.len().div_ceil(MOST_PAIRS), |tiles| {
        for ((tile, roster), part) in tiles.iter_mut().zip(loose.chunks(MOST_PAIRS)) {
            let entries = part.iter().map(|&link| link as usize).map(|link| Entry {
                ends: links.ends[link],
                length: links.rest[link],
                law: law::numbers(&links.material[link]),
            });
            tile.fill(bodies.len(), entries);
            roster.links = part.to_vec();
        }
    });
    tiles
}

/// Numbers the objects so that neighbours are close, whatever the order in which they were added.
/// A tile then has few objects for its connections.
fn ranks_in_space(bodies: &Bodies) -> Vec<u32> {
    let mut tree = Tree::default();
    let points = bodies.position.iter().zip(0..);
    tree.rebuild(points.map(|(&centre, object)| Ball { centre, radius: 0.0, object }));
    let mut ranks = vec![0; bodies.len()];
    tree.objects().zip(0..).for_each(|(object, rank)| ranks[object as usize] = rank);
    ranks
}
