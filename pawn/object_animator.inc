// ObjectAnimator: moves and rotates objects smoothly on SA-MP and open.mp. MIT licence.
// Include this file after <a_samp> or <open.mp>. Units are metres, degrees and milliseconds.
// docs/api-reference.md explains every native. In the plugin's archive, it is under manual/.

#if defined OA_INCLUDED
	#endinput
#endif
#define OA_INCLUDED

#if !defined CreateObject
	#error Include <a_samp> or <open.mp> before <object_animator>.
#endif

const Animator:INVALID_ANIMATOR = Animator:0;
const Animation:INVALID_ANIMATION = Animation:0;
const World:INVALID_WORLD = World:0;
const Body:INVALID_BODY = Body:0;
const Link:INVALID_LINK = Link:0;
const Joint:INVALID_JOINT = Joint:0;
const MapObject:INVALID_MAP_OBJECT = MapObject:0;

// Error codes. A native that fails changes nothing, and OA_GetLastError then returns one of these.
enum
{
	OA_ERROR_NONE,
	OA_ERROR_INVALID_HANDLE,
	OA_ERROR_OBJECT_NOT_FOUND,
	OA_ERROR_EMPTY_TIMELINE,
	OA_ERROR_ALREADY_PLAYING,
	OA_ERROR_NOT_PLAYING,
	OA_ERROR_INVALID_PARAMETER,
	OA_ERROR_MAX_CAPACITY
}

// Easings make a move speed up or slow down. You can leave out OA_, unless another include uses that name.
enum
{
	OA_EASE_LINEAR,
	OA_EASE_IN_QUAD, OA_EASE_OUT_QUAD, OA_EASE_IN_OUT_QUAD,
	OA_EASE_IN_CUBIC, OA_EASE_OUT_CUBIC, OA_EASE_IN_OUT_CUBIC,
	OA_EASE_IN_QUART, OA_EASE_OUT_QUART, OA_EASE_IN_OUT_QUART,
	OA_EASE_IN_QUINT, OA_EASE_OUT_QUINT, OA_EASE_IN_OUT_QUINT,
	OA_EASE_IN_SINE, OA_EASE_OUT_SINE, OA_EASE_IN_OUT_SINE,
	OA_EASE_IN_EXPO, OA_EASE_OUT_EXPO, OA_EASE_IN_OUT_EXPO,
	OA_EASE_IN_CIRC, OA_EASE_OUT_CIRC, OA_EASE_IN_OUT_CIRC,
	OA_EASE_IN_BACK, OA_EASE_OUT_BACK, OA_EASE_IN_OUT_BACK,
	OA_EASE_IN_ELASTIC, OA_EASE_OUT_ELASTIC, OA_EASE_IN_OUT_ELASTIC,
	OA_EASE_IN_BOUNCE, OA_EASE_OUT_BOUNCE, OA_EASE_IN_OUT_BOUNCE,
	OA_EASE_SMOOTHSTEP, OA_EASE_SMOOTHERSTEP, OA_EASE_STEP
}

// The results of OA_GetTargetType.
enum
{
	OA_TARGET_NONE,
	OA_TARGET_OBJECT,
	OA_TARGET_PLAYER_OBJECT,
	OA_TARGET_DYNAMIC_OBJECT,
	OA_TARGET_VEHICLE,
	OA_TARGET_ACTOR,
	OA_TARGET_CAMERA
}

// Flags for OA_MovePath. Combine them with |.
enum
{
	OA_PATH_CLOSED = 1,
	OA_PATH_FACE = 2,
	OA_PATH_RELATIVE = 4
}

// Pass this as ms to give a speed instead of a duration: metres per second, or degrees per second for a rotation.
stock OA_SPEED(Float:speed)
{
	return _:speed > 0 ? (_:speed | cellmin) : -1;
}

