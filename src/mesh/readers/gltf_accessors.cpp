// Numbers out of glTF buffers: plain, sparse, or compressed by meshopt or Draco.
#include <algorithm>
#include <array>
#include <utility>

#include <meshoptimizer.h>

#include "base/limits.hpp"
#include "mesh/decoders/decoders.hpp"
#include "mesh/readers/gltf_data.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

template <class T>
double read_component(ByteReader& reader, bool normalized) {
  const double value = reader.read<T>();
  return normalized && std::is_integral_v<T> ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

struct Layout {
  int component_type = 0;
  bool normalized = false;
  std::size_t width = 1;
};

void require_room(const GltfData& data, std::size_t count, std::size_t view_bytes) {
  if (count > view_bytes)
    data.fail(fmt::format("an accessor claims {} elements, more than its buffer view holds", count));
}

Numbers read_elements(const GltfData& data, int view, std::size_t offset, std::size_t count,
                      const Layout& layout) {
  using Read = double (*)(ByteReader&, bool);
  constexpr std::array<Read, 7> readers{read_component<std::int8_t>,  read_component<std::uint8_t>,
                                        read_component<std::int16_t>, read_component<std::uint16_t>,
                                        read_component<std::int32_t>, read_component<std::uint32_t>,
                                        read_component<float>};
  const auto kind = static_cast<std::size_t>(layout.component_type - TINYGLTF_COMPONENT_TYPE_BYTE);
  if (kind >= readers.size()) data.fail(fmt::format("unknown component type {}", layout.component_type));
  const std::size_t size = layout.width * tinygltf::GetComponentSizeInBytes(layout.component_type);
  const std::string_view whole = data.view(view);
  const std::size_t stride = std::max(data.model.bufferViews[view].byteStride, size);
  if (count == 0) return {{}, layout.width};
  require_room(data, count, whole.size());
  const std::string_view bytes = data.part(whole, offset, (count - 1) * stride + size);
  Numbers numbers{std::vector<double>(count * layout.width), layout.width};
  for (std::size_t element = 0; element < count; ++element) {
    ByteReader reader(bytes, element * stride, std::endian::little, data.path);
    for (std::size_t i = 0; i < layout.width; ++i) {
      numbers.values[element * layout.width + i] = readers[kind](reader, layout.normalized);
    }
  }
  return numbers;
}

std::vector<unsigned char> decode_meshopt(const GltfData& data, const tinygltf::Value& packed) {
  const auto size_of = [&](const char* key) {
    return static_cast<std::size_t>(std::max(integer_or(member(packed, key), 0), 0));
  };
  const auto word = [&](const char* key) {
    return member(packed, key).IsString() ? member(packed, key).Get<std::string>() : "";
  };
  const std::size_t count = size_of("count");
  const std::size_t stride = size_of("byteStride");
  const std::string_view bytes = data.part(data.buffer(integer_or(member(packed, "buffer"), -1)),
                                           size_of("byteOffset"), size_of("byteLength"));
  const std::string mode = word("mode");
  const std::string filter = word("filter");
  const bool vertices = mode == "ATTRIBUTES";
  const bool stride_fits =
      vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
  const bool filter_fits =
      (filter != "OCTAHEDRAL" || stride == 4 || stride == 8) && (filter != "QUATERNION" || stride == 8);
  constexpr std::size_t best_ratio = 1024;  // well past what the codecs can reach
  if (!stride_fits || !filter_fits || (mode == "TRIANGLES" && count % 3 != 0) ||
      count * stride > best_ratio * bytes.size()) {
    data.fail("a meshopt buffer view has an impossible count or stride");
  }
  std::vector<unsigned char> plain(count * stride);
  const auto decode_indices =
      mode == "TRIANGLES"
          ? +[](void* to, std::size_t n, std::size_t size, const unsigned char* from,
                std::size_t length) { return meshopt_decodeIndexBuffer(to, n, size, from, length); }
          : +[](void* to, std::size_t n, std::size_t size, const unsigned char* from, std::size_t length) {
              return meshopt_decodeIndexSequence(to, n, size, from, length);
            };
  const auto decode = vertices ? meshopt_decodeVertexBuffer : decode_indices;
  if (decode(plain.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()),
             bytes.size()) != 0) {
    data.fail("its meshopt data is corrupt");
  }
  if (vertices && filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), count, stride);
  if (vertices && filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), count, stride);
  if (vertices && filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), count, stride);
  return plain;
}

