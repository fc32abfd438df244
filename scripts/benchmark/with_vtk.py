"""The jobs in VTK, the engine under F3D, PyVista and ParaView: with_vtk.py JOB OUT_DIR MESH...

It has the fewest imports that do the work, and 2 x 2 supersampling, which on llvmpipe beats 4x MSAA.
"""
import math
import os
import sys
from pathlib import Path
from typing import Any

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401
from PIL import Image
from vtkmodules.vtkCommonCore import vtkObject, vtkUnsignedCharArray
from vtkmodules.vtkFiltersCore import vtkTriangleMeshPointNormals
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkSTLReader
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkRenderingCore import vtkActor, vtkLight, vtkPolyDataMapper, vtkRenderer, vtkRenderWindow

SIZES = {"single": 1024, "grid": 256, "turntable": 512, "thumbs": 256, "assets": 256, "hero": 1024}


class Window:
    def __init__(self, size: int) -> None:
        os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkEGLRenderWindow"
        self.side = 2 * size
        self.window, self.renderer, self.pixels = vtkRenderWindow(), vtkRenderer(), vtkUnsignedCharArray()
        self.window.SetOffScreenRendering(1)
        self.window.SetMultiSamples(0)
        self.window.SetSize(self.side, self.side)
        self.window.AddRenderer(self.renderer)

    def picture(self) -> Any:
        self.window.Render()
        self.window.GetRGBACharPixelData(0, 0, self.side - 1, self.side - 1, 0, self.pixels, 0)
        image = Image.frombuffer("RGB", (self.side, self.side), bytes(memoryview(self.pixels)), "raw", "RGBX", 0, -1)
        return image.reduce(2).convert("RGB")


def draw_assets(size: int, out: Path, paths: list[Path]) -> None:
    """Each glTF framed, with its own materials and maps."""
    from vtkmodules.vtkIOImport import vtkGLTFImporter  # which the other jobs need not wait for

    vtkObject.GlobalWarningDisplayOff()
    window = Window(size)
    for path in paths:
        window.renderer.RemoveAllViewProps()
        importer = vtkGLTFImporter()
        importer.SetFileName(str(path))
        importer.SetRenderWindow(window.window)
        importer.Update()
        window.renderer.ResetCamera()
        window.picture().save(out / f"{path.stem}-0000.png", compress_level=1)


class Studio(Window):
    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.mapper = vtkPolyDataMapper()
        renderer, actor, light = self.renderer, vtkActor(), vtkLight()
        actor.SetMapper(self.mapper)
        renderer.AddActor(actor)
        light.SetLightTypeToCameraLight()
        light.SetPosition(0.55, 0.55, 1.0)
        renderer.AddLight(light)
        self.look, self.camera = actor.GetProperty(), renderer.GetActiveCamera()
        self.look.SetDiffuseColor(0.6, 0.2, 0.2)
        self.look.SetAmbient(0.1)
        self.camera.SetViewAngle(45)
        self.camera.SetClippingRange(0.1, 100)

    def load(self, path: Path) -> None:
        reader = {".obj": vtkOBJReader, ".stl": vtkSTLReader, ".ply": vtkPLYReader}[path.suffix]()
        reader.SetFileName(str(path))
        normals = vtkTriangleMeshPointNormals()
        normals.SetInputConnection(reader.GetOutputPort())
        self.mapper.SetInputConnection(normals.GetOutputPort())

    def draw(self, ks: float = 0.5, shininess: float = 32, azimuth: float = 0) -> Any:
        self.look.SetSpecular(ks)
        self.look.SetSpecularPower(shininess)
        self.camera.SetPosition(3.6 * math.sin(math.radians(azimuth)), 0, 3.6 * math.cos(math.radians(azimuth)))
        return self.picture()


def main() -> None:
    job, out = sys.argv[1], Path(sys.argv[2])
    size = SIZES[job]
    out.mkdir(parents=True, exist_ok=True)
    if job in ("assets", "hero"):
        return draw_assets(size, out, list(map(Path, sys.argv[3:])))
    studio = Studio(size)
    for mesh in map(Path, sys.argv[3:]):
        studio.load(mesh)
        if job == "grid":
            sheet = Image.new("RGB", (8 * size, 8 * size))
            for row in range(8):
                for column in range(8):
                    sheet.paste(studio.draw((row + 1) / 8, 2 ** column), (column * size, row * size))
            sheet.save(out / "grid.png", compress_level=1)
        else:
            for index in range(120 if job == "turntable" else 1):
                studio.draw(azimuth=3 * index).save(out / f"{mesh.stem}-{index:04}.png", compress_level=1)


if __name__ == "__main__":
    main()
