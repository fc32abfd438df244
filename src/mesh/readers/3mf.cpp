// 3MF: from the build's items, through their components, to placed meshes.
#include "base/limits.hpp"
#include "base/text.hpp"
#include "mesh/readers/3mf_part.hpp"
#include "mesh/readers/units.hpp"

namespace headlight {
namespace {

std::string find_root_part(Package& package) {
  std::string root = "3D/3dmodel.model";
  if (package.has("_rels/.rels")) {
    package.read_xml("_rels/.rels", [&](const XmlElement& element) {
      if (element["Type"].ends_with("/3dmodel")) root = element["Target"];
    });
  }
  return Package::normal_name(root);
}

class BuildReader {
 public:
  explicit BuildReader(const MeshFile& file)
      : file_(file), package_(file), aids_(read_slicer_aids(package_)) {}

  RawAsset read() {
    Node build;
    const ModelPart& root = part(find_root_part(package_));
    for (const ObjectReference& item : root.build) add_child(build, item, 0);
    asset_.unit = unit_name(root.meters);
    asset_.to_standard = glm::dmat3(1000 * root.meters);  // millimeters, as slicers have it
    require_within_limits(build.count, file_.path);
    asset_.placements.emplace();
    place(build, glm::dmat4(1));
    return std::move(asset_);
  }

 private:
  /// An object, once however many others refer to it.
  struct Node {
    std::string name;
    std::optional<std::size_t> mesh;                           // in the asset
    std::vector<std::pair<const Node*, glm::dmat4>> children;  // only those with something to draw
    GeometryCount count;                                       // with its children's
    int height = 0;                                            // how many levels of children it has
  };

  ModelPart& part(const std::string& name) {
    if (!parts_.contains(name)) parts_[name] = read_model_part(package_, name, aids_, file_, asset_);
    return parts_[name];
  }

  void add_child(Node& parent, const ObjectReference& reference, int depth) {
    const std::pair key(reference.part, reference.id);
    if (!nodes_.contains(key) && depth <= limits::nesting) nodes_[key] = make_node(reference, depth);
    if (depth > limits::nesting || depth + nodes_[key].height > limits::nesting)
      file_.fail(
          fmt::format("its components form a cycle, or are past the limit of {} deep", limits::nesting));
    const Node& child = nodes_[key];
    parent.count.add(child.count);
    parent.height = std::max(parent.height, child.height + 1);
    if (child.count.instances > 0) parent.children.emplace_back(&child, reference.transform);
  }

  Node make_node(const ObjectReference& reference, int depth) {
    std::map<Index, PartObject>& objects = part(reference.part).objects;
    const auto found = objects.find(reference.id);
    if (found == objects.end())
      file_.fail(fmt::format("{} has no object {}", excerpt(reference.part), reference.id));
    PartObject& object = found->second;
    Node node;
    node.name = object.name;
    for (const ObjectReference& component : object.components) add_child(node, component, depth + 1);
    if (object.mesh.faces.corners.empty()) return node;
    node.count.add(object.mesh.count());
    node.mesh = asset_.meshes.size();
    asset_.meshes.push_back(std::move(object.mesh));
    return node;
  }

  /// An object without a name takes that of the one that it is a component of.
  void place(const Node& node, const glm::dmat4& transform, std::string_view name = "") {
    if (!node.name.empty()) name = node.name;
    if (node.mesh) {
      asset_.placements->push_back({.mesh = *node.mesh,
                                    .transform = transform,
                                    .first_group = static_cast<Index>(asset_.group_names.size())});
      asset_.group_names.emplace_back(name);
    }
    for (const auto& [child, own] : node.children) place(*child, transform * own, name);
  }

  const MeshFile& file_;
  Package package_;
  SlicerAids aids_;
  RawAsset asset_;
  std::map<std::string, ModelPart> parts_;
  std::map<std::pair<std::string, Index>, Node> nodes_;
};

}  // namespace

RawAsset read_3mf(const MeshFile& file) { return file.names_only ? RawAsset() : BuildReader(file).read(); }

}  // namespace headlight
