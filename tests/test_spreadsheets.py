"""CSV reports, counts of triangles, and the plot of a benchmark."""
import csv
import re

import numpy as np
import pytest

from support.program import card, head_on


def rows_of(headlight, name):
    with open(headlight.folder / name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_cost_of_each_frequency_against_the_count_of_triangles(headlight):
    result = headlight.run("bench", "cube", "--sweep", "segments=1,10,100", "--size", 64, "--runs", 3,
                           "--sweep", "shading_frequency=flat,gouraud,phong", "--report", "a.csv", "--report", "a.html",
                           "--timings", "t.json")
    rows, frames = rows_of(headlight, "a.csv"), headlight.json("t.json")["frames"]
    assert list(rows[0])[:8] == "index input segments shading_frequency status triangles ms shade_ms".split()
    triangles = [12 * segments ** 2 for segments in (1, 10, 100) for _ in range(3)]
    assert [int(row["triangles"]) for row in rows] == [frame["triangles"] for frame in frames] == triangles
    assert [int(line.split()[2]) for line in result.stdout.decode().splitlines()[1:]] == triangles
    times = np.array([frame["ms"] for frame in frames])
    assert [float(row["ms"]) for row in rows] == pytest.approx(times, abs=1e-5)

    page = (headlight.folder / "a.html").read_text()
    lines = np.array([[point.split(",") for point in points.split()]
                      for points in re.findall(r'<polyline [^>]*points="([^"]*)"', page)], float)
    assert lines.shape == (3, 3, 2) and "120000 triangles" in page
    assert np.diff(lines[..., 0], 2) == pytest.approx(0, abs=0.2)  # equal factors are equal steps
    scaled = np.log(times) if "median ms (log scale)" in page else times
    assert np.corrcoef(lines[..., 1].T.ravel(), scaled)[0, 1] < -0.9999


def test_users_text_never_becomes_a_formula(headlight):
    labels = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t=1", 'a,"b"\n=c', "a;=1", "光"]
    sweep = [{"name": "=x", "cases": [{"label": label, "set": {}} for label in labels]},
             {"key": "camera.azimuth", "values": [-0.5]}]
    headlight.write("=a.json", head_on(card(), size=4, sweep=sweep))
    for _ in range(2):  # its own report may be replaced
        headlight.run("render", "=a.json", "-o", "{index}.png", "--report", "a.csv")
    rows = rows_of(headlight, "a.csv")
    assert [row["'=x"] for row in rows] == ["'" + label for label in labels[:6]] + labels[6:]
    assert {(row["input"], row["azimuth"]) for row in rows} == {("'=a.json", "-0.5")}
    assert '"a;=1"' in (headlight.folder / "a.csv").read_text()


def test_a_frame_that_was_not_drawn_has_no_figures(headlight):
    headlight.run("render", "cube", "missing.obj", "--size", 4, "--report", "a.csv", status=2)
    assert [(row["status"], row["triangles"], row["ms"] != "") for row in rows_of(headlight, "a.csv")] == [
        ("ok", "12", True), ("failed", "", False)]
