//! The natives that create, load and clear templates, which Pawn calls animations.

use super::call::{NativeCall, NativeResult, TRUE};
use crate::animators::BYTES_PER_NODE;
use motile_timeline::Timeline;

pub fn create(NativeCall { plugin, script, .. }: &mut NativeCall) -> NativeResult {
    let lease = plugin.animators.quota.empty_lease();
    plugin.animators.add_template(*script, Timeline::new(), lease)
}

pub fn load(NativeCall { plugin, host, script, args }: &mut NativeCall) -> NativeResult {
    let (name, id) = (args.name()?, args.name()?);
    let timeline = plugin.files.load_timeline(&name.text, &id, plugin.map.loaded(), *host)?;
    let lease = plugin.animators.quota.lease(timeline.memory_usage().div_ceil(BYTES_PER_NODE))?;
    plugin.animators.add_template(*script, timeline, lease)
}

pub fn clear(call: &mut NativeCall) -> NativeResult {
    let lease = call.plugin.animators.quota.empty_lease();
    let template = call.plugin.animators.template(call.args.cell())?;
    (template.timeline, template.lease, template.overlap_delay) = (Timeline::new(), lease, None);
    TRUE
}

pub fn together(call: &mut NativeCall) -> NativeResult {
    let template = call.plugin.animators.template(call.args.cell())?;
    template.overlap_delay = Some(call.args.millis()?);
    TRUE
}
