//! [`Mechanism`]: its state, how it is built, and how it reads and writes the bodies.

use glam::{DMat3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::link::{self, Condition, Link, LinkId, Role};
use super::span::has_straight_span;
use super::system::{Member, Row, System};
use crate::storage::{Bodies, Links};
use crate::timestep::DtLimit;
use crate::twist::Twist;

/// The softness of the rows in a closed loop, as a fraction of the heaviest member's inverse mass.
const LOOP_SOFTNESS: f64 = 1e-3;
/// A straight rope between two fixed points would need an infinite tension, so its links are longer
/// by this fraction.
const ROPE_PLAY: f64 = 1e-3;

/// Links that share free bodies, and so must be solved together.
#[derive(Clone, Debug)]
pub(crate) struct Mechanism {
    pub(super) system: System,
    pub(super) links: Vec<Link>,
    /// One for each row.
    pub(super) conditions: Vec<Condition>,
    /// One for each free member.
    pub(super) records: Vec<Record>,
    pub(super) has_loop: bool,
    pub(super) has_rope: bool,
    pub(super) is_scripted: bool,
    pub(super) can_break: bool,
    /// Whether its links cannot all hold, and are giving way.
    pub(super) is_in_conflict: bool,
    /// Whether no poses were found at which they all hold.
    pub(super) is_misaligned: bool,
    /// Whether the latest step had no jerk and no correction.
    pub(super) is_smooth: bool,
    /// Whether contacts take part in the present solve, and whether they did in this step.
    pub(super) is_coupled: bool,
    pub(super) was_coupled: bool,
    /// The impulses of the first half of the step, while contacts correct the drift or links break.
    pub(super) kept_impulses: Vec<f64>,
    /// Scratch space for the members' poses after the drift.
    pub(super) drifted: Vec<(DVec3, DQuat)>,
    pub(super) history: History,
    pub(super) dt_limit: DtLimit,
}

/// What a step did to a free member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    /// Its motion before the present solve.
    pub before: Twist,
    /// The change from the first solve, minus that from the second, and plus it.
    pub imbalance: Twist,
    pub change: DVec3,
    /// The size of its largest link.
    pub size: f64,
}

/// What the steps before this one were like.
#[derive(Clone, Copy, Debug)]
pub(super) struct History {
    pub dt: f64,
    /// The longest of the recent steps.
    pub usual_dt: f64,
    /// The step that keeps the energy accurate.
    pub accurate_dt: f64,
    /// The square of the highest frequency that the loads gave it.
    pub swing: f64,
    pub was_smooth: bool,
}

