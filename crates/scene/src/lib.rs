//! Motile's scenes: what they are, the language that describes them, and the stage that runs them.
//!
//! A [`Scene`] comes from text through [`Scene::parse`], or from Rust through a [`SceneBuilder`]. A
//! [`Stage`] runs its timelines and its physics together, and reports where each object is and what
//! happened.
//!
//! ```
//! use motile_scene::{EventKind, Scene, Stage};
//! use std::time::Duration;
//!
//! let scene = Scene::parse(
//!     r#"animation { id { rise } move { by { 0 0 4 } time { 2s } } event { "up" } }
//!        object { id { gate } position { 0 0 13 } play { rise } }"#,
//! )?;
//! let mut stage = Stage::new(scene)?;
//! assert_eq!(stage.duration(), Duration::from_secs(2));
//!
//! stage.advance_to(Duration::from_millis(500))?;
//! let (gate, state) = stage.objects().next().unwrap();
//! assert_eq!((gate.id(), state.position.z, state.velocity.z), ("gate", 14.0, 2.0));
//!
//! let kinds: Vec<_> = stage.advance_to(stage.duration())?.map(|event| event.kind).collect();
//! assert_eq!(kinds, [EventKind::Named("up".into()), EventKind::Finish]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Units are metres, seconds, kilograms and degrees. Z is up, and Euler angles compose as Rz·Rx·Ry.

// Escaping of user text in messages.
mod escape;

// What a scene is, and the builder that makes one.
mod model;

// Running a scene. This layer does not depend on the language.
mod runtime;

// The geometry that pictures and glTF share.
#[doc(hidden)]
pub mod appearance;

// The scene language, which turns text into builder calls.
mod lang;

pub use glam::{DQuat, DVec3};
pub use lang::{Mistake, SceneError, SceneFiles, SceneFolder, TimeError, parse_time, read_file};
pub use model::builder::{
    AnimationDesc, AnimationHandle, BuildError, CameraDesc, ConnectionDesc, ConnectionHandle,
    GeneratorDesc, GeneratorHandle, JointDesc, JointHandle, MapDesc, ObjectDesc, ObjectHandle,
    Pick, PlaneDesc, PlaybackDesc, SceneBuilder, ShapeDesc,
};
pub use model::{Building, BuildingGroup, GameMap, GameMapError, GameModel, MapRegion};
pub use model::{
    Camera, Connection, ConnectionLaw, Graphics, Joint, JointKind, Object, Plane, Scene, Shape,
    ShapeKind, SoftBody, SoftBodyKind, Surface, Triangle,
};
pub use motile_physics::{Collider, Geometry, JointState, Piece, ShapeError};
pub use motile_timeline::{Easing, Node, Path, Pose, Timeline, Vec3};
pub use runtime::{
    ConnectionState, Event, EventKind, Notice, NoticeKind, ObjectState, Partner, RunError, Stage,
    Totals,
};
