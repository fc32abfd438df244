// How much of its sky each point of a world sees. The occluders are drawn into depth maps along many axes, on
// the CPU, and every probe looks itself up in each. Nothing depends on the camera, so one result serves a
// whole turntable.
#pragma once

#include <glm/gtc/type_precision.hpp>
#include "render/world/world.hpp"

namespace headlight {

/// All that decides the result.
struct OcclusionJob {
  struct Occluder {
    std::size_t placed;  // in `meshes`
    std::size_t first;   // in that mesh's indices
    std::size_t end;
    float opacity;  // the share of the directions in which it counts
    bool operator==(const Occluder&) const = default;
  };

  std::vector<PlacedMesh> meshes;
  std::vector<bool> solid;  // by mesh: it is closed and opaque
  std::vector<Occluder> occluders;
  bool surfaces = false;             // ambient occlusion is wanted
  std::vector<PlacedMesh> grounded;  // what stands on the ground; empty if no shadow is wanted there
  glm::dvec3 up{0};

  OcclusionJob(const Scene& scene, const World& world);
  bool operator==(const OcclusionJob&) const = default;
};

/// Where shaders/occlusion.glsl finds a vertex's value. By z: 0, xy are the shares that its front and back
/// see; 1, xy is a place in the atlas; 2, xy is a place on the floor's plane.
using SkyVertex = glm::vec3;

struct MeshOcclusion {
  std::vector<SkyVertex> values;
  bool by_corner = false;  // there is one for each of the mesh's indices, and not for each vertex
};

struct Occlusion {
  std::vector<MeshOcclusion> meshes;  // as in the world; empty without ambient occlusion
  glm::ivec2 atlas_size{0};
  /// The shares that front and back see. The floor's plane map is at its corner, and the ground's beside
  /// that.
  std::vector<glm::u8vec2> atlas;
  glm::dmat4 world_to_ground{1};
};

Occlusion find_occlusion(const OcclusionJob& job);

}  // namespace headlight
