"""What slicers, exporters and scanners really write. Each small file in cases/files stands for a kind."""
import json
import shutil
import struct

import jsonschema
import numpy as np
import pytest
from PIL import Image

from support import mesh_files
from support.program import CASES, centre, head_on, largest_difference, pixels

FILES = CASES / "files"
RED, BLUE, BLACK = [255, 0, 0], [0, 0, 255], [0, 0, 0]
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def preview(headlight, name, *options):
    """The picture, and the frame's warnings."""
    frame, = headlight.timings("render", FILES / name if (FILES / name).exists() else name, "--size", 64, "-o", "a.png",
                               *options)["frames"]
    return headlight.image("a.png"), frame.get("warnings", [])


def flat(headlight, name, *options):
    """Unlit and head on, against black."""
    return preview(headlight, name, "-D", "lighting_model=unlit", "-D", "output.background=0", "-D",
                   "camera.azimuth=0", "-D", "camera.elevation=0", "-D", "output.antialias=1", *options)


def colours(picture):
    return np.unique(picture.reshape(-1, 3), axis=0).tolist()


@pytest.mark.parametrize("name, control", [
    *((name, "cube.stl") for name in ("thumbnail.3mf", "zip64.3mf", "3mf-production.3mf", "3mf-control.3mf")),
    ("modifier.3mf", "plain.3mf"), ("fbx-unused-camera.fbx", "fbx-control.fbx"),
    ("dae-same-named-lights.dae", "dae-control.dae"), ("dae-height-bump.dae", "dae-control.dae"),
    *((f"gltf-{name}.gltf", "gltf-control.gltf")
      for name in ("lights-required", "plus-uri", "longer-bin", "meshopt-placeholder")),
    ("ushort8.ply", "ushort16.ply")])
def test_a_file_looks_like_its_control(headlight, name, control):
    picture, warnings = preview(headlight, name)
    assert largest_difference(picture, preview(headlight, control)[0]) <= 1 and not warnings


@pytest.mark.parametrize("name, colour", [
    *((name, RED) for name in (
        "3mf-colorgroup.3mf", "fbx-maya-basecolor.fbx", "fbx-max-basecolor.fbx", "fbx-embedded-shortname.fbx",
        "beside/beside.fbx", "download/source/sibling.fbx", "hidden.fbx", "mtl-tga-32.obj", "jpeg-trailer.obj",
        "tiff.obj", "webp.obj", "stl-meshlab-colour.stl")),
    *((name, BLUE) for name in ("3mf-texture.3mf", "dae-second-uv.dae", "gltf-texcoord2.gltf", "mixed_scales.off"))])
def test_a_file_has_its_one_colour(headlight, name, colour):
    picture, warnings = flat(headlight, name)
    drawn = picture[picture.any(2)]
    assert len(drawn) > 900 and largest_difference(drawn, colour) <= 2 and not warnings


@pytest.mark.parametrize("name", ["3mf-per-triangle.3mf", "stl-magics-object-colour.stl"])
def test_a_red_cube_has_a_blue_top(headlight, name):
    picture, _ = flat(headlight, name, "-D", "camera.elevation=45")
    assert [picture[20, 32].tolist(), picture[44, 32].tolist()] == [BLUE, RED]


def test_a_mesh_with_no_material_gets_the_scenes_default(headlight):
    assert centre(flat(headlight, "dae-no-material.dae", "-D", "default_material.kd=[0,0,1]")[0]).tolist() == BLUE


@pytest.mark.parametrize("name", ["fbx-opacity-map.fbx", "dae-opacity-map.dae", "mtl-map-d-rgba.obj"])
def test_an_opacity_map_leaves_the_left_half_opaque(headlight, name):
    picture, _ = flat(headlight, name, "-D", "output.background=transparent")
    assert [picture[32, 20, 3], picture[32, 44, 3]] == [255, 0]


def test_a_z_up_fbx_stands_upright_in_centimetres(headlight):
    in_inches = (FILES / "fbx-z-up.fbx").read_text().replace('"Number", "",1', '"Number", "",2.54')
    for name, top in ((FILES / "fbx-z-up.fbx", 3), (headlight.write("inches.fbx", in_inches), 7.62)):
        rows = np.nonzero(headlight.draw(head_on({"mesh": str(name)}, height=16, size=64)).any((1, 2)))[0]
        assert rows.max() == 31 and abs(8 - rows.min() / 4 - top) <= 0.25


