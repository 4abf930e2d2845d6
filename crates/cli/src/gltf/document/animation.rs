//! Nodes, and the one animation that moves them.

use super::Document;
use crate::gltf::keys::{Keys, Value};
use glam::DVec3;
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index, Node};
use std::time::Duration;

/// A place at time 0, and the keys that move it if any do. Any number of nodes can share them.
#[derive(Clone, Copy)]
pub struct Path {
    pub start: DVec3,
    sampler: Option<Index<Sampler>>,
}

impl Document {
    pub fn path(&mut self, keys: &Keys<DVec3>) -> Path {
        Path { start: keys.first(), sampler: self.sampler(keys) }
    }

    /// A node that follows `path`. It has yet to be given a parent.
    pub fn node_on(&mut self, path: Path, name: String) -> Index<Node> {
        let translation = Some(self.file.narrow(path.start));
        let node = self.file.root.push(Node { name: Some(name), translation, ..Node::default() });
        self.animate(node, Property::Translation, path.sampler);
        node
    }

    /// Shrinks nodes, with all that they carry, to nothing at `time`.
    pub fn vanish(&mut self, nodes: &[Index<Node>], time: Duration) {
        let mut keys = Keys::new(DVec3::ONE, 1.0);
        // One that is gone from the start still has its full size to be bound in.
        keys.jump(time.max(Duration::from_nanos(1)), DVec3::ONE, DVec3::ZERO);
        let sampler = self.sampler(&keys);
        nodes.iter().for_each(|&node| self.animate(node, Property::Scale, sampler));
    }

    /// `None` if nothing changes.
    pub fn sampler<V: Value + Into<[f64; N]>, const N: usize>(
        &mut self,
        keys: &Keys<V>,
    ) -> Option<Index<Sampler>> {
        (!keys.is_constant()).then(|| self.add_sampler(keys))
    }

    pub fn animate(&mut self, node: Index<Node>, path: Property, sampler: Option<Index<Sampler>>) {
        let target =
            Target { node, path: Valid(path), extensions: None, extras: Default::default() };
        let channel =
            |sampler| Channel { sampler, target, extensions: None, extras: Default::default() };
        self.channels.extend(sampler.map(channel));
    }

    /// An animation lasts until its last key, so where nothing moves `still` is given keys.
    pub fn finish_animation(&mut self, name: &str, still: (Index<Node>, DVec3), end: Duration) {
        if self.channels.is_empty() {
            let (node, place) = still;
            let mut keys = Keys::new(place, 1.0);
            keys.glide(end, place);
            let sampler = self.add_sampler(&keys);
            self.animate(node, Property::Translation, Some(sampler));
        }
        self.file.root.push(Animation {
            name: Some(name.into()),
            channels: std::mem::take(&mut self.channels),
            samplers: std::mem::take(&mut self.samplers),
            extensions: None,
            extras: Default::default(),
        });
    }

    fn add_sampler<V: Value + Into<[f64; N]>, const N: usize>(
        &mut self,
        keys: &Keys<V>,
    ) -> Index<Sampler> {
        let values: Vec<_> = keys.values.iter().map(|&value| self.file.narrow(value)).collect();
        let sampler = Sampler {
            input: self.file.bounded_accessor(keys.times.as_chunks::<1>().0, None),
            output: self.file.accessor(&values, None),
            interpolation: Valid(Interpolation::Linear),
            extensions: None,
            extras: Default::default(),
        };
        Index::push(&mut self.samplers, sampler)
    }
}
