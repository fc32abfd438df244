// An OpenGL context on an EGL display. No window system is involved.
#pragma once

#include <memory>
#include <string>

namespace headlight {

/// An OpenGL 4.5 context, current on the thread that makes it for as long as it lives.
///
/// It has its display to itself. Contexts of one display share a driver screen, and in Mesa 22 one that
/// reads pixels walks the others' scenes while they change, which now and then crashes.
class Context {
 public:
  explicit Context(void* display);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

 private:
  /// Ending the display is what saves Mesa's shader cache.
  std::unique_ptr<void, void (*)(void*)> display_;
  void* handle_ = nullptr;
};

/// The name of the current context's device.
std::string current_renderer();

/// Turns a pending OpenGL error, such as running out of memory, into an Error.
void require_no_gl_error();

}  // namespace headlight