def test_an_fbx_node_is_hidden_by_its_visibility_alone(headlight):
    text = (FILES / "hidden.fbx").read_text().replace('P: "Show", "bool", "", "",0', "")
    assert colours(flat(headlight, headlight.write("a.fbx", text))[0]) == [BLACK, RED]


@pytest.mark.parametrize("names, colour", [(("Rock_LOD0", "Rock_LOD1"), RED), (("LOD_2", "LOD_1"), BLUE),
                                           (("Rock_LOD0", "Tree_LOD1"), BLUE), (("Clod1", "Clod2"), BLUE)])
def test_only_the_first_level_of_detail_is_drawn(headlight, names, colour):
    # The second node is a blue box round the red one.
    text = (FILES / "hidden.fbx").read_text().replace('"A",0\n', '"A",1\n').replace('"bool", "", "",0',
                                                                                    '"bool", "", "",1')
    text = text.replace("Model::body", "Model::" + names[0]).replace("Model::collider", "Model::" + names[1])
    assert colours(flat(headlight, headlight.write("a.fbx", text))[0]) == [BLACK, colour]


def test_an_fbx_whose_every_mesh_is_hidden_is_drawn(headlight):
    text = (FILES / "fbx-z-up.fbx").read_text().replace("232\n\t\tProperties70:  {", '232\nProperties70:  {\n'
                                                        'P: "Show", "bool", "", "",0')
    assert '"Show"' in text and flat(headlight, headlight.write("a.fbx", text))[0].any()


@pytest.mark.parametrize("folder", ["beside.fbm", "Textures", "../materials/textures"])
def test_a_texture_is_found_in_the_usual_folders(headlight, folder):
    headlight.write("m/beside.fbx", (FILES / "beside/beside.fbx").read_bytes())
    headlight.write(f"m/{folder}/paint.png", (FILES / "red.png").read_bytes())
    assert centre(flat(headlight, "m/beside.fbx")[0]).tolist() == RED


def test_colladas_shading_models(headlight):
    assert not preview(headlight, "dae-lambert.dae", "-D", "term=specular", "-D", "output.background=0")[0].any()
    assert centre(preview(headlight, "dae-constant.dae")[0]).tolist() == [153, 0, 0]


def test_a_collada_colour_may_start_with_blanks(headlight):
    text = (FILES / "dae-control.dae").read_text().replace("<color>", "<color>\n  ")
    assert centre(flat(headlight, headlight.write("a.dae", text))[0]).tolist() == [153, 0, 0]


def shades(picture):
    return len(np.unique(picture[16:48, 16:48, 0]))


@pytest.mark.parametrize("name, options, smooth", [
    ("gltf-no-normals.gltf", [], False), ("obj-s-off.obj", [], False), ("obj-s-1.obj", [], True),
    ("obj-s-off.obj", ["-D", "crease_angle=180"], True), ("obj-s-1.obj", ["-D", "crease_angle=10"], False),
    ("obj-s-off.obj", ["-D", "normals=generated"], True)])
def test_a_files_smoothing_holds_unless_the_scene_says_otherwise(headlight, name, options, smooth):
    picture, _ = preview(headlight, name, "-D", "lighting_model=lambert", "-D", "output.antialias=1", *options)
    assert (shades(picture) > 30) == smooth


def test_smoothing_groups_meet_at_a_crease(headlight):
    # Three faces of a roof. The first two are one group, so their shared edge has the mean of their normals.
    text = "".join(f"v {x} {y} {z}\n" for x, z in ((-3, -1), (-1, 0), (1, 0), (3, -1)) for y in (-1, 1))
    text += "s 1\nf 1 3 4 2\nf 3 5 6 4\ns 2\nf 5 7 8 6\n"
    normals = headlight.layers(head_on({"mesh": headlight.write("a.obj", text)}, height=8, size=256))["normal"]
    x_at = dict(zip(("left", "middle", "right"), normals[128, [96, 159, 161], 0] / 127.5 - 1))
    assert list(x_at.values()) == pytest.approx([-2 / np.hypot(2, 8), 0, 1 / np.sqrt(5)], abs=0.02)


def test_a_gltfs_winding_stands_against_its_normals(headlight):
    picture, _ = preview(headlight, "gltf-outline-hull.gltf", "-D", "camera.fit=sphere")
    assert centre(picture)[0] > 150 > 3 * centre(picture)[1] and picture[32, 3].max() < 40


