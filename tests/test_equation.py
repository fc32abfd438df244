"""The lighting equation against two independent sources: the CPU, and the driver's fixed-function pipeline."""
import numpy as np
import pytest

from support import mesh_files, ray_caster, rigs
from support.fixed_function import FixedFunction
from support.program import card, centre, head_on, largest_difference


def random_case(headlight, seed, light_count, **overrides):
    random = np.random.default_rng(seed)
    mesh = rigs.blob(random, opened=seed % 3 != 0)
    headlight.write("blob.obj", mesh_files.obj(mesh.positions, mesh.faces, mesh.normals))
    return {**rigs.rig(random, light_count), **overrides}, mesh


def error_against_cpu(picture, scene, mesh):
    expected, settled = ray_caster.render(scene, mesh)
    assert (settled & (expected[..., 3] > 0)).sum() > 500
    return largest_difference(picture[settled], expected[settled])


@pytest.mark.parametrize("frequency", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("model", ["unlit", "lambert", "phong", "blinn-phong"])
def test_every_model_at_every_frequency_matches_the_cpu(headlight, model, frequency):
    for lights in range(1, 9):
        seed = lights + 10 * len(model) + 200 * len(frequency)
        scene, mesh = random_case(headlight, seed, lights, lighting_model=model, shading_frequency=frequency)
        assert error_against_cpu(headlight.draw(scene), scene, mesh) <= 2, f"seed {seed}"


@pytest.mark.parametrize("frequency", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("drawn, expected", [("phong", "blinn-phong"), ("blinn-phong", "phong")])
def test_the_cpu_check_fails_when_the_models_are_swapped(headlight, drawn, expected, frequency):
    scene, mesh = random_case(headlight, 6, 4, lighting_model=expected, shading_frequency=frequency)
    scene["objects"][0]["material"]["shininess"] = 10
    assert error_against_cpu(headlight.draw({**scene, "lighting_model": drawn}), scene, mesh) > 10


@pytest.mark.parametrize("frequency", ["gouraud", "phong"])
def test_sixty_four_lights(headlight, frequency):
    scene, mesh = random_case(headlight, 3, 64, lighting_model="blinn-phong", shading_frequency=frequency)
    assert error_against_cpu(headlight.draw(scene), scene, mesh) <= 2


@pytest.fixture(scope="module")
def fixed_function():
    return FixedFunction(96, 80)


@pytest.mark.parametrize("first_seed", range(1000, 1100, 10))
def test_gouraud_blinn_phong_is_the_drivers_fixed_function_lighting(headlight, fixed_function, first_seed):
    for seed in range(first_seed, first_seed + 10):
        scene, mesh = random_case(headlight, seed, 1 + seed % 8, lighting_model="blinn-phong",
                                  shading_frequency="gouraud")
        for side in ("material", "back_material"):  # Mesa takes 0^0 as 0, against the specification; the CPU checks 0
            scene["objects"][0][side]["shininess"] = max(scene["objects"][0][side]["shininess"], 0.5)
        compared = ray_caster.render(scene, mesh)[1]
        expected = fixed_function.render(scene, mesh)
        assert (compared & (expected[..., 3] > 0)).sum() > 400
        assert largest_difference(headlight.draw(scene)[compared], expected[compared]) <= 1, f"seed {seed}"


@pytest.mark.parametrize("frequency", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("term, value", [("ambient", 0.5 * 0.2 + 0.5 * 0.1), ("diffuse", 0.4), ("specular", 0.2),
                                         ("emission", 0.05), ("all", 0.8)])
def test_each_term_alone(headlight, term, value, frequency):
    scene = head_on(card(ka=0.5, kd=0.4, ks=0.2, ke=0.05), ambient=0.2, lights=[{"ambient": 0.1}], term=term,
                    shading_frequency=frequency)
    assert largest_difference(centre(headlight.draw(scene)), 255 * value) <= 1


def test_defaults_are_one_white_light_from_the_camera(headlight):
    picture = headlight.draw({"objects": [card(ks=0.1)], "local_viewer": False})
    assert picture.shape == (600, 800, 3)
    assert largest_difference(centre(picture), 255 * (0.6 * 0.15 + 0.6 + 0.1)) <= 1
    assert (picture[0, 0] == 0).all()


def test_a_disabled_light_is_dark_and_a_target_aims_one(headlight):
    lights = [{"enabled": False}, {"position": [0, 3, 4], "target": [0, 0, 0]}]
    assert largest_difference(centre(headlight.draw(head_on(card(kd=1, ks=0), ambient=0, lights=lights))), 204) <= 1


def test_flat_shading_lights_a_polygon_once_at_the_mean_of_its_corners(headlight):
    corners = [[-1, -1, 0], [1, -1, 0], [1, 0, 0], [0.5, 1, 0], [-1, 1, 0]]
    mesh = headlight.write("five.obj", mesh_files.obj(corners, [range(5)]))
    picture = headlight.draw(head_on({"mesh": mesh, "material": {"kd": 1, "ks": 0}}, ambient=0,
                                     shading_frequency="flat", lights=[{"type": "point", "position": [1, 1, 1]}]))
    lit = picture[picture.any(axis=2)]
    assert largest_difference(lit, 255 / np.linalg.norm([1, 1, 1] - np.mean(corners, 0))) <= 1
