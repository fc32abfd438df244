// The data layers: what each one's file is called, what it is made from, and how it is written.
#pragma once

#include "render/rendered_frame.hpp"

namespace headlight {

/// a.png gives a.depth.npy, and so on.
std::vector<std::string> layer_paths(const std::string& image, const Scene& scene);

bool is_layer_path(const std::string& path);

/// What the renderer must draw for the scene's layers.
LayerBuffers layer_buffers_for(const Scene& scene);

/// Writes the scene's layers beside `image`, and returns a hash of their bytes. Those that are images get
/// `stamp`.
std::uint64_t write_layers(const std::string& image, const Scene& scene, const RenderedFrame& frame,
                           const std::string& stamp);

/// What write_layers() returned, from the files as they are now. Throws if one is missing.
std::uint64_t hash_of_layers(const std::string& image, const Scene& scene);

}  // namespace headlight
