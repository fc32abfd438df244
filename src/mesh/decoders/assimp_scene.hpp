// What assimp makes of a file, as plain values that can leave the helper process.
#pragma once

#include "mesh/raw_mesh.hpp"
#include "mesh/rig.hpp"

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

using AssimpMaterial = std::vector<AssimpProperty>;

struct AssimpBone {
  std::string node;
  glm::dmat4 inverse_bind{1};
  auto members() { return std::tie(node, inverse_bind); }
};

struct AssimpMesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<std::vector<glm::vec2>> uv_sets;
  std::vector<glm::vec4> colors;
  std::vector<Index> face_sizes;  // all of one kind: points, lines or polygons
  std::vector<Index> corners;
  std::vector<AssimpBone> bones;
  std::vector<Influence> influences;
  Index material = 0;
  auto members() {
    return std::tie(positions, normals, uv_sets, colors, face_sizes, corners, bones, influences, material);
  }
};

struct AssimpImage {
  std::string name;
  std::string bytes;  // encoded; empty if the file holds it as bare pixels
  auto members() { return std::tie(name, bytes); }
};

struct AssimpNode {
  std::string name;
  Index parent = no_index;
  glm::dmat4 transform{1};
  std::vector<Index> meshes = {};
  std::uint8_t visible = 1;
  auto members() { return std::tie(name, parent, transform, meshes, visible); }
};

/// The keys of a node's translation, rotation or scale.
struct AssimpChannel {
  std::string node;
  Channel::Path path = Channel::Path::translation;
  std::vector<double> seconds = {};
  std::vector<double> values = {};
  auto members() { return std::tie(node, path, seconds, values); }
};

struct AssimpClip {
  std::string name;
  std::vector<AssimpChannel> channels = {};
  std::uint8_t morphs = 0;  // whether it also has keys for blend shapes
  auto members() { return std::tie(name, channels, morphs); }
};

/// An FBX's GlobalSettings. Other formats have their axes and unit in the root's transform.
struct FbxSettings {
  glm::dvec3 axes{0, 1, 2};  // the file's axes for right, up and towards the viewer
  glm::dvec3 signs{1};
  double centimeters = 1;  // the length of the file's unit
};

struct AssimpScene {
  std::vector<AssimpMaterial> materials;
  std::vector<AssimpImage> images;
  std::vector<AssimpMesh> meshes;
  std::vector<AssimpNode> nodes;  // the root, and then parents before their children
  std::vector<AssimpClip> clips;
  std::vector<std::string> cameras;
  FbxSettings fbx;
  auto members() { return std::tie(materials, images, meshes, nodes, clips, cameras, fbx); }
};

}  // namespace headlight
