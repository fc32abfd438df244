"""serve, against the same commands run alone."""
import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.mesh_files import obj
from support.program import centre

SQUARE = "mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
FLAT_MODEL = "Terms shade(Surface s, Light l) { return Terms(vec3(0), s.kd * l.diffuse, vec3(0)); }\n"


class Server:
    def __init__(self, headlight):
        self.process = subprocess.Popen(headlight.command("serve"), cwd=headlight.folder, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def ask(self, *arguments, status=0):
        answer = self.send(json.dumps(arguments).encode())
        assert answer["status"] == status, answer
        return answer

    def megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) / 256


@pytest.fixture
def server(headlight):
    server = Server(headlight)
    yield server
    assert server.process.communicate(timeout=60) == (b"", b"") and server.process.returncode in (0, -signal.SIGTERM)


def test_each_file_has_the_bytes_that_the_command_writes_alone(headlight, server):
    requests = [["render", "knot", "--layers", "depth,part,camera"], ["grid", "sphere", "-D", "segments=12"],
                ["render", "torus", "--scene", "showcase", "--turntable", "3"],
                ["render", "knot", "--scene", "drawing"],
                ["render", "knot", "-D", "lights.0.shadow=true", "-D", "opacity=0.5"],
                ["render", "cube", "-D", "lighting_model=pbr", "-D", "transmission=1"]]
    for number, request in enumerate(requests + requests[:2]):
        options = [*request, "--size", 24 + number, "--no-timings", "-o"]
        answer = server.ask(*options, f"served/{number}/{{index}}.png")
        headlight.run(*options, f"alone/{number}/{{index}}.png")
        assert answer["files"] == [f"served/{number}/{name}" for name in headlight.files(f"alone/{number}")]
    assert headlight.files("served") == headlight.files("alone")


def test_a_changed_file_is_noticed_by_its_contents(headlight, server):
    def color(*options):
        server.ask("render", "a.obj", "--size", 8, "-D", "lighting_model=unlit", *options)
        return centre(headlight.image("a.png")).tolist()

    headlight.write("a.obj", SQUARE)
    headlight.write("a.mtl", "newmtl m\nKd 1 1 0\nmap_Kd t.bmp\n")
    assert color() == [255, 255, 0]  # the texture is missing
    for name, content, expected in [("t.bmp", np.full((2, 2, 3), 100), [100, 100, 0]),
                                    ("t.bmp", np.full((2, 2, 3), 200), [200, 200, 0]),
                                    ("a.mtl", "newmtl m\nKd 0 1 1\nmap_Kd t.bmp\n", [0, 200, 200]),
                                    ("a.obj", SQUARE.replace("usemtl m", "#semtl m"), [0x85, 0xa3, 0xcc])]:
        headlight.write(name, content)
        assert color() == color() == expected
    for level in (50, 150):
        headlight.write("sky.bmp", np.full((2, 4, 3), level))
        assert color("-D", "environment=sky.bmp", "-D", "reflectivity=1") == [level] * 3


def test_the_device_and_its_shaders_are_kept(headlight, server):
    def setup():
        output = server.ask("render", "knot", "--size", 8, "--timings", "-")["output"]
        return {step["name"]: step["ms"] for step in json.loads(output)["setup"]}

    first, second = setup(), setup()
    assert first["compile"] > 0 == second["compile"] and first["context"] > 0 == second["context"]


@pytest.mark.parametrize("line, status, words", [
    (b"", 2, "request"), (b"render cube", 2, "request"), (b'{"a": 1}', 2, "list of arguments"), (b"[]", 2, "list of"),
    (b'["render", null]', 2, "list of"), (b"\xff\x00", 2, "request"), (b"[" * 99999, 2, "deep"),
    (b'["render", "gone.ply"]', 2, "gone.ply"), (b'["render", "bad.fbx"]', 2, "bad.fbx"), (b'["serve"]', 2, "already"),
    (b'["rendre"]', 2, "render"), (b'["render", "-"]', 2, "standard input"),
    (b'["render", "cube", "-o", "-"]', 2, "-o"),
    (b'["render", "cube", "-o", "bad.fbx/a.png"]', 3, "cannot write"),
    (b'["render", "cube", "--device", 99]', 3, "device"),
    (b'["render", "cube", "-D", "lighting_model=bad.glsl"]', 2, "bad.glsl")], ids=lambda value: str(value)[:40])
