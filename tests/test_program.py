"""Devices, help, completions, and what is installed."""
import os
import subprocess
from pathlib import Path

import pytest

from support.program import BINARY, CASES, ROOT

COMMANDS = ["render", "grid", "bench", "compare", "check", "merge", "devices", "schema", "generate"]
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}
FAKE_NVIDIA = {"LD_PRELOAD": str(BINARY.parent / "libfake_nvidia.so")}  # it prints each GPU that is opened
COMPLETIONS = [("gr", "grid"), ("render --sw", "--sweep"), ("render --device so", "software"), ("grid kn", "knot")]


def test_it_runs_with_no_environment_at_all_and_prints_no_driver_noise(headlight):
    sanitizer = [f"{name}={value}" for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")]
    result = headlight.run("render", "cube", "--size", 8, "-q", "--device", "software",
                           prefix=["env", "-i", *sanitizer])
    assert result.stderr == "" and "cube.png" in headlight.files()


def test_devices_are_listed_and_can_be_chosen(headlight):
    lines = headlight.run("devices").stdout.decode().splitlines()
    number, _, found = next(line for line in lines if "OpenGL 4" in line and "cannot" not in line).split(": ", 2)
    assert found.startswith(headlight.timings("render", "cube", "--size", 8, "--device", number)["device"]["renderer"])
    assert "no device 99" in headlight.error("render", "cube", "--device", 99, status=3)
    if any(line.endswith(", gpu") for line in lines):
        assert not headlight.timings("render", "cube", "--size", 8, "--device", "gpu")["device"]["software"]
    else:
        assert "no usable GPU" in headlight.error("render", "cube", "--device", "gpu", status=3)


@pytest.mark.parametrize("arguments", [["render", "cube", "--turntable", 50], ["bench", "cube"], ["devices"]])
def test_without_a_driver_the_error_says_what_was_tried_and_what_to_install(headlight, arguments):
    message = headlight.error(*arguments, env=NO_DRIVER, status=3)
    assert "Tried:" in message and "surfaceless" in message and "libgl1-mesa-dri" in message
    assert not headlight.files()


def test_standard_output_carries_only_the_picture(headlight):
    result = headlight.run("render", "-", "-o", "-", stdin=b'{"objects": [{"mesh": "cube"}]}')
    assert result.stdout.startswith(b"\x89PNG") and result.stdout.endswith(b"IEND\xaeB`\x82") and not headlight.files()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_ends_with_examples(headlight, command):
    text = headlight.run(command, "--help").stdout.decode()
    assert f"headlight {command}" in text.split("Examples:")[1]
    assert f"\n  {command} " in headlight.run("--help").stdout.decode()


def test_usage_errors_exit_with_two(headlight):
    assert 'did you mean "render"' in headlight.error("rendr", "cube")
    assert "Commands:" in headlight.error()
    assert "headlight render a.obj" in headlight.error("a.obj")
    assert headlight.run("--version").stdout.startswith(b"headlight 0.")


@pytest.mark.parametrize("visible, chosen", [(None, "2"), ("0", "0"), ("1", "1"), ("1,2,0", "1"), ("0,1", "0")])
def test_auto_takes_the_first_gpu_that_cuda_visible_devices_names(headlight, monkeypatch, visible, chosen):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    env = {**FAKE_NVIDIA, **({} if visible is None else {"CUDA_VISIBLE_DEVICES": visible})}
    assert set(headlight.run("render", "cube", "--size", 8, env=env).stdout.decode()) == {chosen}


@pytest.mark.parametrize("visible", ["", "-1", "7"])
def test_a_gpu_that_cuda_visible_devices_hides_is_never_opened(headlight, visible):
    env = {**FAKE_NVIDIA, "CUDA_VISIBLE_DEVICES": visible}
    result = headlight.run("render", "cube", "--device", "gpu", env=env, status=3)
    assert result.stdout == b"" and result.stderr.count("hidden by CUDA_VISIBLE_DEVICES") == 3


@pytest.mark.parametrize("words, expected", COMPLETIONS)
def test_bash_completion(headlight, words, expected):
    script = headlight.run("generate", "bash").stdout.decode()
    ask = f'COMP_WORDS=(headlight {words}); COMP_CWORD={len(words.split())}; _headlight; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash", "-c", script + ask], cwd=headlight.folder, text=True).strip() == expected


def test_what_is_installed_runs_outside_the_checkout(headlight):
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", headlight.folder], check=True, capture_output=True)
    assert {"bin/headlight", "share/man/man1/headlight.1", "share/bash-completion/completions/headlight",
            "share/zsh/vendor-completions/_headlight", "share/fish/vendor_completions.d/headlight.fish",
            "share/headlight/scene.schema.json", "share/doc/headlight/copyright"} <= set(headlight.files())
    subprocess.run(["bin/headlight", "grid", "share/headlight/examples/surfaces.json", "--size", "16"], check=True,
                   cwd=headlight.folder)
    assert headlight.image("grid.png").shape[1] > 80
    helper = subprocess.run(["bin/headlight", "check", CASES / "count0.dae"], cwd=headlight.folder, capture_output=True)
    assert helper.returncode == 2 and b"count0.dae: " in helper.stderr
    notices = (headlight.folder / "share/doc/headlight/copyright").read_text()
    for licence in (ROOT / "LICENSE", Path("/usr/share/doc/fonts-dejavu-core/copyright")):
        assert licence.read_text() in notices


def test_a_key_typed_as_an_option_is_pointed_to_its_place(headlight):
    assert "-D output.fps=VALUE" in headlight.error("render", "cube", "--fps", "1")
    assert "-D lighting_model=VALUE" in headlight.error("grid", "--lighting-model=pbr")
    assert """'["a", "b"]'""" in headlight.error("render", "cube", "-D", "output.layers=depth")


def test_two_dashes_end_the_options_wherever_they_stand(headlight):
    mesh = headlight.write("-a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert headlight.run("check", "cube", "--no-timings", "--", mesh).stdout.split() == [b"cube.png", b"-a.png"]


def test_an_option_that_does_less_than_it_seems_to_gives_a_warning(headlight):
    assert "-D ks does nothing" in headlight.run("check", "--grid", "-D", "ks=0.5").stderr


@pytest.mark.parametrize("arguments", [["cube", "--size", "4x65501"],
                                       ["--grid", "--size", "8187x4", "-D", "grid.labels=false"]])
def test_a_jpeg_that_would_be_too_large_is_refused_before_drawing(headlight, arguments):
    headlight.run("check", *arguments, "-o", "a.png")
    assert "65,500 pixels a side" in headlight.error("check", *arguments, "-o", "a.jpg")


def test_help_is_also_a_first_word(headlight):
    assert headlight.run("help", "render").stdout == headlight.run("render", "--help").stdout
    assert "start with the command" in headlight.error("headlight", "render", "cube")
