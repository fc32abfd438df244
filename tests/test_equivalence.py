"""A frame is the same by every route, whichever key is swept."""
import io
import json
import os

import numpy as np
import pytest

from support import mesh_files, random_scenes
from support.program import ROOT, card, largest_difference, pixels, unit

SHARES = 4  # each takes this share of the keys, in a scene of its own
ROUNDS = int(os.environ.get("HEADLIGHT_EQUIVALENCE_ROUNDS", 1))  # raise it for a long run
STEPS = 3


def swept(base, key, values):
    """Axes of cases have the same labels whatever the key, so that all the scenes can share one grid."""
    return {**random_scenes.plain_scene(), "sweep": [
        {"name": "base", "cases": [{"set": base}]},
        {"cases": [{"set": {key: value}} for value in values]}]}


def make_sweeps(headlight, round_number, share):
    """By key: the settings that its frames have in common, and its values."""
    keys = random_scenes.Keys(json.loads(headlight.run("schema").stdout))
    own_keys = np.random.default_rng(round_number).permutation(list(keys.schemas))[share::SHARES]
    random = np.random.default_rng([round_number, share])
    random_scenes.write_files(headlight, random)
    base = {key: keys.value(key, random) for key in keys.schemas
            if key in ("lighting_model",
                       "shading_frequency") or ("." not in key and key != "opacity" and random.random() < 0.3)}
    sweeps = {}
    for key in own_keys:
        values = [keys.value(key, random) for _ in range(STEPS)]
        while values[0] == values[1]:
            values[1] = keys.value(key, random)
        refused = headlight.run("check", headlight.write("s.json", swept(base, key, values)), status=(0, 2)).returncode
        sweeps[key] = ({} if refused else base, values)  # as when the base's model does not read the key
    return sweeps


def distance(name, a, b):
    """In 255ths for an image, and in thousandths for depth."""
    if name.endswith(".png"):
        return largest_difference(pixels(io.BytesIO(a)), pixels(io.BytesIO(b)))
    if name.endswith(".npy"):
        return largest_difference(np.load(io.BytesIO(a)), np.load(io.BytesIO(b))) * 1e3
    return 0 if a == b else np.inf


@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("round_number", range(ROUNDS))
def test_a_frame_is_the_same_by_every_route(headlight, round_number, share):
    sweeps = make_sweeps(headlight, round_number, share)
    scenes = [headlight.write(f"{key}.json", swept(base, key, values)) for key, (base, values) in sweeps.items()]

    def draw(folder, *options, env=None):
        headlight.run("render", *scenes, "-o", folder + "/{name}-{index}.png", "--no-timings", *options, env=env)
        return headlight.files(folder)

    def differing(files):
        return [name for name in {*whole, *files} if files.get(name) != whole.get(name)]

    whole = draw("whole", "-j", 1)
    assert len(whole) >= STEPS * len(scenes)
    assert not differing(draw("jobs", "-j", 3))
    for shard in range(1, 6):
        draw("shards", "--shard", f"{shard}/5")
    assert not differing(headlight.files("shards"))
    for step in range(1, STEPS):  # so that each frame is drawn without the one before it
        for path in (headlight.folder / "jobs").glob(f"*-{step:04}.png"):
            path.unlink()
        assert not differing(draw("jobs", "--resume"))
    headlight.run("grid", *scenes, "--size", "40x30", "--cells", "cells/{name}-{index}.png", "-o", "sheets/{name}.png")
    assert not differing(headlight.files("cells"))

    alone = [headlight.write(f"{key}-{step:04}.json", swept(base, key, values[step:step + 1]))
             for step in range(STEPS) for key, (base, values) in sweeps.items()]
    headlight.run("render", *alone, "-o", "alone/{name}.png", "--no-timings")
    for files in (headlight.files("alone"), draw("gpu", env={"HEADLIGHT_TREAT_AS_GPU": "1"})):
        assert not {name: far for name in whole if (far := distance(name, whole[name], files[name])) > 1}


def last_frame_of(headlight, scene, *arguments):
    headlight.run("render", headlight.write("s.json", scene), "-j", 1, "-o", "{index}.png", *arguments)
    return headlight.files()["0001.png"]


def test_the_shadow_of_points_follows_their_size(headlight):
    points = unit(np.random.default_rng(0).normal(size=(2000, 3)))
    scene = {"camera": {"position": [0, 4, 8]}, "lights": [{"direction": [1, -2, 0], "shadow": True}],
             "objects": [{"mesh": headlight.write("a.ply", mesh_files.ply(points, []))},
                         {"mesh": "plane", "scale": 4, "translate": [0, -1.2, 0]}], "output": {"size": 256}}
    sweep = ["--sweep", "camera.zoom=0.3,1"]
    assert last_frame_of(headlight, scene, *sweep) == last_frame_of(headlight, scene, *sweep, "--shard", "2/2")


def test_the_shadow_of_a_translucent_map_follows_gamma(headlight):
    texture = headlight.write("a.png", np.random.default_rng(0).integers(0, 256, (8, 8, 4)))
    scene = {"objects": [{"mesh": "cube", "material": {"kd_map": texture}}], "lights": [{"shadow": True}],
             "sweep": [{"key": "gamma", "values": ["none", "srgb"]}]}
    assert last_frame_of(headlight, scene) == last_frame_of(headlight, scene, "--shard", "2/2")


def test_a_flat_mirror_brighter_than_white_is_the_same_relit(headlight):
    scene = {"objects": [{"mesh": "sphere", "material": {"reflectivity": 0.5}}], "shading_frequency": "flat",
             "lights": [{"intensity": 4}], "environment": str(ROOT / "configs/assets/sky.png"), "output": {"size": 64}}
    relit = pixels(io.BytesIO(last_frame_of(headlight, scene, "--sweep", "ks=0.5,0.3")))
    assert largest_difference(relit, headlight.draw(scene, "-D", "ks=0.3")) <= 1


@pytest.mark.parametrize("frequency", ["phong", "gouraud"])
@pytest.mark.parametrize("source", [(ROOT / "shaders/models/pbr.glsl").read_text(), random_scenes.INCLUDES_PBR,
                                    '#include "models/pbr.glsl"\n'], ids=["copy", "wrapper", "include"])
def test_a_copy_of_pbr_draws_what_pbr_draws(headlight, source, frequency):
    random_scenes.write_files(headlight, np.random.default_rng(0))
    scene = {**random_scenes.plain_scene(), "shading_frequency": frequency}
    scene["objects"][0]["material"] = {"ks_map": "a.png", "kd_map": "b.png", "metallic": 0.7}
    own = headlight.draw(scene, "-D", "lighting_model=" + headlight.write("mine.glsl", source))
    assert (own == headlight.draw(scene, "-D", "lighting_model=pbr")).all()
    assert b"metallic" in headlight.run("check", "--grid", "--print", "-D",
                                        "lighting_model=mine.glsl").stdout.split(b'"sweep"')[1]


def test_the_viewer_can_be_swept_where_only_a_mirror_shows_it(headlight):
    scene = {"objects": [card(reflectivity=1)], "lighting_model": "lambert", "output": {"size": 32},
             "environment": str(ROOT / "configs/assets/sky.png")}
    last_frame_of(headlight, scene, "--sweep", "local_viewer=true,false")
    assert largest_difference(headlight.image("0000.png"), headlight.image("0001.png")) > 10
