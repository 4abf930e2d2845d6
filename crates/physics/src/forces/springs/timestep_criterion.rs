//! The time-step criteria of connections: stiffness, damping and the relative speed of the ends.

use fearless_simd::{f64x4, prelude::*};
use glam::DVec3;

use super::spring_law::tensions;
use crate::simd::to_bits;
use crate::storage::{Bodies, Connections, Law, SpringMaterial};
use crate::timestep::{DtLimit, StiffnessSums, time_to_travel};
use crate::{Cause, Part};

/// The largest ω·h of one spring, with ω² = k·(1/m₁ + 1/m₂). It gives 31 steps per half period.
const MAX_OMEGA_DT: f64 = 0.1;
/// The largest γ·h of one damper, with γ = c·(1/m₁ + 1/m₂). The distance that a body coasts against
/// the damper has a relative error of up to half the square of this.
const MAX_GAMMA_DT: f64 = 0.1;
/// A step across the kink in a yielding connection's force has an error of up to (ω·h)²/4 of the
/// kinetic energy, which stays in the rest length. So its step is shortened by this factor.
const YIELDING_DT_FACTOR: f64 = 0.5;

/// The largest relative motion of a connection's ends in one step, as a fraction of their distance.
const MAX_TRAVEL_FRACTION: f64 = 0.1;
/// Ends that are closer than this fraction of the rest length count as being that far apart, so
/// that they can pass through each other in a finite number of steps.
const MIN_DISTANCE_FRACTION: f64 = 1e-3;

/// The step that the stiffness and damping of the intact connections allow. Also fills `sums`.
pub(super) fn stiffness_limit(
    connections: &Connections,
    bodies: &Bodies,
    sums: &mut StiffnessSums,
) -> DtLimit {
    sums.reset(bodies.len());
    let mut limit = DtLimit::NONE;
    for connection in connections.intact() {
        let [a, b] = connections.ends(connection);
        let SpringMaterial { law, stiffness, damping, yield_force, .. } =
            connections.material[connection];
        sums.add(a, stiffness, damping);
        sums.add(b, stiffness, damping);
        if !law.is_spring() || law == Law::FirmSpring {
            continue;
        }
        let mut inverse_mass_sum = bodies.inverse_mass[a] + bodies.inverse_mass[b];
        if let Some(route) = connections.routes.get(&connection) {
            for (body, anchor) in [a, b].into_iter().zip(route.anchors) {
                inverse_mass_sum +=
                    anchor.length_squared() * bodies.swing_response(body, anchor, 0.0);
            }
        }
        let alone = DtLimit::stiffness_or_damping(
            MAX_OMEGA_DT / (stiffness * inverse_mass_sum).abs().sqrt(),
            MAX_GAMMA_DT / (damping * inverse_mass_sum).abs(),
            Part::connection(connection),
        );
        let factor = if yield_force.is_finite() { YIELDING_DT_FACTOR } else { 1.0 };
        limit.tighten(DtLimit { dt: factor * alone.dt, ..alone });
    }
    limit.tighten(sums.dt_limit(bodies));
    limit
}

/// The step that resolves the springs with a route. A body swings about its anchor as a pendulum
/// does, with ω² = tension·arm/I, and a rope swings about its pulley.
pub(super) fn swing_limit(connections: &Connections, bodies: &Bodies) -> DtLimit {
    let mut limit = DtLimit::NONE;
    for (&connection, route) in &connections.routes {
        if connections.broken[connection] || !connections.material[connection].law.is_spring() {
            continue;
        }
        let span = connections.span(connection, |it| bodies.position[it], |it| bodies.rotation[it]);
        let length = span
            .end_length
            .max(0.1 * span.length)
            .max(MIN_DISTANCE_FRACTION * connections.rest_length[connection]);
        let tension = tensions(connections, bodies, connection)[1].abs();
        for (body, anchor) in connections.ends(connection).into_iter().zip(route.anchors) {
            let mut rate =
                (tension * anchor.length() * bodies.swing_response(body, anchor, 0.0)).sqrt();
            if anchor != DVec3::ZERO {
                rate = rate.max(bodies.spin[body].length());
            }
            if !route.pulleys.is_empty() {
                rate = rate.max(bodies.velocity[body].length() / length);
            }
            let part = Part::connection(connection);
            limit.tighten(
                DtLimit::quantized(MAX_OMEGA_DT / rate, Cause::Speed, part).at_least_sustainable(),
            );
        }
    }
    limit
}

