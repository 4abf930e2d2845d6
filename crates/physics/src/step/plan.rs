//! Chooses the length of the next step, from the state alone.

use super::limit::SANE_STEP;
use super::{Engine, Span, scripts};
use crate::contacts::Proposal;
use crate::{Cause, Error};

/// A step that a driven object makes too long is cut by at least this factor, so that tries end.
const RETRY_FACTOR: f64 = 0.9;

impl Engine {
    /// Chooses the next step. Leaves the driven objects aimed at its end, and the list of
    /// neighbours good for all of it.
    pub(super) fn plan(&mut self) -> Result<Span, Error> {
        let now = self.span.end;
        self.absorb_changes();
        let mut limit = self.link_limit;
        limit.tighten(self.watch);
        limit.tighten(self.field.limit(&self.bodies, &self.extent, self.pace.settled()));
        let Self { connections, links, bodies, extent, pace, .. } = self;
        limit.tighten(connections.swing_limit(links, bodies, extent, pace.step()));
        self.pace.hold(limit, now, &mut self.events)?;
        let orbit = self.pace.follow(self.gravity.limit(&self.bodies), now, &mut self.events)?;

        let corner = scripts::until_corner(&mut self.drives, &mut self.links, now);
        let mut step = self.pace.step().min(orbit).min(corner);
        loop {
            let span = Span::starting(now, step);
            let lost = self.drives.aim(&mut self.bodies, span)?;
            if let Some(part) = lost.or(scripts::lost_muscle(&mut self.links, span)?) {
                step = 0.5 * span.seconds;
                if span.seconds > SANE_STEP {
                    continue;
                }
                if self.pace.is_overdrawn() {
                    return Err(Error::NoSaneStep {
                        time: now,
                        cause: Cause::Drive,
                        part,
                        needed: step,
                    });
                }
            }
            let allowed = self.survey_contacts(span)?;
            if allowed >= span.seconds {
                return Ok(span);
            }
            let shorter = Span::starting(now, allowed);
            // A shorter step gives a driven object another course, which needs another look.
            if self.drives.is_empty() || shorter.end == span.end {
                return Ok(shorter);
            }
            step = allowed.min(RETRY_FACTOR * span.seconds);
        }
    }

    /// The longest step that the contacts within `span` allow.
    fn survey_contacts(&mut self, span: Span) -> Result<f64, Error> {
        if !self.contacts.can_touch() {
            return Ok(f64::INFINITY);
        }
        let proposal = Proposal {
            seconds: span.seconds,
            settled: self.pace.settled(),
            stagger: self.pace.stagger(),
            extent: self.drives.widened(self.extent),
            link_loads: &self.link_loads,
        };
        let (limit, clear) = self.contacts.survey(&self.bodies, &self.links, &proposal)?;
        self.pace.hold_briefly(limit, span.start, &mut self.events)?;
        Ok(limit.step.min(clear))
    }
}
