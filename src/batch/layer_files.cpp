#include "batch/layer_files.hpp"

#include <algorithm>

#include "base/input_file.hpp"
#include "format/write.hpp"
#include "image/encode.hpp"
#include "image/npy.hpp"

namespace headlight {
namespace {

struct LayerSource {
  const Scene& scene;
  const Rendered& frame;
  const std::string& stamp;
};

std::string encode_depth(const LayerSource& from) {
  return encode_npy(std::as_bytes(std::span(from.frame.depth)), from.frame.image.size(), npy_float);
}

std::string encode_ids(const LayerSource& from) {
  return encode_npy(std::as_bytes(std::span(from.frame.ids)), from.frame.image.size(), npy_unsigned);
}

std::string encode_normals(const LayerSource& from) {
  return encode_image(from.frame.normals, ImageFormat::png, from.stamp);
}

std::string encode_mask(const LayerSource& from) {
  Image mask(from.frame.image.size(), 1);
  std::transform(from.frame.ids.begin(), from.frame.ids.end(), mask.bytes().begin(),
                 [](std::uint32_t id) { return id != 0 ? 255 : 0; });
  return encode_image(mask, ImageFormat::png, from.stamp);
}

std::string encode_camera(const LayerSource& from) {
  return camera_text(explicit_camera(from.frame.view, from.frame.image.size(), from.scene.camera));
}

struct LayerFile {
  std::string_view suffix;
  std::string (*encode)(const LayerSource&);
};

/// In the order of enum Layer.
constexpr std::array<LayerFile, words<Layer>.size()> layer_files{{{".depth.npy", encode_depth},
                                                                  {".id.npy", encode_ids},
                                                                  {".normal.png", encode_normals},
                                                                  {".mask.png", encode_mask},
                                                                  {".camera.json", encode_camera}}};

}  // namespace

std::string layer_path(const std::string& image, Layer layer) {
  return fs::path(image).replace_extension(layer_files.at(static_cast<std::size_t>(layer)).suffix);
}

std::optional<Layer> layer_named(const std::string& path) {
  for (std::size_t i = 0; i < layer_files.size(); ++i) {
    if (path.ends_with(layer_files[i].suffix)) return static_cast<Layer>(i);
  }
  return std::nullopt;
}

std::string encode_layer(Layer layer, const Scene& scene, const Rendered& frame, const std::string& stamp) {
  return layer_files.at(static_cast<std::size_t>(layer)).encode({scene, frame, stamp});
}

}  // namespace headlight
