#include "cli/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "base/cpus.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "format/write.hpp"
#include "plan/input_list.hpp"
#include "plan/inputs.hpp"

namespace headlight {
namespace {

/// What an option sets. The value is JSON, or else a string.
Setting setting_from(const std::string& option, std::string_view key, std::string_view value) {
  return {std::string(key), parse_argument(value), {.name = option, .folder = "", .command_line = true}};
}

Setting size_setting(const std::string& text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  if (sides.size() > 2 || !parse_number(sides.front()) || !parse_number(sides.back())) {
    throw bad_input("--size {}: expected WxH or N, such as 800x600", text);
  }
  return setting_from("--size", "output.size",
                      fmt::format("[{},{}]", *parse_number(sides.front()), *parse_number(sides.back())));
}

Setting up_setting(const std::string& text) {
  const std::size_t axis = std::string_view("xXyYzZ").find(text.back());
  if (axis == std::string_view::npos || text.size() > 2 ||
      (text.size() == 2 && text[0] != '+' && text[0] != '-'))
    throw bad_input("--up {}: expected x, y or z, with or without a sign", text);
  glm::ivec3 up(0);
  up[static_cast<int>(axis / 2)] = text[0] == '-' ? -1 : 1;
  return setting_from("--up", "camera.up", fmt::format("[{},{},{}]", up.x, up.y, up.z));
}

std::vector<Setting> settings_of(const Arguments& arguments) {
  std::vector<Setting> settings;
  if (!arguments.size.empty()) settings.push_back(size_setting(arguments.size));
  if (!arguments.up.empty()) settings.push_back(up_setting(arguments.up));
  if (!arguments.background.empty())
    settings.push_back(setting_from("--background", "output.background", arguments.background));
  if (!arguments.layers.empty()) {
    std::vector<std::string> names;
    const std::string all = joined(arguments.layers, ",");
    for (const std::string_view name : split(all, ',')) names.emplace_back(trimmed(name));
    settings.push_back(setting_from("--layers", "output.layers", names_text(names)));
  }
  for (const std::string& text : arguments.settings) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw bad_input("-D {}: expected KEY=VALUE, such as ks=0.5", text);
    settings.push_back(setting_from("-D", trimmed(text.substr(0, equals)), text.substr(equals + 1)));
  }
  return settings;
}

void read_shard(const std::string& text, Request& request) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
    throw bad_input("--shard {}: expected I/N, such as 2/8", text);
  request.shards = whole_option("--shard's N", std::string(parts[1]), 1, 1, 1'000'000'000);
  request.shard = whole_option("--shard's I", std::string(parts[0]), 1, 1, request.shards);
}

/// The parser gives the next word to --animate. If there is no other input, as in "--animate fox.glb", that
/// word is the input and not a clip.
void read_clip(const std::string& value, Request& request) {
  request.animate = true;
  if (request.inputs.empty() && request.input_list.empty() && !value.empty()) {
    request.inputs.push_back(value);
  } else if (!value.empty()) {
    request.settings.push_back(setting_from("--animate", "objects.0.animation", value));
  }
}

void read_views(const Arguments& arguments, Request& request) {
  if (std::ranges::count(std::array{arguments.views, arguments.turntable, request.cameras}, "") < 2)
    throw bad_input("give only one of --views, --turntable and --cameras");
  if (!arguments.views.empty() && std::isalpha(static_cast<unsigned char>(arguments.views[0])) != 0)
    throw bad_input("--views takes a count; for named views, give --sweep camera.view={}", arguments.views);
  const int count = whole_option("--views", arguments.views, 0, 1, limits::frames_per_input);
  if (count == 0 && !(arguments.elevations + arguments.seed).empty())
    throw bad_input("--elevations and --seed need --views N");
  if (count == 0) return;
  const std::string band = arguments.elevations.empty() ? "-90:90" : arguments.elevations;
  const std::vector<std::string_view> ends = split(band, ':');
  if (ends.size() != 2 || ends[0].empty() || ends[1].empty())
    throw bad_input("--elevations {}: expected LOW:HIGH, such as -10:60", band);
  const double low = number_option("--elevations' LOW", std::string(ends[0]), 0, -90, 90);
  const double high = number_option("--elevations' HIGH", std::string(ends[1]), 0, low, 90);
  const int seed = whole_option("--seed", arguments.seed, -1, 0, std::numeric_limits<int>::max());
  request.sweeps.push_back(
      views_sweep(count, {low, high}, seed >= 0 ? std::optional<std::uint64_t>(seed) : std::nullopt));
}

void refuse_contradictions(const Request& request) {
  const ReferenceOptions& reference = request.reference;
  if (request.no_timings && !request.timings.empty())
    throw bad_input("give either --timings or --no-timings, not both");
  if (request.grid && !request.transforms.empty())
    throw bad_input("--transforms is for render, not for a grid");
  if (std::error_code ignored; fs::is_regular_file(reference.folder, ignored))
    throw bad_input("--reference {}: give the folder that holds the references, or use \"headlight compare\"",
                    reference.folder);
  if (reference.update && reference.folder.empty())
    throw bad_input("--update-reference needs --reference DIR");
  if (request.output == "-" && (!reference.folder.empty() || request.resume))
    throw bad_input("--reference and --resume need a file from -o, not standard output");
  const auto piped = std::ranges::count(request.inputs, "-") +
                     std::ranges::count(std::array{request.input_list, request.scene}, "-");
  if (piped > 1) throw bad_input("standard input can be read only once");
  if (std::ranges::count(request.reports, "") > 0) throw bad_input("--report: its value is empty");
  const std::string& device = request.device;
  if (device != "auto" && device != "gpu" && device != "software" &&
      device.find_first_not_of("0123456789") != std::string::npos) {
    throw bad_input("--device {}: expected auto, gpu, software, or a number from \"headlight devices\"",
                    device);
  }
}

}  // namespace

