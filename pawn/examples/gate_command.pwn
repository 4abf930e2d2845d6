// /gate opens the gate or closes it, and turns it back if it is on its way.
// Shows a move given by its speed, and OA_Reverse.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new Animator:gGate;

main()
{
}

public OnGameModeInit()
{
	gGate = OA_Create(CreateObject(980, 1544.5, -1630.8, 15.0, 0.0, 0.0, 90.0));
	OA_MoveLocal(gGate, 9.0, 0.0, 0.0, OA_SPEED(3.0), EASE_IN_OUT_SINE);
	return 1;
}

public OnPlayerSpawn(playerid)
{
	SetPlayerPos(playerid, 1536.0, -1628.0, 13.4);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/gate", true) != 0)
	{
		return 0;
	}
	if (!OA_IsPlaying(gGate) && OA_GetTime(gGate) == 0)
	{
		OA_Play(gGate);
	}
	else
	{
		if (OA_IsPlaying(gGate))
		{
			print("The gate turns back.");
		}
		OA_Reverse(gGate);
	}
	return 1;
}

public OnOAFinish(Animator:animator)
{
	if (animator == gGate)
	{
		printf("The gate is %s.", OA_GetTime(gGate) == 0 ? ("closed") : ("open"));
	}
	return 1;
}
