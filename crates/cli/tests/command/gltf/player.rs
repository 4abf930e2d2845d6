//! Plays a `.glb` as the glTF specification says, and answers with Z up.

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Quat, Vec3};
use gltf::animation::{Interpolation, Property, util::ReadOutputs};
use gltf::{Gltf, Node};
use std::{collections::HashMap, f64::consts::FRAC_PI_2, path::Path, process::Command};

pub struct Player {
    pub file: Gltf,
    channels: HashMap<(usize, u8), Keys>,
    parents: HashMap<usize, usize>,
}

struct Keys {
    times: Vec<f64>,
    values: Vec<DVec4>,
}

impl Player {
    /// Also has Khronos's validator pass the file, if `GLTF_VALIDATOR` names its script.
    pub fn open(path: &Path) -> Self {
        if let Some(script) = std::env::var_os("GLTF_VALIDATOR") {
            let run = Command::new("node").arg(script).arg(path).output().unwrap();
            assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        }
        let file = Gltf::open(path).unwrap();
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
            channels.insert(target, Keys { times, values });
        }
        let family = |parent: Node| {
            parent.children().map(|child| (child.index(), parent.index())).collect::<Vec<_>>()
        };
        let parents = file.nodes().flat_map(family).collect();
        Self { file, channels, parents }
    }

    pub fn node(&self, name: &str) -> Node<'_> {
        self.file.nodes().find(|node| node.name() == Some(name)).expect(name)
    }

    pub fn key_times(&self, name: &str, property: Property) -> &[f64] {
        let keys = self.channels.get(&(self.node(name).index(), property as u8));
        keys.map_or(&[], |keys| &keys.times)
    }

    pub fn place(&self, node: &Node, time: f64) -> DVec3 {
        z_up() * self.matrix(node, time).w_axis.truncate()
    }

    pub fn turn(&self, node: &Node, time: f64) -> DQuat {
        z_up() * DQuat::from_mat4(&self.matrix(node, time)) * z_up().inverse()
    }

    /// The corners of each triangle of the skinned meshes that has any area.
    pub fn skinned_triangles(&self, time: f64) -> Vec<[DVec3; 3]> {
        let (blob, mut triangles) = (self.file.blob.as_deref(), Vec::new());
        for (skin, mesh) in self.file.nodes().filter_map(|node| node.skin().zip(node.mesh())) {
            let binds = skin.reader(|_| blob).read_inverse_bind_matrices().unwrap();
            let pose = |(joint, bind)| {
                self.matrix(&joint, time) * Mat4::from_cols_array_2d(&bind).as_dmat4()
            };
            let matrices: Vec<_> = skin.joints().zip(binds).map(pose).collect();
            for primitive in mesh.primitives() {
                let reader = primitive.reader(|_| blob);
                let joints = reader.read_joints(0).unwrap().into_u16();
                let weights = reader.read_weights(0).unwrap().into_f32();
                let skinned = |(rest, (joints, weights)): ([f32; 3], ([u16; 4], [f32; 4]))| {
                    let share = |n: usize| matrices[joints[n] as usize] * f64::from(weights[n]);
                    let matrix: DMat4 = (0..4).map(share).sum();
                    z_up() * matrix.transform_point3(Vec3::from(rest).as_dvec3())
                };
                let vertices = reader.read_positions().unwrap().zip(joints.zip(weights));
                let vertices: Vec<_> = vertices.map(skinned).collect();
                let indices = reader.read_indices().unwrap().into_u32();
                let corners: Vec<_> = indices.map(|index| vertices[index as usize]).collect();
                triangles.extend(corners.as_chunks::<3>().0);
            }
        }
        triangles.retain(|[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() > 1e-12);
        triangles
    }

    fn matrix(&self, node: &Node, time: f64) -> DMat4 {
        let (place, turn, scale) = node.transform().decomposed();
        let around = |property: Property| {
            let Keys { times, values } = self.channels.get(&(node.index(), property as u8))?;
            let next = times.partition_point(|&key| key <= time);
            let (early, late) = (next - 1, next.min(times.len() - 1));
            let share = ((time - times[early]) / (times[late] - times[early])).min(1.0);
            Some((values[early], values[late], share))
        };
        let vector = |property, still: [f32; 3]| {
            around(property)
                .map_or(Vec3::from(still).as_dvec3(), |(a, b, t)| a.lerp(b, t).truncate())
        };
        let turn = around(Property::Rotation)
            .map_or(Quat::from_array(turn).as_dquat(), |(a, b, t)| {
                DQuat::from_vec4(a).slerp(DQuat::from_vec4(b), t)
            });
        let (place, scale) = (vector(Property::Translation, place), vector(Property::Scale, scale));
        let own = DMat4::from_scale_rotation_translation(scale, turn.normalize(), place);
        let parent = self.parents.get(&node.index()).and_then(|&it| self.file.nodes().nth(it));
        parent.map_or(own, |parent| self.matrix(&parent, time) * own)
    }
}

fn z_up() -> DQuat {
    DQuat::from_rotation_x(FRAC_PI_2)
}
