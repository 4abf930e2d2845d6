//! A builder's `pin` and `part`, which pick some of its objects.

use super::grid::{Grid, padded};
use crate::blocks::object;
use crate::mistakes::{Log, Note, did_you_mean, nearest};
use crate::syntax::values::{ID, Type};
use crate::syntax::{Parser, Property, Span, Table};
use std::ops::Range;

/// A box of a builder's objects.
#[derive(Clone, Copy)]
pub struct Selection([Pick; 3]);

/// Places along one axis.
#[derive(Clone, Copy, Default)]
struct Pick {
    places: Places,
    span: Span,
}

#[derive(Clone, Copy, Default)]
enum Places {
    #[default]
    All,
    Last,
    /// Counted from 1.
    One(usize),
}

const PICK: Type<Pick> = Type::new("a whole number from 1 up, `last` or `all`", |token| {
    let places = match token.text {
        text if text.eq_ignore_ascii_case("all") => Places::All,
        text if text.eq_ignore_ascii_case("last") => Places::Last,
        text => Places::One(text.parse().ok().filter(|&place| place > 0)?),
    };
    Some(Pick { places, span: token.span })
})
.with_help(|text| nearest(text, ["all", "last"]).map(did_you_mean));

impl Selection {
    pub fn read<const N: usize>(parser: &mut Parser) -> Option<Self> {
        parser.list::<_, N>(&PICK).map(|picks| Self(padded(picks, Pick::default())))
    }

    /// The cells along each axis. Reports a place that the grid lacks, and gives none for it.
    pub fn ranges(&self, grid: Grid, log: &mut Log) -> [Range<usize>; 3] {
        std::array::from_fn(|axis| {
            let (Pick { places, span }, count) = (self.0[axis], grid.counts[axis]);
            match places {
                Places::All => 0..count,
                Places::Last => count - 1..count,
                Places::One(place) if place <= count => place - 1..place,
                Places::One(place) => {
                    let text = || format!("there is no place {place}: the `count` here is {count}");
                    log.add(span, || Note::new(text()));
                    0..0
                }
            }
        })
    }
}

/// Objects that are given a template of their own.
#[derive(Default)]
pub struct Part {
    pub selection: Option<Selection>,
    pub draft: object::Draft,
}

struct Axes<const N: usize>;

impl<const N: usize> Axes<N> {
    const PART: &'static Table<Part> = &Table::<Part>::new(&[
        Property::once("at", |parser, it| it.selection = Selection::read::<N>(parser)),
        Property::once("template", |parser, it| it.draft.template = parser.value(&ID)),
    ]);
}

impl Part {
    pub fn read<const N: usize>(parser: &mut Parser) -> Self {
        let mut part = Self::default();
        let given = parser.blocks(Axes::<N>::PART, &mut part);
        parser.require(Axes::<N>::PART, &given, &["at", "template"]);
        part
    }
}
