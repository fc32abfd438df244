"""Views, cameras and transforms.json, and the part layer."""
import json

import numpy as np
import pytest

from support.mesh_files import Gltf, obj, stl
from support.program import CASES, head_on, largest_difference, unit

CORNER, SIZE = np.array([100, -20, 7]), np.array([3, 1, 2])
BOX = (CORNER + SIZE * np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], float),
       [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]])
SET = ["--scene", "dataset", "--size", "48x40", "--no-timings"]


def eyes(headlight, *options):
    headlight.run("render", "cube", *SET, "--size", 4, *options, "-o", "v/{index}.png", "--transforms", "v/t.json")
    return np.array([frame["transform_matrix"] for frame in headlight.json("v/t.json")["frames"]])[:, :3, 3]


def test_views_are_even_over_their_band_at_one_distance(headlight):
    points = eyes(headlight, "--views", 100)
    gaps = np.sort(np.linalg.norm(unit(points)[:, None] - unit(points), axis=2))[:, 1]
    assert gaps.min() > 0.8 * np.sqrt(4 * np.pi / 100) and np.ptp(np.linalg.norm(points, axis=1)) < 1e-9
    heights = np.sort(unit(eyes(headlight, "--views", 10, "--elevations", "-30:30"))[:, 2])
    assert heights == pytest.approx(np.linspace(-0.45, 0.45, 10), abs=1e-5)


def test_a_seed_gives_the_numbers_that_the_cpp_standard_fixes(headlight):
    """mt19937_64 starts so from its default seed."""
    turn, share = 14514284786278117030 / 2 ** 64, 4620546740167642908 / 2 ** 64
    x, y, z = unit(eyes(headlight, "--views", 3, "--seed", 5489))[0]
    assert (np.arctan2(x, -y) % (2 * np.pi), z) == pytest.approx((2 * np.pi * turn, 1 - 2 * share), abs=2e-5)


@pytest.mark.parametrize("name, writer", [("a.obj", obj), ("a.stl", stl)])
def test_depth_carried_back_through_the_transforms_lands_on_the_mesh(headlight, name, writer):
    headlight.run("render", headlight.write(name, writer(*BOX)), *SET, "--views", 5, "--layers", "depth",
                  "-o", "set/{name}/images/{index}.png", "--transforms", "set/{name}/transforms.json")
    top = headlight.json("set/a/transforms.json")
    assert top["fl_x"] == pytest.approx(0.5 * top["w"] / np.tan(0.5 * top["camera_angle_x"]))
    assert unit(np.array(top["fit"])[2, :3]) == pytest.approx([0, 1, 0] if name == "a.obj" else [0, 0, 1])
    for frame in top["frames"]:
        depth = np.load(headlight.folder / "set/a" / frame["file_path"].replace(".png", ".depth.npy"))
        rows, columns = np.nonzero(depth)
        z = depth[rows, columns]
        seen = [(columns + 0.5 - top["cx"]) / top["fl_x"] * z, (top["cy"] - rows - 0.5) / top["fl_y"] * z,
                -z, 1 + 0 * z]
        points = np.linalg.solve(top["fit"], np.array(frame["transform_matrix"]) @ seen)[:3].T
        outside = (np.abs(points - CORNER - SIZE / 2) - SIZE / 2).max(1)
        assert len(z) > 100 and np.abs(outside).max() < 1e-4 * SIZE.max()


@pytest.mark.parametrize("name", ["transforms.json", "transforms_train.json"])
@pytest.mark.parametrize("more", [[], ["--sweep", "camera.fov=30,50"], ["-D", "camera.convention=opencv"]], ids=str)
def test_the_written_cameras_give_the_same_pictures(headlight, name, more):
    headlight.run("render", "knot", *SET, "--views", 3, "--seed", 1, *more, "-o", "a/{index}.png",
                  "--transforms", f"a/{name}")
    frames = headlight.json(f"a/{name}")["frames"]
    assert frames[1]["file_path"] == ("0001" if "train" in name else "0001.png")  # NeRF's loader adds it
    headlight.run("render", "knot", "--scene", "dataset", "--cameras", f"a/{name}", *(more if "-D" in more else []),
                  "-o", "b/{index}.png")
    for i in range(len(frames)):
        assert np.array_equal(headlight.image(f"a/000{i}.png"), headlight.image(f"b/000{i}.png"))


def test_nerfs_and_nerfstudios_own_forms(headlight):
    pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5], [0, 0, 0, 1]]

    def read(top, frame, *options):
        headlight.write("t.json", {**top, "frames": [{"transform_matrix": pose, **frame}]})
        result = headlight.run("render", "cube", "--cameras", "t.json", "--layers", "camera", "-o", "a.png", *options)
        return headlight.json("a.camera.json")["intrinsics"], headlight.image("a.png").shape[:2], result.stderr

    assert read({"camera_angle_x": np.pi / 2}, {}, "--size", "40x20")[0] == pytest.approx([20, 20, 19.5, 9.5])
    studio = {"fl_x": 50, "fl_y": 52, "cx": 31, "cy": 18, "w": 60.0, "h": 40, "camera_model": "OPENCV", "k1": 0}
    assert read(studio, {})[:2] == read({}, studio)[:2] == ([50, 52, 30.5, 17.5], (40, 60))
    assert read(studio, {}, "--size", "30x20")[:2] == ([25, 26, 15, 8.5], (20, 30))
    assert "distortion" in read(studio, {"k1": 0.1})[2]
    for bad, words in [({"frames": [{}]}, "frames.0"), ([], "frames"),
                       ({**studio, "camera_model": "OPENCV_FISHEYE", "frames": [{}]}, "pinhole")]:
        assert words in headlight.error("render", "cube", "--cameras", headlight.write("t.json", bad))


