"""Sheets, and the relighting that draws them."""
import itertools

import numpy as np
import pytest

from support.program import ROOT, card, centre, head_on, largest_difference, passes

BARE = ["-D", "grid.labels=false", "-D", "grid.gap=0"]
ASSETS = ROOT / "configs" / "assets"
RICH = {
    "camera": {"position": [1, 2.5, 4]}, "environment": str(ASSETS / "sky.png"),
    "lights": [{"type": "spot", "position": [2, 4, 2], "target": [0, 0, 0], "shadow": True},
               {"direction": [1, -1, -1], "color": 0.3}, {"type": "point", "position": [-2, 1, 2], "color": 0.3}],
    "objects": [{"mesh": "knot", "segments": 24,
                 "material": {"kd_map": str(ASSETS / "tiles.png"), "ks_map": str(ASSETS / "tiles.png"),
                              "normal_map": str(ASSETS / "tiles-normal.png"), "uv_scale": [8, 1]}},
                {"mesh": str(ASSETS / "color-cube.off"), "scale": 0.3, "translate": [1.3, 0, 0], "edges": 0},
                {"mesh": str(ASSETS / "bowl.obj"), "scale": 0.4, "translate": [-1.4, 0, 0],
                 "back_material": {"kd": [1, 0, 0], "reflectivity": 0.5}},
                {"mesh": "plane", "scale": 3, "translate": [0, -1, 0],
                 "material": {"ke_map": str(ASSETS / "tiles.png"), "ke": 0.1}}]}
MIXED = {"objects": [{"mesh": "knot", "segments": 16, "material": {"kd": [0.2, 0.6, 0.3]}}, *RICH["objects"][1:3]]}
PLAIN = {"objects": [{"mesh": "knot", "segments": 16}]}


def assert_cells_are_the_frames_alone(headlight, scene, size, axes, *options):
    """Returns the sheet's timings."""
    name = headlight.write("s.json", scene)
    options = ["--size", "{}x{}".format(*size), *options]
    sweeps = [word for key, values in axes.items() for word in ("--sweep", f"{key}={','.join(map(str, values))}")]
    timings = headlight.timings("grid", name, *sweeps, *options, *BARE, "-o", "sheet.png")
    rows, columns = map(len, axes.values())
    sheet = headlight.image("sheet.png")
    assert sheet.shape[:2] == (rows * size[1], columns * size[0])
    cells = [cell for row in np.split(sheet, rows) for cell in np.split(row, columns, axis=1)]
    for cell, values in zip(cells, itertools.product(*axes.values())):
        settings = [word for key, value in zip(axes, values) for word in ("-D", f"{key}={value}")]
        assert largest_difference(cell, headlight.draw(name, *options, *settings)) <= 1, values
    assert largest_difference(cells[0], cells[-1]) > 10
    return timings


@pytest.mark.parametrize("size, options", [
    ((64, 64), []), ((37, 53), ["-D", "output.antialias=3"]), ((101, 33), ["-D", "output.background=transparent"]),
    ((45, 45), ["-D", "shading_frequency=flat"]), ((45, 45), ["-D", "shading_frequency=gouraud"]),
    ((45, 45), ["-D", "opacity=0.6"])])
def test_a_cell_is_the_frame_rendered_alone(headlight, size, options):
    assert_cells_are_the_frames_alone(headlight, PLAIN, size, {"ks": [0.1, 0.7], "shininess": [1, 9, 200]}, *options)


@pytest.mark.parametrize("axes, options", [
    ({"ks": [0.1, 0.7], "shininess": [2, 90]}, []),
    ({"lighting_model": ["lambert", "phong"], "lights.2.position.0": [-2, 2]}, ["-D", "gamma=srgb"]),
    ({"metallic": [0, 1], "roughness": [0.2, 0.8]},
     ["-D", "lighting_model=pbr", "-D", "output.background=environment"]),
    ({"reflectivity": [0, 0.5], "lights.0.intensity": [0.3, 1]}, [])])
def test_a_grid_with_maps_three_lights_and_a_shadow_rasterises_once(headlight, axes, options):
    timings = assert_cells_are_the_frames_alone(headlight, RICH, (91, 67), axes, *options)
    drawn = [passes(frame) for frame in timings["frames"]]
    counts = {name: sum(name in each for each in drawn) for name in ("shadow", "geometry", "relight", "shade")}
    assert counts == {"shadow": 1, "geometry": 1, "relight": 4, "shade": 0}


@pytest.mark.parametrize("scene, options, name", [
    (MIXED, ["-D", "shading_frequency=gouraud"], "shade"), (MIXED, ["-D", "opacity=0.5"], "transparent"),
    (MIXED, ["-D", "shading_frequency=flat", "-D", "objects.0.material.opacity=0.5"], "transparent"),
    (RICH, ["-D", "opacity=0.7", "-D", "output.background=transparent"], "transparent")])
