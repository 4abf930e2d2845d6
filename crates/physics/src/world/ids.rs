//! Fills in the generations of the ids that the solver put in its events and errors.

use crate::storage::{Links, Slots};
use crate::{ConnectionId, Error, EventKind, ObjectId, Part};

/// It must be used before any part is removed or added, while an index still means the same part.
#[derive(Clone, Copy)]
pub(super) struct IdResolver<'a> {
    pub objects: &'a Slots,
    pub links: &'a Links,
}

impl IdResolver<'_> {
    pub fn event(self, kind: &mut EventKind) {
        match kind {
            EventKind::Break(connection) => self.connection(connection),
            EventKind::JointBreak(joint) => joint.0 = self.links.joints.slots.resolve(joint.0),
            EventKind::ContactBreak(a, b) | EventKind::TooSoft(a, b) => {
                self.object(a);
                self.object(b);
            }
            EventKind::Hit { object, partner, .. } => {
                self.object(object);
                self.part(partner);
            }
            EventKind::Sunk(object, _) => self.object(object),
            EventKind::StartsOverlapping(part)
            | EventKind::CannotHold(part)
            | EventKind::StepShortened { part, .. } => self.part(part),
        }
    }

    pub fn error(self, mut error: Error) -> Error {
        match &mut error {
            Error::InvalidValue { part, .. }
            | Error::Conflict { part, .. }
            | Error::NoSaneStep { part, .. }
            | Error::Unknown(part)
            | Error::Removed(part) => self.part(part),
            Error::Overflow { object, .. } | Error::SelfConnection(object) => self.object(object),
            Error::Shape(_) | Error::Full | Error::Crowded { .. } | Error::Backward { .. } => {}
        }
        error
    }

    fn part(self, part: &mut Part) {
        match part {
            Part::Object(object) | Part::OnPlane(object, _) => self.object(object),
            Part::Connection(connection) => self.connection(connection),
            Part::Joint(joint) => joint.0 = self.links.joints.slots.resolve(joint.0),
            Part::SoftBody(soft) => soft.0 = self.links.soft_bodies.slots.resolve(soft.0),
            Part::Pair(a, b) => {
                self.object(a);
                self.object(b);
            }
            Part::World | Part::Plane(_) => {}
        }
    }

    fn object(self, id: &mut ObjectId) {
        id.0 = self.objects.resolve(id.0);
    }

    fn connection(self, id: &mut ConnectionId) {
        id.0 = self.links.connections.slots.resolve(id.0);
    }
}
