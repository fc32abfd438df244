#include "render/device/readback.hpp"

#include <algorithm>
#include <cstring>

#include "base/threads.hpp"

namespace headlight {
namespace {

void fill_around(Image& image, const Rect& outer, const Rect& inner, Rgba color) {
  image.fill(outer.low, {outer.high.x, inner.low.y}, color);
  image.fill({outer.low.x, inner.low.y}, {inner.low.x, inner.high.y}, color);
  image.fill({inner.high.x, inner.low.y}, {outer.high.x, inner.high.y}, color);
  image.fill({outer.low.x, inner.high.y}, outer.high, color);
}

/// `first` and `rows` count pixels. A GPU hands over a whole tile at once, which is then shared among the
/// cores.
void resolve_rows(const std::uint8_t* samples, const DrawnTile& tile, int first, int rows, Image& image) {
  constexpr std::size_t bytes_a_job = std::size_t{1} << 20;
  const int width = tile.drawn.size().x;
  const std::size_t row_bytes = std::size_t{4} * tile.antialias * tile.antialias * width;
  parallel_ranges(rows, bytes_a_job / row_bytes + 1, [&](std::size_t low, std::size_t high) {
    resolve_samples(samples + low * row_bytes, tile.antialias, width, static_cast<int>(high - low), image,
                    tile.drawn.low + glm::ivec2(0, first + low));
  });
}

void store_normals_and_depths(const std::uint8_t* pixels, const Rect& rows, RenderedFrame& result) {
  for (int y = rows.low.y; y < rows.high.y; ++y) {
    for (int x = rows.low.x; x < rows.high.x; ++x, pixels += sizeof(glm::vec4)) {
      glm::vec4 value;
      std::memcpy(&value, pixels, sizeof(value));
      if (value == glm::vec4(0)) continue;
      if (!result.depth.empty())
        result.depth[static_cast<std::size_t>(y) * result.image.size().x + x] = value.w;
      if (!result.normals.bytes().empty())
        result.normals.set_pixel(x, y, glm::clamp(value * 127.5F + 128.0F, 0.0F, 255.0F));
    }
  }
}

void store_ids(const std::uint8_t* pixels, const Rect& rows, RenderedFrame& result) {
  const std::size_t row_bytes = sizeof(std::uint32_t) * rows.size().x;
  for (int y = rows.low.y; y < rows.high.y; ++y, pixels += row_bytes)
    std::memcpy(&result.ids[static_cast<std::size_t>(y) * result.image.size().x + rows.low.x], pixels,
                row_bytes);
}

}  // namespace

void read_back_picture(Timeline& timeline, const Target& target, int attachment, const DrawnTile& tile,
                       const std::shared_ptr<RenderedFrame>& result) {
  const Stopwatch watch;
  fill_around(result->image, tile.tile, tile.drawn, tile.background);
  const double filling_ms = watch.ms();
  if (!tile.drawn.empty()) {
    const PixelRequest request{
        target, attachment, tile.drawn.size() * tile.antialias, GL_RGBA, GL_UNSIGNED_BYTE, 4, tile.antialias};
    timeline.read_pixels(request, result->times, "resolve",
                         [result, tile](const std::uint8_t* samples, int first_row, int rows) {
                           resolve_rows(samples, tile, first_row / tile.antialias, rows / tile.antialias,
                                        result->image);
                         });
  }
  if (!timeline.deferred()) add_time(result->times.passes, "resolve", filling_ms);
}

void read_back_layers(Timeline& timeline, const Target& target, const Rect& rect,
                      const std::shared_ptr<RenderedFrame>& result) {
  const auto fetch = [&](const PixelRequest& request, auto* store) {
    timeline.read_pixels(request, result->times, "resolve",
                         [=](const std::uint8_t* pixels, int first_row, int rows) {
                           const int top = rect.low.y + first_row;
                           store(pixels, {{rect.low.x, top}, {rect.high.x, top + rows}}, *result);
                         });
  };
  if (!result->depth.empty() || !result->normals.bytes().empty())
    fetch({target, 0, rect.size(), GL_RGBA, GL_FLOAT, sizeof(glm::vec4)}, store_normals_and_depths);
  if (!result->ids.empty()) fetch({target, 1, rect.size(), GL_RED_INTEGER, GL_UNSIGNED_INT}, store_ids);
}

}  // namespace headlight
