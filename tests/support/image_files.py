"""Small images in every format. As a program, it writes them into a folder."""
import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def image_files():
    """Noise in every format, with each of the codings that takes a path of its own through the decoder."""
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8))
    files = {}
    for name, image, options in [("a.png", noise, {}), ("b.png", noise.quantize(9), {}), ("a.jpg", noise, {}),
                                 ("b.jpg", noise, {"progressive": True}), ("a.tga", noise, {}),
                                 ("b.tga", noise, {"rle": True}), ("a.bmp", noise, {}),
                                 ("b.bmp", noise.quantize(9), {}),
                                 ("a.gif", noise, {}), ("a.ppm", noise, {})]:
        data = io.BytesIO()
        image.save(data, Image.registered_extensions()[name[1:]], **options)
        files[name] = data.getvalue()
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 16\n"
    return {**files, "a.hdr": header + bytes([99, 50, 20, 128]) * 256,
            "b.hdr": header + (bytes([2, 2, 0, 16]) + (bytes([16]) + bytes(range(120, 136))) * 4) * 16}


if __name__ == "__main__":
    for file_name, content in image_files().items():
        (Path(sys.argv[1]) / file_name).write_bytes(content)
