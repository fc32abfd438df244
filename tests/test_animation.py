"""What a scene takes from a mesh file by name: clips, variants, cameras and lights."""
import numpy as np
import pytest
from PIL import Image

from support import gltf_brdf
from support.mesh_files import Gltf
from support.program import card, centre, encode_srgb, head_on, largest_difference, unit

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * 0.1, [0, 1, 2, 0, 2, 3]


def with_clip(gltf, path, values, times=(0, 2), interpolation="LINEAR", node=0, name="Move"):
    sampler = {"input": gltf.accessor(times, min=[times[0]], max=[times[-1]]), "output": gltf.accessor(values),
               "interpolation": interpolation}
    gltf.json.setdefault("animations", []).append(
        {"name": name, "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]})
    return gltf


def middle(headlight, mesh, **keys):
    """Where the drawn pixels are centred, in the scene's units."""
    picture = headlight.draw(head_on({"mesh": mesh, **keys}, size=400, height=4, ambient=1))
    rows, columns = np.nonzero(picture.max(2))
    return (columns.mean() + 0.5 - 200) / 100, (200 - rows.mean() - 0.5) / 100


def slider():
    return with_clip(Gltf().primitive(*SQUARE), "translation", [[-1, 0, 0], [1, 0, 0]])


@pytest.mark.parametrize("interpolation, values, time, x", [
    ("LINEAR", [-1, 1], 0.5, -0.5), ("LINEAR", [-1, 1], 9, 1), ("LINEAR", [-1, 1], -1, -1), ("STEP", [-1, 1], 1.9, -1),
    ("CUBICSPLINE", [0, -1, 3, 2, 1, 0], 0.5, -0.84375 + 2 * 0.140625 * 3 + 0.15625 - 2 * 0.046875 * 2)])
def test_each_interpolation(headlight, interpolation, values, time, x):
    gltf = with_clip(Gltf().primitive(*SQUARE), "translation", [[v, 0, 0] for v in values], interpolation=interpolation)
    assert middle(headlight, headlight.write("a.glb", gltf.binary()), time=time) == pytest.approx((x, 0), abs=0.011)


def jointed():
    """A square at x = 1, on a joint that turns 120 degrees about Z. Its last key is the long way round."""
    gltf = Gltf()
    gltf.primitive(SQUARE[0] + [1, 0, 0], SQUARE[1], JOINTS_0=gltf.accessor(np.zeros((4, 4)), "u1"),
                   WEIGHTS_0=gltf.accessor([[1, 0, 0, 0]] * 4), NORMAL=gltf.accessor([[0, 0, 1]] * 4))
    gltf.json.update(nodes=[{"mesh": 0, "skin": 0, "name": "skin"}, {"name": "joint"}], scenes=[{"nodes": [0, 1]}],
                     skins=[{"joints": [1], "inverseBindMatrices": gltf.accessor([np.eye(4).ravel()])}])
    return with_clip(gltf, "rotation", [[0, 0, 0, 1], [0, 0, -np.sqrt(0.75), -0.5]], node=1)


def test_a_skin_turns_at_an_even_rate_by_the_shorter_way(headlight):
    found = middle(headlight, headlight.write("a.glb", jointed().binary()), time=0.5)
    assert found == pytest.approx((np.sqrt(0.75), 0.5), abs=0.011)


def test_morph_weights_move(headlight):
    gltf = Gltf().primitive(*SQUARE)
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([step] * 4)}
                                                          for step in ([1, 0, 0], [0, 1, 0])]
    name = headlight.write("a.glb", with_clip(gltf, "weights", [1, 0, 0, 1]).binary())
    assert middle(headlight, name, time=0.5) == pytest.approx((0.75, 0.25), abs=0.011)


def collada_source(name, values, kind, stride):
    return (f'<source id="{name}"><float_array id="{name}s" count="{len(values)}">{" ".join(map(str, values))}'
            f'</float_array><technique_common><accessor source="#{name}s" count="{len(values) // stride}" '
            f'stride="{stride}">{kind}</accessor></technique_common></source>')


