#include "render/relight/relighter.hpp"

#include <algorithm>
#include <utility>

#include "gl/context.hpp"
#include "render/shader/packing.hpp"
#include "render/shader/row_arrays.hpp"

namespace headlight {
namespace {

bool suits_a_group(const Scene& scene, InputSet inputs) {
  // Each light is compiled once for each place, so with more a group takes longer to compile than it saves.
  constexpr std::size_t most_lights = 4;
  constexpr int most_samples = 2048 * 2048;      // which keeps a group's pictures within 64 MB
  constexpr std::size_t most_material_rows = 6;  // with one light, four such materials fill the varyings
  const glm::ivec2 samples = frame_size(scene) * scene.output.antialias;
  return samples.x * samples.y <= most_samples && enabled_lights(scene).size() <= most_lights &&
         material_rows(inputs) <= most_material_rows;
}

}  // namespace

void Relighter::rasterise(const Frame& frame, const Lighting& lighting, const Tile& tile,
                          const Contents& contents) {
  if (!tile.rect.empty()) geometry_pass(device_, frame, lighting, tile, contents.maps, gbuffer_, picture_);
  tile_ = {{{0, 0}, frame_size(frame.scene)}, tile.rect, tile.antialias, background_color(frame.scene)};
  group_has_background_ = false;
  contents_ = contents;
}

void Relighter::add(const Frame& frame, const Lighting& lighting, std::optional<int> place,
                    const std::shared_ptr<RenderedFrame>& result) {
  if (tile_.drawn.empty()) return read_back_picture(device_.timeline, picture_, 0, tile_, result);
  const std::vector<ResolvedMaterial>& materials = frame.world.materials;
  InputSet inputs = 0;
  for (const ResolvedMaterial& material : materials) inputs |= inputs_given_by(material.values);
  inputs &= lighting.shaders.model->inputs() | inputs_read_by(Reader::lighting);
  if (!device_.workarounds.light_frames_in_groups || !suits_a_group(frame.scene, inputs)) place.reset();
  const std::size_t places = place ? frames_per_group : 1;
  const std::size_t rows = material_rows(inputs);
  if (!waiting_) {
    FeatureSet features = feature_if(materials.size() > 1, Feature::many_materials) |
                          feature_if(places > 1, Feature::frame_group);
    for (const ResolvedMaterial& material : materials) features |= material_features(material, frame.scene);
    const ShaderVariant variant{Shader::relight, features, inputs, 0, contents_->maps};
    waiting_ = {&device_.programs.get(lighting.shaders, variant),
                place ? &group_target(frame.times) : &picture_,
                lighting,
                std::vector<glm::vec4>(materials.size() * places * rows),
                std::vector<std::shared_ptr<RenderedFrame>>(places),
                materials.size() > 1};
  }
  const std::size_t own = place.value_or(0);
  for (std::size_t i = 0; i < materials.size(); ++i)
    std::copy_n(pack_material(materials[i].values, inputs, frame.world.srgb).begin(), rows,
                &waiting_->material_rows[(i * places + own) * rows]);
  waiting_->results[own] = result;
  if (own + 1 == places) flush();
}

const Target& Relighter::group_target(FrameTimes& times) {
  if (group_has_background_) return group_pictures_;
  device_.upload(times, [&] {
    const glm::ivec2 size = tile_.drawn.size() * tile_.antialias;
    group_pictures_.reserve(size, std::vector<GLenum>(frames_per_group, GL_RGBA8), false);
    group_pictures_.share_depth(picture_);
    for (const GLuint copy : group_pictures_.colors())
      glCopyImageSubData(picture_.color(0), GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0,
                         size.x, size.y, 1);
  });
  group_has_background_ = true;
  return group_pictures_;
}

void Relighter::then(std::function<void()> action) {
  if (!waiting_) return device_.timeline.then(std::move(action));
  waiting_->actions.push_back(std::move(action));
}

void Relighter::flush() {
  if (!waiting_) return;
  const Group group = *std::exchange(waiting_, std::nullopt);
  try {
    light_and_read_back(group);
    require_no_gl_error();
  } catch (...) {
    for (const std::shared_ptr<RenderedFrame>& result : group.results) {
      if (result) result->failure = current_error();
    }
  }
  for (const auto& action : group.actions) device_.timeline.then(action);
}

// Each frame of a group is given an equal share of the pass's time.
void Relighter::light_and_read_back(const Group& group) {
  const std::vector<std::shared_ptr<RenderedFrame>>& results = group.results;
  FrameTimes shared;
  relight_pass(group, results.size() == 1 ? results[0]->times : shared);
  const auto frames = std::ssize(results) - std::count(results.begin(), results.end(), nullptr);
  for (std::size_t place = 0; place < results.size(); ++place) {
    if (!results[place]) continue;
    for (const StepTime& pass : shared.passes)
      add_time(results[place]->times.passes, pass.name, pass.ms / static_cast<double>(frames));
    read_back_picture(device_.timeline, *group.target, static_cast<int>(place), tile_, results[place]);
  }
}

void Relighter::relight_pass(const Group& group, FrameTimes& times) {
  GlTexture table;
  if (group.many_materials) {
    table = make_table(group.material_rows);
    glBindTextureUnit(material_table_unit, table.name());
  }
  const DrawState state =
      group.lighting.state_with(*group.program, texture_state(gbuffer_.capacity(), false));
  device_.run_pass("relight", times, {state}, [&](bool warm_up) {
    group.target->bind();
    group.lighting.use_with(*group.program);
    if (!group.many_materials) group.program->set(row_arrays::material, group.material_rows);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);  // the triangle lies on the far plane, so this skips the background
    device_.fill_viewport(tile_.drawn.size() * tile_.antialias, gbuffer_.colors(), warm_up);
  });
}

}  // namespace headlight
