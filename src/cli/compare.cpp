// headlight compare
#include <algorithm>
#include <utility>

#include "base/input_file.hpp"
#include "base/threads.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "image/encode.hpp"
#include "output/layers.hpp"
#include "output/overwrite.hpp"
#include "report/timings.hpp"

namespace headlight {
namespace {

constexpr double default_max_slowdown = 25;

struct CompareArguments : Arguments {
  std::string expected, actual, max_slowdown;
  bool json = false;
};

/// Pairs every image on either side with its namesake, whether or not that exists.
std::vector<FilePair> pair_up(const std::string& expected, const std::string& actual) {
  if (!fs::is_directory(expected)) return {{expected, actual, nullptr, fs::path(actual).filename()}};
  std::set<std::string> names = frame_files_below(expected);
  names.merge(frame_files_below(actual));
  std::vector<FilePair> pairs;
  pairs.reserve(names.size());
  for (const std::string& name : names)
    pairs.push_back({fs::path(expected) / name, fs::path(actual) / name, nullptr, name});
  return pairs;
}

void protect_compared_files(const std::vector<FilePair>& pairs, const Request& request) {
  OverwriteGuard guard([&](bool /*thorough*/) {
    std::vector<std::string> paths;
    for (const FilePair& pair : pairs) paths.insert(paths.end(), {pair.expected, pair.actual});
    return paths;
  });
  for (const std::string& path : request.reports) guard.require_writable({path, OutputKind::report, true});
  if (!request.reference.diff_file.empty())
    guard.require_writable({request.reference.diff_file, OutputKind::frame, true});
  for (const FilePair& pair : pairs) {
    if (!request.reference.diff_folder.empty())
      guard.require_writable({diff_path(fs::path(request.reference.diff_folder) / pair.name)});
  }
}

Report compare_images_of(const std::vector<FilePair>& pairs, const ReferenceOptions& options,
                         ExitStatus& status) {
  Report report;
  report.tolerance_level = options.tolerance.level;
  report.entries.resize(pairs.size());
  std::vector<ExitStatus> statuses(pairs.size() + 1, status);
  parallel_for(pairs.size(), [&](std::size_t i) {
    const FilePair& pair = pairs[i];
    Entry& entry = report.entries[i] = {
        {Status::mismatch, pair.actual + " is missing"}, pair.name, pair.actual, pair.expected};
    try {
      if (!identify_file(pair.actual)) return;
      const Comparison comparison = compare_files(pair, options);
      entry.difference = comparison.difference;
      if (comparison.problem.empty()) entry.status = Status::ok;
      entry.message = comparison.problem.empty() ? comparison.figures : comparison.problem;
    } catch (const Error& error) {
      entry.status = Status::failed;
      entry.message = error.what();
      statuses[i] = error.status();
    }
  });
  status = *std::ranges::max_element(statuses);
  return report;
}

void print_outcome(const Report& report, const CompareArguments& arguments) {
  std::vector<std::string> table;
  std::vector<std::string> failures;
  for (const Entry& entry : report.entries) {
    table.push_back(fmt::format("{:<8}  {}: {}", word_for(entry.status), entry.name, entry.message));
    if (entry.is_bad()) failures.push_back(fmt::format("{}: {}", entry.name, entry.message));
  }
  if (arguments.json) print_output(comparison_json(report));
  if (arguments.quiet || arguments.json) return print_list(report.tally(), failures);
  print_lines(table);
  if (report.entries.size() > 1) Console(false).say(report.tally());
  for (const Entry& entry : report.entries) {
    if (entry.status == Status::failed) print_error(entry.message);
  }
}

ExitStatus compare(CompareArguments arguments) {
  const std::string& expected = arguments.expected;
  const std::string& actual = arguments.actual;
  arguments.request.inputs = {expected, actual};
  Request request = make_request(arguments);
  if (std::string& diff = request.reference.diff_folder;
      image_format_of(diff) && !fs::is_directory(diff) && !fs::is_directory(expected))
    request.reference.diff_file = std::exchange(diff, "");
  const double max_slowdown =
      number_option("--max-slowdown", arguments.max_slowdown, default_max_slowdown, 0, 1e9);
  for (const std::string& path : request.inputs) require_readable(path);
  const auto is_timings = [](const std::string& path) {
    return !fs::is_directory(path) && extension_of(path) == ".json" && !is_layer_path(path);
  };
  if (fs::is_directory(expected) != fs::is_directory(actual) || is_timings(expected) != is_timings(actual))
    throw bad_input("{} and {} are not two images, two folders or two timings files", expected, actual);

  const std::vector<FilePair> pairs = pair_up(expected, actual);
  protect_compared_files(pairs, request);
  ExitStatus status = ExitStatus::done;
  Report report = is_timings(expected) ? compare_timings(expected, actual, max_slowdown)
                                       : compare_images_of(pairs, request.reference, status);
  report.title = fmt::format("{} against {}", actual, expected);
  if (report.entries.empty())
    report.entries.push_back({{Status::mismatch, "there is nothing to compare"}, report.title});

  for (std::size_t i = 0; i < report.entries.size(); ++i) report.entries[i].index = i;
  print_outcome(report, arguments);
  for (const std::string& path : request.reports) write_report(path, report);
  return std::max(status, report.passed() ? ExitStatus::done : ExitStatus::mismatch);
}

}  // namespace

void add_compare_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<CompareArguments>();
  Command command(app, "compare",
                  "Compare two images or data layers, two folders of them, or two timings files",
                  {"headlight compare golden out --diff diffs --report report.html",
                   "headlight compare main.json branch.json --max-slowdown 15"},
                  chosen, [arguments] { return compare(*arguments); });
  command.positional("EXPECTED", arguments->expected,
                     "An image, a data layer, a folder, or a timings file (.json)");
  command.positional("ACTUAL", arguments->actual, "The same kind of thing");
  add_tolerance_options(command, *arguments);
  command.option(
      "--max-slowdown", "PERCENT", arguments->max_slowdown,
      fmt::format("Timings fail when a pass or a frame is this much slower, beyond the noise (default {})",
                  default_max_slowdown));
  command.flag("--json", arguments->json, "Print the figures as a list in JSON");
  add_report_option(command, *arguments);
  add_quiet_option(command, *arguments);
}

}  // namespace headlight
