// Casts the rays of a file, with ColAndreas if PEER is defined and otherwise with our plugin. The
// test drives it from the console.

#include <open.mp>

#define RAYS 10000
#define PASSES 20

#if defined PEER
	native CA_Init();
	native CA_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, bool:add = false);
	native CA_RayCastLineNormal(Float:x1, Float:y1, Float:z1, Float:x2, Float:y2, Float:z2, &Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz);
	#define LoadMap CA_Init
	#define AddObject CA_CreateObject
	#define Cast(%0) (gModel = CA_RayCastLineNormal(%0))
#else
	#include <object_animator>
	#define LoadMap OA_MapLoad
	#define AddObject OA_MapAddObject
	#define Cast(%0) OA_RayCast(%0, gModel)
#endif

// A native that does next to nothing, to measure the loop alone.
native Nothing(Float:x1, Float:y1, Float:z1, Float:x2, Float:y2, Float:z2, &Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz) = heapspace;

new Float:gRays[RAYS][6], gModel;

main()
{
	print("started");
}

ReadRays(const name[])
{
	new File:file = fopen(name, io_read);
	for (new i = 0; i < RAYS; i++)
	{
		fblockread(file, _:gRays[i]);
	}
	fclose(file);
}

AddObjects()
{
	new File:file = fopen("objects", io_read), Float:it[7];
	while (fblockread(file, _:it) == sizeof it)
	{
		AddObject(floatround(it[0]), it[1], it[2], it[3], it[4], it[5], it[6]);
	}
	fclose(file);
}

// A float is printed as its bits, and a miss as model 0.
PrintHits()
{
	new Float:x, Float:y, Float:z, Float:nx, Float:ny, Float:nz;
	for (new i = 0; i < RAYS; i++)
	{
		new bool:isHit = bool:Cast(gRays[i][0], gRays[i][1], gRays[i][2], gRays[i][3], gRays[i][4], gRays[i][5], x, y, z, nx, ny, nz);
		printf("hit %d %d %d %d %d %d %d", isHit ? gModel : 0, _:x, _:y, _:z, _:nx, _:ny, _:nz);
	}
}

Repeat(bool:casts)
{
	new Float:x, Float:y, Float:z, Float:nx, Float:ny, Float:nz;
	for (new pass = 0; pass < PASSES; pass++)
	{
		for (new i = 0; i < RAYS; i++)
		{
			if (casts) Cast(gRays[i][0], gRays[i][1], gRays[i][2], gRays[i][3], gRays[i][4], gRays[i][5], x, y, z, nx, ny, nz);
			else Nothing(gRays[i][0], gRays[i][1], gRays[i][2], gRays[i][3], gRays[i][4], gRays[i][5], x, y, z, nx, ny, nz);
		}
	}
}

public OnRconCommand(cmd[])
{
	if (!strcmp(cmd, "load"))
	{
		if (!LoadMap()) print("FAILED to load the map");
	}
	else if (!strcmp(cmd, "add")) AddObjects();
	else if (!strcmp(cmd, "hits")) PrintHits();
	else if (!strcmp(cmd, "cast")) Repeat(true);
	else if (!strcmp(cmd, "loop")) Repeat(false);
	else ReadRays(cmd);
	printf("finished %s", cmd);
	return 1;
}
