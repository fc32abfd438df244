// What a frame needs from files, already in memory.
#pragma once

#include "image/decode.hpp"
#include "mesh/mesh.hpp"
#include "render/environment/environment.hpp"
#include "render/shader/lighting_model.hpp"

namespace headlight {

struct Assets {
  std::vector<std::shared_ptr<const MeshAsset>> meshes;  // one for each object with a mesh, depth first
  std::map<std::string, std::shared_ptr<const Texture>> textures;  // by path; one that was lost is absent
  std::shared_ptr<const Environment> environment;                  // null if the scene has none
  std::shared_ptr<const ModelSource> lighting_model;
  std::vector<std::string> warnings;  // about what the files hold and cannot be drawn
};

/// The scene's gamma, or else its lighting model's.
inline bool is_srgb(const std::optional<Gamma>& gamma, const ModelSource& model) {
  return gamma ? *gamma == Gamma::srgb : model.physically_based;
}

}  // namespace headlight
