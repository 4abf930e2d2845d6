//! The `animation` block: a list of nodes, and of other animations.

mod nodes;
mod timing;

use super::ids::Ids;
use super::limits::Room;
use crate::mistakes::{Log, Note, quoted};
use crate::syntax::values::{ID, Id, TIME, Type, boolean, id_text};
use crate::syntax::{Parser, Property, Span, Table};
use motile_timeline::{Node, Pose, Timeline};
use std::{sync::Arc, time::Duration};

/// As deep as a timeline nests.
const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Animation {
    pub id: Option<Id>,
    pub timeline: Timeline,
    /// What comes from the first `append` on, which must wait until every id is known.
    waiting: Vec<Step>,
    is_being_finished: bool,
    /// A `together` that the next node has yet to take.
    lag: Option<(Duration, Span)>,
    /// The least x at the end of any node: counted from the start until a node goes `to` a
    /// position, and from 0 afterwards.
    least_x: [f32; 2],
    is_absolute: bool,
}

struct Step {
    span: Span,
    lag: Option<Duration>,
    content: Content,
}

enum Content {
    /// With whether it goes `to` a position.
    Node(Node, bool),
    Other(Id),
}

static ANIMATION: Table<Animation> = Table::<Animation>::new(&[
    Property::once("id", |parser, it| it.id = parser.value(&ID)),
    Property::many("move", |parser, it| it.add(parser, nodes::read_move)),
    Property::many("rotate", |parser, it| it.add(parser, nodes::read_rotate)),
    Property::many("transform", |parser, it| it.add(parser, nodes::read_transform)),
    Property::many("hinge", |parser, it| it.add(parser, |it| nodes::read_turn(it, Node::hinge))),
    Property::many("orbit", |parser, it| it.add(parser, |it| nodes::read_turn(it, Node::orbit))),
    Property::many("path", |parser, it| it.add(parser, nodes::read_path)),
    Property::many("look", |parser, it| it.add(parser, nodes::read_look)),
    Property::many("retarget", |parser, it| it.add(parser, nodes::read_retarget)),
    Property::many("wait", |parser, it| {
        it.add(parser, |it| plain(it.value(&TIME).map(Node::wait)))
    }),
    Property::many("event", |parser, it| {
        it.add(parser, |it| plain(it.value(&NAME).map(Node::event)))
    }),
    Property::many("label", |parser, it| {
        it.add(parser, |it| plain(it.value(&NAME).map(Node::label)))
    }),
    Property::many("append", |parser, it| it.add(parser, |it| it.value(&ID).map(Content::Other))),
    Property::many("together", |parser, it| {
        it.check_no_lag(&mut parser.log);
        it.lag = parser.value(&LAG).map(|lag| (lag, parser.block.span));
    }),
]);

const NAME: Type<Arc<str>> =
    Type::new(ID.name, |token| id_text(token.text).map(Arc::from)).with_help(ID.help);

const LAG: Type<Duration> = Type::new("`true` or a time", |token| {
    (TIME.read)(token).or_else(|| boolean(token.text)?.then_some(Duration::ZERO))
})
.with_help(TIME.help);

fn plain(node: Option<Node>) -> Option<Content> {
    node.map(|node| Content::Node(node, false))
}

impl Animation {
    pub fn read(parser: &mut Parser) -> Self {
        let mut animation = Self::default();
        let earlier_mistakes = parser.log.count();
        parser.blocks(&ANIMATION, &mut animation);
        animation.check_no_lag(&mut parser.log);
        let is_empty = animation.timeline.is_empty() && animation.waiting.is_empty();
        if is_empty && parser.log.count() == earlier_mistakes {
            parser.log.add(parser.block.span, || {
                Note::new("this animation has no nodes")
                    .help("add a `move`, `rotate`, `transform`, `wait` or `event`")
            });
        }
        animation
    }

    /// Whether any node takes a muscle of this length below 0.
    pub fn overshortens(&self, length: f64) -> bool {
        length as f32 + self.least_x[0] < 0.0 || self.least_x[1] < 0.0
    }

