//! The last step of a builder: the checks that need the whole scene, and the scene's assembly.

use super::desc::validate_contact;
use super::{BuildError, SceneBuilder, joints, ranges};
use crate::model::{FileEncoding, Graphics, Scene, Settings};
use std::mem;

impl SceneBuilder {
    /// Makes the scene.
    ///
    /// # Errors
    /// If a setting is out of range, or a connection has the id of a generated one. Also if an
    /// object's group or leader was never added or cannot act as one, or if groups form a cycle or
    /// nest more than 16 deep.
    pub fn build(mut self) -> Result<Scene, BuildError> {
        validate_settings(&self.settings)?;
        ranges::PIXELS.check("window", self.graphics.window.into_iter().flatten())?;
        self.check_hierarchy()?;
        if self.connection_ids_may_collide() {
            for generated in &self.generated_connections {
                let (id, grid) = (&generated.generator_id, generated.grid);
                self.check_generated_connection_ids_with(id, grid, Err)?;
            }
        }

        let mut objects = mem::take(self.flush_objects());
        objects.shrink_to_fit();
        let mut connections =
            mem::take(self.connections.flush(&self.connection_ids, &self.animations));
        // Freeing the tables first lowers the peak memory.
        drop((self.object_ids, self.connection_ids));
        connections.reserve_exact(self.counts.connections - connections.len());
        let mut soft_bodies = Vec::new();
        for generated in &self.generated_connections {
            soft_bodies.extend(generated.soft_body(connections.len(), &objects, &self.settings));
            generated.expand(&mut connections);
        }
        self.joints.iter_mut().for_each(|joint| joints::anchor(joint, &objects));
        connections.shrink_to_fit();
        debug_assert_eq!(objects.len(), self.counts.objects, "the limits saw every object");
        debug_assert_eq!(connections.len(), self.counts.connections, "and every connection");

        let named = self.animation_ids.in_range(0..self.animations.len());
        let animations =
            named.map(|(index, id)| (id.into(), self.animations[index].timeline().clone()));
        let shapes = self.shapes.iter().map(|it| it.resolve(self.graphics.is_wireframe)).collect();
        Ok(Scene {
            settings: self.settings,
            objects,
            connections,
            joints: self.joints,
            soft_bodies,
            planes: self.planes,
            map: self.map,
            graphics: Graphics { shapes, ..self.graphics },
            animations: animations.collect(),
            staggers: self.staggers,
            file_encoding: FileEncoding::default(),
        })
    }

    /// Checks every group and leader.
    fn check_hierarchy(&mut self) -> Result<(), BuildError> {
        let objects = self.flush_objects();
        let attachments = objects.iter().filter_map(|object| object.properties.attachment);
        let mut parents: Vec<_> = attachments.map(|it| (it.parent, it.kind.is_trail())).collect();
        parents.dedup();
        if parents.iter().any(|&(parent, _)| parent as usize >= objects.len()) {
            return Err(BuildError::InvalidHandle);
        }
        let check = |(parent, is_leader)| self.check_parent_with(parent as usize, is_leader, Err);
        parents.into_iter().try_for_each(check)
    }
}

fn validate_settings(settings: &Settings) -> Result<(), BuildError> {
    ranges::check_time("duration", settings.duration)?;
    ranges::check_time("max_step", settings.max_step)?;
    ranges::MAX_STEP.check("max_step", settings.max_step.map(|step| step.as_secs_f64()))?;
    ranges::COEFFICIENT.check("air", settings.air)?;
    ranges::FORCE_COMPONENT.check_vector("gravity", settings.gravity)?;
    ranges::COEFFICIENT.check("gravitational_constant", settings.gravitational_constant)?;
    validate_contact(&settings.contact)?;
    ranges::GRAVITY_ACCURACY.check("gravity_accuracy", settings.gravity_accuracy)
}
