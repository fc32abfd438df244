#include "mesh/readers/3mf_part.hpp"

#include <charconv>

#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"
#include "mesh/readers/units.hpp"

namespace headlight {
namespace {

Index index_in(std::string_view text, std::string_view attribute) {
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    throw bad_input("{}: expected a whole number, found {}", attribute, excerpt(text));
  return value;
}

Index index_of(const XmlElement& element, std::string_view attribute) {
  return index_in(element[attribute], attribute);
}

std::optional<Index> optional_index(const XmlElement& element, std::string_view attribute) {
  const std::string_view text = element[attribute];
  return text.empty() ? std::nullopt : std::optional(index_in(text, attribute));
}

double number_in(std::string_view text, std::string_view attribute) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (result.ec != std::errc() || result.ptr != end)
    throw bad_input("{}: expected a number, found {}", attribute, excerpt(text));
  return value;
}

double number_of(const XmlElement& element, std::string_view attribute) {
  return number_in(element[attribute], attribute);
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  return words;
}

/// "#RRGGBB" in sRGB. An alpha after it only blends one layer of properties over another.
glm::dvec3 color_in(std::string_view text) {
  unsigned bits = 0;
  if (text.size() < 7 || text[0] != '#' ||
      std::from_chars(&text[1], text.data() + 7, bits, 16).ptr != text.data() + 7)
    throw bad_input("expected a colour such as #FF8000, found {}", excerpt(text));
  return glm::dvec3(bits >> 16, bits >> 8 & 255, bits & 255) / 255.0;
}

/// Twelve numbers: the images of the three axes, and then the translation.
glm::dmat4 transform_of(const XmlElement& element) {
  const std::vector<std::string_view> words = words_of(element["transform"]);
  if (!words.empty() && words.size() != 12) throw bad_input("transform: expected 12 numbers");
  glm::dmat4 matrix(1);
  for (int i = 0; i < std::ssize(words); ++i) matrix[i / 3][i % 3] = number_in(words[i], "transform");
  return matrix;
}

Wrap wrap_of(std::string_view tile_style) {
  if (tile_style == "mirror") return Wrap::mirror;
  return tile_style == "clamp" || tile_style == "none" ? Wrap::clamp : Wrap::repeat;
}

/// What one entry of a property group gives a triangle's corner.
struct Property {
  int material = -1;
  std::optional<glm::vec4> color = {};
  std::optional<glm::vec2> uv = {};
};

class PartReader {
 public:
  PartReader(const std::string& name, const SlicerAids& aids, RawAsset& asset)
      : name_(name), aids_(aids), asset_(asset) {}

  void visit(const XmlElement& element) {
    const std::string_view name = element.name;
    if (name == "triangle" && object_ != nullptr) return add_triangle(element);
    if (name == "vertex" && object_ != nullptr)
      return object_->mesh.add_position(
          {number_of(element, "x"), number_of(element, "y"), number_of(element, "z")});
    if (name == "model") return read_unit(element["unit"]);
    if (name == "object") return begin_object(element);
    if (name == "item") return part.build.push_back(reference_of(element));
    if (name == "component" && object_ != nullptr) {
      const ObjectReference component = reference_of(element);
      if (!aids_.components.contains({object_id_, component.id})) object_->components.push_back(component);
    }
    if (name == "slicestack") object_ = nullptr;  // its vertices are those of outlines
    if (name == "beamlattice") left_out.insert("beam lattices");
    if (name == "booleanshape") left_out.insert("boolean shapes");
    if (name == "levelset") left_out.insert("implicit surfaces");
    if (name == "displacementmesh") left_out.insert("displacement");
    visit_properties(element);
  }

  ModelPart part;
  std::map<int, std::string> image_parts;  // by the material that shows the image
  std::set<std::string> left_out;

 private:
  [[nodiscard]] ObjectReference reference_of(const XmlElement& element) const {
    const std::string_view path = element["path"];
    return {path.empty() ? name_ : Package::normal_name(path), index_of(element, "objectid"),
            transform_of(element)};
  }

