//! The definition of a rope, a cloth or a lattice.

use glam::DVec3;

use super::validator::Validator;
use crate::geometry::Grid;
use crate::{Connection, ConnectionId, Error, Object, ObjectId};

/// The default thickness is at most these fractions of the spacing and of the whole size.
const THICKNESS_OF_SPACING: f64 = 0.2;
const THICKNESS_OF_SIZE: f64 = 0.02;
const MAX_NODES: usize = 10_000_000;

/// A rope, a cloth or a lattice: a grid of objects, called *nodes*, that are connected to their
/// neighbours. Pass it to [`Builder::add_soft_body`](crate::Builder::add_soft_body) or
/// [`World::add_soft_body`](crate::World::add_soft_body), which validate it.
///
/// With no stiffness it holds its shape: a rope and a cloth do not stretch, and a lattice is a firm
/// jelly. Its whole surface collides with shapes, with other soft bodies and with itself.
///
/// ```
/// use motile_physics::{DVec3, Object, SoftBody, World};
/// use std::time::Duration;
///
/// let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
/// builder.add(Object::at([0.0; 3]).radius(0.4).fixed(true))?;
/// let cloth = SoftBody::cloth([-0.5, -0.5, 0.5], [DVec3::X, DVec3::Y], [11, 11]).mass(0.2);
/// let cloth = builder.add_soft_body(cloth)?;
/// let mut world = builder.build()?;
/// world.advance_to(Duration::from_secs(1))?;
/// let middle = world.nodes(cloth)?[5 * 11 + 5];
/// assert!((0.4..0.43).contains(&world.state(middle)?.position().z));
/// # Ok::<(), motile_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SoftBody {
    pub(crate) grid: Grid,
    pub(crate) thickness: Option<f64>,
    pub(crate) parts: Option<(Vec<ObjectId>, Vec<ConnectionId>)>,
    recipe: Recipe,
}

/// How to make the parts.
#[derive(Clone, Debug, Default, PartialEq)]
struct Recipe {
    corner: DVec3,
    edges: [DVec3; 3],
    mass: Option<f64>,
    pins: Vec<[usize; 3]>,
    velocity: DVec3,
    friction: Option<f64>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
}

impl SoftBody {
    /// Creates a straight rope of `count` nodes.
    pub fn rope(from: impl Into<DVec3>, to: impl Into<DVec3>, count: usize) -> Self {
        let from = from.into();
        Self::lattice(from, [to.into() - from, DVec3::ZERO, DVec3::ZERO], [count, 1, 1])
    }

    /// Creates a flat cloth, with two `edges` that start at `corner`, and `counts` nodes along them.
    pub fn cloth(
        corner: impl Into<DVec3>,
        edges: [impl Into<DVec3>; 2],
        counts: [usize; 2],
    ) -> Self {
        let [first, second] = edges.map(Into::into);
        Self::lattice(corner, [first, second, DVec3::ZERO], [counts[0], counts[1], 1])
    }

    /// Creates a block, with three `edges` that start at `corner`, and `counts` nodes along them.
    pub fn lattice(
        corner: impl Into<DVec3>,
        edges: [impl Into<DVec3>; 3],
        counts: [usize; 3],
    ) -> Self {
        let recipe =
            Recipe { corner: corner.into(), edges: edges.map(Into::into), ..Recipe::default() };
        Self { grid: Grid(counts), thickness: None, parts: None, recipe }
    }

    /// Makes a soft body of objects and connections that exist already. Each connection must join
    /// two neighbours, along an axis or across the diagonal of a square. With one, two or three
    /// `counts` above 1, it is a rope, a cloth or a lattice. In `nodes`, the last axis varies fastest.
    ///
    /// The connections that were given no stiffness then hold the shape. Of the other methods, only
    /// [`thickness`](Self::thickness) applies.
    pub fn from_parts(
        counts: [usize; 3],
        nodes: Vec<ObjectId>,
        connections: Vec<ConnectionId>,
    ) -> Self {
        Self {
            parts: Some((nodes, connections)),
            ..Self::lattice(DVec3::ZERO, [DVec3::ZERO; 3], counts)
        }
    }

    /// Sets the gap that two layers keep, in metres. Half of it lies on each side of the nodes. At
    /// 0 there is no surface, and the nodes collide as other objects do. Nor is there one while no node is free.
    ///
    /// By default it is the [`default_thickness`](Self::default_thickness), if the nodes are solid
    /// points or spheres with hard contacts, and one of them is free. Otherwise it is 0.
    pub fn thickness(self, thickness: f64) -> Self {
        Self { thickness: Some(thickness), ..self }
    }

