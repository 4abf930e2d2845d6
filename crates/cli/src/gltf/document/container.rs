//! The JSON, its one buffer, and the `.glb` file that holds both.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Root};
use std::io::Write;

#[derive(Default)]
pub struct Container {
    pub root: Root,
    buffer: Vec<u8>,
    /// Whether a number was too large for `f32`.
    has_overflowed: bool,
}

/// A number that an accessor can hold.
pub trait Component: Pod {
    const TYPE: ComponentType;
}

impl Component for f32 {
    const TYPE: ComponentType = ComponentType::F32;
}

impl Component for u32 {
    const TYPE: ComponentType = ComponentType::U32;
}

impl Component for u8 {
    const TYPE: ComponentType = ComponentType::U8;
}

impl Container {
    /// Notes any overflow, for [`write`](Self::write) to refuse.
    pub fn narrow<const N: usize>(&mut self, numbers: impl Into<[f64; N]>) -> [f32; N] {
        let numbers = numbers.into().map(|number| number as f32);
        self.has_overflowed |= !numbers.iter().all(|number| number.is_finite());
        numbers
    }

    /// Adds elements of 1, 3, 4 or 16 components. `target` is `None` unless a mesh is to use them.
    pub fn accessor<C: Component, const N: usize>(
        &mut self,
        elements: &[[C; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let bytes = bytemuck::cast_slice(elements.as_flattened());
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(self.buffer.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        // Every element is a multiple of four bytes long, so all stay aligned.
        self.buffer.extend_from_slice(bytes);
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: elements.len().into(),
            component_type: Valid(GenericComponentType(C::TYPE)),
            type_: Valid(match N {
                1 => Type::Scalar,
                3 => Type::Vec3,
                4 => Type::Vec4,
                _ => Type::Mat4,
            }),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// With the least and greatest of each component, which glTF asks of vertices and of times.
    pub fn bounded_accessor<const N: usize>(
        &mut self,
        elements: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let extreme = |pick: fn(f32, f32) -> f32| {
            let along = |axis: usize| elements.iter().map(|it| it[axis]).reduce(pick);
            Some((0..N).filter_map(along).collect())
        };
        let index = self.accessor(elements, target);
        let accessor = &mut self.root.accessors[index.value()];
        (accessor.min, accessor.max) = (extreme(f32::min), extreme(f32::max));
        index
    }

    pub fn write(mut self, out: &mut impl Write) -> Result<()> {
        ensure!(!self.has_overflowed, "the scene reaches past 3.4e38, glTF's largest number");
        if !self.buffer.is_empty() {
            self.root.push(Buffer {
                byte_length: self.buffer.len().into(),
                uri: None,
                name: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let mut json = self.root.to_vec()?;
        json.resize(json.len().next_multiple_of(4), b' ');

        let chunks = [(b"JSON", &json), (b"BIN\0", &self.buffer)];
        let chunks = chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length: usize = chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum();
        let length = u32::try_from(12 + length)
            .ok()
            .context("a .glb holds 4 GiB at most; raise --tolerance or shorten --time")?;
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(out.flush()?)
    }
}
