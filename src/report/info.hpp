// The info command's three forms.
#pragma once

#include "run/mesh_info.hpp"

namespace headlight {

/// Its lines. Inputs that failed are left out.
std::vector<std::string> info_table(const std::vector<MeshInfo>& infos);

std::string info_json(const std::vector<MeshInfo>& infos);

/// With the keys of the JSON as columns. A list's items share a cell, and a vector's are separated by spaces.
std::string info_csv(const std::vector<MeshInfo>& infos);

}  // namespace headlight
