//! `attach` and `upright`, which make an object a part of a group.

use super::ids::Ids;
use crate::Object;
use crate::mistakes::{Log, Note, quoted};
use crate::scene::Attachment;
use crate::syntax::values::Id;
use crate::syntax::{Given, Span, Table};
use glam::DVec3;
use motile_timeline::Timeline;
use serde::{Deserialize, Serialize};

const DEEPEST: usize = Timeline::MAX_DEPTH;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Attach {
    pub reference: Option<Id>,
    pub pivot: Option<DVec3>,
    /// The index of what `reference` names.
    group: Option<u32>,
    /// An `upright` that means nothing unless a template supplies `attach`.
    stranded: Option<Span>,
}

/// Each `attach` of the file, with the index of its group.
#[derive(Default)]
pub struct Groups(Vec<(Span, usize)>);

impl Attach {
    pub fn note_stranded<T>(&mut self, table: &Table<T>, given: &Given) {
        self.stranded =
            given.span(table, "upright").filter(|_| given.span(table, "attach").is_none());
    }

    /// Comes before templates are applied, and before builders make their parts.
    pub fn find_group(&mut self, objects: &Ids, groups: &mut Groups, log: &mut Log) {
        let find = |id: Id| Some((id.0, objects.find_as("`object` block", id, log)?));
        let found = self.reference.and_then(find);
        self.group = found.map(|(_, index)| index as u32);
        groups.0.extend(found);
    }

    /// For a block whose templates have all been applied.
    pub fn check(&self, log: &mut Log) {
        if let Some(span) = self.stranded.filter(|_| self.reference.is_none()) {
            log.add(span, || Note::new("`upright` needs an `attach` beside it"));
        }
    }

    pub fn over(&self, defaults: &Self) -> Self {
        Self {
            reference: self.reference.or(defaults.reference),
            pivot: self.pivot.or(defaults.pivot),
            group: self.group.or(defaults.group),
            stranded: self.stranded,
        }
    }

    /// Without its places in the file.
    pub fn likeness(&self) -> Self {
        Self { reference: None, stranded: None, ..*self }
    }

    pub fn finish(&self) -> Option<Attachment> {
        Some(Attachment { group: self.group?, pivot: self.pivot.map(|it| it.as_vec3()) })
    }
}

impl Groups {
    pub fn check(&self, objects: &[Object], log: &mut Log) {
        for &(span, group) in &self.0 {
            let outer =
                |&index: &usize| objects[index].traits.attachment.map(|it| it.group as usize);
            let mut chain = std::iter::successors(Some(group), outer);
            let name = || quoted(objects[group].id());
            if objects[group].is_free() {
                log.add(span, || {
                    Note::new(format!("{} is moved by forces, and so cannot carry a part", name()))
                        .help("a group plays an animation, is attached itself, or is `fixed`")
                });
            } else if chain.clone().skip(1).take(DEEPEST).any(|it| it == group) {
                log.add(span, || {
                    Note::new(format!("the groups form a cycle: {} leads back to itself", name()))
                });
            } else if chain.nth(DEEPEST).is_some() {
                log.add(span, || Note::new(format!("groups nest at most {DEEPEST} deep")));
            }
        }
    }
}
