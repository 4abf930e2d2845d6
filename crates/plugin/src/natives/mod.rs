//! The natives: their table, and the rules that they share.

mod args;
mod call;
mod lifecycle;
mod nodes;
mod playback;
mod queries;

pub use args::{Memory, text_to_cells};

use crate::failure::{Code, Failure};
use crate::host::{Cell, Host, ScriptId};
use crate::plugin::Plugin;
use args::Args;
use call::Call;
use motile_timeline::{Node, Pool, State};
use nodes::{add_to_animator, add_to_template};
use std::ffi::CStr;

type Outcome = Result<Cell, Failure>;
const TRUE: Outcome = Ok(1);

pub struct Native {
    pub name: &'static CStr,
    arity: usize,
    /// Leaves the last error as it is.
    is_quiet: bool,
    run: fn(&mut Call) -> Outcome,
}

const fn native(name: &'static CStr, arity: usize, run: fn(&mut Call) -> Outcome) -> Native {
    Native { name, arity, is_quiet: false, run }
}

const fn quiet(name: &'static CStr, arity: usize, run: fn(&mut Call) -> Outcome) -> Native {
    Native { name, arity, is_quiet: true, run }
}

#[rustfmt::skip]
pub const NATIVES: &[Native] = &[
    native(c"OA_Create", 1, lifecycle::create),
    native(c"OA_CreatePlayerObject", 2, lifecycle::create_for_player_object),
    native(c"OA_CreateDynamicObject", 1, lifecycle::create_for_dynamic_object),
    native(c"OA_Destroy", 1, lifecycle::destroy),
    quiet(c"OA_IsValid", 1, |call| call.plugin.animators.get(call.args.cell()).and(TRUE)),

    native(c"OA_MoveTo", 6, |call| add_to_animator(call, |args| nodes::eased(args, Args::vector, Node::move_to))),
    native(c"OA_MoveBy", 6, |call| add_to_animator(call, |args| nodes::eased(args, Args::vector, Node::move_by))),
    native(c"OA_RotateTo", 6, |call| add_to_animator(call, |args| nodes::eased(args, Args::vector, Node::rotate_to))),
    native(c"OA_RotateBy", 6, |call| add_to_animator(call, |args| nodes::eased(args, Args::vector, Node::rotate_by))),
    native(c"OA_TransformTo", 9, |call| add_to_animator(call, |args| nodes::eased(args, Args::pose, Node::transform_to))),
    native(c"OA_TransformBy", 9, |call| add_to_animator(call, |args| nodes::eased(args, Args::pose, Node::transform_by))),
    native(c"OA_SetPosition", 4, |call| add_to_animator(call, |args| Ok((Node::set_position(args.vector()), 1)))),
    native(c"OA_SetRotation", 4, |call| add_to_animator(call, |args| Ok((Node::set_rotation(args.vector()), 1)))),
    native(c"OA_Wait", 2, |call| add_to_animator(call, nodes::wait)),
    native(c"OA_Event", 2, |call| add_to_animator(call, nodes::event)),
    native(c"OA_Clear", 1, lifecycle::clear),
    native(c"OA_SetOrigin", 7, playback::set_origin),
    native(c"OA_SmoothMove", 8, lifecycle::smooth_move),

    native(c"OA_Play", 1, playback::play),
    native(c"OA_Pause", 1, |call| playback::halt(call, Pool::pause)),
    native(c"OA_Resume", 1, playback::resume),
    native(c"OA_Stop", 1, |call| playback::halt(call, Pool::stop)),
    native(c"OA_Reset", 1, playback::reset),
    native(c"OA_Reverse", 1, playback::reverse),
    native(c"OA_Seek", 2, playback::seek),
    native(c"OA_SetSpeed", 2, playback::set_speed),
    native(c"OA_SetLoop", 2, |call| playback::switch(call, Pool::set_looping)),
    native(c"OA_SetPingPong", 2, |call| playback::switch(call, Pool::set_ping_pong)),
    native(c"OA_SetLoopCount", 2, playback::set_loop_count),
    native(c"OA_SetTolerance", 3, playback::set_tolerance),

    quiet(c"OA_IsPlaying", 1, |call| queries::ask(call, |it| (it.state() == State::Playing).into())),
    quiet(c"OA_IsPaused", 1, |call| queries::ask(call, |it| (it.state() == State::Paused).into())),
    native(c"OA_GetSpeed", 1, |call| queries::ask(call, |it| args::float_cell(it.speed() as f32))),
    native(c"OA_GetTime", 1, |call| queries::ask(call, |it| args::millis_cell(it.time()))),
    native(c"OA_GetDuration", 1, |call| queries::ask(call, |it| args::millis_cell(it.timeline().duration()))),
    native(c"OA_GetPose", 7, queries::get_pose),

    native(c"OA_AnimationCreate", 0, |call| call.plugin.animators.add_template(call.script)),
    native(c"OA_AnimationDestroy", 1, |call| call.plugin.animators.remove_template(call.args.cell()).and(TRUE)),
    native(c"OA_AnimationClear", 1, nodes::clear_template),
    native(c"OA_AnimationMoveTo", 6, |call| add_to_template(call, |args| nodes::eased(args, Args::vector, Node::move_to))),
    native(c"OA_AnimationMoveBy", 6, |call| add_to_template(call, |args| nodes::eased(args, Args::vector, Node::move_by))),
    native(c"OA_AnimationRotateTo", 6, |call| add_to_template(call, |args| nodes::eased(args, Args::vector, Node::rotate_to))),
    native(c"OA_AnimationRotateBy", 6, |call| add_to_template(call, |args| nodes::eased(args, Args::vector, Node::rotate_by))),
    native(c"OA_AnimationTransformTo", 9, |call| add_to_template(call, |args| nodes::eased(args, Args::pose, Node::transform_to))),
    native(c"OA_AnimationTransformBy", 9, |call| add_to_template(call, |args| nodes::eased(args, Args::pose, Node::transform_by))),
    native(c"OA_AnimationWait", 2, |call| add_to_template(call, nodes::wait)),
    native(c"OA_AnimationEvent", 2, |call| add_to_template(call, nodes::event)),
    native(c"OA_ApplyAnimation", 2, lifecycle::apply_template),

    native(c"OA_SetMessageBudget", 1, queries::set_message_budget),
    native(c"OA_SetDebug", 1, queries::set_debug),
    quiet(c"OA_GetLastError", 0, |call| Ok(call.plugin.last_error as Cell)),
    native(c"OA_GetPlayingCount", 0, queries::playing_count),
    native(c"OA_GetTickTime", 0, |call| Ok(args::float_cell(call.plugin.sender.readings().tick_millis))),
    native(c"OA_GetMessageRate", 0, |call| Ok(call.plugin.sender.readings().busiest_messages as Cell)),
    native(c"OA_GetToleranceStretch", 0, |call| Ok(args::float_cell(call.plugin.sender.readings().stretch))),
    quiet(c"OA__IsOwnMove", 3, queries::is_own_move),
];

impl Native {
    /// Runs the native for a script. A failure gives 0, which is false and no handle.
    pub fn call(
        &self,
        plugin: &mut Plugin,
        host: &mut dyn Host,
        script: ScriptId,
        cells: &[Cell],
        memory: &mut dyn Memory,
    ) -> Cell {
        plugin.catch_up(host);
        let outcome = if cells.len() == self.arity {
            (self.run)(&mut Call { plugin, host, script, args: Args::new(cells, memory) })
        } else {
            Err(Failure::ArgumentCount { expected: self.arity, given: cells.len() })
        };
        plugin.hear_news();
        if !self.is_quiet {
            plugin.last_error = outcome.as_ref().map_or_else(Failure::code, |_| Code::None);
            if let (Err(failure), true) = (&outcome, plugin.debug) {
                host.log(&format!("{} failed: {failure}.", self.name.to_string_lossy()));
            }
        }
        outcome.unwrap_or(0)
    }
}
