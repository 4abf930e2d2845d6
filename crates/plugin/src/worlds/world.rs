//! One world, from its first body to its end.

use super::draft::Draft;
use super::frame::{Part, Spot};
use super::live::Live;
use crate::cell::Cell;
use crate::failure::Failure;
use crate::host::ScriptId;
use crate::sender::Change;
use motile_scene::{DVec3, Scene, Stage};
use motile_timeline::Handle;
use std::time::Duration;

pub enum State {
    Draft(Draft),
    Live(Box<Live>),
}

pub struct World {
    pub state: State,
    /// The Pawn handles of the scene's objects and connections.
    pub bodies: Vec<Cell>,
    pub links: Vec<Cell>,
    /// The animators that are tied to it.
    pub riders: Vec<Handle>,
    /// What they have yet to be told.
    pub change: Option<Change>,
    pub owner: ScriptId,
}

impl World {
    pub fn draft(&mut self) -> Result<&mut Draft, Failure> {
        match &mut self.state {
            State::Draft(draft) => Ok(draft),
            State::Live(_) => Err(Failure::WorldIsBuilt),
        }
    }

    pub fn live(&self) -> Option<&Live> {
        if let State::Live(live) = &self.state { Some(live) } else { None }
    }

    pub fn live_mut(&mut self) -> Option<&mut Live> {
        if let State::Live(live) = &mut self.state { Some(live) } else { None }
    }

    /// Ends the draft, if it still is one.
    pub fn build(&mut self, now: Duration) -> Result<&mut Live, Failure> {
        if let State::Draft(draft) = &self.state {
            let scene = Scene::parse(&draft.text)
                .map_err(|it| Failure::Unsound(it.mistakes()[0].to_string()))?;
            self.state = State::Live(Live::new(Stage::new(scene)?, DVec3::ZERO, now)?.into());
        }
        self.live_mut().ok_or(Failure::WorldIsBuilt)
    }

    pub fn spot(&self, index: usize, clock: Duration) -> Spot {
        match &self.state {
            State::Draft(draft) => Spot { position: draft.positions[index], ..Spot::default() },
            State::Live(live) => live.forecast.at(clock)(index),
        }
    }

    pub fn link(&self, index: usize) -> Part {
        Part::Link(match &self.state {
            State::Draft(draft) => draft.ends[index],
            State::Live(live) => live.present.scene().connections()[index].ends(),
        })
    }

    /// A jump is not forgotten for a later, lesser change.
    pub fn note(&mut self, change: Change) {
        if self.change != Some(Change::Jump) {
            self.change = Some(change);
        }
    }
}
