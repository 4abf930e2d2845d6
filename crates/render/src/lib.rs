//! Renders the state of a Motile scene to pixels. It opens no window and reads no file or clock.
//!
//! This crate serves the `motile` command and its viewer only. Its API may change in any release.
//!
//! ```no_run
//! use motile_render::{OffscreenRenderer, View};
//! use motile_scene::{Scene, Stage};
//!
//! let scene = Scene::parse("object { radius { 1 } velocity { 1 0 0 } }")?;
//! let mut stage = Stage::new(scene)?;
//! let mut view = View::new(&stage, stage.duration());
//! let mut renderer = OffscreenRenderer::new([640, 360])?;
//!
//! _ = stage.advance_to(stage.duration() / 2)?;
//! let pixels = renderer.render(&stage, &mut view)?;
//! assert_eq!(pixels.len(), 640 * 360 * 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Rendering has four stages:
//!
//! 1. Once per scene, a [`Prepass`] simulates a copy of the stage to measure its [`SceneExtent`].
//! 2. Once per scene, a [`SceneStyle`] picks sizes and colours, and [`scene_camera`] a camera.
//! 3. Once per instant, a [`RenderFrame`] turns the stage's state into a [`DrawList`].
//! 4. A [`RenderTarget`] uploads the draw list and draws it through a [`PerspectiveCamera`].
//!
//! [`View`] wraps the first three stages, and [`OffscreenRenderer`] the fourth.

// Plain data and geometry.
mod camera;
mod draw_list;
mod error;
mod metrics;
mod shape_meshes;
mod time_series;

// What is decided once per scene.
mod framing;
mod prepass;
mod style;

// What is built for each instant.
mod frame;
mod trails;
mod view;

// From a draw list to pixels.
mod gpu;
mod offscreen;

// Scenes for the unit tests.
#[cfg(test)]
mod fixtures;

pub use camera::{OrbitCamera, PerspectiveCamera, look_rotation, tan_half_fov};
pub use draw_list::{
    Color, ConeInstance, DrawList, PosedInstance, RenderSpace, ShapeInstance, SurfaceInstance,
    TriangleInstance, TubeInstance,
};
pub use error::RenderError;
pub use frame::{JointPose, RenderFrame};
pub use framing::{fit_camera, scene_camera};
pub use gpu::{GpuContext, RenderTarget, device_descriptor, instance_descriptor};
pub use metrics::{steps_per_slice, strain};
pub use offscreen::OffscreenRenderer;
pub use prepass::{Prepass, SceneExtent};
pub use style::{
    ArrowStyle, JointStyle, LineStyle, ObjectStyle, SceneStyle, SoftBodyStyle, SolidStyle,
    TriangleStyle, palette,
};
pub use time_series::TimeSeries;
pub use trails::{Trails, draw_trail};
pub use view::View;
