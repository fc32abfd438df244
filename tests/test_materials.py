"""Maps, vertex colours, environments, gamma, pbr and users' models, each against a value worked out here."""
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from support.program import (CASES, ROOT, card, centre, decode_srgb, encode_srgb, head_on, largest_difference, unit)

FREQUENCIES = ["flat", "gouraud", "phong"]
RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]


def solid(color, size=4):
    return np.full((size, size, len(color)), color)


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_each_map_scales_its_own_terms(headlight, frequency):
    maps = {"kd_map": [255, 128, 0], "ks_map": [0, 255, 128], "ke_map": [128, 0, 255]}
    material = {key: headlight.write(f"{key}.png", solid(color)) for key, color in maps.items()}
    scene = head_on(card(ka=0.5, kd=0.4, ks=0.3, ke=0.2, **material), ambient=0.2, shading_frequency=frequency)
    expected = np.array([0.1 + 0.4, 0.3, 0.2]) @ list(maps.values())
    assert largest_difference(centre(headlight.draw(scene)), expected) <= 1


def test_terms_are_not_clamped_before_a_map_scales_them(headlight):
    scene = head_on(card(kd=2, ks=0, kd_map=headlight.write("a.png", solid([64, 64, 64]))), ambient=0,
                    shading_frequency="gouraud")
    assert largest_difference(centre(headlight.draw(scene)), 128) <= 1


@pytest.mark.parametrize("wrap, expected", [("repeat", [RED, GREEN, RED, GREEN]), ("clamp", [RED, GREEN, GREEN, GREEN]),
                                            ("mirror", [RED, GREEN, GREEN, RED])])
def test_wrap_and_uv_scale(headlight, wrap, expected):
    texture = headlight.write("a.png", np.array([[RED, GREEN]]))
    scene = head_on(card(kd_map=texture, uv_scale=2, wrap=wrap, filter="nearest"), lighting_model="unlit")
    assert headlight.draw(scene)[16, 4::8].tolist() == expected


def test_linear_filtering_blends_texels_and_uses_mipmaps(headlight):
    ramp = headlight.write("ramp.png", np.array([[0, 255]]))
    row = headlight.draw(head_on(card(kd_map=ramp, wrap="clamp"), lighting_model="unlit"))[16, :, 0]
    assert largest_difference(row, 255 * np.clip((np.arange(32) + 0.5) / 16 - 0.5, 0, 1)) <= 2
    chequer = headlight.write("fine.png", 255 * (np.indices((256, 256)).sum(0) % 2))
    assert largest_difference(headlight.draw(head_on(card(kd_map=chequer), size=23, lighting_model="unlit")), 128) <= 2


def png_of(depth, color_type, row):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 3, 2, depth, color_type, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(2 * (b"\0" + row))) + chunk(b"IEND", b""))


@pytest.mark.parametrize("depth, color_type, row, expected", [
    (1, 0, b"\xe0", 255), (2, 0, b"\x54", 85), (4, 0, b"\x33\x30", 51), (16, 0, b"\x80\x80" * 3, 128),
    (8, 4, b"\x40\xff" * 3, 64), (16, 2, b"\x28\x28\x78\x78\xd2\xd2" * 3, [40, 120, 210]),
    (16, 6, b"\x28\x28\x78\x78\xd2\xd2\xff\xff" * 3, [40, 120, 210])])
def test_png_of_any_depth_and_channels(headlight, depth, color_type, row, expected):
    texture = headlight.write("a.png", png_of(depth, color_type, row))
    assert largest_difference(headlight.draw(head_on(card(kd_map=texture), lighting_model="unlit")), expected) == 0


@pytest.mark.parametrize("name, mode, options", [("a.jpg", "RGB", {}), ("a.jpg", "L", {}), ("a.JPEG", "CMYK", {}),
                                                 ("a.jpg", "RGB", {"progressive": True}), ("a.png", "P", {})])
