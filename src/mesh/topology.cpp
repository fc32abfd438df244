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
  std::ptrdiff_t at = std::ranges::find(b, a[0]) - b.begin();
  if (a.size() != b.size() || at == size) return false;
  for (const Index corner : a) {
    if (b[at] != corner) return false;
    at = (at + step + size) % size;
  }
  return true;
}

std::uint64_t scrambled(Index site) {
  const std::uint64_t product = (site + std::uint64_t{1}) * 0x9E3779B97F4A7C15U;
  return (product ^ product >> 29) * 0xBF58476D1CE4E5B9U;
}

/// The same for any order of the corners.
template <class Corners>
std::uint64_t face_hash(const Corners& corners) {
  std::uint64_t sum = 0;
  for (const Index corner : corners) sum += scrambled(corner);
  return sum * 0xD6E8FEB86659FD93U;
}

/// The faces that another may have the same corners as, with their hash. Each face marks two bits of a word
/// that its highest site has. That rules out all but a few percent, and unlike a hash table it keeps
/// neighbouring faces together in the cache.
std::vector<std::pair<std::uint64_t, Index>> possible_doubles(const Faces& faces, std::size_t sites) {
  struct Marks {
    std::uint32_t once = 0;
    std::uint32_t twice = 0;
  };
  std::vector<Marks> marks(sites);
  const auto mark_of = [&](auto corners) {
    std::uint64_t highest = 0;
    std::uint64_t squares = 0;
    for (const std::uint64_t corner : corners) {
      highest = std::max(highest, corner);
      squares += corner * corner;
    }
    const std::uint64_t hash = squares * 0x9E3779B97F4A7C15U;
    return std::pair(&marks[highest], 1U << (hash >> 59) | 1U << (hash >> 54 & 31));
  };
  faces.for_each(
      [&](std::size_t /*face*/, auto corners) {
        const auto [word, bits] = mark_of(corners);
        if ((word->once & bits) == bits) word->twice |= bits;
        word->once |= bits;
      },
      marks);
  std::vector<std::pair<std::uint64_t, Index>> candidates;
  faces.for_each(
      [&](std::size_t face, auto corners) {
        const auto [word, bits] = mark_of(corners);
        if ((word->twice & bits) == bits) candidates.emplace_back(face_hash(corners), face);
      },
      marks);
  return candidates;
}

/// For each site, the number from 0 of the connected shell that it is on.
std::vector<Index> number_shells(const Faces& faces, std::size_t sites) {
  // Rem's union-find, in which a parent is never above its child: Patwary, Blair and Manne 2010,
  // "Experiments on Union-Find Algorithms for the Disjoint-Set Data Structure".
  std::vector<Index> parent(sites);
  std::ranges::iota(parent, 0);
  const auto join = [&](Index a, Index b) {
    while (parent[a] != parent[b]) {
      if (parent[a] < parent[b]) std::swap(a, b);
      a = std::exchange(parent[a], parent[b]);
    }
  };
  faces.for_each(
      [&](std::size_t /*face*/, auto corners) {
        for (const Index corner : corners.template subspan<1>()) join(corners[0], corner);
      },
      parent);
  Index shells = 0;
  for (Index site = 0; site < sites; ++site)
    parent[site] = parent[site] == site ? shells++ : parent[parent[site]];
  return parent;
}

}  // namespace

std::vector<FaceRole> find_doubled_faces(const Faces& faces, std::size_t sites) {
  std::vector<std::pair<std::uint64_t, Index>> candidates = possible_doubles(faces, sites);
  std::ranges::sort(candidates);
  std::vector<FaceRole> roles;
  Index first = no_index;  // of the faces with this hash
  Index twin = no_index;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Index face = candidates[i].second;
    if (i == 0 || candidates[i].first != candidates[i - 1].first) {
      first = face;
      twin = no_index;
      continue;
    }
    const bool same = same_cycle(faces[face], faces[first], 1);
    if (!same && !same_cycle(faces[face], faces[first], -1)) continue;
    roles.resize(faces.count(), FaceRole::single);
    if (same || twin != no_index) {
      roles[face] = FaceRole::repeat;
    } else {
      twin = face;
      roles[first] = roles[twin] = FaceRole::paired;
    }
  }
  return roles;
}

// Each edge adds a pseudo-random number that its reverse takes away, so no table of edges is needed.
bool is_watertight(const Faces& faces) {
  std::uint64_t balance = 0;
  faces.for_each([&](std::size_t /*face*/, auto corners) {
    std::uint64_t from = scrambled(corners.back());
    for (const Index corner : corners) {
      const std::uint64_t to = scrambled(corner);
      balance += from * std::rotl(to, 32) - to * std::rotl(from, 32);
      from = to;
    }
  });
  return balance == 0;
}

Shells survey_shells(const Faces& faces, const std::vector<glm::vec3>& positions) {
  const std::vector<Index> shells = number_shells(faces, positions.size());
  std::vector<double> volumes(*std::ranges::max_element(shells) + 1);
  faces.for_each(
      [&](std::size_t /*face*/, auto corners) {
        volumes[shells[corners[0]]] += glm::dot(positions[corners[0]], area_vector(corners, positions));
      },
      positions);
  // A vertex that is no site has a number too, but no volume.
  return {volumes.size() - static_cast<std::size_t>(std::ranges::count(volumes, 0.0)),
          *std::ranges::min_element(volumes) >= 0};
}

}  // namespace headlight
