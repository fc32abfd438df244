// Dividing a plan's frames among image files, and naming those.
#pragma once

#include "plan/plan.hpp"

namespace headlight {

/// Fills in each input's `path` if a template needs it. One outside the root gets an error.
void resolve_paths(Plan& plan);

/// A file for each frame, or an animation for each input.
void plan_images(Plan& plan);

/// The sheets of a grid, and its cells' own files.
void plan_sheets(Plan& plan);

}  // namespace headlight
