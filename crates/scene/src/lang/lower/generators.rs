//! Lowers the objects of `rope`, `cloth`, `lattice` and `cloud` blocks.

use crate::escape::quoted;
use crate::lang::blocks::GeneratorDraft;
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::{Diagnostic, DiagnosticLog};
use crate::lang::{lexer::Span, parser::values::IdToken};
use crate::model::Grid;
use crate::model::builder::{BuildError, Counts, GeneratorHandle, Limits, SurfaceDesc};

/// A generator whose objects have been added to the builder.
pub struct LoweredGenerator {
    pub id: String,
    pub grid: Grid,
    pub surface: Option<SurfaceDesc>,
    pub handle: GeneratorHandle,
}

/// Returns whether the generators' objects and connections fit within `limits`, together with the
/// `written` ones. Reports the first generator that does not fit.
pub fn check_limits(
    generators: &[GeneratorDraft],
    written: Counts,
    limits: Limits,
    log: &mut DiagnosticLog,
) -> bool {
    let mut counts = written;
    for &GeneratorDraft { kind, grid, span, .. } in generators {
        let Some(grid) = grid else { continue };
        counts = counts.with_generator(grid.len(), kind.connection_count(grid));
        if let Err(BuildError::TooMany { what, count, max }) = limits.check(counts) {
            // The count has saturated if the product of three sides overflows.
            let count = if count == usize::MAX { "too many".into() } else { count.to_string() };
            log.add(span, || {
                Diagnostic::new(format!("with this `{}` the scene has {count} {what}", kind.name()))
                    .help(format!("it may have {max} in all; lower a `count`"))
            });
            return false;
        }
    }
    true
}

/// Adds the objects of each generator. The result is `None` for one that an error kept from
/// running. `written_ids` are the ids of the `object` blocks.
pub fn lower_objects(
    generators: &[GeneratorDraft],
    may_generate: bool,
    written_ids: &[Option<IdToken>],
    cx: &mut LoweringContext,
) -> Vec<Option<LoweredGenerator>> {
    // For each generator that has run: the index of its first object, and its span.
    let mut starts: Vec<(usize, Span)> = Vec::new();
    let lower = |generator: &GeneratorDraft| {
        let &GeneratorDraft { kind, span, .. } = generator;
        let id =
            cx.builder.next_generator_id(kind, generator.id.map(|id| id.text(cx.source).into()));
        let Some(grid) = generator.grid.filter(|_| may_generate) else {
            cx.skipped_generators.insert(id);
            return None;
        };
        starts.push((cx.builder.object_ids.len(), span));
        let span_of_object = |index: usize| match written_ids.get(index) {
            Some(id) => id.map_or(span, |id| id.span),
            None => starts[starts.partition_point(|&(first, _)| first <= index) - 1].1,
        };

        let desc = generator.to_desc(grid, cx);
        let report = cx.log.handler(|log, error| match error {
            BuildError::DuplicateId { kind, id, existing } => {
                report_id_collision(kind, &id, [span, span_of_object(existing)], log);
            }
            BuildError::GeneratorOutOfRange => {
                log.add(span, || {
                    Diagnostic::new(format!("this `{}` reaches past ±1e30", kind.name()))
                });
            }
            BuildError::MassTooSmallToShare => log.add_build_error(generator.mass_span, &error),
            _ => log.add_build_error(span, &error),
        });
        let handle = cx.builder.generate_objects_with(&id, &desc, report).ok()?;
        Some(LoweredGenerator { id, grid, surface: desc.surface(), handle })
    };
    generators.iter().map(lower).collect()
}

/// Reports a generated id that is also used elsewhere, at the later of the two `uses`.
pub fn report_id_collision(kind: &str, id: &str, mut uses: [Span; 2], log: &mut DiagnosticLog) {
    uses.sort_by_key(|span| span.start());
    log.add(uses[1], || {
        Diagnostic::new(format!(
            "the {kind} id {}, which a builder makes, is used twice",
            quoted(id)
        ))
        .first_used_at(uses[0])
    });
}
