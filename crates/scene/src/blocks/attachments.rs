//! `attach` and `upright`, which make an object a part of a group, and `trail` and `gap`, which make
//! it a follower.

use super::{ids::Ids, room::Room};
use crate::Object;
use crate::mistakes::{Log, Note, quoted};
use crate::scene::{Attachment, Joint, Traits};
use crate::syntax::values::Id;
use crate::syntax::{Given, Span, Table};
use glam::DVec3;
use hashbrown::HashSet;
use motile_timeline::Timeline;
use serde::{Deserialize, Serialize};

const DEEPEST: usize = Timeline::MAX_DEPTH;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Attach {
    pub reference: Option<Id>,
    /// Whether `reference` names a leader.
    pub is_trail: bool,
    pub pivot: Option<DVec3>,
    pub gap: Option<f64>,
    /// The index of what `reference` names.
    group: Option<u32>,
    places: Places,
}

/// Where the block itself says things. A template's places are not inherited.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Places {
    /// Each means nothing unless a template supplies its `attach` or its `trail`.
    stranded_upright: Option<Span>,
    stranded_gap: Option<Span>,
    /// The later of `attach` and `trail`, if it has both.
    clash: Option<Span>,
}

/// Each `attach` and `trail` of the file, with the index of what it names, and whether that leads.
#[derive(Default)]
pub struct Groups(Vec<(Span, usize, bool)>);

impl Attach {
    pub fn note_places<T>(&mut self, table: &Table<T>, given: &Given) {
        let span = |keyword| given.span(table, keyword);
        let (attach, trail) = (span("attach"), span("trail"));
        self.places = Places {
            stranded_upright: span("upright").filter(|_| attach.is_none()),
            stranded_gap: span("gap").filter(|_| trail.is_none()),
            clash: attach
                .zip(trail)
                .map(|(a, b)| std::cmp::max_by_key(a, b, |it| it.range().start)),
        };
    }

    /// Comes before templates are applied, and before builders make their parts.
    pub fn find_group(&mut self, objects: &Ids, groups: &mut Groups, log: &mut Log) {
        let find = |id: Id| Some((id.0, objects.find_as("`object` block", id, log)?));
        let found = self.reference.and_then(find);
        self.group = found.map(|(_, index)| index as u32);
        groups.0.extend(found.map(|(span, index)| (span, index, self.is_trail)));
        if let Some(span) = self.places.clash {
            log.add(span, || {
                Note::new("an object cannot have both `attach` and `trail`")
                    .help("attach its leader, and the group carries both")
            });
        }
    }

    /// For a block whose templates have all been applied, and which may play an animation.
    pub fn check(&self, play: Option<Id>, log: &mut Log) {
        let leader = self.reference.filter(|_| self.is_trail);
        let group = self.reference.filter(|_| !self.is_trail);
        if let Some(span) = self.places.stranded_upright.filter(|_| group.is_none()) {
            log.add(span, || Note::new("`upright` needs an `attach` beside it"));
        }
        if let Some(span) = self.places.stranded_gap.filter(|_| leader.is_none()) {
            log.add(span, || Note::new("`gap` needs a `trail` beside it"));
        }
        if let Some(leader) = leader.filter(|_| play.is_some()) {
            log.add(leader.0, || {
                Note::new("an object that trails another cannot `play` an animation")
                    .help("its leader's way gives its whole pose; attach a part to it that plays")
            });
        }
    }

    pub fn over(&self, defaults: &Self) -> Self {
        Self {
            reference: self.reference.or(defaults.reference),
            is_trail: if self.reference.is_some() { self.is_trail } else { defaults.is_trail },
            pivot: self.pivot.or(defaults.pivot),
            gap: self.gap.or(defaults.gap),
            group: self.group.or(defaults.group),
            places: self.places,
        }
    }

    /// Without its places in the file.
    pub fn likeness(&self) -> Self {
        Self { reference: None, places: Places::default(), ..*self }
    }

    pub fn finish(&self) -> Option<Attachment> {
        let joint = match self.pivot {
            _ if self.is_trail => Joint::Trail(self.gap.map(|it| it as f32)),
            Some(pivot) => Joint::Upright(pivot.as_vec3()),
            None => Joint::Rigid,
        };
        Some(Attachment { group: self.group?, joint })
    }
}

impl Groups {
    pub fn check(&self, objects: &[Object], room: &mut Room, log: &mut Log) {
        let mut leaders = HashSet::new();
        for &(span, group, is_leader) in &self.0 {
            let outer =
                |&index: &usize| objects[index].traits.attachment.map(|it| it.group as usize);
            let mut chain = std::iter::successors(Some(group), outer);
            let name = || quoted(objects[group].id());
            let Traits { playback, attachment, .. } = &*objects[group].traits;
            if let Some(playback) = playback.as_ref().filter(|_| is_leader && leaders.insert(group))
            {
                room.take(playback.way_bytes(), span, log);
            }
            if is_leader && playback.is_none() && !attachment.is_some_and(|it| it.is_trail()) {
                log.add(span, || {
                    Note::new(format!("{} has no way to trail along", name()))
                        .help("a leader plays an animation, or trails another")
                });
            } else if objects[group].is_free() {
                log.add(span, || {
                    Note::new(format!("{} is moved by forces, and so cannot carry a part", name()))
                        .help("a group plays an animation, is attached itself, or is `fixed`")
                });
            } else if chain.clone().skip(1).take(DEEPEST).any(|it| it == group) {
                log.add(span, || {
                    Note::new(format!("the groups form a cycle: {} leads back to itself", name()))
                });
            } else if chain.nth(DEEPEST).is_some() {
                log.add(span, || match is_leader {
                    true => Note::new(format!("followers and groups nest at most {DEEPEST} deep"))
                        .help("have each trail the first leader, with a larger `gap`"),
                    false => Note::new(format!("groups nest at most {DEEPEST} deep")),
                });
            }
        }
    }
}