def test_a_bad_request_costs_only_its_own_answer(headlight, server, line, status, words):
    headlight.write("bad.fbx", b"Kaydara FBX Binary  \0" + bytes(range(256)))
    headlight.write("bad.glsl", "Terms shade(")
    server.ask("render", "cube", "--size", 8)
    answer = server.send(line)
    assert answer["status"] == status and words in " ".join(answer["messages"])
    assert server.ask("render", "cube", "--size", 8)["files"] == ["cube.png", "cube.timings.json"]


def test_every_other_command_works_between_renders(headlight, server):
    for arguments, printed in [(["info", "cube", "--json"], '"triangles":12'),
                               (["bench", "cube", "--runs", 1], "median"),
                               (["devices"], "llvmpipe"), (["compare", "cube.png", "cube.png"], "ok"),
                               (["--version"], "headlight"), (["check", "cube"], "cube.png")]:
        server.ask("render", "cube", "--size", 8)
        assert printed in server.ask(*arguments)["output"]


def test_a_signal_ends_an_idle_server(server):
    server.ask("render", "cube", "--size", 8)
    server.process.terminate()
    assert server.process.wait(20) == -signal.SIGTERM


@pytest.mark.measures
def test_memory_is_flat(headlight, server):
    random = np.random.default_rng(1)
    sizes = []
    for step in range(700):
        soup = obj(random.random((300, 3)), np.arange(300).reshape(-1, 3).tolist())
        name = headlight.write(f"{step % 100}.obj", soup)
        server.ask("render", name, "--size", int(random.integers(8, 64)), "-D", f"ks={random.random()}",
                   "-D", "lighting_model=" + random.choice(["phong", "lambert"]), "--layers", "depth", "-o", "a.npy")
        sizes.append(server.megabytes())
    assert sizes[-1] - sizes[200] < 3


@pytest.fixture
def no_shader_cache(monkeypatch):
    """A shader that comes from the driver's cache takes far less memory than one that is compiled."""
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")


@pytest.mark.measures
def test_memory_is_flat_while_every_request_brings_a_new_shader(no_shader_cache, headlight, server):
    sizes = []
    for step in range(60):
        headlight.write("m.glsl", FLAT_MODEL + f"// {step}")
        server.ask("render", "cube", "--size", 8, "-D", "lighting_model=m.glsl")
        sizes.append(server.megabytes())
    assert max(sizes[45:]) - max(sizes[:45]) < 5  # the peaks, since free pages are given back now and then


def test_a_dropped_shader_is_compiled_again(headlight, server):
    shadowed = ["render", "knot", "--size", 32, "-D", "lights.0.shadow=true"]
    headlight.run(*shadowed, "-o", "alone.png")
    for step in range(31):
        headlight.write("m.glsl", FLAT_MODEL + f"// {step}")
        server.ask("render", "cube", "--size", 8, "-D", "lighting_model=m.glsl")
        if step % 30 == 0:
            server.ask(*shadowed, "-o", "served.png")
            assert (headlight.folder / "served.png").read_bytes() == (headlight.folder / "alone.png").read_bytes()


def test_a_name_that_now_leads_to_another_file_is_noticed(headlight, server):
    headlight.write("a.obj", SQUARE)
    headlight.write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd t.bmp\n")
    for name, level in [("textures/t.bmp", 100), ("t.bmp", 200)]:
        headlight.write(name, np.full((2, 2, 3), level))
        server.ask("render", "a.obj", "--size", 8, "-D", "lighting_model=unlit")
        assert centre(headlight.image("a.png"))[0] == level


def test_a_changed_font_is_noticed(headlight, server):
    request = ["grid", "cube", "--size", 64, "--sweep", "ks=0,1", "-D", "grid.font=f.ttf", "-D", "grid.title=Title"]
    for font in ("DejaVuSerif.ttf", "DejaVuSansMono.ttf"):
        headlight.write("f.ttf", Path("/usr/share/fonts/truetype/dejavu", font).read_bytes())
        server.ask(*request, "-o", "a.png")
        headlight.run(*request, "-o", "b.png")
        assert np.array_equal(headlight.image("a.png"), headlight.image("b.png"))
