// A context's copy of a world's occlusion.
#pragma once

#include "render/device/render_device.hpp"
#include "render/occlusion/shared_occlusion.hpp"

namespace headlight {

class DeviceOcclusion {
 public:
  /// Finds the occlusion, as the frame's "occlusion" pass, unless another frame has. `redo` finds it in any
  /// case.
  void update(RenderDevice& device, const Scene& scene, const World& world, FrameTimes& times, bool redo);

  /// Null without ambient occlusion, and for a light's marker.
  [[nodiscard]] const MeshOcclusion* of_mesh(std::size_t placed) const;

  /// The mesh's values, for vertices that are `unshared` or not.
  GLuint buffer(std::size_t placed, bool unshared);

  [[nodiscard]] GLuint atlas() const { return atlas_.name(); }
  [[nodiscard]] DrawState state() const {
    return found_ != nullptr ? texture_state(found_->atlas_size, false) : 0;
  }
  [[nodiscard]] const glm::dmat4& world_to_ground() const { return found_->world_to_ground; }

 private:
  std::shared_ptr<SharedOcclusion> shared_;
  const Occlusion* found_ = nullptr;
  GlTexture atlas_;
  std::map<std::pair<std::size_t, bool>, GlBuffer> buffers_;
};

}  // namespace headlight
