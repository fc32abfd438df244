// Keeping a run from writing over what it must not.
#pragma once

#include "plan/plan.hpp"

namespace headlight {

/// Throws if two of the plan's files have one path.
void refuse_shared_paths(const Plan& plan);

/// Refuses each of this shard's images that would replace a file that OverwriteGuard protects, and throws
/// if the timings or a report would. `finished` marks any images that will not be drawn again.
void protect_existing_files(Plan& plan, const std::vector<std::uint8_t>& finished = {});

/// Throws if the timings or a report would replace a protected file. It is for a command that writes no
/// images.
void protect_from_records(const Plan& plan);

}  // namespace headlight
