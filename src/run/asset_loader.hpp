// Loading what frames need: each file once, for as long as a frame holds it.
#pragma once

#include <atomic>

#include "base/shared_cache.hpp"
#include "mesh/companions.hpp"
#include "mesh/pose.hpp"
#include "render/world/assets.hpp"
#include "run/kept_files.hpp"

namespace headlight {

struct LoadedFiles {
  Assets assets;
  /// Of each file that the scene names. A mesh's covers its companions too.
  std::map<std::string, std::uint64_t> digests;
};

class AssetLoader {
 public:
  /// With `kept`, a file whose contents are as an earlier loader found them is not decoded again.
  explicit AssetLoader(std::vector<fs::path> allowed_folders, KeptFiles* kept = nullptr)
      : allowed_folders_(std::move(allowed_folders)), kept_(kept) {}

  /// Cheap: the work is done by the first get() or prepare(), on that thread.
  SharedLazy<LoadedFiles> request(const Scene& scene);

  /// Summed over threads.
  [[nodiscard]] double load_ms() const { return load_ms_; }

  /// Set this if no mesh is likely to be drawn twice. Its textures then leave memory as the device takes
  /// them.
  bool meshes_are_drawn_once = false;

  struct DecodedTexture {
    Texture texture;
    std::uint64_t digest = 0;  // of its file; 0 for an embedded image
  };
  /// An image whose header has been read, so that it can be counted before it is decoded.
  struct TextureFile {
    std::int64_t texels = 0;
    SharedLazy<DecodedTexture> decoded;
  };
  using SharedEnvironment = std::shared_ptr<const Environment>;
  using TextureFiles = std::map<std::string, SharedLazy<TextureFile>>;  // by path

  /// A mesh file or a shape, read once for all its poses and variants.
  struct ReadMesh {
    PosableAsset asset;
    TextureFiles textures;  // all that its materials name. Only those that are shown are ever decoded
    std::map<std::string, std::uint64_t> companion_digests;
    Companions::Lookups lookups = {};
    std::uint64_t own_digest = 0;
    std::uint64_t digest = 0;  // with those of its companions
  };

  using Outline = std::shared_ptr<const Mesh>;

  /// One pose and variant of it.
  struct LoadedMesh {
    SharedLazy<ReadMesh> source;
    SharedLazy<Outline> clip_outline;  // held, so that the clip's next frame finds it
    MeshAsset asset;
    std::vector<Map> shown_maps;
  };

 private:
  SharedLazy<TextureFile> texture(const Map& map, bool drawn_once = false);
  SharedLazy<ReadMesh> source(const Object& object, const PrepareOptions& options);
  SharedLazy<LoadedMesh> mesh(const Object& object, const PrepareOptions& options, const std::string& key);
  SharedLazy<SharedEnvironment> environment(const std::vector<EnvironmentImage>& images);
  ReadMesh read_mesh(const MeshSource& mesh, std::optional<int> segments, const PrepareOptions& options);
  ReadMesh read_mesh_file(const std::string& path, const PrepareOptions& options);

  std::vector<fs::path> allowed_folders_;
  KeptFiles* kept_;
  SharedCache<TextureFile> textures_;
  SharedCache<ReadMesh> sources_;
  SharedCache<Outline> clip_outlines_;
  SharedCache<LoadedMesh> meshes_;
  SharedCache<SharedEnvironment> environments_;
  SharedCache<LoadedFiles> frames_;
  std::atomic<double> load_ms_ = 0;
};

/// Calls `use` with the encoded image, wherever it is kept.
void use_image_bytes(const Map& map, const std::function<void(std::string_view)>& use);

std::string lost_texture_warning(const std::string& mesh_path, const Error& reason);

}  // namespace headlight
