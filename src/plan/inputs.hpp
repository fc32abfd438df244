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
  std::optional<MeshSource> mesh;           // replaces the stand_in at objects.0.mesh
  std::optional<Error> error;
  std::string path = {};        // what {path} stands for, where that is not its name
  std::size_t first_frame = 0;  // in the plan
  std::size_t frames = 1;

  /// A lighting model of "auto" can depend on the mesh's own materials. In a sharded run this makes that
  /// choice on first use, so that a shard opens only the meshes that it draws. It reads and writes the same
  /// files as `swept`, and is null where the choice has been made already.
  SharedLazy<std::shared_ptr<const SweptScene>> by_materials = nullptr;

  [[nodiscard]] const SweptScene& as_lit() const { return by_materials ? *by_materials->get() : *swept; }
  [[nodiscard]] Document document() const;
  [[nodiscard]] Scene scene(std::size_t frame) const;
};

/// A bad input gets an error of its own. Throws only if every input is bad in the same way.
std::vector<Input> resolve_inputs(const Request& request);

}  // namespace headlight
