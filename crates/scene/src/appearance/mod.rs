//! The geometry of connections, joints and soft bodies, which pictures and glTF share.
//!
//! This module serves Motile's other crates only. It may change in any release.

mod connections;
mod curves;
mod fittings;
mod soft_bodies;
mod surfaces;

pub use connections::{Coil, Route, RouteLook, STRING_SCALE, routes};
pub use curves::{TubeRing, curve_frames, end_cap, sag_offset, sag_point, smooth_curve};
pub use fittings::{ARM_COLOR, Fitting, JointGlyph, joint_glyph, pulley_wheels};
pub use soft_bodies::{is_point, pieces_per_segment, smooth_bodies};
pub use surfaces::{SurfaceFace, SurfaceMesh};
