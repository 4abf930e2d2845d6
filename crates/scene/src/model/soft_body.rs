//! Soft bodies: the ropes, cloths and lattices of a scene, and their surfaces.

use super::{Grid, GridCell};
use std::{ops::Range, sync::Arc};

/// The kinds of [`SoftBody`], by the number of axes along which it has more than one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftBodyKind {
    /// One axis.
    Rope,
    /// Two axes.
    Cloth,
    /// Three axes.
    Lattice,
}

impl SoftBodyKind {
    /// `None` for a grid of one cell.
    pub(crate) fn of(grid: Grid) -> Option<Self> {
        let axes = grid.counts.iter().filter(|&&count| count > 1).count();
        [Self::Rope, Self::Cloth, Self::Lattice].get(axes.checked_sub(1)?).copied()
    }
}

/// The objects and connections of a `rope`, a `cloth` or a `lattice`, as a whole.
///
/// ```
/// use motile_scene::Scene;
///
/// let scene = Scene::parse("cloth { size { 1 1 } count { 3 3 } }")?;
/// let cloth = &scene.soft_bodies()[0];
/// assert_eq!(cloth.surface(|_| false).triangles.len(), 8);
/// // The first connection is on the border, so it is a side of only one triangle.
/// assert_eq!(cloth.surface(|connection| connection == 0).triangles.len(), 7);
/// # Ok::<(), motile_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SoftBody {
    pub(crate) id: Arc<str>,
    pub(crate) kind: SoftBodyKind,
    pub(crate) grid: Grid,
    pub(crate) first_object: usize,
    pub(crate) first_connection: usize,
    pub(crate) given_thickness: Option<f64>,
    pub(crate) thickness: f64,
    pub(crate) has_surface: bool,
}

/// A triangle of a cloth, or of a lattice's outer faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// Its corners, as indices into [`Scene::objects`](crate::Scene::objects). On a lattice, they
    /// run anticlockwise as seen from outside.
    pub objects: [usize; 3],
    /// Its sides, as indices into [`Scene::connections`](crate::Scene::connections). The triangle
    /// exists until one of them breaks.
    pub connections: [usize; 3],
}

/// What is intact of a [`SoftBody`]. The numbers are indices into
/// [`Scene::objects`](crate::Scene::objects).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surface {
    /// A rope's pieces of two objects or more.
    pub runs: Vec<Range<usize>>,
    /// A cloth's or a lattice's triangles.
    pub triangles: Vec<[usize; 3]>,
}

/// One layer of a grid: the cells whose index along `normal` is `level`.
#[derive(Clone, Copy)]
struct Face {
    normal: usize,
    level: usize,
    /// Whether its outside is toward lower indices.
    is_flipped: bool,
}

impl SoftBody {
    /// The generator's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The kind of soft body. A `cloth` of one row is a rope, and a flat `lattice` is a cloth.
    pub fn kind(&self) -> SoftBodyKind {
        self.kind
    }

    /// The number of objects along each axis. The last axis varies fastest.
    pub fn counts(&self) -> [usize; 3] {
        self.grid.counts
    }

    /// Its part of [`Scene::objects`](crate::Scene::objects).
    pub fn objects(&self) -> Range<usize> {
        self.first_object..self.first_object + self.grid.len()
    }

    /// Its part of [`Scene::connections`](crate::Scene::connections).
    pub fn connections(&self) -> Range<usize> {
        self.first_connection..self.first_connection + self.grid.pair_count()
    }

    /// The thickness in metres, given or by default. Half of it lies on each side of the objects.
    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    /// Whether it collides between its objects too, as a tube or a sheet.
    pub fn has_surface(&self) -> bool {
        self.has_surface
    }

    /// Every triangle, intact or not. A rope has none.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let counts = self.grid.counts;
        let faces = (0..3).flat_map(move |normal| {
            let back = Face { normal, level: 0, is_flipped: true };
            let front = Face { normal, level: counts[normal] - 1, is_flipped: false };
            match self.kind {
                SoftBodyKind::Lattice => [Some(back), Some(front)],
                SoftBodyKind::Cloth if counts[normal] == 1 => [Some(front), None],
                _ => [None, None],
            }
        });
        faces.flatten().flat_map(|face| self.triangles_of(face))
    }

    /// The runs or the triangles that have no broken connection. `is_broken` takes an index into
    /// [`Scene::connections`](crate::Scene::connections).
    pub fn surface(&self, is_broken: impl Fn(usize) -> bool) -> Surface {
        let intact = self.triangles().filter(|it| !it.connections.into_iter().any(&is_broken));
        let mut surface =
            Surface { runs: Vec::new(), triangles: intact.map(|it| it.objects).collect() };
        if self.kind == SoftBodyKind::Rope {
            let links = self.objects().zip(self.connections());
            for (object, _) in links.filter(|&(_, connection)| !is_broken(connection)) {
                match surface.runs.last_mut() {
                    Some(run) if run.end == object + 1 => run.end += 1,
                    _ => surface.runs.push(object..object + 2),
                }
            }
        }
        surface
    }

    /// Each square is split from its first corner to its last, as the physics splits it.
    fn triangles_of(&self, face: Face) -> impl Iterator<Item = Triangle> {
        let (u, v) = ((face.normal + 1) % 3, (face.normal + 2) % 3);
        let cell = move |i: usize, j: usize| {
            let mut cell = [face.level; 3];
            (cell[u], cell[v]) = (i, j);
            cell
        };
        let (rows, columns) = (self.grid.counts[u] - 1, self.grid.counts[v] - 1);
        let squares = (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)));
        let halves = squares.flat_map(move |(i, j)| {
            let (first, last) = (cell(i, j), cell(i + 1, j + 1));
            [[first, cell(i + 1, j), last], [first, last, cell(i, j + 1)]]
        });
        halves.map(move |[a, b, c]| {
            self.triangle(if face.is_flipped { [a, c, b] } else { [a, b, c] })
        })
    }

    fn triangle(&self, [a, b, c]: [GridCell; 3]) -> Triangle {
        Triangle {
            objects: [a, b, c].map(|cell| self.first_object + self.grid.index(cell)),
            connections: [[a, b], [b, c], [c, a]]
                .map(|pair| self.first_connection + self.grid.pair_index(pair)),
        }
    }
}
