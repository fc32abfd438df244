// glTF 2 and GLB: the node tree, primitives, morph targets and skins in their default pose.
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "mesh/readers/gltf_data.hpp"
#include "mesh/readers/scanner.hpp"
#include "scene/view.hpp"

namespace headlight {
namespace {

using Attributes = std::map<std::string, Numbers>;

glm::dmat4 composed(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
  const glm::dquat turn = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(turn), scale);
}

glm::dmat4 node_transform(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  return composed(node.translation.size() == 3 ? glm::make_vec3(node.translation.data()) : glm::dvec3(0),
                  node.rotation.size() == 4 ? glm::make_vec4(node.rotation.data()) : glm::dvec4(0, 0, 0, 1),
                  node.scale.size() == 3 ? glm::make_vec3(node.scale.data()) : glm::dvec3(1));
}

/// Rewrites the strips, fans and loops of `mode` as plain lists.
void connect(const std::vector<Index>& list, int mode, RawMesh& mesh) {
  std::vector<Index>& corners = mesh.faces.corners;
  if (mode == TINYGLTF_MODE_POINTS) {
    mesh.topology = Topology::points;
    corners = list;
  } else if (mode <= TINYGLTF_MODE_LINE_STRIP) {
    mesh.topology = Topology::lines;
    for (std::size_t i = 1; i < list.size(); i += mode == TINYGLTF_MODE_LINE ? 2 : 1)
      corners.insert(corners.end(), {list[i - 1], list[i]});
    if (mode == TINYGLTF_MODE_LINE_LOOP && list.size() > 2)
      corners.insert(corners.end(), {list.back(), list[0]});
  } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
    for (std::size_t i = 2; i < list.size(); ++i)
      corners.insert(corners.end(), {list[i - 2 + i % 2], list[i - 1 - i % 2], list[i]});
  } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
    for (std::size_t i = 2; i < list.size(); ++i)
      corners.insert(corners.end(), {list[0], list[i - 1], list[i]});
  } else {
    corners = list;
    corners.resize(list.size() / 3 * 3);
  }
}

class SceneReader {
 public:
  SceneReader(const GltfData& data, RawAsset& asset)
      : data_(data), gltf_(data.model), asset_(asset), world_(gltf_.nodes.size()) {}

  void read() {
    asset_.instances.emplace();
    const std::vector<int> shown = place_nodes();
    require_within_limits(count_geometry(data_, shown), data_.path);
    for (const int node : shown) {
      if (gltf_.nodes[node].mesh >= 0) add_instances(gltf_.nodes[node], *world_[node]);
    }
  }

