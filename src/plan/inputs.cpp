#include "plan/inputs.hpp"

#include <algorithm>
#include <utility>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "format/read.hpp"
#include "mesh/load.hpp"
#include "mesh/shapes.hpp"
#include "plan/preview.hpp"

namespace headlight {
namespace {

void put_mesh(Scene& scene, const std::optional<MeshSource>& mesh) {
  if (mesh && first_mesh_path(scene).starts_with(stand_in)) scene.objects[0].mesh = mesh;
}

using SharedScene = std::shared_ptr<const SweptScene>;

/// A scene as it is for a mesh with classic materials, and as it is for one with PBR materials. Either may be
/// refused, such as for a sweep that its model does not read.
struct SceneVariants {
  SharedLazy<SharedScene> classic;
  SharedLazy<SharedScene> pbr;

  /// Whether both variants read and write the same files, and warn alike.
  [[nodiscard]] bool are_planned_alike() const {
    if (classic->has_failed() || pbr->has_failed()) return false;
    const auto planned = [](const SweptScene& each) {
      return std::tie(each.frames, each.files, each.document.output, each.warnings, each.orthographic);
    };
    return planned(*classic->get()) == planned(*pbr->get());
  }
};

bool sets_classic_key(const Request& request) {
  return std::ranges::any_of(request.settings, [](const Setting& setting) {
    const std::string_view last = split(setting.key, '.').back();
    return last == "ks" || last == "ks_map" || last == "shininess";
  });
}

class InputResolver {
 public:
  explicit InputResolver(const Request& request) : request_(std::make_shared<Request>(request)) {}

  Input resolve(const std::string& argument) {
    const std::string name = argument == "-" ? "stdin" : fs::path(argument).stem().string();
    Input input{argument, name, nullptr, {}, {}};
    try {
      input.mesh = mesh_named(argument);
      if (!input.mesh && !request_->scene.empty()) {
        throw bad_input("{}: --scene is for mesh inputs, and this is a scene; use \"extends\" in it",
                        argument);
      }
      if (input.mesh) {
        choose_scene(input, scene_for_mesh(argument, *input.mesh), argument);
      } else {
        const Document document = read_document(FilePath{argument});
        choose_scene(input, variants_of(document, ""), first_mesh_path(document));
      }
      input.frames = input.swept->frames;
    } catch (const Error& error) {
      input.error = error;
    }
    return input;
  }

 private:
  /// The shape or mesh file that an argument names. It is empty if the argument names a scene.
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

  [[nodiscard]] SceneVariants variants_of(Document read, const std::string& mesh) const {
    const auto document = std::make_shared<const Document>(std::move(read));
    const auto lit = [&](bool pbr) {
      return std::make_shared<Lazy<SharedScene>>([document, mesh, pbr, request = request_] {
        return make_swept_scene(*document, *request, mesh, pbr);
      });
    };
    return {lit(false), lit(true)};
  }

  SceneVariants scene_for_mesh(const std::string& argument, const MeshSource& mesh) {
    const std::string extension = extension_of(argument);
    const auto make = [&](const std::string& path) {
      Document document = mesh_scene_.get();
      if (document.objects.empty()) document.objects.emplace_back();
      document.objects[0].mesh = FilePath{std::string(stand_in) + extension};
      return variants_of(std::move(document), path);
    };
    if (request_->animate && std::holds_alternative<Shape>(mesh))
      throw bad_input("--animate: {} is a shape, and has no clips", argument);
    if (request_->animate) return make(argument);  // each file's clip has a length of its own
    if (!scenes_.contains(extension)) scenes_.emplace(extension, make(""));
    return scenes_.at(extension);
  }

  void choose_scene(Input& input, const SceneVariants& variants, const std::string& mesh_path) const {
    const auto choose = [variants, mesh_path, allowed = request_->allowed_folders] {
      const bool is_pbr = has_pbr_materials(mesh_path, allowed) && !variants.pbr->has_failed();
      return (is_pbr ? variants.pbr : variants.classic)->get();
    };
    const bool has_choice =
        may_have_pbr_materials(mesh_path) && !sets_classic_key(*request_) &&
        (variants.classic->has_failed() ||
         variants.classic->get()->document.lighting_model == LightingModel(BuiltInModel::automatic));
    const bool can_wait = has_choice && request_->shards > 1 && variants.are_planned_alike();
    if (can_wait) input.by_materials = std::make_shared<Lazy<SharedScene>>(choose);
    const SharedScene swept = has_choice && !can_wait ? choose() : variants.classic->get();
    if (const Shape* shape = input.mesh ? std::get_if<Shape>(&*input.mesh) : nullptr)
      count_shape(*shape, swept->document.objects[0].segments);
    input.swept = swept;
  }

  std::shared_ptr<const Request> request_;
  Lazy<Document> mesh_scene_{[this] { return scene_for_meshes(*request_); }};
  std::map<std::string, SceneVariants> scenes_;  // by extension
};

}  // namespace

Document Input::document() const {
  Document document = as_lit().settled_document();
  put_mesh(document, mesh);
  return document;
}

Scene Input::scene(std::size_t frame) const {
  Scene scene = as_lit().scene(frame);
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
  if (inputs[0].error && std::ranges::all_of(inputs, fails_alike)) throw Error(*inputs[0].error);
  return inputs;
}

}  // namespace headlight
