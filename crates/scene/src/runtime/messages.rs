//! The errors and warnings of a stage. They reword those of the physics with the scene's ids and
//! keywords.

use crate::escape::quoted;
use crate::model::{Object, Plane, Scene};
use motile_physics::{Cause, Error, Event, EventKind, ObjectId, Part};
use std::{fmt, time::Duration};

const SOFT_CONTACT_ADVICE: &str = "raise their `k`, or remove it to get a hard contact";

/// Keeps the warning about a conflict to one sentence.
const MAX_NAMED_PARTS: usize = 8;

/// Why a [`Stage`](crate::Stage) cannot continue, or refused a call. It displays as a sentence that
/// names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at {} s {reason}", time.as_secs_f64())]
pub struct RunError {
    time: Duration,
    reason: String,
}

impl RunError {
    /// The last time that the stage reached.
    pub fn time(&self) -> Duration {
        self.time
    }

    pub(super) fn no_object(index: usize, time: Duration, scene: &Scene) -> Self {
        let count = scene.objects.len();
        Self { time, reason: format!("there is no object at index {index}: the scene has {count}") }
    }

    pub(super) fn has_parts(index: usize, time: Duration, scene: &Scene) -> Self {
        let id = quoted(scene.objects[index].id());
        Self {
            time,
            reason: format!("object {id} has parts attached, and cannot be moved by hand"),
        }
    }

    pub(super) fn from_physics(error: &Error, time: Duration, scene: &Scene) -> Self {
        let reason = match *error {
            Error::NoSaneStep { cause, part, needed, .. } => format!(
                "the {cause} of {} needs steps of {needed:.1e} s, too short to follow; {}",
                describe(part, scene),
                remedy(cause),
            ),
            Error::Overflow { object, .. } => {
                format!("the motion of {} overflows", describe(Part::Object(object), scene))
            }
            Error::InvalidValue { part, property, expected, value, .. } => {
                format!(
                    "the {property} of {} must be {expected}, not {value:?}",
                    describe(part, scene)
                )
            }
            Error::Conflict { part, first, second, .. } => {
                format!("{} cannot be both {first} and {second}", describe(part, scene))
            }
            _ => error.to_string(),
        };
        Self { time, reason }
    }
}

/// A warning about a run, for the user. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    time: Duration,
    kind: NoticeKind,
    text: String,
}

/// The kinds of [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// Steps are shorter than the scene's `dt`. The results are still correct.
    StepShortened,
    /// The spring contact of two spheres was too soft, and they passed through each other.
    TooSoft,
    /// A spring contact was too soft, and a sphere has sunk completely into a plane.
    Sunk,
    /// A free object starts deep in a plane. It was moved out, or a spring contact throws it out.
    StartsInPlane,
    /// The file is not valid UTF-8 or UTF-16, so an id or a name may have the wrong letters.
    GuessedEncoding,
    /// Two shapes start with an overlap of over a tenth of the smaller one. They were moved apart,
    /// or a spring contact pushes them apart.
    StartsOverlapping,
    /// An entry of an editor's file is not in the map, or the map has nothing in the region.
    LeftOutOfMap,
    /// Some joints, rods or strings contradict one another, and so give way.
    CannotHold,
}

impl Notice {
    /// The time at which it first applied.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The kind of warning.
    pub fn kind(&self) -> NoticeKind {
        self.kind
    }

    pub(super) fn guessed_encoding(scene: &Scene) -> Option<Self> {
        let text = scene.file_encoding.warning()?;
        Some(Self { time: Duration::ZERO, kind: NoticeKind::GuessedEncoding, text })
    }

    pub(super) fn left_out_of_map(scene: &Scene) -> Option<Self> {
        let map = scene.map.as_ref()?;
        let is_empty = map.buildings.is_empty() && map.radius > 0.0;
        let nothing = || "the map has nothing here; check its `around` and `radius`".into();
        let text = map.source.warning.clone().or_else(|| is_empty.then(nothing))?;
        Some(Self { time: Duration::ZERO, kind: NoticeKind::LeftOutOfMap, text })
    }

