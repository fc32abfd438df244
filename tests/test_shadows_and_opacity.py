"""Shadows against the geometry that casts them, and transparency against the over operator."""
import itertools

import numpy as np
import pytest

from support.program import card, centre, encode_srgb, head_on, largest_difference, passes

SIZE = 160


def box_on_floor(kind, scale, position, **top):
    """A cube from -0.5 to 0.5, of height 1, standing on the floor z = 0 and seen from above."""
    scene = head_on(card(scale=60 * scale, kd=1, ks=0),
                    {"mesh": "cube", "scale": 0.5 * scale, "translate": [0, 0, 0.5 * scale],
                     "material": {"kd": 1, "ks": 0}},
                    height=6 * scale, size=SIZE, ambient=0, **top,
                    lights=[{"type": kind, "position": scale * np.array(position), "target": [0, 0, 0], "cutoff": 85,
                             "shadow": True}])
    scene["camera"]["position"] = [0, 0, 10 * scale]
    return scene


def blocked(kind, position, margin):
    """Which pixels of the floor have the cube, grown by `margin`, between them and the light."""
    rows, columns = (np.mgrid[:SIZE, :SIZE] + 0.5) * 6 / SIZE - 3
    points = np.dstack([columns, -rows, 0 * rows])
    rays = position - points * (kind != "directional") + 1e-9
    limits = np.array([[-0.5, -0.5, 0], [0.5, 0.5, 1]]) + [[-margin], [margin]]
    entries = (limits[:, None, None] - points) / rays
    return (entries.min(0).max(2) < entries.max(0).min(2)) & (entries.max(0).min(2) > 0)


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
@pytest.mark.parametrize("kind, position", [("directional", [3, 2, 3]), ("spot", [2, -1.5, 3]), ("point", [-2, 1, 3]),
                                            ("point", [0.8, 0.1, 0.9])])
def test_a_shadow_has_no_acne_and_no_gap(headlight, kind, position, scale):
    scene = box_on_floor(kind, scale, position)
    shadowed, plain = headlight.draw(scene)[..., 0], headlight.draw(scene, "-D", "lights.0.shadow=false")[..., 0]
    floor = np.ones((SIZE, SIZE), bool)
    floor[66:94, 66:94] = False
    dark = floor & blocked(kind, position, -0.02)
    assert dark.sum() > 300 and shadowed[dark].max() == 0 and plain[dark].max() > 50
    lit = ~blocked(kind, position, 0.03)
    lit[68:92, 68:92] = True  # the cube's top
    assert largest_difference(shadowed[lit], plain[lit]) <= 1


@pytest.mark.parametrize("frequency", ["flat", "gouraud"])
def test_shadows_are_per_sample_at_every_frequency(headlight, frequency):
    scene = box_on_floor("directional", 1, [3, 2, 3])
    assert largest_difference(headlight.draw(scene), headlight.draw({**scene, "shading_frequency": frequency})) <= 1


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_curved_surface_does_not_shadow_itself_and_a_shadow_spares_the_ambient(headlight, kind):
    light = {"type": kind, "position": [4, 3, 2], "target": [0, 0, 0], "ambient": 0.3, "shadow": True}
    scene = head_on({"mesh": "sphere", "segments": 128, "material": {"ks": 0}}, size=200, lights=[light])
    assert largest_difference(headlight.draw(scene), headlight.draw(scene, "-D", "lights.0.shadow=false")) <= 2


def test_a_shadows_edge_is_filtered(headlight):
    scene = box_on_floor("directional", 1, [3, 0, 3])
    scene["camera"].update(position=[-1.5, 0, 10], target=[-1.5, 0, 0], height=0.02)
    row = headlight.draw(scene)[80, :, 0]
    assert row[0] == 180 and row[-1] == 0 and (np.diff(row) <= 0).all() and len(set(row)) > 8


def test_a_translucent_object_casts_a_part_of_its_shadow(headlight):
    scene = head_on(card(scale=3, kd=1, ks=0), {**card(scale=0.5, opacity=0.5), "translate": [2, 0, 2]}, ambient=0,
                    height=0.5, lights=[{"direction": [-1, 0, -1], "shadow": True}])
    assert largest_difference(headlight.draw(scene), 0.5 * 255 * np.sqrt(0.5)) <= 1


@pytest.mark.parametrize("sweep, redraws", [("ks=0:1:4", 1), ("camera.azimuth=0:30:4", 1), ("ambient=0:1:4", 1),
                                            ("lights.0.intensity=0.5:1:4", 1), ("lights.0.position.0=1:2:4", 4),
                                            ("objects.1.translate.0=0:1:4", 4)])
def test_a_shadow_map_is_redrawn_only_when_its_light_or_the_geometry_changes(headlight, sweep, redraws):
    scene = headlight.write("s.json", box_on_floor("spot", 1, [2, 2, 4]))
    frames = headlight.timings("render", scene, "--sweep", sweep, "-j", 1)["frames"]
    assert sum("shadow" in passes(frame) for frame in frames) == redraws


def test_opacity_does_not_depend_on_the_order_of_objects(headlight):
    cards = [card(z=2, kd=[1, 0, 0], opacity=0.5), card(z=1, kd=[0, 1, 0], opacity=0.25), card(z=0, kd=[0, 0, 1]),
             card(z=-1, kd=1, opacity=0.5)]
    for order in list(itertools.permutations(cards))[::3]:
        picture = headlight.draw(head_on(*order, lighting_model="unlit"))
        assert largest_difference(picture, 255 * np.array([0.5, 0.125, 0.375])) <= 1


