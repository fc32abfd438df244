// Comparing a run's files with those in its --reference folder.
#pragma once

#include "run/run_log.hpp"

namespace headlight {

/// Does nothing if the run has no references. Otherwise it records the verdict on a file of `count` frames
/// from `first` on. `pixels` spares reading the file back, and with a `layout` each cell is judged by itself.
void check_reference(const Plan& plan, RunLog& log, const OutputName& file, std::size_t first,
                     std::size_t count, const Image* pixels = nullptr, const SheetLayout* layout = nullptr);

/// The references that no frame of the whole plan has.
std::vector<std::string> unused_references(const Plan& plan, RunLog& log);

}  // namespace headlight
