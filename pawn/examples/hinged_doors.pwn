// A row of doors that swing on their edges, one after another, though their origins are in the middle.
// Shows a hinge, a spring easing, staggered starts, and an animator's own data.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new Animator:gDoors[4];

main()
{
}

public OnGameModeInit()
{
	new Animation:swing = OA_AnimationCreate();
	// The pivot is 1.1 m along the model's own X, however the door is placed.
	OA_AnimationHinge(swing, 1.1, 0.0, 0.0, 0.0, 0.0, 1.0, -90.0, 1500, OA_EaseSpring(0.6));

	for (new door = 0; door < sizeof gDoors; door++)
	{
		gDoors[door] = OA_Create(CreateObject(971, 5.0 * door, 10.0, 3.0, 0.0, 0.0, 30.0 * door));
		OA_ApplyAnimation(gDoors[door], swing);
		OA_SetData(gDoors[door], door + 1);
	}
	OA_PlayStaggered(gDoors, 250);
	return 1;
}

public OnOAFinish(Animator:animator)
{
	new Float:x, Float:y, Float:z;
	GetObjectPos(OA_GetTarget(animator), x, y, z);
	printf("Door %d is open, at %d %d cm.", OA_GetData(animator), floatround(x * 100.0), floatround(y * 100.0));
	return 1;
}
