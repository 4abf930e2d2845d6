// Drive the car through the wall of crates, or type /ram to watch it drive itself. /stack builds the wall again.
// This example shows a vehicle that pushes bodies, OnOARest and OA_WorldReset.
// It uses the game's map if the server has its file, and otherwise a plain floor.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

const Float:SIZE = 0.7;
const ROWS = 4;

new World:gYard, Body:gTopCrate, Animator:gCar, Float:gGround = 2.1;

main()
{
}

public OnGameModeInit()
{
	gYard = OA_WorldCreate();
	if (OA_MapLoad() && OA_GroundZ(0.0, 0.0, 50.0, gGround))
	{
		OA_WorldUseMap(gYard);
	}
	else
	{
		OA_WorldAddPlane(gYard, 0.0, 0.0, gGround);
	}
	for (new row = 0; row < ROWS; row++)
	{
		for (new column = 0; column < ROWS - row; column++)
		{
			new Float:x = (column + 0.5 * (row - ROWS + 1)) * (SIZE + 0.05), Float:z = gGround + (row + 0.5) * SIZE;
			gTopCrate = OA_WorldAddBox(gYard, x, 0.0, z, SIZE, SIZE, SIZE, .mass = 10.0);
			new objectid = CreateObject(1271, x, 0.0, z, 0.0, 0.0, 0.0);
			OA_TieToBody(OA_Create(objectid), gTopCrate);
		}
	}
	new vehicleid = CreateVehicle(411, 0.0, -15.0, gGround + 0.7, 0.0, 1, 1, -1);
	OA_WorldAddVehicle(gYard, vehicleid);
	OA_WorldStart(gYard);

	gCar = OA_CreateVehicle(vehicleid);
	OA_MoveBy(gCar, 0.0, 25.0, 0.0, OA_SPEED(10.0));
	return 1;
}

public OnPlayerSpawn(playerid)
{
	SetPlayerPos(playerid, 3.0, -15.0, gGround + 1.0);
	OA_WorldAddPlayer(gYard, playerid);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/ram", true) == 0)
	{
		OA_Reset(gCar);
		OA_Play(gCar);
		return 1;
	}
	if (strcmp(cmdtext, "/stack", true) == 0)
	{
		OA_Reset(gCar);
		OA_WorldReset(gYard);
		return 1;
	}
	return 0;
}

public OnOARest(Body:body)
{
	new Float:x, Float:y, Float:z;
	OA_BodyGetPosition(body, x, y, z);
	if (body == gTopCrate && z < gGround + (ROWS - 1) * SIZE)
	{
		print("The car has knocked the top crate off the wall.");
	}
	return 1;
}
