// EXT_meshopt_compression and KHR_draco_mesh_compression.
#include <meshoptimizer.h>

#include <algorithm>

#include "mesh/decoders/decoders.hpp"
#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {

std::string unpack_meshopt(const GltfFile& gltf, const JsonView& packed) {
  const std::size_t count = packed["count"].whole();
  const std::size_t stride = packed["byteStride"].whole();
  const std::string_view bytes = gltf.range(packed);
  const std::string_view mode = packed["mode"].text();
  const std::string_view filter = packed["filter"].text();
  const bool vertices = mode == "ATTRIBUTES";
  const bool stride_fits =
      vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
  const bool filter_fits =
      (filter != "OCTAHEDRAL" || stride == 4 || stride == 8) && (filter != "QUATERNION" || stride == 8);
  constexpr std::size_t best_ratio = 1024;  // well past what the codecs can reach
  if (!stride_fits || !filter_fits || (mode == "TRIANGLES" && count % 3 != 0) ||
      count * stride > best_ratio * bytes.size()) {
    gltf.fail("a meshopt buffer view has an impossible count or stride");
  }
  std::string plain(count * stride, '\0');
  const auto* from = reinterpret_cast<const unsigned char*>(bytes.data());
  const int status = vertices ? meshopt_decodeVertexBuffer(plain.data(), count, stride, from, bytes.size())
                     : mode == "TRIANGLES"
                         ? meshopt_decodeIndexBuffer(plain.data(), count, stride, from, bytes.size())
                         : meshopt_decodeIndexSequence(plain.data(), count, stride, from, bytes.size());
  if (status != 0) gltf.fail("its meshopt data is corrupt");
  if (vertices && filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), count, stride);
  if (vertices && filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), count, stride);
  if (vertices && filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), count, stride);
  return plain;
}

Attributes unpack_draco(const GltfFile& gltf, const JsonView& primitive,
                        const std::vector<std::string>& names) {
  const JsonView packed = primitive.extension("KHR_draco_mesh_compression");
  if (!packed) return {};
  // Draco can pack a triangle into a few bits, so its limits follow from the counts that the file declares.
  std::uint64_t elements = primitive["indices"] ? gltf.element_count(primitive["indices"]) : 0;
  for (const std::string& name : names)
    elements += primitive["attributes"][name] ? gltf.element_count(primitive["attributes"][name]) : 0;
  const DecoderLimits limits{256 + (256 * elements >> 20), 10 + (2 * elements >> 20)};
  const auto mesh =
      decode_in_helper<DracoMesh>(draco_decoder, gltf.view(packed["bufferView"]), limits, gltf.file.path);

  Attributes attributes;
  attributes["indices"].values.assign_range(mesh.indices);
  for (const std::string& name : names) {
    const JsonView id = packed["attributes"][name];
    if (!id || !primitive["attributes"][name]) continue;
    const auto attribute = std::ranges::find_if(
        mesh.attributes, [&](const DracoAttribute& each) { return each.id == id.whole(); });
    if (attribute == mesh.attributes.end() || attribute->width < 1) gltf.fail("its Draco data lacks " + name);
    Numbers& numbers = attributes[name] = {attribute->values, attribute->width};
    const JsonView declared = gltf.json["accessors"].at(primitive["attributes"][name], "accessor");
    if (declared["normalized"].flag(false) && attribute->unnormalized_bits > 0) {
      const bool is_signed = declared["componentType"].whole() % 2 == 0;
      const double largest = std::exp2(attribute->unnormalized_bits - (is_signed ? 1 : 0)) - 1;
      for (double& value : numbers.values) value /= largest;
    }
  }
  return attributes;
}

}  // namespace headlight