    fn check_no_lag(&mut self, log: &mut Log) {
        if let Some((_, span)) = self.lag.take() {
            log.add(span, || {
                Note::new("`together` goes just before the node that is to start early")
            });
        }
    }

    fn add(&mut self, parser: &mut Parser, read: fn(&mut Parser) -> Option<Content>) {
        let (span, lag) = (parser.block.span, self.lag.take().map(|(lag, _)| lag));
        match read(parser) {
            Some(Content::Node(node, is_absolute)) if self.waiting.is_empty() => {
                self.push(node, is_absolute, (span, lag), &mut parser.log);
            }
            Some(content) => self.waiting.push(Step { span, lag, content }),
            None => {}
        }
    }

    fn push(
        &mut self,
        node: Node,
        is_absolute: bool,
        (span, lag): (Span, Option<Duration>),
        log: &mut Log,
    ) {
        let is_full = |timeline: &Timeline| timeline.duration() == Duration::from_nanos(u64::MAX);
        let was_full = is_full(&self.timeline);
        if let Err(error) = self.timeline.push(lag.into_iter().fold(node, Node::with_previous)) {
            log.add(span, || {
                Note::new("this node takes the animation too far").help(error.to_string())
            });
        } else if is_full(&self.timeline) && !was_full {
            log.add(span, || Note::new("this node makes the animation longer than 584 years"));
        }
        self.is_absolute |= is_absolute;
        self.note_x(self.is_absolute, self.last_x());
    }

    fn last_x(&self) -> f32 {
        self.timeline.sample(Pose::default(), Duration::MAX).position.x
    }

    fn note_x(&mut self, is_absolute: bool, x: f32) {
        let least = &mut self.least_x[usize::from(is_absolute)];
        *least = least.min(x);
    }
}

/// Puts each animation that another names into that one.
pub struct Nesting<'a> {
    pub animations: &'a mut [Animation],
    pub ids: &'a Ids<'a>,
    pub source: &'a str,
    pub room: &'a mut Room,
    pub log: &'a mut Log,
}

impl Nesting<'_> {
    pub fn finish_all(mut self) {
        (0..self.animations.len()).for_each(|index| self.finish(index, 0));
    }

    fn finish(&mut self, index: usize, depth: usize) {
        self.animations[index].is_being_finished = true;
        for Step { span, lag, content } in std::mem::take(&mut self.animations[index].waiting) {
            let (node, is_absolute) = match content {
                Content::Node(node, is_absolute) => (node, is_absolute),
                Content::Other(id) => {
                    let Some(inner) = self.inner(id, depth) else { continue };
                    let Animation { ref timeline, least_x, is_absolute, .. } =
                        self.animations[inner];
                    let (node, outer) = (Node::nest(timeline.clone()), &mut self.animations[index]);
                    outer.note_x(outer.is_absolute, outer.last_x() + least_x[0]);
                    outer.note_x(true, least_x[1]);
                    (node, is_absolute)
                }
            };
            self.animations[index].push(node, is_absolute, (span, lag), self.log);
        }
        self.animations[index].is_being_finished = false;
    }

    /// The index of the finished animation that an `append` names, unless a mistake is in the way.
    fn inner(&mut self, id: Id, depth: usize) -> Option<usize> {
        let inner = self.ids.find(id, self.log)?;
        if self.animations[inner].is_being_finished {
            let name = || quoted(&id.text(self.source));
            self.log.add(id.0, || {
                Note::new(format!("the animations form a cycle: {} leads back to itself", name()))
            });
            return None;
        }
        if depth == DEEPEST {
            self.log.add(id.0, || Note::new(format!("animations nest at most {DEEPEST} deep")));
            return None;
        }
        self.finish(inner, depth + 1);
        let timeline = &self.animations[inner].timeline;
        (!timeline.is_empty() && self.room.take(timeline.bytes(), id.0, self.log)).then_some(inner)
    }
}
