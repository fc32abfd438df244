#!/usr/bin/python3
"""Times headlight and its peers on each job, as whole processes in turn, and checks that the pictures agree.

Needs `scripts/install-packages.sh benchmark` and a built headlight. docs/performance.md gives the method.
"""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

import assets
import chart
import meshes

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
JOBS = {"single": ("single", "bunny.obj"), "grid-bunny": ("grid", "bunny.obj"), "grid-sphere": ("grid", "sphere.ply"),
        "turntable": ("turntable", "bunny.obj"), "thumbs": ("thumbs", "thumbs/*"), "big-ply": ("single", "big.ply"),
        "big-stl": ("single", "big.stl"), "big-obj": ("single", "big.obj"), "assets": ("assets", "assets/*"),
        "hero": ("hero", "hero.glb")}
TEXTURED = {"assets", "hero"}  # drawn in the preview scene. plain has no textures, so VTK is the only peer
OUR_OPTIONS = {"single": ["--size", "1024"], "thumbs": ["--size", "256"], "assets": ["--size", "256"],
               "hero": ["--size", "1024"],
               "turntable": ["--size", "512", "--turntable", "120"],
               "grid": ["--sweep", "ks=0.125:1:8", "--sweep", "shininess=1:128:8:log"]}


@dataclass
class Contender:
    command: list[str]
    out: Path
    times: list[float] = field(default_factory=list)
    peak_mb: float = 0

    def run(self, cold: bool) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        with tempfile.TemporaryDirectory() as scratch:
            cache = {"MESA_SHADER_CACHE_DIR": scratch, "__GL_SHADER_DISK_CACHE_PATH": scratch} if cold else {}
            peak = Path(scratch) / "peak"
            start = time.perf_counter()
            subprocess.run(["time", "-f", "%M", "-o", str(peak), *self.command], env={**os.environ, **cache},
                           check=True)
            self.times.append(1000 * (time.perf_counter() - start))
            self.peak_mb = max(self.peak_mb, int(peak.read_text()) / 1024)

    def median(self) -> float:
        return statistics.median(self.times[1:])  # the first is the warm-up

    def png_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.out.glob("*.png"))


def our_command(kind: str, inputs: list[str], out: Path) -> list[str]:
    scene = "preview" if kind in TEXTURED else str(HERE / "scene.json")
    return [str(BUILD / "headlight"), "grid" if kind == "grid" else "render", *inputs, *OUR_OPTIONS[kind], "-q",
            "--scene", scene, "-o", str(out / ("grid.png" if kind == "grid" else "{name}-{index}.png"))]


def require_agreement(name: str, theirs: Path, ours: Path) -> None:
    """plain interpolates normals of unequal length. VTK has another light, so only its outline must agree."""
    assert sorted(path.name for path in theirs.glob("*.png")) == sorted(path.name for path in ours.glob("*.png"))
    for path in theirs.glob("*.png"):
        a, b = (np.asarray(Image.open(each).convert("RGB")).astype(int) for each in (path, ours / path.name))
        wrong = np.abs(a - b).max(2) > 8 if name == "plain" else a.any(2) != b.any(2)
        if wrong.mean() > 0.01 or not b.any():
            sys.exit(f"{path} and {ours / path.name} differ in {wrong.mean():.1%} of their pixels")


def run_job(job: str, peers: dict[str, list[str]], options: argparse.Namespace) -> dict[str, Contender]:
    kind, pattern = JOBS[job]
    inputs = sorted(map(str, options.meshes.glob(pattern)))
    out = options.meshes.parent / "out"
    contenders = {"headlight": Contender(our_command(kind, inputs, out / "headlight"), out / "headlight")}
    for name, command in peers.items():
        if name != "plain" or kind not in TEXTURED:
            contenders[name] = Contender([*command, kind, str(out / name), *inputs], out / name)
    for _ in range(options.runs + 1):
        for contender in contenders.values():
            contender.run(options.cold)
    if kind in TEXTURED:  # each program frames and lights these in its own way
        for contender in contenders.values():
            assert sum(np.asarray(Image.open(path)).std() > 1 for path in contender.out.glob("*.png")) == len(inputs)
        return contenders
    # The timed pictures have labels and creases, which the peers' lack.
    as_theirs = ["-D", "grid.labels=false", "-D", "grid.gap=0", "-D", "crease_angle=180"]
    bare = Contender([*our_command(kind, inputs, out / "bare"), *as_theirs], out / "bare")
    bare.run(cold=False)
    for name in peers:
        require_agreement(name, out / name, bare.out)
    return contenders


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--vtk", metavar="PYTHON", help="a Python with vtk and pillow; without it VTK is left out")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cold", action="store_true", help="start every run with an empty shader cache")
    parser.add_argument("--meshes", type=Path, default=BUILD / "benchmark" / "meshes", help="made if it does not exist")
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_args()

    if not options.meshes.exists():
        meshes.write_all(options.meshes)
    if not (options.meshes / "assets").exists():
        assets.write_all(options.meshes)
    if not (BUILD / "plain").exists():
        subprocess.run(["ninja", "-C", BUILD, "plain"], check=True, stdout=sys.stderr)
    peers = {"plain": [str(BUILD / "plain")],
             **({"VTK": [options.vtk, str(HERE / "with_vtk.py")]} if options.vtk else {})}
    names = ["headlight", *peers]
    print("| Job |", " | ".join(f"{name} ms" for name in names), "| Lead |", " | ".join(f"{name} MB" for name in names),
          "| PNG size against plain |\n|---" + "|---:" * (2 * len(names) + 2) + "|")
    medians = {}
    for job in options.jobs:
        found = run_job(job, peers, options)
        times = medians[job] = {name: each.median() for name, each in found.items()}
        leads = [ms / times["headlight"] for name, ms in times.items() if name != "headlight"]
        cells = [job, *(f"{times[name]:,.0f}" if name in found else "" for name in names),
                 f"**{min(leads):.1f}x**" if leads else "",
                 *(f"{found[name].peak_mb:.0f}" if name in found else "" for name in names),
                 f"{found['headlight'].png_bytes() / found['plain'].png_bytes():.0%}" if "plain" in found else ""]
        print("|", " | ".join(cells), "|", flush=True)
    if options.chart:
        options.chart.write_text(chart.bar_chart(medians))


if __name__ == "__main__":
    main()
