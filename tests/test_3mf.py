"""3MF: components, production parts, colours, textures, and slicers' projects."""
import re

import numpy as np
import pytest

from support import mesh_files
from support.package_3mf import CORNERS, SIDES, fan, mesh, model, package
from support.program import centre, head_on

CUBE = f'<object id="1">{mesh()}</object>'
BLOCKER = (np.array(CORNERS) * 3 - 1).tolist()
PRUSA = {"Metadata/Slic3r_PE_model.config": """<config><object id="1">
  <volume firstid="0" lastid="11"><metadata key="volume_type" value="ModelPart"/></volume>
  <volume firstid="12" lastid="23"><metadata key="volume_type" value="SupportBlocker"/></volume></object></config>"""}
BAMBU = {"3D/Objects/o.model": model(CUBE + f'<object id="2">{mesh(BLOCKER)}</object>', ""),
         "Metadata/model_settings.config": """<config><object id="1">
  <part id="1" subtype="normal_part"/><part id="2" subtype="negative_part"/></object></config>"""}
BLOCKED = mesh(CORNERS + BLOCKER, SIDES + (np.array(SIDES) + 8).tolist())
IN_OTHER_PART = '<component p:path="/3D/Objects/o.model" objectid="{}"/>'
CUBES = {
    "plain": package(model(CUBE)),
    "zip64": package(model(CUBE), zip64=True),
    "prusa": package(model(f'<object id="1">{BLOCKED}</object>'), PRUSA),
    "bambu": package(model(f'<object id="1"><components>{IN_OTHER_PART.format(1)}{IN_OTHER_PART.format(2)}</components>'
                           '</object>'), BAMBU)}


@pytest.mark.parametrize("kind", CUBES)
def test_a_package_shows_its_part_as_an_stl_would(headlight, kind):
    stl = headlight.draw(headlight.write("a.stl", mesh_files.stl(CORNERS, SIDES)), "--size", 48)
    assert (headlight.draw(headlight.write("a.3mf", CUBES[kind]), "--size", 48, "--strict") == stl).all()


def test_transforms_of_items_and_components_compose(headlight):
    turned = ('<object id="2"><components><component objectid="1" transform="0 2 0 -1 0 0 0 0 1 0 0 3"/>'
              '</components></object>')
    name = headlight.write("a.3mf",
                           package(model(CUBE + turned, '<item objectid="2" transform="1 0 0 0 1 0 0 0 1 1 -2 0"/>')))
    expected = np.zeros((4, 4))
    expected[2:, 2] = 6  # x runs from 0 to 1 and y from -2 to 0, and the top is at z = 4
    assert np.allclose(headlight.layers(head_on({"mesh": name}, height=4, size=4))["depth"], expected)


@pytest.mark.parametrize("resources", [
    '<basematerials id="5"><base displaycolor="#FF0000"/><base displaycolor="#0040FF00"/></basematerials>',
    '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#0040FF"/></m:colorgroup>',
    '<m:texture2d id="4" path="/t.png" filter="nearest"/><m:texture2dgroup id="5" texid="4">'
    '<m:tex2coord u="0.5" v="0.8"/><m:tex2coord u="0.5" v="0.2"/></m:texture2dgroup>',
    '<m:colorgroup id="4"><m:color color="#0040FF"/><m:color color="#FF0000"/></m:colorgroup>'
    '<m:multiproperties id="5" pids="4"><m:multi pindices="1"/><m:multi pindices="0"/></m:multiproperties>'])
@pytest.mark.parametrize("gamma", ["none", "srgb"])
def test_a_red_cube_with_a_blue_top(headlight, resources, gamma):
    headlight.write("t.png", np.array([[[255, 0, 0]], [[0, 64, 255]]]))
    cube = mesh(properties=lambda index: 'pid="5" p1="1"' if index >= 10 else "")
    name = headlight.write("a.3mf", package(model(f'{resources}<object id="1" pid="5" pindex="0">{cube}</object>'),
                                            {"t.png": headlight.files()["t.png"]}))
    for turn, color in ((0, [0, 64, 255]), (90, [255, 0, 0])):
        scene = head_on({"mesh": name, "fit": True, "rotate": [turn, 0, 0]}, lighting_model="unlit", gamma=gamma)
        assert centre(headlight.draw(scene)).tolist() == color


@pytest.mark.parametrize("content, words", [
    (CUBES["plain"][:-30], "truncated"),
    (package(model(CUBE)[:-9]), "line 2"),
    (package(model(CUBE.replace('v1="4"', 'v1="8"'))), "index 8 is out of range"),
    (package(model(CUBE.replace('x="1"', 'x="1,5"'))), '"1,5"'),
    (package(model(CUBE, '<item objectid="7"/>')), "no object 7"),
    (package(model('<object id="1"><components><component objectid="1"/></components></object>')), "cycle"),
    (package(model(CUBE, '<item objectid="1" p:path="/lost.model"/>')), "lost.model"),
    (fan(40, leaf=""), "no geometry")], ids=range(8))
def test_a_bad_package_is_refused(headlight, content, words):
    message = headlight.error("check", headlight.write("a.3mf", content))
    assert "a.3mf" in message and words in message


def test_what_is_left_out_gives_a_warning(headlight):
    name = headlight.write("a.3mf", package(model(CUBE.replace("</mesh>", "<b:beamlattice/></mesh>"))))
    assert "without its beam lattices" in headlight.run("check", name).stderr


@pytest.mark.parametrize("unit, millimeters", [("inch", 25.4), ("centimeter", 10), ("micron", 0.001)])
def test_a_model_is_drawn_in_millimetres(headlight, unit, millimeters):
    text = re.sub(r"<model( unit=\"\w+\")?", f'<model unit="{unit}"', model(CUBE), count=1)
    scene = head_on({"mesh": headlight.write("a.3mf", package(text)), "scale": 1 / millimeters}, at=(0.5, 0.5), size=4)
    assert headlight.layers(scene)["depth"][1].tolist() == pytest.approx([0, 9, 9, 0])


@pytest.mark.parametrize("old, new", [
    ("<vertex ", '<!-- <vertex x="9" y="9" z="9"/><vertex x="8" y="8" z="8"/> --><vertex '), ('"', "'"),
    ('x="1"', 'x="&#49;"'), ('y="', 'y = " '), ("/>", " />\r\n\t"), ("/><triangle ", "></triangle><triangle ")])
def test_any_spelling_of_the_xml_gives_the_same_mesh(headlight, old, new):
    assert old in mesh()
    plain = headlight.draw(headlight.write("a.3mf", CUBES["plain"]), "--size", 32)
    other = package(model(f'<object id="1">{mesh().replace(old, new)}</object>'))
    assert (headlight.draw(headlight.write("a.3mf", other), "--size", 32) == plain).all()


def test_an_error_deep_in_a_large_part_has_its_line(headlight):
    vertices = '<vertex x="1" y="2" z="3"/>\n' * 100_000 + '<vertex x="1" y="two" z="3"/>'
    text = model(f'<object id="1"><mesh><vertices>{vertices}</vertices></mesh></object>')
    line = text[:text.index('"two"')].count("\n") + 1
    assert f"line {line}: y" in headlight.error("check", headlight.write("a.3mf", package(text)))
