#include "plan/swept_scene.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "format/read.hpp"
#include "format/transforms.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"
#include "plan/clip_axis.hpp"
#include "plan/unread_axes.hpp"
#include "scene/validate.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

template <class AnyScene>
AnyScene with_auto_settled(AnyScene scene) {
  const FormatConventions format = conventions_of(first_mesh_path(scene));
  if (std::holds_alternative<Automatic>(scene.camera.up))
    scene.camera.up = format.z_up ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
  if (scene.lighting_model == LightingModel(BuiltInModel::automatic))
    scene.lighting_model = format.pbr ? BuiltInModel::pbr : BuiltInModel::blinn_phong;
  return scene;
}

/// A model whose file is bad declares nothing. Loading it for a frame will fail that frame with the reason.
ModelSource declarations_of(const LightingModel& model) {
  try {
    return *load_lighting_model(model);
  } catch (const Error&) {
    return {};
  }
}

bool is_physically_based(const Scene& scene) {
  return declarations_of(with_auto_settled(scene).lighting_model).physically_based;
}

void apply_settings(Scene& scene, const Settings& settings) {
  for (const auto& [key, value] : settings.pairs) set_by_key(scene, key, *value, settings.origin);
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

using BodyColors = std::vector<decltype(body_colors_of(Material()))>;

BodyColors body_colors_in(const Scene& scene) {
  BodyColors colors;
  for_each_material(scene, [&](const Material& material) { colors.push_back(body_colors_of(material)); });
  return colors;
}

/// Builds every frame once, so that a bad swept value is found before anything is drawn.
/// Returns their lighting models.
std::vector<ModelSource> survey(SweptScene& swept) {
  if (swept.document.grid.font) swept.files.insert(swept.document.grid.font->path);
  std::set<std::string> parameters;
  std::vector<LightingModel> models;
  std::vector<ModelSource> sources;
  const FormatConventions format = conventions_of(first_mesh_path(swept.document));
  Hash hash;
  BodyColors first_colors;
  for (std::size_t frame = 0; frame < swept.frames; ++frame) {
    const Scene scene = swept.scene(frame);
    validate_frame(scene, swept.document.sources.empty() ? "" : swept.document.sources[0]);
    for (std::string& file : files_named_in(scene)) swept.files.insert(std::move(file));
    const std::size_t model = std::ranges::find(models, scene.lighting_model) - models.begin();
    if (model == models.size()) {
      models.push_back(scene.lighting_model);
      swept.model_inputs |= sources.emplace_back(declarations_of(scene.lighting_model)).inputs();
    }
    bind_parameters(scene.parameters, sources[model].uniforms);
    for (const auto& parameter : scene.parameters) parameters.insert(parameter.first);
    swept.one_format = swept.one_format && conventions_of(first_mesh_path(scene)) == format;
    swept.one_size = swept.one_size && (frame == 0 || frame_size(scene) == swept.largest);
    if (frame == 0) first_colors = body_colors_in(scene);
    swept.same_body_colors = swept.same_body_colors && body_colors_in(scene) == first_colors;
    swept.largest = glm::max(swept.largest, frame_size(scene));
    swept.orthographic = swept.orthographic || scene.camera.projection == Projection::orthographic;
    swept.transparent = swept.transparent || has_backdrop(scene, Backdrop::transparent);
    swept.layered = swept.layered || !scene.output.layers.empty();
    add_to_hash(hash, scene);
  }
  for (const Axis& axis : swept.axes) {
    for (const Step& step : axis.steps) hash.add(step.label);
  }
  std::erase_if(swept.files, [](const std::string& path) { return path.starts_with(stand_in); });
  swept.hash = hash.value();
  refuse_undeclared_parameters(parameters, sources);
  refuse_unread_axes(swept.axes, sources);
  return sources;
}

void warn_of_idle_options(const Document& document, const Request& request,
                          const std::vector<ModelSource>& models, std::vector<std::string>& warnings) {
  for (const Setting& setting : request.settings) {
    if (!is_read_by_any(setting.key, models)) {
      warnings.push_back(fmt::format("-D {} does nothing under the lighting model {}, which does not read it",
                                     setting.key, models[0].name));
    }
    if (!request.cameras.empty() && (setting.key == "camera.fov" || setting.key == "camera.zoom"))
      warnings.push_back(fmt::format("-D {} does nothing, because --cameras gives each lens", setting.key));
  }
  if (request.same_camera && !document.objects.empty() && document.objects[0].fit)
    warnings.emplace_back("--same-camera gives no common scale while each mesh is fitted; add -D fit=false");
  for (const Sweep& sweep : document.sweep) {
    for (const Setting& setting : request.settings) {
      if (sweep.key && std::ranges::contains(sweep.key->items, setting.key)) {
        warnings.push_back(fmt::format(
            "{} {} does nothing, because {} sweeps that key; use --sweep to choose the axes and their values",
            setting.origin.name, setting.key, sweep.origin.name));
      }
    }
  }
}

/// Whether the first object is `upright`, and no option changes that. Such a scene turns the mesh to suit its
/// camera, so --up gives the mesh's up axis and not the camera's.
bool stays_upright(const Document& document, const Request& request) {
  return !document.objects.empty() && document.objects[0].upright &&
         std::ranges::none_of(request.settings,
                              [](const Setting& each) { return each.key.ends_with("upright"); });
}

/// Settles the choices that depend on what is swept. A sweep of lighting models is a comparison, so all its
/// frames keep the same lights. A sweep of views keeps one scale.
void adapt_to_axes(Document& document, const std::vector<Axis>& axes) {
  bool one_model = true;
  bool one_view = true;
  bool one_mesh = true;
  for (const Axis& axis : axes) {
    for (const Step& step : axis.steps) {
      for (const auto& [key, value] : step.settings.pairs) {
        make_way_for(document, key, *value);
        const std::vector<std::string_view> words = split(key, '.');
        one_model = one_model && key != "lighting_model";
        one_mesh = one_mesh && words.back() != "mesh";
        one_view = one_view && (words[0] != "camera" || key == "camera.margin") &&
                   std::ranges::count(words, "rotate") == 0;
      }
    }
  }
  if (document.camera.fit == Fit::automatic) document.camera.fit = one_view ? Fit::outline : Fit::sphere;
  // With "auto" and a swept mesh the model can differ by frame, so SweptScene::scene() applies under_pbr.
  if (one_model && !one_mesh && document.lighting_model == LightingModel(BuiltInModel::automatic)) return;
  const std::optional<Settings> settings = std::exchange(document.under_pbr, std::nullopt);
  if (settings && one_model && is_physically_based(document)) apply_settings(document, *settings);
}

}  // namespace

