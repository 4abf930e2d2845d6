//! The rules about combinations of properties within one description.
//!
//! They take plain values instead of descriptions, because the language also applies them to
//! templates, and to blocks whose references do not resolve.

use super::{BuildError, MAX_PULLEYS};
use crate::model::JointKind;
use glam::DVec3;

/// The sine of the smallest angle between a camera's up direction and its line of sight.
const MIN_UP_SINE: f64 = 1e-9;

fn forbid(condition: bool, error: BuildError) -> Result<(), BuildError> {
    if condition { Err(error) } else { Ok(()) }
}

/// A leader's path gives a follower its whole pose, so the follower cannot also play an animation.
pub fn check_follower(trails: bool, plays: bool) -> Result<(), BuildError> {
    forbid(trails && plays, BuildError::FollowerPlays)
}

/// An animation and yielding would both set the rest length.
pub fn check_muscle_yield(plays: bool, yield_force: Option<f64>) -> Result<(), BuildError> {
    forbid(plays && yield_force.is_some_and(f64::is_finite), BuildError::MuscleYields)
}

pub fn check_ends([a, b]: [usize; 2]) -> Result<(), BuildError> {
    forbid(a == b, BuildError::SelfConnection)
}

pub fn check_exclusive(
    has_both: bool,
    [first, second]: [&'static str; 2],
) -> Result<(), BuildError> {
    forbid(has_both, BuildError::Conflict { first, second })
}

pub fn check_pulley_count(count: usize) -> Result<(), BuildError> {
    forbid(count > MAX_PULLEYS, BuildError::TooManyPulleys { max: MAX_PULLEYS })
}

/// Nothing could keep a rod or a spring that pushes on its pulley.
pub fn check_pulleys(has_pulleys: bool, is_rope: bool) -> Result<(), BuildError> {
    forbid(has_pulleys && !is_rope, BuildError::PulleyWithoutRope)
}

pub fn check_joined([first, last]: [usize; 2]) -> Result<(), BuildError> {
    forbid(first == last, BuildError::SelfJoint)
}

/// Whether the joint has one degree of freedom, about or along its axis.
pub fn is_axial(kind: JointKind) -> bool {
    matches!(kind, JointKind::Hinge | JointKind::Slider)
}

pub fn check_joint_property(
    kind: JointKind,
    property: &'static str,
    applies: bool,
) -> Result<(), BuildError> {
    let target = match kind {
        JointKind::Hinge => "a hinge",
        JointKind::Slider => "a slider",
        JointKind::Ball => "a ball joint",
        _ => "a weld",
    };
    forbid(!applies, BuildError::NotApplicable { property, target })
}

pub fn check_limit([least, most]: [f64; 2]) -> Result<(), BuildError> {
    forbid(least > most, BuildError::LimitOutOfOrder)?;
    forbid(least > 0.0 || most < 0.0, BuildError::LimitExcludesStart)
}

pub fn check_strength(has_strength: bool, is_driven: bool) -> Result<(), BuildError> {
    forbid(has_strength && !is_driven, BuildError::StrengthWithoutMotor)
}

pub fn check_total_mass(has_total: bool, objects_have_mass: bool) -> Result<(), BuildError> {
    forbid(has_total && objects_have_mass, BuildError::MassGivenTwice)
}

pub fn check_rope_count(count: usize) -> Result<(), BuildError> {
    forbid(count < 2, BuildError::RopeTooShort)
}

pub fn check_stagger(any_object_plays: bool) -> Result<(), BuildError> {
    forbid(!any_object_plays, BuildError::StaggerWithoutAnimation)
}

/// Checks the next object of a shape against the earlier ones.
pub fn check_mount(earlier: &[usize], object: usize) -> Result<(), BuildError> {
    forbid(earlier.contains(&object), BuildError::RepeatedMount)
}

/// `up` is a unit vector. A mounted camera moves, so its line of sight is not known in advance.
pub fn check_camera(
    position: Option<DVec3>,
    look_at: Option<DVec3>,
    up: Option<DVec3>,
    is_mounted: bool,
) -> Result<(), BuildError> {
    let (Some(position), Some(look_at), false) = (position, look_at, is_mounted) else {
        return Ok(());
    };
    let sight = (look_at - position).try_normalize().ok_or(BuildError::CameraLooksAtItself)?;
    let is_parallel = up.is_some_and(|up| up.cross(sight).length() < MIN_UP_SINE);
    forbid(is_parallel, BuildError::CameraUpAlongSight)
}
