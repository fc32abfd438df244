"""Each stated limit is refused by name, at once and in little memory; the largest image is drawn."""
import resource
import struct
import zlib

import pytest

from support import package_3mf
from support.mesh_files import Gltf
from support.program import CASES, card

CUBE = {"mesh": "cube"}


def small_and_brief(megabytes=400):
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT\0\0\0\0"


def product_gltf(primitives, nodes):
    gltf = Gltf().primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    gltf.json["meshes"][0]["primitives"] *= primitives
    gltf.json.update(nodes=[{"mesh": 0}] * nodes, scenes=[{"nodes": list(range(nodes))}])
    return gltf.text()


def gltf_of_images(content, count):
    gltf = Gltf()
    for index in range(count):
        gltf.primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]], material={"emissiveTexture": {"index": index}})
    gltf.json.update(images=[{"bufferView": gltf.view(content), "mimeType": "image/png"}] * count,
                     textures=[{"source": index} for index in range(count)])
    return gltf.binary()


def gltf_reading_one_accessor_again_and_again():
    gltf = Gltf().primitive([[0, 0, 0]] * 100_000, [0, 1, 2])
    gltf.json["meshes"][0]["primitives"] *= 3001
    return gltf.binary()


def collada_fan():
    """Nine levels of nodes, each holding ten of the one below."""
    nodes = "".join(f'<node id="f{level + 1}">' + f'<instance_node url="#f{level}"/>' * 10 + "</node>"
                    for level in range(9))
    return ((CASES / "count0.dae").read_text().replace('count="0"', 'count="9"')
            .replace('<instance_geometry url="#g"/>', '<instance_node url="#f9"/>')
            .replace("<library_visual_scenes>",
                     f'<library_nodes><node id="f0"><instance_geometry url="#g"/></node>{nodes}'
                     "</library_nodes><library_visual_scenes>"))


@pytest.mark.parametrize("arguments, files, words", [
    (["render", "s.json"], {"s.json": {"objects": [{"mesh": "sphere", "segments": 5000 + i} for i in range(5)]}},
     "100,000,000 triangles"),
    (["check", "a.3mf"], {"a.3mf": package_3mf.fan(9)}, "100,000,000 triangles"),
    (["check", "a.3mf"], {"a.3mf": package_3mf.fan(7)}, "2,000,000 instances"),
    (["check", "a.gltf"], {"a.gltf": product_gltf(15000, 15000)}, "100,000,000 triangles"),
    (["check", "a.gltf"], {"a.gltf": product_gltf(1500, 1500)}, "2,000,000 instances"),
    (["check", "s.json"], {"s.json": {"objects": [{"mesh": "a.gltf"}] * 201}, "a.gltf": product_gltf(100, 100)},
     "2,000,000 instances"),
    (["check", "a.glb"], {"a.glb": gltf_reading_one_accessor_again_and_again()}, "300,000,000 vertices"),
    (["check", "a.glb"], {"a.glb": gltf_of_images(png_claiming(16384, 16384), 5)}, "2^30 texels"),
    (["check", "s.json"],
     {"s.json": {"objects": [{"mesh": "a.glb"}, card(kd_map="a.png")]}, "a.png": png_claiming(1, 1),
      "a.glb": gltf_of_images(png_claiming(16384, 16384), 4)}, "2^30 texels"),
    (["check", "a.glb"], {"a.glb": gltf_of_images(bytes(1 << 22), 1025)}, "4 GiB"),
    (["render", "cube", "--size", "16385x16384"], {}, "2^28"),
    (["render", "cube", "--size", "65536x1"], {}, "65535"),
    (["grid", "--size", 2100], {}, "2^28"),
    (["render", "cube", "--turntable", 1000001], {}, "1000000"),
    (["render", "cube", "--sweep", "ks=0:1:1e12"], {}, "1,000,000 frames"),
    (["render", "cube", "--sweep", "ks=0:1:1001", "--sweep", "kd=0:1:1000"], {}, "1,000,000 frames"),
    (["render", "sphere", "-D", "segments=10002"], {}, "100,000,000 triangles"),
    (["check", "a.stl"], {"a.stl": b"x" * 80 + struct.pack("<I", 100000001)}, "100,000,000 triangles"),
    (["render", "s.json"], {"s.json": {"objects": [CUBE], "lights": [{}] * 65}}, "64 lights"),
    (["render", "s.json"], {"s.json": {"objects": [CUBE], "lights": [{"shadow": True}] * 5}}, "4 lights with shadows"),
    (["check", "s.json"], {"s.json": {"objects": [card(kd_map="a.png")]}, "a.png": png_claiming(16385, 4)}, "16,384"),
    (["check", "s.json"], {"s.json": {"objects": [card(kd_map="a.png")]}, "a.png": png_claiming(60000, 60000)},
     "16,384"),
    (["render", "s.json"], {"s.json": "[" * 1000000}, "64 deep"),
    (["check", "a.gltf"], {"a.gltf": '{"extras":' + "[" * 1000000}, "64 deep"),
    (["render", "s.json"], {"s.json": '{"objects": ' + '[{"children": ' * 70 + "[]" + "}]" * 70 + "}"}, "64 deep"),
    (["render", "0.json"], {f"{i}.json": {"extends": f"{i + 1}.json"} for i in range(70)}, "64 deep")])
@pytest.mark.measures
def test_a_limit_is_refused_within_a_second_under_a_memory_cap(headlight, arguments, files, words):
    for name, content in files.items():
        headlight.write(name, content)
    message = headlight.error(*arguments, "-j", 2, preexec_fn=small_and_brief)
    assert words in message and "limit" in message
    assert set(headlight.files()) == set(files)


@pytest.mark.measures
def test_a_decoder_that_runs_out_of_memory_is_stopped_within_a_second(headlight):
    # The decoder fills all the memory that it is given, so a smaller cap keeps it well inside its second.
    message = headlight.error("check", headlight.write("a.dae", collada_fan()), "-j", 2,
                              preexec_fn=lambda: small_and_brief(megabytes=120))
    assert "ran out of memory" in message and "limit" in message


@pytest.mark.measures
def test_the_largest_image_takes_under_three_gigabytes(headlight):
    assert headlight.peak_megabytes("render", "torus", "--size", 16384, "-D", "output.antialias=1", "-j", 2) < 3000
    assert struct.unpack(">II", headlight.files()["torus.png"][16:24]) == (16384, 16384)


@pytest.mark.measures
def test_a_damaged_image_does_not_cost_the_size_that_it_claims(headlight):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    header = png_claiming(16000, 16000)[:33]
    headlight.write("a.png", header + chunk(b"IDAT", zlib.compress(bytes(100))) + chunk(b"IEND", b""))
    headlight.write("a.mtl", "newmtl m\nmap_Kd a.png\n")
    mesh = headlight.write("b.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n")
    assert headlight.peak_megabytes("check", mesh) < 100  # its texels would take 1,000
