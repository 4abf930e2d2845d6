// Type /throw to throw a grenade. It bounces, and goes off after three seconds among some crates.
// This example shows bodies that come and go while a world runs, and OA_WorldBlast.
// It uses the game's map if the server has its file, and otherwise a plain floor.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new World:gWorld, Float:gGround = 2.1;

main()
{
}

// The body remembers its animator, and the animator knows its object.
Show(Body:body, modelid)
{
	new Float:x, Float:y, Float:z;
	OA_BodyGetPosition(body, x, y, z);
	new Animator:animator = OA_Create(CreateObject(modelid, x, y, z, 0.0, 0.0, 0.0));
	OA_TieToBody(animator, body);
	OA_BodySetData(body, animator);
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
	for (new Float:x = -3.0; x < 4.0; x += 2.0)
	{
		Show(OA_WorldAddBox(gWorld, x, 10.0, gGround + 0.35, 0.7, 0.7, 0.7, .mass = 10.0), 1271);
	}
	OA_WorldStart(gWorld);
	return 1;
}

public OnPlayerSpawn(playerid)
{
	SetPlayerPos(playerid, 0.0, 0.0, gGround + 1.0);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/throw", true) != 0)
	{
		return 0;
	}
	new Float:x, Float:y, Float:z = gGround + 1.0, Float:angle;
	if (IsPlayerConnected(playerid))
	{
		GetPlayerPos(playerid, x, y, z);
		GetPlayerFacingAngle(playerid, angle);
	}
	new Body:grenade = OA_WorldAddBall(gWorld, x, y, z + 0.6, 0.06, .mass = 0.4, .bounce = 0.3, .rolling = 0.4);
	Show(grenade, 342);
	OA_BodySetVelocity(grenade, -6.0 * floatsin(angle, degrees), 6.0 * floatcos(angle, degrees), 3.0);
	SetTimerEx("Explode", 3000, false, "i", _:grenade);
	return 1;
}

forward Explode(Body:grenade);
public Explode(Body:grenade)
{
	new Float:x, Float:y, Float:z, Animator:animator = Animator:OA_BodyGetData(grenade);
	OA_BodyGetPosition(grenade, x, y, z);
	DestroyObject(OA_GetTarget(animator));
	OA_Destroy(animator);
	OA_BodyDestroy(grenade);

	CreateExplosion(x, y, z, 12, 4.0);
	OA_WorldBlast(gWorld, x, y, z, 8.0, 100.0); // A crate at 4 m gets 50 N s, and so 5 m/s.
	printf("A grenade goes off %d cm above the ground.", floatround((z - gGround) * 100.0));
}
