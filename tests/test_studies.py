"""Lighting studies: a model's parameters, difference sheets, markers, wireframes and the grid's preview."""
import json
import re

import numpy as np
import pytest

from support.mesh_files import Gltf, ply
from support.program import (ROOT, card, centre, decode_srgb, head_on, largest_difference, passes, pixels, unit)

BARE = ["-D", "grid.gap=0", "-D", "grid.labels=false"]
FREQUENCIES = ["flat", "gouraud", "phong"]
TOON = ROOT / "configs/models/toon.glsl"


def cells(headlight, scene, count, *arguments):
    return np.split(headlight.draw(scene, *BARE, *arguments, command="grid"), count, axis=1)


def showing(headlight, color, declarations=""):
    """A model that shows `color`, whatever the lights."""
    body = f"Terms shade(Surface s, Light l) {{ return Terms(l.everywhere ? {color} : vec3(0), vec3(0), vec3(0)); }}"
    return headlight.write("own.glsl", f"{declarations}\n{body}\n")


def test_a_red_ball_under_white_green_and_blue_light(headlight):
    found = cells(headlight, "sphere", 3, "-D", "kd=[1,0,0]", "-D", "ambient=0", "-D", "ks=0", "--size", 65,
                  "--sweep", "lights.key.color=[1,1,1],[0,1,0],[0,0,1]")
    red = 255 * -unit([0.45, -0.5, -0.74])[2]
    assert largest_difference([centre(cell) for cell in found], [[red, 0, 0], [0, 0, 0], [0, 0, 0]]) <= 2


@pytest.mark.parametrize("command", ["render", "grid"])
@pytest.mark.parametrize("key", ["lights.key.color", "lights.fill.color", "lights.1.intensity"])
def test_a_key_of_the_previews_lights_acts(headlight, command, key):
    options = ["--cells", "{index}.png"] if command == "grid" else ["-o", "{index}.png"]
    assert headlight.run(command, "sphere", "--size", 32, "--sweep", f"{key}=0,1", "-q", *options).stderr == ""
    assert largest_difference(*map(pixels, headlight.folder.glob("0*[01].png"))) > 30


def test_a_sheet_says_along_which_axis_its_cells_are_alike(headlight):
    arguments = ["grid", "sphere", "--size", 16, "-D", "ks=0", "--sweep", "kd=0.2,0.9", "--sweep", "shininess=4,64"]
    for resume in ([], ["--resume"]):
        assert re.findall('alike along the axis "(.*)"', headlight.run(*arguments, *resume).stderr) == ["shininess"]
    assert "alike" in headlight.error(*arguments, "--strict")


@pytest.mark.parametrize("where", ["factor", "vertices", "emission"])
@pytest.mark.parametrize("gamma", ["none", "srgb"])
def test_a_gltfs_linear_colour_looks_the_same_under_either_gamma(headlight, where, gamma):
    linear = [float(decode_srgb(128 / 255))] * 3
    gltf = Gltf()
    factor = {"factor": linear, "vertices": [1] * 3, "emission": [0] * 3}[where]
    material = {"pbrMetallicRoughness": {"baseColorFactor": [*factor, 1]},
                "emissiveFactor": linear if where == "emission" else [0] * 3}
    colors = {"COLOR_0": gltf.accessor([linear] * 3)} if where == "vertices" else {}
    gltf.primitive([[-9, -9, 0], [9, -9, 0], [0, 9, 0]], [0, 1, 2], material=material, **colors)
    scene = head_on({"mesh": headlight.write("a.gltf", gltf.text())}, lighting_model="lambert", gamma=gamma, ambient=0)
    assert largest_difference(centre(headlight.draw(scene)), 128) <= 1


def test_a_toon_model_swept_over_its_bands_is_rasterised_once(headlight):
    scene = head_on({"mesh": "sphere", "material": {"kd": 1, "ks": 0}}, size=128, ambient=0, lighting_model=str(TOON))
    sweep = ["--sweep", "parameters.bands=2:8:4"]
    for bands, cell in zip([2, 4, 6, 8], cells(headlight, scene, 4, *sweep)):
        levels = np.unique(cell[cell > 0])
        assert len(levels) >= bands - 1 and largest_difference(levels,
                                                               np.round(levels * bands / 255) * 255 / bands) <= 1
    frames = headlight.timings("grid", "scene.json", *sweep, "-j", 1)["frames"]
    assert [sum(name in passes(frame) for frame in frames) for name in ("geometry", "relight", "shade")] == [1, 4, 0]


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_a_parameter_that_a_frame_leaves_out_has_its_default_again(headlight, frequency):
    model = showing(headlight, "on ? tint * float(n) / float(m.y) : vec3(0)",
                    "uniform vec3 spare = vec3(1, 2, 3), /* uniform float no; */ tint = vec3(0.1, 0.2, 0.4);\n"
                    "uniform highp int n = 1; uniform bool on = true; uniform uvec2 m = uvec2(1);")
    sets = [{}, {"parameters.tint": [0.4, 0, 0.2], "parameters.n": 2}, {"parameters.tint": 0.8, "parameters.m": [1, 4]},
            {"parameters.on": 0, "parameters.spare": 0}, {}]
    scene = head_on(card(), lighting_model=model, shading_frequency=frequency,
                    sweep=[{"name": "case", "cases": [{"set": each} for each in sets]}])
    expected = 255 * np.array([[0.1, 0.2, 0.4], [0.8, 0, 0.4], [0.2] * 3, [0] * 3, [0.1, 0.2, 0.4]])
    assert largest_difference([centre(cell) for cell in cells(headlight, scene, 5)], expected) <= 1


