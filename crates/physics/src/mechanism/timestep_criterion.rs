//! The time-step criterion of mechanisms.
//!
//! A link has no stiffness of its own to resolve. What limits the step is how fast the links turn,
//! how fast their loads would make them swing (the geometric stiffness), and the error in the energy.

use super::link::{Link, LinkId, Role};
use super::state::Mechanism;
use super::system::Member;
use crate::Cause;
use crate::storage::{Bodies, Links};
use crate::timestep::DtLimit;
use crate::twist::Twist;

/// A step is at most this times √(size/acceleration).
const FALL_TIME_FRACTION: f64 = 0.05;
/// In a step, a member or a connection turns by at most this many radians.
const MAX_ANGLE: f64 = 0.15;
/// The largest ω·h of the swinging that the loads cause. Verlet's method is stable below 2.
const MAX_SWING_PHASE: f64 = 1.0;
/// The largest ω·h of a joint's spring.
const MAX_SPRING_PHASE: f64 = 0.07;
/// A load that is more than this many times all the net forces only strains the mechanism against
/// itself. Shorter steps would not lessen it.
const MAX_SELF_STRESS: f64 = 100.0;
/// Verlet's method conserves an energy that differs from the true one by about Σm·Δv²/12, where Δv
/// is a step's change of velocity. That sum is kept below this fraction of the mechanism's energy.
const ENERGY_FRACTION: f64 = 6e-4;
/// The share of the kinetic energy in that, beside each load times the size of its link.
const KINETIC_SHARE: f64 = 0.1;
/// A rope loses energy anyway, so it allows this many times as much.
const ROPE_FACTOR: f64 = 30.0;
/// Each change of step shifts the energy, so that limit grows by only this factor in each step.
const RECOVERY: f64 = 1.0 + 2e-5;
/// It is at least this fraction of what the other limits allow, or a start from rest would set it to 0.
const MIN_ACCURATE_FRACTION: f64 = 0.03;
/// The end of a connection counts as at least this fraction of its size away from its pulley.
const MIN_REACH: f64 = 0.01;
/// A step ends where a stop is reached or a string goes taut, to within this fraction of the row's scale.
const STOP_MARGIN: f64 = 0.005;

/// What the stops, the strings and the joints' own forces add to the criterion.
#[derive(Default)]
struct RowRates {
    /// The largest acceleration over size.
    fall: f64,
    /// The work of the motors over their sizes.
    energy: f64,
    /// The inverse of the time until the first stop is reached.
    arrival: f64,
}

