//! Random sequences of edits, checked against a plain list of what should exist.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use motile_physics::JointKind::{Ball, Hinge, Slider, Weld};
use motile_physics::{
    Builder, Collider, Connection, ConnectionId, DVec3, Error, Joint, Object, ObjectId, Part,
    SoftBody, State, World,
};
use proptest::prelude::*;

use crate::support::*;

/// The kind of edit, two choices of part, and two vectors.
type Edit = (u8, [usize; 2], [[f64; 3]; 2]);

/// The kinds from 20 up make joints, rods and soft bodies.
fn edits(kinds: u8) -> impl Strategy<Value = Vec<Edit>> {
    let vectors = prop::array::uniform2(prop::array::uniform3(-1.0..1.0));
    prop::collection::vec((0..kinds, prop::array::uniform2(0..1000usize), vectors), 40..120)
}

struct Game {
    world: World,
    /// Whether nothing outside acts on the free objects, so that their momentum is known.
    is_closed: bool,
    momentum: DVec3,
    objects: Vec<(ObjectId, Option<Collider>, f64)>,
    connections: BTreeMap<ConnectionId, [ObjectId; 2]>,
    issued: BTreeSet<ObjectId>,
}

impl Game {
    fn new(builder: Builder, is_closed: bool) -> Self {
        let (momentum, objects, connections, issued) = Default::default();
        Self { world: builder.build().unwrap(), is_closed, momentum, objects, connections, issued }
    }

    fn add(&mut self, [shape, role]: [usize; 2], place: DVec3, velocity: DVec3) -> TestResult {
        let collider = match shape % 5 {
            0 => None,
            1 => Some(Collider::cuboid([0.5, 0.7, 0.9])?),
            2 => Some(Collider::capsule(0.2, 0.5)?),
            _ => Some(Collider::sphere(0.4)?),
        };
        let mass = 1.0 + (role % 4) as f64;
        let mut object = Object::at(place).velocity(velocity).mass(mass);
        if let Some(collider) = collider.clone() {
            object = object.shape(collider);
        }
        if shape % 7 == 0 {
            object = object.stiffness(2000.0);
        }
        let id = self.world.add(object.fixed(!self.is_closed && role % 5 == 0))?;
        assert!(self.issued.insert(id));
        self.objects.push((id, collider, mass));
        self.momentum += velocity * mass;
        Ok(())
    }

    /// `frames` is the number of advances in which time passes.
    fn apply(&mut self, (kind, choices, [a, b]): Edit, frames: u32) -> TestResult {
        let (a, b) = (DVec3::from(a), DVec3::from(b));
        let place = (a + DVec3::Z) * 1.2;
        if kind < 4 || self.objects.is_empty() {
            return self.add(choices, place, b);
        }
        let [first, second] = choices.map(|choice| choice % self.objects.len());
        let (id, mass, other) =
            (self.objects[first].0, self.objects[first].2, self.objects[second].0);
        let connection = self.connections.keys().nth(choices[0] % 3).copied();
        let world = &mut self.world;
        let result = match (kind, connection) {
            (4 | 5, _) => {
                self.momentum -= velocity(world, id) * mass;
                self.objects.remove(first);
                self.connections.retain(|_, ends| !ends.contains(&id));
                world.remove(id)
            }
            (6, _) => {
                world.connect(Connection::between(id, other).tolerance(40.0)).map(|connection| {
                    assert_eq!(self.connections.insert(connection, [id, other]), None)
                })
            }
            (7, Some(connection)) => world.cut(connection),
            (8, Some(connection)) => {
                self.connections.remove(&connection);
                world.disconnect(connection)
            }
            (9, _) => {
                self.momentum += b;
                world.push_at(id, b, position(world, id) + 0.2 * a)
            }
            (10, _) => {
                self.momentum += (b - velocity(world, id)) * mass;
                world.place(id, place, b)
            }
            (11, _) => world.set_torque(id, 0.1 * b),
            (12, _) if !self.is_closed => world.set_force(id, 5.0 * b),
            (13, _) if !self.is_closed => world.move_to(id, State::at(place), FRAME * 30),
            (14, _) if !self.is_closed => match choices[1] % 4 {
                0 => world.hold(id, place),
                1 => world.hold_at(id, 0.1 * b, place),
                _ => {
                    world.release();
                    Ok(())
                }
            },
            (20 | 21, _) => {
                let kind = [Hinge, Slider, Ball, Weld][choices[1] / 7 % 4];
                world
                    .join(Joint::between(kind, id, other).at(place).axis(b).tolerance(300.0))
                    .map(drop)
            }
            (22, _) => {
                let connection = Connection::between(id, other).rigid(a.x > 0.0).rope(a.x <= 0.0);
                world
                    .connect(connection.first_anchor(0.1 * b))
                    .map(|connection| _ = self.connections.insert(connection, [id, other]))
            }
            (23 | 24, _) => match Vec::from_iter(world.joints()).get(choices[0] % 3) {
                Some(&(joint, ..)) if kind == 23 => world.unjoin(joint),
                Some(&(joint, ..)) => world.set_motor(joint, a.x, 10.0),
                None => Ok(()),
            },
            (25, _) => {
                let counts = [[5, 1, 1], [3, 3, 1], [2, 2, 2]][choices[1] % 3];
                let soft = world.add_soft_body(
                    SoftBody::lattice(place + 0.1, DVec3::AXES, counts).tolerance(500.0),
                )?;
                let nodes = world.nodes(soft)?;
                self.objects.extend(nodes.iter().map(|&node| (node, None, 1.0)));
                self.issued.extend(nodes);
                self.connections = world.connections().collect();
                Ok(())
            }
            _ => {
                let (start, length) = (world.time(), Duration::from_secs_f64(0.3 * a.x.powi(4)));
                (1..=frames).try_for_each(|it| world.advance_to(start + length * it / frames))
            }
        };
        match result {
            Err(Error::Conflict { .. } | Error::SelfConnection(_)) => Ok(()),
            result => result,
        }
    }

