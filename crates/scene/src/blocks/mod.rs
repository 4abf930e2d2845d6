//! What each block means. Every kind has one table of its keywords.
//!
//! Blocks are read into drafts first, since they may refer to ids that come later.

mod animation;
mod builders;
mod connection;
mod global;
mod graphics;
mod ids;
mod object;
mod plane;
mod play;
mod templates;
mod written;

use crate::mistakes::Log;
use crate::syntax::{Parser, Property, Table};
use crate::{Connection, Object, Plane, Scene, SceneError};
use animation::Animation;
use builders::{Builder, Kind};
use connection::CONNECTION;
use global::Global;
use ids::Ids;
use object::OBJECT;
use written::{Written, members};

#[derive(Default)]
struct Drafts {
    global: Global,
    graphics: graphics::Draft,
    animations: Vec<Animation>,
    objects: Written<object::Draft>,
    object_templates: Vec<object::Draft>,
    connections: Written<connection::Draft>,
    connection_templates: Vec<connection::Draft>,
    planes: Vec<Plane>,
    builders: Vec<Builder>,
}

static SCENE: Table<Drafts> = Table::<Drafts>::new(&[
    Property::many("global", |parser, it| it.global.read(parser)),
    Property::many("object", |parser, it| it.objects.push(&object::Draft::read(parser, &OBJECT))),
    Property::many("connection", |parser, it| {
        it.connections.push(&connection::Draft::read(parser, &CONNECTION));
    }),
    Property::many("plane", |parser, it| it.planes.push(plane::read(parser))),
    Property::many("animation", |parser, it| it.animations.push(Animation::read(parser))),
    Property::many("template object", |parser, it| {
        it.object_templates.push(object::Draft::read(parser, &OBJECT));
    }),
    Property::many("template connection", |parser, it| {
        it.connection_templates.push(connection::Draft::read(parser, &CONNECTION));
    }),
    Property::many("rope", |parser, it| it.builders.push(Builder::read(parser, Kind::Rope))),
    Property::many("cloth", |parser, it| it.builders.push(Builder::read(parser, Kind::Cloth))),
    Property::many("lattice", |parser, it| it.builders.push(Builder::read(parser, Kind::Lattice))),
    Property::many("cloud", |parser, it| it.builders.push(Builder::read(parser, Kind::Cloud))),
    Property::many("graphics", |parser, it| it.graphics.read(parser)),
]);

pub fn read(source: &str) -> Result<Scene, SceneError> {
    let mut drafts = Drafts::default();
    let mut log = Parser::read_file(source, &SCENE, &mut drafts);
    let plays = drafts.find_animations(source, &mut log);
    let (objects, ids) = drafts.make_objects(&plays, source, &mut log);
    let connections = drafts.make_connections(&objects, [&ids, &plays], source, &mut log);
    let graphics = drafts.graphics.finish(&ids, source, &mut log);
    log.finish(source)?;
    let (settings, planes) = (drafts.global.settings, drafts.planes);
    Ok(Scene { settings, objects, connections, planes, graphics })
}

impl Drafts {
    /// For templates and builders. Returns the animations' ids, for the written blocks.
    fn find_animations<'s>(&mut self, source: &'s str, log: &mut Log) -> Ids<'s> {
        let ids = Ids::new("animation", self.animations.iter().map(|it| it.id), source, log);
        let objects = self.object_templates.iter_mut().map(|it| &mut it.play);
        let connections = self.connection_templates.iter_mut().map(|it| &mut it.play);
        let built = self.builders.iter_mut();
        let built = built.flat_map(|it| [&mut it.objects.play, &mut it.connections.play]);
        objects.chain(connections).chain(built).for_each(|play| play.find_animation(&ids, log));
        ids
    }

    fn make_objects<'s>(
        &mut self,
        animation_ids: &Ids,
        source: &'s str,
        log: &mut Log,
    ) -> (Vec<Object>, Ids<'s>) {
        let written = std::mem::take(&mut self.objects);
        let Self { object_templates, builders, animations, .. } = self;
        let mut ids = Ids::new("object", written.ids.iter().copied(), source, log);
        let templates = templates::resolve("object template", object_templates, source, log);

        let mut objects = Vec::with_capacity(written.ids.len());
        for (first, mut drafts) in written.into_batches() {
            for draft in &mut drafts {
                draft.play.find_animation(animation_ids, log);
                templates.apply(draft, log);
                draft.check(source, log);
            }
            let finish = |draft: &object::Draft| draft.traits(animations);
            let traits = members((first, &drafts), object::Draft::likeness, finish, source);
            objects.extend(drafts.iter().zip(traits).map(|(draft, traits)| draft.finish(traits)));
        }
        let built = builders.iter_mut().flat_map(Builder::object_drafts);
        built.for_each(|draft| templates.apply(draft, log));
        builders::make_objects(builders, animations, &mut objects, &mut ids, log);
        builders.iter().for_each(|builder| builder.objects.check(source, log));
        objects.shrink_to_fit();
        (objects, ids)
    }

    fn make_connections(
        &mut self,
        objects: &[Object],
        [object_ids, animation_ids]: [&Ids; 2],
        source: &str,
        log: &mut Log,
    ) -> Vec<Connection> {
        let written = std::mem::take(&mut self.connections);
        let Self { connection_templates, builders, animations, .. } = self;
        let ids = Ids::new("connection", written.ids.iter().copied(), source, log);
        // Nothing refers to a connection, so only a builder can still clash with these.
        let ids = (!builders.is_empty()).then_some(ids);
        connection_templates.iter_mut().for_each(|template| template.find_ends(object_ids, log));
        let templates =
            templates::resolve("connection template", connection_templates, source, log);
        templates.iter().for_each(|template| template.check_kind(log));

        let mut connections = Vec::with_capacity(written.ids.len());
        for (first, mut drafts) in written.into_batches() {
            for draft in &mut drafts {
                draft.play.find_animation(animation_ids, log);
                draft.find_ends(object_ids, log);
                templates.apply(draft, log);
                draft.check(false, source, log);
            }
            let finish = |draft: &connection::Draft| draft.spring(animations);
            let springs = members((first, &drafts), connection::Draft::likeness, finish, source);
            for (draft, spring) in drafts.iter().zip(springs) {
                let Some(ends) = draft.ends else { continue };
                let made = [Connection { ends, spring }];
                draft.check_muscles(&made, objects, animations, log);
                connections.extend(made);
            }
        }
        let mut built = Vec::new();
        for builder in builders {
            let first = connections.len();
            templates.apply(&mut builder.connections, log);
            builder.make_connections(animations, &mut connections);
            builder.connections.check(true, source, log);
            builder.connections.check_muscles(&connections[first..], objects, animations, log);
            built.push((first..connections.len(), builder.span));
        }
        let made = |(range, span): (std::ops::Range<usize>, _)| {
            connections[range].iter().map(move |connection| (connection.id(), span))
        };
        if let Some(ids) = ids {
            ids.check_made(built.into_iter().flat_map(made), log);
        }
        connections.shrink_to_fit();
        connections
    }
}
