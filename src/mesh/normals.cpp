#include "mesh/normals.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>

#include "base/threads.hpp"

namespace headlight {
namespace {

constexpr std::size_t grain = 65536;

/// The faces round a site where they do not all agree.
class Fan {
 public:
  Fan(const Smoothing& smoothing, const std::vector<glm::vec3>& positions)
      : smoothing_(smoothing),
        positions_(positions),
        least_cosine_(static_cast<float>(std::cos(glm::radians(smoothing.crease_angle))) - 1e-6F) {}

  void gather(std::span<const Wedge> wedges) {
    sides_.clear();
    for (const Wedge& wedge : wedges) {
      const glm::vec3 area = area_vector(smoothing_.by_site[wedge.face], positions_);
      sides_.push_back({area, unit_or_zero(area), 1});
    }
    if (smoothing_.may_be_flipped && wedges.size() <= most_exact) orient(wedges);
    if (wedges.size() > most_exact) bundle();
  }

  [[nodiscard]] glm::vec3 normal(std::size_t wedge) const {
    const Side& own = sides_[wedge];
    glm::vec3 sum(0);
    for (const Side& other : sides_.size() > most_exact ? bundles_ : sides_) {
      const float sign = own.sign * other.sign;
      if (sign * glm::dot(own.unit, other.unit) >= least_cosine_ || own.unit == glm::vec3(0))
        sum += sign * other.area;
    }
    const glm::vec3 mean = unit_or_zero(sum);
    return mean != glm::vec3(0) ? mean : own.unit;
  }

 private:
  struct Side {
    glm::vec3 area;
    glm::vec3 unit;
    float sign;  // -1 if it is wound against the fan's first face
  };
  static constexpr std::size_t most_exact = 512;  // comparing every pair is quadratic

  /// Two faces that run along their shared edge in the same direction are wound against each other.
  void orient(std::span<const Wedge> wedges) {
    const Faces& faces = smoothing_.by_site;
    const auto neighbours = [&](const Wedge& wedge) {
      const std::span<const Index> corners = faces[wedge.face];
      const std::size_t at = wedge.corner - faces.start(wedge.face);
      return std::pair(corners[at == 0 ? corners.size() - 1 : at - 1],
                       corners[at + 1 == corners.size() ? 0 : at + 1]);
    };
    const auto is_single = [&](const Wedge& wedge) {
      return smoothing_.roles.empty() || smoothing_.roles[wedge.face] == FaceRole::single;
    };
    order_.resize(wedges.size());
    std::ranges::iota(order_, 0);
    for (std::size_t done = 0, reached = 1; done < order_.size(); reached = std::max(reached, ++done + 1)) {
      if (!is_single(wedges[order_[done]])) continue;
      const auto [before, after] = neighbours(wedges[order_[done]]);
      for (std::size_t i = reached; i < order_.size(); ++i) {
        const auto [other_before, other_after] = neighbours(wedges[order_[i]]);
        const bool agrees = before == other_after || after == other_before;
        if (!is_single(wedges[order_[i]]) || (!agrees && before != other_before && after != other_after))
          continue;
        sides_[order_[i]].sign = agrees ? sides_[order_[done]].sign : -sides_[order_[done]].sign;
        std::swap(order_[i], order_[reached++]);
      }
    }
  }

  /// At the tip of a finely cut cone, faces within about a degree of each other count as one. Where faces
  /// point all ways that still leaves too many, so the angle is doubled until few enough remain.
  void bundle() {
    constexpr std::size_t most_bundles = 1024;
    bundles_ = sides_;
    float cells_per_unit = 48;
    do {
      std::map<std::array<long, 3>, glm::vec3> sums;
      for (const Side& side : bundles_) {
        const glm::vec3 cell = side.unit * cells_per_unit;
        sums.try_emplace({std::lround(cell.x), std::lround(cell.y), std::lround(cell.z)}, 0.0F)
            .first->second += side.area;
      }
      bundles_.clear();
      for (const auto& entry : sums) bundles_.push_back({entry.second, unit_or_zero(entry.second), 1});
      cells_per_unit /= 2;
    } while (bundles_.size() > most_bundles);
  }

  const Smoothing& smoothing_;
  const std::vector<glm::vec3>& positions_;
  float least_cosine_;
  std::vector<Side> sides_;
  std::vector<Side> bundles_;
  std::vector<std::size_t> order_;
};

std::vector<glm::vec3> mean_normals(const Faces& by_site, const std::vector<glm::vec3>& positions) {
  std::vector<glm::vec3> sums;
  sums.reserve(positions.capacity());
  sums.resize(positions.size(), glm::vec3(0));
  by_site.for_each(
      [&](std::size_t /*face*/, auto corners) {
        const glm::vec3 area = area_vector(corners, positions);
        for (const Index site : corners) sums[site] += area;
      },
      positions, sums);
  parallel_ranges(sums.size(), grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t site = first; site < end; ++site) sums[site] = unit_or_zero(sums[site]);
  });
  return sums;
}

