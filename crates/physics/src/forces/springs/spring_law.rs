//! The complete force law of one connection: a linear spring and a damper in parallel
//! (Kelvin–Voigt), which may go slack, yield or break.
//!
//! ```text
//! tension = k·e + c·de/dt        e = distance − rest length
//! ```
//!
//! Yielding is one-dimensional plasticity with linear isotropic hardening, integrated by return
//! mapping (Simo and Hughes 1998, *Computational Inelasticity*, chapter 1). Only the elastic force
//! counts toward yielding, while the whole tension counts toward breaking.
//!
//! The kernels implement only the common case, [`simd_law`](super::simd_law), and tests compare
//! them with this.

use glam::{DQuat, DVec3};

use crate::RestLength;
use crate::forces::discontinuity::{Rupture, time_engaged};
use crate::storage::{Bodies, BreakRecord, Connections, Span, SpringMaterial, YieldRecord};
use crate::timestep::StepInterval;
use crate::twist::Twist;

/// A connection's extension e and its rate de/dt, at one end of a step.
struct Deformation {
    span: Span,
    stretch: f64,
    rate: f64,
}

impl Deformation {
    #[inline(always)]
    fn new(span: Span, motions: [Twist; 2], rest_length: RestLength) -> Self {
        let [a, b] = [0, 1].map(|end| motions[end].at(span.arms[end]).dot(span.directions[end]));
        Self { span, stretch: span.length - rest_length.length, rate: a + b - rest_length.rate }
    }

    fn previous(
        connections: &Connections,
        bodies: &Bodies,
        connection: usize,
        rest_length: RestLength,
    ) -> Self {
        let state = |body| bodies.previous_state(body);
        let span = connections.span(connection, |it| state(it).position, |it| state(it).rotation);
        let motion = |body: usize| Twist {
            linear: bodies.previous.predicted_velocity[body],
            angular: state(body).spin,
        };
        Self::new(span, connections.ends(connection).map(motion), rest_length)
    }

    #[inline(always)]
    fn current(
        connections: &Connections,
        bodies: &Bodies,
        connection: usize,
        rest_length: RestLength,
    ) -> Self {
        let span = connections.span(connection, |it| bodies.position[it], |it| bodies.rotation[it]);
        let spin =
            |body: usize| bodies.angular.as_ref().map_or(DVec3::ZERO, |it| it.predicted_spin[body]);
        let motion =
            |body: usize| Twist { linear: bodies.predicted_velocity[body], angular: spin(body) };
        Self::new(span, connections.ends(connection).map(motion), rest_length)
    }

    fn tension(&self, material: &SpringMaterial) -> f64 {
        let tension = material.stiffness * self.stretch + material.damping * self.rate;
        if material.is_rope && (self.stretch <= 0.0 || tension < 0.0) { 0.0 } else { tension }
    }
}

/// The tension at the start and at the end of the latest step, ignoring any break.
pub(crate) fn tensions(connections: &Connections, bodies: &Bodies, connection: usize) -> [f64; 2] {
    let [start, end] = connections.rest_lengths(connection);
    [
        Deformation::previous(connections, bodies, connection, start),
        Deformation::current(connections, bodies, connection, end),
    ]
    .map(|deformation| deformation.tension(&connections.material[connection]))
}

/// Whether an intact connection may yield or break when its force is next evaluated.
pub(crate) fn is_overloaded(connections: &Connections, bodies: &Bodies, connection: usize) -> bool {
    let ([_, rest_length], material) =
        (connections.rest_lengths(connection), &connections.material[connection]);
    let deformation = Deformation::current(connections, bodies, connection, rest_length);
    !connections.broken[connection]
        && (deformation.tension(material).abs() > material.tolerance
            || material.stiffness * deformation.stretch.abs() > material.yield_force)
}