def test_jpeg_and_palette_textures(headlight, name, mode, options):
    source = Image.new("RGB", (13, 7), (51, 102, 204)).convert(mode)
    source.save(headlight.folder / name, quality=98, **options)
    picture = headlight.draw(head_on(card(kd_map=name), lighting_model="unlit"))
    assert largest_difference(picture, source.convert("RGB").getpixel((0, 0))) <= 2


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
@pytest.mark.parametrize("kept", [None, 0, 0.02, 0.6])
def test_a_missing_or_corrupt_texture_is_an_error_that_names_it(headlight, name, kept):
    if kept is not None:
        headlight.write(name, np.random.default_rng(0).integers(0, 255, (64, 64, 3)))
        whole = headlight.files()[name]
        headlight.write(name, whole[:int(kept * len(whole))])
    assert name in headlight.error("render", headlight.write("s.json", head_on(card(kd_map=name))))
    assert "s.png" not in headlight.files()


@pytest.mark.parametrize("mirrored_uv, scale", [(False, [1, 1, 1]), (True, [1, 1, 1]), (False, [-1, 1, 1])])
def test_a_normal_map_follows_the_texture_when_either_is_mirrored(headlight, mirrored_uv, scale):
    bump = unit([0.5, 0.3, 0.8])
    u = [1, 0] if mirrored_uv else [0, 1]
    mesh = headlight.write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                           f"vt {u[0]} 0\nvt {u[1]} 0\nvt {u[1]} 1\nvt {u[0]} 1\nf 1/1 2/2 3/3 4/4\n")
    material = {"kd": 1, "ks": 0, "normal_map": headlight.write("n.png", solid(np.round(127.5 * (bump + 1))))}
    towards = unit([0.6, 0.4, 0.7])
    scene = head_on({"mesh": mesh, "scale": scale, "material": material}, ambient=0, lights=[{"direction": -towards}])
    expected = bump * [-1 if mirrored_uv or scale[0] < 0 else 1, 1, 1]
    assert largest_difference(centre(headlight.draw(scene)), 255 * expected @ towards) <= 2
    assert largest_difference(centre(headlight.draw(scene, "-D", "shading_frequency=gouraud")), 255 * towards[2]) <= 1


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_vertex_colours_multiply_ka_and_kd_which_default_to_one(headlight, frequency):
    scene = head_on({"mesh": str(CASES / "exact.ply"), "material": {"ks": 0}}, at=(0.3, 0.3), height=0.2, ambient=0.25,
                    lights=[{"color": 0.5}], shading_frequency=frequency)
    assert largest_difference(centre(headlight.draw(scene)), 0.75 * np.array([40, 120, 210])) <= 1
    assert largest_difference(centre(headlight.draw(scene, "-D", "vertex_colors=false")), 255 * 0.75 * 0.6) <= 1


FACE_COLORS = [RED, GREEN, BLUE, WHITE, [255, 255, 0], [0, 255, 255]]
DIRECTIONS = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]


@pytest.mark.parametrize("layout", ["faces", "equirectangular"])
def test_the_environment_as_a_background_and_in_a_mirror(headlight, layout):
    if layout == "faces":
        environment = [headlight.write(f"{i}.png", solid(color)) for i, color in enumerate(FACE_COLORS)]
    else:
        polar, around = np.pi * (np.mgrid[:32, :64] + 0.5) / 32
        rays = np.dstack([-np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)])
        environment = headlight.write("sky.png", np.array(FACE_COLORS)[(rays @ np.transpose(DIRECTIONS)).argmax(2)])
    for index, direction in enumerate(DIRECTIONS):
        picture = headlight.draw({
            "environment": environment, "lighting_model": "unlit",
            "camera": {"position": -8 * np.array(direction), "fov": 25},
            "objects": [{"mesh": "sphere", "material": {"kd": 0.2, "reflectivity": 0.75}}],
            "output": {"size": 65, "background": "environment"}})
        assert picture[0, 0].tolist() == FACE_COLORS[index]
        assert largest_difference(centre(picture), 0.25 * 51 + 0.75 * np.array(FACE_COLORS[index ^ 1])) <= 1


