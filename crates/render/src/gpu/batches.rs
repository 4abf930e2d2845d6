//! The table of draw batches. Each batch is one instanced draw call however large the scene is,
//! except that shapes take one for each mesh.

use crate::draw_list::{
    ConeInstance, DrawList, PosedInstance, ShapeInstance, SurfaceInstance, TriangleInstance,
    TubeInstance,
};
use crate::shape_meshes::ShapeVertex;
use std::ops::Range;
use wgpu::PrimitiveTopology::{self, TriangleList, TriangleStrip};
use wgpu::{VertexAttribute, vertex_attr_array};

/// Names one vector of a [`DrawList`], and the vertex buffer that it is uploaded to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InstanceKind {
    Spheres,
    Cubes,
    Shapes,
    Cones,
    Tubes,
    Surfaces,
    Triangles,
    TranslucentTriangles,
}

impl InstanceKind {
    /// In the order of the discriminants, which index the vertex buffers.
    pub const ALL: [Self; 8] = [
        Self::Spheres,
        Self::Cubes,
        Self::Shapes,
        Self::Cones,
        Self::Tubes,
        Self::Surfaces,
        Self::Triangles,
        Self::TranslucentTriangles,
    ];

    pub fn bytes(self, list: &DrawList) -> &[u8] {
        match self {
            Self::Spheres => bytemuck::cast_slice(&list.spheres),
            Self::Cubes => bytemuck::cast_slice(&list.cubes),
            Self::Shapes => bytemuck::cast_slice(&list.shapes),
            Self::Cones => bytemuck::cast_slice(&list.cones),
            Self::Tubes => bytemuck::cast_slice(&list.tubes),
            Self::Surfaces => bytemuck::cast_slice(&list.surfaces),
            Self::Triangles => bytemuck::cast_slice(&list.triangles),
            Self::TranslucentTriangles => bytemuck::cast_slice(&list.translucent_triangles),
        }
    }

    pub fn layout(self) -> wgpu::VertexBufferLayout<'static> {
        const TWO_VEC4_AND_COLOR: &[VertexAttribute] =
            &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4];
        const THREE_VEC3_AND_COLOR: &[VertexAttribute] =
            &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4];
        const SHAPE: &[VertexAttribute] =
            &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x3, 3 => Unorm8x4];
        const TUBE: &[VertexAttribute] = &vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4, 3 => Snorm16x4, 4 => Snorm16x4,
            5 => Float32
        ];
        const SURFACE: &[VertexAttribute] = &vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3,
            3 => Snorm8x4, 4 => Snorm8x4, 5 => Snorm8x4,
            6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4
        ];
        let (stride, attributes) = match self {
            Self::Spheres | Self::Cubes => (size_of::<PosedInstance>(), TWO_VEC4_AND_COLOR),
            Self::Shapes => (size_of::<ShapeInstance>(), SHAPE),
            Self::Cones => (size_of::<ConeInstance>(), TWO_VEC4_AND_COLOR),
            Self::Tubes => (size_of::<TubeInstance>(), TUBE),
            Self::Surfaces => (size_of::<SurfaceInstance>(), SURFACE),
            Self::Triangles | Self::TranslucentTriangles => {
                (size_of::<TriangleInstance>(), THREE_VEC3_AND_COLOR)
            }
        };
        debug_assert_eq!(
            attributes.iter().map(|attribute| attribute.format.size()).sum::<u64>(),
            stride as u64,
            "the attributes do not cover the instance"
        );
        let step_mode = wgpu::VertexStepMode::Instance;
        wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes }
    }
}

/// The layout of the shapes' meshes, which are a second vertex buffer.
pub const SHAPE_VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<ShapeVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Unorm8x4],
};

/// Selects a batch's fragment shader, blend state and depth state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BatchMaterial {
    ShapeHeight,
    DiscHeight,
    Shadow,
    MappedShadow,
    Background,
    Shape,
    Surface,
    SphereImpostor,
    Opaque,
    Translucent,
}

impl BatchMaterial {
    /// Whether it is drawn into the height map, in a pass before the image's.
    pub fn writes_height_map(self) -> bool {
        matches!(self, Self::ShapeHeight | Self::DiscHeight)
    }
}

/// One kind of instance, and the pipeline that draws it.
#[derive(Debug)]
pub struct DrawBatch {
    /// `None` draws one instance with no vertex buffer.
    pub instances: Option<InstanceKind>,
    pub vertex_shader: &'static str,
    pub topology: PrimitiveTopology,
    pub vertices_per_instance: u32,
    pub material: BatchMaterial,
}

const fn batch(
    instances: Option<InstanceKind>,
    vertex_shader: &'static str,
    (topology, vertices_per_instance): (PrimitiveTopology, u32),
    material: BatchMaterial,
) -> DrawBatch {
    DrawBatch { instances, vertex_shader, topology, vertices_per_instance, material }
}

