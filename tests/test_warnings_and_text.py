"""Warnings reach every record and can fail a run; and a file's text never steers a terminal or a log."""
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from support.mesh_files import Gltf
from support.program import ROOT

HOSTILE = "a\n::error::b\r\x1b[2J\x9b2J\x7f##[error]c\u202e"


@pytest.fixture
def lost_texture(headlight):
    headlight.write("a.mtl", "newmtl m\nmap_Kd gone.png\n")
    headlight.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n")
    return ["a.obj", "cube", "--size", 16, "--sweep", "ke=0,0.2"]


@pytest.mark.parametrize("command", [["render"], ["grid"], ["bench"], ["render", "-o", "{name}.gif"]])
def test_a_warning_is_in_the_timings_and_every_report(headlight, lost_texture, command):
    reports = ["--report", "r.md", "--report", "r.html", "--report", "r.xml", "--timings", "t.json"]
    for again in ([],) if command == ["bench"] else ([], ["--resume"]):
        assert headlight.run(*command, *lost_texture, *reports, *again).stderr.count("gone.png") == 1
        frames = headlight.json("t.json")["frames"]
        assert [["gone.png" in each for each in frame["warnings"]] for frame in frames] == [[True], [True], [], []]
        assert {frame["status"] for frame in frames} == {"skipped" if again else "ok"}
        for report in ("r.md", "r.html"):
            assert b"Passed with warnings" in headlight.files()[report] and b"gone.png" in headlight.files()[report]
        assert len(ElementTree.parse(headlight.folder / "r.xml").findall(".//system-err")) == 2
    assert json.loads(headlight.run("merge", "t.json").stdout)["frames"][0]["warnings"] == frames[0]["warnings"]


@pytest.mark.parametrize("command", ["render", "grid", "bench", "check"])
def test_strict_fails_only_the_frames_that_warn(headlight, lost_texture, command):
    message = headlight.error(command, *lost_texture, "--strict")
    assert "2 of 4 frames failed" in message and "gone.png" in message and "--strict" in message
    assert not any(name.startswith("a_") and name.endswith(".png") for name in headlight.files())
    headlight.write("gone.png", np.zeros((1, 1, 3)))
    headlight.run(command, *lost_texture, "--strict")


@pytest.mark.parametrize("job", [["a.obj"], ["cube", "-D", "opacity=0"]])
def test_resume_does_not_hide_a_warning_from_strict(headlight, lost_texture, job):
    first = headlight.timings("render", *job, "--size", 16)["frames"][0]["warnings"]
    assert first and headlight.timings("render", *job, "--size", 16, "--resume")["frames"][0]["warnings"] == first
    headlight.error("render", *job, "--size", 16, "--resume", "--strict")


def assert_inert(result):
    for text in (result.stdout.decode(), result.stderr):
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|^\s*::|##\[", text, re.M), text


def test_a_files_text_stays_text_in_messages(headlight):
    gltf = Gltf().primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    gltf.json["extensionsRequired"] = [HOSTILE]
    headlight.write("a.gltf", gltf.text())
    result = headlight.run("render", "a.gltf", "::error::x.obj", headlight.write("::notice::y.obj", "v"), "cube",
                           "--size", 8, "--timings", "-", status=2)
    assert_inert(result)
    assert r"a\x0a::error::b\x0d\x1b[2J\x9b2J\x7f\x23#[error]c\u202e" in result.stderr
    assert HOSTILE in json.loads(result.stdout)["frames"][0]["error"]


@pytest.mark.parametrize("name", [HOSTILE, "::error::a"])
def test_a_files_name_stays_text_on_standard_output(headlight, name):
    mesh = headlight.write(f"{name}.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert_inert(headlight.run("render", mesh, "--size", 8, "-o", "out/{name}.png", "--report", "-"))
    for arguments in (["check", mesh], ["check", mesh, "--print"], ["bench", mesh, "--size", 8, "--runs", 1],
                      ["compare", "out", "out"]):
        assert_inert(headlight.run(*arguments))


def test_in_the_kubernetes_example_a_bad_mesh_ends_no_other_shard():
    spec = yaml.safe_load((ROOT / "docs" / "examples" / "kubernetes.yml").read_text())["spec"]
    assert spec["backoffLimitPerIndex"] > 0 and not {"backoffLimit", "maxFailedIndexes"} & set(spec)
    assert spec["podFailurePolicy"]["rules"][0] == {"action": "FailIndex",
                                                    "onExitCodes": {"operator": "In", "values": [1, 2]}}


@pytest.mark.parametrize("options, said", [
    (["-D", "roughness=0.1"], "-D roughness does nothing under the lighting model blinn-phong"),
    (["-D", "variant=red"], "without a mesh file"), (["--scene", "dataset", "--same-camera"], "-D fit=false")])
def test_an_option_that_does_nothing_says_so(headlight, options, said):
    assert said in headlight.run("render", "cube", "--size", 8, *options).stderr


def test_a_spreadsheet_has_the_warnings(headlight):
    headlight.run("render", "cube", "--size", 8, "-D", "variant=red", "--report", "a.csv")
    header, row = (headlight.folder / "a.csv").read_text().splitlines()
    assert header.endswith(",warnings") and "without a mesh file" in row
