#!/usr/bin/python3
"""Holds the includes under src/ to the one direction that docs/architecture.md gives."""
import re
import sys
from pathlib import Path

BUILDS_ON: dict[str, list[str]] = {
    "base": [], "scene": ["base"], "format": ["scene"], "mesh": ["scene"], "image": ["base"], "gl": ["base"],
    "render": ["mesh", "image", "gl"], "output": ["format", "render"], "plan": ["output"], "run": ["plan"],
    "report": ["run"], "cli": ["report"],
}
# A library, and the only paths that may include it.
CONFINED: dict[str, tuple[str, ...]] = {
    "glad/": ("gl/",), "EGL/": ("gl/",), "nlohmann/": ("format/", "report/", "mesh/readers/gltf/json_view"),
    "CLI/": ("cli/command.cpp",), "cstdio": ("cli/",), "iostream": (),
}


def reach(folder: str) -> set[str]:
    return {folder}.union(*(reach(other) for other in BUILDS_ON[folder]))


def faults_in(name: str, text: str) -> list[str]:
    folder = name.split("/")[0]
    faults = [f"{folder}/ may not include {header}" for header in re.findall(r'#include "(.+?)"', text)
              if header.split("/")[0] not in reach(folder)]
    for library, places in CONFINED.items():
        if f"#include <{library}" in text and not name.startswith(places):
            faults.append(f"{library} belongs in {', '.join(places) or 'no file'}")
    if folder not in ("gl", "render") and re.search(r"\be?gl[A-Z]\w+\(", text):
        faults.append("OpenGL calls belong in gl/ and render/")
    return faults


def main() -> int:
    source = Path(__file__).resolve().parent.parent / "src"
    faults = [f"src/{path.relative_to(source)}: {fault}" for path in sorted(source.rglob("*.[ch]pp"))
              for fault in faults_in(str(path.relative_to(source)), path.read_text())]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
