//! A reference player for `.glb` files. It evaluates animation and skinning as the glTF 2.0
//! specification defines them, and returns its results with Z up.

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Quat, Vec3};
use gltf::animation::{Interpolation, Property, util::ReadOutputs};
use gltf::{Gltf, Node};
use std::{collections::HashMap, f64::consts::FRAC_PI_2, io::Write, process::Command};

pub struct GltfPlayer {
    pub file: Gltf,
    /// The key is the index of the node, and the property.
    channels: HashMap<(usize, u8), ChannelData>,
    parents: HashMap<usize, usize>,
}

struct ChannelData {
    times: Vec<f64>,
    values: Vec<DVec4>,
}

impl GltfPlayer {
    /// Also runs Khronos's validator on the file, if `GLTF_VALIDATOR` names its script.
    pub fn new(glb: &[u8]) -> Self {
        if let Some(script) = std::env::var_os("GLTF_VALIDATOR") {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(glb).unwrap();
            let run = Command::new("node").arg(script).arg(file.path()).output().unwrap();
            assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        }
        let file = Gltf::from_slice(glb).unwrap();
        assert!(file.animations().len() <= 1);
        let mut channels = HashMap::new();
        for channel in file.animations().flat_map(|animation| animation.channels()) {
            assert_eq!(channel.sampler().interpolation(), Interpolation::Linear);
            let reader = channel.reader(|_| file.blob.as_deref());
            let values = match reader.read_outputs().unwrap() {
                ReadOutputs::Translations(values) | ReadOutputs::Scales(values) => {
                    values.map(|it| Vec3::from(it).as_dvec3().extend(0.0)).collect()
                }
                ReadOutputs::Rotations(values) => {
                    values.into_f32().map(|it| it.map(f64::from).into()).collect()
                }
                ReadOutputs::MorphTargetWeights(_) => panic!("there are no morph targets"),
            };
            let times = reader.read_inputs().unwrap().map(f64::from).collect();
            let target = (channel.target().node().index(), channel.target().property() as u8);
            channels.insert(target, ChannelData { times, values });
        }
        let child_parent_pairs = |parent: Node| {
            parent.children().map(|child| (child.index(), parent.index())).collect::<Vec<_>>()
        };
        let parents = file.nodes().flat_map(child_parent_pairs).collect();
        Self { file, channels, parents }
    }

    pub fn node(&self, name: &str) -> Node<'_> {
        self.file.nodes().find(|node| node.name() == Some(name)).expect(name)
    }

    pub fn key_times(&self, name: &str, property: Property) -> &[f64] {
        let keys = self.channels.get(&(self.node(name).index(), property as u8));
        keys.map_or(&[], |keys| &keys.times)
    }

    pub fn position(&self, node: &Node, time: f64) -> DVec3 {
        y_up_to_z_up() * self.world_matrix(node, time).w_axis.truncate()
    }

    pub fn rotation(&self, node: &Node, time: f64) -> DQuat {
        y_up_to_z_up() * DQuat::from_mat4(&self.world_matrix(node, time)) * y_up_to_z_up().inverse()
    }

    pub fn is_visible(&self, node: &Node, time: f64) -> bool {
        self.world_matrix(node, time).determinant() != 0.0
    }

    /// The triangles of all skinned meshes, except those that have collapsed to zero area.
    pub fn skinned_triangles(&self, time: f64) -> Vec<[DVec3; 3]> {
        self.skinned_faces(time).into_iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// The same, with each corner's normal if it has one.
    pub fn skinned_faces(&self, time: f64) -> Vec<[(DVec3, Option<DVec3>); 3]> {
        let (blob, mut triangles) = (self.file.blob.as_deref(), Vec::new());
        for (skin, mesh) in self.file.nodes().filter_map(|node| node.skin().zip(node.mesh())) {
            let inverse_binds = skin.reader(|_| blob).read_inverse_bind_matrices().unwrap();
            let joint_matrix = |(joint, inverse_bind)| {
                self.world_matrix(&joint, time) * Mat4::from_cols_array_2d(&inverse_bind).as_dmat4()
            };
            let matrices: Vec<_> = skin.joints().zip(inverse_binds).map(joint_matrix).collect();
            for primitive in mesh.primitives() {
                let reader = primitive.reader(|_| blob);
                let joints = reader.read_joints(0).unwrap().into_u16();
                let weights = reader.read_weights(0).unwrap().into_f32();
                let mut normals = reader.read_normals().into_iter().flatten().map(Vec3::from);
                let skinned = |(rest, (joints, weights)): ([f32; 3], ([u16; 4], [f32; 4]))| {
                    let weighted = |n: usize| matrices[joints[n] as usize] * f64::from(weights[n]);
                    let matrix: DMat4 = (0..4).map(weighted).sum();
                    let position = matrix.transform_point3(Vec3::from(rest).as_dvec3());
                    let normal = normals.next().map(|it| matrix.transform_vector3(it.as_dvec3()));
                    (y_up_to_z_up() * position, normal.map(|it| y_up_to_z_up() * it.normalize()))
                };
                let vertices = reader.read_positions().unwrap().zip(joints.zip(weights));
                let vertices: Vec<_> = vertices.map(skinned).collect();
                let indices = reader.read_indices().unwrap().into_u32();
                let corners: Vec<_> = indices.map(|index| vertices[index as usize]).collect();
                triangles.extend(corners.as_chunks::<3>().0);
            }
        }
        triangles
            .retain(|[a, b, c]: &[(DVec3, _); 3]| (b.0 - a.0).cross(c.0 - a.0).length() > 1e-12);
        triangles
    }

    fn world_matrix(&self, node: &Node, time: f64) -> DMat4 {
        let (translation, rotation, scale) = node.transform().decomposed();
        let segment = |property: Property| {
            let ChannelData { times, values } =
                self.channels.get(&(node.index(), property as u8))?;
            let next = times.partition_point(|&key| key <= time);
            let (start, end) = (next - 1, next.min(times.len() - 1));
            let t = ((time - times[start]) / (times[end] - times[start])).min(1.0);
            Some((values[start], values[end], t))
        };
        let vector = |property, default: [f32; 3]| {
            segment(property)
                .map_or(Vec3::from(default).as_dvec3(), |(a, b, t)| a.lerp(b, t).truncate())
        };
        let rotation = segment(Property::Rotation)
            .map_or(Quat::from_array(rotation).as_dquat(), |(a, b, t)| {
                DQuat::from_vec4(a).slerp(DQuat::from_vec4(b), t)
            });
        let (translation, scale) =
            (vector(Property::Translation, translation), vector(Property::Scale, scale));
        let local =
            DMat4::from_scale_rotation_translation(scale, rotation.normalize(), translation);
        let parent =
            self.parents.get(&node.index()).and_then(|&index| self.file.nodes().nth(index));
        parent.map_or(local, |parent| self.world_matrix(&parent, time) * local)
    }
}

fn y_up_to_z_up() -> DQuat {
    DQuat::from_rotation_x(FRAC_PI_2)
}
