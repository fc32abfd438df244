// The file of each data layer: what it is called, and what it holds.
#pragma once

#include "render/rendered.hpp"

namespace headlight {

/// a.png gives a.depth.npy, and so on.
std::string layer_path(const std::string& image, Layer layer);

/// The layer that a file of this name would hold.
std::optional<Layer> layer_named(const std::string& path);

/// `stamp` goes into the layers that are images.
std::string encode_layer(Layer layer, const Scene& scene, const Rendered& frame, const std::string& stamp);

}  // namespace headlight
