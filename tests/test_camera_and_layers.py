"""Cameras, transforms, shapes, data layers and tiles."""
import numpy as np
import pytest
from PIL import Image

from support import mesh_files, rigs
from support.program import card, centre, head_on, largest_difference, unit


def spot_of(mask):
    """The centre of what is covered, as (x, y) with the top left pixel's centre at (0, 0)."""
    return np.argwhere(mask)[:, ::-1].mean(0)


def marker(position, radius=0.05):
    return {"mesh": "sphere", "scale": radius, "translate": position}


def test_fov_is_vertical_and_zoom_magnifies(headlight):
    scene = {"camera": {"position": [0, 0, 4], "fov": 90}, "objects": [marker([2, 1, 0], 0.2)],
             "output": {"size": [300, 200]}}
    assert largest_difference(spot_of(headlight.layers(scene)["mask"]), [149.5 + 50, 99.5 - 25]) < 0.5
    assert largest_difference(spot_of(headlight.layers(scene, "-D", "camera.zoom=2")["mask"]), [249.5, 49.5]) < 0.5


def test_intrinsics_and_an_opencv_pose(headlight):
    pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -5], [0, 0, 0, 1]]
    scene = {"camera": {"intrinsics": [400, 300, 60, 40], "pose": pose, "convention": "opencv"},
             "objects": [marker([0.5, 0.5, 0], 0.1)], "output": {"size": [160, 120]}}
    assert largest_difference(spot_of(headlight.layers(scene)["mask"]), [60 + 40, 40 + 30]) < 0.2


@pytest.mark.parametrize("options, eye", [
    ([], [0, 0, 1]), (["-D", "camera.azimuth=90"], [1, 0, 0]), (["-D", "camera.elevation=90"], [0, 1, 0]),
    (["--up", "z"], [0, -1, 0]), (["--up", "z", "-D", "camera.azimuth=90", "-D", "camera.elevation=45"], [1, 0, 1])])
def test_orbiting(headlight, options, eye):
    camera = headlight.layers({"objects": [marker([5, 6, 7], 2)], "output": {"size": 16}}, *options)["camera"]
    assert largest_difference(unit(np.array(camera["pose"])[:3, 3] - [5, 6, 7]), unit(eye)) < 1e-6


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("size", [[200, 100], [100, 200]])
def test_auto_framing_fits_the_narrower_side(headlight, projection, size):
    scene = {"camera": {"projection": projection}, "objects": [marker([100, -40, 3], 7)], "output": {"size": size}}
    mask = headlight.layers(scene)["mask"]
    assert largest_difference(spot_of(mask), np.array(size) / 2 - 0.5) < 0.1
    assert largest_difference([mask.any(0).sum(), mask.any(1).sum()], 100 / 1.05) <= 1.5


def test_children_follow_their_parent_and_inherit_its_material(headlight):
    family = {"scale": 2, "rotate": [0, 0, 90], "translate": [0.5, 0, 0], "material": {"kd": [0, 1, 0]},
              "children": [marker([0.3, 0, 0])]}
    layers = headlight.layers(head_on(marker([-0.8, 0, 0]), family, size=100, lighting_model="unlit"))
    assert set(np.unique(layers["id"])) == {0, 1, 3}
    assert largest_difference(spot_of(layers["id"] == 3), [49.5 + 25, 49.5 - 30]) < 0.3
    assert (layers["image"][layers["id"] == 3] == [0, 255, 0]).all()


def test_fit_centres_a_mesh_in_the_unit_sphere(headlight):
    mesh = headlight.write("a.obj", mesh_files.obj([[70, 0, 5], [130, 0, 5], [130, 80, 5], [70, 80, 5]], [range(4)]))
    mask = headlight.layers(head_on({"mesh": mesh, "fit": True}, size=100))["mask"]
    assert (mask[10:90, 20:80] == 255).all() and (mask > 0).sum() == 80 * 60


