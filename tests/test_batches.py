"""The same bytes however a batch is run, and what is left when it goes wrong."""
import os
import pty
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

from support.program import card, head_on

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
JOB = ["render", "knot", "torus", "--turntable", 3, "--sweep", "ks=0.1,0.5,0.9", "--size", "61x47", "--no-timings",
       "-D", "lights.0.shadow=true", "-D", 'output.layers=["depth"]']
LONG_JOB = ["render", "knot", "--turntable", 150, "--sweep", "ks=0,1", "--size", 128, "-o", "out/{index}.png"]


def test_the_same_bytes_for_any_jobs_and_any_sharding(headlight):
    for jobs in (1, 2, 7):
        headlight.run(*JOB, "-j", jobs, "-o", f"{jobs}/{{name}}{{index}}.png")
    for shard in range(1, 21):  # so that some have one frame of a relit run, and some none
        headlight.run(*JOB, "--shard", f"{shard}/20", "-o", "shards/{name}{index}.png")
    assert len(headlight.files("1")) == 36
    assert headlight.files("1") == headlight.files("2") == headlight.files("7") == headlight.files("shards")


def test_grid_shards_by_whole_sheets_and_a_gif_is_the_same_for_any_jobs(headlight):
    sweeps = ["--sweep", "kd=0.2,0.5,0.9", "--sweep", "ks=0,1", "--sweep", "shininess=2,9", "--size", 8, "--no-timings"]
    headlight.run("grid", *sweeps, "--shard", "2/3")
    assert list(headlight.files()) == ["grid_kd-0.5.png"]
    for jobs in (1, 5):
        headlight.run("render", "knot", "--turntable", 12, "--size", 40, "-j", jobs, "-o", f"{jobs}.gif")
    assert headlight.files()["1.gif"] == headlight.files()["5.gif"]


def stop_midway(headlight, how):
    # Under nohup the program would inherit, and rightly keep, an ignored SIGHUP.
    process = subprocess.Popen(["env", "--default-signal", *headlight.command(*LONG_JOB, "--timings", "first.json")],
                               cwd=headlight.folder, stderr=subprocess.DEVNULL)
    while not (headlight.folder / "out" / "0004.png").exists():
        assert process.poll() is None
        time.sleep(0.0005)
    process.send_signal(how)
    return process.wait()


