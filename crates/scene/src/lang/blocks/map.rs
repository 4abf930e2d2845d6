//! The `map` block.

use crate::lang::diagnostics::Diagnostic;
use crate::lang::lexer::Span;
use crate::lang::parser::values::{COORDINATE, ID, IdToken, LENGTH, ValueType};
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use glam::DVec3;

/// Each takes time to read, however short the scene is.
const MAX_LISTS: usize = 64;

const FILE_NAME: ValueType<IdToken> = ValueType::new("a file's name in double quotes", ID.read);

#[derive(Default)]
pub struct MapDraft {
    /// Of the keyword `map`.
    pub span: Span,
    pub file: Option<IdToken>,
    pub around: Option<DVec3>,
    pub radius: Option<f64>,
    pub lists: Vec<IdToken>,
    /// An error has been reported, so the files may not be the intended ones.
    pub is_invalid: bool,
}

static MAP: KeywordTable<MapDraft> = KeywordTable::<MapDraft>::new(&[
    Keyword::once("file", |parser, it| it.file = parser.value(&FILE_NAME)),
    Keyword::once("around", |parser, it| it.around = parser.vector(&COORDINATE)),
    Keyword::once("radius", |parser, it| it.radius = parser.value(&LENGTH)),
    Keyword::many("objects", |parser, it| it.lists.extend(parser.value(&FILE_NAME))),
]);

impl MapDraft {
    pub fn read(parser: &mut Parser) -> Self {
        let (span, errors) = (parser.block.span, parser.log.count());
        let mut draft = Self { span, ..Self::default() };
        parser.blocks(&MAP, &mut draft);
        if let Some(extra) = draft.lists.get(MAX_LISTS) {
            let message = || format!("a `map` has at most {MAX_LISTS} files of `objects`");
            parser.log.add(extra.span, || Diagnostic::new(message()));
        }
        Self { is_invalid: parser.log.count() > errors, ..draft }
    }
}
