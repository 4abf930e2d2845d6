//! The description of a generator: a rope, a cloth, a lattice or a cloud.

use super::{ConnectionDesc, ObjectDesc};
use crate::model::builder::{BuildError, ranges, rules};
use crate::model::{CellRanges, Grid, padded};
use glam::DVec3;
use std::{ops::Range, time::Duration};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GeneratorKind {
    #[default]
    Rope,
    Cloth,
    Lattice,
    Cloud,
}

impl GeneratorKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rope => "rope",
            Self::Cloth => "cloth",
            Self::Lattice => "lattice",
            Self::Cloud => "cloud",
        }
    }

    /// The number of connections that it makes on `grid`.
    pub fn connection_count(self, grid: Grid) -> usize {
        if self == Self::Cloud { 0 } else { grid.pair_count() }
    }
}

/// What the surface of a rope, a cloth or a lattice depends on.
#[derive(Clone, Copy)]
pub struct SurfaceDesc {
    /// The whole extent along each axis of the grid.
    pub size: DVec3,
    pub thickness: Option<f64>,
}

/// Selects objects along one axis of a generator. A `usize` converts into [`Pick::Index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pick {
    /// The object at this index, counted from 0. A scene file counts from 1.
    Index(usize),
    /// The last object.
    Last,
    /// Every object.
    All,
}

impl From<usize> for Pick {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl Pick {
    /// The indices that it selects on an axis of `count` objects.
    pub(crate) fn range(self, count: usize) -> Result<Range<usize>, BuildError> {
        match self {
            Self::All => Ok(0..count),
            Self::Last => Ok(count.saturating_sub(1)..count),
            Self::Index(index) if index < count => Ok(index..index + 1),
            Self::Index(index) => Err(BuildError::PickOutOfRange { index, count }),
        }
    }
}

/// Describes a rope, a cloth, a lattice or a cloud for
/// [`SceneBuilder::generate`](crate::SceneBuilder::generate), which makes its objects and connects
/// them.
///
/// ```
/// use motile_scene::{ConnectionDesc, GeneratorDesc, ObjectDesc, Pick, Scene};
///
/// let thread = ObjectDesc::default().mass(0.01);
/// let mut builder = Scene::builder().gravity([0.0, 0.0, -9.81]);
/// let flag = builder.generate(
///     GeneratorDesc::cloth([2.0, 1.0], [20, 10])
///         .id("flag")
///         .orientation([90.0, 0.0, 0.0])
///         .objects(thread.clone())
///         .connections(ConnectionDesc::new().stiffness(500.0).damping(0.2))
///         .pin([Pick::Index(0), Pick::All])
///         .part([Pick::Last, Pick::Index(0)], thread.mass(5.0)),
/// )?;
/// let corner = flag.object([19, 0]).unwrap();
///
/// let scene = builder.build()?;
/// let corner = &scene.objects()[corner.index()];
/// assert_eq!((corner.id(), corner.mass()), ("flag.20.1", 5.0));
/// # Ok::<(), motile_scene::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GeneratorDesc {
    pub(in crate::model::builder) kind: GeneratorKind,
    pub(in crate::model::builder) grid: Grid,
    pub(in crate::model::builder) id: Option<String>,
    pub(in crate::model::builder) position: DVec3,
    /// The end of a rope, or the size of a cloth or a lattice.
    pub(in crate::model::builder) extent: DVec3,
    pub(in crate::model::builder) orientation: DVec3,
    /// The radius of a cloud. A cloud lacks one only in a file that has an error.
    pub(in crate::model::builder) radius: Option<f64>,
    pub(in crate::model::builder) speed: f64,
    pub(in crate::model::builder) seed: u64,
    pub(in crate::model::builder) stagger: Option<Duration>,
    pub(in crate::model::builder) mass: Option<f64>,
    thickness: Option<f64>,
    pub(in crate::model::builder) objects: ObjectDesc,
    pub(in crate::model::builder) connections: ConnectionDesc,
    pub(in crate::model::builder) pins: Vec<CellRanges>,
    pub(in crate::model::builder) parts: Vec<(CellRanges, ObjectDesc)>,
    /// The first error of a setter, which `validate` returns.
    error: Option<BuildError>,
}

impl GeneratorDesc {
    /// `count` evenly spaced objects on a straight line, each connected to the next. It needs at
    /// least two. Its connections are [ropes](ConnectionDesc::rope) by default.
    pub fn rope(from: impl Into<DVec3>, to: impl Into<DVec3>, count: usize) -> Self {
        Self::new(GeneratorKind::Rope, Grid::new([count]), to.into(), None).position(from)
    }

