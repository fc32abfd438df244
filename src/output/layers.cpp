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

std::string encode_parts(const LayerSource& from) {
  return encode_npy(std::as_bytes(std::span(from.frame.ids)), from.frame.image.size(), npy_unsigned);
}

std::string encode_part_names(const LayerSource& from) {
  std::vector<std::string> names;
  for (const ObjectGroups& groups : from.frame.groups)
    names.insert(names.end(), groups.names->begin(), groups.names->end());
  return names_text(names);
}

std::string encode_ids(const LayerSource& from) {
  std::vector<std::uint32_t> ids = from.frame.ids;
  for (std::uint32_t& id : ids) {
    if (id != 0)
      id = std::prev(std::ranges::upper_bound(from.frame.groups, id, {}, &ObjectGroups::first))->object_id;
  }
  return encode_npy(std::as_bytes(std::span(ids)), from.frame.image.size(), npy_unsigned);
}

std::string encode_normals(const LayerSource& from) {
  return encode_image(from.frame.normals, ImageFormat::png, from.stamp);
}

std::string encode_mask(const LayerSource& from) {
  Image mask(from.frame.image.size(), 1);
  std::ranges::transform(from.frame.ids, mask.bytes().begin(),
                         [](std::uint32_t id) { return id != 0 ? 255 : 0; });
  return encode_image(mask, ImageFormat::png, from.stamp);
}

std::string encode_camera(const LayerSource& from) {
  return camera_text(explicit_camera(from.frame.view, from.frame.image.size(), from.scene.camera));
}

struct LayerFile {
  Layer layer;
  std::string_view suffix;
  bool LayerBuffers::* buffer;  // null if it needs none
  std::string (*encode)(const LayerSource&);
};

constexpr auto layer_files =
    std::to_array<LayerFile>({{Layer::depth, ".depth.npy", &LayerBuffers::depth, encode_depth},
                              {Layer::id, ".id.npy", &LayerBuffers::ids, encode_ids},
                              {Layer::normal, ".normal.png", &LayerBuffers::normals, encode_normals},
                              {Layer::mask, ".mask.png", &LayerBuffers::ids, encode_mask},
                              {Layer::camera, ".camera.json", nullptr, encode_camera},
                              {Layer::part, ".part.npy", &LayerBuffers::ids, encode_parts},
                              {Layer::part, ".parts.json", nullptr, encode_part_names}});

std::vector<LayerFile> files_of(const Scene& scene) {
  std::vector<LayerFile> files;
  for (const Layer layer : scene.output.layers)
    std::ranges::copy_if(layer_files, std::back_inserter(files),
                         [&](const LayerFile& file) { return file.layer == layer; });
  return files;
}

std::string path_of(const std::string& image, const LayerFile& file) {
  return fs::path(image).replace_extension(file.suffix);
}

}  // namespace

std::vector<std::string> layer_paths(const std::string& image, const Scene& scene) {
  std::vector<std::string> paths;
  for (const LayerFile& file : files_of(scene)) paths.push_back(path_of(image, file));
  return paths;
}

bool is_layer_path(const std::string& path) {
  return std::ranges::any_of(layer_files, [&](const LayerFile& file) { return path.ends_with(file.suffix); });
}

LayerBuffers layer_buffers_for(const Scene& scene) {
  LayerBuffers buffers;
  for (const LayerFile& file : files_of(scene)) {
    if (file.buffer != nullptr) buffers.*file.buffer = true;
  }
  return buffers;
}

std::uint64_t write_layers(const std::string& image, const Scene& scene, const RenderedFrame& frame,
                           const std::string& stamp) {
  Hash hash;
  for (const LayerFile& file : files_of(scene)) {
    const std::string bytes = file.encode({scene, frame, stamp});
    write_file(path_of(image, file), bytes);
    hash.add(bytes);
  }
  return hash.value();
}

std::uint64_t hash_of_layers(const std::string& image, const Scene& scene) {
  Hash hash;
  for (const std::string& path : layer_paths(image, scene))
    use_regular_file(path, [&](std::string_view bytes) { hash.add(bytes); });
  return hash.value();
}

}  // namespace headlight
