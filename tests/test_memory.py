"""Peak memory stays flat as a batch grows."""
import numpy as np
import pytest

from support import mesh_files, rigs

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


@pytest.mark.measures
def test_memory_is_flat_over_distinct_shaders(headlight, monkeypatch):
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
    monkeypatch.setenv("GALLIVM_PERF", "nopt")  # only to be quick
    models = [headlight.write(f"{index}.glsl", "Terms shade(Surface surface, Light light) "
                              f"{{ return Terms(vec3({index}.0 / 510.0), vec3(0), vec3(0)); }}")
              for index in range(160)]
    few, many = (headlight.peak_megabytes("render", "cube", "--size", 8, "-j", 1, "-o", "out/{index}.png", "--sweep",
                                          "lighting_model=" + ",".join(models[:count])) for count in (80, 160))
    assert many - few < 20  # keeping them all takes over 80


@pytest.mark.measures
def test_memory_is_flat_over_distinct_meshes(headlight):
    mesh = rigs.blob(np.random.default_rng(0), 16, 24)
    content = mesh_files.ply(mesh.positions, mesh.faces, order="<")  # about 50 kB once loaded and uploaded
    names = [headlight.write(f"meshes/{index}.ply", content) for index in range(5000)]
    few, many = (headlight.peak_megabytes("render", "--from", headlight.write("list.txt", "\n".join(names[:count])),
                                          "--size", 8, "-j", 2, "-o", "out/{name}.png") for count in (500, 5000))
    assert many - few < 20


@pytest.mark.measures
def test_memory_is_flat_over_many_frames_apart_from_their_records(headlight):
    few, many = (headlight.peak_megabytes("render", "cube", "--turntable", count, "--size", 32, "-j", 2, "-o", "a.gif")
                 for count in (1000, 100000))
    assert (many - few) * 2 ** 20 / 99000 < 1000  # bytes a frame; its picture alone is 3,072


@pytest.mark.measures
def test_a_texture_that_is_drawn_once_is_not_held_twice(headlight):
    def mesh(side):
        keys = ["map_Kd", "map_Ks", "map_Ke", "norm"]
        maps = [f"{key} {headlight.write(key + '.png', np.full((side, side, 3), 99))}" for key in keys]
        headlight.write("m.mtl", "\n".join(["newmtl m", *maps]))
        return headlight.write("a.obj", "mtllib m.mtl\n" + TRIANGLE)
    small, large = (headlight.peak_megabytes("render", mesh(side), "--size", 8, "-j", 1) for side in (8, 2048))
    assert large - small < 125  # the four take 64 MB as images, and 85 MB with mipmaps


@pytest.mark.measures
def test_memory_does_not_grow_with_the_triangles_of_many_small_objects(headlight):
    def scene(count):
        return headlight.write("s.json", {"objects": [{"mesh": "sphere", "translate": [0, 0, index / 1000]}
                                                      for index in range(count)]})
    few, many = (headlight.peak_megabytes("render", scene(count), "--size", 256, "-j", 2) for count in (20, 300))
    assert many - few < 40  # 280 more spheres show 450,000 triangles, for which llvmpipe would hold 270 MB
