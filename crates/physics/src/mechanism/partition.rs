//! Sorts the links into mechanisms, each in an order that keeps its matrix narrow.

use super::link::LinkId;
use crate::collections::Buckets;
use crate::storage::{Bodies, Law, Links};

/// The sets of links that share free bodies. Each is in reverse Cuthill–McKee order: breadth first
/// from a far end, and then reversed.
pub(super) fn partition(links: &Links, bodies: &Bodies) -> Vec<Vec<LinkId>> {
    let Links { connections, joints, .. } = links;
    let has_exact = connections.material.values().iter().any(|it| it.law == Law::Exact);
    let exact = connections
        .intact()
        .take_while(|_| has_exact)
        .filter(|&it| connections.material[it].law == Law::Exact);
    let all =
        Vec::from_iter(exact.map(LinkId::Connection).chain(joints.intact().map(LinkId::Joint)));
    if all.is_empty() {
        return Vec::new();
    }
    let free_ends = |link: usize| {
        all[link].bodies(links).into_iter().flatten().filter(|&body| bodies.is_free(body))
    };
    let mut at_body = Buckets::default();
    at_body.rebuild(
        bodies.len(),
        (0..all.len()).flat_map(|link| free_ends(link).map(move |body| (body, link))),
    );

    // Each search marks what it has seen with its own number.
    let (mut link_marks, mut body_marks) = (vec![0; all.len()], vec![0; bodies.len()]);
    let mut search = |first: usize, mark: u8| {
        let (mut found, mut next) = (Vec::new(), 0);
        found.extend((link_marks[first] < mark).then_some(first));
        link_marks[first] = link_marks[first].max(mark);
        while let Some(&link) = found.get(next) {
            next += 1;
            for body in free_ends(link)
                .filter(|&body| std::mem::replace(&mut body_marks[body], mark) != mark)
            {
                found.extend(
                    at_body[body]
                        .iter()
                        .filter(|&&it| std::mem::replace(&mut link_marks[it], mark) != mark),
                );
            }
        }
        found
    };
    let mut mechanisms = Vec::new();
    for link in (0..all.len()).filter(|&link| free_ends(link).next().is_some()) {
        if let Some(&far_end) = search(link, 1).last() {
            mechanisms.push(search(far_end, 2).into_iter().rev().map(|it| all[it]).collect());
        }
    }
    mechanisms
}
