//! What a scene is: plain data, with every id and template resolved and every generator expanded.
//!
//! [`builder::SceneBuilder`] is the only code that makes a [`Scene`], so the runtime can rely on
//! the builder's checks.

pub mod builder;
mod connection;
mod encoding;
mod game_map;
mod graphics;
mod grid;
mod joint;
mod map_region;
mod object;
mod object_shape;
mod playback;
mod scene;
mod soft_body;
mod storage;

pub use connection::{Connection, ConnectionLaw, RestLengthChange, Route, SpringProperties};
pub use encoding::FileEncoding;
pub use game_map::{GameMap, GameMapError, GameModel};
pub use graphics::{Camera, Graphics, Shape, ShapeKind};
pub use grid::{CellRanges, Grid, GridCell, cells_in, padded};
pub use joint::{Joint, JointProperties};
pub use map_region::{Building, BuildingGroup, MapRegion};
pub use motile_physics::JointKind;
pub use object::{
    AttachmentKind, ContactProperties, Object, ObjectAttachment, ObjectProperties,
    PhysicalProperties, Plane,
};
pub use object_shape::ObjectShape;
pub use playback::{Looping, Playback, PlaybackOptions, Stagger, StartPoint, VALIDATED};
pub use scene::{Scene, Settings};
pub use soft_body::{SoftBody, SoftBodyKind, Surface, Triangle};
pub use storage::{Batch, BatchEntry, PackedF64, StringArena};
