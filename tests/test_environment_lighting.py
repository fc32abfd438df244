"""Light from an uneven sky, against a sum over every one of its texels."""
import numpy as np
import pytest

from support.program import card, centre, head_on, largest_difference, unit

ROWS = 128
POLAR, AROUND = np.meshgrid(np.pi * (np.arange(ROWS) + 0.5) / ROWS, np.pi * ((np.arange(2 * ROWS) + 0.5) / ROWS - 1),
                            indexing="ij")
DIRECTIONS = np.stack([np.sin(POLAR) * np.sin(AROUND), np.cos(POLAR), -np.sin(POLAR) * np.cos(AROUND)], -1)
# Red is a sun of 25 degrees' radius, green is the upper half, and blue is the half towards +X.
SUN = unit(np.array([0.3, 0.4, 0.85]))
SKY = 255 * np.stack([DIRECTIONS @ SUN > np.cos(np.radians(25)), DIRECTIONS[..., 1] > 0, DIRECTIONS[..., 0] > 0], -1)
LOOKS = [SUN, unit(np.array([-0.3, 0.2, 0.9])), unit(np.array([0.2, -0.3, 0.9])), unit(np.array([0.8, 0.3, -0.4]))]


def weighted_sky(weights):
    weights = weights * np.sin(POLAR)  # a texel's solid angle
    return (SKY * weights[..., None]).sum((0, 1)) / weights.sum()


def ggx_weights(look, roughness):
    """The split sum's first factor (Karis 2013), where the normal and the eye both lie along `look`."""
    cosine = DIRECTIONS @ look
    alpha2 = roughness ** 4
    return np.maximum(cosine, 0) / ((1 + cosine) / 2 * (alpha2 - 1) + 1) ** 2


def drawn(headlight, call):
    source = f"Terms shade(Surface s, Light l) {{ return Terms({call}, vec3(0), vec3(0)); }}"
    scene = head_on(card(), size=8, lights=[], gamma="none", environment=headlight.write("sky.png", SKY),
                    lighting_model=headlight.write("probe.glsl", source))
    return centre(headlight.draw(scene))


def glsl(vector):
    return "vec3({}, {}, {})".format(*vector)


@pytest.mark.parametrize("look", LOOKS)
def test_a_matte_surface_gathers_the_sky_by_the_cosine(headlight, look):
    expected = weighted_sky(np.maximum(DIRECTIONS @ look, 0))
    assert largest_difference(drawn(headlight, f"diffuse_environment({glsl(look)})"), expected) <= 1.5


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("roughness", [0.1, 0.2, 0.35, 0.5, 0.75, 1])
def test_a_rough_surface_gathers_the_sky_by_the_ggx_lobe(headlight, look, roughness):
    found = drawn(headlight, f"blurred_environment({glsl(look)}, {roughness})")
    errors = [largest_difference(found, weighted_sky(ggx_weights(look, roughness * factor))) for factor in (1, 0.5, 2)]
    assert errors[0] <= 4
    # A lobe for half or twice the roughness fails this.
    assert look is not SUN or roughness < 0.2 or errors[0] < min(errors[1:])


def test_a_white_dielectric_gives_back_all_that_an_even_sky_sends(headlight):
    scene = head_on(card(kd=1, roughness=0.8), lighting_model="pbr", lights=[], gamma="none", ambient=0,
                    environment=headlight.write("grey.png", np.full((16, 16, 3), 200)))
    assert largest_difference(centre(headlight.draw(scene)), 200) <= 1


def test_a_smooth_metal_mirrors_the_sky_in_its_own_colour(headlight):
    tilted = {**card(kd=[1, 0.7, 0.2], metallic=1, roughness=0.1), "rotate": [78, 9, 0]}
    scene = head_on(tilted, lighting_model="pbr", lights=[], gamma="none", ambient=0)
    even, uneven = (centre(headlight.draw(scene, "-D", "environment=" + headlight.write("sky.png", sky)))
                    for sky in (np.full_like(SKY, 200), SKY * 200 // 255))
    assert largest_difference(even, 200 * np.array([1, 0.7, 0.2])) <= 12
    down, across = np.radians([12, 9])
    normal = np.array([np.cos(down) * np.sin(across), np.sin(down), np.cos(down) * np.cos(across)])
    mirrored = 2 * normal[2] * normal - [0, 0, 1]
    assert largest_difference(uneven, even * weighted_sky(ggx_weights(mirrored, 0.1)) / 255) <= 6