def test_gouraud_and_translucent_cells_are_drawn_four_at_once(headlight, scene, options, name):
    axes = {"ks": [0.1, 0.7], "shininess": [1, 9, 200]}
    timings = assert_cells_are_the_frames_alone(headlight, scene, (71, 50), axes, *options)
    if timings["clock"] == "wall":  # on a GPU, each is drawn alone
        times = [step["ms"] for frame in timings["frames"] for step in frame["passes"] if step["name"] == name]
        assert len(set(times[:4])) == len(set(times[4:])) == 1  # the shares of one pass


@pytest.mark.parametrize("axes", [{"ks": [0, 1], "shininess": [2, 20]}, {"lights.0.intensity": [0.5, 1], "ks": [0, 1]},
                                  {"ks": [0, 1], "lighting_model": ["lambert", "phong"]}])
@pytest.mark.parametrize("env", [{}, {"HEADLIGHT_TREAT_AS_GPU": "1"}])
def test_translucent_cells_are_relit_from_one_set_of_fragments(headlight, monkeypatch, axes, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    # Seven layers deep, which is more than the first guess has room for, and more than one walk of a list sorts.
    scene = head_on({"mesh": "sphere", "scale": 0.4},
                    *[card(z / 4, 1 + z / 20, kd=[z % 2, z % 3 / 2, 0.5], opacity=0.3) for z in range(-3, 4)])
    frames = assert_cells_are_the_frames_alone(headlight, scene, (40, 40), axes)["frames"]
    assert ["geometry" in passes(frame) for frame in frames] == [True, False, False, False]


def test_cells_with_too_many_fragments_to_store_are_drawn_in_full(headlight):
    scene = head_on(*[card(z, kd=1, opacity=0.1) for z in range(9)], size=1024, lighting_model="unlit")  # 9.4 M
    frames = headlight.timings("render", headlight.write("s.json", scene), "--sweep", "kd=0.5,1", "-o", "{index}.png")
    assert all("shade" in passes(frame) for frame in frames["frames"])
    for name, kd in [("0000.png", 0.5), ("0001.png", 1)]:
        assert largest_difference(headlight.image(name), 255 * kd * (1 - 0.9 ** 9)) <= 1


def test_coincident_translucent_cards_mix_in_proportion_to_their_opacity(headlight):
    red, green = card(kd=[1, 0, 0], opacity=0.6), card(kd=[0, 1, 0], opacity=0.2)
    covered = 1 - 0.4 * 0.8
    for cards in ((red, green), (green, red)):
        picture = headlight.draw(head_on(*cards, lighting_model="unlit"))
        assert centre(picture) == pytest.approx([255 * covered * 0.75, 255 * covered * 0.25, 0], abs=0.6)


def test_coincident_translucent_cards_blend_alike_in_a_grid(headlight):
    scene = head_on(card(ke=[1, 0.5, 0], opacity=0.6), card(ke=[0, 1, 0], opacity=0.6), lights=[])
    assert_cells_are_the_frames_alone(headlight, scene, (16, 16),
                                      {"objects.1.material.ke.2": [0, 1], "objects.1.material.ke.1": [1, 0.1]})


def test_a_change_of_model_loads_and_uploads_nothing_again(headlight):
    # The first model has more frames than the queue holds, so its files are loaded before the second's are asked for.
    frames = headlight.timings("grid", headlight.write("s.json", RICH), "--size", 16, "-j", 1, "--sweep",
                               "lighting_model=lambert,phong", "--sweep", "lights.2.position.0=-2:2:16")["frames"]
    assert ["shadow" in passes(frame) for frame in frames] == [True] + 31 * [False]


@pytest.mark.parametrize("key, values", [("lights.0.position.0", [-2, 2]), ("uv_scale", [1, 3]),
                                         ("two_sided", ["false", "true"]),
                                         ("camera.azimuth", [0, 40]), ("shading_frequency", ["flat", "phong"])])
def test_relighting_steps_aside_for_a_change_of_geometry(headlight, key, values):
    assert_cells_are_the_frames_alone(headlight, RICH, (60, 45), {key: values, "ks": [0, 0.8]})


@pytest.mark.parametrize("mesh", ["sphere", str(ASSETS / "color-cube.off")])
def test_the_default_grid_burns_out_nowhere_and_neighbours_differ(headlight, mesh):
    sheet = headlight.draw(mesh, "--size", 64, *BARE, command="grid")
    assert sheet.shape == (512, 512, 3) and sheet.max() < 255
    if mesh == "sphere":
        assert np.abs(sheet[64:] - sheet[:-64]).reshape(7, 64, 8, -1).max((1, 3)).min() >= 10
        assert np.abs(sheet[:, 64:] - sheet[:, :-64]).reshape(8, 64, 7, -1).max((1, 3)).min() >= 3


def test_grid_alone_writes_a_labelled_sheet_with_even_margins(headlight):
    headlight.run("grid")
    assert list(headlight.files()) == ["grid.png", "grid.timings.json"]
    assert headlight.json("grid.timings.json")["frames"][9]["parameters"] == {"ks": 0.2, "shininess": 2}
    sheet = headlight.image("grid.png")
    rows, columns = np.nonzero((sheet < 255).any(2))
    margins = [rows.min(), columns.min(), sheet.shape[0] - 1 - rows.max(), sheet.shape[1] - 1 - columns.max()]
    assert min(margins) > 20 and max(margins) - min(margins) <= 5
    assert len(np.unique(sheet[:150])) > 100  # smooth type


def test_the_default_axes_under_pbr(headlight):
    frame = headlight.timings("grid", "-D", "lighting_model=pbr", "--size", 8)["frames"][0]
    assert list(frame["parameters"]) == ["metallic", "roughness"]


def test_one_axis_wraps_and_gaps_are_paper(headlight):
    scene = head_on(card(), size=10, lighting_model="unlit", grid={"columns": 3, "labels": False, "gap": 2})
    sheet = headlight.draw(scene, "--sweep", "kd=0:0.8:5", command="grid")[..., 0]
    assert sheet.shape == (22, 34) and sheet[5::12, 5::12].tolist() == [[0, 51, 102], [153, 204, 255]]
    assert (sheet[10:12] == 255).all()


def test_leading_axes_make_several_sheets_and_cells_are_written_too(headlight):
    headlight.run("grid", "cube", "torus", "--sweep", "ks=0,1", "--sweep", "kd=0.2,0.9", "--size", 16, *BARE,
                  "--cells", "cells/{name}-{ks}-{kd}.png", "--no-timings")
    assert [name for name in headlight.files() if "/" not in name] == ["grid_input-cube.png", "grid_input-torus.png"]
    assert (headlight.image("grid_input-torus.png")[16:, :16] == headlight.image("cells/torus-1-0.2.png")).all()


def test_a_bad_input_is_a_marked_cell_on_a_contact_sheet(headlight):
    message = headlight.error("grid", "cube", "absent.obj", headlight.write("bad.json", "{"), "--size", 32, *BARE)
    assert "absent.obj" in message and "bad.json" in message
    good, *marked = np.split(headlight.image("grid.png"), 3, axis=1)
    assert (good == headlight.draw("cube", "--size", 32)).all()
    assert all(cell[..., 0].mean() > cell[..., 2].mean() + 20 for cell in marked)
    assert [frame["status"] for frame in headlight.json("grid.timings.json")["frames"]] == ["ok", "failed", "failed"]


def test_each_model_has_its_own_sky_in_a_sweep(headlight):
    options = ["--size", 96, "-D", "environment=studio", "-D", "gamma=srgb", "--background", "environment"]
    headlight.run("render", "sphere", *options, "--sweep", "lighting_model=phong,pbr", "-o", "whole/{index}.png")
    headlight.run("render", "sphere", *options, "--sweep", "lighting_model=phong,pbr", "-o", "part/{index}.png",
                  "--shard", "2/2")
    assert np.array_equal(headlight.image("whole/0001.png"), headlight.image("part/0001.png"))


@pytest.mark.parametrize("scene, options", [
    (PLAIN, []), (RICH, []), (MIXED, ["-D", "opacity=0.5"]), (PLAIN, ["-D", "shading_frequency=gouraud"])])
def test_a_grid_with_a_new_shader_cache_is_the_grid_of_one_worker(headlight, scene, options):
    """A spare worker then goes through the first frame without its meshes, and may draw a later row."""
    arguments = ["grid", headlight.write("s.json", scene), "--sweep", "camera.zoom=1,1.2,1.4", "--sweep", "ks=0:1:5",
                 "--size", 48, "-o", "-", *options]
    new_cache = {"MESA_SHADER_CACHE_DIR": str(headlight.folder / "cache")}
    assert headlight.run(*arguments, "-j", 2, env=new_cache).stdout == headlight.run(*arguments, "-j", 1).stdout


def test_a_bad_mesh_is_reported_once_with_a_new_shader_cache(headlight):
    arguments = ["grid", headlight.write("bad.obj", "v 0 0 0\nf 1 2 3\n"), "--sweep", "ks=0,1"]
    new_cache = {"MESA_SHADER_CACHE_DIR": str(headlight.folder / "cache")}
    assert headlight.error(*arguments, "-j", 2, env=new_cache) == headlight.error(*arguments, "-j", 1)


@pytest.mark.parametrize("key", ["kd", "ka", "ke"])
@pytest.mark.parametrize("scene, frequency", [(PLAIN, "phong"), (MIXED, "phong"), (PLAIN, "gouraud")])
def test_cells_that_are_lit_in_one_pass_keep_their_own_colours(headlight, key, scene, frequency):
    assert_cells_are_the_frames_alone(headlight, scene, (40, 40), {"ks": [0.1, 0.7], key: [0.05, 0.9]},
                                      "-D", f"shading_frequency={frequency}", "-D", "ambient=0.3")
