// The bytes of image files to pixels.
#pragma once

#include <string>
#include <vector>

#include <functional>
#include "image/image.hpp"

namespace headlight {

struct ImageFile {
  Image image;  // RGBA, or RGB where the file has no alpha. An animation's frames are stacked from top to
                // bottom
  std::vector<int> durations;  // of an animation's frames, in milliseconds

  [[nodiscard]] std::size_t frames() const { return std::max<std::size_t>(durations.size(), 1); }
  [[nodiscard]] glm::ivec2 frame_size() const { return image.size() / glm::ivec2(1, frames()); }
};

ImageFile read_image(const std::string& path);

/// As read_image(), for the bytes of a file.
ImageFile decode_image(std::string_view bytes, const std::string& path);

struct Texture {
  Image image;                      // RGBA; empty for a Radiance .hdr
  std::vector<glm::vec3> radiance;  // for a Radiance .hdr
  glm::ivec2 size{0};
  bool translucent = false;
  bool holds_normals = false;  // its mean is the light blue of a tangent-space normal map
  bool is_plain = false;       // all its texels are alike

  /// If this is set, `image` is empty. The first call hands the pixels over, so that they are freed as soon
  /// as a device has its copy. Any later call decodes them again.
  std::function<Image()> take_image = nullptr;
};

/// From the header alone. Refuses a texture past the limit on its side. Messages start with `name`.
glm::ivec2 texture_size(std::string_view bytes, const std::string& name);

/// A file that is cut short is corrupt, whatever its format.
Texture decode_texture(std::string_view bytes, const std::string& name);

}  // namespace headlight
