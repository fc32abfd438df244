"""The gallery against its goldens, and the docs against the program."""
import re

import numpy as np
import pytest

import docs
from support.program import BINARY, ROOT, pixels

SCENES = sorted(path.stem for path in (ROOT / "configs").glob("*.json")
                if not path.stem.startswith(("preview", "studio", "showcase", "drawing", "dataset")))


@pytest.mark.parametrize("name", SCENES)
def test_a_gallery_scene_matches_its_golden(headlight, name):
    """Drivers differ at the odd edge sample and in their texture filters, and in nothing else."""
    command = "render" if name == "three-lights" else "grid"
    picture = headlight.draw(ROOT / "configs" / f"{name}.json", "--size", 64, "-D", "grid.labels=false",
                             command=command)
    headlight.write("actual.png", picture)
    difference = np.abs(picture - pixels(ROOT / "tests" / "goldens" / f"{name}.png")).max(2)
    assert (difference > 3).mean() < 0.005 and difference.mean() < 0.3, f"see {headlight.folder}/actual.png"
    assert f"configs/{name}.json" in (ROOT / "docs" / "gallery.md").read_text()


def test_the_gallerys_assets_are_what_their_script_makes(headlight, monkeypatch):
    import make_assets
    monkeypatch.setattr("sys.argv", ["make_assets.py", str(headlight.folder)])
    make_assets.main()
    assert sorted(headlight.files()) == sorted(path.name for path in (ROOT / "configs" / "assets").iterdir())
    for name, content in headlight.files().items():
        kept = ROOT / "configs" / "assets" / name
        if name.endswith(".png"):
            assert np.abs(pixels(kept) - headlight.image(name)).max() <= 1
        else:
            assert kept.read_bytes() == content


@pytest.mark.parametrize("page", docs.RUNNABLE_PAGES)
def test_a_pages_commands_run_as_written_and_make_its_pictures(headlight, page):
    assert docs.run_commands(page, headlight.folder, BINARY) > 0
    for picture in docs.pictures_of(page):
        assert (headlight.folder / picture).exists()


@pytest.mark.parametrize("page", docs.GENERATED_PAGES)
def test_a_generated_page_is_current(page):
    assert (ROOT / "docs" / page).read_text() == docs.regenerated(page, BINARY), "run scripts/docs.py"


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