    fn check_ids(&self) {
        let live = BTreeSet::from_iter(self.objects.iter().map(|object| object.0));
        assert!(self.world.states().map(|it| it.0).eq(live.iter().copied()));
        assert!(self.world.connections().eq(self.connections.clone()));
        for &id in &self.issued {
            let error = (!live.contains(&id)).then_some(Error::Removed(Part::Object(id)));
            assert_eq!(self.world.state(id).err(), error);
        }
    }

    /// Compares a ray at each object with a cast against every shape in turn.
    fn check_rays(&self, origin: DVec3) -> TestResult {
        for (target, _) in self.world.states() {
            let direction = (position(&self.world, target) - origin).normalize();
            let distances = self.objects.iter().filter_map(|(id, collider, _)| {
                let state = self.world.state(*id).unwrap();
                let to_local = state.quaternion().inverse();
                let origin = to_local * (origin - state.position());
                Some(collider.as_ref()?.cast_ray(origin, to_local * direction)?.0)
            });
            let is_object = |part: Part| part.as_object().is_some();
            let hit = self.world.cast_ray_filtered(origin, direction, 1e9, is_object)?;
            assert_close(hit.map_or(1e9, |it| it.distance), distances.fold(1e9, f64::min), 1e-6);
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn closed_world_has_the_momentum_that_it_was_given(edits in edits(20)) {
        let mut game = Game::new(World::builder(), true);
        for edit in edits {
            game.apply(edit, 1)?;
            game.check_ids();
            assert_near(game.world.momentum(), game.momentum, 1e-9);
        }
    }

    #[test]
    fn neither_the_frame_rate_nor_reading_changes_a_result(edits in edits(20)) {
        compare_quiet_with_busy(edits)?;
    }

    #[test]
    fn that_also_holds_with_joints_and_soft_bodies(mut edits in edits(28)) {
        edits.truncate(60);
        compare_quiet_with_busy(edits)?;
    }
}

fn compare_quiet_with_busy(edits: Vec<Edit>) -> Result<(), TestCaseError> {
    let [mut quiet, mut busy] = [(); 2].map(|()| Game::new(on_a_floor(), false));
    for edit in edits {
        quiet.apply(edit, 1)?;
        busy.apply(edit, 7)?;
        busy.check_ids();
        busy.check_rays(DVec3::from(edit.2[0]) * 5.0)?;
        prop_assert!(busy.world.potential_energy().is_finite());
        // No edit here gives a speed of more than about 100 m/s.
        prop_assert!(busy.world.states().all(|(_, state)| state.velocity().length() < 1000.0));
        for (id, _) in busy.world.states() {
            for other in busy.world.contacts(id)?.iter().flat_map(|it| it.partner.as_object()) {
                prop_assert!(busy.world.contains(other));
            }
        }
        prop_assert!(quiet.world.states().eq(busy.world.states()));
    }
    Ok(())
}
