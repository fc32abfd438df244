"""Small files that trip other renderers (tests/cases), and the same faults in the other formats."""
import numpy as np
import pytest

from support import mesh_files, rigs
from support.program import CASES, head_on, largest_difference, unit

RED, GREEN, BLUE, WHITE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0]
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def seen(headlight, mesh, *arguments, layer="image", item=None, **top):
    """Looks at x and y from 0 to 4 from +Z. Returns a function from (x, y) to the pixel there."""
    scene = head_on({"mesh": str(mesh), **(item or {})}, at=(2, 2), height=4, size=200, **top)
    picture = headlight.layers(scene, *arguments)[layer]
    return lambda x, y: picture[int(200 - 50 * y), int(50 * x)].tolist()


def framed(headlight, mesh, *arguments):
    return headlight.draw({"objects": [{"mesh": str(mesh), "material": {"kd": 0.6, "ks": 0.2, "shininess": 8}}],
                           "output": {"size": 64}}, *arguments)


def assert_same_picture(a, b):
    assert b.any()
    assert (np.abs(a - b).max(2) > 1).sum() <= 0.002 * a[..., 0].size  # a sample exactly on an edge may go either way


@pytest.mark.parametrize("name", ["glued.off", "comments.off", "normal.off", "solid_binary.stl", "zero_normal.obj",
                                  "crlf_binary.ply", "big_double.ply", "utm.obj", "huge.obj", "quantised.gltf",
                                  "sparse.gltf", "skinned.gltf"])
def test_is_the_unit_triangle(headlight, name):
    clean = headlight.write("clean.obj", mesh_files.obj(TRIANGLE, [[0, 1, 2]]))
    turned = ["-D", "camera.azimuth=11", "-D", "camera.elevation=7"]
    assert_same_picture(framed(headlight, CASES / name, *turned), framed(headlight, clean, *turned))
    if name not in ("utm.obj", "huge.obj"):
        at = seen(headlight, CASES / name, layer="mask")
        assert (at(0.45, 0.45), at(0.55, 0.55)) == (255, 0)


@pytest.mark.parametrize("name, points", [
    ("colour.off", {(0.01, 0.01): RED, (0.97, 0.01): GREEN, (0.01, 0.97): BLUE}),
    ("bom.obj", {(0.3, 0.3): RED, (0.8, 0.8): BLACK}),
    ("paths.obj", {(0.2, 0.2): RED, (0.8, 0.8): RED}),
    ("tr.obj", {(0.2, 0.2): RED, (0.8, 0.8): RED}),
    ("face_uv.ply", {(0.3, 0.3): RED}),
    ("tex16.obj", {(0.5, 0.5): [128] * 3}),
    ("texga.obj", {(0.5, 0.5): [128] * 3}),
    ("tex5x3.obj", {(x, y): WHITE if x in (0.1, 0.5, 0.9) else BLACK
                    for x in (0.1, 0.3, 0.5, 0.7, 0.9) for y in (0.2, 0.5, 0.8)}),
    ("corners.obj", {(0.25, 0.75): RED, (0.75, 0.75): GREEN, (0.25, 0.25): BLUE, (0.75, 0.25): WHITE}),
    ("glass.obj", {(0.3, 0.3): [128, 0, 64]}),
    ("twins.obj", {(x, y): RED for x in (0.1, 0.2, 0.3) for y in (0.1, 0.3, 0.5)})])
def test_unlit_colours(headlight, name, points):
    at = seen(headlight, CASES / name, "-D", "filter=nearest", lighting_model="unlit")
    for point, color in points.items():
        assert largest_difference(at(*point), color) <= (12 if name == "colour.off" else 1), point


@pytest.mark.parametrize("gamma", ["none", "srgb"])
def test_colours_in_equal_colours_out(headlight, gamma):
    assert seen(headlight, CASES / "exact.ply", lighting_model="unlit", gamma=gamma)(0.3, 0.3) == [40, 120, 210]


