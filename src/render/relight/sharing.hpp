// Which frames can be rasterised once and then relit, or drawn in one pass. No OpenGL is involved.
//
// The questions here take the safe side for anything new. A difference between two frames means that they
// share nothing, unless it is in a light or is listed as relightable. A shader feature is drawn in full,
// unless it is listed too.
#pragma once

#include <span>

#include "render/shader/features.hpp"

namespace headlight {

/// In rising order.
enum class SharedWork {
  none,
  mesh_pass,      // they cannot be relit, but differ only in material values, so one pass can draw both
  gbuffer,        // they differ only in material and light values, so one G-buffer serves both
  lighting_pass,  // they differ only in material values, so one pass can light both
};

SharedWork work_shared_by(const Scene& a, const Scene& b);

/// The maps that a G-buffer must hold for lighting that reads `inputs`. Vertex colours go with kd_map.
MapSet gbuffer_maps_for(std::span<const ResolvedMaterial> materials, InputSet inputs);

/// The one test of whether relighting gives the picture that the shade pass would. `linear_light` is
/// whether translucent materials blend before tone mapping.
bool can_relight(const Scene& scene, std::span<const ResolvedMaterial> materials, bool linear_light,
                 MapSet gbuffer_maps, bool uv = false);

/// The inputs that are given to any of the materials, and that the lighting reads.
InputSet lit_inputs_of(std::span<const ResolvedMaterial> materials, InputSet model_inputs);

/// Whether lighting such frames in groups saves time.
bool suits_a_group(const Scene& scene, const World& world, InputSet model_inputs);

/// Whether the passes over meshes can draw a group of such frames. The caller sees to the background.
bool can_draw_in_a_group(const Scene& scene, const World& world);

/// What a frame shares with its neighbours in the plan.
struct Sharing {
  std::size_t run = 0;        // names the consecutive frames that one G-buffer or one pass serves
  InputSet model_inputs = 0;  // that the lighting model of any of them may read
  /// Its place in a group of frames that one pass lights, if it has such a neighbour. Each place has code of
  /// its own, which may round differently, so the place must not depend on where a shard starts.
  std::optional<int> place = {};
  bool joins_previous = false;    // the frame that was rendered last is earlier in the same group
  bool may_relight = true;        // otherwise its run is only that group
  bool same_body_colors = false;  // in all the frames of its group
};

}  // namespace headlight
