//! Lowering: resolves the references and templates in a file's drafts, and passes the drafts to a
//! [`SceneBuilder`].
//!
//! The builder calls whose names end in `_with` take an error handler. Lowering's handlers log each
//! error at its span and let the builder carry on, so those calls always return `Ok`.

mod animations;
mod connections;
mod generators;
mod joints;
mod map;
mod objects;

use super::blocks::Document;
use super::context::LoweringContext;
use super::diagnostics::{DiagnosticLog, SceneError};
use super::files::SceneFiles;
use super::lexer::Span;
use crate::model::Scene;
use crate::model::builder::{Counts, Limits, SceneBuilder};

/// Makes the scene of a document. `log` holds the errors that the parser found.
pub fn lower(
    mut document: Document,
    source: &str,
    log: DiagnosticLog,
    limits: Limits,
    files: &mut dyn SceneFiles,
) -> Result<Scene, SceneError> {
    let builder = SceneBuilder::with_limits(limits);
    let builder = document.graphics.configure(document.global.configure(builder));
    let (shapes, skipped_generators) = (std::mem::take(&mut document.shapes), Default::default());
    let mut cx = LoweringContext { source, log, builder, shapes, skipped_generators };

    // Each step may refer to the results of the earlier ones. The order also decides which block
    // is blamed for exceeding the copy budget.
    animations::lower(&mut document, &mut cx);
    let game_map = document.map.as_ref().and_then(|draft| map::load(draft, files, &mut cx));
    map::find_models(document.map.is_some(), game_map.as_ref(), &mut cx);
    let (objects, connections) = (document.objects.ids.len(), document.connections.ids.len());
    let written = Counts { objects, connections, generated: 0 };
    let may_generate = generators::check_limits(&document.generators, written, limits, &mut cx.log);
    let generated = objects::lower(&mut document, may_generate, &mut cx);
    connections::lower(&mut document, &generated, &mut cx);
    joints::lower(&mut document, &mut cx);
    if let Some((draft, game_map)) = document.map.as_ref().zip(game_map) {
        map::set_region(draft, &game_map, &mut cx);
    }
    let camera = document.graphics.camera.to_desc(&mut cx);
    let shapes = document.graphics.shapes.into_iter();
    let shapes: Vec<_> = shapes.filter_map(|shape| shape.to_desc(&mut cx)).collect();

    let LoweringContext { log, mut builder, .. } = cx;
    log.finish(source)?;
    let build = || {
        document
            .planes
            .iter()
            .try_for_each(|plane| builder.add_plane(plane.to_desc()).map(drop))?;
        builder.set_camera(camera)?;
        shapes.into_iter().try_for_each(|shape| builder.add_shape(shape))?;
        builder.build()
    };
    build().map_err(|error| {
        debug_assert!(false, "the language has no check with a span for this error: {error}");
        let mut log = DiagnosticLog::default();
        log.add_build_error(Span::default(), &error);
        log.finish(source).expect_err("an error was added")
    })
}
