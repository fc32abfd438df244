"""Work grows no faster than the job. A cap on CPU time stands in for a clock: the quadratic ways took ten times it."""
import os
import resource

import numpy as np
import pytest

from support import mesh_files
from support.program import head_on

pytestmark = pytest.mark.measures


def briefly():
    resource.setrlimit(resource.RLIMIT_CPU, (3, 3))


def comb(corners):
    teeth = corners // 4
    return [(0, 0), *((x, (i + y) / teeth) for i in range(teeth) for x, y in ((1, 0), (1, 0.5), (0.1, 0.5), (0.1, 1))),
            (0, 1)]


def spiral(corners):
    angles = np.linspace(0, corners / 40, corners // 2)
    inner, outer = ((angles + 7 + width)[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1) for width in (0, 3))
    return np.vstack([outer, inner[::-1]]) / angles[-1]


@pytest.mark.parametrize("outline", [comb, spiral])
def test_a_polygon_of_200_000_corners(headlight, outline):
    points = np.array(outline(200_000))
    name = headlight.write("a.obj", mesh_files.obj(np.pad(points, [(0, 0), (0, 1)]), [range(len(points))]))
    headlight.run("check", name, preexec_fn=briefly)
    area = np.linalg.det(np.stack([points, np.roll(points, -1, 0)], 1)).sum() / 2
    mask = headlight.layers(head_on({"mesh": name, "rotate": [0, 0, 17]}, height=3, size=600))["mask"]
    assert (mask > 0).mean() * 9 == pytest.approx(area, rel=0.03)


def test_200_000_faces_that_point_all_ways_round_one_vertex(headlight):
    random = np.random.default_rng(1)
    tips = random.normal(size=(200_000, 1, 3)) + random.normal(0, 0.001, (200_000, 2, 3))
    faces = [[0, 2 * i + 1, 2 * i + 2] for i in range(len(tips))]
    name = headlight.write("a.ply", mesh_files.ply([[0, 0, 0], *tips.reshape(-1, 3).tolist()], faces, order="<"))
    assert headlight.run("check", name, preexec_fn=briefly).stdout.startswith(b"a.png")


def test_5_000_textures_named_in_the_wrong_case(headlight):
    headlight.write("t/0.png", np.zeros((1, 1, 3)))
    for index in range(1, 5000):
        os.link(headlight.folder / "t/0.png", headlight.folder / f"t/{index}.png")
    headlight.write("a.mtl", "".join(f"newmtl m{i}\nmap_Kd T/{i}.PNG\n" for i in range(5000)))
    faces = "".join(f"usemtl m{i}\nv {i} 1 0\nf 1/1 2/1 -1/1\n" for i in range(5000))
    name = headlight.write("a.obj", "mtllib a.mtl\nvt 0 0\nv 0 0 0\nv 1 0 0\n" + faces)
    assert headlight.run("check", name, preexec_fn=briefly).stderr == ""


@pytest.mark.parametrize("resume", [[], ["--resume"]])
def test_a_shard_that_is_run_again_opens_only_its_own_meshes(headlight, resume):
    names = [headlight.write(f"{index}.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n") for index in range(6)]
    job = ["render", *names, "--size", 8, "--shard", "2/3", "-o", "out/{name}.png", *resume]
    headlight.run(*job)
    headlight.run(*job, prefix=["strace", "-f", "-e", "trace=openat", "-o", "opened.txt"])
    opened = (headlight.folder / "opened.txt").read_text()
    assert [name for name in names if f'"{name}"' in opened] == ["2.obj", "3.obj"]
