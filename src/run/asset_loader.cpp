#include "run/asset_loader.hpp"

#include <set>

#include <fmt/format.h>
#include <algorithm>
#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "mesh/choose.hpp"
#include "mesh/clip_outline.hpp"
#include "mesh/load.hpp"
#include "render/environment/albedo.hpp"
#include "render/environment/studio.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

std::uint64_t digest_with(std::uint64_t own, const CompanionDigests& companions) {
  Hash hash;
  hash.add_value(own);
  for (const auto& companion : companions) hash.add_value(companion.second);
  return hash.value();
}

std::uint64_t digest_of_bytes_in(const std::string& path) {
  std::uint64_t digest = 0;
  use_regular_file(path, [&](std::string_view bytes) { digest = digest_of(bytes); });
  return digest;
}

bool has_same_companions(const AssetLoader::ReadMesh& read) {
  try {
    return std::ranges::all_of(read.companion_digests, [](const auto& entry) {
      return digest_of_bytes_in(entry.first) == entry.second;
    });
  } catch (const Error&) {
    return false;
  }
}

constexpr double bytes_of_a_texel = 10;

/// Empty if it missed a file, which may be there next time.
std::optional<double> size_if_complete(const AssetLoader::ReadMesh& read) {
  bool complete = read.asset.raw.warnings.empty();
  for (const Material& material : read.asset.raw.materials)
    for_each_map(material, [&](const Map& map) { complete = complete && map.problem.empty(); });
  double bytes = 60 * (read.asset.count.triangles + read.asset.count.vertices);
  for (const auto& [path, file] : read.textures)
    bytes += file->has_failed() ? 0 : bytes_of_a_texel * static_cast<double>(file->get().texels);
  return complete ? std::optional(bytes) : std::nullopt;
}

/// Every image that the scene itself names, whether or not an object uses it.
std::vector<Map> scene_maps(const Scene& scene) {
  std::vector<Map> maps;
  for_each_material(scene, [&](const Material& material) {
    for_each_map(material, [&](const Map& map) { maps.push_back(map); });
  });
  for (std::size_t i = 0; scene.environment && i < scene.environment->items.size(); ++i) {
    if (const auto* file = std::get_if<FilePath>(&scene.environment->items[i]))
      maps.emplace_back().path = file->path;
  }
  return maps;
}

using NamedTextures = std::vector<std::pair<std::string, SharedLazy<AssetLoader::TextureFile>>>;

/// With no images, it is the studio.
std::shared_ptr<const Environment> make_environment(const NamedTextures& images) {
  if (images.empty()) {
    static const auto studio = std::make_shared<Environment>(
        EnvironmentFaces{std::make_shared<Texture>(studio_image())}, embedded_file("studio"));
    return studio;
  }
  EnvironmentFaces faces;
  for (const auto& [path, file] : images) {
    const Texture& face = *faces.emplace_back(file, &file->get().decoded->get().texture);
    if (images.size() == 6 &&
        (face.size != glm::ivec2(faces[0]->size.x) || face.radiance.empty() != faces[0]->radiance.empty())) {
      throw bad_input(
          "{}: an environment's six faces must be squares of one size and kind, but this is {} x {}", path,
          face.size.x, face.size.y);
    }
  }
  return std::make_shared<Environment>(std::move(faces));
}

std::string choice_key(const std::optional<NameOrIndex>& choice) {
  return choice ? fmt::format("{}{}{}", choice->index(), text_of(*choice), '\0') : "-";
}

/// A shape has no clips, and `time` alone leaves a file without any at rest, since a bare key goes to every
/// object.
const Clip* clip_for(const Object& object, const PosableAsset& asset) {
  const bool plays = object.animation ? std::holds_alternative<FilePath>(*object.mesh)
                                      : object.time && !asset.raw.rig.clips.empty();
  return plays ? &choose_clip(asset.raw.rig, object.animation.value_or(0), asset.name) : nullptr;
}

MeshAsset pose_for(const Object& object, const PosableAsset& asset) {
  const bool is_file = std::holds_alternative<FilePath>(*object.mesh);
  const Clip* clip = clip_for(object, asset);
  MeshAsset posed = pose_asset(asset, clip, object.time.value_or(0),
                               is_file && object.variant
                                   ? &choose(asset.raw.variants, *object.variant, "variant", asset.name)
                                   : nullptr);
  if (clip != nullptr && clip->moves_more)
    posed.warnings.push_back(
        asset.name + ": its clip also changes things other than nodes, and those are left as they are");
  return posed;
}

std::string mesh_key(const Object& object, const PrepareOptions& options) {
  const auto* file = std::get_if<FilePath>(&*object.mesh);
  const std::string what = file != nullptr
                               ? file->path
                               : fmt::format("{} {}", static_cast<int>(std::get<Shape>(*object.mesh)),
                                             object.segments.value_or(0));
  return fmt::format("{} {} {} {} {}", static_cast<int>(options.source), options.crease_angle.given,
                     options.crease_angle.value, options.keep_groups_apart, what);
}

