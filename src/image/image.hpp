// Eight-bit pictures in memory: top row first, RGB or RGBA with straight alpha.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <glm/glm.hpp>
#include <memory>
#include <span>

namespace headlight {

using Rgba = glm::vec<4, std::uint8_t>;

class Image {
 public:
  struct Free {
    void operator()(void* bytes) const { std::free(bytes); }
  };
  /// From malloc, as decoders give theirs. A vector would zero them.
  using Bytes = std::unique_ptr<std::uint8_t, Free>;

  Image() = default;
  Image(glm::ivec2 size, int channels, Bytes bytes)
      : size_(size), channels_(channels), bytes_(std::move(bytes)) {}

  /// The pixels start undefined, since most are about to be overwritten.
  Image(glm::ivec2 size, int channels);
  Image(glm::ivec2 size, int channels, Rgba color);

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] std::size_t row_bytes() const { return static_cast<std::size_t>(size_.x) * channels_; }
  [[nodiscard]] std::span<std::uint8_t> bytes() { return {bytes_.get(), row_bytes() * size_.y}; }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return {bytes_.get(), row_bytes() * size_.y}; }
  [[nodiscard]] std::uint8_t* at(int x, int y) { return bytes_.get() + offset(x, y); }
  [[nodiscard]] const std::uint8_t* at(int x, int y) const { return bytes_.get() + offset(x, y); }

  [[nodiscard]] Rgba pixel(int x, int y) const {
    const std::uint8_t* p = at(x, y);
    return {p[0], p[1], p[2], channels_ == 4 ? p[3] : 255};
  }
  void set_pixel(int x, int y, Rgba color) {
    for (int i = 0; i < channels_; ++i) at(x, y)[i] = color[i];
  }

  void fill(glm::ivec2 low, glm::ivec2 high, Rgba color);
  void paste(const Image& source, glm::ivec2 at);
  [[nodiscard]] bool is_all(Rgba color) const;

 private:
  [[nodiscard]] std::size_t offset(int x, int y) const {
    return row_bytes() * y + static_cast<std::size_t>(x) * channels_;
  }

  glm::ivec2 size_{0};
  int channels_ = 3;
  Bytes bytes_;
};

/// Averages `rows` x `width` pixels of n x n RGBA samples each into `image` from `corner` on, weighting
/// by alpha if the image has it.
void resolve_samples(const std::uint8_t* samples, int n, int width, int rows, Image& image,
                     glm::ivec2 corner);

/// Reduced by a whole factor until no side is over `longest`.
Image shrunk(const Image& image, int longest);

/// As it looks on white, for formats without alpha.
Image on_white(const Image& image);

}  // namespace headlight
