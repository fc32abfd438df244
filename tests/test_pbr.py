"""Each of glTF's material extensions, against a value from its specification."""
import numpy as np
import pytest

from support import gltf_brdf
from support.mesh_files import Gltf
from support.program import card, centre, encode_srgb, head_on, largest_difference, passes, unit

VIEW = unit([0.5, 0.2, 0.8])
LIGHT = unit([-0.3, -0.4, 0.75])
KD = [0.5, 0.25, 0.1]
TEXEL = np.array([200, 120, 170, 90])
R, G, B, A = TEXEL / 255
DECODED = ((TEXEL[:3] / 255 + 0.055) / 1.055) ** 2.4
MAP = {"index": 0}


def lit(mesh, view=VIEW, light=LIGHT, **top):
    return {"lighting_model": "pbr", "ambient": 0, "lights": [{"direction": -light, "intensity": 0.7}],
            "objects": [mesh], "camera": {"projection": "orthographic", "position": 5 * view, "height": 0.5},
            "output": {"size": 9, "antialias": 1}, **top}


def square(headlight, material, texel=TEXEL):
    gltf = Gltf()
    gltf.primitive([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [0, 1, 2, 0, 2, 3], material=material,
                   TEXCOORD_0=gltf.accessor([[0, 1], [1, 1], [1, 0], [0, 0]]))
    gltf.json.update(textures=[{"source": 0}], images=[{"uri": headlight.write("map.png", np.tile(texel, (2, 2, 1)))}])
    return {"mesh": headlight.write("square.gltf", gltf.text())}


def with_extensions(metallic=0, **extensions):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*KD, 1], "metallicFactor": metallic, "roughnessFactor": 0.5},
            "extensions": {"KHR_materials_" + name: values for name, values in extensions.items()}}


def assert_shows(picture, light, within=1):
    assert largest_difference(centre(picture)[:3], 255 * encode_srgb(light)) <= within


@pytest.mark.parametrize("frequency", ["phong", "gouraud"])
@pytest.mark.parametrize("keys", [
    {}, {"metallic": 1, "roughness": 0.9}, {"ior": 2.4}, {"specular": 0.3}, {"specular_color": [4, 1, 0]},
    {"clearcoat": 0.8, "clearcoat_roughness": 0.4}, {"sheen_color": [0.2, 0.9, 0.5], "sheen_roughness": 0.8},
    {"metallic": 1, "anisotropy": 0.8}, {"metallic": 1, "anisotropy": 0.8, "anisotropy_rotation": 0.9},
    {"transmission": 0.6}], ids=str)
def test_a_scenes_keys(headlight, keys, frequency):
    picture = headlight.draw(lit(card(kd=KD, **keys), shading_frequency=frequency))
    assert_shows(picture, 0.7 * gltf_brdf.reflected(LIGHT, VIEW, kd=KD, **keys))


@pytest.mark.parametrize("material, keys", [
    (with_extensions(ior={"ior": 2}), {"ior": 2}),
    (with_extensions(specular={"specularTexture": MAP, "specularColorFactor": [9, 8, 7], "specularColorTexture": MAP}),
     {"specular": A, "specular_color": DECODED * [9, 8, 7]}),
    (with_extensions(clearcoat={"clearcoatFactor": 0.9, "clearcoatTexture": MAP, "clearcoatRoughnessFactor": 0.8,
                                "clearcoatRoughnessTexture": MAP}),
     {"clearcoat": 0.9 * R, "clearcoat_roughness": 0.8 * G}),
    (with_extensions(sheen={"sheenColorFactor": [1, 1, 1], "sheenColorTexture": MAP, "sheenRoughnessFactor": 1,
                            "sheenRoughnessTexture": MAP}), {"sheen_color": DECODED, "sheen_roughness": A}),
    (with_extensions(1, anisotropy={"anisotropyStrength": 1, "anisotropyRotation": 0.7, "anisotropyTexture": MAP}),
     {"metallic": 1, "anisotropy": B, "anisotropy_rotation": 0.7 + np.arctan2(2 * G - 1, 2 * R - 1)}),
    (with_extensions(transmission={"transmissionFactor": 0.9, "transmissionTexture": MAP}), {"transmission": 0.9 * R}),
    (with_extensions(pbrSpecularGlossiness={"diffuseFactor": [*KD, 1], "specularFactor": [0.9, 0.8, 0.2],
                                            "glossinessFactor": 0.9, "specularGlossinessTexture": MAP}),
     {"ior": 0, "specular_color": DECODED * [0.9, 0.8, 0.2], "roughness": 1 - 0.9 * A})],
    ids=["ior", "specular", "clearcoat", "sheen", "anisotropy", "transmission", "glossiness"])