@pytest.mark.parametrize("setting, message", [
    ("tnt=1", 'did you mean "tint"'), ("no=1", "declares no uniform"), ("tint=[1,2]", "vec3, but it is given 2"),
    ("n=1.5", "cannot hold 1.5"), ("turn=1", "mat2"), ("tint=red", "parameters.tint")])
def test_a_wrong_parameter_is_named_without_a_device(headlight, setting, message):
    model = showing(headlight, "tint", "uniform vec3 tint; // uniform float no;\nuniform int n; uniform mat2 turn;")
    assert message in headlight.error("check", "cube", "-D", f"lighting_model={model}", "-D", f"parameters.{setting}")


def test_parameters_survive_printing_and_change_the_stamp(headlight):
    arguments = ["sphere", "--size", 24, "-D", f"lighting_model={TOON}", "-D", "parameters.bands=7"]
    printed = headlight.run("check", *arguments, "--print").stdout
    assert (headlight.draw("-", stdin=printed) == headlight.draw(*arguments)).all()
    headlight.run("render", *arguments)
    assert "skipped" not in headlight.run("render", *arguments, "-D", "parameters.bands=2", "--resume").stderr


@pytest.mark.parametrize("frequency", ["gouraud", "phong"])
def test_a_model_is_given_texture_coordinates(headlight, frequency):
    scene = head_on(card(), lighting_model=showing(headlight, "vec3(s.uv, 0)"), shading_frequency=frequency)
    v, u = (np.mgrid[:32, :32] + 0.5) / 32
    expected = 255 * np.stack([u, 1 - v, 0 * u], -1)
    assert largest_difference(headlight.draw(scene), expected) <= 1
    assert largest_difference(cells(headlight, scene, 2, "--sweep", "lighting_model=lambert,own.glsl")[1],
                              expected) <= 1


def test_phong_16_is_closest_to_blinn_phong_at_about_four_times_that(headlight):
    study = ["sphere", "-D", "lights.fill.enabled=false", "-D", "ks=0.5"]
    headlight.run("render", *study, "-D", "lighting_model=phong", "-D", "shininess=16", "--size", 96, "-o", "p.png")
    result = headlight.run("grid", *study, "--sweep", "shininess=16:128:8", "--against", "p.png",
                           "--cells", "{shininess}.png")
    exponent, psnr = re.search(r"closest to p.png: shininess=(\d+) \((.*) dB\)", result.stderr).groups()
    error = np.mean((headlight.image("64.png") - headlight.image("p.png")) ** 2)
    assert exponent == "64" and float(psnr) == pytest.approx(10 * np.log10(255 ** 2 / error), abs=0.06)


def test_differences_share_one_diverging_scale(headlight):
    against = ["--against", headlight.write("grey.png", np.full((32, 32, 3), 102)), "--sweep", "kd=0.2,0.4,0.6,0.8"]
    scene = head_on(card(), lighting_model="unlit")
    neutral, blue, red = np.array([[240] * 3, [33, 102, 172], [178, 24, 43]])
    found = [centre(cell) for cell in cells(headlight, scene, 4, *against)]
    assert largest_difference(found, [(neutral + blue) / 2, neutral, (neutral + red) / 2, red]) <= 1
    assert "--size 32x32" in headlight.error("grid", "scene.json", *against, "--size", 16)
    assert "this run reads" in headlight.error("grid", "scene.json", *against, "-o", "grey.png")


def test_compare_gives_its_figures_as_json_and_its_heat_map_as_the_named_file(headlight):
    other = np.zeros((10, 10, 3))
    a = headlight.write("a.png", other)
    other[0, :5] = 20
    result = headlight.run("compare", a, headlight.write("b.png", other), "--json", "--diff", "d.png", status=1)
    [row] = json.loads(result.stdout)
    assert [row[key] for key in ("expected", "actual", "passed", "percent", "max")] == ["a.png", "b.png", False, 5, 20]
    assert row["psnr"] == pytest.approx(10 * np.log10(255 ** 2 / 20)) and 0 < row["ssim"] < 1
    assert (headlight.image("d.png")[..., 0] > 100).sum() == 5
    [row] = json.loads(headlight.run("compare", a, a, "--json", "--diff", "d.png").stdout)
    assert row["passed"] and row["psnr"] is None and (headlight.image("d.png")[..., 0] > 100).sum() == 0


