"""Seeded random meshes and lighting rigs. A rig is a scene with every value spelt out."""
from collections import namedtuple

import numpy as np

from support.program import unit

Mesh = namedtuple("Mesh", "positions normals faces")


def blob(random, rings=6, around=9, opened=False):
    """A bumpy ball of outward triangles. An opened one lacks a third of them, so its inside shows."""
    polar, turn = np.meshgrid(np.pi * np.arange(1, rings) / rings, 2 * np.pi * np.arange(around) / around,
                              indexing="ij")
    middle = np.stack([np.sin(polar) * np.sin(turn), np.cos(polar), np.sin(polar) * np.cos(turn)], -1).reshape(-1, 3)
    directions = np.vstack([middle, [[0, 1, 0], [0, -1, 0]]])
    top, last = len(middle), len(middle) - around
    faces = []
    for a in range(around):
        b = (a + 1) % around
        faces += [[top, a, b], [top + 1, last + b, last + a]]
        for row in range(0, last, around):
            faces += [[row + a, row + around + a, row + around + b], [row + a, row + around + b, row + b]]
    faces = np.array(faces)
    if opened:
        faces = faces[random.random(len(faces)) > 0.33]
    # Multiples of 1/1024 are the same number in every format.
    positions = np.round(1024 * directions * random.uniform(0.85, 1, (len(directions), 1))) / 1024
    return Mesh(positions, unit(directions + random.normal(0, 0.08, directions.shape)), faces)


def material(random):
    return {"ka": random.uniform(0, 0.5, 3), "kd": random.uniform(0, 0.8, 3), "ks": random.uniform(0.2, 0.8, 3),
            "ke": random.uniform(0, 0.1, 3), "shininess": float(random.choice([0, 1, 2.5, 10, 32, 128]))}


def light(random, count):
    position = unit(random.normal(size=3) + [0, 0, 0.7]) * random.uniform(2, 5)
    return {"type": str(random.choice(["directional", "point", "spot"])),
            "space": str(random.choice(["world", "camera"])),
            "position": position, "direction": random.normal(0, 0.3, 3) - position,
            "ambient": random.uniform(0, 0.2, 3) * random.integers(2), "diffuse": random.uniform(0, 1, 3),
            "specular": random.uniform(0, 1, 3), "intensity": random.uniform(0.8, 1.6) / count ** 0.6,
            "attenuation": random.uniform([0.5, 0, 0], [1, 0.2, 0.05]) if random.random() < 0.7 else [1, 0, 0],
            "cutoff": float(random.choice([random.uniform(8, 90), 180], p=[0.85, 0.15])),
            "exponent": float(random.choice([0, 1, 6, 20]))}


def rig(random, light_count):
    projection = "orthographic" if random.random() < 0.2 else "perspective"
    return {"ambient": random.uniform(0, 0.3, 3), "local_viewer": bool(random.random() < 0.6),
            "two_sided": bool(random.random() < 0.7),
            "camera": {"position": unit(random.normal(size=3) * [1, 0.5, 1]) * 4, "fov": 38, "height": 2.8,
                       "projection": projection},
            "lights": [light(random, light_count) for _ in range(light_count)],
            "objects": [{"mesh": "blob.obj", "material": material(random), "back_material": material(random),
                         "scale": random.uniform(0.7, 1.2, 3) * random.choice([1, -1], 3, p=[0.8, 0.2]),
                         "rotate": random.uniform(-180, 180, 3), "translate": random.uniform(-0.15, 0.15, 3)}],
            "output": {"size": [96, 80], "antialias": 1, "background": "transparent"}}


def object_matrix(item):
    """The linear part of an object's transform: scale, then rotation about X, Y and Z."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(item["rotate"])), np.sin(np.radians(item["rotate"]))
    return (np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]) @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
            @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]]) @ np.diag(item["scale"]))


def camera_axes(camera):
    """Right, up and back as rows, for a camera that looks at the origin with Y up."""
    back = unit(camera["position"])
    right = unit(np.cross([0, 1, 0], back))
    return np.array([right, np.cross(back, right), back])
