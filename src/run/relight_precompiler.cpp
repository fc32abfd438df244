#include "run/relight_precompiler.hpp"

#include <utility>

namespace headlight {
namespace {

void compile_relight(Renderer& renderer, const PlannedFrame& frame, Lazy<LoadedFiles>& files) {
  try {
    renderer.render(frame.scene, files.get().assets,
                    {.sharing = frame.sharing, .layers = {}, .only_compile_relight = true},
                    [](const Renderer::Result&) {});
  } catch (...) {  // NOLINT(bugprone-empty-catch): the frame itself meets the same error, and reports it
  }
  renderer.finish();  // so that no frame takes the empty G-buffer for its own
}

}  // namespace

void RelightPrecompiler::offer(const std::shared_ptr<const PlannedFrame>& frame,
                               const SharedLazy<LoadedFiles>& files) {
  if (!std::exchange(wanted_, false) || !frame->sharing || !frame->sharing->may_relight) return;
  constexpr std::int64_t most_samples = 1 << 20;  // the spare worker needs a G-buffer of the same size
  const glm::ivec2 samples = frame_size(frame->scene) * frame->scene.output.antialias;
  if (std::int64_t{samples.x} * samples.y > most_samples) return;
  work_ = [this, frame, files](Renderer& renderer) {
    std::call_once(once_, [&] { compile_relight(renderer, *frame, *files); });
  };
}

void RelightPrecompiler::submit_to(RenderWorkers& workers) {
  if (work_) workers.submit({std::nullopt, std::exchange(work_, nullptr)});
}

}  // namespace headlight
