//! Reports the builder's errors, with help in terms of the language's keywords.

use super::{Diagnostic, DiagnosticLog};
use crate::lang::lexer::Span;
use crate::model::builder::{BuildError, ErrorHandler};

impl DiagnosticLog {
    /// Adds the error at `span`, if there is one.
    pub fn check<T>(&mut self, span: Span, result: Result<T, BuildError>) -> Option<T> {
        result.map_err(|error| self.add_build_error(span, &error)).ok()
    }

    pub fn add_build_error(&mut self, span: Span, error: &BuildError) {
        let is_budget_error = matches!(error, BuildError::CopyBudgetExceeded { .. });
        if !(is_budget_error && std::mem::replace(&mut self.has_copy_budget_error, true)) {
            self.add(span, || describe(error));
        }
    }

    /// A handler that passes each error to `report`, and has the builder carry on.
    pub fn handler(&mut self, mut report: impl FnMut(&mut Self, BuildError)) -> impl ErrorHandler {
        move |error| {
            report(self, error);
            Ok(())
        }
    }
}

/// The error's own message, with help where there is any.
fn describe(error: &BuildError) -> Diagnostic {
    let help = match error {
        BuildError::InvalidNode(cause) => {
            let message = match cause {
                motile_timeline::Error::InvalidValue(_) => "this node takes the animation too far",
                _ => "the animation cannot take this node",
            };
            return Diagnostic::new(message).help(cause.to_string());
        }
        BuildError::PickOutOfRange { index, count } => {
            let place = index + 1;
            return Diagnostic::new(format!(
                "there is no place {place}: the `count` here is {count}"
            ));
        }
        BuildError::NegativeMuscleLength { initial_length } => {
            &format!("its length is the animation's x, which starts at {initial_length}")
        }
        BuildError::CopyBudgetExceeded { .. } => {
            "each `append` makes one, as does each object that leads, or plays paths, hinges or \
             nodes that overlap"
        }
        BuildError::EmptyAnimation => "add a `move`, `rotate`, `transform`, `wait` or `event`",
        BuildError::FollowerPlays => {
            "its leader's way gives its whole pose; attach a part to it that plays"
        }
        BuildError::LeaderHasNoPath(_) => "a leader plays an animation, or trails another",
        BuildError::GroupIsFree(_) => {
            "a group plays an animation, is attached itself, or is `fixed`"
        }
        BuildError::MuscleYields => "`play` and `yield` both set the rest length; keep one",
        BuildError::StaggerWithoutAnimation => {
            "put a `play` in `objects`; a muscle takes a `phase` instead"
        }
        BuildError::NeedsVolume { property: "density" } => {
            "this object is a point; give it a shape such as `radius` or `box`, or a `mass` instead"
        }
        BuildError::NeedsVolume { .. } => {
            "this object is a point; give it a shape such as `radius` or `cylinder`"
        }
        BuildError::MassOutOfRange { .. } => "sizes are in metres, and a density is in kg/m³",
        BuildError::CloudTooCrowded => {
            "raise its `radius`, lower its `count` or make the spheres smaller"
        }
        BuildError::Conflict { first: "rigid", second: "k" } => {
            "a rod does not stretch; keep `k` for a spring, or `rigid` for a rod"
        }
        BuildError::Conflict { first: "rigid", second: "rope" } => {
            "a rod also pushes; a `rope { true }` with no `k` does not stretch either"
        }
        BuildError::Conflict { first: "rigid", .. } => {
            "a rod keeps its length, but it can break at a `tolerance`"
        }
        BuildError::Conflict { first: "motor", .. } => {
            "both drive the joint; to limit a servo, give `motor` only a `strength`"
        }
        BuildError::PulleyWithoutRope => "add `rope { true }`",
        BuildError::MassGivenTwice => {
            "keep one: this `mass` is shared among the objects, and one in `objects` is for each"
        }
        BuildError::SelfJoint => "to join it to the world, name it only once",
        BuildError::LimitOutOfOrder => "the least comes first, as in `limit { -30 90 }`",
        BuildError::LimitExcludesStart => {
            "it counts from where the objects are at the start, as in `limit { -30 90 }`"
        }
        BuildError::ServoOnlyRotates => {
            "to turn a hinge by 90 degrees, use `move { by { 90 0 0 } }`"
        }
        BuildError::NotApplicable { target: "a weld", .. } => {
            "a weld cannot move; use a `hinge` or a `slider`"
        }
        BuildError::NotApplicable { target: "a ball joint", .. } => {
            "it has no single axis to drive; use a `hinge` or a `slider`"
        }
        _ => return Diagnostic::new(error.to_string()),
    };
    Diagnostic::new(error.to_string()).help(help)
}
