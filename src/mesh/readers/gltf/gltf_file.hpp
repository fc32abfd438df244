// A glTF or GLB file: its JSON, and the bytes that the JSON points into. Every index and range is checked.
#pragma once

#include <deque>

#include "mesh/readers/gltf/json_view.hpp"
#include "mesh/readers/readers.hpp"
#include "mesh/readers/uv_sets.hpp"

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

/// A primitive's attributes by name, and its indices under "indices".
using Attributes = std::map<std::string, Numbers>;

class GltfFile {
 public:
  /// Refuses a file whose shape needs an extension that is not supported, by name.
  explicit GltfFile(const MeshFile& source);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  [[noreturn]] void fail(std::string_view problem) const { file.fail(problem); }

  /// `length` bytes of `whole` from `offset`.
  [[nodiscard]] std::string_view part(std::string_view whole, std::size_t offset, std::size_t length) const;

  /// The bytes that an object's buffer, byteOffset and byteLength name.
  [[nodiscard]] std::string_view range(const JsonView& object) const;

  /// A buffer view's bytes, unpacked if meshopt has packed them.
  [[nodiscard]] std::string_view view(const JsonView& index) const;

  [[nodiscard]] Numbers accessor(const JsonView& index) const;

  /// Has no elements if `index` is absent.
  [[nodiscard]] Numbers optional_accessor(const JsonView& index) const {
    return index ? accessor(index) : Numbers();
  }

  /// How many elements an accessor declares, unless its buffer view plainly cannot hold them.
  [[nodiscard]] std::size_t element_count(const JsonView& accessor_index) const;

  /// Those of `names` that the primitive has, from Draco data if it has any.
  [[nodiscard]] Attributes attributes(const JsonView& primitive, const std::vector<std::string>& names) const;

  const MeshFile& file;
  JsonView json;

 private:
  std::string_view read_buffer(const JsonView& buffer, std::string_view glb_chunk);

  std::shared_ptr<const nlohmann::json> tree_;
  std::vector<std::string_view> buffers_;
  std::deque<std::string> owned_buffers_;
  mutable std::map<std::size_t, std::string> unpacked_views_;
};

/// The bytes of a data URI. Empty if `uri` is of another kind.
std::optional<std::string> data_uri_bytes(std::string_view uri);

/// One warning for each extension that the file uses, that changes how it looks, and that is not supported.
std::vector<std::string> unsupported_extension_warnings(const GltfFile& gltf);

// In compression.cpp.
std::string unpack_meshopt(const GltfFile& gltf, const JsonView& packed);
Attributes unpack_draco(const GltfFile& gltf, const JsonView& primitive,
                        const std::vector<std::string>& names);

/// What reading and placing the meshes of the file's nodes would build, from the declared counts alone.
GeometryCount count_geometry(const GltfFile& gltf);

/// Fills in the asset's materials, and returns the sets of texture coordinates that each one uses.
std::vector<UvSets> read_materials(const GltfFile& gltf, RawAsset& asset);

/// Reads the primitive's geometry. The caller gives it its material.
RawMesh read_primitive(const GltfFile& gltf, const JsonView& primitive, const UvSets& uv_sets,
                       std::vector<std::string>& warnings);

/// A node outside the file's scene is there too, since it may be a joint, but is not visible.
Rig read_rig(const GltfFile& gltf);

}  // namespace headlight
