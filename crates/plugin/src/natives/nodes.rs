//! The natives that add nodes, to an animator or to a template.

use super::{Args, Call, Outcome, TRUE};
use crate::failure::Failure;
use crate::sender::Change;
use motile_timeline::{Easing, Node, Timeline};
use std::time::Duration;

/// A node, and how many nodes' worth of memory it takes.
type Parsed = Result<(Node, usize), Failure>;

const BYTES_IN_A_NODE: usize = 100;

pub fn eased<'a, T>(
    args: &mut Args<'a>,
    value: fn(&mut Args<'a>) -> T,
    node: fn(T, Duration, Easing) -> Node,
) -> Parsed {
    Ok((node(value(args), args.millis()?, args.easing()?), 1))
}

pub fn wait(args: &mut Args) -> Parsed {
    Ok((Node::wait(args.millis()?), 1))
}

pub fn event(args: &mut Args) -> Parsed {
    let name = args.text()?;
    let size = 1 + name.len() / BYTES_IN_A_NODE;
    Ok((Node::event(name), size))
}

pub fn add_to_animator(call: &mut Call, parse: fn(&mut Args) -> Parsed) -> Outcome {
    let id = call.args.cell();
    let animator = call.plugin.animators.get(id)?;
    let (node, size) = parse(&mut call.args)?;
    animator.share.grow(size, || Ok(call.plugin.pool.push(animator.handle, node)?))?;
    call.report(id, Change::Future)
}

pub fn add_to_template(call: &mut Call, parse: fn(&mut Args) -> Parsed) -> Outcome {
    let template = call.plugin.animators.template(call.args.cell())?;
    let (node, size) = parse(&mut call.args)?;
    template.share.grow(size, || Ok(template.timeline.push(node)?))?;
    TRUE
}

pub fn clear_template(call: &mut Call) -> Outcome {
    let share = call.plugin.animators.quota.empty_share();
    let template = call.plugin.animators.template(call.args.cell())?;
    (template.timeline, template.share) = (Timeline::new(), share);
    TRUE
}