  void read_unit(std::string_view unit) {
    for (const auto& [name, meters] : length_units) {
      if (name == unit) part.meters = meters;
    }
  }

  void begin_object(const XmlElement& element) {
    object_id_ = index_of(element, "id");
    object_ = &(part.objects[object_id_] = {});
    object_->name = element["name"];
    object_->mesh.colors_encoded = true;
    default_group_ = optional_index(element, "pid");
    default_entry_ = optional_index(element, "pindex");
    triangles_in_object_ = 0;
    if (element["meshresolution"] == "lowres") left_out.insert("slices");  // the mesh only stands in for them
  }

  int add_material(const Material& material) {
    asset_.materials.push_back(material);
    return static_cast<int>(asset_.materials.size() - 1);
  }

  void add_texture(const XmlElement& element) {
    Material material;
    material.alpha_mode = AlphaMode::ignore;
    Map& map = material.kd_map.emplace();
    map.wrap_u = wrap_of(element["tilestyleu"]);
    map.wrap_v = wrap_of(element["tilestylev"]);
    if (element["filter"] == "nearest") map.filter = Filter::nearest;
    map.minification = Minification::of(map.filter);
    const int index = texture_materials_[index_of(element, "id")] = add_material(material);
    image_parts[index] = element["path"];
  }

  void visit_properties(const XmlElement& element) {
    const std::string_view name = element.name;
    if (name == "texture2d") return add_texture(element);
    if (name == "basematerials" || name == "colorgroup" || name == "texture2dgroup" ||
        name == "multiproperties" || name == "compositematerials") {
      group_ = &groups_[index_of(element, "id")];
      const std::vector<std::string_view> layers = words_of(element["pids"]);
      source_id_ = layers.empty() ? optional_index(element, "texid") : index_in(layers[0], "pids");
      if (layers.size() > 1) left_out.insert("layers of colour after the first");
      if (name == "compositematerials") left_out.insert("mixed materials");
    }
    if (group_ == nullptr) return;
    if (name == "color") group_->push_back({.color = glm::vec4(color_in(element["color"]), 1)});
    if (name == "base") {
      Material material;
      material.name = element["name"];
      material.kd.set({color_in(element["displaycolor"]), true});
      group_->push_back({add_material(material)});
    }
    if (name == "tex2coord") {
      const auto texture = texture_materials_.find(source_id_.value_or(no_index));
      group_->push_back({.material = texture != texture_materials_.end() ? texture->second : -1,
                         .uv = glm::vec2(number_of(element, "u"), number_of(element, "v"))});
    }
    if (name == "multi")
      group_->push_back(property(source_id_, index_in(split(element["pindices"], ' ')[0], "pindices")));
  }

  /// Writers leave references to groups that they have dropped, so an unknown one is no error.
  [[nodiscard]] Property property(std::optional<Index> group_id, std::optional<Index> entry) const {
    const auto group = group_id && entry ? groups_.find(*group_id) : groups_.end();
    return group != groups_.end() && *entry < group->second.size() ? group->second[*entry] : Property{};
  }

  [[nodiscard]] bool is_slicer_aid(Index triangle) const {
    const auto ranges = aids_.triangles.find(object_id_);
    if (ranges == aids_.triangles.end()) return false;
    const auto after = ranges->second.upper_bound(triangle);
    return after != ranges->second.begin() && triangle <= std::prev(after)->second;
  }

  [[nodiscard]] Index vertex_in(std::string_view text, std::string_view attribute) const {
    const Index vertex = index_in(text, attribute);
    const std::size_t count = object_->mesh.vertices.positions.size();
    if (vertex >= count) throw bad_input("{}", index_problem(vertex, count, "vertices"));
    return vertex;
  }

