"""Running headlight, and small scenes to give it."""
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("HEADLIGHT", ROOT / "build" / "headlight")).resolve()
CASES = ROOT / "tests" / "cases"


class Headlight:
    def __init__(self, folder):
        self.folder = folder

    def command(self, *arguments):
        return [str(BINARY), *map(str, arguments)]

    def run(self, *arguments, status=0, stdin=b"", env=None, prefix=(), **options):
        """`status` may be a tuple of allowed ones. The result's stderr is text."""
        result = subprocess.run([*map(str, prefix), *self.command(*arguments)], input=stdin, capture_output=True,
                                cwd=self.folder, env={**os.environ, **(env or {})}, timeout=600, **options)
        result.stderr = result.stderr.decode(errors="replace")
        assert result.returncode in np.ravel(status), f"status {result.returncode}: {result.stderr[-3000:]}"
        return result

    def error(self, *arguments, status=2, **options):
        return self.run(*arguments, status=status, **options).stderr

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content.astype(np.uint8)).save(path)
        elif isinstance(content, (dict, list)):
            path.write_text(json.dumps(content, default=np.ndarray.tolist))
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def draw(self, scene, *arguments, command="render", **options):
        """The picture of a scene, given as a dict or as an input's name."""
        name = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        return pixels(io.BytesIO(self.run(command, name, "-o", "-", *arguments, **options).stdout))

    def layers(self, scene, *arguments):
        """The picture of a scene under "image", and each layer under its name."""
        self.run("render", self.write("scene.json", scene), "-o", "a.png", *arguments,
                 "-D", 'output.layers=["depth","id","normal","mask","camera"]')
        return {"image": self.image("a.png"), "normal": self.image("a.normal.png"), "mask": self.image("a.mask.png"),
                "depth": np.load(self.folder / "a.depth.npy"), "id": np.load(self.folder / "a.id.npy"),
                "camera": self.json("a.camera.json")}

    def timings(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--timings", "-", **options).stdout)

    def image(self, name):
        return pixels(self.folder / name)

    def json(self, name):
        return json.loads((self.folder / name).read_text())

    def files(self, folder="."):
        """Every file below a folder, hidden ones too, with its bytes."""
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in sorted(top.rglob("*")) if path.is_file()}

    def peak_megabytes(self, *arguments):
        self.run(*arguments, prefix=["/usr/bin/time", "-f", "%M", "-o", "peak.txt"])
        return int((self.folder / "peak.txt").read_text()) / 1024


def pixels(file):
    return np.asarray(Image.open(file)).astype(int)


def centre(image):
    return image[image.shape[0] // 2, image.shape[1] // 2]


def largest_difference(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).max()


def passes(frame):
    return [each["name"] for each in frame["passes"]]


def head_on(*objects, height=2, size=32, at=(0, 0), **top):
    """An orthographic view down -Z, centred on `at`, with one sample a pixel."""
    return {"camera": {"projection": "orthographic", "position": [*at, 10], "target": [*at, 0], "height": height},
            "objects": list(objects), **top, "output": {"size": size, "antialias": 1, **top.get("output", {})}}


def card(z=0, scale=1, **material):
    """A square from -scale to scale that faces +Z, with u to the right and v up."""
    return {"mesh": "plane", "rotate": [90, 0, 0], "scale": scale, "translate": [0, 0, z], "material": material}


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def encode_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def decode_srgb(encoded):
    encoded = np.asarray(encoded, float)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
