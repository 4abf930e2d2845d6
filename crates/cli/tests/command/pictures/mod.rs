//! Tests of images, video and the window. A plain `cargo test` ignores those that need a graphics
//! driver or another program, and `cargo xtask test` runs them.

mod errors;
mod image;
mod maps;
mod soft_bodies;
mod solids;
mod stills;
mod video;
#[cfg(target_os = "linux")]
mod window;

/// A camera that faces the origin from 10 m away.
const FRONT_CAMERA: &str = "graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

/// A ball that goes from x = −2 to 2 in a second.
const MOVING_BALL: &str = "global { duration { 1s } }
    object { position { -2 0 0 } velocity { 4 0 0 } radius { 0.3 } color { 1 0 1 } }";

/// The scale at the origin, for [`FRONT_CAMERA`] with its field of view of 40°.
fn pixels_per_metre(height: usize) -> f64 {
    height as f64 / 2.0 / (10.0 * 20_f64.to_radians().tan())
}
