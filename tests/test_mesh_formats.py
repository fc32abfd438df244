"""Every format gives one picture, bad files are refused by place, and culling hides nothing."""
import struct
import subprocess

import numpy as np
import pytest

from support import mesh_files, rigs
from support.mesh_files import DIALECTS
from support.program import centre, head_on, largest_difference, unit

SCENE = {"camera": {"azimuth": 20, "elevation": 15}, "output": {"size": 72},
         "objects": [{"normals": "generated", "material": {"kd": 0.6, "ka": 0.6, "ks": 0.3, "ke": 0, "shininess": 9}}]}


def draw_each(headlight, names):
    headlight.run("render", *names, "--scene", headlight.write("scene.json", SCENE), "-o", "out/{path}.png",
                  "--root", ".")


@pytest.mark.parametrize("seed", range(3))
def test_one_mesh_in_every_format_and_dialect_gives_one_picture(headlight, seed):
    mesh = rigs.blob(np.random.default_rng(seed), 9, 12, opened=seed == 1)
    names = [headlight.write(f"{index}/{name}", write(mesh.positions, mesh.faces))
             for index, (name, write) in enumerate(DIALECTS.items())]
    draw_each(headlight, names)
    pictures = [headlight.image(f"out/{name.rsplit('.', 1)[0]}.png") for name in names]
    assert pictures[0].any()
    for name, picture in zip(names, pictures):
        assert largest_difference(picture, pictures[0]) <= 1, name


@pytest.mark.parametrize("name, format_id",
                         [("b.fbx", "fbxa"), ("b.dae", "collada"), ("b.3mf", "3mf"), ("b.3ds", "3ds")])
def test_formats_read_through_assimp(headlight, name, format_id):
    mesh = rigs.blob(np.random.default_rng(4), 9, 12)
    headlight.write("a.obj", mesh_files.obj(mesh.positions, mesh.faces))
    subprocess.run(["assimp", "export", "a.obj", name, f"-f{format_id}"], cwd=headlight.folder, check=True,
                   capture_output=True)
    if format_id == "3ds":  # its files are Z up, and assimp turns them on the way in but not on the way out
        headlight.write("a.obj", mesh_files.obj(mesh.positions[:, [0, 2, 1]] * [1, 1, -1], mesh.faces))
    draw_each(headlight, ["a.obj", name])
    assert np.abs(headlight.image("out/a.png") - headlight.image("out/b.png")).mean() < 0.05


def test_a_large_obj_is_the_same_across_its_slices(headlight):
    mesh = rigs.blob(np.random.default_rng(5), 130, 200)
    lines = []
    for face in mesh.faces:
        lines += mesh_files.rows(mesh.positions[face], "v ") + ["f -3 \\", " -2 -1"]
    draw_each(headlight, [headlight.write("a.obj", mesh_files.text(lines)),
                          headlight.write("b.stl", mesh_files.binary_stl(mesh.positions, mesh.faces))])
    assert largest_difference(headlight.image("out/a.png"), headlight.image("out/b.png")) <= 1
    assert f"line {len(lines) + 1}:" in headlight.error("check",
                                                        headlight.write("c.obj", mesh_files.text(lines + ["v x"])))


@pytest.mark.parametrize("name", DIALECTS)
def test_every_truncation_is_refused_or_read(headlight, name):
    whole = DIALECTS[name](np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1.5]]), [[0, 2, 1], [0, 1, 3], [1, 2, 3]])
    names = [headlight.write(f"{length}-{name}", whole[:length]) for length in range(len(whole) + 1)]
    frames = headlight.timings("render", "--from", "-", "--size", 8, stdin="\n".join(names).encode(),
                               status=2)["frames"]
    assert len(frames) == len(names) and frames[-1]["status"] == "ok"
    for frame in frames:
        assert frame["status"] == "ok" or frame["input"] in frame["error"]
    if not name.lower().endswith(".obj"):  # only OBJ has no count or end mark, so only its prefixes are whole files
        assert all(frame["status"] == "failed" for frame in frames[:-20])


PLY_HEAD = "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
PLY_FACE = "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
CORNERS = "0 0 0\n1 0 0\n0 1 0\n"