std::map<std::string, Numbers> decode_draco(const GltfData& data, const tinygltf::Primitive& primitive,
                                            const tinygltf::Value& packed) {
  const std::string_view bytes = data.view(integer_or(member(packed, "bufferView"), -1));
  // Draco can pack a triangle into a few bits, so its limits follow from the counts that the file declares.
  std::uint64_t elements = 0;
  for (const auto& [name, accessor] : primitive.attributes)
    elements += is_drawn_attribute(name) ? data.element_count(accessor) : 0;
  const DecoderLimits limits{256 + (256 * elements >> 20), 10 + (2 * elements >> 20)};
  const auto mesh = decode_in_helper<DracoMesh>(draco_decoder, bytes, limits, data.path);

  std::map<std::string, Numbers> attributes;
  attributes["indices"].values.assign(mesh.indices.begin(), mesh.indices.end());
  for (const auto& [name, accessor] : primitive.attributes) {
    const int id = integer_or(member(member(packed, "attributes"), name.c_str()), -1);
    if (id < 0 || !is_drawn_attribute(name)) continue;
    const auto attribute =
        std::find_if(mesh.attributes.begin(), mesh.attributes.end(),
                     [&](const DracoAttribute& each) { return std::cmp_equal(each.id, id); });
    if (attribute == mesh.attributes.end() || attribute->width < 1) data.fail("its Draco data lacks " + name);
    Numbers numbers{attribute->values, attribute->width};
    const tinygltf::Accessor& declared = data.model.accessors[accessor];
    if (declared.normalized && attribute->unnormalized_bits > 0) {
      const bool is_signed = declared.componentType % 2 == 0;
      const double largest = std::exp2(attribute->unnormalized_bits - (is_signed ? 1 : 0)) - 1;
      for (double& value : numbers.values) value /= largest;
    }
    attributes[name] = std::move(numbers);
  }
  return attributes;
}

}  // namespace

std::string_view GltfData::part(std::string_view whole, std::size_t offset, std::size_t length) const {
  if (offset > whole.size() || length > whole.size() - offset) {
    fail(fmt::format("byte {}: {} bytes from there run past the end of a buffer of {}", offset, length,
                     whole.size()));
  }
  return whole.substr(offset, length);
}

std::string_view GltfData::buffer(int index) const {
  const std::vector<unsigned char>& bytes = at(model.buffers, index, "buffer").data;
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view GltfData::view(int index) const {
  const tinygltf::BufferView& found = at(model.bufferViews, index, "buffer view");
  return part(buffer(found.buffer), found.byteOffset, found.byteLength);
}

std::size_t GltfData::element_count(int accessor) const {
  const tinygltf::Accessor& found = at(model.accessors, accessor, "accessor");
  if (found.bufferView >= 0) require_room(*this, found.count, view(found.bufferView).size());
  return found.count;
}

Numbers GltfData::accessor(int index) const {
  const tinygltf::Accessor& found = at(model.accessors, index, "accessor");
  const Layout layout{found.componentType, found.normalized,
                      static_cast<std::size_t>(tinygltf::GetNumComponentsInType(found.type))};
  Numbers numbers{{}, layout.width};
  if (found.bufferView >= 0) {
    numbers = read_elements(*this, found.bufferView, found.byteOffset, found.count, layout);
  } else {  // zeros, which take no room in the file, so there can hardly be more than it has bytes
    std::size_t bytes = 1 << 16;
    for (const tinygltf::Buffer& each : model.buffers) bytes += each.data.size();
    if (found.count > bytes)
      fail(fmt::format("accessor {} claims {} elements, but has no data", index, found.count));
    numbers.values.resize(found.count * layout.width);
  }
  if (!found.sparse.isSparse) return numbers;
  const auto& sparse = found.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const Numbers places = read_elements(*this, sparse.indices.bufferView, sparse.indices.byteOffset, count,
                                       {sparse.indices.componentType});
  const Numbers changes =
      read_elements(*this, sparse.values.bufferView, sparse.values.byteOffset, count, layout);
  for (std::size_t i = 0; i < count; ++i) {
    const double place = places.values[i];
    if (!(place >= 0 && place < static_cast<double>(found.count)))
      fail(fmt::format("accessor {}: a sparse index is out of range", index));
    std::copy_n(&changes.values[i * layout.width], layout.width,
                &numbers.values[static_cast<std::size_t>(place) * layout.width]);
  }
  return numbers;
}

void unpack_meshopt(GltfData& data) {
  for (tinygltf::BufferView& view : data.model.bufferViews) {
    const tinygltf::Value& packed = extension(view.extensions, "EXT_meshopt_compression");
    if (!packed.IsObject()) continue;
    std::vector<unsigned char> plain = decode_meshopt(data, packed);
    view.buffer = static_cast<int>(data.model.buffers.size());
    view.byteOffset = 0;
    view.byteLength = plain.size();
    data.model.buffers.emplace_back().data = std::move(plain);
  }
}

bool is_drawn_attribute(std::string_view name) {
  constexpr std::array<std::string_view, 7> plain{"indices",    "POSITION",   "NORMAL", "TANGENT",
                                                  "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
  const std::string_view without_digit = name.substr(0, name.size() - 1);
  return without_digit == "JOINTS_" || without_digit == "WEIGHTS_" ||
         std::find(plain.begin(), plain.end(), name) != plain.end();
}

std::map<std::string, Numbers> read_attributes(const GltfData& data, const tinygltf::Primitive& primitive) {
  std::map<std::string, Numbers> attributes;
  if (const tinygltf::Value& packed = extension(primitive.extensions, "KHR_draco_mesh_compression");
      packed.IsObject()) {
    attributes = decode_draco(data, primitive, packed);
  }
  for (const auto& [name, accessor] : primitive.attributes) {
    if (is_drawn_attribute(name) && !attributes.contains(name)) attributes[name] = data.accessor(accessor);
  }
  return attributes;
}

}  // namespace headlight
