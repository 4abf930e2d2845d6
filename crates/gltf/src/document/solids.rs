//! The meshes of boxes, cylinders, capsules, hulls, triangle meshes and compounds.
//!
//! As for spheres, the size is baked into the vertices. Equal shapes share their vertices, and
//! also their mesh if they have the same colours.

use super::builder::{DEFAULT_OBJECT_COLOR, DocumentBuilder, Sidedness, Srgb, primitive};
use super::spheres::{IndexSet, SurfaceStyle};
use crate::container::VERTEX_BUFFER;
use glam::{DQuat, DVec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::{Accessor, Index, Mesh};
use motile_math::{mesh::TriangleMesh, y_up};
use motile_scene::{Collider, Geometry, Object};
use std::collections::{BTreeMap, HashMap};

/// The bits of an [`Srgb`], which can be hashed and sorted.
type ColorBits = [u32; 3];

/// Everything that an object's mesh depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SolidAppearance {
    /// An index into [`SolidMeshCache::shapes`].
    shape: usize,
    /// One for each piece.
    colors: Vec<ColorBits>,
    style: SurfaceStyle,
}

#[derive(Default)]
pub struct SolidMeshCache {
    shapes: Vec<StoredShape>,
    /// Clones of a collider share their geometry, so most are found by its address.
    shapes_by_address: HashMap<*const Geometry, usize>,
    shapes_by_content: HashMap<Vec<u64>, usize>,
    meshes: HashMap<SolidAppearance, Option<Index<Mesh>>>,
}

/// A shape whose vertices have been written.
struct StoredShape {
    name: &'static str,
    sidedness: Sidedness,
    attributes: [(Semantic, Index<Accessor>); 2],
    pieces: Vec<PieceIndices>,
    /// The index accessor of each set of pieces, or `None` if it would be empty.
    accessors: HashMap<(Vec<usize>, IndexSet), Option<Index<Accessor>>>,
}

#[derive(Default)]
struct PieceIndices {
    /// The faces of the even and of the odd quarters. A piece that is not round has no odd ones.
    quarters: [Vec<u32>; 2],
    edges: Vec<u32>,
}

impl SolidMeshCache {
    /// Writes the collider's vertices, unless those of an equal one have been written.
    pub fn appearance(
        &mut self,
        document: &mut DocumentBuilder,
        (object, collider): (&Object, &Collider),
        style: SurfaceStyle,
    ) -> SolidAppearance {
        let shape = *self.shapes_by_address.entry(collider.geometry()).or_insert_with(|| {
            let mut content = vec![u64::from(collider.is_hollow())];
            describe(collider.geometry(), &mut content);
            *self.shapes_by_content.entry(content).or_insert_with(|| {
                self.shapes.push(StoredShape::new(document, collider));
                self.shapes.len() - 1
            })
        });
        let pieces = &self.shapes[shape].pieces;
        let color = |piece: usize| {
            let own = object.piece_colors().get(piece).copied().flatten();
            own.or(object.color()).unwrap_or(DEFAULT_OBJECT_COLOR).map(f32::to_bits)
        };
        let is_round = pieces.iter().any(|piece| !piece.quarters[1].is_empty());
        let style =
            if style == SurfaceStyle::Quartered && !is_round { SurfaceStyle::Plain } else { style };
        SolidAppearance { shape, colors: (0..pieces.len()).map(color).collect(), style }
    }

    /// The mesh of a shape. It is shared unless there are `extras`, which are added to it.
    pub fn mesh(
        &mut self,
        document: &mut DocumentBuilder,
        appearance: SolidAppearance,
        extras: Vec<Primitive>,
    ) -> Option<Index<Mesh>> {
        let is_shared = extras.is_empty();
        if let Some(&mesh) = self.meshes.get(&appearance).filter(|_| is_shared) {
            return mesh;
        }
        let shape = &mut self.shapes[appearance.shape];
        let mut primitives = shape.primitives(document, &appearance);
        primitives.extend(extras);
        let mesh = (!primitives.is_empty()).then(|| document.add_mesh(shape.name, primitives));
        if is_shared {
            self.meshes.insert(appearance, mesh);
        }
        mesh
    }
}

