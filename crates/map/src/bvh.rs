//! A bounding volume hierarchy that never changes, with four children to a node.
//!
//! Parry's tree has two children and `f64` boxes. This one tests four `f32` boxes at once, after
//! Dammertz, Hanika and Keller, "Shallow bounding volume hierarchies for fast SIMD ray tracing of
//! incoherent rays" (2008).

use crate::ray::Ray;
use glam::{DVec3, Vec3, Vec3A, Vec4};

/// Marks a child that is an item, not a node.
const LEAF: u32 = 1 << 31;
/// Boxes grow by this fraction of the largest coordinate, which covers all `f32` rounding.
const PADDING: f32 = 2e-6;
const BINS: usize = 8;
/// Below this depth nodes are halved, so that no input makes the tree deeper than 12 + log₄ n.
const MAX_HEURISTIC_DEPTH: u32 = 12;

#[derive(Debug, Default)]
pub(crate) struct Bvh {
    /// The root is the last.
    nodes: Vec<Node>,
    bounds: [DVec3; 2],
}

#[derive(Debug)]
struct Node {
    /// For each axis, the four minima and the four maxima. An unused child's box is inside out.
    planes: [[Vec4; 2]; 3],
    children: [u32; 4],
}

#[derive(Clone, Copy)]
struct Aabb {
    min: Vec3A,
    max: Vec3A,
}

#[derive(Clone, Copy)]
struct Item {
    aabb: Aabb,
    index: u32,
}

/// A ray in the form that tests four boxes.
struct WideRay {
    origin: [Vec4; 3],
    inverse: [Vec4; 3],
    /// For each axis, whether the ray meets the maximum first.
    is_reversed: [bool; 3],
    /// How far `origin` is along the true ray.
    start: f64,
}

impl Aabb {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |whole, item| whole.union(item.aabb))
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Twice the centre.
    fn sum(self) -> Vec3A {
        self.min + self.max
    }

    fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.z * (size.x + size.y)
    }
}

