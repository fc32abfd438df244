// The files that tell of a run.
#pragma once

#include "plan/plan.hpp"
#include "run/results.hpp"

namespace headlight {

/// Writes the run's timings and reports, each whatever becomes of the others. Returns the run's status.
ExitStatus write_records(const Plan& plan, RunResult& result);

}  // namespace headlight
