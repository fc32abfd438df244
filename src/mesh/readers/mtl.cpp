#include "mesh/readers/mtl.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "mesh/readers/scanner.hpp"

namespace headlight {
namespace {

/// A material and the statements whose meaning depends on the others.
struct Draft {
  Material material;
  std::optional<double> dissolve;
  std::optional<double> transparency;
  bool highlights = true;
};

bool number_follows(Scanner scanner) { return parse_number(scanner.word()).has_value(); }

/// One number stands for all three. Spectral curves and CIE XYZ are left at the default.
std::optional<Color> read_color(Scanner& scanner) {
  Scanner ahead = scanner;
  if (const std::string_view form = ahead.word(); form == "spectral" || form == "xyz") return std::nullopt;
  glm::dvec3 color(scanner.number());
  if (!scanner.at_line_end()) {
    color.g = scanner.number();
    color.b = scanner.number();
  }
  return Color{glm::max(color, 0.0)};
}

/// Options come first, and the rest of the line is the file's name, which may hold spaces.
std::optional<Map> read_map(Scanner& scanner, const MeshFile& library) {
  glm::mat3x2 transform(1);
  Wrap wrap = Wrap::repeat;
  while (true) {
    Scanner ahead = scanner;
    const std::string option = lower_case(ahead.word());
    if (!option.starts_with('-') || ahead.at_line_end()) break;
    scanner = ahead;
    std::vector<float> numbers;
    while (numbers.size() < 3 && number_follows(scanner))
      numbers.push_back(static_cast<float>(scanner.number()));
    if (numbers.empty()) {
      if (scanner.word() == "on" && option == "-clamp") wrap = Wrap::clamp;
    } else if (option == "-s") {
      transform[0].x = numbers[0];
      transform[1].y = numbers.size() > 1 ? numbers[1] : 1;
    } else if (option == "-o") {
      transform[2] = {numbers[0], numbers.size() > 1 ? numbers[1] : 0};
    }
  }
  const std::string_view name = scanner.rest_of_line();
  if (name.empty()) return std::nullopt;
  Map map = library.companions.find_map(library.path, trimmed(name.substr(0, name.find(" #"))));
  map.transform = transform;
  map.wrap_u = map.wrap_v = wrap;
  return map;
}

void read_statement(Scanner& scanner, const std::string& keyword, const MeshFile& library, Draft& draft) {
  Material& material = draft.material;
  const auto fraction = [&] { return std::clamp(scanner.number(), 0.0, 1.0); };
  for (const auto& [name, color] :
       {std::pair{"kd", &material.kd}, {"ks", &material.ks}, {"ke", &material.ke}}) {
    if (keyword != name) continue;
    if (const auto value = read_color(scanner)) color->set(*value);
  }
  for (const auto& [name, map] : {std::pair{"map_kd", &material.kd_map},
                                  {"map_ks", &material.ks_map},
                                  {"map_ke", &material.ke_map},
                                  {"map_d", &material.opacity_map},
                                  {"map_pm", &material.metallic_map},
                                  {"map_pr", &material.roughness_map},
                                  {"norm", &material.normal_map},
                                  {"map_kn", &material.normal_map},
                                  {"map_bump", &material.normal_map},
                                  {"bump", &material.normal_map}}) {
    if (keyword != name) continue;
    *map = read_map(scanner, library);
    if (*map) (*map)->may_be_heights = keyword.ends_with("bump");
  }
  if (keyword == "d" && !number_follows(scanner)) scanner.word();  // -halo
  if (keyword == "ka") material.ka = read_color(scanner);
  if (keyword == "ns") material.shininess.set(scanner.number());
  if (keyword == "pm") material.metallic.set(fraction());
  if (keyword == "pr") material.roughness.set(fraction());
  if (keyword == "d") draft.dissolve = fraction();
  if (keyword == "tr") draft.transparency = fraction();
  if (keyword == "illum") draft.highlights = scanner.number() >= 2;
}

/// Settles what exporters write where they mean "not set".
Material finished(Draft draft) {
  Material& material = draft.material;
  if (material.kd_map && material.kd.value == grey(0)) material.kd = Material{}.kd;
  if (material.ke_map && material.ke.value == grey(0)) material.ke = Material{}.ke;
  if (material.ka == grey(1)) material.ka.reset();  // Blender's placeholder
  // Tr is 1 - d, but some exporters write it as d, and nobody means a material to be invisible.
  if (draft.transparency && *draft.transparency < 1) material.opacity.set(1 - *draft.transparency);
  if (draft.dissolve) material.opacity.set(*draft.dissolve);
  if (material.metallic_map && material.metallic_map->problem.empty()) material.metallic.set(1);
  if (material.roughness_map && material.roughness_map->problem.empty()) material.roughness.set(1);
  if (material.roughness && !material.shininess && !material.ks) derive_classic_values(material);
  if (!material.roughness && material.shininess.value >= 0) derive_pbr_values(material);
  if (material.shininess.value <= 0) {
    material.shininess = Material{}.shininess;
    draft.highlights = false;
  }
  if (!material.ks) material.ks.set(grey(material.ks_map ? 1 : 0));
  if (!draft.highlights) material.ks.set(grey(0));
  drop_redundant_opacity_map(material);
  return material;
}

/// The arguments of each mtllib statement, found without parsing the geometry.
std::vector<std::string_view> library_statements(const MeshFile& obj) {
  constexpr std::string_view keyword = "mtllib";
  const std::string_view text = utf8_text(obj.bytes, obj.path);
  std::vector<std::string_view> statements;
  std::set<std::string_view> seen;
  for (std::size_t at = text.find(keyword); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
    if (before != std::string_view::npos && text[before] != '\n' && text[before] != '\r') continue;
    std::string_view line = text.substr(at + keyword.size());
    line = line.substr(0, line.find_first_of("\r\n"));
    line = trimmed(line.substr(0, line.find(" #")));
    if (!line.empty() && seen.insert(line).second) statements.push_back(line);
  }
  return statements;
}

/// A statement names one file with spaces in its name, or several without.
std::vector<Companions::Found> find_libraries(const MeshFile& obj, std::string_view statement) {
  const Companions::Found whole = obj.companions.find(obj.path, statement);
  if (whole.problem.empty()) return {whole};
  std::vector<Companions::Found> several;
  for (const std::string_view name : split(statement, ' ')) {
    if (!name.empty()) several.push_back(obj.companions.find(obj.path, name));
  }
  const auto is_lost = [](const Companions::Found& each) { return each.path.empty(); };
  return std::ranges::all_of(several, is_lost) ? std::vector{whole} : several;
}

}  // namespace

std::vector<Material> read_mtl(const MeshFile& library) {
  std::vector<Draft> drafts;
  for (Scanner scanner(library.bytes, library.path); scanner.find_word(); scanner.next_line()) {
    const std::string keyword = lower_case(scanner.word());
    if (keyword == "newmtl") {
      drafts.emplace_back().material.name = scanner.name();
    } else if (!drafts.empty()) {
      read_statement(scanner, keyword, library, drafts.back());
    }
  }
  std::vector<Material> materials(drafts.size());
  std::ranges::transform(drafts, materials.begin(), finished);
  return materials;
}

bool obj_has_pbr_materials(const MeshFile& file) {
  // Exporters name their library before any geometry.
  const MeshFile head{file.path, file.bytes.substr(0, 65536), file.companions};
  for (const std::string_view statement : library_statements(head)) {
    for (const Companions::Found& library : find_libraries(head, statement)) {
      if (library.path.empty()) continue;
      const std::string text = file.companions.read(library.path);
      for (Scanner scanner(text, library.path); scanner.find_word(); scanner.next_line()) {
        const std::string keyword = lower_case(scanner.word());
        // Pr alone does not count, since some exporters add it to a classic material.
        if (keyword == "pm" || keyword == "map_pm" || keyword == "map_pr") return true;
      }
    }
  }
  return false;
}

MaterialIndices read_material_libraries(const MeshFile& obj, RawAsset& asset) {
  MaterialIndices indices;
  std::set<std::optional<FileIdentity>> already_read;
  for (const std::string_view statement : library_statements(obj)) {
    for (const auto& [path, problem] : find_libraries(obj, statement)) {
      if (path.empty())
        asset.warnings.push_back(fmt::format("{}: drawn without a material library: {}", obj.path, problem));
      if (path.empty() || !already_read.insert(identify_file(path)).second) continue;
      for (Material& material : read_mtl({path, obj.companions.read(path), obj.companions})) {
        if (indices.emplace(material.name, asset.materials.size()).second)
          asset.materials.push_back(std::move(material));
      }
    }
  }
  return indices;
}

}  // namespace headlight
