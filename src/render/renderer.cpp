#include "render/renderer.hpp"

#include "base/interrupt.hpp"
#include "gl/context.hpp"
#include "render/passes/develop.hpp"
#include "render/passes/layers.hpp"
#include "render/passes/shade.hpp"
#include "render/world/markers.hpp"

namespace headlight {
namespace {

/// How far the CPU may run ahead of a GPU.
constexpr std::size_t submissions_in_flight = 3;

std::vector<Rect> cut_into_tiles(glm::ivec2 size, int side) {
  std::vector<Rect> tiles;
  for (int y = 0; y < size.y; y += side) {
    for (int x = 0; x < size.x; x += side) tiles.push_back({{x, y}, glm::min(glm::ivec2(x, y) + side, size)});
  }
  return tiles;
}

/// If so, the picture is a plain colour outside the box round its triangles.
bool shows_only_triangles(const Frame& frame) {
  return !has_backdrop(frame.scene, Backdrop::environment) && frame.scene.ground_shadow == 0 &&
         !frame.world.has_glass() && frame.world.outlined.empty();
}

std::string warning_about(const Image& picture, Rgba background, const BlankReason& reason) {
  if (reason.certain || picture.is_all(background)) return "nothing is visible: " + reason.text;
  constexpr std::int64_t sparsest = 1000;  // pixels for each one that shows something
  std::int64_t wanted =
      reason.should_fill_the_frame ? std::int64_t{picture.size().x} * picture.size().y / sparsest : 0;
  // From the middle row on, where a picture is likeliest to show something.
  for (int row = 0; row < picture.size().y && wanted > 0; ++row) {
    for (int x = 0; x < picture.size().x; ++x)
      wanted -= picture.pixel(x, (row + picture.size().y / 2) % picture.size().y) != background ? 1 : 0;
  }
  return wanted > 0 ? "the picture is nearly empty: the geometry is thin, or has small parts far apart; "
                      "check it with \"headlight info\", or set camera.position"
                    : "";
}

}  // namespace

void Renderer::render(const Scene& scene, const Assets& assets, const RenderOptions& options,
                      std::function<void(Result)> deliver) {
  const auto result = std::make_shared<RenderedFrame>();
  try {
    if (!options.sharing || !options.sharing->joins_previous) group_.flush();
    if (!group_.is_open()) device_.drop_stale_programs(ProgramCache::Boundary::frame);
    draw(scene, assets, options, result);
    require_no_gl_error();
  } catch (...) {
    finish();  // work on the timeline may point into `result`, which is about to go
    throw;
  }
  group_.then([result, deliver = std::move(deliver), background = background_color(scene)] {
    result->picture_warning = warning_about(result->image, background, result->blank_reason);
    deliver(result);
  });
  device_.timeline.flush(submissions_in_flight);
}

void Renderer::finish() {
  group_.flush();
  relighter_.end_runs();
  device_.timeline.flush(0);
}

void Renderer::draw(const Scene& given, const Assets& assets, const RenderOptions& options,
                    const Result& result) {
  const auto shared_world = std::make_shared<World>(build_world(given, assets));
  World& world = *shared_world;
  const Scene scene = with_files_own(given, world);
  bounds_.update(world);
  device_.resources.drop_unused();
  const glm::ivec2 size = frame_size(scene);
  result->view = bounds_.view(scene);
  result->image = Image(size, has_backdrop(scene, Backdrop::transparent) ? 4 : 3);
  result->blank_reason = why_nothing_is_visible(world, result->view, size);
  const Camera& camera = scene.camera;
  result->blank_reason.should_fill_the_frame = world.triangles > 0 && !camera.position && !camera.pose &&
                                               !camera.target && !camera.height && camera.zoom >= 1;
  result->triangles = world.triangles;
  result->warnings = world.warnings;

  occlusion_.update(device_, scene, world, result->times, options.redraw_shadows);
  const View view = add_light_markers(world, scene, bounds_.framed(), result->view);
  const Frame frame{scene,
                    world,
                    view,
                    static_cast<float>(bounds_.all().radius),
                    result->times,
                    occlusion_,
                    options.sharing && options.sharing->same_body_colors};
  const EnvironmentMaps environment = environment_pass_.run(device_, frame, assets);
  const Lighting lighting(frame, assets.lighting_model, environment,
                          shadow_pass_.run(device_, frame, bounds_, options.redraw_shadows));
  const bool shared = try_to_share(frame, lighting, options, shared_world, result);
  if (options.only_compile_relight) return;
  if (!shared) draw_in_full(frame, lighting, options.count_invocations, result);
  draw_layers({scene, world, result->view, frame.unit, frame.times, occlusion_}, options.layers, result);
}

/// Culling does work that the driver would otherwise do, so its time counts towards the `pass` that it
/// serves.
Tile Renderer::make_tile(const Frame& frame, const Rect& rect, int antialias, Shader shader,
                         std::string_view pass) {
  Tile tile{rect, antialias, list_ranges(frame, shader), device_.workarounds.cull_on_cpu};
  if (rect.low != glm::ivec2(0)) device_.timeline.flush(submissions_in_flight);
  if (!tile.culled) return tile;
  device_.timeline.time_pass(pass, frame.times, [&] {
    const CulledIndices culled = cull(frame.world, frame.view, rect, antialias, tile.ranges);
    device_.culled_indices.fill(culled.pieces, culled.count);
    if (pass == "layers" || shows_only_triangles(frame)) tile.rect = culled.covered;
  });
  return tile;
}

/// Adds the frame to a group that is relit, or to one that is drawn in full, if it can be.
bool Renderer::try_to_share(const Frame& frame, const Lighting& lighting, const RenderOptions& options,
                            const std::shared_ptr<const World>& world, const Result& result) {
  if (!options.sharing) return false;
  const Sharing& sharing = *options.sharing;
  const bool has_place = sharing.place && device_.workarounds.light_frames_in_groups &&
                         suits_a_group(frame.scene, frame.world, lighting.shaders.model->inputs());
  const std::size_t places = has_place ? frames_per_group : 1;
  if (!group_.is_open()) {
    if (try_to_fill_gbuffer(frame, lighting, options)) {
      options.before_compiling_relight();
      group_.open(places, relighter_.prepare(frame, lighting, places));
    } else if (has_place && !options.only_compile_relight && shows_only_triangles(frame) &&
               can_draw_in_a_group(frame.scene, frame.world)) {
      group_.open(places, prepare_group(frame, lighting));
    } else {
      return false;
    }
  }
  group_.add(has_place ? *sharing.place : 0, world, result);
  return true;
}

bool Renderer::try_to_fill_gbuffer(const Frame& frame, const Lighting& lighting,
                                   const RenderOptions& options) {
  const Sharing& sharing = options.sharing.value();
  const MapSet maps =
      gbuffer_maps_for(frame.world.materials, sharing.model_inputs | lighting.shaders.model->inputs());
  const bool uv = lighting.shaders.model->reads("uv");
  if (!can_relight(frame.scene, frame.world.materials, frame.world.linear_light, maps, uv)) return false;
  const bool smooth_sky =
      has_backdrop(frame.scene, Backdrop::environment) && lighting.shaders.model->physically_based;
  const Relighter::Contents contents{sharing.run, frame.world.srgb, maps, uv, smooth_sky};
  if (relighter_.holds(contents)) return true;
  const Rect whole{{0, 0}, frame_size(frame.scene)};
  Tile tile = make_tile(frame, whole, frame.scene.output.antialias, Shader::geometry, "geometry");
  if (options.only_compile_relight) tile.ranges.clear();
  return relighter_.rasterise(frame, lighting, tile, contents);
}

FrameGroup::Draw Renderer::prepare_group(const Frame& frame, const Lighting& lighting) {
  return [this, lighting, scene = frame.scene, view = frame.view, unit = frame.unit,
          same_colors = frame.same_body_colors](GroupWorlds worlds, FrameTimes& times) {
    relighter_.forget();
    const Frame group{scene, *worlds[0], view, unit, times, occlusion_, same_colors, worlds};
    const Rect whole{{0, 0}, frame_size(scene)};
    const Tile tile = make_tile(group, whole, scene.output.antialias, Shader::shade, "shade");
    if (!tile.rect.empty()) shade_pass(device_, group, lighting, tile, picture_, nullptr);
    return FrameGroup::Drawn{picture_, {whole, tile.rect, tile.antialias, background_color(scene)}};
  };
}

/// A frame of several tiles is drawn for this with fewer samples, so that it fits one.
Behind Renderer::draw_behind_glass(const Frame& frame, Lighting lighting) {
  const glm::ivec2 size = frame_size(frame.scene);
  const int longer = std::max(size.x, size.y);
  const glm::ivec2 shrunk = longer > tile_samples ? glm::max(size * tile_samples / longer, 1) : size;
  Frame whole = frame;
  whole.view.focal *= glm::dvec2(shrunk) / glm::dvec2(size);
  whole.view.principal *= glm::dvec2(shrunk) / glm::dvec2(size);
  const int antialias = std::clamp(tile_samples / longer, 1, frame.scene.output.antialias);
  if (frame.world.has_translucent_materials())
    lighting.behind = glass_pass_.find_depths(
        device_, whole, make_tile(whole, {{0, 0}, shrunk}, antialias, Shader::layers, "glass"));
  Tile tile = make_tile(whole, {{0, 0}, shrunk}, antialias, Shader::shade, "shade");
  shade_pass(device_, whole, lighting, tile, light_, nullptr);
  if (frame.world.has_translucent_materials()) {
    tile.behind_glass = true;
    std::erase_if(tile.ranges, [&](const DrawRange& range) {
      return frame.world.materials[range.primitive->material].glass;
    });
    transparent_pass_.run(device_, whole, lighting, tile, light_);
  }
  return glass_pass_.keep(device_, whole, tile, light_);
}

/// `lighting` may lack the picture of what is behind the glass only if the tile is the whole frame. The
/// tile's opaque surfaces then serve as that picture.
void Renderer::draw_picture(const Frame& frame, Lighting& lighting, const Tile& tile, Invocations* counts) {
  Target& target = frame.world.linear_light ? light_ : picture_;
  shade_pass(device_, frame, lighting, tile, target, counts);
  if (frame.world.has_glass()) {
    if (lighting.behind.texture == 0) lighting.behind = glass_pass_.keep(device_, frame, tile, target);
    GlassPass::run(device_, frame, lighting, tile, target);
  }
  if (frame.world.has_translucent_materials()) transparent_pass_.run(device_, frame, lighting, tile, target);
  if (!frame.world.outlined.empty()) outline_pass_.run(device_, frame, lighting, tile, target);
  if (frame.world.linear_light) develop_pass(device_, frame, lighting, tile, light_, picture_);
}

void Renderer::draw_in_full(const Frame& frame, Lighting lighting, bool count_invocations,
                            const Result& result) {
  relighter_.forget();
  const int antialias = frame.scene.output.antialias;
  const std::vector<Rect> rects = cut_into_tiles(frame_size(frame.scene), tile_samples / antialias);
  if (frame.world.has_glass() && (rects.size() > 1 || frame.world.has_translucent_materials()))
    lighting.behind = draw_behind_glass(frame, lighting);
  for (const Rect& rect : rects) {
    if (rect.low != glm::ivec2(0) && interrupting_signal() != 0) throw Interrupted();
    const Tile tile = make_tile(frame, rect, antialias, Shader::shade, "shade");
    if (!tile.rect.empty())
      draw_picture(frame, lighting, tile, count_invocations ? &result->invocations : nullptr);
    read_back_picture(device_.timeline, picture_, 0,
                      {rect, tile.rect, tile.antialias, background_color(frame.scene)}, result);
  }
}

void Renderer::draw_layers(const Frame& frame, const LayerBuffers& wanted, const Result& result) {
  if (!wanted.depth && !wanted.ids && !wanted.normals) return;
  const glm::ivec2 size = frame_size(frame.scene);
  const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
  if (wanted.depth) result->depth.resize(pixels);
  if (wanted.ids) result->ids.resize(pixels);
  result->groups = frame.world.groups;
  if (wanted.normals) result->normals = Image(size, 3, Rgba(0));
  // A sample of the layers takes three times the memory of a picture's, so their tiles have half the side.
  for (const Rect& rect : cut_into_tiles(size, tile_samples / 2)) {
    const Tile tile = make_tile(frame, rect, 1, Shader::layers, "layers");
    if (tile.rect.empty()) continue;
    layers_pass(device_, frame, tile, wanted.ids, layers_);
    read_back_layers(device_.timeline, layers_, tile.rect, result);
  }
}

}  // namespace headlight
