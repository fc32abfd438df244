// Move-only owners of OpenGL objects. Each belongs to the context that was current when it was made.
#pragma once

#include <glad/gl.h>

#include <glm/glm.hpp>
#include <utility>

namespace headlight {

template <auto* Delete>
class GlHandle {
 public:
  GlHandle() = default;

  /// `create` is a glCreate... function, and `kind` what it takes before the count, if anything.
  template <class Create, class... Kind>
  explicit GlHandle(Create* create, Kind... kind) {
    create(kind..., 1, &name_);
  }
  ~GlHandle() {
    if (name_ != 0) (*Delete)(1, &name_);
  }
  GlHandle(GlHandle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlHandle& operator=(GlHandle&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlBuffer = GlHandle<&glDeleteBuffers>;
using GlFramebuffer = GlHandle<&glDeleteFramebuffers>;
using GlQuery = GlHandle<&glDeleteQueries>;
using GlSampler = GlHandle<&glDeleteSamplers>;
using GlTexture = GlHandle<&glDeleteTextures>;
using GlVertexArray = GlHandle<&glDeleteVertexArrays>;

}  // namespace headlight
