"""The side of a gravity peer from PyPI: gravity.py WORKLOAD PEER.

Each peer only computes accelerations, with the quickest settings that keep the error within the workload's.
"""

import ctypes
import json
import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

SAMPLE = 4096
REBOUND_THETA = 0.51
PYTREEGRAV = {"theta": 0.765, "quadrupole": False, "group_size": 16}


def least_seconds(runs: int, run: Callable[[], object]) -> float:
    return min(timeit.repeat(run, number=1, repeat=runs))


def with_rebound(positions: Any, masses: Any, far: bool) -> tuple[float, Any]:
    import rebound

    simulation = rebound.Simulation()
    simulation.integrator = "leapfrog"
    if far:
        simulation.root_size = 2.01 * np.abs(positions).max()
        simulation.gravity = "tree"
        simulation.opening_angle2 = REBOUND_THETA**2
    for (x, y, z), mass in zip(positions, masses, strict=True):
        simulation.add(m=mass, x=x, y=y, z=z)
    update = rebound.clibrebound.reb_simulation_update_acceleration
    seconds = least_seconds(1 if far else 5, lambda: update(ctypes.byref(simulation)))
    return seconds, np.array([(it.ax, it.ay, it.az) for it in simulation.particles[:SAMPLE]])


def with_pytreegrav(positions: Any, masses: Any) -> tuple[float, Any]:
    import pytreegrav

    def accelerations() -> Any:
        return pytreegrav.Accel(positions, masses, method="tree", **PYTREEGRAV)

    # The first call compiles.
    answer = accelerations()[:SAMPLE]
    return least_seconds(3, accelerations), answer


def main() -> None:
    workload, peer = sys.argv[1:]
    bodies = np.fromfile("bodies.f64").reshape(-1, 7)
    positions, masses = bodies[:, :3].copy(), bodies[:, 6].copy()
    if peer == "REBOUND":
        seconds, answer = with_rebound(positions, masses, far=workload == "gravity-far")
    elif peer == "pytreegrav":
        seconds, answer = with_pytreegrav(positions, masses)
    else:
        sys.exit(f"there is no peer `{peer}` for `{workload}`")
    print(json.dumps({"seconds": seconds, "answer": answer.ravel().tolist()}))


if __name__ == "__main__":
    main()
