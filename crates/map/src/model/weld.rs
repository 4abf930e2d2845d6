//! Joins loose faces into an indexed mesh.
//!
//! The engine hides an inner edge only if both faces use the same two vertices and wind the same
//! way. The file promises neither, and may have a face twice, once for each side.

use glam::DVec3;
use std::collections::{HashMap, HashSet};

/// Triangles that share their corners. Both of their sides collide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// The corners.
    pub vertices: Vec<DVec3>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub(super) fn weld(faces: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let mut surface = Self::default();
        let (mut indices, mut seen) = (HashMap::new(), HashSet::new());
        for face in faces {
            let triangle = face.map(|corner| {
                *indices.entry(exact_key(corner)).or_insert_with(|| {
                    surface.vertices.push(corner);
                    surface.vertices.len() as u32 - 1
                })
            });
            let mut sorted = triangle;
            sorted.sort_unstable();
            if seen.insert(sorted) {
                surface.triangles.push(triangle);
            }
        }
        surface.wind_alike();
        surface
    }

    /// Flips triangles until the two at each edge run along it in opposite directions. The first
    /// triangle of each connected patch keeps its winding.
    fn wind_alike(&mut self) {
        let sorted = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
        let uses = self.triangles.iter().enumerate();
        let uses = uses.flat_map(|(index, &it)| edges(it).map(|edge| (sorted(edge), index)));
        let mut uses = Vec::from_iter(uses);
        uses.sort_unstable();

        let mut is_done = vec![false; self.triangles.len()];
        let mut pending = Vec::new();
        for first in 0..self.triangles.len() {
            pending.extend((!std::mem::replace(&mut is_done[first], true)).then_some(first));
            while let Some(index) = pending.pop() {
                for edge in edges(self.triangles[index]) {
                    let start = uses.partition_point(|it| it.0 < sorted(edge));
                    let sharing = uses[start..].iter().take_while(|it| it.0 == sorted(edge));
                    // Where three faces meet, no winding suits them all.
                    if sharing.take(3).count() != 2 {
                        continue;
                    }
                    let other = uses[start].1 + uses[start + 1].1 - index;
                    if !std::mem::replace(&mut is_done[other], true) {
                        if edges(self.triangles[other]).contains(&edge) {
                            self.triangles[other].swap(1, 2);
                        }
                        pending.push(other);
                    }
                }
            }
        }
    }
}

/// Equal for equal points. Adding 0 turns −0 into 0.
pub(super) fn exact_key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
