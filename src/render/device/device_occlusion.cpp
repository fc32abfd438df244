#include "render/device/device_occlusion.hpp"
#include "mesh/corners.hpp"

namespace headlight {

void DeviceOcclusion::update(RenderDevice& device, const Scene& scene, const World& world, FrameTimes& times,
                             bool redo) {
  std::shared_ptr<SharedOcclusion> wanted = share_occlusion(scene, world);
  if (wanted && redo) wanted = std::make_shared<SharedOcclusion>(wanted->job);
  if (wanted == shared_) return;
  *this = {};
  if (!wanted) return;
  const Occlusion& found = wanted->result.get();
  if (const double ms = wanted->unbilled_ms.exchange(0); ms > 0) add_time(times.passes, "occlusion", ms);
  device.upload(times, [&] {
    atlas_ = make_texture(GL_RG8, found.atlas_size);
    glTextureSubImage2D(atlas_.name(), 0, 0, 0, found.atlas_size.x, found.atlas_size.y, GL_RG,
                        GL_UNSIGNED_BYTE, found.atlas.data());
    interpolate_texels(atlas_.name());
  });
  shared_ = std::move(wanted);
  found_ = &found;
}

const MeshOcclusion* DeviceOcclusion::of_mesh(std::size_t placed) const {
  return found_ != nullptr && placed < found_->meshes.size() ? &found_->meshes[placed] : nullptr;
}

GLuint DeviceOcclusion::buffer(std::size_t placed, bool unshared) {
  const MeshOcclusion* own = of_mesh(placed);
  if (own == nullptr) return 0;
  GlBuffer& buffer = buffers_[{placed, unshared}];
  if (buffer.name() == 0)
    buffer =
        make_buffer(unshared && !own->by_corner ? at_corners(*shared_->job.meshes[placed].mesh, own->values)
                                                : own->values);
  return buffer.name();
}

}  // namespace headlight
