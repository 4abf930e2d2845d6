use motile_timeline::{Easing, EventKind, Handle, Node, Pool, Pose, State, Timeline};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::time::Duration;

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn timeline(nodes: impl IntoIterator<Item = Node>) -> Timeline {
    Timeline::from_nodes(nodes).unwrap()
}

/// Rises one metre each second.
pub fn rise(millis: u64) -> Node {
    Node::move_by([0.0, 0.0, millis as f32 / 1000.0], ms(millis), Easing::Linear)
}

/// A pool of one animator.
pub struct Solo {
    pub pool: Pool,
    pub it: Handle,
}

impl Solo {
    pub fn idle(nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut pool = Pool::new();
        let it = pool.insert(Pose::default(), timeline(nodes)).unwrap();
        Self { pool, it }
    }

    pub fn playing(nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut solo = Self::idle(nodes);
        solo.pool.play(solo.it).unwrap();
        solo
    }

    /// The events as words: `0>` and `0<` are the start and the finish of node 0.
    pub fn tick(&mut self, millis: u64) -> String {
        let words = self.pool.tick(ms(millis)).map(|event| match event.kind {
            EventKind::NodeStart(node) => format!("{node}>"),
            EventKind::NodeFinish(node) => format!("{node}<"),
            EventKind::Named(name) => format!("'{name}'"),
            EventKind::Loop(passes) => format!("loop{passes}"),
            other => format!("{other:?}").to_lowercase(),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn z(&self) -> f32 {
        self.pool.get(self.it).unwrap().pose().position.z
    }

    pub fn time(&self) -> Duration {
        self.pool.get(self.it).unwrap().time()
    }

    pub fn state(&self) -> State {
        self.pool.get(self.it).unwrap().state()
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn any_pose(metres: f32, degrees: f32) -> impl Strategy<Value = Pose> {
    let vector = |reach: f32| prop::array::uniform3(prop_oneof![Just(0.0), -reach..reach]);
    (vector(metres), vector(degrees)).prop_map(|(position, rotation)| Pose::new(position, rotation))
}

pub fn any_node() -> impl Strategy<Value = Node> {
    let millis =
        prop_oneof![1 => Just(0), 3 => (1..10_u64).prop_map(|n| 100 * n), 3 => 1..3000_u64];
    (0..10, any_pose(10.0, 400.0), millis, prop::sample::select(Easing::ALL)).prop_map(
        |(kind, pose, millis, easing)| match kind {
            0 => Node::move_to(pose.position, ms(millis), easing),
            1 => Node::move_by(pose.position, ms(millis), easing),
            2 => Node::rotate_to(pose.rotation, ms(millis), easing),
            3 => Node::rotate_by(pose.rotation, ms(millis), easing),
            4 => Node::transform_to(pose, ms(millis), easing),
            5 => Node::transform_by(pose, ms(millis), easing),
            6 => Node::set_position(pose.position),
            7 => Node::set_rotation(pose.rotation),
            8 => Node::wait(ms(millis)),
            _ => Node::event("bell"),
        },
    )
}

pub fn any_timeline() -> impl Strategy<Value = Timeline> {
    prop::collection::vec(any_node(), 1..6).prop_map(timeline)
}
