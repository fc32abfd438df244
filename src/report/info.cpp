#include "report/info.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/report.hpp"

namespace headlight {
namespace {

/// Readers keep floats, measured from a point of the mesh. This drops the digits beyond their precision.
Json vector_json(const glm::dvec3& vector, const glm::dvec3& size) {
  const double longest = std::max({size.x, size.y, size.z, 1e-300});
  const int decimals = std::clamp(6 - static_cast<int>(std::floor(std::log10(longest))), 0, 60);
  Json list = Json::array();
  for (int axis = 0; axis < 3; ++axis)
    list.push_back(parse_number(fmt::format("{:.{}f}", vector[axis], decimals)).value_or(0) + 0.0);  // no -0
  return list;
}

Json record_of(const MeshInfo& info) {
  if (info.error) return {{"input", info.input}, {"format", info.format}, {"error", info.error->what()}};
  const MeshSummary& summary = info.summary;
  const auto [low, high] = summary.box.value_or(std::pair(glm::dvec3(0), glm::dvec3(0)));
  const auto if_boxed = [&, size = high - low](const glm::dvec3& vector) {
    return summary.box ? vector_json(vector, size) : Json();
  };
  Json animations = Json::array();
  for (const auto& [name, seconds] : info.animations)
    animations.push_back({{"name", name}, {"seconds", seconds}});
  return {{"input", info.input},
          {"format", info.format},
          {"triangles", summary.triangles},
          {"vertices", summary.vertices},
          {"parts", summary.parts},
          {"min", if_boxed(low)},
          {"max", if_boxed(high)},
          {"size", if_boxed(high - low)},
          {"unit", info.unit.empty() ? Json() : Json(info.unit)},
          {"watertight", summary.watertight},
          {"materials", summary.materials},
          {"textures", info.textures},
          {"cameras", info.cameras},
          {"animations", animations},
          {"variants", info.variants},
          {"warnings", info.warnings}};
}

std::string plain_text(const Json& value, std::string_view between_numbers) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_object())
    return fmt::format("{} ({:.4g} s)", value["name"].get<std::string>(), value["seconds"].get<double>());
  if (!value.is_array()) return value.is_null() ? "" : json_text(value);
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(plain_text(item, between_numbers));
  return joined(items, !value.empty() && value[0].is_number() ? between_numbers : "; ");
}

}  // namespace

std::vector<std::string> info_table(const std::vector<MeshInfo>& infos) {
  const std::vector<std::string> keys{"input",   "format",     "triangles",  "vertices",  "parts",
                                      "size",    "unit",       "watertight", "materials", "textures",
                                      "cameras", "animations", "variants"};
  std::vector<std::vector<std::string>> rows{keys};
  for (const MeshInfo& info : infos) {
    if (info.error) continue;
    Json record = record_of(info);
    for (const char* counted_list : {"materials", "textures"})
      record[counted_list] = record[counted_list].size();
    rows.emplace_back();
    for (const std::string& key : keys) {
      const std::string text = inert(plain_text(record[key], " x "));
      rows.back().push_back(!text.empty()                                    ? text
                            : record[key].is_array() && !record[key].empty() ? "unnamed"
                                                                             : "-");
    }
  }
  std::vector<std::size_t> widths(keys.size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)  // one long list of clips should not stretch every row
      widths[i] = std::max(widths[i], std::min<std::size_t>(code_points(row[i]).size(), i == 0 ? 200 : 40));
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}  ", row[i], widths[i]);
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return rows.size() > 1 ? lines : std::vector<std::string>();
}

std::string info_json(const std::vector<MeshInfo>& infos) {
  std::vector<std::string> records;
  records.reserve(infos.size());
  for (const MeshInfo& info : infos) records.push_back(json_text(record_of(info)));
  return "[\n  " + joined(records, ",\n  ") + "\n]\n";
}

std::string info_csv(const std::vector<MeshInfo>& infos) {
  std::vector<std::string> keys;
  const Json blank = record_of({});
  for (const auto& entry : blank.items()) keys.push_back(entry.key());
  keys.emplace_back("error");
  std::string text = joined(keys, ",") + '\n';
  for (const MeshInfo& info : infos) {
    const Json record = record_of(info);
    std::vector<std::string> cells;
    for (const std::string& key : keys) {
      const Json value = record.value(key, Json());
      const bool is_vector = value.is_array() && !value.empty() && value[0].is_number();
      cells.push_back(is_vector ? plain_text(value, " ") : csv_cell(plain_text(value, " ")));
    }
    text += joined(cells, ",") + '\n';
  }
  return text;
}

}  // namespace headlight
