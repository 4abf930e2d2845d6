//! A mechanism's part in a solve that contacts share. That solve works on the bodies' own velocities,
//! and calls [`Mechanism::relax`] between its sweeps.

use super::link::Role;
use super::state::Mechanism;
use crate::storage::{Bodies, Links};

impl Mechanism {
    /// Gives the bodies the first half of the links' impulses.
    pub fn start_coupled_drift(
        &mut self,
        bodies: &mut Bodies,
        links: &Links,
        dt: f64,
        max_impulse: f64,
    ) {
        (self.is_coupled, self.was_coupled) = (true, true);
        self.solve_drift(bodies, links, dt, false);
        self.write_velocities(bodies);
        self.kept_impulses.clone_from(&self.system.impulses);
        self.limit_drives(max_impulse);
    }

    /// Forgets the impulses that only corrected the drift.
    pub fn finish_coupled_drift(&mut self) {
        self.system.impulses.clone_from(&self.kept_impulses);
    }

    pub fn start_coupled_velocities(
        &mut self,
        bodies: &mut Bodies,
        links: &Links,
        dt: f64,
        max_impulse: f64,
    ) {
        // A solve is repeated after a contact has been released.
        if std::mem::replace(&mut self.is_coupled, true) {
            self.system.impulses.clone_from(&self.kept_impulses);
        }
        self.was_coupled = true;
        self.start_velocity_solve(bodies, links, dt);
        self.write_velocities(bodies);
        self.limit_drives(max_impulse);
    }

    /// Solves the links for the bodies' present velocities. Returns the largest error that it met, in
    /// units of the speed that covers `tolerance` of a row's scale in a usual step.
    pub fn relax(&mut self, bodies: &mut Bodies, tolerance: f64, dt: f64) -> f64 {
        let rate = tolerance / self.history.usual_dt.max(dt);
        self.read_velocities(bodies);
        let error = self.system.relax(0.1 * rate);
        self.write_velocities(bodies);
        error / rate
    }

    /// The speed of a fall through its length, and of its drives.
    pub fn typical_speed(&self, bodies: &Bodies) -> f64 {
        let [_, length] = self.sizes();
        let load = self
            .bodies()
            .map(|body| bodies.previous.force[body].length() / bodies.mass[body])
            .fold(0.0, f64::max);
        let speeds = self
            .conditions
            .iter()
            .map(|it| it.speed.abs() * if it.is_angle { length } else { 1.0 });
        (load * length).sqrt() + speeds.fold(0.0, f64::max)
    }

    pub fn impulses_mut(&mut self) -> &mut [f64] {
        &mut self.system.impulses
    }

    /// An impact takes no time, so no spring or drive acts in it, and no impulse from before
    /// it can be taken back. Returns the bounds, for [`end_impact`](Self::end_impact).
    pub fn begin_impact(&mut self) -> Vec<[f64; 2]> {
        let system = &mut self.system;
        let bounds = Vec::from_iter(system.rows.iter().map(|row| row.bounds));
        for (row, condition) in self.conditions.iter().enumerate() {
            let impulse = system.impulses[row];
            if condition.role.is_one_sided() {
                system.rows[row].bounds[0] = impulse.min(bounds[row][1]);
            } else if condition.role != Role::Lock {
                system.rows[row].bounds = [impulse; 2];
                system.set_free(row, false);
            }
        }
        bounds
    }

    pub fn end_impact(&mut self, bounds: Vec<[f64; 2]>) {
        self.system.rows.iter_mut().zip(bounds).for_each(|(row, bounds)| row.bounds = bounds);
    }

    /// Against contacts that leave it no room, an unlimited drive has no solution. So it stalls at the
    /// impulse that would crush.
    fn limit_drives(&mut self, max_impulse: f64) {
        if !self.is_scripted {
            return;
        }
        let [_, length] = self.sizes();
        for (row, condition) in self.system.rows.iter_mut().zip(&self.conditions) {
            if condition.role.is_drive() && row.bounds[1].is_infinite() {
                let most = if condition.is_angle { max_impulse * length } else { max_impulse };
                row.bounds = [-most, most];
            }
        }
    }
}