@pytest.mark.parametrize("shape", ["sphere", "cube", "cylinder", "torus", "knot"])
def test_a_shape_is_within_the_unit_cube_and_faces_outwards(headlight, shape):
    for rotate in ([0, 0, 0], [90, 0, 0], [0, 90, 0]):
        item = {"mesh": shape, "rotate": rotate, "material": {"kd": 1}, "back_material": {"kd": [1, 0, 0]}}
        layers = headlight.layers(head_on(item, height=4, size=80, lighting_model="unlit"))
        covered = layers["mask"] > 0
        assert covered[20:60, 20:60].sum() == covered.sum() > 300
        assert (layers["image"][covered] == 255).all() and (layers["normal"][covered][:, 2] > 115).all()
        assert np.abs(layers["depth"][covered] - 10).max() <= 1.0001


@pytest.mark.parametrize("antialias", [1, 2, 3, 4])
def test_supersampling_gives_a_pixels_coverage(headlight, antialias):
    item = {**card(kd=1), "translate": [-1 + 0.3 / 16, 0, 0]}  # covers 30% of column 16
    covered_columns = np.sum((np.arange(antialias) + 0.5) / antialias < 0.3)
    picture = headlight.draw(head_on(item, lighting_model="unlit", output={"antialias": antialias}))
    assert picture[16, 15:18, 0].tolist() == [255, round(255 * covered_columns / antialias), 0]


@pytest.mark.parametrize("convention", ["opengl", "opencv"])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_depth_unprojected_with_the_written_camera_lands_on_the_mesh(headlight, projection, convention):
    scene = {"camera": {"projection": projection, "convention": convention, "azimuth": 35, "elevation": 25},
             "objects": [{"mesh": "cube", "scale": [1, 2, 3], "translate": [10, 20, 30]}], "output": {"size": [90, 70]}}
    layers = headlight.layers(scene)
    camera, depth = layers["camera"], layers["depth"]
    assert depth.dtype == np.float32 and layers["id"].dtype == np.uint32
    rows, columns = np.nonzero(depth)
    z = depth[rows, columns]
    if projection == "perspective":
        fx, fy, cx, cy = camera["intrinsics"]
        x, y = (columns - cx) / fx * z, (rows - cy) / fy * z
    else:
        x, y = (columns - 44.5) * camera["height"] / 70, (rows - 34.5) * camera["height"] / 70
    flip = 1 if convention == "opencv" else -1
    world = (np.array(camera["pose"]) @ [x, flip * y, flip * z, 1 + 0 * z])[:3].T
    assert len(world) > 1000
    assert largest_difference(np.abs((world - [10, 20, 30]) / [1, 2, 3]).max(1), 1) < 1e-3
    assert largest_difference(headlight.draw({**scene, "camera": camera}), layers["image"]) <= 1


def test_edge_pixels_hold_no_blended_id_or_depth(headlight):
    front = {**card(z=2, scale=0.4), "rotate": [90, 0, 25]}
    layers = headlight.layers(head_on(card(scale=0.8), marker([9, 9, 0]), front, size=57, output={"antialias": 4}))
    assert set(np.unique(layers["id"])) == {0, 1, 3}
    assert largest_difference(layers["depth"], np.array([0, 10, 0, 8])[layers["id"]]) < 1e-4
    assert (layers["mask"] == 255 * (layers["id"] > 0)).all()


def test_the_normal_layer_is_in_camera_space(headlight):
    scene = {"camera": {"projection": "orthographic", "height": 2, "azimuth": 70, "elevation": 20},
             "objects": [{"mesh": "sphere", "segments": 128}], "output": {"size": 101}}
    x, y = (80 - 50) / 50.5, (50 - 30) / 50.5
    expected = 127.5 * (np.array([x, y, np.sqrt(1 - x * x - y * y)]) + 1)
    assert largest_difference(headlight.layers(scene)["normal"][30, 80], expected) <= 1


@pytest.mark.parametrize("size", [[17000, 24], [24, 17000]])
def test_an_image_beyond_the_largest_target_has_no_seams(headlight, size):
    scale = 2 * np.array([size[0], 1, size[1]]) / 17000
    scene = head_on({**card(kd=1, ks=0), "scale": scale}, height=2 * size[1] / 17000, size=size, ambient=0,
                    lights=[{"type": "point", "position": [0, 0, 0.5]}], output={"antialias": 2})
    layers = headlight.layers(scene)
    x, y = np.meshgrid(*((np.arange(side) + 0.5 - side / 2) * 2 / 17000 for side in size))
    assert largest_difference(layers["image"][..., 0], 255 * 0.5 / np.sqrt(x * x + y * y + 0.25)) <= 1
    assert (layers["id"] == 1).all() and largest_difference(layers["depth"], 10) < 1e-4


