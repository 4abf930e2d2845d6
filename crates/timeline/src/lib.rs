//! Eased 3D timelines, played by the hundred thousand.
//!
//! A [`Timeline`] is a list of [`Node`]s, built once and shared. A [`Pool`] holds animators, each
//! an origin, a timeline and a playhead, and steps them all with one [`Pool::tick`].
//!
//! ```
//! use motile_timeline::{Easing, EventKind, Node, Pool, Pose, Timeline};
//! use std::time::Duration;
//!
//! let ms = Duration::from_millis;
//! let gate = Timeline::from_nodes([
//!     Node::move_by([0.0, 0.0, 5.0], ms(1500), Easing::OutCubic),
//!     Node::event("open"),
//!     Node::wait(ms(2000)),
//!     Node::move_by([0.0, 0.0, -5.0], ms(1500), Easing::InCubic),
//! ])?;
//!
//! let mut pool = Pool::new();
//! let handle = pool.insert(Pose::at([0.0, 0.0, 13.0]), gate)?;
//! pool.play(handle)?;
//!
//! let mut heard = Vec::new();
//! for _frame in 0..100 {
//!     for event in pool.tick(ms(20)) {
//!         if let EventKind::Named(name) = event.kind {
//!             heard.push((event.time, name));
//!         }
//!     }
//!     for (_handle, pose) in pool.moved() {
//!         assert!(pose.position.z > 13.0); // hand it to the renderer
//!     }
//! }
//! assert_eq!(heard, [(ms(1500), "open".into())]);
//! assert_eq!(pool.get(handle)?.pose().position.z, 18.0);
//! # Ok::<(), motile_timeline::Error>(())
//! ```
//!
//! [`SmoothMove`] glides between two poses in a number of frames, with no pool. [`Leg::fit`] cuts
//! any [`Motion`] into constant-speed legs, for a receiver that interpolates by itself.
//!
//! Units are metres and degrees. Z is up, and Euler angles compose as Rz·Rx·Ry.

mod easing;
mod error;
mod fit;
mod node;
mod playback;
mod pool;
mod root;
mod smooth_move;
mod space;
mod timeline;

pub use easing::{Easing, OwnEasing};
pub use error::Error;
pub use fit::{Leg, Motion, Tolerance};
pub use glam::{DVec3, Quat, Vec3};
pub use node::{Node, Path, Recording};
pub use playback::{Direction, EventKind, State};
pub use pool::{Animator, Event, Events, Handle, Pool};
pub use smooth_move::SmoothMove;
pub use space::Pose;
pub use timeline::Timeline;
