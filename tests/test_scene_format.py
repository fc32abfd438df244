"""Reading scenes strictly, extends, -D, sweeps, check and the schema."""
import json

import jsonschema
import numpy as np
import pytest

from support.program import ROOT, card, centre, head_on

SPHERE = {"objects": [{"mesh": "sphere"}]}


def resolved(headlight, scene, *arguments):
    name = headlight.write("s.json", scene) if isinstance(scene, dict) else scene
    return json.loads(headlight.run("check", name, "--print", *arguments).stdout)


def planned(headlight, *arguments):
    return headlight.run("check", *arguments, "--no-timings").stdout.decode().split()


@pytest.mark.parametrize("change, words", [
    ({"lihgts": []}, ["lihgts", 'did you mean "lights"']),
    ({"objects": [{"mesh": "cube", "material": {"shinyness": 3}}]}, ["objects.0.material.shinyness", '"shininess"']),
    ({"lighting_model": "blinn_phong"}, ["lighting_model", 'did you mean "blinn-phong"']),
    ({"objects": [{"mesh": "spere"}]}, ['did you mean "sphere"']),
    ({"camera": {"fov": "wide"}}, ["camera.fov", "expected a number", '"wide"']),
    ({"camera": {"fov": 180}}, ["camera.fov", "below 180"]),
    ({"camera": {"position": [0, 0]}}, ["camera.position", "3 numbers"]),
    ({"camera": {"position": [0, 0, 0]}}, ["camera.position", "same point"]),
    ({"camera": None}, ["camera", "expected an object"]),
    ({"output": {"antialias": 2.7}}, ["output.antialias", "whole number"]),
    ({"output": {"antialias": True}}, ["output.antialias", "whole number"]),
    ({"output": {"background": "environment"}}, ["output.background", "has none"]),
    ({"two_sided": 1}, ["two_sided", "true or false"]),
    ({"ambient": "#12345"}, ["ambient", "#rrggbb"]),
    ({"objects": []}, ["objects", "at least one"]),
    ({"objects": [{"mesh": "cube", "material": "glod"}], "materials": {"gold": {}}}, ['did you mean "gold"']),
    ({"lights": [{"attenuation": [0, 0, 0]}]}, ["lights.0.attenuation"]),
    ({"format": 2, "new_key": 1}, ["format 1", "upgrade"]),
    ({"sweep": [{"key": "ks"}]}, ["values or range"]),
    ({"sweep": [{"key": "ks", "values": [0.1, "shiny"]}]}, ["ks", '"shiny"'])])
def test_a_mistake_names_the_file_the_path_and_the_cure(headlight, change, words):
    message = headlight.error("render", headlight.write("my scene.json", {**SPHERE, **change}))
    assert all(word in message for word in ["my scene.json", *words]), message
    assert list(headlight.files()) == ["my scene.json"]


@pytest.mark.parametrize("text, words", [
    ('{"objects": [{"mesh": "cube", "fit": true, "fit": false}]}', ["objects.0.fit", "repeated"]),
    ('{\n"objects": [{"mesh": "cube"},]\n}', ["line 2", "no comma after the last"]),
    ('{"objects": []}'.encode("utf-16"), ["UTF-16"]), ("", ["empty"]), ("[]", ["expected a scene"])])
def test_bad_json(headlight, text, words):
    message = headlight.error("check", headlight.write("s.json", text))
    assert all(word in message for word in ["s.json", *words]), message


def test_a_scene_as_people_save_it(headlight):
    headlight.write("Übung 1/Würfel.OFF", "OFF\n3 1 0\n0 0 0\n1.5 0 0\n0 1 0\n3 0 1 2\n")
    scene = '\ufeff// mine\r\n{ /* one */ "objects": [{"mesh": "Würfel.OFF"}],\r\n"output": {"size": 32} }\r\n'
    saved = headlight.draw(headlight.write("Übung 1/Szene.JSON", scene), env={"LC_ALL": "de_DE.UTF-8"})
    clean = headlight.draw({"objects": [{"mesh": "Übung 1/Würfel.OFF"}], "output": {"size": 32}})
    assert saved.any() and (saved == clean).all()