/// Where all faces lie within half the crease angle of their mean, all are within the angle of each other
/// and the mean is every corner's answer. Returns the corners at the other sites, grouped by site.
std::vector<Wedge> doubtful_wedges(const Faces& faces, const std::vector<glm::vec3>& positions,
                                   const std::vector<glm::vec3>& means, double crease_angle) {
  const auto least = static_cast<float>(std::cos(glm::radians(crease_angle / 2)));
  std::vector<std::vector<Index>> found(faces.count() / grain + 1);
  parallel_ranges(faces.count(), grain, [&](std::size_t first, std::size_t end) {
    faces.for_range(
        first, end,
        [&](std::size_t /*face*/, auto corners) {
          const glm::vec3 area = area_vector(corners, positions);
          const float threshold = least * static_cast<float>(glm::length(glm::dvec3(area)));
          for (const Index site : corners) {
            if (glm::dot(area, means[site]) < threshold) found[first / grain].push_back(site);
          }
        },
        positions, means);
  });
  std::vector<std::uint8_t> doubtful(positions.size());
  for (const std::vector<Index>& sites : found) {
    for (const Index site : sites) doubtful[site] = 1;
  }
  std::vector<Wedge> wedges;
  faces.for_each([&](std::size_t face, auto corners) {
    for (const Index& site : corners) {
      if (doubtful[site] != 0)
        wedges.emplace_back() = {site, static_cast<Index>(face),
                                 static_cast<Index>(&site - faces.corners.data())};
    }
  });
  std::vector<Index> next(positions.size() + 1);  // a counting sort
  for (const Wedge& wedge : wedges) ++next[wedge.site + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Wedge> sorted(wedges.size());
  for (const Wedge& wedge : wedges) sorted[next[wedge.site]++] = wedge;
  return sorted;
}

Index copy_vertex(Vertices& vertices, Index vertex) {
  const auto copy = [&](auto& values) {
    if (!values.empty()) values.push_back(values[vertex]);
  };
  copy(vertices.positions);
  for_each_attribute(copy, vertices);
  return static_cast<Index>(vertices.positions.size() - 1);
}

}  // namespace

bool clean_normals(std::vector<glm::vec3>& normals) {
  for (glm::vec3& normal : normals) normal = unit_or_zero(normal);
  return !normals.empty() && !std::ranges::contains(normals, glm::vec3(0));
}

void rewind_against_normals(Faces& faces, const Vertices& vertices) {
  parallel_ranges(faces.count(), grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t face = first; face < end; ++face) {
      const std::span<Index> corners(&faces.corners[faces.start(face)], faces.size(face));
      const glm::vec3 area = area_vector(corners, vertices.positions);
      if (glm::dot(area, vertices.normals[corners[0]]) >= 0) continue;
      // Smooth normals at a sliver or a crease can dip just behind the face, which proves nothing.
      const auto behind = [&](Index vertex) {
        return glm::dot(unit_or_zero(area), vertices.normals[vertex]) < -0.25F;
      };
      if (std::ranges::all_of(corners, behind)) std::ranges::reverse(corners);
    }
  });
}

NormalSurvey survey_normals(const Faces& by_site, const std::vector<glm::vec3>& positions,
                            double crease_angle) {
  NormalSurvey survey{mean_normals(by_site, positions), {}};
  survey.doubtful = doubtful_wedges(by_site, positions, survey.means, crease_angle);
  return survey;
}

void generate_normals(Faces& faces, Vertices& vertices, NormalSurvey survey, const Smoothing& smoothing) {
  std::vector<glm::vec3>& normals = survey.means;
  const std::vector<Wedge>& wedges = survey.doubtful;
  std::vector<bool> from_file(normals.size());
  for (std::size_t vertex = 0; vertex < smoothing.sites.size(); ++vertex)
    normals[vertex] = normals[smoothing.sites[vertex]];
  for (std::size_t vertex = 0; vertex < vertices.normals.size(); ++vertex) {
    from_file[vertex] = vertices.normals[vertex] != glm::vec3(0);
    if (from_file[vertex]) normals[vertex] = vertices.normals[vertex];
  }
  vertices.normals = std::move(normals);

  // Corners change only at the end, since `by_site` may be these very faces.
  std::vector<std::pair<Index, Index>> moved;
  std::vector<bool> taken(from_file.size());
  std::vector<std::pair<Index, Index>> made;  // at this site: a vertex, and it or a copy of it
  Fan fan(smoothing, vertices.positions);
  for (auto first = wedges.begin(); first != wedges.end();) {
    const auto last =
        std::find_if(first, wedges.end(), [&](const Wedge& wedge) { return wedge.site != first->site; });
    fan.gather({first, last});
    made.clear();
    for (std::size_t i = 0; first != last; ++first, ++i) {
      const Index vertex = faces.corners[first->corner];
      if (from_file[vertex]) continue;
      const glm::vec3 normal = fan.normal(i);
      const auto recent = made.rbegin() + std::min<std::ptrdiff_t>(std::ssize(made), 16);
      const auto found = std::find_if(made.rbegin(), recent, [&](const auto& entry) {
        return entry.first == vertex && vertices.normals[entry.second] == normal;
      });
      Index target = found != recent ? found->second : vertex;
      if (found == recent) {
        if (taken[vertex]) target = copy_vertex(vertices, vertex);
        taken[vertex] = true;
        vertices.normals[target] = normal;
        made.emplace_back(vertex, target);
      }
      if (target != vertex) moved.emplace_back(first->corner, target);
    }
  }
  for (const auto& [corner, vertex] : moved) faces.corners[corner] = vertex;
}

}  // namespace headlight
