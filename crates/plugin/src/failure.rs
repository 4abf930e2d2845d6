//! Why a native failed: a code for the script, and words for the debug log.

use crate::host::{Cell, Object};
use motile_timeline::Error;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0} is not an animator, or no longer one")]
    NoSuchAnimator(Cell),
    #[error("{0} is not an animation, or no longer one")]
    NoSuchAnimation(Cell),
    #[error("{0} does not exist")]
    NoSuchObject(Object),
    #[error("its target, {0}, has been destroyed")]
    TargetLost(Object),
    #[error(
        "{0} is not available: compile with object_animator.inc, and load the plugin that provides it"
    )]
    MissingNative(&'static str),
    #[error(
        "it takes {expected} arguments, not {given}: compile with this plugin's object_animator.inc"
    )]
    ArgumentCount { expected: usize, given: usize },
    #[error("argument {0} points outside the script's memory")]
    BadAddress(usize),
    #[error("a name must be text of at most {0} characters")]
    BadName(usize),
    #[error("{what} must be {least} or more, not {given}")]
    TooSmall { what: &'static str, least: Cell, given: Cell },
    #[error("{0} is not an easing; if another include defines EASE_ names, use the OA_EASE_ ones")]
    UnknownEasing(Cell),
    #[error("there is room for {most} {what}")]
    Full { what: &'static str, most: usize },
    #[error(transparent)]
    Engine(#[from] Error),
}

/// The `OA_ERROR_` constants.
#[derive(Clone, Copy, Debug, Default)]
pub enum Code {
    #[default]
    None,
    InvalidHandle,
    ObjectNotFound,
    EmptyTimeline,
    AlreadyPlaying,
    NotPlaying,
    InvalidParameter,
    MaxCapacity,
}

impl Failure {
    pub fn code(&self) -> Code {
        match self {
            Self::NoSuchAnimator(_)
            | Self::NoSuchAnimation(_)
            | Self::Engine(Error::StaleHandle) => Code::InvalidHandle,
            Self::NoSuchObject(_) | Self::TargetLost(_) | Self::MissingNative(_) => {
                Code::ObjectNotFound
            }
            Self::Engine(Error::EmptyTimeline) => Code::EmptyTimeline,
            Self::Engine(Error::AlreadyPlaying) => Code::AlreadyPlaying,
            Self::Engine(Error::NotPlaying | Error::NotPaused) => Code::NotPlaying,
            Self::Full { .. } | Self::Engine(Error::TooManyNodes) => Code::MaxCapacity,
            _ => Code::InvalidParameter,
        }
    }
}
