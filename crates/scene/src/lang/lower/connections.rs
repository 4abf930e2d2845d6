//! Lowers connections: first the `connection` blocks, and then the connections of the generators.

use super::generators::{LoweredGenerator, report_id_collision};
use crate::lang::blocks::Document;
use crate::lang::context::{LoweringContext, declare_ids};
use crate::lang::templates::Templates;
use crate::model::builder::BuildError;
use std::mem;

/// Adds all connections to the builder. `generated` has an entry for each of the document's
/// generators.
pub fn lower(
    document: &mut Document,
    generated: &[Option<LoweredGenerator>],
    cx: &mut LoweringContext,
) {
    debug_assert_eq!(generated.len(), document.generators.len());
    let mut written = mem::take(&mut document.connections);
    declare_ids(&mut cx.builder.connection_ids, &written.ids, cx.source, &mut cx.log);
    cx.builder.reserve_connections(written.ids.len());
    // The spans of the ids are needed again only to report a collision with a generated id.
    let ids_may_collide = !generated.is_empty() && cx.builder.connection_ids_may_collide();
    if !ids_may_collide {
        written.ids = Vec::new();
    }

    let mut templates = mem::take(&mut document.connection_templates);
    templates.iter_mut().for_each(|template| template.resolve_ends(cx));
    let templates = Templates::new("connection template", templates, cx);
    templates.drafts.iter().for_each(|template| template.check_conflicts(&mut cx.log));

    written.drain(|draft| {
        draft.playback.resolve(cx);
        draft.resolve_ends(cx);
        templates.apply(draft, cx);
        draft.check(false, cx);
        let Some(ends) = draft.ends else { return };
        let desc = draft.to_desc(cx);
        let report = cx.log.handler(|log, error| draft.report(&error, log));
        _ = cx.builder.connect_with(ends.map(|end| end as usize), desc, report);
    });

    for (generator, lowered) in document.generators.iter_mut().zip(generated) {
        let draft = &mut generator.connections;
        templates.apply(draft, cx);
        draft.check(true, cx);
        let Some(LoweredGenerator { id, grid, surface, handle }) = lowered else { continue };
        let desc = draft.to_desc(cx);
        let report = cx.log.handler(|log, error| draft.report(&error, log));
        let added = cx.builder.generate_connections_with(id, *surface, *handle, desc, report);

        if ids_may_collide && added == Ok(true) {
            let report = cx.log.handler(|log, error| match error {
                BuildError::DuplicateId { kind, id, existing } => {
                    let other = written.ids[existing].map_or(generator.span, |id| id.span);
                    report_id_collision(kind, &id, [generator.span, other], log);
                }
                _ => log.add_build_error(generator.span, &error),
            });
            _ = cx.builder.check_generated_connection_ids_with(id, *grid, report);
        }
    }
}
