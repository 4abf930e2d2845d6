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

use crate::mistakes::Log;
use crate::syntax::{Parser, Property, Table};
use crate::{Connection, Object, Plane, Scene, SceneError};
use animation::Animation;
use builders::{Builder, Kind};
use connection::CONNECTION;
use global::Global;
use ids::{Ids, output_name};
use object::OBJECT;

#[derive(Default)]
struct Drafts {
    global: Global,
    graphics: graphics::Draft,
    animations: Vec<Animation>,
    objects: Vec<object::Draft>,
    object_templates: Vec<object::Draft>,
    connections: Vec<connection::Draft>,
    connection_templates: Vec<connection::Draft>,
    planes: Vec<Plane>,
    builders: Vec<Builder>,
}

static SCENE: Table<Drafts> = Table::<Drafts>::new(&[
    Property::many("global", |parser, it| it.global.read(parser)),
    Property::many("object", |parser, it| it.objects.push(object::Draft::read(parser, &OBJECT))),
    Property::many("connection", |parser, it| {
        it.connections.push(connection::Draft::read(parser, &CONNECTION));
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
    drafts.find_animations(source, &mut log);
    let (objects, ids) = drafts.make_objects(source, &mut log);
    let connections = drafts.make_connections(&objects, &ids, source, &mut log);
    let graphics = drafts.graphics.finish(&ids, source, &mut log);
    log.finish(source)?;
    let (settings, planes) = (drafts.global.settings, drafts.planes);
    Ok(Scene { settings, objects, connections, planes, graphics })
}

impl Drafts {
    fn find_animations(&mut self, source: &str, log: &mut Log) {
        let ids = Ids::new("animation", self.animations.iter().map(|it| it.id), source, log);
        let objects = self.object_templates.iter_mut().chain(&mut self.objects);
        let connections = self.connection_templates.iter_mut().chain(&mut self.connections);
        let built = self.builders.iter_mut();
        let built = built.flat_map(|it| [&mut it.objects.play, &mut it.connections.play]);
        let plays = objects.map(|it| &mut it.play).chain(connections.map(|it| &mut it.play));
        plays.chain(built).for_each(|play| play.find_animation(&ids, log));
    }

    fn make_objects<'s>(&mut self, source: &'s str, log: &mut Log) -> (Vec<Object>, Ids<'s>) {
        let mut drafts = std::mem::take(&mut self.objects);
        let mut ids = Ids::new("object", drafts.iter().map(|it| it.id), source, log);
        let built = self.builders.iter_mut().flat_map(Builder::object_drafts);
        let blocks = drafts.iter_mut().chain(built);
        templates::apply("object template", &mut self.object_templates, blocks, source, log);

        let finish = |(index, draft): (_, object::Draft)| {
            draft.check(source, log);
            draft.finish(output_name(draft.id, index, source), &self.animations)
        };
        let mut objects: Vec<_> = drafts.into_iter().enumerate().map(finish).collect();
        builders::make_objects(&mut self.builders, &self.animations, &mut objects, &mut ids, log);
        self.builders.iter().for_each(|builder| builder.objects.check(source, log));
        objects.shrink_to_fit();
        (objects, ids)
    }

    fn make_connections(
        &mut self,
        objects: &[Object],
        object_ids: &Ids,
        source: &str,
        log: &mut Log,
    ) -> Vec<Connection> {
        let Self { connections: drafts, connection_templates, builders, animations, .. } = self;
        let ids = Ids::new("connection", drafts.iter().map(|it| it.id), source, log);
        for draft in connection_templates.iter_mut().chain(&mut *drafts) {
            draft.find_ends(object_ids, log);
        }
        let blocks = drafts.iter_mut().chain(builders.iter_mut().map(|it| &mut it.connections));
        templates::apply("connection template", connection_templates, blocks, source, log);
        connection_templates.iter().for_each(|template| template.check_kind(log));

        let mut connections = Vec::with_capacity(drafts.len());
        for (index, draft) in drafts.iter().enumerate() {
            draft.check(false, source, log);
            let Some(ends) = draft.ends else { continue };
            let id = output_name(draft.id, index, source);
            let made = [Connection { id, ends, spring: draft.spring(animations).into() }];
            draft.check_muscles(&made, objects, animations, log);
            connections.extend(made);
        }
        let mut built = Vec::new();
        for builder in builders {
            let first = connections.len();
            builder.make_connections(animations, &mut connections);
            builder.connections.check(true, source, log);
            builder.connections.check_muscles(&connections[first..], objects, animations, log);
            built.push((first..connections.len(), builder.span));
        }
        let made = |(range, span): (std::ops::Range<usize>, _)| {
            connections[range].iter().map(move |connection| (connection.id(), span))
        };
        ids.check_made(built.into_iter().flat_map(made), log);
        connections
    }
}