@pytest.mark.parametrize("name", ["gltf-mask-factor.gltf", "gltf-hidden-node.gltf"])
def test_nothing_is_visible(headlight, name):
    picture, warnings = flat(headlight, name)
    assert not picture.any() and warnings[0].startswith("nothing is visible")


def test_a_gltfs_minification_filter_is_its_own(headlight):
    assert np.ptp(flat(headlight, "gltf-min-filter.gltf")[0][20:44, 20:44]) <= 2


def test_gltf_points_without_normals_are_unlit(headlight):
    picture, _ = preview(headlight, "gltf-points.gltf", "-D", "output.background=0", "-D", "output.antialias=1", "-D",
                         "lighting_model=phong")
    assert colours(picture) == [BLACK, RED]


@pytest.mark.parametrize("name, words", [("gbk.obj", "not UTF-8"), ("count_zero.stl", "holds 12"),
                                         ("nan_points.ply", "11 vertices"), ("splat.ply", "drawn as points")])
def test_what_is_left_out_or_mended_gives_one_warning(headlight, name, words):
    warning, = preview(headlight, name)[1]
    assert words in warning
    headlight.run("render", FILES / name, "--size", 16, prefix=["sh", "-c", '"$@" 2>log.txt', "sh"])
    assert words in (headlight.folder / "log.txt").read_text(encoding="utf-8")


def test_an_stl_with_no_count_is_drawn_whole(headlight):
    assert (preview(headlight, "count_zero.stl")[0] == preview(headlight, "cube.stl")[0]).all()


def test_a_splats_colour_is_its_first_harmonic(headlight):
    data = (FILES / "splat.ply").read_bytes()
    records = np.frombuffer(data[data.index(b"end_header\n") + 11:], "<f4").reshape(225, -1)
    expected = np.unique(np.round(255 * np.clip(0.5 + 0.2821 * records[:, 6:9], 0, 1)), axis=0)
    picture, _ = flat(headlight, "splat.ply")
    assert largest_difference(colours(picture[picture.any(2)]), expected) <= 1
    assert picture[:, :30, 0].sum() > 3 * picture[:, :30, 2].sum()


def test_compressed_splats(headlight):
    names = [f"{end}_{axis}" for end in ("min", "max") for axis in "xyz"]
    header = "ply\nformat binary_little_endian 1.0\nelement chunk 1\n" + "".join(f"property float {n}\n" for n in names)
    header += "element vertex 2\nproperty uint packed_position\nproperty uint packed_color\nend_header\n"
    body = struct.pack("<6f4I", -1, -1, 0, 1, 1, 0, 0, 0xFF0000FF, 2047 << 21 | 1023 << 11, 0x0000FFFF)
    scene = head_on({"mesh": headlight.write("a.ply", header.encode() + body), "point_size": 4}, height=4,
                    lighting_model="unlit")
    picture = headlight.draw(scene)
    assert [picture[24, 8].tolist(), picture[8, 24].tolist()] == [RED, BLUE]


def vertices(headlight, name):
    return json.loads(headlight.run("info", name, "--json").stdout)[0]["vertices"]


def test_clouds_keep_their_sound_points(headlight):
    assert [vertices(headlight, FILES / name) for name in ("cloud.xyz", "nan_points.ply")] == [8, 389]


@pytest.mark.parametrize("text, colour", [
    ("0 0 0 255 0 0\n", RED), ("X,Y,Z,R,G,B\n0,0,0,0,0,255\n", BLUE), ("1\n0;0;0;-1203;255;0;0\n", RED),
    ("0 0 0 0.0 0.6 0.8\n", [153] * 3), ("\ufeff0\t0\t0 0.6 0.0 0.8 0 0 255\r\n", BLUE)])
def test_the_columns_of_an_xyz(headlight, text, colour):
    scene = head_on({"mesh": headlight.write("a.xyz", text), "point_size": 8}, lighting_model="unlit")
    assert centre(headlight.draw(scene)).tolist() == colour


