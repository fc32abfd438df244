// Draco's compressed meshes, decoded in the helper process.
#include <draco/compression/decode.h>

#include "mesh/decoders/decoders.hpp"

namespace headlight {
namespace {

std::string decode_with_draco(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw bad_input("its Draco data is corrupt: {}", decoded.status().error_msg_string());
  const draco::Mesh& source = *decoded.value();

  DracoMesh mesh;
  for (draco::FaceIndex face(0); face < source.num_faces(); ++face) {
    for (const draco::PointIndex& corner : source.face(face)) mesh.indices.push_back(corner.value());
  }
  for (int i = 0; i < source.num_attributes(); ++i) {
    const draco::PointAttribute& from = *source.attribute(i);
    DracoAttribute& to = mesh.attributes.emplace_back();
    to.id = from.unique_id();
    to.width = from.num_components();
    to.unnormalized_bits = from.normalized() ? 0 : 8 * draco::DataTypeLength(from.data_type());
    to.values.resize(std::size_t{source.num_points()} * to.width);
    for (draco::PointIndex point(0); point < source.num_points(); ++point)
      from.ConvertValue(from.mapped_index(point), to.values.data() + std::size_t{point.value()} * to.width);
  }
  std::string packed;
  pack(mesh, packed);
  return packed;
}

}  // namespace

DecodeFunction load_draco() { return decode_with_draco; }

}  // namespace headlight
