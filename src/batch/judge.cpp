#include "batch/judge.hpp"

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "batch/naming.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"

namespace headlight {
namespace {

/// Each cell is held to the tolerance by itself, so that one wrong cell cannot hide among many.
void judge_cells(const Image& expected, const Image& actual, const Trial& trial, const Tolerance& tolerance,
                 Verdict& verdict) {
  std::size_t failed = 0;
  verdict.cell_problems.resize(trial.cells);
  for (std::size_t cell = 0; cell < trial.cells; ++cell) {
    const Difference difference =
        compare_images(expected, actual, tolerance.level, trial.layout->corner(cell), trial.layout->cell);
    if (!difference.fails(tolerance)) continue;
    verdict.cell_problems[cell] = difference.text();
    ++failed;
  }
  if (failed > 0) {
    verdict.comparison.problem = fmt::format("{} of {} differ", failed, counted(trial.cells, "cell"));
    return;
  }
  verdict.cell_problems.clear();
  if (!verdict.comparison.problem.empty())
    verdict.comparison.problem.insert(0, "the labels or margins differ: ");
}

void compare_with_reference(const Trial& trial, const ReferenceOptions& options, Verdict& verdict) {
  Comparison& comparison = verdict.comparison;
  if (!identify_file(trial.expected)) {
    comparison.problem = fmt::format("the reference {} is missing", trial.expected);
    return;
  }
  if (trial.actual != "-" && InputFile(trial.expected).bytes() == InputFile(trial.actual).bytes() &&
      !read_stamp(trial.actual).value_or("").empty()) {
    comparison.difference = {0, 0, std::numeric_limits<double>::infinity(),
                             1};  // one whole file twice: no need to decode it
    return;
  }
  const Image expected = read_image(trial.expected);
  const Image from_file = trial.pixels == nullptr ? read_image(trial.actual) : Image();
  const Image& actual = trial.pixels != nullptr ? *trial.pixels : from_file;
  if (expected.size() != actual.size()) {
    comparison.problem = fmt::format("its size is {} x {}, but the reference's is {} x {}", actual.size().x,
                                     actual.size().y, expected.size().x, expected.size().y);
    return;
  }
  const Tolerance& tolerance = options.tolerance;
  comparison.difference = compare_images(expected, actual, tolerance.level, {0, 0}, actual.size());
  if (comparison.difference->fails(tolerance)) comparison.problem = comparison.difference->text();
  if (trial.layout != nullptr && comparison.difference->percent > 0)
    judge_cells(expected, actual, trial, tolerance, verdict);
  if (!comparison.problem.empty() && !options.diff_folder.empty()) {
    write_file(diff_path(fs::path(options.diff_folder) / trial.name),
               encode_image(heat_map(expected, actual, tolerance.level), ImageFormat::png, "diff"));
  }
}

}  // namespace

Verdict judge(const Trial& trial, const ReferenceOptions& options) {
  Verdict verdict{{trial.expected, trial.actual, {}, {}}, {}};
  try {
    compare_with_reference(trial, options, verdict);
  } catch (const Error& error) {
    if (!options.update || error.status() != ExitStatus::bad_input) throw;
    verdict.comparison.problem = error.what();  // an unreadable reference is replaced too
  }
  if (!options.update || verdict.comparison.problem.empty()) return verdict;
  write_file(trial.expected, InputFile(trial.actual).bytes());
  return {{trial.expected, trial.actual, {}, {}, true}, {}};
}

std::set<std::string> images_below(const std::string& folder) {
  std::set<std::string> names;
  std::error_code missing;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, missing)) {
    if (image_format_of(entry.path()) && entry.is_regular_file())
      names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

}  // namespace headlight