impl Mechanism {
    /// Sets the limit for the next step, from the velocities and the forces at the end of one of `dt`.
    #[inline]
    pub(super) fn update_dt_limit(&mut self, bodies: &Bodies, all: &Links, dt: f64) {
        let RowRates { mut fall, mut energy, arrival } = self.row_rates(dt);
        let members = &self.system.members;
        let (mut net_force, mut energy_error) = (0.0, 0.0);
        for (member, record) in members.iter().zip(&self.records) {
            let Some(body) = member.body else { continue };
            let (mass, load) = (bodies.mass[body], bodies.force[body].length());
            fall = fall.max(load * member.inverse_mass / record.size);
            net_force += mass * record.change.abs().element_sum();
            let Twist { linear, angular } = member.velocity;
            energy += load * record.size
                + KINETIC_SHARE
                    * mass
                    * linear.distance_squared(members[members.len() - 1].velocity.linear);
            energy_error += mass * linear.distance_squared(bodies.previous.velocity[body]);
            if member.turns {
                let change = angular - bodies.previous_state(body).spin;
                energy_error += bodies.spin_momentum(body, member.rotation, change).dot(change);
                energy += KINETIC_SHARE
                    * bodies.spin_momentum(body, member.rotation, angular).dot(angular);
            }
        }
        let max_force =
            if self.has_loop { MAX_SELF_STRESS * net_force / dt } else { f64::INFINITY };

        // These are squares of rates, each over the square of the phase that a step may have.
        let (mut swing, mut rate, mut culprit) =
            (0.0_f64, fall / FALL_TIME_FRACTION.powi(2), &self.links[0]);
        let mut worst = 0.0;
        for link in &self.links {
            let [a, b] = link.ends.map(|end| &members[end]);
            let mut turning = if self.system.turns { link.spin_squared(a, b) } else { 0.0 };
            let (force, mut response, mut spring) = match link.joint(all) {
                Some(joint) => (
                    self.load(link, |row| self.conditions[row].force).linear.length(),
                    0.0,
                    joint.stiffness * link.drive_response,
                ),
                None => {
                    let condition = &self.conditions[link.rows.start];
                    // A slack string has no direction to lose.
                    let slack = (condition.value - condition.goal).max(0.0);
                    let reach = (link.reach + slack).max(MIN_REACH * link.size).recip();
                    turning = turning.max(link.swing_speed_squared(a, b, all) * reach * reach);
                    (condition.force.abs(), (a.inverse_mass + b.inverse_mass) * reach, 0.0)
                }
            };
            response += link.swing_response;
            spring /= MAX_SPRING_PHASE.powi(2);
            let (own_swing, own_rate) =
                (2.0 * force.min(max_force) * response, spring.max(turning / MAX_ANGLE.powi(2)));
            (swing, rate) = (swing.max(own_swing), rate.max(own_rate));
            if own_swing.max(own_rate) > worst {
                (worst, culprit) = (own_swing.max(own_rate), link);
            }
        }

        let history = &mut self.history;
        // A jerk is over in one step, so only a load that lasts for two counts.
        let lasting = if self.is_in_conflict { 0.0 } else { swing.min(history.swing) };
        history.accurate_dt *= if self.was_coupled { 1.01 } else { RECOVERY };
        if self.is_smooth && history.was_smooth {
            let allowed = ENERGY_FRACTION * if self.has_rope { ROPE_FACTOR } else { 1.0 } * energy;
            if energy_error * history.accurate_dt.powi(2) > allowed * dt * dt && allowed > 0.0 {
                history.accurate_dt = dt * (allowed / energy_error).sqrt();
            }
        }
        (history.swing, history.dt, history.was_smooth) = (swing, dt, self.is_smooth);
        let dt = rate.max(lasting / MAX_SWING_PHASE.powi(2)).sqrt().recip();
        history.accurate_dt = history.accurate_dt.max(MIN_ACCURATE_FRACTION * dt);
        self.dt_limit = DtLimit {
            dt: dt.min(history.accurate_dt).min(arrival.recip()),
            cause: Cause::Joint,
            part: culprit.id.part(),
        }
        .at_least_sustainable();
    }

    #[inline]
    fn row_rates(&mut self, dt: f64) -> RowRates {
        let mut rates = RowRates::default();
        if !self.system.has_bounds {
            return rates;
        }
        for link in self.links.iter().filter(|link| !link.is_in_rope) {
            for row in link.rows.clone() {
                let (condition, scale) = (&mut self.conditions[row], self.system.rows[row].scale);
                if condition.role.is_one_sided() {
                    let gap = (condition.value - condition.goal).max(STOP_MARGIN * scale);
                    let closing = condition.speed - self.system.speed(row);
                    rates.arrival = rates.arrival.max(closing / gap);
                } else if matches!(condition.role, Role::Motor | Role::WeakServo | Role::Spring) {
                    // A force that only holds a load accelerates nothing. At first, that is not known.
                    let (force, speed) = (condition.force.abs(), self.system.speed(row));
                    let seen = condition.last_speed.map_or(f64::INFINITY, |it| (speed - it) / dt);
                    let acceleration = (force * link.drive_response).min(seen.abs());
                    condition.last_speed = (self.history.usual_dt > 0.0).then_some(speed);
                    rates.fall = rates.fall.max(acceleration / scale);
                    rates.energy += if condition.role.is_drive() { force * scale } else { 0.0 };
                }
            }
        }
        rates
    }
}

impl Link {
    #[inline]
    fn spin_squared(&self, a: &Member, b: &Member) -> f64 {
        let is_anchored = self.has_route || matches!(self.id, LinkId::Joint(_));
        if is_anchored {
            a.velocity.angular.length_squared().max(b.velocity.angular.length_squared())
        } else {
            0.0
        }
    }

    /// The speed of a connection's ends against each other, or against their pulleys.
    #[inline]
    fn swing_speed_squared(&self, a: &Member, b: &Member, all: &Links) -> f64 {
        let (own, other) = (a.velocity, b.velocity);
        let LinkId::Connection(index) = self.id else { return 0.0 };
        let Some(route) = self.has_route.then(|| all.connections.routes.get(&index)).flatten()
        else {
            return own.linear.distance_squared(other.linear);
        };
        let (own, other) =
            (own.at(a.rotation * route.anchors[0]), other.at(b.rotation * route.anchors[1]));
        if route.pulleys.is_empty() {
            own.distance_squared(other)
        } else {
            own.length_squared().max(other.length_squared())
        }
    }
}
