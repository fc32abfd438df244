// Carrying out a plan. What goes wrong with a frame or the device is in the result, and is not thrown.
#pragma once

#include "run/kept_files.hpp"
#include "run/render_workers.hpp"

namespace headlight {

/// Draws and writes this shard's frames. With `kept`, more plans will follow, for which it keeps files and
/// the `workers` their contexts. Without, they close while the last images are still being written.
RunResult run_plan(Plan& plan, RenderWorkers& workers, KeptFiles* kept, const Observer& observer);

/// Draws each frame in full `runs` times after a warm-up, one frame at a time, and writes nothing.
RunResult bench_plan(const Plan& plan, int runs, const Observer& observer);

/// Loads every frame's files, and checks the outputs' paths if asked. It needs no device and writes nothing.
RunResult check_plan(Plan& plan, bool with_outputs, const Observer& observer);

}  // namespace headlight
