//! Carries contacts over from one list of neighbours to the next.

use super::patch::{Past, Patch};
use crate::pairs::Tile;
use crate::store::Buckets;

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// Under each pair's first sphere: its second, and its past.
    pairs: Buckets<(u32, Past)>,
}

impl History {
    pub fn record(&mut self, objects: usize, patches: &[(Tile, Patch)]) {
        let entries = patches.iter().flat_map(|(tile, patch)| {
            patch.engaged().map(|seat| {
                let [a, b] = tile.ends(seat);
                (a, (b as u32, (patch.touch(seat), patch.approach[seat])))
            })
        });
        self.pairs.refill(objects, entries);
        self.pairs.sort_each_by_key(|entry| entry.0);
    }

    pub fn find(&self, [a, b]: [u32; 2]) -> Option<Past> {
        let bucket = &self.pairs[a as usize];
        bucket.binary_search_by_key(&b, |entry| entry.0).ok().map(|found| bucket[found].1)
    }
}
