//! Makes the objects and connections of a file's drafts, once every id is known.

use super::animation::Nesting;
use super::attachments::Groups;
use super::builders::{self, Builder};
use super::ids::Ids;
use super::room::Room;
use super::written::members;
use super::{Drafts, Limits, connection, object, templates};
use crate::mistakes::Log;
use crate::{Connection, Object};

impl Drafts {
    /// For templates and builders. Returns the animations' ids, for the written blocks.
    pub(super) fn find_animations<'s>(
        &mut self,
        source: &'s str,
        room: &mut Room,
        log: &mut Log,
    ) -> Ids<'s> {
        let ids = Ids::new("animation", self.animations.iter().map(|it| it.id), source, log);
        Nesting { animations: &mut self.animations, ids: &ids, source, room, log }.finish_all();
        let objects = self.object_templates.iter_mut().map(|it| &mut it.play);
        let connections = self.connection_templates.iter_mut().map(|it| &mut it.play);
        let built = self.builders.iter_mut();
        let built = built.flat_map(|it| [&mut it.objects.play, &mut it.connections.play]);
        objects.chain(connections).chain(built).for_each(|play| play.find_animation(&ids, log));
        ids
    }

    pub(super) fn make_objects<'s>(
        &mut self,
        animation_ids: &Ids,
        limits: Limits,
        source: &'s str,
        room: &mut Room,
        log: &mut Log,
    ) -> (Vec<Object>, Ids<'s>) {
        let written = std::mem::take(&mut self.objects);
        let Self { object_templates, builders, animations, connections, .. } = self;
        let is_allowed = limits.allow(builders, [written.ids.len(), connections.ids.len()], log);
        let mut ids = Ids::new("object", written.ids.iter().copied(), source, log);
        let mut groups = Groups::default();
        for draft in
            builders.iter_mut().flat_map(Builder::object_drafts).chain(&mut *object_templates)
        {
            draft.attach.find_group(&ids, &mut groups, log);
        }
        let context = (&animations[..], source);
        let templates = templates::resolve("object template", object_templates, source, log);

        let mut objects = Vec::with_capacity(written.ids.len());
        for (first, mut drafts) in written.into_batches() {
            for draft in &mut drafts {
                draft.play.find_animation(animation_ids, log);
                draft.attach.find_group(&ids, &mut groups, log);
                templates.apply(draft, log);
                draft.check(source, log);
                draft.play.check_playing(1, context, room, log);
            }
            let finish = |draft: &object::Draft| draft.traits(animations, source);
            let traits = members((first, &drafts), object::Draft::likeness, finish, source);
            objects.extend(drafts.iter().zip(traits).map(|(draft, traits)| draft.finish(traits)));
        }
        for builder in builders.iter_mut() {
            let count = if is_allowed { builder.count() } else { 0 };
            for draft in builder.object_drafts() {
                templates.apply(draft, log);
                draft.play.check_playing(count, context, room, log);
            }
        }
        let is_allowed = is_allowed && !room.has_run_out();
        builders::make_objects(builders, is_allowed, context, &mut objects, &mut ids, log);
        groups.check(&objects, room, log);
        builders.iter().for_each(|builder| builder.check(source, log));
        objects.shrink_to_fit();
        (objects, ids)
    }

    pub(super) fn make_connections(
        &mut self,
        objects: &[Object],
        [object_ids, animation_ids]: [&Ids; 2],
        source: &str,
        room: &mut Room,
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
                if draft.play.check_playing(1, (animations, source), room, log) {
                    draft.check_muscles(&made, objects, animations, log);
                }
                connections.extend(made);
            }
        }
        connections.reserve_exact(builders.iter().map(Builder::connection_count).sum());
        let mut built = Vec::new();
        for builder in builders {
            let first = connections.len();
            templates.apply(&mut builder.connections, log);
            builder.connections.check(true, source, log);
            let count = builder.connection_count();
            if builder.connections.play.check_playing(count, (animations, source), room, log) {
                builder.make_connections(animations, &mut connections);
                builder.connections.check_muscles(&connections[first..], objects, animations, log);
            }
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
