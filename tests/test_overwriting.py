"""Which existing files an output may replace."""
import io
import json
import os
import shutil

import numpy as np
import pytest

from support.program import ROOT

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
LAYERS = ["--size", 8, "-D", 'output.layers=["depth","id","normal","mask","camera"]']
DERIVED = ["cube.depth.npy", "cube.id.npy", "cube.normal.png", "cube.mask.png", "cube.camera.json", "cube.timings.json"]
RELEASED = ROOT / "tests" / "released"


def users_own(name):
    """As like headlight's as a user's tools would make it."""
    if name.endswith(".npy"):
        data = io.BytesIO()
        np.save(data, np.ones((8, 8), "f4" if "depth" in name else "u4"))
        return data.getvalue()
    if name.endswith(".png"):
        return np.zeros((8, 8, 3))
    return json.dumps(json.loads((RELEASED / "cube.camera.json").read_text()), indent=2)


@pytest.mark.parametrize("name", DERIVED)
@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("output", [[], ["-o", "cube.png", "--resume"]])
def test_a_derived_name_never_replaces_a_users_file(headlight, name, linked, output):
    headlight.run("render", "cube", "--size", 8, "--no-timings")
    headlight.write(f"mine/{name}" if linked else name, users_own(name))
    if linked:
        (headlight.folder / name).symlink_to(f"mine/{name}")
    before = headlight.files()
    assert f"{name} exists and " in headlight.error("render", "cube", *LAYERS, *output)
    assert headlight.files() == before


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("nowhere"),
                                  lambda path: path.symlink_to("/dev/null"), lambda path: path.symlink_to("empty")])
def test_a_default_name_is_not_written_through_a_fifo_or_a_strange_link(headlight, make):
    headlight.write("empty", "")
    make(headlight.folder / "cube.png")
    assert "not overwritten" in headlight.error("render", "cube", "--size", 8)
    assert not any(headlight.files().values())


@pytest.mark.parametrize("arguments", [
    ["render", "--report", "a.obj", "b.obj"], ["grid", "--report", "s.json", "b.obj"],
    ["bench", "--report", "a.obj", "b.obj"],
    ["render", "--timings", "a.obj", "b.obj"], ["render", "--timings", "s.json", "b.obj"],
    ["check", "--timings", "s.json", "b.obj"], ["render", "b.obj", "--report", "link.md"],
    ["render", "b.obj", "-o", "link.png"], ["render", "b.obj", "--report", "own.png"],
    ["compare", "--report", "own.png", "x/t.png", "y/t.png"], ["compare", "x", "y", "--diff", "z"],
    ["render", "cube", "-o", "t.png", "--reference", "x", "--diff", "z"],
    ["merge", "-o", "s.json", "own.timings.json"]])
def test_a_forgotten_value_destroys_nothing(headlight, arguments):
    headlight.run("render", "cube", "--size", 4, "-o", "own.png")
    for name, content in {"a.obj": TRIANGLE, "b.obj": TRIANGLE, "s.json": {"objects": [{"mesh": "cube"}]},
                          **{f"{folder}/t.png": np.full((2, 2, 3), 99 * i) for i, folder in enumerate("xyz")}}.items():
        headlight.write(name, content)
    for link in ("link.md", "link.png"):
        (headlight.folder / link).symlink_to("a.obj")
    before = headlight.files()
    assert "so it is not overwritten" in headlight.error(*arguments)
    assert headlight.files() == before


def test_headlights_own_files_are_replaced_even_when_their_image_is_gone(headlight):
    reports = [word for name in ("r.md", "r.html", "r.xml", "r.odd") for word in ("--report", name)]
    for options in ([], ["-D", "camera.projection=orthographic"], ["--size", 9]):
        headlight.run("render", "cube", *LAYERS, *reports, *options)
        headlight.run("merge", "cube.timings.json", "-o", "all.json")
        (headlight.folder / "cube.png").unlink()
    assert np.load(headlight.folder / "cube.depth.npy").shape == (9, 9)


def test_a_named_report_replaces_a_step_summary(headlight):
    headlight.run("render", "cube", "--size", 8, "--report", headlight.write("step_summary_1", "Earlier text"),
                  "--timings", headlight.write("tmp.Xa81", ""))
    assert headlight.files()["step_summary_1"].startswith(b"## headlight") and headlight.json("tmp.Xa81")["frames"]


def test_files_of_version_0_1_0_count_as_headlights(headlight):
    shutil.copytree(RELEASED, headlight.folder, dirs_exist_ok=True)
    headlight.run("merge", "cube.timings.json", "-o", "merged.json")
    assert headlight.json("merged.json") == headlight.json("cube.timings.json")
    headlight.run("render", "scene.json", "-o", "again.png")
    assert np.abs(headlight.image("again.png") - headlight.image("cube.png")).max() <= 1
    headlight.run("render", "cube", *LAYERS, "--size", 12, "--resume", "--report", "report.odd")
    assert np.load(headlight.folder / "cube.id.npy").shape == (12, 12)


@pytest.mark.parametrize("shard", ["1/1", "1/2"])
def test_a_layer_that_only_pbr_asks_for_is_guarded(headlight, shard):
    headlight.write("m.mtl", "newmtl m\nPm 1\n")
    for name in ("p.obj", "q.obj"):
        headlight.write(name, "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    headlight.write("s.json", {"extends": "preview", "under_pbr": {"output.layers": ["depth"]}})
    headlight.write("p.depth.npy", "mine")
    headlight.error("render", "p.obj", "q.obj", "--scene", "s.json", "--shard", shard)
    assert (headlight.folder / "p.depth.npy").read_text() == "mine"