/// Adds an intact connection's force at the end of `interval`. Returns whether it yielded or broke.
pub(super) fn add_force(
    connections: &mut Connections,
    bodies: &mut Bodies,
    connection: usize,
    interval: StepInterval,
) -> bool {
    debug_assert!(!connections.broken[connection], "a broken connection has no force");
    let (material, ends, dt) =
        (connections.material[connection], connections.ends(connection), interval.dt);
    let [previous_rest_length, rest_length] = connections.prescribed_rest_lengths(connection);
    let mut deformation = Deformation::current(connections, bodies, connection, rest_length);
    let yielded = apply_plasticity(connections, connection, &mut deformation.stretch);
    let Deformation { span, stretch, rate } = deformation;
    let tension = deformation.tension(&material);

    let previous_tension = || {
        Deformation::previous(connections, bodies, connection, previous_rest_length)
            .tension(&material)
    };
    let damping = material.damping * rate;
    // The damping force jumps to its full value when a rope comes taut.
    let came_taut = material.is_rope && tension > 0.0 && rate > 0.0 && previous_tension() == 0.0;
    let engaged = if came_taut { time_engaged(stretch, rate, dt) } else { dt };
    let mut impulse = if came_taut { damping * (engaged - 0.5 * dt) } else { 0.0 };

    let breaks = tension.abs() > material.tolerance;
    if breaks {
        let from = if came_taut { damping } else { previous_tension() };
        let rupture = Rupture::locate(from, tension, material.tolerance, engaged);
        impulse = rupture.impulse - 0.5 * dt * previous_tension();
        connections.broken[connection] = true;
        let time = interval.time_before_end(rupture.before_end);
        connections.new_breaks.push(BreakRecord { connection, time, tension: rupture.force });
    }
    for (end, body) in ends.into_iter().enumerate() {
        let pull = span.wrench(end, if breaks { 0.0 } else { tension });
        bodies.force[body] += pull.linear;
        if let Some(angular) = bodies.angular.as_mut().filter(|_| material.has_route) {
            angular.torque[body] += pull.angular;
        }
        if impulse != 0.0 {
            let Twist { linear, angular } = span.wrench(end, impulse);
            let turn = bodies.inverse_inertia_tensor(body, bodies.rotation[body]) * angular;
            bodies.velocity[body] += linear * bodies.inverse_mass[body];
            bodies.spin[body] += turn;
        }
    }
    yielded || breaks
}

/// Applies return mapping, and returns whether the connection yielded. Of the elastic force above
/// the yield force, the fraction `hardening` raises the yield force. The rest is removed by
/// changing the rest length permanently.
fn apply_plasticity(connections: &mut Connections, connection: usize, stretch: &mut f64) -> bool {
    let SpringMaterial { stiffness, yield_force, hardening, is_rope, .. } =
        connections.material[connection];
    let yield_increase = connections.yield_increase.get_mut(connection);
    let excess =
        stiffness * stretch.abs() - (yield_force + yield_increase.as_deref().unwrap_or(&0.0));
    let yields = excess > 0.0 && (*stretch > 0.0 || !is_rope);
    if yields {
        let plastic = ((1.0 - hardening) * excess / stiffness).copysign(*stretch);
        connections
            .new_yields
            .push(YieldRecord { connection, rest_length: connections.rest_length[connection] });
        connections.rest_length[connection] += plastic;
        *stretch -= plastic;
        if let Some(yield_increase) = yield_increase {
            *yield_increase += hardening * excess;
        }
    }
    yields
}

/// The elastic energy k·e²/2 of all connections. `rest_length` returns `None` for a broken one.
pub(crate) fn potential_energy(
    connections: &Connections,
    position: &[DVec3],
    rotation: impl Fn(usize) -> DQuat,
    rest_length: impl Fn(usize) -> Option<f64>,
) -> f64 {
    (0..connections.len()).fold(0.0, |sum, connection| {
        let Some(rest_length) = rest_length(connection) else { return sum };
        let material = &connections.material[connection];
        let stretch =
            connections.span(connection, |it| position[it], &rotation).length - rest_length;
        let stretch = if material.is_rope { stretch.max(0.0) } else { stretch };
        sum + 0.5 * material.stiffness * stretch * stretch
    })
}

/// Whether any connection acts on a free body, or can yield or break between two frames.
pub(crate) fn needs_steps(connections: &Connections, bodies: &Bodies) -> bool {
    let can_yield_or_break = |material: &SpringMaterial| {
        material.tolerance.is_finite() || material.yield_force.is_finite()
    };
    connections.material.values().iter().any(can_yield_or_break)
        || connections.ends.iter().flatten().any(|&end| bodies.is_free(end as usize))
}
