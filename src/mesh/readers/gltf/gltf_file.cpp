#include "mesh/readers/gltf/gltf_file.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

// clang-format off
constexpr auto supported_extensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
    "KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_unlit", "KHR_materials_variants", "KHR_mesh_quantization", "KHR_node_visibility",
    "KHR_texture_transform"});
// clang-format on

bool is_supported(std::string_view extension) {
  return std::ranges::contains(supported_extensions, extension);
}

/// Extensions are named VENDOR_topic_feature. Those about materials, textures or lights leave the shape
/// as it is, so a file can be drawn without them.
bool has_topic(std::string_view extension, std::string_view topic) {
  return extension.substr(extension.find('_') + 1).starts_with(topic);
}

/// A GLB's JSON chunk and its binary chunk, which may be empty.
std::pair<std::string_view, std::string_view> glb_chunks(const MeshFile& file) {
  ByteReader reader(file.bytes, 4, std::endian::little, file.path);
  if (reader.read<std::uint32_t>() != 2) reader.fail("only glTF 2 can be read");
  if (reader.read<std::uint32_t>() > file.bytes.size())
    reader.fail("the file is shorter than its header says; is it truncated?");
  const auto next_chunk = [&] {
    const auto length = reader.read<std::uint32_t>();
    reader.skip(std::size_t{4} + length);
    return file.bytes.substr(file.bytes.size() - reader.remaining() - length, length);
  };
  const std::string_view json = next_chunk();
  const bool has_binary = reader.remaining() >= 8 && file.bytes.substr(24 + json.size()).starts_with("BIN");
  return {json, has_binary ? next_chunk() : ""};
}

/// Many buffers may name one file, and many images or meshopt views one range of bytes. Each gets a copy.
double unpacked_bytes(const JsonView& json) {
  double bytes = 0;
  for (const JsonView& buffer : json["buffers"].items()) bytes += std::abs(buffer["byteLength"].number(0));
  for (const JsonView& view : json["bufferViews"].items()) {
    const JsonView packed = view.extension("EXT_meshopt_compression");
    bytes += std::abs(packed["count"].number(0) * packed["byteStride"].number(0));
  }
  for (const JsonView& image : json["images"].items()) {
    if (image["bufferView"])
      bytes += std::abs(json["bufferViews"].at(image["bufferView"], "buffer view")["byteLength"].number(0));
  }
  return bytes;
}

}  // namespace

// RFC 2397, with the base 64 of RFC 4648.
std::optional<std::string> data_uri_bytes(std::string_view uri) {
  if (!uri.starts_with("data:")) return std::nullopt;
  static constexpr auto values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::size_t, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) table[c] = digits.find(static_cast<char>(c));
    return table;
  }();
  std::string bytes;
  std::size_t bits = 0;
  int bit_count = 0;
  for (const unsigned char c : uri.substr(uri.find(',') + 1)) {
    if (values[c] >= 64) continue;  // padding, or a line break
    bits = bits << 6 | values[c];
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

GltfFile::GltfFile(const MeshFile& source) : file(source) {
  const auto [text, glb_chunk] = file.bytes.starts_with("glTF")
                                     ? glb_chunks(file)
                                     : std::pair(utf8_text(file.bytes, file.path), std::string_view());
  tree_ = parse_gltf_json(text, file.path);
  json = {tree_.get(), &file.path, "the file"};
  if (!json["asset"]["version"].text().starts_with("2.")) fail("only glTF 2 can be read");
  for (const JsonView& required : json["extensionsRequired"].items()) {
    const std::string_view name = required.text();
    if (!is_supported(name) && !has_topic(name, "materials_") && !has_topic(name, "texture_") &&
        !has_topic(name, "lights_"))
      fail(fmt::format("it requires the extension {}, which is not supported; export it without", name));
  }
  require_unpacked_size_within_limit(unpacked_bytes(json), file.path);
  for (const JsonView& buffer : json["buffers"].items())
    buffers_.push_back(read_buffer(buffer, buffers_.empty() ? glb_chunk : ""));
}

// A buffer with no data is a placeholder for what meshopt has packed.
std::string_view GltfFile::read_buffer(const JsonView& buffer, std::string_view glb_chunk) {
  const std::string_view uri = buffer["uri"].text();
  if (buffer.extension("EXT_meshopt_compression")["fallback"].flag(false)) return "";
  if (uri.empty()) return glb_chunk;
  if (std::optional<std::string> bytes = data_uri_bytes(uri))
    return owned_buffers_.emplace_back(std::move(*bytes));
  const auto [path, problem] = file.companions.find(file.path, decoded_uri(uri));
  if (path.empty()) fail("its buffer " + problem);
  std::string& bytes = owned_buffers_.emplace_back(file.companions.read(path));
  const std::size_t length = buffer["byteLength"].whole();
  if (length > bytes.size())
    fail(fmt::format("its buffer {} has {} of {} bytes; is it truncated?", path, bytes.size(), length));
  bytes.resize(length);
  bytes.shrink_to_fit();
  return bytes;
}

std::string_view GltfFile::part(std::string_view whole, std::size_t offset, std::size_t length) const {
  if (offset > whole.size() || length > whole.size() - offset) {
    fail(fmt::format("byte {}: {} bytes from there run past the end of a buffer of {}", offset, length,
                     whole.size()));
  }
  return whole.substr(offset, length);
}

std::string_view GltfFile::range(const JsonView& object) const {
  return part(buffers_[object["buffer"].index_among(buffers_.size(), "buffer")], object["byteOffset"].whole(),
              object["byteLength"].whole());
}

std::string_view GltfFile::view(const JsonView& index) const {
  const JsonView found = json["bufferViews"].at(index, "buffer view");
  const JsonView packed = found.extension("EXT_meshopt_compression");
  if (!packed) return range(found);
  if (!unpacked_views_.contains(index.whole()))
    unpacked_views_[index.whole()] = unpack_meshopt(*this, packed);
  return unpacked_views_[index.whole()];
}

std::vector<std::string> unsupported_extension_warnings(const GltfFile& gltf) {
  std::vector<std::string> warnings;
  for (const JsonView& used : gltf.json["extensionsUsed"].items()) {
    const std::string_view name = used.text();
    if (!is_supported(name) && (has_topic(name, "materials_") || has_topic(name, "gaussian_")))
      warnings.push_back(
          fmt::format("{}: drawn without {}, which is not supported", gltf.file.path, excerpt(name)));
  }
  return warnings;
}

}  // namespace headlight
