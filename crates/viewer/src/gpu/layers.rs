//! The layers of a picture. Each is one draw call, however much it holds.

use crate::drawing::{Drawing, Face, Rod, Solid};
use wgpu::PrimitiveTopology::{self, TriangleList, TriangleStrip};
use wgpu::{VertexAttribute, vertex_attr_array};

/// One of a drawing's lists, and so one buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Spheres,
    Cubes,
    Rods,
    Faces,
    Panes,
}

impl List {
    pub const ALL: [Self; 5] = [Self::Spheres, Self::Cubes, Self::Rods, Self::Faces, Self::Panes];

    pub fn bytes(self, drawing: &Drawing) -> &[u8] {
        match self {
            Self::Spheres => bytemuck::cast_slice(&drawing.spheres),
            Self::Cubes => bytemuck::cast_slice(&drawing.cubes),
            Self::Rods => bytemuck::cast_slice(&drawing.rods),
            Self::Faces => bytemuck::cast_slice(&drawing.faces),
            Self::Panes => bytemuck::cast_slice(&drawing.panes),
        }
    }

    pub fn layout(self) -> wgpu::VertexBufferLayout<'static> {
        const TWO_VECTORS: &[VertexAttribute] =
            &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4];
        const THREE_POINTS: &[VertexAttribute] =
            &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4];
        let (size, attributes) = match self {
            Self::Spheres | Self::Cubes => (size_of::<Solid>(), TWO_VECTORS),
            Self::Rods => (size_of::<Rod>(), TWO_VECTORS),
            Self::Faces | Self::Panes => (size_of::<Face>(), THREE_POINTS),
        };
        let step_mode = wgpu::VertexStepMode::Instance;
        wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes }
    }
}

/// How a layer meets what is already drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Shadow,
    Backdrop,
    Sphere,
    Opaque,
    Clear,
}

#[derive(Debug)]
pub struct Layer {
    pub list: Option<List>,
    pub vertex_shader: &'static str,
    pub topology: PrimitiveTopology,
    /// For each instance.
    pub vertices: u32,
    pub finish: Finish,
}

const fn layer(
    list: Option<List>,
    vertex_shader: &'static str,
    (topology, vertices): (PrimitiveTopology, u32),
    finish: Finish,
) -> Layer {
    Layer { list, vertex_shader, topology, vertices, finish }
}

const SQUARE: (PrimitiveTopology, u32) = (TriangleStrip, 4);
const TRIANGLE: (PrimitiveTopology, u32) = (TriangleList, 3);

/// In the order of drawing.
pub const LAYERS: [Layer; 10] = [
    layer(Some(List::Spheres), "solid_shadow", SQUARE, Finish::Shadow),
    layer(Some(List::Cubes), "solid_shadow", SQUARE, Finish::Shadow),
    layer(Some(List::Rods), "rod_shadow", SQUARE, Finish::Shadow),
    layer(Some(List::Faces), "triangle_shadow", TRIANGLE, Finish::Shadow),
    layer(None, "backdrop_corner", SQUARE, Finish::Backdrop),
    layer(Some(List::Cubes), "cube_corner", (TriangleList, 36), Finish::Opaque),
    layer(Some(List::Rods), "rod_corner", (TriangleStrip, 18), Finish::Opaque),
    layer(Some(List::Faces), "triangle_corner", TRIANGLE, Finish::Opaque),
    layer(Some(List::Spheres), "sphere_corner", SQUARE, Finish::Sphere),
    layer(Some(List::Panes), "triangle_corner", TRIANGLE, Finish::Clear),
];

/// Every draw call of a picture: the index of its layer, and its number of instances.
pub fn draw_calls(drawing: &Drawing) -> impl Iterator<Item = (usize, u32)> {
    let count = |list: List| list.bytes(drawing).len() as u64 / list.layout().array_stride;
    let counts = LAYERS.iter().map(move |layer| layer.list.map_or(1, count) as u32);
    counts.enumerate().filter(|&(_, instances)| instances > 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::look::tests::first_frame;

    #[test]
    fn a_hundred_thousand_objects_take_as_many_draw_calls_as_ten() {
        let calls = |count: u32| {
            let frame = first_frame(&format!(
                "rope {{ id {{ r }} from {{ 0 0 0 }} to {{ {count} 0 0 }} count {{ {count} }}
                         objects {{ radius {{ 0.1 }} }} }}"
            ));
            draw_calls(&frame.drawing).map(|(_, instances)| instances).collect::<Vec<_>>()
        };
        // The shadows of the spheres and rods, the backdrop, the rods and the spheres.
        assert_eq!(calls(10), [10, 9, 1, 9, 10]);
        assert_eq!(calls(100_000), [100_000, 99_999, 1, 99_999, 100_000]);
    }
}
