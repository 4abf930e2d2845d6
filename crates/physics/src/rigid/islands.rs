//! Islands: sets of free bodies that touch each other, directly or through other free bodies.
//! Islands are solved independently, and sleep as a whole.

use crate::storage::Bodies;

use super::collision::Pair;

const UNUSED: u32 = u32::MAX;

/// A union–find over the bodies. Clearing it costs only as much as was added.
#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    parents: Vec<u32>,
    /// For a root, the number of contacts in its island.
    contact_counts: Vec<u32>,
    members: Vec<u32>,
}

impl Islands {
    pub fn clear(&mut self, body_count: usize) {
        for body in self.members.drain(..) {
            (self.parents[body as usize], self.contact_counts[body as usize]) = (UNUSED, 0);
        }
        self.parents.resize(body_count, UNUSED);
        self.contact_counts.resize(body_count, 0);
    }

    /// Joins the free bodies of a pair, and returns one of them.
    #[inline]
    pub fn join(&mut self, pair: &Pair, bodies: &Bodies) -> usize {
        let mut free = pair.bodies().filter(|&body| bodies.is_free(body));
        let first = free.next().expect("a pair has a free body");
        let root = self.unite(first, free.next().unwrap_or(first));
        self.add_contacts(root, 1);
        first
    }

    /// Joins the islands of two free bodies, and returns the root.
    #[inline]
    pub fn unite(&mut self, a: usize, b: usize) -> usize {
        let (mut root, mut other) = (self.root(a), self.root(b));
        if root != other {
            if self.contact_counts[other] > self.contact_counts[root] {
                (root, other) = (other, root);
            }
            self.parents[other] = root as u32;
            self.contact_counts[root] += self.contact_counts[other];
        }
        root
    }

    #[inline]
    pub fn add_contacts(&mut self, root: usize, count: usize) {
        self.contact_counts[root] += count as u32;
    }

    /// The body that stands for the island of `body`.
    #[inline]
    pub fn root(&mut self, mut body: usize) -> usize {
        if self.parents[body] == UNUSED {
            self.parents[body] = body as u32;
            self.members.push(body as u32);
        }
        while self.parents[body] as usize != body {
            self.parents[body] = self.parents[self.parents[body] as usize];
            body = self.parents[body] as usize;
        }
        body
    }

    #[inline]
    pub fn contact_count(&self, root: usize) -> usize {
        self.contact_counts[root] as usize
    }
}

/// The solver's tolerance in an island with this many contacts, as a fraction of a pair's typical
/// speed. A few bodies are solved almost exactly, for measurements. A heap is solved well enough to
/// look right, because its convergence takes far longer.
#[inline]
pub(super) fn relative_tolerance(contact_count: usize) -> f64 {
    (3e-7 * (contact_count as f64).powi(2)).min(2e-3)
}
