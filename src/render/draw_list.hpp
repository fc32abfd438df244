// Draw calls made ready outside the clock: their programs compiled, and their meshes and maps uploaded.
#pragma once

#include <array>

#include "render/cull.hpp"
#include "render/toolkit.hpp"

namespace headlight {

/// A rectangle of the frame, and the items that may appear in it.
struct Shot {
  Rect rect;
  int n = 1;  // samples a pixel, each way
  std::vector<Shown> shown;
  bool culled = false;  // `shown` indexes the toolkit's culled_indices

  [[nodiscard]] glm::ivec2 samples() const { return rect.size() * n; }
};

struct Draw {
  Shown shown;
  Program* program = nullptr;
  GLuint vertex_array = 0;
  GLuint indices = 0;  // 0 draws the vertices in order
  std::array<GLuint, map_slot_count> textures{};
  std::array<GLuint, map_slot_count> samplers{};
};

struct DrawList {
  Shader shader = Shader::shade;
  std::vector<Draw> draws;
  std::vector<std::uint64_t> signatures;
};

/// The items that `shader` may have to draw from the frame's camera, leaving out hidden back faces.
std::vector<Shown> list_items(const Drawing& drawing, Shader shader);

/// What a look needs of the shaders, whatever the pass.
std::uint32_t look_features(const Look& look, const Scene& scene);

/// Compiles and uploads what `shader` needs for its share of the shot.
DrawList prepare_draws(Drawing& drawing, const Shot& shot, Shader shader, int gbuffer_planes = 0);

}  // namespace headlight
