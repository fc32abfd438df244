"""What a mesh file may open."""
import os
import subprocess

import numpy as np
import pytest

from support.mesh_files import Gltf
from support.program import card, centre, head_on

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
RED = [255, 0, 0]
OBJ = "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n"


def write_mesh(headlight, extension, texture):
    """up/load/a.EXTENSION: a white square with this texture."""
    name = f"up/load/a.{extension}"
    if extension == "gltf":
        gltf = Gltf()
        gltf.primitive(SQUARE, [0, 1, 2, 0, 2, 3], TEXCOORD_0=gltf.accessor(np.zeros((4, 2))),
                       material={"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
        gltf.json.update(textures=[{"source": 0}], images=[{"uri": texture}])
        return headlight.write(name, gltf.text())
    if extension == "ply":
        return headlight.write(name, f"ply\nformat ascii 1.0\ncomment TextureFile {texture}\nelement vertex 4\n"
                               + "".join(f"property float {each}\n" for each in "xyzuv")
                               + "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                               + "".join(f"{x} {y} 0 0 0\n" for x, y, _ in SQUARE) + "4 0 1 2 3\n")
    headlight.write("up/load/a.obj", OBJ)
    headlight.write("up/load/a.mtl", f"newmtl m\nKd 1 1 1\nmap_Kd {texture}\n")
    if extension != "obj":
        subprocess.run(["assimp", "export", "up/load/a.obj", name, "-f" + {"fbx": "fbxa", "dae": "collada"}[extension]],
                       cwd=headlight.folder, check=True, capture_output=True)
    return name


def shows_red(headlight, mesh, *options):
    """Also returns the warnings."""
    result = headlight.run("render", headlight.write("s.json", head_on({"mesh": mesh}, lighting_model="unlit")), "-q",
                           "-o", "out.png", *options)
    return centre(headlight.image("out.png")).tolist() == RED, result.stderr


@pytest.mark.parametrize("extension", ["obj", "ply", "gltf", "dae", "fbx"])
@pytest.mark.parametrize("route", ["{top}/secret/s.png", "../../secret/s.png", "link.png", "folder/s.png",
                                   "../textures/s.png", "FOLDER/S.PNG"])
def test_a_texture_outside_the_meshs_folder_needs_allow(headlight, extension, route):
    headlight.write("secret/s.png", np.full((1, 1, 3), RED))
    mesh = write_mesh(headlight, extension, route.format(top=headlight.folder))
    for link, target in (("load/link.png", "secret/s.png"), ("load/folder", "secret"), ("textures", "secret")):
        (headlight.folder / "up" / link).symlink_to(headlight.folder / target)
    red, warnings = shows_red(headlight, mesh)
    assert not red and warnings.count("warning") == 1 and "--allow" in warnings
    assert shows_red(headlight, mesh, "--allow", "up", "--allow", "secret") == (True, "")


@pytest.mark.parametrize("place, allowed", [("load", True), ("load/deep/er", True), ("textures", True),
                                            ("Materials/wood", True), (".", False), ("load2", False),
                                            ("textures2", False), ("../textures", False)])
def test_a_mesh_reaches_its_own_folder_and_two_beside_it(headlight, place, allowed):
    headlight.write(f"up/{place}/s.png", np.full((1, 1, 3), RED))
    assert shows_red(headlight, write_mesh(headlight, "obj", f"../{place}/s.png"))[0] == allowed


def test_the_warning_does_not_tell_whether_a_file_out_of_reach_exists(headlight):
    mesh = write_mesh(headlight, "obj", "../s.png")
    before = shows_red(headlight, mesh)
    headlight.write("up/s.png", np.full((1, 1, 3), RED))
    assert shows_red(headlight, mesh) == before


def test_a_linked_mesh_reaches_from_where_it_really_is(headlight):
    headlight.write("up/load/s.png", np.full((1, 1, 3), RED))
    (headlight.folder / "link.obj").symlink_to(write_mesh(headlight, "obj", "s.png"))
    assert shows_red(headlight, "link.obj") == (True, "")
    (headlight.folder / "up/load/s.png").rename(headlight.folder / "s.png")
    assert not shows_red(headlight, "link.obj")[0]


def test_a_library_or_a_buffer_out_of_reach_is_not_read(headlight):
    headlight.write("secret.mtl", "newmtl m\nKd 1 0 0\n")
    red, warnings = shows_red(headlight, headlight.write("up/a.obj", OBJ.replace("a.mtl", "../secret.mtl")))
    assert not red and "--allow" in warnings
    gltf = Gltf().primitive(SQUARE, [0, 1, 2])
    headlight.write("secret.bin", gltf.data)
    for uri in ("../secret.bin", "%2e%2e/secret.bin", str(headlight.folder / "secret.bin")):
        assert "--allow" in headlight.error("render", headlight.write("up/a.gltf", gltf.text(uri)))
        headlight.run("check", "up/a.gltf", "--allow", ".")
    assert "missing" in headlight.error("check", headlight.write("up/a.gltf", gltf.text("secret.bin")))


def test_a_mesh_cannot_borrow_the_texture_that_the_scene_names(headlight):
    headlight.write("s.png", np.full((1, 1, 3), RED))
    path = str(headlight.folder / "s.png")
    scene = head_on({"mesh": write_mesh(headlight, "obj", path)}, card(z=-1, kd_map=path), lighting_model="unlit")
    assert centre(headlight.draw(scene)).tolist() == [255, 255, 255]


@pytest.mark.parametrize("texture", ["/dev/zero", "/dev/stdin", "fifo.png", "-"])
def test_a_device_or_fifo_is_never_opened(headlight, texture):
    """Opening the FIFO, which has no writer, would hang."""
    mesh = write_mesh(headlight, "obj", texture)
    os.mkfifo(headlight.folder / "up/load/fifo.png")
    assert "drawn without a texture" in shows_red(headlight, mesh, "--allow", "/dev")[1]


def test_a_device_or_fifo_is_no_input_either(headlight):
    os.mkfifo(headlight.folder / "a.obj")
    (headlight.folder / "b.stl").symlink_to("/dev/zero")
    message = headlight.error("render", "a.obj", "b.stl", "cube", "--size", 8)
    assert message.count("it is not a regular file") == 2 and "cube.png" in headlight.files()
    assert "not a regular file" in headlight.error("check", "cube", "-D", "kd_map=b.stl")
    assert "no such folder" in headlight.error("check", "cube", "--allow", "lost")


def test_allowing_a_texture_makes_resume_draw_again(headlight):
    headlight.write("s.png", np.full((1, 1, 3), RED))
    mesh = write_mesh(headlight, "obj", "../../s.png")
    assert not shows_red(headlight, mesh, "--resume")[0] and shows_red(headlight, mesh, "--resume", "--allow", ".")[0]