/// Decodes the images on all cores, unless together they are past the limit. Each keeps its own error.
void decode_all(const AssetLoader::TextureFiles& textures, const std::string& owner) {
  std::vector<SharedLazy<AssetLoader::TextureFile>> files;
  for (const auto& entry : textures) files.push_back(entry.second);
  parallel_for(files.size(), [&](std::size_t i) { files[i]->prepare(); });
  std::erase_if(files, [](const SharedLazy<AssetLoader::TextureFile>& file) { return file->has_failed(); });
  std::int64_t texels = 0;
  for (const auto& file : files) texels += file->get().texels;
  if (texels > limits::frame_texels) {
    throw bad_input("{}: {} textures of {} pixels in all are past the limit of 2^30 texels a frame", owner,
                    files.size(), texels);
  }
  parallel_for(files.size(), [&](std::size_t i) { files[i]->get().decoded->prepare(); });
}

/// Returns the digest of the texture's file. Throws if it could not be decoded. The assets hold `file`
/// itself, since that is what the cache finds for the next frame.
std::uint64_t add_texture(const std::string& path, const SharedLazy<AssetLoader::TextureFile>& file,
                          Assets& assets) {
  const AssetLoader::DecodedTexture& decoded = file->get().decoded->get();
  assets.textures[path] = {file, &decoded.texture};
  return decoded.digest;
}

/// The maps of the materials that the asset's meshes use, each image once.
std::vector<Map> shown_maps(const MeshAsset& asset) {
  std::set<int> materials;
  for (const Instance& instance : asset.instances) {
    for (const Part& part : instance.mesh->parts) materials.insert(part.material);
  }
  materials.erase(-1);
  std::vector<Map> maps;
  std::set<std::string> seen;
  for (const int material : materials) {
    for_each_map(asset.materials[material], [&](const Map& map) {
      if (seen.insert(map.path + map.problem).second) maps.push_back(map);
    });
  }
  return maps;
}

/// A mesh is still drawn when one of its own textures cannot be.
void add_textures_and_warnings(const std::string& mesh_path, const AssetLoader::LoadedMesh& mesh,
                               LoadedFiles& loaded) {
  const AssetLoader::ReadMesh& source = mesh.source->get();
  std::vector<std::string> warnings = mesh.asset.warnings;
  for (const Map& map : mesh.shown_maps) {
    std::uint64_t digest = 0;
    try {
      if (!map.problem.empty()) throw bad_input("{}", map.problem);
      digest = add_texture(map.path, source.textures.at(map.path), loaded.assets);
      const Texture& texture = *loaded.assets.textures.at(map.path);
      if (map.may_be_heights && !texture.holds_normals && texture.radiance.empty() &&
          !texture.image.is_all(texture.image.pixel(0, 0)))
        throw bad_input("{}: a bump map is used only if it holds normals, not heights", map.path);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
      warnings.push_back(lost_texture_warning(mesh_path, error));
    }
    // The frame's stamp would otherwise vouch for a picture of other contents.
    if (digest != 0 && digest != source.companion_digests.at(map.path)) throw changed_while_read(map.path);
  }
  constexpr std::size_t most_warnings = 100;  // each is repeated in the timings of every frame
  if (const std::size_t count = warnings.size(); count > most_warnings) {
    warnings.resize(most_warnings);
    warnings.push_back(fmt::format("{}: and {} more", mesh_path, counted(count - most_warnings, "warning")));
  }
  loaded.assets.warnings.insert(loaded.assets.warnings.end(), warnings.begin(), warnings.end());
}

/// The files that one frame asked for.
struct FrameFiles {
  std::vector<std::pair<std::string, SharedLazy<AssetLoader::LoadedMesh>>>
      meshes;                          // the path is empty for a shape
  AssetLoader::TextureFiles textures;  // that the scene itself names
  LightingModel lighting_model;
  std::optional<Gamma> gamma;
  SharedLazy<AssetLoader::SharedEnvironment> environment = nullptr;
  bool environment_is_blurred = false;

  [[nodiscard]] LoadedFiles load() const {
    LoadedFiles loaded;
    load_meshes_and_textures(loaded);
    const ModelSource& model = *(loaded.assets.lighting_model = load_lighting_model(lighting_model));
    if (const auto* file = std::get_if<FilePath>(&lighting_model))
      loaded.digests[file->path] = digest_of_file(file->path, {});
    if (model.physically_based) albedo_table();
    if (!environment) return loaded;
    loaded.assets.environment = {environment, environment->get().get()};
    if (environment_is_blurred || model.reads("environment"))
      std::ignore = loaded.assets.environment->prefiltered(is_srgb(gamma, model));
    return loaded;
  }

