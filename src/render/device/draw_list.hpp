// Draw calls made ready before their pass is timed: programs compiled, meshes and maps uploaded, uniforms
// packed.
#pragma once

#include "render/device/lighting.hpp"
#include "render/world/cull.hpp"

namespace headlight {

/// The most samples along a side of a tile. It is far below any driver's limit, and 128 MB of colour and
/// depth.
constexpr int tile_samples = 4096;

/// A rectangle of the frame that is drawn at once, and the primitives that may appear in it.
struct Tile {
  Rect rect;
  int antialias = 1;  // samples a pixel, each way
  std::vector<DrawRange> ranges;
  bool culled = false;        // the ranges are in the device's culled_indices
  bool behind_glass = false;  // it is drawn for the glass to show

  [[nodiscard]] glm::ivec2 samples() const { return rect.size() * antialias; }
};

/// The uniforms that differ from one draw to the next. It has no padding, so that it can be hashed.
struct DrawUniforms {
  glm::mat4 to_view{1};
  glm::mat3 normal_to_view{1};
  float normal_sign = 1;
  float mesh_scale = 1;  // the length in the scene of a unit of the mesh's file
  float stroke = 0;      // the width in samples of edges and lines, or of points
  unsigned number = 0;   // the material's in a G-buffer; the group's in the layers
};

/// A material as one pass draws it.
struct MaterialBinding {
  std::vector<glm::vec4> rows;
  std::vector<glm::vec4> uv_rows;  // two for each map
  std::vector<GLuint> textures;
  std::vector<GLuint> samplers;
  decltype(ShaderVariant::samplers) slots = {};
  DrawState state = 0;
};

struct Draw {
  DrawRange range;
  const PlacedMesh* placed = nullptr;
  Program* program = nullptr;
  GLuint vertex_array = 0;
  GLuint indices = 0;  // 0 draws the vertices in order
  DrawUniforms uniforms;
  GLuint sky = 0;  // the buffer of its occlusion
};

/// With a Lighting and a projection, this is all that a pass over meshes reads.
struct DrawList {
  Shader shader = Shader::shade;
  std::vector<Draw> draws = {};
  std::vector<DrawState> states = {};                     // of each draw, and then of any that the pass adds
  std::map<std::size_t, MaterialBinding> materials = {};  // by their index in the world

  /// Two lists with one hash draw the same, as long as the device has dropped no resource in between.
  [[nodiscard]] std::uint64_t hash() const;
};

/// The primitives that `shader` may have to draw, leaving out back faces that the camera cannot see.
std::vector<DrawRange> list_ranges(const Frame& frame, Shader shader);

/// `gbuffer_maps` are the maps that a geometry pass is to store.
DrawList prepare_draws(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
                       Shader shader, MapSet gbuffer_maps = 0);

}  // namespace headlight
