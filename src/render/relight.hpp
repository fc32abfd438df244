// Frames that differ only in material and light values: rasterised once, and then each lit from the G-buffer.
//
// On llvmpipe, lighting a sample is one long chain of arithmetic in which each step waits for the last. A
// pass that lights several frames overlaps their chains, and reads the G-buffer once for all.
#pragma once

#include "render/draw_list.hpp"
#include "render/fetch.hpp"

namespace headlight {

/// The materials of this many frames fill the varyings. shaders/rows.glsl and relight.frag follow it.
constexpr int frames_per_batch = 4;

/// What a frame shares with its neighbours in the plan.
struct Sharing {
  std::size_t run = 0;  // names the consecutive frames of Likeness::geometry
  /// Its place in a batch, if a neighbour has Likeness::lighting. That decides which code lights it.
  std::optional<int> place;
  bool joins_previous = false;  // the frame that was rendered last is earlier in the same batch
};

/// Whether relighting gives what shade_pass() would.
bool can_relight(const Scene& scene, const Stage& stage);

class Relighter {
 public:
  /// `picture` keeps the background and the depth. Call forget() before anything else draws into it.
  Relighter(Toolkit& kit, Target& picture) : kit_(kit), picture_(picture) {}

  [[nodiscard]] bool holds(std::size_t run) const { return run_ == run; }
  void forget() { run_.reset(); }

  void rasterise(Drawing& drawing, const Rect& whole, const Shot& shot, std::size_t run);

  /// Lights the frame into `result`, at once or with the rest of its batch.
  void add(Drawing& drawing, std::optional<int> place, const std::shared_ptr<Rendered>& result);

  /// Puts `action` on the timeline after the frames that have been added.
  void then(std::function<void()> action);

  /// Lights the frames that wait, or sets their `failure`. Call before a frame that does not join them
  /// changes any state.
  void light();

 private:
  struct Batch {
    Program* program = nullptr;
    const Target* target = nullptr;
    FrameUniforms uniforms;
    std::vector<MaterialRows> materials;             // by look, then by place
    std::vector<std::shared_ptr<Rendered>> results;  // by place; null where there is no frame
    std::vector<std::function<void()>> actions;
  };

  const Target& batch_target(Drawing& drawing);
  void light_and_fetch(const Batch& batch);
  void relight_pass(const Batch& batch, FrameTimes& times);

  Toolkit& kit_;
  Target& picture_;
  Target gbuffer_;
  std::size_t planes_ = 0;
  Target batch_pictures_;
  bool batch_has_background_ = false;
  std::optional<std::size_t> run_;
  DrawnTile tile_;
  std::optional<Batch> waiting_;
};

}  // namespace headlight
