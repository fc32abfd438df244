#include "image/palette.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace headlight {
namespace {

/// The pixels of nearly one colour.
struct Bin {
  glm::vec3 color{0};
  float count = 0;
};

struct Box {
  std::span<Bin> bins;
  glm::vec3 mean{0};
  glm::vec3 spread{0};  // summed squared distance from the mean

  explicit Box(std::span<Bin> all) : bins(all) {
    float count = 0;
    for (const Bin& bin : bins) {
      mean += bin.color * bin.count;
      count += bin.count;
    }
    mean /= count;
    for (const Bin& bin : bins) spread += (bin.color - mean) * (bin.color - mean) * bin.count;
  }
  [[nodiscard]] float error() const { return bins.size() > 1 ? spread.r + spread.g + spread.b : 0; }
};

/// Packs the top seven bits of each channel into one number, which nearly equal colours share.
std::uint32_t key_of(const glm::ivec3& color) {
  return static_cast<std::uint32_t>((color.r >> 1) << 14 | (color.g >> 1) << 7 | color.b >> 1);
}

std::vector<Bin> histogram(const Image& image, Rgba kept) {
  std::vector<Bin> bins;
  std::unordered_map<std::uint32_t, std::size_t> places;
  for (int y = 0; y < image.size().y; ++y) {
    for (int x = 0; x < image.size().x; ++x) {
      const Rgba color = image.pixel(x, y);
      if (color == kept || color.a < 128) continue;
      const auto [place, is_new] = places.try_emplace(key_of(color), bins.size());
      Bin& bin = is_new ? bins.emplace_back() : bins[place->second];
      bin.color += (glm::vec3(color) - bin.color) / ++bin.count;
    }
  }
  // Small bright highlights matter more than their share of pixels.
  for (Bin& bin : bins) bin.count = std::sqrt(bin.count);
  return bins;
}

/// Splits the box of greatest error at its mean: Heckbert 1982, "Color Image Quantization for Frame
/// Buffer Display", with variance in place of extent.
std::vector<Rgba> choose_colors(std::vector<Bin> bins, Rgba kept) {
  std::vector<Box> boxes;
  if (!bins.empty()) boxes.emplace_back(bins);
  while (!boxes.empty() && boxes.size() + 1 < clear_index) {
    Box& worst = *std::ranges::max_element(boxes, {}, &Box::error);
    int axis = worst.spread.r > worst.spread.g ? 0 : 1;
    if (worst.spread.b > worst.spread[axis]) axis = 2;
    const auto is_lower = [&](const Bin& bin) { return bin.color[axis] < worst.mean[axis]; };
    const auto middle = std::ranges::partition(worst.bins, is_lower).begin();
    if (middle == worst.bins.begin() || middle == worst.bins.end()) break;
    const Box upper({middle, worst.bins.end()});
    worst = Box({worst.bins.begin(), middle});
    boxes.push_back(upper);
  }
  std::vector<Rgba> colors{kept};
  for (const Box& box : boxes) colors.emplace_back(glm::round(box.mean), 255);
  return colors;
}

std::uint8_t nearest(const std::vector<Rgba>& colors, const glm::ivec3& color) {
  int best = std::numeric_limits<int>::max();  // the squared distance, with the index in the low byte
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const glm::ivec3 step = glm::ivec3(colors[i]) - color;
    best = std::min(best, (step.r * step.r + step.g * step.g + step.b * step.b) << 8 | static_cast<int>(i));
  }
  return static_cast<std::uint8_t>(best);
}

}  // namespace

Paletted reduce_to_palette(const Image& image) {
  const Rgba kept = image.pixel(0, 0);
  Paletted result{choose_colors(histogram(image, kept), kept), {}};
  // An ordered dither stays put from frame to frame, where error diffusion would crawl.
  constexpr std::array<std::array<int, 4>, 4> dither{
      {{-2, 0, -2, 1}, {1, -1, 2, -1}, {-1, 1, -2, 0}, {2, 0, 1, -1}}};
  std::vector<std::uint8_t> index_by_key(std::size_t{1} << 21, clear_index);
  result.indices.reserve(image.bytes().size() / image.channels());
  for (int y = 0; y < image.size().y; ++y) {
    for (int x = 0; x < image.size().x; ++x) {
      const Rgba color = image.pixel(x, y);
      if (color.a < 128 || color == kept) {
        result.indices.push_back(color.a < 128 ? clear_index : 0);
        continue;
      }
      const glm::ivec3 dithered = glm::clamp(glm::ivec3(color) + dither[y % 4][x % 4], 0, 255);
      std::uint8_t& index = index_by_key[key_of(dithered)];
      if (index == clear_index) index = nearest(result.colors, dithered);
      result.indices.push_back(index);
    }
  }
  return result;
}

}  // namespace headlight
