//! The table of all natives: each one's Pawn name, its number of arguments, and its implementation.

use super::call::{NativeCall, TRUE};
use super::dispatch::{NativeDef, easing, native, quiet};
use super::nodes::{self, add_to_animator, add_to_template};
use super::{
    direction, groups, lifecycle, map, network, playback, queries, replace, templates,
    world_building, world_running,
};
use crate::host::Entity;
use crate::pawn::{Cell, float_to_cell, millis_to_cell};
use crate::worlds::{MemberKind, PusherSource};
use motile_physics::{JointKind, State as BodyState, World};
use motile_timeline::{Direction, Easing, Node, Pool, State};

/// Expands each row of the `nodes` block into two natives: one for animators and one for templates.
/// A row has their two names, their number of arguments with the handle, and the node's parser.
macro_rules! natives {
    (nodes { $($for_animator:literal, $for_template:literal, $arity:literal, $parse:expr;)* } $($other:expr,)*) => {
        &[
            $(native($for_animator, $arity, |call| add_to_animator(call, $parse)),
              native($for_template, $arity, |call| add_to_template(call, $parse)),)*
            $($other,)*
        ]
    };
}

pub const NATIVES: &[NativeDef] = natives! {
    // Nodes.
    nodes {
        c"OA_MoveTo", c"OA_AnimationMoveTo", 6, |call| nodes::with_vector(call, Node::move_to);
        c"OA_MoveBy", c"OA_AnimationMoveBy", 6, |call| nodes::with_vector(call, Node::move_by);
        c"OA_MoveLocal", c"OA_AnimationMoveLocal", 6, |call| nodes::with_vector(call, Node::move_local);
        c"OA_RotateTo", c"OA_AnimationRotateTo", 6, |call| nodes::with_vector(call, Node::rotate_to);
        c"OA_RotateBy", c"OA_AnimationRotateBy", 6, |call| nodes::with_vector(call, Node::rotate_by);
        c"OA_LookAt", c"OA_AnimationLookAt", 6, |call| nodes::with_vector(call, Node::look_at);
        c"OA_TransformTo", c"OA_AnimationTransformTo", 9, |call| nodes::with_pose(call, Node::transform_to);
        c"OA_TransformBy", c"OA_AnimationTransformBy", 9, |call| nodes::with_pose(call, Node::transform_by);
        c"OA_Hinge", c"OA_AnimationHinge", 10, |call| nodes::with_axis(call, Node::hinge);
        c"OA_Orbit", c"OA_AnimationOrbit", 10, |call| nodes::with_axis(call, Node::orbit);
        c"OA_MovePath", c"OA_AnimationMovePath", 7, nodes::path;
        c"OA_Wait", c"OA_AnimationWait", 2, nodes::wait;
        c"OA_Event", c"OA_AnimationEvent", 2, |call| nodes::with_name(call.args.text()?, Node::event);
        c"OA_Label", c"OA_AnimationLabel", 2, |call| nodes::with_name(call.args.name()?.text, Node::label);
        c"OA_Append", c"OA_AnimationAppend", 2, nodes::nested;
    }
    native(c"OA_SetPosition", 4, |call| add_to_animator(call, |call| Ok((Node::set_position(call.args.vector()), 1)))),
    native(c"OA_SetRotation", 4, |call| add_to_animator(call, |call| Ok((Node::set_rotation(call.args.vector()), 1)))),
    native(c"OA_Together", 2, nodes::together),
    native(c"OA_AnimationTogether", 2, templates::together),

    // Custom easings.
    easing(c"OA_EaseBezier", 4, |NativeCall { plugin, args, .. }| plugin.easings.intern(Easing::cubic_bezier(args.float(), args.float(), args.float(), args.float())?)),
    easing(c"OA_EaseSteps", 1, |NativeCall { plugin, args, .. }| plugin.easings.intern(Easing::steps(args.at_least(1, "a number of steps")?)?)),
    easing(c"OA_EaseSpring", 1, |NativeCall { plugin, args, .. }| plugin.easings.intern(Easing::spring(args.float())?)),

    // Animators.
    native(c"OA_Create", 1, |call| lifecycle::create(call, Entity::GlobalObject)),
    native(c"OA_CreatePlayerObject", 2, lifecycle::create_for_player_object),
    native(c"OA_CreateDynamicObject", 1, |call| lifecycle::create(call, Entity::DynamicObject)),
    native(c"OA_CreateVehicle", 1, |call| lifecycle::create(call, Entity::Vehicle)),
    native(c"OA_CreateActor", 1, |call| lifecycle::create(call, Entity::Actor)),
    native(c"OA_CreateCamera", 4, lifecycle::create_for_camera),
    native(c"OA_CreateGroup", 6, lifecycle::create_group),
    native(c"OA_Destroy", 1, lifecycle::destroy),
    quiet(c"OA_IsValid", 1, |call| call.animator_arg().and(TRUE)),
    native(c"OA_SetData", 2, queries::set_data),
    native(c"OA_GetData", 1, |call| queries::property(call, |it| it.data() as Cell)),
    native(c"OA_GetTargetType", 1, |call| Ok(queries::target(call)?.kind)),
    native(c"OA_GetTarget", 1, |call| Ok(queries::target(call)?.id)),
    native(c"OA_GetTargetPlayer", 1, |call| Ok(queries::target(call)?.player)),

    // Replacing the nodes or the origin.
    native(c"OA_Clear", 1, |call| call.with_route_change(replace::clear)),
    native(c"OA_SetOrigin", 7, |call| playback::jump(call, playback::set_origin)),
    native(c"OA_SmoothMove", 8, |call| call.with_route_change(replace::smooth_move)),
    native(c"OA_Retarget", 5, |call| call.with_route_change(|call| replace::retarget(call, false))),
    native(c"OA_RetargetTransform", 8, |call| call.with_route_change(|call| replace::retarget(call, true))),

    // Playback.
    native(c"OA_Play", 1, |call| playback::play(call, false)),
    native(c"OA_PlayAfter", 2, |call| playback::play(call, true)),
    native(c"OA_PlayStaggered", 3, playback::play_staggered),
    native(c"OA_Pause", 1, |call| direction::halt(call, Pool::pause)),
    native(c"OA_Resume", 1, playback::resume),
    native(c"OA_Stop", 1, |call| direction::halt(call, Pool::stop)),
    native(c"OA_Reset", 1, |call| playback::jump(call, playback::reset)),
    native(c"OA_Reverse", 1, direction::reverse),
    native(c"OA_PlayForward", 1, |call| direction::play_toward(call, Direction::Forward)),
    native(c"OA_PlayBackward", 1, |call| direction::play_toward(call, Direction::Backward)),
    native(c"OA_Seek", 2, |call| playback::jump(call, playback::seek)),
    native(c"OA_SeekLabel", 2, |call| playback::jump(call, playback::seek_label)),
    native(c"OA_SetSpeed", 2, playback::set_speed),
    native(c"OA_SetLoop", 2, |call| playback::set_loop_option(call, Pool::set_looping)),
    native(c"OA_SetLoopCount", 2, playback::set_loop_count),
    native(c"OA_SetPingPong", 2, |call| call.with_route_change(|call| playback::set_loop_option(call, Pool::set_ping_pong))),
    native(c"OA_SetCarryOn", 2, |call| call.with_route_change(|call| playback::set_loop_option(call, Pool::set_carry_on))),
    native(c"OA_SetEaseBack", 2, playback::set_ease_back),
    quiet(c"OA_IsPlaying", 1, |call| queries::property(call, |it| (it.state() == State::Playing).into())),
    quiet(c"OA_IsPaused", 1, |call| queries::property(call, |it| (it.state() == State::Paused).into())),
    native(c"OA_GetSpeed", 1, |call| queries::property(call, |it| float_to_cell(it.speed() as f32))),
    native(c"OA_GetTime", 1, |call| queries::property(call, |it| millis_to_cell(it.time()))),
    native(c"OA_GetDuration", 1, |call| queries::property(call, |it| millis_to_cell(it.timeline().duration()))),
    native(c"OA_GetPose", 7, queries::get_pose),
    native(c"OA_GetDirection", 1, direction::get_direction),
    native(c"OA_GetVelocity", 4, queries::get_velocity),

    // Groups.
    native(c"OA_Attach", 2, |call| groups::attach(call, false)),
    native(c"OA_AttachAt", 8, groups::attach_at),
    native(c"OA_AttachUpright", 5, |call| groups::attach(call, true)),
    native(c"OA_Trail", 3, groups::trail),
    native(c"OA_Detach", 1, groups::detach),

    // Templates.
    native(c"OA_AnimationCreate", 0, templates::create),
    native(c"OA_LoadAnimation", 2, templates::load),
    native(c"OA_AnimationDestroy", 1, |call| call.plugin.animators.remove_template(call.args.cell()).and(TRUE)),
    native(c"OA_AnimationClear", 1, templates::clear),
    native(c"OA_ApplyAnimation", 2, |call| call.with_route_change(replace::apply_template)),

    // The map.
    native(c"OA_MapLoad", 1, map::load),
    native(c"OA_MapAddObject", 7, map::add_object),
    native(c"OA_MapRemoveObject", 1, map::remove_object),
    native(c"OA_MapRemoveBuilding", 5, map::remove_building),
    native(c"OA_MapLoadObjects", 1, map::load_objects),
    native(c"OA_RayCast", 13, map::cast_ray),
    native(c"OA_GroundZ", 4, map::ground_z),

    // Physics worlds.
    native(c"OA_WorldCreate", 2, world_building::create),
    native(c"OA_WorldLoad", 4, world_building::load),
    native(c"OA_WorldDestroy", 1, world_building::destroy),
    native(c"OA_WorldUseMap", 2, world_building::use_map),
    native(c"OA_WorldAddPlane", 10, world_building::add_plane),
    native(c"OA_WorldStart", 1, world_running::start),
    native(c"OA_WorldPause", 1, world_running::pause),
    native(c"OA_WorldReset", 1, world_running::reset),
    native(c"OA_WorldGetPace", 1, world_running::get_pace),
    native(c"OA_WorldBlast", 6, world_running::blast),

    // Bodies.
    native(c"OA_WorldAddBody", 9, |call| world_building::add_body(call, world_building::sphere)),
    native(c"OA_WorldAddBall", 9, |call| world_building::add_body(call, world_building::ball)),
    native(c"OA_WorldAddBox", 13, |call| world_building::add_body(call, world_building::cuboid)),
    native(c"OA_WorldAddModel", 11, |call| world_building::add_body(call, world_building::model)),
    native(c"OA_WorldAddPlayer", 2, |call| world_building::add_pusher(call, PusherSource::Player)),
    native(c"OA_WorldAddVehicle", 2, |call| world_building::add_pusher(call, PusherSource::Vehicle)),
    native(c"OA_WorldFindBody", 2, |call| world_building::find(call, MemberKind::Body)),
    native(c"OA_BodyDestroy", 1, |call| world_building::destroy_member(call, MemberKind::Body)),
    quiet(c"OA_IsValidBody", 1, |call| call.plugin.motion.worlds.member(MemberKind::Body, call.args.cell()).and(TRUE)),
    native(c"OA_BodyIsResting", 1, world_running::is_resting),
    native(c"OA_BodyPush", 4, |call| world_running::change_motion(call, World::push)),
    native(c"OA_BodyPushAt", 7, world_running::push_at),
    native(c"OA_BodyPlace", 7, world_running::place),
    native(c"OA_BodySetRotation", 4, world_running::set_rotation),
    native(c"OA_BodySetVelocity", 4, |call| world_running::change_motion(call, World::set_velocity)),
    native(c"OA_BodySetSpin", 4, |call| world_running::change_motion(call, World::set_spin)),
    native(c"OA_BodyGetPosition", 4, |call| world_running::get_vector(call, BodyState::position)),
    native(c"OA_BodyGetRotation", 4, |call| world_running::get_vector(call, BodyState::orientation)),
    native(c"OA_BodyGetVelocity", 4, |call| world_running::get_vector(call, BodyState::velocity)),
    native(c"OA_BodyGetSpin", 4, |call| world_running::get_vector(call, BodyState::spin)),
    native(c"OA_BodySetSurface", 4, world_running::set_surface),
    native(c"OA_BodyFollow", 2, world_running::follow),
    native(c"OA_BodySetData", 2, |call| world_building::set_data(call, MemberKind::Body)),
    native(c"OA_BodyGetData", 1, |call| world_building::get_data(call, MemberKind::Body)),

    // Links and joints.
    native(c"OA_WorldAddSpring", 7, |call| world_building::add_link(call, false)),
    native(c"OA_WorldAddRope", 7, |call| world_building::add_link(call, true)),
    native(c"OA_WorldFindLink", 2, |call| world_building::find(call, MemberKind::Link)),
    native(c"OA_LinkDestroy", 1, |call| world_building::destroy_member(call, MemberKind::Link)),
    native(c"OA_LinkSetData", 2, |call| world_building::set_data(call, MemberKind::Link)),
    native(c"OA_LinkGetData", 1, |call| world_building::get_data(call, MemberKind::Link)),
    native(c"OA_WorldAddHinge", 12, |call| world_building::add_joint(call, JointKind::Hinge)),
    native(c"OA_WorldAddSlider", 9, |call| world_building::add_joint(call, JointKind::Slider)),
    native(c"OA_WorldAddBallJoint", 11, |call| world_building::add_joint(call, JointKind::Ball)),
    native(c"OA_WorldAddWeld", 4, |call| world_building::add_joint(call, JointKind::Weld)),
    native(c"OA_WorldFindJoint", 2, |call| world_building::find(call, MemberKind::Joint)),
    native(c"OA_JointDestroy", 1, |call| world_building::destroy_member(call, MemberKind::Joint)),
    native(c"OA_JointSetMotor", 3, world_running::set_motor),
    native(c"OA_JointStopMotor", 1, world_running::stop_motor),
    native(c"OA_JointGetPosition", 1, world_running::get_joint_position),
    native(c"OA_JointSetData", 2, |call| world_building::set_data(call, MemberKind::Joint)),
    native(c"OA_JointGetData", 1, |call| world_building::get_data(call, MemberKind::Joint)),

    // Ties.
    native(c"OA_TieToBody", 2, |call| world_running::tie(call, MemberKind::Body)),
    native(c"OA_TieToLink", 2, |call| world_running::tie(call, MemberKind::Link)),
    native(c"OA_Untie", 1, world_running::untie),

    // The network and diagnostics.
    native(c"OA_SetTolerance", 3, network::set_tolerance),
    native(c"OA_SetMessageBudget", 1, network::set_message_budget),
    native(c"OA_SetDebug", 1, queries::set_debug),
    quiet(c"OA_GetLastError", 0, |call| Ok(call.plugin.last_error as Cell)),
    native(c"OA_GetPlayingCount", 0, queries::playing_count),
    native(c"OA_GetTickTime", 0, |call| Ok(float_to_cell(call.plugin.replicator.stats().mean_tick_millis))),
    native(c"OA_GetMessageRate", 0, |call| Ok(call.plugin.replicator.stats().max_message_rate as Cell)),
    native(c"OA_GetToleranceStretch", 0, |call| Ok(float_to_cell(call.plugin.replicator.stats().max_budget_error))),

    // Private to the include.
    quiet(c"OA__IsOwnMove", 3, network::is_own_move),
    quiet(c"OA__ArrivalAction", 3, network::arrival_action),
};
