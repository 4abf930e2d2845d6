// A lift whose floor, roof and door move as one, and whose door opens at the top.
// Shows a group, and a part with nodes of its own.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new Animator:gLift, Animator:gDoor;

main()
{
}

public OnGameModeInit()
{
	gLift = OA_CreateGroup(0.0, 0.0, 3.0);
	OA_Attach(OA_Create(CreateObject(19362, 0.0, 0.0, 3.0, 0.0, 90.0, 0.0)), gLift);
	OA_Attach(OA_Create(CreateObject(19362, 0.0, 0.0, 6.4, 0.0, 90.0, 0.0)), gLift);
	gDoor = OA_Create(CreateObject(19362, 1.7, 0.0, 4.7, 0.0, 0.0, 0.0));
	OA_Attach(gDoor, gLift);

	OA_MoveBy(gLift, 0.0, 0.0, 12.0, 3000, EASE_IN_OUT_SINE);
	OA_MoveLocal(gDoor, 0.0, 3.0, 0.0, 1000, EASE_IN_OUT_QUAD);
	OA_Play(gLift);
	return 1;
}

public OnOAFinish(Animator:animator)
{
	if (animator == gLift)
	{
		OA_Play(gDoor);
	}
	else if (animator == gDoor)
	{
		new Float:x, Float:y, Float:z;
		GetObjectPos(OA_GetTarget(gDoor), x, y, z);
		printf("The door is open, at %.1f %.1f %.1f.", x, y, z);
	}
	return 1;
}
