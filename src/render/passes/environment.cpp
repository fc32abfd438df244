#include "render/passes/environment.hpp"

#include <numbers>

namespace headlight {
namespace {

void prefilter(RenderDevice& device, const Frame& frame, const Lighting& lighting, double source_texels,
               Target& target) {
  const glm::ivec2 size(2 * prefiltered_band_rows, prefiltered_bands * prefiltered_band_rows);
  target.reserve(size, {GL_RGBA32F}, false);
  Program& program = device.programs.get(lighting.shaders, {Shader::prefilter});
  device.run_pass("environment", frame.times, {lighting.state_with(program)}, [&](bool warm_up) {
    target.bind();
    lighting.use_with(program);
    program.set("u_texel_solid_angle", static_cast<float>(4 * std::numbers::pi / source_texels));
    device.fill_viewport(size, {}, warm_up);
  });
  glTextureParameteri(target.color(0), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(target.color(0), GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

}  // namespace

EnvironmentMaps EnvironmentPass::run(RenderDevice& device, const Frame& frame, const Assets& assets) {
  const Scene& scene = frame.scene;
  EnvironmentMaps maps;
  if (!scene.environment) {
    prefiltered_from_ = {};  // lets go of the images
    return maps;
  }
  Faces faces;
  for (const FilePath& file : scene.environment->items) faces.push_back(assets.textures.at(file.path));
  device.upload(frame.times, [&] { maps.sharp = device.resources.texture(faces, frame.world.srgb); });
  Map sampling;
  sampling.wrap_v = Wrap::clamp;
  maps.sampler = device.resources.sampler(sampling);
  // Where Z is up, the environment is turned so that its sky is towards +Z.
  const glm::dmat3 upright = is_z_up(scene.camera) ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
  maps.from_view = upright * glm::dmat3(frame.view.camera_to_world);
  maps.state = texture_state(faces[0]->size, !faces[0]->radiance.empty());
  if (!assets.lighting_model->reads("environment")) return maps;

  if (const std::pair source(faces, frame.world.srgb); source != prefiltered_from_) {
    const double texels = static_cast<double>(faces.size()) * faces[0]->size.x * faces[0]->size.y;
    prefilter(device, frame, {frame, assets.lighting_model, maps, {}}, texels, prefiltered_);
    prefiltered_from_ = source;
  }
  maps.prefiltered = prefiltered_.color(0);
  return maps;
}

}  // namespace headlight
