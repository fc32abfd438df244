// What every pass works with, and how one is timed.
#pragma once

#include <unordered_set>

#include "gl/timeline.hpp"
#include "render/programs.hpp"
#include "render/resources.hpp"
#include "scene/view.hpp"

namespace headlight {

/// What lasts as long as a context.
struct Toolkit {
  const bool software;
  Programs programs{software ? "#define SOFTWARE\n" : ""};
  Resources resources{software};
  Timeline timeline{!software};
  GlVertexArray no_vertices{glCreateVertexArrays};
  StreamedIndices culled_indices{};
  std::unordered_set<std::uint64_t> rehearsed{};  // signatures of the states that have been drawn with
};

/// The uniforms that hold for a whole frame.
struct FrameUniforms {
  float unit = 1;  // the length in the scene that is 1 in the shaders, which keeps any scale within floats
  glm::vec3 ambient{0};
  std::vector<glm::vec4> lights;
  glm::mat3 view_to_environment{1};
  std::vector<glm::mat4> view_to_light;
  std::vector<glm::vec4> shadow_lenses;
  unsigned row_length = 0;      // of the shot, in samples
  std::uint64_t signature = 0;  // of the environment's textures

  void set_on(Program& program) const;
};

/// One frame on its way through the passes.
struct Drawing {
  Toolkit& kit;
  const Scene& scene;
  const Stage& stage;
  FrameTimes& times;
  View view;
  FrameUniforms uniforms;
};

/// Times `commands`. Drivers finish compiling at the first draw with each state, so if any signature is
/// new they first run as a rehearsal, which is billed to compilation.
void run_pass(Toolkit& kit, FrameTimes& times, std::string_view name,
              const std::vector<std::uint64_t>& signatures,
              const std::function<void(bool rehearsal)>& commands);

/// Runs `work` and bills it to the frame's "upload", less any compilation in it.
void bill_to_upload(Drawing& drawing, const std::function<void()>& work);

/// Covers the shot with the program in use, which reads `inputs`. A rehearsal covers one sample.
void cover_shot(const Toolkit& kit, glm::ivec2 samples, const std::vector<GLuint>& inputs, bool rehearsal);

/// llvmpipe compiles other code for a texture whose side is a power of two.
std::uint64_t texture_signature(glm::ivec2 size, bool floats);

/// Of a program that reads textures of this size.
std::uint64_t screen_signature(const FrameUniforms& uniforms, const Program& program, glm::ivec2 input_size);

}  // namespace headlight
