// Writing a run's records: its timings file and its reports.
#pragma once

#include "plan/plan.hpp"
#include "run/results.hpp"

namespace headlight {

/// Tries every file, even if an earlier one fails. Returns the run's status, which a failed write raises.
ExitStatus write_records(const Plan& plan, RunResult& result);

}  // namespace headlight
