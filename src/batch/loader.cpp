#include "batch/loader.hpp"

#include "base/input_file.hpp"
#include "base/stopwatch.hpp"
#include "base/threads.hpp"
#include "mesh/load.hpp"
#include "render/shader_source.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

std::uint64_t digest_with(std::uint64_t own, const std::vector<std::string>& companions) {
  Hash hash;
  hash.add_value(own);
  for (const std::string& path : companions) hash.add(read_regular_file(path));
  return hash.value();
}

std::uint64_t digest_of_bytes(std::string_view bytes) { return Hash().add(bytes).value(); }

/// Every image that the scene itself names, whether or not an object uses it.
std::vector<Map> scene_maps(const Scene& scene) {
  std::vector<Map> maps;
  for_each_material(scene, [&](const Material& material) {
    for_each_map(material, [&](const Map& map) { maps.push_back(map); });
  });
  for (std::size_t i = 0; scene.environment && i < scene.environment->items.size(); ++i)
    maps.emplace_back().path = scene.environment->items[i].path;
  return maps;
}

void require_matching_faces(const std::vector<FilePath>& faces, const Assets& assets) {
  for (std::size_t i = 0; faces.size() == 6 && i < faces.size(); ++i) {
    const Texture& first = *assets.textures.at(faces[0].path);
    const Texture& face = *assets.textures.at(faces[i].path);
    if (face.size != glm::ivec2(first.size.x) || face.radiance.empty() != first.radiance.empty()) {
      throw bad_input(
          "{}: an environment's six faces must be squares of one size and kind, but this is {} x {}",
          faces[i].path, face.size.x, face.size.y);
    }
  }
}

std::string model_key(const Object& object) {
  const auto* file = std::get_if<FilePath>(&*object.mesh);
  const std::string what = file != nullptr
                               ? file->path
                               : fmt::format("{} {}", static_cast<int>(std::get<Shape>(*object.mesh)),
                                             object.segments.value_or(0));
  return fmt::format("{} {} {}", static_cast<int>(object.normals), object.crease_angle, what);
}

/// What one frame asked for.
struct Order {
  std::vector<std::pair<std::string, Shared<Loader::LoadedModel>>> models;  // the path is empty for a shape
  std::map<std::string, Shared<Loader::LoadedTexture>> textures;
  LightingModel lighting_model;
  std::vector<FilePath> environment;

  [[nodiscard]] Loaded fulfil() const {
    std::vector<Shared<Loader::LoadedTexture>> images;
    for (const auto& entry : textures) images.push_back(entry.second);
    parallel_for(models.size() + images.size(), [&](std::size_t i) {
      i < models.size() ? models[i].second->prepare() : images[i - models.size()]->prepare();
    });

    Loaded loaded;
    const auto add_texture = [&](const std::string& path, const Shared<Loader::LoadedTexture>& shared) {
      loaded.assets.textures[path] = {shared, &shared->get().texture};
    };
    for (const auto& [path, shared] : models) {
      const Loader::LoadedModel& model = shared->get();
      loaded.assets.models.emplace_back(shared, &model.model);
      if (!loaded.digests.emplace(path, model.digest).second) continue;
      loaded.warnings.insert(loaded.warnings.end(), model.model.warnings.begin(), model.model.warnings.end());
      for (const auto& entry : model.textures) add_texture(entry.first, entry.second);
    }
    for (const auto& [path, shared] : textures) {
      add_texture(path, shared);
      loaded.digests[path] = shared->get().digest;
    }
    require_matching_faces(environment, loaded.assets);
    loaded.assets.model_source = read_model_source(lighting_model);
    if (const auto* file = std::get_if<FilePath>(&lighting_model))
      loaded.digests[file->path] = digest_of_file(file->path);
    return loaded;
  }
};

}  // namespace

