// The libraries that read geometry in a helper process, and the plain values that each hands back. Those are
// checked like any file's, since a decoder that did not crash may still have gone wrong.
#pragma once

#include <array>

#include "base/helper_process.hpp"
#include "mesh/mesh.hpp"

namespace headlight {

/// One of an assimp material's properties, which has either numbers or text.
struct AssimpProperty {
  std::string key;
  unsigned texture_type = 0;
  unsigned texture_index = 0;
  std::vector<float> numbers;
  std::string text;
  auto members() { return std::tie(key, texture_type, texture_index, numbers, text); }
};

struct AssimpMesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uv;
  std::vector<glm::vec4> colors;
  std::vector<Index> face_sizes;  // all of one kind: points, lines or polygons
  std::vector<Index> corners;
  int material = 0;
  auto members() { return std::tie(positions, normals, uv, colors, face_sizes, corners, material); }
};

struct AssimpImage {
  std::string name;
  std::string bytes;  // encoded; empty if the file holds it as bare pixels
  auto members() { return std::tie(name, bytes); }
};

struct AssimpScene {
  std::vector<std::vector<AssimpProperty>> materials;
  std::vector<AssimpImage> images;
  std::vector<AssimpMesh> meshes;
  std::vector<Instance> instances;
  auto members() { return std::tie(materials, images, meshes, instances); }
};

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
inline constexpr std::array decoders{assimp_decoder, draco_decoder};

}  // namespace headlight
