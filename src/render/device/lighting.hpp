// The frame that is being drawn, and all that lights it, as the passes are given them.
#pragma once

#include "render/device/render_device.hpp"

namespace headlight {

struct Frame {
  const Scene& scene;
  const World& world;
  View view;
  float unit;  // the length in the scene that is 1 in the shaders, which keeps any scale within floats
  FrameTimes& times;
};

/// What the environment pass makes. Without an environment, the names are 0.
struct EnvironmentMaps {
  GLuint sharp = 0;
  GLuint sampler = 0;
  GLuint prefiltered = 0;
  glm::mat3 from_view{1};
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

 private:
  glm::vec4 ambient_and_unit_;
  std::vector<glm::vec4> lights_;
  std::vector<ParameterValue> parameters_;
  EnvironmentMaps environment_;
  std::vector<ShadowMap> shadows_;
};

}  // namespace headlight