  void load_meshes_and_textures(LoadedFiles& loaded) const {
    parallel_for(meshes.size(), [&](std::size_t i) { meshes[i].second->prepare(); });
    AssetLoader::TextureFiles all_textures = textures;
    std::vector<std::pair<std::string, const AssetLoader::LoadedMesh*>> distinct;
    std::set<const AssetLoader::LoadedMesh*> seen;
    for (const auto& [path, shared] : meshes) {
      const AssetLoader::LoadedMesh& mesh = shared->get();
      loaded.assets.meshes.emplace_back(shared, &mesh.asset);
      if (!seen.insert(&mesh).second) continue;
      const AssetLoader::ReadMesh& source = mesh.source->get();
      loaded.digests.emplace(path, source.digest);
      distinct.emplace_back(path, &mesh);
      for (const Map& map : mesh.shown_maps) {
        if (map.problem.empty()) all_textures.emplace(map.path, source.textures.at(map.path));
      }
    }
    decode_all(all_textures, textures.empty() && distinct.size() == 1 ? distinct[0].first : "the scene");
    for (const auto& [path, mesh] : distinct) add_textures_and_warnings(path, *mesh, loaded);
    for (const auto& [path, file] : textures)
      loaded.digests[path] = digest_with(add_texture(path, file, loaded.assets), {});
  }
};

}  // namespace

SharedLazy<AssetLoader::TextureFile> AssetLoader::texture(const Map& map) {
  const auto decode = [map] {
    DecodedTexture decoded;
    use_image_bytes(map, [&](std::string_view bytes) {
      decoded = {decode_texture(bytes, map.path), map.embedded ? 0 : digest_of(bytes)};
    });
    return decoded;
  };
  return textures_.find(map.path, [map, decode, kept = map.embedded ? nullptr : kept_] {
    const std::uint64_t digest = kept != nullptr ? digest_of_bytes_in(map.path) : 0;
    if (const auto earlier = kept != nullptr ? kept->find<TextureFile>("image " + map.path, digest) : nullptr)
      return TextureFile(*earlier);
    glm::ivec2 size(0);
    use_image_bytes(map, [&](std::string_view bytes) { size = texture_size(bytes, map.path); });
    TextureFile file{std::int64_t{size.x} * size.y, std::make_shared<Lazy<DecodedTexture>>(decode)};
    if (kept != nullptr)
      kept->keep("image " + map.path, digest, std::make_shared<TextureFile>(file),
                 bytes_of_a_texel * size.x * size.y);
    return file;
  });
}

AssetLoader::ReadMesh AssetLoader::read_mesh_file(const std::string& path, const PrepareOptions& options) {
  ReadMesh read;
  Companions companions(path, allowed_folders_);
  use_regular_file(path, [&](std::string_view bytes) {
    parallel_for(2, [&](std::size_t job) {
      if (job == 0) read.asset = read_asset({path, bytes, companions}, options);
      if (job == 1) read.own_digest = digest_of(bytes);
    });
  });
  const CompanionDigests digests = companions.digests();
  read.digest = digest_with(read.own_digest, digests);
  read.companion_digests.insert(digests.begin(), digests.end());
  for (const Material& material : read.asset.raw.materials) {
    for_each_map(material, [&](const Map& map) {
      if (map.problem.empty()) read.textures.emplace(map.path, texture(map));
    });
  }
  return read;
}

AssetLoader::ReadMesh AssetLoader::read_mesh(const MeshSource& mesh, std::optional<int> segments,
                                             const PrepareOptions& options) {
  if (const auto* file = std::get_if<FilePath>(&mesh)) return read_mesh_file(file->path, options);
  return {make_posable(raw_shape(std::get<Shape>(mesh), segments), options, "a shape"), {}, {}};
}

SharedLazy<AssetLoader::ReadMesh> AssetLoader::source(const Object& object, const PrepareOptions& options) {
  std::string key = mesh_key(object, options);
  for (const fs::path& folder : allowed_folders_) key.append(1, '\0').append(folder);
  return sources_.find(key, [this, key, options, mesh = *object.mesh, segments = object.segments] {
    if (kept_ == nullptr) return read_mesh(mesh, segments, options);
    const auto* file = std::get_if<FilePath>(&mesh);
    const std::uint64_t digest = file != nullptr ? digest_of_bytes_in(file->path) : 0;
    if (const auto earlier = kept_->find<ReadMesh>("mesh " + key, digest);
        earlier && has_same_companions(*earlier))
      return ReadMesh(*earlier);
    ReadMesh read = read_mesh(mesh, segments, options);
    if (const std::optional<double> bytes = size_if_complete(read); bytes && read.own_digest == digest)
      kept_->keep("mesh " + key, digest, std::make_shared<ReadMesh>(read), *bytes);
    return read;
  });
}

