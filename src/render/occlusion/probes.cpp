#include "render/occlusion/probes.hpp"

#include <algorithm>

#include "mesh/raw_mesh.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

struct Corner {
  glm::vec3 position;
  glm::vec3 normal;
};

// A chart is a rectangle whose sides are `extent`. Its triangle's base is the whole bottom side, and the
// third corner lies on the top side, `apex` of the way along. A `place` is a point of the rectangle, from 0
// to 1 each way. The next three functions return the weights of the triangle's corners for a place. The two
// place_in_ functions first move it into the triangle, and a little off the edges, where a probe would be
// half inside any wall that rises there.

glm::vec3 weights_at(glm::vec2 place, float apex) {
  return {1 - place.x - (1 - apex) * place.y, place.x - apex * place.y, place.y};
}

/// For a long, thin triangle. Both ends move in by the same distance. Otherwise the triangles that line a
/// drilled hole, which point up and down by turns, would make stripes.
glm::vec3 place_in_sliver(glm::vec2 place, glm::vec2 extent, float apex) {
  const float x = std::clamp(place.x, surface_lift / extent.x, 1 - surface_lift / extent.x);
  const float height = x < apex ? x / apex : (1 - x) / (1 - apex);
  const float margin = std::min(surface_lift / std::max(extent.y, 1e-9F), height / 2);
  return weights_at({x, std::min(std::max(place.y, margin), height - margin)}, apex);
}

glm::vec3 place_in_stout(glm::vec2 place, glm::vec2 extent, float apex) {
  const glm::vec2 top = glm::vec2(apex, 1) * extent;
  const glm::vec2 end(extent.x, 0);
  if (const glm::vec3 weights = weights_at(place, apex); std::min(weights.x, weights.y) < 0) {
    const glm::vec2 foot = weights.x < 0 ? end : glm::vec2(0);
    place =
        glm::mix(foot, top,
                 std::clamp(glm::dot(place * extent - foot, top - foot) / glm::dot(top - foot, top - foot),
                            0.0F, 1.0F)) /
        extent;
  }
  const glm::vec3 opposite_edges(glm::distance(top, end), glm::length(top), extent.x);
  const glm::vec3 raised = glm::max(weights_at(place, apex),
                                    glm::min(opposite_edges * (surface_lift / (extent.x * extent.y)), 0.3F));
  return raised / (raised.x + raised.y + raised.z);
}

/// The edge that a chart's rows run along. Walls rise from the legs of a right triangle, and hardly ever from
/// the diagonal that cuts their rectangle. A steep change that crossed the rows at a slant would look beaded.
int base_edge(const std::array<float, 3>& lengths, int longest) {
  const float next = lengths[(longest + 1) % 3];
  const float last = lengths[(longest + 2) % 3];
  const bool is_right =
      std::abs(next * next + last * last - lengths[longest] * lengths[longest]) < 0.2F * next * last;
  return !is_right ? longest : (longest + (next > last ? 1 : 2)) % 3;
}

/// The rows run along the edge that starts at corner `first`.
void lay_chart(const std::array<Corner, 3>& corners, int first, const glm::vec3& face_normal, float spacing,
               Chart& chart, std::vector<Probe>& probes) {
  const Corner& a = corners[first];
  const Corner& b = corners[(first + 1) % 3];
  const Corner& c = corners[(first + 2) % 3];
  const glm::vec3 base = b.position - a.position;
  const float apex = std::clamp(glm::dot(c.position - a.position, base) / glm::dot(base, base), 0.0F, 1.0F);
  const glm::vec2 extent(glm::length(base), glm::distance(c.position, a.position + apex * base));
  const glm::vec2 steps = glm::clamp(glm::ceil(extent / spacing), 1.0F, 255.0F);
  chart.size = glm::ivec2(steps) + 1;
  chart.corners[(first + 1) % 3] = {steps.x, 0};
  chart.corners[(first + 2) % 3] = {apex * steps.x, steps.y};
  const glm::mat3 positions(a.position, b.position, c.position);
  for (int y = 0; y < chart.size.y; ++y) {
    for (int x = 0; x < chart.size.x; ++x) {
      const glm::vec2 place = glm::vec2(x, y) / steps;
      const glm::vec3 weights = extent.x > 3 * extent.y ? place_in_sliver(place, extent, apex)
                                                        : place_in_stout(place, extent, apex);
      const glm::vec3 normal = glm::mat3(a.normal, b.normal, c.normal) * weights;
      probes.push_back({positions * weights, glm::dot(normal, face_normal) > 0.3F ? normal : face_normal,
                        face_normal, true});
    }
  }
}

}  // namespace

void gather(const DepthMaps& maps, std::span<Probe> probes) {
  for (Probe& probe : probes) {
    const DepthMaps::Vector point = maps.project(probe.position);
    const DepthMaps::Vector out = maps.project(probe.face_normal);
    const Int4 forwards = out[2] > 0;
    const Float4 cosines = maps.project(probe.normal)[2];
    const Float4 weights = lane_max(forwards ? cosines : -cosines, Float4{});
    probe.seen.x += lane_sum(maps.look(point, surface_lift, out, forwards).farthest < 0 ? weights : Float4{});
    if (probe.two_sided)
      probe.seen.y +=
          lane_sum(maps.look(point, -surface_lift, out, ~forwards).farthest < 0 ? weights : Float4{});
    probe.total += lane_sum(weights);
  }
}

MeshProbes place_probes(const Mesh& mesh, const glm::dmat4& to_unit, float spacing,
                        std::vector<Probe>& probes) {
  const glm::mat3 turn_normal = normal_matrix(to_unit);
  std::vector<Corner> placed(mesh.vertices.positions.size());
  for (std::size_t i = 0; i < placed.size(); ++i)
    placed[i] = {transform_point(to_unit, mesh.vertices.positions[i]),
                 unit_or_zero(turn_normal * mesh.vertices.normals[i])};
  MeshProbes result{std::vector<Index>(placed.size(), no_index), {}};
  const float outwards = mirrors(to_unit) ? -1 : 1;
  for (std::size_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) {
    const Index* vertices = &mesh.indices[3 * triangle];
    const std::array corners{placed[vertices[0]], placed[vertices[1]], placed[vertices[2]]};
    std::array<float, 3> lengths{};
    for (int i = 0; i < 3; ++i)
      lengths[i] = glm::distance(corners[i].position, corners[(i + 1) % 3].position);
    const auto longest = static_cast<int>(std::ranges::max_element(lengths) - lengths.begin());
    if (lengths[longest] > 2 * spacing) {
      const glm::vec3 area =
          glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
      lay_chart(corners, base_edge(lengths, longest), unit_or_zero(outwards * area), spacing,
                result.charts.emplace_back(Chart{triangle, probes.size()}), probes);
      continue;
    }
    for (int i = 0; i < 3; ++i) {
      if (result.of_vertex[vertices[i]] != no_index) continue;
      result.of_vertex[vertices[i]] = static_cast<Index>(probes.size());
      probes.push_back({corners[i].position, corners[i].normal, corners[i].normal});
    }
  }
  return result;
}

}  // namespace headlight
