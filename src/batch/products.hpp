// Dividing a plan's frames among image files, and naming those.
#pragma once

#include "batch/plan.hpp"

namespace headlight {

/// A file for each frame, or an animation for each input.
void plan_images(Plan& plan);

/// The sheets of a grid, and its cells' own files.
void plan_sheets(Plan& plan);

}  // namespace headlight