void add_file_options(Command& command, Arguments& arguments) {
  command.option("--from", "FILE", arguments.request.input_list,
                 "Read inputs from FILE, one a line; - is standard input");
  command.repeatable("--allow", "DIR", arguments.allowed,
                     "Let mesh files draw on the files below DIR, besides those of their own folder");
}

void add_jobs_option(Command& command, Arguments& arguments) {
  command.option("-j,--jobs", "N", arguments.jobs,
                 "How many CPUs to use; by default all that affinity and the cgroup quota allow");
}

void add_scene_options(Command& command, Arguments& arguments) {
  Request& request = arguments.request;
  command.positionals(
      "INPUT", request.inputs,
      "A scene (.json, or - for standard input), a mesh (.obj .off .ply .stl .xyz .gltf .glb .fbx .dae .3mf "
      ".3ds), a folder of meshes, or a shape (sphere, cube, plane, cylinder, torus, knot)");
  command.group("Common");
  command.option("--size", "WxH", arguments.size, "The size of a frame in pixels; one number gives a square");
  command.option(
      "--scene", "SCENE", request.scene,
      "Show meshes and shapes as the first object of this scene: a file, or the built-in preview (default), "
      "showcase, drawing or dataset");
  command.option("--background", "COLOUR", arguments.background,
                 "white, black, #rrggbb, transparent or environment");
  command.repeatable("-D,--set", "KEY=VALUE", arguments.settings,
                     "Set a key of the scene, such as camera.fov=30 or ks=0.5. VALUE is JSON, or else a "
                     "string. \"headlight schema\" lists the keys");
  command.repeatable("--sweep", "KEY=VALUES", arguments.sweeps,
                     "Add an axis of frames: a,b,c or FROM:TO:COUNT or FROM:TO:COUNT:log");
  command.group("Views");
  command.option("--up", "AXIS", arguments.up, "Which axis is up: x, y or z, or -x and so on");
  command.option("--turntable", "N", arguments.turntable, "Add an axis of N azimuths round the full circle");
  command.optional_value("--animate", "CLIP", arguments.animate,
                         "Add an axis of time over a whole clip, at output.fps; by default the file's first");
  command.flag("--same-camera", request.same_camera,
               "Fit the camera to all inputs together, so that they share a scale and a place");
  command.option("--views", "N", arguments.views, "Add an axis of N views, spread evenly over the sphere");
  command.option("--elevations", "LOW:HIGH", arguments.elevations, "Keep those views between these degrees");
  command.option("--seed", "S", arguments.seed, "Make those views random, and the same on every machine");
  command.option("--cameras", "FILE", request.cameras, "Add an axis of the cameras in a transforms.json");
  command.group("Inputs");
  add_file_options(command, arguments);
}

void add_transforms_option(Command& command, Arguments& arguments) {
  command.group("Output");
  command.option("--transforms", "TEMPLATE", arguments.request.transforms,
                 "Write each input's cameras as a transforms.json, for NeRF and nerfstudio. It may hold "
                 "{name}, {path} and {ext}");
}

void add_output_options(Command& command, Arguments& arguments, bool with_cells) {
  Request& request = arguments.request;
  command.group("Common");
  command.option("-o,--output", "TEMPLATE", request.output,
                 "A .png, .jpg, .webp, .gif or .npy, or - for a PNG on standard output. It may hold {name}, "
                 "{path}, {ext}, "
                 "{index} (counted within each input) and an axis's name, such as {ks}");
  command.group("Output");
  command.repeatable("--layers", "A,B", arguments.layers,
                     "Write data beside each image: depth, id, part, normal, mask, camera");
  if (with_cells) {
    command.option("--cells", "TEMPLATE", request.cells, "Also write each cell as an image of its own");
    command.option("--against", "IMAGE", request.against,
                   "Show each cell's difference from IMAGE, and name the closest");
  }
  command.option("--root", "DIR", request.root,
                 "The folder that {path} starts from; by default the working directory");
  add_timings_options(command, arguments);
}

