// Preloaded in place of an NVIDIA driver: three EGL devices that are not in CUDA's order, all backed by the
// surfaceless platform. As with NVIDIA's, a device's number is its place in CUDA_VISIBLE_DEVICES.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::array<char, 3> cuda_names{'2', '0', '1'};

EGLBoolean list_devices(EGLint /*most*/, EGLDeviceEXT* devices, EGLint* count) {
  for (*count = 0; *count < std::ssize(cuda_names); ++*count) devices[*count] = &cuda_names.at(*count);
  return EGL_TRUE;
}

const char* device_string(EGLDeviceEXT /*device*/, EGLint /*name*/) { return "EGL_NV_device_cuda"; }

EGLBoolean device_number(EGLDeviceEXT device, EGLint /*attribute*/, EGLAttrib* number) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::size_t place =
      std::string_view(visible != nullptr ? visible : "0,1,2").find(*static_cast<char*>(device));
  if (place == std::string_view::npos) return EGL_FALSE;
  *number = static_cast<EGLAttrib>(place / 2);
  return EGL_TRUE;
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* procname) {
  using Any = __eglMustCastToProperFunctionPointerType;
  const std::string_view name = procname;
  if (name == "eglQueryDevicesEXT") return reinterpret_cast<Any>(list_devices);
  if (name == "eglQueryDeviceStringEXT") return reinterpret_cast<Any>(device_string);
  if (name == "eglQueryDeviceAttribEXT") return reinterpret_cast<Any>(device_number);
  return real<decltype(eglGetProcAddress)>("eglGetProcAddress")(procname);
}

EGLDisplay eglGetPlatformDisplay(EGLenum /*platform*/, void* native_display, const EGLAttrib* attrib_list) {
  if (native_display != nullptr) std::putchar(*static_cast<char*>(native_display));
  return real<decltype(eglGetPlatformDisplay)>("eglGetPlatformDisplay")(EGL_PLATFORM_SURFACELESS_MESA,
                                                                        nullptr, attrib_list);
}