 private:
  /// Works out every node's transform, since joints may lie outside the scene. Returns the scene's nodes.
  std::vector<int> place_nodes() {
    std::vector<bool> is_child(gltf_.nodes.size());
    for (const tinygltf::Node& node : gltf_.nodes) {
      for (const int child : node.children) {
        std::ignore = data_.at(gltf_.nodes, child, "node");
        if (is_child[child]) data_.fail(fmt::format("node {} has two parents", child));
        is_child[child] = true;
      }
    }
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(gltf_.nodes); ++node) {
      if (!is_child[node]) roots.push_back(node);
    }
    std::vector<int> all = with_descendants(roots);
    if (all.size() != gltf_.nodes.size()) data_.fail("its nodes form a cycle");
    for (const int node : roots) world_[node] = node_transform(gltf_.nodes[node]);
    for (const int node : all) {
      for (const int child : gltf_.nodes[node].children)
        world_[child] = *world_[node] * node_transform(gltf_.nodes[child]);
    }
    if (gltf_.scenes.empty()) return all;
    return with_descendants(data_.at(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scene").nodes);
  }

  /// Each node once, and parents before their children.
  [[nodiscard]] std::vector<int> with_descendants(const std::vector<int>& roots) const {
    std::vector<int> nodes;
    std::vector<bool> listed(gltf_.nodes.size());
    const auto add = [&](const std::vector<int>& more) {
      for (const int node : more) {
        std::ignore = data_.at(gltf_.nodes, node, "node");
        if (!listed[node]) nodes.push_back(node);
        listed[node] = true;
      }
    };
    add(roots);
    for (std::size_t next = 0; next < nodes.size();) add(gltf_.nodes[nodes[next++]].children);
    return nodes;
  }

  void add_instances(const tinygltf::Node& node, const glm::dmat4& world) {
    const tinygltf::Mesh& source = data_.at(gltf_.meshes, node.mesh, "mesh");
    if (source.primitives.empty()) return;
    const std::vector<double>& weights = node.weights.empty() ? source.weights : node.weights;
    const auto [entry, is_new] =
        first_mesh_.try_emplace({node.mesh, node.skin, weights}, asset_.meshes.size());
    for (std::size_t i = 0; is_new && i < source.primitives.size(); ++i) {
      asset_.meshes.push_back(read_primitive(source.primitives[i], weights, node.skin));
    }
    for (const glm::dmat4& copy : copies_of(node)) {
      for (std::size_t i = 0; i < source.primitives.size(); ++i) {
        asset_.instances->push_back(
            {entry->second + i, node.skin >= 0 ? copy : world * copy});  // joints place a skin
      }
    }
  }

  /// EXT_mesh_gpu_instancing's transforms, or else just one.
  [[nodiscard]] std::vector<glm::dmat4> copies_of(const tinygltf::Node& node) const {
    const tinygltf::Value& attributes = instancing_attributes(node);
    const auto list = [&](const char* name) {
      return attributes.Has(name) ? data_.accessor(integer_or(attributes.Get(name), -1)) : Numbers{};
    };
    const Numbers moves = list("TRANSLATION");
    const Numbers turns = list("ROTATION");
    const Numbers scales = list("SCALE");
    std::vector<glm::dmat4> copies(std::max({moves.count(), turns.count(), scales.count(), std::size_t{1}}));
    for (std::size_t i = 0; i < copies.size(); ++i) {
      copies[i] = composed(i < moves.count() ? moves[i] : glm::dvec4(0),
                           i < turns.count() ? turns[i] : glm::dvec4(0, 0, 0, 1),
                           i < scales.count() ? scales[i] : glm::dvec4(1));
    }
    return copies;
  }

  void morph(const tinygltf::Primitive& primitive, const std::vector<double>& weights,
             Attributes& attributes) const {
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
      for (const auto& [name, accessor] : primitive.targets[target]) {
        if (weights[target] == 0 || !attributes.contains(name) || (name != "POSITION" && name != "NORMAL"))
          continue;
        const Numbers change = data_.accessor(accessor);
        std::vector<double>& values = attributes[name].values;
        if (change.values.size() != values.size()) data_.fail("a morph target does not match its primitive");
        for (std::size_t i = 0; i < values.size(); ++i) values[i] += weights[target] * change.values[i];
      }
    }
  }

