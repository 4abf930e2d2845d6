//! Generators, which make the objects and connections of a rope, a cloth, a lattice or a cloud.

use super::cloud::Cloud;
use super::scene_builder::GeneratedConnections;
use super::{
    Animation, BuildError, ConnectionDesc, ErrorHandler, GeneratorDesc, GeneratorHandle,
    GeneratorKind, SceneBuilder, SurfaceDesc, ranges,
};
use crate::model::{
    Batch, CellRanges, Connection, Grid, Object, ObjectProperties, SoftBodyKind, SpringProperties,
    Stagger, cells_in,
};
use motile_math::euler;
use std::sync::Arc;

/// How often a generator's pins and parts may select each object, on average. Without a limit, a
/// short file could take a long time to read.
const MAX_PICKS_PER_OBJECT: usize = 32;

/// The connections of this many objects form one batch. Reporting a broken connection then formats
/// only the ids of its batch.
const OBJECTS_PER_CONNECTION_BATCH: usize = 256;

impl SceneBuilder {
    /// Adds the objects and connections of a rope, a cloth, a lattice or a cloud.
    ///
    /// The objects follow those that have been added so far. The connections follow all single
    /// connections, including those that are added later.
    ///
    /// # Errors
    /// For the reasons of [`add`](Self::add) and [`connect`](Self::connect), or if a selection is
    /// out of range, a property does not apply to this kind of generator, or a cloud is too
    /// crowded. The limits are checked before any memory is allocated.
    pub fn generate(&mut self, desc: GeneratorDesc) -> Result<GeneratorHandle, BuildError> {
        desc.validate()?;
        desc.object_descs().try_for_each(|objects| self.check_object_handles(objects))?;
        self.check_animation(desc.connections.spring.playback.as_ref())?;
        let (kind, grid) = (desc.kind, desc.grid);
        self.limits.check(self.counts.with_generator(grid.len(), kind.connection_count(grid)))?;

        self.transaction(|builder| {
            // A part that keeps the animation of `objects` needs no further copies of it.
            let mut charged = None;
            for playback in desc.object_descs().filter_map(|it| it.properties.playback.as_ref()) {
                let is_charged = charged == Some(playback.animation);
                builder.reserve_animators_with(
                    playback,
                    if is_charged { 0 } else { grid.len() },
                    Err,
                )?;
                charged.get_or_insert(playback.animation);
            }
            let id = builder.next_generator_id(kind, desc.id.clone());
            let handle = builder.generate_objects_with(&id, &desc, Err)?;
            let surface = desc.surface();
            builder.generate_connections_with(&id, surface, handle, desc.connections, Err)?;
            Ok(handle)
        })
    }

    /// Counts a generator, and returns its id: the given one, or else one like `rope#2`.
    pub(crate) fn next_generator_id(&mut self, kind: GeneratorKind, id: Option<String>) -> String {
        let number = &mut self.generator_counts[kind as usize];
        *number += 1;
        id.unwrap_or_else(|| format!("{}#{number}", kind.name()))
    }

    /// Adds a generator's objects and declares their ids. The caller has checked the limits and
    /// reserved the objects' animators.
    pub(crate) fn generate_objects_with(
        &mut self,
        id: &str,
        desc: &GeneratorDesc,
        mut on_error: impl ErrorHandler,
    ) -> Result<GeneratorHandle, BuildError> {
        let objects = self.objects.flush(&self.object_ids, &self.animations);
        let first_object = objects.len();
        debug_assert_eq!(first_object, self.object_ids.len(), "all declared objects are added");
        push_objects(id, desc, &self.animations, objects).or_else(&mut on_error)?;
        let generated = &mut objects[first_object..];
        place_objects(desc, generated, &mut on_error)?;

        self.object_ids.reserve(generated.len());
        let declared = generated.iter().map(|object| self.object_ids.declare(Some(object.id())));
        // Every id is declared, but only the first collision is reported.
        declared.fold(Ok(()), Result::and).or_else(on_error)?;

        self.counts = self.counts.with_generator(generated.len(), 0);
        let range = first_object..objects.len();
        self.staggers.extend(desc.stagger.map(|interval| Stagger { objects: range, interval }));
        Ok(GeneratorHandle { tag: self.tag, first_object, grid: desc.grid })
    }

    /// Records the connections between a generator's objects, which `build` expands. Returns
    /// whether it did: a cloud has no `surface`, and muscles may exceed the copy budget.
    pub(crate) fn generate_connections_with(
        &mut self,
        id: &str,
        surface: Option<SurfaceDesc>,
        GeneratorHandle { first_object, grid, .. }: GeneratorHandle,
        ConnectionDesc { mut spring, .. }: ConnectionDesc,
        on_error: impl ErrorHandler,
    ) -> Result<bool, BuildError> {
        let Some(surface) = surface else { return Ok(false) };
        let (count, pairs) = (grid.pair_count(), grid.pairs(0..grid.len()));
        let ends = pairs.map(|pair| pair.map(|cell| first_object + grid.index(cell)));
        if !self.reserve_muscles_with(&spring, count, ends, on_error)? {
            return Ok(false);
        }
        spring.is_rope.get_or_insert(grid.axes == 1 && !spring.is_rigid);
        let soft_body = SoftBodyKind::of(grid);
        let spring = SpringProperties { soft_body, ..spring.resolve(&self.animations) };
        self.generated_connections.push(GeneratedConnections {
            generator_id: id.into(),
            grid,
            first_object,
            spring,
            surface,
        });
        self.counts = self.counts.with_generator(0, count);
        Ok(true)
    }

