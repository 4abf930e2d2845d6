//! The natives that make an animator, or end it.

use super::{Call, Outcome, TRUE};
use crate::cell::Cell;
use crate::failure::Failure;
use crate::host::Object;
use motile_timeline::{Pose, Timeline};

pub fn create(call: &mut Call, kind: fn(Cell) -> Object) -> Outcome {
    let object = kind(call.args.cell());
    create_for(call, object, None)
}

pub fn create_for_player_object(call: &mut Call) -> Outcome {
    let object = Object::Player { player: call.args.cell(), id: call.args.cell() };
    create_for(call, object, None)
}

/// A server does not know where a camera is, so the script says where it starts.
pub fn create_for_camera(call: &mut Call) -> Outcome {
    let (camera, start) = (Object::Camera(call.args.cell()), Pose::at(call.args.vector()));
    create_for(call, camera, Some(start))
}

pub fn create_group(call: &mut Call) -> Outcome {
    let origin = call.args.pose();
    add(call, None, origin)
}

fn create_for(call: &mut Call, object: Object, origin: Option<Pose>) -> Outcome {
    if let Some(name) = call.host.missing_native(object) {
        return Err(Failure::MissingNative(name));
    }
    if !call.host.exists(object) {
        return Err(Failure::NoSuchObject(object));
    }
    let plugin = &*call.plugin;
    let origin =
        origin.unwrap_or_else(|| plugin.sender.present_pose(object, &plugin.movers, call.host));
    add(call, Some(object), origin)
}

fn add(Call { plugin, script, .. }: &mut Call, target: Option<Object>, origin: Pose) -> Outcome {
    plugin
        .animators
        .add(*script, target, || Ok(plugin.movers.pool.insert(origin, Timeline::new())?))
}

pub fn destroy(Call { plugin, host, args, .. }: &mut Call) -> Outcome {
    let animator = plugin.animators.remove(args.cell())?;
    let driven = animator.target.filter(|&it| plugin.sender.driver(it) == Some(animator.handle));
    plugin.dispose(&animator);
    driven.inspect(|&target| plugin.sender.hurry(target, &plugin.movers, *host));
    TRUE
}
