//! An object's shape and mass. They depend on each other, and a template may give either.

use super::shape::ColliderDraft;
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::Diagnostic;
use crate::lang::lexer::Span;
use crate::lang::parser::{KeywordTable, Parser, SeenKeywords};
use crate::model::builder::ObjectDesc;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct BodyDraft {
    pub shape: Option<ColliderDraft>,
    pub hollow: Option<bool>,
    pub mass: Option<f64>,
    pub density: Option<f64>,
    /// The spans of keywords in the block itself. They are not inherited from a template.
    hollow_span: Option<Span>,
    density_span: Option<Span>,
}

impl BodyDraft {
    /// Call this when the block has been read.
    pub fn finish<T>(&mut self, parser: &mut Parser, table: &KeywordTable<T>, seen: &SeenKeywords) {
        self.shape = ColliderDraft::finish(self.shape, parser, table, seen);
        self.hollow_span = self.hollow.and_then(|_| seen.span(table, "hollow"));
        self.density_span = self.density.and_then(|_| seen.span(table, "density"));
        let Some(density) = self.density_span else { return };
        if let Some(mass) = seen.span(table, "mass") {
            let block = parser.block.keyword;
            parser.log.add(std::cmp::max_by_key(mass, density, |it| it.start()), || {
                Diagnostic::new(format!("`{block}` takes `mass` or `density`, not both"))
                    .help("keep one: the mass is the `density` times the volume of the shape")
            });
            self.density = None;
        }
    }

    /// An own shape replaces any kind of shape, and an own mass or density replaces both.
    pub fn inherit(&self, defaults: &Self) -> Self {
        let weighed = if self.mass.or(self.density).is_some() { self } else { defaults };
        Self {
            shape: self.shape.or(defaults.shape),
            hollow: self.hollow.or(defaults.hollow),
            mass: weighed.mass,
            density: weighed.density,
            ..*self
        }
    }

    /// Call this once all templates have been applied. An error in an inherited property is
    /// reported at `template_span`.
    pub fn check(&self, template_span: Option<Span>, cx: &mut LoweringContext) {
        let needs_volume = self.density.is_some() || self.hollow == Some(true);
        let is_invalid = match self.shape {
            Some(ColliderDraft::GameModel(id)) => !cx.shapes.game_models.contains_key(&id),
            shape => matches!(shape, Some(ColliderDraft::Invalid)),
        };
        if !needs_volume || is_invalid {
            return;
        }
        let desc = self.apply_to(ObjectDesc::default(), cx);
        let span = |own: Option<Span>| own.or(template_span).unwrap_or_default();
        cx.log.check(span(self.hollow_span), desc.check_hollow());
        cx.log.check(span(self.density_span), desc.check_density());
    }

    #[inline]
    pub fn apply_to(&self, desc: ObjectDesc, cx: &LoweringContext) -> ObjectDesc {
        let desc = set_given!(desc, self; mass, density, hollow);
        match self.shape {
            Some(ColliderDraft::Radius(radius)) => desc.radius(radius),
            Some(ColliderDraft::Pooled(index)) => {
                desc.shared_shape(cx.shapes.get(index, self.hollow == Some(true)))
            }
            Some(ColliderDraft::GameModel(id)) => {
                cx.shapes.game_models.get(&id).into_iter().fold(desc, ObjectDesc::game_model)
            }
            Some(ColliderDraft::Invalid) | None => desc,
        }
    }
}