@pytest.mark.parametrize("name, content, words", [
    ("a.obj", "v 0 0 0\nv 1 zero 0\n", ["line 2", '"zero"']),
    ("a.obj", "v 0 0 0\nv 0,5 1 0\n", ["line 2", "decimals with a point"]),
    ("a.obj", "v 0 0 nan\n", ["no geometry", "not a finite number"]),
    ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", ["line 4", "index 4", "3 vertices"]),
    ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n", ["line 4", "index 0"]),
    ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//2\n", ["line 5", "normals"]),
    ("a.obj", "# nothing\n", ["no geometry"]),
    ("a.obj", "", ["empty"]),
    ("a.obj", "v 0 0 0\n".encode("utf-16"), ["UTF-16"]),
    ("a.obj", "version https://git-lfs.github.com/spec/v1\n", ["git lfs pull"]),
    ("a.off", f"OFF\n3 1 0\n{CORNERS}3 0 1 3\n", ["line 6", "index 3"]),
    ("a.off", f"OFF\n2000000000 1 0\n{CORNERS}", ["line 2", "2000000000 vertices"]),
    ("a.off", "OFF\n0 0 0\n", ["no geometry"]),
    ("a.ply", PLY_HEAD.format("ascii", 3) + PLY_FACE + CORNERS + "3 0 1 -1\n", ["line 13", "index -1"]),
    ("a.ply", PLY_HEAD.format("binary_little_endian", 4000000000) + "end_header\n1234", ["byte 124", "4000000000"]),
    ("a.ply", PLY_HEAD.format("ascii", 2) + "end_header\n" + CORNERS, ["line 10", "more data"]),
    ("a.stl", b"x" * 80 + struct.pack("<I", 0xFFFFFF00) + b"\0" * 50, ["byte 84", "triangles"]),
    ("a.stl", mesh_files.binary_stl([[0, 0, 0], [1, 0, 0], [0, np.nan, 0]], [[0, 1, 2]]), ["no geometry", "finite"]),
    ("a.stl", "solid\nendsolid\n", ["no geometry"]),
    ("a.fbx", "not a mesh", []),
    ("a.xyz", "2\nwater\nO 0 0 0\nH 1 0 0\n", ["line 3", "x, y and z"]),
    ("a.xyz", "1,5 2,5 3,5\n", ["line 1", "decimals with a point"]),
    ("a.xyz", "1 2 3\n1 2 3 4\n", ["line 2", "4 numbers"]),
    ("a.step", "1 2 3", ["not a known mesh format", ".ply"])])
def test_a_bad_file_is_refused_with_its_place(headlight, name, content, words):
    message = headlight.error("render", headlight.write(name, content))
    assert all(word in message for word in [name, *words]), message
    assert list(headlight.files()) == [name]


@pytest.mark.parametrize("library, missing", [(None, "a.mtl"), ("newmtl m\nmap_Kd lost.png\n", "lost.png"),
                                              ("newmtl m\nmap_Kd http://127.0.0.1:9/far.png\n", "far.png")])
def test_a_missing_companion_gives_one_warning_and_the_mesh_is_drawn(headlight, library, missing):
    if library:
        headlight.write("a.mtl", library)
    mesh = headlight.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n")
    message = headlight.run("render", mesh, "--turntable", 3, "--size", 32, "-q").stderr
    assert message.count("warning") == 1 and missing in message
    assert len(np.unique(headlight.image("a_azimuth-0.png"))) > 2


CUBE = (np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]),
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
SIDES = {"material": {"kd": [1, 0, 0]}, "back_material": {"kd": [0, 0, 1]}}


@pytest.mark.parametrize("frequency", ["gouraud", "phong"])
@pytest.mark.parametrize("case", ["open", "inside out", "one part inside out", "camera inside", "cut by near", "glass",
                                  "holes in its map"])
