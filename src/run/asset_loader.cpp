#include "run/asset_loader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "mesh/choose.hpp"
#include "mesh/clip_outline.hpp"
#include "mesh/load.hpp"
#include "render/environment/studio.hpp"
#include "run/file_digests.hpp"
#include "run/frame_files.hpp"
#include "run/object_pose.hpp"
#include "scene/walk.hpp"

namespace headlight {
namespace {

bool has_same_companions(const AssetLoader::ReadMesh& read, Companions now) {
  try {
    return now.finds_again(read.lookups) &&
           std::ranges::all_of(read.companion_digests, [](const auto& entry) {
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

AssetLoader::DecodedTexture decode_map(const Map& map) {
  AssetLoader::DecodedTexture decoded;
  use_image_bytes(map, [&](std::string_view bytes) {
    decoded = {decode_texture(bytes, map.path), map.embedded ? 0 : digest_of(bytes)};
  });
  return decoded;
}

/// Sets Texture::take_image.
AssetLoader::DecodedTexture decode_to_hand_over(const Map& map) {
  AssetLoader::DecodedTexture decoded = decode_map(map);
  if (!decoded.texture.radiance.empty()) return decoded;
  const auto image = std::make_shared<Image>(std::exchange(decoded.texture.image, {}));
  const auto taken = std::make_shared<std::atomic_flag>();
  decoded.texture.take_image = [map, image, taken, digest = decoded.digest] {
    if (!taken->test_and_set()) return std::move(*image);
    AssetLoader::DecodedTexture again = decode_map(map);
    if (again.digest != digest) throw changed_while_read(map.path);
    return std::move(again.texture.image);
  };
  return decoded;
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

std::string mesh_key(const Object& object, const PrepareOptions& options) {
  const auto* file = std::get_if<FilePath>(&*object.mesh);
  const std::string what = file != nullptr
                               ? file->path
                               : fmt::format("{} {}", static_cast<int>(std::get<Shape>(*object.mesh)),
                                             object.segments.value_or(0));
  return fmt::format("{} {} {} {} {}", static_cast<int>(options.source), options.crease_angle.given,
                     options.crease_angle.value, options.keep_groups_apart, what);
}

}  // namespace

SharedLazy<AssetLoader::TextureFile> AssetLoader::texture(const Map& map, bool drawn_once) {
  const auto decode = [map, drawn_once] { return drawn_once ? decode_to_hand_over(map) : decode_map(map); };
  return textures_.find((drawn_once ? "1" : "n") + map.path, [map, decode,
                                                              kept = map.embedded ? nullptr : kept_] {
    const std::uint64_t digest = kept != nullptr ? digest_of_bytes_in(map.path) : 0;
    if (const auto earlier = kept != nullptr ? kept->find<TextureFile>("image " + map.path, digest) : nullptr;
        earlier && !earlier->decoded->has_failed_already())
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
  read.lookups = companions.lookups();
  read.companion_digests.insert_range(digests);
  for (const Material& material : read.asset.raw.materials) {
    for_each_map(material, [&](const Map& map) {
      if (map.problem.empty()) read.textures.emplace(map.path, texture(map, meshes_are_drawn_once));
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
        earlier && (file == nullptr || has_same_companions(*earlier, {file->path, allowed_folders_})))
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

}  // namespace headlight