def test_a_point_is_whole_where_it_crosses_a_tiles_border(headlight):
    cloud = headlight.write("a.obj", "v -100 0 0\nv 1 0 0\nv 100 0 0\n")
    scene = head_on({"mesh": cloud}, height=400, size=[2048, 400], lighting_model="unlit", output={"antialias": 4})
    picture = headlight.draw(scene)
    assert picture[:, 1010:1040].sum() == pytest.approx(picture[:, 909:939].sum(), rel=0.02) and picture.any()


@pytest.mark.parametrize("change, reason", [
    ({"position": [0, 0, 5], "target": [0, 0, 9]}, "behind the camera"), ({"near": 50, "far": 60}, "near plane"),
    ({"position": [0, 0, 5], "far": 1}, "far plane"), ({"position": [30, 0, 5], "target": [30, 0, 0]}, "field of view"),
    ({"position": [0, 0, 1e6]}, "smaller than a pixel")])
def test_an_empty_frame_says_why(headlight, change, reason):
    scene = headlight.write("s.json", {"camera": change, "objects": [{"mesh": "cube"}], "output": {"size": 32}})
    message = headlight.run("render", scene).stderr
    assert "warning" in message and reason in message


@pytest.mark.parametrize("seed", range(3))
def test_culling_gives_the_picture_of_a_driver_left_to_itself(headlight, seed):
    """On the GPU's path nothing is culled on the CPU, and pixels come through mapped buffers."""
    random = np.random.default_rng(seed)
    mesh = rigs.blob(random, rings=90, around=150, opened=seed == 1)
    headlight.write("blob.obj", mesh_files.obj(mesh.positions, mesh.faces))
    scene = rigs.rig(random, 2)
    tuned, plain = headlight.draw(scene), headlight.draw(scene, env={"HEADLIGHT_TREAT_AS_GPU": "1"})
    # The two project a different rectangle, so a vertex can round the other way. A lost triangle is a hole.
    assert (tuned[..., 3] != plain[..., 3]).sum() <= 3 and (np.abs(tuned - plain).max(2) > 2).mean() < 0.005


def test_a_turntable_as_a_gif(headlight):
    options = ["knot", "--turntable", 8, "--size", 120, "-D", "output.fps=12.5"]
    headlight.run("render", *options, "-o", "turn.gif")
    headlight.run("render", *options, "-o", "{azimuth}.png")
    animation = Image.open(headlight.folder / "turn.gif")
    assert (animation.n_frames, animation.info["loop"], animation.info["duration"]) == (8, 0, 80)
    for index in range(8):
        animation.seek(index)
        error = np.abs(np.asarray(animation.convert("RGB")) - headlight.image(f"{45 * index}.png"))
        assert error.mean() < 0.6 and error.max() < 24 and error[0].max() == 0


def test_jpeg_output(headlight):
    headlight.run("render", "knot", "--size", 120, "-o", "a.jpg")
    assert Image.open(headlight.folder / "a.jpg").format == "JPEG"
    assert np.abs(headlight.image("a.jpg") - headlight.draw("knot", "--size", 120)).mean() < 1.5
    headlight.run("render", "torus", "--size", 64, "-o", "b.jpg", "-D", "output.background=transparent")
    assert headlight.image("b.jpg")[0, 0].tolist() == [255, 255, 255] != centre(headlight.image("b.jpg")).tolist()


def test_an_empty_frame_is_noticed_before_an_environment_too(headlight):
    scene = {"camera": {"position": [0, 0, 5], "target": [0, 0, 9]}, "objects": [{"mesh": "cube"}],
             "environment": headlight.write("sky.png", np.eye(4) * 255), "output": {"background": "environment"}}
    assert "behind the camera" in headlight.run("render", headlight.write("s.json", scene), "--size", 8).stderr
