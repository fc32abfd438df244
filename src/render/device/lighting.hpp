// The frame that is being drawn, and all that lights it, as the passes are given them.
#pragma once

#include "render/device/device_occlusion.hpp"
#include "render/shader/packing.hpp"

namespace headlight {

struct Frame {
  const Scene& scene;
  const World& world;
  View view;
  float unit;  // the length in the scene that is 1 in the shaders, which keeps any scale within floats
  FrameTimes& times;
  DeviceOcclusion& occlusion;
  bool same_body_colors = false;  // in all the frames that one pass may light with it
  GroupWorlds group = {};  // if it stands for a group of frames, each of which has a picture in the target

  [[nodiscard]] int places() const { return std::max(static_cast<int>(group.size()), 1); }
};

/// What the environment pass makes. Without an environment, the names are 0.
struct EnvironmentMaps {
  GLuint sharp = 0;
  GLuint sampler = 0;
  GLuint prefiltered = 0;
  glm::ivec2 prefiltered_size{1};
  GLuint albedo_table = 0;
  glm::mat3 from_view{1};
  DrawState state = 0;
};

/// What glass shows: the light of the whole frame without its glass. While that is drawn, `texture` holds the
/// depths of the glass instead.
struct Behind {
  GLuint texture = 0;
  glm::vec4 lens{0};  // a slope times xy, plus zw, is a place in the texture
  DrawState state = 0;
};

/// shaders/shadows.glsl follows this order.
enum class ShadowKind { parallel, cone, cube };

/// What the shadow pass makes for one light.
struct ShadowMap {
  ShadowKind kind;
  GLuint texture;
  GLuint sampler;
  glm::mat4 from_view;
  glm::vec4 lens;  // the zoom, the texels a side, and the two terms that give the depth
};

class Lighting {
 public:
  Lighting(const Frame& frame, std::shared_ptr<const ModelSource> model, const EnvironmentMaps& environment,
           std::vector<ShadowMap> shadows);

  /// For the passes that only rasterise. Their programs then do not depend on the lights or the model.
  static Lighting none(const Frame& frame);

  /// Puts `program` in use, with these uniforms and textures.
  void use_with(Program& program) const;

  /// A hash of the driver's state when it draws with `program` under this lighting, combined with `more`.
  [[nodiscard]] DrawState state_with(const Program& program, DrawState more = 0) const;

  FrameShaders shaders;
  Behind behind;

 private:
  std::vector<glm::vec4> frame_rows_;
  glm::vec4 background_;
  GLuint occlusion_atlas_;
  DrawState occlusion_state_;
  std::vector<glm::vec4> lights_;
  std::vector<ParameterValue> parameters_;
  EnvironmentMaps environment_;
  std::vector<ShadowMap> shadows_;
};

}  // namespace headlight
