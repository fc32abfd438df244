#include "render/occlusion/occlusion.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <utility>

#include "base/threads.hpp"
#include "render/occlusion/plane_map.hpp"
#include "render/occlusion/probes.hpp"
#include "render/occlusion/smoothing.hpp"
#include "render/world/bounds.hpp"

namespace headlight {
namespace {

constexpr float finest_spacing = 3 * depth_texel;
constexpr std::size_t most_chart_probes = 400'000;

using OccludersByOpacity = std::map<float, Occluders>;

glm::u8vec2 as_bytes(glm::vec2 shares) { return glm::clamp(shares, 0.0F, 1.0F) * 255.0F + 0.5F; }

/// Moves each chart's corners to its place in the atlas, and copies its probes there.
void pack_charts(std::vector<MeshProbes>& meshes, const std::vector<Probe>& probes, Occlusion& result) {
  std::vector<Chart*> charts;
  double texels = 0;
  for (MeshProbes& mesh : meshes) {
    for (Chart& chart : mesh.charts) texels += chart.size.x * charts.emplace_back(&chart)->size.y;
  }
  std::ranges::stable_sort(charts, std::greater(), [](const Chart* chart) { return chart->size.y; });
  glm::ivec2& size = result.atlas_size = {
      std::max(2 * plane_map_side, static_cast<int>(std::sqrt(texels)) / 4 * 4), plane_map_side};
  glm::ivec2 at(size.x, 0);
  for (Chart* chart : charts) {
    if (at.x + chart->size.x > size.x) {
      at = {0, std::exchange(size.y, size.y + chart->size.y)};
      result.atlas.resize(static_cast<std::size_t>(size.x) * size.y);
    }
    const Probe* probe = &probes[chart->first_probe];
    for (int y = 0; y < chart->size.y; ++y) {
      for (int x = 0; x < chart->size.x; ++x)
        result.atlas[static_cast<std::size_t>(at.y + y) * size.x + at.x + x] = as_bytes((probe++)->shares());
    }
    for (glm::vec2& corner : chart->corners) corner += glm::vec2(at) + 0.5F;
    at.x += chart->size.x;
  }
  result.atlas.resize(static_cast<std::size_t>(size.x) * size.y);
}

MeshOcclusion values_of(const Mesh& mesh, const MeshProbes& own, const std::vector<Probe>& probes) {
  const auto at_vertex = [&](std::size_t vertex) {
    const bool measured = vertex < own.of_vertex.size() && own.of_vertex[vertex] != no_index;
    return SkyVertex(measured ? probes[own.of_vertex[vertex]].shares() : glm::vec2(1), 0);
  };
  MeshOcclusion result{{}, !own.charts.empty()};
  result.values.resize(result.by_corner ? mesh.indices.size() : mesh.vertices.positions.size());
  for (std::size_t i = 0; i < result.values.size(); ++i)
    result.values[i] = at_vertex(result.by_corner ? mesh.indices[i] : i);
  for (const Chart& chart : own.charts) {
    for (std::size_t i = 0; i < 3; ++i) result.values[3 * chart.triangle + i] = {chart.corners[i], 1};
  }
  return result;
}

class OcclusionFinder {
 public:
  explicit OcclusionFinder(const OcclusionJob& job) : job_(job), floor_(find_floor(job.meshes)) {
    // A wide floor would spread the depth maps thin, so they are fitted to the rest, and it gets a plane map.
    const Sphere all = bounding_sphere(job.meshes);
    const Sphere rest = floor_ ? bounding_sphere_without(job.meshes, *floor_) : all;
    if (floor_ && (job.meshes[*floor_].mesh->topology != Topology::faces || all.radius < 1.2 * rest.radius))
      floor_.reset();
    const Sphere& bounds = floor_ ? rest : all;
    to_unit_ = glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(1 / bounds.radius)), -bounds.centre);
    parallel_for(2, [&](std::size_t half) { half == 0 ? gather_occluders() : place_all_probes(); });
    if (floor_ && job.surfaces) add_floor_maps();
    if (!job.grounded.empty()) planes_.emplace_back(lowest_point(), job.up);
  }

