// What every pass is built from: draw calls made ready outside the clock, and then issued inside it.
#pragma once

#include <array>
#include <unordered_set>

#include "base/hash.hpp"
#include "gl/timeline.hpp"
#include "render/cull.hpp"
#include "render/programs.hpp"
#include "render/resources.hpp"

namespace headlight {

/// What lasts as long as a context.
struct Toolkit {
  const bool software;
  Programs programs{software ? "#define SOFTWARE\n" : ""};
  Resources resources{};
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

/// A rectangle of the frame, and the items that may appear in it.
struct Shot {
  Rect rect;
  int n = 1;  // samples a pixel, each way
  std::vector<Shown> shown;
  bool culled = false;  // `shown` indexes the toolkit's culled_indices

  [[nodiscard]] glm::ivec2 samples() const { return rect.size() * n; }
};

struct Draw {
  Shown shown;
  Program* program = nullptr;
  GLuint vertex_array = 0;
  GLuint indices = 0;  // 0 draws the vertices in order
  std::array<GLuint, map_slot_count> textures{};
  std::array<GLuint, map_slot_count> samplers{};
};

struct DrawList {
  Shader shader = Shader::shade;
  std::vector<Draw> draws;
  std::vector<std::uint64_t> signatures;
};

/// The items that `shader` may have to draw from the frame's camera, leaving out hidden back faces.
std::vector<Shown> list_items(const Drawing& drawing, Shader shader);

/// What a look needs of the shaders, whatever the pass.
std::uint32_t look_features(const Look& look, const Scene& scene);

/// Compiles and uploads what `shader` needs for its share of the shot.
DrawList prepare_draws(Drawing& drawing, const Shot& shot, Shader shader, int gbuffer_planes = 0);

/// Draws into the bound target from the frame's camera. A rehearsal draws one primitive of each.
void issue_draws(const Drawing& drawing, const Shot& shot, const DrawList& list, bool rehearsal);

/// As issue_draws(), into the current viewport from anywhere.
void issue_draws_from(const Drawing& drawing, const glm::dmat4& world_to_clip, const DrawList& list, int n,
                      bool rehearsal);

/// Covers the shot with the program in use, which reads `inputs`. A rehearsal covers one sample.
void cover_shot(const Toolkit& kit, glm::ivec2 samples, const std::vector<GLuint>& inputs, bool rehearsal);

/// Of a program that reads textures of this size.
std::uint64_t screen_signature(const FrameUniforms& uniforms, const Program& program, glm::ivec2 input_size);

/// Times `commands`. Drivers finish compiling at the first draw with each state, so if any signature is
/// new they first run as a rehearsal, which is billed to compilation.
void run_pass(Toolkit& kit, FrameTimes& times, std::string_view name,
              const std::vector<std::uint64_t>& signatures,
              const std::function<void(bool rehearsal)>& commands);

/// Runs `work` and bills it to the frame's "upload", less any compilation in it.
void bill_to_upload(Drawing& drawing, const std::function<void()>& work);

/// llvmpipe compiles other code for a texture whose side is a power of two.
std::uint64_t texture_signature(glm::ivec2 size, bool floats);

}  // namespace headlight
