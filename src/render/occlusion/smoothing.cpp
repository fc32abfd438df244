#include "render/occlusion/smoothing.hpp"

#include <algorithm>

#include "base/threads.hpp"

namespace headlight {
namespace {

constexpr float reach_in_spacings = 3.4;
/// Shares that differ by more than this are the edge of a real shadow, and are not averaged.
constexpr float largest_step = 0.09;
constexpr std::size_t most_in_cell = 16;

struct Neighbour {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 shares;
};

}  // namespace

void smooth_charts(std::span<Probe> probes, float spacing) {
  const float reach = reach_in_spacings * spacing;
  const int across = static_cast<int>(2 / reach) + 3;  // with an empty cell all round
  const auto cell_of = [&](const glm::vec3& position) {
    const glm::ivec3 cell = glm::clamp(glm::ivec3((position + 1.0F) / reach) + 1, 1, across - 2);
    return (cell.z * across + cell.y) * across + cell.x;
  };
  std::vector<std::vector<Neighbour>> cells(static_cast<std::size_t>(across) * across * across);
  for (const Probe& probe : probes) {
    if (probe.on_chart)
      cells[cell_of(probe.position)].push_back({probe.position, probe.normal, probe.shares()});
  }
  for (std::vector<Neighbour>& cell : cells) {
    for (std::size_t i = 0; cell.size() > most_in_cell && i < most_in_cell; ++i)
      cell[i] = cell[i * cell.size() / most_in_cell];
    cell.resize(std::min(cell.size(), most_in_cell));
  }
  parallel_ranges(probes.size(), 4096, [&](std::size_t first, std::size_t end) {
    for (Probe& probe : probes.subspan(first, end - first)) {
      const glm::vec2 own = probe.shares();
      if (!probe.on_chart || own * (1.0F - own) == glm::vec2(0)) continue;
      glm::vec2 sum = 0.1F * own;
      glm::vec2 total(0.1F);
      for (int i = 0; i < 27; ++i) {
        for (const Neighbour& other :
             cells[cell_of(probe.position) + ((i / 9 - 1) * across + i / 3 % 3 - 1) * across + i % 3 - 1]) {
          const glm::vec3 offset = (other.position - probe.position) / reach;
          const float alike = glm::max(1 - glm::dot(offset, offset), 0.0F) *
                              glm::max(glm::dot(other.normal, probe.normal) - 0.85F, 0.0F);
          const glm::vec2 weight = 100 * alike * glm::max(largest_step - glm::abs(other.shares - own), 0.0F);
          sum += weight * other.shares;
          total += weight;
        }
      }
      probe.seen = sum / total;
      probe.total = 1;
    }
  });
}

}  // namespace headlight