    /// A rectangle of objects along X and Y, connected along the edges and diagonals of each
    /// square. `size` is in metres, and `counts` counts objects.
    pub fn cloth(size: impl Into<[f64; 2]>, counts: [usize; 2]) -> Self {
        Self::new(GeneratorKind::Cloth, Grid::new(counts), padded(size.into(), 0.0).into(), None)
    }

    /// A box of objects, connected along the edges and face diagonals of each cell. `size` is in
    /// metres, and `counts` counts objects.
    pub fn lattice(size: impl Into<DVec3>, counts: [usize; 3]) -> Self {
        Self::new(GeneratorKind::Lattice, Grid::new(counts), size.into(), None)
    }

    /// `count` unconnected objects, scattered uniformly through a ball. Its spheres never overlap,
    /// and may fill at most a fifth of the ball.
    pub fn cloud(radius: f64, count: usize) -> Self {
        Self::new(GeneratorKind::Cloud, Grid::new([count]), DVec3::ZERO, Some(radius))
    }

    pub(crate) fn new(kind: GeneratorKind, grid: Grid, extent: DVec3, radius: Option<f64>) -> Self {
        Self {
            kind,
            grid,
            id: None,
            position: DVec3::ZERO,
            extent,
            orientation: DVec3::ZERO,
            radius,
            speed: 0.0,
            seed: 0,
            stagger: None,
            mass: None,
            thickness: None,
            objects: ObjectDesc::default(),
            connections: ConnectionDesc::default(),
            pins: Vec::new(),
            parts: Vec::new(),
            error: None,
        }
    }

    /// Sets the id, of at most 100 bytes. The objects are then called like `flag.3.1`, counted from
    /// 1, and the connections like `flag:3.1-3.2`. The default for the nth rope is `rope#n`, and
    /// likewise for the other kinds.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Sets the position of the first object, or the centre of a cloud. The default is the origin.
    pub fn position(mut self, position: impl Into<DVec3>) -> Self {
        self.position = position.into();
        self
    }

    /// Rotates a cloth or a lattice about its first object, by Euler angles in degrees.
    pub fn orientation(mut self, degrees: impl Into<DVec3>) -> Self {
        self.orientation = degrees.into();
        let applies = matches!(self.kind, GeneratorKind::Cloth | GeneratorKind::Lattice);
        self.require(applies, "orientation", "a rope or a cloud")
    }