    /// A fifth of the smallest spacing, but at most a fiftieth of the longest side. `size` has the
    /// length of the side along each axis of the grid.
    pub fn default_thickness(counts: [usize; 3], size: DVec3) -> f64 {
        let sides =
            || (0..3).filter(|&axis| counts[axis] > 1).map(|axis| (size[axis].abs(), counts[axis]));
        let spacing = sides().map(|(side, count)| side / (count - 1) as f64).reduce(f64::min);
        let longest = sides().map(|(side, _)| side).fold(0.0, f64::max);
        (THICKNESS_OF_SPACING * spacing.unwrap_or(0.0)).min(THICKNESS_OF_SIZE * longest)
    }

    /// Sets the mass of the whole body, which its nodes share. The default is 1 kg.
    pub fn mass(mut self, mass: f64) -> Self {
        self.recipe.mass = Some(mass);
        self
    }

    /// Fixes the node at these indices, which count from 0. An unused axis has the index 0.
    pub fn pin(mut self, node: [usize; 3]) -> Self {
        self.recipe.pins.push(node);
        self
    }

    /// Sets the initial velocity.
    pub fn velocity(mut self, velocity: impl Into<DVec3>) -> Self {
        self.recipe.velocity = velocity.into();
        self
    }

    /// Sets the coefficient of friction, as [`Object::friction`] does.
    pub fn friction(mut self, friction: f64) -> Self {
        self.recipe.friction = Some(friction);
        self
    }

    /// Makes each connection a spring of this stiffness, in N/m.
    pub fn stiffness(mut self, stiffness: f64) -> Self {
        self.recipe.stiffness = Some(stiffness);
        self
    }

    /// Sets the damping of each spring, in N·s/m.
    pub fn damping(mut self, damping: f64) -> Self {
        self.recipe.damping = Some(damping);
        self
    }

    /// Sets the force above which a connection breaks, so that the body tears.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.recipe.tolerance = Some(tolerance);
        self
    }

    /// After this, no node or connection of the recipe can be invalid.
    pub(crate) fn validate(&self, validator: Validator) -> Result<(), Error> {
        let (count, recipe) = (self.grid.len(), &self.recipe);
        validator.require(
            (1..=MAX_NODES).contains(&count),
            "count",
            "from 1 to ten million",
            count as f64,
        )?;
        validator.zero_or_positive("thickness", self.thickness.unwrap_or(0.0))?;
        if let Some((nodes, _)) = &self.parts {
            let has_recipe = *recipe != Recipe::default();
            validator.exclusive(has_recipe, "made from parts", "given the parts' properties")?;
            let given = nodes.len() as f64;
            return validator.require(
                nodes.len() == count,
                "nodes",
                "as many as the counts say",
                given,
            );
        }
        let reach = recipe.edges.iter().fold(recipe.corner.abs(), |sum, edge| sum + edge.abs());
        validator.vector("position", reach)?;
        validator.vector("velocity", recipe.velocity)?;
        for axis in self.grid.axes() {
            validator.positive("size", recipe.edges[axis].length())?;
        }
        validator.positive("mass", recipe.mass.unwrap_or(1.0))?;
        validator.positive("mass", self.node_mass())?;
        for (&index, count) in recipe.pins.iter().flat_map(|pin| pin.iter().zip(self.grid.0)) {
            validator.require(index < count, "pin", "below the count", index as f64)?;
        }
        validator.non_negative("friction", recipe.friction.unwrap_or(0.0))?;
        validator.non_negative("stiffness", recipe.stiffness.unwrap_or(0.0))?;
        validator.non_negative("damping", recipe.damping.unwrap_or(0.0))?;
        validator.threshold("tolerance", recipe.tolerance.unwrap_or(0.0))
    }

    pub(crate) fn nodes(&self) -> Vec<Object> {
        let (grid, recipe) = (self.grid, &self.recipe);
        let node = |index: usize| {
            let along = |axis: usize| grid.cell(index)[axis] as f64 / (grid.0[axis] - 1) as f64;
            let offset: DVec3 = grid.axes().map(|axis| recipe.edges[axis] * along(axis)).sum();
            let mut node = Object::at(recipe.corner + offset).velocity(recipe.velocity);
            node.surface.friction = recipe.friction;
            node.mass(self.node_mass())
        };
        let mut nodes = Vec::from_iter((0..grid.len()).map(node));
        recipe.pins.iter().for_each(|&pin| nodes[grid.index(pin)].fixed = true);
        nodes
    }

    pub(crate) fn connections(&self, nodes: &[ObjectId]) -> impl Iterator<Item = Connection> {
        let Recipe { stiffness, damping, tolerance, .. } = self.recipe;
        self.grid.pairs().map(move |(first, _, second)| {
            let mut connection = Connection::between(nodes[first], nodes[second]);
            connection.stiffness = stiffness;
            let connection = connection.damping(damping.unwrap_or(0.0)).rope(self.grid.rank() == 1);
            connection.tolerance(tolerance.unwrap_or(f64::INFINITY))
        })
    }

    fn node_mass(&self) -> f64 {
        self.recipe.mass.unwrap_or(1.0) / self.grid.len() as f64
    }
}
