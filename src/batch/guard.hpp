// Keeping a run from writing over what it must not.
#pragma once

#include "batch/plan.hpp"

namespace headlight {

/// Throws if two of the plan's files have one path.
void refuse_shared_paths(const Plan& plan);

/// Refuses each of this shard's products that would replace a file that the run reads, or that has a
/// default name and would replace someone else's image. Throws if the timings or a report would.
void protect_existing_files(Plan& plan);

}  // namespace headlight
