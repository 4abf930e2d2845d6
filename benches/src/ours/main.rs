//! Times Motile on one workload, through its public API. Usage: `ours WORKLOAD`.
//! `pendulums` also takes `rate=STEPS_PER_SECOND`.

mod cloth;
mod gravity;
mod mechanics;
mod mechanism_scaling;
mod pendulums;
mod playback;
mod rigid;
mod rigid_scaling;
mod timelines;

use anyhow::{Result, bail};
use benches::workloads::cloth::{Cloth, TABLECLOTH};
use benches::workloads::{self, pile::FRICTION};

const COARSE_CLOTH: Cloth = Cloth { count: 32, ..TABLECLOTH };

fn main() -> Result<()> {
    let measurement = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "timelines-1k" => timelines::measure(1_000)?,
        "timelines-100k" => timelines::measure(100_000)?,
        "gravity-direct" => gravity::direct()?,
        "gravity-far" => gravity::barnes_hut()?,
        "springs" => mechanics::springs()?,
        "contacts" => mechanics::contacts(0.0)?,
        "contacts-friction" => mechanics::contacts(FRICTION)?,
        "stacks-1k" => rigid_scaling::awake(1_000, 8)?,
        "stacks-10k" => rigid_scaling::awake(10_000, 3)?,
        "stacks-100k" => rigid_scaling::awake(100_000, 2)?,
        "asleep-10k" => rigid_scaling::asleep(10_000, false)?,
        "asleep-10k-and-ball" => rigid_scaling::asleep(10_000, true)?,
        "pushes-400" => rigid_scaling::pushes(400)?,
        "pushes-4k" => rigid_scaling::pushes(4_000)?,
        "pendulums" => pendulums::measure(std::env::args().nth(2).as_deref())?,
        "cloth" => cloth::measure(TABLECLOTH)?,
        "chain-100" => mechanism_scaling::chain(100)?,
        "chain-1k" => mechanism_scaling::chain(1_000)?,
        "rope-100" => mechanism_scaling::rope(100)?,
        "rope-1k" => mechanism_scaling::rope(1_000)?,
        "cloth-32" => mechanism_scaling::cloth(COARSE_CLOTH, 3)?,
        "cloth-101-wide" => mechanism_scaling::cloth(
            Cloth { count: 101, width: 100.0 * COARSE_CLOTH.spacing() },
            2,
        )?,
        "cloth-101-fine" => mechanism_scaling::cloth(Cloth { count: 101, ..TABLECLOTH }, 2)?,
        other => match workloads::rigid::scene(other) {
            Some(scene) => rigid::measure(&scene)?,
            None => bail!("there is no workload `{other}`"),
        },
    };
    measurement.print();
    Ok(())
}
