"""A damaged or changing file costs only its own frames."""
import io
import os
import re
import shutil
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest

from support import mesh_files, package_3mf, rigs
from support.image_files import image_files
from support.program import BINARY, CASES, card, head_on

DAMAGED_FILES = int(os.environ.get("HEADLIGHT_DAMAGED_FILES", 20))  # of each kind; raise it for a long run
TEXTURED = "mtllib {}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"
SOUND_COLLADA = (CASES / "count0.dae").read_text().replace('count="0"', 'count="9"')
IMAGE_NAMES = list(image_files())


def mesh_samples(headlight):
    mesh = rigs.blob(np.random.default_rng(0), 3, 4)
    files = {name: write(mesh.positions, mesh.faces) for name, write in mesh_files.DIALECTS.items()
             if name.split(".")[0] in ("plain", "binary", "text", "little", "indexed", "soup")}
    files["a.3mf"] = package_3mf.package(package_3mf.model(
        f'<basematerials id="2"><base displaycolor="#FF8000"/></basematerials><object id="1" pid="2" pindex="0">'
        f'{package_3mf.mesh()}</object>'), method=zipfile.ZIP_STORED)
    for name in ("skinned.gltf", "sparse.gltf", "face_uv.ply"):
        files[name] = (CASES / name).read_bytes()
    files["a.fbx"] = mesh_files.binary_fbx(mesh.positions, mesh.faces)
    headlight.write("in/red.png", (CASES / "red.png").read_bytes())
    headlight.write("a.obj", files["plain.obj"])
    for name, command in {"b.fbx": "assimp export a.obj b.fbx -ffbxa",
                          "a.dae": "assimp export a.obj a.dae", "a.3ds": "assimp export a.obj a.3ds",
                          "meshopt.glb": "gltfpack -i a.obj -o meshopt.glb -cc"}.items():
        subprocess.run(command.split(), cwd=headlight.folder, check=True, capture_output=True)
        files[name] = (headlight.folder / name).read_bytes()
    return {**files,
            "draco.glb": mesh_files.draco_glb(headlight.folder / "a.obj", len(mesh.positions), len(mesh.faces))}


def damaged(name, content, random):
    if name.endswith(".3mf") and random.random() < 0.7:  # or else the checksum would stop nearly every edit
        return package_3mf.package(damaged("", zipfile.ZipFile(io.BytesIO(content)).read("3D/main part.model"), random))
    data = bytearray(content)
    for _ in range(random.integers(1, 4)):
        at, length, kind = random.integers(len(data) + 1), random.integers(1, 40), random.integers(6)
        numbers = list(re.finditer(rb"\d+", bytes(data)))
        if kind == 0:
            del data[at:]
        elif kind == 1:
            del data[at:at + length]
        elif kind == 2:
            data[at:at] = data[at:at + length]
        elif kind == 3 and numbers:
            number = numbers[random.integers(len(numbers))]
            data[number.start():number.end()] = random.choice([b"0", b"1", b"7", b"-1", b"65536", b"4294967295",
                                                               b"1e38"])
        else:
            data[at:at + 1] = bytes([random.choice([0, 255, 128, random.integers(256)])])
    return bytes(data)


def test_good_files_are_always_written_beside_damaged_ones_of_every_format(headlight):
    random = np.random.default_rng(11)
    inputs, good = [], []
    for name, content in {**mesh_samples(headlight), **image_files()}.items():
        for index in range(DAMAGED_FILES + 1):
            stem = f"{name}-{index}"
            is_good = index == DAMAGED_FILES // 2
            path = headlight.write(f"in/{stem}{Path(name).suffix}",
                                   content if is_good else damaged(name, content, random))
            if name in IMAGE_NAMES:
                headlight.write(f"in/{stem}.mtl", f"newmtl m\nmap_Kd {Path(path).name}\n")
                path = headlight.write(f"in/{stem}.obj", TEXTURED.format(stem))
            inputs.append(path)
            good += [path] * is_good
    job = ["render", "--size", 16, "--from"]
    frames = headlight.timings(*job, headlight.write("all.txt", "\n".join(inputs)), "-o", "all/{name}.png",
                               status=2)["frames"]
    headlight.run(*job, headlight.write("good.txt", "\n".join(good)), "-o", "good/{name}.png", "--strict",
                  "--no-timings")
    assert len(headlight.files("good")) == len(good)
    assert headlight.files("good").items() <= headlight.files("all").items()
    assert len(frames) == len(inputs)
    assert all(frame["status"] == "ok" or frame["input"] in frame["error"] for frame in frames)


