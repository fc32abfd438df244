// Walks over every value of a scene.
#pragma once

#include "base/hash.hpp"
#include "scene/scene.hpp"

namespace headlight {

/// The meshes, textures and shaders that the scene names, in the table's order, with repeats.
std::vector<std::string> files_named_in(const Scene& scene);

/// Adds every value that decides the frame. Paths are left out, because what counts is the files'
/// contents, and so are `grid`, `output.path` and `output.fps`.
void add_to_hash(Hash& hash, const Scene& scene);

}  // namespace headlight
