// What a grid's sheets show: their axes, labels and titles.
#pragma once

#include "image/sheet.hpp"
#include "plan/plan.hpp"

namespace headlight {

/// The first input with no error, whose axes and `grid` the sheets take. Throws if there is none.
const Input& first_good(const Plan& plan);

/// A grid needs the same axes of every input. A bad one takes them too, for its marked cells.
void share_axes(Plan& plan);

/// Several inputs form the first axis.
std::vector<SheetAxis> grid_axes(const Plan& plan);

SheetDesign sheet_design(const Plan& plan, const PlannedImage& planned);

}  // namespace headlight
