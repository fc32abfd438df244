// The axis that --animate adds.
#pragma once

#include "plan/request.hpp"

namespace headlight {

/// Reads `path`, the first object's mesh, for the length of its clip. The axis stops a frame short of the
/// clip's end, which in a loop is its start again.
void add_clip_axis(Document& document, const std::string& path, const Request& request);

}  // namespace headlight
