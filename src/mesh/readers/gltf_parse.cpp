// The one copy of tinygltf, and what must be settled before it sees a file.
#include <fstream>  // for tinygltf, which leaves it out when it has no file system
#include <sstream>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"

#define TINYGLTF_IMPLEMENTATION
#include "mesh/readers/gltf_data.hpp"

namespace headlight {
namespace {

using BufferFiles = std::map<std::string, std::vector<unsigned char>>;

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
}

/// Many buffers may name one file, and many images or meshopt views one range of bytes. Each gets a copy.
double unpacked_bytes(const nlohmann::json& json) {
  static const nlohmann::json none = nlohmann::json::array();
  const auto list = [&](const char* key) -> const nlohmann::json& {
    return json.contains(key) ? json[key] : none;
  };
  const auto size = [](const nlohmann::json& object, const char* key) {
    return std::abs(object.value(key, 0.0));
  };
  double bytes = 0;
  for (const nlohmann::json& buffer : list("buffers")) bytes += size(buffer, "byteLength");
  for (const nlohmann::json& view : list("bufferViews")) {
    const auto packed =
        view.value("/extensions/EXT_meshopt_compression"_json_pointer, nlohmann::json::object());
    bytes += size(packed, "count") * size(packed, "byteStride");
  }
  for (const nlohmann::json& image : list("images")) {
    if (image.contains("bufferView"))
      bytes += size(list("bufferViews").at(image["bufferView"].get<std::size_t>()), "byteLength");
  }
  return bytes;
}

/// Reads the buffers that are files of their own, and leaves in place of each one's URI its key in the
/// result.
BufferFiles read_buffer_files(nlohmann::json& json, const MeshFile& file) {
  BufferFiles files;
  if (!json.contains("buffers")) return files;
  for (nlohmann::json& buffer : json["buffers"]) {
    const std::string uri = buffer.value("uri", "");
    if (buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false)) {
      buffer = {{"byteLength", 3}, {"uri", "data:application/octet-stream;base64,AAAA"}};  // never read
    } else if (!uri.empty() && !uri.starts_with("data:")) {
      const auto [path, problem] = file.companions.find(file.path, decoded_uri(uri));
      if (path.empty()) file.fail("its buffer " + problem);
      const std::string bytes = file.companions.read(path);
      const auto length = buffer.at("byteLength").get<std::size_t>();
      if (length > bytes.size())
        file.fail(
            fmt::format("its buffer {} has {} of {} bytes; is it truncated?", path, bytes.size(), length));
      buffer["uri"] = fmt::format("buffer{}", files.size());
      files[buffer["uri"]].assign(bytes.data(), bytes.data() + length);
    }
  }
  return files;
}

/// tinygltf's whole file system. It is a template because only later versions ask for a file's size.
template <class Callbacks>
Callbacks file_system_of(BufferFiles& files) {
  Callbacks callbacks{};
  callbacks.user_data = &files;
  callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
  callbacks.FileExists = [](const std::string& name, void* all) {
    return static_cast<BufferFiles*>(all)->contains(name);
  };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* bytes, std::string*, const std::string& name,
                               void* all) {
    *bytes = std::move(static_cast<BufferFiles*>(all)->at(name));
    return true;
  };
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& name, void* all) {
      *size = static_cast<BufferFiles*>(all)->at(name).size();
      return true;
    };
  }
  return callbacks;
}

/// Keeps an image from a data URI undecoded. Those in buffer views are fetched later, with checks.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

GltfData parse_gltf(const MeshFile& file) {
  GltfData data{file.path, {}};
  const bool binary = file.bytes.starts_with("glTF");
  const std::string_view text = binary ? json_chunk(file) : utf8_text(file.bytes, file.path);
  std::string error;
  try {
    nlohmann::json json = parse_within_limits(text, file.path);
    vet(json, file.path);
    require_unpacked_size_within_limit(unpacked_bytes(json), file.path);
    BufferFiles buffer_files = read_buffer_files(json, file);
    const std::string bytes = binary ? with_json_chunk(file.bytes, text.size(), json.dump()) : json.dump();
    const auto size = static_cast<unsigned>(bytes.size());
    std::string warning;
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_image, nullptr);
    loader.SetFsCallbacks(file_system_of<tinygltf::FsCallbacks>(buffer_files));
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    const bool loaded =
        binary ? loader.LoadBinaryFromMemory(&data.model, &error, &warning, start, size, "")
               : loader.LoadASCIIFromString(&data.model, &error, &warning, bytes.data(), size, "");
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
