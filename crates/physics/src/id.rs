//! Names for the parts of a world.

use std::fmt;

use crate::Error;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// How many of its kind were added before it.
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The id of one that exists, so the index is known to fit.
            pub(crate) fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// The id of the one that follows `count` others.
            pub(crate) fn after(count: usize) -> Result<Self, Error> {
                u32::try_from(count).map(Self).map_err(|_| Error::Full)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}", $noun, self.0)
            }
        }
    };
}

id!(
    /// An object of one world, or of its clones.
    ObjectId,
    "object"
);
id!(
    /// A connection of one world, or of its clones. It stays valid after a break.
    ConnectionId,
    "connection"
);
id!(
    /// A plane of one world, or of its clones.
    PlaneId,
    "plane"
);

/// What an error or an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A setting of the whole world.
    World,
    /// An object.
    Object(ObjectId),
    /// A connection.
    Connection(ConnectionId),
    /// A plane.
    Plane(PlaneId),
    /// Two objects that touch or attract each other.
    Pair(ObjectId, ObjectId),
    /// An object and the plane that it touches.
    OnPlane(ObjectId, PlaneId),
}

impl Part {
    pub(crate) fn object(index: usize) -> Self {
        Self::Object(ObjectId::at(index))
    }

    pub(crate) fn connection(index: usize) -> Self {
        Self::Connection(ConnectionId::at(index))
    }

    pub(crate) fn pair(a: usize, b: usize) -> Self {
        Self::Pair(ObjectId::at(a.min(b)), ObjectId::at(a.max(b)))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => f.write_str("the world"),
            Self::Object(id) => id.fmt(f),
            Self::Connection(id) => id.fmt(f),
            Self::Plane(id) => id.fmt(f),
            Self::Pair(a, b) => write!(f, "{a} and {b}"),
            Self::OnPlane(object, plane) => write!(f, "{object} on {plane}"),
        }
    }
}