std::string first_mesh_path(const Scene& scene) {
  const FilePath* file = !scene.objects.empty() && scene.objects[0].mesh
                             ? std::get_if<FilePath>(&*scene.objects[0].mesh)
                             : nullptr;
  return file != nullptr ? file->path : "";
}

std::vector<std::size_t> SweptScene::steps_of(std::size_t frame) const {
  std::vector<std::size_t> steps(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; frame /= axes[axis].steps.size())
    steps[axis] = frame % axes[axis].steps.size();
  return steps;
}

Scene SweptScene::scene(std::size_t frame) const {
  Scene scene = document;
  const std::vector<std::size_t> steps = steps_of(frame);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) apply_step(scene, axes[axis], steps[axis]);
  scene = with_auto_settled(std::move(scene));
  if (document.under_pbr && scene.lighting_model == LightingModel(BuiltInModel::pbr))
    apply_settings(scene, *document.under_pbr);
  return scene;
}

Document SweptScene::settled_document() const { return one_format ? with_auto_settled(document) : document; }

std::shared_ptr<const SweptScene> make_swept_scene(Document document, const Request& request,
                                                   const std::string& mesh, bool has_pbr_materials) {
  if (request.grid && !document.output.size) document.output.size.set({request.cell_size});
  for (const Setting& setting : request.settings) {
    if (setting.key == "sweep" || setting.key == "under_pbr") {
      patch_document(document, fmt::format(R"({{"{}": {}}})", setting.key, json_text(*setting.value)),
                     {"-D", ""});
    } else if (setting.origin.name == "--up" && stays_upright(document, request)) {
      set_by_key(document, "objects.0.mesh_up", *setting.value, setting.origin);
    } else {
      make_way_for(document, setting.key, *setting.value);
      set_by_key(document, setting.key, *setting.value, setting.origin);
    }
  }
  const bool is_automatic = document.lighting_model == LightingModel(BuiltInModel::automatic);
  if (is_automatic && has_pbr_materials) document.lighting_model = BuiltInModel::pbr;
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
    const bool pbr = is_physically_based(document);
    for (const char* axis : pbr ? std::array{"metallic=0:1:5", "roughness=0.1:1:7"}
                                : std::array{"ks=0.1:0.8:8", "shininess=1:128:8:log"}) {
      document.sweep.push_back(parse_sweep(axis));
      document.sweep.back().origin.name = "the default grid";
    }
  }
  swept->axes = expand(document.sweep);
  adapt_to_axes(document, swept->axes);
  for (const Axis& axis : swept->axes) swept->frames *= axis.steps.size();
  swept->pattern =
      request.output.empty() && document.output.path ? document.output.path->text : request.output;
  swept->document = std::move(document);
  const std::vector<ModelSource> models = survey(*swept);
  warn_of_idle_options(swept->document, request, models, swept->warnings);
  return swept;
}

}  // namespace headlight
