//! The errors of natives. Each has a code for `OA_GetLastError`, and a message for the debug log.

use crate::host::Entity;
use crate::pawn::Cell;
use motile_timeline::Error;

#[derive(Debug, thiserror::Error)]
pub enum NativeError {
    #[error("{1} is not {0}, or no longer one")]
    InvalidHandle(&'static str, Cell),
    #[error("{0} does not exist")]
    NoSuchEntity(Entity),
    #[error("player {0} is not connected")]
    NoSuchPlayer(Cell),
    #[error("no map is loaded; call OA_MapLoad first")]
    NoMap,
    #[error("the map's file has no collision for model {0}")]
    UnknownModel(Cell),
    #[error("its target, {0}, has been destroyed")]
    TargetLost(Entity),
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
    #[error("{what} must be {min} or more, not {given}")]
    TooSmall { what: &'static str, min: Cell, given: Cell },
    #[error("{0} is not an easing; if another include defines EASE_ names, use the OA_EASE_ ones")]
    UnknownEasing(Cell),
    #[error("there is room for {max} {what}")]
    LimitReached { what: &'static str, max: usize },
    #[error("a duration must be 0 ms or more, or an OA_SPEED from 0.0001 to 100000")]
    BadTime,
    #[error("a count must be from 1 to {max}, not {given}")]
    BadCount { max: usize, given: Cell },
    #[error("{what} must be {rule}, not {given}")]
    BadNumber { what: &'static str, rule: &'static str, given: f32 },
    /// An argument that is not allowed in this call, with the reason.
    #[error("{0}")]
    InvalidArgument(&'static str),
    #[error("the animator is tied to a world; call OA_Untie first")]
    Tied,
    #[error("a plane cannot be added to a world that was loaded or has been started")]
    WorldIsBuilt,
    #[error("the world is already running")]
    WorldIsRunning,
    #[error("the world is not running")]
    WorldIsNotRunning,
    #[error("the world has no {what} with the id {id:?}")]
    UnknownMember { what: &'static str, id: String },
    /// It has one line for each diagnostic, and is logged even when debugging is off.
    #[error("{0}")]
    BadFile(String),
    #[error(transparent)]
    Shape(#[from] motile_physics::ShapeError),
    #[error(transparent)]
    Physics(#[from] motile_physics::Error),
    #[error(transparent)]
    Stage(#[from] motile_scene::RunError),
    #[error(transparent)]
    Timeline(#[from] Error),
}

/// The `OA_ERROR_` constants, in the include's order.
#[derive(Clone, Copy, Debug, Default)]
pub enum ErrorCode {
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

impl NativeError {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidHandle(..) | Self::Timeline(Error::StaleHandle) => {
                ErrorCode::InvalidHandle
            }
            Self::NoSuchEntity(_)
            | Self::NoSuchPlayer(_)
            | Self::NoMap
            | Self::UnknownModel(_)
            | Self::TargetLost(_)
            | Self::MissingNative(_) => ErrorCode::ObjectNotFound,
            Self::Timeline(Error::EmptyTimeline) => ErrorCode::EmptyTimeline,
            Self::Timeline(Error::AlreadyPlaying)
            | Self::Tied
            | Self::WorldIsBuilt
            | Self::WorldIsRunning => ErrorCode::AlreadyPlaying,
            Self::Timeline(Error::NotPlaying | Error::NotPaused) | Self::WorldIsNotRunning => {
                ErrorCode::NotPlaying
            }
            Self::LimitReached { .. }
            | Self::Timeline(Error::TooManyNodes | Error::TooManyOverlapping | Error::TooDeep) => {
                ErrorCode::MaxCapacity
            }
            _ => ErrorCode::InvalidParameter,
        }
    }
}
