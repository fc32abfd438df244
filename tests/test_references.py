"""Golden images: --reference, --update-reference and compare."""
import re

import numpy as np
import pytest

from support.program import card, head_on

SHEET = ["grid", "--size", 48, "--sweep", "ks=0.1,0.4", "--sweep", "shininess=8,64", "-o", "out/gloss.png",
         "--reference", "golden"]


def test_a_missing_reference_fails_until_it_is_made(headlight):
    assert "golden/gloss.png is missing" in headlight.error(*SHEET, status=1)
    headlight.run(*SHEET, "--update-reference")
    assert headlight.files("golden") == {"gloss.png": headlight.files("out")["gloss.png"]}
    headlight.run(*SHEET)
    assert "its size is" in headlight.error(*SHEET, "--size", 50, status=1)


@pytest.mark.parametrize("change", ["lighting_model=phong", "shading_frequency=gouraud"])
def test_the_default_thresholds_tell_models_and_frequencies_apart(headlight, change):
    for command in (["render", "sphere"], ["grid", "--size", 96]):
        headlight.run(*command, "--reference", "golden", "--update-reference")
        headlight.run(*command, "--reference", "golden")
        headlight.run(*command, "--reference", "golden", "-D", change, status=1)


def test_a_diff_that_is_named_is_written_for_arrays_that_agree(headlight):
    np.save(headlight.folder / "a.npy", np.ones((3, 5), np.float32))
    headlight.run("compare", "a.npy", "a.npy", "--diff", "d.png")
    assert headlight.image("d.png").shape[:2] == (3, 5)


@pytest.mark.parametrize("resume", [[], ["--resume"]])
def test_a_sheet_is_judged_per_cell_and_a_failure_names_it(headlight, resume):
    headlight.run(*SHEET, "--update-reference")
    golden = headlight.image("golden/gloss.png")
    golden[-30, -30] += 40  # one pixel is 0.04% of the last cell, but under 0.01% of the sheet
    headlight.write("golden/gloss.png", golden)
    message = headlight.error(*SHEET, *resume, "--diff", "diffs", status=1)
    assert re.findall(r"ks=\S+ shininess=\d+", message) == ["ks=0.4 shininess=64"]
    assert [frame["status"] for frame in headlight.json("out/gloss.timings.json")["frames"]].count("mismatch") == 1
    heat = headlight.image("diffs/gloss.png")
    assert np.argwhere(heat[..., 0] > 128).tolist() == [[heat.shape[0] - 30, heat.shape[1] - 30]]
    headlight.run(*SHEET, "--tolerance", 40)
    headlight.run(*SHEET, "--max-percent", 0.1)


def test_update_replaces_only_what_fails_and_unused_references_are_listed(headlight):
    job = ["render", "cube", "torus", "--size", 16, "-o", "out/x/{name}/a.png", "--reference", "golden"]
    headlight.run(*job, "--update-reference")
    headlight.write("golden/cube/a.png", headlight.image("golden/cube/a.png") + 1)
    headlight.write("golden/torus/a.png", np.zeros((16, 16, 3)))
    headlight.write("golden/old.png", np.zeros((1, 1, 3)))
    before = headlight.files("golden")
    assert "golden/old.png" in headlight.run(*job, "--update-reference").stderr
    assert headlight.files("golden") == {**before, "torus/a.png": headlight.files("out")["x/torus/a.png"]}


def test_the_output_cannot_be_its_own_reference(headlight):
    headlight.run("render", "cube", "--size", 8, "-o", "golden/a.png")
    assert "this run reads" in headlight.error("render", "torus", "-o", "golden/a.png", "--reference", "golden")
    assert "this run reads" in headlight.error("render", "torus", "-o", "new/a.png", "--reference", "./new/")


def test_compare_measures_two_images(headlight):
    a = np.random.default_rng(0).integers(0, 200, (8, 8))
    b = a.copy()
    b[:2] += 30
    names = [headlight.write(f"{index}.png", np.dstack([each] * 3)) for index, each in enumerate((a, b))]
    line = headlight.run("compare", *names, status=1).stdout.decode()
    psnr = 10 * np.log10(255 ** 2 / np.mean((a - b) ** 2))
    ssim = ((2 * a.mean() * b.mean() + 6.5025) * (2 * np.cov(a.ravel(), b.ravel(), bias=True)[0, 1] + 58.5225)
            / ((a.mean() ** 2 + b.mean() ** 2 + 6.5025) * (a.var() + b.var() + 58.5225)))
    assert f"25% of pixels differ, largest difference 30, PSNR {psnr:.1f} dB, SSIM {ssim:.4f}" in line


def test_alpha_counts_and_invisible_colour_does_not(headlight):
    def compared(a, b, status):
        headlight.run("compare", headlight.write("a.png", np.full((4, 4, len(a)), a)),
                      headlight.write("b.png", np.full((4, 4, len(b)), b)), status=status)
    compared([0, 0, 0, 255], [0, 0, 0, 200], 1)
    compared([9, 9, 9], [9, 9, 9, 255], 0)
    compared([255, 0, 0, 0], [0, 0, 0, 0], 0)


