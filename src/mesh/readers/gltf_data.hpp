// A glTF file's parsed JSON and buffers, and reading accessors out of them. tinygltf checks no index
// or range, so everything here does.
#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_EXTERNAL_IMAGE
#include <tiny_gltf.h>

#include <algorithm>

#include "base/error.hpp"
#include "mesh/readers/readers.hpp"

namespace headlight {

/// An accessor's elements, `width` numbers each.
struct Numbers {
  std::vector<double> values;
  std::size_t width = 1;

  [[nodiscard]] std::size_t count() const { return values.size() / width; }

  /// Missing components are 1, as a colour's alpha must be.
  [[nodiscard]] glm::dvec4 operator[](std::size_t element) const {
    glm::dvec4 vector(1);
    for (std::size_t i = 0; i < std::min<std::size_t>(width, 4); ++i)
      vector[static_cast<int>(i)] = values[element * width + i];
    return vector;
  }
};

struct GltfData {
  std::string path;
  tinygltf::Model model;  // embedded images hold their encoded bytes

  [[noreturn]] void fail(std::string_view problem) const { throw bad_input("{}: {}", path, problem); }

  template <class T>
  [[nodiscard]] const T& at(const std::vector<T>& list, int index, std::string_view kind) const {
    if (index < 0 || index >= std::ssize(list)) fail(fmt::format("{} {} does not exist", kind, index));
    return list[index];
  }

  /// `length` bytes of `whole` from `offset`.
  [[nodiscard]] std::string_view part(std::string_view whole, std::size_t offset, std::size_t length) const;
  [[nodiscard]] std::string_view buffer(int index) const;
  [[nodiscard]] std::string_view view(int index) const;
  [[nodiscard]] Numbers accessor(int index) const;

  /// How many elements an accessor declares, unless its buffer view plainly cannot hold them.
  [[nodiscard]] std::size_t element_count(int accessor) const;
};

/// Refuses a required extension that is not supported, by name.
GltfData parse_gltf(const MeshFile& file);

/// Replaces the buffer views that EXT_meshopt_compression packed with their plain bytes.
void unpack_meshopt(GltfData& data);

/// What reading and placing the meshes of these nodes would build, from the declared counts alone.
GeometryCount count_geometry(const GltfData& data, const std::vector<int>& nodes);

/// The attributes that are drawn, of all those of a primitive. Its indices are among them, as "indices".
bool is_drawn_attribute(std::string_view name);

/// A primitive's attributes by name, and its indices under "indices", from Draco data if it has any.
std::map<std::string, Numbers> read_attributes(const GltfData& data, const tinygltf::Primitive& primitive);

std::vector<Material> read_gltf_materials(const GltfData& data, Companions& companions);

/// A member of an extension's object, or a null value.
inline const tinygltf::Value& member(const tinygltf::Value& object, const char* key) {
  static const tinygltf::Value none;
  return object.Has(key) ? object.Get(key) : none;
}

inline const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const char* name) {
  static const tinygltf::Value none;
  const auto found = extensions.find(name);
  return found != extensions.end() ? found->second : none;
}

inline const tinygltf::Value& instancing_attributes(const tinygltf::Node& node) {
  return member(extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
}

inline double number_or(const tinygltf::Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

inline int integer_or(const tinygltf::Value& value, int fallback) {
  return static_cast<int>(std::clamp(number_or(value, fallback), -1.0, 2147483647.0));
}

}  // namespace headlight
