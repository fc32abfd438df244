"""One mesh as the bytes of every format and dialect. A writer takes positions and polygons."""
import base64
import json
import struct
import subprocess
import zlib
from functools import partial

import numpy as np


def rows(values, prefix="", number="{!r}", separator=" "):
    return [prefix + separator.join(number.format(value) for value in np.asarray(row).tolist()) for row in values]


def text(lines, newline="\n", start=""):
    return (start + newline.join(lines) + newline).encode()


def obj(positions, faces, normals=None, relative=False, corner="{0}", number="{!r}", separator=" ", **style):
    lines = rows(positions, "v ", number, separator) + ["vt 0 0", "g part"]
    if normals is not None:
        lines, corner = lines + rows(normals, "vn "), "{0}//{0}"
    shift = -len(positions) if relative else 1
    return text(lines + rows([np.array(face) + shift for face in faces], "f ", corner, separator), **style)


def off(positions, faces, header="OFF\n", end="", **style):
    counts = f"{header}{len(positions)} {len(faces)} 0".split("\n")
    return text([line + end for line in counts + rows(positions) + rows([[len(f), *f] for f in faces])], **style)


def binary_off(positions, faces):
    return (b"OFF BINARY\n" + struct.pack(">3i", len(positions), len(faces), 0) + np.array(positions, ">f4").tobytes()
            + b"".join(struct.pack(f">{len(face) + 2}i", len(face), *face, 0) for face in faces))


def ply(positions, faces, order=None, real=("float", "f"), index=("uchar int", "B", "i"), name="vertex_indices",
        newline="\n"):
    kind = {None: "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = ["ply", f"format {kind} 1.0", "comment end_header is below", f"element vertex {len(positions)}",
              "property short label", *(f"property {real[0]} {axis}" for axis in "xyz"), f"element face {len(faces)}",
              f"property list {index[0]} {name}", "element note 1", "property list uchar uchar text", "end_header"]
    if order is None:
        return text(header + rows(positions, "7 ") + rows([[len(f), *f] for f in faces]) + ["2 1 1"], newline)
    return (text(header, newline) + b"".join(struct.pack(f"{order}h3{real[1]}", 10, *each) for each in positions)
            + b"".join(struct.pack(f"{order}{index[1]}{len(f)}{index[2]}", len(f), *f) for f in faces) + b"\2\1\1")


def stl(positions, faces, upper=False, normal="0 0 0", **style):
    lines = ["solid a name"]
    for face in faces:
        corners = rows(np.asarray(positions)[list(face)], "  vertex ", "{:.10e}")
        lines += [f"facet normal {normal}", " outer loop", *corners, " endloop", "endfacet"]
    return text([line.upper() if upper else line for line in lines + ["endsolid a name"]], **style)


def binary_stl(positions, faces, header=b"binary", normal=(0, 0, 0)):
    return header.ljust(80) + struct.pack("<I", len(faces)) + b"".join(
        struct.pack("<12fH", *normal, *np.asarray(positions)[list(face)].ravel(), 0) for face in faces)


def binary_fbx(positions, faces):
    """Version 7400, with deflated arrays. assimp cannot read the binary FBX that it writes itself."""
    def value(item):
        if isinstance(item, np.ndarray):
            packed = zlib.compress(item.tobytes())
            return struct.pack("<cIII", item.dtype.char.encode(), item.size, 1, len(packed)) + packed
        return struct.pack("<cI", b"S", len(item)) + item if isinstance(item, bytes) else struct.pack("<cq", b"L", item)

    def append(data, name, values=(), children=()):
        start, fields = len(data), b"".join(map(value, values))
        data += struct.pack("<IIIB", 0, len(values), len(fields), len(name)) + name + fields
        for child in children:
            append(data, *child)
        data += bytes(13 if children else 0)
        data[start:start + 4] = struct.pack("<I", len(data))

    corners = np.array([corner for face in faces for corner in (*face[:-1], ~face[-1])], "i4")
    data = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    data += struct.pack("<IIIB", 27 + 31 + 28 + 13, 0, 0, 18) + b"FBXHeaderExtension"
    data += struct.pack("<IIIB", 27 + 31 + 28, 1, 5, 10) + b"FBXVersion" + struct.pack("<ci", b"I", 7400) + bytes(13)
    append(data, b"Objects", (), [
        (b"Geometry", (1, b"g\0\1Geometry", b"Mesh"),
         [(b"Vertices", [np.array(positions, "f8")]), (b"PolygonVertexIndex", [corners])]),
        (b"Model", (2, b"m\0\1Model", b"Mesh"), [(b"Version", [232])])])
    append(data, b"Connections", (), [(b"C", (b"OO", 2, 0)), (b"C", (b"OO", 1, 2))])
    return bytes(data + bytes(13))


