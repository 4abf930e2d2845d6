//! Ids for the parts of a world.

use std::fmt;

/// The generation of an id that was made from an index alone.
pub(crate) const UNRESOLVED: u32 = u32::MAX;

/// A slot, and how many parts had it before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: u32,
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            0 | UNRESOLVED => write!(f, "{}", self.index),
            generation => write!(f, "{} (generation {generation})", self.index),
        }
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $generation:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// A small number that no other existing part of this kind has, for indexing your own
            /// arrays. It counts from 0 in the order added, but a new part may reuse that of a
            /// removed one.
            pub fn index(self) -> usize {
                self.0.index as usize
            }

            /// The id of an existing part, for an event or an error. The solver knows only
            /// indices, so the world fills in the generation before the user sees it.
            pub(crate) fn from_index(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok(), "index does not fit in an id");
                Self(Key { index: index as u32, generation: $generation })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {:?}", $noun, self.0)
            }
        }
    };
}

id!(
    /// Identifies an object in a world and in that world's clones. Once the object is removed, its
    /// id is refused, and never names another object.
    ObjectId,
    "object",
    UNRESOLVED
);
id!(
    /// Identifies a connection in a world and in that world's clones. It stays valid after the
    /// connection breaks, until the connection is removed.
    ConnectionId,
    "connection",
    UNRESOLVED
);
id!(
    /// Identifies a joint in a world and in that world's clones. It stays valid after the joint
    /// breaks, until the joint is removed.
    JointId,
    "joint",
    UNRESOLVED
);
id!(
    /// Identifies a rope, a cloth or a lattice in a world and in that world's clones.
    SoftBodyId,
    "soft body",
    UNRESOLVED
);
id!(
    /// Identifies a plane in a world and in that world's clones.
    PlaneId,
    "plane",
    0
);

/// The part of a world that an error, an event or a query refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A setting of the whole world.
    World,
    /// An object.
    Object(ObjectId),
    /// A connection.
    Connection(ConnectionId),
    /// A joint.
    Joint(JointId),
    /// A rope, a cloth or a lattice.
    SoftBody(SoftBodyId),
    /// A plane.
    Plane(PlaneId),
    /// Two objects that touch or attract each other.
    Pair(ObjectId, ObjectId),
    /// An object and the plane that it touches.
    OnPlane(ObjectId, PlaneId),
}

impl Part {
    /// The object, if this is a [`Part::Object`].
    pub fn as_object(self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    pub(crate) fn object(index: usize) -> Self {
        Self::Object(ObjectId::from_index(index))
    }

    pub(crate) fn connection(index: usize) -> Self {
        Self::Connection(ConnectionId::from_index(index))
    }

    pub(crate) fn joint(index: usize) -> Self {
        Self::Joint(JointId::from_index(index))
    }

    pub(crate) fn soft_body(index: usize) -> Self {
        Self::SoftBody(SoftBodyId::from_index(index))
    }

    pub(crate) fn pair(a: usize, b: usize) -> Self {
        Self::Pair(ObjectId::from_index(a.min(b)), ObjectId::from_index(a.max(b)))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => f.write_str("the world"),
            Self::Object(id) => id.fmt(f),
            Self::Connection(id) => id.fmt(f),
            Self::Joint(id) => id.fmt(f),
            Self::SoftBody(id) => id.fmt(f),
            Self::Plane(id) => id.fmt(f),
            Self::Pair(a, b) => write!(f, "{a} and {b}"),
            Self::OnPlane(object, plane) => write!(f, "{object} on {plane}"),
        }
    }
}
