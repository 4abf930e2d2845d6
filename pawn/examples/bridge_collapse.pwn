// /collapse brings a bridge down, just as `motile view` shows it. Copy scriptfiles/bridge.scene too.
// Shows simulated motion from a scene file.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new Animator:gPlanks[6];

main()
{
}

public OnGameModeInit()
{
	for (new plank = 0; plank < sizeof gPlanks; plank++)
	{
		// The scene's planks are 2 m long, and run along X from its zero, which is 8 m above its ground.
		new id[16];
		format(id, sizeof id, "deck:%d-%d", plank + 1, plank + 2);
		gPlanks[plank] = OA_Create(CreateObject(1448, 2.0 * plank + 1.0, 20.0, 10.0, 0.0, 0.0, 0.0));
		OA_ApplyAnimation(gPlanks[plank], OA_LoadAnimation("bridge.scene", id));
	}
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/collapse", true) != 0)
	{
		return 0;
	}
	OA_PlayStaggered(gPlanks, 0);
	return 1;
}

public OnOAFinish(Animator:animator)
{
	if (animator == gPlanks[2])
	{
		new Float:x, Float:y, Float:z;
		GetObjectPos(OA_GetTarget(animator), x, y, z);
		printf("The third plank has fallen %s.", z < 7.0 ? ("far") : ("a little"));
	}
	return 1;
}
