// A file's tree of nodes, the clips that move it, and the cameras and lights that hang from it.
#pragma once

#include "mesh/mesh.hpp"

namespace headlight {

struct Node {
  Index parent = no_index;
  glm::dvec3 translation{0};
  glm::dvec4 rotation{0, 0, 0, 1};  // a quaternion, as x, y, z, w
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix = {};  // stands for those three until a clip moves the node
  std::vector<double> weights = {};       // of its mesh's morph targets
  bool visible = true;                    // if not, its descendants are hidden too
};

/// The keys of one property of one node.
struct Channel {
  enum class Path { translation, rotation, scale, weights };
  enum class Interpolation { linear, step, cubic };

  Index node = 0;
  Path path = Path::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> times;  // in seconds, and at least one
  /// Each time has equally many. If the keys are cubic, it has an in-tangent, a value and an out-tangent.
  std::vector<double> values;
};

struct Clip {
  std::string name;
  double seconds = 0;
  std::vector<Channel> channels = {};
  std::string problem = {};  // why it cannot be played. The file's default pose is still drawn
  bool moves_more = false;   // it also changes things that are not nodes, such as materials
};

struct Joint {
  Index node = 0;
  glm::dmat4 inverse_bind{1};  // from the mesh's space to the node's
};

/// A camera of the file. It looks along its node's -Z, with Y up.
struct FileCamera {
  std::string name;
  Index node = no_index;
  bool orthographic = false;
  double extent = 0;  // the vertical field of view in degrees, or the orthographic height
  double near = 0;
  std::optional<double> far = {};
};

/// A light of the file. It is at its node's origin, and shines along -Z.
struct FileLight {
  Index node = 0;
  Light light;
};

struct Rig {
  std::vector<Node> nodes;
  std::vector<std::vector<Joint>> skins;
  std::vector<Clip> clips;
  std::vector<FileCamera> cameras;
  std::vector<FileLight> lights;
};

/// Whether a channel's times are finite and in order.
bool are_rising(const std::vector<double>& times);

/// The nodes' indices, with parents before their children. Those in a cycle are missing.
std::vector<Index> parents_first(const std::vector<Node>& nodes);

/// Scale, then rotation, then translation, unless the node has a matrix.
glm::dmat4 transform_of(const Node& node);

struct PosedNode {
  glm::dmat4 to_file{1};
  std::vector<double> weights = {};
  bool visible = true;
};

/// Every node, `time` seconds into `clip`. A null clip gives the default pose.
std::vector<PosedNode> pose_nodes(const Rig& rig, const Clip* clip, double time);

}  // namespace headlight