class Gltf:
    """A glTF document under construction, with one buffer and one node that shows mesh 0."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                     "meshes": [{"primitives": []}], "bufferViews": [], "accessors": []}

    def view(self, data):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + b"\0" * (-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, dtype="f4", **extra):
        values = np.array(values, dtype)
        width = values.shape[1] if values.ndim > 1 else 1
        self.json["accessors"].append({
            "bufferView": self.view(values.tobytes()), "count": len(values),
            "componentType": {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[dtype],
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"), **extra})
        return len(self.json["accessors"]) - 1

    def primitive(self, positions, indices=None, index_type="u2", material=None, mode=4, **attributes):
        finite = np.nan_to_num(positions, posinf=0, neginf=0)  # JSON has no others
        bounds = {"min": np.min(finite, 0).tolist(), "max": np.max(finite, 0).tolist()}
        primitive = {"mode": mode, "attributes": {"POSITION": self.accessor(positions, **bounds), **attributes}}
        if indices is not None:
            primitive["indices"] = self.accessor(np.ravel(indices), index_type)
        if material is not None:
            self.json.setdefault("materials", []).append(material)
            primitive["material"] = len(self.json["materials"]) - 1
        self.json["meshes"][0]["primitives"].append(primitive)
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]}).encode()

    def binary(self):
        head = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        head += b" " * (-len(head) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(head) + len(self.data), len(head), b"JSON") + head
                + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data)


def draco_glb(obj_path, vertices, triangles):
    """Compressed by Draco's own encoder."""
    packed_path = obj_path.with_suffix(".drc")
    subprocess.run(["draco_encoder", "-i", obj_path, "-o", packed_path, "-qp", "16"], check=True, capture_output=True)
    gltf = Gltf()
    packed = {"bufferView": gltf.view(packed_path.read_bytes()), "attributes": {"POSITION": 0}}
    gltf.json["accessors"] = [{"componentType": 5126, "count": vertices, "type": "VEC3"},
                              {"componentType": 5123, "count": 3 * triangles, "type": "SCALAR"}]
    gltf.json["meshes"][0]["primitives"] = [{"attributes": {"POSITION": 0}, "indices": 1,
                                             "extensions": {"KHR_draco_mesh_compression": packed}}]
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return gltf.binary()


POLYGON_DIALECTS = {
    "plain.obj": obj,
    "windows.OBJ": partial(obj, newline="\r\n", start="\ufeff"),
    "mac.obj": partial(obj, newline="\r"),
    "relative.obj": partial(obj, relative=True),
    "tabs.obj": partial(obj, separator="\t", number="{:+.12E}", corner="{0}/1"),
    "continued.obj": partial(obj, separator=" \\\n  "),
    "plain.off": off,
    "glued.off": partial(off, header="OFF"),
    "headless.off": partial(off, header=""),
    "commented.Off": partial(off, end=" # note\r\n", newline="\r\n", start="\ufeff# a part\r\n"),
    "binary.off": binary_off,
    "text.ply": ply,
    "windows.PLY": partial(ply, newline="\r\n"),
    "little.ply": partial(ply, order="<"),
    "crlf-header.ply": partial(ply, order="<", newline="\r\n"),
    "big.ply": partial(ply, order=">", real=("float64", "d"), index=("uint16 uint32", "H", "I"), name="vertex_index"),
    "text.stl": stl,
    "upper.STL": partial(stl, upper=True, newline="\r\n", start="\ufeff", normal="-1.#IND00 1.#QNAN -nan(ind)"),
}
DIALECTS = {
    **POLYGON_DIALECTS,
    "binary.stl": binary_stl,
    "solid.stl": partial(binary_stl, header=b"solid part"),
    "indexed.gltf": lambda positions, faces: Gltf().primitive(positions, faces, "u1").text(),
    "soup.glb": lambda positions, faces: Gltf().primitive(np.asarray(positions)[np.ravel(faces)]).binary(),
}
