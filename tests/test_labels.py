"""A sheet's text, in any script and font."""
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from support.program import ROOT, card, head_on

SCENE = head_on(card(), lighting_model="unlit", size=400, sweep=[{"key": "kd", "values": [0, 0.1]}])
DEJAVU = "/usr/share/fonts/truetype/dejavu/"
CJK = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"


def ink_of(picture):
    """The inked part, scaled to one size."""
    rows, columns = np.nonzero(picture > 40)
    crop = picture[rows.min():rows.max() + 1, columns.min():columns.max() + 1]
    return np.asarray(Image.fromarray(crop.astype(np.uint8)).resize((120, 20), Image.BOX)).ravel()


def title_of(headlight, title, *arguments):
    dark = 255 - headlight.draw(SCENE, "-D", f"grid.title={title}", *arguments, command="grid")[..., 0]
    return dark[:np.argmax((dark > 200).mean(1) > 0.8)]


@pytest.mark.parametrize("title, font, chosen", [
    ("点光源绕球移动", CJK, True), ("Light study", DEJAVU + "DejaVuSerif-Bold.ttf", True),
    ("دراسة الإضاءة", DEJAVU + "DejaVuSans.ttf", False), ("מחקר תאורה", DEJAVU + "DejaVuSans.ttf", False)])
def test_a_title_looks_as_pillow_sets_it(headlight, title, font, chosen):
    expected = Image.new("L", (900, 150))
    ImageDraw.Draw(expected).text((20, 20), title, 255, ImageFont.truetype(font, 80))
    found = title_of(headlight, title, *["-D", f"grid.font={font}"] * chosen)
    assert np.corrcoef(ink_of(found), ink_of(np.asarray(expected)))[0, 1] > 0.85


def test_characters_that_the_built_in_font_lacks_come_from_the_systems(headlight):
    headlight.write("fonts.conf", f"<fontconfig><dir>{CJK.rpartition('/')[0]}</dir><cachedir>c</cachedir></fontconfig>")
    only_cjk = {"FONTCONFIG_FILE": str(headlight.folder / "fonts.conf")}
    arguments = [ROOT / "configs/light-marker.json", "--size", 128, "--strict", "-D", "grid.columns=5"]
    found = headlight.draw(*arguments, command="grid", env=only_cjk)
    chosen = headlight.draw(*arguments, "-D", f"grid.font={CJK}", command="grid")
    assert (found[:36] < 128).sum() > 300 and (found[:36] == chosen[:36]).all()


def test_a_character_that_no_font_has_gives_a_warning(headlight):
    arguments = ["grid", "sphere", "--size", 16, "-D", "grid.title=a\U0010FFF0"]
    assert "no font has U+10FFF0" in headlight.run(*arguments).stderr
    assert "no font has" in headlight.error(*arguments, "--strict")


@pytest.mark.parametrize("places, alike", [("9,8", False), ("9,0", True)])
def test_blank_cells_silence_only_the_warning_that_they_are_alike(headlight, places, alike):
    headlight.write("a.json", head_on(card(), lighting_model="unlit"))
    said = headlight.run("grid", "a.json", "--sweep", f"objects.0.translate.0={places}", "--sweep", "kd=0.5,0.5001",
                         "-D", "grid.title=a\U0010FFF0", "--timings", "t.json").stderr
    assert said.count("nothing is visible") == 1 and "no font has U+10FFF0" in said
    assert ("all alike" in said) == alike
    own, of_sheet = headlight.json("t.json")["frames"][0]["warnings"][:2]
    assert own.startswith("nothing is visible") and of_sheet.startswith("no font has")


@pytest.mark.parametrize("content", [None, b"not a font"])
def test_a_bad_font_is_refused_by_name(headlight, content):
    if content:
        headlight.write("a.ttf", content)
    assert "a.ttf" in headlight.error("check", "--grid", "sphere", "-D", "grid.font=a.ttf")


def test_a_sheet_in_latin_letters_loads_no_font_library(headlight):
    trace = subprocess.run(["strace", "-f", "-e", "trace=openat", *headlight.command("check", "--grid", "sphere")],
                           cwd=headlight.folder, capture_output=True, text=True).stderr
    assert "libc.so" in trace and "fontconfig" not in trace and "raqm" not in trace


def test_a_caption_does_not_repeat_a_key_that_the_title_has(headlight):
    def caption_ink(title):
        return (headlight.draw(SCENE, "-D", f"grid.title={title}", command="grid")[-60:, :, 0] < 200).any(0).sum()

    assert caption_ink("Varying KD") < 0.6 * caption_ink("Varying skd") == 0.6 * caption_ink("Other")


def test_a_caption_of_no_width_under_a_tiny_cell_is_not_shortened(headlight):
    cases = [{"label": "\u200b" * 20, "set": {"ks": 0.1}}, {"label": "b", "set": {"ks": 0.5}}]
    scene = {"extends": "preview", "objects": [{"mesh": "cube"}], "grid": {"gap": 0},
             "sweep": [{"name": "c", "cases": cases}]}
    assert headlight.draw(scene, "--size", 2, command="grid").size > 0
