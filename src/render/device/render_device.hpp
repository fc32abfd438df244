// What lasts as long as an OpenGL context, and how work on it is timed.
#pragma once

#include <unordered_set>

#include "gl/timeline.hpp"
#include "render/device/resource_cache.hpp"
#include "render/device/workarounds.hpp"
#include "render/shader/program_cache.hpp"

namespace headlight {

/// A hash of all the state for which the driver compiles code of its own: a program, its samplers, and so on.
using DrawState = std::uint64_t;

class RenderDevice {
 public:
  explicit RenderDevice(const Workarounds& needed);

  /// Times `commands` as the pass `name`. Drivers finish compiling at the first draw with each state. So if
  /// any of `states` is new, the commands first run as a warm-up, which draws very little and counts as
  /// compiling.
  void run_pass(std::string_view name, FrameTimes& times, const std::vector<DrawState>& states,
                const std::function<void(bool warm_up)>& commands);

  /// Runs `work` and adds its time to the frame's "upload", less any compiling in it.
  void upload(FrameTimes& times, const std::function<void()>& work);

  /// Runs the program in use on each of `samples` from the target's corner, or for a warm-up on one.
  void fill_viewport(glm::ivec2 samples, const std::vector<GLuint>& input_textures, bool warm_up) const;

  /// Draws triangles whose vertices the program in use makes up from their numbers.
  void draw_made_up(std::size_t vertices, glm::ivec2 samples,
                    const std::vector<GLuint>& input_textures) const;

  void drop_stale_programs(ProgramCache::Boundary boundary) {
    if (programs.drop_stale(boundary)) warm_states_.clear();
  }

  const Workarounds workarounds;
  ProgramCache programs;
  ResourceCache resources{workarounds.borrow_vertices};
  Timeline timeline{!workarounds.time_by_wall_clock};
  StreamedIndices culled_indices;

 private:
  GlVertexArray no_vertices_{glCreateVertexArrays};
  std::unordered_set<DrawState> warm_states_;
};

/// What llvmpipe's code for sampling a texture depends on, such as whether its sides are powers of two.
DrawState texture_state(glm::ivec2 size, bool floats);

}  // namespace headlight
