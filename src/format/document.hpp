// A scene file: a scene, and the keys that only a file has.
#pragma once

#include "format/json.hpp"
#include "scene/fields.hpp"

namespace headlight {

constexpr int scene_format_version = 1;

/// Where a value came from, for messages and for its relative paths.
struct Origin {
  std::string name;    // a file, or an option such as "-D"
  std::string folder;  // empty for the working directory
  bool command_line = false;
};

/// A relative template as seen from outside `folder`.
PathTemplate in_folder(const PathTemplate& path, const std::string& folder);

struct SweepRange {
  std::optional<double> from;
  std::optional<double> to;
  std::optional<int> count;
  bool log = false;
};

/// KEY and VALUE pairs, in the order typed.
struct Settings {
  std::vector<std::pair<std::string, RawValue>> pairs;
  Origin origin = {};
};

struct SweepCase {
  std::string label;
  Settings set;
};

/// One axis as it is typed; sweep.hpp expands it.
struct Sweep {
  std::string name;
  std::optional<OneOrMany<std::string>> key;
  std::optional<std::vector<RawValue>> values;
  std::optional<SweepRange> range;
  std::optional<std::vector<SweepCase>> cases;
  Origin origin;
};

/// Each is the file of its name in configs/.
enum class BuiltInScene { preview, showcase, drawing, dataset };
using SceneSource = std::variant<BuiltInScene, FilePath>;

struct Document : Scene {
  std::string schema;
  int format = scene_format_version;
  std::optional<SceneSource> extends;
  std::optional<Settings> under_pbr;
  std::vector<Sweep> sweep;
  std::vector<std::string> sources;       // the scene files that were read
  std::optional<Camera> built_in_camera;  // as the built-in scene that this one extends left it
};

// clang-format off
template <> inline constexpr std::array words<BuiltInScene>{"preview", "showcase", "drawing", "dataset"};

template <> struct Table<SweepRange> {
  static constexpr std::string_view name = "range";
  static constexpr std::tuple rows{
    field("from", &SweepRange::from, "The first value."),
    field("to", &SweepRange::to, "The last value."),
    field("count", &SweepRange::count, "How many values, each rounded to six significant digits.", {1, limits::frames_per_input}),
    field("log", &SweepRange::log, "Space them by equal factors instead of equal steps.")};
};

template <> struct Table<SweepCase> {
  static constexpr std::string_view name = "case";
  static constexpr std::tuple rows{
    field("label", &SweepCase::label, "Its name on a sheet and in file names; its number by default."),
    field("set", &SweepCase::set, "Keys and their values, as for -D.")};
};

template <> struct Table<Sweep> {
  static constexpr std::string_view name = "axis";
  static constexpr std::tuple rows{
    field("name", &Sweep::name, "Its name on a sheet and in templates; the key's last word by default."),
    field("key", &Sweep::key, "The key to vary, or several that are set together."),
    field("values", &Sweep::values, "The values that key takes."),
    field("range", &Sweep::range, "Evenly spaced numbers, instead of values."),
    field("cases", &Sweep::cases, "Labelled sets of changes, instead of key.")};
};

template <> struct Table<Document> {
  static constexpr std::string_view name = "scene";
  static constexpr auto rows = std::tuple_cat(
    std::tuple{
      field("$schema", &Document::schema, "For editors; headlight does not read it."),
      field("format", &Document::format, "The version of the scene format.", {1, scene_format_version}),
      field("extends", &Document::extends, "A built-in scene or a file, which this one patches (RFC 7396): objects merge, lists are replaced, null restores the default.")},
    Table<Scene>::rows,
    std::tuple{
      field("under_pbr", &Document::under_pbr, "Keys and values, as for -D, that are set if the lighting model is physically based and is not swept. One is dropped when an extending scene, -D or a sweep sets its top-level key."),
      field("sweep", &Document::sweep, "Axes of values. They multiply, the last varying fastest.")});
};
// clang-format on

}  // namespace headlight
