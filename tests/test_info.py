"""The info command, folders as inputs, and {ext}."""
import csv
import io
import json
import os

import numpy as np
import pytest

from support import mesh_files
from support.program import CASES

FILES = CASES / "files"
CORNERS = np.array([[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4.0]])
FACES = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]
NO_DEVICE = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}


def info(headlight, *inputs, **options):
    return json.loads(headlight.run("info", *inputs, "--json", env=NO_DEVICE, **options).stdout)


@pytest.mark.parametrize("name", mesh_files.DIALECTS)
def test_every_format_tells_the_same_figures(headlight, name):
    write = mesh_files.DIALECTS[name]
    whole, holed = info(headlight, headlight.write(name, write(CORNERS + [1, -2, 0], FACES)),
                        headlight.write("holed" + name, write(CORNERS, FACES[1:])))
    assert [whole[key] for key in ("triangles", "vertices", "min", "max", "size", "watertight")] == [
        4, 4, [1, -2, 0], [3, 1, 4], [2, 3, 4], True]
    assert (holed["triangles"], holed["watertight"]) == (3, False)


def test_size_is_in_the_files_own_axes_and_unit(headlight):
    collada = (FILES / "dae-control.dae").read_text().replace("<up_axis>Y_UP", '<unit meter="0.0254"/><up_axis>Z_UP')
    found = info(headlight, FILES / "fbx-z-up.fbx", headlight.write("a.dae", collada), FILES / "cube.stl")
    assert [(each["size"], each["unit"]) for each in found[:2]] == [([0.6, 0, 3], "centimeter"), ([2, 2, 0], "inch")]
    assert found[2]["unit"] is None


def test_a_gltfs_primitives_make_one_watertight_part_and_its_names_are_listed(headlight):
    gltf = mesh_files.Gltf().primitive(CORNERS, FACES[:2], material={"name": "steel"})
    primitives = gltf.json["meshes"][0]["primitives"]
    primitives.append({"attributes": primitives[0]["attributes"], "indices": gltf.accessor(np.ravel(FACES[2:]), "u2")})
    gltf.json.update(
        nodes=[{"mesh": 0}, {"mesh": 0, "translation": [10, 0, 0]}, {"camera": 0}], scenes=[{"nodes": [0, 1, 2]}],
        cameras=[{"name": "hero", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        animations=[{"name": "slide", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                     "samplers": [{"input": gltf.accessor([0, 1.5]), "output": gltf.accessor(CORNERS[:2])}]}],
        extensions={"KHR_materials_variants": {"variants": [{"name": "rusty"}]}})
    assert info(headlight, headlight.write("a.glb", gltf.binary())) == [{
        "input": "a.glb", "format": "glb", "triangles": 8, "vertices": 8, "parts": 2, "min": [0, 0, 0],
        "max": [12, 3, 4], "size": [12, 3, 4], "unit": "meter", "watertight": True, "materials": ["steel"],
        "textures": [], "cameras": ["hero"], "animations": [{"name": "slide", "seconds": 1.5}], "variants": ["rusty"],
        "warnings": []}]


def test_parts_are_groups_and_solids(headlight):
    groups = "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\ng b\nf 1 2 3\ng c\nf 3 2 1\ng b\nf 1 2 3\ng empty\n"
    assert [each["parts"]
            for each in info(headlight, headlight.write("a.obj", groups), CASES / "two_solids.stl")] == [2, 2]


def test_a_bad_file_gets_an_error_and_the_rest_their_figures(headlight):
    inputs = [headlight.write("=bad.obj", "v 1 x"), FILES / "gbk.obj", "cube"]
    bad, warned, cube = info(headlight, *inputs, status=2)
    assert "line 1" in bad["error"] and len(warned["warnings"]) == 1 and cube["triangles"] == 12
    rows = list(csv.DictReader(io.StringIO(headlight.run("info", *inputs, "--csv", status=2).stdout.decode())))
    assert [(row["input"][:2], row["triangles"], row["size"]) for row in rows[::2]] == [("'=", "", ""),
                                                                                        ("cu", "12", "2 2 2")]
    table = headlight.run("info", *inputs, status=2).stdout.decode().splitlines()
    assert len(table) == 3 and table[2].split()[:3] == ["cube", "shape", "12"]
    headlight.error("info", FILES / "gbk.obj", "--strict")


def test_a_folder_is_its_meshes_in_sorted_order(headlight):
    for name in ("b.obj", "a/z.OBJ", "a/notes.txt", "a/._z.OBJ", ".git/c.obj", "scene.json"):
        headlight.write(f"parts/{name}", mesh_files.obj(CORNERS, FACES))
    os.symlink("..", headlight.folder / "parts/a/back")
    assert [each["input"] for each in info(headlight, "parts/")] == ["parts/a/z.OBJ", "parts/b.obj"]
    headlight.run("render", "parts", "--root", "parts", "--size", 8, "--no-timings", "-o", "out/{path}.png")
    assert list(headlight.files("out")) == ["a/z.png", "b.png"]
    assert "no mesh file" in headlight.error("render", "out")


def test_namesakes_are_told_apart_by_ext(headlight):
    inputs = [headlight.write("a.stl", mesh_files.binary_stl(CORNERS, FACES)),
              headlight.write("a.ply", mesh_files.ply(CORNERS, FACES))]
    advice = headlight.error("render", *inputs).split("-o ")[1].split("'")[1]
    headlight.run("render", *inputs, "--size", 8, "--no-timings", "-o", advice)
    assert {"a.stl.png", "a.ply.png"} < set(headlight.files())


@pytest.mark.parametrize("gap, watertight", [(1e-16, True), (1e-3, False)])
def test_a_rounding_error_does_not_open_a_part(headlight, gap, watertight):
    headlight.write("a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 {gap} 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 5\n")
    assert json.loads(headlight.run("info", "a.obj", "--json").stdout)[0]["watertight"] == watertight