    /// The warning for a sphere whose centre is in a plane, if their contact is a spring.
    pub(super) fn starts_in_plane(scene: &Scene) -> Option<Self> {
        let mut spheres =
            scene.objects.iter().filter(|it| it.radius > 0.0 && it.is_free() && it.is_solid());
        let (id, plane) = spheres.find_map(|sphere| {
            let contains = |plane: &Plane| {
                (sphere.position - plane.position).dot(plane.up) <= 0.0
                    && is_spring_on(sphere, plane, scene)
            };
            Some((quoted(sphere.id()), scene.planes.iter().position(contains)? + 1))
        })?;
        let text = format!(
            "object {id} has its centre in plane `#{plane}`, which throws it out; \
             it rests one `radius` above"
        );
        Some(Self { time: Duration::ZERO, kind: NoticeKind::StartsInPlane, text })
    }

    /// The warnings among the events of one advance. Only the first conflict is worded.
    pub(super) fn from_physics(events: &[Event], scene: &Scene) -> impl Iterator<Item = Self> {
        let mut has_conflict = false;
        events.iter().enumerate().filter_map(move |(index, event)| match event.kind {
            EventKind::CannotHold(_) if !std::mem::replace(&mut has_conflict, true) => {
                Some(Self::cannot_hold(&events[index..], scene))
            }
            _ => Self::from_event(event, scene),
        })
    }

    /// The physics names the parts of one conflict in events that have the same time.
    fn cannot_hold(events: &[Event], scene: &Scene) -> Self {
        let time = events[0].time;
        let simultaneous = events.iter().take_while(|event| event.time == time);
        let parts = simultaneous.filter_map(|event| match event.kind {
            EventKind::CannotHold(part) => Some(part),
            _ => None,
        });
        let mut parts = Vec::from_iter(parts.take(MAX_NAMED_PARTS));
        parts.sort_by_key(|part| match part {
            Part::Joint(id) => (0, id.index()),
            Part::Connection(id) => (1, id.index()),
            _ => (2, 0),
        });
        let text = match &Vec::from_iter(parts.into_iter().map(|it| describe(it, scene)))[..] {
            [only] => format!("{only} cannot hold, and gives way"),
            [others @ .., last] => {
                format!("{} and {last} cannot all hold, and give way", others.join(", "))
            }
            [] => unreachable!("the first event names a part"),
        };
        let advice = "check each `length`, `axis` and `limit`, or give a `motor` a `strength`";
        Self { time, kind: NoticeKind::CannotHold, text: format!("{text}; {advice}") }
    }