/// The step that keeps a connection's ends within [`MAX_TRAVEL_FRACTION`], or no limit if they stay
/// within it for `lookahead` seconds. The force rotates with the connection, and reverses where the
/// ends pass through each other, so even a soft spring needs short steps there.
pub(super) fn speed_limit(
    connections: &Connections,
    bodies: &Bodies,
    connection: usize,
    lookahead: f64,
) -> DtLimit {
    let ([a, b], rest_length) = (connections.ends(connection), connections.rest_length[connection]);
    let distance_squared = bodies.position[a].distance_squared(bodies.position[b]);
    let speed_squared = bodies.velocity[a].distance_squared(bodies.velocity[b]);
    let acceleration_squared = bodies.acceleration(a).distance_squared(bodies.acceleration(b));
    let travel_squared = max_travel_squared(speed_squared, acceleration_squared, lookahead);
    if travel_squared <= MAX_TRAVEL_FRACTION * MAX_TRAVEL_FRACTION * distance_squared
        || rest_length == 0.0
        || connections.routes.get(&connection).is_some_and(|route| !route.pulleys.is_empty())
    {
        return DtLimit::NONE;
    }
    // A rope has no force while it is shorter than its rest length.
    let is_rope = connections.material[connection].is_rope;
    let min_distance = if is_rope { rest_length } else { MIN_DISTANCE_FRACTION * rest_length };
    let travel = MAX_TRAVEL_FRACTION * distance_squared.sqrt().max(min_distance);
    let dt = time_to_travel(travel, speed_squared.sqrt(), acceleration_squared.sqrt());
    DtLimit::quantized(dt, Cause::Speed, Part::connection(connection)).at_least_sustainable()
}

/// An upper bound on (v·t + a·t²/2)² that needs no square root, from (x + y)² ≤ 2·(x² + y²).
fn max_travel_squared(speed_squared: f64, acceleration_squared: f64, time: f64) -> f64 {
    2.0 * time * time * (speed_squared + 0.25 * acceleration_squared * time * time)
}

/// A SIMD filter that flags the connections to which [`speed_limit`] may apply. It is conservative:
/// it assumes that each has the largest relative acceleration in the world.
#[derive(Clone, Copy)]
pub(super) struct SpeedFilter {
    /// A connection is flagged if its squared length is below `speed_factor·|v|² + constant`.
    speed_factor: f64,
    constant: f64,
    /// A connection this long is never flagged, even at the largest relative speed in the world.
    pub safe_distance: f64,
}

impl SpeedFilter {
    pub fn new(max_speed: f64, max_acceleration: f64, lookahead: f64) -> Self {
        let fraction_squared = MAX_TRAVEL_FRACTION * MAX_TRAVEL_FRACTION;
        let speed_factor = max_travel_squared(1.0, 0.0, lookahead) / fraction_squared;
        let constant = max_travel_squared(0.0, max_acceleration * max_acceleration, lookahead)
            / fraction_squared;
        let safe_distance = (speed_factor * max_speed * max_speed + constant).sqrt();
        Self { speed_factor, constant, safe_distance }
    }

    /// One bit for each flagged lane.
    #[inline(always)]
    pub fn flags<S: Simd>(&self, distance_squared: f64x4<S>, speed_squared: f64x4<S>) -> u8 {
        to_bits((speed_squared * self.speed_factor + self.constant).simd_gt(distance_squared))
    }
}
