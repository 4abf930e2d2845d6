//! Collision detection: which bodies are near each other, and where they touch.

mod broad_phase;
mod gjk_clipping;
mod manifold;
mod narrow_phase;
mod pair;
pub(crate) mod proximity;
mod side;

pub(super) use broad_phase::BroadPhase;
pub(super) use manifold::{Manifold, ManifoldPoint};
pub(super) use narrow_phase::{NarrowPhase, is_behind};
pub(super) use pair::{PREFETCH_DISTANCE, Pair, PairFilter, body_size};
pub(crate) use side::{Partner, Side};
