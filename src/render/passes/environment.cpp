#include "render/passes/environment.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "render/environment/albedo.hpp"

namespace headlight {
namespace {

GlTexture upload(const FloatImage& image, GLenum format) {
  GlTexture texture = make_texture(format, image.size);
  glTextureSubImage2D(texture.name(), 0, 0, 0, image.size.x, image.size.y, GL_RGB, GL_FLOAT,
                      image.texels.data());
  interpolate_texels(texture.name());
  return texture;
}

}  // namespace

EnvironmentMaps EnvironmentPass::run(RenderDevice& device, const Frame& frame, const Assets& assets) {
  const Scene& scene = frame.scene;
  EnvironmentMaps maps;
  if (assets.lighting_model->physically_based && albedo_table_.name() == 0)
    albedo_table_ = upload(albedo_table(), GL_RGB10_A2);
  maps.albedo_table = albedo_table_.name();
  if (!assets.environment) {
    uploaded_ = nullptr;  // lets go of the images
    return maps;
  }
  const EnvironmentFaces& faces = assets.environment->faces;
  device.upload(frame.times, [&] { maps.sharp = device.resources.texture(faces, frame.world.srgb); });
  Map sampling;
  sampling.wrap_v = Wrap::clamp;
  maps.sampler = device.resources.sampler(sampling);
  const glm::dmat3 turn = glm::rotate(glm::dmat4(1), -glm::radians(scene.environment_rotation), {0, 1, 0});
  maps.from_view =
      turn * glm::transpose(upright_axes(up_of(scene.camera))) * glm::dmat3(frame.view.camera_to_world);
  maps.state = texture_state(faces[0]->size, !faces[0]->radiance.empty());
  if (!assets.lighting_model->reads("environment") && scene.environment_blur == 0) return maps;

  if (const FloatImage& atlas = assets.environment->prefiltered(frame.world.srgb);
      &atlas != uploaded_.get()) {
    device.upload(frame.times, [&] { prefiltered_ = upload(atlas, GL_RGB9_E5); });
    uploaded_ = {assets.environment, &atlas};
  }
  maps.prefiltered = prefiltered_.name();
  maps.prefiltered_size = uploaded_->size;
  return maps;
}

}  // namespace headlight
