#include "gl/context.hpp"

#include <EGL/egl.h>
#include <glad/gl.h>

#include <array>

#include "base/error.hpp"

namespace headlight {

Display::Display(unsigned platform, void* device)
    : handle_(eglGetPlatformDisplay(platform, device, nullptr)) {
  if (handle_ == EGL_NO_DISPLAY) throw system_failure("no EGL driver offers it");
  if (eglInitialize(handle_, nullptr, nullptr) == EGL_FALSE) {
    throw system_failure("its driver did not start (EGL error {:#x})", eglGetError());
  }
}

Display::~Display() { eglTerminate(handle_); }

Context::Context(std::shared_ptr<const Display> display) : display_(std::move(display)) {
  constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                          EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  handle_ = eglCreateContext(display_->handle(), nullptr, EGL_NO_CONTEXT, version.data());
  if (handle_ == EGL_NO_CONTEXT)
    throw system_failure("it has no OpenGL 4.5 (EGL error {:#x})", eglGetError());
  if (eglMakeCurrent(display_->handle(), EGL_NO_SURFACE, EGL_NO_SURFACE, handle_) == EGL_FALSE) {
    const EGLint code = eglGetError();
    eglDestroyContext(display_->handle(), handle_);
    throw system_failure("its context cannot be used without a surface (EGL error {:#x})", code);
  }
  // libglvnd's entry points serve every context, so once is enough.
  [[maybe_unused]] static const int loaded = gladLoadGL(eglGetProcAddress);
}

Context::~Context() {
  eglMakeCurrent(display_->handle(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_->handle(), handle_);
}

void require_no_gl_error() {
  const GLenum code = glGetError();
  if (code == GL_OUT_OF_MEMORY)
    throw system_failure("the device is out of memory; try a smaller --size or smaller textures");
  if (code != GL_NO_ERROR) throw system_failure("the driver reported OpenGL error {:#x}", code);
}

}  // namespace headlight
