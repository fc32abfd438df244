#include "render/relight.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "gl/context.hpp"
#include "render/passes.hpp"

namespace headlight {
namespace {

/// Each light is compiled once for each place, so with more a batch takes longer to compile than it saves.
constexpr std::size_t most_lights_in_a_batch = 4;
constexpr int most_samples_in_a_batch = 2048 * 2048;  // which keeps its pictures within 64 MB

bool suits_a_batch(const Scene& scene) {
  const glm::ivec2 samples = frame_size(scene) * scene.output.antialias;
  return samples.x * samples.y <= most_samples_in_a_batch &&
         enabled_lights(scene).size() <= most_lights_in_a_batch;
}

/// What relight.frag must read. Vertex colours and kd_map arrive as one tint.
std::uint32_t relight_features(const Scene& scene, const Stage& stage) {
  std::uint32_t features = 0;
  for (const Look& look : stage.looks) features |= look_features(look, scene);
  if ((features & vertex_colors) != 0) features |= kd_map;
  if (stage.looks.size() > 1) features |= many_materials;
  return features & ~(vertex_colors | normal_map | opacity_map);
}

/// In the order of relight.frag: position, normal, tint, visibility, gloss, glow.
std::vector<GLenum> gbuffer_formats(const Scene& scene, const Stage& stage) {
  const std::uint32_t features = relight_features(scene, stage);
  const std::vector<const Light*> lights = enabled_lights(scene);
  const bool shadows =
      std::any_of(lights.begin(), lights.end(), [](const Light* light) { return light->shadow; });
  std::vector<GLenum> formats{GL_RGBA32F, GL_RGBA32F};
  for (const bool used :
       {(features & kd_map) != 0, shadows, (features & gloss_map) != 0, (features & ke_map) != 0}) {
    formats.push_back(used ? GL_RGBA32F : GL_NONE);
  }
  while (formats.back() == GL_NONE) formats.pop_back();
  return formats;
}

}  // namespace

bool can_relight(const Scene& scene, const Stage& stage) {
  constexpr std::size_t largest_gbuffer_bytes = std::size_t{640} << 20;
  if (scene.shading_frequency == Frequency::gouraud || stage.has_translucent_items()) return false;
  const glm::ivec2 samples = frame_size(scene) * scene.output.antialias;
  if (sizeof(glm::vec4) * samples.x * samples.y * gbuffer_formats(scene, stage).size() >
      largest_gbuffer_bytes)
    return false;
  // At flat frequency maps scale the terms after the model, which a relight cannot repeat.
  return scene.shading_frequency == Frequency::phong ||
         std::none_of(stage.looks.begin(), stage.looks.end(), [&](const Look& look) {
           return (look_features(look, scene) & (kd_map | gloss_map)) != 0;
         });
}

void Relighter::rasterise(Drawing& drawing, const Rect& whole, const Shot& shot, std::size_t run) {
  const std::vector<GLenum> formats = gbuffer_formats(drawing.scene, drawing.stage);
  if (!shot.rect.empty()) geometry_pass(drawing, shot, formats, gbuffer_, picture_);
  planes_ = formats.size();
  tile_ = {whole, shot.rect, shot.n, background_color(drawing.scene)};
  batch_has_background_ = false;
  run_ = run;
}

void Relighter::add(Drawing& drawing, std::optional<int> place, const std::shared_ptr<Rendered>& result) {
  if (tile_.drawn.empty()) return fetch_picture(kit_.timeline, picture_, 0, tile_, result);
  const Scene& scene = drawing.scene;
  const std::vector<Look>& looks = drawing.stage.looks;
  if (!kit_.software || !suits_a_batch(scene)) place.reset();
  const std::size_t places = place ? frames_per_batch : 1;
  if (!waiting_) {
    const std::uint32_t features = relight_features(scene, drawing.stage) | (place ? batched : 0U);
    waiting_ = {&kit_.programs.get(Shader::relight, features, static_cast<int>(planes_)),
                place ? &batch_target(drawing) : &picture_,
                drawing.uniforms,
                std::vector<MaterialRows>(places * looks.size()),
                std::vector<std::shared_ptr<Rendered>>(places),
                {}};
  }
  const std::size_t own = place.value_or(0);
  for (std::size_t look = 0; look < looks.size(); ++look)
    waiting_->materials[look * places + own] = pack_material(looks[look], scene);
  waiting_->results[own] = result;
  if (own + 1 == places) light();
}

const Target& Relighter::batch_target(Drawing& drawing) {
  if (batch_has_background_) return batch_pictures_;
  bill_to_upload(drawing, [&] {
    const glm::ivec2 size = tile_.drawn.size() * tile_.n;
    batch_pictures_.reserve(size, std::vector<GLenum>(frames_per_batch, GL_RGBA8), false);
    batch_pictures_.share_depth(picture_);
    for (std::size_t place = 0; place < frames_per_batch; ++place) {
      glCopyImageSubData(picture_.color(0), GL_TEXTURE_2D, 0, 0, 0, 0, batch_pictures_.color(place),
                         GL_TEXTURE_2D, 0, 0, 0, 0, size.x, size.y, 1);
    }
  });
  batch_has_background_ = true;
  return batch_pictures_;
}

void Relighter::then(std::function<void()> action) {
  if (!waiting_) return kit_.timeline.then(std::move(action));
  waiting_->actions.push_back(std::move(action));
}

void Relighter::light() {
  if (!waiting_) return;
  const Batch batch = *std::exchange(waiting_, std::nullopt);
  try {
    light_and_fetch(batch);
    require_no_gl_error();
  } catch (...) {
    for (const std::shared_ptr<Rendered>& result : batch.results) {
      if (result) result->failure = current_error();
    }
  }
  for (const auto& action : batch.actions) kit_.timeline.then(action);
}

void Relighter::light_and_fetch(const Batch& batch) {
  const std::vector<std::shared_ptr<Rendered>>& results = batch.results;
  FrameTimes shared;
  relight_pass(batch, results.size() == 1 ? results[0]->times : shared);
  const auto frames = std::ssize(results) - std::count(results.begin(), results.end(), nullptr);
  for (std::size_t place = 0; place < results.size(); ++place) {
    if (!results[place]) continue;
    for (const StepTime& pass : shared.passes)
      add_time(results[place]->times.passes, pass.name, pass.ms / static_cast<double>(frames));
    fetch_picture(kit_.timeline, *batch.target, static_cast<int>(place), tile_, results[place]);
  }
}

void Relighter::relight_pass(const Batch& batch, FrameTimes& times) {
  std::vector<GLuint> planes(planes_);
  for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = gbuffer_.color(i);
  const std::size_t places = batch.results.size();
  GlTexture table;
  if (batch.materials.size() > places) {
    table = GlTexture(glCreateTextures, GL_TEXTURE_BUFFER);
    glTextureBuffer(table.name(), GL_RGBA32F,
                    make_buffer(batch.materials).name());  // the texture keeps the buffer
    glBindTextureUnit(materials_unit, table.name());
  }
  const std::uint64_t signature = screen_signature(batch.uniforms, *batch.program, gbuffer_.capacity());
  run_pass(kit_, times, "relight", {signature}, [&](bool rehearsal) {
    batch.target->bind();
    batch.uniforms.set_on(*batch.program);
    batch.program->set("u_material",
                       std::span(batch.materials[0].data(), places * batch.materials[0].size()));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    cover_shot(kit_, tile_.drawn.size() * tile_.n, planes, rehearsal);
  });
}

}  // namespace headlight