    /// Sets the seed of a cloud. The same seed gives the same cloud on every machine. The default
    /// is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self.require_cloud("seed")
    }

    /// Adds a random velocity of up to this many m/s to each object of a cloud. The default is 0.
    pub fn speed(mut self, max_speed: f64) -> Self {
        self.speed = max_speed;
        self.require_cloud("speed")
    }

    /// Sets the total mass in kilograms, in place of a mass or a density in
    /// [`objects`](Self::objects). The objects share it evenly. Those of a [`part`](Self::part)
    /// that has its own mass take no share, and add to the total.
    pub fn mass(mut self, total: f64) -> Self {
        self.mass = Some(total);
        self
    }

    /// Sets the thickness in metres with which a rope, a cloth or a lattice collides. The default
    /// follows from the spacing. With 0, only its objects collide.
    pub fn thickness(mut self, thickness: f64) -> Self {
        self.thickness = Some(thickness);
        let applies = self.kind != GeneratorKind::Cloud;
        self.require(applies, "thickness", "a cloud")
    }

    /// Sets the properties of every object. The description must have no id and no position.
    pub fn objects(mut self, objects: ObjectDesc) -> Self {
        self.objects = objects;
        self
    }

    /// Sets the properties of every connection. The description must have no id, anchors or
    /// pulleys. A cloud has no connections.
    ///
    /// With no stiffness, a rope or a cloth does not stretch, and a lattice is a firm jelly.
    pub fn connections(mut self, connections: ConnectionDesc) -> Self {
        self.connections = connections;
        let applies = self.kind != GeneratorKind::Cloud;
        self.require(applies, "connections", "a cloud")
    }

    /// Has each object start its animation this much later than the previous object.
    pub fn stagger(mut self, interval: Duration) -> Self {
        self.stagger = Some(interval);
        self
    }

    /// Makes the selected objects [fixed](ObjectDesc::fixed). It takes one [`Pick`] for each axis,
    /// and can be called repeatedly.
    pub fn pin<const N: usize>(mut self, picks: [impl Into<Pick>; N]) -> Self {
        let cells = self.select(picks);
        self.pin_cells(cells)
    }

    /// Gives the selected objects this description instead of that of [`objects`](Self::objects).
    /// It takes one [`Pick`] for each axis. Where parts overlap, the last one applies.
    pub fn part<const N: usize>(
        mut self,
        picks: [impl Into<Pick>; N],
        objects: ObjectDesc,
    ) -> Self {
        let cells = self.select(picks);
        self.part_cells(cells, objects)
    }

    pub(crate) fn pin_cells(mut self, cells: CellRanges) -> Self {
        self.pins.push(cells);
        self
    }

    pub(crate) fn part_cells(mut self, cells: CellRanges, objects: ObjectDesc) -> Self {
        self.parts.push((cells, objects));
        self
    }

    fn select<const N: usize>(&mut self, picks: [impl Into<Pick>; N]) -> CellRanges {
        if N != self.grid.axes {
            self.error.get_or_insert(BuildError::WrongPickCount { axes: self.grid.axes });
        }
        let picks = padded(picks.map(Into::into), Pick::All);
        std::array::from_fn(|axis| {
            picks[axis].range(self.grid.counts[axis]).unwrap_or_else(|error| {
                self.error.get_or_insert(error);
                0..0
            })
        })
    }

    fn require_cloud(self, property: &'static str) -> Self {
        let applies = self.kind == GeneratorKind::Cloud;
        self.require(applies, property, "a rope, a cloth or a lattice")
    }

    fn require(mut self, applies: bool, property: &'static str, target: &'static str) -> Self {
        if !applies {
            self.error.get_or_insert(BuildError::NotApplicable { property, target });
        }
        self
    }

    /// `None` for a cloud.
    pub(crate) fn surface(&self) -> Option<SurfaceDesc> {
        let size = match self.kind {
            GeneratorKind::Rope => DVec3::X * self.position.distance(self.extent),
            GeneratorKind::Cloth | GeneratorKind::Lattice => self.extent,
            GeneratorKind::Cloud => return None,
        };
        Some(SurfaceDesc { size, thickness: self.thickness })
    }

    /// The description of all objects, and then that of each part.
    pub(in crate::model::builder) fn object_descs(&self) -> impl Iterator<Item = &ObjectDesc> {
        [&self.objects].into_iter().chain(self.parts.iter().map(|(_, objects)| objects))
    }

    pub(in crate::model::builder) fn validate(&self) -> Result<(), BuildError> {
        ranges::COUNT.check("count", self.grid.counts.map(|count| count as f64))?;
        self.error.clone().map_or(Ok(()), Err)?;
        ranges::check_id(self.id.as_deref(), ranges::MAX_GENERATOR_ID_BYTES)?;
        ranges::COORDINATE.check_vector("position", self.position)?;
        ranges::COORDINATE.check_vector("orientation", self.orientation)?;
        ranges::LENGTH.check("radius", self.radius)?;
        ranges::LENGTH.check("speed", [self.speed])?;
        ranges::check_time("stagger", self.stagger)?;
        ranges::POSITIVE.check("mass", self.mass)?;
        ranges::LENGTH.check("thickness", self.thickness)?;
        rules::check_total_mass(self.mass.is_some(), self.objects.own_mass().is_some())?;
        if self.kind == GeneratorKind::Rope {
            ranges::COORDINATE.check_vector("to", self.extent)?;
            rules::check_rope_count(self.grid.len())?;
        } else {
            ranges::LENGTH.check_vector("size", self.extent)?;
        }
        if self.stagger.is_some() {
            rules::check_stagger(self.object_descs().any(|it| it.properties.playback.is_some()))?;
        }

        let target = "the objects and connections of a generator";
        if self.connections.id.is_some() || self.object_descs().any(|it| it.id.is_some()) {
            return Err(BuildError::NotApplicable { property: "id", target });
        }
        if self.object_descs().any(|it| it.position != DVec3::ZERO) {
            return Err(BuildError::NotApplicable { property: "position", target });
        }
        if let Some(route) = &self.connections.spring.route {
            let property = match route.anchors {
                [Some(_), _] => "first_anchor",
                [_, Some(_)] => "second_anchor",
                _ => "over",
            };
            return Err(BuildError::NotApplicable { property, target });
        }
        self.object_descs().try_for_each(ObjectDesc::validate)?;
        self.connections.validate()
    }
}
