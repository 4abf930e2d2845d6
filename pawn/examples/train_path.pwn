// Three carts that run round a track at 12 m/s, facing the way they go.
// Shows a closed path.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new const Float:gTrack[][3] =
{
	{15.0, 0.0, 4.0}, {10.0, 10.0, 6.0}, {0.0, 15.0, 4.0}, {-10.0, 10.0, 8.0}, {-15.0, 0.0, 4.0}, {0.0, -10.0, 4.0}
};

main()
{
}

public OnGameModeInit()
{
	for (new index = 0; index < 3; index++)
	{
		new Animator:cart = OA_Create(CreateObject(3458, gTrack[0][0], gTrack[0][1], gTrack[0][2], 0.0, 0.0, 0.0));
		OA_MovePath(cart, gTrack, OA_SPEED(12.0), EASE_LINEAR, OA_PATH_CLOSED | OA_PATH_FACE);
		OA_SetLoop(cart, true);
		OA_Seek(cart, 400 * index);
		OA_Play(cart);
	}
	return 1;
}

public OnOALoop(Animator:animator, loop_index)
{
	printf("Cart %d has made lap %d.", OA_GetTarget(animator), loop_index);
	return 1;
}
