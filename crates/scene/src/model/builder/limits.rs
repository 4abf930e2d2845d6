//! The stated limits on a scene's size. Each is checked before the memory is allocated.

use super::BuildError;
use motile_timeline::Timeline;

/// The physics tests each plane against every object, and the renderer clips it by every other.
pub const MAX_PLANES: usize = 10_000;

pub const MAX_JOINTS: usize = 1_000_000;

/// For one connection. Each connection has its own copy of its template's, so this bounds the
/// memory that a short file can ask for.
pub const MAX_PULLEYS: usize = 32;

const MAX_COPY_BYTES: usize = 2 << 30;
const COPY_BYTES_PER_GENERATED_OBJECT: usize = 32 << 10;

/// The greatest numbers of objects and connections.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Single and generated objects together.
    pub objects: usize,
    pub connections: usize,
    /// Generated objects alone. This also scales the [`CopyBudget`].
    pub generated: usize,
}

/// The numbers that [`Limits`] bounds. Sums saturate.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub objects: usize,
    pub connections: usize,
    pub generated: usize,
}

impl Counts {
    pub fn with_generator(self, objects: usize, connections: usize) -> Self {
        Self {
            objects: self.objects.saturating_add(objects),
            connections: self.connections.saturating_add(connections),
            generated: self.generated.saturating_add(objects),
        }
    }
}

impl Limits {
    /// A cloth of 2048 × 2048 fits, and so does a lattice of 128 × 128 × 128.
    pub const DEFAULT: Self =
        Self { objects: 5_000_000, connections: 20_000_000, generated: usize::MAX };

    pub fn check(self, counts: Counts) -> Result<(), BuildError> {
        let totals = [
            ("built objects", counts.generated, self.generated),
            ("objects", counts.objects, self.objects),
            ("connections", counts.connections, self.connections),
        ];
        match totals.into_iter().find(|(_, count, max)| count > max) {
            Some((what, count, max)) => Err(BuildError::TooMany { what, count, max }),
            None => Ok(()),
        }
    }
}

/// The memory that is left for copies of animations, of which a short file can ask for any number.
///
/// Each `append` makes a copy, and so does each object, muscle or servo whose timeline cannot be shared.
/// The measured path of a leader also counts.
#[derive(Clone, Copy)]
pub struct CopyBudget {
    /// `None` once a charge has failed.
    remaining: Option<usize>,
    max_bytes: usize,
}

impl CopyBudget {
    pub fn new(limits: Limits) -> Self {
        let max_bytes =
            limits.generated.saturating_mul(COPY_BYTES_PER_GENERATED_OBJECT).min(MAX_COPY_BYTES);
        Self { remaining: Some(max_bytes), max_bytes }
    }

    pub fn is_exhausted(self) -> bool {
        self.remaining.is_none()
    }

    /// After one charge has failed, every later one fails too.
    pub fn charge(&mut self, bytes: usize) -> Result<(), BuildError> {
        self.remaining = self.remaining.and_then(|remaining| remaining.checked_sub(bytes));
        match self.remaining {
            Some(_) => Ok(()),
            None => Err(BuildError::CopyBudgetExceeded { max_bytes: self.max_bytes }),
        }
    }

    /// Charges for `count` animators that play `timeline`.
    pub fn charge_animators(
        &mut self,
        timeline: &Timeline,
        count: usize,
    ) -> Result<(), BuildError> {
        if timeline.is_shared() {
            return Ok(());
        }
        self.charge(timeline.memory_usage().saturating_mul(count))
    }

    /// Charges a rough upper bound on the arc-length tables of a leader's path. Curved and
    /// overlapping nodes need tables that are far larger than the nodes themselves.
    pub fn charge_leader(&mut self, timeline: &Timeline) -> Result<(), BuildError> {
        let bytes_per_node = if timeline.is_shared() { 160 } else { 64 << 10 };
        self.charge(timeline.len().saturating_mul(bytes_per_node))
    }
}
