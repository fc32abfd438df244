// Finding the files that a mesh file names, as they were typed on another machine.
#pragma once

#include <optional>

#include "scene/material.hpp"

namespace headlight {

/// Looks from `owner`'s folder, ignoring backslashes and letter case, and then for ever shorter tails of
/// the path, since exporters often write the artist's absolute one. Only regular files are found.
std::optional<std::string> find_companion(const std::string& owner, std::string_view name);

/// A map for the image that `owner` names. If there is none, loading it gives the warning.
Map companion_map(const std::string& owner, std::string_view name);

/// A map for an encoded image inside `owner`.
Map embedded_map(const std::string& owner, std::size_t number, std::string bytes);

}  // namespace headlight
