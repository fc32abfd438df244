#include "mesh/prepare.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "base/threads.hpp"
#include "mesh/normals.hpp"
#include "mesh/reorder.hpp"
#include "mesh/repair.hpp"
#include "mesh/smoothing_groups.hpp"
#include "mesh/triangulate.hpp"
#include "mesh/weld.hpp"

namespace headlight {
namespace {

/// Centres the mesh's positions and scales them by a power of two, which loses no precision. They come
/// measured from `origin`.
void normalise_positions(std::vector<glm::vec3>& positions, const glm::dvec3& origin, Mesh& mesh) {
  glm::vec3 low = positions[0];
  glm::vec3 high = low;
  for (const glm::vec3& position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  const glm::vec3 centre = low / 2.0F + high / 2.0F;
  const glm::vec3 half = glm::max(high - centre, centre - low);
  const float longest = std::max({half.x, half.y, half.z});
  const float shrink = longest > 0 ? std::ldexp(1.0F, std::min(-std::ilogb(longest), 126)) : 1;
  float square = 0;
  for (glm::vec3& position : positions) {
    position = (position - centre) * shrink;
    square = std::max(square, glm::dot(position, position));
  }
  mesh.half_extent = half * shrink;
  mesh.radius = std::sqrt(square);
  mesh.to_file =
      glm::scale(glm::translate(glm::dmat4(1), origin + glm::dvec3(centre)), glm::dvec3(1.0 / shrink));
}

/// Joins vertices that differ in nothing, and returns the sites of those that remain.
std::vector<Index> weld(RawMesh& raw) {
  bool by_position_alone = true;
  for_each_attribute([&](const auto& values) { by_position_alone = by_position_alone && values.empty(); },
                     raw.vertices);
  if (by_position_alone) move_to_sites(raw.faces.corners, raw.vertices.positions);
  merge_indices(raw);
  if (by_position_alone) return {};
  return find_sites(raw.vertices.positions);
}

/// Some writers leave alpha at 0 throughout, and nobody means a mesh to be invisible.
void settle_alpha(RawMesh& raw, Mesh& mesh) {
  std::vector<glm::vec4>& colors = raw.vertices.colors;
  const bool unused = !raw.taken_as_written &&
                      std::ranges::all_of(colors, [](const glm::vec4& color) { return color.a == 0; });
  for (glm::vec4& color : colors) {
    if (unused) color.a = 1;
    mesh.colors_translucent = mesh.colors_translucent || color.a < 1;
  }
}

/// Ranges of faces by material, pairing and group, each in the file's order.
using FaceGroups = std::map<std::tuple<int, bool, Index>, std::vector<std::pair<std::size_t, std::size_t>>>;

FaceGroups group_faces(const RawMesh& raw, const std::vector<FaceRole>& roles) {
  FaceGroups groups;
  for (std::size_t run = 0; run < raw.runs.size(); ++run) {
    const auto [start, material, group] = raw.runs[run];
    const std::size_t end = run + 1 < raw.runs.size() ? raw.runs[run + 1].first : raw.faces.count();
    for (std::size_t first = start; first < end;) {
      const FaceRole role = roles.empty() ? FaceRole::single : roles[first];
      std::size_t last = roles.empty() ? end : first + 1;
      while (last < end && roles[last] == role) ++last;
      if (role != FaceRole::repeat)
        groups[{material, role == FaceRole::paired, group}].emplace_back(first, last);
      first = last;
    }
  }
  return groups;
}

void build_parts(RawMesh& raw, const std::vector<FaceRole>& roles, Mesh& mesh) {
  const FaceGroups groups = group_faces(raw, roles);
  if (raw.faces.ends.empty() && roles.empty() && groups.size() == 1) {
    mesh.indices = std::move(raw.faces.corners);
    const auto [material, paired, group] = groups.begin()->first;
    mesh.parts = {{0, mesh.indices.size(), material, paired, group}};
    return;
  }
  mesh.indices.reserve(3 * (raw.faces.corners.size() - 2 * raw.faces.count()));
  for (const auto& [kind, ranges] : groups) {
    const std::size_t start = mesh.indices.size();
    for (const auto& [first, end] : ranges) {
      for (std::size_t face = first; face < end; ++face) triangulate(raw.faces[face], mesh);
    }
    const auto [material, paired, group] = kind;
    mesh.parts.push_back({start, mesh.indices.size() - start, material, paired, group});
  }
}

/// Finds the normals that are missing, and whether the mesh is closed. Returns the faces' roles.
std::vector<FaceRole> complete_surface(RawMesh& raw, const std::vector<Index>& sites, double crease_angle,
                                       Mesh& mesh) {
  const bool has_all_normals = clean_normals(raw.vertices.normals);
  if (!raw.vertices.normals.empty() && !raw.taken_as_written) rewind_against_normals(raw.faces, raw.vertices);
  Faces renumbered;
  if (!sites.empty()) {
    renumbered = raw.faces;
    for (Index& corner : renumbered.corners) corner = sites[corner];
  }
  const Faces& by_site = sites.empty() ? raw.faces : renumbered;

  std::vector<FaceRole> roles;
  bool watertight = false;
  NormalSurvey survey;
  parallel_for(3, [&](std::size_t job) {  // the longest first
    if (job == 0 && !has_all_normals) survey = survey_normals(by_site, raw.vertices.positions, crease_angle);
    if (job == 2) roles = find_doubled_faces(by_site, raw.vertices.positions.size());
    if (job == 1) {
      watertight = is_watertight(by_site);
      const Shells shells = watertight ? survey_shells(by_site, raw.vertices.positions) : Shells{};
      mesh.closed = shells.outwards;
      mesh.one_shell = shells.count == 1;
    }
  });
  // A repeat may be what balanced an edge, and it is about to go.
  mesh.closed = mesh.closed && !std::ranges::contains(roles, FaceRole::repeat);
  if (!has_all_normals)
    generate_normals(raw.faces, raw.vertices, std::move(survey),
                     {by_site, sites, crease_angle, !watertight, roles});
  return roles;
}

}  // namespace

Mesh prepare(RawMesh raw, const PrepareOptions& options, std::size_t material_count) {
  Mesh mesh;
  mesh.topology = raw.topology;
  mesh.colors_encoded = raw.colors_encoded;
  mesh.colors_linear = raw.colors_linear;
  if (options.source == NormalSource::generated) raw.vertices.normals.clear();
  raw.runs.insert(raw.runs.begin(), MaterialRun{});
  for (MaterialRun& run : raw.runs) {
    if (static_cast<std::size_t>(run.material) >= material_count) run.material = -1;
    if (!options.keep_groups_apart) run.group = 0;
  }
  const auto is_alike = [](const MaterialRun& a, const MaterialRun& b) {
    return a.material == b.material && a.group == b.group;
  };
  raw.runs.erase(std::ranges::unique(raw.runs, is_alike).begin(), raw.runs.end());

  std::vector<Index> sites;
  double crease_angle = options.crease_angle.value;
  if (raw.topology == Topology::faces) {
    if (options.source == NormalSource::file && !options.crease_angle && raw.vertices.normals.empty() &&
        !raw.smoothing.empty())
      crease_angle = apply_smoothing_groups(raw).value_or(crease_angle);
    sites = weld(raw);
    if (drop_stray_slivers(raw, sites)) sites = weld(raw);
  } else {
    merge_indices(raw);
  }
  normalise_positions(raw.vertices.positions, raw.origin.value_or(glm::dvec3(0)), mesh);
  settle_alpha(raw, mesh);
  if (raw.topology == Topology::faces) {
    const std::vector<FaceRole> roles = complete_surface(raw, sites, crease_angle, mesh);
    mesh.vertices = std::move(raw.vertices);
    build_parts(raw, roles, mesh);
    gather_scattered_triangles(mesh);
  } else {
    clean_normals(raw.vertices.normals);
    mesh.vertices = std::move(raw.vertices);
    mesh.indices = std::move(raw.faces.corners);
    for (std::size_t run = 0; run < raw.runs.size(); ++run) {
      const auto [first, material, group] = raw.runs[run];
      const std::size_t end = run + 1 < raw.runs.size() ? raw.runs[run + 1].first : mesh.indices.size();
      if (first < end) mesh.parts.push_back({first, end - first, material, false, group});
    }
  }
  if (mesh.topology == Topology::points)
    mesh.without_strays = outline_of(without_strays(mesh.vertices.positions), mesh.to_file);
  return mesh;
}

std::shared_ptr<const Mesh> outline_of(std::vector<glm::vec3> points, const glm::dmat4& to_file) {
  if (points.empty()) return nullptr;
  const auto mesh = std::make_shared<Mesh>();
  normalise_positions(points, glm::dvec3(0), *mesh);
  mesh->to_file = to_file * mesh->to_file;
  mesh->vertices.positions = std::move(points);
  return mesh;
}

}  // namespace headlight
