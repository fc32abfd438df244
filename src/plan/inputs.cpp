#include "plan/inputs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <utility>
#include "base/input_file.hpp"
#include "base/shared_cache.hpp"
#include "base/text.hpp"
#include "format/read.hpp"
#include "format/transforms.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"
#include "plan/clip_axis.hpp"
#include "plan/preview.hpp"
#include "plan/unread_axes.hpp"
#include "scene/validate.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

/// Mesh inputs of one format share a scene. Its mesh's path is this placeholder, followed by their extension.
constexpr std::string_view stand_in = "<input>";

std::string first_mesh_path(const Scene& scene) {
  const FilePath* file = !scene.objects.empty() && scene.objects[0].mesh
                             ? std::get_if<FilePath>(&*scene.objects[0].mesh)
                             : nullptr;
  return file != nullptr ? file->path : "";
}

void put_mesh(Scene& scene, const std::optional<MeshSource>& mesh) {
  if (mesh && first_mesh_path(scene).starts_with(stand_in)) scene.objects[0].mesh = mesh;
}

template <class AnyScene>
AnyScene with_auto_settled(AnyScene scene) {
  const FormatConventions format = conventions_of(first_mesh_path(scene));
  if (std::holds_alternative<Automatic>(scene.camera.up))
    scene.camera.up = format.z_up ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
  if (scene.lighting_model == LightingModel(BuiltInModel::automatic))
    scene.lighting_model = format.pbr ? BuiltInModel::pbr : BuiltInModel::blinn_phong;
  return scene;
}

Scene scene_of_frame(const SweptScene& swept, std::size_t frame) {
  Scene scene = swept.document;
  const std::vector<std::size_t> steps = swept.steps_of(frame);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) apply_step(scene, swept.axes[axis], steps[axis]);
  return with_auto_settled(std::move(scene));
}

