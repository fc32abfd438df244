// From the inputs as typed to scenes with their axes.
#pragma once

#include "base/error.hpp"
#include "base/shared_cache.hpp"
#include "plan/swept_scene.hpp"

namespace headlight {

struct Input {
  std::string argument;
  std::string name;                         // its stem
  std::shared_ptr<const SweptScene> swept;  // may be null if there is an error
  std::optional<MeshSource> mesh;           // stands in the scene's objects.0.mesh
  std::optional<Error> error;
  std::string path = {};        // what {path} stands for, where that is not its name
  std::size_t first_frame = 0;  // in the plan
  std::size_t frames = 1;

  /// Set where "auto" goes by the mesh's own materials, and a shard can put off opening the mesh until it has
  /// a frame of it to draw. Its files are those of `swept`.
  SharedLazy<std::shared_ptr<const SweptScene>> by_materials = nullptr;

  [[nodiscard]] const SweptScene& as_lit() const { return by_materials ? *by_materials->get() : *swept; }
  [[nodiscard]] Document document() const;
  [[nodiscard]] Scene scene(std::size_t frame) const;
};

/// A bad input gets an error of its own. Throws only if every input is bad in the same way.
std::vector<Input> resolve_inputs(const Request& request);

}  // namespace headlight
