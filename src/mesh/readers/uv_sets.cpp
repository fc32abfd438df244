#include "mesh/readers/uv_sets.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "scene/material_inputs.hpp"

namespace headlight {

UvSets choose_uv_sets(Material& material) {
  UvSets sets{0, 1};
  std::array<bool, 2> taken{};
  for_each_map(material, [&](const Map& map) {
    if (map.uv_set < 2) taken.at(map.uv_set) = true;
  });
  for_each_map(material, [&](Map& map) {
    if (map.uv_set < 2) return;
    for (const std::size_t place : {1, 0}) {
      if (taken.at(place) && sets.at(place) != map.uv_set) continue;
      taken.at(place) = true;
      sets.at(place) = std::exchange(map.uv_set, place);
      return;
    }
    if (map.problem.empty())
      map.problem = excerpt(std::exchange(map.path, "")) + " needs a third set of texture coordinates";
    map.uv_set = 0;
  });
  return sets;
}

}  // namespace headlight
