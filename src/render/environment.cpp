#include "render/environment.hpp"

#include <numbers>

namespace headlight {

void Environment::update(Drawing& drawing, const Assets& assets) {
  const Scene& scene = drawing.scene;
  if (!scene.environment) return faces_.clear();
  std::vector<std::shared_ptr<const Texture>> faces;
  for (const FilePath& file : scene.environment->items) faces.push_back(assets.textures.at(file.path));

  Resources& resources = drawing.kit.resources;
  bill_to_upload(drawing,
                 [&] { glBindTextureUnit(environment_unit, resources.texture(faces, uses_srgb(scene))); });
  glBindSampler(environment_unit, resources.sampler(Wrap::repeat, Wrap::clamp, Filter::linear));
  // An environment's sky is up, also where that is Z.
  const glm::dmat3 upright = is_z_up(scene.camera) ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
  drawing.uniforms.view_to_environment = upright * glm::dmat3(drawing.view.camera_to_world);
  drawing.uniforms.signature = texture_signature(faces[0]->size, !faces[0]->radiance.empty());

  if (reads_blurred_environment(assets.model_source) && (faces != faces_ || uses_srgb(scene) != srgb_)) {
    faces_ = std::move(faces);
    srgb_ = uses_srgb(scene);
    blur(drawing);
  }
}

void Environment::blur(Drawing& drawing) {
  Toolkit& kit = drawing.kit;
  const glm::ivec2 size(2 * blur_rows, blur_bands * blur_rows);
  glBindTextureUnit(blurred_unit, 0);
  blurred_.reserve(size, {GL_RGBA32F}, false);
  Program& program = kit.programs.get(Shader::blur_environment, 0);
  const double texels = static_cast<double>(faces_.size()) * faces_[0]->size.x * faces_[0]->size.y;
  run_pass(drawing.kit, drawing.times, "environment", {screen_signature(drawing.uniforms, program, size)},
           [&](bool rehearsal) {
             blurred_.bind();
             program.use();
             program.set("u_texel_solid_angle", static_cast<float>(4 * std::numbers::pi / texels));
             cover_shot(kit, size, {}, rehearsal);
           });
  glTextureParameteri(blurred_.color(0), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(blurred_.color(0), GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glBindTextureUnit(blurred_unit, blurred_.color(0));
}

}  // namespace headlight
