// From a shape's name or a mesh file's path to a model.
#pragma once

#include "mesh/prepare.hpp"
#include "mesh/readers/readers.hpp"

namespace headlight {

Model shape_model(Shape shape, std::optional<int> segments, const NormalOptions& normals);

/// The path's extension decides the format.
Model read_model(const MeshFile& file, const NormalOptions& normals);

/// The files that read_model() would find, without reading the geometry where the format allows that.
Companions companions_of(const std::string& path, const std::vector<fs::path>& allowed);

bool is_mesh_path(const std::string& path);

/// Refuses a path that is in no known format or cannot be opened.
void require_mesh_file(const std::string& path);

}  // namespace headlight