/// A model whose file is bad declares nothing. Loading it for a frame will fail that frame with the reason.
ModelSource declarations_of(const LightingModel& model) {
  try {
    return *load_lighting_model(model);
  } catch (const Error&) {
    return {};
  }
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
void survey(SweptScene& swept) {
  std::set<std::string> files;
  if (swept.document.grid.font) files.insert(swept.document.grid.font->path);
  std::set<std::string> parameters;
  std::vector<LightingModel> models;
  std::vector<ModelSource> sources;
  const FormatConventions format = conventions_of(first_mesh_path(swept.document));
  Hash hash;
  for (std::size_t frame = 0; frame < swept.frames; ++frame) {
    const Scene scene = scene_of_frame(swept, frame);
    validate_frame(scene, swept.document.sources.empty() ? "" : swept.document.sources[0]);
    for (std::string& file : files_named_in(scene)) files.insert(std::move(file));
    const std::size_t model = std::find(models.begin(), models.end(), scene.lighting_model) - models.begin();
    if (model == models.size()) {
      models.push_back(scene.lighting_model);
      swept.model_inputs |= sources.emplace_back(declarations_of(scene.lighting_model)).inputs();
    }
    bind_parameters(scene.parameters, sources[model].uniforms);
    for (const auto& parameter : scene.parameters) parameters.insert(parameter.first);
    swept.one_format = swept.one_format && conventions_of(first_mesh_path(scene)) == format;
    swept.one_size = swept.one_size && (frame == 0 || frame_size(scene) == swept.largest);
    swept.largest = glm::max(swept.largest, frame_size(scene));
    swept.orthographic = swept.orthographic || scene.camera.projection == Projection::orthographic;
    swept.transparent = swept.transparent || has_backdrop(scene, Backdrop::transparent);
    swept.layered = swept.layered || !scene.output.layers.empty();
    add_to_hash(hash, scene);
  }
  for (const Axis& axis : swept.axes) {
    for (const Step& step : axis.steps) hash.add(step.label);
  }
  std::erase_if(files, [](const std::string& path) { return path.starts_with(stand_in); });
  swept.files.assign(files.begin(), files.end());
  swept.hash = hash.value();
  refuse_undeclared_parameters(parameters, sources);
  refuse_unread_axes(swept.axes, sources);
}

std::vector<std::string> idle_options(const SweptScene& swept, const Request& request) {
  std::vector<std::string> warnings;
  for (const Sweep& sweep : swept.document.sweep) {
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

/// Settles the choices that go by what is swept. A sweep of lighting models is a comparison, so all its
/// frames keep the same lights. A sweep of views keeps one scale.
void suit_axes(Document& document, const std::vector<Axis>& axes) {
  bool one_model = true;
  bool one_view = true;
  for (const Axis& axis : axes) {
    for (const Step& step : axis.steps) {
      for (const auto& [key, value] : step.settings.pairs) {
        make_way_for(document, key, *value);
        const std::vector<std::string_view> words = split(key, '.');
        one_model = one_model && key != "lighting_model";
        one_view = one_view && (words[0] != "camera" || key == "camera.margin") &&
                   std::ranges::count(words, "rotate") == 0;
      }
    }
  }
  if (document.camera.fit == Fit::automatic) document.camera.fit = one_view ? Fit::outline : Fit::sphere;
  const std::optional<Settings> settings = std::exchange(document.under_pbr, std::nullopt);
  if (!settings || !one_model ||
      !declarations_of(with_auto_settled<Scene>(document).lighting_model).physically_based)
    return;
  for (const auto& [key, value] : settings->pairs) set_by_key(document, key, *value, settings->origin);
}

/// `mesh` is the path that the placeholder stands for, where the scene is for one input alone.
std::shared_ptr<const SweptScene> make_swept_scene(Document document, const Request& request,
                                                   const std::string& mesh = "") {
  if (request.grid && !document.output.size) document.output.size.set({request.cell_size});
  for (const Setting& setting : request.settings) {
    if (setting.key == "sweep" || setting.key == "under_pbr") {
      patch_document(document, fmt::format(R"({{"{}": {}}})", setting.key, json_text(*setting.value)),
                     {"-D", ""});
    } else {
      make_way_for(document, setting.key, *setting.value);
      set_by_key(document, setting.key, *setting.value, setting.origin);
    }
  }
  for (const Sweep& sweep : request.sweeps) add_sweep(document.sweep, sweep);
  auto swept = std::make_shared<SweptScene>();
  if (!request.cameras.empty()) {
    const bool has_size = request.grid || std::ranges::any_of(request.settings, [](const Setting& setting) {
                            return setting.key.starts_with("output.size");
                          });
    // It goes first, so that another axis may still change a part of each camera.
    document.sweep.insert(document.sweep.begin(),
                          cameras_sweep(request.cameras, document, has_size, swept->warnings));
    document.sources.push_back(request.cameras);
  }
  if (request.animate) add_clip_axis(document, mesh.empty() ? first_mesh_path(document) : mesh, request);
  if (request.grid && document.sweep.empty() && request.inputs.size() == 1) {
    const bool pbr = declarations_of(with_auto_settled<Scene>(document).lighting_model).physically_based;
    for (const char* axis : pbr ? std::array{"metallic=0:1:5", "roughness=0.1:1:7"}
                                : std::array{"ks=0.1:0.8:8", "shininess=1:128:8:log"}) {
      document.sweep.push_back(parse_sweep(axis));
      document.sweep.back().origin.name = "the default grid";
    }
  }
  swept->axes = expand(document.sweep);
  suit_axes(document, swept->axes);
  for (const Axis& axis : swept->axes) swept->frames *= axis.steps.size();
  swept->pattern =
      request.output.empty() && document.output.path ? document.output.path->text : request.output;
  swept->document = std::move(document);
  survey(*swept);
  for (std::string& warning : idle_options(*swept, request)) swept->warnings.push_back(std::move(warning));
  return swept;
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
      const auto swept = input.mesh ? scene_for_mesh(argument, *input.mesh)
                                    : make_swept_scene(read_document(FilePath{argument}), request_);
      if (const Shape* shape = input.mesh ? std::get_if<Shape>(&*input.mesh) : nullptr) {
        count_shape(*shape, swept->document.objects[0].segments);
      }
      input.swept = swept;
      input.frames = swept->frames;
    } catch (const Error& error) {
      input.error = error;
    }
    return input;
  }

 private:
  /// Empty for a scene.
  static std::optional<MeshSource> mesh_named(const std::string& argument) {
    if (const std::optional<Shape> shape = shape_named(argument)) return *shape;
    if (is_mesh_path(argument)) return FilePath{argument};
    if (argument == "-" || extension_of(argument) == ".json" || argument.starts_with("/dev/") ||
        argument.starts_with("/proc/"))
      return std::nullopt;
    if (argument.find_first_of("./") == std::string::npos && !identify_file(argument)) {
      throw bad_input("{} is neither a file nor a built-in shape; {}", excerpt(argument),
                      suggestion(argument, word_list<Shape>()));
    }
    require_mesh_file(argument);
    return FilePath{argument};
  }

  std::shared_ptr<const SweptScene> scene_for_mesh(const std::string& argument, const MeshSource& mesh) {
    const std::string extension = extension_of(argument);
    const auto make = [this, extension](const std::string& path = "") {
      Document document = mesh_scene_.get();
      if (document.objects.empty()) document.objects.emplace_back();
      document.objects[0].mesh = FilePath{std::string(stand_in) + extension};
      return make_swept_scene(std::move(document), request_, path);
    };
    if (request_.animate && std::holds_alternative<Shape>(mesh))
      throw bad_input("--animate: {} is a shape, and has no clips", argument);
    if (request_.animate) return make(argument);  // each file's clip has a length of its own
    return scenes_.try_emplace(extension, make).first->second.get();
  }

  const Request& request_;
  Lazy<Document> mesh_scene_{[this] { return scene_for_meshes(request_); }};
  std::map<std::string, Lazy<std::shared_ptr<const SweptScene>>> scenes_;  // by extension
};

}  // namespace

std::vector<std::size_t> SweptScene::steps_of(std::size_t frame) const {
  std::vector<std::size_t> steps(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; frame /= axes[axis].steps.size())
    steps[axis] = frame % axes[axis].steps.size();
  return steps;
}

Document Input::document() const {
  Document document = swept->one_format ? with_auto_settled(swept->document) : swept->document;
  put_mesh(document, mesh);
  return document;
}

Scene Input::scene(std::size_t frame) const {
  Scene scene = scene_of_frame(*swept, frame);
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

std::vector<std::string> with_folders_opened(const std::vector<std::string>& inputs) {
  std::vector<std::string> opened;
  for (const std::string& input : inputs) {
    if (std::error_code ignored; shape_named(input) || !fs::is_directory(input, ignored)) {
      opened.push_back(input);
      continue;
    }
    const std::size_t before = opened.size();
    for (const std::string& name : files_below(input)) {
      if (is_mesh_path(name) && ("/" + name).find("/.") == std::string::npos)
        opened.push_back(fs::path(input) / name);
    }
    if (opened.size() == before)
      throw bad_input("{}: there is no mesh file in this folder or below it", input);
  }
  return opened;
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
