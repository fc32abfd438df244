"""glTF's features, one at a time, on files built here."""
import base64
import subprocess

import numpy as np
import pytest

from support import mesh_files, rigs
from support.mesh_files import Gltf
from support.program import centre, encode_srgb, head_on, largest_difference, unit

SQUARE, HALVES = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [0, 1, 2, 0, 2, 3]
UV = [[0, 1], [1, 1], [1, 0], [0, 0]]
RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]


def draw(headlight, gltf, *arguments, model="unlit", height=2, **top):
    mesh = headlight.write("a.glb", gltf.binary())
    return headlight.draw(head_on({"mesh": mesh}, lighting_model=model, height=height, **top), *arguments)


def textured(headlight, texels, material, where="view", sampler=None, **attributes):
    gltf = Gltf()
    png = (headlight.folder / headlight.write("an image.png", np.array(texels))).read_bytes()
    gltf.json["images"] = [{"view": {"bufferView": gltf.view(png), "mimeType": "image/png"},
                            "data": {"uri": "data:image/png;base64," + base64.b64encode(png).decode()},
                            "file": {"uri": "an%20image.png"}}[where]]
    gltf.json.update(textures=[{"source": 0, "sampler": 0}], samplers=[{"magFilter": 9728, **(sampler or {})}])
    accessors = {name: gltf.accessor(values) for name, values in {"TEXCOORD_0": UV, **attributes}.items()}
    return gltf.primitive(SQUARE, HALVES, material=material, **accessors)


def base_color(**texture):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **texture}}}


def quarters(picture):
    return picture[8::16, 8::16].reshape(4, 3).tolist()


@pytest.mark.parametrize("where", ["view", "data", "file"])
def test_images_embedded_and_external(headlight, where):
    gltf = textured(headlight, [[RED, GREEN], [BLUE, WHITE]], base_color(), where)
    assert quarters(draw(headlight, gltf)) == [RED, GREEN, BLUE, WHITE]


@pytest.mark.parametrize("texture, sampler, expected", [
    ({"texCoord": 1}, {}, [GREEN, RED, WHITE, BLUE]),
    ({"extensions": {"KHR_texture_transform": {"offset": [0, 0.5]}}}, {}, [BLUE, WHITE, RED, GREEN]),
    ({"extensions": {"KHR_texture_transform": {"offset": [0, 0.5]}}}, {"wrapT": 33071}, [BLUE, WHITE, BLUE, WHITE]),
    ({"extensions": {"KHR_texture_transform": {"offset": [1, 0]}}}, {"wrapS": 33648}, [GREEN, RED, WHITE, BLUE]),
    ({"extensions": {"KHR_texture_transform": {"scale": [0.5, 0.5]}}}, {}, [RED] * 4),
    ({"extensions": {"KHR_texture_transform": {"rotation": np.pi / 2}}}, {}, [BLUE, RED, WHITE, GREEN])])
def test_second_uv_set_texture_transform_and_samplers(headlight, texture, sampler, expected):
    gltf = textured(headlight, [[RED, GREEN], [BLUE, WHITE]], base_color(**texture), sampler=sampler,
                    TEXCOORD_1=[[1 - u, v] for u, v in UV])
    assert quarters(draw(headlight, gltf)) == expected


@pytest.mark.parametrize("alpha, expected", [({}, [255, 255]), ({"alphaMode": "BLEND"}, [51, 204]),
                                             ({"alphaMode": "MASK"}, [0, 255]),
                                             ({"alphaMode": "MASK", "alphaCutoff": 0.1}, [255, 255])])
def test_alpha_modes(headlight, alpha, expected):
    gltf = textured(headlight, [[WHITE + [51], WHITE + [204]]], {**base_color(), **alpha})
    assert largest_difference(draw(headlight, gltf)[16, 8::16, 0], expected) <= 1


def test_the_metallic_roughness_map_scales_the_factors(headlight):
    lights = [{"direction": [0.3, 0.2, -1], "intensity": 0.5}]
    mapped = textured(headlight, [[[0, 153, 102]]],
                      {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}})
    plain = Gltf().primitive(SQUARE, HALVES,
                             material={"pbrMetallicRoughness": {"metallicFactor": 0.4, "roughnessFactor": 0.6}})
    pictures = [draw(headlight, gltf, model="pbr", lights=lights) for gltf in (mapped, plain)]
    assert largest_difference(*pictures) <= 1 and 100 < pictures[0].mean() < 250


