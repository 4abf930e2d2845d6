//! Finds the islands that have contacts and also a mechanism or a soft body.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mechanism::Mechanisms;
use crate::rigid::collision::{Manifold, Pair};
use crate::rigid::islands::Islands;
use crate::rigid::sleep::Assembly;
use crate::soft::{Soft, Softs};
use crate::storage::{Bodies, Links};
use crate::twist::Twist;

/// A soft body's solve is never exact, so it is at rest by the tolerance of an island with at least this
/// many contacts. A cloth's folds go on creeping, so its size counts as this times √(spacing·length).
const MIN_SOFT_CONTACTS: usize = 80;
const CLOTH_LOOSENESS: f64 = 6.0;

/// The mechanisms and the soft bodies of a world.
pub(crate) struct Linked<'a> {
    pub links: &'a Links,
    pub mechanisms: &'a mut Mechanisms,
    pub softs: &'a mut Softs,
}

impl Linked<'_> {
    pub fn is_empty(&self) -> bool {
        self.mechanisms.is_empty() && self.softs.is_empty()
    }

    /// Those that are awake, as sleeping needs to know them.
    pub(in crate::rigid) fn assemblies(
        &self,
        bodies: &Bodies,
        is_asleep: impl Fn(usize) -> bool,
    ) -> Vec<Assembly> {
        let mechanisms =
            self.mechanisms.all.iter().filter(|it| !it.is_asleep(&is_asleep)).map(|mechanism| {
                let [size, length] = mechanism.sizes();
                let (neighbours, is_restless) =
                    (mechanism.supports().collect(), mechanism.is_driven(self.links));
                Assembly {
                    bodies: mechanism.bodies().collect(),
                    neighbours,
                    size,
                    length,
                    is_restless,
                    ..Assembly::default()
                }
            });
        let softs = self.softs.numbered().filter(|it| !is_asleep(it.1.representative())).map(
            |(_, soft)| Assembly {
                bodies: soft.free_bodies.iter().map(|&body| body as usize).collect(),
                neighbours: soft
                    .near_shapes
                    .iter()
                    .chain(&soft.near_nodes)
                    .map(|&body| body as usize)
                    .chain(soft.supports(bodies))
                    .collect(),
                size: if soft.has_threads() {
                    CLOTH_LOOSENESS * (soft.spacing * soft.size).sqrt()
                } else {
                    soft.spacing
                },
                length: soft.size,
                contact_count: if soft.work() > 0 { soft.work().max(MIN_SOFT_CONTACTS) } else { 0 },
                has_internal_forces: soft.holds_shape,
                is_restless: soft.has_muscles,
            },
        );
        mechanisms.chain(softs).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Island {
    pub pairs: Vec<u32>,
    pub mechanisms: Vec<usize>,
    pub softs: Vec<usize>,
    /// Its free bodies that are not nodes of those soft bodies.
    pub bodies: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub previous: Vec<f64>,
    pub direction: Vec<f64>,
    /// The motion of each of the island's bodies before a solve, and at the half step.
    pub before: Vec<Twist>,
    pub half_step: Vec<Twist>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::rigid) struct CoupledIslands {
    pub(super) all: Vec<Island>,
    sets: Islands,
    /// For the conjugate gradients, and for the velocities that the position solve must put back.
    pub(super) scratch: Scratch,
}

impl CoupledIslands {
    /// Finds the islands, and marks their pairs as coupled. `includes` accepts the manifolds that take part.
    pub fn find(
        &mut self,
        pairs: &mut [Pair],
        linked: &Linked,
        bodies: &Bodies,
        is_asleep: impl Fn(usize) -> bool,
        includes: impl Fn(&Pair, &Manifold) -> bool,
    ) {
        let Self { all, sets, .. } = self;
        all.clear();
        sets.clear(bodies.len());
        let softs = || {
            linked
                .softs
                .numbered()
                .filter(|it| it.1.work() > 0 && !is_asleep(it.1.representative()))
        };
        let takes_part =
            |pair: &Pair| pair.manifolds.iter().any(|manifold| includes(pair, manifold));
        if softs().next().is_none() && !pairs.iter().any(takes_part) {
            return;
        }
        // A soft body whose nodes are only touched by others takes part too.
        let soft_of =
            |body: usize| linked.softs.of_node(body, linked.links).filter(|_| bodies.is_free(body));
        let unit = |body: usize| soft_of(body).map_or(body, |soft| soft.representative());
        let mut join = |members: &mut dyn Iterator<Item = usize>| {
            let mut units = members.filter(|&body| bodies.is_free(body)).map(unit);
            let first = units.next().expect("each has a free body");
            units.for_each(|other| _ = sets.unite(first, other));
            first
        };
        let mechanisms =
            || linked.mechanisms.all.iter().enumerate().filter(|it| !it.1.is_asleep(&is_asleep));
        let of_mechanisms =
            Vec::from_iter(mechanisms().map(|(index, it)| (index, join(&mut it.bodies()))));
        let touching = |soft: &Soft| {
            Vec::from_iter(soft.near_shapes.iter().chain(&soft.near_nodes).map(|&it| it as usize))
        };
        let mut busy =
            Vec::from_iter(softs().map(|(_, soft)| {
                join(&mut touching(soft).into_iter().chain([soft.representative()]))
            }));
        let of_pairs = Vec::from_iter(
            pairs
                .iter()
                .zip(0..)
                .filter(|it| takes_part(it.0))
                .map(|(pair, index)| (index, join(&mut pair.bodies()))),
        );

        let has_pairs = FxHashSet::from_iter(of_pairs.iter().map(|&(_, body)| sets.root(body)));
        busy.extend(
            of_mechanisms
                .iter()
                .map(|it| it.1)
                .filter(|&body| has_pairs.contains(&sets.root(body))),
        );
        let mut index_of = FxHashMap::default();
        for body in busy {
            let next = index_of.len();
            index_of.entry(sets.root(body)).or_insert(next);
        }
        all.resize_with(index_of.len(), Island::default);
        let mut island_of = |body: usize| index_of.get(&sets.root(body)).copied();
        for (index, body) in of_pairs {
            if let Some(island) = island_of(body) {
                pairs[index as usize].is_coupled = true;
                all[island].pairs.push(index);
                all[island].bodies.extend(pairs[index as usize].bodies());
            }
        }
        for (index, body) in of_mechanisms {
            if let Some(island) = island_of(body) {
                all[island].mechanisms.push(index);
                all[island].bodies.extend(linked.mechanisms.all[index].bodies());
            }
        }
        for (index, soft) in linked.softs.numbered().filter(|it| !is_asleep(it.1.representative()))
        {
            if let Some(island) = island_of(soft.representative()) {
                all[island].softs.push(index);
                all[island].bodies.extend(
                    soft.near_shapes.iter().map(|&body| body as usize).filter(|_| soft.work() > 0),
                );
            }
        }
        for island in all {
            island.bodies.retain(|&body| bodies.is_free(body) && soft_of(body).is_none());
            island.bodies.sort_unstable();
            island.bodies.dedup();
        }
    }
}
