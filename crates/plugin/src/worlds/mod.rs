//! Live physics: small worlds that step in the server's tick, within a bounded share of it.

mod allowance;
mod draft;
mod forecast;
mod frame;
mod live;
mod stepping;
mod ties;
mod world;

pub use allowance::Allowance;
pub use draft::{Draft, Spring, Surface, checked};
pub use frame::{Part, Rider, Spot};
pub use live::Live;
pub use ties::Tied;
pub use world::{State, World};

use crate::failure::Failure;
use crate::host::{Cell, ScriptId};
use motile_timeline::Handle;
use rustc_hash::FxHashMap;

const MOST_WORLDS: usize = 64;
/// A step cannot be cut short, so these bound the longest one: with every sphere touching every
/// other, about a millisecond.
pub const MOST_BODIES: usize = 256;
pub const MOST_LINKS: usize = 4096;
pub const MOST_PLANES: usize = 64;

/// A body or a link: its world, and its number there.
#[derive(Clone, Copy, PartialEq)]
enum Member {
    Body(Cell, usize),
    Link(Cell, usize),
}

/// Worlds, bodies and links draw their handles from one counter.
#[derive(Default)]
pub struct Worlds {
    worlds: Vec<(Cell, World)>,
    members: FxHashMap<Cell, Member>,
    /// The scripts' own numbers for bodies and links.
    pub data: FxHashMap<Cell, Cell>,
    ties: FxHashMap<Handle, ties::Tie>,
    last_id: Cell,
}

impl Worlds {
    pub fn add(&mut self, owner: ScriptId, state: State) -> Result<Cell, Failure> {
        if self.worlds.len() == MOST_WORLDS {
            return Err(Failure::Full { what: "worlds", most: MOST_WORLDS });
        }
        let (bodies, links, riders) = (Vec::new(), Vec::new(), Vec::new());
        let world = World { state, bodies, links, riders, change: None, owner };
        let scene = world.live().map(|live| live.present.scene());
        let (bodies, links) =
            scene.map_or((0, 0), |it| (it.objects().len(), it.connections().len()));
        let id = self.next_id();
        self.worlds.push((id, world));
        (0..bodies).try_for_each(|_| self.name_body(id).map(drop))?;
        (0..links).try_for_each(|_| self.name_link(id).map(drop))?;
        Ok(id)
    }

    /// Its riders must have been untied.
    pub fn remove(&mut self, id: Cell) {
        for (_, world) in self.worlds.extract_if(.., |it| it.0 == id) {
            for member in world.bodies.iter().chain(&world.links) {
                self.members.remove(member);
                self.data.remove(member);
            }
        }
    }

    pub fn get(&mut self, id: Cell) -> Result<&mut World, Failure> {
        let found = self.worlds.iter_mut().find(|it| it.0 == id);
        found.map(|it| &mut it.1).ok_or(Failure::NoSuch("a world", id))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cell, &World)> {
        self.worlds.iter().map(|(id, world)| (*id, world))
    }

    /// Gives a handle to the world's next body.
    pub fn name_body(&mut self, world: Cell) -> Result<Cell, Failure> {
        let id = self.next_id();
        let bodies = &mut self.get(world)?.bodies;
        bodies.push(id);
        let member = Member::Body(world, bodies.len() - 1);
        self.members.insert(id, member);
        Ok(id)
    }

    pub fn name_link(&mut self, world: Cell) -> Result<Cell, Failure> {
        let id = self.next_id();
        let links = &mut self.get(world)?.links;
        links.push(id);
        let member = Member::Link(world, links.len() - 1);
        self.members.insert(id, member);
        Ok(id)
    }

    /// Its world, and its number there.
    pub fn body(&self, id: Cell) -> Result<(Cell, usize), Failure> {
        match self.members.get(&id) {
            Some(&Member::Body(world, index)) => Ok((world, index)),
            _ => Err(Failure::NoSuch("a body", id)),
        }
    }

    pub fn link(&self, id: Cell) -> Result<(Cell, usize), Failure> {
        match self.members.get(&id) {
            Some(&Member::Link(world, index)) => Ok((world, index)),
            _ => Err(Failure::NoSuch("a link", id)),
        }
    }

    pub fn has_member(&self, id: Cell) -> bool {
        self.members.contains_key(&id)
    }

    fn next_id(&mut self) -> Cell {
        loop {
            self.last_id = self.last_id.checked_add(1).unwrap_or(1);
            if !self.has_member(self.last_id) && self.get(self.last_id).is_err() {
                return self.last_id;
            }
        }
    }
}
