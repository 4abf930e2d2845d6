//! Poses that are resolved as far as they can be without an origin.
//!
//! This is what lets animators share a template with no table of their own.

use crate::node::Change;
use crate::space::{Exact, check_range};
use crate::{Error, Pose};
use glam::{DVec3, Vec3};

/// What a key's offset counts from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Base {
    #[default]
    Origin,
    Zero,
    /// The whole turns that the timeline's first short-way rotation leaves in the angles.
    Winding,
}

/// A position or a rotation. In `f64`, so that a long chain of relative nodes does not drift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Channel {
    base: Base,
    offset: DVec3,
}

impl Channel {
    fn after(self, change: Change, winding: &mut Winding) -> Result<Self, Error> {
        let value = change.value().as_dvec3();
        let (base, offset) = match change {
            Change::By(_) => (self.base, self.offset + value),
            Change::To(_) => (Base::Zero, value),
            Change::ShortWayTo(_) if self.base == Base::Origin => {
                *winding = Winding(self.offset - value);
                (Base::Winding, value)
            }
            Change::ShortWayTo(_) => (self.base, value + whole_turns(self.offset - value)),
        };
        check_range(offset)?;
        Ok(Self { base, offset })
    }

    #[inline(always)]
    fn resolve(&self, origin: Vec3, winding: &Winding) -> DVec3 {
        match self.base {
            Base::Origin => origin.as_dvec3() + self.offset,
            Base::Zero => self.offset,
            Base::Winding => whole_turns(origin.as_dvec3() + winding.0) + self.offset,
        }
    }
}

/// This near to 180 is a tie: in `f32`, 180.1 − 0.1 is a little more than 180.
const TIE_DEGREES: f64 = 1e-4;

/// The multiple of 360 to add to a target so that the turn to it lies in (−180, 180].
pub(super) fn whole_turns(start_minus_target: DVec3) -> DVec3 {
    ((start_minus_target + 180.0 + TIE_DEGREES) / 360.0).floor() * 360.0
}

/// Start minus target of the first short-way rotation, for an origin of zero. Later ones need no
/// record, as whole turns do not change which way is short.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Winding(DVec3);

/// The pose between two nodes. The default is the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    position: Channel,
    rotation: Channel,
}

impl Key {
    pub const ORIGIN: Self = {
        let unchanged = Channel { base: Base::Origin, offset: DVec3::ZERO };
        Self { position: unchanged, rotation: unchanged }
    };

    pub fn after(
        &self,
        position: Change,
        rotation: Change,
        winding: &mut Winding,
    ) -> Result<Self, Error> {
        Ok(Self {
            position: self.position.after(position, winding)?,
            rotation: self.rotation.after(rotation, winding)?,
        })
    }

    #[inline]
    pub fn exact(&self, origin: &Pose, winding: &Winding) -> Exact {
        Exact {
            position: self.position.resolve(origin.position, winding),
            angles: self.rotation.resolve(origin.rotation, winding),
            focus: None,
        }
    }

    #[inline(always)]
    pub fn resolve(&self, origin: &Pose, winding: &Winding) -> Pose {
        Pose {
            position: self.position.resolve(origin.position, winding).as_vec3(),
            rotation: self.rotation.resolve(origin.rotation, winding).as_vec3(),
        }
    }
}
