// headlight merge
#include "base/output_file.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "output/overwrite.hpp"
#include "report/timings.hpp"

namespace headlight {
namespace {

ExitStatus merge(const Request& request) {
  if (request.inputs.empty()) throw bad_input("give the timings files to merge");
  const std::string output = request.output.empty() ? "-" : request.output;
  OverwriteGuard([&](bool /*thorough*/) {
    return request.inputs;
  }).require_writable({output, OutputKind::timings, true});
  const MergedTimings merged = merge_timings(request.inputs);
  write_file(output, merged.text);
  print_list("not every frame is good", merged.problems);
  return merged.problems.empty() ? ExitStatus::done : ExitStatus::mismatch;
}

}  // namespace

void add_merge_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  Command command(
      app, "merge",
      "Join the timings of shards and resumed runs, and name the frames that are missing or failed",
      {"headlight merge shard-*.json -o all.json"}, chosen,
      [arguments] { return merge(arguments->request); });
  command.positionals("TIMINGS", arguments->request.inputs, "Timings files of one plan");
  command.option("-o,--output,--timings", "FILE", arguments->request.output,
                 "Where the joined timings go; by default standard output");
  add_quiet_option(command, *arguments);
}

}  // namespace headlight