impl Bvh {
    /// Queries name a box by its position in `boxes`.
    pub fn new(boxes: impl Iterator<Item = [DVec3; 2]>) -> Self {
        let item = |(index, [min, max]): (u32, [DVec3; 2])| Item {
            aabb: Aabb { min: min.as_vec3a(), max: max.as_vec3a() },
            index,
        };
        let mut items = Vec::from_iter((0..).zip(boxes).map(item));
        if items.is_empty() {
            return Self::default();
        }
        let whole = Aabb::of(&items);
        let padding = PADDING * whole.min.abs().max(whole.max.abs()).max_element().max(1.0);
        for Item { aabb, .. } in &mut items {
            *aabb = Aabb { min: aabb.min - padding, max: aabb.max + padding };
        }
        let bounds = [whole.min - padding, whole.max + padding].map(|it| it.as_dvec3());
        let mut tree = Self { nodes: Vec::with_capacity(items.len() / 2 + 1), bounds };
        tree.add_node(&mut items, 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    fn add_node(&mut self, items: &mut [Item], depth: u32) -> (u32, Aabb) {
        // Child i gets the items from cuts[i] to cuts[i + 1].
        let mut cuts = [0, 1, 2, 3, items.len()].map(|cut| cut.min(items.len()));
        if items.len() > 4 {
            cuts[1..].fill(items.len());
            for _ in 0..3 {
                let largest = (0..4).max_by_key(|&it| cuts[it + 1] - cuts[it]).unwrap_or(0);
                let (start, end) = (cuts[largest], cuts[largest + 1]);
                // This replaces a spare copy of the end.
                cuts[3] = start + split(&mut items[start..end], depth);
                cuts.sort_unstable();
            }
        }
        let mut node = Node { planes: [[Vec4::INFINITY, Vec4::NEG_INFINITY]; 3], children: [0; 4] };
        let mut whole = Aabb::EMPTY;
        for slot in 0..4 {
            let (child, aabb) = match &mut items[cuts[slot]..cuts[slot + 1]] {
                [] => continue,
                [item] => (LEAF | item.index, item.aabb),
                group => self.add_node(group, depth + 1),
            };
            node.children[slot] = child;
            for (axis, [min, max]) in node.planes.iter_mut().enumerate() {
                (min[slot], max[slot]) = (aabb.min[axis], aabb.max[axis]);
            }
            whole = whole.union(aabb);
        }
        self.nodes.push(node);
        (self.nodes.len() as u32 - 1, whole)
    }

    /// Visits each box that the ray may enter within `limit`, roughly nearest first. `visit` lowers
    /// the limit when it finds a hit.
    pub fn cast(&self, ray: &Ray, limit: &mut f64, mut visit: impl FnMut(usize, &mut f64)) {
        let Some(root) = self.nodes.last() else { return };
        // A finite inverse avoids 0 · ∞ for a ray along an axis.
        let inverse = ray.direction.recip().clamp(DVec3::splat(-1e25), DVec3::splat(1e25));
        let [low, high] = self.bounds.map(|corner| (corner - ray.origin) * inverse);
        // Starting at the tree's own box keeps the rounding within the padding.
        let start = low.min(high).max_element().max(0.0);
        if start <= low.max(high).min_element().min(*limit) {
            let splat = |vector: DVec3| vector.as_vec3().to_array().map(Vec4::splat);
            let is_reversed = inverse.to_array().map(|it| it < 0.0);
            let origin = splat(ray.at(start));
            let ray = WideRay { origin, inverse: splat(inverse), is_reversed, start };
            self.cast_from(root, &ray, limit, &mut visit);
        }
    }

    fn cast_from(
        &self,
        node: &Node,
        ray: &WideRay,
        limit: &mut f64,
        visit: &mut impl FnMut(usize, &mut f64),
    ) {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::splat((*limit - ray.start) as f32));
        for (axis, planes) in node.planes.iter().enumerate() {
            let distance =
                |is_max| (planes[is_max as usize] - ray.origin[axis]) * ray.inverse[axis];
            entry = entry.max(distance(ray.is_reversed[axis]));
            exit = exit.min(distance(!ray.is_reversed[axis]));
        }
        let mut entered = entry.cmple(exit.min(Vec4::MAX)).bitmask();
        let entry = entry.to_array();
        while entered != 0 {
            let mut nearest = entered.trailing_zeros() as usize & 3;
            let mut others = entered & (entered - 1);
            while others != 0 {
                let slot = others.trailing_zeros() as usize & 3;
                nearest = if entry[slot] < entry[nearest] { slot } else { nearest };
                others &= others - 1;
            }
            if ray.start + f64::from(entry[nearest]) > *limit {
                return;
            }
            entered ^= 1 << nearest;
            match node.children[nearest] {
                child @ ..LEAF => self.cast_from(&self.nodes[child as usize], ray, limit, visit),
                leaf => visit((leaf - LEAF) as usize, limit),
            }
        }
    }

    /// Visits each box that overlaps `bounds`, and perhaps some that nearly do.
    pub fn overlap(&self, bounds: [DVec3; 2], mut visit: impl FnMut(usize)) {
        let [low, high] = bounds.map(|it| it.as_vec3().max(Vec3::MIN).min(Vec3::MAX));
        let mut pending = Vec::from_iter(self.nodes.last());
        while let Some(node) = pending.pop() {
            let overlapping =
                node.planes.iter().enumerate().fold(15, |mask, (axis, [min, max])| {
                    let (low, high) = (Vec4::splat(low[axis]), Vec4::splat(high[axis]));
                    mask & (min.cmple(high) & max.cmpge(low)).bitmask()
                });
            for slot in (0..4).filter(|slot| overlapping >> slot & 1 == 1) {
                match node.children[slot] {
                    child @ ..LEAF => pending.push(&self.nodes[child as usize]),
                    leaf => visit((leaf - LEAF) as usize),
                }
            }
        }
    }
}

/// Divides two or more items in two, along the axis on which their centres spread most. It returns
/// the size of the first part. Neither is empty.
fn split(items: &mut [Item], depth: u32) -> usize {
    let point = |item: &Item| Aabb { min: item.aabb.sum(), max: item.aabb.sum() };
    let centers = items.iter().map(point).fold(Aabb::EMPTY, Aabb::union);
    let axis = (centers.max - centers.min).max_position();
    let (low, width) = (centers.min[axis], centers.max[axis] - centers.min[axis]);
    let key = |item: &Item| item.aabb.sum()[axis];

    if items.len() > 8 && depth < MAX_HEURISTIC_DEPTH && width > 1e-6 {
        let scale = BINS as f32 / width;
        let bin = |item: &Item| (((key(item) - low) * scale) as usize).min(BINS - 1);
        let cut = cheapest_cut(items, bin);
        let mut count = 0;
        for index in 0..items.len() {
            let is_first = bin(&items[index]) < cut;
            items.swap(count, index);
            count += usize::from(is_first);
        }
        debug_assert!(0 < count && count < items.len(), "the first and last bins have an item");
        return count;
    }
    // A multiple of four fills the lowest nodes.
    let half = items.len() / 2;
    let count = if items.len() > 4 { half.next_multiple_of(4) } else { half };
    items.select_nth_unstable_by(count, |a, b| key(a).total_cmp(&key(b)));
    count
}

/// The first bin of the second part, by the binned surface area heuristic (Wald, 2007).
fn cheapest_cut(items: &[Item], bin: impl Fn(&Item) -> usize) -> usize {
    let merge = |a: (Aabb, u32), b: &(Aabb, u32)| (a.0.union(b.0), a.1 + b.1);
    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for item in items {
        let bin = &mut bins[bin(item)];
        *bin = merge(*bin, &(item.aabb, 1));
    }
    let cost = |part: &[(Aabb, u32)]| {
        let (aabb, count) = part.iter().fold((Aabb::EMPTY, 0), merge);
        aabb.half_area() * count as f32
    };
    let costs = (1..BINS).map(|cut| (cut, cost(&bins[..cut]) + cost(&bins[cut..])));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |(cut, _)| cut)
}
