// Run into the ball to dribble, and press the fire key beside it to shoot. Type /kick to watch a shot.
// This example shows players who push a body, fixed bodies, and OnOAHit.
// It uses the game's map if the server has its file, and otherwise a plain floor.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

const Float:BALL_RADIUS = 0.125;
const Float:GOAL_LINE = 12.0;

new World:gPitch, Body:gBall, Body:gNets[2], gGoals[2], Float:gGround = 2.1;

main()
{
}

// The side is 1.0 for the north goal, and -1.0 for the south goal.
Body:AddGoal(Float:side)
{
	for (new Float:x = -2.5; x < 3.0; x += 5.0)
	{
		// Bodies do not collide with game objects. This object only shows where the post's body is.
		CreateObject(1214, x, side * GOAL_LINE, gGround, 0.0, 0.0, 0.0);
		OA_WorldAddBox(gPitch, x, side * GOAL_LINE, gGround + 1.0, 0.3, 0.3, 2.0, .mass = 0.0);
	}
	return OA_WorldAddBox(gPitch, 0.0, side * (GOAL_LINE + 0.5), gGround + 1.0, 4.7, 0.1, 2.0, .mass = 0.0);
}

KickOff()
{
	OA_BodyPlace(gBall, 0.0, 0.0, gGround + BALL_RADIUS);
}

public OnGameModeInit()
{
	gPitch = OA_WorldCreate(.air = 0.9);
	if (OA_MapLoad() && OA_GroundZ(0.0, 0.0, 50.0, gGround))
	{
		OA_WorldUseMap(gPitch);
	}
	else
	{
		OA_WorldAddPlane(gPitch, 0.0, 0.0, gGround);
	}
	gNets[0] = AddGoal(1.0);
	gNets[1] = AddGoal(-1.0);
	gBall = OA_WorldAddBall(gPitch, 0.0, 0.0, gGround + BALL_RADIUS, BALL_RADIUS, .mass = 0.45);
	OA_TieToBody(OA_Create(CreateObject(2114, 0.0, 0.0, gGround + BALL_RADIUS, 0.0, 0.0, 0.0)), gBall);
	OA_WorldStart(gPitch);
	return 1;
}

public OnPlayerSpawn(playerid)
{
	SetPlayerPos(playerid, 0.0, -5.0, gGround + 1.0);
	OA_WorldAddPlayer(gPitch, playerid); // The body ends when the player leaves.
	return 1;
}

#if !defined KEY
	#define KEY: _:
#endif
public OnPlayerKeyStateChange(playerid, KEY:newkeys, KEY:oldkeys)
{
	new Float:x, Float:y, Float:z, Float:angle;
	OA_BodyGetPosition(gBall, x, y, z);
	if ((newkeys & ~oldkeys & KEY_FIRE) && IsPlayerInRangeOfPoint(playerid, 1.8, x, y, z))
	{
		GetPlayerFacingAngle(playerid, angle);
		OA_BodySetVelocity(gBall, -16.0 * floatsin(angle, degrees), 16.0 * floatcos(angle, degrees), 4.0);
	}
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/kick", true) != 0)
	{
		return 0;
	}
	KickOff();
	OA_BodyPush(gBall, 0.0, 8.0, 2.0);
	return 1;
}

public OnOAHit(Body:body, Body:other, Float:speed)
{
	new Float:x, Float:y, Float:z;
	OA_BodyGetPosition(gBall, x, y, z);
	for (new goal = 0; goal < 2; goal++)
	{
		// A ball that hits the net from behind does not count.
		if ((body == gNets[goal] || other == gNets[goal]) && floatabs(y) < GOAL_LINE + 0.5)
		{
			gGoals[goal]++;
			printf("Goal! North %d, South %d.", gGoals[0], gGoals[1]);
			KickOff();
		}
	}
	return 1;
}
