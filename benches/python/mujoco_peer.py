"""Simulates a workload in MuJoCo, and writes the frames for `judge`.

Usage: mujoco_peer.py WORKLOAD [SETTING=VALUE]... < SCENE. Each `impl Judged` in benches/src/workloads gives the format
of a scene and of its frames. `rate` is the number of steps in a second.
"""

import sys
import time
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

Settings = dict[str, str]
# The processor time of a frame's steps, and the state after them.
Frame = tuple[float, Any]


def timed_steps(model: Any, data: Any, count: int) -> float:
    start = time.process_time()
    mujoco.mj_step(model, data, nstep=count)
    seconds = time.process_time() - start
    if data.warning.number.any():
        sys.exit("MuJoCo gave a warning, so its result is void")
    return seconds


def step_counts(rate: int, frame_rate: int, frames: int) -> list[int]:
    """The steps of each frame. A frame ends with the step that is nearest to its time."""
    ends = [round(frame * rate / frame_rate) for frame in range(frames + 1)]
    return [int(count) for count in np.diff(ends)]


def pendulums(settings: Settings, frame_rate: int, frames: int, scene: list[float]) -> Iterator[Frame]:
    """Each pendulum is two hinges, which is the cheapest model: it has no constraint to solve."""
    rate = int(settings.pop("rate"))
    gravity, mass, length, *rest = scene
    angles = np.reshape(rest, (-1, 2))
    # MuJoCo refuses a body with no inertia.
    bob = f'<joint axis="0 -1 0"/><inertial pos="0 0 {-length}" mass="{mass}" diaginertia="1e-12 1e-12 1e-12"/>'
    pendulum = f'<body>{bob}<body pos="0 0 {-length}">{bob}</body></body>'
    unused = ["constraint", "contact", "spring", "damper", "actuation", "sensor", "island", "warmstart"]
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option gravity="0 0 {-gravity}" integrator="RK4" timestep="{1 / rate}" jacobian="sparse">
            <flag {" ".join(f'{flag}="disable"' for flag in unused)}/></option>
        <worldbody>{pendulum * len(angles)}</worldbody></mujoco>""")
    # One copy is timed, with a second of steps in each call. The other gives the states in between.
    timed, sampled = mujoco.MjData(model), mujoco.MjData(model)
    timed.qpos[:] = sampled.qpos[:] = np.diff(angles, prepend=0.0).ravel()
    for frame, count in enumerate(step_counts(rate, frame_rate, frames), 1):
        mujoco.mj_step(model, sampled, nstep=count)
        seconds = 0.0
        if frame % frame_rate == 0:
            seconds = timed_steps(model, timed, rate)
            if not np.array_equal(timed.qpos, sampled.qpos):
                sys.exit("the timed run differs from the one that is judged")
        angle, spin = (values.reshape(-1, 2, 1).cumsum(axis=1) for values in (sampled.qpos, sampled.qvel))
        sin, cos, zero = np.sin(angle), np.cos(angle), np.zeros_like(angle)
        rods = length * np.concatenate([sin, zero, -cos, spin * cos, zero, spin * sin], axis=2)
        yield seconds, rods.cumsum(axis=1)


def cloth(settings: Settings, frame_rate: int, frames: int, scene: list[float]) -> Iterator[Frame]:
    """An elastic flex that does not collide with itself. `contact` is the time constant of its contacts."""
    rate, radius = int(settings.pop("rate")), settings.pop("radius")
    gravity, friction, ball_radius, ball_height, count, width, height = scene
    side, spacing = int(count), width / (count - 1)
    contact = f'friction="{friction} 0 0" solref="{settings.pop("contact")} 1"'
    young, shear, damping, margin = (settings.pop(name) for name in ("young", "shear", "damping", "margin"))
    # MuJoCo refuses any of the remaining settings that is not one of its options.
    options = " ".join(f'{name}="{settings.pop(name)}"' for name in list(settings))
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><size memory="1G"/>
        <option gravity="0 0 {-gravity}" timestep="{1 / rate}" integrator="discrete" {options}/>
        <default><geom {contact} margin="{margin}"/></default>
        <worldbody><geom type="plane" size="0 0 1"/><geom type="sphere" size="{ball_radius}" pos="0 0 {ball_height}"/>
            <flexcomp name="cloth" type="grid" dim="2" count="{side} {side} 1" spacing="{spacing} {spacing} {spacing}"
                    pos="0 0 {height}" radius="{radius}" mass="1">
                <elasticity young="{young}" shear="{shear}" damping="{damping}" thickness="0.001" elastic2d="stretch"/>
                <contact selfcollide="none" {contact}/>
            </flexcomp></worldbody></mujoco>""")
    data = mujoco.MjData(model)
    start = model.body_pos[model.flex_vertbodyid]
    for steps in step_counts(rate, frame_rate, frames):
        yield timed_steps(model, data, steps), start + data.qpos.reshape(-1, 3)


def main() -> None:
    simulate = {"pendulums": pendulums, "cloth": cloth}[sys.argv[1]]
    settings = dict(argument.split("=") for argument in sys.argv[2:])
    frame_rate, frames, *scene = map(float, sys.stdin.read().split())
    for seconds, state in simulate(settings, int(frame_rate), int(frames), scene):
        sys.stdout.buffer.write(np.append(seconds, state).tobytes())
    if settings:
        sys.exit(f"there is no setting `{next(iter(settings))}`")


if __name__ == "__main__":
    main()
