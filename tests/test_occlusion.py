"""Ambient occlusion and the ground's shadow, against a formula and against rays."""
import numpy as np
import pytest

from support import ray_caster
from support.mesh_files import obj
from support.program import largest_difference, passes, unit


def sky_only(*objects, **top):
    """Each byte is 255 times the share of the sky that its point sees."""
    return {"lighting_model": "lambert", "ambient": 1, "lights": [], "default_material": {"kd": 1},
            "objects": list(objects), **top, "output": {"size": 64, "antialias": 1, "background": "white",
                                                        **top.get("output", {})}}


def ball_on_a_floor(feature, scale=1, floor=8):
    """Seen from low down, so that the floor shows nearly up to where the ball rests on it."""
    ball = {"mesh": "sphere", "scale": scale, "translate": [0, scale, 0]}
    camera = {"projection": "orthographic", "position": scale * np.array([0, 2, 20]), "height": 0.1 * scale}
    if feature == "ground_shadow":
        return sky_only(ball, ground_shadow=1, camera=camera, output={"size": [404, 5]})
    return sky_only(ball, {"mesh": "plane", "scale": floor * scale}, ambient_occlusion=True, camera=camera,
                    output={"size": [404, 5]})


@pytest.mark.parametrize("feature, scale, floor", [
    ("ground_shadow", 1, 0), ("ground_shadow", 1e-6, 0), ("ambient_occlusion", 1, 5), ("ambient_occlusion", 1e6, 1000)])
def test_under_a_ball_the_hidden_share_follows_the_formula(headlight, feature, scale, floor):
    x = (np.arange(404) - 201.5) * 0.02
    hidden = 1 - headlight.draw(ball_on_a_floor(feature, scale, floor))[2, :, 0] / 255
    assert largest_difference(hidden[abs(x) > 0.2], ((1 + x * x) ** -1.5)[abs(x) > 0.2]) < 0.025


def pocketed_box():
    ring = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
    positions = np.array([[size * x, y, size * z] for size, y in [(1, -0.6), (1, 0.6), (0.6, 0.6), (0.6, -0.2)]
                          for x, z in ring])
    quads = [[3, 2, 1, 0], [12, 13, 14, 15]] + [[level + i, level + (i + 1) % 4, level + 4 + (i + 1) % 4, level + 4 + i]
                                                for level in (0, 4, 8) for i in range(4)]
    return positions, [[quad[0], quad[i], quad[i + 1]] for quad in quads for i in (1, 2)]


def trefoil(along=48, around=8):
    t, turn = np.meshgrid(np.arange(along) * 2 * np.pi / along, np.arange(around) * 2 * np.pi / around, indexing="ij")
    path = np.stack([np.sin(t) + 2 * np.sin(2 * t), -np.sin(3 * t), np.cos(t) - 2 * np.cos(2 * t)], -1) / 3
    forward = unit(np.roll(path, -1, 0) - np.roll(path, 1, 0))
    side = unit(np.cross(forward, [0, 1, 0]))
    positions = path + 0.2 * (np.cos(turn)[..., None] * side + np.sin(turn)[..., None] * np.cross(forward, side))
    a = np.arange(along * around).reshape(along, around)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    return positions.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3).tolist()


def sky_by_rays(corners, points, normals, count=160):
    height, turn = np.sqrt((np.arange(count) + 0.5) / count), 2.39996 * np.arange(count)
    local = np.stack([np.sqrt(1 - height ** 2) * np.cos(turn), np.sqrt(1 - height ** 2) * np.sin(turn), height], -1)
    shares = []
    for point, normal in zip(points, normals):
        side = unit(np.cross(normal, [0.3, 0.5, 0.8]))
        rays = local @ np.array([side, np.cross(normal, side), normal])
        shares.append(1 - ray_caster.cast(np.tile(point + 1e-4 * normal, (count, 1)), rays, corners)[2].mean())
    return np.array(shares)


@pytest.mark.parametrize("feature", ["ambient_occlusion", "ground_shadow"])
@pytest.mark.parametrize("shape", [pocketed_box, trefoil])
def test_both_agree_with_a_ray_caster(headlight, shape, feature):
    positions, faces = shape()
    corners = positions[np.array(faces)]
    camera = {"projection": "perspective", "position": np.array([1.5, 4, 2.5]), "target": np.zeros(3),
              "up": np.array([0, 1, 0]), "fov": 30 if feature == "ambient_occlusion" else 45}
    scene = sky_only({"mesh": headlight.write("a.obj", obj(positions, faces)), "crease_angle": 0}, camera=camera,
                     output={"size": [15, 15]}, **{feature: True if feature == "ambient_occlusion" else 1})
    found = headlight.draw(scene)[..., 0].ravel() / 255
    origins, directions = ray_caster.camera_rays(scene)
    triangle, weights, hit, _ = ray_caster.cast(origins, directions, corners)
    hit = hit.ravel()
    if feature == "ambient_occlusion":
        own = corners[triangle[hit]]
        normals = unit(np.cross(own[:, 1] - own[:, 0], own[:, 2] - own[:, 0]))
        normals *= -np.sign(ray_caster.dot(normals, directions[hit]))
        expected = sky_by_rays(corners, (weights[hit].reshape(-1, 3, 1) * own).sum(1), normals)
    else:
        hit = ~hit
        points = (origins + directions * (positions[:, 1].min() - origins[:, 1:2]) / directions[:, 1:2])[hit]
        expected = sky_by_rays(corners, points, np.tile([0.0, 1, 0], (len(points), 1)))
    assert expected.min() < 0.7 and np.abs(found[hit] - expected).mean() < 0.02


