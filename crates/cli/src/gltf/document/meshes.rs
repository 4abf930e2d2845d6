//! Materials, and what every mesh needs.

use super::Document;
use gltf_json::buffer::Target;
use gltf_json::material::{PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Material, Mesh};

pub const VERTICES: Option<Target> = Some(Target::ArrayBuffer);

/// Red, green and blue as a scene gives them, in sRGB.
pub type Color = [f32; 3];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sides {
    Front,
    Both,
}

impl Document {
    pub fn material(&mut self, color: Color, sides: Sides) -> Index<Material> {
        *self.materials.entry((color.map(f32::to_bits), sides)).or_insert_with(|| {
            let [red, green, blue] = color.map(linear);
            self.file.root.push(Material {
                name: Some(format!("color {} {} {}", color[0], color[1], color[2])),
                double_sided: sides == Sides::Both,
                pbr_metallic_roughness: PbrMetallicRoughness {
                    base_color_factor: PbrBaseColorFactor([red, green, blue, 1.0]),
                    metallic_factor: StrengthFactor(0.0),
                    roughness_factor: StrengthFactor(0.6),
                    ..Default::default()
                },
                ..Default::default()
            })
        })
    }

    pub fn indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        self.file.accessor(indices.as_chunks::<1>().0, Some(Target::ElementArrayBuffer))
    }

    pub fn mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<Mesh> {
        let (name, extras) = (Some(name.into()), Default::default());
        self.file.root.push(Mesh { name, primitives, weights: None, extensions: None, extras })
    }
}

pub fn primitive(
    mode: Mode,
    attributes: impl IntoIterator<Item = (Semantic, Index<Accessor>)>,
    indices: Index<Accessor>,
    material: Index<Material>,
) -> Primitive {
    Primitive {
        attributes: attributes.into_iter().map(|(name, it)| (Valid(name), it)).collect(),
        indices: Some(indices),
        material: Some(material),
        mode: Valid(mode),
        targets: None,
        extensions: None,
        extras: Default::default(),
    }
}

/// glTF's factors are linear. The curve is that of IEC 61966-2-1.
fn linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4).min(1.0) }
}
