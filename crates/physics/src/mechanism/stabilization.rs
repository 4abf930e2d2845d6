//! Moves the members to where the links hold, without giving them any speed.
//!
//! This assembles a mechanism at the start, follows a teleport, and removes the errors that contacts
//! and jerks leave. It is the Gauss–Newton method, as in Cline and Pai (2003), "Post-stabilization
//! for rigid body simulation with contact and constraints", *ICRA*. Every member counts as equally
//! heavy, because true masses would throw the light ones about before a heavy one moved at all.

use glam::{DMat3, DVec3};

use super::link::Role;
use super::position_solve::NEARLY_TAUT;
use super::state::Mechanism;
use crate::integrator::rotation::integrate_rotation;
use crate::storage::{Bodies, Links};
use crate::timestep::MIN_SUSTAINED_DT;
use crate::twist::Twist;

// Errors are fractions of a row's scale.
/// Smaller errors than these are left alone. A loop may be straight, and then cannot remove them.
const TREE_ERROR: f64 = 2e-5;
const COUPLED_ERROR: f64 = 2e-4;
const LOOP_ERROR: f64 = 1e-3;
/// A loop that keeps an error above this is in conflict, until it is below half of that.
const CONFLICT_ERROR: f64 = 0.01;
/// The softness of the rows in a conflict, as a fraction of their inverse mass.
pub(super) const CONFLICT_SOFTNESS: f64 = 0.01;
/// An iteration turns no member by more than this many radians.
const MAX_ANGLE: f64 = 0.5;
const MAX_ITERATIONS: usize = 6;
const MAX_STARTING_ITERATIONS: usize = 100;

impl Mechanism {
    /// Takes up the bodies' poses after a drift of `dt`, or after an edit if that is 0, and corrects
    /// them if need be. Returns how far that moved any body.
    #[inline]
    pub(super) fn follow_poses(&mut self, bodies: &mut Bodies, all: &mut Links, dt: f64) -> f64 {
        self.read_poses(bodies);
        let error = self.linearize(all, dt == 0.0);
        let allowed = match self.has_loop {
            true => LOOP_ERROR,
            false if self.was_coupled => COUPLED_ERROR,
            false => TREE_ERROR,
        };
        let mut moved = 0.0;
        if error > allowed || self.is_in_conflict || dt == 0.0 {
            let error =
                if error > allowed { self.stabilize(all, error, allowed, dt) } else { error };
            if self.is_in_conflict && dt > 0.0 {
                self.absorb_motion(bodies, dt);
            }
            moved = self.write_poses(bodies, dt);
            let limit = if self.is_in_conflict { 0.5 * CONFLICT_ERROR } else { CONFLICT_ERROR };
            self.is_misaligned = self.has_loop && error > limit;
            self.read_poses(bodies);
            self.soften(if self.is_in_conflict || self.is_misaligned {
                CONFLICT_SOFTNESS
            } else {
                0.0
            });
        }
        self.system.assemble();
        moved
    }

    /// Takes up the bodies' poses as they are.
    pub(super) fn take_up(&mut self, bodies: &Bodies, all: &mut Links) {
        self.read_poses(bodies);
        self.linearize(all, true);
        self.soften(if self.is_in_conflict { CONFLICT_SOFTNESS } else { 0.0 });
        self.system.assemble();
    }

    /// Returns the error that is left.
    fn stabilize(&mut self, all: &mut Links, mut error: f64, allowed: f64, dt: f64) -> f64 {
        self.is_smooth &= error < LOOP_ERROR;
        let (impulses, free_count) = (self.system.impulses.clone(), self.system.free_count);
        for (member, record) in self.system.members.iter_mut().zip(&self.records) {
            let can_turn = member.inverse_inertia != DMat3::ZERO;
            member.inverse_mass = 1.0;
            member.inverse_inertia =
                DMat3::from_diagonal(DVec3::splat(f64::from(can_turn) / record.size.powi(2)));
        }
        let is_jump = dt <= MIN_SUSTAINED_DT;
        for _ in 0..if is_jump { MAX_STARTING_ITERATIONS } else { MAX_ITERATIONS } {
            // Levenberg and Marquardt's damping, which keeps a conflict from shaking.
            self.soften(if self.is_in_conflict { error.min(1.0) } else { 0.1 * error.min(1.0) });
            self.system.assemble();
            self.solve_displacements();
            let members = &mut self.system.members[..free_count];
            let angles = members.iter().zip(&self.records).map(|(it, record)| {
                it.velocity
                    .angular
                    .length()
                    .max(f64::from(!is_jump) * it.velocity.linear.length() / record.size)
            });
            let share = (MAX_ANGLE / angles.fold(0.0, f64::max)).min(1.0);
            if members.iter().any(|it| !(it.velocity.linear + it.velocity.angular).is_finite()) {
                break;
            }
            for member in members {
                member.position += member.velocity.linear * share;
                member.rotation =
                    integrate_rotation(member.rotation, member.velocity.angular, share);
            }
            let before = std::mem::replace(&mut error, self.linearize(all, false));
            if error < 0.05 * allowed || (self.is_in_conflict && error > 0.9 * before) {
                break;
            }
        }
        self.system.impulses = impulses;
        error
    }

    /// Leaves each member's displacement in its velocity.
    fn solve_displacements(&mut self) {
        let system = &mut self.system;
        system.members.iter_mut().for_each(|member| member.velocity = Twist::default());
        system.impulses.fill(0.0);
        for (row, condition) in system.rows.iter_mut().zip(&self.conditions) {
            (row.target, row.compliance) = (condition.goal - condition.value, 0.0);
            (row.bounds, row.is_free) = match condition.role {
                Role::Lock | Role::Servo => ([f64::NEG_INFINITY, f64::INFINITY], true),
                Role::String => ([0.0, f64::INFINITY], row.target > -NEARLY_TAUT * row.scale),
                Role::LowerStop | Role::UpperStop => ([0.0, f64::INFINITY], row.target > 0.0),
                Role::Motor | Role::WeakServo | Role::Spring => ([0.0; 2], false),
            };
        }
        system.solve(1e-9);
    }

    /// In a conflict, the correction alone holds the members up. So they lose the motion that it has
    /// just undone, which would otherwise grow without end.
    fn absorb_motion(&self, bodies: &mut Bodies, dt: f64) {
        for member in &self.system.members[..self.system.free_count] {
            let Some(body) = member.body else { continue };
            let turn = (member.rotation * bodies.rotation[body].inverse()).to_scaled_axis()
                * f64::from(member.turns);
            for (velocity, undone) in [
                (&mut bodies.velocity[body], member.position - bodies.position[body]),
                (&mut bodies.spin[body], turn),
            ] {
                *velocity += undone
                    * (-velocity.dot(undone) / undone.length_squared()).max(0.0).min(dt.recip());
            }
        }
    }

    fn write_poses(&self, bodies: &mut Bodies, dt: f64) -> f64 {
        let mut furthest = 0.0_f64;
        for member in &self.system.members[..self.system.free_count] {
            let Some(body) = member.body else { continue };
            furthest = furthest.max(member.position.distance(bodies.position[body]));
            bodies.position[body] = member.position;
            if member.turns && member.rotation != bodies.rotation[body] {
                let turn = member.rotation
                    * std::mem::replace(&mut bodies.rotation[body], member.rotation).inverse();
                // The dense output turns the body by this.
                if let Some(angular) = bodies.angular.as_mut().filter(|_| dt > 0.0) {
                    angular.mid_spin[body] += turn.to_scaled_axis() / dt;
                }
            }
        }
        furthest
    }
}