@pytest.mark.parametrize("how, status", [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_run_leaves_whole_files_and_resumes_to_the_same_bytes(headlight, how, status):
    headlight.run(*LONG_JOB[:-1], "whole/{index}.png", "--no-timings")
    whole = headlight.files("whole")
    assert stop_midway(headlight, how) == status
    left = headlight.files("out")
    assert 0 < len(left) < 300 and left.items() <= whole.items()
    if how != signal.SIGKILL:
        statuses = [frame["status"] for frame in headlight.json("first.json")["frames"]]
        assert (statuses.count("ok"), statuses.count("pending")) == (len(left), 300 - len(left))
    statuses = [frame["status"] for frame in headlight.timings(*LONG_JOB, "--resume")["frames"]]
    assert statuses.count("skipped") == len(left) and headlight.files("out") == whole


@pytest.mark.parametrize("command, output", [("render", "out/{ks}.png"), ("render", "out/{ks}.jpg"),
                                             ("render", "out/a.gif"), ("grid", "out/a.png")])
def test_resume_draws_again_after_any_edit(headlight, command, output):
    files = {"a.obj": "mtllib a.mtl\n" + TRIANGLE, "a.mtl": "newmtl m\nmap_Kd t.png\n",
             "t.png": np.full((1, 1, 3), 200),
             "s.json": head_on({"mesh": "a.obj"}, card(z=-1, ke_map="e.png")), "e.png": np.full((1, 1, 3), 9)}
    edits = {"a.obj": files["a.obj"] + "f 3/1 2/1 1/1\n", "a.mtl": files["a.mtl"] + "Kd 1 0 0\n",
             "t.png": np.full((1, 1, 3), 99), "s.json": {**files["s.json"], "ambient": 0.4},
             "e.png": np.zeros((1, 1, 3))}

    def statuses():
        frames = headlight.timings(command, "s.json", "--sweep", "ks=0,1", "-o", output, "--resume")["frames"]
        return {frame["status"] for frame in frames}
    for name, content in files.items():
        headlight.write(name, content)
    assert (statuses(), statuses()) == ({"ok"}, {"skipped"})
    for name, content in edits.items():
        headlight.write(name, content)
        assert (statuses(), statuses()) == ({"ok"}, {"skipped"}), name
    name, content = next(iter(headlight.files("out").items()))
    headlight.write(f"out/{name}", content[:-40])
    assert "ok" in statuses() and headlight.files("out")[name] == content


def test_resume_draws_again_when_a_layer_is_missing(headlight):
    arguments = ["render", "cube", "--size", 8, "-D", 'output.layers=["id"]', "--resume"]
    headlight.run(*arguments)
    (headlight.folder / "cube.id.npy").unlink()
    assert headlight.timings(*arguments)["frames"][0]["status"] == "ok" and "cube.id.npy" in headlight.files()


@pytest.mark.parametrize("layer", ["depth.npy", "id.npy", "normal.png", "mask.png", "camera.json"])
@pytest.mark.parametrize("command", [["render", "-o", "out/{index}.png"], ["grid", "--cells", "out/{index}.png"]])
def test_resume_draws_again_when_a_layer_is_empty_cut_or_of_another_view(headlight, command, layer):
    job = [*command, "knot", "--turntable", 3, "--size", 16, "--resume", "--no-timings",
           "-D", 'output.layers=["depth","id","normal","mask","camera"]']
    headlight.run(*job)
    whole = headlight.files("out")
    for content in (b"", whole[f"0000.{layer}"][:-4], whole[f"0001.{layer}"]):
        headlight.write(f"out/0000.{layer}", content)
        headlight.run(*job)
        assert headlight.files("out") == whole
    assert "skipped 3 up to date" in headlight.run(*job).stderr


def test_an_input_list_and_path_templates(headlight):
    for name in ("parts/a b.obj", "parts/é/a b.OBJ", "parts/#3.obj", "parts/...obj"):
        headlight.write(name, TRIANGLE)
    listing = ('\ufeff# my parts\r\nparts/a b.obj\r\n\r\n  "./parts/é/a b.OBJ" \r\nparts/#3.obj\r\nparts/...obj\r\n'
               "parts/lost.obj\r\n")
    message = headlight.error("render", "--from", headlight.write("list.txt", listing), "--size", 8, "--root", "parts",
                              "-o", "thumbs/{path}/view.png", "--no-timings")
    assert sorted(headlight.files("thumbs")) == ["#3/view.png", "__/view.png", "a b/view.png", "é/a b/view.png"]
    assert "1 of 5 frames failed" in message and "parts/lost.obj: No such file" in message
    assert "--root" in headlight.error("render", "parts/a b.obj", "--root", "thumbs", "-o", "{path}.png")


def test_a_name_that_is_not_utf8_survives(headlight):
    name = os.fsdecode(b"caf\xe9.obj")
    headlight.run("grid", headlight.write(name, TRIANGLE), "cube", "--size", 64, "--report", "r.xml", "--report",
                  "r.html")
    assert headlight.json("grid.timings.json")["frames"][0]["input"] == "caf\ufffd.obj"


def test_two_frames_with_one_path_stop_the_run_before_anything_is_drawn(headlight):
    assert "{index}" in headlight.error("render", "cube", "--turntable", 2, "-o", "a.png")
    assert "standard output" in headlight.error("render", "cube", "torus", "-o", "-")
    assert "twice" in headlight.error("render", "cube", "-o", "a.png", "--timings", "./a.png")
    assert not headlight.files()


@pytest.mark.parametrize("arguments", [
    ["a.obj"], ["a.obj", "-o", "./a.png"], ["a.obj", "-o", "link.png"],
    ["cube", "a.obj", "-o", "{index}/../a.png", "--shard", "1/2"],
    ["cube", "-D", "kd_map=a.png", "-o", "a.png"], ["a.obj", "-o", "b.png", "--timings", "a.mtl"],
    ["s.json", "--timings", "s.json"], ["s.json", "--report", "s.json"], ["a.json"]])
def test_a_texture_or_an_input_is_never_overwritten(headlight, arguments):
    headlight.write("a.obj", "mtllib a.mtl\n" + TRIANGLE)
    headlight.write("a.mtl", "newmtl m\nmap_Kd a.png\n")
    headlight.write("a.png", np.full((2, 2, 3), 77))
    for scene in ("a.json", "s.json"):
        headlight.write(scene, {"objects": [{"mesh": "cube"}]})
    (headlight.folder / "link.png").symlink_to("a.png")
    (headlight.folder / "0000").mkdir()
    before = headlight.files()
    headlight.error("render", *arguments, "--size", 8)
    assert before.items() <= headlight.files().items()


def test_the_texture_of_a_later_input_is_safe_from_an_earlier_one(headlight):
    headlight.write("a.obj", "mtllib a.mtl\n" + TRIANGLE)
    headlight.write("a.mtl", "newmtl m\nmap_Kd cube.png\n")
    headlight.run("render", "cube", "--size", 4)
    texture = headlight.files()["cube.png"]
    assert "this run reads" in headlight.error("render", "cube", "a.obj", "--size", 8, "-o", "{name}.png")
    assert headlight.files()["cube.png"] == texture and "a.png" in headlight.files()


def test_a_default_name_replaces_only_headlights_own_image(headlight):
    headlight.write("cube.png", np.zeros((2, 2, 3)))
    assert "not made by headlight" in headlight.error("render", "cube", "--size", 8)
    headlight.run("render", "cube", "--size", 8, "-o", "cube.png")
    headlight.run("render", "cube", "--size", 9)
    assert headlight.image("cube.png").shape == (9, 9, 3)


def test_a_full_disk_stops_the_run_and_leaves_older_files_whole(headlight):
    """A limit on file size fails a write partway through, as a full disk does, and needs no privileges."""
    headlight.run(*LONG_JOB, "--shard", "1/50", "-D", "kd=0.1", "--no-timings")
    before = headlight.files()
    result = headlight.run(*LONG_JOB, "--timings", "-", status=3,
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
                           env={"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"})
    assert "cannot write out/0000.png" in result.stderr and result.stdout.count(b'"pending"') > 200
    assert headlight.files() == before
    (headlight.folder / "full.png").symlink_to("/dev/full")
    assert "No space left" in headlight.error("render", "cube", "-o", "full.png", "--no-timings", status=3)


def test_a_read_only_folder(headlight):
    headlight.run("render", "cube", "--size", 8, "-o", "locked/a.png")
    before = headlight.files()
    (headlight.folder / "locked").chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    message = headlight.error("render", "torus", "-o", "locked/a.png", status=3, prefix=as_a_user)
    assert "cannot write locked/a.png: Permission denied" in message and headlight.files() == before


def test_eight_runs_into_one_folder(headlight):
    job = ["render", "knot", "--turntable", 20, "--size", 48, "-q"]
    headlight.run(*job, "-o", "alone/{index}.png", "--no-timings")
    command = headlight.command(*job, "-o", "shared/{index}.png")
    runs = [subprocess.Popen(command, cwd=headlight.folder) for _ in range(8)]
    assert [run.wait() for run in runs] == [0] * 8
    assert len(headlight.json("shared/0000.timings.json")["frames"]) == 20
    (headlight.folder / "shared/0000.timings.json").unlink()
    assert headlight.files("shared") == headlight.files("alone")


def test_progress_is_a_bar_on_a_terminal_and_nothing_when_quiet(headlight):
    def on_a_terminal(*options):
        ours, theirs = pty.openpty()
        subprocess.run(headlight.command("render", "knot", "--turntable", 1200, "--size", 32, *options), stderr=theirs,
                       cwd=headlight.folder, check=True)
        os.write(theirs, b"end")
        return os.read(ours, 1 << 16).decode()
    assert all(word in on_a_terminal() for word in ("\r[", "/1200 frames", "/s", " left"))
    assert on_a_terminal("-q") == "end"
    result = headlight.run("render", "knot", "--turntable", 200, "--size", 32)
    assert "\r" not in result.stderr and "wrote 200 images" in result.stderr and result.stdout == b""


def test_an_input_that_cannot_be_named_or_swept_fails_only_its_own_frames(headlight):
    inputs = [headlight.write("a.obj", TRIANGLE), "/elsewhere/b.obj", headlight.write("c.gltf", "{}")]
    message = headlight.error("render", *inputs, "--sweep", "shininess=8,64", "--size", 8, "-o",
                              "out/{path}{index}.png",
                              "--no-timings")
    assert sorted(headlight.files("out")) == ["a0000.png", "a0001.png"]
    assert "/elsewhere/b.obj is not below" in message and "c.gltf: " in message


def test_a_cell_that_cannot_be_named_fails_alone(headlight):
    inputs = [headlight.write("parts/a.obj", TRIANGLE), headlight.write("other/a.obj", TRIANGLE)]
    message = headlight.error("grid", *inputs, "--size", 8, "--root", "parts", "--cells", "cells/{path}.png")
    assert list(headlight.files("cells")) == ["a.png"] and "grid.png" in headlight.files()
    assert "1 of 2 frames failed" in message and "other/a.obj is not below parts" in message


def test_frames_lit_in_one_pass_have_the_same_bytes_wherever_a_run_starts_or_ends(headlight):
    job = ["render", "knot", "--sweep", "ambient=0,0.3", "--sweep", "shininess=2:200:7", "--size", 40, "--no-timings"]
    headlight.run(*job, "-o", "whole/{index}.png")
    for shard in range(1, 6):
        headlight.run(*job, "--shard", f"{shard}/5", "-o", "parts/{index}.png")
    whole = headlight.files("whole")
    assert headlight.files("parts") == whole
    assert len({headlight.image(f"whole/{name}").tobytes() for name in whole}) == 14
    for index in (1, 3, 4, 6, 7, 13):
        (headlight.folder / f"parts/{index:04}.png").unlink()
    headlight.run(*job, "--resume", "-o", "parts/{index}.png")
    assert headlight.files("parts") == whole


def test_a_texture_that_was_handed_to_one_context_is_still_there_for_the_others(headlight):
    headlight.write("t.png", np.random.default_rng(0).integers(0, 256, (16, 16, 3)))
    headlight.write("m.mtl", "newmtl m\nmap_Kd t.png\nmap_Pr t.png\n")  # so it is uploaded as sRGB and as data
    text = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"
    names = [headlight.write(f"{index}.obj", text) for index in range(12)]
    view = ["--size", 32, "-D", "camera.fit=sphere"]
    headlight.run("render", *names, *view, "-j", 4, "-o", "once/{name}.png")
    headlight.run("render", names[0], *view, "--sweep", "camera.zoom=1,2", "-o", "kept-{index}.png")
    kept = headlight.image("kept-0000.png")
    assert len(np.unique(kept.reshape(-1, 3), axis=0)) > 50
    assert all((headlight.image(f"once/{index}.png") == kept).all() for index in range(12))


def test_bad_inputs_take_no_cells_name(headlight):
    inputs = [headlight.write("a.obj", TRIANGLE), headlight.write("sub/a.json", "{"), "lost/a.json"]
    assert "2 of 3 frames failed" in headlight.error("grid", *inputs, "--size", 8, "--cells", "cells/{name}.png")
    assert list(headlight.files("cells")) == ["a.png"] and "grid.png" in headlight.files()


def test_the_first_scenes_template_names_every_sheet(headlight):
    scene = {"objects": [{"mesh": "cube"}]}
    inputs = [headlight.write("a.json", {**scene, "output": {"path": "out/{path}.png"}}),
              headlight.write("sub/b.json", scene)]
    listed = headlight.run("check", "--grid", *inputs, "--sweep", "ks=0,1", "--sweep", "kd=0,1", "--no-timings")
    assert listed.stdout.decode().split() == ["out/a.png", "out/sub/b.png"]


@pytest.mark.parametrize("arguments", [["render", "s.json", "-o", "new/../t.png"],
                                       ["render", "s.json", "-o", "new/../link/../t.png"],
                                       ["check", "s.json", "--timings", "a/b/../../s.json"],
                                       ["compare", "t.png", "t.png", "--report", "new/../t.png"],
                                       ["merge", "s.json", "-o", "new/../s.json"]])
def test_an_input_is_safe_from_a_path_through_a_folder_that_does_not_exist_yet(headlight, arguments):
    headlight.write("s.json", head_on(card(kd_map=headlight.write("t.png", np.zeros((2, 2, 3))))))
    (headlight.folder / "real").mkdir()
    (headlight.folder / "link").symlink_to("real")
    before = headlight.files()
    assert "so it is not overwritten" in headlight.error(*arguments)
    assert headlight.files() == before


def test_a_file_on_standard_input_is_never_overwritten(headlight):
    headlight.write("s.json", head_on(card()))
    before = headlight.files()
    message = headlight.error("render", "-", "--timings", "s.json", prefix=["sh", "-c", '"$@" < s.json', "sh"])
    assert "s.json is a file that this run reads" in message and headlight.files() == before


def test_a_hangup_stops_a_run_in_good_order(headlight):
    assert stop_midway(headlight, signal.SIGHUP) == 128 + signal.SIGHUP
    assert {frame["status"] for frame in headlight.json("first.json")["frames"]} == {"ok", "pending"}


def test_a_png_has_the_same_bytes_whichever_thread_compresses_it(headlight):
    scene = headlight.write("s.json", head_on(card()))
    for run in range(20):  # each thread's compressor lies at another address
        headlight.run("render", scene, "--sweep", "ks=0:0:200", "-j", 128, "--no-timings",
                      "-o", f"out/{run}-{{index}}.png")
    assert len(headlight.files("out")) == 4000 and len(set(headlight.files("out").values())) == 1


@pytest.mark.parametrize("size", [1, 2, 591, 592, 1100])  # about where a picture takes a second piece of deflate
def test_noise_survives_compression(headlight, size):
    noise = np.random.default_rng(size).integers(0, 256, (size, size, 3))
    scene = head_on(card(kd_map=headlight.write("noise.png", noise), filter="nearest"), size=size,
                    lighting_model="unlit")
    assert (headlight.draw(scene) == noise).all()
