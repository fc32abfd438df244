// Numbers out of glTF's buffer views, plain or sparse.
#include <algorithm>

#include "mesh/readers/gltf/gltf_file.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

struct Layout {
  std::size_t component_type = 0;
  bool normalized = false;
  std::size_t width = 1;
};

std::size_t width_of(const GltfFile& gltf, std::string_view type) {
  if (type == "SCALAR") return 1;
  if (type.size() != 4 || type[3] < '2' || type[3] > '4') gltf.fail("an accessor has an unknown type");
  const std::size_t side = type[3] - '0';
  return type.starts_with("MAT") ? side * side : side;
}

/// `place` has the buffer view and the offset in it.
template <class T>
Numbers read_as(const GltfFile& gltf, const JsonView& place, std::size_t count, const Layout& layout) {
  if (count == 0) return {{}, layout.width};
  const std::string_view whole = gltf.view(place["bufferView"]);
  const JsonView view = gltf.json["bufferViews"].at(place["bufferView"], "buffer view");
  const std::size_t size = layout.width * sizeof(T);
  const std::size_t stride = std::max(view["byteStride"].whole(), size);
  if (count - 1 > whole.size() / stride)
    gltf.fail(fmt::format("an accessor claims {} elements, more than its buffer view holds", count));
  const std::string_view bytes = gltf.part(whole, place["byteOffset"].whole(), (count - 1) * stride + size);
  const bool normalized = layout.normalized && std::is_integral_v<T>;
  Numbers numbers{std::vector<double>(count * layout.width), layout.width};
  for (std::size_t element = 0; element < count; ++element) {
    ByteReader reader(bytes, element * stride, std::endian::little, gltf.file.path);
    for (std::size_t i = 0; i < layout.width; ++i) {
      const double value = reader.read<T>();
      numbers.values[element * layout.width + i] =
          normalized ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
    }
  }
  return numbers;
}

Numbers read_elements(const GltfFile& gltf, const JsonView& place, std::size_t count, const Layout& layout) {
  constexpr std::size_t gl_byte = 5120;
  constexpr std::array readers{read_as<std::int8_t>,   read_as<std::uint8_t>, read_as<std::int16_t>,
                               read_as<std::uint16_t>, read_as<std::int32_t>, read_as<std::uint32_t>,
                               read_as<float>};
  if (layout.component_type - gl_byte >= readers.size())
    gltf.fail(fmt::format("unknown component type {}", layout.component_type));
  return readers[layout.component_type - gl_byte](gltf, place, count, layout);
}

}  // namespace

std::size_t GltfFile::element_count(const JsonView& accessor_index) const {
  const JsonView found = json["accessors"].at(accessor_index, "accessor");
  const std::size_t count = found["count"].whole();
  if (found["bufferView"] &&
      count > json["bufferViews"].at(found["bufferView"], "buffer view")["byteLength"].whole())
    fail(fmt::format("an accessor claims {} elements, more than its buffer view holds", count));
  return count;
}

Numbers GltfFile::accessor(const JsonView& index) const {
  const JsonView found = json["accessors"].at(index, "accessor");
  const std::size_t count = found["count"].whole();
  const Layout layout{found["componentType"].whole(), found["normalized"].flag(false),
                      width_of(*this, found["type"].text())};
  Numbers numbers{{}, layout.width};
  if (found["bufferView"]) {
    numbers = read_elements(*this, found, count, layout);
  } else {
    // The elements are zeros, which take no room in the file. So their count is held to about the buffers'
    // size.
    std::size_t bytes = 1 << 16;
    for (const std::string_view buffer : buffers_) bytes += buffer.size();
    if (count > bytes)
      fail(fmt::format("accessor {} claims {} elements, but has no data", index.whole(), count));
    numbers.values.resize(count * layout.width);
  }
  const JsonView sparse = found["sparse"];
  if (!sparse) return numbers;
  const Numbers places = read_elements(*this, sparse["indices"], sparse["count"].whole(),
                                       {sparse["indices"]["componentType"].whole()});
  const Numbers changes = read_elements(*this, sparse["values"], places.count(), layout);
  for (std::size_t i = 0; i < places.count(); ++i) {
    const double place = places.values[i];
    if (!(place >= 0 && place < static_cast<double>(count)))
      fail(fmt::format("accessor {}: a sparse index is out of range", index.whole()));
    std::copy_n(&changes.values[i * layout.width], layout.width,
                &numbers.values[static_cast<std::size_t>(place) * layout.width]);
  }
  return numbers;
}

Attributes GltfFile::attributes(const JsonView& primitive, const std::vector<std::string>& names) const {
  Attributes found = unpack_draco(*this, primitive, names);
  for (const std::string& name : names) {
    const JsonView index = name == "indices" ? primitive[name] : primitive["attributes"][name];
    if (index && !found.contains(name)) found[name] = accessor(index);
  }
  return found;
}

}  // namespace headlight
