// Geometry that is ready to draw.
#pragma once

#include <cstdint>

#include "mesh/geometry_count.hpp"
#include "scene/scene.hpp"

namespace headlight {

using Index = std::uint32_t;
constexpr Index no_index = ~Index{0};

/// Coordinates past this cannot be drawn: their differences must fit a float.
constexpr double largest_coordinate = 1e37;

enum class Topology { faces, lines, points };

/// Each list is either empty or has one entry for every vertex.
struct Vertices {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uv;  // from the image's bottom left
  std::vector<glm::vec2> uv2;
  std::vector<glm::vec4> colors;
  std::vector<glm::vec4> tangents;  // w is the bitangent's sign
};

/// Calls visit(a.list, b.list...) for each list but the positions.
template <class Visit, class... Sets>
void for_each_attribute(const Visit& visit, Sets&... sets) {
  visit(sets.normals...);
  visit(sets.uv...);
  visit(sets.uv2...);
  visit(sets.colors...);
  visit(sets.tangents...);
}

/// A range of a mesh's indices with one material.
struct Part {
  std::size_t first = 0;
  std::size_t count = 0;
  int material = -1;    // in MeshAsset::materials, or none
  bool paired = false;  // each face has a reversed twin, so only its front may be drawn
  Index group = 0;      // of its MaterialRun, if groups were kept apart
};

/// Bits 0 to 2 of a triangle's flags say that the edge from that corner is on its polygon's outline.
constexpr std::uint8_t whole_outline = 7;
constexpr std::uint8_t starts_face = 8;

struct Mesh {
  Topology topology = Topology::faces;
  Vertices vertices;  // positions are centred and scaled to about 1, where floats serve best
  glm::dmat4 to_file{1};
  glm::vec3 half_extent{0};
  float radius = 0;
  std::vector<Index> indices;                // triples, pairs or single points
  std::vector<std::uint8_t> triangle_flags;  // empty if every face is a triangle
  std::vector<Part> parts;
  bool closed = false;          // every shell is closed and wound outwards
  bool one_shell = false;       // it is watertight and all of a piece
  bool colors_encoded = false;  // the file gave them as 8-bit sRGB
  bool colors_linear = false;   // the format says that they are linear light
  bool colors_translucent = false;
  /// For a cloud with stray points, the other points, which a camera is fitted to. Otherwise null.
  std::shared_ptr<const Mesh> without_strays;
};

struct Instance {
  std::shared_ptr<const Mesh> mesh;
  glm::dmat4 transform{1};  // from the mesh's to_file space
  Index first_group = 0;    // in the asset's group_names; a Part's group counts from here
};

/// A file's camera, in the file's space.
struct PosedCamera {
  std::string name;
  std::optional<Camera> camera;  // empty if the file does not place it, or its format's lens is not read
};

/// What a mesh file or a shape shows, in one pose.
struct MeshAsset {
  std::string name;  // for messages
  std::vector<Instance> instances;
  std::vector<Material> materials;
  std::vector<std::string> warnings;
  GeometryCount count = {};
  std::shared_ptr<const std::vector<std::string>> group_names = nullptr;
  glm::dmat4 to_standard{1};  // from the file's own axes and unit; the instances have had it applied
  std::vector<Light> lights = {};
  std::vector<PosedCamera> cameras = {};
  std::shared_ptr<const Mesh> clip_outline = nullptr;  // the outermost points of all the poses of its clip
};

}  // namespace headlight