@pytest.mark.parametrize("name", ["relative.obj", "two_solids.stl", "zero_normal.stl"])
def test_two_separate_triangles_lit_alike(headlight, name):
    at = seen(headlight, CASES / name, "-D", "ks=0")
    assert at(0.3, 0.3) == at(2.3, 0.3) == [176] * 3 and at(1.5, 0.3) == BLACK


def test_no_highlight_washes_out_a_material_with_ns_0(headlight):
    assert seen(headlight, CASES / "tr.obj")(0.5, 0.5) == RED


@pytest.mark.parametrize("name", [*mesh_files.POLYGON_DIALECTS, "concave.obj"])
def test_a_concave_polygon(headlight, name):
    corners = [[0, 0, 0], [3, 0, 0], [3, 3, 0], [2, 3, 0], [2, 1, 0], [1, 1, 0], [1, 3, 0], [0, 3, 0]]
    write = mesh_files.POLYGON_DIALECTS.get(name)
    at = seen(headlight, headlight.write(name, write(corners, [range(8)])) if write else CASES / name, layer="mask")
    assert [at(1.5, 2), at(0.5, 2), at(2.5, 2), at(1.5, 0.5)] == [0, 255, 255, 255]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_star_is_covered_exactly_once(headlight, seed):
    random = np.random.default_rng(seed)
    angles, radii = np.sort(random.uniform(0, 2 * np.pi, 60)), random.uniform(0.2, 0.95, 60)
    x, y = radii * np.cos(angles), radii * np.sin(angles)
    mesh = headlight.write("star.obj", mesh_files.obj(np.c_[x, y, 0 * x], [range(60)[::1 if seed % 2 else -1]]))
    alpha = headlight.draw(head_on({"mesh": mesh}, size=300, output={"background": "transparent", "antialias": 3}))
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert alpha[..., 3].sum() / 255 / 150 ** 2 == pytest.approx(area, rel=0.003)


@pytest.mark.parametrize("name, write", [("a.obj", mesh_files.obj), ("a.off", mesh_files.off),
                                         ("a.ply", mesh_files.ply),
                                         ("points.ply", None)])
def test_a_file_with_no_faces_is_drawn_as_points(headlight, name, write):
    mesh = headlight.write(name, write(TRIANGLE, [])) if write else CASES / name
    at = seen(headlight, mesh, item={"translate": [1, 1, 0]}, layer="mask")
    assert [at(1, 1), at(2, 1), at(1, 2), at(1.3, 1.3)] == [255, 255, 255, 0]


@pytest.mark.parametrize("name", ["plain.obj", "plain.off", "text.ply", "big.ply"])
@pytest.mark.parametrize("offset, scale", [([512000, 5400000, 300], 0.2), ([0, 0, 0], 1e-25), ([0, 0, 0], 1e25)])
def test_any_place_and_scale_frames_alike(headlight, name, offset, scale):
    corners, faces = np.array(TRIANGLE + [[0.3, 0.2, 0.7]]), [[0, 1, 3], [1, 2, 3], [2, 0, 3]]
    far = headlight.write(name, mesh_files.DIALECTS[name](offset + scale * corners, faces))
    assert_same_picture(framed(headlight, far),
                        framed(headlight, headlight.write("a.obj", mesh_files.obj(corners, faces))))


@pytest.mark.parametrize("name", ["plain.obj", "plain.off", "big.ply"])
def test_an_unused_first_vertex_costs_survey_coordinates_no_precision(headlight, name):
    corners = np.vstack([[0, 0, 0], 0.1 * np.array(TRIANGLE) + [500000, 4000000, 10]])
    far = headlight.write(name, mesh_files.DIALECTS[name](corners, [[1, 2, 3]]))
    turned = ["-D", "camera.azimuth=11", "-D", "camera.elevation=7"]
    assert_same_picture(framed(headlight, far, *turned), framed(headlight, CASES / "glued.off", *turned))


