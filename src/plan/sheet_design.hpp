// What a grid's sheets show: their axes, labels and titles.
#pragma once

#include "image/sheet.hpp"
#include "plan/plan.hpp"

namespace headlight {

/// The first input with no error, whose axes and `grid` the sheets take. Throws if there is none.
const Input& first_good(const Plan& plan);

/// Throws unless all the inputs have the same axes. An input with an error is given them too, so that it has
/// cells to mark as failed.
void share_axes(Plan& plan);

/// The labels of all the grid's axes. If there are several inputs, they form the first axis.
std::vector<SheetAxis> grid_axes(const Plan& plan);

SheetDesign sheet_design(const Plan& plan, const PlannedImage& planned);

}  // namespace headlight
