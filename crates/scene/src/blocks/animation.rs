//! The `animation` block and its nodes.

use crate::mistakes::{Note, did_you_mean, nearest};
use crate::syntax::values::{COORDINATE, ID, Id, TIME, Type, id_text};
use crate::syntax::{Parser, Property, Table};
use motile_timeline::{Easing, Node, Pose, Timeline};
use std::{sync::Arc, time::Duration};

#[derive(Default)]
pub struct Animation {
    pub id: Option<Id>,
    pub timeline: Timeline,
    /// The least x at the end of any node: counted from the start until a node goes `to` a
    /// position, and from 0 afterwards.
    least_x: [f32; 2],
    is_absolute: bool,
}

static ANIMATION: Table<Animation> = Table::<Animation>::new(&[
    Property::once("id", |parser, it| it.id = parser.value(&ID)),
    Property::many("move", |parser, it| it.change::<3>(parser, Node::move_to, Node::move_by)),
    Property::many("rotate", |parser, it| it.change::<3>(parser, Node::rotate_to, Node::rotate_by)),
    Property::many("transform", |parser, it| {
        it.change(
            parser,
            |to, time, easing| Node::transform_to(pose(to), time, easing),
            |by, time, easing| Node::transform_by(pose(by), time, easing),
        );
    }),
    Property::many("wait", |parser, it| {
        let node = parser.value(&TIME).map(Node::wait);
        it.push(parser, node);
    }),
    Property::many("event", |parser, it| {
        let node = parser.value(&EVENT_NAME).map(Node::event);
        it.push(parser, node);
    }),
]);

/// A `move`, `rotate` or `transform` of `N` numbers.
struct Change<const N: usize> {
    numbers: Option<[f64; N]>,
    time: Option<Duration>,
    easing: Option<Easing>,
}

impl<const N: usize> Change<N> {
    const TABLE: &Table<Self> = &Table::<Self>::new(&[
        Property::once("to", |parser, it| it.numbers = parser.list(&COORDINATE)),
        Property::once("by", |parser, it| it.numbers = parser.list(&COORDINATE)),
        Property::once("time", |parser, it| it.time = parser.value(&TIME)),
        Property::once("ease", |parser, it| it.easing = parser.value(&EASING)),
    ]);
}

const EASING: Type<Easing> = Type::new("an easing", |token| id_text(token.text)?.parse().ok())
    .with_help(|text| {
        // Style sheets and other tools write `easeOutCubic`.
        let text = text.trim_matches('"').trim_start_matches("ease").trim_start_matches(['_', '-']);
        let guess = nearest(text, Easing::ALL.iter().map(|easing| easing.name()));
        let examples = || "among them are `linear`, `in_quad`, `out_cubic`, `in_out_sine`".into();
        Some(guess.map_or_else(examples, did_you_mean))
    });

const EVENT_NAME: Type<Arc<str>> =
    Type::new(ID.name, |token| id_text(token.text).map(Arc::from)).with_help(ID.help);

type MakeNode<const N: usize> = fn([f32; N], Duration, Easing) -> Node;

impl Animation {
    pub fn read(parser: &mut Parser) -> Self {
        let mut animation = Self::default();
        let earlier_mistakes = parser.log.count();
        parser.blocks(&ANIMATION, &mut animation);
        if animation.timeline.is_empty() && parser.log.count() == earlier_mistakes {
            parser.log.add(parser.block.span, || {
                Note::new("this animation has no nodes")
                    .help("add a `move`, `rotate`, `transform`, `wait` or `event`")
            });
        }
        animation
    }

    fn change<const N: usize>(&mut self, parser: &mut Parser, to: MakeNode<N>, by: MakeNode<N>) {
        let table = Change::<N>::TABLE;
        let mut change = Change { numbers: None, time: None, easing: None };
        let given = parser.blocks(table, &mut change);
        let keyword = parser.block.keyword;
        let make = match (given.span(table, "to"), given.span(table, "by")) {
            (Some(_), None) => {
                self.is_absolute |= keyword != "rotate";
                to
            }
            (None, Some(_)) => by,
            (None, None) => {
                let note = || Note::new(format!("`{keyword}` needs `to` or `by`"));
                return parser.log.add(parser.block.span, note);
            }
            (Some(to), Some(by)) => {
                let second = std::cmp::max_by_key(to, by, |span| span.range().start);
                let note = || Note::new(format!("`{keyword}` takes `to` or `by`, not both"));
                return parser.log.add(second, note);
            }
        };
        let (time, easing) = (change.time.unwrap_or_default(), change.easing.unwrap_or_default());
        let node = change.numbers.map(|numbers| make(numbers.map(|it| it as f32), time, easing));
        self.push(parser, node);
        let least_x = &mut self.least_x[usize::from(self.is_absolute)];
        *least_x = least_x.min(self.timeline.sample(Pose::default(), Duration::MAX).position.x);
    }

    /// Whether any node takes a muscle of this length below 0.
    pub fn overshortens(&self, length: f64) -> bool {
        length as f32 + self.least_x[0] < 0.0 || self.least_x[1] < 0.0
    }

    fn push(&mut self, parser: &mut Parser, node: Option<Node>) {
        let is_full = |timeline: &Timeline| timeline.duration() == Duration::from_nanos(u64::MAX);
        let was_full = is_full(&self.timeline);
        if let Some(Err(error)) = node.map(|node| self.timeline.push(node)) {
            let note =
                || Note::new("this node takes the animation too far").help(error.to_string());
            parser.log.add(parser.block.span, note);
        } else if is_full(&self.timeline) && !was_full {
            let note = || Note::new("this node makes the animation longer than 584 years");
            parser.log.add(parser.block.span, note);
        }
    }
}

fn pose([x, y, z, rx, ry, rz]: [f32; 6]) -> Pose {
    Pose::new([x, y, z], [rx, ry, rz])
}
