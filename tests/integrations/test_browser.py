"""The HTML report, in a real browser."""
import io
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support.program import centre, pixels
from test_reports import NASTY, failing_run  # noqa: F401 (a fixture)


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


def test_the_html_page_in_a_browser(failing_run, browser):  # noqa: F811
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
