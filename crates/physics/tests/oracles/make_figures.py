"""Writes the reference data for the oracle tests, in the folder of this file.

Needs REBOUND, LAMMPS and MuJoCo (`pip install rebound 'lammps[mpi]' mujoco`). With no names, it writes every file:

    python3 crates/physics/tests/oracles/make_figures.py [name ...]

Unless a function says otherwise, a row is one object: its mass, then its position and velocity at the start and at
the end. The settings here are repeated in the oracles.rs of ../physics, ../rigid and ../mechanisms.
"""

import importlib
import itertools
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Row = list[float]
HERE = Path(__file__).parent


def write(name: str, source: str, starts: list[Row], ends: list[Row]) -> None:
    """Stores one oracle's figures, with numbers that read back exactly."""
    if not all(math.isfinite(number) for row in ends for number in row):
        sys.exit(f"{name}: {source} gave a number that is not finite")
    lines = [f"# {source}. Written by make_figures.py."]
    lines += [" ".join(map(repr, a + b)) for a, b in zip(starts, ends, strict=True)]
    (HERE / f"{name}.txt").write_text("\n".join(lines) + "\n")


def planets() -> None:
    """A star with planets like the Earth and the four giants, for 100 years (G = 4π²)."""
    # Imported by name because it has no type annotations.
    rebound = importlib.import_module("rebound")
    simulation = rebound.Simulation()
    simulation.G = 4 * math.pi**2
    simulation.integrator = "ias15"
    simulation.add(m=1.0)
    for mass, axis, eccentricity, tilt, phase in [
        (3.0e-6, 1.0, 0.017, 0.0, 1.7),
        (9.5e-4, 5.2, 0.049, 0.023, 0.6),
        (2.9e-4, 9.6, 0.057, 0.043, 2.9),
        (4.4e-5, 19.2, 0.046, 0.013, 5.5),
        (5.2e-5, 30.1, 0.009, 0.031, 4.1),
    ]:
        simulation.add(m=mass, a=axis, e=eccentricity, inc=tilt, f=phase)
    simulation.move_to_com()
    starts = [[p.m, *p.xyz, *p.vxyz] for p in simulation.particles]
    simulation.integrate(100.0)
    ends = [[*p.xyz, *p.vxyz] for p in simulation.particles]
    write("planets", f"REBOUND {rebound.__version__}, IAS15", starts, ends)


