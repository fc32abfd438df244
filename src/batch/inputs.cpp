#include "batch/inputs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "batch/shared_cache.hpp"
#include "batch/unread_axes.hpp"
#include "format/read.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"
#include "scene/validate.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

constexpr glm::ivec2 default_cell(256, 256);

/// Holds the place of a mesh input in the scene that all of them share.
const FilePath stand_in{"<input>"};

Scene with_steps(Scene scene, const Study& study, std::size_t frame) {
  const std::vector<std::size_t> steps = study.steps_of(frame);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) apply_step(scene, study.axes[axis], steps[axis]);
  return scene;
}

void put_mesh(Scene& scene, const std::optional<MeshSource>& mesh) {
  if (mesh && !scene.objects.empty() && scene.objects[0].mesh == MeshSource(stand_in))
    scene.objects[0].mesh = mesh;
}

void validate_frame(const Scene& scene, const std::string& name) {
  try {
    validate(scene);
    GeometryCount shapes;  // mesh files are counted as they are read
    for_each_object(scene.objects, [&](const Object& object) {
      if (const Shape* shape = object.mesh ? std::get_if<Shape>(&*object.mesh) : nullptr)
        shapes.add(count_shape(*shape, object.segments));
    });
    require_within_limits(shapes, "objects");
  } catch (const Error& error) {
    throw bad_input("{}{}", name.empty() ? "" : name + ": ", error.what());
  }
}

/// Builds every frame once, so that a bad swept value is found before anything is drawn.
void survey(Study& study) {
  std::set<std::string> files;
  std::vector<LightingModel> models;
  Hash hash;
  for (std::size_t frame = 0; frame < study.frames; ++frame) {
    const Scene scene = with_steps(study.document, study, frame);
    validate_frame(scene, study.document.sources.empty() ? "" : study.document.sources[0]);
    for (std::string& file : files_named_in(scene)) files.insert(std::move(file));
    if (std::find(models.begin(), models.end(), scene.lighting_model) == models.end())
      models.push_back(scene.lighting_model);
    study.one_size = study.one_size && (frame == 0 || frame_size(scene) == study.largest);
    study.largest = glm::max(study.largest, frame_size(scene));
    study.transparent = study.transparent || has_backdrop(scene, Backdrop::transparent);
    study.layered = study.layered || !scene.output.layers.empty();
    add_to_hash(hash, scene);
  }
  for (const Axis& axis : study.axes) {
    for (const Step& step : axis.steps) hash.add(step.label);
  }
  files.erase(stand_in.path);
  study.files.assign(files.begin(), files.end());
  study.hash = hash.value();
  refuse_unread_axes(study.axes, models);
}

std::vector<std::string> idle_options(const Study& study, const Request& request) {
  std::vector<std::string> warnings;
  for (const Sweep& sweep : study.document.sweep) {
    for (const Setting& setting : request.settings) {
      if (sweep.key && std::count(sweep.key->items.begin(), sweep.key->items.end(), setting.key) > 0) {
        warnings.push_back(fmt::format(
            "{} {} does nothing, because {} sweeps that key; use --sweep to choose the axes and their values",
            setting.origin.name, setting.key, sweep.origin.name));
      }
    }
  }
  return warnings;
}

std::shared_ptr<const Study> make_study(Document document, const Request& request) {
  if (request.grid && !document.output.size) document.output.size.set({default_cell});
  for (const Setting& setting : request.settings) {
    if (setting.key == "sweep") {
      patch_document(document, fmt::format(R"({{"sweep": {}}})", json_text(*setting.value)), {"-D", ""});
    } else {
      set_by_key(document, setting.key, *setting.value, setting.origin);
    }
  }
  for (const Sweep& sweep : request.sweeps) add_sweep(document.sweep, sweep);
  if (request.grid && document.sweep.empty() && request.inputs.size() == 1) {
    for (const char* axis : uses_pbr(document) ? std::array{"metallic=0:1:5", "roughness=0.1:1:7"}
                                               : std::array{"ks=0.1:0.8:8", "shininess=1:128:8:log"}) {
      document.sweep.push_back(parse_sweep(axis));
      document.sweep.back().origin.name = "the default grid";
    }
  }
  auto study = std::make_shared<Study>();
  study->axes = expand(document.sweep);
  for (const Axis& axis : study->axes) study->frames *= axis.steps.size();
  study->pattern =
      request.output.empty() && document.output.path ? document.output.path->text : request.output;
  study->document = std::move(document);
  survey(*study);
  study->warnings = idle_options(*study, request);
  return study;
}

