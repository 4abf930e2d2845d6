//! Connections: the tension k·e + c·de/dt, with slack ropes, yielding and breaking.

use super::edge::{Rupture, time_engaged};
use crate::event::Queue;
use crate::step::{Limit, Loads, Span, time_to_cover};
use crate::store::{Bodies, Kind, Links};
use crate::{Cause, ConnectionId, EventKind, Part};

/// A step across the kink in a yielding connection's force errs by up to (ωh)²/4 of the kinetic
/// energy, and the error stays in its length. So it gets this share of a spring's step.
const YIELDING_SHARE: f64 = 0.5;

/// The part of their distance that a connection's ends may move past each other in a step.
const TRAVEL_PER_STEP: f64 = 0.1;
/// Ends nearer than this share of the rest length count as that far apart, so that they can pass.
const NEAREST_SHARE: f64 = 1e-3;

/// Adds the forces at the end of `span`, and breaks what cannot bear them.
pub(crate) fn add_forces(links: &mut Links, bodies: &mut Bodies, span: Span, events: &mut Queue) {
    give_way(links, bodies);
    let step = span.seconds;
    for link in 0..links.len() {
        let kind = links.kind[link];
        if kind == Kind::Broken {
            continue;
        }
        let [a, b] = links.ends(link);
        let (direction, distance) = bodies.separation(a, b);
        let stretch = distance - links.rest[link];
        let parting = (bodies.end_velocity[a] - bodies.end_velocity[b]).dot(direction);
        let rate = parting - links.rest_rate[link];
        let damping = links.damping[link] * rate;
        let mut tension = links.stiffness[link] * stretch + damping;

        let before = links.tension[link];
        let (mut from, mut engaged, mut jolt) = (before, step, 0.0);
        if kind == Kind::Rope {
            tension = if stretch > 0.0 { tension.max(0.0) } else { 0.0 };
            if before == 0.0 && tension > 0.0 && rate > 0.0 {
                // Damping sets in at full strength as the rope comes taut.
                (from, engaged) = (damping, time_engaged(stretch, rate, step));
                jolt = damping * (engaged - 0.5 * step);
            }
        }

        if tension.abs() > links.tolerance[link] {
            let rupture = Rupture::find(from, tension, links.tolerance[link], engaged);
            let time = span.before_end(rupture.early);
            jolt = rupture.impulse - 0.5 * step * before;
            links.record_break(link, time, rupture.force);
            events.push(time, EventKind::Break(ConnectionId::at(link)));
        } else {
            links.tension[link] = tension;
            bodies.force[a] -= direction * tension;
            bodies.force[b] += direction * tension;
        }
        if jolt != 0.0 {
            bodies.velocity[a] -= direction * (jolt * bodies.inverse_mass[a]);
            bodies.velocity[b] += direction * (jolt * bodies.inverse_mass[b]);
        }
    }
}

/// Moves the rest lengths that are loaded past their yield force. Of the excess force, the part
/// `hardening` raises the yield force and the remainder becomes a lasting change of length.
fn give_way(links: &mut Links, bodies: &Bodies) {
    for yielding in &mut links.yielding {
        let link = yielding.link;
        let [a, b] = links.ends[link].map(|end| bodies.position[end as usize]);
        let stretch = a.distance(b) - links.rest[link];
        let excess = links.stiffness[link] * stretch.abs() - yielding.force;
        let loaded = match links.kind[link] {
            Kind::Spring => true,
            Kind::Rope => stretch > 0.0,
            Kind::Broken => false,
        };
        if loaded && excess > 0.0 {
            let flow = (1.0 - yielding.hardening) * excess / links.stiffness[link];
            links.rest[link] += flow.copysign(stretch);
            yielding.force += yielding.hardening * excess;
        }
    }
}

/// The step that the intact connections allow. Leaves their sums at each object in `loads`.
pub(crate) fn limit(links: &Links, bodies: &Bodies, loads: &mut Loads) -> Limit {
    loads.clear(bodies.len());
    let limit_of = |link: usize| {
        let mobility = links.ends(link).map(|end| bodies.inverse_mass[end]).iter().sum();
        Limit::of_spring(
            links.stiffness[link],
            links.damping[link],
            mobility,
            Part::connection(link),
        )
    };
    let mut limit = Limit::NONE;
    for link in links.intact() {
        let [a, b] = links.ends(link);
        let (stiffness, damping) = (links.stiffness[link], links.damping[link]);
        limit.tighten(limit_of(link));
        loads.add(a, stiffness, damping);
        loads.add(b, stiffness, damping);
    }
    for link in links.yielding.iter().map(|it| it.link).filter(|&it| links.kind[it] != Kind::Broken)
    {
        let alone = limit_of(link);
        limit.tighten(Limit { step: YIELDING_SHARE * alone.step, ..alone });
    }
    limit.tighten(loads.limit(bodies));
    limit
}

/// The step in which no connection's ends move far for their distance. Its force turns with it, and
/// flips where they pass through each other. `step` is the one now in force.
pub(crate) fn swing_limit(links: &Links, bodies: &Bodies, step: f64) -> Limit {
    // Looking twice as far ahead renews a demand that the present step only just meets.
    let horizon = 2.0 * step;
    let mut limit = Limit::NONE;
    for link in links.intact() {
        let ([a, b], rest) = (links.ends(link), links.rest[link]);
        let distance = bodies.position[a].distance_squared(bodies.position[b]);
        let speed = bodies.velocity[a].distance_squared(bodies.velocity[b]);
        let acceleration = bodies.acceleration(a).distance_squared(bodies.acceleration(b));
        let travel_bound =
            2.0 * horizon * horizon * (speed + 0.25 * acceleration * horizon * horizon);
        if travel_bound <= TRAVEL_PER_STEP * TRAVEL_PER_STEP * distance || rest == 0.0 {
            continue;
        }
        // A rope is slack within its length.
        let nearest = if links.kind[link] == Kind::Rope { rest } else { NEAREST_SHARE * rest };
        let travel = TRAVEL_PER_STEP * distance.sqrt().max(nearest);
        let step = time_to_cover(travel, speed.sqrt(), acceleration.sqrt());
        limit.tighten(Limit::stepped(step, Cause::Speed, Part::connection(link)).at_least_sane());
    }
    limit
}

/// Whether any connection moves an object, or has a history that frames alone would miss.
pub(crate) fn needs_steps(links: &Links, bodies: &Bodies) -> bool {
    let moves = |link| links.ends(link).into_iter().any(|end| bodies.is_free(end));
    !links.yielding.is_empty()
        || (0..links.len()).any(|link| moves(link) || links.tolerance[link].is_finite())
}
