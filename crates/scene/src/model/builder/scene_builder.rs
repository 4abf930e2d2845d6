//! The builder's state, and the methods for settings, animations, planes and graphics.

use super::batcher::Batcher;
use super::desc::{AnimationStep, contact_setters};
use super::handles::{BuilderTag, TaggedIndex};
use super::{
    Animation, AnimationDesc, AnimationHandle, BuildError, CameraDesc, CopyBudget, Counts, IdTable,
    Limits, MAX_PLANES, ObjectHandle, PlaneDesc, PlaybackDesc, ShapeDesc, SurfaceDesc, ranges,
};
use crate::model::{
    Connection, Graphics, Grid, Joint, MapRegion, Object, Plane, Scene, Settings, SpringProperties,
    Stagger,
};
use glam::DVec3;
use hashbrown::HashSet;
use std::{fmt, sync::Arc, time::Duration};

/// Makes a [`Scene`] from Rust. It can make every scene that the scene language can, and has the
/// same defaults, rules and limits, because the language is implemented on top of it.
///
/// ```
/// use motile_scene::{
///     AnimationDesc, ConnectionDesc, Easing, Node, ObjectDesc, PlaybackDesc, Scene, Stage,
/// };
/// use std::time::Duration;
///
/// let mut builder = Scene::builder().gravity([0.0, 0.0, -9.81]);
/// let slide = Node::move_by([4.0, 0.0, 0.0], Duration::from_secs(2), Easing::InOutSine);
/// let slide = builder.add_animation(AnimationDesc::new("slide").node(slide))?;
/// let to_and_fro = PlaybackDesc::new(slide).ping_pong(true);
/// let crane = builder.add(ObjectDesc::at([0.0, 0.0, 5.0]).id("crane").play(to_and_fro))?;
/// let load = builder.add(ObjectDesc::at([0.0, 0.0, 2.0]).mass(20.0).radius(0.3))?;
/// builder.connect(crane, load, ConnectionDesc::new().rope(true))?;
///
/// let mut stage = Stage::new(builder.build()?)?;
/// stage.advance_to(Duration::from_secs(2))?;
/// let (_, state) = stage.object(load.index()).unwrap();
/// assert!(state.position.x > 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A method that returns a `Result` checks its arguments at once, and changes nothing if it fails.
/// [`build`](Self::build) checks the settings and the rules that span several objects.
///
/// A handle is valid in the builder that gave it, and in clones that are made of that builder
/// afterwards. Clone a builder to make several scenes with a common beginning.
#[derive(Clone)]
#[must_use]
pub struct SceneBuilder {
    pub(super) tag: BuilderTag,
    pub(super) limits: Limits,
    pub(super) counts: Counts,
    pub(crate) copy_budget: CopyBudget,
    pub(super) settings: Settings,

    // The language declares all ids before it adds the items, so that a block can refer to a later
    // one. Each table therefore has at least as many entries as there are items.
    pub(crate) animation_ids: IdTable,
    pub(crate) object_ids: IdTable,
    pub(crate) connection_ids: IdTable,
    pub(crate) joint_ids: IdTable,

    pub(super) animations: Vec<Animation>,
    pub(super) objects: Batcher<Object>,
    pub(super) connections: Batcher<Connection>,
    /// `build` expands these, so that generated connections come after all single ones.
    pub(super) generated_connections: Vec<GeneratedConnections>,
    pub(super) joints: Vec<Joint>,
    /// How many generators of each kind there are, indexed by `GeneratorKind`.
    pub(super) generator_counts: [usize; 4],
    pub(super) staggers: Vec<Stagger>,
    /// The leaders whose paths have been charged to `copy_budget`.
    pub(super) charged_leaders: HashSet<usize>,
    pub(super) planes: Vec<Plane>,
    pub(super) map: Option<MapRegion>,
    /// Everything but the shapes, whose defaults are known only in `build`.
    pub(super) graphics: Graphics,
    pub(super) shapes: Vec<ShapeDesc>,
}

/// The connections of one generator, before they are expanded.
#[derive(Clone)]
pub struct GeneratedConnections {
    pub generator_id: Arc<str>,
    pub grid: Grid,
    pub first_object: usize,
    pub spring: SpringProperties,
    pub surface: SurfaceDesc,
}

impl Scene {
    /// A builder of an empty scene, with no gravity and no air.
    pub fn builder() -> SceneBuilder {
        SceneBuilder::default()
    }
}

