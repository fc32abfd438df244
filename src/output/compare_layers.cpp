#include "output/compare_layers.hpp"

#include <cmath>

#include "base/input_file.hpp"
#include "format/json.hpp"
#include "image/npy.hpp"

namespace headlight {
namespace {

/// What float32 arithmetic may differ by between two processors, as a share of the value.
constexpr double rounding = 2e-6;

/// From the nearest to the furthest depth, leaving out the background.
double depth_range(const NpyArray& depths) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::size_t i = 0; i < depths.values.size() / sizeof(float); ++i) {
    if (depths[i] == 0) continue;
    low = std::min(low, depths[i]);
    high = std::max(high, depths[i]);
  }
  return std::max(high - low, 0.0);
}

}  // namespace

LayerDifference compare_arrays(const std::string& expected_path, const std::string& actual_path,
                               const Tolerance& tolerance) {
  const std::string expected_bytes = read_regular_file(expected_path);
  const std::string actual_bytes = read_regular_file(actual_path);
  const NpyArray expected = decode_npy(expected_bytes, expected_path);
  const NpyArray actual = decode_npy(actual_bytes, actual_path);
  if (expected.type != actual.type || expected.size != actual.size) {
    return {true, fmt::format("it is {} x {} of {}, but the reference is {} x {} of {}", actual.size.x,
                              actual.size.y, actual.type, expected.size.x, expected.size.y, expected.type)};
  }
  const bool is_depth = expected.type == npy_float;
  const double range = is_depth ? depth_range(expected) : 0;
  // The range bounds the allowance too, or a distant camera would hide any change in a small object.
  const auto allowance = [&](double depth) {
    return std::max(tolerance.level * std::min(std::abs(depth) / 10'000, range / 255),
                    rounding * std::abs(depth));
  };

  Image map(expected.size, 3);
  std::size_t pixel = 0;
  std::size_t differing = 0;
  double largest = 0;
  for (int y = 0; y < map.size().y; ++y) {
    for (int x = 0; x < map.size().x; ++x, ++pixel) {
      const double step = std::abs(actual[pixel] - expected[pixel]);
      const bool differs = !(step <= (is_depth ? allowance(expected[pixel]) : 0));  // so NaN differs
      differing += differs ? 1 : 0;
      largest = std::max(largest, step);
      map.set_pixel(x, y, differs ? Rgba(255, 64, 0, 255) : Rgba(expected[pixel] != 0 ? 56 : 0));
    }
  }
  const double percent =
      differing == 0 ? 0 : 100 * static_cast<double>(differing) / static_cast<double>(pixel);
  const bool fails = percent > tolerance.max_percent;
  return {fails, fmt::format("{:.3g}% of values differ, largest difference {:.6g}", percent, largest),
          fails ? std::move(map) : Image()};
}

LayerDifference compare_cameras(const std::string& expected, const std::string& actual) {
  const std::string difference =
      first_difference(read_regular_file(expected), expected, read_regular_file(actual), actual);
  return {!difference.empty(), difference.empty() ? "the cameras agree" : difference};
}

}  // namespace headlight
