// Compiling a plan's first relight pass on a spare worker, while another makes the G-buffer.
//
// llvmpipe compiles on the thread that draws, and with no shader cache that is most of a grid's time. Its
// contexts share no code, so the spare worker's reaches the other through Mesa's cache on disk.
#pragma once

#include "run/asset_loader.hpp"
#include "run/frame_sequence.hpp"
#include "run/render_workers.hpp"

namespace headlight {

class RelightPrecompiler {
 public:
  /// Without this call it does nothing, which is best if the shaders may be in the cache already.
  void enable() { wanted_ = true; }

  /// Only the first frame that is offered counts.
  void offer(const std::shared_ptr<const PlannedFrame>& frame, const SharedLazy<LoadedFiles>& files);

  /// Queues the work for that frame, if there is any.
  void submit_to(RenderWorkers& workers);

  /// Waits for the work if it has begun. Otherwise it never will. Any thread may call this.
  void wait_or_cancel() {
    std::call_once(once_, [] {});
  }

 private:
  bool wanted_ = false;
  std::function<void(Renderer&)> work_;
  std::once_flag once_;
};

}  // namespace headlight
