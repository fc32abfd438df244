#!/usr/bin/python3
"""Writes the gallery's textures and meshes: make_assets.py [FOLDER], by default configs/assets."""
import itertools
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]


def save(path: Path, rgb: Array) -> None:
    Image.fromarray(np.round(255 * np.clip(rgb, 0, 1)).astype(np.uint8)).save(path, optimize=True)


def smoothstep(low: float, high: float, x: Array) -> Array:
    t = np.clip((x - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def write_tiles(folder: Path) -> None:
    """Four by four glazed tiles, and the normal map of their bevels."""
    side = 256
    y, x = (np.mgrid[:side, :side] + 0.5) * 4 / side
    from_joint = np.minimum(np.minimum(x % 1, -x % 1), np.minimum(y % 1, -y % 1))
    glazes = np.array([[0.13, 0.45, 0.62], [0.9, 0.86, 0.76], [0.85, 0.45, 0.18], [0.9, 0.86, 0.76]])
    glaze = glazes[(x.astype(int) + y.astype(int)) % 4]
    on_tile = smoothstep(0.02, 0.045, from_joint)[..., None]
    save(folder / "tiles.png", on_tile * glaze + (1 - on_tile) * 0.25)

    height = 6 * smoothstep(0.02, 0.17, from_joint)
    downwards, rightwards = np.gradient(height)
    normals = np.dstack([-rightwards, downwards, np.ones_like(height)])
    save(folder / "tiles-normal.png", 0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


def write_sky(folder: Path) -> None:
    """An equirectangular sky with a sun, over a chequered plain."""
    rows, columns = np.mgrid[:256, :512] + 0.5
    polar, around = rows * np.pi / 256, (columns / 256 - 1) * np.pi
    x, y, z = np.sin(polar) * np.sin(around), np.cos(polar), -np.sin(polar) * np.cos(around)
    haze = np.array([0.93, 0.9, 0.85])
    height = smoothstep(0, 0.7, y)[..., None] ** 0.6
    sun = smoothstep(0.95, 0.995, -0.45 * x + 0.6 * y + 0.66 * z)[..., None]
    sky = (1 - height) * haze + height * np.array([0.25, 0.47, 0.85]) + sun
    reach = 1.5 / np.maximum(-y, 1e-3)
    chequer = smoothstep(-0.1, 0.1, np.sin(np.pi * x * reach) * np.sin(np.pi * z * reach))[..., None]
    near = smoothstep(0.05, 0.4, -y)[..., None]
    ground = (0.9 + 0.7 * near * (chequer - 0.5)) * np.array([0.46, 0.38, 0.3])
    below = smoothstep(-0.01, 0.01, -y)[..., None]
    save(folder / "sky.png", below * ground + (1 - below) * sky)


def write_color_cube(folder: Path) -> None:
    lines = [f"{2 * x - 1} {2 * y - 1} {2 * z - 1} {75 + 180 * x} {75 + 180 * y} {75 + 180 * z}"
             for x, y, z in itertools.product((0, 1), repeat=3)]
    faces = ["4 0 1 3 2", "4 4 6 7 5", "4 0 4 5 1", "4 2 3 7 6", "4 0 2 6 4", "4 1 5 7 3"]
    (folder / "color-cube.off").write_text("\n".join(["COFF", "8 6 0", *lines, *faces, ""]))


def write_bowl(folder: Path) -> None:
    """An open shell with a scalloped rim, wound to face outwards."""
    around, rings = 60, 12
    lines = ["v 0 -1 0"]
    for ring, step in itertools.product(range(1, rings + 1), range(around)):
        angle = 2 * np.pi * step / around
        polar = ring / rings * (1.65 + 0.17 * np.cos(5 * angle))
        point = np.array([np.sin(polar) * np.sin(angle), -np.cos(polar), np.sin(polar) * np.cos(angle)])
        lines.append("v {:.4f} {:.4f} {:.4f}".format(*(np.round(point, 4) + 0.0)))
    for ring, step in itertools.product(range(rings), range(around)):
        here, after = 2 + ring * around + step, 2 + ring * around + (step + 1) % around
        lines.append(f"f 1 {after} {here}" if ring == 0 else f"f {here - around} {after - around} {after} {here}")
    (folder / "bowl.obj").write_text("\n".join([*lines, ""]))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "configs" / "assets"
    folder.mkdir(parents=True, exist_ok=True)
    for write in (write_tiles, write_sky, write_color_cube, write_bowl):
        write(folder)


if __name__ == "__main__":
    main()