def test_extends_is_a_merge_patch_with_paths_relative_to_each_file(headlight):
    headlight.write("base/t.png", np.zeros((1, 1, 3)))
    headlight.write("base/base.json", {**SPHERE, "camera": {"fov": 20, "zoom": 2}, "lights": [{}, {}],
                                       "materials": {"a": {"kd_map": "t.png", "ks": 1}, "b": {}}})
    scene = resolved(headlight, {"extends": "base/base.json", "camera": {"zoom": None, "azimuth": 5}, "lights": [{}],
                                 "materials": {"a": {"ks": 0}, "b": None}})
    assert [scene["camera"][key] for key in ("fov", "zoom", "azimuth")] == [20, 1, 5] and len(scene["lights"]) == 1
    assert scene["materials"] == {"a": {"ks": 0, "kd_map": str(headlight.folder / "base/t.png")}}
    assert "cycle" in headlight.error("check", headlight.write("loop.json", {"extends": "./loop.json"}))


def test_keys(headlight):
    scene = resolved(
        headlight, {"lights": [{"name": "key"}], "materials": {"gold": {}},
                    "objects": [{"mesh": "cube", "material": "gold"},
                                {"mesh": "torus", "children": [{"mesh": "cube"}]}]},
        "-D", "lights.key.position.1=2", "-D", "materials.gold.kd=#ff8000", "-D", "ks=.5", "-D", "segments=5",
        "--set", "grid.title=2024", "-D", 'lights.1={"type": "spot"}', "--size", "010x20", "--up", "z")
    assert scene["lights"][0]["position"] == [0, 2, 0] and scene["lights"][1]["type"] == "spot"
    assert scene["materials"]["gold"] == {"kd": "#ff8000", "ks": 0.5} and scene["objects"][1]["material"] == {"ks": 0.5}
    assert [item["segments"] for item in scene["objects"]] == [5, 5]
    assert "segments" not in scene["objects"][1]["children"][0]
    assert (scene["grid"]["title"], scene["output"]["size"], scene["camera"]["up"]) == ("2024", [10, 20], [0, 0, 1])


@pytest.mark.parametrize("arguments, words", [
    (["-D", "shinines=3"], '"shininess"'), (["-D", "fov=3"], '"camera.fov"'), (["-D", "lights.kee.color=1"], '"key"'),
    (["-D", "lights.7.color=1"], "no such item"), (["-D", "ks"], "KEY=VALUE"), (["-D", "ks=nan"], "colour"),
    (["--sweep", "camera.azimuth=-1e308:1e308:3"], "-1e+308 is past the limit"),
    (["--sweep", "ks=0:1"], "FROM:TO:COUNT"), (["--sweep", "ks=0:1:3:log"], "cross 0"), (["--size", "big"], "WxH"),
    (["--sweep", "ks=0,1", "--sweep", "ks=1,0"], "two axes"), (["--shard", "3/2"], "--shard"),
    (["-j", "nan"], "--jobs"),
    (["--sweep", "metallic=0,1"], "does not read"), (["--sweep", "ks=0,1", "-D", "lighting_model=lambert"], "lambert"),
    (["--sweep", "lights.0.intensity=0,1", "-D", "lighting_model=unlit"], "unlit"), (["-o", ""], "empty"),
    (["--sweeep", "ks=0,1"], '"--sweep"'), (["-o", "a.tiff"], ".png"), (["-o", "{nmae}.png"], '"name"')])
def test_a_bad_command_line(headlight, arguments, words):
    assert words in headlight.error("render", "sphere", *arguments)
    assert not headlight.files()


def test_an_axis_is_read_if_any_frames_model_reads_it(headlight):
    assert len(planned(headlight, "cube", "--sweep", "lighting_model=lambert,phong", "--sweep", "ks=0,1")) == 4


def test_a_log_range_may_lie_very_near_0(headlight):
    assert len(planned(headlight, "cube", "--sweep", "camera.azimuth=1e-200:1e-190:3:log", "-o", "{index}.png")) == 3


def test_axes_multiply_with_the_last_fastest(headlight):
    assert planned(headlight, "cube", "--sweep", "kd=[1,0,0],#00ff00", "--sweep", "shininess=1:10:3:log") == [
        f"cube_kd-{kd}_shininess-{shininess}.png" for kd in ("_1_0_0_", "_00ff00") for shininess in (1, 3.16228, 10)]
    assert planned(headlight, "cube", "--turntable", 3, "-o", "{name}/{index}-{azimuth}.jpg") == [
        "cube/0000-0.jpg", "cube/0001-120.jpg", "cube/0002-240.jpg"]