SharedLazy<AssetLoader::LoadedMesh> AssetLoader::mesh(const Object& object, const PrepareOptions& options,
                                                      const std::string& key) {
  const SharedLazy<ReadMesh> read = source(object, options);
  const SharedLazy<Outline> outline =
      !object.animation && !object.time
          ? nullptr
          : clip_outlines_.find(choice_key(object.animation) + mesh_key(object, options), [read, object] {
              const Clip* clip = clip_for(object, read->get().asset);
              return clip != nullptr ? clip_outline(read->get().asset, *clip) : nullptr;
            });
  return meshes_.find(key, [read, outline, object] {
    LoadedMesh loaded{read, outline, pose_for(object, read->get().asset), {}};
    if (outline) loaded.asset.clip_outline = outline->get();
    loaded.shown_maps = shown_maps(loaded.asset);
    return loaded;
  });
}

SharedLazy<AssetLoader::SharedEnvironment> AssetLoader::environment(
    const std::vector<EnvironmentImage>& images) {
  NamedTextures files;
  std::string key;
  for (const EnvironmentImage& image : images) {
    const auto* file = std::get_if<FilePath>(&image);
    if (file == nullptr) continue;
    files.emplace_back(file->path, texture({*file}));
    key.append(1, '\0').append(file->path);
  }
  return environments_.find(key, [files, key, kept = kept_] {
    if (kept == nullptr || files.empty()) return make_environment(files);
    Hash digest;
    double texels = 0;
    for (const auto& [path, file] : files) {
      digest.add_value(file->get().decoded->get().digest);
      texels += static_cast<double>(file->get().texels);
    }
    SharedEnvironment found = kept->find<Environment>("environment" + key, digest.value());
    if (!found)
      kept->keep("environment" + key, digest.value(), found = make_environment(files),
                 4 * bytes_of_a_texel * texels);
    return found;
  });
}

SharedLazy<LoadedFiles> AssetLoader::request(const Scene& scene) {
  FrameFiles files{{}, {}, scene.lighting_model, scene.gamma};
  const auto* model_file = std::get_if<FilePath>(&scene.lighting_model);
  std::string key = model_file != nullptr
                        ? model_file->path
                        : std::to_string(static_cast<int>(std::get<BuiltInModel>(scene.lighting_model)));
  const auto add_to_key = [&](const std::string& part) { key.append(1, '\0').append(part); };
  for_each_object(scene.objects, [&](const Object& object) {
    if (!object.mesh) return;
    const auto* file = std::get_if<FilePath>(&*object.mesh);
    const PrepareOptions options{object.normals, object.crease_angle,
                                 std::ranges::count(scene.output.layers, Layer::part) > 0};
    const std::string own_key =
        fmt::format("{}{}{} {}", choice_key(object.variant), choice_key(object.animation),
                    object.time ? fmt::to_string(*object.time) : "-", mesh_key(object, options));
    files.meshes.emplace_back(file != nullptr ? file->path : "", mesh(object, options, own_key));
    add_to_key(own_key);
  });
  for (const Map& map : scene_maps(scene)) {
    if (files.textures.emplace(map.path, texture(map)).second) add_to_key(map.path);
  }
  if (scene.environment) {
    files.environment = environment(scene.environment->items);
    add_to_key(fmt::to_string(fmt::ptr(files.environment.get())));
    files.environment_is_blurred = scene.environment_blur > 0;
  }
  return frames_.find(key, [this, files = std::move(files)] {
    const Stopwatch watch;
    LoadedFiles loaded = files.load();
    load_ms_ += watch.ms();
    return loaded;
  });
}

void use_image_bytes(const Map& map, const std::function<void(std::string_view)>& use) {
  if (!map.problem.empty()) throw bad_input("{}", map.problem);
  if (map.embedded) return use(*map.embedded);
  use_regular_file(map.path, use);
}

std::string lost_texture_warning(const std::string& mesh_path, const Error& reason) {
  return fmt::format("{}: drawn without a texture: {}", mesh_path, reason.what());
}

std::uint64_t digest_of_file(const std::string& path, const std::vector<fs::path>& allowed_folders) {
  const std::uint64_t own = digest_of_bytes_in(path);
  return digest_with(
      own, is_mesh_path(path) ? companions_of(path, allowed_folders).digests() : CompanionDigests());
}

std::uint64_t hash_of_inputs(const Scene& scene,
                             const std::function<std::uint64_t(const std::string&)>& file_digest) {
  Hash hash;
  hash.add(HEADLIGHT_VERSION);
  add_to_hash(hash, scene);
  for (const std::string& path : files_named_in(scene)) hash.add_value(file_digest(path));
  return hash.value();
}

}  // namespace headlight
