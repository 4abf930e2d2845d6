//! The events of a stage, converted from those of its timelines and its physics.

use crate::model::{Object, Scene};
use motile_physics as physics;
use motile_timeline as timeline;
use std::{borrow::Cow, iter, sync::Arc, time::Duration};

/// Something that happened on a [`Stage`](crate::Stage).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The exact time at which it happened, which does not depend on the frame rate.
    pub time: Duration,
    /// The id of the object, the connection or the joint that it happened to.
    pub id: &'a str,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An object's timeline crossed an `event` node of this name.
    Named(Arc<str>),
    /// An object's timeline is between two passes, and has completed this many.
    Loop(u64),
    /// An object's timeline completed its last pass.
    Finish,
    /// The connection at this index of [`Scene::connections`] exceeded its tolerance, and is
    /// permanently broken.
    Break(usize),
    /// A contact exceeded its tolerance. The two objects pass through each other until they no
    /// longer overlap.
    #[non_exhaustive]
    ContactBreak {
        /// One of the objects, as an index into [`Scene::objects`].
        object: usize,
        /// The other object, as an index into [`Scene::objects`].
        partner: usize,
        /// The other object's id.
        partner_id: Arc<str>,
    },
    /// A contact began. These are reported only after [`report_hits`](crate::Stage::report_hits).
    #[non_exhaustive]
    Hit {
        /// The object, as an index into [`Scene::objects`]. Of two objects, it is the lower index.
        object: usize,
        /// What it hit.
        partner: Partner,
        /// The speed of approach, in m/s.
        speed: f64,
    },
    /// The joint at this index of [`Scene::joints`] exceeded its tolerance, and is permanently
    /// broken.
    JointBreak(usize),
}

// Only this crate can match the enum exhaustively, so a new kind cannot be left out of these.
impl EventKind {
    /// The kind's name, as in the events file of the `motile` command: `event`, `loop`, `finish`,
    /// `break`, `contact_break` or `hit`.
    ///
    /// With [`detail`](Self::detail), it lets a log show every kind, including future ones.
    ///
    /// ```
    /// use motile_scene::EventKind;
    ///
    /// let kind = EventKind::Loop(3);
    /// assert_eq!(format!("{} {}", kind.name(), kind.detail()), "loop 3");
    /// ```
    pub fn name(&self) -> &'static str {
        match self {
            Self::Named(_) => "event",
            Self::Loop(_) => "loop",
            Self::Finish => "finish",
            Self::Break(_) | Self::JointBreak(_) => "break",
            Self::ContactBreak { .. } => "contact_break",
            Self::Hit { .. } => "hit",
        }
    }

    /// The kind's data as text, as in the events file of the `motile` command.
    ///
    /// This is the name of a [`Named`](Self::Named) event, the completed passes of a
    /// [`Loop`](Self::Loop), the partner's id of a [`ContactBreak`](Self::ContactBreak), or the
    /// speed of a [`Hit`](Self::Hit). It is empty for the other kinds.
    pub fn detail(&self) -> Cow<'_, str> {
        match self {
            Self::Named(text) | Self::ContactBreak { partner_id: text, .. } => Cow::Borrowed(text),
            Self::Loop(passes) => passes.to_string().into(),
            Self::Finish | Self::Break(_) | Self::JointBreak(_) => "".into(),
            Self::Hit { speed, .. } => speed.to_string().into(),
        }
    }
}

/// What an object [hit](EventKind::Hit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Partner {
    /// The object at this index of [`Scene::objects`].
    Object(usize),
    /// The plane at this index of [`Scene::planes`].
    Plane(usize),
    /// A building of [`Scene::map`].
    Map,
}

impl<'a> Event<'a> {
    pub(super) fn from_timeline(object: &'a Object, event: timeline::Event) -> Option<Self> {
        let kind = match event.kind {
            timeline::EventKind::Named(name) => EventKind::Named(name),
            timeline::EventKind::Loop(passes) => EventKind::Loop(passes),
            timeline::EventKind::Finish => EventKind::Finish,
            _ => return None,
        };
        Some(Self { time: event.time, id: object.id(), kind })
    }

    pub(super) fn from_physics(event: &physics::Event, scene: &'a Scene) -> Option<Self> {
        let (id, kind) = match event.kind {
            physics::EventKind::Break(id) => {
                (scene.connections[id.index()].id(), EventKind::Break(id.index()))
            }
            physics::EventKind::JointBreak(id) => {
                (scene.joints[id.index()].id(), EventKind::JointBreak(id.index()))
            }
            physics::EventKind::Hit { object, partner, speed, .. } => {
                let partner = match partner {
                    physics::Part::Object(id) if id.index() >= scene.objects.len() => Partner::Map,
                    physics::Part::Object(id) => Partner::Object(id.index()),
                    physics::Part::Plane(id) => Partner::Plane(id.index()),
                    _ => return None,
                };
                let object = object.index();
                (scene.objects[object].id(), EventKind::Hit { object, partner, speed })
            }
            physics::EventKind::ContactBreak(a, b) => {
                let (object, partner) = (a.index(), b.index());
                let partner_id = scene.objects[partner].id().into();
                (
                    scene.objects[object].id(),
                    EventKind::ContactBreak { object, partner, partner_id },
                )
            }
            _ => return None,
        };
        Some(Self { time: event.time, id, kind })
    }
}

/// Merges two sequences that are each sorted by time.
///
/// At equal times, timeline events come first. A break at the very start of a step is known only
/// once that step has been taken, so any other order would depend on the frame times.
pub(super) fn merge<'a>(
    timeline: impl Iterator<Item = Event<'a>>,
    physics: impl Iterator<Item = Event<'a>>,
) -> impl Iterator<Item = Event<'a>> {
    let (mut timeline, mut physics) = (timeline.peekable(), physics.peekable());
    iter::from_fn(move || {
        let is_first = |event: &Event| physics.peek().is_none_or(|next| event.time <= next.time);
        timeline.next_if(is_first).or_else(|| physics.next())
    })
}
