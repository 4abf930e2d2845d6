// A ball that is a Streamer object lies on the map, and a player walks into it. It then rolls to the
// wall at x = 20, which is one face thick.

#include <open.mp>
#include <streamer>
#include <object_animator>
#include <checks>

new World:gWorld, Body:gBall, Body:gPlayer, gObject, gWallHits;

public OnGameModeInit()
{
	OA_SetDebug(true);
	CHECK(OA_MapLoad());
	new Float:x, Float:y, Float:z, Float:normalX, model;
	CHECK(OA_RayCast(0.0, 1.0, 11.0, 50.0, 1.0, 11.0, x, y, z, normalX, .modelid = model));
	CHECK(x == 20.0 && normalX == -1.0 && model == WALL);
	CHECK(OA_GroundZ(15.0, 5.0, 50.0, z) && z == 10.0);

	gWorld = OA_WorldCreate();
	OA_WorldUseMap(gWorld);
	OA_WorldStart(gWorld);
	gBall = OA_WorldAddBall(gWorld, 15.0, 5.0, 10.11, 0.11, .mass = 0.45);
	gObject = CreateDynamicObject(2114, 15.0, 5.0, 10.11, 0.0, 0.0, 0.0);
	OA_TieToBody(OA_CreateDynamicObject(gObject), gBall);

	// The server knows the size of a model: an Infernus is over 2 m wide and under 6 m long.
	new Body:crate = OA_WorldAddBox(gWorld, -50.0, -50.0, 10.5, 1.0, 1.0, 1.0);
	new vehicleid = CreateVehicle(411, -50.0, -53.0, 10.7, 0.0, 1, 1, -1);
	SetTimerEx("CheckCar", 500, false, "iii", _:crate, _:OA_WorldAddVehicle(gWorld, vehicleid), vehicleid);
	print("READY");
	return 1;
}

forward CheckCar(Body:crate, Body:car, vehicleid);
public CheckCar(Body:crate, Body:car, vehicleid)
{
	new Float:x, Float:y, Float:z, Float:length;
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_SIZE, x, length, z);
	OA_BodyGetPosition(crate, x, y, z);
	CHECK(y > -49.9 && IsNear(y, -53.0 + length / 2.0 + 0.5, 0.01));
	DestroyVehicle(vehicleid);
	CHECK(!OA_IsValidBody(car));
}

public OnPlayerConnect(playerid)
{
	gPlayer = OA_WorldAddPlayer(gWorld, playerid);
	CHECK(gPlayer != INVALID_BODY);
	return 1;
}

public OnOAHit(Body:body, Body:other, Float:speed)
{
	if (other == INVALID_BODY)
	{
		CHECK(body == gBall);
		gWallHits++;
	}
	else
	{
		CHECK((body == gBall && other == gPlayer) || (body == gPlayer && other == gBall));
		printf("HIT %f at a pace of %f", speed, OA_WorldGetPace(gWorld));
	}
	return 1;
}

public OnOARest(Body:body)
{
	if (body == gBall && gWallHits > 0)
	{
		new Float:x, Float:y, Float:z, Float:objectX;
		OA_BodyGetPosition(gBall, x, y, z);
		GetDynamicObjectPos(gObject, objectX, y, z);
		CHECK(x < 20.0 - 0.11 && IsNear(objectX, x, 0.002) && IsNear(z, 10.11, 0.002));
		printf("REST %f", x);
	}
	return 1;
}

public OnPlayerDisconnect(playerid, reason)
{
	SetTimer("CheckGone", 200, false);
	return 1;
}

forward CheckGone();
public CheckGone()
{
	CHECK(!OA_IsValidBody(gPlayer));
	print("DONE");
}
