"""A rig drawn by the driver's own glLight and glMaterial, in a compatibility context."""
import ctypes
from ctypes import byref, c_double, c_float, c_int, c_uint, c_void_p

import numpy as np

from support.rigs import camera_axes, object_matrix

EGL_PLATFORM_DEVICE, EGL_OPENGL_API = 0x313F, 0x30A2
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0x8CE0, 0x8D00
RGBA8, DEPTH24, RGBA, UNSIGNED_BYTE, COLOR_AND_DEPTH_BITS, TRIANGLES = 0x8058, 0x81A6, 0x1908, 0x1401, 0x4100, 4
DEPTH_TEST, LIGHTING, NORMALIZE, DITHER, LIGHT0, MODELVIEW, PROJECTION = (
    0xB71, 0xB50, 0xBA1, 0xBD0, 0x4000, 0x1700, 0x1701)
LOCAL_VIEWER, TWO_SIDE, MODEL_AMBIENT, FRONT, BACK, CW, CCW = 0xB51, 0xB52, 0xB53, 0x404, 0x405, 0x900, 0x901
(AMBIENT, DIFFUSE, SPECULAR, POSITION, SPOT_DIRECTION, SPOT_EXPONENT, SPOT_CUTOFF,
 CONSTANT_ATTENUATION) = range(0x1200, 0x1208)
EMISSION, SHININESS = 0x1600, 0x1601


def floats(*values):
    flat = np.hstack(values)
    return (c_float * len(flat))(*flat)


class FixedFunction:
    def __init__(self, width, height):
        self.size = width, height
        self.find = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
        self.find.restype = c_void_p
        devices, count = (c_void_p * 16)(), c_int()
        self.eglQueryDevicesEXT(16, devices, byref(count))
        assert any(self.make_current(c_void_p(device)) for device in devices[:count.value]), "no EGL device works"
        self.glBindFramebuffer(FRAMEBUFFER, self.new(self.glGenFramebuffers))
        for storage, attachment in ((RGBA8, COLOR_ATTACHMENT), (DEPTH24, DEPTH_ATTACHMENT)):
            buffer = self.new(self.glGenRenderbuffers)
            self.glBindRenderbuffer(RENDERBUFFER, buffer)
            self.glRenderbufferStorage(RENDERBUFFER, storage, width, height)
            self.glFramebufferRenderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, buffer)
        self.glViewport(0, 0, width, height)
        for capability in (DEPTH_TEST, LIGHTING, NORMALIZE):
            self.glEnable(capability)
        self.glDisable(DITHER)

    def __getattr__(self, name):
        returns = c_void_p if name in ("eglGetPlatformDisplay", "eglCreateContext") else c_uint
        function = ctypes.CFUNCTYPE(returns)(self.find(name.encode()))
        function.argtypes = None
        setattr(self, name, function)
        return function

    def make_current(self, device):
        display = c_void_p(self.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE, device, None))
        if not self.eglInitialize(display, None, None):
            return False
        self.eglBindAPI(EGL_OPENGL_API)
        return self.eglMakeCurrent(display, None, None, c_void_p(self.eglCreateContext(display, None, None, None)))

    @staticmethod
    def new(generate):
        name = c_uint()
        generate(1, byref(name))
        return name

    def set_projection(self, camera):
        flat = camera["projection"] == "orthographic"
        top = camera["height"] / 2 if flat else np.tan(np.radians(camera["fov"]) / 2)
        right = top * self.size[0] / self.size[1]
        self.glMatrixMode(PROJECTION)
        self.glLoadIdentity()
        (self.glOrtho if flat else self.glFrustum)(*map(c_double, (-right, right, -top, top, 1, 8)))
        self.glMatrixMode(MODELVIEW)

    def load_view(self, camera):
        self.glLoadIdentity()
        self.multiply(camera_axes(camera))
        self.glTranslated(*map(c_double, -camera["position"]))

    def multiply(self, linear):
        matrix = np.eye(4)
        matrix[:3, :3] = linear
        self.glMultMatrixf(floats(matrix.T.ravel()))

    def set_light(self, number, light, camera):
        self.glEnable(number)
        self.load_view(camera)
        if light["space"] == "camera":
            self.glLoadIdentity()
        at_infinity = light["type"] == "directional"
        self.glLightfv(number, POSITION, floats(-light["direction"], 0) if at_infinity else floats(light["position"],
                                                                                                   1))
        self.glLightfv(number, SPOT_DIRECTION, floats(light["direction"]))
        self.glLightfv(number, SPOT_CUTOFF, floats(light["cutoff"] if light["type"] == "spot" else 180))
        self.glLightfv(number, SPOT_EXPONENT, floats(light["exponent"]))
        for name, key in ((AMBIENT, "ambient"), (DIFFUSE, "diffuse"), (SPECULAR, "specular")):
            self.glLightfv(number, name, floats(light[key] * light["intensity"], 1))
        for offset, coefficient in enumerate(light["attenuation"]):
            self.glLightfv(number, CONSTANT_ATTENUATION + offset, floats(coefficient))

    def render(self, scene, mesh):
        camera, item = scene["camera"], scene["objects"][0]
        self.glClear(COLOR_AND_DEPTH_BITS)
        self.set_projection(camera)
        self.glLightModelfv(MODEL_AMBIENT, floats(scene["ambient"], 1))
        self.glLightModeli(LOCAL_VIEWER, int(scene["local_viewer"] and camera["projection"] == "perspective"))
        self.glLightModeli(TWO_SIDE, int(scene["two_sided"]))
        for index in range(8):
            self.glDisable(LIGHT0 + index)
        for index, light in enumerate(scene["lights"]):
            self.set_light(LIGHT0 + index, light, camera)
        for side, material in ((FRONT, item["material"]), (BACK, item["back_material"])):
            for name, key in ((AMBIENT, "ka"), (DIFFUSE, "kd"), (SPECULAR, "ks"), (EMISSION, "ke"),
                              (SHININESS, "shininess")):
                self.glMaterialfv(side, name, floats(material[key], 1))

        self.load_view(camera)
        self.glTranslated(*map(c_double, item["translate"]))
        self.multiply(object_matrix(item))
        self.glFrontFace(CW if np.prod(item["scale"]) < 0 else CCW)
        self.glBegin(TRIANGLES)
        for vertex in mesh.faces.ravel():
            self.glNormal3fv(floats(mesh.normals[vertex]))
            self.glVertex3fv(floats(mesh.positions[vertex]))
        self.glEnd()
        picture = np.zeros((*self.size[::-1], 4), np.uint8)
        self.glReadPixels(0, 0, *self.size, RGBA, UNSIGNED_BYTE, c_void_p(picture.ctypes.data))
        assert self.glGetError() == 0
        return picture[::-1].astype(int)
