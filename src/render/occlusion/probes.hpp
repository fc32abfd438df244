// The points of the surfaces at which the sky is measured. A small triangle is measured at its vertices. A
// larger one gets a chart of its own: a rectangle of texels in an atlas.
#pragma once

#include <array>
#include <span>
#include "render/occlusion/depth_map.hpp"

namespace headlight {

struct Probe {
  glm::vec3 position;
  glm::vec3 normal;       // that the sky is weighted by
  glm::vec3 face_normal;  // that it is lifted along
  bool on_chart = false;
  bool two_sided = true;  // if not, its back is inside a solid, and sees no sky
  glm::vec2 seen{0};      // by side, weighted by the cosine
  float total = 0;

  [[nodiscard]] glm::vec2 shares() const { return total > 0 ? seen / total : glm::vec2(1); }
};

/// Adds each map's two directions to each probe.
void gather(const DepthMaps& maps, std::span<Probe> probes);

struct Chart {
  std::size_t triangle = 0;
  std::size_t first_probe = 0;
  glm::ivec2 size{0};
  std::array<glm::vec2, 3> corners{};  // in its texels, whose centres are at whole numbers
};

struct MeshProbes {
  std::vector<Index> of_vertex;  // no_index where only charted triangles use it
  std::vector<Chart> charts;
};

/// Appends to `probes`, which are about `spacing` apart on a chart.
MeshProbes place_probes(const Mesh& mesh, const glm::dmat4& to_unit, float spacing,
                        std::vector<Probe>& probes);

}  // namespace headlight
