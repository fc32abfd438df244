// Refusing a sweep whose frames would all be the same picture.
#pragma once

#include "format/sweep.hpp"
#include "render/shader/lighting_model.hpp"

namespace headlight {

bool is_read_by_any(std::string_view key, const std::vector<ModelSource>& models);

/// Throws for an axis that sets only what each of `models` declares that it does not read.
void refuse_unread_axes(const std::vector<Axis>& axes, const std::vector<ModelSource>& models);

/// Throws for a parameter that none of `models` declares. One is enough, since a sweep over models may set a
/// parameter that only one of them has.
void refuse_undeclared_parameters(const std::set<std::string>& names, const std::vector<ModelSource>& models);

}  // namespace headlight