const QUAD: (PrimitiveTopology, u32) = (TriangleStrip, 4);
const TRIANGLE: (PrimitiveTopology, u32) = (TriangleList, 3);
/// The mesh's indices give the number of vertices.
const MESH: (PrimitiveTopology, u32) = (TriangleList, 0);
const CUBE: (PrimitiveTopology, u32) = (TriangleList, 36);
/// Two vertices for each of `CONE_SIDES` in `meshes.wgsl`, and two more to close the strip.
const CONE: (PrimitiveTopology, u32) = (TriangleStrip, 18);

/// The batches in drawing order. `ground.wgsl` explains why the shadows precede the background.
pub const BATCHES: [DrawBatch; 19] = {
    use BatchMaterial::*;
    use InstanceKind::*;
    [
        batch(Some(Shapes), "vs_shape_height", MESH, ShapeHeight),
        batch(Some(Surfaces), "vs_surface_height", TRIANGLE, ShapeHeight),
        batch(Some(Spheres), "vs_disc_height", QUAD, DiscHeight),
        batch(Some(Cubes), "vs_disc_height", QUAD, DiscHeight),
        batch(None, "vs_ground_under_map", QUAD, MappedShadow),
        batch(Some(Spheres), "vs_blob_shadow", QUAD, Shadow),
        batch(Some(Cubes), "vs_blob_shadow", QUAD, Shadow),
        batch(Some(Cones), "vs_cone_shadow", QUAD, Shadow),
        batch(Some(Tubes), "vs_cone_shadow", QUAD, Shadow),
        batch(Some(Triangles), "vs_triangle_shadow", TRIANGLE, Shadow),
        batch(None, "vs_background", QUAD, Background),
        batch(Some(Shapes), "vs_shape", MESH, Shape),
        batch(Some(Surfaces), "vs_surface", TRIANGLE, Surface),
        batch(Some(Tubes), "vs_tube", CONE, Opaque),
        batch(Some(Cubes), "vs_cube", CUBE, Opaque),
        batch(Some(Cones), "vs_cone", CONE, Opaque),
        batch(Some(Triangles), "vs_triangle", TRIANGLE, Opaque),
        batch(Some(Spheres), "vs_sphere", QUAD, SphereImpostor),
        batch(Some(TranslucentTriangles), "vs_triangle", TRIANGLE, Translucent),
    ]
};

pub struct DrawCall {
    /// An index into [`BATCHES`].
    pub batch: usize,
    /// The part of the batch's vector in the draw list.
    pub instances: Range<usize>,
    /// The part of the shapes' index buffer, if the instances are shapes.
    pub indices: Option<Range<u32>>,
}

/// The draw calls of an image, in order.
pub fn draw_calls(list: &DrawList) -> impl Iterator<Item = DrawCall> {
    let mut calls = Vec::new();
    for (batch, &DrawBatch { instances, material, .. }) in BATCHES.iter().enumerate() {
        let serves_shapes = material.writes_height_map() || material == BatchMaterial::MappedShadow;
        if instances == Some(InstanceKind::Shapes) {
            calls.extend(list.shape_runs.iter().map(|(mesh, run)| DrawCall {
                batch,
                instances: run.clone(),
                indices: Some(list.meshes.index_range(*mesh)),
            }));
        } else if !(serves_shapes && list.shapes.is_empty() && list.surfaces.is_empty()) {
            let count =
                |kind: InstanceKind| kind.bytes(list).len() / kind.layout().array_stride as usize;
            calls.push(DrawCall { batch, instances: 0..instances.map_or(1, count), indices: None });
        }
    }
    calls.into_iter().filter(|call| !call.instances.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::first_frame;

    #[test]
    fn a_hundred_thousand_objects_take_as_many_draw_calls_as_ten() {
        let calls = |count: u32| {
            let frame = first_frame(&format!(
                "rope {{ id {{ r }} from {{ 0 0 0 }} to {{ {count} 0 0 }} count {{ {count} }}
                         objects {{ radius {{ 0.1 }} }} }}"
            ));
            draw_calls(&frame.draw_list).map(|call| call.instances.len()).collect::<Vec<_>>()
        };
        // The calls draw sphere shadows, tube shadows, the background, tubes and spheres. A short
        // rope has four pieces between two objects, and each end has two more.
        assert_eq!(calls(10), [10, 40, 1, 40, 10]);
        assert_eq!(calls(100_000), [100_000, 100_003, 1, 100_003, 100_000]);
    }

    #[test]
    fn boxes_and_cylinders_of_differing_sizes_share_a_draw_call_for_each_kind() {
        let pair = |index: u32| {
            let (size, place) =
                (1.0 + f64::from(index) / 1e3, format!("position {{ {} 0 0 }}", 9 * index));
            format!(
                "object {{ box {{ {size} 1 2 }} {place} fixed {{ true }} }}
                 object {{ cylinder {{ 1 {size} }} {place} fixed {{ true }} }}"
            )
        };
        let frame = first_frame(&(0..2000).map(pair).collect::<String>());
        let calls: Vec<_> = draw_calls(&frame.draw_list).map(|call| call.instances).collect();
        // The calls draw both kinds' heights, their shadow, the background and both kinds.
        assert_eq!(calls, [0..2000, 2000..4000, 0..1, 0..1, 0..2000, 2000..4000]);
    }
}
