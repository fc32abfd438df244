// --transforms.
#pragma once

#include "run/asset_loader.hpp"
#include "run/run_log.hpp"

namespace headlight {

/// Writes the file that `planned` brings, for all the frames of its input. It finds their cameras without
/// drawing, so it is whole in any shard, and after --resume.
void write_transforms(const Plan& plan, const PlannedImage& planned, AssetLoader& loader, RunLog& log);

}  // namespace headlight
