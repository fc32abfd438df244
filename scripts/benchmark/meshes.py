"""The benchmark's meshes, all within [-1, 1]."""
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

BUNNY = Path("/usr/share/glmark2/models/bunny.obj")  # from glmark2-data: 69,666 triangles

Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]


def subdivided(mesh: Mesh) -> Mesh:
    """Each triangle as four."""
    positions, faces = mesh
    ends = np.sort(faces[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    keys, edge_of = np.unique(ends[:, 0] * len(positions) + ends[:, 1], return_inverse=True)
    middles = (positions[keys // len(positions)] + positions[keys % len(positions)]) / 2
    six = np.hstack([faces, len(positions) + edge_of.reshape(-1, 3)])
    return np.vstack([positions, middles]), six[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]].reshape(-1, 3)


def icosphere(levels: int) -> Mesh:
    golden = (1 + 5 ** 0.5) / 2
    corners = np.array([np.roll([0, a, b * golden], turn) for turn in range(3) for a in (-1, 1) for b in (-1, 1)])
    near = np.linalg.norm(corners[:, None] - corners, axis=2) < 2.1
    triples = np.argwhere(near[:, :, None] & near[:, None, :] & near[None, :, :])
    mesh = corners, triples[(triples[:, 0] < triples[:, 1:].min(1)) & (np.linalg.det(corners[triples]) > 0.1)]
    for _ in range(levels):
        positions, faces = subdivided(mesh)
        mesh = positions / np.linalg.norm(positions, axis=1, keepdims=True), faces
    return mesh


def write(path: Path, mesh: Mesh) -> None:
    positions, faces = mesh
    with path.open("wb") as file:
        if path.suffix == ".obj":
            np.savetxt(file, positions, "v %.8f %.8f %.8f")
            np.savetxt(file, faces + 1, "f %d %d %d")
        elif path.suffix == ".ply":
            file.write(f"ply\nformat binary_little_endian 1.0\nelement vertex {len(positions)}\nproperty float x\n"
                       f"property float y\nproperty float z\nelement face {len(faces)}\n"
                       "property list uchar int vertex_indices\nend_header\n".encode())
            records = np.full(len(faces), 3, [("count", "u1"), ("corners", "<i4", 3)])
            records["corners"] = faces
            file.write(positions.astype("<f4").tobytes() + records.tobytes())
        else:
            facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
            facets["corners"] = positions[faces]
            file.write(bytes(80) + len(faces).to_bytes(4, "little") + facets.tobytes())


def write_all(folder: Path) -> None:
    (folder / "thumbs").mkdir(parents=True, exist_ok=True)
    shutil.copy(BUNNY, folder)
    lines = [line.split() for line in BUNNY.read_text().splitlines() if line]
    bunny = (np.array([line[1:] for line in lines if line[0] == "v"], float),
             np.array([line[1:] for line in lines if line[0] == "f"], int) - 1)
    big = subdivided(subdivided(bunny))  # 1,114,656 triangles
    for suffix in ("ply", "stl", "obj"):
        write(folder / f"big.{suffix}", big)
    write(folder / "sphere.ply", icosphere(4))  # 5,120 triangles
    random = np.random.default_rng(0)
    for index in range(100):
        positions, faces = icosphere(3 + index % 3)  # 1,280 to 20,480 triangles
        bumps = np.sin(positions @ random.normal(0, 3, (3, 6)) + random.uniform(0, 6, 6)).mean(axis=1)
        suffix = ("ply", "stl", "obj", "stl")[index % 4]
        write(folder / "thumbs" / f"blob{index:03}.{suffix}", (positions * (0.7 + 0.3 * bumps)[:, None], faces))
