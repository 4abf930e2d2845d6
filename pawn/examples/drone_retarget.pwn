// A drone that changes its mind every second, and never jolts.
// Shows retargeting.

#tryinclude <open.mp>
#if !defined _INC_open_mp
	#include <a_samp>
#endif
#include <object_animator>

new Animator:gDrone, gTurn;

main()
{
}

public OnGameModeInit()
{
	gDrone = OA_Create(CreateObject(1598, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0));
	SetTimer("ChooseSpot", 1000, false);
	return 1;
}

forward ChooseSpot();
public ChooseSpot()
{
	// Each flight would take 2 s, so all but the last are cut short.
	gTurn++;
	OA_Retarget(gDrone, gTurn % 2 ? 6.0 : -6.0, 3.0 * gTurn, 8.0, 2000);
	if (gTurn < 4)
	{
		SetTimer("ChooseSpot", 1000, false);
	}
}

public OnOAFinish(Animator:animator)
{
	if (animator == gDrone)
	{
		printf("The drone rests after %d orders.", gTurn);
		gTurn = 0;
		SetTimer("ChooseSpot", 2000, false);
	}
	return 1;
}