def test_culling_hides_nothing_that_can_be_seen(headlight, case, frequency):
    positions, faces = CUBE
    reversed_faces = [face[::-1] for face in faces]
    if case == "open":
        faces = faces[:5]
    if case == "inside out":
        faces = reversed_faces
    if case == "one part inside out":
        positions, faces = np.vstack([positions, 3 * positions + [9, 0, 0]]), reversed_faces + list(np.add(faces, 8))
    item = {"mesh": headlight.write("a.obj", mesh_files.obj(positions, faces, corner="{0}/1")), **SIDES}
    scene = {**head_on(item, lighting_model="unlit", shading_frequency=frequency),
             "camera": {"position": [0, 0, 0.5 if case == "camera inside" else 6]}}
    options = {"cut by near": ["-D", "camera.near=5.5"], "glass": ["-D", "opacity=0.2"],
               "holes in its map": ["-D", "kd_map=" + headlight.write("t.png", np.zeros((1, 1, 4)))]}.get(case, [])
    expected = [51, 0, 204] if case == "glass" else [0, 0, 255]
    assert largest_difference(centre(headlight.draw(scene, *options)), expected) <= 1


def test_a_binary_ply_whose_triangles_give_way_to_a_quad(headlight):
    positions = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 1], [2, 1, 1], [-1, 0.5, 1]])
    faces = [[6, 0, 3], [0, 1, 2], [1, 4, 5, 2], [0, 2, 3]]
    header = ("ply\nformat binary_big_endian 1.0\nelement vertex 7\nproperty float x\nproperty float y\n"
              "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n").encode()
    body = positions.astype(">f4").tobytes() + b"".join(struct.pack(f">B{len(f)}i", len(f), *f) for f in faces)
    draw_each(headlight, [headlight.write("a.ply", header + body),
                          headlight.write("b.obj", mesh_files.obj(positions, faces))])
    assert headlight.image("out/a.png").any() and (headlight.image("out/a.png") == headlight.image("out/b.png")).all()
    bad = header + body[:85] + struct.pack(">i", 7) + body[89:]
    assert "index 7 is out of range" in headlight.error("check", headlight.write("bad.ply", bad))


def test_a_scan_in_any_order_gives_one_picture_for_about_the_same_vertex_work(headlight):
    random = np.random.default_rng(0)
    mesh = rigs.blob(random, 120, 150)
    positions = unit(mesh.positions) * [1, 0.7, 0.5]
    names = [headlight.write(name, mesh_files.ply(positions, faces, order="<"))
             for name, faces in (("tidy.ply", mesh.faces), ("scattered.ply", random.permutation(mesh.faces)))]
    draw_each(headlight, names)
    assert largest_difference(headlight.image("out/tidy.png"), headlight.image("out/scattered.png")) <= 1
    tidy, scattered = headlight.timings("bench", *names, "--runs", 1)["frames"]
    assert scattered["vertex_invocations"] < 2 * tidy["vertex_invocations"]  # as listed, nearly four times as many


def test_an_inlay_that_comes_first_is_seen_however_many_faces_lie_in_its_plane(headlight):
    quads = np.array([[3, 1, 0, 2], [7, 6, 4, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]])
    corners = np.array([[index >> axis & 1 for axis in range(3)] for index in range(8)])
    boxes = [(corners * [16, 16, 0.5] + [-8, -8, 0.5], [1, 0, 0])]
    boxes += [(corners * [0.875, 0.875, 1] + [x, y, 0], [0, 0, 1]) for x in range(-16, 16) for y in range(-16, 16)]
    vertices = np.vstack([np.hstack([box, np.tile(color, (8, 1))]) for box, color in boxes])
    faces = np.vstack([quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3) + 8 * index for index in range(len(boxes))])
    mesh = headlight.write("inlay.obj", mesh_files.obj(vertices, faces))
    assert (headlight.draw(head_on({"mesh": mesh}, height=15, size=64, lighting_model="unlit")) == [255, 0, 0]).all()


def test_a_dropped_face_does_not_leave_its_colour_on_a_vertex(headlight):
    start = "OFF\n4 2 0\n0 0 0\n1 0 0\n0 1 0\nnan 0 0\n"
    dropped, kept = "3 0 1 3 255 0 0\n", "3 0 1 2\n"
    draw_each(headlight, [headlight.write("a.off", start + dropped + kept),
                          headlight.write("b.off", start + kept + dropped)])
    assert headlight.image("out/a.png").any() and (headlight.image("out/a.png") == headlight.image("out/b.png")).all()
