//! The part of a scene that the user has chosen.

use motile_scene::{Connection, ConnectionState, Object, ObjectState, Scene, Stage};

/// An object or a connection, by its index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Object(usize),
    Connection(usize),
}

/// A part and all that can be told of it now.
#[derive(Clone, Debug)]
pub enum Reading {
    Object(Box<Object>, ObjectState),
    /// With the ids of its objects.
    Connection(Connection, [String; 2], ConnectionState),
}

impl Reading {
    pub fn of(part: Part, stage: &Stage) -> Option<Self> {
        Some(match part {
            Part::Object(index) => {
                let (object, state) = stage.object(index)?;
                Self::Object(Box::new(object.clone()), state)
            }
            Part::Connection(index) => {
                let (connection, state) = stage.connection(index)?;
                let ends = connection.ends().map(|end| stage.scene().objects()[end].id().into());
                Self::Connection(connection.clone(), ends, state)
            }
        })
    }

    /// The part with the same id in another scene.
    pub fn find_in(&self, scene: &Scene) -> Option<Part> {
        match self {
            Self::Object(object, _) => {
                scene.objects().iter().position(|it| it.id() == object.id()).map(Part::Object)
            }
            Self::Connection(connection, ..) => {
                let index = scene.connections().iter().position(|it| it.id() == connection.id());
                index.map(Part::Connection)
            }
        }
    }
}
