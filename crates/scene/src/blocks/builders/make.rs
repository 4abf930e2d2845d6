//! Makes the objects and connections of builders.

use super::cloud::Cloud;
use super::grid::{Cell, Grid, cells_in};
use super::{Builder, Kind};
use crate::blocks::{animation::Animation, ids::Ids, templates::Inherits};
use crate::mistakes::{Log, Note};
use crate::scene::{Batch, Traits};
use crate::{Connection, Object};
use glam::DVec3;
use motile_physics::State;
use std::sync::Arc;

/// How often a file's `pin`s and `part`s may pick each object, on average. Without a limit, a short
/// file could take a long time.
const MOST_PICKS_EACH: usize = 32;
/// Connections are named for this many objects at a time, so that one break does not name them all.
const NAMED_TOGETHER: usize = 256;

/// Adds the builders' objects to `objects`, and their names to `ids`. Unless it `is_allowed`, they
/// make nothing.
pub fn make_objects(
    builders: &mut [Builder],
    is_allowed: bool,
    context: (&[Animation], &str),
    objects: &mut Vec<Object>,
    ids: &mut Ids,
    log: &mut Log,
) {
    let mut numbers = [0; 4];
    for builder in builders {
        numbers[builder.kind as usize] += 1;
        if builder.name.is_empty() {
            builder.name = format!("{}#{}", builder.keyword, numbers[builder.kind as usize]);
        }
        builder.grid = builder.grid.filter(|_| is_allowed);
        let Some(grid) = builder.grid else {
            ids.excuse_parts_of(builder.name.clone());
            continue;
        };
        let first = objects.len();
        builder.first_object = first;
        builder.add_objects(grid, context, objects, log);
        builder.place(grid, &mut objects[first..], log);
        ids.add_made(objects[first..].iter().map(Object::id), first, builder.span, log);
    }
}

impl Builder {
    fn add_objects(
        &self,
        grid: Grid,
        (animations, source): (&[Animation], &str),
        objects: &mut Vec<Object>,
        log: &mut Log,
    ) {
        let mut models = vec![self.objects];
        let mut model_of = vec![0; grid.len()];
        let mut is_pinned = vec![false; grid.len()];
        let mut picks_left = MOST_PICKS_EACH * grid.len() + self.parts.len() + self.pins.len();
        let mut is_excessive = false;
        let mut pick = |ranges: [std::ops::Range<usize>; 3]| {
            let count = ranges.iter().map(ExactSizeIterator::len).product();
            is_excessive |= count > picks_left;
            picks_left = picks_left.saturating_sub(count);
            let count = if is_excessive { 0 } else { count };
            cells_in(ranges).take(count).map(move |cell| grid.index(cell))
        };
        for part in &self.parts {
            let Some(selection) = part.selection else { continue };
            pick(selection.ranges(grid, log)).for_each(|index| model_of[index] = models.len());
            models.push(part.draft.over(&self.objects));
        }
        for selection in &self.pins {
            pick(selection.ranges(grid, log)).for_each(|index| is_pinned[index] = true);
        }
        if is_excessive {
            log.add(self.span, || {
                Note::new(format!("`pin` and `part` pick each object over {MOST_PICKS_EACH} times"))
            });
        }

        // Each model comes as it is, and then pinned.
        let traits = models.iter().map(|model| model.traits(animations, source));
        let traits = traits.flat_map(|it| [it.clone(), Traits { is_fixed: true, ..it }]).collect();
        let name = self.name.clone();
        let names = move || grid.cells().map(|it| format!("{name}.{}", grid.label(it))).collect();
        let batch = Batch::new(names, traits);
        objects.extend(model_of.into_iter().zip(is_pinned).enumerate().map(
            |(index, (model, pin))| {
                models[model].finish(batch.member(index, 2 * model + usize::from(pin)))
            },
        ));
    }

    fn place(&self, grid: Grid, objects: &mut [Object], log: &mut Log) {
        let start = self.position.unwrap_or_default();
        let shares = grid.cells().map(|cell| grid.share(cell));
        match self.kind {
            Kind::Rope => {
                let end = self.to.unwrap_or_default();
                for (object, share) in objects.iter_mut().zip(shares) {
                    object.position = start.lerp(end, share.x);
                }
            }
            Kind::Cloth | Kind::Lattice => {
                let angles = self.orientation.unwrap_or_default();
                let turn = State::default().with_orientation(angles).quaternion();
                let size = self.size.unwrap_or_default();
                for (object, share) in objects.iter_mut().zip(shares) {
                    object.position = start + turn * (size * share);
                }
            }
            Kind::Cloud => {
                let Some(radius) = self.radius else { return };
                let (speed, seed) = (self.speed.unwrap_or(0.0), self.seed.unwrap_or(0));
                if !(Cloud { centre: start, radius, speed, seed }).scatter(objects) {
                    log.add(self.span, || {
                        Note::new("this cloud is too crowded: its spheres may fill a fifth of it")
                            .help(
                                "raise its `radius`, lower its `count` or make the spheres smaller",
                            )
                    });
                }
            }
        }
        if objects.iter().any(|object| object.position.abs().cmpgt(DVec3::splat(1e30)).any()) {
            log.add(self.span, || Note::new(format!("this `{}` reaches past ±1e30", self.keyword)));
        }
    }

    /// For a builder whose objects have been made.
    pub fn make_connections(&mut self, animations: &[Animation], made: &mut Vec<Connection>) {
        let Some(grid) = self.grid.filter(|_| self.kind != Kind::Cloud) else { return };
        self.connections.is_rope.get_or_insert(self.kind == Kind::Rope);
        let (spring, name) = (self.connections.spring(animations), Arc::<str>::from(&*self.name));
        for first in (0..grid.len()).step_by(NAMED_TOGETHER) {
            let pairs = move || grid.pairs(first..grid.len().min(first + NAMED_TOGETHER));
            let name = Arc::clone(&name);
            let name =
                move |[a, b]: [Cell; 2]| format!("{name}:{}-{}", grid.label(a), grid.label(b));
            let batch = Batch::new(move || pairs().map(name).collect(), vec![spring.clone()]);
            made.extend(pairs().enumerate().map(|(index, pair)| Connection {
                ends: pair.map(|cell| (self.first_object + grid.index(cell)) as u32),
                spring: batch.member(index, 0),
            }));
        }
    }
}
