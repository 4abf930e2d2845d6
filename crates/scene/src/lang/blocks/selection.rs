//! A generator's `pin` and `part` blocks, which select some of its objects.

use super::ObjectDraft;
use crate::lang::diagnostics::{DiagnosticLog, closest_match, did_you_mean};
use crate::lang::lexer::Span;
use crate::lang::parser::values::{ID, ValueType};
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use crate::model::{CellRanges, Grid, builder::Pick, padded};

/// A pick for each of the three axes, and where it is written.
#[derive(Clone, Copy)]
pub struct SelectionDraft([(Pick, Span); 3]);

const PICK: ValueType<(Pick, Span)> =
    ValueType::new("a whole number from 1 up, `last` or `all`", |token| {
        let pick = match token.text {
            text if text.eq_ignore_ascii_case("all") => Pick::All,
            text if text.eq_ignore_ascii_case("last") => Pick::Last,
            text => Pick::Index(text.parse::<usize>().ok()?.checked_sub(1)?),
        };
        Some((pick, token.span))
    })
    .with_help(|text| closest_match(text, ["all", "last"]).map(did_you_mean));

impl SelectionDraft {
    pub fn read<const AXES: usize>(parser: &mut Parser) -> Option<Self> {
        let picks = parser.list::<_, AXES>(&PICK)?;
        Some(Self(padded(picks, (Pick::All, Span::default()))))
    }

    /// The selected cells. A pick that is out of range is reported, and selects nothing.
    pub fn cells(&self, grid: Grid, log: &mut DiagnosticLog) -> CellRanges {
        std::array::from_fn(|axis| {
            let (pick, span) = self.0[axis];
            log.check(span, pick.range(grid.counts[axis])).unwrap_or_default()
        })
    }
}

/// A `part` block: some objects that get a template of their own.
#[derive(Default)]
pub struct PartDraft {
    pub selection: Option<SelectionDraft>,
    /// Only its `template` is written in the block.
    pub objects: ObjectDraft,
}

/// Holds a table for each number of axes, because a `static` cannot be generic.
struct PartKeywords<const AXES: usize>;

impl<const AXES: usize> PartKeywords<AXES> {
    const TABLE: &'static KeywordTable<PartDraft> = &KeywordTable::<PartDraft>::new(&[
        Keyword::once("at", |parser, it| it.selection = SelectionDraft::read::<AXES>(parser)),
        Keyword::once("template", |parser, it| it.objects.template = parser.value(&ID)),
    ]);
}

impl PartDraft {
    pub fn read<const AXES: usize>(parser: &mut Parser) -> Self {
        let (mut part, table) = (Self::default(), PartKeywords::<AXES>::TABLE);
        let seen = parser.blocks(table, &mut part);
        parser.require(table, &seen, &["at", "template"]);
        part
    }
}
