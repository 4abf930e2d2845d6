//! Breaks the links whose force exceeds their tolerance.
//!
//! They break one at a time, as each break changes the other loads. The velocity solve is then repeated
//! without the link, so that a weak one does not stop a heavy blow.

use super::link::{Link, LinkId};
use super::state::Mechanism;
use crate::event::EventQueue;
use crate::storage::Links;
use crate::timestep::StepInterval;
use crate::{ConnectionId, EventKind, JointId};

impl Mechanism {
    /// Marks the most overloaded link as broken, if there is one. Returns its place, and its force over
    /// its tolerance.
    pub fn break_worst(&mut self, dt: f64) -> Option<(usize, f64)> {
        let duration = self.force_duration(dt);
        let overload = |link: &Link| {
            self.load(link, |row| self.system.impulses[row]).linear.length()
                / (link.tolerance * duration)
        };
        let intact = self
            .links
            .iter()
            .enumerate()
            .filter(|it| it.1.tolerance.is_finite() && !it.1.is_broken);
        let overloads = intact.map(|(index, link)| (index, overload(link))).filter(|it| it.1 > 1.0);
        let worst = overloads.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (self.links[worst.0].is_broken, self.system.has_bounds) = (true, true);
        Some(worst)
    }

    /// Leaves the broken links with only the impulses of the first half of the step.
    pub(super) fn let_go_of_broken(&mut self) {
        for row in
            self.links.iter().filter(|link| link.is_broken).flat_map(|link| link.rows.clone())
        {
            self.system.rows[row].bounds = [self.kept_impulses[row]; 2];
            self.system.set_free(row, false);
        }
    }

    /// Finishes the breaks after the velocity solve, and reports them. Returns whether there were any.
    pub(super) fn break_overloaded(
        &mut self,
        all: &mut Links,
        interval: StepInterval,
        events: &mut EventQueue,
    ) -> bool {
        while let Some((index, ratio)) = self.break_worst(interval.dt) {
            // The contacts' impulses answer those of the links, and it is too late to take them back.
            if self.is_coupled {
                break;
            }
            // The first half may have stopped a jerk. Taking that back at other arms would spin a body.
            if !self.system.turns {
                self.links[index]
                    .rows
                    .clone()
                    .for_each(|row| self.kept_impulses[row] = self.system.impulses[row] / ratio);
            }
            self.let_go_of_broken();
            self.solve_speeds(interval.dt);
        }
        let mut has_breaks = false;
        for link in self.links.iter().filter(|link| link.is_broken) {
            let kind = match link.id {
                LinkId::Connection(index) => {
                    all.connections.snap(index, interval.end);
                    EventKind::Break(ConnectionId::from_index(index))
                }
                LinkId::Joint(index) => {
                    all.joints.all[index].broken_at = Some(interval.end);
                    all.joints.new_breaks.push(index);
                    EventKind::JointBreak(JointId::from_index(index))
                }
            };
            events.push(interval.end, kind);
            has_breaks = true;
        }
        self.is_smooth &= !has_breaks;
        has_breaks
    }
}
