//! Fills in what blocks leave to their templates.

use super::ids::Ids;
use crate::mistakes::{Log, Note, quoted};
use crate::syntax::values::Id;

/// A kind of block that has templates.
pub trait Inherits {
    fn id(&self) -> Option<Id>;

    /// The template that has yet to be applied. One remains only where a mistake prevented that.
    fn template(&self) -> Option<Id>;

    /// This block with its gaps filled from `defaults`, whose template takes the place of its own.
    fn over(&self, defaults: &Self) -> Self;
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Due,
    OnPath,
    Done,
}

/// The templates of one kind, with their own templates applied.
pub struct Templates<'a, T> {
    ids: Ids<'a>,
    templates: &'a [T],
}

impl<T: Inherits> Templates<'_, T> {
    /// Reports a dangling id.
    pub fn apply(&self, block: &mut T, log: &mut Log) {
        if let Some(index) = block.template().and_then(|id| self.ids.find(id, log)) {
            *block = block.over(&self.templates[index]);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.templates.iter()
    }
}

/// Applies templates to one another. Reports cycles and dangling ids.
pub fn resolve<'a, T: Inherits>(
    kind: &'static str,
    templates: &'a mut [T],
    source: &'a str,
    log: &mut Log,
) -> Templates<'a, T> {
    let ids = Ids::new(kind, templates.iter().map(T::id), source, log);
    let parents: Vec<_> = templates.iter().map(|it| ids.find(it.template()?, log)).collect();

    // No recursion, since a chain may be as long as the file. Each template is on a path once.
    let mut visits = vec![Visit::Due; templates.len()];
    let mut path = Vec::new();
    for start in 0..templates.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| visits[index] == Visit::Due) {
            visits[index] = Visit::OnPath;
            path.push(index);
            next = parents[index];
        }
        while let Some(index) = path.pop() {
            match parents[index].zip(templates[index].template()) {
                Some((parent, _)) if visits[parent] == Visit::Done => {
                    templates[index] = templates[index].over(&templates[parent]);
                }
                Some((_, reference)) => log.add(reference.0, || {
                    let name = quoted(&reference.text(source));
                    Note::new(format!("the templates form a cycle: {name} leads back to itself"))
                }),
                None => {}
            }
            visits[index] = Visit::Done;
        }
    }
    Templates { ids, templates }
}