  void add_triangle(const XmlElement& element) {
    if (is_slicer_aid(triangles_in_object_++)) return;
    RawMesh& mesh = object_->mesh;
    if (element.attributes.size() == 3 && groups_.empty()) {  // as nearly all are
      for (const std::string_view name : {"v1", "v2", "v3"})
        mesh.faces.corners.push_back(vertex_in(element[name], name));
      return;
    }
    if (!element["paint_color"].empty() || !element["mmu_segmentation"].empty())
      left_out.insert("painted colours");
    const std::optional<Index> own_group = optional_index(element, "pid");
    const std::optional<Index> own_entry = optional_index(element, "p1");
    const std::optional<Index> group = own_group && own_entry ? own_group : default_group_;
    const std::optional<Index> first_entry = own_entry ? own_entry : default_entry_;
    const int material = property(group, first_entry).material;
    if (mesh.runs.empty() || mesh.runs.back().material != material)
      mesh.runs.push_back({mesh.faces.count(), material});

    for (const auto& [vertex_name, entry_name] : {std::pair{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}}) {
      const Index vertex = vertex_in(element[vertex_name], vertex_name);
      const std::optional<Index> entry = own_entry ? optional_index(element, entry_name) : std::nullopt;
      const Property corner = property(group, entry ? entry : first_entry);
      const auto add = [&](const auto& value, auto& values, std::vector<Index>& indices) {
        if (!value) return;
        if (values.empty() || values.back() != *value) values.push_back(*value);
        indices.resize(mesh.faces.corners.size(), no_index);
        indices.push_back(static_cast<Index>(values.size() - 1));
      };
      add(corner.color, mesh.vertices.colors, mesh.indexed.colors);
      add(corner.uv, mesh.vertices.uv, mesh.indexed.uv);
      mesh.faces.corners.push_back(vertex);
    }
  }

  const std::string& name_;
  const SlicerAids& aids_;
  RawAsset& asset_;

  std::map<Index, std::vector<Property>> groups_;  // by id
  std::map<Index, int> texture_materials_;         // by the texture's id
  std::vector<Property>* group_ = nullptr;         // the one being read
  std::optional<Index> source_id_;                 // of the texture or group that its entries refer to

  PartObject* object_ = nullptr;  // the one being read
  Index object_id_ = 0;
  std::optional<Index> default_group_;
  std::optional<Index> default_entry_;
  Index triangles_in_object_ = 0;
};

}  // namespace

// PrusaSlicer lists ranges of an object's triangles as volumes. Bambu Studio and Orca list its components as
// parts.
SlicerAids read_slicer_aids(Package& package) {
  SlicerAids aids;
  Index object = 0;
  std::optional<std::pair<Index, Index>> volume;
  const auto visit = [&](const XmlElement& element) {
    if (element.name == "object") object = index_of(element, "id");
    if (element.name == "volume") volume = {index_of(element, "firstid"), index_of(element, "lastid")};
    if (element.name == "part" && !element["subtype"].empty() && element["subtype"] != "normal_part")
      aids.components.emplace(object, index_of(element, "id"));
    const bool is_aid = (element["key"] == "volume_type" && element["value"] != "ModelPart") ||
                        (element["key"] == "modifier" && element["value"] == "1");
    if (is_aid && volume) aids.triangles[object].insert(*volume);
  };
  for (const char* part : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
    if (package.has(part)) package.read_xml(part, visit);
  }
  return aids;
}

ModelPart read_model_part(Package& package, const std::string& name, const SlicerAids& aids,
                          const MeshFile& file, RawAsset& asset) {
  PartReader reader(name, aids, asset);
  package.read_xml(name, [&](const XmlElement& element) { reader.visit(element); });
  for (const auto& [material, image] : reader.image_parts) {
    Map& map = *asset.materials[material].kd_map;
    if (package.has(image)) {
      const Map found = embedded_map(file.path, material, package.read(image));
      map.path = found.path;
      map.embedded = found.embedded;
    } else {
      map.problem = excerpt(image) + " is missing from the archive";
    }
  }
  for (const std::string& what : reader.left_out)
    asset.warnings.push_back(fmt::format("{}: drawn without its {}, which cannot be read", file.path, what));
  return std::move(reader.part);
}

}  // namespace headlight