impl Mechanism {
    pub(super) fn new(ids: &[LinkId], all: &Links, bodies: &Bodies) -> Self {
        let (mut members, mut index_of) = (Vec::new(), FxHashMap::default());
        let mut free_count = 0;
        for wants_free in [true, false] {
            free_count = members.len();
            for body in ids.iter().flat_map(|id| id.bodies(all)) {
                if body.is_some_and(|it| bodies.is_free(it)) == wants_free {
                    index_of.entry(body).or_insert_with(|| {
                        members.push(Member::new(body));
                        members.len() - 1
                    });
                }
            }
        }
        // All that cannot move counts as one body, the ground.
        let has_loop = ids.len() >= free_count + usize::from(members.len() > free_count);
        let is_taut = has_loop && has_straight_span(ids, all, bodies);

        let (mut links, mut rows, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        let (mut records, mut has_rope) = (vec![Record::default(); free_count], false);
        for &id in ids {
            let (ends, size, start) =
                (id.bodies(all).map(|body| index_of[&body]), link::size(id, all), rows.len());
            for (role, is_angle) in link::roles(id, all) {
                let scale = if is_angle { 1.0 } else { size };
                rows.push(Row::new(ends, scale));
                conditions.push(Condition {
                    role,
                    is_angle,
                    value: 0.0,
                    goal: 0.0,
                    speed: 0.0,
                    wanted: 0.0,
                    curvature: 0.0,
                    force: 0.0,
                    trend: 0.0,
                    last_speed: None,
                });
            }
            let (mut play, mut has_route, mut is_in_rope) = (1.0, false, false);
            let (tolerance, is_scripted) = match id {
                LinkId::Joint(index) => (
                    all.joints.all[index].tolerance,
                    conditions[start..].iter().any(|it| it.role.is_drive()),
                ),
                LinkId::Connection(index) => {
                    let material = &all.connections.material[index];
                    is_in_rope = all
                        .connections
                        .ends(index)
                        .iter()
                        .all(|&end| all.soft_bodies.place_of(end).is_some());
                    play += if is_in_rope && is_taut && material.is_rope { ROPE_PLAY } else { 0.0 };
                    (has_rope, has_route) = (has_rope || is_in_rope, material.has_route);
                    (material.tolerance, material.is_muscle)
                }
            };
            for end in ends {
                members[end].turns |= has_route || matches!(id, LinkId::Joint(_));
                records
                    .get_mut(end)
                    .into_iter()
                    .for_each(|record| record.size = record.size.max(size));
            }
            let rows = start..rows.len();
            links.push(Link {
                id,
                ends,
                rows,
                size,
                play,
                is_scripted,
                has_route,
                is_in_rope,
                last_anchor: DVec3::ZERO,
                tolerance,
                is_broken: false,
                swing_response: 0.0,
                drive_response: id.joint(all).map_or(0.0, |it| link::drive_response(it, bodies)),
                reach: size,
            });
        }

        let has_bounds = conditions.iter().any(|it| it.role != Role::Lock);
        let mut mechanism = Self {
            system: System::new(members, free_count, rows, has_bounds),
            is_scripted: links.iter().any(|link| link.is_scripted),
            can_break: links.iter().any(|link| link.tolerance.is_finite()),
            links,
            conditions,
            records,
            has_loop,
            has_rope,
            is_in_conflict: false,
            is_misaligned: false,
            is_smooth: true,
            is_coupled: false,
            was_coupled: false,
            kept_impulses: Vec::new(),
            drifted: Vec::new(),
            history: History {
                dt: 0.0,
                usual_dt: 0.0,
                accurate_dt: f64::INFINITY,
                swing: f64::INFINITY,
                was_smooth: false,
            },
            dt_limit: DtLimit::NONE,
        };
        mechanism.find_swing_responses(all, bodies);
        mechanism
    }

    /// Its free bodies.
    pub fn bodies(&self) -> impl Iterator<Item = usize> + '_ {
        self.system.members[..self.system.free_count].iter().filter_map(|member| member.body)
    }

