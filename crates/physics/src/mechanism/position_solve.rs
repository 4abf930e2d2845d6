//! The first half of RATTLE: the impulses with which the drift keeps every link as it is.
//!
//! They act along the Jacobians of the start of the step, which makes the method symplectic. The
//! equations are not linear, so they are solved by Newton's method with the matrix held fixed.

use super::link::Role;
use super::state::Mechanism;
use super::system::Member;
use crate::integrator::free_rotation;
use crate::integrator::rotation::integrate_rotation;
use crate::storage::{Bodies, Links};
use crate::timestep::MIN_SUSTAINED_DT;

// Errors are fractions of a row's scale.
/// Newton's method ends with the correction of an error below this.
const TOLERANCE: f64 = 1e-6;
const MAX_ITERATIONS: usize = 8;
/// It has failed if it ends with an error above this.
const FAILURE: f64 = 0.01;
/// So has it if a member turns by more than this many radians.
const MAX_ANGLE: f64 = 1.0;
/// An error that grows is a failure too, unless it is below this.
const NOISE: f64 = 3e-4;
/// A step removes at most this much of an old error, and only of one that is at most ten times that.
/// More could take an impulse that throws the light bodies between heavy ones about.
const MAX_RECOVERY: f64 = 1e-6;
/// A row at a bound is released if it would otherwise miss by this much in a step.
pub(super) const RELEASE_ERROR: f64 = 1e-9;
/// A string with less slack than this is at first assumed to be taut.
pub(super) const NEARLY_TAUT: f64 = 1e-3;
/// In a closed loop, this much of the previous force is the starting guess. So loads that cancel die out.
const LOOP_MEMORY: f64 = 0.999;

impl Mechanism {
    /// Changes the members' half-step velocities. In a `trial`, the goals change at their present speed.
    pub(super) fn solve_drift(&mut self, bodies: &Bodies, all: &Links, dt: f64, is_trial: bool) {
        self.read_velocities(bodies);
        for (record, member) in self.records.iter_mut().zip(&self.system.members) {
            record.before = member.velocity;
        }
        self.set_wanted_values(all, dt, is_trial);
        // So short a step holds a jump, which is followed without any gain of speed.
        let is_jump = dt <= MIN_SUSTAINED_DT && !is_trial;
        self.is_smooth = !is_jump && !self.is_in_conflict;
        if self.is_smooth {
            self.start_half_step(all, dt, false);
            // A light member can also satisfy its links by turning right round.
            let is_tame = |it: &Member| {
                it.velocity.angular.length_squared() * dt * dt < MAX_ANGLE * MAX_ANGLE
            };
            self.is_smooth = self.iterate(bodies, all, dt)
                && self.system.members.iter().filter(|it| it.turns).all(is_tame);
        }
        if !self.is_smooth {
            self.solve_linearly(all, dt, is_jump);
        }
        for (record, member) in self.records.iter_mut().zip(&self.system.members) {
            record.imbalance = member.velocity - record.before;
            record.change = record.imbalance.linear;
        }
    }

    #[inline]
    fn set_wanted_values(&mut self, all: &Links, dt: f64, is_trial: bool) {
        for link in &self.links {
            for row in link.rows.clone() {
                let condition = &mut self.conditions[row];
                let (error, limit) =
                    (condition.error(), MAX_RECOVERY * self.system.rows[row].scale);
                let recovers = !is_trial && error.abs() <= 10.0 * limit;
                let kept_error = if recovers { error - error.clamp(-limit, limit) } else { error };
                if !link.is_scripted {
                    condition.wanted = condition.goal + kept_error;
                    continue;
                }
                let goal = if is_trial {
                    condition.goal + condition.speed * dt
                } else {
                    link.goal(condition, all, true).0
                };
                condition.wanted = match (condition.role, link.joint(all)) {
                    (Role::Motor, Some(joint)) => {
                        let (value, [least, most]) = (condition.value, joint.limits);
                        let moved = value + condition.speed * dt;
                        if joint.strength.is_finite() {
                            moved
                        } else {
                            moved.clamp(least.min(value), most.max(value))
                        }
                    }
                    (Role::WeakServo, _) => {
                        condition.value
                            + (goal - condition.goal)
                            + condition.catch_up_speed(dt) * dt
                    }
                    _ => goal + kept_error,
                };
            }
        }
    }

