// Gathering the meshes, textures and lighting of one frame.
#pragma once

#include "run/asset_loader.hpp"

namespace headlight {

/// The files that one frame asked for.
struct FrameFiles {
  std::vector<std::pair<std::string, SharedLazy<AssetLoader::LoadedMesh>>>
      meshes;                          // the path is empty for a shape
  AssetLoader::TextureFiles textures;  // that the scene itself names
  LightingModel lighting_model;
  std::optional<Gamma> gamma;
  SharedLazy<AssetLoader::SharedEnvironment> environment = nullptr;
  bool environment_is_blurred = false;

  [[nodiscard]] LoadedFiles load() const;
  void load_meshes_and_textures(LoadedFiles& loaded) const;
};

}  // namespace headlight
