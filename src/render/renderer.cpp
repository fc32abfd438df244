#include "render/renderer.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/interrupt.hpp"
#include "gl/context.hpp"
#include "render/bounds.hpp"

namespace headlight {
namespace {

constexpr int tile_samples = 4096;  // a side; far below any driver's limit, and 128 MB of colour and depth
constexpr std::size_t batches_in_flight = 3;

std::vector<Rect> tiles_of(glm::ivec2 size, int n) {
  const int side = tile_samples / n;
  std::vector<Rect> tiles;
  for (int y = 0; y < size.y; y += side) {
    for (int x = 0; x < size.x; x += side) tiles.push_back({{x, y}, glm::min(glm::ivec2(x, y) + side, size)});
  }
  return tiles;
}

void fill_around(Image& image, const Rect& outer, const Rect& inner, Rgba color) {
  image.fill(outer.low, {outer.high.x, inner.low.y}, color);
  image.fill({outer.low.x, inner.low.y}, {inner.low.x, inner.high.y}, color);
  image.fill({inner.high.x, inner.low.y}, {outer.high.x, inner.high.y}, color);
  image.fill({outer.low.x, inner.high.y}, outer.high, color);
}

bool wants(const Scene& scene, Layer layer) {
  return std::find(scene.output.layers.begin(), scene.output.layers.end(), layer) !=
         scene.output.layers.end();
}

/// Returns whether any layer needs drawing.
bool allocate_layers(const Scene& scene, Rendered& result) {
  const glm::ivec2 size = frame_size(scene);
  const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
  if (wants(scene, Layer::depth)) result.depth.resize(pixels);
  if (wants(scene, Layer::id) || wants(scene, Layer::mask)) result.ids.resize(pixels);
  if (wants(scene, Layer::normal)) result.normals = Image(size, 3, Rgba(0));
  return !result.depth.empty() || !result.ids.empty() || wants(scene, Layer::normal);
}

void store_normals_and_depths(const std::uint8_t* pixels, const Rect& rows, Rendered& result) {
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

}  // namespace

// The variable lets tests take the GPU's path on a machine that has none.
Renderer::Renderer(bool software) : kit_(software && std::getenv("HEADLIGHT_TREAT_AS_GPU") == nullptr) {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glDisable(GL_DITHER);
}

void Renderer::render(const Scene& scene, const Assets& assets, const RenderOptions& options,
                      Delivery deliver) {
  const auto result = std::make_shared<Rendered>();
  try {
    draw(scene, assets, options, result);
    require_no_gl_error();
  } catch (...) {
    gbuffer_run_.reset();
    finish();  // what is queued points into `result`
    throw;
  }
  kit_.timeline.then([result, deliver = std::move(deliver), background = background_color(scene)] {
    if (!result->blankness.certain && !result->image.is_all(background)) result->blankness = {};
    deliver(result);
  });
  kit_.timeline.flush(batches_in_flight);
}

void Renderer::draw(const Scene& scene, const Assets& assets, const RenderOptions& options,
                    const Result& result) {
  const Stage stage = build_stage(scene, assets);
  if (stage.placements != placements_) {
    placements_ = stage.placements;
    bounds_ = bounding_sphere(placements_);
    shadows_.invalidate();
  }
  if (options.from_scratch) shadows_.invalidate();
  kit_.resources.drop_unused();

  const glm::ivec2 size = frame_size(scene);
  const View view = result->view = fit_view(scene.camera, bounds_, size);
  Drawing drawing{kit_, scene, stage, result->times, view, {}};
  drawing.uniforms.unit = static_cast<float>(bounds_.radius);
  drawing.uniforms.ambient = working_color(scene.ambient, scene);
  drawing.uniforms.lights = pack_lights(scene, view, drawing.uniforms.unit);
  kit_.programs.begin_frame(scene, assets.model_source, shadows_.aim(scene, stage, view, bounds_));
  environment_.update(drawing, assets);
  shadows_.update(drawing);

  result->image = Image(size, has_backdrop(scene, Backdrop::transparent) ? 4 : 3);
  result->blankness = why_nothing_is_visible(stage, view, size);  // kept only if it proves blank
  result->warnings = stage.warnings;
  const int n = scene.output.antialias;
  const std::vector<Rect> tiles = tiles_of(size, n);
  if (options.run && tiles.size() == 1 &&
      can_relight(scene, stage, static_cast<std::size_t>(size.x) * size.y * n * n)) {
    relight(drawing, tiles[0], *options.run, result);
  } else {
    for (const Rect& tile : tiles) draw_tile(drawing, tile, options.count_invocations, result);
  }
  if (allocate_layers(scene, *result)) {
    for (const Rect& tile : tiles_of(size, 2)) draw_layers(drawing, tile, result);  // its samples are larger
  }
}

/// Culling stands in for work of the driver's, so it is billed to the `pass` that it serves.
Shot Renderer::aim(Drawing& drawing, const Rect& tile, int n, Shader shader, std::string_view pass) {
  Shot shot{tile, n, list_items(drawing, shader)};
  if (uses_gpu_clock()) {
    if (tile.low != glm::ivec2(0)) kit_.timeline.flush(batches_in_flight);
  } else {
    kit_.timeline.time_pass(pass, drawing.times, [&] {
      cull(drawing.stage, drawing.view, tile, n, shot.shown, culled_);
      glNamedBufferData(kit_.culled_indices.name(),
                        static_cast<GLsizeiptr>(culled_.indices.size() * sizeof(Index)),
                        culled_.indices.data(), GL_STREAM_DRAW);
    });
    shot.culled = true;
    if (shader == Shader::layers || !has_backdrop(drawing.scene, Backdrop::environment))
      shot.rect = culled_.covered;
  }
  return shot;
}

void Renderer::draw_tile(Drawing& drawing, const Rect& tile, bool count_invocations, const Result& result) {
  if (tile.low != glm::ivec2(0) && interrupting_signal() != 0) throw Interrupted();
  gbuffer_run_.reset();
  const Shot shot = aim(drawing, tile, drawing.scene.output.antialias, Shader::shade, "shade");
  if (!shot.rect.empty()) {
    shade_pass(drawing, shot, picture_, count_invocations ? &result->invocations : nullptr);
    if (drawing.stage.has_translucent_items()) transparency_.draw(drawing, shot, picture_);
  }
  fetch(drawing, tile, shot, result);
}

void Renderer::relight(Drawing& drawing, const Rect& whole, std::size_t run, const Result& result) {
  if (gbuffer_run_ != run) {
    gbuffer_shot_ = aim(drawing, whole, drawing.scene.output.antialias, Shader::geometry, "geometry");
    if (!gbuffer_shot_.rect.empty()) geometry_pass(drawing, gbuffer_shot_, gbuffer_, picture_);
    gbuffer_shot_.shown.clear();  // it points into this frame's stage
    gbuffer_run_ = run;
  }
  if (!gbuffer_shot_.rect.empty()) relight_pass(drawing, gbuffer_shot_, gbuffer_, picture_);
  fetch(drawing, whole, gbuffer_shot_, result);
}

void Renderer::fetch(Drawing& drawing, const Rect& tile, const Shot& shot, const Result& result) {
  const Stopwatch watch;
  fill_around(result->image, tile, shot.rect, background_color(drawing.scene));
  const double filling_ms = watch.ms();
  if (!shot.rect.empty()) {
    const PixelRequest request{picture_, 0, shot.samples(), GL_RGBA, GL_UNSIGNED_BYTE, 4, shot.n};
    kit_.timeline.read_pixels(
        request, drawing.times, "resolve",
        [result, rect = shot.rect, n = shot.n](const std::uint8_t* samples, int first_row, int rows) {
          resolve_samples(samples, n, rect.size().x, rows / n, result->image,
                          rect.low + glm::ivec2(0, first_row / n));
        });
  }
  if (!uses_gpu_clock()) add_time(drawing.times.passes, "resolve", filling_ms);
}

void Renderer::draw_layers(Drawing& drawing, const Rect& tile, const Result& result) {
  const Shot shot = aim(drawing, tile, 1, Shader::layers, "layers");
  const Rect rect = shot.rect;
  if (rect.empty()) return;
  layers_pass(drawing, shot, layers_);
  if (!result->depth.empty() || !result->normals.bytes().empty()) {
    const PixelRequest request{layers_, 0, rect.size(), GL_RGBA, GL_FLOAT, sizeof(glm::vec4)};
    kit_.timeline.read_pixels(
        request, drawing.times, "resolve",
        [result, rect](const std::uint8_t* pixels, int first_row, int rows) {
          store_normals_and_depths(
              pixels, {rect.low + glm::ivec2(0, first_row), {rect.high.x, rect.low.y + first_row + rows}},
              *result);
        });
  }
  if (result->ids.empty()) return;
  const PixelRequest request{layers_, 1, rect.size(), GL_RED_INTEGER, GL_UNSIGNED_INT};
  kit_.timeline.read_pixels(request, drawing.times, "resolve",
                            [result, rect](const std::uint8_t* pixels, int first_row, int rows) {
                              const std::size_t row_bytes = sizeof(std::uint32_t) * rect.size().x;
                              for (int row = 0; row < rows; ++row) {
                                const std::size_t y = rect.low.y + first_row + row;
                                std::memcpy(&result->ids[y * result->image.size().x + rect.low.x],
                                            pixels + row * row_bytes, row_bytes);
                              }
                            });
}

}  // namespace headlight