impl Default for SceneBuilder {
    fn default() -> Self {
        Self::with_limits(Limits::DEFAULT)
    }
}

impl SceneBuilder {
    pub(crate) fn with_limits(limits: Limits) -> Self {
        Self {
            tag: BuilderTag::unique(),
            limits,
            counts: Counts::default(),
            copy_budget: CopyBudget::new(limits),
            settings: Settings::default(),
            animation_ids: IdTable::new("animation"),
            object_ids: IdTable::new("object"),
            connection_ids: IdTable::new("connection"),
            joint_ids: IdTable::new("joint"),
            animations: Vec::new(),
            objects: Batcher::new(),
            connections: Batcher::new(),
            generated_connections: Vec::new(),
            joints: Vec::new(),
            generator_counts: [0; 4],
            staggers: Vec::new(),
            charged_leaders: HashSet::new(),
            planes: Vec::new(),
            map: None,
            graphics: Graphics::default(),
            shapes: Vec::new(),
        }
    }

    /// Sets how long the scene lasts. [`Stage::duration`](crate::Stage::duration) describes the
    /// default.
    pub fn duration(mut self, duration: Duration) -> Self {
        self.settings.duration = Some(duration);
        self
    }

    /// Sets the longest step of the physics, which must not be zero. The physics takes shorter
    /// steps where it needs them. By default it chooses all steps itself.
    pub fn max_step(mut self, step: Duration) -> Self {
        self.settings.max_step = Some(step);
        self
    }

    /// Sets a uniform acceleration, in m/s². The default is none.
    pub fn gravity(mut self, acceleration: impl Into<DVec3>) -> Self {
        self.settings.gravity = Some(acceleration.into());
        self
    }

    /// Sets the coefficient of air drag, whose force is air·speed²·radius². The default is 0.
    pub fn air(mut self, air: f64) -> Self {
        self.settings.air = Some(air);
        self
    }

    /// Sets Newton's G, for [gravity sources](crate::ObjectDesc::gravity_source). The default is
    /// 6.6743e-11.
    pub fn gravitational_constant(mut self, constant: f64) -> Self {
        self.settings.gravitational_constant = Some(constant);
        self
    }

    /// Sets the relative error that is allowed in the gravity among thousands of sources, from 0
    /// (an exact sum) to 0.01. The default is 0.002.
    pub fn gravity_accuracy(mut self, relative_error: f64) -> Self {
        self.settings.gravity_accuracy = Some(relative_error);
        self
    }

    /// Sets the width and height of the viewer's window, each from 1 to 16,384 pixels.
    pub fn window(mut self, size: [u32; 2]) -> Self {
        self.graphics.window = Some(size);
        self
    }

    /// Sets whether only edges are drawn. A [shape](ShapeDesc::wireframe) can override this.
    pub fn wireframe(mut self, is_wireframe: bool) -> Self {
        self.graphics.is_wireframe = is_wireframe;
        self
    }

    /// Sets whether the paths of moving objects are drawn.
    pub fn trails(mut self, has_trails: bool) -> Self {
        self.graphics.has_trails = has_trails;
        self
    }

    /// Adds an animation, which objects, muscles and servos can then play.
    ///
    /// # Errors
    /// If the id is invalid or in use, there are no nodes, a node is invalid, or the animation is
    /// too long, too deeply nested or too large.
    pub fn add_animation(&mut self, desc: AnimationDesc) -> Result<AnimationHandle, BuildError> {
        ranges::check_id(Some(&desc.id), ranges::MAX_ID_BYTES)?;
        if desc.steps.is_empty() {
            return Err(BuildError::EmptyAnimation);
        }
        self.transaction(|builder| {
            builder.animation_ids.declare(Some(&desc.id))?;
            let mut animation = Animation::default();
            for step in desc.steps {
                match step {
                    AnimationStep::Node(node) => animation.push_opaque(node)?,
                    AnimationStep::Append { animation: inner, lag } => {
                        let inner = inner.0.checked(builder.tag, builder.animations.len())?;
                        let budget = &mut builder.copy_budget;
                        animation.append(&builder.animations[inner], lag, budget)?;
                    }
                }
            }
            Ok(builder.insert_animation(animation))
        })
    }

    /// Adds an animation that has been declared in `animation_ids`.
    pub(crate) fn insert_animation(&mut self, animation: Animation) -> AnimationHandle {
        debug_assert!(self.animations.len() < self.animation_ids.len(), "it has been declared");
        self.animations.push(animation);
        self.animation_handle(self.animations.len() - 1)
    }

