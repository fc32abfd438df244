"""Each stated limit is refused by name, at once and in little memory; the largest image is drawn."""
import resource
import struct
import zlib

import pytest

from support.program import card

CUBE = {"mesh": "cube"}


def small_and_brief():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT\0\0\0\0"


@pytest.mark.parametrize("arguments, files, words", [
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
def test_the_largest_image_takes_under_three_gigabytes(headlight):
    assert headlight.peak_megabytes("render", "torus", "--size", 16384, "-D", "output.antialias=1", "-j", 2) < 3000
    assert struct.unpack(">II", headlight.files()["torus.png"][16:24]) == (16384, 16384)