def test_the_order_is_the_file_then_set_then_the_sweep(headlight):
    sweep = [{"name": "level", "key": ["objects.0.material.kd.0", "objects.0.material.kd.1"], "values": [0.2, 0.4]},
             {"key": "ke", "values": [9]},
             {"cases": [{"label": "a/b", "set": {}}, {"label": "dark", "set": {"kd": 0}}]}]
    scene = headlight.write("s.json", head_on(card(kd=1), lighting_model="unlit", sweep=sweep))
    headlight.run("render", scene, "-D", "kd=0.6", "--sweep", "ke=0.2", "-o", "{level}-{case}.png")
    assert [centre(headlight.image(f"{name}.png")).tolist() for name in ("0.2-a_b", "0.4-a_b", "0.4-dark")] == [
        [102, 102, 204], [153, 153, 204], [51, 51, 51]]


@pytest.mark.parametrize("name", ["surfaces", "own-models", "color-cube"])
def test_a_printed_scene_gives_the_same_files_from_any_folder(headlight, name):
    source = ROOT / "configs" / f"{name}.json"
    headlight.run("render", source, "--size", 24, "-o", "a/{index}.png", "--no-timings")
    printed = headlight.run("check", source, "--size", 24, "--print").stdout
    headlight.run("render", "-", "-o", "b/{index}.png", "--no-timings", stdin=printed)
    assert headlight.files("a") == headlight.files("b")


def test_check_needs_no_device_and_lists_what_render_writes(headlight):
    arguments = ["cube", "torus", "--turntable", 2, "--size", 8, "-D", 'output.layers=["depth","camera"]']
    listed = headlight.run("check", *arguments, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}).stdout.decode().split()
    assert not headlight.files()
    headlight.run("render", *arguments)
    assert sorted(listed) == sorted(headlight.files())
    assert "absent.obj" in headlight.error("check", "absent.obj")


def test_the_schema_accepts_what_headlight_does(headlight):
    schema = json.loads(headlight.run("schema").stdout)
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    for scene in sorted((ROOT / "configs").glob("*.json")):
        validator.validate(resolved(headlight, scene))
    for bad in ({}, {**SPHERE, "lihgts": []}, {**SPHERE, "camera": {"fov": 200}}, {"objects": [{"mesh": "spere"}]}):
        assert not validator.is_valid(bad)


def test_a_bare_key_reaches_a_material_that_a_later_axis_chooses(headlight):
    scene = head_on({**card(), "material": "red"}, materials={"red": {"kd": [1, 0, 0]}, "blue": {"kd": [0, 0, 1]}},
                    lighting_model="unlit")
    assert centre(headlight.draw(scene, "-D", "ke=[0,1,0]", "--sweep", "material=blue")).tolist() == [0, 255, 255]


def test_what_the_user_sets_wins_over_the_previews_own_choices(headlight):
    scene = resolved(headlight, "cube", "-D", "camera.position=[0,0,6]", "-D", "lights.key.target=[1,1,1]")
    assert scene["camera"]["azimuth"] == scene["camera"]["elevation"] == 0 and "direction" not in scene["lights"][0]
    assert planned(headlight, ROOT / "configs" / "gloss.json", "-D", "sweep=[]") == ["gloss.png"]


@pytest.mark.parametrize("command", ["render", "check"])
def test_a_key_that_can_do_nothing_gives_a_warning(headlight, command):
    mesh = headlight.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = head_on({"mesh": mesh, "material": {"kd_map": headlight.write("t.png", np.zeros((1, 1, 3)))}},
                    lights=[{"position": [1, 2, 3]}])
    message = headlight.run(command, headlight.write("s.json", scene)).stderr
    assert "no texture coordinates" in message and "set its type to point" in message


def test_a_key_that_only_a_mesh_can_use_warns_unless_one_does(headlight):
    group = headlight.write("group.json", {"objects": [{"children": [{"mesh": "cube"}], "fit": True}]})
    assert "fit does nothing" in headlight.run("check", group).stderr
    mesh = headlight.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "segments does nothing" in headlight.run("check", mesh, "--sweep", "segments=8,16").stderr
    mixed = headlight.write("mixed.json", {"objects": [{"mesh": mesh}, {"mesh": "sphere"}]})
    assert headlight.run("check", mixed, "-D", "segments=8").stderr == ""


def test_a_name_that_two_lights_share_is_no_key(headlight):
    scene = headlight.write("s.json", head_on(card(), lights=[{"name": "key"}, {"name": "key"}]))
    assert "lights.key: several items have that name" in headlight.error("check", scene, "-D", "lights.key.color=0")
    headlight.run("check", scene, "-D", "lights.1.color=0")
