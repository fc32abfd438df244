#include "render/renderer.hpp"

#include <cstdlib>

#include "base/interrupt.hpp"
#include "gl/context.hpp"
#include "render/passes.hpp"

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

}  // namespace

// The variable lets tests take the GPU's path on a machine that has none.
Renderer::Renderer(bool software) : kit_{software && std::getenv("HEADLIGHT_TREAT_AS_GPU") == nullptr} {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glDisable(GL_DITHER);
}

void Renderer::render(const Scene& scene, const Assets& assets, const RenderOptions& options,
                      Delivery deliver) {
  const auto result = std::make_shared<Rendered>();
  try {
    if (!options.sharing || !options.sharing->joins_previous) relighter_.light();
    draw(scene, assets, options, result);
    require_no_gl_error();
  } catch (...) {
    finish();  // what is queued points into `result`
    relighter_.forget();
    throw;
  }
  relighter_.then([result, deliver = std::move(deliver), background = background_color(scene)] {
    if (!result->blankness.certain && !result->image.is_all(background)) result->blankness = {};
    deliver(result);
  });
  kit_.timeline.flush(batches_in_flight);
}

void Renderer::finish() {
  relighter_.light();
  kit_.timeline.flush(0);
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
  const std::vector<Rect> tiles = tiles_of(size, scene.output.antialias);
  if (options.sharing && tiles.size() == 1 && can_relight(scene, stage)) {
    relight(drawing, tiles[0], *options.sharing, result);
  } else {
    for (const Rect& tile : tiles) draw_tile(drawing, tile, options.count_invocations, result);
  }
  if (allocate_layers(scene, *result)) {
    for (const Rect& tile : tiles_of(size, 2)) draw_layers(drawing, tile, result);  // its samples are larger
  }
}

/// Culling stands in for work of the driver's, so it is billed to the `pass` that it serves.
Shot Renderer::aim(Drawing& drawing, const Rect& tile, int n, Shader shader, std::string_view pass) {
  Shot shot{tile, n, list_items(drawing, shader), kit_.software};
  if (!kit_.software) {
    if (tile.low != glm::ivec2(0)) kit_.timeline.flush(batches_in_flight);
    return shot;
  }
  kit_.timeline.time_pass(pass, drawing.times, [&] {
    const Culled culled = cull(drawing.stage, drawing.view, tile, n, shot.shown);
    kit_.culled_indices.fill(culled.pieces, culled.count);
    if (shader == Shader::layers || !has_backdrop(drawing.scene, Backdrop::environment))
      shot.rect = culled.covered;
  });
  return shot;
}

void Renderer::draw_tile(Drawing& drawing, const Rect& tile, bool count_invocations, const Result& result) {
  if (tile.low != glm::ivec2(0) && interrupting_signal() != 0) throw Interrupted();
  relighter_.forget();
  const Shot shot = aim(drawing, tile, drawing.scene.output.antialias, Shader::shade, "shade");
  if (!shot.rect.empty()) {
    shade_pass(drawing, shot, picture_, count_invocations ? &result->invocations : nullptr);
    if (drawing.stage.has_translucent_items()) transparency_.draw(drawing, shot, picture_);
  }
  fetch_picture(kit_.timeline, picture_, 0, {tile, shot.rect, shot.n, background_color(drawing.scene)},
                result);
}

void Renderer::relight(Drawing& drawing, const Rect& whole, const Sharing& sharing, const Result& result) {
  if (!relighter_.holds(sharing.run)) {
    const Shot shot = aim(drawing, whole, drawing.scene.output.antialias, Shader::geometry, "geometry");
    relighter_.rasterise(drawing, whole, shot, sharing.run);
  }
  relighter_.add(drawing, sharing.place, result);
}

void Renderer::draw_layers(Drawing& drawing, const Rect& tile, const Result& result) {
  const Shot shot = aim(drawing, tile, 1, Shader::layers, "layers");
  if (shot.rect.empty()) return;
  layers_pass(drawing, shot, layers_);
  fetch_layers(kit_.timeline, layers_, shot.rect, result);
}

}  // namespace headlight
