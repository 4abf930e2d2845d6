//! The game's collision map: its file, editors' object lists, ray casts and colliders.
//!
//! This crate serves Motile's other crates only. Its API may change in any release. It works on
//! bytes, and opens no file.
//!
//! ```
//! use motile_map::{DVec3, Map, ObjectList, generate};
//!
//! let mut map = Map::read(&generate::yard().to_bytes())?;
//! assert_eq!(map.ground_z(5.0, 5.0, 100.0), Some(10.0));
//!
//! let list = ObjectList::read(b"CreateObject(1224, 5.0, 5.0, 10.5, 0.0, 0.0, 0.0);")?;
//! map.add_object(&list.objects[0].1)?;
//! let hit = map.cast_ray(DVec3::new(5.0, 5.0, 20.0), DVec3::new(5.0, 5.0, 0.0)).unwrap();
//! assert_eq!((hit.model, hit.point.z, hit.normal), (1224, 11.0, DVec3::Z));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Geometry, and the values that describe an edit.
mod bvh;
mod edit;
mod ray;

// One model's collision, and one placement of it.
mod model;
mod placement;

// The two readers, and the writer of test maps.
mod cadb;
pub mod generate;
mod list;

// The map, and the objects that were added to it.
mod added;
mod map;

pub use cadb::{LeftOut, MAX_MAP_BYTES, MapError, Summary};
pub use edit::{EditError, MAX_COORDINATE, MapObject, Removal};
pub use glam::{DQuat, DVec3};
pub use list::{ListError, MAX_LIST_BYTES, ObjectList, Problem};
pub use map::{Map, RayHit};
pub use model::{Model, Surface};
pub use placement::{Placement, PlacementId};
