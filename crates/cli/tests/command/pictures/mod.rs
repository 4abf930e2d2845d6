//! Pictures, videos and the window. Those that need a driver or a program are ignored by a plain
//! `cargo test`, and `cargo xtask test` runs them.

mod films;
mod image;
mod refusals;
mod stills;
#[cfg(target_os = "linux")]
mod window;

/// It faces the origin from 10 m away.
const CAMERA: &str = "graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

/// A ball that goes from x = −2 to 2 in a second.
const CROSSING: &str = "global { duration { 1s } }
    object { position { -2 0 0 } velocity { 4 0 0 } radius { 0.3 } color { 1 0 1 } }";

/// Pixels to the metre at the origin, for [`CAMERA`] with its field of view of 40°.
fn scale(height: usize) -> f64 {
    height as f64 / 2.0 / (10.0 * 20_f64.to_radians().tan())
}
