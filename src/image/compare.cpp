#include "image/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace headlight {
namespace {

glm::ivec4 premultiplied(const glm::ivec4& color) {
  return color.a == 255 ? color : glm::ivec4((glm::ivec3(color) * color.a + 127) / 255, color.a);
}

int largest_channel(const glm::ivec4& step) {
  return std::max({std::abs(step.r), std::abs(step.g), std::abs(step.b), std::abs(step.a)});
}

/// Rec. 601 luma, seen over mid grey so that alpha counts.
int luma(const glm::ivec4& color) {
  return ((77 * color.r + 150 * color.g + 29 * color.b) >> 8) + (255 - color.a) / 2;
}

/// Sums over one 8 x 8 window.
struct Window {
  int count = 0, a = 0, b = 0, squares = 0, product = 0;

  void add(int x, int y) {
    ++count;
    a += x;
    b += y;
    squares += x * x + y * y;
    product += x * y;
  }

  /// Wang, Bovik, Sheikh and Simoncelli 2004, equation 13.
  [[nodiscard]] double ssim() const {
    constexpr double c1 = 6.5025;
    constexpr double c2 = 58.5225;
    const double n = count;
    const double means = a / n * (b / n);
    const double mean_squares = a / n * (a / n) + b / n * (b / n);
    return (2 * means + c1) * (2 * (product / n - means) + c2) /
           ((mean_squares + c1) * (squares / n - mean_squares + c2));
  }
};

}  // namespace

bool same_pixels(const Image& a, glm::ivec2 in_a, const Image& b, glm::ivec2 in_b, glm::ivec2 size) {
  if (a.channels() != b.channels()) return false;
  for (int y = 0; y < size.y; ++y) {
    if (!std::equal(a.at(in_a.x, in_a.y + y), a.at(in_a.x + size.x, in_a.y + y), b.at(in_b.x, in_b.y + y)))
      return false;
  }
  return true;
}

std::string Difference::text() const {
  return fmt::format("{:.3g}% of pixels differ, largest difference {}, PSNR {:.1f} dB, SSIM {:.4f}", percent,
                     largest, psnr, ssim);
}

Difference compare_images(const Image& expected, const Image& actual, int level, glm::ivec2 corner,
                          glm::ivec2 size) {
  constexpr int side = 8;
  Difference result;
  std::int64_t differing = 0;
  std::int64_t squared_error = 0;
  double ssim_sum = 0;
  const glm::ivec2 end = corner + size;
  for (int top = corner.y; top < end.y; top += side) {
    for (int left = corner.x; left < end.x; left += side) {
      const glm::ivec2 extent = glm::min(end - glm::ivec2(left, top), side);
      if (same_pixels(expected, {left, top}, actual, {left, top}, extent)) {
        ssim_sum += extent.x * extent.y;
        continue;
      }
      Window window;
      for (int y = top; y < top + extent.y; ++y) {
        for (int x = left; x < left + extent.x; ++x) {
          const glm::ivec4 a = premultiplied(expected.pixel(x, y));
          const glm::ivec4 b = premultiplied(actual.pixel(x, y));
          const glm::ivec4 squares = (a - b) * (a - b);
          result.largest = std::max(result.largest, largest_channel(a - b));
          differing += largest_channel(a - b) > level ? 1 : 0;
          squared_error += squares.r + squares.g + squares.b + squares.a;
          window.add(luma(a), luma(b));
        }
      }
      ssim_sum += window.ssim() * window.count;
    }
  }
  const double pixels = static_cast<double>(size.x) * size.y;
  result.percent = 100 * static_cast<double>(differing) / pixels;
  result.psnr = squared_error == 0 ? std::numeric_limits<double>::infinity()
                                   : 10 * std::log10(255.0 * 255 * pixels *
                                                     std::max(expected.channels(), actual.channels()) /
                                                     static_cast<double>(squared_error));
  result.ssim = ssim_sum / pixels;
  return result;
}

Image heat_map(const Image& expected, const Image& actual, int level) {
  Image map(expected.size(), 3);
  for (int y = 0; y < map.size().y; ++y) {
    for (int x = 0; x < map.size().x; ++x) {
      const int step =
          largest_channel(premultiplied(expected.pixel(x, y)) - premultiplied(actual.pixel(x, y)));
      glm::vec4 color(static_cast<float>(luma(premultiplied(expected.pixel(x, y)))) / 4);
      if (step > level)
        color = 255.0F *
                glm::clamp(0.6F + 2.4F * std::sqrt(static_cast<float>(step) / 255) - glm::vec4(0, 1, 2, 0),
                           0.0F, 1.0F);
      map.set_pixel(x, y, color);
    }
  }
  return map;
}

int signed_difference(Rgba expected, Rgba actual) {
  const glm::ivec4 step = premultiplied(actual) - premultiplied(expected);
  return std::max({step.r, step.g, step.b, step.a}, [](int a, int b) { return std::abs(a) < std::abs(b); });
}

}  // namespace headlight