    fn from_event(event: &Event, scene: &Scene) -> Option<Self> {
        let (kind, text) = match event.kind {
            EventKind::StepShortened { step, cause, part, .. } => {
                let (part, step) = (describe(part, scene), step.as_secs_f64());
                let text = format!("the {cause} of {part} needs steps of {step:.1e} s");
                (NoticeKind::StepShortened, text + ", so steps shorter than `dt` are taken")
            }
            EventKind::TooSoft(a, b) => {
                let pair = describe(Part::Pair(a, b), scene);
                let text = "are too soft to stop each other and pass through";
                let advice = match [a, b]
                    .iter()
                    .all(|id| scene.objects.get(id.index()).is_some_and(can_break))
                {
                    true => "raise their `k`",
                    false => SOFT_CONTACT_ADVICE,
                };
                (NoticeKind::TooSoft, format!("{pair} {text}; {advice}"))
            }
            EventKind::Sunk(object, plane) => {
                let part = describe(Part::OnPlane(object, plane), scene);
                (NoticeKind::Sunk, format!("{part} has sunk out of sight; {SOFT_CONTACT_ADVICE}"))
            }
            EventKind::StartsOverlapping(part @ Part::Pair(a, b))
                if is_map(a, scene) || is_map(b, scene) =>
            {
                let text = format!("{} overlap; check its `position`", describe(part, scene));
                (NoticeKind::StartsOverlapping, text)
            }
            EventKind::StartsOverlapping(part @ Part::Pair(a, b)) => {
                let [a, b] = [a, b].map(|id| &scene.objects[id.index()]);
                let outcome = match is_spring_between(a, b, scene) {
                    true => "their spring contact pushes them apart",
                    false => "they were moved apart",
                };
                let text = format!("{} overlap, so {outcome}", describe(part, scene));
                (NoticeKind::StartsOverlapping, text + "; check their `position` and size")
            }
            EventKind::StartsOverlapping(Part::OnPlane(id, plane)) => {
                let object = &scene.objects[id.index()];
                let outcome = match is_spring_on(object, &scene.planes[plane.index()], scene) {
                    true => "their spring contact pushes it out",
                    false => "it was moved out",
                };
                let [object, plane] =
                    [Part::Object(id), Part::Plane(plane)].map(|it| describe(it, scene));
                let text = format!("{object} is in {plane}, so {outcome}; check its `position`");
                (NoticeKind::StartsInPlane, text)
            }
            _ => return None,
        };
        Some(Self { time: event.time, kind, text })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            NoticeKind::GuessedEncoding | NoticeKind::LeftOutOfMap => {
                formatter.write_str(&self.text)
            }
            _ => write!(formatter, "at {} s {}", self.time.as_secs_f64(), self.text),
        }
    }
}

/// The physics makes a contact a spring if a side has a stiffness, or both have a tolerance.
fn is_spring_between(a: &Object, b: &Object, scene: &Scene) -> bool {
    has_stiffness(a, scene) || has_stiffness(b, scene) || (can_break(a) && can_break(b))
}

fn is_spring_on(object: &Object, plane: &Plane, scene: &Scene) -> bool {
    has_stiffness(object, scene) || plane.contact.stiffness.is_some()
}

fn can_break(object: &Object) -> bool {
    object.properties.physical.tolerance.is_some_and(|force| force.get().is_finite())
}

fn has_stiffness(object: &Object, scene: &Scene) -> bool {
    object.properties.physical.contact.stiffness.or(scene.settings.contact.stiffness).is_some()
}

/// The world has the map's buildings after the scene's objects.
fn is_map(id: ObjectId, scene: &Scene) -> bool {
    id.index() >= scene.objects.len()
}

fn describe(part: Part, scene: &Scene) -> String {
    let object = |id: ObjectId| quoted(scene.objects[id.index()].id());
    match part {
        Part::Object(id) if is_map(id, scene) => "the map".into(),
        Part::Pair(id, map) | Part::Pair(map, id) if is_map(map, scene) => {
            format!("{} and the map", describe(Part::Object(id), scene))
        }
        Part::Object(id) => format!("object {}", object(id)),
        Part::Connection(id) => {
            format!("connection {}", quoted(scene.connections[id.index()].id()))
        }
        Part::Joint(id) => format!("joint {}", quoted(scene.joints[id.index()].id())),
        Part::Plane(id) => format!("plane `#{}`", id.index() + 1),
        Part::Pair(a, b) => format!("objects {} and {}", object(a), object(b)),
        Part::OnPlane(id, plane) => {
            format!("object {} on {}", object(id), describe(Part::Plane(plane), scene))
        }
        _ => "the scene".into(),
    }
}

fn remedy(cause: Cause) -> &'static str {
    match cause {
        Cause::Stiffness => "lower `k` or raise `mass`",
        Cause::Damping => "lower `damp` or raise `mass`",
        Cause::Air => "lower `air` or raise `mass`",
        Cause::Gravity => "keep them apart or give them a `radius`",
        Cause::Drive => "lower its `speed` or lengthen its animation",
        Cause::Joint => "lower the speeds, or make the lightest or shortest link heavier or longer",
        Cause::Contact => "make the smallest shape larger, or lower the speeds and forces",
        _ => "lower the speed or make the shapes larger",
    }
}