@pytest.mark.parametrize("frequency", FREQUENCIES)
@pytest.mark.parametrize("space", ["world", "camera"])
def test_a_marker_is_where_its_light_is_and_in_its_colour(headlight, frequency, space):
    places = np.array([[-1.5, 0, 3], [1, 1.25, -4]])
    scene = head_on({"mesh": "sphere", "material": {"kd": 0, "ks": 0}}, height=4, size=200, term="specular",
                    shading_frequency=frequency,
                    lights=[{"type": "point", "color": [1, 0.6, 0.2], "marker": True, "space": space}])
    sweep = ",".join(json.dumps((place - [0, 0, 10 * (space == "camera")]).tolist()) for place in places)
    for (x, y, _), cell in zip(places, cells(headlight, scene, 2, "--sweep", f"lights.0.position={sweep}")):
        assert np.unique(cell[cell.any(2)], axis=0).tolist() == [[255, 153, 51]]
        assert largest_difference(np.argwhere(cell.any(2)).mean(0) + 0.5, [100 - 50 * y, 100 + 50 * x]) < 0.5


def test_an_arrow_points_the_way_that_its_light_travels(headlight):
    scene = head_on({"mesh": "sphere", "material": {"kd": 0, "ks": 0}}, height=4, size=200,
                    lights=[{"direction": [-1, 0, 0], "marker": True}])
    widths = headlight.draw(scene).any(2).sum(0)
    columns = np.flatnonzero(widths)
    assert 150 < columns[0] < widths.argmax() < columns.mean() and columns[-1] < 175


def test_a_marker_casts_no_shadow_and_is_in_no_layer(headlight):
    lamp = {"type": "point", "position": [0.5, 0.5, 1], "color": [1, 0, 0]}
    plain, marked = (headlight.layers(head_on(card(), size=100, lights=[
        {**lamp, "marker": marker}, {"direction": [-1, -1, -1], "shadow": True}])) for marker in (False, True))
    for layer in ("depth", "id", "normal", "mask", "camera"):
        assert np.array_equal(plain[layer], marked[layer])
    changed = np.argwhere((plain["image"] != marked["image"]).any(2))
    assert len(changed) > 20 and largest_difference(changed, [25, 75]) <= 6


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_edges_with_opacity_0_are_a_wireframe(headlight, frequency):
    wires = {**card(z=1, opacity=0), "segments": 2, "edges": [0, 1, 0]}
    layers = headlight.layers(head_on(wires, card(kd=[1, 0, 0]), size=64, lighting_model="unlit",
                                      shading_frequency=frequency))
    on_a_wire = np.isin(np.mgrid[:64, :64], [0, 31, 32, 63]).any(0)
    assert (layers["image"] == np.where(on_a_wire[..., None], [0, 255, 0], [255, 0, 0])).all()
    assert (layers["id"] == np.where(on_a_wire, 1, 2)).all()


@pytest.mark.parametrize("width", [6, 20])
def test_point_size_is_in_pixels(headlight, width):
    cloud = {"mesh": headlight.write("a.ply", ply(np.array([[-0.5, 0, 0], [0.5, 0, 0]]), [])), "material": {"kd": 1}}
    scene = head_on({"children": [cloud], "point_size": width}, size=64, lighting_model="unlit",
                    output={"antialias": 4})
    assert headlight.draw(scene)[..., 0].sum() / 255 == pytest.approx(2 * np.pi * width ** 2 / 4, rel=0.04)


def test_an_unknown_key_names_only_the_nearest_few(headlight):
    message = headlight.error("check", "cube", "-D", "glossiness_factor=1")
    assert len(message.split("the nearest are ")[1].split(",")) == 3


def test_the_largest_draw_still_has_room_for_its_varyings(headlight):
    """Four shadows, every map that a scene can give, edges and uv: a driver links at most 32 vectors."""
    image = headlight.write("a.png", np.full((2, 2, 3), 255))
    material = {key: image for key in ("kd_map", "ks_map", "ke_map", "normal_map")} | {"ke": 0, "reflectivity": 0}
    model = showing(headlight, "vec3(s.uv, 0) + 1e-6 * (s.ka + s.kd + s.ks + s.shininess + s.metallic + s.roughness)")
    for shadows in (1, 4):
        lights = [{"type": "spot", "position": [i, 0, 5], "shadow": i < shadows} for i in range(4)]
        scene = head_on({**card(**material), "edges": 1}, lighting_model=model, lights=lights, environment=image)
        for cell in [headlight.draw(scene), *cells(headlight, scene, 2, "--sweep", "ks=0,1")]:
            assert largest_difference(centre(cell), [131, 124, 0]) <= 1
