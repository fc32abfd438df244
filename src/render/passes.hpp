// The passes that draw meshes from the camera. Each sets the state that it needs, and bills its own time.
#pragma once

#include "render/draws.hpp"
#include "render/rendered.hpp"

namespace headlight {

/// The background as the scene types it; clear for any but a colour.
Rgba background_color(const Scene& scene);

/// The background and the opaque items, lit, into `picture`. Waits for `counts` if they are wanted.
void shade_pass(Drawing& drawing, const Shot& shot, Target& picture, Invocations* counts);

/// The opaque items' Points into `gbuffer`, and the background into `picture`.
void geometry_pass(Drawing& drawing, const Shot& shot, const std::vector<GLenum>& formats, Target& gbuffer,
                   Target& picture);

/// The nearest surface's normal and depth into attachment 0, and its object's id into 1.
void layers_pass(Drawing& drawing, const Shot& shot, Target& target);

}  // namespace headlight