    /// Sets the bounds for the first or the second half of a step. Applies the springs, and the
    /// previous forces where the solve needs a starting guess.
    #[inline]
    pub(super) fn start_half_step(&mut self, all: &Links, dt: f64, is_second: bool) {
        let Self { system, conditions, .. } = self;
        if !is_second {
            system.impulses.fill(0.0);
        }
        let memory = match self.has_loop {
            _ if self.is_in_conflict => 0.0,
            true => LOOP_MEMORY,
            false => f64::from(self.is_coupled || !system.is_one_block()),
        };
        if memory == 0.0 && !system.has_bounds {
            return;
        }
        let (half, elapsed) = (0.5 * dt, if is_second { dt } else { 0.5 * dt });
        for link in &self.links {
            for row in link.rows.clone() {
                let condition = &conditions[row];
                let [least, most] = match (condition.role, link.joint(all)) {
                    (Role::Spring, Some(joint)) => {
                        // The second half repeats the damper's impulse of the first, which is of second
                        // order. A stiff damper would ring, so it is solved anew instead.
                        let damping = joint.damping * half;
                        let repeated = if is_second && damping > 0.0 {
                            (1.0 + damping * link.drive_response).recip()
                        } else {
                            0.0
                        };
                        let first = system.impulses[row] - system.rows[row].base;
                        let spring = -joint.stiffness * condition.value * half;
                        system.add_impulse(row, spring + repeated * first);
                        let (base, compliance) =
                            (system.impulses[row], (damping * (1.0 - repeated)).recip());
                        let has_damper = compliance.is_finite();
                        (system.rows[row].base, system.rows[row].target) = (base, 0.0);
                        let compliance = if has_damper { compliance } else { 0.0 };
                        system.is_factored &=
                            std::mem::replace(&mut system.rows[row].compliance, compliance)
                                == compliance;
                        system.rows[row].bounds =
                            if has_damper { [f64::NEG_INFINITY, f64::INFINITY] } else { [base; 2] };
                        system.set_free(row, has_damper);
                        continue;
                    }
                    (Role::Motor | Role::WeakServo, Some(joint)) if joint.strength.is_finite() => {
                        [-joint.strength * elapsed, joint.strength * elapsed]
                    }
                    (role, _) => {
                        [if role.is_one_sided() { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY]
                    }
                };
                let guess =
                    (system.impulses[row] + memory * condition.force * half).clamp(least, most);
                system.add_impulse(row, guess - system.impulses[row]);
                system.rows[row].bounds = [least, most];
                // The force of a motor that was at its strength is at a bound again.
                let expected = condition.force * elapsed;
                let is_taut = condition.role == Role::String
                    && condition.value - condition.goal < NEARLY_TAUT * link.size;
                system.set_free(
                    row,
                    is_taut || (0.999 * least < expected && expected < 0.999 * most),
                );
            }
        }
    }

    /// Returns whether Newton's method converged.
    #[inline]
    fn iterate(&mut self, bodies: &Bodies, all: &Links, dt: f64) -> bool {
        let rate = dt.recip();
        for (row, condition) in self.system.rows.iter_mut().zip(&self.conditions) {
            if condition.role != Role::Spring {
                row.target = (condition.wanted - condition.value) * rate - condition.curvature * dt;
            }
        }
        self.system.solve(RELEASE_ERROR * rate);
        let mut previous = f64::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            let error = self.measure_drift(bodies, all, dt);
            if error.is_nan() || error > previous {
                return error <= NOISE;
            }
            self.system.solve(RELEASE_ERROR * rate);
            if error <= TOLERANCE {
                return true;
            }
            previous = error;
        }
        previous <= FAILURE
    }

    /// Corrects the targets for where the present velocities lead. Returns the largest error.
    #[inline]
    fn measure_drift(&mut self, bodies: &Bodies, all: &Links, dt: f64) -> f64 {
        let Self { system, conditions, drifted, .. } = self;
        drifted.clear();
        drifted.extend(system.members.iter().map(|member| {
            let (rotation, spin) = (member.rotation, member.velocity.angular);
            let rotation = match member.body.filter(|_| member.turns) {
                Some(body) if bodies.is_anisotropic(body) && bodies.is_free(body) => {
                    free_rotation::rotate(bodies, body, rotation, spin, dt)
                }
                Some(_) => integrate_rotation(rotation, spin, dt),
                None => rotation,
            };
            (member.position + member.velocity.linear * dt, rotation)
        }));
        let (rate, mut error) = (dt.recip(), 0.0);
        for link in &self.links {
            let poses = link.ends.map(|end| drifted[end]);
            link.measure(
                all,
                |row| conditions[row].role,
                poses,
                |row, (value, _)| system.rows[row].measured = value,
            );
            for row in link.rows.clone() {
                let condition = &mut conditions[row];
                if condition.role == Role::Spring {
                    continue;
                }
                let (value, speed) = (system.rows[row].measured, system.speed(row));
                let miss = condition.wanted - value;
                condition.curvature = ((value - condition.value) * rate - speed) * rate;
                system.rows[row].target = speed + miss * rate;
                let relative = miss.abs() / system.rows[row].scale;
                // A NaN must get through.
                if (relative > error && system.can_follow(row, miss)) || relative.is_nan() {
                    error = relative;
                }
            }
        }
        error
    }

    /// The safe way: no link changes its speed, and no slack is taken up. The errors that this leaves
    /// are removed after the drift.
    fn solve_linearly(&mut self, all: &Links, dt: f64, is_jump: bool) {
        for (member, record) in self.system.members.iter_mut().zip(&self.records) {
            member.velocity = record.before;
        }
        self.conditions
            .iter_mut()
            .for_each(|it| (it.curvature, it.force) = (0.0, if is_jump { it.force } else { 0.0 }));
        self.start_half_step(all, dt, false);
        self.set_speed_targets(dt);
        self.system.solve(RELEASE_ERROR / dt);
    }
}
