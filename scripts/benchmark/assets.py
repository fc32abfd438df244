"""The benchmark's textured assets: tori as GLB, with maps that compress about as photographs do."""
import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MAPS = ["baseColor", "normal", "metallicRoughness", "occlusion", "emissive"]
# For each asset: how many of MAPS it has, their side, and their format.
ASSETS = [(1, 1024, "PNG"), (2, 2048, "JPEG"), (3, 1024, "PNG"), (4, 2048, "JPEG"), (5, 1024, "PNG"), (3, 2048, "PNG"),
          (1, 512, "JPEG"), (4, 1024, "JPEG")]
HERO = 5, 2048, "JPEG"


def noise(side: int, random: np.random.Generator) -> NDArray[np.float32]:
    """From about -1 to 1, with less strength at each finer scale."""
    total = np.zeros((side, side), np.float32)
    for cells in (8, 32, 128, 512):
        coarse = Image.fromarray(random.uniform(-1, 1, (cells, cells)).astype(np.float32))
        total += np.asarray(coarse.resize((side, side), Image.Resampling.BICUBIC)) * (2 / cells) ** 0.5
    return total


def encoded_map(kind: str, side: int, form: str, random: np.random.Generator) -> bytes:
    middle, swing = {"normal": ([128, 128, 250], [50, 50, 4]), "occlusion": (210, 40), "emissive": (10, 10)}.get(
        kind, (128, 120))
    texels = np.array(middle) + np.array(swing) * np.dstack([noise(side, random) for _ in range(3)])
    file = io.BytesIO()
    Image.fromarray(texels.clip(0, 255).astype(np.uint8)).save(file, form, quality=90)
    return file.getvalue()


def torus(rings: int = 128, sides: int = 64) -> list[NDArray[Any]]:
    """Positions, normals, UVs and indices, of 16,384 triangles."""
    uv = np.stack(np.meshgrid(np.linspace(0, 1, rings + 1), np.linspace(0, 1, sides + 1)), -1).reshape(-1, 2)
    around, across = 2 * np.pi * uv.T
    spine = np.stack([np.cos(around), np.sin(around), 0 * around], 1)
    normals = spine * np.cos(across)[:, None] + np.outer(np.sin(across), [0, 0, 1])
    corners = (np.arange(sides)[:, None] * (rings + 1) + np.arange(rings)).reshape(-1, 1)
    indices = corners + [0, 1, rings + 2, 0, rings + 2, rings + 1]
    return [(spine + 0.5 * normals).astype("<f4"), normals.astype("<f4"), uv.astype("<f4"), indices.astype("<u4")]


def write(path: Path, count: int, side: int, form: str, random: np.random.Generator) -> None:
    arrays = torus()
    chunks = [array.tobytes() for array in arrays] + [encoded_map(kind, side, form, random) for kind in MAPS[:count]]
    views, blob = [], b""
    for chunk in chunks:
        views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": len(chunk)})
        blob += chunk + bytes(-len(chunk) % 4)
    accessors: list[dict[str, Any]] = [
        {"bufferView": view, "componentType": 5126, "count": len(arrays[view]), "type": kind}
        for view, kind in enumerate(["VEC3", "VEC3", "VEC2"])]
    accessors[0] |= {"min": arrays[0].min(0).tolist(), "max": arrays[0].max(0).tolist()}
    accessors.append({"bufferView": 3, "componentType": 5125, "count": arrays[3].size, "type": "SCALAR"})
    base: dict[str, Any] = {"metallicFactor": 0.5}
    material: dict[str, Any] = {"pbrMetallicRoughness": base, "emissiveFactor": [int(count == len(MAPS))] * 3}
    for index, kind in enumerate(MAPS[:count]):
        (base if kind in ("baseColor", "metallicRoughness") else material)[f"{kind}Texture"] = {"index": index}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}], "materials": [material], "accessors": accessors,
        "textures": [{"source": index} for index in range(count)],
        "images": [{"bufferView": 4 + index, "mimeType": f"image/{form.lower()}"} for index in range(count)],
        "bufferViews": views, "buffers": [{"byteLength": len(blob)}]}).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(blob), len(text), b"JSON") + text +
                     struct.pack("<I4s", len(blob), b"BIN") + blob)


def write_all(folder: Path) -> None:
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    for index, asset in enumerate(ASSETS):
        write(folder / "assets" / f"asset{index}.glb", *asset, random)
    write(folder / "hero.glb", *HERO, random)
