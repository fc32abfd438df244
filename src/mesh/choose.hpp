// Finding what a scene names among a mesh file's clips, variants or cameras.
#pragma once

#include "mesh/raw_asset.hpp"

namespace headlight {

/// A number is an index and text is a name, but either serves as the other where that alone fits. If neither
/// does, the error lists the `names`. `kind` is such as "camera".
std::size_t choose_among(const std::vector<std::string>& names, const NameOrIndex& wanted,
                         std::string_view kind, const std::string& file);

template <class Named>
const Named& choose(const std::vector<Named>& items, const NameOrIndex& wanted, std::string_view kind,
                    const std::string& file) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return items[choose_among(names, wanted, kind, file)];
}

/// Refuses a clip that cannot be played.
const Clip& choose_clip(const Rig& rig, const NameOrIndex& wanted, const std::string& file);

std::string text_of(const NameOrIndex& wanted);

}  // namespace headlight
