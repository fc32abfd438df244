#include "image/image.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace headlight {
namespace {

/// Two channels at a time sit 16 bits apart in a word, so one addition sums both.
template <int N>
void resolve_opaque_row(const std::uint8_t* __restrict samples, std::size_t width,
                        std::uint8_t* __restrict out) {
  constexpr std::uint32_t count = N * N;
  for (std::size_t x = 0; x < width; ++x) {
    std::uint32_t red_blue = count / 2 * 0x10001;
    std::uint32_t green = count / 2;
    for (std::size_t row = 0; row < N; ++row) {
      for (std::size_t column = 0; column < N; ++column) {
        std::uint32_t sample = 0;
        std::memcpy(&sample, samples + 4 * ((row * width + x) * N + column), 4);
        red_blue += sample & 0xFF00FF;
        green += sample >> 8 & 0xFF;
      }
    }
    out[3 * x] = static_cast<std::uint8_t>((red_blue & 0xFFFF) / count);
    out[3 * x + 1] = static_cast<std::uint8_t>(green / count);
    out[3 * x + 2] = static_cast<std::uint8_t>((red_blue >> 16) / count);
  }
}

/// Sums colours premultiplied, so that clear ones lend the mean no colour.
struct WeightedMean {
  glm::vec<4, std::uint64_t> sum{0};
  std::uint64_t count = 0;

  void add(Rgba color) {
    sum += glm::vec<4, std::uint64_t>(color.r * color.a, color.g * color.a, color.b * color.a, color.a);
    ++count;
  }
  [[nodiscard]] Rgba result() const {
    if (sum.a == 0) return Rgba(0);
    const auto channel = [&](int i) { return (sum[i] + sum.a / 2) / sum.a; };
    return {channel(0), channel(1), channel(2), (sum.a + count / 2) / count};
  }
};

void resolve_translucent_row(const std::uint8_t* samples, std::size_t n, std::size_t width,
                             std::uint8_t* out) {
  for (std::size_t x = 0; x < width; ++x) {
    WeightedMean mean;
    for (std::size_t row = 0; row < n; ++row) {
      const std::uint8_t* sample = samples + 4 * (row * width + x) * n;
      for (std::size_t column = 0; column < n; ++column, sample += 4)
        mean.add({sample[0], sample[1], sample[2], sample[3]});
    }
    const Rgba color = mean.result();
    std::memcpy(out + 4 * x, &color, 4);
  }
}

/// An RGBA image is most often a texture, which is freed once a software driver has a copy with mipmaps, a
/// third larger. With this much room, the next such copy fits in the freed block, which saves a sixth of a
/// textured job's memory. Until then the extra pages are not touched.
std::size_t block_size(std::size_t bytes, int channels) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  const bool is_likely_texture = channels == 4 && bytes >= mebibyte && bytes <= 64 * mebibyte;
  return is_likely_texture ? bytes / 3 * 4 + mebibyte / 16 : bytes;
}

}  // namespace

Image::Image(glm::ivec2 size, int channels)
    : size_(size),
      channels_(channels),
      bytes_(static_cast<std::uint8_t*>(std::malloc(block_size(row_bytes() * size.y, channels)))) {
  if (!bytes_) throw std::bad_alloc();
}

Image::Image(glm::ivec2 size, int channels, Rgba color) : Image(size, channels) { fill({0, 0}, size, color); }

void Image::fill(glm::ivec2 low, glm::ivec2 high, Rgba color) {
  if (low.y >= high.y || low.x >= high.x) return;
  for (int x = low.x; x < high.x; ++x) set_pixel(x, low.y, color);
  for (int y = low.y + 1; y < high.y; ++y) std::copy(at(low.x, low.y), at(high.x, low.y), at(low.x, y));
}

void Image::paste(const Image& source, glm::ivec2 at) {
  for (int y = 0; y < source.size_.y; ++y) {
    if (source.channels_ == channels_) {
      std::copy_n(source.at(0, y), source.row_bytes(), this->at(at.x, at.y + y));
    } else {
      for (int x = 0; x < source.size_.x; ++x) set_pixel(at.x + x, at.y + y, source.pixel(x, y));
    }
  }
}

bool Image::is_all(Rgba color) const {
  const auto repeats = [&](std::span<const std::uint8_t> run) {
    return std::equal(run.begin() + channels_, run.end(), run.begin());
  };
  return pixel(0, 0) == color && repeats({at(0, size_.y / 2), row_bytes()}) && repeats(bytes());
}

void resolve_samples(const std::uint8_t* samples, int n, int width, int rows, Image& image,
                     glm::ivec2 corner) {
  constexpr std::array opaque_rows{resolve_opaque_row<1>, resolve_opaque_row<2>, resolve_opaque_row<3>,
                                   resolve_opaque_row<4>};
  for (int y = 0; y < rows; ++y, samples += std::size_t{4} * n * n * width) {
    std::uint8_t* out = image.at(corner.x, corner.y + y);
    if (image.channels() == 4) {
      resolve_translucent_row(samples, n, width, out);
    } else {
      opaque_rows.at(n - 1)(samples, width, out);
    }
  }
}

Image shrunk(const Image& image, int longest) {
  const int factor = (std::max(image.size().x, image.size().y) + longest - 1) / longest;
  Image result((image.size() + factor - 1) / factor, image.channels());
  for (int y = 0; y < result.size().y; ++y) {
    for (int x = 0; x < result.size().x; ++x) {
      const glm::ivec2 end = glm::min(glm::ivec2(x + 1, y + 1) * factor, image.size());
      WeightedMean mean;
      for (int row = y * factor; row < end.y; ++row) {
        for (int column = x * factor; column < end.x; ++column) mean.add(image.pixel(column, row));
      }
      result.set_pixel(x, y, mean.result());
    }
  }
  return result;
}

Image on_white(const Image& image) {
  Image result(image.size(), 3);
  for (int y = 0; y < image.size().y; ++y) {
    for (int x = 0; x < image.size().x; ++x) {
      const glm::ivec4 color = image.pixel(x, y);
      result.set_pixel(x, y, (color * color.a + 255 * (255 - color.a) + 127) / 255);
    }
  }
  return result;
}

}  // namespace headlight
