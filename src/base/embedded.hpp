// Files built into the binary by cmake/embed.cmake.
#pragma once

#include <string_view>

namespace headlight {

/// By its path in the repository, such as "shaders/mesh.vert". Throws if there is no such file.
std::string_view embedded_file(std::string_view name);

}  // namespace headlight
