// Recognising the work that an earlier run finished.
#pragma once

#include "run/asset_loader.hpp"
#include "run/run_log.hpp"

namespace headlight {

/// For each of this shard's images, whether --resume may skip it: all its files are there, with the right
/// stamp.
std::vector<std::uint8_t> find_finished(const Plan& plan);

/// Records a finished image as skipped, and still gives its warnings and compares it with its references.
void skip(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log);

}  // namespace headlight