def test_surfaces_that_pass_through_each_other_are_sorted_at_every_sample(headlight):
    crossed = [{**card(scale=2, kd=kd, opacity=0.5), "rotate": [90, turn, 0]}
               for kd, turn in (([1, 0, 0], 30), ([0, 0, 1], -30))]
    picture = headlight.draw(head_on(*crossed, lighting_model="unlit"))
    assert largest_difference(picture[:, :16], [127.5, 0, 63.75]) <= 1
    assert largest_difference(picture[:, 16:], [63.75, 0, 127.5]) <= 1


def test_many_layers_all_count(headlight):
    picture = headlight.draw(head_on(*(card(z=i / 10, kd=1, opacity=0.04) for i in range(40)), lighting_model="unlit"))
    assert largest_difference(picture, 255 * (1 - 0.96 ** 40)) <= 1


def test_blending_is_linear_under_srgb(headlight):
    picture = headlight.draw(head_on(card(kd=1, opacity=0.5), lighting_model="unlit", gamma="srgb"))
    assert largest_difference(picture, 255 * encode_srgb(0.5)) <= 1


def test_the_alpha_of_a_map_and_of_vertex_colours_is_opacity(headlight):
    texture = headlight.write("a.png", np.full((2, 2, 4), [255, 255, 255, 102]))
    assert largest_difference(headlight.draw(head_on(card(kd_map=texture), lighting_model="unlit")), 102) <= 1
    mesh = headlight.write("a.off", "COFF\n3 1 0\n" + "".join(f"{xy} 0 255 255 255 51\n" for xy in ("-9 -9", "9 -9",
                                                                                                    "0 9"))
                           + "3 0 1 2\n")
    assert largest_difference(headlight.draw(head_on({"mesh": mesh}, lighting_model="unlit")), 51) <= 1


@pytest.mark.parametrize("opacity", [1, 0.1])
@pytest.mark.parametrize("antialias", [2, 3, 4])
def test_a_transparent_background_leaves_no_dark_fringe(headlight, opacity, antialias):
    tilted = {**card(scale=0.6, kd="#ffc850", opacity=opacity), "rotate": [90, 0, 20]}
    picture = headlight.draw(head_on(tilted, lighting_model="unlit",
                                     output={"background": "transparent", "antialias": antialias}))
    alpha = picture[..., 3]
    assert alpha[0, 0] == 0 and abs(centre(alpha) - 255 * opacity) <= 1 and len(np.unique(alpha)) > 3
    assert largest_difference(picture[alpha > 0][:, :3], [255, 200, 80]) <= 1
    assert alpha.sum() / 255 == pytest.approx(opacity * (0.6 * 32) ** 2, rel=0.03)


def test_translucent_surfaces_at_one_depth_all_show_in_any_order(headlight):
    cards = [card(kd=[1, 0, 0], opacity=0.5), card(kd=[0, 0, 1], opacity=0.5)]
    first, second = (headlight.draw(head_on(*order, lighting_model="unlit")) for order in (cards, cards[::-1]))
    assert (first == second).all() and largest_difference(first.sum(2), 0.75 * 255) <= 1


@pytest.mark.parametrize("env", [{}, {"HEADLIGHT_TREAT_AS_GPU": "1"}])
def test_more_fragments_than_one_buffer_holds(headlight, env):
    cards = [card(z=i / 10, kd=1, opacity=0.1) for i in range(9)]
    picture = headlight.draw(head_on(*cards, size=1100, lighting_model="unlit"), env=env)
    assert largest_difference(picture, 255 * (1 - 0.9 ** 9)) <= 1


def test_a_stack_too_deep_to_sort_is_refused_and_never_wrong(headlight):
    cards = [card(z=i / 1000, kd=1, opacity=0.001) for i in range(1200)]
    result = headlight.run("render", headlight.write("s.json", head_on(*cards, size=2, lighting_model="unlit")),
                           status=(0, 2))
    if result.returncode == 2:
        assert "too many translucent surfaces" in result.stderr
    else:
        assert largest_difference(headlight.image("s.png"), 255 * (1 - 0.999 ** 1200)) <= 1


def test_each_shadow_stays_with_its_light_among_many(headlight):
    casting = [{"type": "spot", "position": [2, 4, 1], "target": [0, 0, 0], "color": [0.6, 0, 0], "shadow": True},
               {"direction": [1, -2, 0], "color": [0, 0.6, 0], "shadow": True}]
    dim = [{"type": kind, "position": [index - 3, 3, 2], "target": [0, 0, 0], "color": [0, 0, 0.1]}
           for index, kind in enumerate(["point", "spot", "directional"] * 3)]
    objects = [{"mesh": "sphere", "scale": 0.5, "segments": 16}, {"mesh": "plane", "scale": 2, "translate": [0, -1, 0]}]
    first, last = (headlight.draw({"camera": {"elevation": 50}, "objects": objects, "lights": lights}, "--size", 96)
                   for lights in (casting + dim, dim[:5] + casting[:1] + dim[5:] + casting[1:]))
    assert largest_difference(first, last) <= 1 and largest_difference(first[..., 0], first[..., 1]) > 40
