"""Imports a scene's .glb into Blender, and compares what Blender shows with the scene's CSV.

    blender -b --factory-startup --python-exit-code 1 -P tools/check_in_blender.py -- MOTILE SCENE...

It prints the maximum errors of each scene, and fails if one is over the export's tolerance.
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

MAX_ERROR_METRES = 1e-3
MAX_ERROR_RADIANS = 1e-3
# Blender uses 24 frames per second, so most of these samples fall between its frames.
FPS = "25"

CsvRow = dict[str, str]


class Errors(NamedTuple):
    """The differences between Blender and the CSV, in metres and radians."""

    position: float = 0.0
    rotation: float = 0.0
    rod_end: float = 0.0

    def exceed_tolerance(self) -> bool:
        return max(self.position, self.rod_end) > MAX_ERROR_METRES or self.rotation > MAX_ERROR_RADIANS


def run_motile(motile: str, *args: str) -> str:
    return subprocess.run([motile, "run", *args], check=True, stdout=subprocess.PIPE, text=True).stdout


def import_glb(glb: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Debian's Blender 3.4 still uses this alias, which its NumPy has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=str(glb))


def seek(seconds: float) -> None:
    fraction, frame = math.modf(seconds * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=fraction)


def row_position(row: CsvRow) -> Vector:
    return Vector([float(row[axis]) for axis in "xyz"])


def object_errors(row: CsvRow) -> Errors:
    actual = bpy.data.objects[row["id"]].matrix_world
    # Blender's YXZ order rotates about Y first, so it equals Motile's Rz·Rx·Ry.
    expected = Euler([math.radians(float(row[f"r{axis}"]) % 360) for axis in "xyz"], "YXZ").to_quaternion()
    sin_half_angle = Vector(expected.rotation_difference(actual.to_quaternion())[1:]).length
    return Errors(
        position=(actual.translation - row_position(row)).length, rotation=2 * math.asin(min(sin_half_angle, 1))
    )


def rod_end_error(rows: list[CsvRow]) -> float:
    """Returns the maximum distance from the centre of a rod's end to the nearest object.

    A rod is the mesh of a plain connection. Each of its ends is four consecutive vertices.
    """
    objects = kdtree.KDTree(len(rows))
    for index, row in enumerate(rows):
        objects.insert(row_position(row), index)
    objects.balance()
    error = 0.0
    for skin in (node for node in bpy.data.objects if node.type == "MESH" and node.name.startswith("skin ")):
        actual = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        vertices = [actual.matrix_world @ vertex.co for vertex in actual.data.vertices]
        for first in range(0, len(vertices), 4):
            error = max(error, objects.find(sum(vertices[first : first + 4], Vector()) / 4)[2])
    return error


def check(motile: str, scene: str) -> Errors:
    with tempfile.TemporaryDirectory() as folder:
        glb = Path(folder) / "export.glb"
        run_motile(motile, scene, "-o", str(glb))
        import_glb(glb)
    # The vertices of triangles and vectors are not in groups of four, so rods are not checked in such scenes.
    has_shapes = any(word in Path(scene).read_text() for word in ("triangle", "vector"))
    table = csv.DictReader(io.StringIO(run_motile(motile, scene, "--fps", FPS)))
    errors = [Errors()]
    for time, frame in itertools.groupby(table, lambda row: float(row["time"])):
        seek(time)
        rows = list(frame)
        errors += [*map(object_errors, rows), Errors(rod_end=0.0 if has_shapes else rod_end_error(rows))]
    return Errors(*map(max, zip(*errors)))


def main() -> None:
    motile, *scenes = sys.argv[sys.argv.index("--") + 1 :]
    results = {Path(scene).stem: check(motile, scene) for scene in scenes}
    print("scene, position (mm), rotation (degrees), rod ends (mm)")
    for name, (position, rotation, rod_end) in results.items():
        print(f"{name}, {position * 1e3:.2f}, {math.degrees(rotation):.3f}, {rod_end * 1e3:.2f}")
    if any(errors.exceed_tolerance() for errors in results.values()):
        raise RuntimeError("Blender is further from the CSV than the tolerance")


if __name__ == "__main__":
    main()
