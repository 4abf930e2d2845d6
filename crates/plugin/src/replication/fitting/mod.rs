//! Curve fitting: approximates a trajectory by the moves that the game can draw.
//!
//! Nothing here calls the server or keeps any state.

mod camera;
mod leg_fitter;
mod quantisation;
mod spin;

pub use camera::{CameraGlide, camera_view, fit_glide, prefer_smooth_camera_legs};
pub use leg_fitter::{CATCH_UP_LEG, END_EPSILON, LegFitter, has_ended};
pub use quantisation::{CHORD_FRACTION, QuantisedMove, min_travel, smallest_nudge};
pub use spin::{allowed_degrees, is_rotation_loose, shown_target, spin_at};