void add_timings_options(Command& command, Arguments& arguments) {
  command.group("Output");
  command.option("--timings", "FILE", arguments.request.timings,
                 "Where the timings go; - is standard output. By default a.png gives a.timings.json");
  command.flag("--no-timings", arguments.request.no_timings, "Write no timings");
}

void add_run_options(Command& command, Arguments& arguments) {
  command.group("Running");
  add_jobs_option(command, arguments);
  command.option("--device", "auto|gpu|software|N", arguments.request.device,
                 "What to draw on; gpu fails rather than fall back");
  command.option("--shard", "I/N", arguments.shard, "Do only the Ith, from 1, of N contiguous parts");
  command.flag("--strict", arguments.request.strict,
               "Fail the frames of an input that gives a warning, such as a lost texture");
  add_quiet_option(command, arguments);
}

void add_quiet_option(Command& command, Arguments& arguments) {
  command.flag("-q,--quiet", arguments.quiet, "Print only errors and warnings");
}

void add_rerun_options(Command& command, Arguments& arguments) {
  command.group("Running");
  command.flag("--resume", arguments.request.resume, "Skip the frames whose files are there and up to date");
  command.group("Comparing");
  command.option("--reference", "DIR", arguments.request.reference.folder,
                 "Compare each image with the one of its name in DIR; a missing one fails");
  command.flag("--update-reference", arguments.request.reference.update,
               "Replace the references that are missing or fail");
  add_tolerance_options(command, arguments);
}

void add_tolerance_options(Command& command, Arguments& arguments) {
  const Tolerance defaults;
  command.group("Comparing");
  command.option("--tolerance", "L", arguments.tolerance,
                 fmt::format("A pixel differs when a channel is off by more than L of 255 (default {})",
                             defaults.level));
  command.option(
      "--max-percent", "P", arguments.max_percent,
      fmt::format("An image fails when over P% of its pixels differ (default {})", defaults.max_percent));
  command.option(
      "--diff", "DIR", arguments.request.reference.diff_folder,
      "Write a heat map of each failure into DIR. For compare of two images it may be an image's name");
}

void add_report_option(Command& command, Arguments& arguments) {
  command.group("Output");
  command.repeatable("--report", "FILE", arguments.request.reports,
                     "Write a report: .html, .csv, .xml (JUnit), or else Markdown");
}

double number_option(const std::string& name, const std::string& text, double fallback, double min,
                     double max) {
  if (text.empty()) return fallback;
  const std::optional<double> value = parse_number(text);
  if (!value || *value < min || *value > max)
    throw bad_input("{}: expected a number from {} to the limit of {}, found {}", name, min, max,
                    excerpt(text));
  return *value;
}

int whole_option(const std::string& name, const std::string& text, int fallback, int min, int max) {
  const double value = number_option(name, text, fallback, min, max);
  if (value != std::floor(value))
    throw bad_input("{}: expected a whole number, found {}", name, excerpt(text));
  return static_cast<int>(value);
}

Request make_request(const Arguments& arguments) {
  Request request = arguments.request;
  refuse_contradictions(request);
  request.settings = settings_of(arguments);
  for (const std::string& text : arguments.sweeps) request.sweeps.push_back(parse_sweep(text));
  if (const int views = whole_option("--turntable", arguments.turntable, 0, 1, limits::frames_per_input))
    request.sweeps.push_back(turntable_sweep(views));
  read_views(arguments, request);
  if (arguments.animate) read_clip(*arguments.animate, request);
  for (const std::string& folder : arguments.allowed) {
    std::error_code error;
    if (!fs::is_directory(folder, error)) throw bad_input("--allow {}: there is no such folder", folder);
    request.allowed_folders.push_back(fs::canonical(folder));
  }
  if (!arguments.shard.empty()) read_shard(arguments.shard, request);
  Tolerance& tolerance = request.reference.tolerance;
  tolerance.level = whole_option("--tolerance", arguments.tolerance, tolerance.level, 0, 255);
  tolerance.max_percent =
      number_option("--max-percent", arguments.max_percent, tolerance.max_percent, 0, 100);
  request.jobs = whole_option("--jobs", arguments.jobs, available_cpus(), 1, 1024);

  if (!request.input_list.empty()) {
    for (std::string& input : read_input_list(request.input_list)) request.inputs.push_back(std::move(input));
    if (request.inputs.empty()) throw bad_input("--from {}: the list has no inputs", request.input_list);
  }
  if (request.inputs.empty() && request.grid) request.inputs = {"sphere"};
  if (request.inputs.empty())
    throw bad_input("give an INPUT: a scene, a mesh file or a shape, as in \"headlight render sphere\"");
  start_thread_pool(request.jobs);
  return request;
}

}  // namespace headlight