def test_a_collada_clip_plays_alike(headlight):
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    name = headlight.write("a.dae", f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
      <library_geometries><geometry id="g"><mesh>{collada_source("p", SQUARE[0].ravel(), axes, 3)}
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
      </mesh></geometry></library_geometries>
      <library_animations><animation>{collada_source("t", [0, 2], '<param name="TIME" type="float"/>', 1)}
        {collada_source("x", [-1, 0, 0, 1, 0, 0], axes, 3)}
        <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
        <channel source="#s" target="n/move"/></animation></library_animations>
      <library_visual_scenes><visual_scene id="scene"><node id="n" name="n"><translate sid="move">0 0 0</translate>
        <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#scene"/></scene></COLLADA>""")
    assert [middle(headlight, name, time=time)[0] for time in (0, 0.5, 9)] == pytest.approx([-1, -0.5, 1], abs=0.011)


def test_a_clip_is_chosen_by_name_or_index_and_is_otherwise_at_rest(headlight):
    name = headlight.write("a.glb", with_clip(slider(), "translation", [[0, 1, 0]] * 2, name="Up").binary())
    assert middle(headlight, name) == (0, 0)
    assert middle(headlight, name, animation="Up") == middle(headlight, name, animation=1) == (0, 1)
    message = headlight.error("check", name, "-D", "animation=Run")
    assert 'there is no animation "Run"; it has 0 "Move", 1 "Up"' in message
    assert '0 "Move", 1 "Up"' in headlight.error("render", name, "--animate", "Run")


@pytest.mark.parametrize("arguments", [["a.glb", "--animate"], ["--animate", "a.glb"], ["a.glb", "--animate", "Move"]])
def test_animate_covers_the_clip_with_a_camera_that_holds_still(headlight, arguments):
    headlight.write("a.glb", slider().binary())
    frames = headlight.timings("render", *arguments, "-D", "output.fps=2.5", "--size", 96, "-o", "{index}.png",
                               "-D", 'output.layers=["camera","mask"]')["frames"]
    assert [frame["parameters"]["time"] for frame in frames] == [0, 0.4, 0.8, 1.2, 1.6]
    cameras = [headlight.json(f"000{i}.camera.json") for i in range(5)]
    assert all((each["pose"], each["intrinsics"]) == (cameras[0]["pose"], cameras[0]["intrinsics"]) for each in cameras)
    columns = [np.nonzero(headlight.image(f"000{i}.mask.png"))[1] for i in range(5)]
    assert 0 < columns[0].min() < 20 and 60 < columns[-1].max() < 95


def test_each_input_has_its_own_length_and_a_clips_frames_share_one_load(headlight):
    headlight.write("a.glb", jointed().binary())
    headlight.write("b.glb", with_clip(Gltf().primitive(*SQUARE), "scale", [[1] * 3, [2] * 3], (0, 0.4)).binary())
    headlight.run("render", "a.glb", "b.glb", "--animate", "--size", 48, "-o", "{name}.gif",
                  prefix=["strace", "-f", "-e", "trace=openat", "-o", "trace.txt"],
                  env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert [Image.open(headlight.folder / name).n_frames for name in ("a.gif", "b.gif")] == [50, 10]
    assert (headlight.folder / "trace.txt").read_text().count('"a.glb"') <= 3  # none of them for a frame


def test_variants(headlight):
    gltf = Gltf().primitive(*SQUARE, material={"emissiveFactor": [1, 0, 0]})
    gltf.json["materials"] += [{"emissiveFactor": [0, 1, 0]}]
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "lawn"}, {"name": "plain"}]}}
    gltf.json["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    scene = head_on({"mesh": headlight.write("a.gltf", gltf.text())}, card(z=-1), ambient=0, lights=[])
    headlight.run("render", headlight.write("a.json", scene), "--sweep", "variant=lawn,plain", "-o", "{variant}.png")
    assert [centre(headlight.image(name)).tolist() for name in ("lawn.png", "plain.png")] == [[0, 255, 0], [255, 0, 0]]
    assert 'it has 0 "lawn", 1 "plain"' in headlight.error("render", "a.json", "-D", "variant=beach")


@pytest.mark.parametrize("lens, camera", [
    ({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}, {"fov": np.degrees(0.5)}),
    ({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 0.3, "znear": 0, "zfar": 9}},
     {"projection": "orthographic", "height": 1.2})])
