// The header of a PLY file: what elements follow, and how each is laid out.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "mesh/raw_mesh.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, float32, float64, int64, uint64 };

inline std::size_t size_of(PlyType type) {
  constexpr std::array<std::size_t, 10> sizes{1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
  return sizes[std::to_underlying(type)];
}

struct PlyProperty {
  std::string name;  // in lower case
  PlyType type = PlyType::float32;
  std::optional<PlyType> count_type;  // for a list
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // none for text
  std::vector<PlyElement> elements;
  std::vector<std::string> textures;  // from "comment TextureFile"
};

/// Leaves the scanner at the first byte of data.
PlyHeader read_ply_header(Scanner& scanner);

// In ply_packed_splats.cpp.
bool holds_packed_splats(const PlyHeader& header);
RawMesh read_packed_splats(ByteReader reader, const PlyHeader& header);

}  // namespace headlight
