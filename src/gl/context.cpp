#include "gl/context.hpp"

#include <EGL/egl.h>
#include <glad/gl.h>

#include <array>
#include <mutex>

#include "base/error.hpp"

namespace headlight {
namespace {

/// Starting and ending a display loads and unloads the driver, so one thread does it at a time.
std::mutex display_mutex;

void* initialised(void* display) {
  const std::scoped_lock lock(display_mutex);
  if (display == EGL_NO_DISPLAY) throw system_failure("no EGL driver offers it");
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
    throw system_failure("its driver did not start (EGL error {:#x})", eglGetError());
  }
  return display;
}

void terminate(void* display) {
  const std::scoped_lock lock(display_mutex);
  eglTerminate(display);
}

}  // namespace

Context::Context(void* display) : display_(initialised(display), terminate) {
  constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                          EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  handle_ = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, version.data());
  if (handle_ == EGL_NO_CONTEXT)
    throw system_failure("it has no OpenGL 4.5 (EGL error {:#x})", eglGetError());
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, handle_) == EGL_FALSE) {
    throw system_failure("its context cannot be used without a surface (EGL error {:#x})", eglGetError());
  }
  // libglvnd's entry points serve every context, so once is enough.
  [[maybe_unused]] static const int loaded = gladLoadGL(eglGetProcAddress);
}

Context::~Context() {
  eglMakeCurrent(display_.get(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_.get(), handle_);
}

std::string current_renderer() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

void require_no_gl_error() {
  const GLenum code = glGetError();
  if (code == GL_OUT_OF_MEMORY)
    throw system_failure("the device is out of memory; try a smaller --size or smaller textures");
  if (code != GL_NO_ERROR) throw system_failure("the driver reported OpenGL error {:#x}", code);
}

}  // namespace headlight