impl StoredShape {
    fn new(document: &mut DocumentBuilder, collider: &Collider) -> Self {
        let geometry = collider.geometry();
        let placed = match geometry {
            Geometry::Compound(pieces) => {
                pieces.iter().map(|it| (it.collider.geometry(), it.position, it.rotation)).collect()
            }
            _ => vec![(geometry, DVec3::ZERO, DQuat::IDENTITY)],
        };
        let container = &mut document.container;
        let (mut positions, mut normals, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        for (geometry, position, rotation) in placed {
            let mesh = tessellate(geometry, collider.is_hollow());
            pieces.push(PieceIndices::new(&mesh, geometry, positions.len() as u32));
            for vertex in mesh.vertices {
                positions
                    .push(container.narrow(y_up::vector(position + rotation * vertex.position)));
                normals.push(container.narrow(y_up::vector(rotation * vertex.normal)));
            }
        }
        let attributes = [
            (Semantic::Positions, container.add_accessor_with_bounds(&positions, VERTEX_BUFFER)),
            (Semantic::Normals, container.add_accessor(&normals, VERTEX_BUFFER)),
        ];
        let (name, sidedness) = match geometry {
            Geometry::Cuboid { .. } => ("box", Sidedness::SingleSided),
            Geometry::Cylinder { .. } => ("cylinder", Sidedness::SingleSided),
            Geometry::Capsule { .. } => ("capsule", Sidedness::SingleSided),
            Geometry::Hull { .. } => ("hull", Sidedness::SingleSided),
            Geometry::Mesh { .. } => ("mesh", Sidedness::DoubleSided),
            _ => ("compound", Sidedness::SingleSided),
        };
        Self { name, sidedness, attributes, pieces, accessors: HashMap::new() }
    }

    /// Pieces of one colour share a primitive.
    fn primitives(
        &mut self,
        document: &mut DocumentBuilder,
        appearance: &SolidAppearance,
    ) -> Vec<Primitive> {
        let mut pieces_by_color = BTreeMap::<_, Vec<_>>::new();
        for (piece, &color) in appearance.colors.iter().enumerate() {
            pieces_by_color.entry(color).or_default().push(piece);
        }
        let mut primitives = Vec::new();
        for (color, pieces) in pieces_by_color {
            for (set, color) in appearance.style.parts(color.map(f32::from_bits)) {
                primitives.extend(self.primitive(document, &pieces, set, color));
            }
        }
        primitives
    }

    fn primitive(
        &mut self,
        document: &mut DocumentBuilder,
        pieces: &[usize],
        set: IndexSet,
        color: Srgb,
    ) -> Option<Primitive> {
        let indices = (*self.accessors.entry((pieces.to_vec(), set)).or_insert_with(|| {
            let indices: Vec<_> =
                pieces.iter().flat_map(|&piece| self.pieces[piece].select(set)).collect();
            (!indices.is_empty()).then(|| document.container.add_indices(&indices))
        }))?;
        let mode = if set == IndexSet::Edges { Mode::Lines } else { Mode::Triangles };
        Some(primitive(
            mode,
            self.attributes.clone(),
            indices,
            document.material(color, self.sidedness),
        ))
    }
}

impl PieceIndices {
    /// `first_vertex` is where the piece's vertices start among those of the whole shape.
    fn new(mesh: &TriangleMesh, geometry: &Geometry, first_vertex: u32) -> Self {
        let is_round = matches!(
            geometry,
            Geometry::Sphere { .. } | Geometry::Cylinder { .. } | Geometry::Capsule { .. }
        );
        let edges = mesh.wires.as_flattened().iter().map(|index| first_vertex + index).collect();
        let mut indices = Self { edges, ..Self::default() };
        for triangle in &mesh.triangles {
            let sum: DVec3 =
                triangle.corners.iter().map(|&it| mesh.vertices[it as usize].position).sum();
            let is_odd = is_round && (sum.x < 0.0) != (sum.y < 0.0);
            indices.quarters[usize::from(is_odd)]
                .extend(triangle.corners.map(|it| first_vertex + it));
        }
        indices
    }

    fn select(&self, set: IndexSet) -> Vec<u32> {
        match set {
            IndexSet::AllFaces => self.quarters.concat(),
            IndexSet::Quarters(parity) => self.quarters[parity as usize].clone(),
            IndexSet::Edges => self.edges.clone(),
        }
    }
}

/// The mesh of a shape that is not a compound.
pub fn tessellate(geometry: &Geometry, is_hollow: bool) -> TriangleMesh {
    match geometry {
        &Geometry::Sphere { radius } => TriangleMesh::capsule(radius, 0.0),
        &Geometry::Cuboid { size } => TriangleMesh::cuboid(size),
        &Geometry::Cylinder { radius, length } if is_hollow => TriangleMesh::tube(radius, length),
        &Geometry::Cylinder { radius, length } => TriangleMesh::cylinder(radius, length),
        &Geometry::Capsule { radius, length } => TriangleMesh::capsule(radius, length),
        Geometry::Hull { vertices, triangles } | Geometry::Mesh { vertices, triangles } => {
            TriangleMesh::polyhedron(vertices, triangles)
        }
        // `Geometry` is non-exhaustive, so the compiler does not report a kind that is missing.
        other => {
            debug_assert!(false, "no mesh for {other:?}");
            TriangleMesh::cuboid(DVec3::ONE)
        }
    }
}

/// Appends numbers that only an equal geometry gives, so that it can be hashed.
fn describe(geometry: &Geometry, words: &mut Vec<u64>) {
    let mut add = |kind: u64, numbers: &[f64]| {
        words.extend([kind, numbers.len() as u64]);
        words.extend(numbers.iter().map(|number| number.to_bits()));
    };
    match geometry {
        &Geometry::Sphere { radius } => add(0, &[radius]),
        &Geometry::Cuboid { size } => add(1, &size.to_array()),
        &Geometry::Cylinder { radius, length } => add(2, &[radius, length]),
        &Geometry::Capsule { radius, length } => add(3, &[radius, length]),
        Geometry::Hull { vertices, triangles } | Geometry::Mesh { vertices, triangles } => {
            let corners =
                triangles.iter().flatten().flat_map(|&it| vertices[it as usize].to_array());
            add(4 + u64::from(matches!(geometry, Geometry::Mesh { .. })), &Vec::from_iter(corners));
        }
        Geometry::Compound(pieces) => {
            for piece in pieces {
                words.push(6);
                words.extend(piece.position.to_array().map(f64::to_bits));
                words.extend(piece.rotation.to_array().map(f64::to_bits));
                describe(piece.collider.geometry(), words);
            }
        }
        other => debug_assert!(false, "no description of {other:?}"),
    }
}