def test_twins_are_blue_from_behind(headlight):
    at = seen(headlight, CASES / "twins.obj", item={"rotate": [0, 180, 0], "translate": [2, 0, 0]},
              lighting_model="unlit")
    assert [at(x, 0.2) for x in (1.5, 1.7, 1.9)] == [BLUE] * 3


@pytest.mark.parametrize("frequency", ["flat", "gouraud", "phong"])
def test_reversed_faces_are_evenly_lit(headlight, frequency):
    at = seen(headlight, CASES / "flipped.off", "-D", "ks=0", shading_frequency=frequency)
    assert at(0.2, 0.2) == at(0.8, 0.8) == [176] * 3


def test_reversed_faces_are_smoothed_with_their_neighbours(headlight):
    random = np.random.default_rng(0)
    mesh = rigs.blob(random, rings=20, around=30)
    positions = unit(mesh.positions)
    mixed = [face[::random.choice([1, -1])] for face in mesh.faces]
    assert_same_picture(framed(headlight, headlight.write("mixed.off", mesh_files.off(positions, mixed))),
                        framed(headlight, headlight.write("clean.off", mesh_files.off(positions, mesh.faces))))


@pytest.mark.parametrize("name, content", [
    ("a.obj", mesh_files.obj(TRIANGLE, [[0, 2, 1]], [[0, 0, 1]] * 3)),
    ("a.off", "NOFF\n3 1 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 2 1\n"),
    ("a.stl", mesh_files.stl(TRIANGLE, [[0, 2, 1]], normal="0 0 1")),
    ("b.stl", mesh_files.binary_stl(TRIANGLE, [[0, 2, 1]], normal=(0, 0, 1)))])
def test_a_face_that_contradicts_its_normals_is_rewound(headlight, name, content):
    at = seen(headlight, headlight.write(name, content), item={"material": {"ks": 0}, "back_material": {"kd": 0}})
    assert at(0.3, 0.3) == [176] * 3


@pytest.mark.parametrize("normal", ["0 0 0", "nan nan nan", "inf 0 0"])
def test_bad_normals_are_replaced_in_every_format(headlight, normal):
    vertices = "".join(f"{x} {y} {z} {normal}\n" for x, y, z in TRIANGLE)
    properties = "".join(f"property float {name}\n" for name in "x y z nx ny nz".split())
    gltf = mesh_files.Gltf()
    files = {"a.off": f"NOFF\n3 1 0\n{vertices}3 0 1 2\n",
             "a.obj": f"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn {normal}\nvn 0 0 2\nf 1//1 2//2 3\n",
             "a.ply": f"ply\nformat ascii 1.0\nelement vertex 3\n{properties}element face 1\n"
                      f"property list uchar int vertex_indices\nend_header\n{vertices}3 0 1 2\n",
             "a.glb": gltf.primitive(TRIANGLE, NORMAL=gltf.accessor([list(map(float, normal.split()))] * 3)).binary()}
    for name, content in files.items():
        assert seen(headlight, headlight.write(name, content), "-D", "ks=0")(0.3, 0.3) == [176] * 3, name


@pytest.mark.parametrize("color", ["255 0 0", "1.0 0.0 0.0 1.0", "1 0 0", "255 0 0 255"])
def test_off_face_colours(headlight, color):
    mesh = headlight.write("a.off", f"OFF\n4 2 0\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2 {color}\n3 1 3 2\n")
    at = seen(headlight, mesh, lighting_model="unlit")
    assert at(0.2, 0.2) == RED and at(0.8, 0.8) == WHITE