  /// Each vertex's blend of its joints' transforms.
  [[nodiscard]] std::vector<glm::dmat4> skinning(int skin_index, const Attributes& attributes,
                                                 std::size_t count) const {
    if (skin_index < 0 || !attributes.contains("JOINTS_0") || !attributes.contains("WEIGHTS_0")) return {};
    const tinygltf::Skin& skin = data_.at(gltf_.skins, skin_index, "skin");
    const Numbers unbind =
        skin.inverseBindMatrices >= 0 ? data_.accessor(skin.inverseBindMatrices) : Numbers{};
    std::vector<glm::dmat4> joints;
    for (const int node : skin.joints) {
      const bool bound = unbind.width == 16 && joints.size() < unbind.count();
      joints.push_back(*data_.at(world_, node, "node") *
                       (bound ? glm::make_mat4(&unbind.values[16 * joints.size()]) : glm::dmat4(1)));
    }
    std::vector<glm::dmat4> blends(count, glm::dmat4(0));
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)) &&
                      attributes.contains(fmt::format("WEIGHTS_{}", set));
         ++set) {
      const Numbers& which = attributes.at(fmt::format("JOINTS_{}", set));
      const Numbers& weights = attributes.at(fmt::format("WEIGHTS_{}", set));
      for (std::size_t vertex = 0; vertex < count; ++vertex) {
        for (int i = 0; i < 4; ++i) {
          if (weights[vertex][i] > 0)
            blends[vertex] +=
                weights[vertex][i] * joints[index_of(which[vertex][i], joints.size(), "joints")];
        }
      }
    }
    for (glm::dmat4& blend : blends) blend = blend[3].w > 0 ? blend / blend[3].w : glm::dmat4(1);
    return blends;
  }

  [[nodiscard]] Index index_of(double value, std::size_t count, std::string_view things) const {
    if (!(value >= 0 && value < static_cast<double>(count))) {
      data_.fail(fmt::format("index {} is out of range: there are {} {}", value, count, things));
    }
    return static_cast<Index>(value);
  }

  void read_vertices(Attributes& attributes, int skin, RawMesh& mesh) const {
    const std::size_t count = attributes["POSITION"].count();
    for (const auto& [name, numbers] : attributes) {
      if (name != "indices" && numbers.count() < count)
        data_.fail(name + " has fewer elements than POSITION");
    }
    const std::vector<glm::dmat4> blends = skinning(skin, attributes, count);
    const auto each = [&](const char* name, const auto& use) {
      const auto found = attributes.find(name);
      for (std::size_t i = 0; found != attributes.end() && i < count; ++i) use(found->second[i], i);
    };
    Vertices& vertices = mesh.vertices;
    each("POSITION", [&](const glm::dvec3& position, std::size_t i) {
      mesh.add_position(
          checked_position(blends.empty() ? position : transform_point(blends[i], position), data_));
    });
    each("NORMAL", [&](const glm::dvec3& normal, std::size_t i) {
      vertices.normals.emplace_back(blends.empty() ? normal : normal_matrix(blends[i]) * normal);
    });
    each("TANGENT", [&](const glm::dvec4& tangent, std::size_t i) {
      vertices.tangents.emplace_back(blends.empty() ? glm::dvec3(tangent) : glm::dmat3(blends[i]) * tangent,
                                     tangent.w);
    });
    each("TEXCOORD_0", [&](const glm::dvec2& uv, std::size_t) { vertices.uv.emplace_back(uv.x, 1 - uv.y); });
    each("TEXCOORD_1", [&](const glm::dvec2& uv, std::size_t) { vertices.uv2.emplace_back(uv.x, 1 - uv.y); });
    mesh.colors_linear = true;
    each("COLOR_0", [&](const glm::dvec4& color, std::size_t) { vertices.colors.emplace_back(color); });
  }

  [[nodiscard]] RawMesh read_primitive(const tinygltf::Primitive& primitive,
                                       const std::vector<double>& weights, int skin) const {
    RawMesh mesh;
    Attributes attributes = read_attributes(data_, primitive);
    if (!attributes.contains("POSITION")) return mesh;
    morph(primitive, weights, attributes);
    read_vertices(attributes, skin, mesh);

    const std::size_t count = mesh.vertices.positions.size();
    const auto indices = attributes.find("indices");
    std::vector<Index> list(indices != attributes.end() ? indices->second.values.size() : count);
    for (std::size_t i = 0; i < list.size(); ++i) {
      list[i] = indices != attributes.end() ? index_of(indices->second.values[i], count, "vertices")
                                            : static_cast<Index>(i);
    }
    if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
      data_.fail(fmt::format("unknown primitive mode {}", primitive.mode));
    connect(list, primitive.mode, mesh);
    if (primitive.material >= 0) std::ignore = data_.at(gltf_.materials, primitive.material, "material");
    mesh.runs = {{0, primitive.material}};
    return mesh;
  }

  const GltfData& data_;
  const tinygltf::Model& gltf_;
  RawAsset& asset_;
  std::vector<std::optional<glm::dmat4>> world_;
  std::map<std::tuple<int, int, std::vector<double>>, std::size_t> first_mesh_;  // by mesh, skin and weights
};

}  // namespace

RawAsset read_gltf(const MeshFile& file) {
  GltfData data = parse_gltf(file);
  RawAsset asset;
  asset.materials = read_gltf_materials(data, file.companions);
  if (file.names_only) return asset;
  unpack_meshopt(data);
  SceneReader(data, asset).read();
  return asset;
}

}  // namespace headlight
