// Loading what frames need: each file once, for as long as a frame holds it.
#pragma once

#include <atomic>

#include "batch/shared_cache.hpp"
#include "render/assets.hpp"

namespace headlight {

struct Loaded {
  Assets assets;
  std::vector<std::string> warnings;
  std::map<std::string, std::uint64_t>
      digests;  // of each file that the scene names, with those it brings along
};

class Loader {
 public:
  /// Cheap: the work is done by the first get() or prepare(), on that thread.
  Shared<Loaded> request(const Scene& scene);

  /// Summed over threads.
  [[nodiscard]] double load_ms() const { return load_ms_; }

  struct LoadedTexture {
    Texture texture;
    std::uint64_t digest = 0;
  };
  struct LoadedModel {
    Model model;
    std::map<std::string, Shared<LoadedTexture>> textures;
    std::uint64_t digest = 0;
  };

 private:
  Shared<LoadedTexture> texture(const Map& map);
  Shared<LoadedModel> model(const Object& object, const std::string& key);
  LoadedModel load_with_textures(const MeshSource& source, std::optional<int> segments, NormalSource normals,
                                 double crease_angle);

  SharedCache<LoadedTexture> textures_;
  SharedCache<LoadedModel> models_;
  SharedCache<Loaded> frames_;
  std::atomic<double> load_ms_ = 0;
};

/// What Loaded::digests holds for a file, worked out without loading it.
std::uint64_t digest_of_file(const std::string& path);

/// A hash of the frame's values, of the contents of every file that it reads, and of the program's version.
std::string frame_stamp(const Scene& scene,
                        const std::function<std::uint64_t(const std::string&)>& digest_of);

}  // namespace headlight
