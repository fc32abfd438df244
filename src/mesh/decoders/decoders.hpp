// The libraries that read geometry in a helper process, and the plain values that each hands back. Those are
// checked like any file's, since a decoder that did not crash may still have gone wrong.
#pragma once

#include <array>

#include "base/helper_process.hpp"
#include "mesh/decoders/assimp_scene.hpp"

namespace headlight {

/// Takes a file's bytes followed by its extension, with the dot. Packs an AssimpScene.
DecodeFunction load_assimp();

struct DracoAttribute {
  std::uint32_t id = 0;
  std::uint32_t width = 0;
  std::uint32_t unnormalized_bits = 0;  // of one component; 0 if Draco has scaled the values to 1 itself
  std::vector<double> values;
  auto members() { return std::tie(id, width, unnormalized_bits, values); }
};

struct DracoMesh {
  std::vector<Index> indices;
  std::vector<DracoAttribute> attributes;
  auto members() { return std::tie(indices, attributes); }
};

/// Takes a Draco stream. Packs a DracoMesh.
DecodeFunction load_draco();

constexpr Decoder assimp_decoder{"assimp", load_assimp};
constexpr Decoder draco_decoder{"Draco", load_draco};

}  // namespace headlight
