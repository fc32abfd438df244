// The passes. Each sets the state that it needs, and bills its own time.
#pragma once

#include <array>

#include "render/draws.hpp"

namespace headlight {

/// Shader invocations of a full draw, where the driver's counts are true.
struct Invocations {
  std::optional<std::uint64_t> vertices;
  std::optional<std::uint64_t> fragments;
};

/// The background as the scene types it; clear for any but a colour.
Rgba background_color(const Scene& scene);

/// The background and the opaque items, lit, into `picture`. Waits for `counts` if they are wanted.
void shade_pass(Drawing& drawing, const Shot& shot, Target& picture, Invocations* counts);

/// Whether relighting a G-buffer gives what shade_pass() would.
bool can_relight(const Scene& scene, const Stage& stage, std::size_t most_samples);

/// The opaque items' Points into `gbuffer`, and the background into `picture`.
void geometry_pass(Drawing& drawing, const Shot& shot, Target& gbuffer, Target& picture);

/// Lights `gbuffer` into `picture`, which still has its background and its depth.
void relight_pass(Drawing& drawing, const Shot& shot, const Target& gbuffer, const Target& picture);

/// The nearest surface's normal and depth into attachment 0, and its object's id into 1.
void layers_pass(Drawing& drawing, const Shot& shot, Target& target);

}  // namespace headlight