    /// Whether a single connection's id could equal a generated one, all of which contain a colon.
    pub(crate) fn connection_ids_may_collide(&self) -> bool {
        self.connection_ids.ids().any(|id| id.contains(':'))
    }

    /// Checks the ids of a generator's connections against those of the single connections. The
    /// generated ids are not kept in the table, because there are up to nine for each object.
    pub(crate) fn check_generated_connection_ids_with(
        &self,
        generator_id: &str,
        grid: Grid,
        mut on_error: impl ErrorHandler,
    ) -> Result<(), BuildError> {
        for id in grid.pairs(0..grid.len()).map(|pair| grid.connection_id(generator_id, pair)) {
            if let Some(existing) = self.connection_ids.find(&id) {
                let kind = self.connection_ids.kind();
                on_error(BuildError::DuplicateId { kind, id, existing })?;
            }
        }
        Ok(())
    }
}

/// Appends the objects as one batch, without placing them. It does so even if it returns an error.
fn push_objects(
    id: &str,
    desc: &GeneratorDesc,
    animations: &[Animation],
    objects: &mut Vec<Object>,
) -> Result<(), BuildError> {
    let grid = desc.grid;
    let mut picks_left = MAX_PICKS_PER_OBJECT * grid.len() + desc.parts.len() + desc.pins.len();
    let mut has_too_many_picks = false;
    let mut select = |cells: &CellRanges| {
        let count = cells.iter().map(ExactSizeIterator::len).product();
        has_too_many_picks |= count > picks_left;
        picks_left = picks_left.saturating_sub(count);
        let count = if has_too_many_picks { 0 } else { count };
        cells_in(cells.clone()).take(count).map(move |cell| grid.index(cell))
    };
    // For each object: its index in `object_descs`, and whether it is pinned.
    let mut desc_indices = vec![0; grid.len()];
    let mut is_pinned = vec![false; grid.len()];
    for (part, (cells, _)) in desc.parts.iter().enumerate() {
        select(cells).for_each(|index| desc_indices[index] = part + 1);
    }
    for cells in &desc.pins {
        select(cells).for_each(|index| is_pinned[index] = true);
    }

    // The batch holds each description's properties twice: unchanged, and then pinned.
    let descs: Vec<_> = desc.object_descs().collect();
    let properties = descs.iter().map(|it| it.properties.resolve(animations));
    let properties =
        properties.flat_map(|it| [it.clone(), ObjectProperties { is_fixed: true, ..it }]);
    let sharing = desc_indices.iter().filter(|&&index| descs[index].own_mass().is_none()).count();
    let share = desc.mass.map(|total| total / sharing.max(1) as f64);
    let id = id.to_owned();
    let ids = move || grid.cells().map(|cell| grid.object_id(&id, cell)).collect();
    let batch = Batch::new(ids, properties.collect());
    let choices = desc_indices.into_iter().zip(is_pinned).enumerate();
    objects.extend(choices.map(|(index, (desc_index, is_pinned))| {
        let desc = descs[desc_index];
        Object {
            position: desc.position,
            velocity: desc.velocity,
            mass: desc.own_mass().or(share).unwrap_or(Object::DEFAULT_MASS),
            radius: desc.radius,
            properties: batch.entry(index, 2 * desc_index + usize::from(is_pinned)),
        }
    }));
    if has_too_many_picks {
        return Err(BuildError::TooManyPicks);
    }
    ranges::POSITIVE.check("mass", share).or(Err(BuildError::MassTooSmallToShare))
}

/// Sets the positions of a generator's objects.
fn place_objects(
    desc: &GeneratorDesc,
    objects: &mut [Object],
    mut on_error: impl ErrorHandler,
) -> Result<(), BuildError> {
    let fractions = desc.grid.cells().map(|cell| desc.grid.fraction(cell));
    match desc.kind {
        GeneratorKind::Rope => {
            for (object, fraction) in objects.iter_mut().zip(fractions) {
                object.position = desc.position.lerp(desc.extent, fraction.x);
            }
        }
        GeneratorKind::Cloth | GeneratorKind::Lattice => {
            let rotation = euler::to_quaternion(desc.orientation);
            for (object, fraction) in objects.iter_mut().zip(fractions) {
                object.position = desc.position + rotation * (desc.extent * fraction);
            }
        }
        GeneratorKind::Cloud => {
            let Some(radius) = desc.radius else { return Ok(()) };
            let cloud =
                Cloud { centre: desc.position, radius, max_speed: desc.speed, seed: desc.seed };
            cloud.scatter(objects).or_else(&mut on_error)?;
        }
    }
    let is_in_range = |it: &Object| (ranges::COORDINATE.contains)(it.position.abs().max_element());
    if objects.iter().all(is_in_range) { Ok(()) } else { on_error(BuildError::GeneratorOutOfRange) }
}

impl GeneratedConnections {
    /// Appends the connections to `connections`.
    pub fn expand(&self, connections: &mut Vec<Connection>) {
        let grid = self.grid;
        for first in (0..grid.len()).step_by(OBJECTS_PER_CONNECTION_BATCH) {
            let end = grid.len().min(first + OBJECTS_PER_CONNECTION_BATCH);
            let id = Arc::clone(&self.generator_id);
            let ids =
                move || grid.pairs(first..end).map(|it| grid.connection_id(&id, it)).collect();
            let batch = Batch::new(ids, vec![self.spring.clone()]);
            connections.extend(grid.pairs(first..end).enumerate().map(|(index, pair)| {
                Connection {
                    ends: pair.map(|cell| (self.first_object + grid.index(cell)) as u32),
                    spring: batch.entry(index, 0),
                }
            }));
        }
    }
}
