// A lift carries a loose crate up and down. Ride along, and push the crate over the edge.
// This example shows OA_BodyFollow, with which an animation pushes and carries bodies.
// It uses the game's map if the server has its file, and otherwise a plain floor.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new World:gWorld, Body:gCrate, Float:gGround = 2.1;

main()
{
}

public OnGameModeInit()
{
	gWorld = OA_WorldCreate();
	if (OA_MapLoad() && OA_GroundZ(0.0, 0.0, 50.0, gGround))
	{
		OA_WorldUseMap(gWorld);
	}
	else
	{
		OA_WorldAddPlane(gWorld, 0.0, 0.0, gGround);
	}

	// The platform is an ordinary animated object. Its model is 9 m wide and 0.6 m thick, above its origin.
	new Animator:lift = OA_Create(CreateObject(3095, 0.0, 0.0, gGround, 0.0, 0.0, 0.0));
	OA_Wait(lift, 1000);
	OA_MoveBy(lift, 0.0, 0.0, 6.0, 3000, EASE_IN_OUT_SINE);
	OA_Wait(lift, 1000);
	OA_Event(lift, "top");
	OA_MoveBy(lift, 0.0, 0.0, -6.0, 3000, EASE_IN_OUT_SINE);
	OA_SetLoop(lift, true);
	OA_Play(lift);
	OA_BodyFollow(OA_WorldAddBox(gWorld, 0.0, 0.0, gGround + 0.3, 9.0, 9.0, 0.6, .mass = 0.0), lift);

	gCrate = OA_WorldAddBox(gWorld, 1.0, 0.0, gGround + 0.95, 0.7, 0.7, 0.7, .mass = 10.0);
	OA_TieToBody(OA_Create(CreateObject(1271, 1.0, 0.0, gGround + 0.95, 0.0, 0.0, 0.0)), gCrate);
	OA_WorldStart(gWorld);
	return 1;
}

public OnPlayerSpawn(playerid)
{
	SetPlayerPos(playerid, 0.0, -7.0, gGround + 1.0);
	OA_WorldAddPlayer(gWorld, playerid);
	return 1;
}

public OnOAEvent(Animator:animator, const event[])
{
	new Float:x, Float:y, Float:z;
	OA_BodyGetPosition(gCrate, x, y, z);
	printf("The lift has carried the crate up by %d cm.", floatround((z - gGround - 0.95) * 100.0));
	return 1;
}
