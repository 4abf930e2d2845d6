//! The game's collision map, and its models.

use crate::escape::escaped;
use motile_map::{Map, ObjectList};
use motile_physics::Collider;

/// The collision map of GTA San Andreas, for [`MapDesc`](crate::MapDesc) and
/// [`ObjectDesc::game_model`](crate::ObjectDesc::game_model). Clones share their data.
#[derive(Clone, Debug)]
pub struct GameMap {
    pub(crate) map: Map,
    /// About the first entry of an object list that was left out.
    pub(crate) warning: Option<String>,
}

/// The collision of one of the game's models, from [`GameMap::model`].
#[derive(Clone, Debug, PartialEq)]
pub struct GameModel {
    pub(crate) hull: Collider,
    pub(crate) exact: Collider,
}

/// Why a [`GameMap`] refused a file or a model. It displays as the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GameMapError(String);

impl GameMapError {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl GameMap {
    /// Reads the `.cadb` file that the wizard of ColAndreas makes.
    ///
    /// # Errors
    /// If the file is of another kind or version, is cut short, or is larger than 128 MiB.
    pub fn read(bytes: &[u8]) -> Result<Self, GameMapError> {
        Map::read(bytes).map(Self::from).map_err(GameMapError::new)
    }

    /// Adds the objects of an editor's file, and removes the buildings that it removes. The file is
    /// Pawn source or an MTA map.
    ///
    /// An entry that cannot be read, or whose model has no collision, is left out. A
    /// [`Stage`](crate::Stage) then starts with a
    /// [`LeftOutOfMap`](crate::NoticeKind::LeftOutOfMap) notice, which calls the file `name`.
    ///
    /// # Errors
    /// If the file is not text, or exceeds a limit. The map is then unchanged.
    pub fn add_objects(&mut self, name: &str, bytes: &[u8]) -> Result<(), GameMapError> {
        let list = ObjectList::read(bytes).map_err(GameMapError::new)?;
        let mut map = self.map.clone();
        let mut first = list.problems.first().map(|it| (it.line, it.message.clone()));
        let mut count = list.problems.len() + list.more_problems;
        for (line, object) in &list.objects {
            match map.add_object(object) {
                Ok(_) => {}
                Err(error @ motile_map::EditError::TooMany) => {
                    return Err(GameMapError::new(error));
                }
                Err(error) => {
                    count += 1;
                    first.get_or_insert_with(|| (*line, error.to_string()));
                }
            }
        }
        list.removals.iter().for_each(|(_, removal)| _ = map.remove_buildings(removal));

        let name = escaped(name);
        let warning = match first {
            Some((line, cause)) if count == 1 => format!("{name}:{line} is left out: {cause}"),
            Some((line, cause)) => {
                format!("{count} entries are left out of the map, such as {name}:{line}: {cause}")
            }
            None => format!("{name} creates no object and removes no building"),
        };
        let is_complete = count == 0 && list.objects.len() + list.removals.len() > 0;
        self.warning = self.warning.take().or((!is_complete).then_some(warning));
        self.map = map;
        Ok(())
    }

    /// The model with this id.
    ///
    /// # Errors
    /// If the map has no collision for it, or that is as thin as a wire.
    pub fn model(&self, id: i32) -> Result<GameModel, GameMapError> {
        let unknown = || GameMapError::new(motile_map::EditError::UnknownModel(id));
        let model = self.map.model(id).ok_or_else(unknown)?;
        let too_thin = |_| GameMapError(format!("model {id} is too thin to be an object"));
        let (hull, exact) = (model.hull(), model.merged_collider());
        Ok(GameModel { hull: hull.map_err(too_thin)?, exact: exact.map_err(too_thin)? })
    }
}

/// For the plugin, which holds a map of its own. `motile-map` has no stable API.
#[doc(hidden)]
impl From<Map> for GameMap {
    fn from(map: Map) -> Self {
        Self { map, warning: None }
    }
}
