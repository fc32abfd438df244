#include "render/passes/environment.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "render/environment/albedo.hpp"

namespace headlight {
namespace {

GlTexture upload(glm::ivec2 size, GLenum format, GLenum type, const void* texels) {
  GlTexture texture = make_texture(format, size);
  glTextureSubImage2D(texture.name(), 0, 0, 0, size.x, size.y, GL_RGB, type, texels);
  interpolate_texels(texture.name());
  return texture;
}

}  // namespace

EnvironmentMaps EnvironmentPass::run(RenderDevice& device, const Frame& frame, const Assets& assets) {
  const Scene& scene = frame.scene;
  EnvironmentMaps maps;
  if (assets.lighting_model->physically_based && albedo_table_.name() == 0)
    albedo_table_ = upload(albedo_table().size, GL_RGB10_A2, GL_FLOAT, albedo_table().texels.data());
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

  maps.prefiltered_size = atlas_size(faces);
  if (const char* atlas = assets.environment->prefiltered(frame.world.srgb).data();
      atlas != uploaded_.get()) {
    device.upload(frame.times, [&] {
      prefiltered_ = upload(maps.prefiltered_size, GL_RGB9_E5, GL_UNSIGNED_INT_5_9_9_9_REV, atlas);
    });
    uploaded_ = {assets.environment, atlas};
  }
  maps.prefiltered = prefiltered_.name();
  return maps;
}

}  // namespace headlight