def test_every_point_of_a_pockets_floor_is_near_its_form_factor(headlight):
    def corner(a, b):
        """The share of the sky in a rectangle that is 1 above the point, with a corner straight over it."""
        return sum(p / np.hypot(1, p) * np.arctan(q / np.hypot(1, p)) for p, q in ((a, b), (b, a))) / (2 * np.pi)

    scene = sky_only({"mesh": headlight.write("a.obj", obj(*pocketed_box()))}, ambient_occlusion=True,
                     camera={"projection": "orthographic", "view": "top", "height": 1.1}, output={"size": 44})
    x, z = (np.mgrid[:44, :44] - 21.5) / 40
    expected = sum(corner((0.6 + i * x) / 0.8, (0.6 + j * z) / 0.8) for i in (-1, 1) for j in (-1, 1))
    assert largest_difference(headlight.draw(scene)[..., 0] / 255, expected) < 0.03


@pytest.mark.parametrize("feature", ["ambient_occlusion", "ground_shadow"])
def test_it_stays_when_the_occluder_leaves_the_view_and_across_tiles(headlight, feature):
    scene = ball_on_a_floor(feature)
    whole = headlight.draw(scene)[2]
    beside = headlight.draw(scene, "-D", "camera.position.0=2.02", "-D", "camera.target=[2.02,0,0]",
                            "--size", "60x5")[2]
    assert largest_difference(beside, whole[273:333]) <= 1
    tiled = headlight.draw(scene, "--size", "3636x45", "-D", "output.antialias=4")[22, 4::9]
    assert largest_difference(tiled[:190], whole[:190]) <= 1 and largest_difference(tiled[214:], whole[214:]) <= 1


@pytest.mark.parametrize("options", [["render", "--turntable", 24], ["grid", "--sweep", "roughness=0:1:6"]])
def test_it_is_found_once_as_a_pass_of_its_own(headlight, options):
    frames = headlight.timings(options[0], "knot", "--scene", "showcase", "--size", 24, *options[1:])["frames"]
    assert sum("occlusion" in passes(frame) for frame in frames) == 1


def test_the_ground_is_black_on_a_transparent_background_and_in_no_layer(headlight):
    scene = {**ball_on_a_floor("ground_shadow"), "ground_shadow": 0.5}
    on_white = headlight.draw(scene)[2, :150, 0]
    layers = headlight.layers(scene, "--background", "transparent")
    assert layers["image"][2, :150, :3].max() == 0 == layers["mask"][2, :150].max()
    assert largest_difference(layers["image"][2, :150, 3], 255 - on_white) <= 1 and 200 < on_white.min() < 230


def test_the_ground_looks_the_same_beside_glass_and_fades_if_asked(headlight):
    scene = {**ball_on_a_floor("ground_shadow"), "lighting_model": "pbr", "tone_map": "neutral"}
    plain = headlight.draw(scene)[2, :150]
    assert largest_difference(headlight.draw(scene, "-D", "transmission=0.01")[2, :150], plain) <= 1
    faded = headlight.draw(scene, "-D", "ground_fade=0.3")[2]
    assert faded[0, 0] == 255 > plain[0, 0] and (faded[125:150] == plain[125:]).all()


@pytest.mark.parametrize("frequency", ["flat", "gouraud"])
def test_it_is_read_at_each_sample_at_any_frequency(headlight, frequency):
    scene = ball_on_a_floor("ambient_occlusion")
    coarse = headlight.draw(scene, "-D", f"shading_frequency={frequency}")
    assert largest_difference(coarse[2], headlight.draw(scene)[2]) <= 1


def test_the_top_of_a_wall_beside_a_step_is_open_to_the_sky(headlight):
    """Its triangle's other end is in the corner, where half of the sky is hidden."""
    steps = [{"mesh": "cube"}, {"mesh": "cube", "scale": [0.5, 1, 0.5], "translate": [-1.5, 0, 1.5]}]
    scene = sky_only(*steps, ambient_occlusion=True, output={"size": 200},
                     camera={"projection": "orthographic", "position": [0, 0, 9], "height": 2})
    assert headlight.draw(scene)[:, 190:, 0].min() > 240


def test_lights_are_not_occluded_but_the_environment_is(headlight):
    scene = {**ball_on_a_floor("ambient_occlusion"), "ambient": 0, "lights": [{"direction": [0, -1, 0]}]}
    assert headlight.draw(scene)[2, :150].min() == 255
    scene.update(lights=[], lighting_model="pbr", gamma="none",
                 environment=headlight.write("even.png", np.full((4, 8, 3), 255)))
    assert largest_difference(headlight.draw(scene)[2, 151], 255 * (1 - 2 ** -1.5)) <= 6
