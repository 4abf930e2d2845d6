//! A physics engine for rigid bodies, joints, cloth, springs and N-body gravity. It integrates by velocity Verlet,
//! with adaptive time steps. Contacts are hard, unless you give them a stiffness.
//!
//! Add [`Object`]s, [`Connection`]s, [`Joint`]s, [`SoftBody`]s and [`Plane`]s to a [`Builder`], and build a [`World`]. Then
//! advance the world to any time. It chooses its own steps and interpolates between them, so the
//! results do not depend on your frame rate.
//!
//! ```
//! use motile_physics::{Connection, EventKind, Object, World};
//! use std::time::Duration;
//!
//! let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
//! let hook = builder.add(Object::at([0.0, 0.0, 1.0]).fixed(true))?;
//! let load = builder.add(Object::at([0.0, 0.0, 0.0]))?;
//! let thread = builder.connect(Connection::between(hook, load).tolerance(15.0))?;
//! let mut world = builder.build()?;
//!
//! world.advance_to(Duration::from_millis(100))?;
//! assert!((world.tension(thread)? - 4.51).abs() < 0.01);
//!
//! world.advance_to(Duration::from_secs(1))?;
//! let event = &world.events()[0];
//! assert_eq!((event.kind, event.time.as_millis()), (EventKind::Break(thread), 212));
//! assert!(world.state(load)?.position().z < -3.0);
//! # Ok::<(), motile_physics::Error>(())
//! ```
//!
//! For scripted motion, use [`Object::driven`] and [`Connection::muscle`]. To change a running
//! world, start at [`World::add`], [`World::push`] and [`World::move_to`]. To ask what is where, use
//! [`World::cast_ray`], [`World::overlaps`] and [`World::contacts`].
//!
//! Units are metres, seconds, kilograms and degrees. Euler angles compose as Rz·Rx·Ry.

// Utilities that know nothing of physics.
mod collections;
mod jobs;
mod simd;

// Geometry, and the public value types.
mod collider;
mod error;
mod event;
mod geometry;
mod id;
mod state;
mod twist;

// What the user describes, and how it is stored.
mod definition;
mod storage;

// What the forces share: time-step limits, and the layout of pairs for SIMD.
mod tiles;
mod timestep;

// The stages of a step.
mod forces;
mod integrator;
mod kinematic;
mod mechanism;
mod rigid;
mod soft;

// The step itself. Start reading here.
mod solver;

// The public world and its builder.
mod world;

pub use collider::{Collider, Geometry, Piece};
pub use definition::{
    Connection, Joint, JointKind, Object, Plane, RestLength, ServoTarget, SoftBody,
};
pub use error::{Error, ShapeError};
pub use event::{Cause, Event, EventKind};
pub use glam::{DQuat, DVec3};
pub use id::{ConnectionId, JointId, ObjectId, Part, PlaneId, SoftBodyId};
pub use state::State;
pub use world::{Builder, Contact, JointState, RayHit, World};