def test_a_set_is_the_same_from_shards_and_after_resuming(headlight):
    def make(folder, *options):
        headlight.run("render", "knot", "torus", *SET, "--views", 4, "--layers", "depth,part", *options,
                      "-o", folder + "/{name}/{index}.png", "--transforms", folder + "/{name}/transforms.json")
        return headlight.files(folder)

    whole = make("a")
    assert [make("b", "--shard", f"{i}/3") for i in (3, 1, 2)][-1] == whole
    for lost in ("knot/transforms.json", "torus/0002.parts.json"):
        (headlight.folder / "b" / lost).unlink()
    assert make("b", "--resume") == whole


def test_transforms_replace_nobody_elses_file(headlight):
    theirs = headlight.write("t.json", {"frames": []})
    assert "not overwritten" in headlight.error("render", "cube", "--transforms", theirs)
    assert "in --transforms" in headlight.error("render", "cube", "knot", "--transforms", "both.json")


@pytest.mark.parametrize("model", ["blinn-phong", "pbr"])
def test_a_points_colour_does_not_follow_the_camera(headlight, model):
    headlight.run("render", "cube", *SET, "-D", f"lighting_model={model}", "--turntable", 5,
                  "-D", "camera.elevation=80", "-o", "{index}.png")
    tops = np.array([headlight.image(f"000{i}.png")[19, 24] for i in range(5)])
    assert np.ptp(tops, axis=0).max() <= 1 and tops[0, 2] > 100


def test_a_value_too_long_for_a_name_goes_by_its_index(headlight):
    poses = ",".join(json.dumps([[1, 0, 0, x / 7], [0, 1, 0, 1 / 3], [0, 0, 1, 5], [0, 0, 0, 1]]) for x in (1, 2))
    headlight.run("render", "cube", "--size", 8, "--sweep", f"camera.pose={poses}", "--no-timings")
    assert list(headlight.files()) == ["cube_pose-0.png", "cube_pose-1.png"]
    assert "255" in headlight.error("check", "cube", "-o", "x" * 252 + ".png")


def triangle(x):
    return np.array([[x - 0.4, -1, 0], [x + 0.4, -1, 0], [x, 2, 0]])


def parts_along_the_middle(headlight, *meshes):
    scene = head_on(*[{"mesh": mesh, "translate": [0, 0, -i]} for i, mesh in enumerate(meshes)], size=[5, 1], height=1)
    headlight.run("render", headlight.write("s.json", scene), "--layers", "part,id", "-o", "a.png")
    names, parts = headlight.json("a.parts.json"), np.load(headlight.folder / "a.part.npy")
    assert parts.dtype == np.uint32
    return [names[part - 1] if part else None for part in parts[0]], np.load(headlight.folder / "a.id.npy")[0].tolist()


def test_parts_of_an_obj_an_stl_and_a_gltf(headlight):
    corners = "".join("v {} {} {}\n".format(*corner) for x in (-2, -1, 0, 1) for corner in triangle(x))
    headlight.write("a.obj", corners + "f 1 2 3\ng empty\no left\nusemtl m\nf 4 5 6\ng mid dle\nf 7 8 9\n"
                                       "usemtl n\no left\nf 10 11 12\n")
    assert parts_along_the_middle(headlight, "a.obj")[0] == ["a", "left", "mid dle", "left", None]
    headlight.write("b.stl", b"".join(b"solid " + name + b"\n" + stl(triangle(x), [[0, 1, 2]]).split(b"\n", 1)[1]
                                      for name, x in ((b"one", 1), (b"two", 2))))
    gltf = Gltf().primitive(triangle(0)).primitive(triangle(-1))
    gltf.json.update(nodes=[{"mesh": 0, "name": "wing", "translation": [-1, 0, 0]}, {"children": [0, 2]},
                            {"mesh": 0, "name": 'a "tail"', "translation": [1, 0, 0]}], scenes=[{"nodes": [1]}])
    assert parts_along_the_middle(headlight, "b.stl", headlight.write("c.glb", gltf.binary())) == (
        ["wing", "wing", 'a "tail"', "one", "two"], [2, 2, 2, 1, 1])


@pytest.mark.parametrize("name", ["3mf-production.3mf", "modifier.3mf", "fbx-control.fbx", "dae-control.dae",
                                  "cloud.xyz"])
def test_other_formats_have_as_many_parts_as_info_counts(headlight, name):
    path = CASES / "files" / name
    headlight.run("render", path, "--size", 64, "--layers", "part", "-o", "a.png")
    count = json.loads(headlight.run("info", path, "--json").stdout)[0]["parts"]
    assert np.load(headlight.folder / "a.part.npy").max() == count == len(headlight.json("a.parts.json"))
    assert largest_difference(headlight.image("a.png"), headlight.draw(path, "--size", 64)) == 0


def test_up_names_the_meshs_own_axis_and_each_frame_names_its_depth(headlight):
    for axis, tip in [("z", [0, 0, 1]), ("-x", [-1, 0, 0])]:
        headlight.run("render", "cube", "--scene", "dataset", f"--up={axis}", "--views", 1, "--size", 8, "--layers",
                      "depth", "--layers", "mask", "-o", "{index}.png", "--transforms", "t.json")
        written = headlight.json("t.json")
        assert np.array(written["fit"])[:3, :3] @ tip * np.sqrt(3) == pytest.approx([0, 0, 1], abs=1e-6)
        assert written["frames"][0]["depth_file_path"] == "0000.depth.npy"
        assert {"0000.depth.npy", "0000.mask.png"} <= set(headlight.files())