def run_lammps(starts: list[Row], setup: list[str], laws: list[str], columns: str) -> tuple[str, list[Row]]:
    """Runs `setup`, creates the objects and runs `laws`. Returns the version, and `columns` for each object."""
    script = ["units si", "boundary f f f", "atom_modify map array"]
    script += ["region box block -9 9 -9 9 -9 9", *setup]
    for number, (_, x, y, z, vx, vy, vz) in enumerate(starts, 1):
        script.append(f"create_atoms 1 single {x} {y} {z}")
        script.append(f"set atom {number} vx {vx} vy {vy} vz {vz}")
    script += laws
    script.append(f"write_dump all custom end {columns} modify sort id format float %.17g")
    with tempfile.TemporaryDirectory() as folder:
        log = subprocess.run(
            ["lmp"],
            input="\n".join(script) + "\n",
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        rows = (Path(folder) / "end").read_text().splitlines()[-len(starts) :]
    return log.splitlines()[0], [[float(word) for word in row.split()] for row in rows]


def lammps(name: str, starts: list[Row], setup: list[str], laws: list[str]) -> None:
    """Stores where the objects end, and their velocities."""
    version, ends = run_lammps(starts, setup, laws, "x y z vx vy vz")
    write(name, version, starts, ends)


def grid(spacing: float, jitter: float, speed: float) -> list[Row]:
    """4 x 4 x 4 objects of 1 kg above z = 0, shaken out of place and set moving."""
    draw = random.Random(1).uniform
    return [
        [1.0]
        + [round((n + 0.5) * spacing + draw(-jitter, jitter), 6) for n in cell]
        + [round(draw(-speed, speed), 6) for _ in cell]
        for cell in itertools.product(range(4), repeat=3)
    ]


def lattice() -> None:
    """Springs of 100 N/m along the edges and the face diagonals, for 2 s."""
    starts = grid(spacing=1.0, jitter=0.0, speed=1.0)
    setup = [
        "atom_style bond",
        "create_box 1 box bond/types 2 extra/bond/per/atom 18 extra/special/per/atom 99",
    ]
    laws = ["mass 1 1", "pair_style zero 3", "pair_coeff * *", "bond_style harmonic"]
    # Its harmonic bond stores K·e², so K is half the stiffness.
    laws += ["bond_coeff 1 50 1", f"bond_coeff 2 50 {math.sqrt(2)}"]
    for (i, a), (j, b) in itertools.combinations(enumerate(starts, 1), 2):
        kind = round(math.dist(a[1:4], b[1:4]) ** 2)
        if kind <= 2:
            laws.append(f"create_bonds single/bond {kind} {i} {j}")
    laws += ["fix move all nve", "timestep 0.001", "run 2000"]
    lammps("lattice", starts, setup, laws)


def pile(name: str, stiffness: float, friction: float, step: float, time: float) -> None:
    """Undamped spheres of radius 0.1 m fall on a floor and each other."""
    contact = f"{stiffness} {stiffness * 2 / 7} 0 0 {friction} 1"
    # This is the same law. With no damping, the floor's own hooke/history style gives NaN in LAMMPS 2025.
    floor = f"hooke {stiffness} 0 tangential linear_history {stiffness * 2 / 7} 0 {friction} damping velocity"
    setup = ["atom_style sphere", "newton off", "comm_modify vel yes"]
    setup.append("create_box 1 box")
    laws = [
        "set group all diameter 0.2",
        "set group all mass 1",
        f"pair_style gran/hooke/history {contact} limit_damping",
        "pair_coeff * *",
        "neighbor 0.05 bin",
        "neigh_modify delay 0",
        f"fix floor all wall/gran granular {floor} limit_damping zplane 0 NULL",
        "fix weight all gravity 9.81 vector 0 0 -1",
        "fix move all nve/sphere",
        f"timestep {step}",
        f"run {round(time / step)}",
    ]
    lammps(name, grid(spacing=0.22, jitter=0.009, speed=0.3), setup, laws)


def damped_friction() -> None:
    """A ball of 1 kg and radius 0.1 m on a floor, with k = 10,000 N/m and a damping of 20 N·s/m.

    A row is one run: the friction, the duration, the height and the velocity at the start, and then the position,
    the velocity and the spin at the end.
    """
    resting = 0.1 - 9.81 / 1e4
    # A sticking oscillation at three times, then impacts that grip and that skid, then one that does both.
    runs = [[0.5, time, resting, 0.02, -0.01, -0.02] for time in (0.02, 0.05, 0.12)]
    runs += [[friction, 0.06, 0.101, 1.0, 0.5, -1.0] for friction in (1000.0, 0.1, 0.4)]
    version, ends = "", []
    for friction, time, height, *velocity in runs:
        law = f"hooke 1e4 20 tangential linear_history {1e4 * 2 / 7} {2 / 7} {friction} damping velocity limit_damping"
        setup = ["atom_style sphere", "newton off", "comm_modify vel yes", "create_box 1 box"]
        laws = ["set group all diameter 0.2", "set group all mass 1", "pair_style granular", f"pair_coeff * * {law}"]
        laws += ["neighbor 0.5 nsq", f"fix floor all wall/gran granular {law} zplane 0 NULL"]
        laws += ["fix weight all gravity 9.81 vector 0 0 -1", "fix move all nve/sphere"]
        # Its dashpots use the half-step velocity, which is first order, so the step is very short.
        laws += ["timestep 1e-7", f"run {round(time / 1e-7)}"]
        columns = "x y z vx vy vz omegax omegay omegaz"
        version, end = run_lammps([[1.0, 0.0, 0.0, height, *velocity]], setup, laws, columns)
        ends += end
    write("damped_friction", version, runs, ends)


def run_mujoco(xml: str, velocity: Row, interval: float, count: int) -> tuple[str, list[Row]]:
    """Runs a model with one free body. Returns the version, and the body's pose after each `interval`.

    A pose is a position and a quaternion, as x y z w.
    """
    mujoco = importlib.import_module("mujoco")
    model = mujoco.MjModel.from_xml_string(f"<mujoco>{xml}</mujoco>")
    data = mujoco.MjData(model)
    data.qvel[:] = velocity
    poses = []
    for _ in range(count):
        mujoco.mj_step(model, data, nstep=round(interval / model.opt.timestep))
        x, y, z, w, *vector = map(float, data.qpos)
        poses.append([x, y, z, *vector, w])
    return f"MuJoCo {mujoco.__version__}", poses


def tumbling_box() -> None:
    """A box that spins about its middle axis for 60 s. A row is a time, the flips so far, and the quaternion."""
    xml = """<option gravity="0 0 0" integrator="RK4" timestep="2e-5"/>
        <worldbody><body><freejoint/><geom type="box" size="0.05 0.1 0.2" mass="1"/></body></worldbody>"""
    # Equal spins about x and z would put this box on the separatrix, where rounding errors decide when it flips.
    version, poses = run_mujoco(xml, [0, 0, 0, 0.1, 10, 0.05], interval=0.01, count=6000)
    # This is the world's y component of the box's own y axis, which changes sign in each flip.
    is_upright = [True] + [1 - 2 * (x * x + z * z) > 0 for *_, x, _, z, _ in poses]
    flips = list(itertools.accumulate(int(a != b) for a, b in itertools.pairwise(is_upright)))
    seconds = range(99, 6000, 100)
    starts = [[(index + 1) / 100, float(flips[index])] for index in seconds]
    write("tumbling_box", f"{version}, RK4", starts, [poses[index][3:] for index in seconds])


def ramp(name: str, geom: str, runs: list[tuple[float, float]]) -> None:
    """Releases a shape whose centre is 0.1 m above a ramp.

    A row is one run: the slope in degrees, the friction, and the distance down the ramp after 0.5, 1 and 1.5 s.
    """
    version, ends = "", []
    for degrees, friction in runs:
        slope = math.radians(degrees)
        # MuJoCo's contacts are soft and creep by default. These settings bring them close to Coulomb's law.
        xml = f"""<option gravity="{9.81 * math.sin(slope)} 0 {-9.81 * math.cos(slope)}" timestep="2e-5"
                cone="elliptic" noslip_iterations="20" tolerance="1e-12"/>
            <default><geom friction="{friction} 0 0" solref="0.002 1"/></default>
            <worldbody><geom type="plane" size="0 0 1"/>
                <body pos="0 0 0.1"><freejoint/><geom {geom} mass="1"/></body></worldbody>"""
        version, poses = run_mujoco(xml, [0.0] * 6, interval=0.5, count=3)
        ends.append([pose[0] for pose in poses])
    write(name, version, [list(run) for run in runs], ends)


def mechanism(name: str, xml: Callable[[float], str], velocity: Row, seconds: int, read: Callable[[Any], Row]) -> None:
    """Stores the time and `read(data)` for every 0.05 s of the model `xml(step)`.

    It runs with two steps. The first line of the file gives the largest difference, which shows the convergence.
    """
    mujoco = importlib.import_module("mujoco")
    times = [[index / 20] for index in range(1, 20 * seconds + 1)]
    runs = []
    for step in (2e-5, 1e-5):
        option = f'<option integrator="RK4" timestep="{step}" tolerance="1e-14"><flag contact="disable"/></option>'
        model = mujoco.MjModel.from_xml_string(f"<mujoco>{option}{xml(step)}</mujoco>")
        data = mujoco.MjData(model)
        data.qvel[:] = velocity
        rows = []
        for _ in times:
            mujoco.mj_step(model, data, nstep=round(0.05 / step))
            mujoco.mj_kinematics(model, data)
            rows.append([float(value) for value in read(data)])
        runs.append(rows)
    change = max(math.dist(coarse, fine) for coarse, fine in zip(*runs, strict=True))
    if not change < 1e-4:
        sys.exit(f"{name}: MuJoCo has not converged, since half the step changes a row by {change}")
    write(name, f"MuJoCo {mujoco.__version__}, RK4. Twice the step changes no row by over {change:.1e}", times, runs[1])


def double_pendulum() -> None:
    """Points of 1 and 0.5 kg on rods of 1 and 0.8 m, let go at 120° and 150° from straight down.

    A row is a time and the position of each point.
    """
    xml = """<worldbody><body euler="0 -120 0"><joint axis="0 1 0"/>
        <inertial pos="0 0 -1" mass="1" diaginertia="1e-12 1e-12 1e-12"/>
        <body pos="0 0 -1" euler="0 -30 0"><joint axis="0 1 0"/>
            <inertial pos="0 0 -0.8" mass="0.5" diaginertia="1e-12 1e-12 1e-12"/></body></body></worldbody>"""
    mechanism("double_pendulum", lambda _: xml, [0.0] * 2, 2, lambda data: list(data.xipos[1:].ravel()))


def slider_crank() -> None:
    """A crank of 0.3 m falls from 60° above the x axis, and drives a piston along that axis with a rod of 0.9 m.

    A row is a time, the crank's angle about y in radians, and the piston's distance, both from the start.
    """
    crank = math.radians(60)
    dip = math.asin(0.3 * math.sin(crank) / 0.9)
    piston = 0.3 * math.cos(crank) + 0.9 * math.cos(dip)

    # The constraint that closes the loop is soft. It stiffens with the step, so the two runs test that too.
    def xml(step: float) -> str:
        return f"""<worldbody>
            <body euler="0 -60 0"><joint axis="0 1 0"/>
                <geom type="box" pos="0.15 0 0" size="0.15 0.02 0.03" mass="2"/>
                <body name="rod" pos="0.3 0 0" euler="0 {math.degrees(crank + dip)} 0"><joint axis="0 1 0"/>
                    <geom type="box" pos="0.45 0.04 0" size="0.45 0.02 0.02" mass="1"/></body></body>
            <body name="piston" pos="{piston} 0 0"><joint type="slide" axis="1 0 0"/>
                <geom type="box" size="0.1 0.02 0.05" mass="1.5"/></body></worldbody>
            <equality><connect body1="rod" body2="piston" anchor="0.9 0 0" solref="{4 * step} 1"
                solimp="0.9999 0.9999"/></equality>"""

    mechanism("slider_crank", xml, [0.0] * 3, 3, lambda data: [data.qpos[0], data.qpos[2]])


def gyroscope() -> None:
    """A disc that spins at 100 rad/s, 0.15 m from a ball joint. It is let go at 60° from upright, so it nutates.

    A row is a time and the direction of the disc's axis.
    """
    xml = """<worldbody><body euler="0 60 0"><joint type="ball"/>
        <geom type="cylinder" pos="0 0 0.15" size="0.1 0.01" mass="1"/></body></worldbody>"""
    mechanism("gyroscope", lambda _: xml, [0.0, 0.0, 100.0], 3, lambda data: list(data.xmat[1][2::3]))


FIGURES: dict[str, Callable[[], None]] = {
    "planets": planets,
    "lattice": lattice,
    "frictionless_pile": lambda: pile("frictionless_pile", stiffness=1e5, friction=0.0, step=1e-4, time=0.25),
    "frictional_pile": lambda: pile("frictional_pile", stiffness=1e8, friction=0.5, step=1e-6, time=0.125),
    "damped_friction": damped_friction,
    "tumbling_box": tumbling_box,
    "sliding_block": lambda: ramp(
        "sliding_block", 'type="box" size="0.3 0.2 0.1"', [(20.0, 0.5), (30.0, 0.3), (40.0, 0.5)]
    ),
    # The second slope is too steep for the friction, so the cylinder slips as it rolls.
    "rolling_cylinder": lambda: ramp(
        "rolling_cylinder", 'type="cylinder" size="0.1 0.15" euler="90 0 0"', [(20.0, 0.5), (45.0, 0.2)]
    ),
    "double_pendulum": double_pendulum,
    "slider_crank": slider_crank,
    "gyroscope": gyroscope,
}

if __name__ == "__main__":
    for figure in sys.argv[1:] or FIGURES:
        FIGURES[figure]()
