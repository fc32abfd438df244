#include "mesh/topology.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

namespace headlight {
namespace {

/// Whether `b` has `a`'s corners in the same cyclic order, or with step -1 in the reverse one.
bool same_cycle(std::span<const Index> a, std::span<const Index> b, int step) {
  const auto size = static_cast<std::ptrdiff_t>(a.size());
  std::ptrdiff_t at = std::find(b.begin(), b.end(), a[0]) - b.begin();
  if (a.size() != b.size() || at == size) return false;
  for (const Index corner : a) {
    if (b[at] != corner) return false;
    at = (at + step + size) % size;
  }
  return true;
}

std::uint64_t scrambled(Index site) {
  const std::uint64_t product = (site + std::uint64_t{1}) * 0x9E3779B97F4A7C15U;
  return product ^ product >> 29;
}

}  // namespace

std::vector<FaceRole> find_doubled_faces(const Faces& faces) {
  const std::size_t count = faces.count();
  const std::size_t mask = std::bit_ceil(2 * count) - 1;
  std::vector<Index> latest(mask + 1, no_index);
  std::vector<Index> earlier(count);
  std::vector<FaceRole> roles;
  for (std::size_t face = 0; face < count; ++face) {
    const std::span<const Index> corners = faces[face];
    // The sum ignores order, and keeps neighbours close in memory, where a hash would scatter them.
    std::size_t sum = 0;
    Index spread = 0;
    for (const Index corner : corners) {
      sum += corner;
      spread += corner * corner * 0x9E3779B1U;
    }
    Index& head = latest[(sum + (spread >> 22)) & mask];
    Index twin = no_index;
    bool repeated = false;
    for (Index other = head; other != no_index && !repeated; other = earlier[other]) {
      repeated = same_cycle(corners, faces[other], 1);
      if (same_cycle(corners, faces[other], -1)) twin = other;
    }
    if (repeated || twin != no_index) {
      roles.resize(count, FaceRole::single);
      roles[face] = repeated ? FaceRole::repeat : FaceRole::paired;
      if (repeated) continue;
      roles[twin] = FaceRole::paired;
    }
    earlier[face] = std::exchange(head, static_cast<Index>(face));
  }
  return roles;
}

// Each edge adds a pseudo-random number that its reverse takes away, so no table of edges is needed.
bool is_watertight(const Faces& faces) {
  std::uint64_t balance = 0;
  for (std::size_t face = 0; face < faces.count(); ++face) {
    const std::span<const Index> corners = faces[face];
    std::uint64_t from = scrambled(corners.back());
    for (const Index corner : corners) {
      const std::uint64_t to = scrambled(corner);
      balance += from * std::rotl(to, 32) - to * std::rotl(from, 32);
      from = to;
    }
  }
  return balance == 0;
}

bool is_wound_outwards(const Faces& faces, const std::vector<glm::vec3>& positions) {
  std::vector<Index> parent(positions.size());  // union-find, towards the lowest index
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Index site) {
    while (parent[site] != site) site = parent[site] = parent[parent[site]];
    return site;
  };
  std::vector<double> volumes(positions.size());
  for (std::size_t face = 0; face < faces.count(); ++face) {
    const std::span<const Index> corners = faces[face];
    Index shell = root(corners[0]);
    for (const Index corner : corners.subspan(1)) {
      const Index other = root(corner);
      parent[std::max(shell, other)] = std::min(shell, other);
      shell = std::min(shell, other);
    }
    volumes[corners[0]] += glm::dot(positions[corners[0]], area_vector(corners, positions));
  }
  for (auto site = static_cast<Index>(positions.size()); site-- > 0;) {
    if (parent[site] != site) {
      volumes[parent[site]] += volumes[site];
    } else if (volumes[site] < 0) {
      return false;
    }
  }
  return true;
}

}  // namespace headlight
