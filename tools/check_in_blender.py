"""Imports a scene's .glb into Blender, and compares what Blender shows with the scene's CSV.

    blender -b --factory-startup --python-exit-code 1 -P tools/check_in_blender.py -- MOTILE SCENE...

It prints the greatest misses of each scene, and fails if one is over the export's tolerance.
"""

import csv
import io
import itertools
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy
from mathutils import Euler, Vector, kdtree

METRES = 1e-3
RADIANS = 1e-3
# Unlike Blender's 24, so that most samples fall between its frames.
FPS = "25"

Row = dict[str, str]


class Misses(NamedTuple):
    place: float = 0.0
    turn: float = 0.0
    rod: float = 0.0


def run(motile: str, *args: str) -> str:
    return subprocess.run([motile, "run", *args], check=True, stdout=subprocess.PIPE, text=True).stdout


def load(glb: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Debian's Blender 3.4 still uses this alias, which its NumPy has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=str(glb))


def go_to(seconds: float) -> None:
    fraction, frame = math.modf(seconds * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=fraction)


def place_of(row: Row) -> Vector:
    return Vector([float(row[axis]) for axis in "xyz"])


def object_misses(row: Row) -> Misses:
    shown = bpy.data.objects[row["id"]].matrix_world
    # Blender's YXZ turns about Y first, which is Rz·Rx·Ry.
    truth = Euler([math.radians(float(row[f"r{axis}"]) % 360) for axis in "xyz"], "YXZ").to_quaternion()
    sine = Vector(truth.rotation_difference(shown.to_quaternion())[1:]).length
    return Misses(place=(shown.translation - place_of(row)).length, turn=2 * math.asin(min(sine, 1)))


def rod_miss(rows: list[Row]) -> float:
    """How far the middle of any rod's end is from an object. An end is four vertices in a row."""
    objects = kdtree.KDTree(len(rows))
    for index, row in enumerate(rows):
        objects.insert(place_of(row), index)
    objects.balance()
    miss = 0.0
    for skin in (it for it in bpy.data.objects if it.type == "MESH" and it.name.startswith("skin ")):
        shown = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        vertices = [shown.matrix_world @ vertex.co for vertex in shown.data.vertices]
        for first in range(0, len(vertices), 4):
            miss = max(miss, objects.find(sum(vertices[first : first + 4], Vector()) / 4)[2])
    return miss


def check(motile: str, scene: str) -> Misses:
    with tempfile.TemporaryDirectory() as folder:
        glb = Path(folder) / "export.glb"
        run(motile, scene, "-o", str(glb))
        load(glb)
    # Other shapes than connections are not made of fours.
    has_shapes = any(word in Path(scene).read_text() for word in ("triangle", "vector"))
    table = csv.DictReader(io.StringIO(run(motile, scene, "--fps", FPS)))
    misses = [Misses()]
    for time, frame in itertools.groupby(table, lambda row: float(row["time"])):
        go_to(time)
        rows = list(frame)
        misses += [*map(object_misses, rows), Misses(rod=0.0 if has_shapes else rod_miss(rows))]
    return Misses(*map(max, zip(*misses)))


def main() -> None:
    motile, *scenes = sys.argv[sys.argv.index("--") + 1 :]
    results = {Path(scene).stem: check(motile, scene) for scene in scenes}
    print("scene, place (mm), turn (degrees), rod ends (mm)")
    for name, (place, turn, rod) in results.items():
        print(f"{name}, {place * 1e3:.2f}, {math.degrees(turn):.3f}, {rod * 1e3:.2f}")
    if any(max(it.place, it.rod) > METRES or it.turn > RADIANS for it in results.values()):
        raise RuntimeError("Blender is further from the CSV than the tolerance")


if __name__ == "__main__":
    main()
