//! The common case of [`spring_law`](super::spring_law), for four connections at a time.
//!
//! Let d be the offset from the second body to the first, v their relative velocity, and r = |d|.
//! With stiffness k and damping c:
//!
//! ```text
//! f = k·(rest length − r) − c·(d·v)/r        force on the first body = d·f/r
//! ```
//!
//! A lane is left to the scalar law if it breaks, yields, has zero length, is a rope or a muscle,
//! or has a route.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use crate::storage::SpringMaterial;

/// The kernel's parameters: stiffness, damping, tolerance and yield force. Those last three get
/// a negative tolerance, which always sends it to the scalar law.
pub(super) fn kernel_params(material: &SpringMaterial) -> [f64; 4] {
    // The force is infinite where r² underflows, and that must fail the test against the tolerance.
    let tolerance = material.tolerance.min(f64::MAX);
    let is_special = material.is_rope || material.is_muscle || material.has_route;
    let tolerance = if is_special { -1.0 } else { tolerance };
    [material.stiffness, material.damping, tolerance, material.yield_force]
}

/// r, 1/r² and d·v. The kernels compute these in a separate loop. The square root and the division
/// have such long latencies that a single loop could not overlap successive batches.
#[derive(Clone, Copy)]
pub(super) struct SpringGeometry<S: Simd> {
    pub distance: f64x4<S>,
    inverse_square: f64x4<S>,
    offset_dot_velocity: f64x4<S>,
}

impl<S: Simd> SpringGeometry<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = f64x4::splat(simd, 0.0);
        Self { distance: zero, inverse_square: zero, offset_dot_velocity: zero }
    }

    #[inline(always)]
    pub fn new(simd: S, distance_squared: f64x4<S>, offset_dot_velocity: f64x4<S>) -> Self {
        let inverse_square = f64x4::splat(simd, 1.0) / distance_squared;
        Self { distance: distance_squared.sqrt(), inverse_square, offset_dot_velocity }
    }

    /// Returns f/r, and a mask of the lanes for which it is valid. At r = 0 the force is NaN, so
    /// that lane is not in the mask.
    #[inline(always)]
    pub fn force_over_distance(
        &self,
        rest_length: f64x4<S>,
        params: [f64x4<S>; 4],
    ) -> (f64x4<S>, mask64x4<S>) {
        let [stiffness, damping, tolerance, yield_force] = params;
        let inverse = self.distance * self.inverse_square;
        let elastic = stiffness * (rest_length - self.distance);
        let force = elastic - damping * (self.offset_dot_velocity * inverse);
        let handled = force.abs().simd_le(tolerance) & elastic.abs().simd_le(yield_force);
        (force * inverse, handled)
    }
}
