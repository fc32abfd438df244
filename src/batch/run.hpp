// Carrying out a plan.
#pragma once

#include "batch/ledger.hpp"

namespace headlight {

/// Draws and writes this shard's frames. What goes wrong with a frame or the device is in the result.
RunResult run_plan(Plan& plan, const Observer& observer);

/// Loads every frame's files, and checks the outputs' paths if asked. It needs no device and writes nothing.
RunResult check_plan(Plan& plan, bool with_outputs, const Observer& observer);

/// Draws each frame in full `runs` times after a warm-up, one frame at a time, and writes nothing.
RunResult bench_plan(const Plan& plan, int runs, const Observer& observer);

}  // namespace headlight