def test_the_files_tangents_orient_its_normal_map(headlight):
    bump = np.round(127.5 * (unit([0.6, 0, 0.8]) + 1))
    gltf = textured(headlight, [[bump]], {"normalTexture": {"index": 0}}, NORMAL=[[0, 0, 1]] * 4,
                    TANGENT=[[0, 1, 0, 1]] * 4)
    picture = draw(headlight, gltf, model="lambert", ambient=0, lights=[{"direction": [0, -1, 0]}])
    assert largest_difference(picture, 0.6 * 255) <= 2


def test_an_unlit_material_and_emission(headlight):
    unlit = {"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.4, 0.6, 1]}, "extensions": {"KHR_materials_unlit": {}}}
    glowing = {"emissiveFactor": [0.1, 0.2, 0.3],
               "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}
    for material in (unlit, glowing):
        picture = draw(headlight, Gltf().primitive(SQUARE, HALVES, material=material), model="phong", lights=[],
                       ambient=0)
        assert largest_difference(picture, 255 * encode_srgb([0.2, 0.4, 0.6])) <= 1


@pytest.mark.parametrize("double_sided", [False, True])
def test_a_single_sided_material_shows_only_its_front(headlight, double_sided):
    gltf = Gltf().primitive(SQUARE, HALVES[::-1], material={"doubleSided": double_sided})
    assert draw(headlight, gltf).any() == double_sided


def test_smoother_pbr_materials_have_smaller_classic_highlights_and_the_reverse(headlight):
    def highlight_area(mesh, model):
        picture = headlight.draw(head_on({"mesh": mesh, "crease_angle": 180}, size=96, lighting_model=model,
                                         term="specular", gamma="none", lights=[{"intensity": 0.3}]))
        return (picture[..., 0] > picture.max() / 2).sum()
    mesh = rigs.blob(np.random.default_rng(0), 24, 32)
    areas = []
    for roughness, exponent in ((0.35, 200), (0.7, 8)):
        material = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness}}
        headlight.write("a.glb", Gltf().primitive(unit(mesh.positions), mesh.faces, material=material).binary())
        headlight.write("a.mtl", f"newmtl m\nKs 1 1 1\nNs {exponent}\n")
        headlight.write("a.obj", b"mtllib a.mtl\nusemtl m\n" + mesh_files.obj(unit(mesh.positions), mesh.faces))
        areas.append([highlight_area("a.glb", "blinn-phong"), highlight_area("a.obj", "pbr")])
    assert (np.array(areas[1]) > 5 * np.array(areas[0])).all() and min(areas[0]) > 0


@pytest.mark.parametrize("mode, indices, filled, drawn", [
    (4, HALVES, True, [1, 1, 1]), (5, [0, 1, 3, 2], True, [1, 1, 1]), (6, [0, 1, 2, 3], True, [1, 1, 1]),
    (0, [0, 1, 2, 3], False, [0, 0, 0]), (1, [0, 1, 2, 3], False, [1, 0, 0]), (2, [0, 1, 2, 3], False, [1, 1, 1]),
    (3, [0, 1, 2, 3], False, [1, 1, 0])])
def test_every_primitive_mode(headlight, mode, indices, filled, drawn):
    gltf = Gltf().primitive(SQUARE, indices, "u4", mode=mode, material={})
    covered = draw(headlight, gltf, height=4, size=64, output={"antialias": 2})[..., 0] > 0
    bottom, right, left = covered[46:50, 32], covered[32, 46:50], covered[32, 14:18]
    assert [int(side.any()) for side in (bottom, right, left)] == drawn
    assert covered[24:40, 24:40].all() == filled and covered[46:50, 14:18].any()


