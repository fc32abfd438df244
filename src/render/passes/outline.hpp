// The outline pass. Each edge is drawn as a stroke of even width with round ends. A sample of a stroke is
// hidden only if the nearest point of the edge itself is, so no surface beside an edge cuts into its stroke.
#pragma once

#include "mesh/feature_edges.hpp"
#include "render/device/draw_calls.hpp"

namespace headlight {

class OutlinePass {
 public:
  /// Draws over `picture`, whose depth hides what is behind the surfaces.
  void run(RenderDevice& device, const Frame& frame, const Lighting& lighting, const Tile& tile,
           const Target& picture);

 private:
  using Known =
      std::map<std::pair<std::shared_ptr<const Mesh>, double>, FeatureEdges>;  // by mesh and crease angle

  Known known_;  // of the latest frame
};

}  // namespace headlight
