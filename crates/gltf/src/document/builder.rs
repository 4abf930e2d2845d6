//! Adds the basic parts of a glTF document: nodes, animation channels, materials and meshes.

use crate::container::GlbContainer;
use crate::keyframes::{KeyframeCurve, KeyframeValue};
use glam::{DQuat, DVec3};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::material::{PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Material, Mesh, Node};
use std::{collections::HashMap, time::Duration};

/// Red, green and blue in sRGB, as a scene gives them.
pub type Srgb = [f32; 3];

/// The colour of an object for which the scene gives none.
pub const DEFAULT_OBJECT_COLOR: Srgb = [0.55, 0.65, 0.8];

/// The same for a connection or a line.
pub const LINE_COLOR: Srgb = [0.45, 0.47, 0.5];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sidedness {
    SingleSided,
    DoubleSided,
}

/// A translation at time 0, and the sampler that animates it. Nodes that move together share one,
/// so its keyframes are stored once.
#[derive(Clone, Copy)]
pub struct AnimatedTranslation {
    pub start: DVec3,
    /// `None` if the translation is constant.
    sampler: Option<Index<Sampler>>,
}

/// The same for a rotation.
#[derive(Clone, Copy)]
pub struct AnimatedRotation {
    pub start: DQuat,
    sampler: Option<Index<Sampler>>,
}

/// A document with one scene and at most one animation.
#[derive(Default)]
pub struct DocumentBuilder {
    pub container: GlbContainer,
    root_nodes: Vec<Index<Node>>,
    samplers: Vec<Sampler>,
    channels: Vec<Channel>,
    /// The key holds the bits of the colour.
    materials: HashMap<([u32; 3], Sidedness), Index<Material>>,
}

impl DocumentBuilder {
    /// Adds a node that the caller must then make a root or a child.
    pub fn add_node(&mut self, node: Node) -> Index<Node> {
        self.container.json.push(node)
    }

    pub fn add_root_node(&mut self, node: Node) {
        let index = self.add_node(node);
        self.make_root(index);
    }

    pub fn make_root(&mut self, node: Index<Node>) {
        self.root_nodes.push(node);
    }

    pub fn node_mut(&mut self, node: Index<Node>) -> &mut Node {
        &mut self.container.json.nodes[node.value()]
    }

    pub fn add_translation(&mut self, curve: &KeyframeCurve<DVec3>) -> AnimatedTranslation {
        AnimatedTranslation {
            start: curve.first(),
            sampler: self.add_sampler_unless_constant(curve),
        }
    }

    pub fn add_rotation(&mut self, curve: &KeyframeCurve<DQuat>) -> AnimatedRotation {
        AnimatedRotation { start: curve.first(), sampler: self.add_sampler_unless_constant(curve) }
    }

    pub fn set_rotation(&mut self, node: Index<Node>, rotation: AnimatedRotation) {
        self.node_mut(node).rotation = Some(UnitQuaternion(self.container.narrow(rotation.start)));
        self.add_channel(node, Property::Rotation, rotation.sampler);
    }

    /// As [`add_node`](Self::add_node), for a node that follows `motion`.
    pub fn add_moving_node(&mut self, motion: AnimatedTranslation, name: String) -> Index<Node> {
        let translation = Some(self.container.narrow(motion.start));
        let node = self.add_node(Node { name: Some(name), translation, ..Node::default() });
        self.add_channel(node, Property::Translation, motion.sampler);
        node
    }

    /// Scales `nodes` and their children to zero at `time`. Core glTF cannot animate visibility.
    /// The nodes must all have the same scale.
    pub fn hide_at(&mut self, nodes: &[Index<Node>], time: Duration) {
        let start = nodes.first().and_then(|&node| self.node_mut(node).scale);
        let start = start.map_or(DVec3::ONE, |scale| scale.map(f64::from).into());
        let mut scale = KeyframeCurve::new(start, 1.0);
        // The scale at time 0 must be kept even if the node is hidden at once: it is the bind pose.
        scale.line_to_jump(time.max(Duration::from_nanos(1)), start, DVec3::ZERO);
        let sampler = self.add_sampler_unless_constant(&scale);
        for &node in nodes {
            self.add_channel(node, Property::Scale, sampler);
        }
    }