/// A contact sheet shows its inputs as thumbnails would; a sweep gets lights that leave room for highlights.
Document preview_document(const std::string& extension, const Request& request) {
  const bool grid = request.grid && (request.inputs.size() == 1 || !request.sweeps.empty());
  Document document;
  patch_document(document, embedded_file("configs/preview.json"), {"the preview scene", ""});
  if (grid) patch_document(document, embedded_file("configs/preview-grid.json"), {"the preview scene", ""});
  document.extends.reset();
  // The three-quarter view would orbit an eye that the user has placed.
  const auto places_eye = [](const std::string& key) {
    return key == "camera.position" || key == "camera.pose";
  };
  if (std::any_of(request.settings.begin(), request.settings.end(),
                  [&](const Setting& each) { return places_eye(each.key); }) ||
      std::any_of(request.sweeps.begin(), request.sweeps.end(),
                  [&](const Sweep& each) { return places_eye(each.key->items[0]); })) {
    document.camera = {};
  }
  if (extension == ".stl" || extension == ".3mf") document.camera.up = {0, 0, 1};
  if (!grid && (extension == ".gltf" || extension == ".glb")) document.lighting_model = BuiltInModel::pbr;
  return document;
}

class InputResolver {
 public:
  explicit InputResolver(const Request& request) : request_(request) {}

  Input resolve(const std::string& argument) {
    const std::string name = argument == "-" ? "stdin" : fs::path(argument).stem().string();
    Input input{argument, name, nullptr, {}, {}};
    try {
      input.mesh = mesh_named(argument);
      if (!input.mesh && !request_.scene.empty()) {
        throw bad_input("{}: --scene is for mesh inputs, and this is a scene; use \"extends\" in it",
                        argument);
      }
      const auto study = input.mesh ? study_for_meshes(extension_of(argument))
                                    : make_study(read_document(argument), request_);
      if (const Shape* shape = input.mesh ? std::get_if<Shape>(&*input.mesh) : nullptr) {
        count_shape(*shape, study->document.objects[0].segments);
      }
      input.study = study;
      input.frames = study->frames;
    } catch (const Error& error) {
      input.error = error;
    }
    return input;
  }

 private:
  /// Empty for a scene.
  static std::optional<MeshSource> mesh_named(const std::string& argument) {
    const std::vector<std::string> shapes = word_list<Shape>();
    if (const auto shape = std::find(shapes.begin(), shapes.end(), argument); shape != shapes.end()) {
      return static_cast<Shape>(shape - shapes.begin());
    }
    if (is_mesh_path(argument)) return FilePath{argument};
    if (argument == "-" || extension_of(argument) == ".json" || argument.starts_with("/dev/") ||
        argument.starts_with("/proc/"))
      return std::nullopt;
    std::error_code ignored;
    if (fs::is_directory(argument, ignored)) {
      throw bad_input(
          "{}: this is a folder; give its files, as in: find FOLDER -name '*.stl' | headlight render --from "
          "-",
          argument);
    }
    if (argument.find_first_of("./") == std::string::npos && !identify_file(argument)) {
      throw bad_input("{} is neither a file nor a built-in shape; {}", excerpt(argument),
                      suggestion(argument, shapes));
    }
    require_mesh_file(argument);
    return FilePath{argument};
  }

  std::shared_ptr<const Study> study_for_meshes(const std::string& extension) {
    const auto make = [this, extension] {
      Document document =
          request_.scene.empty() ? preview_document(extension, request_) : read_document(request_.scene);
      if (document.objects.empty()) document.objects.emplace_back();
      document.objects[0].mesh = stand_in;
      return make_study(std::move(document), request_);
    };
    return studies_.try_emplace(request_.scene.empty() ? extension : "", make).first->second.get();
  }

  const Request& request_;
  std::map<std::string, Lazy<std::shared_ptr<const Study>>> studies_;  // by extension
};

}  // namespace

std::vector<std::size_t> Study::steps_of(std::size_t frame) const {
  std::vector<std::size_t> steps(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; frame /= axes[axis].steps.size())
    steps[axis] = frame % axes[axis].steps.size();
  return steps;
}

Document Input::document() const {
  Document document = study->document;
  put_mesh(document, mesh);
  return document;
}

Scene Input::scene(std::size_t frame) const {
  Scene scene = with_steps(study->document, *study, frame);
  put_mesh(scene, mesh);
  return scene;
}

std::vector<Input> resolve_inputs(const Request& request) {
  InputResolver resolver(request);
  std::vector<Input> inputs;
  inputs.reserve(request.inputs.size());
  for (const std::string& argument : request.inputs) inputs.push_back(resolver.resolve(argument));
  const auto fails_alike = [&](const Input& input) {
    return input.error && std::string_view(input.error->what()) == inputs[0].error->what();
  };
  if (inputs[0].error && std::all_of(inputs.begin(), inputs.end(), fails_alike))
    throw Error(*inputs[0].error);
  return inputs;
}

std::vector<std::string> read_input_list(const std::string& path) {
  const std::string bytes = read_file(path);
  const std::string_view text = utf8_text(bytes, path);
  if (text.find('\0') != std::string_view::npos)
    throw bad_input("--from {}: give one input a line; with find, use -print, not -print0", path);
  std::vector<std::string> inputs;
  for (const std::string_view line : split(text, text.find('\n') != std::string_view::npos ? '\n' : '\r')) {
    std::string_view name = trimmed(line);
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    // A file may really have such a name.
    if (name != line && identify_file(std::string(line))) name = line;
    if (!name.empty() && (name[0] != '#' || identify_file(std::string(name)))) inputs.emplace_back(name);
  }
  return inputs;
}

}  // namespace headlight
