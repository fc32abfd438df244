"""Transmission and volume, and blending in linear light."""
import numpy as np
import pytest

from support import gltf_brdf
from support.mesh_files import Gltf
from support.program import card, centre, decode_srgb, encode_srgb, head_on, largest_difference, passes

TINT = np.array([0.2, 0.6, 0.9])


def dark_room(*objects, **top):
    return head_on(*objects, **{"lighting_model": "pbr", "ambient": 0, "lights": [], **top})


def glow(color, z=-3, scale=3, **more):
    return card(z, scale, kd=0, specular=0, ke=color, **more)


def pane(**material):
    return card(**{"kd": 1, "roughness": 0, "transmission": 1, **material})


def assert_shows(picture, light):
    assert largest_difference(centre(picture)[:3], 255 * encode_srgb(np.asarray(light))) <= 1


@pytest.mark.parametrize("material, passed", [
    ({}, 0.96), ({"kd": TINT}, 0.96 * TINT), ({"transmission": 0.5, "ior": 2}, 0.5 * 8 / 9), ({"metallic": 1}, 0),
    ({"thickness": 0.5, "attenuation_color": TINT, "attenuation_distance": 0.25}, 0.96 * TINT ** 2),
    ({"thickness": 0.25, "scale": 2, "attenuation_color": TINT, "attenuation_distance": 0.25}, 0.96 * TINT ** 2),
    ({"attenuation_color": TINT, "attenuation_distance": 0.25}, 0.96), ({"opacity": 0.5, "kd": 0.5}, 0.74)], ids=str)
def test_glass_passes_what_fresnel_and_beer_leave(headlight, material, passed):
    assert_shows(headlight.draw(dark_room(pane(**material), glow(0.8))), 0.8 * passed)
    picture = headlight.draw(dark_room(pane(**material), output={"background": 0.5}))
    assert_shows(picture, decode_srgb(128 / 255) * passed)


def test_a_files_glass_keeps_its_colour_when_it_is_scaled(headlight):
    volume = {"thicknessFactor": 2, "thicknessTexture": {"index": 0}, "attenuationColor": TINT.tolist(),
              "attenuationDistance": 0.4}
    gltf = Gltf()
    gltf.primitive([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], TEXCOORD_0=gltf.accessor(np.zeros((3, 2))), material={
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume}})
    gltf.json.update(textures=[{"source": 0}], images=[{"uri": headlight.write("a.png", np.array([[[0, 51, 0]]]))}])
    for scale in (0.5, 3):
        mesh = {"mesh": headlight.write("a.gltf", gltf.text()), "scale": scale}
        assert_shows(headlight.draw(dark_room(mesh, glow(1))), 0.96 * TINT)


def bright_right_half():
    return {**glow(1), "translate": [3, 0, -3]}


@pytest.mark.parametrize("ior", [1, 1.5, 2.4])
def test_a_thick_pane_shifts_what_is_behind_it_by_snells_law(headlight, ior):
    tilted = {**pane(ior=ior, thickness=1), "rotate": [90, 40, 0]}
    row = headlight.draw(dark_room(tilted, bright_right_half(), size=200))[100, :, 0]
    incidence = np.radians(40)
    assert abs(np.argmax(row > 128) - 100 - 100 * np.sin(incidence - np.arcsin(np.sin(incidence) / ior))) <= 1


def test_rough_glass_blurs_alike_at_any_size(headlight):
    def width(roughness, size):
        scene = dark_room(pane(roughness=roughness), bright_right_half(), size=size, gamma="none")
        row = headlight.draw(scene)[size // 2]
        assert (np.diff(row[:, 0]) >= -1).all()
        return ((row[:, 0] > 25) & (row[:, 0] < 220)).mean()

    assert width(0, 256) == 0 < width(0.4, 256) < width(0.7, 256) / 4
    assert width(0.7, 256) == pytest.approx(width(0.7, 700), rel=0.25)


def test_on_a_transparent_background_glass_stays_see_through(headlight):
    output = {"background": "transparent"}
    clear, tinted = (headlight.draw(dark_room(pane(kd=kd, scale=0.5), gamma="none", output=output))
                     for kd in (1, TINT))
    assert centre(clear)[3] == pytest.approx(0.04 * 255, abs=1) and clear[0, 0, 3] == 0
    color, alpha = centre(tinted)[:3] / 255, centre(tinted)[3] / 255
    assert largest_difference(color * alpha + 1 - alpha, 0.96 * TINT) < 0.01  # over white


@pytest.mark.parametrize("z, expected", [(1, 0.5 * 0.4 + 0.5 * 0.48 * 0.8), (-1, 0.48 * (0.5 * 0.4 + 0.5 * 0.8))])
def test_a_translucent_surface_counts_once_on_either_side_of_glass(headlight, z, expected):
    assert_shows(headlight.draw(dark_room(pane(kd=0.5), glow(0.4, z, opacity=0.5), glow(0.8))), expected)


def test_surfaces_are_blended_before_they_are_tone_mapped(headlight):
    scene = dark_room(glow([6, 0, 0], 0, 0.5, opacity=0.25), glow([0, 3, 0.2], -1, 0.5), tone_map="neutral",
                      output={"background": "#ff2080"})
    picture = headlight.draw(scene)
    assert_shows(picture, gltf_brdf.neutral([1.5, 2.25, 0.15]))
    assert picture[0, 0].tolist() == [0xff, 0x20, 0x80]


def test_there_is_no_seam_between_tiles(headlight):
    """The tiles meet at pixel 1024, just where the blurred edge is."""
    scene = dark_room(pane(roughness=0.6, scale=60), {**glow(1, scale=60), "translate": [60, 0, -3]},
                      output={"size": [2048, 20], "antialias": 4})
    assert largest_difference(headlight.draw(scene), headlight.draw(scene, "-D", "output.antialias=2")) <= 3


def test_a_light_shines_through_thin_rough_glass_as_its_mirror_image_would_be_reflected(headlight):
    light = np.array([0.6, 0, 0.8])
    scene = dark_room(pane(kd=TINT, roughness=0.7), lights=[{"direction": light * [-1, 1, 1]}])
    lobe = gltf_brdf.microfacet(light, np.array([0, 0, 1]), 0.49, 0.49)
    assert_shows(headlight.draw(scene), 0.96 * np.pi * lobe * light[2] * TINT)


def test_under_a_classic_model_transmission_is_opacity(headlight):
    scene = dark_room(pane(kd=0), glow(0.8), lighting_model="blinn-phong")
    assert largest_difference(centre(headlight.draw(scene)), 255 * 0.8 * 0.75) <= 1
    frames = headlight.timings("render", "scene.json", "--sweep", "transmission=0,1")["frames"]
    assert ["transparent" in passes(frame) for frame in frames] == [False, True]
