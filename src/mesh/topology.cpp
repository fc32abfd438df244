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
  return (product ^ product >> 29) * 0xBF58476D1CE4E5B9U;
}

/// The same for any order of the corners.
template <class Corners>
std::uint64_t face_hash(const Corners& corners) {
  std::uint64_t sum = 0;
  for (const Index corner : corners) sum += scrambled(corner);
  return sum * 0xD6E8FEB86659FD93U;
}

/// The faces whose hash another may share, with that hash. Two bit sets that stay in the cache rule out
/// all but a few percent, where a table of every face would miss it at each step.
std::vector<std::pair<std::uint64_t, Index>> possible_doubles(const Faces& faces) {
  const int shift = 64 - static_cast<int>(std::bit_width(faces.count() + 64)) - 4;
  const auto bit_of = [&](std::uint64_t hash) {
    return std::pair(hash >> shift >> 6, std::uint64_t{1} << (hash >> shift & 63));
  };
  std::vector<std::uint64_t> seen(std::size_t{1} << (64 - shift - 6));
  std::vector<std::uint64_t> seen_twice(seen.size());
  faces.for_each([&](std::size_t /*face*/, auto corners) {
    const auto [word, bit] = bit_of(face_hash(corners));
    if ((seen[word] & bit) != 0) seen_twice[word] |= bit;
    seen[word] |= bit;
  });
  std::vector<std::pair<std::uint64_t, Index>> candidates;
  faces.for_each([&](std::size_t face, auto corners) {
    const std::uint64_t hash = face_hash(corners);
    const auto [word, bit] = bit_of(hash);
    if ((seen_twice[word] & bit) != 0) candidates.emplace_back(hash, face);
  });
  return candidates;
}

}  // namespace

std::vector<FaceRole> find_doubled_faces(const Faces& faces) {
  std::vector<std::pair<std::uint64_t, Index>> candidates = possible_doubles(faces);
  std::sort(candidates.begin(), candidates.end());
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

bool is_wound_outwards(const Faces& faces, const std::vector<glm::vec3>& positions) {
  std::vector<Index> parent(positions.size());  // union-find, towards the lowest index
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Index site) {
    while (parent[site] != site) site = parent[site] = parent[parent[site]];
    return site;
  };
  std::vector<double> volumes(positions.size());
  faces.for_each([&](std::size_t /*face*/, auto corners) {
    Index shell = root(corners[0]);
    for (const Index corner : corners.template subspan<1>()) {
      const Index other = root(corner);
      parent[std::max(shell, other)] = std::min(shell, other);
      shell = std::min(shell, other);
    }
    volumes[corners[0]] += glm::dot(positions[corners[0]], area_vector(corners, positions));
  });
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
