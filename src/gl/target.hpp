// A framebuffer with the textures that it draws into.
#pragma once

#include <vector>

#include "gl/handles.hpp"

namespace headlight {

/// Unfiltered.
GlTexture make_texture(GLenum format, glm::ivec2 size, int levels = 1);

/// Makes it interpolate between texels and between levels, and stop at its edges.
void interpolate_texels(GLuint texture, bool between_levels = false);

class Target {
 public:
  /// Makes room for at least `size`, keeping the textures while they fit well.
  void reserve(glm::ivec2 size, const std::vector<GLenum>& color_formats, bool with_depth);

  /// Tests against another target's depth, which must outlive the use of this one.
  void share_depth(const Target& owner) const;

  void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name()); }
  void clear_color(int attachment, const glm::vec4& color) const;
  void clear_depth() const;  // to 0, the far plane

  [[nodiscard]] GLuint color(std::size_t attachment) const { return colors_[attachment].name(); }
  [[nodiscard]] std::vector<GLuint> colors() const;
  [[nodiscard]] GLuint depth() const { return depth_.name(); }
  [[nodiscard]] glm::ivec2 capacity() const { return capacity_; }

 private:
  glm::ivec2 capacity_{0};
  std::vector<GLenum> formats_;
  std::vector<GlTexture> colors_;
  GlTexture depth_;
  GlFramebuffer framebuffer_;
};

}  // namespace headlight
