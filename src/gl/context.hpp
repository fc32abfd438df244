// An EGL display, and OpenGL contexts on it. No window system is involved.
#pragma once

#include <memory>

namespace headlight {

/// Initialised for as long as it lives. Ending it is what saves Mesa's shader cache.
class Display {
 public:
  Display(unsigned platform, void* device);
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  [[nodiscard]] void* handle() const { return handle_; }

 private:
  void* handle_;
};

/// An OpenGL 4.5 context, current on the thread that makes it for as long as it lives.
class Context {
 public:
  explicit Context(std::shared_ptr<const Display> display);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const std::shared_ptr<const Display>& display() const { return display_; }

 private:
  std::shared_ptr<const Display> display_;
  void* handle_ = nullptr;
};

/// Turns a pending OpenGL error, such as running out of memory, into an Error.
void require_no_gl_error();

}  // namespace headlight
