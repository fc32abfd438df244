"""That pass times are true, and what bench, merge and compare do with them.

Only ratios are asserted, of the best of several runs, between loads that differ many times over.
"""
import copy
import json
import time

import pytest

from support.program import card, head_on, passes


def pass_of(frame, name):
    return next(each for each in frame["passes"] if each["name"] == name)


def test_the_timings_file(headlight):
    headlight.run("render", "knot", "--sweep", "ks=0.25,0.5", "--size", 64, "-o", "out/{ks}.png")
    timings = headlight.json("out/0.25.timings.json")
    assert timings["format"] == 1 and timings["plan"]["frames"] == 2 and len(timings["plan"]["hash"]) == 16
    assert timings["clock"] == ("wall" if timings["device"]["software"] else "gpu")
    assert [step["name"] for step in timings["setup"]] == ["context", "load", "compile"]
    first, second = timings["frames"]
    assert {key: second[key] for key in ("index", "input", "output", "status", "parameters")} == {
        "index": 1, "input": "knot", "output": "out/0.5.png", "status": "ok", "parameters": {"ks": 0.5}}
    assert passes(first)[:2] == ["geometry", "relight"] and passes(second)[0] == "relight"
    assert first["ms"] == pytest.approx(sum(each["ms"] for each in first["passes"]), abs=1e-4)
    assert 0 < first["ms"] < timings["total_ms"] and "encode" in [step["name"] for step in first["cpu"]]


def test_pass_times_grow_with_triangles_and_with_pixels(headlight):
    by_triangles = headlight.timings("bench", "sphere", "--size", 128, "--sweep", "segments=16,1200", "--runs", 5)
    scene = headlight.write("s.json", head_on(card(), lights=[{"type": "point", "position": [0, 0, 1]}] * 4))
    by_pixels = headlight.timings("bench", scene, "--sweep", "output.size=128,3000", "--runs", 5)
    for timings in (by_triangles, by_pixels):
        small, large = (pass_of(frame, "shade")["min"] for frame in timings["frames"])
        assert large > 5 * small


@pytest.mark.measures
def test_pass_times_account_for_the_wall_time_that_more_frames_add(headlight):
    def measure(count):
        timings = headlight.timings("grid", "knot", "-D", "segments=500", "--turntable", count, "--size", 96, "-j", 1)
        setup = sum(step["ms"] for step in timings["setup"])
        return timings["total_ms"] - setup, sum(frame["ms"] for frame in timings["frames"]), timings["clock"]
    start = time.perf_counter()
    (few_wall, few_passes, clock), (many_wall, many_passes, _) = measure(4), measure(104)
    assert many_passes < 1000 * (time.perf_counter() - start)
    assert many_passes > 10 * few_passes
    if clock == "wall":  # a GPU works beside the CPU, so its passes are only a part of the wall time
        assert 0.75 < (many_passes - few_passes) / (many_wall - few_wall) < 1.25


@pytest.mark.parametrize("options", [[], ["-D", "opacity=0.5"], ["--sweep", "ks=0,1"],
                                     ["--sweep", "ks=0,1", "-D", "opacity=0.5"]])
@pytest.mark.measures
def test_compilation_is_billed_to_no_pass(headlight, options):
    def share():
        timings = headlight.timings("render", "cube", "--size", 16, "-j", 1, *options,
                                    env={"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"})
        return timings["frames"][0]["ms"] / timings["setup"][2]["ms"]
    assert min(share() for _ in range(3)) < 0.05


def test_bench_prints_a_table_and_counts_invocations(headlight):
    scene = headlight.write("s.json", head_on({**card(), "segments": 10}, size=100, two_sided=False))
    table = headlight.run("bench", scene, "--sweep", "shading_frequency=flat,gouraud", "--runs", 4).stdout.decode()
    assert all(word in table for word in ("min", "median", "p95", "shading_frequency=flat", "shade", "triangles"))
    assert list(headlight.files()) == ["s.json", "s_shading_frequency-flat.timings.json"]
    flat, gouraud = headlight.json("s_shading_frequency-flat.timings.json")["frames"]
    assert all(each["min"] <= each["ms"] <= each["p95"] for each in [flat, *flat["passes"]])
    assert flat["vertex_invocations"] == 600 and 121 <= gouraud["vertex_invocations"] < 400
    assert flat["fragment_invocations"] == 100 * 100


