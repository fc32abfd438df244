#include "run/references.hpp"

#include "base/input_file.hpp"
#include "output/layers.hpp"

namespace headlight {

void check_reference(const Plan& plan, RunLog& log, const OutputName& file, std::size_t first,
                     std::size_t count, const Image* pixels, const SheetLayout* layout) {
  const ReferenceOptions& options = plan.request.reference;
  if (options.folder.empty()) return;
  const Stopwatch watch;
  Comparison comparison = compare_files(
      {file.namesake_in(options.folder), file.path, pixels, file.relative(), layout, count}, options);
  if (!comparison.problem.empty() && is_layer_path(file.path)) comparison.problem.insert(0, file.path + ": ");
  log.record(first, count, comparison);
  log.add_times(first + count - 1, {}, {{"compare", watch.ms()}});
}

std::vector<std::string> unused_references(const Plan& plan, RunLog& log) {
  const std::string& folder = plan.request.reference.folder;
  if (folder.empty()) return {};
  std::set<std::string> names;
  try {
    names = frame_files_below(folder);
  } catch (const Error& error) {
    log.warn(error.what());  // a reference that a frame needed there has failed that frame already
  }
  for (const PlannedImage& planned : plan.images) {
    for (const OutputName& file : plan.files_of(planned))
      names.erase(fs::path(file.relative()).lexically_normal());
  }
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(fs::path(folder) / name);
  return paths;
}

}  // namespace headlight
