//! The object, connection or joint that the user has selected.

use motile_scene::{
    Connection, ConnectionState, Joint, JointState, Object, ObjectState, Scene, Stage,
};

const MAX_LISTED_JOINTS: usize = 16;

/// An object, a connection or a joint, by its index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Object(usize),
    Connection(usize),
    Joint(usize),
}

/// The id of something that is next to the selection, and how to select it instead.
pub type Neighbour = (String, Selection);

/// The description and the present state of what is selected.
#[derive(Clone, Debug)]
pub enum SelectionDetails {
    /// The neighbours are its first few joints.
    Object(Box<Object>, ObjectState, Vec<Neighbour>),
    /// The strings are the ids of the two objects that it joins.
    Connection(Connection, [String; 2], ConnectionState),
    /// The neighbours are the one or two objects that it joins.
    Joint(Box<Joint>, Vec<Neighbour>, JointState),
}

impl SelectionDetails {
    /// Returns `None` if the index is out of range.
    pub fn read(selection: Selection, stage: &Stage) -> Option<Self> {
        Some(match selection {
            Selection::Object(index) => {
                let (object, state) = stage.object(index)?;
                let joints = stage.scene().joints().iter().enumerate().filter(|(_, joint)| {
                    let (first, last) = joint.objects();
                    first == Some(index) || last == index
                });
                let joints =
                    joints.map(|(index, joint)| (joint.id().into(), Selection::Joint(index)));
                Self::Object(
                    Box::new(object.clone()),
                    state,
                    joints.take(MAX_LISTED_JOINTS).collect(),
                )
            }
            Selection::Connection(index) => {
                let (connection, state) = stage.connection(index)?;
                let ids = connection.ends().map(|end| stage.scene().objects()[end].id().into());
                Self::Connection(connection.clone(), ids, state)
            }
            Selection::Joint(index) => {
                let (joint, state) = stage.joint(index)?;
                let (first, last) = joint.objects();
                let objects = (first.into_iter().chain([last]))
                    .map(|it| (stage.scene().objects()[it].id().into(), Selection::Object(it)));
                Self::Joint(Box::new(joint.clone()), objects.collect(), state)
            }
        })
    }

    /// What has the same id in another scene, such as a reloaded one.
    pub fn find_in(&self, scene: &Scene) -> Option<Selection> {
        match self {
            Self::Object(object, ..) => {
                let index = scene.objects().iter().position(|other| other.id() == object.id());
                index.map(Selection::Object)
            }
            Self::Connection(connection, ..) => {
                let index =
                    scene.connections().iter().position(|other| other.id() == connection.id());
                index.map(Selection::Connection)
            }
            Self::Joint(joint, ..) => {
                let index = scene.joints().iter().position(|other| other.id() == joint.id());
                index.map(Selection::Joint)
            }
        }
    }
}