    pub(crate) fn animation_handle(&self, index: usize) -> AnimationHandle {
        AnimationHandle(TaggedIndex::new(self.tag, index))
    }

    /// The handle of the object that has, or will have, this index. Objects are numbered from 0 in
    /// the order in which they are added.
    ///
    /// This lets an object [attach](crate::ObjectDesc::attach) to, or
    /// [trail](crate::ObjectDesc::trail), one that is added after it. Every other use of a handle
    /// needs an object that has been added.
    pub fn object_handle(&self, index: usize) -> ObjectHandle {
        ObjectHandle(TaggedIndex::new(self.tag, index))
    }

    /// Adds a plane, and returns its index in [`Scene::planes`].
    ///
    /// # Errors
    /// If a number is out of range, the normal is zero, or there are 10,000 planes already.
    pub fn add_plane(&mut self, desc: PlaneDesc) -> Result<usize, BuildError> {
        let index = self.planes.len();
        if index == MAX_PLANES {
            return Err(BuildError::TooMany { what: "planes", count: index + 1, max: MAX_PLANES });
        }
        self.planes.push(desc.resolve()?);
        Ok(index)
    }

    /// Sets the camera, and replaces any earlier one.
    ///
    /// # Errors
    /// If a number is out of range, the mount's handle is invalid, or the camera has no line of
    /// sight or one that is parallel to its up direction.
    pub fn set_camera(&mut self, desc: CameraDesc) -> Result<(), BuildError> {
        desc.mount.map(|mount| self.object_index(mount)).transpose()?;
        self.graphics.camera = desc.resolve()?;
        Ok(())
    }

    /// Adds a shape to draw.
    ///
    /// # Errors
    /// If a number is out of range, a handle is invalid, or the shape uses an object twice.
    pub fn add_shape(&mut self, desc: ShapeDesc) -> Result<(), BuildError> {
        desc.mounts.iter().try_for_each(|&mount| self.object_index(mount).map(drop))?;
        desc.validate()?;
        self.shapes.push(desc);
        Ok(())
    }

    /// The index of an object that has been added to this builder.
    pub(super) fn object_index(&self, handle: ObjectHandle) -> Result<usize, BuildError> {
        handle.0.checked(self.tag, self.objects.len())
    }

    pub(super) fn check_animation(
        &self,
        playback: Option<&PlaybackDesc>,
    ) -> Result<(), BuildError> {
        let check = |it: &PlaybackDesc| it.animation.0.checked(self.tag, self.animations.len());
        playback.map(check).transpose().map(drop)
    }

    /// All objects so far. This ends the current batch, so it is for rare use.
    pub(super) fn flush_objects(&mut self) -> &mut Vec<Object> {
        self.objects.flush(&self.object_ids, &self.animations)
    }

    /// Runs `steps`, and undoes their effects if they fail. They may declare ids, add objects, and
    /// change the counts and the budget. Any other change must come after the last step that can
    /// fail.
    pub(super) fn transaction<T>(
        &mut self,
        steps: impl FnOnce(&mut Self) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        let saved = (self.counts, self.copy_budget, self.generator_counts);
        let (animations, objects, connections, staggers) = (
            self.animations.len(),
            self.objects.len(),
            self.connections.len(),
            self.staggers.len(),
        );
        let result = steps(self);
        if result.is_err() {
            (self.counts, self.copy_budget, self.generator_counts) = saved;
            if self.objects.len() > objects {
                self.flush_objects().truncate(objects);
            }
            self.staggers.truncate(staggers);
            self.animation_ids.truncate(animations);
            self.object_ids.truncate(objects);
            self.connection_ids.truncate(connections);
            self.joint_ids.truncate(self.joints.len());
            debug_assert_eq!(self.animations.len(), animations, "a failed step added an animation");
            debug_assert_eq!(
                self.connections.len(),
                connections,
                "a failed step connected objects"
            );
        }
        result
    }
}

/// The contact properties of every object and plane that does not set its own.
impl SceneBuilder {
    contact_setters!(settings.contact);
}

impl fmt::Debug for SceneBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SceneBuilder")
            .field("animations", &self.animations.len())
            .field("objects", &self.counts.objects)
            .field("connections", &self.counts.connections)
            .field("joints", &self.joints.len())
            .field("planes", &self.planes.len())
            .finish_non_exhaustive()
    }
}
