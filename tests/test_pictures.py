"""Framing, outlines, the built-in scenes, and WebP."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.mesh_files import Gltf, obj, stl
from support.program import CASES, card, centre, head_on, largest_difference, pixels

WEDGE = np.array([[0, 0, 0], [3, 0, 0], [0, 1, 0], [0, 0, 2]], float), [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def box_of(picture):
    """Left, right, top and bottom of what is not transparent, as shares of the sides."""
    columns, rows = (np.nonzero(picture[..., 3].any(axis))[0] for axis in (0, 1))
    return np.array([columns[0], columns[-1] + 1, rows[0], rows[-1] + 1]) / np.repeat(picture.shape[1::-1], 2)


def drawn_box(headlight, *arguments):
    return box_of(headlight.draw(*arguments, "--background", "transparent"))


@pytest.mark.parametrize("options, span", [
    ([], 0.9), (["--size", "200x500"], 0.9), (["-D", "camera.projection=orthographic"], 0.9),
    (["-D", "camera.fov=100", "-D", "camera.margin=0.2"], 0.6), (["-D", "camera.zoom=0.5"], 0.45)])
@pytest.mark.parametrize("mesh", ["cube", "knot", "plane", "wedge.obj"])
def test_the_preview_is_centred_and_reaches_to_the_margin(headlight, mesh, options, span):
    headlight.write("wedge.obj", obj(*WEDGE))
    left, right, top, bottom = drawn_box(headlight, mesh, "--size", 400, *options)
    assert max(right - left, bottom - top) == pytest.approx(span, abs=0.012)
    assert (left + right, top + bottom) == pytest.approx((1, 1), abs=0.016)


def test_a_turntable_keeps_one_distance(headlight):
    headlight.run("render", headlight.write("a.obj", obj(*WEDGE)), "--turntable", 3, "--size", 16, "-o", "{index}.png",
                  "-D", 'output.layers=["camera"]')
    eyes = np.array([headlight.json(f"000{i}.camera.json")["pose"] for i in range(3)])[:, :3, 3]
    assert np.ptp(np.linalg.norm(eyes - [1.5, 0.5, 1], axis=1)) < 1e-6


@pytest.mark.parametrize("up, view, back, picture_up", [
    ("y", "front", "+z", "+y"), ("y", "back", "-z", "+y"), ("y", "left", "-x", "+y"), ("y", "top", "+y", "-z"),
    ("z", "front", "-y", "+z"), ("z", "right", "+x", "+z"), ("z", "top", "+z", "+y"), ("z", "bottom", "-z", "-y"),
    ("-z", "front", "-y", "-z"), ("x", "front", "+z", "+x"), ("-y", "top", "-y", "-z")])
def test_named_views_and_up_axes(headlight, up, view, back, picture_up):
    headlight.run("render", "cube", "--up", up, "-D", f"camera.view={view}", "--size", 8, "-o", "a.png",
                  "-D", 'output.layers=["camera"]')
    pose = np.array(headlight.json("a.camera.json")["pose"])
    for column, (sign, axis) in ((2, back), (1, picture_up)):
        assert pose["xyz".index(axis), column] == pytest.approx(int(sign + "1"))


def test_same_camera_keeps_sizes_and_places_in_any_shard(headlight):
    names = [headlight.write(f"{scale}.obj", obj(WEDGE[0] * scale, WEDGE[1])) for scale in (1, 2)]
    options = [*names, "--same-camera", "--scene", "preview", "-D", "camera.projection=orthographic",
               "-D", "camera.view=front", "--background", "transparent", "--size", 400]
    headlight.run("render", *options, "-o", "whole/{name}.png", "--no-timings")
    small, large = (box_of(headlight.image(f"whole/{scale}.png")) for scale in (1, 2))
    assert small == pytest.approx([0.05, 0.5, 0.5, 0.65], abs=0.01)
    assert large == pytest.approx([0.05, 0.95, 0.35, 0.65], abs=0.01)
    headlight.run("render", *options, "-o", "part/{name}.png", "--shard", "1/2", "--no-timings")
    assert headlight.files("part")["1.png"] == headlight.files("whole")["1.png"]


def twins(headlight):
    """One part, as a printer has it and as the web has it."""
    y_up = WEDGE[0][:, [0, 2, 1]] * [1, 1, -1]
    return headlight.write("a.stl", stl(*WEDGE)), headlight.write("a.glb", Gltf().primitive(y_up, WEDGE[1]).binary())


@pytest.mark.parametrize("parent, within", [("showcase", 4), ("drawing", 1)])
def test_one_house_style_serves_stl_and_glb_alike(headlight, parent, within):
    headlight.write("style/house.json", {"extends": parent, "output": {"background": "#204060", "size": 96}})
    part, web = (headlight.draw(name, "--scene", "style/house.json") for name in twins(headlight))
    assert (np.abs(part - web).max(2) > within).mean() < 0.002 and part[0, 0].tolist() == [0x20, 0x40, 0x60]


def test_same_camera_stands_both_formats_on_one_floor(headlight):
    headlight.run("render", *twins(headlight), "--same-camera", "--background", "transparent", "-o", "{ext}.png")
    part, web = (box_of(headlight.image(name)) for name in ("stl.png", "glb.png"))
    assert part == pytest.approx(web, abs=0.002) and np.diff(part)[::2].max() == pytest.approx(0.9, abs=0.01)


def test_a_drawing_is_pale_whatever_the_files_maps(headlight):
    assert centre(headlight.draw(CASES / "files" / "webp.obj", "--scene", "drawing")).min() > 170


def test_in_the_preview_a_bare_part_has_one_hue_whatever_its_format(headlight):
    part, web = (centre(headlight.draw(name)) for name in twins(headlight))
    assert largest_difference(part / part.max(), web / web.max()) < 0.08


def test_upright_turns_each_format_to_the_cameras_up(headlight):
    part, web = (headlight.draw({"objects": [{"mesh": name, "upright": True}], "gamma": "none",
                                 "camera": {"azimuth": 50, "up": [1, 0, 0]}}, "--size", 64)
                 for name in twins(headlight))
    assert largest_difference(part, web) <= 1


def test_a_scene_that_extends_a_built_in_one_may_place_the_eye(headlight):
    scene = {"extends": "showcase", "camera": {"position": [0, 0, 5], "fov": 20}}
    camera = headlight.layers(scene, "--size", 8)["camera"]
    assert np.array(camera["pose"])[:3, 3].tolist() == [0, 0, 5] and camera["fov"] == pytest.approx(20)
    assert "showcase" in headlight.error("render", "cube", "--scene", "showcas")
    headlight.write("drawing", head_on(card(), output={"background": "#010203"}))
    assert headlight.draw("sphere", "--scene", "drawing")[0, 0].tolist() == [1, 2, 3]  # a file of that name comes first


def ink(headlight, *objects, **camera):
    """How much of each pixel the lines cover."""
    scene = head_on(*[{**each, "outline": "white"} for each in objects], size=800, height=4, lighting_model="unlit",
                    default_material={"kd": 0}, output={"antialias": 4})
    scene["camera"].update(camera)
    return headlight.draw(scene)[..., 0] / 255


def test_a_silhouette_and_a_border_are_lines_of_even_width(headlight):
    rows, columns = np.mgrid[:800, :800] - 399.5
    circle = ink(headlight, {"mesh": "sphere", "segments": 128})
    assert np.abs(np.hypot(rows, columns)[circle > 0] - 200).max() < 2.2
    sectors = np.bincount((np.arctan2(rows, columns) % (2 * np.pi) * 8 / np.pi).astype(int).ravel(), circle.ravel())
    assert sectors == pytest.approx(np.full(16, 2 * 400 * np.pi / 16), rel=0.06)
    assert ink(headlight, {**card(), "segments": 7}).sum() == pytest.approx(2 * 4 * 400, rel=0.01)


def test_creases_show_and_hidden_edges_do_not(headlight):
    edge = 400 * np.sqrt(2 / 3)
    assert ink(headlight, {"mesh": "cube"}, view="iso").sum() == pytest.approx(2 * 9 * edge, rel=0.02)
    assert ink(headlight, {"mesh": "cube", "crease_angle": 100}, view="iso").sum() == pytest.approx(12 * edge, rel=0.02)
    behind = {"mesh": "cube", "scale": 0.5, "translate": [0, 0, -3]}
    assert ink(headlight, {"mesh": "cube"}, behind).sum() == pytest.approx(2 * 4 * 400, rel=0.01)


def test_a_valley_has_a_line_as_wide_as_a_ridge(headlight):
    fold = [[x, y, abs(x) * 1.5] for x in (-1, 0, 1) for y in (-1, 1)]
    name = headlight.write("a.obj", obj(np.array(fold, float), [[0, 2, 3, 1], [2, 4, 5, 3]]))
    valley, ridge = (ink(headlight, {"mesh": name, "scale": [1, 1, z]})[300:500, 390:410].sum(1) for z in (1, -1))
    assert valley == pytest.approx(ridge) and ridge == pytest.approx(np.full(200, 2), abs=0.05)


def test_a_background_under_pbr_is_smooth_and_can_be_blurred(headlight):
    sky = np.zeros((32, 64, 3))
    sky[:, 32] = 255
    scene = {"objects": [{"mesh": "cube", "translate": [0, 99, 0]}], "camera": {"position": [0, 0, 1]}, "gamma": "none",
             "lighting_model": "pbr", "environment": headlight.write("sky.png", sky),
             "output": {"size": 128, "background": "environment"}}
    sharp, blurred = (headlight.draw(scene, "-D", f"environment_blur={blur}")[64, :, 0] for blur in (0, 0.4))
    assert np.abs(np.diff(sharp, 2)).max() <= 4  # a kink between two texels would give over 20
    assert blurred.max() < sharp.max() / 2 and blurred[40] > sharp[40] == 0


@pytest.mark.parametrize("background", ["transparent", "white"])
@pytest.mark.parametrize("extension", ["webp", "npy"])
def test_webp_and_npy_hold_the_pngs_pixels_and_are_resumed_and_gated(headlight, extension, background):
    options = ["knot", "--size", "61x40", "--background", background]
    run = ["render", *options, "-o", f"a.{extension}", "--reference", "golden"]
    headlight.run(*run, "--update-reference")
    found = (np.load if extension == "npy" else pixels)(headlight.folder / f"a.{extension}")
    assert np.array_equal(found, headlight.draw(*options))
    assert headlight.timings(*run, "--resume")["frames"][0]["status"] == "skipped"
    headlight.write(f"a.{extension}", headlight.files()[f"a.{extension}"][:-9])
    assert headlight.timings(*run, "--resume")["frames"][0]["status"] == "ok"
    headlight.run(*run, "--resume", "-D", "kd=0.1", status=1)


def test_a_webp_without_an_axis_in_its_name_is_an_animation(headlight):
    options = ["render", "knot", "--turntable", 5, "--size", 41, "--background", "transparent", "-D", "output.fps=20"]
    headlight.run(*options, "-o", "{index}.webp")
    run = [*options, "-o", "{name}.webp", "--reference", "golden"]
    headlight.run(*run, "--update-reference", "--report", "a.html")
    frames = [(np.array(frame), frame.info["duration"])
              for frame in ImageSequence.Iterator(Image.open(headlight.folder / "knot.webp"))]
    assert len(frames) == 5 and b"data:image/webp" in headlight.files()["a.html"]
    for index, (frame, duration) in enumerate(frames):
        assert np.array_equal(frame, headlight.image(f"000{index}.webp")) and duration == 50
    assert {frame["status"] for frame in headlight.timings(*run, "--resume")["frames"]} == {"skipped"}
    assert "5 of 5 frames differ" in headlight.error(*run, "-D", "kd=0.1", status=1)
    assert "16,383" in headlight.error("render", "cube", "--size", "16384x1", "-o", "a.webp")


def test_auto_is_pbr_for_each_file_that_has_pbr_materials(headlight):
    for name, statements in [("metal", "Pm 1\nPr 0.3"), ("paint", "Ks 0.5\nNs 20")]:
        headlight.write(f"{name}.mtl", f"newmtl m\nKd 0.9 0.6 0.2\n{statements}\n")
        headlight.write(f"{name}.obj", f"mtllib {name}.mtl\nusemtl m\n".encode() + obj(*WEDGE))
    models = {"metal.obj": "pbr", "paint.obj": "blinn-phong", CASES / "files/fbx-maya-basecolor.fbx": "pbr",
              CASES / "files/fbx-control.fbx": "blinn-phong"}
    headlight.run("render", *models, "--size", 32, "-o", "{name}.png")
    for name, model in models.items():
        named = headlight.draw(name, "--size", 32, "-D", f"lighting_model={model}")
        assert largest_difference(pixels(headlight.folder / f"{Path(name).stem}.png"), named) == 0, name
        assert largest_difference(headlight.draw(name, "--size", 32), named) == 0, name
    classic = headlight.draw("metal.obj", "-D", "ks=1", "-D", "lighting_model=blinn-phong")
    assert largest_difference(headlight.draw("metal.obj", "-D", "ks=1"), classic) == 0
    for axis in ("ks=0,1", "roughness=0.2,1"):
        headlight.run("grid", "metal.obj", "--sweep", axis)


def test_a_swept_mesh_is_lit_as_it_is_alone(headlight):
    names = twins(headlight)
    headlight.run("render", names[1], "--sweep", "mesh=" + ",".join(names[::-1]), "--size", 32, "-o", "{index}.png")
    for index, name in enumerate(names[::-1]):
        assert largest_difference(headlight.image(f"000{index}.png"), headlight.draw(name, "--size", 32)) <= 1


def test_an_edge_close_behind_a_wall_stays_hidden(headlight):
    wall = {"mesh": "cube", "scale": [3, 3, 0.5], "translate": [0, 0, -0.5]}
    inside = {"mesh": "cube", "scale": 0.2, "translate": [0, 0, -0.2 - 0.03]}  # two samples behind
    scene = head_on({"children": [wall, inside], "outline": "#ff0000", "material": {"ke": 1}}, height=2, size=64)
    assert headlight.draw(scene).min() == 255


def test_an_emissive_factor_goes_with_its_lost_map(headlight):
    material = {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
    gltf = Gltf()
    gltf.primitive(WEDGE[0], np.ravel(WEDGE[1]), material=material, TEXCOORD_0=gltf.accessor(WEDGE[0][:, :2]))
    gltf.json.update(textures=[{"source": 0}], images=[{"uri": "gone.png"}])
    name = headlight.write("a.glb", gltf.binary())
    assert headlight.draw(name, "-D", "term=emission", "--background", "black", "--size", 32).max() == 0
