"""Scenes and sweeps made from `headlight schema`, so that a new key is tried without being listed here."""
from support.mesh_files import Gltf, ply
from support.program import ROOT, unit

# Where a key of each definition is set. A material's bare key goes to every object.
PREFIXES = {"scene": "", "camera": "camera.", "light": "lights.0.", "material": "", "object": "objects.0.",
            "output": "output."}
NOT_OF_A_FRAME = {"$schema", "format", "extends", "under_pbr", "sweep", "grid", "output.path", "output.fps"}
NAMES_IN_A_FILE = {"camera.from_file", "objects.0.variant", "objects.0.animation"}  # see test_animation.py
INCLUDES_PBR = """#define shade base
#include "models/pbr.glsl"
#undef shade
Terms shade(Surface s, Light l) { return base(s, l); }
"""
IMAGES = ["a.png", "b.png", "c.png"]


def pose(x):
    return [[1, 0, 0, x], [0, 1, 0, 0.5], [0, 0, 1, 6], [0, 0, 0, 1]]


# The keys for which the schema's type and range would give no valid or no visible scene.
CHOICES = {
    "lighting_model": ["blinn-phong", "phong", "lambert", "unlit", "pbr", "own.glsl", "includes.glsl"],
    "objects.0.mesh": ["knot", "torus", "mapped.gltf", "cloud.ply"], "objects.0.segments": [5, 8, 12],
    "camera.position": [[0, 1, 6], [3, 2, 5], [-4, 1, 3]], "camera.pose": [pose(0), pose(0.5), pose(-1)],
    "camera.intrinsics": [[40, 40, 20, 15], [50, 44, 18, 12]], "camera.fov": [30, 45, 70], "camera.near": [0.1, 1, 6.5],
    "camera.far": [8, 30, 50], "camera.height": [3, 5], "lights.0.cutoff": [10, 30, 100, 180],
    "output.size": [[40, 30], [33, 37], 24], "output.layers": [[], ["depth", "normal"], ["id", "mask", "camera"]]}


def write_files(headlight, random):
    for name in IMAGES:
        headlight.write(name, random.integers(40, 256, (4, 8, 4 if name == "c.png" else 3)))
    headlight.write("own.glsl", (ROOT / "configs/models/toon.glsl").read_text().replace("* band,", "* band * UV,")
                    .replace("UV", "(0.6 + 0.4 * surface.uv.x)"))
    headlight.write("includes.glsl", INCLUDES_PBR)
    headlight.write("cloud.ply", ply(unit(random.normal(size=(200, 3))) * 0.5, []))
    gltf = Gltf()
    material = {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}, "baseColorTexture": {"index": 1}},
                "alphaMode": "MASK", "doubleSided": True}
    gltf.primitive([[-1, -1, 0], [1, -1, 0], [1, 1, 0.3], [-1, 1, 0]], [0, 1, 2, 0, 2, 3], material=material,
                   TEXCOORD_0=gltf.accessor([[0, 0], [1, 0], [1, 1], [0, 1]]),
                   COLOR_0=gltf.accessor(random.random((4, 3))))
    gltf.json.update(textures=[{"source": 0}, {"source": 1}], images=[{"uri": "a.png"}, {"uri": "c.png"}])
    headlight.write("mapped.gltf", gltf.text())


def plain_scene():
    """Every kind of primitive, a shadow, and an environment: what each cache and each path has to get right."""
    return {"lighting_model": "own.glsl", "environment": "b.png", "camera": {"elevation": 25, "zoom": 1.3},
            "lights": [{"type": "spot", "position": [1, 4, 3], "direction": [-1, -4, -3], "shadow": True,
                        "intensity": 2},
                       {"space": "camera", "intensity": 0.4}],
            "objects": [{"mesh": "knot", "segments": 8}, {"mesh": "mapped.gltf", "translate": [0, 0, -1.2]},
                        {"mesh": "cloud.ply", "translate": [1.2, 0.5, 0.6]},
                        {"mesh": "plane", "scale": 1.8, "translate": [0, -1.1, 0]}],
            "output": {"size": [40, 30]}}


def without_nulls(schema):
    if not isinstance(schema, dict):
        return schema
    if {"type": "null"} in schema.get("anyOf", []):
        schema = {**{key: value for key, value in schema.items() if key != "anyOf"}, **schema["anyOf"][0]}
    return {key: without_nulls(value) for key, value in schema.items()}


class Keys:
    def __init__(self, schema):
        schema = without_nulls(schema)
        self.definitions = {"scene": schema, **schema["$defs"]}
        self.schemas = {prefix + key: row for name, prefix in PREFIXES.items()
                        for key, row in self.definitions[name]["properties"].items()
                        if prefix + key not in NOT_OF_A_FRAME | NAMES_IN_A_FILE and not self.only_holds_keys(row)}

    def only_holds_keys(self, row):
        """The camera, a list of lights, and the like: the keys inside them are swept themselves."""
        inner = row.get("items") or row.get("additionalProperties") or row
        return "$ref" in inner and not inner["$ref"].endswith("/material") or "additionalProperties" in row

    def value(self, key, random):
        return pick(CHOICES[key], random) if key in CHOICES else self.of_schema(self.schemas[key], random)

    def of_schema(self, row, random):
        if "$ref" in row:
            rows = self.definitions[row["$ref"].split("/")[-1]]["properties"]
            return {key: self.of_schema(rows[key], random) for key in random.choice(list(rows), 3)}
        if "anyOf" in row:  # but no material's name, which would have to exist, and no list of unknown length
            usable = [each for each in row["anyOf"] if each != {"type": "string"} and ("items" in each)
                      == ("minItems" in each)]
            return self.of_schema(pick(usable, random), random)
        if "enum" in row:
            return pick(row["enum"], random)
        if "items" in row:
            return [self.of_schema(row["items"], random) for _ in range(row["minItems"])]
        if row["type"] == "string":
            return pick(IMAGES if row.get("title") == "file" else ["#20c060", "#f0a010", "#3050ff"], random)
        if row["type"] == "boolean":
            return bool(random.integers(2))
        low, high = row.get("minimum", row.get("exclusiveMinimum", -1.5)), row.get("maximum", 1.5)
        if row["type"] == "integer":
            return int(random.integers(low, high + 1))
        ends = [row[end] for end in ("minimum", "maximum") if end in row and "maximum" in row]
        return pick(ends,
                    random) if ends and random.random() < 0.3 else round(low + (high - low) * random.uniform(0.1, 1), 3)


def pick(choices, random):
    return choices[random.integers(len(choices))]