@pytest.mark.parametrize("names", ["s t", "u v", "texture_u texture_v"])
def test_ply_texture_coordinates_by_any_name(headlight, names):
    headlight.write("a b.png", np.array([[RED, GREEN], [BLUE, WHITE]]))
    properties = "".join(f"property float {name}\n" for name in f"x y z {names}".split())
    mesh = headlight.write("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile a b.png\n"
                           f"element vertex 4\n{properties}"
                           "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                           "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n1 1 0 1 1\n5 0 1 2 3 -1\n")
    at = seen(headlight, mesh, "-D", "filter=nearest", lighting_model="unlit")
    assert [at(0.25, 0.75), at(0.75, 0.75), at(0.25, 0.25), at(0.75, 0.25)] == [RED, GREEN, BLUE, WHITE]


def test_with_z_up_the_spike_points_up_and_its_edges_are_sharp(headlight):
    layers = headlight.layers({"objects": [{"mesh": str(CASES / "z_spike.off")}], "camera": {"azimuth": 60},
                               "output": {"size": 120}}, "--up", "z")
    widths = (layers["mask"] > 0).sum(1)
    assert (widths > 0).sum() > 90 and widths[20] < widths[60] < widths[95]
    assert len(np.unique(layers["normal"][layers["mask"] > 0], axis=0)) == 2


def test_the_preview_has_z_up_for_stl(headlight):
    spike = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 4]], [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]
    stl = headlight.draw(headlight.write("a.stl", mesh_files.binary_stl(*spike)), "--size", 64)
    assert_same_picture(stl, headlight.draw(CASES / "z_spike.off", "--size", 64, "--up", "z"))


def test_a_fold_is_smooth_within_the_crease_angle(headlight):
    smooth = seen(headlight, CASES / "fold.obj", item={"translate": [2, 0, 0]}, layer="normal")
    assert largest_difference(smooth(1.99, 0.3), smooth(2.01, 0.3)) <= 1
    sharp = seen(headlight, CASES / "fold.obj", item={"translate": [2, 0, 0], "crease_angle": 5}, layer="normal")
    assert largest_difference(sharp(2.01, 0.3), 127.5 * (unit([0.1, 0, 1]) + 1)) <= 1


def test_generated_normals_are_weighted_by_area(headlight):
    corners = [[1, 0, 0], [1, 2, 0], [0, 1, -0.3], [4, 1, -0.3]]
    mesh = headlight.write("a.obj", mesh_files.obj(corners, [[0, 1, 2], [0, 3, 1]], [[0, 1, 0]] * 4))
    at = seen(headlight, mesh, item={"normals": "generated"}, layer="normal")
    assert largest_difference(at(1.01, 1), 127.5 * (unit(np.add([-0.6, 0, 2], [0.6, 0, 6])) + 1)) <= 1


def test_normals_under_a_non_uniform_scale(headlight):
    scene = {"objects": [{"mesh": str(CASES / "slope.obj"), "scale": [4, 1, 1]}], "camera": {"elevation": 90},
             "output": {"size": 64}}
    layers = headlight.layers(scene)  # from above, the camera's Z is the world's Y
    assert largest_difference(layers["normal"][layers["mask"] > 0], 127.5 * (np.array([0.243, 0, 0.970]) + 1)) <= 1


def test_a_mirroring_node_keeps_the_front_in_front(headlight):
    at = seen(headlight, CASES / "mirror.gltf", "-D", "ks=0", item={"translate": [2, 0, 0]}, two_sided=False)
    assert at(1.7, 0.3) == at(2.3, 0.3) == [176] * 3


def test_a_metal_is_gold_and_not_black(headlight):
    red, green, blue = headlight.draw(CASES / "metal.gltf", "--size", 64)[36, 26]
    assert red > 110 and red > green > blue + 25


def test_obj_lines_and_points_keep_their_own_materials(headlight):
    headlight.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\n")
    mesh = headlight.write("a.obj", "mtllib a.mtl\nv 1 1.01 0\nv 3 1.01 0\nv 1 2.01 0\nv 3 2.01 0\nv 1 3 0\nv 3 3 0\n"
                           "usemtl red\nl 1 2\np 5\nusemtl green\nl 3 4\np 6\n")
    at = seen(headlight, mesh, lighting_model="unlit")
    assert [at(2, 1.01), at(2, 2.01), at(1, 3), at(3, 3)] == [RED, GREEN, RED, GREEN]