@pytest.mark.parametrize("name", ["plain.obj", "plain.off", "text.ply", "big.ply", "a.stl", "a.glb"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_face_with_a_vertex_that_is_not_finite_is_left_out(headlight, name, bad):
    write = {"a.stl": mesh_files.binary_stl,
             "a.glb": lambda points, faces: mesh_files.Gltf().primitive(points, faces).binary(),
             **mesh_files.DIALECTS}[name]
    whole = preview(headlight, headlight.write("whole" + name, write(np.array(TRIANGLE, float), [[0, 1, 2]])))[0]
    holed = write(np.array([[bad, 0, 0]] + TRIANGLE), [[0, 1, 2], [1, 2, 3]])
    picture, warnings = preview(headlight, headlight.write(name, holed))
    assert (picture == whole).all() and len(warnings) == 1 and "finite" in warnings[0]


def test_a_colour_that_is_not_a_number_gives_a_warning(headlight):
    picture, warnings = flat(headlight,
                             headlight.write("a.obj", "v 0 0 0 nan 0 0\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3"))
    assert colours(picture) == [BLACK, [255] * 3] and "finite" in warnings[0]


@pytest.mark.parametrize("name", ["stray_degenerate.obj", "outliers.ply"])
def test_strays_do_not_spoil_the_framing(headlight, name):
    picture, warnings = flat(headlight, name)
    assert np.ptp(picture[32].any(1).nonzero()[0]) > 32 and not warnings


def test_a_stray_point_is_still_drawn_where_the_camera_looks(headlight):
    points = np.vstack([np.random.default_rng(0).uniform(-1, 1, (500, 3)), [[90, 0, -70]]])
    scene = head_on({"mesh": headlight.write("a.xyz", mesh_files.text(mesh_files.rows(points))), "point_size": 4},
                    at=(90, 0))
    assert centre(headlight.draw(scene)).any()


def test_real_geometry_far_apart_gives_a_warning(headlight):
    far = mesh_files.obj(TRIANGLE + [[x + 100, y, z] for x, y, z in TRIANGLE], [[0, 1, 2], [3, 4, 5]])
    assert "nearly empty" in headlight.run("render", headlight.write("a.obj", far), "--size", 256).stderr


def test_openmeshs_binary_off(headlight):
    body = struct.pack("<3i9f4i", 3, 1, 0, *np.ravel(TRIANGLE), 3, 0, 1, 2)
    assert vertices(headlight, headlight.write("a.off", b"OFF BINARY\n" + body)) == 3


@pytest.mark.parametrize("name, options", [("a.webp", {"lossless": True}), ("a.tif", {}),
                                           ("a.tiff", {"compression": "tiff_lzw"})])
def test_webp_and_tiff_keep_their_colours_and_alpha(headlight, name, options):
    texels = np.random.default_rng(2).integers(128, 256, (8, 8, 4), np.uint8)
    Image.fromarray(texels).save(headlight.folder / name, **options)
    card = {"mesh": "plane", "rotate": [90, 0, 0], "material": {"kd_map": name, "filter": "nearest"}}
    scene = head_on(card, size=8, lighting_model="unlit", output={"background": "transparent"})
    assert largest_difference(headlight.draw(scene), texels) <= 1
    whole = (headlight.folder / name).read_bytes()
    headlight.write(name, whole[:len(whole) // 2])
    assert name in headlight.error("render", "scene.json")


@pytest.mark.parametrize("extension, image, warned", [("EXT_texture_webp", "red.webp", False),
                                                      ("KHR_texture_basisu", "a.ktx2", True)])
def test_a_gltf_that_requires_a_texture_format(headlight, extension, image, warned):
    shutil.copy(FILES / "red.webp", headlight.folder)
    headlight.write("a.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(100))
    gltf = mesh_files.Gltf()
    gltf.primitive(TRIANGLE, TEXCOORD_0=gltf.accessor(np.zeros((3, 2))),
                   material={"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    gltf.json.update(images=[{"uri": image}], textures=[{"extensions": {extension: {"source": 0}}}],
                     extensionsUsed=[extension], extensionsRequired=[extension])
    picture, warnings = flat(headlight, headlight.write("a.gltf", gltf.text()))
    assert colours(picture) == [BLACK, [255] * 3 if warned else RED]
    assert ["KTX2" in warning for warning in warnings] == [True] * warned


def test_a_files_texture_on_a_mesh_with_no_coordinates_gives_a_warning(headlight):
    shutil.copy(FILES / "red.png", headlight.folder)
    headlight.write("a.mtl", "newmtl m\nmap_Kd red.png\n")
    mesh = headlight.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "no texture coordinates" in preview(headlight, mesh)[1][0]
    assert pixels(headlight.folder / "a.png").any()


def test_null_is_valid_under_the_schema_as_under_check(headlight):
    headlight.run("check", FILES / "schema-null.json")
    jsonschema.validate(json.loads((FILES / "schema-null.json").read_text()),
                        json.loads(headlight.run("schema").stdout))