    /// The fixed and driven bodies that it hangs from.
    pub fn supports(&self) -> impl Iterator<Item = usize> + '_ {
        self.system.members[self.system.free_count..].iter().filter_map(|member| member.body)
    }

    pub fn row_count(&self) -> usize {
        self.conditions.len()
    }

    /// The size of its largest link, and the sum of all.
    pub fn sizes(&self) -> [f64; 2] {
        self.links
            .iter()
            .fold([0.0; 2], |[largest, sum], link| [link.size.max(largest), sum + link.size])
    }

    /// Whether a muscle, a servo or a motor may move it without warning.
    pub fn is_driven(&self, links: &Links) -> bool {
        let is_brake =
            |link: &Link| link.joint(links).is_some_and(|joint| joint.motor == Some(0.0));
        self.links.iter().any(|link| link.is_scripted && !is_brake(link))
    }

    #[inline]
    pub(super) fn read_poses(&mut self, bodies: &Bodies) {
        for member in &mut self.system.members {
            let Some(body) = member.body else { continue };
            (member.position, member.inverse_mass) =
                (bodies.position[body], bodies.inverse_mass[body]);
            if member.turns {
                member.rotation = bodies.rotation[body];
                member.inverse_inertia = bodies.inverse_inertia_tensor(body, member.rotation);
            }
        }
    }

    #[inline]
    pub(super) fn read_velocities(&mut self, bodies: &Bodies) {
        for member in &mut self.system.members {
            member.velocity = member.body.map_or(member.velocity, |body| bodies.motion(body));
        }
    }

    #[inline]
    pub(super) fn write_velocities(&self, bodies: &mut Bodies) {
        for member in &self.system.members[..self.system.free_count] {
            member.body.into_iter().for_each(|body| bodies.set_motion(body, member.velocity));
        }
    }

    /// Brings the conditions and the Jacobians up to date with the members' poses. Returns the largest
    /// error, relative to its row's scale.
    #[inline]
    pub(super) fn linearize(&mut self, all: &mut Links, renews_goals: bool) -> f64 {
        let Self { system: System { members, rows, .. }, links, conditions, .. } = self;
        let mut error = 0.0_f64;
        for link in links {
            let poses = link.ends.map(|end| (members[end].position, members[end].rotation));
            let extra = link.measure(
                all,
                |row| conditions[row].role,
                poses,
                |row, (value, jacobian)| {
                    (rows[row].measured, rows[row].jacobian) = (value, jacobian);
                },
            );
            match link.id {
                LinkId::Joint(index) => all.joints.all[index].angle = extra,
                LinkId::Connection(_) => link.reach = extra,
            }
            for row in link.rows.clone() {
                let condition = &mut conditions[row];
                condition.value = rows[row].measured;
                if link.is_scripted || renews_goals {
                    (condition.goal, condition.speed) = link.goal(condition, all, false);
                }
                error = error.max(condition.error().abs() / rows[row].scale);
            }
        }
        error
    }

    /// Gives the rows the softness that suits the members' present masses.
    pub(super) fn soften(&mut self, conflict_softness: f64) {
        let System { members, rows, free_count, is_factored, .. } = &mut self.system;
        let heaviest =
            members[..*free_count].iter().map(|it| it.inverse_mass).fold(f64::INFINITY, f64::min);
        for link in &self.links {
            let lightest =
                members[link.ends[0]].inverse_mass.max(members[link.ends[1]].inverse_mass);
            let softness = (LOOP_SOFTNESS * heaviest).max(conflict_softness * lightest);
            for row in &mut rows[link.rows.clone()] {
                row.softness =
                    if self.has_loop { softness * (row.scale / link.size).powi(2) } else { 0.0 };
            }
        }
        *is_factored = false;
    }

    /// A load F at the arm r swings a body at ω² = F·r/I. Whatever holds its anchors must swing too,
    /// which adds the reduced mass times r² to I. That matters for a small bob on a long arm.
    fn find_swing_responses(&mut self, all: &Links, bodies: &Bodies) {
        let members = &self.system.members;
        let anchors = |link: &Link| match link.id {
            LinkId::Joint(index) => all.joints.all[index].anchors,
            LinkId::Connection(index) => {
                all.connections.routes.get(&index).map_or([DVec3::ZERO; 2], |it| it.anchors)
            }
        };
        let response = |member: usize, anchor: DVec3, extra_inertia: f64| {
            members[member]
                .body
                .map_or(0.0, |body| bodies.swing_response(body, anchor, extra_inertia))
        };
        let mut extra_inertias = vec![0.0; members.len()];
        for link in self.links.iter().filter(|link| matches!(link.id, LinkId::Joint(_))) {
            let (anchors, masses) = (
                anchors(link),
                link.ends.map(|end| members[end].body.map_or(0.0, |it| bodies.inverse_mass[it])),
            );
            for (own, other) in [(0, 1), (1, 0)] {
                let turning = anchors[other].length_squared()
                    * response(link.ends[other], anchors[other], 0.0);
                extra_inertias[link.ends[own]] +=
                    anchors[own].length_squared() / (masses[0] + masses[1] + 0.5 * turning);
            }
        }
        for link in &mut self.links {
            link.last_anchor = anchors(link)[1];
            let sides = link.ends.into_iter().zip(anchors(link));
            link.swing_response = sides
                .map(|(end, anchor)| anchor.length() * response(end, anchor, extra_inertias[end]))
                .sum();
        }
    }
}

impl Member {
    fn new(body: Option<usize>) -> Self {
        Self {
            body,
            position: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            velocity: Twist::default(),
            inverse_mass: 0.0,
            inverse_inertia: DMat3::ZERO,
            turns: false,
        }
    }
}