@pytest.mark.parametrize("dtype, largest", [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_vertex_colours_of_any_component_type(headlight, dtype, largest):
    gltf = Gltf()
    colors = gltf.accessor([np.array([0.2, 0.4, 0.6, 1]) * largest + (largest > 1) * 0.01] * 4, dtype,
                           normalized=largest > 1)
    picture = draw(headlight, gltf.primitive(SQUARE, HALVES, COLOR_0=colors))
    assert largest_difference(picture, 255 * encode_srgb([0.2, 0.4, 0.6])) <= 1


def covered_box(picture):
    """Left, bottom, right and top of what is drawn, in a view of height 16 at 64 pixels."""
    rows, columns = np.nonzero(picture[..., 0])
    return [columns.min() / 4 - 8, 8 - (rows.max() + 1) / 4, (columns.max() + 1) / 4 - 8, 8 - rows.min() / 4]


def test_the_node_hierarchy_and_instancing(headlight):
    gltf = Gltf().primitive(SQUARE, HALVES)
    quarter_turn = [0, 0, np.sqrt(0.5), np.sqrt(0.5)]
    gltf.json["nodes"] = [{"children": [1], "rotation": quarter_turn, "translation": [1, 0, 0]},
                          {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]},
                          {"mesh": 0, "translation": [-6, -6, 0]}]
    assert covered_box(draw(headlight, gltf, height=16, size=64)) == [0, 1, 2, 5]
    copies = {"attributes": {"TRANSLATION": gltf.accessor([[0, 0, 0], [0, -2, 0]])}}
    gltf.json["nodes"][1]["extensions"] = {"EXT_mesh_gpu_instancing": copies}
    gltf.json["scenes"][0]["nodes"].append(2)
    assert covered_box(draw(headlight, gltf, height=16, size=64)) == [-7, -7, 4, 5]


def test_a_skin_and_a_morph_target_in_their_default_pose(headlight):
    gltf = Gltf()
    gltf.primitive(SQUARE, HALVES, JOINTS_0=gltf.accessor([[0, 1, 0, 0]] * 4, "u1"),
                   WEIGHTS_0=gltf.accessor([[0.5, 0.5, 0, 0]] * 4))
    gltf.json["meshes"][0]["weights"] = [0.5]
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([[0, -4, 0]] * 4)}]
    gltf.json["nodes"] = [{"mesh": 0, "skin": 0}, {"translation": [8, 0, 0]}, {}]
    unbind = np.eye(4)
    unbind[3, 0] = -2
    gltf.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.accessor([unbind.ravel(), np.eye(4).ravel()])}]
    assert covered_box(draw(headlight, gltf, height=16, size=64)) == [2, -3, 4, -1]


def with_draco(folder):
    (folder / "b.glb").write_bytes(mesh_files.draco_glb(folder / "a.obj", 98, 192))


def with_meshopt(folder):
    subprocess.run(["gltfpack", "-i", "a.obj", "-o", "b.glb", "-cc"], cwd=folder, check=True, capture_output=True)
    assert b"EXT_meshopt_compression" in (folder / "b.glb").read_bytes()


@pytest.mark.parametrize("compress", [with_draco, with_meshopt])
def test_compressed_geometry(headlight, compress):
    mesh = rigs.blob(np.random.default_rng(1), 9, 12)
    headlight.write("a.obj", mesh_files.obj(mesh.positions, mesh.faces))
    compress(headlight.folder)
    plain, packed = (headlight.layers(head_on({"mesh": name}, size=64))["depth"] for name in ("a.obj", "b.glb"))
    assert centre(plain) > 0 and (np.abs(plain - packed) > 0.005).mean() < 0.002


@pytest.mark.parametrize("change, words", [
    (lambda json: json.update(extensionsRequired=["KHR_meshopt_compression"]), "KHR_meshopt_compression"),
    (lambda json: json["accessors"][0].update(count=2 ** 31), "2147483648 elements"),
    (lambda json: json["accessors"][0].update(count=3), "index 3"),
    (lambda json: json["accessors"][0].update(byteOffset=8), "past the end"),
    (lambda json: json["accessors"][0].update(bufferView=9), "9"),
    (lambda json: json["nodes"][0].update(children=[0]), "cycle"),
    (lambda json: json["nodes"][0].update(mesh=4), "mesh 4"),
    (lambda json: json["asset"].update(version="1.0"), "glTF 2"),
    (lambda json: json["nodes"][0].pop("mesh"), "no geometry")])
def test_a_bad_gltf_is_refused(headlight, change, words):
    gltf = Gltf().primitive(SQUARE, HALVES)
    change(gltf.json)
    message = headlight.error("check", headlight.write("a.gltf", gltf.text()))
    assert "a.gltf" in message and words in message


@pytest.mark.parametrize("name", ["50%done.bin", "50%off.bin"])
def test_a_percent_sign_that_starts_no_escape_is_part_of_the_name(headlight, name):
    gltf = Gltf().primitive(SQUARE, HALVES)
    headlight.write(name, gltf.data)
    headlight.run("check", headlight.write("a.gltf", gltf.text(name)))


def test_an_external_buffer_is_read_from_a_file_and_never_from_a_url(headlight):
    gltf = Gltf().primitive(SQUARE, HALVES)
    headlight.write("parts/the data.bin", gltf.data)
    headlight.run("check", headlight.write("parts/a.gltf", gltf.text("the%20data.bin")))
    assert "network" in headlight.error("check", headlight.write("b.gltf", gltf.text("http://127.0.0.1:9/a.bin")))