// Animators. An animator controls one object, its target. The target's position and rotation at
// creation are the origin, where the animation starts.
native Animator:OA_Create(objectid);
native Animator:OA_CreatePlayerObject(playerid, objectid);
native Animator:OA_CreateGroup(Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
//     OA_CreateDynamicObject, OA_CreateVehicle, OA_CreateActor and OA_CreateCamera are defined below.
native bool:OA_Destroy(Animator:animator);
native bool:OA_IsValid(Animator:animator);
native bool:OA_SetData(Animator:animator, {Animator, Animation, World, Body, Link, Joint, MapObject, bool, _}:data);
native OA_GetData(Animator:animator);
native OA_GetTarget(Animator:animator);
native OA_GetTargetType(Animator:animator);
native OA_GetTargetPlayer(Animator:animator);

// Nodes. A node is one step of an animation. It starts when the previous node ends.
// These natives only add nodes. Call OA_Play to move the target.
native bool:OA_MoveTo(Animator:animator, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_MoveBy(Animator:animator, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_RotateTo(Animator:animator, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_RotateBy(Animator:animator, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_TransformTo(Animator:animator, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_TransformBy(Animator:animator, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_SetPosition(Animator:animator, Float:x, Float:y, Float:z);
native bool:OA_SetRotation(Animator:animator, Float:rx, Float:ry, Float:rz);
native bool:OA_Wait(Animator:animator, ms);
native bool:OA_Event(Animator:animator, const name[]);
native bool:OA_MoveLocal(Animator:animator, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_MovePath(Animator:animator, const Float:points[][3], ms, easing = OA_EASE_LINEAR, flags = 0, Float:front = 0.0, count = sizeof points);
native bool:OA_Hinge(Animator:animator, Float:pivotX, Float:pivotY, Float:pivotZ, Float:axisX, Float:axisY, Float:axisZ, Float:degrees, ms, easing = OA_EASE_LINEAR);
native bool:OA_Orbit(Animator:animator, Float:pivotX, Float:pivotY, Float:pivotZ, Float:axisX, Float:axisY, Float:axisZ, Float:degrees, ms, easing = OA_EASE_LINEAR);
native bool:OA_LookAt(Animator:animator, Float:x, Float:y, Float:z, ms = 0, easing = OA_EASE_LINEAR);
native bool:OA_Label(Animator:animator, const name[]);
native bool:OA_Append(Animator:animator, Animation:other);
native bool:OA_Together(Animator:animator, ms = 0);

// These natives replace the nodes or the origin.
native bool:OA_Clear(Animator:animator);
native bool:OA_SetOrigin(Animator:animator, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz);
native bool:OA_SmoothMove(Animator:animator, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms = 2000);
native bool:OA_Retarget(Animator:animator, Float:x, Float:y, Float:z, ms);
native bool:OA_RetargetTransform(Animator:animator, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms);

// Custom easings. Use the result in place of an EASE_ constant.
native OA_EaseBezier(Float:x1, Float:y1, Float:x2, Float:y2);
native OA_EaseSteps(count);
native OA_EaseSpring(Float:dampingRatio);

// Playback.
native bool:OA_Play(Animator:animator);
native bool:OA_PlayAfter(Animator:animator, ms);
native bool:OA_PlayStaggered(const Animator:animators[], ms, count = sizeof animators);
native bool:OA_Pause(Animator:animator);
native bool:OA_Resume(Animator:animator);
native bool:OA_Stop(Animator:animator);
native bool:OA_Reset(Animator:animator);
native bool:OA_Reverse(Animator:animator);
native bool:OA_PlayForward(Animator:animator);
native bool:OA_PlayBackward(Animator:animator);
native bool:OA_Seek(Animator:animator, ms);
native bool:OA_SeekLabel(Animator:animator, const name[]);
native bool:OA_SetSpeed(Animator:animator, Float:speed);
native bool:OA_SetLoop(Animator:animator, bool:on);
native bool:OA_SetLoopCount(Animator:animator, count);
native bool:OA_SetPingPong(Animator:animator, bool:on);
native bool:OA_SetCarryOn(Animator:animator, bool:on);
native bool:OA_SetEaseBack(Animator:animator, bool:on);
native bool:OA_IsPlaying(Animator:animator);
native bool:OA_IsPaused(Animator:animator);
native Float:OA_GetSpeed(Animator:animator);
native OA_GetTime(Animator:animator);
native OA_GetDuration(Animator:animator);
native bool:OA_GetPose(Animator:animator, &Float:x, &Float:y, &Float:z, &Float:rx = 0.0, &Float:ry = 0.0, &Float:rz = 0.0);
native OA_GetDirection(Animator:animator);
native bool:OA_GetVelocity(Animator:animator, &Float:x, &Float:y, &Float:z);

// Groups. An attached animator (a part) moves with its group. Any animator can be a group.
native bool:OA_Attach(Animator:part, Animator:group);
native bool:OA_AttachAt(Animator:part, Animator:group, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native bool:OA_AttachUpright(Animator:part, Animator:group, Float:pivotX = 0.0, Float:pivotY = 0.0, Float:pivotZ = 0.0);
native bool:OA_Trail(Animator:follower, Animator:leader, Float:metres);
native bool:OA_Detach(Animator:part);

// Templates. A template is a list of nodes that you can apply to many animators.
native Animation:OA_AnimationCreate();
native Animation:OA_LoadAnimation(const file[], const id[]);
native bool:OA_AnimationDestroy(Animation:animation);
native bool:OA_AnimationClear(Animation:animation);
native bool:OA_AnimationMoveTo(Animation:animation, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationMoveBy(Animation:animation, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationRotateTo(Animation:animation, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationRotateBy(Animation:animation, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationTransformTo(Animation:animation, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationTransformBy(Animation:animation, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationWait(Animation:animation, ms);
native bool:OA_AnimationEvent(Animation:animation, const name[]);
native bool:OA_AnimationMoveLocal(Animation:animation, Float:x, Float:y, Float:z, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationMovePath(Animation:animation, const Float:points[][3], ms, easing = OA_EASE_LINEAR, flags = 0, Float:front = 0.0, count = sizeof points);
native bool:OA_AnimationHinge(Animation:animation, Float:pivotX, Float:pivotY, Float:pivotZ, Float:axisX, Float:axisY, Float:axisZ, Float:degrees, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationOrbit(Animation:animation, Float:pivotX, Float:pivotY, Float:pivotZ, Float:axisX, Float:axisY, Float:axisZ, Float:degrees, ms, easing = OA_EASE_LINEAR);
native bool:OA_AnimationLookAt(Animation:animation, Float:x, Float:y, Float:z, ms = 0, easing = OA_EASE_LINEAR);
native bool:OA_AnimationLabel(Animation:animation, const name[]);
native bool:OA_AnimationAppend(Animation:animation, Animation:other);
native bool:OA_AnimationTogether(Animation:animation, ms = 0);
native bool:OA_ApplyAnimation(Animator:animator, Animation:animation);

// The game's map, from the file that ColAndreas uses. There is one for the whole server.
// These natives change only what bodies and rays hit, and not what players see.
native bool:OA_MapLoad(const file[] = "colandreas/ColAndreas.cadb");
native MapObject:OA_MapAddObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native bool:OA_MapRemoveObject(MapObject:object);
native OA_MapRemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius);
native OA_MapLoadObjects(const file[]);
native bool:OA_RayCast(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, &Float:x, &Float:y, &Float:z, &Float:normalX = 0.0, &Float:normalY = 0.0, &Float:normalZ = 0.0, &modelid = 0);
native bool:OA_GroundZ(Float:x, Float:y, Float:belowZ, &Float:z);

// Live physics. Masses are in kilograms, and forces in newtons. A body with mass 0.0 does not move.
// A stiffness of 0.0 means hard. OA_DEFAULT stands for a value that you do not give.
const Float:OA_DEFAULT = -1.0;
native World:OA_WorldCreate(Float:gravity = 9.81, Float:air = 0.0);
native World:OA_WorldLoad(const file[], Float:x = 0.0, Float:y = 0.0, Float:z = 0.0);
native bool:OA_WorldDestroy(World:world);
native bool:OA_WorldUseMap(World:world, bool:on = true);
native bool:OA_WorldAddPlane(World:world, Float:x, Float:y, Float:z, Float:upX = 0.0, Float:upY = 0.0, Float:upZ = 1.0, Float:stiffness = 0.0, Float:damping = OA_DEFAULT, Float:friction = OA_DEFAULT);
native bool:OA_WorldStart(World:world);
native bool:OA_WorldPause(World:world);
native bool:OA_WorldReset(World:world);
native Float:OA_WorldGetPace(World:world);
native bool:OA_WorldBlast(World:world, Float:x, Float:y, Float:z, Float:radius, Float:impulse);

// Bodies. You can add and destroy them at any time.
native Body:OA_WorldAddBall(World:world, Float:x, Float:y, Float:z, Float:radius, Float:mass = 1.0, Float:bounce = 0.5, Float:friction = 0.5, Float:rolling = 0.2);
native Body:OA_WorldAddBox(World:world, Float:x, Float:y, Float:z, Float:sizeX, Float:sizeY, Float:sizeZ, Float:mass = 1.0, Float:bounce = 0.2, Float:friction = 0.5, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native Body:OA_WorldAddModel(World:world, modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, Float:bounce = 0.2, Float:friction = 0.5);
native Body:OA_WorldAddBody(World:world, Float:x, Float:y, Float:z, Float:mass = 1.0, Float:radius = 0.0, Float:stiffness = 0.0, Float:damping = OA_DEFAULT, Float:friction = OA_DEFAULT);
native Body:OA_WorldAddPlayer(World:world, playerid);
native Body:OA_WorldAddVehicle(World:world, vehicleid);
native Body:OA_WorldFindBody(World:world, const id[]);
native bool:OA_BodyDestroy(Body:body);
native bool:OA_IsValidBody(Body:body);
native bool:OA_BodyIsResting(Body:body);
native bool:OA_BodyPush(Body:body, Float:x, Float:y, Float:z);
native bool:OA_BodyPushAt(Body:body, Float:x, Float:y, Float:z, Float:atX, Float:atY, Float:atZ);
native bool:OA_BodyPlace(Body:body, Float:x, Float:y, Float:z, Float:vx = 0.0, Float:vy = 0.0, Float:vz = 0.0);
native bool:OA_BodySetRotation(Body:body, Float:rx, Float:ry, Float:rz);
native bool:OA_BodySetVelocity(Body:body, Float:x, Float:y, Float:z);
native bool:OA_BodySetSpin(Body:body, Float:x, Float:y, Float:z);
native bool:OA_BodyGetPosition(Body:body, &Float:x, &Float:y, &Float:z);
native bool:OA_BodyGetRotation(Body:body, &Float:rx, &Float:ry, &Float:rz);
native bool:OA_BodyGetVelocity(Body:body, &Float:x, &Float:y, &Float:z);
native bool:OA_BodyGetSpin(Body:body, &Float:x, &Float:y, &Float:z);
native bool:OA_BodySetSurface(Body:body, Float:bounce, Float:friction, Float:rolling = 0.2);
native bool:OA_BodyFollow(Body:body, Animator:animator);
native bool:OA_BodySetData(Body:body, {Animator, Animation, World, Body, Link, Joint, MapObject, bool, _}:data);
native OA_BodyGetData(Body:body);

// Links and joints. A strength of 0.0 has no limit. A joint whose base is INVALID_BODY holds its body to the world.
native Link:OA_WorldAddSpring(World:world, Body:first, Body:second, Float:stiffness = 5000.0, Float:damping = 20.0, Float:strength = 0.0, Float:length = 0.0);
native Link:OA_WorldAddRope(World:world, Body:first, Body:second, Float:stiffness = 0.0, Float:damping = 20.0, Float:strength = 0.0, Float:length = 0.0);
native Link:OA_WorldFindLink(World:world, const id[]);
native bool:OA_LinkDestroy(Link:link);
native bool:OA_LinkSetData(Link:link, {Animator, Animation, World, Body, Link, Joint, MapObject, bool, _}:data);
native OA_LinkGetData(Link:link);
native Joint:OA_WorldAddHinge(World:world, Body:body, Body:base, Float:x, Float:y, Float:z, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0, Float:minDegrees = 0.0, Float:maxDegrees = 0.0, Float:strength = 0.0);
native Joint:OA_WorldAddSlider(World:world, Body:body, Body:base, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0, Float:minMetres = 0.0, Float:maxMetres = 0.0, Float:strength = 0.0);
native Joint:OA_WorldAddBallJoint(World:world, Body:body, Body:base, Float:x, Float:y, Float:z, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0, Float:maxDegrees = 0.0, Float:strength = 0.0);
native Joint:OA_WorldAddWeld(World:world, Body:body, Body:base, Float:strength = 0.0);
native Joint:OA_WorldFindJoint(World:world, const id[]);
native bool:OA_JointDestroy(Joint:joint);
native bool:OA_JointSetMotor(Joint:joint, Float:speed, Float:strength = 0.0);
native bool:OA_JointStopMotor(Joint:joint);
native Float:OA_JointGetPosition(Joint:joint);
native bool:OA_JointSetData(Joint:joint, {Animator, Animation, World, Body, Link, Joint, MapObject, bool, _}:data);
native OA_JointGetData(Joint:joint);

// Ties. A tied animator shows a body or a link.
native bool:OA_TieToBody(Animator:animator, Body:body);
native bool:OA_TieToLink(Animator:animator, Link:link);
native bool:OA_Untie(Animator:animator);

// Network settings: the accuracy of what players see, and the message limit for each player.
native bool:OA_SetTolerance(Animator:animator, Float:metres, Float:degrees);
native bool:OA_SetMessageBudget(perSecond);

// Diagnostics.
native bool:OA_SetDebug(bool:on);
native OA_GetLastError();
native OA_GetPlayingCount();
native Float:OA_GetTickTime();
native OA_GetMessageRate();
native Float:OA_GetToleranceStretch();

// Callbacks. They run in the server's tick, in every script that defines them.
forward OnOAStart(Animator:animator);
forward OnOAPause(Animator:animator);
forward OnOAResume(Animator:animator);
forward OnOAStop(Animator:animator);
forward OnOAFinish(Animator:animator);
forward OnOALoop(Animator:animator, loop_index);
forward OnOANodeStart(Animator:animator, node_index);
forward OnOANodeFinish(Animator:animator, node_index);
forward OnOAEvent(Animator:animator, const event[]);
forward OnOAHit(Body:body, Body:other, Float:speed);
forward OnOARest(Body:body);
forward OnOABreak(Link:link);
forward OnOAJointBreak(Joint:joint);

// The rest of this file is the implementation. Do not use names that start with OA__ in your script.

#if defined STREAMER_ENABLE_TAGS
	#define OA__DYNAMIC DynamicObject
#else
	#define OA__DYNAMIC _
#endif

// The plugin reads this version to check that it is new enough. The format is major * 10000 + minor * 100 + patch.
public OA__IncludeVersion = 100;
#pragma unused OA__IncludeVersion

// The plugin finds the server's natives in a script's native table. The compiler puts a native in that
// table only if some code calls it. This variable is always false, so the calls below never run.
static stock bool:OA__never = false;

forward OA__NameNatives();
public OA__NameNatives()
{
	if (OA__never)
	{
		new Float:OA__f;
		GetMaxPlayers();
		IsPlayerConnected(0);
		IsPlayerNPC(0);
		GetPlayerPos(0, OA__f, OA__f, OA__f);
		GetPlayerState(0);
		GetVehicleModel(0);
		GetVehicleModelInfo(0, VEHICLE_MODEL_INFO_SIZE, OA__f, OA__f, OA__f);
		GetVehiclePos(0, OA__f, OA__f, OA__f);
		GetVehicleZAngle(0, OA__f);
		IsValidObject(0);
		IsValidPlayerObject(0, 0);
		IsObjectMoving(0);
		IsPlayerObjectMoving(0, 0);
		GetObjectPos(0, OA__f, OA__f, OA__f);
		GetPlayerObjectPos(0, 0, OA__f, OA__f, OA__f);
		GetObjectRot(0, OA__f, OA__f, OA__f);
		GetPlayerObjectRot(0, 0, OA__f, OA__f, OA__f);
		SetObjectPos(0, OA__f, OA__f, OA__f);
		SetPlayerObjectPos(0, 0, OA__f, OA__f, OA__f);
		SetObjectRot(0, OA__f, OA__f, OA__f);
		SetPlayerObjectRot(0, 0, OA__f, OA__f, OA__f);
		MoveObject(0, OA__f, OA__f, OA__f, OA__f);
		MovePlayerObject(0, 0, OA__f, OA__f, OA__f, OA__f);
		StopObject(0);
		StopPlayerObject(0, 0);
	}
}

native Animator:OA__CreateDynamicObject(objectid) = OA_CreateDynamicObject;

#if !defined _streamer_included
	// These declarations are for scripts that include <streamer> after this file.
	native OA__IsValidDynamic() = IsValidDynamicObject;
	native OA__IsDynamicMoving() = IsDynamicObjectMoving;
	native OA__GetDynamicPos() = GetDynamicObjectPos;
	native OA__GetDynamicRot() = GetDynamicObjectRot;
	native OA__SetDynamicPos() = SetDynamicObjectPos;
	native OA__SetDynamicRot() = SetDynamicObjectRot;
	native OA__MoveDynamic() = MoveDynamicObject;
	native OA__StopDynamic() = StopDynamicObject;
	native OA__IsItemVisible() = Streamer_IsItemVisible;
	native OA__CountVisibleItems() = Streamer_CountVisibleItems;
	native OA__GetAllVisibleItems() = Streamer_GetAllVisibleItems;
	native OA__GetFloatData() = Streamer_GetFloatData;
	native OA__IsToggleIdleUpdate() = Streamer_IsToggleIdleUpdate;
	native OA__ToggleIdleUpdate() = Streamer_ToggleIdleUpdate;
#endif

// This is a stock, so only scripts that call it need Streamer.
stock Animator:OA_CreateDynamicObject({DynamicObject, _}:objectid)
{
	if (OA__never)
	{
	#if defined OA__MoveDynamic
		OA__IsValidDynamic();
		OA__IsDynamicMoving();
		OA__GetDynamicPos();
		OA__GetDynamicRot();
		OA__SetDynamicPos();
		OA__SetDynamicRot();
		OA__MoveDynamic();
		OA__StopDynamic();
		OA__IsItemVisible();
		OA__CountVisibleItems();
		OA__GetAllVisibleItems();
		OA__GetFloatData();
		OA__IsToggleIdleUpdate();
		OA__ToggleIdleUpdate();
	#else
		new OA__DYNAMIC:OA__id, OA__ids[1], Float:OA__f;
		IsValidDynamicObject(OA__id);
		IsDynamicObjectMoving(OA__id);
		GetDynamicObjectPos(OA__id, OA__f, OA__f, OA__f);
		GetDynamicObjectRot(OA__id, OA__f, OA__f, OA__f);
		SetDynamicObjectPos(OA__id, OA__f, OA__f, OA__f);
		SetDynamicObjectRot(OA__id, OA__f, OA__f, OA__f);
		MoveDynamicObject(OA__id, OA__f, OA__f, OA__f, OA__f);
		StopDynamicObject(OA__id);
		Streamer_IsItemVisible(0, STREAMER_TYPE_OBJECT, OA__id);
		Streamer_CountVisibleItems(0, STREAMER_TYPE_OBJECT);
		Streamer_GetAllVisibleItems(0, STREAMER_TYPE_OBJECT, OA__ids);
		Streamer_GetFloatData(STREAMER_TYPE_OBJECT, OA__id, E_STREAMER_STREAM_DISTANCE, OA__f);
		Streamer_IsToggleIdleUpdate(0);
		Streamer_ToggleIdleUpdate(0, false);
	#endif
	}
	return OA__CreateDynamicObject(_:objectid);
}

native Animator:OA__CreateVehicle(vehicleid) = OA_CreateVehicle;
native Animator:OA__CreateActor(actorid) = OA_CreateActor;
native Animator:OA__CreateCamera(playerid, Float:x, Float:y, Float:z) = OA_CreateCamera;

stock Animator:OA_CreateVehicle(vehicleid)
{
	if (OA__never)
	{
		new Float:OA__f;
		SetVehiclePos(0, OA__f, OA__f, OA__f);
		SetVehicleZAngle(0, OA__f);
		IsVehicleStreamedIn(0, 0);
	}
	return OA__CreateVehicle(vehicleid);
}

stock Animator:OA_CreateActor(actorid)
{
	if (OA__never)
	{
		new Float:OA__f;
		IsValidActor(0);
		GetActorPos(0, OA__f, OA__f, OA__f);
		GetActorFacingAngle(0, OA__f);
		SetActorPos(0, OA__f, OA__f, OA__f);
		SetActorFacingAngle(0, OA__f);
		IsActorStreamedIn(0, 0);
	}
	return OA__CreateActor(actorid);
}

stock Animator:OA_CreateCamera(playerid, Float:x, Float:y, Float:z)
{
	if (OA__never)
	{
		InterpolateCameraPos(0, x, y, z, x, y, z, 0);
		InterpolateCameraLookAt(0, x, y, z, x, y, z, 0);
		SetPlayerCameraPos(0, x, y, z);
		SetPlayerCameraLookAt(0, x, y, z);
		CreatePlayerObject(0, 0, x, y, z, x, y, z);
		DestroyPlayerObject(0, 0);
		AttachCameraToPlayerObject(0, 0);
	}
	return OA__CreateCamera(playerid, x, y, z);
}

// The plugin sends an animation as many short moves, which must not call OnObjectMoved and the two
// similar callbacks. Each OA__Filter public below filters one of these callbacks.
//
// After a script starts, the plugin swaps the addresses of the filter and the callback. The server
// then calls the filter before any hook, and calling the filter's name runs the real callback.
//
// In scripts without this include, the plugin renames the callback to end in _. One filter calls all
// of those.
native OA__ArrivalAction(kind, playerid, objectid);

#define OA__RELAY (1)
#define OA__HOLD (2)

forward OA__FilterObject(objectid);
public OA__FilterObject(objectid)
{
	new OA__action = OA__ArrivalAction(0, 0, objectid);
	if (OA__action == OA__RELAY) CallRemoteFunction("OnObjectMove_", "i", objectid);
	if (OA__action != OA__HOLD) CallLocalFunction("OA__FilterObject", "i", objectid);
	return 1;
}

forward OA__FilterPlayerObject(playerid, objectid);
public OA__FilterPlayerObject(playerid, objectid)
{
	new OA__action = OA__ArrivalAction(1, playerid, objectid);
	if (OA__action == OA__RELAY) CallRemoteFunction("OnPlayerObjectMove_", "ii", playerid, objectid);
	if (OA__action != OA__HOLD) CallLocalFunction("OA__FilterPlayerObject", "ii", playerid, objectid);
	return 1;
}

forward OA__FilterDynamicObject(objectid);
public OA__FilterDynamicObject(objectid)
{
	new OA__action = OA__ArrivalAction(2, 0, objectid);
	if (OA__action == OA__RELAY) CallRemoteFunction("OnDynamicObjectMove_", "i", objectid);
	if (OA__action != OA__HOLD) CallLocalFunction("OA__FilterDynamicObject", "i", objectid);
	return 1;
}

// The hooks below make sure that each callback exists, so that the plugin can swap it. They also filter
// the moves until the script's first tick.
native bool:OA__IsOwnMove(kind, playerid, objectid);

public OnObjectMoved(objectid)
{
	if (!OA__IsOwnMove(0, 0, objectid))
	{
	#if defined OA_OnObjectMoved
		OA_OnObjectMoved(objectid);
	#endif
	}
	return 1;
}
#if defined _ALS_OnObjectMoved
	#undef OnObjectMoved
#else
	#define _ALS_OnObjectMoved
#endif
#define OnObjectMoved OA_OnObjectMoved
#if defined OA_OnObjectMoved
	forward OA_OnObjectMoved(objectid);
#endif

public OnPlayerObjectMoved(playerid, objectid)
{
	if (!OA__IsOwnMove(1, playerid, objectid))
	{
	#if defined OA_OnPlayerObjectMoved
		OA_OnPlayerObjectMoved(playerid, objectid);
	#endif
	}
	return 1;
}
#if defined _ALS_OnPlayerObjectMoved
	#undef OnPlayerObjectMoved
#else
	#define _ALS_OnPlayerObjectMoved
#endif
#define OnPlayerObjectMoved OA_OnPlayerObjectMoved
#if defined OA_OnPlayerObjectMoved
	forward OA_OnPlayerObjectMoved(playerid, objectid);
#endif

#if !defined _streamer_included
	forward OnDynamicObjectMoved(OA__DYNAMIC:objectid);
#endif
public OnDynamicObjectMoved(OA__DYNAMIC:objectid)
{
	if (!OA__IsOwnMove(2, 0, _:objectid))
	{
	#if !defined _streamer_included
		// If <streamer> is included later, it declares this callback even if the script does not define it.
		CallLocalFunction("OA_OnDynamicObjectMoved", "i", _:objectid);
	#elseif defined OA_OnDynamicObjectMoved
		OA_OnDynamicObjectMoved(objectid);
	#endif
	}
	return 1;
}
#if defined _ALS_OnDynamicObjectMoved
	#undef OnDynamicObjectMoved
#else
	#define _ALS_OnDynamicObjectMoved
#endif
#define OnDynamicObjectMoved OA_OnDynamicObjectMoved
#if defined OA_OnDynamicObjectMoved
	forward OA_OnDynamicObjectMoved(OA__DYNAMIC:objectid);
#endif

#if !defined EASE_LINEAR
	const EASE_LINEAR = OA_EASE_LINEAR;
#endif
#if !defined EASE_IN_QUAD
	const EASE_IN_QUAD = OA_EASE_IN_QUAD;
#endif
#if !defined EASE_OUT_QUAD
	const EASE_OUT_QUAD = OA_EASE_OUT_QUAD;
#endif
#if !defined EASE_IN_OUT_QUAD
	const EASE_IN_OUT_QUAD = OA_EASE_IN_OUT_QUAD;
#endif
#if !defined EASE_IN_CUBIC
	const EASE_IN_CUBIC = OA_EASE_IN_CUBIC;
#endif
#if !defined EASE_OUT_CUBIC
	const EASE_OUT_CUBIC = OA_EASE_OUT_CUBIC;
#endif
#if !defined EASE_IN_OUT_CUBIC
	const EASE_IN_OUT_CUBIC = OA_EASE_IN_OUT_CUBIC;
#endif
#if !defined EASE_IN_QUART
	const EASE_IN_QUART = OA_EASE_IN_QUART;
#endif
#if !defined EASE_OUT_QUART
	const EASE_OUT_QUART = OA_EASE_OUT_QUART;
#endif
#if !defined EASE_IN_OUT_QUART
	const EASE_IN_OUT_QUART = OA_EASE_IN_OUT_QUART;
#endif
#if !defined EASE_IN_QUINT
	const EASE_IN_QUINT = OA_EASE_IN_QUINT;
#endif
#if !defined EASE_OUT_QUINT
	const EASE_OUT_QUINT = OA_EASE_OUT_QUINT;
#endif
#if !defined EASE_IN_OUT_QUINT
	const EASE_IN_OUT_QUINT = OA_EASE_IN_OUT_QUINT;
#endif
#if !defined EASE_IN_SINE
	const EASE_IN_SINE = OA_EASE_IN_SINE;
#endif
#if !defined EASE_OUT_SINE
	const EASE_OUT_SINE = OA_EASE_OUT_SINE;
#endif
#if !defined EASE_IN_OUT_SINE
	const EASE_IN_OUT_SINE = OA_EASE_IN_OUT_SINE;
#endif
#if !defined EASE_IN_EXPO
	const EASE_IN_EXPO = OA_EASE_IN_EXPO;
#endif
#if !defined EASE_OUT_EXPO
	const EASE_OUT_EXPO = OA_EASE_OUT_EXPO;
#endif
#if !defined EASE_IN_OUT_EXPO
	const EASE_IN_OUT_EXPO = OA_EASE_IN_OUT_EXPO;
#endif
#if !defined EASE_IN_CIRC
	const EASE_IN_CIRC = OA_EASE_IN_CIRC;
#endif
#if !defined EASE_OUT_CIRC
	const EASE_OUT_CIRC = OA_EASE_OUT_CIRC;
#endif
#if !defined EASE_IN_OUT_CIRC
	const EASE_IN_OUT_CIRC = OA_EASE_IN_OUT_CIRC;
#endif
#if !defined EASE_IN_BACK
	const EASE_IN_BACK = OA_EASE_IN_BACK;
#endif
#if !defined EASE_OUT_BACK
	const EASE_OUT_BACK = OA_EASE_OUT_BACK;
#endif
#if !defined EASE_IN_OUT_BACK
	const EASE_IN_OUT_BACK = OA_EASE_IN_OUT_BACK;
#endif
#if !defined EASE_IN_ELASTIC
	const EASE_IN_ELASTIC = OA_EASE_IN_ELASTIC;
#endif
#if !defined EASE_OUT_ELASTIC
	const EASE_OUT_ELASTIC = OA_EASE_OUT_ELASTIC;
#endif
#if !defined EASE_IN_OUT_ELASTIC
	const EASE_IN_OUT_ELASTIC = OA_EASE_IN_OUT_ELASTIC;
#endif
#if !defined EASE_IN_BOUNCE
	const EASE_IN_BOUNCE = OA_EASE_IN_BOUNCE;
#endif
#if !defined EASE_OUT_BOUNCE
	const EASE_OUT_BOUNCE = OA_EASE_OUT_BOUNCE;
#endif
#if !defined EASE_IN_OUT_BOUNCE
	const EASE_IN_OUT_BOUNCE = OA_EASE_IN_OUT_BOUNCE;
#endif
#if !defined EASE_SMOOTHSTEP
	const EASE_SMOOTHSTEP = OA_EASE_SMOOTHSTEP;
#endif
#if !defined EASE_SMOOTHERSTEP
	const EASE_SMOOTHERSTEP = OA_EASE_SMOOTHERSTEP;
#endif
#if !defined EASE_STEP
	const EASE_STEP = OA_EASE_STEP;
#endif
