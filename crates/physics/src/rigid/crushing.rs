//! What happens to a body that has no room.
//!
//! Between two driven bodies that close, no impulses can satisfy the contacts. The solver's would
//! grow without limit, and the slightest angle between them would shoot the body out. So a driven
//! body that pushes far harder than any motion needs passes through instead, until it is clear. A
//! body that is too large for its gap keeps its overlap.

use super::collision::{Pair, PairFilter};
use super::groups::Group;
use super::solve::Constraint;

/// An impulse crushes if it is this many times an island's mass times its highest speed. An elastic
/// blow needs 2. At rest, this is about 80 times the island's weight.
pub(super) const CRUSHING_IMPULSE: f64 = 4.0;

/// Takes the crushing contacts of solved groups out of play. Returns whether there were any, in
/// which case the solve must be repeated. Each repeat has fewer contacts or overlaps.
pub(super) fn release(groups: &[Group], pairs: &mut [Pair]) -> bool {
    groups.iter().filter(|group| release_in(group, pairs)).count() > 0
}

fn release_in(group: &Group, pairs: &mut [Pair]) -> bool {
    if !group.has_driven_body && group.has_converged {
        return false;
    }
    let body = |index: u32| &group.bodies[index as usize];
    let island = |it: &Constraint| it.bodies.map(|it| body(it).island as usize).into_iter().max();
    let driven_speed = |it: &Constraint| {
        let mut sides = it.bodies.into_iter().zip(it.arms);
        let (index, arm) = sides.find(|&(index, _)| index != 0 && body(index).island == 0)?;
        Some(body(index).velocity.at(arm).length())
    };
    let recovery_speed =
        |it: &Constraint| it.targets[..it.point_count].iter().copied().fold(0.0, f64::max);

    // The mass, the highest speed and the sum of the speeds that remove overlaps.
    let mut totals = vec![(0.0_f64, 0.0_f64, 0.0); group.island_count as usize + 1];
    for body in group.bodies.iter().filter(|body| body.island != 0) {
        totals[body.island as usize].0 += body.inverse_mass.recip();
    }
    for constraint in &group.constraints {
        let (_, speed, recovery) = &mut totals[island(constraint).unwrap_or(0)];
        *speed = speed.max(constraint.speed_scale + driven_speed(constraint).unwrap_or(0.0));
        *recovery += recovery_speed(constraint);
    }
    let is_crushing = |&(index, constraint): &(usize, &Constraint)| {
        let (mass, speed, recovery) = totals[island(constraint).unwrap_or(0)];
        let impulse = constraint.impulses.normal.iter().sum::<f64>()
            + group.impacts.get(index).map_or(0.0, |impact| impact.impulse);
        impulse > CRUSHING_IMPULSE * mass.max(group.coupled_mass) * (speed + recovery)
    };
    let crushing = Vec::from_iter(group.constraints.iter().enumerate().filter(is_crushing));

    let is_driven = crushing.iter().any(|(_, constraint)| driven_speed(constraint).is_some());
    let mut has_released = false;
    for (index, constraint) in crushing {
        let pair = &mut pairs[group.sources[index].0 as usize];
        if driven_speed(constraint).is_some() {
            pair.filter = PairFilter::PassingThrough;
            pair.manifolds.iter_mut().for_each(|manifold| manifold.unload());
            has_released = true;
        } else if !is_driven && -pair.gap() > pair.allowed_overlap + pair.slop() {
            pair.allowed_overlap = -pair.gap();
            has_released = true;
        }
    }
    has_released
}
