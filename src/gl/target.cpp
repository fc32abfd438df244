#include "gl/target.hpp"

#include "gl/context.hpp"

namespace headlight {

GlTexture make_texture(GLenum format, glm::ivec2 size, int levels) {
  GlTexture texture(glCreateTextures, GL_TEXTURE_2D);
  glTextureStorage2D(texture.name(), levels, format, size.x, size.y);
  glTextureParameteri(texture.name(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri(texture.name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

void interpolate_texels(GLuint texture, bool between_levels) {
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, between_levels ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Target::reserve(glm::ivec2 size, const std::vector<GLenum>& color_formats, bool with_depth) {
  constexpr int step = 64;  // llvmpipe's tile
  const glm::ivec2 wanted = (size + step - 1) / step * step;
  const glm::ivec2 grown = glm::max(wanted, capacity_);
  const bool wasteful = grown.x * grown.y > 2 * wanted.x * wanted.y;  // clears cover all of it
  if (grown == capacity_ && !wasteful && color_formats == formats_) return;

  *this = {};
  framebuffer_ = GlFramebuffer(glCreateFramebuffers);
  const glm::ivec2 capacity = wasteful ? wanted : grown;
  std::vector<GLenum> attachments;
  for (const GLenum format : color_formats) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + colors_.size());
    colors_.push_back(make_texture(format, capacity));
    glNamedFramebufferTexture(framebuffer_.name(), attachments.back(), colors_.back().name(), 0);
  }
  glNamedFramebufferDrawBuffers(framebuffer_.name(), static_cast<GLsizei>(attachments.size()),
                                attachments.data());
  if (with_depth) {
    depth_ = make_texture(GL_DEPTH_COMPONENT32F, capacity);
    share_depth(*this);
  }
  require_no_gl_error();
  capacity_ = capacity;
  formats_ = color_formats;
}

std::vector<GLuint> Target::colors() const {
  std::vector<GLuint> names(colors_.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = color(i);
  return names;
}

void Target::share_depth(const Target& owner) const {
  glNamedFramebufferTexture(framebuffer_.name(), GL_DEPTH_ATTACHMENT, owner.depth(), 0);
}

void Target::clear_color(int attachment, const glm::vec4& color) const {
  if (formats_[attachment] == GL_R32UI) {
    const glm::uvec4 whole(color);
    glClearNamedFramebufferuiv(framebuffer_.name(), GL_COLOR, attachment, &whole[0]);
  } else {
    glClearNamedFramebufferfv(framebuffer_.name(), GL_COLOR, attachment, &color[0]);
  }
}

void Target::clear_depth() const {
  const float far = 0;
  glDepthMask(GL_TRUE);
  glClearNamedFramebufferfv(framebuffer_.name(), GL_DEPTH, 0, &far);
}

}  // namespace headlight