@pytest.mark.parametrize("name", IMAGE_NAMES)
def test_a_cut_image_of_any_format_is_corrupt(headlight, name):
    whole = image_files()[name]
    # A TGA ends in an optional footer of 26 bytes, and a GIF's first frame is whole without the trailer.
    needed = len(whole) - {"tga": 26, "gif": 1}.get(name[2:], 0)
    scenes = []
    for length in [*range(1, needed, 7), needed - 1]:
        texture = headlight.write(f"{length}{name}", whole[:length])
        scenes.append(headlight.write(f"{length}.json", head_on(card(kd_map=texture))))
    scenes = list(dict.fromkeys(scenes))
    headlight.run("check", headlight.write("whole.json", head_on(card(kd_map=headlight.write(name, whole)))))
    assert f"{len(scenes)} of {len(scenes)} frames failed" in headlight.error("check", *scenes)
    assert "the image is corrupt (it ends early)" in headlight.error("check", f"{needed - 1}.json")


def test_a_cut_gif_fails_a_comparison(headlight):
    headlight.run("render", "knot", "--turntable", 2, "--size", 32, "-o", "a.gif")
    assert "corrupt" in headlight.error("compare", "a.gif", headlight.write("b.gif", headlight.files()["a.gif"][:-9]))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("command", ["render", "check"])
def test_a_crash_in_assimp_fails_one_input_by_name(headlight, command, jobs):
    sound = [headlight.write(f"{name}.dae", SOUND_COLLADA) for name in "abc"]
    result = headlight.run(command, sound[0], CASES / "count0.dae", sound[1], CASES / "no_vcount.dae", sound[2], "cube",
                           "--size", 8, "-j", jobs, "-q", status=2)
    lines = result.stderr.splitlines()
    assert "2 of 6 frames failed" in lines[0] and "count0.dae: " in lines[1] and "no_vcount.dae: " in lines[2]
    assert len(lines) == 3  # a dying helper prints nothing
    assert command == "check" or {"a.png", "b.png", "c.png", "cube.png"} <= set(headlight.files())


def test_the_helper_is_found_by_a_copy_of_the_program_alone(headlight):
    shutil.copy(BINARY, headlight.folder / "renamed")
    subprocess.run(["./renamed", "render", headlight.write("a.dae", SOUND_COLLADA), "--size", "8"], check=True,
                   cwd=headlight.folder, env={**os.environ, "PATH": ""})
    assert "a.png" in headlight.files()


def helpers_of(process):
    return {int(child) for children in Path(f"/proc/{process.pid}/task").glob("*/children")
            for child in children.read_text().split()}


def test_one_helper_serves_many_files_and_its_death_costs_at_most_one(headlight):
    inputs = [headlight.write(f"{index}.dae", SOUND_COLLADA) for index in range(300)]
    process = subprocess.Popen(headlight.command("render", *inputs, "--size", 8, "-j", 1, "-q", "--timings", "t.json"),
                               cwd=headlight.folder, stderr=subprocess.DEVNULL)
    seen = []
    for frame in (5, 50):
        while not (headlight.folder / f"{frame}.png").exists():
            assert process.poll() is None
            time.sleep(0.0005)
        seen.append(helpers_of(process))
    assert seen[0] == seen[1] and len(seen[0]) == 1
    os.killpg(seen[0].pop(), signal.SIGKILL)
    assert process.wait() in (0, 2)
    assert [frame["status"] for frame in headlight.json("t.json")["frames"]].count("ok") >= 299


def stopped_while_reading(headlight, path, *arguments):
    """A run that is stopped with `path` mapped. On a busy machine it may get past that unseen, and is started again."""
    for _ in range(50):
        process = subprocess.Popen(headlight.command(*arguments), cwd=headlight.folder, stderr=subprocess.PIPE,
                                   text=True)
        maps = Path(f"/proc/{process.pid}/maps")
        while process.poll() is None and str(path) not in maps.read_text():
            pass
        process.send_signal(signal.SIGSTOP)
        if process.returncode is None:
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            if str(path) in maps.read_text():
                return process
        process.kill()
        process.communicate()
        (headlight.folder / path.with_suffix(".png")).unlink(missing_ok=True)
    raise AssertionError(f"no run was seen reading {path}")


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_saving_over_an_input_fails_at_most_its_own_frame(headlight, jobs):
    content = b"v 0 0 0\nv 1 0 0\nv 0 1 0\n" + b"v 0.123456 0.123456 0.123456\n" * 1_000_000 + b"f 1 2 3\n"
    path = headlight.folder / headlight.write("a.obj", content)
    # With the model given, the file is not first searched for PBR materials. A cut then would only change the picture.
    process = stopped_while_reading(headlight, path, "render", "cube", "a.obj", "torus", "--size", 8, "-j", jobs,
                                    "-D", "lighting_model=phong")
    os.truncate(path, 8)
    process.send_signal(signal.SIGCONT)
    message = process.communicate()[1]
    assert process.returncode == 2 and "a.obj changed while it was being read" in message
    assert {"cube.png", "torus.png"} <= set(headlight.files()) and "a.png" not in headlight.files()


@pytest.mark.parametrize("magic", [b"P5", b"P6"])
def test_a_pnm_of_16_bits_is_refused_since_its_decoder_would_show_other_memory(headlight, magic):
    image = headlight.write("a.ppm", magic + b"\n2 2\n65535\n" + bytes(24))
    assert "16 bits" in headlight.error("check", "cube", "-D", f"kd_map={image}")