  void measure() {
    std::array<DepthMap, 4> maps;
    for (int first = 0; first < axis_count; first += maps.size()) {
      const auto draw = [&](std::size_t i, const OccludersByOpacity& groups) {
        // An occluder is drawn along a share of the axes that equals its opacity.
        const double dither = std::fmod(0.7548776662 * (first + static_cast<double>(i)), 1.0);
        for (auto group = groups.upper_bound(static_cast<float>(dither)); group != groups.end(); ++group)
          maps[i].draw(group->second);
      };
      parallel_for(maps.size(), [&](std::size_t i) {
        maps[i].aim(first + static_cast<int>(i));
        draw(i, occluders_);
      });
      parallel_ranges(planes_.empty() ? 0 : plane_map_side, plane_map_side / 4,
                      [&](std::size_t row, std::size_t end) {
                        for (PlaneMap& plane : planes_)
                          plane.gather(DepthMaps(maps), static_cast<int>(row), static_cast<int>(end));
                      });
      if (floor_) parallel_for(maps.size(), [&](std::size_t i) { draw(i, floor_occluders_); });
      parallel_ranges(probes_.size(), 4096, [&](std::size_t start, std::size_t end) {
        gather(DepthMaps(maps), std::span(probes_).subspan(start, end - start));
      });
    }
    smooth_charts(probes_, spacing_);
  }

  Occlusion result() {
    Occlusion result;
    pack_charts(by_mesh_, probes_, result);
    for (std::size_t i = 0; i < by_mesh_.size(); ++i)
      result.meshes.push_back(values_of(*job_.meshes[i].mesh, by_mesh_[i], probes_));
    const auto store = [&](const PlaneMap& plane, std::size_t column, int side, bool mirrored) {
      const std::vector<float> shares = plane.shares();
      for (std::size_t y = 0; y < plane_map_side; ++y) {
        for (std::size_t x = 0; x < plane_map_side; ++x)
          result.atlas[y * result.atlas_size.x + column + (mirrored ? plane_map_side - 1 - x : x)][side] =
              as_bytes(glm::vec2(shares[y * plane_map_side + x])).x;
      }
    };
    if (floor_ && job_.surfaces) {
      store(planes_[0], 0, 0, false);
      store(planes_[1], 0, 1, true);
      const PlacedMesh& floor = job_.meshes[*floor_];
      const glm::dmat4 to_plane = glm::inverse(planes_[0].to_unit) * to_unit_ * floor.to_world;
      std::ranges::transform(floor.mesh->vertices.positions, result.meshes[*floor_].values.begin(),
                             [&](const glm::vec3& position) {
                               return SkyVertex(glm::vec2(transform_point(to_plane, position)), 2);
                             });
    }
    if (job_.meshes.empty())
      std::ranges::fill(result.atlas, as_bytes(glm::vec2(1)));  // nothing hides the sky
    if (job_.grounded.empty()) return result;
    store(planes_.back(), plane_map_side, 0, false);
    result.world_to_ground = glm::inverse(planes_.back().to_unit) * to_unit_;
    return result;
  }

 private:
  void gather_occluders() {
    for (const auto& [placed, first, end, opacity] : job_.occluders) {
      const Mesh& mesh = *job_.meshes[placed].mesh;
      OccludersByOpacity& groups = placed == floor_ ? floor_occluders_ : occluders_;
      groups[opacity].add(mesh, first, end, to_unit_ * job_.meshes[placed].to_world);
    }
  }

