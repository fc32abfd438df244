#include "output/layers.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "format/write.hpp"
#include "image/encode.hpp"
#include "image/npy.hpp"

namespace headlight {
namespace {

struct LayerSource {
  const Scene& scene;
  const RenderedFrame& frame;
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
  bool LayerBuffers::*buffer;  // null if it needs none
  std::string (*encode)(const LayerSource&);
};

/// In the order of enum Layer.
constexpr std::array<LayerFile, words<Layer>.size()> layer_files{
    {{".depth.npy", &LayerBuffers::depth, encode_depth},
     {".id.npy", &LayerBuffers::ids, encode_ids},
     {".normal.png", &LayerBuffers::normals, encode_normals},
     {".mask.png", &LayerBuffers::ids, encode_mask},
     {".camera.json", nullptr, encode_camera}}};

const LayerFile& file_of(Layer layer) { return layer_files.at(static_cast<std::size_t>(layer)); }

}  // namespace

std::string layer_path(const std::string& image, Layer layer) {
  return fs::path(image).replace_extension(file_of(layer).suffix);
}

std::optional<Layer> layer_named(const std::string& path) {
  for (std::size_t i = 0; i < layer_files.size(); ++i) {
    if (path.ends_with(layer_files[i].suffix)) return static_cast<Layer>(i);
  }
  return std::nullopt;
}

LayerBuffers layer_buffers_for(const Scene& scene) {
  LayerBuffers buffers;
  for (const Layer layer : scene.output.layers) {
    if (file_of(layer).buffer != nullptr) buffers.*file_of(layer).buffer = true;
  }
  return buffers;
}

std::uint64_t write_layers(const std::string& image, const Scene& scene, const RenderedFrame& frame,
                           const std::string& stamp) {
  Hash hash;
  for (const Layer layer : scene.output.layers) {
    const std::string bytes = file_of(layer).encode({scene, frame, stamp});
    write_file(layer_path(image, layer), bytes);
    hash.add(bytes);
  }
  return hash.value();
}

std::uint64_t hash_of_layers(const std::string& image, const Scene& scene) {
  Hash hash;
  for (const Layer layer : scene.output.layers)
    use_regular_file(layer_path(image, layer), [&](std::string_view bytes) { hash.add(bytes); });
  return hash.value();
}

}  // namespace headlight