def test_the_deferred_path_of_a_gpu_delivers_every_frame_in_its_place(headlight):
    arguments = ["render", "cube", "--sweep", "ke=0:1:6", "-D", "kd=0", "-D", "lighting_model=unlit", "--size", 16]
    timings = headlight.timings(*arguments, "--turntable", 2, "-o", "{index}.png", env={"HEADLIGHT_TREAT_AS_GPU": "1"})
    assert timings["clock"] == "gpu" and all(passes(frame) == ["shade", "readback"] for frame in timings["frames"])
    assert [headlight.image(f"{index:04}.png")[8, 8, 0] for index in range(12)] == [51 * (i // 2) for i in range(12)]


def scaled(timings, factor):
    timings = copy.deepcopy(timings)
    for frame in timings["frames"]:
        for timed in [frame, *frame["passes"]]:
            timed.update({key: factor * timed[key] for key in ("ms", "min", "p95") if key in timed})
    return timings


def with_times(timings, **times):
    timings["frames"][0].update(times, passes=[{"name": "shade", **times}])
    return timings


@pytest.mark.parametrize("times, factor, options, status", [
    ({"ms": 10, "min": 9.8, "p95": 11}, 1, [], 0), ({"ms": 10, "min": 9.8, "p95": 11}, 1.2, [], 0),
    ({"ms": 10, "min": 9.8, "p95": 11}, 1.4, [], 1), ({"ms": 10, "min": 9.8, "p95": 11}, 0.1, [], 0),
    ({"ms": 10, "min": 9.8, "p95": 11}, 1.2, ["--max-slowdown", 10], 1),
    ({"ms": 0.01, "min": 0.01, "p95": 0.01}, 4, [], 0), ({"ms": 10, "min": 7, "p95": 14}, 1.4, [], 0)])
def test_compare_gates_on_a_slowdown_above_the_noise(headlight, times, factor, options, status):
    before = with_times(headlight.timings("bench", "cube", "--size", 8, "--runs", 1), **times)
    result = headlight.run("compare", headlight.write("a.json", before),
                           headlight.write("b.json", scaled(before, factor)),
                           *options, status=status)
    assert (b"slower: shade" in result.stdout) == (status == 1)


def test_compare_catches_a_real_regression_and_refuses_other_devices(headlight):
    for name, segments in (("old.json", 16), ("new.json", 2000)):
        headlight.run("bench", "sphere", "--size", 64, "-D", f"segments={segments}", "--runs", 7, "--timings", name)
    headlight.run("compare", "old.json", "new.json", status=1)
    other = headlight.json("old.json")
    other["device"]["renderer"] = "another"
    assert "different devices" in headlight.error("compare", "old.json", headlight.write("other.json", other))
    headlight.run("compare", "old.json", headlight.write("none.json", {**headlight.json("old.json"), "frames": []}),
                  status=1)
    assert "not a timings file" in headlight.error("compare", "old.json", headlight.write("x.json", {"format": 1}))
    mangled = headlight.write("x.json", {**headlight.json("old.json"), "setup": {}})
    assert "not a timings file" in headlight.error("merge", mangled, "old.json")


def test_merge_joins_shards_and_names_what_is_missing_or_failed(headlight):
    arguments = ["render", "cube", "late.obj", "torus", "--turntable", 2, "--size", 8]
    for shard, status in ((1, 0), (2, 2), (3, 0)):
        headlight.run(*arguments, "--shard", f"{shard}/3", "--timings", f"{shard}.json", status=status)
    assert "frames 2 to 3 are missing" in headlight.error("merge", "1.json", "3.json", status=1)
    assert "frame 2 (late.obj azimuth=0) failed" in headlight.error("merge", "1.json", "2.json", "3.json", status=1)
    headlight.write("late.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    headlight.run(*arguments, "--resume", "--timings", "again.json")
    frames = json.loads(headlight.run("merge", "again.json", "3.json", "2.json", "1.json").stdout)["frames"]
    assert [(frame["index"], frame["status"]) for frame in frames] == [(index, "ok") for index in range(6)]
    headlight.run("render", "cube", "--size", 8, "--timings", "other.json")
    assert "different plans" in headlight.error("merge", "1.json", "other.json")


def test_an_old_success_does_not_hide_a_later_mismatch(headlight):
    job = ["render", "cube", "--size", 8, "-o", "a.png", "--reference", "golden"]
    headlight.run(*job, "--update-reference", "--timings", "1.json")
    (headlight.folder / "golden" / "a.png").unlink()
    headlight.run(*job, "--resume", "--timings", "2.json", status=1)
    assert "failed its comparison" in headlight.error("merge", "1.json", "2.json", status=1)


def test_resumed_runs_keep_the_measurements_of_the_file_that_they_replace(headlight):
    job = ["render", "cube", "--turntable", 3, "--size", 8, "-o", "{index}.png", "--resume"]
    headlight.run(*job)
    first = headlight.json("0000.timings.json")["frames"]
    (headlight.folder / "0001.png").unlink()
    headlight.run(*job)
    second = headlight.json("0000.timings.json")["frames"]
    assert [(frame["status"], frame["ms"] > 0) for frame in second] == [
        ("skipped", False), ("ok", True), ("skipped", False)]
    headlight.run(*job)
    merged = json.loads(headlight.run("merge", "0000.timings.json").stdout)["frames"]
    assert [(frame["status"], frame["passes"]) for frame in merged] == [
        ("ok", frame["passes"]) for frame in (first[0], second[1], first[2])]
