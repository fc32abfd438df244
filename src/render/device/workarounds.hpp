// Where drawing departs from the plain way because of the driver. llvmpipe needs all of these, and a GPU
// none.
#pragma once

namespace headlight {

struct Workarounds {
  bool llvmpipe;

  /// Its timer queries see about the last tile and no vertex work. See gl/timeline.hpp.
  bool time_by_wall_clock = llvmpipe;
  /// It rejects triangles slowly, on one thread. See render/world/cull.hpp.
  bool cull_on_cpu = llvmpipe;
  /// It keeps some 600 bytes for each triangle until it has drawn it, so a long draw is issued in pieces.
  bool draw_in_pieces = llvmpipe;
  /// Its buffers are ordinary memory, so it can read a mesh's vertices where they are instead of from a copy.
  bool borrow_vertices = llvmpipe;
  /// In a fragment shader it fetches every uniform lane by lane. See shaders/rows.glsl.
  bool pass_uniforms_as_varyings = llvmpipe;
  /// In a vertex shader it compiles a branch for each number that it reads from a uniform, which is over half
  /// of the time that a first frame waits. Texel fetches have none. See shaders/rows.glsl.
  bool fetch_vertex_uniforms = llvmpipe;
  /// It rounds a colour to the nearest byte by itself, so the shaders can skip that. See shaders/color.glsl.
  bool leave_rounding_to_driver = llvmpipe;
  /// On a GPU the shaders pick mip levels as llvmpipe does by itself. See shaders/varyings.glsl.
  bool leave_mip_levels_to_driver = llvmpipe;
  /// It lights several frames in one pass far faster than in several. See render/relight/relighter.hpp.
  bool light_frames_in_groups = llvmpipe;
  /// It counts whole 4 x 4 blocks as shader invocations. The samples that pass the depth test are the true
  /// count.
  bool count_samples_as_fragments = llvmpipe;
  /// It ends every loop after 65,535 turns, so a shader must report a list that it could not finish.
  bool check_for_unfinished_loops = llvmpipe;
};

}  // namespace headlight