  /// Where the charts would have too many probes, they are laid again, wider apart.
  void place_all_probes() {
    by_mesh_.resize(job_.surfaces ? job_.meshes.size() : 0);
    for (;; spacing_ *= 1.5F) {
      probes_.clear();
      std::size_t charted = 0;
      for (std::size_t i = 0; i < by_mesh_.size() && charted <= most_chart_probes; ++i) {
        const PlacedMesh& placed = job_.meshes[i];
        if (i == floor_ || placed.mesh->topology != Topology::faces) continue;
        const std::size_t first = probes_.size();
        by_mesh_[i] = place_probes(*placed.mesh, to_unit_ * placed.to_world, spacing_, probes_);
        for (Probe& probe : std::span(probes_).subspan(first)) probe.two_sided = !job_.solid[i];
        for (const Chart& chart : by_mesh_[i].charts)
          charted += static_cast<std::size_t>(chart.size.x) * chart.size.y;
      }
      if (charted <= most_chart_probes) return;
    }
  }

  /// Adds a plane map for each side of the floor. The second is the mirror image of the first.
  void add_floor_maps() {
    const PlacedMesh& floor = job_.meshes[*floor_];
    const glm::dmat4 to_unit = to_unit_ * floor.to_world;
    const glm::dvec3 flat_axis = glm::equal(floor.mesh->half_extent, glm::vec3(0));
    const bool faces_back = glm::dot(flat_axis, glm::dvec3(floor.mesh->vertices.normals[0])) < 0;
    const glm::dvec3 normal = glm::normalize(normal_matrix(to_unit) * (faces_back ? -flat_axis : flat_axis));
    planes_.assign(2, {to_unit[3], normal});
    planes_[1].to_unit = glm::scale(planes_[0].to_unit, {-1, 1, -1});
  }

  [[nodiscard]] glm::dvec3 lowest_point() const {
    double lowest = std::numeric_limits<double>::infinity();
    for (const PlacedMesh& placed : job_.grounded) {
      const glm::dvec4 height = glm::dvec4(job_.up, 0) * (to_unit_ * placed.to_world);
      for (const glm::vec3& position : placed.mesh->vertices.positions)
        lowest = std::min(lowest, glm::dot(height, glm::dvec4(position, 1)));
    }
    return lowest * job_.up;
  }

  const OcclusionJob& job_;
  std::optional<std::size_t> floor_;
  glm::dmat4 to_unit_{1};
  OccludersByOpacity occluders_;
  OccludersByOpacity floor_occluders_;
  float spacing_ = finest_spacing;
  std::vector<Probe> probes_;
  std::vector<MeshProbes> by_mesh_;
  std::vector<PlaneMap> planes_;  // the floor's front and back, and then the ground, as far as there are any
};

}  // namespace

OcclusionJob::OcclusionJob(const Scene& scene, const World& world)
    : meshes(world.meshes), surfaces(scene.ambient_occlusion) {
  solid.resize(meshes.size());
  if (scene.ground_shadow > 0) {
    grounded = world.framed;
    up = glm::normalize(up_of(scene.camera));
  }
  for (const Primitive& primitive : world.primitives) {
    const ResolvedMaterial& material = world.materials[primitive.material];
    solid[primitive.placed] = primitive.hides_its_back;
    if (primitive.side == Side::back || material.wireframe ||
        meshes[primitive.placed].mesh->topology != Topology::faces)
      continue;
    // Maps are not read here. What a map of alpha or of transmission thins out counts as half there.
    const double transmission = material.glass || material.faded ? material.values.transmission.value : 0;
    const double opacity =
        material.values.opacity.value * (material.alpha == AlphaMode::blend ? 0.5 : 1) *
        (1 - transmission * (material.find_map("transmission_map") != nullptr ? 0.5 : 0.75));
    const Part& part = *primitive.part;
    const auto rounded = static_cast<float>(std::round(16 * opacity) / 16);
    // Neighbouring parts are joined, so that a mesh is simplified alike however it is cut into parts.
    if (occluders.empty() || occluders.back().placed != primitive.placed ||
        occluders.back().opacity != rounded || occluders.back().end != part.first)
      occluders.push_back({primitive.placed, part.first, part.first, rounded});
    occluders.back().end += part.count;
  }
}

Occlusion find_occlusion(const OcclusionJob& job) {
  OcclusionFinder finder(job);
  finder.measure();
  return finder.result();
}

}  // namespace headlight
