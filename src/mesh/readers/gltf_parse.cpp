// The one copy of tinygltf, and what must be settled before it sees a file.
#include <charconv>
#include <sstream>

#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"

#define TINYGLTF_IMPLEMENTATION
#include "mesh/readers/gltf_data.hpp"

namespace headlight {
namespace {

constexpr std::size_t glb_header_bytes = 20;  // with the JSON chunk's own header

constexpr std::array<std::string_view, 8> supported_extensions{
    "KHR_mesh_quantization",   "KHR_draco_mesh_compression",
    "EXT_meshopt_compression", "KHR_texture_transform",
    "KHR_materials_unlit",     "KHR_materials_emissive_strength",
    "EXT_mesh_gpu_instancing", "KHR_materials_pbrSpecularGlossiness"};

std::string_view json_chunk(const MeshFile& file) {
  ByteReader reader(file.bytes, 4, std::endian::little, file.path);
  if (reader.read<std::uint32_t>() != 2) reader.fail("only glTF 2 can be read");
  if (reader.read<std::uint32_t>() > file.bytes.size())
    reader.fail("the file is shorter than its header says; is it truncated?");
  const auto length = reader.read<std::uint32_t>();
  reader.skip(std::size_t{4} + length);
  return file.bytes.substr(glb_header_bytes, length);
}

/// The same GLB with other JSON.
std::string with_json_chunk(std::string_view glb, std::size_t old_length, std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string result = std::string(glb.substr(0, glb_header_bytes)) + json;
  result += glb.substr(glb_header_bytes + old_length);
  const std::array lengths{static_cast<std::uint32_t>(result.size()),
                           static_cast<std::uint32_t>(json.size())};
  std::memcpy(&result[8], lengths.data(), sizeof(lengths));
  return result;
}

nlohmann::json parse_within_limits(std::string_view text, const std::string& path) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      quoted = !quoted;
    else if (!quoted && (text[i] == ']' || text[i] == '}'))
      --depth;
    else if (!quoted && (text[i] == '[' || text[i] == '{') && ++depth > limits::nesting) {
      throw bad_input("{}: the JSON is nested past the limit of {} deep", path, limits::nesting);
    }
  }
  return nlohmann::json::parse(text);
}

/// Refuses what cannot be read, and removes what tinygltf would trip over or follow unchecked.
void vet(nlohmann::json& json, const std::string& path) {
  if (!json.at("asset").at("version").get<std::string>().starts_with("2."))
    throw bad_input("{}: only glTF 2 can be read", path);
  for (const auto& name : json.value("extensionsRequired", std::vector<std::string>())) {
    if (std::find(supported_extensions.begin(), supported_extensions.end(), name) ==
        supported_extensions.end()) {
      throw bad_input("{}: it requires the extension {}, which is not supported; export it without", path,
                      name);
    }
  }
  json.erase("animations");
  // tinygltf refuses indices with no buffer view, as Draco's have, but lets any attribute through.
  for (nlohmann::json& mesh : json["meshes"]) {
    for (nlohmann::json& primitive : mesh["primitives"]) {
      if (primitive.contains("indices")) primitive["attributes"]["indices"] = primitive["indices"];
      primitive.erase("indices");
    }
  }
  if (!json.contains("buffers")) return;
  for (nlohmann::json& buffer : json["buffers"]) {
    const std::string uri = buffer.value("uri", "");
    if (buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false)) {
      buffer = {{"byteLength", 3}, {"uri", "data:application/octet-stream;base64,AAAA"}};  // never read
    } else if (!uri.empty() && !uri.starts_with("data:") &&
               !identify_file(fs::path(path).parent_path() / decoded_uri(uri))) {
      throw bad_input("{}: its buffer {} is not a file beside it; nothing is fetched from a network", path,
                      excerpt(uri));
    }
  }
}

/// Keeps an image from a data URI undecoded. Those in buffer views are fetched later, with checks.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

std::string decoded_uri(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = uri[i];
    if (byte == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ec == std::errc())
      i += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

GltfData parse_gltf(const MeshFile& file) {
  GltfData data{file.path, {}};
  const bool binary = file.bytes.starts_with("glTF");
  const std::string_view text = binary ? json_chunk(file) : utf8_text(file.bytes, file.path);
  std::string error;
  try {
    nlohmann::json json = parse_within_limits(text, file.path);
    vet(json, file.path);
    const std::string bytes = binary ? with_json_chunk(file.bytes, text.size(), json.dump()) : json.dump();
    const auto size = static_cast<unsigned>(bytes.size());
    const std::string folder = fs::path(file.path).parent_path();
    std::string warning;
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_image, nullptr);
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    const bool loaded =
        binary ? loader.LoadBinaryFromMemory(&data.model, &error, &warning, start, size, folder)
               : loader.LoadASCIIFromString(&data.model, &error, &warning, bytes.data(), size, folder);
    if (loaded) return data;
  } catch (const nlohmann::json::exception& problem) {
    error = problem.what();
    error.erase(0, error.find("] ") + 2);
  } catch (const std::logic_error& problem) {
    error = problem.what();
  }
  data.fail("not valid glTF: " +
            std::string(trimmed(error).substr(0, std::min<std::size_t>(300, error.find('\n')))));
}

}  // namespace headlight