def test_a_files_camera_moves_with_its_node_and_its_object(headlight, lens, camera):
    gltf = Gltf().primitive(*SQUARE)
    gltf.json.update(cameras=[{**lens, "name": "Side"}], scenes=[{"nodes": [0, 1]}], nodes=[
        {"mesh": 0}, {"camera": 0, "translation": [1, 0, 1], "rotation": [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]}])
    scene = {"objects": [{"mesh": headlight.write("a.gltf", gltf.text()), "scale": 2}], "output": {"size": [64, 48]}}
    own = headlight.draw({**scene, "camera": {"from_file": "Side"}})
    typed = headlight.draw({**scene, "camera": {"position": [2, 0, 2], **camera}})
    assert largest_difference(own, typed) <= 1 < own.max()
    assert 'it has 0 "Side"' in headlight.error("check", "a.gltf", "-D", "camera.from_file=2")


@pytest.mark.parametrize("scale", [1, 20])
@pytest.mark.parametrize("light, share", [
    ({"type": "directional"}, 1), ({"type": "point"}, 1 / 5), ({"type": "point", "range": 3}, (1 - 25 / 81) / 5),
    ({"type": "spot", "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.7}},
     ((2 / np.sqrt(5) - np.cos(0.7)) / (np.cos(0.2) - np.cos(0.7))) ** 2 / 5)], ids=str)
def test_a_files_lights_in_candela_and_lux(headlight, light, share, scale):
    gltf = Gltf().primitive(*SQUARE, material={"pbrMetallicRoughness": {"metallicFactor": 0}})
    gltf.json.update(scenes=[{"nodes": [0, 1]}], extensions={
        "KHR_lights_punctual": {"lights": [{**light, "intensity": 3, "color": [1, 0.5, 0.25]}]}}, nodes=[
        {"mesh": 0}, {"translation": [1, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}])
    scene = head_on({"mesh": headlight.write("a.gltf", gltf.text()), "scale": scale}, size=33, lighting_model="pbr",
                    ambient=0, lights=[], output={"background": 0.2})
    assert centre(headlight.draw(scene)).max() == 0
    towards = unit([0, 0, 1] if light["type"] == "directional" else [1, 0, 2])
    expected = gltf_brdf.reflected(towards, unit([0, 0, 1]), kd=1, roughness=1) / np.pi * 3 * share * [1, 0.5, 0.25]
    assert largest_difference(centre(headlight.draw(scene, "-D", "file_lights=true")), 255 * encode_srgb(expected)) <= 1


def test_a_sweep_of_clips_covers_the_longest_and_gives_an_animation_for_each(headlight):
    headlight.write("a.glb", with_clip(slider(), "translation", [[0, -1, 0], [0, 1, 0]], (0, 3), name="Up").binary())
    headlight.run("render", "a.glb", "--animate", "--sweep", "animation=Move,Up", "-D", "output.fps=2", "--size", 64,
                  "-o", "{animation}.gif")
    assert [Image.open(headlight.folder / name).n_frames for name in ("Move.gif", "Up.gif")] == [6, 6]


def test_only_a_gif_is_held_to_fifty_frames_a_second(headlight):
    options = ["check", headlight.write("a.glb", slider().binary()), "--animate", "-D", "output.fps=60", "-o"]
    assert headlight.run(*options, "{index}.png").stdout.count(b".png") == 120
    assert "limit of 50" in headlight.error(*options, "a.gif")
