// Which frames can be rasterised once and then relit. No OpenGL is involved.
//
// Both questions here take the safe side for anything new. A difference between two frames means that they
// share nothing, unless it is in a light or is listed as relightable. A shader feature is drawn in full,
// unless it is listed too.
#pragma once

#include <span>

#include "render/shader/features.hpp"

namespace headlight {

/// In rising order.
enum class SharedWork {
  none,
  gbuffer,        // they differ only in material and light values, so one G-buffer serves both
  lighting_pass,  // they differ only in material values, so one pass can light both
};

SharedWork work_shared_by(const Scene& a, const Scene& b);

/// The maps that a G-buffer must hold for lighting that reads `inputs`. Vertex colours go with kd_map.
MapSet gbuffer_maps_for(std::span<const ResolvedMaterial> materials, InputSet inputs);

/// The one test of whether relighting gives the picture that the shade pass would.
bool can_relight(const Scene& scene, std::span<const ResolvedMaterial> materials, MapSet gbuffer_maps,
                 bool uv = false);

/// What a frame shares with its neighbours in the plan.
struct Sharing {
  std::size_t run = 0;        // names the consecutive frames that one G-buffer serves
  InputSet model_inputs = 0;  // that the lighting model of any of them may read
  /// Its place in a group of frames that one pass lights, if it has such a neighbour. Each place has code of
  /// its own, which may round differently, so the place must not depend on where a shard starts.
  std::optional<int> place = {};
  bool joins_previous = false;  // the frame that was rendered last is earlier in the same group
};

}  // namespace headlight
