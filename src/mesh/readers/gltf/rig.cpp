// glTF's nodes, skins, animations and cameras, with KHR_node_visibility and KHR_lights_punctual.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <utility>

#include "mesh/readers/gltf/gltf_file.hpp"

namespace headlight {
namespace {

std::vector<Node> read_nodes(const GltfFile& gltf) {
  const std::vector<JsonView> sources = gltf.json["nodes"].items();
  std::vector<Node> nodes(sources.size());
  for (Index index = 0; index < nodes.size(); ++index) {
    const JsonView& source = sources[index];
    Node& node = nodes[index];
    node.translation = source["translation"].vector(glm::dvec4(0));
    node.rotation = source["rotation"].vector(node.rotation);
    node.scale = source["scale"].vector(glm::dvec4(1));
    if (source["matrix"].size() == 16) node.matrix = glm::make_mat4(source["matrix"].numbers().data());
    node.weights = source["weights"].numbers();
    if (node.weights.empty() && source["mesh"])
      node.weights = gltf.json["meshes"].at(source["mesh"], "mesh")["weights"].numbers();
    node.visible = source.extension("KHR_node_visibility")["visible"].flag(true);
    for (const JsonView& child : source["children"].items()) {
      if (std::exchange(nodes[child.index_among(nodes.size(), "node")].parent, index) != no_index)
        gltf.fail(fmt::format("node {} has two parents", child.whole()));
    }
  }
  if (parents_first(nodes).size() != nodes.size()) gltf.fail("its nodes form a cycle");
  return nodes;
}

void hide_other_scenes(const GltfFile& gltf, std::vector<Node>& nodes) {
  const std::vector<JsonView> scenes = gltf.json["scenes"].items();
  if (scenes.empty()) return;
  const JsonView scene = gltf.json["scene"] ? gltf.json["scenes"].at(gltf.json["scene"], "scene") : scenes[0];
  std::vector<bool> in_scene(nodes.size());
  for (const JsonView& root : scene["nodes"].items()) {
    // Some exporters list a node that is not a root.
    for (Index node = root.index_among(nodes.size(), "node"); node != no_index && !in_scene[node];
         node = nodes[node].parent)
      in_scene[node] = true;
  }
  for (std::size_t i = 0; i < nodes.size(); ++i)
    nodes[i].visible = nodes[i].visible && (nodes[i].parent != no_index || in_scene[i]);
}

std::vector<Joint> read_skin(const GltfFile& gltf, const JsonView& skin, std::size_t node_count) {
  const Numbers matrices = gltf.optional_accessor(skin["inverseBindMatrices"]);
  std::vector<Joint> joints;
  for (const JsonView& node : skin["joints"].items()) {
    const bool bound = matrices.width == 16 && joints.size() < matrices.count();
    joints.push_back({node.index_among(node_count, "node"),
                      bound ? glm::make_mat4(&matrices.values[16 * joints.size()]) : glm::dmat4(1)});
  }
  return joints;
}

Channel read_channel(const GltfFile& gltf, const JsonView& sampler, Index node, Channel::Path path) {
  using enum Channel::Interpolation;
  const std::string_view word = sampler["interpolation"].text();
  Channel channel{node, path,
                  word == "STEP"          ? step
                  : word == "CUBICSPLINE" ? cubic
                                          : linear,
                  gltf.accessor(sampler["input"]).values, gltf.accessor(sampler["output"]).values};
  const std::size_t keys = channel.times.size() * (channel.interpolation == cubic ? 3 : 1);
  const std::size_t width = path == Channel::Path::rotation ? 4 : 3;
  if (keys == 0 || (path == Channel::Path::weights ? channel.values.size() % keys != 0
                                                   : channel.values.size() != keys * width))
    gltf.fail("an animation's values do not match its times");
  if (!are_rising(channel.times)) gltf.fail("an animation's times do not rise");
  return channel;
}

/// `bytes` counts what the file's clips have taken so far, since many channels may read one accessor.
Clip read_clip(const GltfFile& gltf, const JsonView& animation, std::size_t node_count, double& bytes) {
  constexpr std::array<std::string_view, 4> paths{"translation", "rotation", "scale", "weights"};
  Clip clip{std::string(animation["name"].text())};
  try {
    const std::vector<JsonView> channels = animation["channels"].items();
    const auto sampler_of = [&](const JsonView& channel) {
      return animation["samplers"].at(channel["sampler"], "sampler");
    };
    for (const JsonView& channel : channels) {
      for (const char* list : {"input", "output"})
        bytes += sizeof(glm::dvec4) * static_cast<double>(gltf.element_count(sampler_of(channel)[list]));
    }
    require_unpacked_size_within_limit(bytes, gltf.file.path);
    for (const JsonView& channel : channels) {
      const JsonView target = channel["target"];
      const auto* path = std::ranges::find(paths, target["path"].text());
      if (path == paths.end() || !target["node"]) {
        clip.moves_more = true;
        continue;
      }
      clip.channels.push_back(read_channel(gltf, sampler_of(channel),
                                           target["node"].index_among(node_count, "node"),
                                           static_cast<Channel::Path>(path - paths.begin())));
      clip.seconds = std::max(clip.seconds, clip.channels.back().times.back());
    }
  } catch (const Error& error) {
    return {clip.name, 0, {}, error.what()};
  }
  return clip;
}

FileCamera read_camera(const JsonView& source) {
  const bool orthographic = source["type"].text() == "orthographic";
  const JsonView lens = source[orthographic ? "orthographic" : "perspective"];
  return {std::string(source["name"].text()),
          no_index,
          orthographic,
          orthographic ? 2 * lens["ymag"].number(1) : glm::degrees(lens["yfov"].number(1)),
          lens["znear"].number(0),
          lens["zfar"] ? std::optional(lens["zfar"].number(0)) : std::nullopt};
}

/// Candela and lux are divided by pi, since a scene's lights are scaled by it.
Light read_light(const JsonView& source) {
  const std::string_view type = source["type"].text();
  Light light;
  light.type = type == "spot" ? LightType::spot : type == "point" ? LightType::point : LightType::directional;
  light.color = {.value = glm::clamp(source["color"].vector(glm::dvec4(1)), 0.0, 1e6), .linear = true};
  light.intensity = std::clamp(source["intensity"].number(1), 0.0, 1e20) / std::numbers::pi;
  light.punctual = true;
  light.attenuation = {0, 0, 1};
  light.range = std::max(source["range"].number(0), 0.0);
  light.inner_cutoff = glm::degrees(source["spot"]["innerConeAngle"].number(0));
  light.cutoff = glm::degrees(source["spot"]["outerConeAngle"].number(std::numbers::pi / 4));
  return light;
}

}  // namespace

Rig read_rig(const GltfFile& gltf) {
  Rig rig;
  rig.nodes = read_nodes(gltf);
  hide_other_scenes(gltf, rig.nodes);
  for (const JsonView& skin : gltf.json["skins"].items())
    rig.skins.push_back(read_skin(gltf, skin, rig.nodes.size()));
  double clip_bytes = 0;
  for (const JsonView& animation : gltf.json["animations"].items())
    rig.clips.push_back(read_clip(gltf, animation, rig.nodes.size(), clip_bytes));
  for (const JsonView& camera : gltf.json["cameras"].items()) rig.cameras.push_back(read_camera(camera));

  const std::vector<JsonView> lights = gltf.json.extension("KHR_lights_punctual")["lights"].items();
  const std::vector<JsonView> nodes = gltf.json["nodes"].items();
  for (Index index = 0; index < nodes.size(); ++index) {
    const JsonView& node = nodes[index];
    if (const JsonView light = node.extension("KHR_lights_punctual")["light"];
        light && light.whole() < lights.size())
      rig.lights.push_back({index, read_light(lights[light.whole()])});
    if (node["camera"] && node["camera"].whole() < rig.cameras.size()) {
      FileCamera& camera = rig.cameras[node["camera"].whole()];
      if (camera.node == no_index) camera.node = index;
      if (camera.name.empty()) camera.name = node["name"].text();
    }
  }
  return rig;
}

}  // namespace headlight