Shared<Loader::LoadedTexture> Loader::texture(const Map& map) {
  return textures_.find(map.path, [path = map.path, embedded = map.embedded]() -> LoadedTexture {
    if (embedded) return {decode_texture(*embedded, path)};
    LoadedTexture loaded;
    use_regular_file(path, [&](std::string_view bytes) {
      loaded = {decode_texture(bytes, path), digest_with(digest_of_bytes(bytes), {})};
    });
    return loaded;
  });
}

Loader::LoadedModel Loader::load_with_textures(const MeshSource& source, std::optional<int> segments,
                                               NormalSource normals, double crease_angle) {
  LoadedModel loaded;
  const auto* path = std::get_if<FilePath>(&source);
  if (path == nullptr) return {shape_model(std::get<Shape>(source), segments, {normals, crease_angle}), {}};

  std::uint64_t own = 0;
  Model& model = loaded.model;
  use_regular_file(path->path, [&](std::string_view bytes) {
    parallel_for(2, [&](std::size_t job) {
      if (job == 0) model = read_model({path->path, bytes}, {normals, crease_angle});
      if (job == 1) own = digest_of_bytes(bytes);
    });
  });
  loaded.digest = digest_with(own, model.companions);

  std::map<std::string, Shared<LoadedTexture>> wanted;
  for (const Mesh& mesh : model.meshes) {
    for (const Part& part : mesh.parts) {
      if (part.material >= 0)
        for_each_map(model.materials[part.material],
                     [&](const Map& map) { wanted.emplace(map.path, texture(map)); });
    }
  }
  const std::vector<std::pair<std::string, Shared<LoadedTexture>>> list(wanted.begin(), wanted.end());
  parallel_for(list.size(), [&](std::size_t i) { list[i].second->prepare(); });
  for (const auto& entry : list) {
    try {
      entry.second->get();
      loaded.textures.insert(entry);
    } catch (const Error& error) {
      model.warnings.push_back(fmt::format("{}: drawn without a texture: {}", path->path, error.what()));
    }
  }
  return loaded;
}

Shared<Loader::LoadedModel> Loader::model(const Object& object, const std::string& key) {
  return models_.find(
      key, [this, source = *object.mesh, segments = object.segments, normals = object.normals,
            angle = object.crease_angle] { return load_with_textures(source, segments, normals, angle); });
}

Shared<Loaded> Loader::request(const Scene& scene) {
  Order order{
      {}, {}, scene.lighting_model, scene.environment ? scene.environment->items : std::vector<FilePath>()};
  const auto* model_file = std::get_if<FilePath>(&scene.lighting_model);
  std::string key = model_file != nullptr
                        ? model_file->path
                        : std::to_string(static_cast<int>(std::get<BuiltInModel>(scene.lighting_model)));
  const auto add_to_key = [&](const std::string& part) { key.append(1, '\0').append(part); };
  for_each_object(scene.objects, [&](const Object& object) {
    if (!object.mesh) return;
    const auto* file = std::get_if<FilePath>(&*object.mesh);
    const std::string own_key = model_key(object);
    order.models.emplace_back(file != nullptr ? file->path : "", model(object, own_key));
    add_to_key(own_key);
  });
  for (const Map& map : scene_maps(scene)) {
    if (order.textures.emplace(map.path, texture(map)).second) add_to_key(map.path);
  }
  for (const FilePath& face : order.environment) add_to_key(face.path);
  return frames_.find(key, [this, order = std::move(order)] {
    const Stopwatch watch;
    Loaded loaded = order.fulfil();
    load_ms_ += watch.ms();
    return loaded;
  });
}

std::uint64_t digest_of_file(const std::string& path) {
  return digest_with(digest_of_bytes(read_regular_file(path)),
                     is_mesh_path(path) ? companions_of(path) : std::vector<std::string>());
}

std::string frame_stamp(const Scene& scene,
                        const std::function<std::uint64_t(const std::string&)>& digest_of) {
  Hash hash;
  hash.add(HEADLIGHT_VERSION);
  add_to_hash(hash, scene);
  for (const std::string& path : files_named_in(scene)) hash.add_value(digest_of(path));
  return hash.hex();
}

}  // namespace headlight
