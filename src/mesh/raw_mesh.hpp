// Geometry as a file gives it: what every reader produces, and prepare() takes.
#pragma once

#include <optional>
#include <span>

#include "mesh/mesh.hpp"

namespace headlight {

/// Polygons of any size, as runs of corners.
struct Faces {
  std::vector<Index> corners;
  std::vector<Index> ends;  // one past each face's last corner; empty while every face is a triangle

  [[nodiscard]] std::size_t count() const { return ends.empty() ? corners.size() / 3 : ends.size(); }
  [[nodiscard]] std::size_t start(std::size_t face) const {
    if (ends.empty()) return 3 * face;
    return face == 0 ? 0 : ends[face - 1];
  }
  [[nodiscard]] std::size_t size(std::size_t face) const { return start(face + 1) - start(face); }
  [[nodiscard]] std::span<const Index> operator[](std::size_t face) const {
    return {&corners[start(face)], size(face)};
  }

  /// Calls visit(face, its corners). For triangles the span has a fixed size, so that loops over it unroll.
  /// `looked_up` are the lists that `visit` indexes by corner. They are prefetched, since in a large mesh
  /// those reads would miss the cache.
  template <class Visit, class... Lists>
  void for_range(std::size_t first, std::size_t end, const Visit& visit, const Lists&... looked_up) const {
    if (ends.empty()) {
      constexpr std::size_t lookahead = 24;
      for (std::size_t face = first; face < end; ++face) {
        const std::span<const Index, 3> later(&corners[3 * std::min(face + lookahead, end - 1)], 3);
        for ([[maybe_unused]] const Index corner : later) (__builtin_prefetch(&looked_up[corner]), ...);
        visit(face, std::span<const Index, 3>(&corners[3 * face], 3));
      }
    } else {
      for (std::size_t face = first; face < end; ++face) visit(face, (*this)[face]);
    }
  }
  template <class Visit, class... Lists>
  void for_each(const Visit& visit, const Lists&... looked_up) const {
    for_range(0, count(), visit, looked_up...);
  }

  /// Makes a face of the last `size` corners, at least three.
  void close_face(std::size_t size) {
    if (size == 3 && ends.empty()) return;
    if (ends.empty()) list_triangles(corners.size() - size);
    ends.push_back(static_cast<Index>(corners.size()));
  }
  void append(const Faces& more);

 private:
  void list_triangles(std::size_t corner_count);
};

/// For each attribute that a file indexes apart from the positions: one index a corner, or no_index. A list
/// may stop short, and the later corners then have no_index. An empty one means that there is a value a
/// vertex.
struct CornerIndices {
  std::vector<Index> normals, uv, uv2, colors, tangents;
};

inline bool is_drawable(const glm::dvec3& position) {
  return std::abs(position.x) + std::abs(position.y) + std::abs(position.z) <= 3 * largest_coordinate;
}

struct MaterialRun {
  std::size_t first = 0;  // a face; for lines and points, a corner
  int material = -1;
  Index group = 0;  // an OBJ object or group, or an STL solid
};

struct SmoothingRun {
  std::size_t first = 0;  // a face
  Index group = 0;        // faces of one group are smoothed together, and those of group 0 are flat
};

/// What to add to each vertex at a weight of 1. A list may be empty.
struct MorphTarget {
  std::vector<glm::vec3> positions, normals, tangents;
};

/// How much a vertex follows one joint of a skin.
struct Influence {
  Index vertex = 0;
  Index joint = 0;
  float weight = 0;
};

/// All of a mesh that a pose leaves alone.
struct RawSurface {
  Topology topology = Topology::faces;
  std::optional<glm::dvec3> origin;  // of the positions, so that survey coordinates fit floats
  CornerIndices indexed;
  Faces faces;  // for lines and points, only `corners` is used
  std::vector<MaterialRun> runs;
  std::vector<SmoothingRun> smoothing;  // empty if the file does not say
  bool colors_encoded = false;
  bool colors_linear = false;
  bool taken_as_written = false;  // the format defines winding and alpha, so neither is mended
};

struct RawMesh : RawSurface {
  Vertices vertices = {};
  std::vector<MorphTarget> targets = {};  // a mesh with these or with influences has no origin
  std::vector<Influence> influences = {};

  /// `position` as a float, measured from the origin. The first position that is finite becomes the origin.
  glm::vec3 from_origin(const glm::dvec3& position) {
    if (!origin && is_drawable(position)) origin = position;
    return position - origin.value_or(glm::dvec3(0));
  }
  void add_position(const glm::dvec3& position) { vertices.positions.push_back(from_origin(position)); }

  /// Gives a face one colour. Call it in the order of the faces. Those that are passed over have none.
  void color_face(std::size_t face, const glm::vec4& color);

  /// Divides the colours by 255 if any is above 2. Some writers count to 255 in formats whose colours run
  /// to 1.
  void rescale_byte_colors();

  /// Makes every vertex a point, for a file with no faces.
  void become_point_cloud();

  /// What one instance of the mesh draws.
  [[nodiscard]] GeometryCount count() const;
};

/// Creases add vertices later. Room that stays untouched costs nothing, while moving the list would.
inline void reserve_positions(std::vector<glm::vec3>& positions, std::size_t count) {
  positions.reserve(count + count / 4);
}

/// Twice the polygon's area, along its normal.
template <class Corners>
[[gnu::always_inline]] inline glm::vec3 area_vector(const Corners& face,
                                                    const std::vector<glm::vec3>& positions) {
  const glm::vec3& first = positions[face[0]];
  glm::vec3 sum = glm::cross(positions[face[1]] - first, positions[face[2]] - first);
  for (std::size_t i = 3; i < face.size(); ++i) {
    sum += glm::cross(positions[face[i - 1]] - first, positions[face[i]] - first);
  }
  return sum;
}

/// The unit vector, or zero for one that has no direction.
inline glm::vec3 unit_or_zero(const glm::vec3& vector) {
  const glm::dvec3 wide(vector);  // the square of a tiny face's area underflows a float
  const double square = glm::dot(wide, wide);
  return square > 0 && std::isfinite(square) ? glm::vec3(wide * (1 / std::sqrt(square))) : glm::vec3(0);
}

}  // namespace headlight