    fn add_sampler_unless_constant<V: KeyframeValue + Into<[f64; N]>, const N: usize>(
        &mut self,
        curve: &KeyframeCurve<V>,
    ) -> Option<Index<Sampler>> {
        (!curve.is_constant()).then(|| self.add_sampler(curve))
    }

    /// Animates a property of `node`. It does nothing if `sampler` is `None`.
    fn add_channel(
        &mut self,
        node: Index<Node>,
        property: Property,
        sampler: Option<Index<Sampler>>,
    ) {
        let Some(sampler) = sampler else { return };
        let target =
            Target { node, path: Valid(property), extensions: None, extras: Default::default() };
        self.channels.push(Channel {
            sampler,
            target,
            extensions: None,
            extras: Default::default(),
        });
    }

    /// Adds a channel that holds `node` at `translation` from time 0 to `end`.
    pub fn add_constant_channel(&mut self, node: Index<Node>, translation: DVec3, end: Duration) {
        let mut curve = KeyframeCurve::new(translation, 1.0);
        curve.line_to(end, translation);
        let sampler = self.add_sampler(&curve);
        self.add_channel(node, Property::Translation, Some(sampler));
    }

    pub fn has_channels(&self) -> bool {
        !self.channels.is_empty()
    }

    /// The matte material of this colour, which is added on first use.
    pub fn material(&mut self, color: Srgb, sidedness: Sidedness) -> Index<Material> {
        *self.materials.entry((color.map(f32::to_bits), sidedness)).or_insert_with(|| {
            let [red, green, blue] = color.map(srgb_to_linear);
            self.container.json.push(Material {
                name: Some(format!("color {} {} {}", color[0], color[1], color[2])),
                double_sided: sidedness == Sidedness::DoubleSided,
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

    pub fn add_mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<Mesh> {
        self.container.json.push(Mesh {
            name: Some(name.into()),
            primitives,
            weights: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Adds the scene, and the animation if there is any channel. Both get `name`.
    pub fn finish(self, name: &str) -> GlbContainer {
        let Self { mut container, root_nodes, samplers, channels, .. } = self;
        let json = &mut container.json;
        if !channels.is_empty() {
            json.push(Animation {
                name: Some(name.into()),
                channels,
                samplers,
                extensions: None,
                extras: Default::default(),
            });
        }
        json.scene = Some(json.push(gltf_json::Scene {
            name: Some(name.into()),
            nodes: root_nodes,
            extensions: None,
            extras: Default::default(),
        }));
        json.asset.generator = Some(concat!("Motile ", env!("CARGO_PKG_VERSION")).into());
        container
    }

    fn add_sampler<V: KeyframeValue + Into<[f64; N]>, const N: usize>(
        &mut self,
        curve: &KeyframeCurve<V>,
    ) -> Index<Sampler> {
        debug_assert_eq!(curve.times.len(), curve.values.len(), "one value for each time");
        let container = &mut self.container;
        let values: Vec<_> = curve.values.iter().map(|&value| container.narrow(value)).collect();
        let sampler = Sampler {
            input: container.add_accessor_with_bounds(curve.times.as_chunks::<1>().0, None),
            output: container.add_accessor(&values, None),
            interpolation: Valid(Interpolation::Linear),
            extensions: None,
            extras: Default::default(),
        };
        Index::push(&mut self.samplers, sampler)
    }
}

pub fn primitive(
    mode: Mode,
    attributes: impl IntoIterator<Item = (Semantic, Index<Accessor>)>,
    indices: Index<Accessor>,
    material: Index<Material>,
) -> Primitive {
    let attributes = attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor));
    Primitive {
        attributes: attributes.collect(),
        indices: Some(indices),
        material: Some(material),
        mode: Valid(mode),
        targets: None,
        extensions: None,
        extras: Default::default(),
    }
}

/// The sRGB transfer function of IEC 61966-2-1. glTF's colour factors are linear.
fn srgb_to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4).min(1.0) }
}
