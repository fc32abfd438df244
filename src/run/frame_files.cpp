#include "run/frame_files.hpp"

#include <set>

#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "render/environment/albedo.hpp"
#include "run/file_digests.hpp"

namespace headlight {
namespace {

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
      if (map.may_be_heights && !texture.holds_normals && texture.radiance.empty() && !texture.is_plain)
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
  loaded.assets.warnings.append_range(warnings);
}

}  // namespace

LoadedFiles FrameFiles::load() const {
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

void FrameFiles::load_meshes_and_textures(LoadedFiles& loaded) const {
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

std::string lost_texture_warning(const std::string& mesh_path, const Error& reason) {
  return fmt::format("{}: drawn without a texture: {}", mesh_path, reason.what());
}

}  // namespace headlight
