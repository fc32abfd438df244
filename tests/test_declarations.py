"""What a lighting model declares about itself, and the scene's "auto" values."""
import subprocess

import pytest

from support.program import ROOT, card, centre, head_on

FLAT_KD = "Terms shade(Surface s, Light l) { return Terms(l.everywhere ? s.kd : vec3(0), vec3(0), vec3(0)); }\n"


def model(headlight, *lines):
    return "lighting_model=" + headlight.write("mine.glsl", "".join(f"{line}\n" for line in lines))


def test_a_word_in_a_comment_declares_nothing(headlight):
    plain = model(headlight, "// not metallic, no roughness, #pragma headlight physically_based", FLAT_KD)
    assert centre(headlight.draw(head_on(card(kd=0.2)), "-D", plain)).tolist() == [51] * 3


@pytest.mark.parametrize("lines", [["/*", "#pragma headlight physically_based", "*/"],
                                   ["#pragma headlight reads kd /* and no more */"]])
def test_a_block_comment_declares_nothing(headlight, lines):
    plain = model(headlight, *lines, FLAT_KD)
    assert centre(headlight.draw(head_on(card(kd=0.2)), "-D", plain)).tolist() == [51] * 3


def test_a_physically_based_model_is_encoded_as_srgb(headlight):
    declared = model(headlight, "#pragma headlight physically_based", FLAT_KD)
    assert centre(headlight.draw(head_on(card(kd=0.2)), "-D", declared)).tolist() == [124] * 3


@pytest.mark.parametrize("kind, value", [("uint", 2 ** 32 - 1), ("int", -2 ** 31)])
def test_a_parameter_takes_the_whole_range_of_its_type(headlight, kind, value):
    lit_if_set = model(headlight, f"uniform {kind} seed;",
                       FLAT_KD.replace("l.everywhere", f"l.everywhere && uint(seed) == {value % 2 ** 32}u"))
    picture = headlight.draw(head_on(card(kd=0.2)), "-D", lit_if_set, "-D", f"parameters.seed={value}")
    assert centre(picture).tolist() == [51] * 3


def test_an_axis_is_refused_only_if_the_model_declares_that_it_does_not_read_it(headlight):
    headlight.run("check", "cube", "--sweep", "ks=0,1", "-D", model(headlight, FLAT_KD))
    assert "does not read" in headlight.error("check", "cube", "--sweep", "ks=0,1", "-D",
                                              model(headlight, "#pragma headlight reads kd", FLAT_KD))


@pytest.mark.parametrize("lines, expected", [
    (["#pragma headlight reads shinyness", FLAT_KD], "shininess"), (["#pragma headlight read kd", FLAT_KD], "reads"),
    (["# pragma headlight reads shinyness", FLAT_KD], "shininess"),
    (["#pragma headlight physically_based transmit", FLAT_KD], "transmits"),
    (["#pragma headlight reads kd", FLAT_KD.replace("s.kd", "s.ks")], "only what its")])
def test_a_wrong_declaration_is_named(headlight, lines, expected):
    assert expected in headlight.error("render", "cube", "-D", model(headlight, *lines))


@pytest.mark.parametrize("extension, up, lighting_model", [("stl", "z", "blinn-phong"), ("obj", "y", "blinn-phong"),
                                                           ("glb", "y", "pbr")])
def test_the_preview_is_its_scene_file(headlight, extension, up, lighting_model):
    mesh = f"bowl.{extension}"
    subprocess.run(["assimp", "export", ROOT / "configs/assets/bowl.obj", mesh], cwd=headlight.folder, check=True,
                   capture_output=True)
    preview = headlight.draw(mesh, "--size", 48)
    from_file = [mesh, "--size", 48, "--scene", ROOT / "configs/preview.json"]
    assert (preview == headlight.draw(*from_file)).all()
    assert (preview == headlight.draw(*from_file, "--up", up, "-D", f"lighting_model={lighting_model}")).all()


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_model_may_be_saved_with_any_line_ending_and_indentation(headlight, ending):
    lines = ["// mine", "  #pragma\theadlight  physically_based // sRGB", FLAT_KD]
    own = headlight.write("mine.glsl", ending.join(lines))
    assert centre(headlight.draw(head_on(card(kd=0.2), lighting_model=own))).tolist() == [124] * 3


@pytest.mark.parametrize("setting", [{"output.fps": 2}, {"output.path": "b.png"}, {"grid.gap": 2}])
def test_a_key_of_the_whole_file_is_refused_in_any_case_of_an_axis(headlight, setting):
    cases = [{"set": {"ks": 0}}, {"set": {"ks": 1, **setting}}]
    scene = headlight.write("s.json", head_on(card(), sweep=[{"name": "look", "cases": cases}]))
    assert "belongs to a whole file" in headlight.error("check", scene)
