#include "image/mipmap.hpp"

#include <array>
#include <cstring>
#include <glm/gtc/color_space.hpp>

#include "base/threads.hpp"

namespace headlight {
namespace {

/// The two texels of a row or column that lie round the centre of one of the next level's.
struct Between {
  int first;
  int second;
  float share;  // the second's

  Between(int index, int from, int to) {
    const double place = (index + 0.5) * from / to - 0.5;
    first = static_cast<int>(place);
    second = std::min(first + 1, from - 1);
    share = static_cast<float>(place - first);
  }
};

/// Calls store(x, y, value) for each texel of the next level, with values of load(x, y) interpolated.
template <class Load, class Store>
void resample(glm::ivec2 from, glm::ivec2 to, const Load& load, const Store& store) {
  std::vector<Between> columns;
  columns.reserve(to.x);
  for (int x = 0; x < to.x; ++x) columns.emplace_back(x, from.x, to.x);
  parallel_ranges(to.y, 128, [&](std::size_t first, std::size_t end) {
    for (auto y = static_cast<int>(first); y < static_cast<int>(end); ++y) {
      const Between rows(y, from.y, to.y);
      for (int x = 0; x < to.x; ++x) {
        const Between& pair = columns[x];
        const auto along = [&](int row) {
          return glm::mix(load(pair.first, row), load(pair.second, row), pair.share);
        };
        store(x, y, glm::mix(along(rows.first), along(rows.second), rows.share));
      }
    }
  });
}

/// Between a colour's bytes and linear light, in steps fine enough to give every byte back.
struct Transfer {
  static constexpr int steps = 255 * 32;
  std::array<float, 256> decoded{};
  std::array<std::uint8_t, steps + 1> encoded{};

  explicit Transfer(bool srgb) {
    for (int byte = 0; byte < 256; ++byte) {
      const glm::dvec3 value(byte / 255.0);
      decoded[byte] = static_cast<float>(steps * (srgb ? glm::convertSRGBToLinear(value) : value).x);
    }
    for (int step = 0, byte = 0; step <= steps; ++step) {
      while (byte < 255 && decoded[byte] + decoded[byte + 1] <= static_cast<float>(2 * step)) ++byte;
      encoded[step] = static_cast<std::uint8_t>(byte);
    }
  }
};

/// The usual case, where each texel is the plain mean of four.
void average_fours(const Image& from, const Transfer* colors, Image& to) {
  parallel_ranges(to.size().y, 128, [&](std::size_t first, std::size_t end) {
    for (auto y = static_cast<int>(first); y < static_cast<int>(end); ++y) {
      const std::uint8_t* __restrict upper = from.at(0, 2 * y);
      const std::uint8_t* __restrict lower = from.at(0, 2 * y + 1);
      std::uint8_t* __restrict out = to.at(0, y);
      const std::size_t bytes = to.row_bytes();
      for (std::size_t x = 0; x < bytes; x += 4) {
        for (std::size_t i = 0; i < 4; ++i)
          out[x + i] =
              (upper[2 * x + i] + upper[2 * x + i + 4] + lower[2 * x + i] + lower[2 * x + i + 4] + 2) / 4;
      }
      for (std::size_t x = 0; colors != nullptr && x < bytes; x += 4) {
        for (std::size_t i = 0; i < 3; ++i) {
          const auto pair = [&](const std::uint8_t* row) {
            return colors->decoded[row[2 * x + i]] + colors->decoded[row[2 * x + i + 4]];
          };
          out[x + i] = colors->encoded[static_cast<int>(0.25F * (pair(upper) + pair(lower) + 2))];
        }
      }
    }
  });
}

}  // namespace

Texture halved(const Texture& texture, bool srgb) {
  Texture half;
  half.size = glm::max(texture.size / 2, 1);
  if (!texture.radiance.empty()) {
    half.radiance.resize(static_cast<std::size_t>(half.size.x) * half.size.y);
    resample(
        texture.size, half.size,
        [&](int x, std::size_t y) { return texture.radiance[y * texture.size.x + x]; },
        [&](int x, std::size_t y, const glm::vec3& value) { half.radiance[y * half.size.x + x] = value; });
    return half;
  }
  static const std::array transfers{Transfer(false), Transfer(true)};
  const Transfer& transfer = transfers[srgb ? 1 : 0];
  half.image = Image(half.size, 4);
  if (2 * half.size == texture.size) {
    average_fours(texture.image, srgb ? &transfer : nullptr, half.image);
    return half;
  }
  const auto load = [&](int x, int y) {
    const std::uint8_t* texel = texture.image.at(x, y);
    return glm::vec4(transfer.decoded[texel[0]], transfer.decoded[texel[1]], transfer.decoded[texel[2]],
                     texel[3]);
  };
  resample(texture.size, half.size, load, [&](int x, int y, const glm::vec4& value) {
    const glm::ivec4 nearest = value + 0.5F;
    const Rgba texel(transfer.encoded[nearest.r], transfer.encoded[nearest.g], transfer.encoded[nearest.b],
                     nearest.a);
    std::memcpy(half.image.at(x, y), &texel, sizeof(texel));
  });
  return half;
}

}  // namespace headlight
