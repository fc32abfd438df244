"""JUnit, Markdown and the HTML page, which is tried in a real browser."""
import io
import os
import shutil
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support.program import card, centre, head_on, pixels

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


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-background-networking", "disable-component-update", "disable-sync",
                 "no-first-run", "disable-dev-shm-usage", "window-size=1200,900",
                 *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def test_the_html_page_in_a_browser(failing_run, browser):
    for folder in ("out", "golden"):
        shutil.rmtree(failing_run.folder / folder)  # the page must need nothing else
    browser.get((failing_run.folder / "r.html").as_uri())
    assert browser.title == f"headlight: {NASTY[0]}" and browser.find_element(By.TAG_NAME, "h1").text == NASTY[0]
    assert [each.get_attribute("id") for each in browser.find_elements(By.TAG_NAME, "section")] == [
        "failures", "gallery", "chart"]
    assert browser.execute_script("return [...document.images].map(image => image.naturalWidth)") == [32] * 7
    assert "<b>.json" in browser.find_element(By.ID, "failures").text
    assert max(bar.size["width"] for bar in browser.find_elements(By.CSS_SELECTOR, ".bar i")) > 100

    for key, color in ((Keys.HOME, [255, 0, 0]), (Keys.END, [0, 0, 255])):
        browser.find_element(By.TAG_NAME, "input").send_keys(key)
        shown = pixels(io.BytesIO(browser.find_element(By.CLASS_NAME, "wipe").screenshot_as_png))
        assert centre(shown)[:3].tolist() == color