def test_a_files_extensions_with_their_maps(headlight, material, keys):
    picture = headlight.draw(lit(square(headlight, material)), "--strict")
    assert_shows(picture, 0.7 * gltf_brdf.reflected(LIGHT, VIEW, kd=KD, **keys))


def test_a_coat_has_normals_of_its_own(headlight):
    """Only the coat is seen, and only if it faces halfway between the light and the eye."""
    material = with_extensions(specular={"specularFactor": 0}, clearcoat={"clearcoatFactor": 1,
                                                                          "clearcoatRoughnessFactor": 0.3})
    material["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0, 0, 1]
    texel = np.round(127.5 + 127.5 * unit(LIGHT + VIEW))
    plain = 0.7 * gltf_brdf.reflected(LIGHT, VIEW, kd=0, specular=0, clearcoat=1, clearcoat_roughness=0.3)
    assert_shows(headlight.draw(lit(square(headlight, {**material, "normalTexture": MAP}, texel))), plain)
    material["extensions"]["KHR_materials_clearcoat"]["clearcoatNormalTexture"] = MAP
    cosine = VIEW @ unit(LIGHT + VIEW)
    mirrored = [np.array([sign * np.sqrt(1 - cosine ** 2), 0, cosine]) for sign in (1, -1)]
    peak = 0.7 * gltf_brdf.reflected(*mirrored, kd=0, specular=0, clearcoat=1, clearcoat_roughness=0.3)
    assert_shows(headlight.draw(lit(square(headlight, material, texel))), peak, within=2)


def furnace(headlight, mesh, level=0.5, **top):
    headlight.write("even.png", np.full((4, 8, 3), 255))
    return head_on(mesh, size=48, height=1.3, lighting_model="pbr", gamma="none", ambient=0, lights=[],
                   environment="even.png", environment_intensity=level, output={"background": "environment"}, **top)


def airy_reflectance(thickness, film=1.8, base=1.5):
    """Head on, summed over the spectrum with the eye's response as Wyman, Sloan and Shirley 2013 fit it."""
    nm = np.arange(380.0, 781)

    def lobe(middle, before, after):
        return np.exp(-0.5 * ((nm - middle) / np.where(nm < middle, before, after)) ** 2)

    xyz = np.array([1.056 * lobe(599.8, 37.9, 31) + 0.362 * lobe(442, 16, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
                    0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
                    1.217 * lobe(437, 11.8, 36) + 0.681 * lobe(459, 26, 13.8)])
    rgb = np.array([[3.2405, -1.5371, -0.4985], [-0.9693, 1.876, 0.0416], [0.0556, -0.204, 1.0572]]) @ xyz
    top, bottom = (1 - film) / (1 + film), (film - base) / (film + base)
    delay = np.exp(4j * np.pi * film * thickness / nm)
    return rgb @ abs((top + bottom * delay) / (1 + top * bottom * delay)) ** 2 / rgb.sum(1)


@pytest.mark.parametrize("thickness", [120, 230, 400])
def test_a_thin_film_reflects_as_its_waves_interfere(headlight, thickness):
    film = card(kd=0, roughness=0, iridescence=1, iridescence_ior=1.8, iridescence_thickness=thickness)
    found = centre(headlight.draw(furnace(headlight, film, level=4))) / 255 / 4
    assert largest_difference(found, airy_reflectance(thickness)) < 0.015


def test_a_films_maps_scale_it_and_choose_between_its_thicknesses(headlight):
    material = with_extensions(iridescence={
        "iridescenceFactor": 1, "iridescenceTexture": MAP, "iridescenceIor": 1.8, "iridescenceThicknessTexture": MAP,
        "iridescenceThicknessMinimum": 500, "iridescenceThicknessMaximum": 150})
    same = card(kd=KD, iridescence=R, iridescence_ior=1.8, iridescence_thickness=500 - 350 * G)
    pictures = [headlight.draw(lit(mesh)) for mesh in (square(headlight, material), same, card(kd=KD))]
    assert largest_difference(pictures[0], pictures[1]) <= 1 < largest_difference(pictures[0], pictures[2])


def test_an_occlusion_map_dims_the_environment_and_not_the_lights(headlight):
    mesh = square(headlight, {"occlusionTexture": {**MAP, "strength": 0.6}})
    assert largest_difference(centre(headlight.draw(furnace(headlight, mesh))), 127.5 * (0.4 + 0.6 * R)) <= 1
    assert_shows(headlight.draw(lit(mesh)), 0.7 * gltf_brdf.reflected(LIGHT, VIEW, kd=1, metallic=1, roughness=1))


@pytest.mark.parametrize("keys, least", [
    ({"metallic": 1}, 0.99), ({}, 0.99), ({"metallic": 0.5, "ior": 3}, 0.99), ({"specular_color": [20, 3, 0]}, 0),
    ({"clearcoat": 1, "clearcoat_roughness": 0.3}, 0.99), ({"sheen_color": 1, "sheen_roughness": 0.5}, 0.99),
    ({"transmission": 1, "thickness": 1}, 0.99), ({"metallic": 1, "anisotropy": 1}, 0.99), ({"iridescence": 1}, 0),
    ({"iridescence": 1, "metallic": 1, "iridescence_ior": 2}, 0)], ids=str)
def test_in_a_white_furnace_nothing_gains_energy(headlight, keys, least):
    scene = furnace(headlight, {"mesh": "sphere", "material": {"kd": 1, **keys}}, level=0.8)
    scene["camera"]["height"] = 2
    sheet = headlight.draw(scene, "--sweep", "roughness=0:1:6", "-D", "grid.labels=false", "-D", "grid.gap=0",
                           command="grid")
    assert least * 204 <= sheet.min() and sheet.max() <= 205


@pytest.mark.parametrize("roughness", [0.2, 0.6, 1])
def test_a_lobe_reflects_its_integral_of_an_even_sky(headlight, roughness):
    lights, area = gltf_brdf.hemisphere(600)
    lobe = gltf_brdf.microfacet(lights, VIEW, *[roughness ** 2] * 2) * lights[..., 2] * area
    once = (lobe * gltf_brdf.schlick(0.5, unit(lights + VIEW) @ VIEW)).sum()
    for material, expected in [({"metallic": 1, "kd": 0.5}, once / (1 - (1 - lobe.sum()) * (0.5 + 0.5 / 21))),
                               ({"kd": 0, "specular": 0, "sheen_color": 1, "sheen_roughness": roughness},
                                gltf_brdf.sheen_albedo(VIEW, roughness))]:
        scene = {**furnace(headlight, card(roughness=roughness, **material), level=1), "camera": lit(None)["camera"]}
        assert largest_difference(centre(headlight.draw(scene)), 255 * expected) <= 1.5


@pytest.mark.parametrize("light", [[0.02, 0.3, 0.05], [0.5, 0.2, 0.1], [1, 0.9, 0.3], [9, 2, 0.5]], ids=str)
def test_exposure_and_the_neutral_tone_map(headlight, light):
    scene = head_on(card(kd=0, ks=0, ke=light, scale=0.5), gamma="srgb", tone_map="neutral", exposure=1.5,
                    output={"background": "#fa8010"})
    picture = headlight.draw(scene)
    assert_shows(picture, gltf_brdf.neutral(1.5 * np.array(light)))
    assert picture[0, 0].tolist() == [0xfa, 0x80, 0x10]


def test_an_unlit_material_is_not_tone_mapped(headlight):
    assert_shows(headlight.draw(lit(square(headlight, with_extensions(unlit={})), tone_map="neutral")), KD)


def test_the_environment_turns_like_the_camera(headlight):
    scene = {"objects": [{"mesh": "sphere", "segments": 64, "material": {"metallic": 1, "roughness": 0.3}}],
             "lighting_model": "pbr", "environment": "studio", "lights": [],
             "output": {"size": 48, "background": "environment"}}
    both = headlight.draw(scene, "-D", "camera.azimuth=45", "-D", "environment_rotation=45")
    assert largest_difference(both, headlight.draw(scene)) <= 2
    assert largest_difference(both, headlight.draw(scene, "-D", "camera.azimuth=45")) > 50
    assert np.ptp(both, axis=2).max() == 0  # the studio has no colour


def everything():
    return {**with_extensions(
        0.5, ior={"ior": 1.7}, specular={"specularTexture": MAP, "specularColorTexture": MAP},
        clearcoat={"clearcoatFactor": 1, "clearcoatTexture": MAP, "clearcoatNormalTexture": MAP},
        sheen={"sheenColorFactor": [1, 0, 1], "sheenRoughnessFactor": 0.5, "sheenRoughnessTexture": MAP},
        iridescence={"iridescenceFactor": 1, "iridescenceThicknessTexture": MAP},
        anisotropy={"anisotropyStrength": 1, "anisotropyTexture": MAP}), "normalTexture": MAP, "occlusionTexture": MAP}


@pytest.mark.parametrize("material", [None, everything()], ids=["plain", "every map"])
def test_a_clearcoat_by_roughness_grid_rasterises_once(headlight, material):
    mesh = square(headlight, material, [150, 120, 240, 200]) if material else {"mesh": "knot"}
    scene = headlight.write("a.json", {"objects": [mesh], "lighting_model": "pbr", "environment": "studio"})
    frames = headlight.timings("grid", scene, "--size", 32, "--sweep", "clearcoat=0:1:3", "--sweep", "roughness=0:1:3",
                               "--cells", "{index}.png")["frames"]
    assert [name for frame in frames for name in passes(frame) if name in ("geometry", "shade")] == ["geometry"]
    alone = headlight.draw(scene, "--size", 32, "-D", "clearcoat=1", "-D", "roughness=0.5")
    assert largest_difference(alone, headlight.image("0007.png")) <= 1 < largest_difference(
        alone, headlight.image("0001.png"))


def test_a_material_with_every_map_in_a_place_of_its_own_fits_the_device(headlight):
    material = everything()
    material["extensions"].update(with_extensions(
        transmission={"transmissionFactor": 0.5, "transmissionTexture": MAP},
        volume={"thicknessFactor": 1, "thicknessTexture": MAP, "attenuationDistance": 1})["extensions"])
    lights = [{"direction": [x, 0, -1], "shadow": True, "intensity": 0.2} for x in range(4)]
    shared = headlight.draw(lit(square(headlight, material), lights=lights, environment="studio"))
    for number, (values, key) in enumerate((values, key) for values in [material, *material["extensions"].values()]
                                           for key in values if key.endswith("Texture")):
        values[key] = {**MAP, "extensions": {"KHR_texture_transform": {"offset": [number, 0]}}}
    apart = headlight.draw(lit(square(headlight, material), lights=lights, environment="studio"))
    assert largest_difference(shared, apart) <= 1 and shared.min() > 0


def test_the_preview_gives_pbr_the_studio_unless_you_choose_otherwise(headlight):
    def resolved(*options):
        headlight.write("printed.json", headlight.run("check", "sphere", "--print", *options).stdout)
        scene = headlight.json("printed.json")
        return scene.get("environment"), scene["tone_map"], scene["ambient"]

    assert resolved() == resolved("--sweep", "lighting_model=pbr,phong") == (None, "none", 0.24)
    assert resolved("-D", "lighting_model=pbr") == ("studio", "neutral", 0)
    assert resolved("-D", "lighting_model=pbr", "-D", "ambient=0.5") == ("studio", "neutral", 0.5)
    assert resolved("-D", "lighting_model=pbr", "-D", "under_pbr=null") == (None, "none", 0.24)
