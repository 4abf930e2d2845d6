//! The second half of RATTLE: the impulses that make the velocities agree with the links. They also
//! give the forces.

use super::link::{Link, Role};
use super::position_solve::RELEASE_ERROR;
use super::state::Mechanism;
use crate::storage::{Bodies, Links};
use crate::timestep::SHORT_STEP;
use crate::twist::Twist;

/// A string is taut, and a stop is reached, within this fraction of the row's scale. Contacts leave
/// larger errors.
const TOUCHING: f64 = 1e-5;
const COUPLED_TOUCHING: f64 = 1e-3;
/// How much of the usual step is remembered after each shorter one.
const USUAL_DT_DECAY: f64 = 0.95;

impl Mechanism {
    /// Takes up the velocities after the second kick, and prepares the rows.
    #[inline]
    pub(super) fn start_velocity_solve(&mut self, bodies: &Bodies, all: &Links, dt: f64) {
        self.read_velocities(bodies);
        for (record, member) in self.records.iter_mut().zip(&self.system.members) {
            record.before = member.velocity;
        }
        if self.can_break || self.is_coupled {
            self.kept_impulses.clone_from(&self.system.impulses);
        }
        self.start_half_step(all, dt, true);
        self.set_speed_targets(dt);
        if self.can_break {
            self.let_go_of_broken();
        }
    }

    /// Asks for the speeds that the rows should have at the present poses.
    #[inline]
    pub(super) fn set_speed_targets(&mut self, dt: f64) {
        let touching = if self.was_coupled { COUPLED_TOUCHING } else { TOUCHING };
        for (row, condition) in self.conditions.iter().enumerate() {
            self.system.rows[row].target = condition.wanted_speed(dt);
            if condition.role.is_one_sided()
                && condition.value - condition.goal > touching * self.system.rows[row].scale
            {
                self.system.rows[row].bounds = [0.0; 2];
                self.system.set_free(row, false);
            }
        }
    }

    #[inline]
    pub(super) fn solve_speeds(&mut self, dt: f64) {
        // The softness of a loop leaves a little of each error.
        for _ in 0..=usize::from(self.has_loop && !self.is_in_conflict) {
            self.system.solve(RELEASE_ERROR / dt.max(self.history.usual_dt).min(self.dt_limit.dt));
        }
    }

    /// Turns the step's impulses into forces.
    #[inline]
    pub(super) fn store_forces(&mut self, dt: f64) {
        let (duration, history) = (self.force_duration(dt), &mut self.history);
        let (rate, kept) = (duration.recip(), 1.0 - dt / duration);
        if self.system.has_bounds {
            let mut rows = self.conditions.iter().zip(&self.system.impulses);
            self.is_smooth &= !rows.any(|(it, &impulse)| {
                it.role.is_one_sided() && (impulse > 0.0) != (it.force > 0.0)
            });
        }
        self.is_smooth &= !self.was_coupled && kept == 0.0;
        let slope = if self.is_smooth && history.was_smooth { dt / (dt + history.dt) } else { 0.0 };
        for (condition, impulse) in self.conditions.iter_mut().zip(&self.system.impulses) {
            let force = condition.force * kept + impulse * rate;
            (condition.trend, condition.force) = ((force - condition.force) * slope, force);
        }
        for (record, member) in self.records.iter_mut().zip(&self.system.members) {
            let change = member.velocity - record.before;
            record.imbalance = record.imbalance - change;
            record.change += change.linear;
        }
        history.usual_dt = dt.max(USUAL_DT_DECAY * history.usual_dt);
    }

    #[inline]
    pub(super) fn force_duration(&self, dt: f64) -> f64 {
        dt.max(SHORT_STEP * self.history.usual_dt)
    }

    /// What a link's rows come to on its last body, at its centre of mass. For a connection, the
    /// length of the linear part is the tension.
    #[inline]
    pub(super) fn load(&self, link: &Link, amount: impl Fn(usize) -> f64) -> Twist {
        link.rows.clone().fold(Twist::default(), |sum, row| {
            sum + self.system.rows[row].jacobian[1] * amount(row)
        })
    }

    /// Whether a motor or a servo of unlimited strength is far from its speed.
    pub(super) fn has_stalled_drive(&self) -> bool {
        const STALL: f64 = 0.1;
        let is_stalled = |row: usize| {
            let (condition, residual) = (&self.conditions[row], self.system.residual(row));
            matches!(condition.role, Role::Motor | Role::Servo)
                && self.system.rows[row].is_free
                && residual.abs() > STALL * condition.speed.abs()
                && residual.abs() * self.history.usual_dt > TOUCHING * self.system.rows[row].scale
        };
        self.has_loop && self.is_scripted && (0..self.row_count()).any(is_stalled)
    }
}
