#!/usr/bin/python3
"""Brings the docs up to date with build/headlight: their generated parts, and the pictures of their commands."""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
GENERATED_PAGES = ["commands.md", "scene.md"]
RUNNABLE_PAGES = ["../README.md", "gallery.md", "lighting.md", "gating.md", "thumbnails.md", "datasets.md",
                  "timings.md", "safety.md"]
MARK = "<!-- scripts/docs.py writes the rest of this page. -->\n"

Schema = dict[str, Any]


def bounds_text(schema: Schema) -> str:
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    return ",".join(f" {sign} {schema[key]}" for key, sign in signs.items() if key in schema)


def type_text(schema: Schema) -> str:
    if "$ref" in schema:
        return "[{0}](#{0})".format(schema["$ref"].split("/")[-1])
    if "title" in schema:
        return str(schema["title"])
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"])
    if "anyOf" in schema:
        return ", or ".join(type_text(each) for each in schema["anyOf"] if each != {"type": "null"})
    if "items" in schema:
        return f"{schema['minItems']} × " + type_text(schema["items"]) if "minItems" in schema else (
            "list of " + type_text(schema["items"]))
    if "additionalProperties" in schema:
        return "names with a " + type_text(schema["additionalProperties"])
    return str(schema.get("type", "anything")) + bounds_text(schema)


def scene_reference(schema: Schema) -> str:
    text = ""
    for name, definition in {"scene": schema, **schema["$defs"]}.items():
        text += f"\n### {name}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n"
        for key, row in definition["properties"].items():
            default = f"`{json.dumps(row['default'])}`".replace(".0,", ",").replace(".0]", "]").replace(".0`", "`") if (
                "default" in row) else ""
            text += f"| `{key}` | {type_text(row)} | {default} | {row['description']} |\n"
    return text


def regenerated(page: str, binary: Path) -> str:
    written_part = (ROOT / "docs" / page).read_text().split(MARK)[0] + MARK
    if page == "scene.md":
        return written_part + scene_reference(json.loads(subprocess.check_output([binary, "schema"])))
    return written_part + subprocess.check_output([binary, "generate", "markdown"], text=True)


def run_commands(page: str, folder: Path, binary: Path) -> int:
    """Runs the page's ```sh blocks in order, beside a copy of configs/. Returns how many there were."""
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    shutil.copytree(ROOT / "configs", folder / "configs")
    environment = {**os.environ, "PATH": f"{binary.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
                   "GITHUB_STEP_SUMMARY": str(folder / "summary")}
    subprocess.run(["bash", "-euo", "pipefail", "-c", "".join(blocks)], cwd=folder, env=environment, check=True)
    return len(blocks)


def pictures_of(page: str) -> list[str]:
    """The pictures in docs/images that the page's own commands make."""
    return re.findall(r"!\[.*?\]\((?:docs/)?images/([\w-]+\.(?:png|gif))\)", (ROOT / "docs" / page).read_text())


def main() -> None:
    binary = ROOT / "build" / "headlight"
    for page in GENERATED_PAGES:
        (ROOT / "docs" / page).write_text(regenerated(page, binary))
    for page in RUNNABLE_PAGES:
        with tempfile.TemporaryDirectory() as folder:
            run_commands(page, Path(folder), binary)
            for name in pictures_of(page):
                if name.endswith(".gif"):
                    shutil.copy(Path(folder) / name, ROOT / "docs" / "images")
                else:  # the same pixels in half the bytes
                    Image.open(Path(folder) / name).save(ROOT / "docs" / "images" / name, optimize=True)


if __name__ == "__main__":
    main()
