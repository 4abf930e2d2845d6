//! Typed references to the things in a builder.

use super::BuildError;
use crate::model::Grid;
use std::sync::atomic::{AtomicU32, Ordering};

/// Tells one builder's handles from another's. A clone of a builder keeps the tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuilderTag(u32);

impl BuilderTag {
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An index, and the builder in which it is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaggedIndex {
    tag: BuilderTag,
    index: u32,
}

impl TaggedIndex {
    /// An index that is too large saturates, and so stays invalid.
    pub fn new(tag: BuilderTag, index: usize) -> Self {
        Self { tag, index: index.try_into().unwrap_or(u32::MAX) }
    }

    pub fn get(self) -> usize {
        self.index as usize
    }

    /// The index, if it belongs to the builder with this tag and is below `len`.
    pub fn checked(self, tag: BuilderTag, len: usize) -> Result<usize, BuildError> {
        if self.tag == tag && self.get() < len {
            Ok(self.get())
        } else {
            Err(BuildError::InvalidHandle)
        }
    }
}

/// An object in a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectHandle(pub(super) TaggedIndex);

impl ObjectHandle {
    /// The object's index in [`Scene::objects`](crate::Scene::objects), which is how a
    /// [`Stage`](crate::Stage) refers to it.
    pub fn index(self) -> usize {
        self.0.get()
    }
}

/// A connection in a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectionHandle(pub(super) TaggedIndex);

impl ConnectionHandle {
    /// The connection's index in [`Scene::connections`](crate::Scene::connections), which is how a
    /// [`Stage`](crate::Stage) refers to it.
    pub fn index(self) -> usize {
        self.0.get()
    }
}

/// A joint in a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JointHandle(pub(super) TaggedIndex);

impl JointHandle {
    /// The joint's index in [`Scene::joints`](crate::Scene::joints), which is how a
    /// [`Stage`](crate::Stage) refers to it.
    pub fn index(self) -> usize {
        self.0.get()
    }
}

/// An animation in a [`SceneBuilder`](crate::SceneBuilder). Any number of objects, muscles and
/// servos can play it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnimationHandle(pub(super) TaggedIndex);

/// The objects of a rope, cloth, lattice or cloud in a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorHandle {
    pub(super) tag: BuilderTag,
    pub(super) first_object: usize,
    pub(super) grid: Grid,
}

impl GeneratorHandle {
    /// The object with these indices, one for each axis and counted from 0. It is `None` if there
    /// are too many or too few indices, or if one is out of range.
    pub fn object<const N: usize>(self, indices: [usize; N]) -> Option<ObjectHandle> {
        self.grid.cell(indices).map(|cell| self.nth(self.grid.index(cell)))
    }

    /// The first object, such as the start of a rope.
    pub fn first(self) -> ObjectHandle {
        self.nth(0)
    }

    /// The last object, such as the end of a rope.
    pub fn last(self) -> ObjectHandle {
        self.nth(self.grid.len() - 1)
    }

    /// All the objects in order. The last axis varies fastest.
    pub fn objects(self) -> impl ExactSizeIterator<Item = ObjectHandle> {
        (0..self.grid.len()).map(move |index| self.nth(index))
    }

    fn nth(self, index: usize) -> ObjectHandle {
        ObjectHandle(TaggedIndex::new(self.tag, self.first_object + index))
    }
}