def test_compare_folders(headlight):
    for folder in ("a", "b"):
        (headlight.folder / folder).mkdir()
    assert b"nothing to compare" in headlight.run("compare", "a", "b", status=1).stdout
    for name in ("a/deep/x.png", "b/deep/x.png"):
        headlight.write(name, np.zeros((4, 4, 3)))
    headlight.run("compare", "a", "b")
    headlight.write("a/gone.png", np.zeros((4, 4, 3)))
    headlight.write("b/new.jpg", np.zeros((4, 4, 3)))
    table = headlight.run("compare", "a", "b", status=1).stdout.decode()
    assert "b/gone.png is missing" in table and "a/new.jpg is missing" in table
    headlight.write("b/gone.png", "not an image")
    assert "b/gone.png" in headlight.error("compare", "a", "b")


def test_each_frame_of_a_gif_is_judged_by_itself(headlight):
    scene = headlight.write("s.json", head_on(card(), card(z=-1, scale=0.03, kd=[1, 0, 0]), size=128))
    job = ["render", scene, "-o", "out/a.gif", "--reference", "golden"]

    def depths(*last):
        return ["--sweep", "objects.1.translate.2=" + ",".join(map(str, [-1] * 35 + list(last)))]
    headlight.run(*job, *depths(-1), "--update-reference")
    frames = headlight.timings(*job, *depths(1), status=1)["frames"]  # 16 pixels: 0.1% of one frame, 0.003% of all
    assert [frame["index"] for frame in frames if frame["status"] == "mismatch"] == [35]
    assert b"first frame 35" in headlight.run("compare", "golden", "out", status=1).stdout
    assert "it has 35 frames, but the reference has 36" in headlight.error(*job, *depths(), status=1)
    assert "another speed" in headlight.error(*job, *depths(-1), "-D", "output.fps=2", status=1)


LAYERED = ["render", "knot", "--size", 32, "-o", "out/a.png", "--reference", "golden",
           "-D", 'output.layers=["depth","id","normal","mask","camera"]']


@pytest.mark.parametrize("name", ["a.depth.npy", "a.id.npy", "a.normal.png", "a.mask.png", "a.camera.json"])
@pytest.mark.parametrize("resume", [[], ["--resume"]])
def test_every_layer_is_judged(headlight, name, resume):
    assert "references that nothing used" not in headlight.run(*LAYERED, "--update-reference").stderr
    headlight.run(*LAYERED, *resume)
    headlight.run("compare", "golden", "out")
    path = headlight.folder / "golden" / name
    if name.endswith(".npy"):
        np.save(path, np.load(path) * 2)
    elif name.endswith(".png"):
        headlight.write(path, headlight.image(path) // 2)
    else:
        headlight.write(path, {**headlight.json(path), "near": 1.001 * headlight.json(path)["near"]})
    assert f"out/{name}: " in headlight.error(*LAYERED, *resume, "--diff", "diffs", "--report", "r.html", status=1)
    assert len(headlight.files("diffs")) == (not name.endswith(".json"))
    assert f"mismatch  {name}" in headlight.run("compare", "golden", "out", status=1).stdout.decode()
    headlight.run("compare", f"golden/{name}", f"out/{name}", "--report", "r.html", status=1)
    path.unlink()
    assert f"golden/{name} is missing" in headlight.error(*LAYERED, *resume, status=1)


def test_a_scene_of_twice_the_size_has_the_same_picture_but_fails_on_its_depth(headlight):
    headlight.run(*LAYERED, "--update-reference")
    assert "out/a.depth.npy: " in headlight.error(*LAYERED, "-D", "scale=2", status=1)
    headlight.run("compare", "golden/a.png", "out/a.png")


@pytest.mark.parametrize("distance, change, status", [(4, 0.001, 0), (4, 0.002, 1), (1000, 0.01, 0), (1000, 0.03, 1),
                                                      (4, np.nan, 1)])
def test_depth_may_be_off_by_a_share_of_its_value_and_of_the_range(headlight, distance, change, status):
    depth = np.linspace(distance, distance + 2, 64, dtype="f4").reshape(8, 8)
    np.save(headlight.folder / "a.npy", depth)
    np.save(headlight.folder / "b.npy", depth + np.float32(change))
    headlight.run("compare", "a.npy", "b.npy", status=status)
    assert "corrupt" in headlight.error("compare", "a.npy", headlight.write("c.npy", headlight.files()["b.npy"][:-4]))


def test_compare_follows_linked_folders_and_skips_nothing_in_silence(headlight):
    for side, level in (("a", 0), ("b", 99)):
        headlight.write(f"{side}/same.png", np.zeros((2, 2, 3)))
        headlight.write(f"real-{side}/x.png", np.full((2, 2, 3), level))
        (headlight.folder / side / "linked").symlink_to(f"../real-{side}")
        (headlight.folder / side / "loop").symlink_to(".")
    lines = headlight.run("compare", "a", "b", status=1).stdout.decode().splitlines()
    assert [line.split(":")[0].split() for line in lines] == [["mismatch", "linked/x.png"], ["ok", "same.png"]]
    (headlight.folder / "real-a").rename(headlight.folder / "moved")
    assert "a/linked is a link that leads nowhere" in headlight.error("compare", "a", "b")
