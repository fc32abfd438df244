"""JUnit and Markdown reports."""
from xml.etree import ElementTree

import pytest

from support.program import card, head_on

NASTY = ['<script>document.title="run"</script>', "a|b", "../x", '"&amp;" [l](http://x) `c`\x01']


@pytest.fixture
def failing_run(headlight):
    """Four frames with hostile labels, of which the second was blue and is now red; and a missing mesh."""
    cases = [{"label": label, "set": {}} for label in NASTY]
    scene = head_on(card(kd=[0, 0, 1]), lighting_model="unlit", grid={"title": NASTY[0]}, sweep=[{"cases": cases}])
    job = ["-o", "out/{case}.png", "--reference", "golden", "--no-timings"]
    headlight.run("render", headlight.write("s.json", scene), *job, "--update-reference")
    cases[1]["set"] = {"kd": [1, 0, 0]}
    headlight.run("render", headlight.write("s.json", scene), "<b>.json", *job, "--report", "r.xml", "--report",
                  "summary",
                  "--report", "r.html", status=2)
    return headlight


def test_labels_stay_text_in_file_names(failing_run):
    assert sorted(failing_run.files("out")) == [".._x.png", "__amp____l__http___x___c__.png",
                                                "_script_document.title__run___script_.png", "a_b.png"]


def test_junit(failing_run):
    suite = ElementTree.parse(failing_run.folder / "r.xml").find("testsuite")
    assert [suite.get(key) for key in ("name", "tests", "failures", "errors")] == [NASTY[0], "5", "1", "1"]
    assert [case.get("name") for case in suite][:3] == [f"s.json case={label}" for label in NASTY[:3]]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], [], [], ["error"]]


def test_markdown(failing_run):
    text = (failing_run.folder / "summary").read_text()
    assert "**Failed**: 1 failed, 1 mismatch, 3 ok" in text
    assert r"| s.json case=a\|b | out/a\_b.png | mismatch |" in text
    assert not any(live in text for live in ("<script", "<b>", "[l](", "http://", " `c`"))