def test_an_hdr_environment_keeps_values_above_one(headlight):
    two_one_half = bytes([128, 64, 32, 130])
    sky = headlight.write("sky.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + 8 * two_one_half)
    picture = headlight.draw(head_on(card(kd=0, reflectivity=0.25), environment=sky, lighting_model="unlit"))
    assert largest_difference(centre(picture), 255 * 0.25 * np.array([2, 1, 0.5])) <= 1


def test_gamma(headlight):
    def color(gamma, **material):
        return centre(headlight.draw(head_on(card(ks=0, **material), gamma=gamma, ambient=0, lights=[{"color": 0.5}])))
    texture = headlight.write("a.png", solid([40, 120, 210]))
    halved = 255 * encode_srgb(0.5 * decode_srgb(np.array([40, 120, 210]) / 255))
    assert color("none", kd=1).tolist() == [128, 128, 128]
    assert largest_difference(color("srgb", kd=1), 187.5) <= 1
    assert largest_difference(color("srgb", kd="#2878d2"), halved) <= 1
    assert largest_difference(color("srgb", kd_map=texture), halved) <= 1


@pytest.mark.parametrize("gamma", ["none", "srgb"])
def test_the_background_and_an_unlit_hex_colour_come_back_as_typed(headlight, gamma):
    picture = headlight.draw(head_on(card(scale=0.5, kd="#0378fe"), gamma=gamma, lighting_model="unlit",
                                     output={"background": [0.2, 0.4, 0.6]}))
    assert (centre(picture).tolist(), picture[0, 0].tolist()) == ([3, 120, 254], [51, 102, 153])


@pytest.mark.parametrize("frequency", FREQUENCIES)
@pytest.mark.parametrize("metallic, roughness", [(0, 0.3), (0, 1), (0.4, 0.5), (1, 0.6)])
def test_pbr_is_the_brdf_of_the_gltf_specification(headlight, metallic, roughness, frequency):
    base, light, view = np.array([0.8, 0.5, 0.2]), unit([0.5, 0.4, 0.6]), np.array([0, 0, 1])
    half, alpha2 = unit(light + view), roughness ** 4
    lobe = alpha2 / (np.pi * (half[2] ** 2 * (alpha2 - 1) + 1) ** 2)
    for cosine in (light[2], view[2]):
        lobe /= cosine + np.sqrt(alpha2 + (1 - alpha2) * cosine ** 2)
    schlick = (1 - view @ half) ** 5
    fresnel = 0.04 + 0.96 * schlick
    brdf = ((1 - metallic) * ((1 - fresnel) * base / np.pi + fresnel * lobe)
            + metallic * lobe * (base + (1 - base) * schlick))
    scene = head_on(card(kd=base, metallic=metallic, roughness=roughness), lighting_model="pbr", ambient=0,
                    lights=[{"direction": -light}], shading_frequency=frequency)
    assert largest_difference(centre(headlight.draw(scene)), 255 * encode_srgb(np.pi * brdf * light[2])) <= 1


def test_ambient_light_lights_metals(headlight):
    scene = head_on(card(kd=[1, 0.7, 0.2], metallic=1, roughness=0.1), lighting_model="pbr", lights=[], gamma="none")
    assert largest_difference(centre(headlight.draw(scene)), 255 * 0.15 * np.array([1, 0.7, 0.2])) <= 1


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_a_users_model_takes_the_route_of_the_built_in_ones(headlight, frequency):
    source = (ROOT / "shaders" / "models" / "phong.glsl").read_text()
    own = headlight.write("mine.glsl", "\ufeff" + source.replace("\n", "\r\n"))
    sheet = headlight.draw("knot", "--sweep", f"lighting_model=phong,{own},lambert", "--size", 48, "-D", "grid.gap=0",
                           "-D", "grid.labels=false", "-D", f"shading_frequency={frequency}", command="grid")
    built_in, users, other = np.split(sheet, 3, axis=1)
    assert largest_difference(built_in, users) == 0 < largest_difference(users, other)


def test_the_cad_example_is_its_formula_whatever_the_lights(headlight):
    scene = head_on({**card(kd=0.9), "rotate": [50, 0, 0]}, lighting_model=str(ROOT / "configs/models/cad.glsl"),
                    lights=[{}, {}])
    cosine = np.sin(np.radians(50))
    assert largest_difference(centre(headlight.draw(scene)),
                              255 * 0.9 * (0.2 + 0.7 * cosine + 0.1 * cosine ** 7.2)) <= 1


@pytest.mark.parametrize("frequency", FREQUENCIES)
@pytest.mark.parametrize("fault", ["return nothing;", "float x = ;"])
def test_a_compile_error_names_the_users_file_and_line(headlight, frequency, fault):
    model = headlight.write("bad.glsl", f"// one\nTerms shade(Surface s, Light l) {{\n\n  {fault}\n}}\n")
    assert "bad.glsl:4: " in headlight.error("render", "cube", "-D", f"lighting_model={model}",
                                             "-D", f"shading_frequency={frequency}")


def test_a_scenes_material_is_laid_over_the_files(headlight):
    scene = head_on({"mesh": str(CASES / "bom.obj"), "material": {"ke": [0, 0.2, 0]}}, at=(0.3, 0.3), height=0.2,
                    lighting_model="unlit")
    assert centre(headlight.draw(scene)).tolist() == [255, 51, 0]
    assert centre(headlight.draw(scene, "-D", "kd=[0,0,1]")).tolist() == [0, 51, 255]


@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_edges_outline_faces_and_not_their_diagonals(headlight, frequency):
    scene = head_on({**card(kd=1), "segments": 2, "edges": "#ff0000"}, size=64, lighting_model="unlit",
                    shading_frequency=frequency)
    picture = headlight.draw(scene)
    assert (picture[31:33] == RED).all() and (picture[:, 31:33] == RED).all()
    assert (picture[2:30, 2:30] == WHITE).all()


def test_children_inherit_edges(headlight):
    group = {"edges": "#ff0000", "children": [{**card(kd=1), "segments": 2}]}
    assert (headlight.draw(head_on(group, size=64, lighting_model="unlit"))[31:33] == RED).all()


@pytest.mark.parametrize("gamma, expected", [("none", 127.5), ("srgb", 255 * encode_srgb(0.5))])
def test_mip_levels_average_in_the_scenes_own_light(headlight, gamma, expected):
    chequer = headlight.write("fine.png", 255 * (np.indices((256, 256)).sum(0) % 2))
    picture = headlight.draw(head_on(card(kd_map=chequer), size=23, lighting_model="unlit", gamma=gamma))
    assert largest_difference(picture, expected) <= 1.5


@pytest.mark.parametrize("gamma", ["none", "srgb"])
def test_mip_levels_of_an_odd_size_stay_in_place_and_keep_their_colours(headlight, gamma):
    rows, columns = np.indices((157, 251))
    ramps = headlight.write("ramps.png", np.stack([columns, rows, np.full_like(rows, 3)], -1))
    picture = headlight.draw(head_on(card(kd_map=ramps, wrap="clamp"), size=32, lighting_model="unlit", gamma=gamma))
    y, x = (np.indices((32, 32)) + 0.5) / 32
    expected = np.stack([251 * x - 0.5, 157 * y - 0.5, np.full_like(x, 3)], -1)
    assert largest_difference(picture[2:-2, 2:-2], expected[2:-2, 2:-2]) <= 2


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_png_texture_of_every_filter_and_in_many_chunks(headlight, channels):
    random = np.random.default_rng(channels)
    values = random.integers(1, 256, (37, 41, channels))
    left, up, corner = (np.pad(values, pad)[:37, :41] for pad in ([(0, 0), (1, 0), (0, 0)], [(1, 0), (0, 0), (0, 0)],
                                                                  [(1, 0), (1, 0), (0, 0)]))
    paeth = np.choose(np.abs(left + up - corner - np.array([left, up, corner])).argmin(0), [left, up, corner])
    guesses = [0 * left, left, up, (left + up) // 2, paeth]
    data = zlib.compress(b"".join(bytes([y % 5, *((values - guesses[y % 5])[y] % 256).ravel()]) for y in range(37)))
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 41, 37, 8, [0, 4, 2, 6][channels - 1], 0, 0, 0)),
              *((b"IDAT", data[at:at + 100]) for at in range(0, len(data), 100)), (b"IEND", b"")]
    name = headlight.write("a.png", b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks))
    scene = head_on({**card(kd_map=name, filter="nearest"), "scale": [41 / 37, 1, 1]}, size=[41, 37],
                    lighting_model="unlit", output={"background": "transparent"})
    expected = np.asarray(Image.open(headlight.folder / name).convert("RGBA"))
    assert largest_difference(headlight.draw(scene), expected) <= 1
